"""All maps from X to X: swap regret, and correlated equilibrium.

The features say which pure strategy was drawn, and the DAG is one copy of the problem for each.
"""

from functools import cached_property

import numpy as np

from paretomenus.deviations.base import Terms, whole_copies
from paretomenus.deviations.nonlinear import NonlinearDeviations
from paretomenus.trees.arrays import Indices, Numbers
from paretomenus.trees.dag import DecisionDag
from paretomenus.trees.mixtures import Play, distribution


class AllMaps(NonlinearDeviations):
    covers = "every map"
    arity = 0

    @cached_property
    def n_strategies(self) -> int:
        return self.problem.count_pure_strategies()

    @property
    def size(self) -> int:
        return 1 + self.n_strategies * (self.problem.size - 1)

    def _build(self) -> tuple[DecisionDag, Terms]:
        return whole_copies(self.problem, self.n_strategies)

    def features(self, play: Play) -> Numbers:
        return distribution(self.problem, play)

    def strategies_with(self, feature: int) -> Indices:
        return np.array([feature])
