"""Tree-form decision problems.

A *sequence* ja names a decision point j and one of its actions. They are numbered from 1, point
after point, and 0 is the empty sequence. The player comes to j after its *parent* sequence p(j). A
strategy in sequence form is a point of

    Q = {x ≥ 0 : x[0] = 1, and Σ_a x[ja] = x[p(j)] for every j},

and the pure strategies X are its points of zeros and ones.

>>> two_bits = TreeProblem(parents=[0, 0], widths=[2, 2])
>>> two_bits.size, two_bits.count_pure_strategies()
(5, 4)
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import log10
from numbers import Integral
from typing import Self

import numpy as np

from paretomenus.exact.numbers import VectorLike
from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.trees.arrays import (
    TOLERANCE,
    Amount,
    Indices,
    Numbers,
    is_exact,
    offsets,
    read_only,
    unsigned,
)
from paretomenus.trees.dag import DecisionDag

MAX_LISTED_ENTRIES = 50_000_000
MAX_SEQUENCES = 2**32 - 1
"""Sequences are numbered in 32 bits."""


class TreeProblem(DecisionDag):
    """One player's decisions in a game tree, whose strategies are written in sequence form.

    Decision point j has `widths[j]` actions, and follows the sequence `parents[j]`. That is 0, the
    empty sequence, or belongs to an earlier point.

    >>> problem = pm.TreeProblem(parents=[0, 1], widths=[2, 2])
    >>> problem.pure_strategies.tolist()
    [[1, 1, 0, 1, 0], [1, 0, 1, 0, 0], [1, 1, 0, 0, 1]]
    """

    def __init__(self, parents: Sequence[int], widths: Sequence[int]) -> None:
        _check_tree(parents, widths)
        self.parents: Indices = read_only(np.array(parents, np.int64))
        super().__init__(np.array(widths, np.int64), self.parents, np.arange(len(parents)))

    @classmethod
    def simplex(cls, n_actions: int) -> Self:
        """One decision: a player's problem in normal form. Action a is the sequence a + 1."""
        return cls([0], [n_actions])

    @cached_property
    def point_of(self) -> Indices:
        """The decision point of each sequence, and -1 for the empty one."""
        return read_only(np.repeat(np.arange(-1, len(self.widths)), [1, *self.widths]))

    @cached_property
    def previous(self) -> Indices:
        """The parent of each sequence. The empty one is its own."""
        return read_only(np.repeat([0, *self.parents], [1, *self.widths]))

    def count_pure_strategies(self) -> int:
        """The size of X, without listing it."""
        plans = [1] * self.size
        for point in reversed(range(len(self.widths))):
            plans[self.parents[point]] *= sum(plans[sequence] for sequence in self.options(point))
        return plans[0]

    @cached_property
    def pure_strategies(self) -> Indices:
        """X: one row of zeros and ones for each pure strategy."""
        count = self.count_pure_strategies()
        if count * self.size > MAX_LISTED_ENTRIES:
            raise TooLargeError(f"{about(count)} pure strategies are too many to list")
        rows = np.zeros((count, self.size), np.int8)
        rows[0, 0] = filled = 1
        for point, parent in enumerate(self.parents):
            reaching = np.flatnonzero(rows[:filled, parent])
            first, *others = self.options(point)
            for sequence in others:
                copies = slice(filled, filled := filled + len(reaching))
                rows[copies] = rows[reaching]
                rows[copies, sequence] = 1
            rows[reaching, first] = 1
        return read_only(rows)

    @cached_property
    def sequences_played(self) -> tuple[Indices, Indices]:
        """The ones of `pure_strategies`: where each row's begin, and their columns."""
        rows, columns = np.nonzero(self.pure_strategies)
        return unsigned(offsets(np.bincount(rows))), unsigned(columns)

    def actions(self, pure_strategy: Numbers) -> tuple[int | None, ...]:
        """What a pure strategy does at each point: None at those that it never reaches."""
        x = np.asarray(pure_strategy)
        if not self._is_pure(x):
            raise InputError("not a pure strategy in sequence form; `behaviour` takes a mixed one")
        chosen: list[int | None] = [None] * len(self.widths)
        for sequence in np.flatnonzero(x)[1:]:
            point = self.point_of[sequence]
            chosen[point] = int(sequence - self.first[point])
        return tuple(chosen)

    def _is_pure(self, x: Numbers) -> bool:
        if x.shape != (self.size,) or x[0] != 1 or not (x[x != 0] == 1).all():
            return False
        choices = np.bincount(self.point_of[x == 1][1:], minlength=len(self.widths))
        return np.array_equal(choices, x[self.parents])

    def behaviour(self, strategy: VectorLike) -> list[list[float]]:
        """The probabilities of the actions at each point. An exact strategy gives Fractions."""
        local = self.local(strategy).tolist()
        return [local[start:stop] for start, stop in pairwise(self.first)]

    def strategy(self, values: object, name: str = "strategy") -> Numbers:
        """A user's point of Q."""
        x = self.vector(values, name)
        if (miss := self.imbalance(x)) > (0 if is_exact(x) else TOLERANCE):
            raise InputError(f"{name}: not in sequence form; {self._fault(x, miss)}")
        return x

    def _fault(self, x: Numbers, miss: Amount) -> str:
        """The constraint that x misses by most, in words."""
        if abs(x[0] - 1) == miss:
            return f"the empty sequence must have 1, not {x[0]}"
        if -x.min() == miss:
            return f"sequence {x.argmin()} is negative"
        point = int(abs(self.surpluses(x)).argmax())
        return (
            f"the actions at decision point {point} must sum to their parent's "
            f"{x[self.parents[point]]}, and miss it by {miss}"
        )

    def __repr__(self) -> str:
        return f"TreeProblem(parents={self.parents.tolist()}, widths={self.widths.tolist()})"


def about(count: int) -> str:
    """A count for a message, however large."""
    return f"{count:,}" if count < 10**12 else f"over 10^{int((count.bit_length() - 1) * log10(2))}"


def _check_tree(parents: Sequence[int], widths: Sequence[int]) -> None:
    if len(parents) != len(widths):
        raise InputError("each decision point needs one parent and one number of actions")
    earlier = 1
    for point, (parent, width) in enumerate(zip(parents, widths, strict=True)):
        if not isinstance(width, Integral) or width < 1:
            raise InputError(f"decision point {point}: {width!r} is not a number of actions")
        if not isinstance(parent, Integral) or not 0 <= int(parent) < earlier:
            raise InputError(f"decision point {point}: {parent!r} is not an earlier sequence")
        earlier += int(width)
    if earlier > MAX_SEQUENCES:
        raise TooLargeError(
            f"{about(earlier)} sequences are too many; the limit is {MAX_SEQUENCES:,}"
        )
