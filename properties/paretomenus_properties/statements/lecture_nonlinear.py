"""Properties of expected fixed points and of low-degree deviations."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import isclose

import numpy as np
from hypothesis import strategies as st

from paretomenus.deviations.mediators import Mediators
from paretomenus.deviations.nonlinear import NonlinearDeviations
from paretomenus.deviations.regret import measure
from paretomenus.deviations.swap import AllMaps
from paretomenus.exact.linear import Vector, uniform
from paretomenus.exact.polytopes import convex_weights
from paretomenus.statements.lecture_nonlinear import (
    count_maps_of_the_cube,
    final_cycle,
    fixed_point_error,
    learner_with_expected_fixed_points,
    mediators_for_degree,
    orbit,
)
from paretomenus_properties.harness import Draw, counterexample, exact, meets, simulated
from paretomenus_properties.oracles.adversaries import (
    Record,
    adversaries,
    regret_from_local_regrets,
    run,
)
from paretomenus_properties.oracles.maps import (
    all_maps,
    best_low_degree_gain,
    best_swap_gain,
    cube,
    fractions,
    gains_in_history,
    low_degree_functions,
    utilities_when_told,
)
from paretomenus_properties.oracles.simulation import ROUNDING
from paretomenus_properties.strategies.trees import tree_problems, utilities

BINARY_PROBLEMS = tree_problems(3, 2) | st.just(cube(3))


@counterexample("phi-count-maps")
def the_maps_number_no_more_than_that() -> None:
    for n in (1, 2):
        assert not len(all_maps(2**n)) > 2 ** (n * 2**n)


@exact("phi-count-maps")
def listing_the_maps_gives_4_and_256() -> None:
    for n, count in (1, 4), (2, 256):
        points = list(product((0, 1), repeat=n))
        maps = set(product(points, repeat=len(points)))
        assert len(maps) == count_maps_of_the_cube(n) == 2 ** (n * 2**n) == count


@exact("phi-expected-fixed-point", cases=["no fixed point", "the orbit has a tail"])
def the_error_of_an_orbit_telescopes(draw: Draw) -> None:
    n, length = draw(st.integers(1, 3)), draw(st.integers(1, 11))
    points: list[Vector] = list(product(map(Fraction, (0, 1)), repeat=n))
    flipped = [(1 - first, *rest) for first, *rest in points]
    values = st.lists(st.sampled_from(points), min_size=len(points), max_size=len(points))
    table = dict(zip(points, draw(values | st.just(flipped)), strict=True))

    def deviation(x: Sequence[Fraction]) -> Vector:
        return table[tuple(x)]

    start = last = draw(st.sampled_from(points))
    for _ in range(length):
        last = table[last]
    visited = orbit(deviation, start, length)
    assert len(visited) == length
    error = fixed_point_error(deviation, uniform(length), visited)
    assert all(np.array(error) * length == np.array(last) - np.array(start))
    cycle = final_cycle(deviation, start)
    assert not any(fixed_point_error(deviation, uniform(len(cycle)), cycle))
    assert sorted(cycle) == sorted(table[x] for x in cycle)
    meets("no fixed point", all(table[x] != x for x in points))
    meets("the orbit has a tail", start not in cycle)


def learn_from(
    draw: Draw, deviations: NonlinearDeviations, horizon: int, length: int
) -> tuple[Record, float]:
    """A run, and its inner regret plus the errors of its fixed points, each at most 2/L."""
    promise = learner_with_expected_fixed_points(deviations, horizon)
    ggm, adversary = promise.learner, draw(adversaries(deviations.problem.pure_strategies, horizon))
    watched = (
        lambda: ggm.minimiser.regrets,
        lambda: deviations.apply(ggm.deviation.flow, ggm.strategy()),
    )
    record = run(ggm, adversary, horizon, *watched)
    local_regrets, images = record.notes
    errors = (record.utilities * (images[:-1] - record.means)).sum(axis=1)
    assert abs(errors).max() <= 2 / length + ROUNDING
    meets("the fixed points are not exact", abs(errors).max() > 1e-3)
    regret = regret_from_local_regrets(deviations.dag, local_regrets) + errors.sum()
    inner = 2 * np.sqrt(deviations.dag.widths * horizon).sum()
    assert regret <= promise.bound and isclose(promise.bound, inner + 2 * horizon / length)
    return record, regret


@simulated("phi-ggm-expected", cases=["the fixed points are not exact"])
def swap_regret_is_the_inner_regret_plus_small_errors(draw: Draw) -> None:
    problem, length = draw(BINARY_PROBLEMS), draw(st.integers(2, 12))
    sets = AllMaps(problem, length), Mediators(problem, len(problem.widths), length)
    record, predicted = learn_from(draw, draw(st.sampled_from(sets)), 60, length)
    regret = best_swap_gain(gains_in_history(problem, record.plays, record.utilities))
    assert abs(regret - predicted) <= ROUNDING


@simulated("phi-degree-k", cases=["the fixed points are not exact"])
def enough_mediators_keep_the_regret_against_low_degree_maps(draw: Draw) -> None:
    problem, degree, horizon = draw(BINARY_PROBLEMS), draw(st.sampled_from([2, 1])), 64
    mediators = mediators_for_degree(problem, degree, horizon)
    assert degree > 1 or mediators.arity == 1
    record, predicted = learn_from(draw, mediators, horizon, length=8)
    told = utilities_when_told(problem, record.plays, record.utilities)
    assert best_low_degree_gain(problem, degree, told) <= predicted + ROUNDING


@exact("phi-degree-k", cases=["degree 2 gains more than degree 1"], share=0.25)
def k_mediators_have_degree_at_most_k(draw: Draw) -> None:
    problem = draw(BINARY_PROBLEMS)
    plays = list(fractions(problem.pure_strategies))
    shown = [draw(utilities(problem)) for _ in plays]
    one, two = (measure(Mediators(problem, k), plays, shown).regret for k in (1, 2))
    linear, quadratic = (best_low_degree_gain(problem, k, np.array(shown)) for k in (1, 2))
    assert one == linear <= two <= quadratic
    meets("degree 2 gains more than degree 1", quadratic > linear)


@counterexample("phi-degree-k")
def a_polynomial_into_the_hull_is_no_mixture_of_maps_of_its_degree() -> None:
    """So Φ_k must hold maps X → X, although Φ_LIN holds maps into conv X."""
    a, b, c, d = fractions(cube(4).pure_strategies[:, 2::2].T)
    polynomial = a - a * b - a * c / 2 + b * c / 2 + c * d / 2
    assert 0 <= polynomial.min() <= polynomial.max() <= 1
    functions = low_degree_functions(cube(4), 2)
    assert len(functions) == 222
    assert convex_weights(list(polynomial), fractions(functions).tolist()) is None


@counterexample("phi-degree-k")
def not_all_equal_has_degree_two_but_needs_three_mediators() -> None:
    problem = cube(3)
    plays = fractions(problem.pure_strategies)
    shown = fractions([[0, 0, 1 if len(set(x[2::2])) > 1 else -1, 0, 0, 0, 0] for x in plays])
    assert best_low_degree_gain(problem, 2, shown) == 4
    assert [measure(Mediators(problem, k), plays, shown).regret for k in (1, 2, 3)] == [2, 2, 4]
