"""Properties of TreeSwap, and the weak lower bound that can be run."""

from fractions import Fraction
from functools import partial
from itertools import product
from math import isclose
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st

from paretomenus import Mixture, TreeProblem, play
from paretomenus.deviations.learners import TreeSwapOnTree
from paretomenus.learners import TreeSwap, hedge_bound, tree_swap_bound
from paretomenus.learners.protocol import LearnerFactory
from paretomenus.playing.history import History
from paretomenus.statements import lecture_tree_swap as lecture
from paretomenus.statements.bridge import play_by_digit
from paretomenus.statements.lecture_runs import BoundedRun, play_against
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.cfr import cfr_bound
from paretomenus.trees.mixtures import as_mixture
from paretomenus_properties.bounds import bounded
from paretomenus_properties.harness import Draw, control, counterexample, exact, meets, simulated
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.adversaries import Adversary
from paretomenus_properties.oracles.linear_maps import SMALL_PROBLEMS
from paretomenus_properties.oracles.maps import cube
from paretomenus_properties.oracles.regret_steps import (
    Measured,
    adversary_with,
    ceiling_by_spans,
    full_utilities,
    gains_of_the_worst_play,
    hedge_weights,
    regret_is_bounded,
    regret_vanishes,
)
from paretomenus_properties.strategies.games import distributions
from paretomenus_properties.strategies.trees import (
    MANY_ACTIONS,
    WIDE_PROBLEMS,
    tree_problems,
)


class Recorder:
    """Its strategy is a list of all that it has been shown, after their number."""

    def __init__(self, size: int, horizon: int) -> None:
        self.size, self.seen = size, list[float]()

    def strategy(self) -> list[float]:
        return [len(self.seen), *self.seen, *[0] * self.size][: self.size]

    def observe(self, payoffs: Floats) -> None:
        self.seen.append(payoffs[0])


@exact("phi-treeswap-horizon", cases=["three levels or more"], share=0.4)
def each_level_is_fed_block_averages_and_restarts_after_k(draw: Draw) -> None:
    branching, depth = draw(st.sampled_from([(2, 3), (3, 3), (2, 7), (11, 2), (4, 1)]))
    horizon = branching**depth
    # Whole multiples of T, so that every average is a whole number and floats are exact.
    multiples = st.integers(-9, 9).map(lambda k: k * horizon)
    shown = np.outer(draw(st.lists(multiples, min_size=horizon, max_size=horizon)), [1] * branching)
    levels = lecture.levels_of_tree_swap(Recorder, branching, depth, shown)
    in_turn = Adversary(shown, 1, np.zeros(horizon)).watching(TreeSwap.points)
    run = play_against(TreeSwap(branching, horizon, Recorder, depth), in_turn, horizon)
    assert (in_turn.notes()[0][:-1] == levels.swapaxes(0, 1)).all()
    assert (run.strategies == levels.mean(axis=0)).all()
    # In the last round, every level is in its K-th block.
    assert all(levels[:, -1, 0] == branching - 1)
    meets("three levels or more", depth >= 3)


@counterexample("phi-treeswap-horizon", of="a reading in which d is less than D")
def with_a_smaller_exponent_the_slow_levels_never_move() -> None:
    """Stop at T = K^d with d = 1 and D = 4. Even the corrected bound is then broken."""
    branching, depth = 100, 4
    constant = Adversary(np.array([[1.0, -1, -1, -1]]), 1, np.ones(1)).watching(TreeSwap.points)
    run = play_against(TreeSwap(4, branching**depth, depth=depth), constant, branching)
    assert (constant.notes()[0][:-1, :-1] == 1 / 4).all()
    bound = tree_swap_bound(1, depth, hedge_bound(4, branching) / branching)
    assert run.swap_regret / branching > 9 / 8 > bound


def favouring_the_first(utilities: Floats) -> Floats:
    """The first vector takes most of the turns, so a life can have much regret.

    Under quick and even turns, no strategy would earn much more than the worst.
    """
    return np.vstack([utilities, np.tile(utilities[0], (2 * len(utilities), 1))])


def check_by_level(
    result: BoundedRun, points: Floats, pure: Numbers, branching: int, epsilon: float
) -> None:
    """Follow the proof: each life has regret at most ε a step, and swap regret ≤ Σ_d (S_d − P_d)/D.

    P_d is level d's reward, and S_d is that of the best fixed strategy in each of its blocks.
    """
    (run, regret, bound), (horizon, depth, _) = result, points.shape
    assert horizon == branching**depth
    rewards, earned = run.payoffs @ pure.T, np.einsum("tdi,ti->dt", points, run.payoffs)
    in_hindsight, of_a_life, at_worst = [], [], []
    for slower_levels, own in enumerate(earned):
        blocks = rewards.reshape(branching**slower_levels, branching, -1, len(pure)).mean(axis=2)
        best = blocks.mean(axis=1).max(axis=1)
        of_a_life.append((best - own.reshape(len(blocks), -1).mean(axis=1)).max())
        at_worst.append((best - blocks.min(axis=2).mean(axis=1)).max())
        in_hindsight.append(horizon * blocks.max(axis=2).mean())
    bounded("regret a step in a level's life", max(of_a_life), bound=epsilon, largest=max(at_worst))
    assert regret <= (sum(in_hindsight) - earned.sum()) / depth + horizon * ROUNDING

    # The sum telescopes. Its two ends, S_D − P_1, are what the stated bound rounds up to 2T.
    ceiling = ((depth - 1) * epsilon * horizon + in_hindsight[-1] - earned[0].sum()) / depth
    assert ceiling <= bound + ROUNDING
    measured = Measured(regret, ceiling, oracle.best_swap_gain(gains_of_the_worst_play(rewards)))
    regret_is_bounded("swap regret a round, by the run's steps", horizon, measured)


@simulated("phi-treeswap-bound", cases=[MANY_ACTIONS, "three levels or more"], share=0.25)
def tree_swap_follows_each_step_of_its_proof(draw: Draw) -> None:
    n = draw(st.sampled_from([6, 5, 4, 3, 2]))
    branching, depth = draw(st.sampled_from([(16, 3), (50, 2), (8, 4)]))
    horizon, epsilon = branching**depth, hedge_bound(n, branching) / branching
    utilities = favouring_the_first(draw(full_utilities(np.eye(n))))
    adversary = adversary_with(draw, utilities, horizon).watching(TreeSwap.points)
    run, regret, bound = result = lecture.tree_swap_over_hedge(n, branching, depth, adversary)
    assert abs(regret - oracle.swap_regret(run.strategies, run.payoffs)) <= horizon * ROUNDING
    assert isclose(bound, tree_swap_bound(horizon, depth, epsilon))
    check_by_level(result, points := adversary.notes()[0][:-1], np.eye(n), branching, epsilon)

    assert abs(run.strategies - points.mean(axis=1)).max() <= ROUNDING
    for level in range(depth):
        shape = branching**level, branching, -1, n
        shown = run.payoffs.reshape(shape).mean(axis=2, keepdims=True).swapaxes(0, 1)
        held = points[:, level].reshape(shape).swapaxes(0, 1)
        assert abs(held - hedge_weights(shown, rate=epsilon)).max() <= ROUNDING
    meets(MANY_ACTIONS, n >= 5)
    meets("three levels or more", depth >= 3)


@control("phi-treeswap-bound")
def levels_whose_rate_suits_the_whole_run_and_not_one_life(draw: Draw) -> None:
    def mistuned(n: int, horizon: int, inner: LearnerFactory, depth: int) -> TreeSwap:
        return TreeSwap(n, horizon, lambda *_: inner(n, horizon), depth)

    with patch.object(lecture, "TreeSwap", mistuned):
        tree_swap_follows_each_step_of_its_proof(draw)


@simulated("phi-treeswap-bound", cases=[MANY_ACTIONS])
def with_more_and_longer_levels_its_swap_regret_vanishes(draw: Draw) -> None:
    """The utilities take turns within each life of one level, so the shortcut finds the play."""
    n, runs = draw(st.sampled_from([6, 5, 4, 3, 2])), {}
    utilities = draw(full_utilities(np.eye(n)))
    phases = np.cumsum([draw(st.integers(1, 9)) for _ in utilities])
    for branching, depth in (100, 3), (1000, 10):
        turns = np.searchsorted(phases, np.arange(branching) * phases[-1] / branching, "right")
        strategies = play_by_digit(utilities, turns, depth, draw(st.integers(1, depth)))
        horizon, shown = branching**depth, utilities[turns]
        scale = horizon / branching  # Each of the K rows stands for so many rounds.
        bound = tree_swap_bound(horizon, depth, hedge_bound(n, branching) / branching)
        largest = scale * oracle.best_swap_gain(gains_of_the_worst_play(shown))
        runs[horizon] = Measured(scale * oracle.swap_regret(strategies, shown), bound, largest)
    regret_vanishes("swap regret a round", runs)
    meets(MANY_ACTIONS, n >= 5)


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
    # The slide goes on to 2εT, which presupposes D ≥ 1/ε. This example says nothing of that.
    assert 1 / epsilon > 2
    # With D = 1, one pass is enough.
    one_level = play(partial(TreeSwap, depth=1), schedule)
    assert one_level.swap_regret > branching * (epsilon + 1)


def check_tree_swap_over_cfr(draw: Draw, problem: TreeProblem) -> None:
    # On a larger tree, CFR's bound says little of a life of 20 steps.
    branching, depth = (20, 3) if problem.size <= 4 else (70, 2)
    pure, horizon = problem.pure_strategies, branching**depth
    utilities = favouring_the_first(draw(full_utilities(pure)))
    adversary = adversary_with(draw, utilities, horizon)
    adversary = adversary.watching(lambda learner: learner.levels.points())
    run, regret, bound = result = lecture.tree_swap_over_cfr(problem, branching, depth, adversary)
    chances, points = oracle.probabilities(problem, run.plays), adversary.notes()[0][:-1]
    gains = oracle.gains_from_rewards(chances.T @ run.payoffs @ pure.T)
    assert abs(regret - oracle.best_swap_gain(gains)) <= horizon * ROUNDING
    assert isclose(
        bound, tree_swap_bound(horizon, depth, cfr_bound(problem, branching) / branching)
    )
    epsilon = (ceiling_by_spans(problem, utilities, branching) + ROUNDING) / branching
    check_by_level(result, points, pure, branching, epsilon)

    # The points are mixed, and not averaged. That matters where two decisions are made at once.
    assert abs(chances - oracle.independent_chances(problem, points).mean(axis=1)).max() <= ROUNDING


@simulated("phi-treeswap-rate", cases=["independent decisions"], share=0.1)
def tree_swap_over_cfr_follows_each_step_of_its_proof(draw: Draw) -> None:
    problem = draw(st.sampled_from([cube(2), cube(3)]) | SMALL_PROBLEMS)
    check_tree_swap_over_cfr(draw, problem)
    meets("independent decisions", len(set(problem.parents)) < len(problem.parents))


@simulated("phi-treeswap-rate", share=0.04)
def so_it_does_with_many_actions_and_with_three_levels(draw: Draw) -> None:
    check_tree_swap_over_cfr(draw, draw(WIDE_PROBLEMS))
    check_tree_swap_over_cfr(draw, TreeProblem.simplex(3))


class AveragingTreeSwap(TreeSwapOnTree):
    def strategy(self) -> Mixture:
        return as_mixture(self.levels.strategy())


@control("phi-treeswap-rate")
def the_levels_points_averaged_and_not_mixed(draw: Draw) -> None:
    with patch.object(lecture, "TreeSwapOnTree", AveragingTreeSwap):
        tree_swap_over_cfr_follows_each_step_of_its_proof(draw)


@exact("phi-treeswap-rate")
def the_parameters_reach_epsilon_in_the_stated_number_of_rounds(draw: Draw) -> None:
    problem, epsilon = draw(tree_problems(8, 6)), Fraction(draw(st.integers(1, 100)), 100)
    for target in epsilon, Fraction(1):
        branching, depth = lecture.branching_and_depth(problem, target)
        # By Cauchy and Schwarz, the square of CFR's bound a step is at most 4 |J| Σ_j |A_j| / K.
        squared = Fraction(4 * len(problem.widths) * (problem.size - 1), branching)
        assert target * depth >= 2 and (depth - 1) ** 2 * squared <= (target * depth - 2) ** 2
        assert depth - 1 < 4 / target <= depth
        assert branching - 1 < 8 * (problem.size / target) ** 2 <= branching


@exact("phi-lower-bound", cases=["four rounds"], share=0.5)
def no_learner_predicts_a_fair_coin(draw: Draw) -> None:
    """This is not the theorem. A learner here is any table from histories to strategies."""
    horizon = draw(st.integers(1, 4))
    prefixes = (signs for t in range(horizon) for signs in product((1, -1), repeat=t))
    learner = {prefix: draw(distributions(2)) for prefix in prefixes}
    regrets = lecture.regrets_against_coin_flips(learner, horizon)
    for signs, regret in zip(product((1, -1), repeat=horizon), regrets, strict=True):
        strategies = np.array([learner[signs[:t]] for t in range(horizon)])
        assert regret == abs(sum(signs)) - (strategies * np.outer(signs, [1, -1])).sum()
    if meets("four rounds", horizon == 4):
        assert sum(regrets) / len(regrets) == Fraction(3, 2)
