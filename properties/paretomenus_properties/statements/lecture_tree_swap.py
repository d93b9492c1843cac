"""Properties of TreeSwap, and the weak lower bound that can be run."""

from fractions import Fraction
from itertools import product
from math import isclose, log, log2, sqrt

import numpy as np
from hypothesis import strategies as st

from paretomenus.learners import TreeSwap, hedge_bound, tree_swap_bound
from paretomenus.learners.play import History, play
from paretomenus.learners.protocol import Array
from paretomenus.statements.lecture_tree_swap import (
    blocks_seen,
    branching_and_depth,
    regret_against_coin_flips,
    tree_swap_over_cfr,
    tree_swap_over_hedge,
)
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.cfr import cfr_bound
from paretomenus_properties.harness import Draw, counterexample, exact, meets, simulated
from paretomenus_properties.oracles.adversaries import Adversary, Record, adversaries, run
from paretomenus_properties.oracles.linear_maps import SMALL_PROBLEMS
from paretomenus_properties.oracles.long_tree_swap import play_by_digit
from paretomenus_properties.oracles.maps import (
    all_maps,
    best_gain,
    best_swap_gain,
    constant_maps,
    gains_from_rewards,
    gains_in_history,
    probabilities,
)
from paretomenus_properties.oracles.simulation import ROUNDING
from paretomenus_properties.strategies.games import distributions
from paretomenus_properties.strategies.trees import tree_problems


class Recorder:
    """Its strategy is a list of all that it has been shown, after their number."""

    def __init__(self, size: int, horizon: int) -> None:
        self.size, self.seen = size, list[float]()

    def strategy(self) -> list[float]:
        return [len(self.seen), *self.seen, *[0] * self.size][: self.size]

    def observe(self, payoffs: Array) -> None:
        self.seen.append(payoffs[0])


@exact("phi-treeswap-horizon", cases=["three levels or more"], share=0.5)
def each_level_is_fed_block_averages_and_restarts_after_k(draw: Draw) -> None:
    branching, depth = draw(st.sampled_from([(2, 3), (3, 3), (2, 5), (5, 2), (4, 1)]))
    horizon = branching**depth
    # Whole multiples of T, so that every average is a whole number and floats are exact.
    multiples = st.integers(-9, 9).map(lambda k: k * horizon)
    payoffs = draw(st.lists(multiples, min_size=horizon, max_size=horizon))
    learner = TreeSwap(branching, horizon, Recorder, depth)
    for t, payoff in enumerate(payoffs):
        for level, (count, *seen) in enumerate(learner.points().tolist(), start=1):
            blocks = blocks_seen(branching, depth, level, t)
            assert seen[: int(count)] == [
                Fraction(sum(payoffs[s] for s in b), len(b)) for b in blocks
            ]
        assert all(learner.strategy() == learner.points().mean(axis=0))
        learner.observe([payoff] * branching)
    # The last round is the first in which every level is in its K-th block.
    for level in range(1, depth + 1):
        assert len(blocks_seen(branching, depth, level, horizon - 1)) == branching - 1
    meets("three levels or more", depth >= 3)


@exact("phi-treeswap-horizon", supporting=True)
def by_default_both_the_depth_and_the_branching_grow() -> None:
    """D is near ln T / ln ln T, and K is the least with K^D ≥ T."""
    for horizon, depth in (1, 3), (1000, 4), (10**5, 5), (10**9, 7), (10**15, 10):
        learner = TreeSwap(2, horizon)
        assert len(learner.points()) == depth
        assert (learner.branching - 1) ** depth < horizon <= learner.branching**depth


@counterexample("phi-treeswap-horizon")
def with_a_smaller_exponent_the_slow_levels_never_move() -> None:
    """Stop at T = K^d with d = 1 and D = 4. Even the corrected bound is then broken."""
    branching, depth = 100, 4
    promise = tree_swap_over_hedge(4, branching, depth)
    constant = Adversary(np.array([[1.0, -1, -1, -1]]), branching, np.ones(1))
    record = run(promise.learner, constant, branching, promise.learner.points)
    assert (record.notes[0][:-1, :-1] == 1 / 4).all()
    regret = History(record.utilities, record.means).swap_regret
    assert regret / branching > 9 / 8 > promise.bound / branching**depth


def corrected_bound(depth: int, epsilon: float) -> float:
    return epsilon + (2 - epsilon) / depth


def bound_from_levels(record: Record, pure: Numbers, branching: int, inner_bound: float) -> float:
    """Σ_d (S_d − P_d)/D, which swap regret cannot exceed. It asserts the inner bound on each life.

    P_d is level d's reward, and S_d is that of the best fixed strategy in each of its blocks.
    """
    points, (horizon, n) = record.notes[0][:-1], record.utilities.shape
    rewards = np.einsum("tdi,ti->dt", points, record.utilities)

    def regrets(own: Array, parts: int) -> Array:
        """A level's regret in each of so many equal parts of the run."""
        best = (record.utilities.reshape(parts, -1, n).sum(axis=1) @ pure.T).max(axis=1)
        return np.asarray(best - own.reshape(parts, -1).sum(axis=1))

    shortfall, idle = 0.0, record.utilities @ points[0, 0]
    for slower_levels, own in enumerate(rewards):
        lives = branching**slower_levels
        allowed = inner_bound / branching * horizon / lives
        assert regrets(own, lives).max() <= allowed + ROUNDING
        meets("an idle level would break its bound", regrets(idle, lives).max() > allowed)
        shortfall += regrets(own, lives * branching).sum()
    return shortfall / len(rewards)


@simulated("phi-treeswap-bound", cases=["an idle level would break its bound"], share=0.5)
def tree_swap_keeps_the_corrected_bound(draw: Draw) -> None:
    n = draw(st.integers(2, 5))
    branching, depth = draw(st.sampled_from([(5, 4), (9, 3), (3, 6), (25, 2), (100, 1)]))
    promise, horizon = tree_swap_over_hedge(n, branching, depth), branching**depth
    adversary = draw(adversaries(np.eye(n), horizon))
    record = run(promise.learner, adversary, horizon, promise.learner.points)
    regret = best_gain(gains_from_rewards(record.means.T @ record.utilities), all_maps(n))
    by_levels = bound_from_levels(record, np.eye(n), branching, hedge_bound(n, branching))
    assert regret <= by_levels + ROUNDING and by_levels <= promise.bound + ROUNDING
    assert isclose(promise.bound / horizon, corrected_bound(depth, sqrt(2 * log(n) / branching)))


@counterexample("phi-treeswap-bound")
def rewards_that_span_two_break_the_printed_bound() -> None:
    """Every 800 rounds, action i pays 1 for 30 + 20i rounds, while the other seven pay −1."""
    payoffs, turns = 2 * np.eye(8) - 1, np.repeat(np.arange(8), 30 + 20 * np.arange(8))
    branching, schedule = len(turns), payoffs[turns]
    epsilon = hedge_bound(8, branching) / branching

    strategies = play_by_digit(payoffs, turns, depth=2, level=2)
    regret = History(schedule, strategies).swap_regret / branching
    assert (round(regret, 6), round(epsilon + 1 / 2, 6)) == (0.588959, 0.572101)
    assert epsilon + 1 / 2 < regret <= tree_swap_bound(1, 2, epsilon)
    # With D = 1, one pass is enough.
    one_level = play(lambda n, horizon: TreeSwap(n, horizon, depth=1), schedule)
    assert one_level.swap_regret > branching * (epsilon + 1)


@simulated(
    "phi-treeswap-rate",
    cases=["an idle level would break its bound", "independent decisions"],
    share=0.5,
)
def tree_swap_over_cfr_keeps_the_corrected_bound(draw: Draw) -> None:
    problem = draw(SMALL_PROBLEMS)
    branching, depth = draw(st.sampled_from([(40, 2), (8, 3), (4, 4), (400, 1)]))
    promise, horizon = tree_swap_over_cfr(problem, branching, depth), branching**depth
    learner, pure = promise.learner, problem.pure_strategies
    record = run(learner, draw(adversaries(pure, horizon)), horizon, learner.levels.points)
    regret = best_swap_gain(gains_in_history(problem, record.plays, record.utilities))
    by_levels = bound_from_levels(record, pure, branching, cfr_bound(problem, branching))
    assert regret <= by_levels + ROUNDING and by_levels <= promise.bound + ROUNDING
    epsilon = 2 * np.sqrt(problem.widths / branching).sum()
    assert isclose(promise.bound / horizon, corrected_bound(depth, epsilon))
    assert record.notes[0].shape[1] == depth

    # The points are mixed, and not averaged. That matters where two decisions are made at once.
    levels = np.mean([probabilities(problem, xs) for xs in record.notes[0].swapaxes(0, 1)], axis=0)
    assert abs(probabilities(problem, record.plays) - levels[:-1]).max() <= ROUNDING
    meets("independent decisions", depth > 1 and len(set(problem.parents)) < len(problem.parents))


@simulated("phi-treeswap-rate", share=1)
def the_parameters_reach_epsilon_in_the_stated_number_of_rounds(draw: Draw) -> None:
    problem, epsilon = draw(tree_problems(8, 4)), Fraction(draw(st.integers(1, 100)), 100)
    branching, depth = branching_and_depth(problem.size, epsilon)
    assert tree_swap_bound(1, depth, cfr_bound(problem, branching) / branching) <= epsilon
    assert depth - 1 < 4 / epsilon and branching - 1 < 8 * (problem.size / epsilon) ** 2
    # K^D is n to a power that does not depend on n.
    assert depth * log(branching, problem.size) <= (4 / epsilon + 1) * (2 + log2(9 / epsilon**2))


@exact("phi-lower-bound", cases=["four rounds"], share=0.5)
def no_learner_predicts_a_fair_coin(draw: Draw) -> None:
    """This is not the theorem. A learner here is any table from histories to strategies."""
    horizon = draw(st.integers(1, 4))
    histories = (signs for t in range(horizon) for signs in product((1, -1), repeat=t))
    learner = {history: draw(distributions(2)) for history in histories}
    regrets = []
    for signs in product((1, -1), repeat=horizon):
        strategies = np.array([learner[signs[:t]] for t in range(horizon)])
        gains = gains_from_rewards(strategies.T @ np.outer(signs, [1, -1]))
        regrets.append(best_gain(gains, constant_maps(2)))
        assert best_gain(gains, all_maps(2)) >= regrets[-1]
    assert sum(regrets) / len(regrets) == regret_against_coin_flips(horizon)
    if meets("four rounds", horizon == 4):
        assert regret_against_coin_flips(horizon) == Fraction(3, 2)
