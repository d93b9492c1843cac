"""Further properties of Section 3: values, inclusion, dominance and the condition."""

from fractions import Fraction
from itertools import permutations
from math import sqrt

import z3
from hypothesis import strategies as st

from paretomenus.exact.linear import (
    Matrix,
    combine_matrices,
    difference,
    dot,
    flatten,
    negated,
    squared_distance,
    transpose,
    uniform,
    unit,
)
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.exact.smt import is_distribution, linear_form, reals
from paretomenus.games.assumptions import (
    broken_assumptions,
    strict_incentive,
    weakly_dominated_actions,
)
from paretomenus.games.game import Game
from paretomenus.games.profiles import product
from paretomenus.games.values import stackelberg
from paretomenus.menus.dominance import better_along, better_at_some_vertices, compare
from paretomenus.menus.extended import Extended
from paretomenus.menus.feasibility import feasibility
from paretomenus.menus.intersection import cut_out
from paretomenus.menus.menu import Hull, Menu, hull, squared_hausdorff_distance
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.plane import tilted
from paretomenus.statements.section_3 import steering_to, unanswerable_strategy
from paretomenus_properties.harness import Draw, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import (
    is_better_at,
    learner_value,
    maximisers,
    worth,
)
from paretomenus_properties.oracles.trajectories import leaders
from paretomenus_properties.strategies.games import (
    contested_games,
    games,
    payoff_matrices,
    perturbed_contracts,
    profiles,
)
from paretomenus_properties.strategies.menus import menus, points_of, polytopes, shaved


def polytopes_of_any_kind(game: Game) -> st.SearchStrategy[Menu]:
    by_half_spaces = polytopes(game).map(lambda drawn: cut_out(game, drawn.half_spaces))
    named = st.sampled_from([no_regret_menu, no_swap_regret_menu]).map(lambda menu: menu(game))
    return polytopes(game) | by_half_spaces | named


@exact("lem-3.1", cases=["the optimizer is indifferent"], share=0.8, supporting=True)
def the_value_of_a_polytope_is_that_of_its_best_vertex(draw: Draw) -> None:
    game = draw(games((1, 3), (2, 4)))
    menu, u = draw(polytopes_of_any_kind(game)), draw(payoff_matrices(game.shape))
    least = no_swap_regret_menu(game)
    for outcome, offered in (menu.value(u), menu), (stackelberg(game, u), least):
        best = maximisers(u, offered.vertices)
        assert outcome.profile in best and outcome.optimizer == worth(u, outcome.profile)
        assert outcome.learner == learner_value(offered, u) and outcome.complete
        meets("the optimizer is indifferent", len(best) > 1)
    program = LinearProgram()
    optimum = program.optimum(weighted_sum(flatten(u), menu.add_profile(program)))
    assert optimum.objective == menu.value(u).optimizer
    for face, goal in (
        (menu.maximum_value_set, game.learner),
        (menu.minimum_value_set, negated(game.learner)),
    ):
        assert sorted(face.vertices) == sorted(maximisers(goal, menu.vertices)) and face.complete
    # What is found on an inner bound is not claimed for the menu.
    inner = hull(game, menu.vertices[:1], complete=False)
    found = inner.value(u), inner.minimum_value_set, compare(inner, hull(game, inner.points))
    assert [each.complete for each in found] == [False] * 3


def assert_is_nearest(menu: Menu, point: Matrix) -> Fraction:
    """No vertex lies beyond the plane through the nearest point. Return the squared distance."""
    nearest = menu.nearest(point)
    outwards = difference(flatten(point), flatten(nearest))
    assert max(dot(outwards, flatten(v)) for v in menu.vertices) == dot(outwards, flatten(nearest))
    assert menu.squared_distance(point) == squared_distance(flatten(point), flatten(nearest))
    return menu.squared_distance(point)


@exact("lem-3.5", cases=["strictly inside", "equal", "outside"], share=0.5, supporting=True)
def inclusion_and_distance_agree_with_their_definitions(draw: Draw) -> None:
    game = draw(games(2, 2))
    menu, whole = draw(polytopes_of_any_kind(game)), cut_out(game, [])
    point = draw(points_of(menu) | profiles(game.shape))
    assert (point in menu) == solver.holds(menu, point)
    assert all(combine_matrices([Fraction(2)], [point]) not in each for each in (menu, whole))
    assert [[2, -1], [0, 0]] not in whole

    other = hull(game, [point, *menu.vertices[draw(st.integers(0, 1)) :]])
    assert other.complete and len(set(other.vertices)) == len(other.vertices)
    rest = [vertex for vertex in other.vertices if vertex != point]
    assert (point in other.vertices) == (not rest or not solver.holds(Hull(game, rest), point))
    inside, around = solver.includes(menu, other), solver.includes(other, menu)
    assert (other <= menu, menu <= other) == (inside, around)
    assert (other < menu, other == menu) == (inside and not around, inside and around)
    pairs = (menu, other), (other, menu)
    farthest = max(assert_is_nearest(to, v) for of, to in pairs for v in of.vertices)
    assert squared_hausdorff_distance(menu, other) == farthest
    meets("outside" if not inside else "equal" if around else "strictly inside")


@exact("lem-3.5", cases=["only the extension holds it", "outside"], share=0.4, supporting=True)
def m_nsr_with_added_profiles_is_their_hull(draw: Draw) -> None:
    game = draw(perturbed_contracts() | contested_games(2))
    least, largest = no_swap_regret_menu(game), no_regret_menu(game)
    added = draw(st.lists(points_of(largest), min_size=1, max_size=3))
    menu, listed = Extended(game, added), Hull(game, [*least.vertices, *added])
    assert sorted(menu.vertices) == sorted(listed.vertices)
    u = draw(payoff_matrices(game.shape))
    assert menu.value(u).learner == learner_value(listed, u)
    between = combine_matrices(uniform(2), [added[0], draw(points_of(least))])
    for point in (between, draw(points_of(largest))):
        inside = solver.holds(listed, point)
        assert (point in menu) == inside
        meets("only the extension holds it", inside and point not in least)
        meets("outside", not inside)


RELATIONS = {
    (True, False): "dominates",
    (False, True): "dominated",
    (False, False): "equal",
    (True, True): "incomparable",
}


@exact("def-3.2", cases=["dominates", "dominated"], share=0.4)
def menus_that_barely_differ_are_told_apart(draw: Draw) -> None:
    """Guessed payoffs seldom help here. The last resort of the search must also decide alone."""
    game = draw(games(2, (2, 3)))
    menu, step = draw(polytopes(game) | menus(game)), Fraction(1, 1000)
    ends = draw(points_of(menu)), draw(profiles(game.shape))
    bulging = Hull(game, [*menu.vertices, combine_matrices([1 - step, step], ends)])
    first, second = draw(st.permutations([menu, bulging]))
    comparison, verdicts = compare(first, second), []
    for witness, better, worse in (
        (comparison.first_better_at, first, second),
        (comparison.second_better_at, second, first),
    ):
        verdicts.append(solver.is_ever_better(better, worse))
        for u in (witness, better_at_some_vertices(better, worse)):
            assert (u is not None) == verdicts[-1] and (u is None or is_better_at(better, worse, u))
        assert witness is None or max(map(abs, flatten(witness))) <= 1
    assert comparison.relation == RELATIONS[verdicts[0], verdicts[1]] and comparison.complete
    meets(comparison.relation)


@exact("lem-4.4", cases=["some tilt favours the first", "none does"], supporting=True)
def the_search_along_a_line_of_payoffs_misses_no_tilt(draw: Draw) -> None:
    game = draw(games(2, 2))
    first, second = draw(polytopes(game, 3)), draw(polytopes(game, 3))
    u, ties = draw(payoff_matrices(game.shape)), []
    # V_L changes only where two vertices tie, and there it takes its value from the right.
    for menu in (first, second):
        for v, w in permutations(menu.vertices, 2):
            if (rise := worth(game.learner, v) - worth(game.learner, w)) > 0:
                ties.append((worth(u, w) - worth(u, v)) / rise)
    tilts = [min(ties, default=Fraction(0)) - 1, *ties]
    exists = any(is_better_at(first, second, tilted(game, u, t)) for t in tilts)
    witness = better_along(first, second, u)
    assert (witness is not None) == exists
    assert witness is None or is_better_at(first, second, witness)
    assert bool(better_at_some_vertices(first, second)) == solver.is_ever_better(first, second)
    meets("some tilt favours the first" if exists else "none does")


@exact("thm-3.3")
def an_answer_may_have_to_vary_with_x() -> None:
    """In the symmetric profiles only y = x answers x. A cut then asks (x₀ − 1/3)² ≥ 10⁻⁶."""
    game, symmetric = Game([[0, 0], [0, 0]]), [[[0, 1], [-1, 0]], [[0, -1], [1, 0]]]
    assert feasibility(cut_out(game, symmetric)).feasible is True
    assert feasibility(cut_out(game, symmetric), seconds=0).feasible is None
    rest = Fraction(1, 9) - Fraction(1, 10**6)
    cut = [[Fraction(1, 3) + rest, Fraction(-2, 3) + rest], [rest, rest]]
    verdict = feasibility(cut_out(game, [*symmetric, cut]))
    assert verdict.feasible is False and verdict.offending_x is not None
    assert abs(verdict.offending_x[0] - Fraction(1, 3)) < Fraction(1, 1000)


@exact("lem-3.8", cases=["a mixed x is lost"], share=0.3)
def no_vertex_can_be_shaved_off_the_no_swap_regret_menu(draw: Draw) -> None:
    game = draw(contested_games())
    menu = no_swap_regret_menu(game)
    vertex = draw(st.sampled_from(list(menu.vertices)))
    smaller = shaved(menu, vertex, Fraction(1, 20))
    x = unanswerable_strategy(smaller)
    assert x is not None and sum(x) == 1 and min(x) >= 0 and not solver.answers(smaller, x)
    meets("a mixed x is lost", max(x) < 1)


@exact("lem-3.8", cases=["weakly dominated", "the best profile ties"], share=0.6, supporting=True)
def just_the_actions_that_can_lead_alone_can_be_steered_to(draw: Draw) -> None:
    game = draw(games((1, 3), (1, 4)))
    x = reals("x", game.m)
    scores, weak = [linear_form(column, x) for column in transpose(game.learner)], []
    for j, own in enumerate(scores):
        rivals, incentive = scores[:j] + scores[j + 1 :], strict_incentive(game, j)
        alone = solver.satisfiable(is_distribution(x), z3.And([own > other for other in rivals]))
        assert (incentive is not None) == alone
        if incentive is not None:
            assert leaders(game.learner, incentive) == {j}
            earned = sorted(dot(column, incentive) for column in transpose(game.learner))
            lead = earned[-1] - earned[-2] if rivals else 1
            steering = steering_to(game, product(incentive, unit(game.n, j)), 1e-8)
            assert steering.x == incentive
            assert abs(steering.radius / sqrt(1e-8 / lead) - 4) < 1e-6
        elif solver.satisfiable(is_distribution(x), *(own >= other for other in rivals)):
            weak.append(j)
    ties = flatten(game.learner).count(max(flatten(game.learner))) > 1
    assert weakly_dominated_actions(game) == weak
    assert len(broken_assumptions(game)) == ties + bool(weak)
    meets("weakly dominated", bool(weak))
    meets("the best profile ties", ties)
