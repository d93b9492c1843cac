"""Trajectories, read straight from the definitions of Sections 5.1 and 5.2."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby, pairwise

from paretomenus.exact.linear import Matrix, Vector
from paretomenus.mean_based.trajectories import Trajectory

Path = Trajectory[Fraction]


def averages(path: Path) -> list[Vector | None]:
    """x̄₀, …, x̄_k. At the origin there is none."""
    state = list(path.start or [Fraction(0)] * len(path.segments[0].x))
    states = [state]
    for segment in path.segments:
        state = [mass + segment.duration * p for mass, p in zip(state, segment.x, strict=True)]
        states.append(state)
    return [tuple(m / time for m in state) if (time := sum(state)) else None for state in states]


def leaders(u: Matrix, x: Sequence[Fraction] | None) -> set[int]:
    """BR_L(x). At the origin every action is one."""
    scores = [
        sum(p * row[j] for p, row in zip(x, u, strict=True)) if x else 0 for j in range(len(u[0]))
    ]
    best = max(scores)
    return {j for j, score in enumerate(scores) if score == best}


def is_valid(u: Matrix, path: Path) -> bool:
    ends = pairwise(leaders(u, x) for x in averages(path))
    return all(
        s.duration > 0 and sum(s.x) == 1 and min(s.x) >= 0 and s.response in before & after
        for s, (before, after) in zip(path.segments, ends, strict=True)
    )


def mixed_profile(parts: Sequence[tuple[Fraction, Path]], n: int) -> Matrix:
    """Σ weight · Prof(part), for weights that must be positive and sum to 1."""
    assert all(weight > 0 for weight, _ in parts) and sum(weight for weight, _ in parts) == 1
    cells = [[Fraction(0)] * n for _ in parts[0][1].segments[0].x]
    for weight, part in parts:
        scale = weight / sum(segment.duration for segment in part.segments)
        for segment in part.segments:
            for row, p in zip(cells, segment.x, strict=True):
                row[segment.response] += scale * segment.duration * p
    return tuple(map(tuple, cells))


def profile_of(path: Path, n: int) -> Matrix:
    return mixed_profile([(Fraction(1), path)], n)


def alternates(path: Path) -> bool:
    return all(first.response != second.response for first, second in pairwise(path.segments))


def longest_run(path: Path) -> int:
    """The most segments in a row that lie along one ray."""
    along = (before in (None, after) for before, after in pairwise(averages(path)))
    return max((len(list(run)) for flag, run in groupby(along) if flag), default=0)


def is_proper(u: Matrix, path: Path) -> bool:
    ends_well = len(path.segments) == 1 or len(leaders(u, averages(path)[-1])) > 1
    return alternates(path) and longest_run(path) <= 2 and ends_well


def is_spiral(path: Path) -> bool:
    first, *_, last = averages(path)
    return first == last


def is_primitive(path: Path) -> bool:
    """A proper suffix is a spiral exactly when it starts on the last ray."""
    _, *between, last = averages(path)
    return last not in between
