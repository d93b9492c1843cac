"""Properties of linear deviations."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import isclose
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st

from paretomenus import Mixture, TreeProblem
from paretomenus.deviations.base import Proposal
from paretomenus.deviations.fixed_points import linear_fixed_point
from paretomenus.deviations.mediators import LinearMaps
from paretomenus.exact.linear import uniform
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.statements import lecture_linear as lecture
from paretomenus.statements.lecture_swap import image
from paretomenus.statements.registry import ROUNDING
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.mixtures import mean
from paretomenus_properties.harness import Draw, control, counterexample, exact, meets, simulated
from paretomenus_properties.oracles import linear_maps
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.adversaries import Adversary, cfr_regret, habits
from paretomenus_properties.oracles.linear_maps import SMALL_PROBLEMS, best_linear_map, is_strategy
from paretomenus_properties.oracles.maps import cube, fractions
from paretomenus_properties.oracles.regret_steps import (
    NEARLY_FIXED,
    Measured,
    adversary_with,
    ceiling_by_spans,
    ceiling_by_steps,
    ceiling_of_ggm,
    full_utilities,
    gains_of_the_worst_play,
    regret_is_bounded,
    regret_vanishes,
)
from paretomenus_properties.statements.lecture_swap import ForgetfulCFR
from paretomenus_properties.strategies.games import distributions
from paretomenus_properties.strategies.trees import (
    LARGE,
    LARGE_PROBLEMS,
    WIDE_PROBLEMS,
    flows,
    is_large,
    mixtures,
    pure_strategies,
    utilities,
)

CHAINS = st.sampled_from([[0, 1, 3, 5, 7], [0, 1, 2, 3, 6]]).map(lambda p: TreeProblem(p, [2] * 5))
PROGRAM_PROBLEMS = SMALL_PROBLEMS | WIDE_PROBLEMS | CHAINS
"""Some are large, but all have few pure strategies, as the defining program needs."""
TWO_DECISIONS = st.sampled_from([[0, 0], [0, 1], [0, 2]]).map(lambda p: TreeProblem(p, [2, 2]))


def non_negative(problem: TreeProblem, matrix: Numbers) -> Numbers:
    """A matrix without negative entries that is the same map on Q: that of a UTC deviation."""
    program, pure = LinearProgram(), problem.pure_strategies
    acting = [program.variables(problem.size) for _ in range(problem.size)]
    querying = [program.variables(len(problem.widths)) for _ in problem.widths]
    imbalances = linear_maps.utc_imbalances(problem, acting, querying)
    program.require(*(side.equals(0) for side in imbalances))
    for x, y in zip(pure.tolist(), pure @ matrix.T, strict=True):
        program.require(*(weighted_sum(x, row).equals(v) for row, v in zip(acting, y, strict=True)))
    return np.array(list(map(program.optimum().values, acting)))


@st.composite
def linear_deviations(draw: st.DrawFn, problem: TreeProblem) -> Numbers:
    """The linear map that agrees most with some map of X, or an average of two such."""
    count = problem.count_pure_strategies()
    numbers = st.lists(st.integers(0, count - 1), min_size=count, max_size=count)
    maps = draw(st.lists(st.permutations(range(count)) | numbers, min_size=1, max_size=2))
    matrices = [best_linear_map(problem, np.eye(count)[values])[1] for values in maps]
    return np.tensordot(np.array(draw(distributions(len(maps)))), np.array(matrices), 1)


@exact("phi-nonlinear-kuhn")
def exclusive_or_tells_apart_two_plays_with_one_mean() -> None:
    pure = cube(2).pure_strategies
    plays = [Mixture(weights, fractions(xs)) for weights, xs in lecture.two_plays_with_one_mean()]
    equal, unequal = oracle.probabilities(cube(2), plays)
    differ = pure[:, 2] != pure[:, 4]
    assert all(equal @ pure == unequal @ pure) and (equal @ differ, unequal @ differ) == (0, 1)


@exact("phi-nonlinear-kuhn", cases=["the two distributions differ"], share=0.5)
def a_linear_map_sees_only_the_mean(draw: Draw) -> None:
    problem = draw(st.just(cube(2)) | SMALL_PROBLEMS)
    matrix, play = draw(linear_deviations(problem)), draw(mixtures(problem))
    first, second = oracle.probabilities(problem, [play, mean(play)])
    expected = matrix @ (first @ problem.pure_strategies)
    for each in play, mean(play):
        assert all(lecture.expected_linear_image(problem, matrix, each) == expected)
    meets("the two distributions differ", any(first != second))


@exact(
    "phi-fixed-point-lp", cases=["periodic", "several fixed points", "no pure fixed point", LARGE]
)
def the_program_finds_a_fixed_point(draw: Draw) -> None:
    problem = draw(PROGRAM_PROBLEMS)
    matrix, pure = draw(linear_deviations(problem)), problem.pure_strategies
    x = lecture.fixed_point_by_program(problem, matrix)
    assert is_strategy(problem, x) and image(matrix.tolist(), list(x)) == tuple(x)
    rounded = linear_fixed_point(problem, non_negative(problem, matrix).astype(float))
    assert abs(matrix @ rounded - rounded).max() <= NEARLY_FIXED
    assert problem.imbalance(rounded) <= ROUNDING
    meets(LARGE, is_large(problem))
    twice = (once := pure @ matrix.T) @ matrix.T
    fixed = (once == pure).all(axis=1)
    meets("periodic", any((twice == pure).all(axis=1) & ~fixed))
    meets("several fixed points", fixed.sum() > 1)
    meets("no pure fixed point", not fixed.any())


@counterexample("phi-power-iteration")
def power_iteration_can_cycle() -> None:
    matrix = fractions([[0, 2, 2], [1, 0, 0], [1, 0, 0]]) / 2
    start, fixed = np.array(uniform(3)), fractions([2, 1, 1]) / 4
    assert all(matrix.sum(axis=0) == 1) and all(matrix @ fixed == fixed)
    assert all(matrix @ start == fractions([4, 1, 1]) / 6)
    assert all(matrix @ matrix @ start == start)
    assert lecture.average_of_iterates(matrix.tolist(), uniform(3), 2) == tuple(fixed)


@exact("phi-power-iteration", cases=["the last iterate misses by more than 1/L", LARGE], share=0.5)
def the_average_of_the_iterates_is_nearly_fixed(draw: Draw) -> None:
    problem, length = draw(PROGRAM_PROBLEMS), draw(st.integers(1, 24))
    matrix, start = draw(linear_deviations(problem)), draw(flows(problem))
    average = lecture.nearly_fixed_point(problem, matrix, start, length)
    last = np.linalg.matrix_power(matrix, length) @ start
    assert is_strategy(problem, average)
    assert all(length * (matrix @ average - average) == last - start)
    meets("the last iterate misses by more than 1/L", length * abs(matrix @ last - last).max() > 1)
    meets(LARGE, is_large(problem))


@exact("phi-affine-cube", cases=["slopes of both signs", "it reaches both 0 and 1", "five slopes"])
def an_affine_map_of_the_cube_is_a_mixture_of_single_queries(draw: Draw) -> None:
    n = draw(st.integers(1, 6))
    direction = fractions(draw(st.lists(st.integers(-4, 4), min_size=n, max_size=n)))
    vertices = np.array(list(product((0, 1), repeat=len(direction))))
    low, span, _ = draw(distributions(3) | st.just((Fraction(0), Fraction(1), Fraction(0))))
    heights = vertices @ direction
    slopes = direction * span / (np.ptp(heights) or 1)
    constant = low - (vertices @ slopes).min()
    values = constant + vertices @ slopes
    on_zero, on_one, *on_queries = lecture.as_one_query(constant, list(slopes))
    assert (on_zero, on_one) == (1 - values.max(), values.min())
    assert all(on_one + np.hstack([vertices, 1 - vertices]) @ np.array(on_queries) == values)
    meets("slopes of both signs", slopes.min() < 0 < slopes.max())
    meets("it reaches both 0 and 1", np.ptp(values) == 1)
    meets("five slopes", n >= 5)


@exact("phi-utc-equals-linear", cases=["a query pays", "a nonlinear map would gain more", LARGE])
def three_ways_to_the_best_linear_deviation_agree(draw: Draw) -> None:
    problem = draw(st.just(cube(3)) | PROGRAM_PROBLEMS)
    pure = fractions(problem.pure_strategies)
    shown = np.array([draw(utilities(problem)) for _ in pure])
    moment, gains = shown.T @ pure, oracle.gains_from_rewards(shown @ pure.T)
    by_definition, matrix = best_linear_map(problem, gains)
    acting, querying = lecture.utc_deviation_as_good_as(problem, np.array(matrix), shown)
    assert not any(linear_maps.utc_imbalances(problem, acting, querying))
    assert acting.min() >= 0 and querying.min() >= 0
    reward = (moment * acting).sum()
    assert reward == linear_maps.best_utc_reward(problem, moment) == moment.trace() + by_definition
    meets(LARGE, is_large(problem))
    meets("a query pays", by_definition > gains.sum(axis=0).max())
    meets("a nonlinear map would gain more", oracle.best_swap_gain(gains) > by_definition)


def check_cfr_on_the_dag(
    draw: Draw, problem: TreeProblem, horizons: Sequence[int]
) -> Iterator[tuple[Measured, float]]:
    """For each horizon: the run under the ceiling by steps, and the ceiling by spans."""
    maps, us = LinearMaps(problem), draw(full_utilities(problem.pure_strategies))[-4:]
    xs = np.array([draw(pure_strategies(problem) | flows(problem)) for _ in us], float)
    shown = np.array(list(map(maps.gains, xs, us)))
    best, worst = (sign * np.array([maps.regret(sign * u) for u in shown]) for sign in (1, -1))
    for horizon in horizons:
        adversary = Adversary(shown, draw(habits(horizon)), best).watching(lambda cfr: cfr.regrets)
        run, regret, bound = lecture.cfr_on_the_utc_dag(problem, horizon, adversary)
        acting, querying = (
            np.dstack(list(map(f, run.strategies))) for f in (maps.matrix, maps.queries)
        )
        assert np.abs(list(linear_maps.utc_imbalances(problem, acting, querying))).max() <= ROUNDING
        assert acting.min() >= 0 and querying.min() >= 0

        x, u = xs[adversary.choices], us[adversary.choices]
        earned = np.einsum("ti,ijt,tj->", u, acting, x)
        in_hindsight = linear_maps.best_utc_reward(problem, fractions(u.T @ x))
        [local_regrets] = adversary.notes()
        assert abs(in_hindsight - earned - regret) <= horizon * ROUNDING
        assert abs(regret - cfr_regret(maps.dag, local_regrets)) <= horizon * ROUNDING
        by_steps = ceiling_by_steps(maps.dag, local_regrets)
        by_spans = ceiling_by_spans(maps.dag, shown, horizon)
        assert by_steps - ROUNDING <= by_spans <= bound
        assert maps.dag.size == maps.size and isclose(bound, maps.regret_bound(horizon))
        largest = in_hindsight - np.vdot(u, x) - worst[adversary.choices].sum()
        yield Measured(regret, by_steps, largest), by_spans


@simulated("phi-dag-regret", cases=[LARGE], share=0.2)
def cfr_on_the_dag_follows_each_step_of_its_proof(draw: Draw) -> None:
    problem = draw(LARGE_PROBLEMS | SMALL_PROBLEMS)
    [(measured, _)] = check_cfr_on_the_dag(draw, problem, [1000])
    regret_is_bounded("regret a round, by the run's steps", 1000, measured)
    meets(LARGE, is_large(problem))


@simulated("phi-dag-regret", share=0.08)
def on_small_trees_its_regret_vanishes(draw: Draw) -> None:
    horizons = 200, 2000
    runs = zip(horizons, check_cfr_on_the_dag(draw, draw(TWO_DECISIONS), horizons), strict=True)
    regret_vanishes("regret a round", {T: run._replace(bound=bound) for T, (run, bound) in runs})


@control("phi-dag-regret")
def cfr_on_the_dag_that_forgets_a_thousandth_of_its_regrets(draw: Draw) -> None:
    with patch.object(lecture, "CFR", ForgetfulCFR):
        cfr_on_the_dag_follows_each_step_of_its_proof(draw)


def check_linear_swap_regret(problem: TreeProblem, horizon: int, adversary: Adversary) -> Measured:
    """Find the regret again from the defining program, and from its parts."""
    maps = LinearMaps(problem)
    watched = (lambda ggm: ggm.minimiser.regrets), (lambda ggm: maps.matrix(ggm.deviation.flow))
    adversary = adversary.watching(*watched)
    run, regret, bound = lecture.linear_swap_regret(problem, horizon, adversary)
    local_regrets, matrices = adversary.notes()
    errors = np.einsum("tij,tj->ti", matrices[:-1], run.strategies) - run.strategies
    assert abs(errors).max() <= NEARLY_FIXED

    gains = oracle.gains_in_history(problem, run.plays, run.payoffs)
    by_program, _ = best_linear_map(problem, gains)
    inner = cfr_regret(maps.dag, local_regrets)
    assert abs(by_program - inner - np.vdot(run.payoffs, errors)) <= horizon * ROUNDING
    assert abs(regret - by_program) <= horizon * ROUNDING
    assert isclose(bound, maps.regret_bound(horizon))
    ceiling = ceiling_by_steps(maps.dag, local_regrets)
    assert ceiling <= bound
    worst = gains_of_the_worst_play(run.payoffs @ problem.pure_strategies.T)
    largest, _ = best_linear_map(problem, worst)
    return Measured(regret, ceiling + 2 * NEARLY_FIXED * horizon, float(largest))


@simulated("phi-linear-regret", cases=[LARGE], share=0.2)
def linear_swap_regret_is_the_regret_on_the_dag(draw: Draw) -> None:
    problem, horizon = draw(WIDE_PROBLEMS | CHAINS | SMALL_PROBLEMS), 800
    adversary = adversary_with(draw, draw(full_utilities(problem.pure_strategies)), horizon)
    measured = check_linear_swap_regret(problem, horizon, adversary)
    regret_is_bounded("linear-swap regret a round, by the run's steps", horizon, measured)
    meets(LARGE, is_large(problem))


@simulated("phi-linear-regret", share=0.06)
def on_small_trees_linear_swap_regret_vanishes(draw: Draw) -> None:
    problem, runs = draw(TWO_DECISIONS), {}
    maps, utilities = LinearMaps(problem), draw(full_utilities(problem.pure_strategies))
    for horizon in 250, 2500:
        adversary = adversary_with(draw, utilities, horizon)
        bound = ceiling_of_ggm(maps, utilities, horizon) + 2 * NEARLY_FIXED * horizon
        runs[horizon] = check_linear_swap_regret(problem, horizon, adversary)._replace(bound=bound)
    regret_vanishes("linear-swap regret a round", runs)


class RoughLinearMaps(LinearMaps):
    def fixed_point(self, deviation: Proposal, /) -> Numbers:
        power = np.linalg.matrix_power(self.matrix(deviation.flow), 20)
        return np.asarray(power @ self.problem.uniform())


@control("phi-linear-regret")
def twenty_steps_of_power_iteration_in_place_of_the_fixed_point(draw: Draw) -> None:
    with patch.object(lecture, "LinearMaps", RoughLinearMaps):
        linear_swap_regret_is_the_regret_on_the_dag(draw)
