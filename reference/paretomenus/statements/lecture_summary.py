"""The lecture: its closing table of deviations and rates."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, log

import numpy as np

from paretomenus.deviations.fixed_points import linear_fixed_point
from paretomenus.deviations.regret import phi_regret
from paretomenus.learners.ftrl import Hedge
from paretomenus.learners.ggm import GordonGreenwaldMarks
from paretomenus.learners.protocol import Array, Learner
from paretomenus.statements.registry import statement
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.mixtures import Play
from paretomenus.trees.problem import TreeProblem

HIERARCHY = ("external", "trigger", "linear", "degree-2", "swap")


@statement("phi-hierarchy")
def regrets_in_order(
    problem: TreeProblem, plays: Sequence[Play], utilities: Sequence[Numbers]
) -> dict[str, Fraction]:
    """The regret of one history against each set. None exceeds the next."""
    return {name: phi_regret(problem, name, plays, utilities) for name in HIERARCHY}


class ListedMaps:
    """A finite set of non-negative matrices that map Q into Q, with Hedge as its minimiser."""

    def __init__(self, problem: TreeProblem, matrices: Numbers) -> None:
        self.problem, self.matrices = problem, matrices.astype(float)

    def regret(self, moment: Array, /) -> float:
        return float(np.tensordot(self.matrices, moment).max() - moment.trace())

    def start(self, horizon: int, /) -> tuple[Hedge, Array]:
        minimiser = Hedge(len(self.matrices), horizon)
        return minimiser, self._mixed(minimiser)

    def learn(self, minimiser: Hedge, payoffs: Array, play: Array, /) -> Array:
        minimiser.observe(self.matrices @ play @ payoffs)
        return self._mixed(minimiser)

    def fixed_point(self, deviation: Array, /) -> Array:
        return linear_fixed_point(self.problem, deviation)

    def _mixed(self, minimiser: Hedge) -> Array:
        return np.asarray(np.einsum("k,kij->ij", minimiser.strategy(), self.matrices))


@statement("phi-table-rates")
def learner_over_listed_maps(maps: ListedMaps, epsilon: float) -> tuple[Learner, int]:
    """GGM over Hedge, and the T = 2 ln |Φ| / ε² at which its regret √(2T ln |Φ|) is εT."""
    horizon = ceil(2 * log(len(maps.matrices)) / epsilon**2)
    return GordonGreenwaldMarks(maps, horizon), horizon
