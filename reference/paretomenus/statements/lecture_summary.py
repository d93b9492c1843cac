"""The lecture: its closing table of deviations and rates."""

from collections.abc import Sequence
from itertools import pairwise
from math import log
from numbers import Rational

import numpy as np

from paretomenus.deviations.fixed_points import linear_fixed_point
from paretomenus.deviations.regret import phi_regret
from paretomenus.learners import GordonGreenwaldMarks, Hedge
from paretomenus.statements.lecture_linear import is_linear_deviation
from paretomenus.statements.lecture_runs import (
    Adversary,
    BoundedRun,
    largest_reward,
    play_against,
)
from paretomenus.statements.registry import ROUNDING, conclude, statement, suppose
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Amount, Numbers
from paretomenus.trees.mixtures import Play
from paretomenus.trees.problem import TreeProblem

HIERARCHY = ("external", "trigger", "linear", "degree-2", "swap")


@statement("phi-hierarchy")
def regrets_in_order(
    problem: TreeProblem, plays: Sequence[Play], utilities: Sequence[Numbers]
) -> dict[str, Amount]:
    """Slides 50–51. Constant, trigger, linear, degree-k and all maps are ever larger sets.

    So on any history the regrets against them are in that order, and their equilibria are ever
    tighter. A trigger map obeys until it is told to play one sequence, and then plays a strategy of
    its own. Return the five regrets, by the names of the sets.

    Narrowed: the slides do not define triggers, and here the empty sequence is one, which puts the
    constants among them. The fourth set holds the maps of degree 2 that two mediators give.
    """
    regrets = {name: phi_regret(problem, name, plays, utilities) for name in HIERARCHY}
    is_exact = all(isinstance(regret, Rational) for regret in regrets.values())
    slack = 0 if is_exact else ROUNDING * float(abs(np.array(utilities, float)).sum())
    conclude(all(a <= b + slack for a, b in pairwise(regrets.values())), "the regrets are in order")
    return regrets


@statement("phi-table-rates")
def hedge_over_listed_maps(
    problem: TreeProblem, matrices: Numbers, epsilon: float, horizon: int, adversary: Adversary
) -> BoundedRun:
    """Slides 50–51. On a tree with n sequences, external regret εT takes order n/ε² rounds, and
    trigger regret εT takes order n·b·d/ε², where the tree has branching b and depth d.

    This function checks order n/ε² for both, which implies the table's numbers of rounds, but not
    its costs of a round. There are at most n·2ⁿ constant or trigger maps, which `matrices` lists.
    Run Hedge over that set Φ, and play fixed points. Then T ≥ 2 ln |Φ| / ε² rounds give Φ-regret at
    most εT.
    """
    n, maps = problem.size, ListedMaps(problem, matrices)
    suppose(all(is_linear_deviation(problem, m) for m in matrices), "strategies go to strategies")
    suppose(len(matrices) <= n * 2**n, "there are at most n·2ⁿ maps")
    suppose(epsilon > 0, "ε is positive")
    suppose(horizon >= 2 * log(len(matrices)) / epsilon**2, "T ≥ 2 ln |Φ| / ε²")
    learner = GordonGreenwaldMarks(maps, horizon)
    run = play_against(learner, adversary, horizon, problem)
    suppose(largest_reward(run) <= 1, "the rewards lie in [−1, 1]")
    regret = maps.regret(run.payoffs.T @ run.strategies)
    conclude(regret <= epsilon * horizon, "Φ-regret is at most εT")
    return BoundedRun(run, regret, epsilon * horizon)


class ListedMaps:
    """A finite set of non-negative matrices in Φ_LIN, with Hedge as its regret minimiser."""

    def __init__(self, problem: TreeProblem, matrices: Numbers) -> None:
        self.problem, self.matrices = problem, matrices.astype(float)

    def regret(self, moment: Floats, /) -> float:
        return float(np.tensordot(self.matrices, moment).max() - moment.trace())

    def start(self, horizon: int, /) -> tuple[Hedge, Floats]:
        minimiser = Hedge(len(self.matrices), horizon)
        return minimiser, self._mixed(minimiser)

    def learn(self, minimiser: Hedge, payoffs: Floats, play: Floats, /) -> Floats:
        minimiser.observe(self.matrices @ play @ payoffs)
        return self._mixed(minimiser)

    def fixed_point(self, deviation: Floats, /) -> Floats:
        return linear_fixed_point(self.problem, deviation)

    def _mixed(self, minimiser: Hedge) -> Floats:
        return np.asarray(np.einsum("k,kij->ij", minimiser.strategy(), self.matrices))
