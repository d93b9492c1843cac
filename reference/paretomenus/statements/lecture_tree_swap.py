"""The lecture: TreeSwap, and the limits of swap regret on trees.

TreeSwap has D levels of an external-regret learner, each of which lives for K steps.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from math import ceil, log, log2, sqrt

import numpy as np

from paretomenus.deviations.learners import TreeSwapOnTree
from paretomenus.deviations.swap import AllMaps
from paretomenus.exact.linear import Vector
from paretomenus.games import profiles
from paretomenus.learners import Hedge, TreeSwap
from paretomenus.learners.protocol import Learner, LearnerFactory
from paretomenus.statements.lecture_runs import (
    Adversary,
    BoundedRun,
    largest_reward,
    play_against,
    regret_against,
)
from paretomenus.statements.registry import ROUNDING, conclude, is_distribution, statement, suppose
from paretomenus.support.arrays import Floats
from paretomenus.trees.cfr import CFR, cfr_bound
from paretomenus.trees.problem import TreeProblem


@statement("phi-treeswap-horizon")
def levels_of_tree_swap(
    inner: LearnerFactory, branching: int, depth: int, utilities: Floats
) -> Floats:
    """Slides 44–48. For T = K^D rounds, TreeSwap plays the uniform mixture of D learners' points.

    Level d = 1, …, D is a copy of the `inner` learner. It holds its point for a block of K^(D−d)
    rounds, is then shown that block's average utilities, and starts afresh after K blocks. The
    slide writes both d and D for the number of levels. Return each level's point in each round.
    """
    (horizon, n), levels = utilities.shape, []
    suppose(horizon == branching**depth, "there are K^D rounds")
    for d in range(1, depth + 1):
        block = branching ** (depth - d)
        lives = utilities.reshape(-1, branching, block, n).mean(axis=2)
        points = np.concatenate([_points(inner(n, branching), averages) for averages in lives])
        levels.append(points.repeat(block, axis=0))
    played = _points(TreeSwap(n, horizon, inner, depth), utilities)
    conclude(abs(played - np.mean(levels, axis=0)).max() <= ROUNDING, "TreeSwap mixes the levels")
    return np.array(levels)


@statement("phi-treeswap-bound")
def tree_swap_over_hedge(n: int, branching: int, depth: int, adversary: Adversary) -> BoundedRun:
    """Slide 49. After T = K^D rounds, TreeSwap has swap regret at most T((D − 1)ε + 2)/D.

    Each of its D levels has external regret at most εK after K steps. Here they run Hedge on n
    actions, so ε = √(2 ln n / K).

    Repaired: the slide's T(ε + 1/D) is right for rewards in [0, 1], but false for the lecture's in
    [−1, 1]. Its further bound 2εT is not shown false, and follows from this one once D ≥ 2/ε.
    """
    horizon, epsilon = branching**depth, sqrt(2 * log(n) / branching)
    run = play_against(TreeSwap(n, horizon, Hedge, depth), adversary, horizon)
    suppose(abs(run.payoffs).max() <= 1, "the utilities lie in [−1, 1]")
    regret, bound = run.swap_regret, horizon * ((depth - 1) * epsilon + 2) / depth
    conclude(regret <= bound + ROUNDING, "swap regret is at most T((D − 1)ε + 2)/D")
    return BoundedRun(run, regret, bound)


@statement("phi-treeswap-rate")
def tree_swap_over_cfr(
    problem: TreeProblem, branching: int, depth: int, adversary: Adversary
) -> BoundedRun:
    """Slide 43. On a tree, TreeSwap over CFR has swap regret at most T((D − 1)ε + 2)/D.

    It has D levels and plays T = K^D rounds. Here εK is CFR's bound on external regret after K
    steps: 2 Σ_j √(|A_j| K), where the decision point j has |A_j| actions.
    """
    horizon, epsilon = branching**depth, 2 * sum(sqrt(a / branching) for a in problem.widths)
    run = play_against(TreeSwapOnTree(problem, horizon, CFR, depth), adversary, horizon, problem)
    suppose(largest_reward(run) <= 1, "the rewards lie in [−1, 1]")
    regret = regret_against(run, AllMaps(problem))
    bound = horizon * ((depth - 1) * epsilon + 2) / depth
    conclude(regret <= bound + ROUNDING, "swap regret is at most T((D − 1)ε + 2)/D")
    return BoundedRun(run, regret, bound)


@statement("phi-treeswap-rate")
def branching_and_depth(problem: TreeProblem, epsilon: Fraction) -> tuple[int, int]:
    """Slide 43. On a tree with n sequences, swap regret εT is reached in n^Õ(1/ε) rounds.

    Run TreeSwap with D = ⌈4/ε⌉ levels of CFR, each of which lives for K = ⌈8n²/ε²⌉ steps. Then its
    bound on swap regret is at most εT, and T = K^D is n to a power that depends only on ε. So the
    number of rounds is polynomial for constant ε. Return K and D.
    """
    suppose(0 < epsilon <= 1, "0 < ε ≤ 1")
    suppose(all(problem.widths >= 2), "each decision point has two or more actions")
    n = problem.size
    branching, depth = ceil(8 * n**2 / epsilon**2), ceil(4 / epsilon)
    of_cfr = cfr_bound(problem, branching) / branching
    conclude(((depth - 1) * of_cfr + 2) / depth <= epsilon, "swap regret is at most εT")
    exponent = (4 / epsilon + 1) * (2 + log2(9 / epsilon**2))
    conclude(depth * log(branching, n) <= exponent, "K^D is at most n^Õ(1/ε)")
    return branching, depth


@statement("phi-lower-bound")
def regrets_against_coin_flips(
    learner: Mapping[tuple[int, ...], Vector], horizon: int
) -> list[Fraction]:
    """Slide 43. For some c > 0, swap regret εT on trees with n sequences needs
    exp(Ω(min(n, 1/ε)^c)) rounds.

    That theorem is only cited, since no finite run can check it. This function checks a far weaker
    fact. Let a fair coin choose the utilities ±(1, −1) in each of T rounds, and let the learner be
    any table from the signs so far to a mixed strategy. Its expected external regret is
    E|sum of T signs|, and its swap regret is no smaller. Return the regret for each row of signs.
    """
    suppose(all(map(is_distribution, learner.values())), "the table holds mixed strategies")
    utilities, regrets = [[Fraction(1), Fraction(-1)], [Fraction(-1), Fraction(1)]], []
    all_signs = list(product((1, -1), repeat=horizon))
    for signs in all_signs:
        strategies = np.array([learner[signs[:t]] for t in range(horizon)])
        played = (np.equal.outer((1, -1), signs) @ strategies).tolist()  # Summed under each sign.
        regrets.append(profiles.regret(utilities, played))
        conclude(profiles.swap_regret(utilities, played) >= regrets[-1], "swap regret is no less")
    conclude(sum(regrets) == sum(abs(sum(s)) for s in all_signs), "E regret = E|sum of T signs|")
    return regrets


def _points(learner: Learner, utilities: Floats) -> Floats:
    """What the learner plays when it is shown these rows in turn."""
    rows = iter(utilities)
    return play_against(learner, lambda *_: next(rows), len(utilities)).strategies
