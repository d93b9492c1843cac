"""The battery's adversaries. Each is defined at every horizon, so that it shows a trend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, permutations
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.games.game import Game
from paretomenus.games.values import zero_sum
from paretomenus.learners.protocol import Array
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.support.errors import TooLargeError


@dataclass(frozen=True, eq=False)
class Schedule:
    """Moves in a cycle of `scale · T^power` rounds, which they divide by their `shares`."""

    name: str
    n_actions: int
    moves: ArrayLike
    shares: Sequence[float] | None = None
    scale: float = 1.0
    power: float = 1.0

    def script(self, horizon: int) -> Array:
        moves = np.array(self.moves, dtype=float)
        ends = np.cumsum(np.ones(len(moves)) if self.shares is None else self.shares)
        phase = (np.arange(horizon) + 0.5) / (self.scale * horizon**self.power) % 1
        return np.asarray(moves[np.searchsorted(ends / ends[-1], phase)])

    @property
    def is_steady(self) -> bool:
        return len(np.asarray(self.moves)) == 1


@dataclass(frozen=True, eq=False)
class Reactive:
    """Of its moves, it makes the one that pays the learner least.

    With a `patience`, it takes them in turn instead, and goes on whenever the learner has put
    that much weight on the best reply.
    """

    name: str
    n_actions: int
    moves: Array
    patience: float | None = None

    def react(self, payoffs: Array, strategy: Array, last: int) -> int:
        if self.patience is None:
            return int(payoffs.dot(strategy).argmin())
        caught_up = strategy[payoffs[last].argmax()] >= self.patience
        return (last + 1) % len(payoffs) if caught_up else last


Adversary: TypeAlias = Schedule | Reactive

ROCK_PAPER_SCISSORS = np.array([[0.0, 1, -1], [-1, 0, 1], [1, -1, 0]])
RELAY = np.array([[1, 0.5, -1], [-1, 1, -1], [-1, -0.5, 1]]), [4, 1, 5]
"""The second action leads only while the third pays more: Theorem 5.3's idea, with wide gaps."""


def agnostic_battery() -> list[Adversary]:
    """The first is a late switch, which is always run at a long horizon to find late faults."""
    wins = {n: 2 * np.eye(n) - 1 for n in range(2, 13)}
    relay, legs = RELAY
    return [
        Schedule("one late switch", 3, wins[3][[0, 2]], [2, 3]),
        Schedule("one late switch", 2, wins[2][[1, 0]], [2, 3]),
        Schedule("a tie until near the end", 2, [[0, 0], [-1, 1]], [15, 1]),
        Schedule("three reigns", 5, wins[5][[4, 0, 2]], [1, 2, 4]),
        *(
            Schedule(f"action {j} always wins", n, wins[n][[j]])
            for n in wins
            for j in (range(n) if n <= 3 else (0, n - 1) if n in (5, 12) else (n - 1,))
        ),
        Schedule("a narrow lead among gains", 3, [[0.25, 1, 0.5]]),
        Schedule("a narrow lead among losses", 3, [[-1, -0.25, -0.75]]),
        Schedule("alternation", 2, wins[2], scale=2, power=0),
        Schedule("alternation", 4, [[-1, 1, -1, 1], [1, -1, 1, -1]], scale=2, power=0),
        Schedule("a fast cycle", 3, ROCK_PAPER_SCISSORS, scale=9, power=0),
        Schedule("often ahead, but worse", 2, [[0.25, 0.0], [-1.0, 1.0]], [3, 1], scale=4, power=0),
        Schedule("steady against erratic", 2, [[0, 1], [0, -1]], [3, 2], scale=5, power=0),
        Schedule("steady against erratic", 2, [[0, -1], [0, 1]], [3, 2], scale=5, power=0),
        Schedule("a relay", 3, relay, legs),
        Schedule("a relay", 6, np.pad(relay, ((0, 0), (3, 0)), constant_values=-1), legs),
        Schedule("Theorem 5.3's trajectory", 3, [[0, 1 / 3, 1 / 3], [0, -1 / 3, -1]]),
        *(Reactive("the least payoff each round", n, -wins[n]) for n in (2, 3, 7)),
        Reactive("the least payoff, at odds of 2 to 1", 2, np.array([[-0.5, 1], [0.5, -1]])),
        *_cycles(wins[2], ROCK_PAPER_SCISSORS, 2, 3),
    ]


def _cycles(pair: Array, ring: Array, pair_actions: int, ring_actions: int) -> Iterator[Adversary]:
    for count in (1.25, 1.75, 2.5, 3.5, 7, 14):
        yield Schedule(f"{count:g} waves", pair_actions, pair, scale=1 / count)
    for count in (1, 3):
        yield Schedule(f"a cycle of T/{count} rounds", ring_actions, ring, scale=1 / count)
    for scale in (2, 4, 8):
        yield Schedule(f"a cycle of {scale}√T rounds", ring_actions, ring, scale=scale, power=0.5)
    for patience in (0.5, 0.8):
        yield Reactive(f"a chase at weight {patience}", ring_actions, ring, patience)


def game_battery(game: Game) -> list[Adversary]:
    """Optimizers, whose moves are mixed strategies. A large game gets a part of each family."""
    pure, n = np.eye(game.m), game.n
    pairs = list(islice(permutations(range(game.m), 2), 8))
    return [
        *(Schedule(f"row {i}, then row {k}", n, pure[[i, k]], [2, 3]) for i, k in pairs),
        *(Schedule(f"always row {i}", n, pure[[i]]) for i in range(min(game.m, 12))),
        Schedule("the minimax strategy", n, [np.array(zero_sum(game).x, dtype=float)]),
        *(
            Schedule(f"rows {i} and {k} by turns", n, pure[[i, k]], scale=2, power=0)
            for i, k in pairs
        ),
        Reactive("the most regret each round", n, pure),
        *_cycles(pure[[0, -1]], pure, n, n),
        *islice(_two_step_walks(game), 12),
    ]


def _two_step_walks(game: Game) -> Iterator[Schedule]:
    """Toward each vertex of M_MB that has two responses, one response's moves after the other's."""
    try:
        vertices = mean_based_menu(game).vertices if game.m * game.n <= 16 else ()
    except TooLargeError:
        return
    for number, vertex in enumerate(vertices):
        columns = [column for column in np.array(vertex, dtype=float).T if column.any()]
        for pair in combinations(columns, 2):
            for order in (pair, pair[::-1]):
                moves, shares = [x / x.sum() for x in order], [x.sum() for x in order]
                yield Schedule(f"a walk to vertex {number} of M_MB", game.n, moves, shares)
