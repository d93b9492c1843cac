"""Learners on a tree. Each is built from `(problem, horizon)`, and driven like any other:

`strategy()` returns a strategy in sequence form or a `Mixture`, and `observe(u)` takes one utility
for each sequence. Bounds need |⟨u, x⟩| ≤ 1 for every pure strategy x.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.deviations.base import Proposal
from paretomenus.deviations.named import deviations_named
from paretomenus.learners.ggm import GordonGreenwaldMarks
from paretomenus.learners.protocol import Learner, LearnerFactory
from paretomenus.learners.swaps import BlumMansour
from paretomenus.learners.tree_swap import TreeSwap
from paretomenus.support.arrays import as_payoffs
from paretomenus.trees.cfr import CFR, PLAIN, Variant
from paretomenus.trees.mixtures import Mixture, Play, uniform_mixture
from paretomenus.trees.problem import TreeProblem

TreeLearnerFactory: TypeAlias = Callable[[TreeProblem, int], Learner]


def phi_learner(
    problem: TreeProblem, horizon: int, deviations: str, variant: Variant = PLAIN
) -> GordonGreenwaldMarks[CFR, Proposal, Play]:
    """Build the learner of Gordon, Greenwald and Marks on a tree, for the named deviations.

    >>> learner = pm.phi_learner(pm.TreeProblem.simplex(2), 10, "external")
    >>> learner.observe([0, 1, 0])
    >>> learner.strategy()
    array([1., 1., 0.])
    """
    named = deviations_named(deviations, problem)
    named.variant = variant
    return GordonGreenwaldMarks(named, horizon)


class OverPureStrategies:
    """A learner on the simplex, whose actions are the pure strategies; Blum-Mansour by default."""

    def __init__(
        self, problem: TreeProblem, horizon: int, inner: LearnerFactory = BlumMansour
    ) -> None:
        self._pure = problem.pure_strategies
        self._rewards = self._pure.astype(float)
        self.inner = inner(len(self._pure), horizon)

    def strategy(self) -> Mixture:
        return Mixture(np.array(self.inner.strategy(), float), self._pure)

    def observe(self, utilities: ArrayLike) -> None:
        self.inner.observe(self._rewards @ as_payoffs(utilities, self._pure.shape[1]))


class TreeSwapOnTree:
    """TreeSwap over any external-regret learner on the tree; CFR by default."""

    def __init__(
        self,
        problem: TreeProblem,
        horizon: int,
        inner: TreeLearnerFactory = CFR,
        depth: int | None = None,
    ) -> None:
        self.levels = TreeSwap(problem.size, horizon, lambda _, k: inner(problem, k), depth)

    def strategy(self) -> Mixture:
        """The levels' points stay apart. Their mean would not do: a swap can tell the two apart."""
        return uniform_mixture(self.levels.points())

    def observe(self, utilities: ArrayLike) -> None:
        self.levels.observe(utilities)
