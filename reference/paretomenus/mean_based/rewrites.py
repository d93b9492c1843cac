"""The rewrites of Lemmas 5.4 to 5.9, which reduce a trajectory to short ones.

A *decomposition* of a trajectory lists (weight, part): the weights are positive and sum to 1, and
the weighted profiles of the parts add up to the profile of the whole.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TypeAlias

from paretomenus.exact.linear import N, Table, total
from paretomenus.games.profiles import best_responses
from paretomenus.mean_based.trajectories import (
    Segment,
    Trajectory,
    growth,
    is_spiral,
    moved,
    on_one_ray,
    segment_along,
    time_in_cone,
)

Decomposition: TypeAlias = list[tuple[N, Trajectory[N]]]

_response = attrgetter("response")


def merged(trajectory: Trajectory[N]) -> Trajectory[N]:
    """Lemma 5.4: the same profile, with no response repeated in consecutive segments."""
    lasting = (segment for segment in trajectory.segments if segment.duration > 0)
    segments = (
        segment_along(reduce(moved, (segment.displacement for segment in run)), response)
        for response, run in groupby(lasting, _response)
    )
    return replace(trajectory, segments=tuple(segments))


def runs(trajectory: Trajectory[N]) -> list[tuple[bool, list[Segment[N]]]]:
    """The segments in groups that, in turn, lie along one ray (True) and cross rays (False)."""
    along = (on_one_ray(before, after) for before, after in pairwise(trajectory.states))
    groups = groupby(zip(along, trajectory.segments, strict=True), lambda pair: pair[0])
    return [(flag, [segment for _, segment in group]) for flag, group in groups]


def with_short_runs(trajectory: Trajectory[N]) -> Trajectory[N]:
    """Lemma 5.5: the same profile, merged, with no response repeated in a run along a ray.

    A run then has at most two segments, unless three actions tie on its ray.
    """
    current = merged(trajectory)
    regrouped = (
        segment
        for along, run in runs(current)
        for segment in (sorted(run, key=_response) if along else run)
    )
    shorter = merged(replace(current, segments=tuple(regrouped)))
    return with_short_runs(shorter) if len(shorter.segments) < len(current.segments) else current


def ends_on_boundary(u_learner: Table[N], trajectory: Trajectory[N]) -> bool:
    return len(best_responses(u_learner, trajectory.states[-1])) >= 2


def split_at_boundary(u_learner: Table[N], trajectory: Trajectory[N]) -> Decomposition[N]:
    """Lemma 5.6: parts that have one segment or end on a best-response boundary."""
    duration = trajectory.duration
    one = duration / duration
    if len(trajectory.segments) == 1 or ends_on_boundary(u_learner, trajectory):
        return [(one, trajectory)]
    prefix, last = replace(trajectory, segments=trajectory.segments[:-1]), trajectory.segments[-1]
    longest = time_in_cone(u_learner, prefix.states[-1], last.x, last.response)
    if longest is None:  # The last segment is valid by itself.
        weight, part = last.duration / duration, Trajectory((last,))
    else:
        part = replace(prefix, segments=(*prefix.segments, replace(last, duration=longest)))
        weight = last.duration / longest * part.duration / duration
    rest = split_at_boundary(u_learner, prefix) if weight < 1 else []
    return _scaled(one - weight, rest) + ([(weight, part)] if weight > 0 else [])


def is_proper(u_learner: Table[N], trajectory: Trajectory[N]) -> bool:
    """Whether the trajectory has the three forms of Lemmas 5.4, 5.5 and 5.6."""
    return (
        all(first != second for first, second in pairwise(trajectory.fingerprint))
        and all(len(run) <= 2 for along, run in runs(trajectory) if along)
        and (len(trajectory.segments) == 1 or ends_on_boundary(u_learner, trajectory))
    )


def unrolled(spiral: Trajectory[N], turns: int) -> Trajectory[N]:
    """Lemma 5.7: go straight to X₀, then round the spiral, λ times longer at each turn.

    The result is within 2/λ^turns of the spiral's profile, in ℓ₁.
    """
    factor = growth(spiral)
    segments = [segment_along(spiral.states[0], spiral.segments[0].response)]
    turn: Sequence[Segment[N]] = spiral.segments
    for _ in range(turns):
        segments += turn
        turn = [segment.stretched(factor) for segment in turn]
    return Trajectory(tuple(segments))


def shortest_spiral_suffix(trajectory: Trajectory[N]) -> Trajectory[N] | None:
    """The shortest proper suffix that is a spiral, if there is one."""
    states, segments = trajectory.states, trajectory.segments
    suffixes = (Trajectory(segments[cut:], states[cut]) for cut in range(len(segments) - 1, 0, -1))
    return next(filter(is_spiral, suffixes), None)


def is_primitive(trajectory: Trajectory[N]) -> bool:
    return shortest_spiral_suffix(trajectory) is None


def peel_spirals(trajectory: Trajectory[N]) -> Decomposition[N]:
    """Lemma 5.8: one primitive trajectory, followed by primitive spirals."""
    rest = trajectory
    spirals: list[Trajectory[N]] = []
    while spiral := shortest_spiral_suffix(rest):
        spirals.insert(0, spiral)
        rest = replace(rest, segments=rest.segments[: -len(spiral.segments)])
    parts = [rest, *spirals]
    duration = total(part.duration for part in parts)
    return [(part.duration / duration, part) for part in parts]


def primitive_parts(
    u_learner: Table[Fraction], trajectory: Trajectory[Fraction]
) -> Decomposition[Fraction]:
    """All the rewrites in turn. By Lemma 5.9, in game (4) no part has over three segments."""
    return [
        part
        for weight, proper in split_at_boundary(u_learner, with_short_runs(trajectory))
        for part in _scaled(weight, peel_spirals(proper))
    ]


def _scaled(factor: N, parts: Iterable[tuple[N, Trajectory[N]]]) -> Decomposition[N]:
    return [(factor * weight, part) for weight, part in parts]
