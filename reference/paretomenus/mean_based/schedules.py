"""Lemma 5.2: T rounds of play that every mean-based learner follows.

A trajectory may run along a boundary, where a learner is free to play another action. As in the
paper's proof, a short *transit* before each segment moves the state into the interior of the cone.
One linear program spends a given `slack` on transits, so as to make the least lead greatest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil, log, log1p

import numpy as np
from numpy.typing import NDArray

from paretomenus.exact.linear import Matrix, Vector
from paretomenus.exact.lp import Linear, LinearProgram, summed, weighted_sum
from paretomenus.exact.numbers import NumberLike, as_fraction, as_vector
from paretomenus.games.assumptions import strict_incentive
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game
from paretomenus.mean_based.fingerprints import cone_normals
from paretomenus.mean_based.rewrites import merged, unrolled
from paretomenus.mean_based.trajectories import (
    Segment,
    Trajectory,
    growth,
    is_spiral,
    is_valid,
    profile,
    segment_along,
)
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError, TooLargeError

MAX_SEGMENTS = 2000
SPARE_SHARE = Fraction(1, 8)
"""This share of the slack may go on a spiral's offset, and as much on segments that are dropped."""


@dataclass(frozen=True)
class Schedule:
    """The optimizer's play in phases, each a segment that lasts a whole number of rounds.

    >>> game = pm.read_game("contract")
    >>> planned = pm.schedule(game, pm.exploit(game).trajectory, horizon=1000)
    >>> sum(phase.duration for phase in planned.phases)
    Fraction(1000, 1)
    """

    game: Game
    phases: tuple[Segment[Fraction], ...]

    @property
    def profile(self) -> Matrix:
        """The profile of play if the learner always gives the intended response."""
        return profile(Trajectory(self.phases), self.game.n)

    @property
    def strategies(self) -> Floats:
        """T × m: the optimizer's strategy in each round."""
        return np.array([phase.x for phase in self.phases], float).repeat(self._lengths, axis=0)

    @property
    def responses(self) -> NDArray[np.int64]:
        """The intended response in each round."""
        return np.array([phase.response for phase in self.phases]).repeat(self._lengths)

    @property
    def payoffs(self) -> Floats:
        """T × n: what each of the learner's actions earns in each round."""
        return np.asarray(self.strategies @ np.array(self.game.learner, float))

    @property
    def leads(self) -> Floats:
        """Before each round: the intended response's total payoff, less the best other action's."""
        # What all actions earn alike would cost the totals their digits.
        u = np.array(self.game.learner)
        behind = u - u.max(axis=1, keepdims=True)
        payoffs = self.strategies @ behind.astype(float)
        scores = payoffs.cumsum(axis=0) - payoffs
        intended = np.arange(len(scores)), self.responses
        own = scores[intended]
        scores[intended] = -np.inf
        return np.asarray(own - scores.max(axis=1))

    @property
    def _lengths(self) -> list[int]:
        return [int(phase.duration) for phase in self.phases]


def schedule(
    game: AnyGame, trajectory: Trajectory[Fraction], horizon: int, slack: NumberLike | None = None
) -> Schedule:
    """`horizon` rounds that follow a valid trajectory or spiral, by default at the usual slack.

    The schedule's profile is within slack + 2k/T of the trajectory's in ℓ₁, where k counts its
    segments once unrolled. For a fixed slack, outside about that share of the rounds, the lead of
    each response that is not weakly dominated grows in proportion to T.

    >>> game = pm.read_game("contract")
    >>> pm.schedule(game, pm.exploit(game).trajectory, horizon=1000).strategies.shape
    (1000, 2)
    """
    (game := as_game(game)).require_normal_form("a schedule")
    trajectory = _in_fractions(trajectory)
    if horizon < 1:
        raise InputError(f"a schedule needs at least one round, not {horizon}")
    allowed = usual_slack(horizon) if slack is None else as_fraction(slack)
    if not 0 < allowed <= 1:
        raise InputError(f"the slack must be above 0 and at most 1, not {allowed}")
    if not is_valid(game.learner, trajectory) or (trajectory.start and not is_spiral(trajectory)):
        raise InputError(
            "only a valid trajectory from the origin, or a valid spiral, can be played"
        )
    plan = with_leads(game, _from_origin(trajectory, allowed * SPARE_SHARE), allowed)
    ends = [0, *(round(horizon * time) for time in accumulate(part.duration for part in plan))]
    phases = (
        Segment(segment.x, Fraction(end - start), segment.response)
        for segment, (start, end) in zip(plan, pairwise(ends), strict=True)
        if end > start
    )
    return Schedule(game, tuple(phases))


def _in_fractions(trajectory: Trajectory[Fraction]) -> Trajectory[Fraction]:
    """One that a user wrote may hold integers or floats."""
    segments = (
        Segment(as_vector(own.x, "a segment's strategy"), as_fraction(own.duration), own.response)
        for own in trajectory.segments
    )
    start = None if trajectory.start is None else as_vector(trajectory.start, "the start")
    return Trajectory(tuple(segments), start)


def usual_slack(horizon: int) -> Fraction:
    """About 3/T^(1/4). It vanishes, yet its leads outgrow the √T that Hedge needs to notice."""
    return Fraction(1, max(2, round(horizon**0.25 / 3)))


def _from_origin(trajectory: Trajectory[Fraction], share: Fraction) -> Sequence[Segment[Fraction]]:
    """The segments to aim for, of duration 1 in all. A spiral's offset shrinks to `share`."""
    if trajectory.start:
        turns = max(1, ceil(log(1 + 1 / share) / log1p(min(growth(trajectory) - 1, 1 / share))))
        if turns * len(trajectory.segments) > MAX_SEGMENTS:
            raise TooLargeError(f"the spiral unrolls to over {MAX_SEGMENTS:,} segments, the limit")
        trajectory = Trajectory(unrolled(trajectory, turns).segments[1:])
    duration = trajectory.duration
    return [segment.stretched(1 / duration) for segment in merged(trajectory).segments]


def with_leads(
    game: Game, segments: Sequence[Segment[Fraction]], slack: Fraction, keeps_ties: bool = True
) -> list[Segment[Fraction]]:
    """A transit and a main part for each segment, together within `slack` of them in ℓ₁.

    A weakly dominated response is kept level with the best, unless that denies another its lead.
    """
    # The shortest segments would need the costliest transits, for the least gain.
    durations = sorted(segment.duration for segment in segments)
    shortest = next(
        d for d, s in zip(durations, accumulate(durations), strict=True) if s > slack * SPARE_SHARE
    )
    kept = [segment for segment in segments if segment.duration >= shortest]
    steerable = {s.response for s in kept if strict_incentive(game, s.response)}

    program = LinearProgram()
    [lead] = program.variables(1)
    changes: list[Linear] = []
    parts: list[tuple[list[Linear], int]] = []
    state = [Linear({})] * game.m
    for segment in kept:
        transit, more, less = (program.variables(game.m) for _ in range(3))
        main = [y + a - b for y, a, b in zip(segment.displacement, more, less, strict=True)]
        program.require(*(mass >= 0 for mass in main))
        changes += transit + more + less
        can_lead = segment.response in steerable
        needed = lead * can_lead
        normals = cone_normals(game, segment.response) if can_lead or keeps_ties else []
        for part in (transit, main):
            state = _named(program, [mass + y for mass, y in zip(state, part, strict=True)])
            program.require(*(weighted_sum(normal, state) >= needed for normal in normals))
            parts.append((part, segment.response))
    dropped = 1 - sum(segment.duration for segment in kept)
    program.require(summed(state).equals(1), summed(changes) <= slack - dropped)
    steering = game.n > 1 and bool(steerable)
    solution = program.optimum(lead * steering, -summed(changes))
    if steering and keeps_ties and not solution[lead]:
        return with_leads(game, segments, slack, keeps_ties=False)
    steps: list[tuple[Vector, int]] = [(solution.values(part), j) for part, j in parts]
    return [segment_along(step, response) for step, response in steps if any(step)]


def _named(program: LinearProgram, expressions: Sequence[Linear]) -> list[Linear]:
    """New variables equal to the expressions. They keep the program sparse."""
    names = program.variables(len(expressions))
    program.require(*map(Linear.equals, names, expressions))
    return names
