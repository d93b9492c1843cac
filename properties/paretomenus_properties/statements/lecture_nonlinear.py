"""Properties of expected fixed points and of low-degree deviations."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from math import ceil, isclose, sqrt
from typing import Any
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st

from paretomenus import Mixture, TreeProblem
from paretomenus.deviations import nonlinear
from paretomenus.deviations.fixed_points import expected_fixed_point
from paretomenus.deviations.mediators import Mediators
from paretomenus.deviations.nonlinear import NonlinearDeviations
from paretomenus.deviations.regret import RegretMeter, measure
from paretomenus.deviations.swap import AllMaps
from paretomenus.exact.linear import Vector
from paretomenus.exact.polytopes import convex_weights
from paretomenus.statements import lecture_nonlinear as lecture
from paretomenus.statements.lecture_linear import orbit
from paretomenus.statements.lecture_runs import BoundedRun
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.mixtures import as_mixture, mean
from paretomenus_properties.harness import Draw, control, counterexample, exact, meets, simulated
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.adversaries import Adversary, cfr_regret
from paretomenus_properties.oracles.linear_maps import best_linear_map
from paretomenus_properties.oracles.maps import cube, fractions
from paretomenus_properties.oracles.regret_steps import (
    Measured,
    adversary_with,
    ceiling_by_steps,
    ceiling_of_ggm,
    full_utilities,
    gains_of_the_worst_play,
    regret_is_bounded,
    regret_vanishes,
)
from paretomenus_properties.strategies.trees import (
    LARGE,
    LARGE_PROBLEMS,
    flows,
    is_large,
    tree_problems,
    utilities,
)

BINARY_PROBLEMS = st.just(cube(3)) | tree_problems(3, 2)


@counterexample("phi-count-maps")
def the_maps_number_no_more_than_that() -> None:
    for n in (1, 2):
        assert not len(oracle.all_maps(2**n)) > 2 ** (n * 2**n)


@exact("phi-count-maps")
def listing_the_maps_gives_4_and_256() -> None:
    for n, count in (1, 4), (2, 256):
        points = list(product((0, 1), repeat=n))
        maps = set(product(points, repeat=len(points)))
        assert len(maps) == lecture.count_maps_of_the_cube(n) == count
    assert lecture.count_maps_of_the_cube(3) == 16_777_216


@exact("phi-expected-fixed-point", cases=["no fixed point", "the orbit has a tail", "five bits"])
def the_error_of_an_orbit_telescopes(draw: Draw) -> None:
    n, length = draw(st.integers(1, 5)), draw(st.integers(1, 40))
    points: list[Vector] = list(product(map(Fraction, (0, 1)), repeat=n))
    flipped = [(1 - first, *rest) for first, *rest in points]
    values = st.lists(st.sampled_from(points), min_size=len(points), max_size=len(points))
    images = draw(values | st.sampled_from([flipped, [*points[1:], points[0]]]))
    table = dict(zip(points, images, strict=True))
    start = last = draw(st.sampled_from(points))
    for _ in range(length):
        last = table[last]
    visited = lecture.nearly_fixed_orbit(table.__getitem__, start, length)
    assert len(visited) == length and [*visited, last] == [start, *map(table.get, visited)]
    cycle = lecture.expected_fixed_cycle(table.__getitem__, start)
    assert cycle and [*cycle[1:], cycle[0]] == [table[x] for x in cycle]
    assert len(set(cycle)) == len(cycle)
    meets("no fixed point", all(table[x] != x for x in points))
    meets("the orbit has a tail", start not in cycle)
    meets("five bits", n == 5)


def watchful(adversary: Adversary) -> Adversary:
    """It notes the inner learner's local regrets, and where the proposed map sends each play."""
    return adversary.watching(
        lambda ggm: ggm.minimiser.regrets,
        lambda ggm: ggm.deviations.apply(ggm.deviation.flow, ggm.strategy()),
    )


def check_regret_by_its_parts(
    result: BoundedRun, adversary: Adversary, length: int, best_gain: Callable[[Floats], Any]
) -> Measured:
    """Regret is the inner regret plus the errors of the fixed points, each at most 2/L.

    `best_gain` finds the regret again, from what playing r in place of s gains.
    """
    (run, regret, bound), deviations = result, adversary.learner.deviations
    problem, horizon = deviations.problem, len(run.plays)
    local_regrets, images = adversary.notes()
    errors = (run.payoffs * (images[:-1] - run.strategies)).sum(axis=1)
    assert abs(errors).max() <= 2 / length + ROUNDING
    for play, error in zip(run.plays, errors, strict=True):
        assert len(as_mixture(play).points) == length or abs(error) <= ROUNDING
    meets("the fixed points are not exact", abs(errors).max() > 1e-3)

    inner = cfr_regret(deviations.dag, local_regrets)
    by_definition = best_gain(oracle.gains_in_history(problem, run.plays, run.payoffs))
    assert abs(regret - inner - errors.sum()) <= horizon * ROUNDING
    assert abs(regret - by_definition) <= horizon * ROUNDING
    ceiling = ceiling_by_steps(deviations.dag, local_regrets) + 2 * horizon / length
    assert ceiling <= bound and isclose(bound, deviations.regret_bound(horizon))
    worst = gains_of_the_worst_play(run.payoffs @ problem.pure_strategies.T)
    return Measured(regret, ceiling, best_gain(worst))


def check_expected_fixed_points(
    draw: Draw, deviations: NonlinearDeviations, utilities: Floats, horizon: int
) -> Measured:
    adversary = watchful(adversary_with(draw, utilities, horizon))
    result = lecture.ggm_with_expected_fixed_points(deviations, horizon, adversary)
    assert deviations.iterates
    return check_regret_by_its_parts(result, adversary, deviations.iterates, oracle.best_swap_gain)


@simulated("phi-ggm-expected", cases=["the fixed points are not exact", LARGE], share=0.2)
def swap_regret_is_the_inner_regret_plus_small_errors(draw: Draw) -> None:
    length, horizon = draw(st.integers(10, 20)), 300
    by_tables = LARGE_PROBLEMS.map(lambda problem: AllMaps(problem, length))
    by_queries = BINARY_PROBLEMS.map(lambda own: Mediators(own, len(own.widths), length))
    deviations = draw(by_tables | by_queries)
    utilities = draw(full_utilities(deviations.problem.pure_strategies))
    measured = check_expected_fixed_points(draw, deviations, utilities, horizon)
    regret_is_bounded("swap regret a round, by the run's steps", horizon, measured)
    meets(LARGE, is_large(deviations.problem))


@simulated("phi-ggm-expected", share=0.04)
def on_two_bits_swap_regret_vanishes_as_the_orbits_lengthen(draw: Draw) -> None:
    utilities, runs = draw(full_utilities(cube(2).pure_strategies)), {}
    for horizon, length in (200, 5), (2500, 20):
        maps = AllMaps(cube(2), length)
        bound = ceiling_of_ggm(maps, utilities, horizon) + 2 * horizon / length
        measured = check_expected_fixed_points(draw, maps, utilities, horizon)
        runs[horizon] = measured._replace(bound=bound)
    regret_vanishes("swap regret a round", runs)


def last_iterate(step: Callable[[Numbers], Numbers], start: Numbers, length: int) -> Mixture:
    return as_mixture(orbit(step, start, length)[-1])


def mean_of_the_orbit(step: Callable[[Numbers], Numbers], start: Numbers, length: int) -> Mixture:
    x = mean(expected_fixed_point(step, start, length))
    return as_mixture(x / x[0])


@control("phi-ggm-expected")
def independent_choices_with_the_mean_of_the_orbit(draw: Draw) -> None:
    with patch.object(nonlinear, "expected_fixed_point", mean_of_the_orbit):
        swap_regret_is_the_inner_regret_plus_small_errors(draw)


@exact("phi-ggm-expected", cases=["the orbit moves"], share=0.3)
def in_rationals_the_error_is_exactly_that_of_the_last_iterate(draw: Draw) -> None:
    problem, length = draw(tree_problems(3, 2)), draw(st.integers(1, 4))
    maps, pure = AllMaps(problem), fractions(problem.pure_strategies)
    step, start = partial(maps.apply, draw(flows(maps.dag))), draw(flows(problem))
    table = np.array(list(map(step, pure)))
    iterates = orbit(lambda x: oracle.independent_chances(problem, x) @ table, start, length + 1)
    play = expected_fixed_point(step, start, length)
    error = oracle.probabilities(problem, [play])[0] @ (table - pure)
    if meets("the orbit moves", all(any(x != y) for x, y in pairwise(iterates[:-1]))):
        assert (play.points == iterates[:-1]).all() and all(length * error == iterates[-1] - start)
    else:
        assert len(play.points) == 1 and not any(error)


@simulated("phi-degree-k", cases=["the fixed points are not exact", "degree 2"], share=0.16)
def enough_mediators_keep_the_regret_against_low_degree_maps(draw: Draw) -> None:
    problem, degree, horizon = draw(BINARY_PROBLEMS), draw(st.sampled_from([2, 1])), 390
    utilities = draw(full_utilities(problem.pure_strategies))
    adversary = watchful(adversary_with(draw, utilities, horizon))
    run, regret, _ = result = lecture.low_degree_regret(problem, degree, horizon, adversary)

    def best_gain(gains: Floats) -> Any:
        return oracle.best_swap_gain(gains) if degree > 1 else best_linear_map(problem, gains)[0]

    measured = check_regret_by_its_parts(result, adversary, ceil(sqrt(horizon)), best_gain)
    told = oracle.utilities_when_told(problem, run.plays, run.payoffs)
    assert oracle.best_low_degree_gain(problem, degree, told) <= regret + horizon * ROUNDING
    regret_is_bounded("regret a round, by the run's steps", horizon, measured)
    meets("degree 2", degree == 2)


@control("phi-degree-k")
def the_last_iterate_in_place_of_the_orbit(draw: Draw) -> None:
    with patch.object(nonlinear, "expected_fixed_point", last_iterate):
        enough_mediators_keep_the_regret_against_low_degree_maps(draw)


@exact("phi-degree-k")
def the_learner_s_mediators_can_compute_the_functions_of_that_degree() -> None:
    """All of them on three bits, and an evenly spaced sample on four.

    Play each strategy once, and pay 1 for a first bit that agrees with the function. The rewards
    are whole numbers, so floats are exact.
    """
    for bits, degree, spacing in (3, 1, 1), (3, 2, 1), (4, 2, 37), (4, 3, 1601):
        problem = cube(bits)
        pure, idle = problem.pure_strategies, Adversary(np.zeros((1, problem.size)), 1, np.zeros(1))
        lecture.low_degree_regret(problem, degree, 1, idle)
        for function in oracle.low_degree_functions(problem, degree)[::spacing]:
            meter = RegretMeter(idle.learner.deviations)
            for x, value in zip(pure.astype(float), function, strict=True):
                meter.record(x, np.eye(problem.size)[1 + value])
            assert meter.regret == (function != pure[:, 2]).sum()


@control("phi-degree-k")
def two_mediators_for_degree_two() -> None:
    def at_most_two(problem: TreeProblem, count: int, iterates: int) -> Mediators:
        return Mediators(problem, min(count, 2), iterates)

    with patch.object(lecture, "Mediators", at_most_two):
        the_learner_s_mediators_can_compute_the_functions_of_that_degree()


def check_one_and_two_mediators(draw: Draw, problem: TreeProblem) -> None:
    plays = list(fractions(problem.pure_strategies))
    shown = [draw(utilities(problem)) for _ in plays]
    one, two = (measure(Mediators(problem, k), plays, shown).regret for k in (1, 2))
    linear, quadratic = (oracle.best_low_degree_gain(problem, k, np.array(shown)) for k in (1, 2))
    assert one == linear <= two <= quadratic
    assert two == oracle.best_mediated_gain(problem, 2, np.array(shown))
    meets("degree 2 gains more than degree 1", quadratic > linear)


@exact("phi-degree-k", cases=["degree 2 gains more than degree 1"], share=0.2)
def k_mediators_have_degree_at_most_k(draw: Draw) -> None:
    check_one_and_two_mediators(draw, draw(BINARY_PROBLEMS))


@exact("phi-degree-k", cases=[LARGE], share=0.04)
def so_they_have_with_five_decision_points(draw: Draw) -> None:
    """Two decisions are made at once. The trees have few enough strategies to list every map."""
    parents = draw(st.sampled_from([[0, 2, 4, 6, 6], [0, 2, 2, 1, 8]]))
    check_one_and_two_mediators(draw, problem := TreeProblem(parents, [2] * 5))
    meets(LARGE, is_large(problem))


@counterexample("phi-degree-k", of="a reading with polynomials into the hull")
def a_polynomial_into_the_hull_is_no_mixture_of_maps_of_its_degree() -> None:
    """So Φ_k must hold maps X → X, although Φ_LIN holds maps into conv X."""
    a, b, c, d = fractions(cube(4).pure_strategies[:, 2::2].T)
    polynomial = a - a * b - a * c / 2 + b * c / 2 + c * d / 2
    assert 0 <= polynomial.min() <= polynomial.max() <= 1
    functions = oracle.low_degree_functions(cube(4), 2)
    assert len(functions) == 222
    assert convex_weights(list(polynomial), fractions(functions).tolist()) is None


@counterexample("phi-degree-k", of="a reading with k mediators")
def not_all_equal_has_degree_two_but_needs_three_mediators() -> None:
    problem = cube(3)
    plays = fractions(problem.pure_strategies)
    shown = fractions([[0, 0, 1 if len(set(x[2::2])) > 1 else -1, 0, 0, 0, 0] for x in plays])
    assert oracle.best_low_degree_gain(problem, 2, shown) == 4
    assert [measure(Mediators(problem, k), plays, shown).regret for k in (1, 2, 3)] == [2, 2, 4]
