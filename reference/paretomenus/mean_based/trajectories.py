"""Trajectories: play against a mean-based learner, in continuous time (Sections 5.1 and 5.2).

The *state* X is the optimizer's cumulative strategy, a vector of m non-negative numbers. The states
to which an action is a best response form its *cone*. In a *segment* the optimizer plays x for a
while and the learner plays one action. The segment is valid if it starts and ends in that action's
cone. An *offset trajectory* starts from a state X₀ other than 0, and is a *spiral* if it ends at
λX₀ for some λ > 1. Everything here is generic in its number type.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Generic

from paretomenus.exact.linear import N, Table, normalized, total, transpose
from paretomenus.games.profiles import action_payoffs


@dataclass(frozen=True)
class Segment(Generic[N]):
    """The paper's (x, t, b): the optimizer plays x for the time t, while the learner plays b."""

    x: tuple[N, ...]
    duration: N
    response: int

    @property
    def displacement(self) -> tuple[N, ...]:
        return tuple(self.duration * weight for weight in self.x)

    def stretched(self, factor: N) -> "Segment[N]":
        return Segment(self.x, self.duration * factor, self.response)


@dataclass(frozen=True)
class Trajectory(Generic[N]):
    """The optimizer's play in continuous time, as segments, each with the learner's response.

    `start` is X₀ for an offset trajectory, and None for one that starts from the origin.

    >>> trajectory = pm.exploit(pm.read_game("contract")).trajectory
    >>> [segment.response for segment in trajectory.segments]
    [2, 1]
    """

    segments: tuple[Segment[N], ...]
    start: tuple[N, ...] | None = None

    @property
    def duration(self) -> N:
        return total(segment.duration for segment in self.segments)

    @property
    def fingerprint(self) -> tuple[int, ...]:
        return tuple(segment.response for segment in self.segments)

    @property
    def states(self) -> tuple[tuple[N, ...], ...]:
        """X₀, X₁, …, X_k."""
        start = self.start or tuple(weight - weight for weight in self.segments[0].x)
        steps = (segment.displacement for segment in self.segments)
        return tuple(accumulate(steps, moved, initial=start))


def moved(state: Sequence[N], displacement: Sequence[N]) -> tuple[N, ...]:
    return tuple(mass + more for mass, more in zip(state, displacement, strict=True))


def segment_along(displacement: Sequence[N], response: int) -> Segment[N]:
    """The segment that moves the state by a displacement other than 0."""
    return Segment(normalized(displacement), total(displacement), response)


def in_cone(u_learner: Table[N], state: Sequence[N], response: int) -> bool:
    """Whether this is a state of the game, and the response is one of the best actions there."""
    if len(state) != len(u_learner) or not 0 <= response < len(u_learner[0]):
        return False
    payoffs = action_payoffs(u_learner, state)
    return all(payoffs[response] >= other for other in payoffs)


def is_valid(u_learner: Table[N], trajectory: Trajectory[N]) -> bool:
    """Each segment plays a mixed strategy, and starts and ends in the cone of its response."""
    ends = pairwise(trajectory.states)
    return (
        trajectory.duration > 0
        and all(mass >= 0 for mass in trajectory.start or ())
        and all(_is_playable(segment) for segment in trajectory.segments)
        and all(
            in_cone(u_learner, before, response) and in_cone(u_learner, after, response)
            for response, (before, after) in zip(trajectory.fingerprint, ends, strict=True)
        )
    )


def _is_playable(segment: Segment[N]) -> bool:
    return segment.duration >= 0 and all(p >= 0 for p in segment.x) and 1 <= total(segment.x) <= 1


def profile(trajectory: Trajectory[N], n: int) -> tuple[tuple[N, ...], ...]:
    """Prof(τ), for a learner with n actions. The offset plays no part."""
    columns = [tuple(weight - weight for weight in trajectory.segments[0].x)] * n
    for segment in trajectory.segments:
        columns[segment.response] = moved(columns[segment.response], segment.displacement)
    duration = trajectory.duration
    return tuple(tuple(mass / duration for mass in row) for row in transpose(columns))


def on_one_ray(first: Sequence[N], second: Sequence[N]) -> bool:
    """Whether two states are proportional. The origin lies on every ray."""
    first_mass, second_mass = total(first), total(second)
    return all(a * second_mass == b * first_mass for a, b in zip(first, second, strict=True))


def is_spiral(trajectory: Trajectory[N]) -> bool:
    """Whether X_k = λX₀ for some λ > 1."""
    first, *_, last = trajectory.states
    return total(first) > 0 and trajectory.duration > 0 and on_one_ray(first, last)


def growth(spiral: Trajectory[N]) -> N:
    """The λ of a spiral."""
    first, *_, last = spiral.states
    return total(last) / total(first)


def time_in_cone(
    u_learner: Table[N], state: Sequence[N], x: Sequence[N], response: int
) -> N | None:
    """How long x can be played from `state` before it leaves the cone; None if it never does."""
    return time_in_lead(action_payoffs(u_learner, state), action_payoffs(u_learner, x), response)


def time_in_lead(scores: Sequence[N], rates: Sequence[N], response: int) -> N | None:
    """How long a leading action stays ahead while each score grows at its rate."""
    overtaking = (
        (scores[response] - score) / (rate - rates[response])
        for score, rate in zip(scores, rates, strict=True)
        if rate > rates[response]
    )
    return min(overtaking, default=None)
