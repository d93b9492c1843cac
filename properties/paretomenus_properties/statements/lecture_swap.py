"""Properties of Gordon-Greenwald-Marks, Blum-Mansour and CFR."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import isclose, log, sqrt
from typing import Any
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st

from paretomenus import Mixture, TreeProblem, sequence_form
from paretomenus.deviations.learners import OverPureStrategies
from paretomenus.exact.linear import Matrix, Vector, flatten, transpose
from paretomenus.learners import BlumMansour, GordonGreenwaldMarks, Hedge, stationary_distribution
from paretomenus.learners.swaps import Swaps, blum_mansour_bound
from paretomenus.statements import lecture_swap as lecture
from paretomenus.statements.lecture_runs import BoundedRun, play_against, self_play
from paretomenus.statements.lecture_swap import image
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.cfr import CFR, cfr_bound
from paretomenus.trees.mixtures import as_mixture, mean
from paretomenus_properties.harness import Draw, control, exact, generator, meets, simulated
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.adversaries import Adversary, cfr_regret
from paretomenus_properties.oracles.joint_play import average_joint, gains_in_joint, payoff_tensor
from paretomenus_properties.oracles.linear_maps import SMALL_PROBLEMS, is_strategy
from paretomenus_properties.oracles.maps import fractions
from paretomenus_properties.oracles.regret_steps import (
    Measured,
    adversary_with,
    assert_hedge_by_column,
    ceiling_by_spans,
    full_utilities,
    gains_of_the_worst_play,
    largest_external_regret,
    regret_is_bounded,
    regret_vanishes,
)
from paretomenus_properties.strategies.games import distributions, payoff_matrices
from paretomenus_properties.strategies.trees import (
    LARGE,
    LARGE_PROBLEMS,
    MANY_ACTIONS,
    is_large,
    tree_games,
    tree_problems,
)

HORIZONS = 150, 1500


def stochastic_matrices(n: int) -> st.SearchStrategy[Matrix]:
    return st.lists(distributions(n), min_size=n, max_size=n).map(transpose)


@exact("phi-stochastic-matrices")
def the_pure_strategies_of_the_tree_are_the_maps() -> None:
    for n in range(1, 5):
        pure = TreeProblem([0] * n, [n] * n).pure_strategies.tolist()
        columns = np.array(list(map(lecture.columns_of, pure))).tolist()
        assert sorted(columns) == sorted(np.eye(n, dtype=int)[oracle.all_maps(n)].tolist())
    on_the_slide = lecture.columns_of([Fraction(k, 10) for k in (10, 7, 3, 0, 10, 0, 0, 2, 6, 2)])
    fixed = Fraction(10, 13), Fraction(3, 13), Fraction(0)
    assert image(transpose(on_the_slide), fixed) == fixed
    assert tuple(stationary_distribution(np.array(on_the_slide))) == fixed


def check_the_mixture(matrix: Matrix) -> None:
    n = len(matrix)
    tree = TreeProblem([0] * n, [n] * n)
    weights = lecture.stochastic_matrix_as_a_strategy(columns := transpose(matrix))
    strategy = np.array([Fraction(1), *flatten(columns)])
    assert is_strategy(tree, strategy) and lecture.columns_of(list(strategy)) == columns
    assert [weights] == oracle.probabilities(tree, [strategy]).tolist()
    meets("a randomised map", max(weights) < 1)
    meets(MANY_ACTIONS, n >= 5)


@exact("phi-stochastic-matrices", cases=["a randomised map"], share=0.3)
def a_stochastic_matrix_is_a_mixture_of_maps(draw: Draw) -> None:
    check_the_mixture(draw(st.integers(2, 4).flatmap(stochastic_matrices)))


@exact("phi-stochastic-matrices", cases=["a randomised map", MANY_ACTIONS], share=0.02)
def so_it_is_of_the_3125_maps_of_five_actions(draw: Draw) -> None:
    weights = fractions(generator(draw).integers(0, 4, (5, 5)) + np.eye(5, dtype=int))
    check_the_mixture(tuple(map(tuple, weights / weights.sum(axis=0))))


@dataclass
class Scripted:
    """Swaps in rationals, with a minimiser that proposes whatever is on its list."""

    proposals: list[Matrix]

    def regret(self, moment: Numbers, /) -> Any:
        return oracle.best_swap_gain(oracle.gains_from_rewards(moment.T))

    def start(self, horizon: int, /) -> tuple[Iterator[Matrix], Matrix]:
        return iter(self.proposals[1:]), self.proposals[0]

    def learn(self, minimiser: Iterator[Matrix], payoffs: Floats, play: Vector, /) -> Matrix:
        return next(minimiser, self.proposals[0])

    def fixed_point(self, deviation: Matrix, /) -> Vector:
        return tuple(stationary_distribution(np.array(deviation).T))


@exact("phi-ggm", cases=["there is regret", "other plays would not do", MANY_ACTIONS], share=0.6)
def the_regret_is_the_inner_learners(draw: Draw) -> None:
    n, horizon = draw(st.integers(2, 6)), draw(st.integers(1, 5))
    proposals = [draw(stochastic_matrices(n)) for _ in range(horizon)]
    shown, swaps = draw(payoff_matrices((horizon, n))), Scripted(proposals)
    in_turn = Adversary(np.array(shown), 1, np.zeros(horizon), (lambda ggm: ggm.deviation,))
    learner = GordonGreenwaldMarks(swaps, horizon)
    run = play_against(learner, in_turn, horizon)
    for proposal, seen, x in zip(proposals, in_turn.notes()[0][:-1], run.strategies, strict=True):
        assert (seen == proposal).all() and sum(x) == 1 and all(seen @ x == x)

    # The inner learner's best matrix chooses each column by itself.
    best = fractions(np.eye(n)[(run.strategies.T @ run.payoffs).argmax(axis=1)].T).tolist()
    inner, residual = lecture.parts_of_regret(best, proposals, run.strategies.tolist(), shown)
    assert inner == swaps.regret(run.payoffs.T @ run.strategies) and residual == 0
    meets("there is regret", inner > 0)
    meets(MANY_ACTIONS, n >= 5)

    # The two parts add up for any plays at all.
    others, matrix = [draw(distributions(n)) for _ in proposals], draw(stochastic_matrices(n))
    moment = run.payoffs.T @ np.array(others)
    parts = lecture.parts_of_regret(matrix, proposals, others, shown)
    assert sum(parts) == (moment * matrix).sum() - moment.trace()
    meets("other plays would not do", parts[1] != 0)


def check_by_column(result: BoundedRun, chances: Floats, rewards: Floats, rate: float) -> Measured:
    """Find the regret again from the plays, and the bound from those of the columns."""
    (_, regret, bound), (horizon, n) = result, rewards.shape
    gains = oracle.gains_from_rewards(chances.T @ rewards)
    assert abs(regret - oracle.best_swap_gain(gains)) <= horizon * ROUNDING
    assert isclose(bound, n * log(n) / rate + rate * horizon / 2)
    assert_hedge_by_column(chances, rewards, rate)
    return Measured(regret, bound, oracle.best_swap_gain(gains_of_the_worst_play(rewards)))


def check_on_the_simplex(
    draw: Draw, stated: Callable[[int, int, Adversary], BoundedRun], speed: Callable[[int], float]
) -> None:
    """With n actions, the columns learn `speed(n)` times as fast as Hedge usually does."""
    n, runs = draw(st.sampled_from([6, 5, 4, 3, 2])), {}
    utilities = draw(full_utilities(np.eye(n)))
    for horizon in HORIZONS:
        run, regret, _ = result = stated(n, horizon, adversary_with(draw, utilities, horizon))
        assert abs(regret - oracle.swap_regret(run.strategies, run.payoffs)) <= horizon * ROUNDING
        rate = speed(n) * sqrt(2 * log(n) / horizon)
        runs[horizon] = check_by_column(result, run.strategies, run.payoffs, rate)
    regret_vanishes("swap regret a round", runs)
    meets(MANY_ACTIONS, n >= 5)


@simulated("phi-swap-via-cfr", cases=[MANY_ACTIONS], share=0.2)
def hedge_on_every_column_keeps_its_bound(draw: Draw) -> None:
    check_on_the_simplex(draw, lecture.hedge_on_every_column, speed=lambda n: 1)


class RoughSwaps(Swaps):
    def fixed_point(self, deviation: Floats) -> Floats:
        return np.asarray(np.linalg.matrix_power(deviation, 5).mean(axis=1))


@control("phi-swap-via-cfr")
def five_steps_of_power_iteration_in_place_of_the_fixed_point(draw: Draw) -> None:
    with patch.object(lecture, "Swaps", RoughSwaps):
        hedge_on_every_column_keeps_its_bound(draw)


@simulated("phi-blum-mansour", cases=[MANY_ACTIONS], share=0.2)
def blum_mansour_keeps_the_tighter_bound(draw: Draw) -> None:
    check_on_the_simplex(draw, lecture.blum_mansour, speed=sqrt)


@control("phi-blum-mansour")
def columns_that_learn_at_the_usual_rate(draw: Draw) -> None:
    with patch.object(lecture, "BlumMansour", partial(BlumMansour, inner=Hedge)):
        blum_mansour_keeps_the_tighter_bound(draw)


@simulated("phi-cfr", cases=[LARGE], share=0.25)
def no_pure_strategy_beats_cfr_by_more_than_its_bound(draw: Draw) -> None:
    problem, runs = draw(LARGE_PROBLEMS | tree_problems()), {}
    utilities = draw(full_utilities(pure := problem.pure_strategies))
    for horizon in HORIZONS:
        adversary = adversary_with(draw, utilities, horizon).watching(lambda cfr: cfr.regrets)
        run, regret, bound = lecture.cfr_minimises_regret(problem, horizon, adversary)
        rewards, earned = run.payoffs @ pure.T, np.vdot(run.strategies, run.payoffs)
        assert abs(rewards.sum(axis=0).max() - earned - regret) <= horizon * ROUNDING
        assert abs(regret - cfr_regret(problem, *adversary.notes())) <= horizon * ROUNDING
        ceiling = ceiling_by_spans(problem, utilities, horizon)
        assert ceiling <= bound and isclose(bound, cfr_bound(problem, horizon))
        runs[horizon] = Measured(regret, ceiling, largest_external_regret(rewards))
    regret_vanishes("regret a round", runs)
    meets(LARGE, is_large(problem))


class ForgetfulCFR(CFR):
    def consume(self, utilities: Floats) -> None:
        self.regrets *= 0.999
        super().consume(utilities)


@control("phi-cfr")
def cfr_that_forgets_a_thousandth_of_its_regrets_each_round(draw: Draw) -> None:
    with patch.object(lecture, "CFR", ForgetfulCFR):
        no_pure_strategy_beats_cfr_by_more_than_its_bound(draw)


@simulated("phi-cfr", cases=["there is a gap"], share=0.15)
def cfr_in_self_play_nears_a_cce(draw: Draw) -> None:
    form, horizon = sequence_form(draw(tree_games())), 300
    learners = [CFR(own, horizon) for own in form.problems]
    runs = self_play(form, learners, horizon)
    joint = average_joint(form, [run.plays for run in runs])
    for player, (problem, run) in enumerate(zip(form.problems, runs, strict=True)):
        gains = gains_in_joint(payoff_tensor(form, player).astype(float), joint, player)
        gap = oracle.best_gain(gains, oracle.constant_maps(len(gains)))
        regret, _ = problem.best_response(learners[player].regrets)
        assert abs(gap - regret / horizon) <= ROUNDING
        if meets("there is a gap", gap > ROUNDING):
            ceiling = ceiling_by_spans(problem, run.payoffs, horizon)
            largest = largest_external_regret(run.payoffs @ problem.pure_strategies.T)
            regret_is_bounded("a gap in self-play", horizon, Measured(regret, ceiling, largest))


@simulated("phi-tree-blum-mansour", cases=["five or more pure strategies"], share=0.16)
def blum_mansour_over_pure_strategies_keeps_its_bound(draw: Draw) -> None:
    problem, runs = draw(tree_problems(4, 2, min_points=3) | SMALL_PROBLEMS), {}
    utilities, count = draw(full_utilities(pure := problem.pure_strategies)), len(pure)
    for horizon in HORIZONS:
        adversary = adversary_with(draw, utilities, horizon)
        run, _, bound = result = lecture.blum_mansour_on_a_tree(problem, horizon, adversary)
        assert isclose(bound, blum_mansour_bound(count, horizon))
        chances, rate = oracle.probabilities(problem, run.plays), bound / horizon
        runs[horizon] = check_by_column(result, chances, run.payoffs @ pure.T, rate)
    regret_vanishes("swap regret a round", runs)
    meets("five or more pure strategies", count >= 5)


class PlayingTheMean(OverPureStrategies):
    def strategy(self) -> Mixture:
        return as_mixture(mean(super().strategy()))


@control("phi-tree-blum-mansour")
def independent_choices_with_the_same_mean(draw: Draw) -> None:
    with patch.object(lecture, "OverPureStrategies", PlayingTheMean):
        blum_mansour_over_pure_strategies_keeps_its_bound(draw)
