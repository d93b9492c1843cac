"""Discrete play in family (5): states, boundaries and segments (Appendix E.4).

The optimizer has actions N and Y, and the learner A, B and C. The *scores* are the total payoffs
of the learner's actions so far. An action's *gap* is its score less B's. Play is on a *hard
boundary* when the gap of A or C is 0, and on a *soft* one when it is ±f(T), the `margin`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from paretomenus.exact.linear import N, Table, normalized
from paretomenus.games.game import Game
from paretomenus.games.profiles import action_payoffs
from paretomenus.support.arrays import Floats

A, B, C = range(3)


def learner_state(u_learner: Table[N], played: Sequence[N]) -> tuple[N, N]:
    """The paper's (u, v) once N and Y have been played this much: A's and B's scores less C's."""
    scores = action_payoffs(u_learner, played)
    return scores[A] - scores[C], scores[B] - scores[C]


def tying_mix(u_learner: Table[N], first: int, second: int) -> tuple[N, ...]:
    """The optimizer's strategy against which two actions earn the same."""
    at_n, at_y = (row[first] - row[second] for row in u_learner)
    return normalized((-at_y, at_n))


def gap_rates(game: Game) -> Floats:
    """2 × 3: what a round of N, or of Y, adds to each gap."""
    return np.array([[u - row[B] for u in row] for row in game.learner], float)


def separation_rate(game: Game) -> float:
    """Each round lowers the sum of the gaps of A and C by at least this: 1/6 in game (4)."""
    return float(-gap_rates(game).sum(axis=1).max())


def gaps(game: Game, moves: Floats) -> Floats:
    """(T + 1) × 3: the gaps after each number of rounds, from the optimizer's T strategies."""
    played: Floats = np.vstack([np.zeros(2), moves.cumsum(axis=0, dtype=float)])
    return played @ gap_rates(game)


@dataclass(frozen=True)
class Stretch:
    """What Appendix E calls a segment: the rounds from `start` up to, but not with, `stop`."""

    kind: Literal["initial", "non-crossing", "crossing", "final"]
    start: int
    stop: int
    side: int = B
    """For a non-crossing one, the action that contends with B."""


def split_play(game: Game, moves: Floats, margin: float, start: int = 0) -> list[Stretch]:
    """An initial stretch, non-crossing and crossing ones in turn, and a final one.

    A state is on the side of A, or of C, if B leads that action by less than the margin. A
    non-crossing stretch joins the first and last states on one side, between two visits to the
    other. The initial stretch lasts until round `start`, and until no state is on both sides.
    """
    contends = gaps(game, moves) > -margin
    start = max(start, int(np.flatnonzero(contends[:, A] & contends[:, C])[-1]) + 1)
    rounds = start + np.flatnonzero(contends[start:, A] | contends[start:, C])
    if not rounds.size:
        return [Stretch("initial", 0, len(moves))]
    stretches: list[Stretch] = []
    for visit in np.split(rounds, np.flatnonzero(np.diff(contends[rounds, A])) + 1):
        first, last = int(visit[0]), int(visit[-1])
        stretches += [
            Stretch("crossing", stretches[-1].stop, first)
            if stretches
            else Stretch("initial", 0, first),
            Stretch("non-crossing", first, last, A if contends[first, A] else C),
        ]
    return [*stretches, Stretch("final", stretches[-1].stop, len(moves))]
