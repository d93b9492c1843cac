"""Best responses and other work with the strategies of a `StrategyPolytope`."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.exact.linear import Vector, dot
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Numbers, read_only, widened
from paretomenus.trees.mixtures import pure_parts
from paretomenus.trees.spaces import StrategyPolytope

GRID = 2**24
"""A strategy in floats becomes an exact one whose entries are multiples of 1/GRID."""


@lru_cache(maxsize=16)
def expansion(space: StrategyPolytope) -> Numbers:
    """The matrix of zeros and ones that turns a strategy into its sequence form."""
    matrix = np.zeros((space.problem.size, space.size), int)
    for sequence, places in space.parts.items():
        matrix[sequence, places] = 1
    return read_only(matrix)


@lru_cache(maxsize=16)
def flow_constraints(space: StrategyPolytope) -> Numbers:
    """The matrix A for which the strategies are the x ≥ 0 with Ax = (1, 0, …, 0)."""
    rows = [np.bincount(space.parts[0], minlength=space.size), *space.equations]
    return read_only(np.array(rows))


def mass(space: StrategyPolytope, z: Sequence[Fraction]) -> Fraction:
    """The multiple of a strategy that z is."""
    return sum((z[k] for k in space.parts[0]), Fraction(0))


def is_scaled_strategy(space: StrategyPolytope, z: Sequence[Fraction]) -> bool:
    return min(z) >= 0 and not any(dot(map(Fraction, h), z) for h in space.equations)


def is_strategy(space: StrategyPolytope, entries: ArrayLike, rounding: float = 0) -> bool:
    """Whether these floats or integers are a strategy, up to rounding."""
    x, flows = np.asarray(entries, float), flow_constraints(space)
    if x.shape != (space.size,):
        return False
    misses = flows @ x
    misses[0] -= 1
    return bool(abs(misses).max() <= rounding and x.min() >= -rounding)


def continuation_values(space: StrategyPolytope, payoffs: ArrayLike) -> Numbers:
    """The most that can be earned from each sequence on. Each column of payoffs has its own."""
    paid = widened(payoffs)
    values = np.zeros((space.problem.size, *paid.shape[1:]), paid.dtype)
    values[space.terminals] = paid
    for point in reversed(range(len(space.widths))):
        values[space.parents[point]] += values[space.problem.options(point)].max(axis=0)
    return values


def best_pure_strategies(space: StrategyPolytope, payoffs: ArrayLike) -> Iterator[list[int]]:
    """Every pure best response, one at a time, since ties can make them very many."""
    values = continuation_values(space, payoffs)
    following: list[list[int]] = [[] for _ in values]
    for point, parent in enumerate(space.parents):
        following[parent].append(point)
    plans = [({0}, following[0])]  # Each has its sequences so far, and the points still to decide.
    while plans:
        played, undecided = plans.pop()
        if not undecided:
            yield [int(sequence in played) for sequence in space.terminals]
            continue
        actions = space.problem.options(undecided[0])
        best = values[actions].max()
        tied = (action for action in reversed(actions) if values[action] == best)
        plans += [(played | {action}, undecided[1:] + following[action]) for action in tied]


def most_sequences(space: StrategyPolytope) -> int:
    """The most terminal sequences that a pure strategy plays: 1, or the number of types."""
    return int(continuation_values(space, np.ones(space.size, int))[0])


def balanced(space: StrategyPolytope, weights: Sequence[Fraction]) -> Vector:
    """The strategy that chooses in proportion to these weights, and evenly where they are all 0."""
    scaled = expansion(space) @ np.array(weights, object)
    scaled[0] = Fraction(1)
    return tuple(space.problem.flow(space.problem.local(scaled))[space.terminals])


def uniform_strategy(space: StrategyPolytope) -> Vector:
    return tuple(space.problem.uniform(exact=True)[space.terminals])


def nearby_strategies(space: StrategyPolytope, weights: Floats) -> Floats:
    """`balanced`, for each row of floats. A row that is a strategy stays as it is."""
    return _shared_out(space, weights, 1.0, np.asarray)


def on_grid(space: StrategyPolytope, strategies: Floats) -> Numbers:
    """GRID times a strategy near each row. They are integers, and meet the equations exactly."""
    return _shared_out(space, strategies, GRID, np.rint).astype(np.int64).astype(object)


def _shared_out(
    space: StrategyPolytope, weights: Floats, total: float, rounded: Callable[[Floats], Floats]
) -> Floats:
    """From the first point to the last, share what reaches it in proportion to the weights."""
    by_sequence = np.maximum(weights, 0) @ expansion(space).T
    shared = np.full(by_sequence.shape, float(total))
    for point, parent in enumerate(space.parents):
        actions = slice(*space.problem.first[point : point + 2])
        own = by_sequence[:, actions]
        running = (own + ~own.any(axis=1, keepdims=True)).cumsum(axis=1)
        ends = rounded(running / running[:, -1:] * shared[:, [parent]])
        shared[:, actions] = ends
        shared[:, actions][:, 1:] -= ends[:, :-1]
    return shared[:, space.terminals]


def as_pure_mixture(space: StrategyPolytope, z: Vector) -> Iterator[tuple[Fraction, list[int]]]:
    """Weights on a few pure strategies, which add up to the scaled strategy z."""
    for weight, pure in pure_parts(space.problem, expansion(space) @ np.array(z, object)):
        yield weight, pure[space.terminals].tolist()
