"""Constant maps: external regret, and coarse correlated equilibrium.

The DAG is the problem itself, and it reads only x[0] = 1. A constant is its own fixed point, so
the learner is CFR.
"""

from paretomenus.deviations.base import Proposal, Terms, TreeDeviations, whole_copies
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.dag import DecisionDag


class Constants(TreeDeviations):
    covers = "every constant map"
    arity = 0

    @property
    def size(self) -> int:
        return self.problem.size

    def _build(self) -> tuple[DecisionDag, Terms]:
        return whole_copies(self.problem, 1)

    def fixed_point(self, deviation: Proposal, /) -> Numbers:
        return deviation.flow
