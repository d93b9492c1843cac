"""Vectors and matrices as tuples.

Functions generic in `N` use arithmetic and comparisons only, so the same code runs on Fractions,
on floats and on a prover's symbolic reals.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain
from math import gcd, lcm
from operator import add, mul
from typing import Protocol, Self, TypeAlias, TypeVar, cast


class Number(Protocol):
    """An element of an ordered field."""

    def __add__(self, other: Self, /) -> Self: ...
    def __sub__(self, other: Self, /) -> Self: ...
    def __mul__(self, other: Self, /) -> Self: ...
    def __truediv__(self, other: Self, /) -> Self: ...
    def __neg__(self) -> Self: ...
    def __lt__(self, other: Self | int, /) -> bool: ...
    def __le__(self, other: Self | int, /) -> bool: ...
    def __gt__(self, other: Self | int, /) -> bool: ...
    def __ge__(self, other: Self | int, /) -> bool: ...


N = TypeVar("N", bound=Number)
T = TypeVar("T")

Vector: TypeAlias = tuple[Fraction, ...]
Matrix: TypeAlias = tuple[Vector, ...]
Table: TypeAlias = Sequence[Sequence[T]]
"""Any matrix, as an argument."""

ZERO, ONE = Fraction(0), Fraction(1)


def total(terms: Iterable[N]) -> N:
    """The sum of one or more terms."""
    return reduce(add, terms)


def dot(a: Iterable[N], b: Iterable[N]) -> N:
    a, b = tuple(a), tuple(b)
    if a and b and {*map(type, a), *map(type, b)} == {Fraction}:
        return cast(N, _dot_of_fractions(cast(Vector, a), cast(Vector, b)))
    products: Iterable[N] = map(mul, a, b)
    return total(products)


def _dot_of_fractions(a: Vector, b: Vector) -> Fraction:
    """It adds integers over one denominator, and reduces the sum just once."""
    above, below = 0, 1
    for x, y in zip(a, b, strict=False):
        (p, q), (r, s) = x.as_integer_ratio(), y.as_integer_ratio()
        if p and r:
            # A Fraction may hold NumPy's integers, which would overflow.
            common = lcm(below, own := int(q) * int(s))
            above, below = above * (common // below) + int(p) * int(r) * (common // own), common
    return Fraction(above, below)


def unit(size: int, index: int) -> Vector:
    """The pure strategy `index`, as a mixed one."""
    return tuple(Fraction(position == index) for position in range(size))


def uniform(size: int) -> Vector:
    return (Fraction(1, size),) * size


def normalized(weights: Sequence[N]) -> tuple[N, ...]:
    """`weights`, scaled to sum to 1."""
    mass = total(weights)
    return tuple(weight / mass for weight in weights)


def combine(weights: Sequence[N], vectors: Table[N]) -> tuple[N, ...]:
    """The weighted sum of vectors."""
    return tuple(dot(weights, entries) for entries in zip(*vectors, strict=True))


def combine_matrices(weights: Sequence[N], tables: Sequence[Table[N]]) -> tuple[tuple[N, ...], ...]:
    """The weighted sum of matrices."""
    return tuple(combine(weights, rows) for rows in zip(*tables, strict=True))


def difference(a: Iterable[N], b: Iterable[N]) -> tuple[N, ...]:
    return tuple(x - y for x, y in zip(a, b, strict=True))


def negated(matrix: Table[N]) -> tuple[tuple[N, ...], ...]:
    return tuple(tuple(-entry for entry in row) for row in matrix)


def squared_distance(a: Iterable[N], b: Iterable[N]) -> N:
    gap = difference(a, b)
    return dot(gap, gap)


def transpose(matrix: Table[T]) -> tuple[tuple[T, ...], ...]:
    return tuple(zip(*matrix, strict=True))


def flatten(matrix: Table[T]) -> tuple[T, ...]:
    """The entries, row by row."""
    return tuple(chain.from_iterable(matrix))


def reshape(entries: Sequence[T], width: int) -> tuple[tuple[T, ...], ...]:
    """The inverse of `flatten`."""
    return tuple(tuple(entries[start : start + width]) for start in range(0, len(entries), width))


def primitive(vector: Iterable[Fraction | int]) -> list[int]:
    """The smallest integer vector with the same direction."""
    ratios = [entry.as_integer_ratio() for entry in vector]
    common = lcm(*{denominator for _, denominator in ratios})
    integers = [int(above) * (common // int(below)) for above, below in ratios]
    divisor = gcd(*integers)
    return [entry // divisor for entry in integers] if divisor > 1 else integers


def mean(entries: Sequence[Fraction]) -> Fraction:
    """It adds integers, which for a long list is much faster than adding Fractions."""
    *integers, one = primitive([*entries, 1])
    return Fraction(sum(integers), one * len(entries))


def rescaled(matrix: Table[Fraction]) -> Matrix:
    """The positive multiple of `matrix` whose largest entry has size 1 (or the zero matrix)."""
    largest = max(map(abs, flatten(matrix))) or 1
    return tuple(tuple(entry / largest for entry in row) for row in matrix)
