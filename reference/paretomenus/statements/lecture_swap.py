"""The lecture: from external regret to swap regret, by Gordon-Greenwald-Marks (GGM).

Matrices act on columns: column a of M says what is played in place of a.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt, log, sqrt
from typing import Generic, TypeVar

from paretomenus.deviations.learners import OverPureStrategies
from paretomenus.exact.linear import N, T, Table, difference, dot, reshape, total, transpose
from paretomenus.learners.ftrl import Hedge
from paretomenus.learners.ggm import GordonGreenwaldMarks
from paretomenus.learners.protocol import Learner
from paretomenus.learners.swaps import BlumMansour, Swaps, blum_mansour_bound
from paretomenus.statements.registry import statement
from paretomenus.trees.cfr import CFR, cfr_bound
from paretomenus.trees.problem import TreeProblem

L = TypeVar("L", covariant=True)


@dataclass(frozen=True)
class Promise(Generic[L]):
    """A fresh learner, and a bound on its total regret against any rewards in [−1, 1]."""

    learner: L
    bound: float


def image(matrix: Table[N], x: Sequence[N]) -> tuple[N, ...]:
    """Mx."""
    return tuple(dot(row, x) for row in matrix)


@statement("phi-stochastic-matrices")
def stochastic_matrix(strategy: Sequence[T]) -> Table[T]:
    """The n × n matrix of a strategy in the tree that has one decision point for each column."""
    return transpose(reshape(strategy[1:], isqrt(len(strategy) - 1)))


@statement("phi-ggm")
def parts_of_regret(
    deviation: Table[N], proposals: Sequence[Table[N]], plays: Table[N], utilities: Table[N]
) -> tuple[N, N]:
    """The inner learner's regret against M, and Σ ⟨uᵗ, Mᵗxᵗ − xᵗ⟩.

    They add up to the regret of the plays against M. At fixed points the second is 0.
    """
    rounds = list(zip(proposals, plays, utilities, strict=True))
    inner = total(dot(u, difference(image(deviation, x), image(m, x))) for m, x, u in rounds)
    return inner, total(dot(u, difference(image(m, x), x)) for m, x, u in rounds)


@statement("phi-swap-via-cfr")
def hedge_on_every_column(n: int, horizon: int) -> Promise[Learner]:
    """Each column keeps Hedge's usual rate, √(2 ln n / T)."""
    learner = GordonGreenwaldMarks(Swaps(n, Hedge), horizon)
    return Promise(learner, (n + 1) * sqrt(horizon * log(n) / 2))


@statement("phi-blum-mansour")
def blum_mansour(n: int, horizon: int) -> Promise[Learner]:
    """The same at the rate √(2n ln n / T), which gives swap regret at most √(2Tn ln n)."""
    return Promise(BlumMansour(n, horizon), blum_mansour_bound(n, horizon))


@statement("phi-cfr")
def counterfactual_regret_minimiser(problem: TreeProblem, horizon: int) -> Promise[CFR]:
    """External regret at most 2 Σ_j √(|A_j| T)."""
    return Promise(CFR(problem, horizon), cfr_bound(problem, horizon))


@statement("phi-tree-blum-mansour")
def blum_mansour_on_a_tree(problem: TreeProblem, horizon: int) -> Promise[Learner]:
    """Its actions are the N ≤ 2ⁿ pure strategies, so 2N ln N / ε² rounds reach εT."""
    bound = blum_mansour_bound(problem.count_pure_strategies(), horizon)
    return Promise(OverPureStrategies(problem, horizon, BlumMansour), bound)
