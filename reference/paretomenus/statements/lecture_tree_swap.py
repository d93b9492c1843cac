"""The lecture: TreeSwap, and the limits of swap regret on trees.

TreeSwap has D levels of an external-regret learner, each of which lives for K steps.
"""

from fractions import Fraction
from math import ceil, comb

from paretomenus.deviations.learners import TreeSwapOnTree
from paretomenus.learners.ftrl import Hedge, hedge_bound
from paretomenus.learners.tree_swap import TreeSwap, tree_swap_bound
from paretomenus.statements.lecture_swap import Promise
from paretomenus.statements.registry import statement
from paretomenus.trees.cfr import CFR, cfr_bound
from paretomenus.trees.problem import TreeProblem


@statement("phi-treeswap-horizon")
def blocks_seen(branching: int, depth: int, level: int, t: int) -> list[range]:
    """The blocks of rounds whose averages lie behind a level's point in round t.

    Levels count from 1 to D, and rounds from 0 to K^D − 1.
    """
    block = branching ** (depth - level)
    restarted = t - t % (block * branching)
    return [range(start, start + block) for start in range(restarted, t - t % block, block)]


@statement("phi-treeswap-bound")
def tree_swap_over_hedge(n: int, branching: int, depth: int) -> Promise[TreeSwap]:
    """Swap regret at most T((D − 1)ε + 2)/D, where T = K^D and εK is Hedge's bound."""
    horizon, epsilon = branching**depth, hedge_bound(n, branching) / branching
    return Promise(TreeSwap(n, horizon, Hedge, depth), tree_swap_bound(horizon, depth, epsilon))


@statement("phi-treeswap-rate")
def tree_swap_over_cfr(problem: TreeProblem, branching: int, depth: int) -> Promise[TreeSwapOnTree]:
    """The same on a tree, where εK is CFR's bound."""
    horizon, epsilon = branching**depth, cfr_bound(problem, branching) / branching
    learner = TreeSwapOnTree(problem, horizon, CFR, depth)
    return Promise(learner, tree_swap_bound(horizon, depth, epsilon))


@statement("phi-treeswap-rate")
def branching_and_depth(n: int, epsilon: Fraction) -> tuple[int, int]:
    """The K and D that reach swap regret εT on n sequences. CFR and the depth each cost ε/2."""
    return ceil(8 * n**2 / epsilon**2), ceil(4 / epsilon)


@statement("phi-lower-bound")
def regret_against_coin_flips(horizon: int) -> Fraction:
    """Not the theorem, but a far weaker fact that can be run: E|sum of T fair signs|.

    It is every learner's expected regret when a fair coin picks u = ±(1, −1) in each round.
    """
    sizes = (comb(horizon, heads) * abs(2 * heads - horizon) for heads in range(horizon + 1))
    return Fraction(sum(sizes), 2**horizon)
