"""Trajectories, read straight from the definitions of Sections 5.1 and 5.2."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, groupby, pairwise, product
from math import inf

import numpy as np

from paretomenus.exact.linear import Matrix, Vector, flatten, normalized, unit
from paretomenus.exact.lp import LinearProgram, summed, weighted_sum
from paretomenus.games.regions import corner_strategies
from paretomenus.mean_based.trajectories import Segment, Trajectory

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
    return min(path.start or [0]) >= 0 and all(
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


def farthest_from(profile: Matrix) -> Fraction:
    """The greatest ℓ₁ distance to a profile in which the optimizer plays the same on average."""
    return 2 * sum((sum(row) - min(row) for row in profile), Fraction(0))


def one_way_profiles(u: Matrix) -> set[Matrix]:
    """With m = 2: play that keeps to a ray with a tie, and then crosses whole cones one way.

    The rays are found by trying every pair of actions. On a ray, the two rows may meet different
    actions of one neighbouring cone, as they do in the limit of a spiral.
    """
    lines = [(at_n - at_y, at_y) for at_n, at_y in zip(*u, strict=True)]
    ties = {(d - b) / (a - c) for (a, b), (c, d) in combinations(lines, 2) if a != c}

    def best(share: Fraction) -> set[int]:
        return leaders(u, (share, 1 - share))

    shares = sorted({Fraction(0), Fraction(1), *(share for share in ties if 0 < share < 1)})
    cones = [best((low + high) / 2) for low, high in pairwise(shares)]
    turns = [i for i in range(1, len(cones)) if cones[i - 1] != cones[i]]
    rays, cones = [shares[i] for i in (0, *turns, -1)], [cones[i] for i in (0, *turns)]
    records = []
    for start, share in enumerate(rays):
        pairs = {(b, b) for b in best(share)}
        pairs.update(*(product(cone, cone) for cone in cones[max(0, start - 1) : start + 1]))
        bases = [[(0, b, share), (1, c, 1 - share)] for b, c in pairs]
        records += bases
        for row, stops in (0, range(start + 1, len(cones))), (1, range(start - 1, 0, -1)):
            walks, elapsed = bases, Fraction(1)
            for stop in stops:
                # The other row is no longer played, so its share of the time fixes the time.
                time = share / rays[stop] if row else (1 - share) / (1 - rays[stop])
                steps = [[(row, b, time - elapsed)] for b in cones[stop - 1 + row]]
                walks, elapsed = [walk + step for walk in walks for step in steps], time
                records += walks
    paths = (tuple(Segment(unit(2, i), time, b) for i, b, time in record) for record in records)
    return {profile_of(Trajectory(segments), len(lines)) for segments in paths}


def spells(u: Matrix, x: Vector, row: int) -> dict[tuple[Fraction, float | Fraction], list[int]]:
    """Play one row from the state x: each stretch of time, with the actions that lead all along."""
    lines = list(zip(np.array(x) @ u, u[row], strict=True))
    found = defaultdict(list)
    for j, (score, rate) in enumerate(lines):
        start = max([Fraction(0), *((s - score) / (rate - r) for s, r in lines if r < rate)])
        stop = min([inf, *((score - s) / (r - rate) for s, r in lines if r > rate)])
        if start < stop and all(s <= score for s, r in lines if r == rate):
            found[start, stop].append(j)
    return dict(sorted(found.items()))


def bases_and_walks(u: Matrix, corners: Sequence[Sequence[Vector]]) -> Iterator[Path]:
    """A corner of b's region, and then one row that leaves b's cone at once and crosses others."""
    for x in {x for region in corners for x in region}:
        bases: list[tuple[Segment[Fraction], ...]]
        bases = [(Segment(x, Fraction(1), b),) for b, own in enumerate(corners) if x in own]
        yield from map(Trajectory, bases)
        for row in range(len(u)):
            stretches = list(spells(u, x, row).items())
            walks = [base for base in bases if base[0].response not in stretches[0][1]]
            for (start, stop), actions in stretches[:-1]:
                steps = [Segment(unit(len(u), row), Fraction(stop - start), b) for b in actions]
                walks = [(*walk, step) for walk in walks for step in steps]
                yield from map(Trajectory, walks)


def best_of_fingerprint(
    u: Matrix, fingerprint: Sequence[int], ray: Vector | None, *objectives: Matrix
) -> Vector | None:
    """Lemma 5.10's program as printed, in the displacements: each objective's greatest value in
    turn, and then the least mass of X₀ for a spiral on the ray that lasts for 1.
    """
    program, m = LinearProgram(), len(u)
    [offset], steps = program.variables(1), [program.variables(m) for _ in fingerprint]
    direction = normalized(ray) if ray else (Fraction(0),) * m
    state = [offset * p for p in direction]
    for b, step in zip(fingerprint, steps, strict=True):
        ends = state, (state := [mass + more for mass, more in zip(state, step, strict=True)])
        leads = ([row[b] - row[j] for row in u] for j in range(len(u[0])))
        program.require(*(weighted_sum(lead, end) >= 0 for lead, end in product(leads, ends)))
    program.require(summed(flatten(steps)).equals(1))
    program.require(*(state[i].equals((offset + 1) * direction[i]) for i in range(m) if ray))
    columns = ([each[i][b] for b in fingerprint for i in range(m)] for each in objectives)
    payoffs = [weighted_sum(earned, flatten(steps)) for earned in columns]
    solution = program.maximize(*payoffs, -offset)
    return None if solution is None else solution.values([*payoffs, offset])


def inner_leaders(u: Matrix) -> list[set[int]]:
    """The best responses in the middle of each region. A weakly dominated action is not alone."""
    regions = filter(None, corner_strategies(u, 10**4))
    return [leaders(u, np.array(corners).sum(axis=0).tolist()) for corners in regions]
