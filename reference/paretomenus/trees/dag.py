"""Decision DAGs: the one structure behind strategies and deviations alike.

A DAG has *points* and *options*. At a point one option is chosen; an option leads to any number
of later points, all of which are then faced. Option 0 is the root, and is always taken. Several
options may lead to one point, but no plan may take two of them.

A *local strategy* gives each option its probability at its point. Its *flow* gives each option
the probability of being taken. On a tree, options are sequences and flows are the sequence form.
Answers are in Fractions, unless a float is given.
"""

from functools import cached_property
from typing import Any

import numpy as np

from paretomenus.exact.numbers import VectorLike
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import (
    Indices,
    Loop,
    Numbers,
    as_numbers,
    is_exact,
    offsets,
    read_only,
    unsigned,
    zeros,
)


class DecisionDag:
    """Point j has `widths[j]` options, and each `sources[e]` leads to point `targets[e]`."""

    def __init__(self, widths: Indices, sources: Indices, targets: Indices) -> None:
        self.first = unsigned(offsets(widths, start=1))
        """Point j owns the options from `first[j]` up to `first[j + 1]`."""
        self.sources = unsigned(sources[np.argsort(targets, kind="stable")])
        self.inlets = unsigned(offsets(np.bincount(targets, minlength=len(widths))))
        """Point j follows each of `sources[inlets[j] : inlets[j + 1]]`."""
        self.size = int(self.first[-1])
        """The number of options, with the root."""
        self.arrays = (self.first, self.inlets, self.sources)

    @cached_property
    def widths(self) -> Indices:
        return read_only(np.diff(self.first).astype(np.int64))

    def options(self, point: int) -> range:
        return range(self.first[point], self.first[point + 1])

    def leading_to(self, point: int) -> list[int]:
        """The options after which this point is faced."""
        return list(map(int, self.sources[self.inlets[point] : self.inlets[point + 1]]))

    def vector(self, values: object, name: str) -> Numbers:
        """A copy of a user's list with one number for each option."""
        numbers = as_numbers(values, name)
        if numbers.shape != (self.size,):
            raise InputError(f"{name}: expected {self.size} numbers, one for each sequence")
        return numbers

    def _to_read(self, values: VectorLike, name: str) -> Numbers:
        """`vector`, which spares a learner's own floats a copy in every round."""
        if type(values) is np.ndarray and values.dtype == float and values.shape == (self.size,):
            return values
        return self.vector(values, name)

    def flow(self, local: VectorLike) -> Numbers:
        """The flow of a local strategy."""
        shares = self._to_read(local, "local strategy")
        return push_flow(*self.arrays, shares, np.empty_like(shares))

    def local(self, flow: VectorLike) -> Numbers:
        """The local strategy behind a flow. It is uniform at a point that is never reached.

        An entry that was rounded to below 0 counts as 0, or its quotient could be of any size.
        """
        weights = np.maximum(self._to_read(flow, "flow"), 0)
        return _divide_flow(self.first, weights, np.empty_like(weights))

    def uniform(self, exact: bool = False) -> Numbers:
        """The flow of uniform choices."""
        return self.flow(self.local(zeros(self.size, exact) + 1))

    def best_response(self, utilities: VectorLike) -> tuple[Any, Numbers]:
        """The greatest ⟨utilities, flow⟩, and a flow of zeros and ones that earns it."""
        values = self.vector(utilities, "utilities")
        local = _choose_best(*self.arrays, values, zeros(self.size, is_exact(values)))
        return values.item(0), self.flow(local)

    def imbalance(self, flow: VectorLike) -> Any:
        """How far a vector is from being a flow: the most by which it misses a constraint."""
        x = self._to_read(flow, "flow")
        return max(abs(x[0] - 1), -min(x.tolist()), *map(abs, self.surpluses(x).tolist()))

    def surpluses(self, flow: VectorLike) -> Numbers:
        """What leaves each point, less what enters it."""
        x = self._to_read(flow, "flow")
        return _add_surpluses(*self.arrays, x, zeros(len(self.widths), is_exact(x)))


@Loop
def _add_surpluses(
    first: Indices, inlets: Indices, sources: Indices, flow: Numbers, surpluses: Numbers
) -> None:
    for point in range(len(surpluses)):
        for option in range(first[point], first[point + 1]):
            surpluses[point] += flow[option]
        for inlet in range(inlets[point], inlets[point + 1]):
            surpluses[point] -= flow[sources[inlet]]


@Loop
def push_flow(
    first: Indices, inlets: Indices, sources: Indices, local: Numbers, flow: Numbers
) -> None:
    """From the first point to the last, share what reaches a point among its options."""
    flow[0] = local[0]
    for point in range(len(first) - 1):
        reach = 0
        for inlet in range(inlets[point], inlets[point + 1]):
            reach += flow[sources[inlet]]
        for option in range(first[point], first[point + 1]):
            flow[option] = reach * local[option]


@Loop
def _divide_flow(first: Indices, flow: Numbers, local: Numbers) -> None:
    one = local[0] = flow[0] / flow[0]
    for point in range(len(first) - 1):
        options = range(first[point], first[point + 1])
        reach = 0
        for option in options:
            reach += flow[option]
        for option in options:
            local[option] = flow[option] / reach if reach > 0 else one / len(options)


@Loop
def _choose_best(
    first: Indices, inlets: Indices, sources: Indices, values: Numbers, local: Numbers
) -> None:
    """From the last point to the first, add the best option's value to the options before it."""
    local[0] += 1
    for point in range(len(first) - 2, -1, -1):
        best = first[point]
        for option in range(first[point], first[point + 1]):
            if values[option] > values[best]:
                best = option
        local[best] += 1
        for inlet in range(inlets[point], inlets[point + 1]):
            values[sources[inlet]] += values[best]
