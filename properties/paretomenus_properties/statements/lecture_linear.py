"""Properties of linear deviations."""

from fractions import Fraction
from itertools import product
from math import sqrt

import numpy as np
from hypothesis import strategies as st

from paretomenus.deviations.fixed_points import RESTART
from paretomenus.deviations.mediators import LinearMaps
from paretomenus.exact.linear import uniform
from paretomenus.statements.lecture_linear import (
    as_one_query,
    average_of_iterates,
    best_utc_deviation,
    expected_image,
    fixed_point_by_program,
    linear_swap_learner,
    minimiser_over_utc_deviations,
)
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.mixtures import mean, uniform_mixture
from paretomenus.trees.problem import TreeProblem
from paretomenus_properties.harness import Draw, counterexample, exact, meets, simulated
from paretomenus_properties.oracles.adversaries import (
    Adversary,
    adversaries,
    habits,
    regret_from_local_regrets,
    run,
)
from paretomenus_properties.oracles.linear_maps import (
    SMALL_PROBLEMS,
    best_linear_map,
    best_utc_reward,
    is_strategy,
    utc_imbalances,
)
from paretomenus_properties.oracles.maps import (
    best_swap_gain,
    cube,
    fractions,
    gains_in_history,
    probabilities,
)
from paretomenus_properties.oracles.simulation import ROUNDING
from paretomenus_properties.strategies.games import distributions
from paretomenus_properties.strategies.trees import flows, mixtures, utilities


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
    pure = fractions(cube(2).pure_strategies)
    differ = pure[:, 2] != pure[:, 4]
    equal_bits, unequal_bits = uniform_mixture(pure[~differ]), uniform_mixture(pure[differ])
    assert all(mean(equal_bits) == mean(unequal_bits))
    exclusive_or = fractions(differ[:, np.newaxis])
    assert expected_image(cube(2), exclusive_or, equal_bits).tolist() == [0]
    assert expected_image(cube(2), exclusive_or, unequal_bits).tolist() == [1]


@exact("phi-nonlinear-kuhn", cases=["the two distributions differ"], share=0.5)
def a_linear_map_sees_only_the_mean(draw: Draw) -> None:
    problem = draw(st.just(cube(2)) | SMALL_PROBLEMS)
    matrix, play = draw(linear_deviations(problem)), draw(mixtures(problem))
    images, independent = problem.pure_strategies @ matrix.T, mean(play)
    assert all(expected_image(problem, images, play) == matrix @ independent)
    assert all(expected_image(problem, images, independent) == matrix @ independent)
    first, second = probabilities(problem, [play, independent])
    meets("the two distributions differ", any(first != second))


@exact("phi-fixed-point-lp", cases=["periodic", "several fixed points", "no pure fixed point"])
def the_program_finds_a_fixed_point(draw: Draw) -> None:
    problem = draw(SMALL_PROBLEMS)
    matrix, pure = draw(linear_deviations(problem)), problem.pure_strategies
    x = fixed_point_by_program(problem, matrix.tolist())
    assert is_strategy(problem, x) and all(matrix @ x == x)
    once, twice = pure @ matrix.T, pure @ matrix.T @ matrix.T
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
    assert average_of_iterates(matrix.tolist(), uniform(3), 2) == tuple(fixed)


@exact("phi-power-iteration", cases=["the last iterate misses by more than 1/L"], share=0.5)
def the_average_of_the_iterates_is_nearly_fixed(draw: Draw) -> None:
    problem, length = draw(SMALL_PROBLEMS), draw(st.integers(2, 12))
    matrix, start = draw(linear_deviations(problem)), draw(flows(problem))
    average = np.array(average_of_iterates(matrix.tolist(), tuple(start), length))
    last = np.linalg.matrix_power(matrix, length) @ start
    assert is_strategy(problem, average)
    assert all(length * (matrix @ average - average) == last - start)
    assert length * abs(matrix @ average - average).max() <= 1
    meets("the last iterate misses by more than 1/L", length * abs(matrix @ last - last).max() > 1)


@exact("phi-affine-cube", cases=["slopes of both signs", "it reaches both 0 and 1"])
def an_affine_map_of_the_cube_is_a_mixture_of_single_queries(draw: Draw) -> None:
    direction = fractions(draw(st.lists(st.integers(-4, 4), min_size=1, max_size=4)))
    vertices = np.array(list(product((0, 1), repeat=len(direction))))
    low, span, _ = draw(distributions(3) | st.just((Fraction(0), Fraction(1), Fraction(0))))
    heights = vertices @ direction
    slopes = direction * span / (np.ptp(heights) or 1)
    constant = low - (vertices @ slopes).min()
    values = constant + vertices @ slopes
    assert 0 <= values.min() <= values.max() <= 1

    mixture = as_one_query(constant, list(slopes))
    weights = [1 - values.max(), mixture.one, *mixture.copy, *mixture.flip]
    assert min(weights) >= 0 and sum(weights) == 1
    assert all(mixture.one + vertices @ mixture.copy + (1 - vertices) @ mixture.flip == values)
    meets("slopes of both signs", slopes.min() < 0 < slopes.max())
    meets("it reaches both 0 and 1", np.ptp(values) == 1)


@exact("phi-utc-equals-linear", cases=["a query pays", "a nonlinear map would gain more"])
def three_ways_to_the_best_linear_deviation_agree(draw: Draw) -> None:
    problem = draw(SMALL_PROBLEMS)
    pure = fractions(problem.pure_strategies)
    plays, shown = list(pure), [draw(utilities(problem)) for _ in pure]
    acting, querying = best_utc_deviation(problem, plays, shown)
    assert not any(utc_imbalances(problem, acting, querying))
    assert acting.min() >= 0 and querying.min() >= 0
    assert all(is_strategy(problem, acting @ x) for x in pure)

    moment, gains = np.array(shown).T @ pure, gains_in_history(problem, plays, shown)
    reward, (by_definition, _) = (moment * acting).sum(), best_linear_map(problem, gains)
    assert reward == best_utc_reward(problem, moment) == moment.trace() + by_definition
    meets("a query pays", by_definition > gains.sum(axis=0).max())
    meets("a nonlinear map would gain more", best_swap_gain(gains) > by_definition)


@simulated("phi-dag-regret", cases=["there is regret", "several decision points"])
def cfr_on_the_dag_keeps_its_bound(draw: Draw) -> None:
    problem, horizon = draw(SMALL_PROBLEMS), 200
    maps, pairs = LinearMaps(problem), st.tuples(flows(problem), utilities(problem))
    xs, us = map(np.array, zip(*draw(st.lists(pairs, min_size=2, max_size=3)), strict=True))
    shown = np.array(list(map(maps.gains, xs, us)), float)
    best = np.array([maps.regret(each) for each in shown])
    promise = minimiser_over_utc_deviations(maps, horizon)
    cfr, adversary = promise.learner, Adversary(shown, draw(habits(horizon)), best)
    record = run(cfr, adversary, horizon, lambda: cfr.regrets)

    acting, querying = (np.dstack(list(map(f, record.means))) for f in (maps.matrix, maps.queries))
    assert abs(np.array(list(utc_imbalances(problem, acting, querying)))).max() <= ROUNDING
    assert acting.min() >= 0 and querying.min() >= 0
    x, u = xs.astype(float)[record.choices], us.astype(float)[record.choices]
    moment = us.T * np.bincount(record.choices, minlength=len(xs)).astype(object) @ xs
    regret = best_utc_reward(problem, moment) - np.einsum("ti,ijt,tj->", u, acting, x)
    assert abs(regret - regret_from_local_regrets(maps.dag, *record.notes)) <= ROUNDING
    assert regret <= promise.bound <= 2 * maps.size * sqrt(horizon)
    assert maps.dag.size == maps.size <= 2 * problem.size**2
    meets("there is regret", regret > ROUNDING)
    meets("several decision points", len(problem.widths) > 1)


def assert_linear_swap_regret_is_bounded(draw: Draw, problem: TreeProblem, horizon: int) -> float:
    """Return the bound."""
    maps = LinearMaps(problem)
    promise = linear_swap_learner(maps, horizon)
    ggm, adversary = promise.learner, draw(adversaries(problem.pure_strategies, horizon))
    watched = (lambda: ggm.minimiser.regrets), (lambda: maps.matrix(ggm.deviation.flow))
    record = run(ggm, adversary, horizon, *watched)
    local_regrets, matrices = record.notes
    errors = np.einsum("tij,tj->ti", matrices[:-1], record.means) - record.means
    assert abs(errors).max() <= RESTART / (1 - RESTART) + ROUNDING

    regret, _ = best_linear_map(problem, gains_in_history(problem, record.plays, record.utilities))
    inner = regret_from_local_regrets(maps.dag, local_regrets)
    assert abs(regret - inner - np.vdot(record.utilities, errors)) <= ROUNDING
    assert regret <= promise.bound <= 4 * problem.size**2 * sqrt(horizon)
    meets("there is regret", regret > ROUNDING)
    return promise.bound


@simulated("phi-linear-regret", cases=["there is regret"])
def linear_swap_regret_is_the_regret_on_the_dag(draw: Draw) -> None:
    assert_linear_swap_regret_is_bounded(draw, draw(SMALL_PROBLEMS), 100)


@simulated("phi-linear-regret", share=0.04)
def it_keeps_the_bound_once_that_is_below_the_range_of_a_reward(draw: Draw) -> None:
    assert assert_linear_swap_regret_is_bounded(draw, cube(2), 2000) < 2000
