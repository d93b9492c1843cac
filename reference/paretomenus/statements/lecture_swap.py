"""The lecture: from external regret to swap regret, by Gordon, Greenwald and Marks (GGM).

Matrices act on columns: column a of M says what is played in place of a.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import isqrt, log, sqrt

import numpy as np

from paretomenus.deviations.constant import Constants
from paretomenus.deviations.learners import OverPureStrategies
from paretomenus.deviations.swap import AllMaps
from paretomenus.exact.linear import N, T, Table, combine, difference, dot, flatten, reshape, total
from paretomenus.learners import BlumMansour, GordonGreenwaldMarks, Hedge, Swaps
from paretomenus.statements.lecture_equilibria import all_maps
from paretomenus.statements.lecture_runs import (
    Adversary,
    BoundedRun,
    largest_reward,
    play_against,
    regret_against,
)
from paretomenus.statements.registry import ROUNDING, conclude, is_distribution, statement, suppose
from paretomenus.trees.cfr import CFR
from paretomenus.trees.mixtures import distribution
from paretomenus.trees.problem import TreeProblem


@statement("phi-stochastic-matrices")
def stochastic_matrix_as_a_strategy(columns: Table[Fraction]) -> list[Fraction]:
    """Slide 21. The n × n stochastic matrices are the sequence-form strategies of a tree.

    The tree has one decision point for each column, with n actions each. Its pure strategies are
    the maps from actions to actions, so a stochastic matrix is a randomised map. Return the weight
    that the matrix with these columns gives to each pure strategy.
    """
    suppose(all(map(is_distribution, columns)), "each column is a distribution")
    n = len(columns)
    suppose(all(len(column) == n for column in columns), "the matrix is square")
    tree, strategy = TreeProblem([0] * n, [n] * n), np.array([Fraction(1), *flatten(columns)])
    conclude(not any(tree.surpluses(strategy)), "the columns, end to end, are a strategy")
    pure, weights = tree.pure_strategies.tolist(), list(distribution(tree, strategy))
    maps = [tuple(column.index(1) for column in columns_of(x)) for x in pure]
    conclude(sorted(maps) == all_maps(n), "the pure strategies are the maps, each once")
    conclude(is_distribution(weights), "the weights of the maps form a distribution")
    conclude(combine(weights, pure) == tuple(strategy), "the matrix is that mixture of maps")
    return weights


@statement("phi-ggm")
def parts_of_regret(
    deviation: Table[N], proposals: Sequence[Table[N]], plays: Table[N], utilities: Table[N]
) -> tuple[N, N]:
    """Slides 19–20. Playing fixed points of a learner's matrices makes Φ-regret equal its regret.

    In round t an inner learner proposes the matrix Mᵗ, and earns ⟨uᵗ, Mᵗxᵗ⟩, where xᵗ is what is
    played. For any plays, their regret against the matrix M (`deviation`) is the inner learner's
    regret against M, plus the residual Σ ⟨uᵗ, Mᵗxᵗ − xᵗ⟩. Gordon, Greenwald and Marks play an xᵗ
    with Mᵗxᵗ = xᵗ, so the two regrets are equal. Return the inner regret and the residual.
    """
    suppose(len(proposals) == len(plays) == len(utilities), "each round has its Mᵗ, xᵗ and uᵗ")
    deviated, proposed = [image(deviation, x) for x in plays], list(map(image, proposals, plays))
    errors = list(map(difference, proposed, plays))
    regret = total(map(dot, utilities, map(difference, deviated, plays)))
    inner = total(map(dot, utilities, map(difference, deviated, proposed)))
    residual = total(map(dot, utilities, errors))
    conclude(regret == inner + residual, "regret is the inner regret plus the residual")
    conclude(regret == inner or any(flatten(errors)), "at fixed points the two regrets are equal")
    return inner, residual


@statement("phi-swap-via-cfr")
def hedge_on_every_column(n: int, horizon: int, adversary: Adversary) -> BoundedRun:
    """Slide 21. With Hedge (MWU) on every column of the matrix, swap regret is O(n √(T log n)).

    The learner has n actions. It keeps a stochastic matrix, whose column a says what to play in
    place of a, and plays a fixed point of it. Each column keeps Hedge's usual rate √(2 ln n / T).
    The slide gives no constant; after T rounds, swap regret is at most (n + 1) √(T ln n / 2).
    """
    learner = GordonGreenwaldMarks(Swaps(n, Hedge), horizon)
    run = play_against(learner, adversary, horizon)
    suppose(abs(run.payoffs).max() <= 1, "the utilities lie in [−1, 1]")
    regret, bound = run.swap_regret, (n + 1) * sqrt(horizon * log(n) / 2)
    conclude(regret <= bound + ROUNDING, "swap regret is at most (n + 1) √(T ln n / 2)")
    return BoundedRun(run, regret, bound)


@statement("phi-blum-mansour")
def blum_mansour(n: int, horizon: int, adversary: Adversary) -> BoundedRun:
    """Slide 21. Blum and Mansour's learner on n actions has swap regret O(√(Tn log n)).

    It plays a fixed point of a matrix whose every column runs Hedge at the rate √(2n ln n / T). The
    slide gives no constant; the swap regret is at most √(2Tn ln n). So T rounds of self-play come
    within √(2n ln n / T) of a correlated equilibrium.
    """
    run = play_against(BlumMansour(n, horizon), adversary, horizon)
    suppose(abs(run.payoffs).max() <= 1, "the utilities lie in [−1, 1]")
    regret, bound = run.swap_regret, sqrt(2 * horizon * n * log(n))
    conclude(regret <= bound + ROUNDING, "swap regret is at most √(2Tn ln n)")
    return BoundedRun(run, regret, bound)


@statement("phi-cfr")
def cfr_minimises_regret(problem: TreeProblem, horizon: int, adversary: Adversary) -> BoundedRun:
    """Slide 44. On a tree with n sequences, CFR has external regret εT after order n²/ε² rounds.

    Counterfactual regret minimisation (CFR) runs regret matching at each decision point j, which
    has |A_j| actions. Its regret is at most 2 Σ_j √(|A_j| T), and that is at most n √(2T).
    """
    suppose(all(problem.widths >= 2), "each decision point has two or more actions")
    run = play_against(CFR(problem, horizon), adversary, horizon, problem)
    suppose(largest_reward(run) <= 1, "the rewards lie in [−1, 1]")
    regret = regret_against(run, Constants(problem))
    bound = 2 * sum(sqrt(actions * horizon) for actions in problem.widths)
    conclude(regret <= bound <= problem.size * sqrt(2 * horizon), "regret ≤ the bound ≤ n √(2T)")
    return BoundedRun(run, regret, bound)


@statement("phi-tree-blum-mansour")
def blum_mansour_on_a_tree(problem: TreeProblem, horizon: int, adversary: Adversary) -> BoundedRun:
    """Slide 27. On a tree with n sequences, swap regret εT is reached in O(n 2ⁿ/ε²) rounds.

    Run Blum and Mansour's learner with the N ≤ 2ⁿ pure strategies as its actions. Its swap regret
    is at most √(2TN ln N), and that is at most √(2Tn 2ⁿ).
    """
    n, count = problem.size, problem.count_pure_strategies()
    learner = OverPureStrategies(problem, horizon, BlumMansour)
    run = play_against(learner, adversary, horizon, problem)
    suppose(largest_reward(run) <= 1, "the rewards lie in [−1, 1]")
    regret, bound = regret_against(run, AllMaps(problem)), sqrt(2 * horizon * count * log(count))
    conclude(regret - ROUNDING <= bound <= sqrt(2 * horizon * n * 2**n), "regret ≤ √(2Tn 2ⁿ)")
    return BoundedRun(run, regret, bound)


def image(matrix: Table[N], x: Sequence[N]) -> tuple[N, ...]:
    """The product Mx."""
    return tuple(dot(row, x) for row in matrix)


def columns_of(strategy: Sequence[T]) -> Table[T]:
    """The columns of the matrix that a strategy stands for, in the tree of slide 21."""
    return reshape(strategy[1:], isqrt(len(strategy) - 1))
