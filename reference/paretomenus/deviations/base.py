"""What every set of deviations on a tree has in common.

A deviation is a plan on a decision DAG, and a mixture of deviations is a flow on it. It reads a
pure strategy x through *features* ψ(x), each 0 or 1, and is linear in them:

    φ(x)[σ] = Σ sign · flow[option] · ψ(x)[feature]      over the *terms* that write σ.

So what φ gains in a round is linear in its flow. The best deviation in hindsight is then a best
response on the DAG, and CFR on the DAG is a regret minimiser. A set adds only its DAG, its terms,
its features and its fixed point.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.support.arrays import as_payoffs
from paretomenus.support.errors import TooLargeError
from paretomenus.trees.arrays import (
    Amount,
    Indices,
    Loop,
    Numbers,
    is_exact,
    unsigned,
    widened,
    zeros,
)
from paretomenus.trees.dag import DecisionDag
from paretomenus.trees.mixtures import Play, mean
from paretomenus.trees.problem import TreeProblem, about

if TYPE_CHECKING:
    from paretomenus.trees.cfr import CFR, Variant

MAX_OPTIONS = 12_000_000
"""The largest DAG. Learning and measuring take about 100 bytes an option."""


class Terms(NamedTuple):
    option: Indices
    sequence: Indices
    feature: Indices
    sign: Indices


def terms(option: ArrayLike, sequence: ArrayLike, feature: ArrayLike, sign: int = 1) -> Terms:
    *indices, signs = np.broadcast_arrays(option, sequence, feature, sign)
    option, sequence, feature = map(unsigned, indices)
    return Terms(option, sequence, feature, signs.astype(np.int8))


class Proposal(NamedTuple):
    """A mixture of deviations, and what may help in finding its fixed point."""

    flow: Numbers
    round: int = 1
    last_play: Play | None = None


class TreeDeviations(ABC):
    """A set Φ on one problem. It costs nothing until its DAG is asked for."""

    covers: str
    """This says in words which maps the set holds."""
    arity = 1
    """A pure strategy that plays ℓ sequences has ℓ^arity features equal to 1."""

    def __init__(self, problem: TreeProblem) -> None:
        self.problem = problem
        self.variant: Variant | None = None
        """The regret minimiser's variant of CFR; the plain one by default."""

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of options in the DAG, counted without building it."""

    @abstractmethod
    def _build(self) -> tuple[DecisionDag, Terms]: ...

    @abstractmethod
    def fixed_point(self, deviation: Proposal, /) -> Play:
        """A play whose mean the deviation keeps, or nearly."""

    @cached_property
    def _built(self) -> tuple[DecisionDag, Terms]:
        if self.size > MAX_OPTIONS:
            raise TooLargeError(
                f"these deviations need {about(self.size)} options; the limit is {MAX_OPTIONS:,}"
            )
        return self._build()

    @property
    def dag(self) -> DecisionDag:
        return self._built[0]

    @property
    def terms(self) -> Terms:
        return self._built[1]

    def features(self, play: Play) -> Numbers:
        """The mean of the features, E ψ(x). Unless a set says otherwise, ψ(x) = x."""
        return mean(play)

    def strategies_with(self, feature: int) -> Indices:
        """The pure strategies for which a feature is 1, by their places in X."""
        return np.flatnonzero(self.problem.pure_strategies[:, feature])

    def apply(self, flow: Numbers, play: Play) -> Numbers:
        """E φ(x), for the mixture of deviations with this flow."""
        option, sequence, feature, sign = self.terms
        image = zeros(self.problem.size, is_exact(flow))
        return _add_terms(sign, flow, option, self.features(play), feature, sequence, image)

    def gains(self, play: Play, utilities: Numbers, total: Numbers | None = None) -> Numbers:
        """The g with ⟨g, flow⟩ = E ⟨utilities, φ(x) − x⟩. It is added to `total`, if given."""
        option, sequence, feature, sign = self.terms
        total = zeros(self.dag.size, is_exact(utilities)) if total is None else total
        total[0] -= utilities.dot(mean(play))
        return _add_terms(sign, utilities, sequence, self.features(play), feature, option, total)

    def regret(self, total_gains: Numbers, /) -> Amount:
        """What the best deviation in hindsight gains."""
        return cast(Amount, self.dag.best_response(total_gains)[0])

    def best_linear_map(self, moment: Numbers) -> Numbers:
        """For a set of linear maps, the matrix A with the greatest ⟨A, moment⟩."""
        option, sequence, feature, sign = self.terms
        moment = widened(moment)
        worth, matrix = np.zeros(self.dag.size, moment.dtype), np.zeros(moment.shape, int)
        np.add.at(worth, option, sign * moment[sequence, feature])
        plan = self.dag.best_response(worth)[1].astype(int)
        np.add.at(matrix, (sequence, feature), sign * plan[option])
        return matrix

    def start(self, horizon: int, /) -> tuple["CFR", Proposal]:
        from paretomenus.trees.cfr import CFR, PLAIN  # Measures and `solve` need no compiler.

        minimiser = CFR(self.dag, horizon, self.variant or PLAIN)
        return minimiser, Proposal(minimiser.strategy())

    def learn(self, minimiser: "CFR", payoffs: ArrayLike, play: Play, /) -> Proposal:
        minimiser.consume(self.gains(play, as_payoffs(payoffs, self.problem.size)))
        return Proposal(minimiser.strategy(), minimiser.rounds + 1, play)

    def regret_bound(self, horizon: int) -> float:
        """A bound on the regret of the set's learner, over CFR or CFR+, for rewards in [-1, 1]."""
        from paretomenus.trees.cfr import cfr_bound

        return cfr_bound(self.dag, horizon)


@Loop
def _add_terms(
    sign: Indices,
    a: Numbers,
    in_a: Indices,
    b: Numbers,
    in_b: Indices,
    in_total: Indices,
    total: Numbers,
) -> None:
    for term in range(len(sign)):
        total[in_total[term]] += a[in_a[term]] * b[in_b[term]] * int(sign[term])


def forest(
    problem: TreeProblem, copy: Indices, sequence: Indices, roots: Indices, start: int
) -> tuple[Indices, Indices]:
    """Copies of subtrees of the problem, as points of a DAG: their widths, and their parents.

    Option `start + i` stands for `sequence[i]` in `copy[i]`; these pairs come sorted. Copy c hangs
    from the option `roots[c]`.
    """
    keys = copy * problem.size + sequence
    opening = sequence == problem.first[problem.point_of[sequence]]
    copy, sequence = copy[opening], sequence[opening]
    wanted = copy * problem.size + problem.previous[sequence]
    found = np.searchsorted(keys, wanted)
    parents = np.where(keys[found] == wanted, start + found, roots[copy])
    return problem.widths[problem.point_of[sequence]], parents


def whole_copies(problem: TreeProblem, count: int) -> tuple[DecisionDag, Terms]:
    """The deviations that play a strategy of their own for each of `count` features.

    Exactly one feature of any pure strategy must be 1.
    """
    copy = np.repeat(np.arange(count), problem.size - 1)
    sequence = np.tile(np.arange(1, problem.size), count)
    widths, parents = forest(problem, copy, sequence, np.zeros(count, np.int64), start=1)
    root = np.zeros(count, np.int64)
    return DecisionDag(widths, parents, np.arange(len(widths))), terms(
        np.concatenate([root, 1 + np.arange(len(copy))]),
        np.concatenate([root, sequence]),
        np.concatenate([np.arange(count), copy]),
    )
