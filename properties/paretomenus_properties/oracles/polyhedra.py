"""The rays of a cone and the vertices of a polytope, by the textbook rule and with no shortcut."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from operator import mul

import numpy as np

from paretomenus.exact.linear import Vector, primitive
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import StrategyPolytope

Cuts = Iterable[Iterable[Fraction | int]]


def rays(dimension: int, cuts: Cuts) -> dict[int, list[int]]:
    """The extreme rays of {z ≥ 0 : cut · z ≥ 0}, each under the bits of the constraints it lies on.

    A cut adds a ray on each edge that it severs. Two rays span an edge if no third lies on all the
    constraints that they share.
    """
    axes = enumerate(np.identity(dimension, int).tolist())
    found: dict[int, list[int]] = {2**dimension - 1 - 2**k: axis for k, axis in axes}
    for number, cut in enumerate(map(primitive, cuts), dimension):
        height = {on: sum(map(mul, cut, ray)) for on, ray in found.items()}
        kept = {on | (h == 0) << number: found[on] for on, h in height.items() if h >= 0}
        above, below = ([on for on, h in height.items() if side * h > 0] for side in (1, -1))
        for a, b in product(above, below):
            shared = a & b
            if (
                shared.bit_count() >= dimension - 2
                and [c & shared for c in found].count(shared) == 2
            ):
                ends = zip(found[a], found[b], strict=True)
                kept[shared | 1 << number] = primitive(
                    height[a] * q - height[b] * p for p, q in ends
                )
        found = kept
    return found


def corners(space: StrategyPolytope, cuts: Cuts) -> list[Vector]:
    """The vertices of the set of strategies x with cut · x ≥ 0, in order."""
    flows = [[side * entry for entry in h] for h in space.equations for side in (1, -1)]
    found = rays(space.size, [*flows, *cuts]).values()
    masses = (sum(ray[k] for k in space.parts[0]) for ray in found)
    return sorted(
        tuple(Fraction(entry, mass) for entry in ray)
        for ray, mass in zip(found, masses, strict=True)
    )


def pure(space: StrategyPolytope) -> Numbers:
    """The pure strategies, one a row. Where they are the actions, they come in that order."""
    listed = space.pure_strategies if space.equations else np.identity(space.size, int).tolist()
    return np.array(listed, object)


def is_mixed(space: StrategyPolytope, x: Vector) -> bool:
    """Whether x is a strategy."""
    flows_balance = not any(sum(map(mul, h, x)) for h in space.equations)
    is_whole = len(x) == space.size and sum(x[k] for k in space.parts[0]) == 1
    return flows_balance and is_whole and min(x) >= 0
