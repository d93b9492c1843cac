from fractions import Fraction
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus.games.assumptions import best_incentive, weakly_dominated_actions
from paretomenus.games.examples import CONTRACT
from paretomenus.menus import dominance
from paretomenus.menus.extended import Extended
from paretomenus.menus.menu import Hull
from paretomenus.statements import appendix_c, section_4
from paretomenus.support.errors import AssumptionError
from paretomenus_properties.oracles import brute_force, solver
from paretomenus_properties.strategies.games import distributions, games, payoff_matrices, profiles
from paretomenus_properties.strategies.menus import menus, no_regret_menus, polytopes

ZERO = pm.Game([[0, 0], [0, 0]])


def mirror():
    """It holds x ⊗ x for every x, on a curve that no finite set of y can serve."""
    return pm.cut_out(ZERO, [[[0, 1], [-1, 0]], [[0, -1], [1, 0]]])


@given(games(), st.data())
def test_the_search_over_vertex_pairs_decides_alone(game, data):
    first, second = data.draw(polytopes(game)), data.draw(polytopes(game) | menus(game))
    witness = dominance.better_at_some_vertices(first, second)
    assert (witness is not None) == solver.is_ever_better(first, second)
    assert witness is None or brute_force.is_better_at(first, second, witness)


@given(games(), st.data())
def test_comparison_needs_no_luck(game, data):
    first, second = data.draw(menus(game)), data.draw(menus(game))
    with patch.object(dominance, "_likely_witnesses", lambda _: []):
        found = pm.compare(first, second)
    assert (found.first_better_at is not None) == solver.is_ever_better(first, second)
    assert (found.second_better_at is not None) == solver.is_ever_better(second, first)


def test_a_curved_answer_is_decided_by_z3():
    verdict = pm.feasibility(mirror(), seconds=300)
    assert verdict.feasible and "z3" in verdict.reason


def test_a_narrow_gap_is_found():
    """x ⊗ x must now put less than 1/4 − 10⁻⁹ on a cell, which fails only near x = (1/2, 1/2)."""
    cap = Fraction(1, 4) - Fraction(1, 10**9)
    skewed = [[[0, 1], [-1, 0]], [[0, -1], [1, 0]], [[cap, cap - 1], [cap, cap]]]
    menu = pm.cut_out(ZERO, skewed)
    verdict = pm.feasibility(menu, seconds=300)
    assert verdict.feasible is False and not solver.answers(menu, verdict.offending_x)


def test_answers_that_creep_along_a_curve_do_not_grow_without_end():
    points = [[0, 1], [0, 0]], [["1/2", 0], [0, "1/2"]], [[0, 0], ["3/4", "1/4"]]
    menu = pm.hull(pm.Game([[0, 0], ["1/2", 0]]), points)
    verdict = pm.feasibility(menu, seconds=300)
    assert verdict.feasible == all(
        solver.answers(menu, (Fraction(k, 8), 1 - Fraction(k, 8))) for k in range(9)
    )


def test_without_time_the_answer_is_undecided():
    assert pm.feasibility(mirror(), seconds=0).feasible is None
    assert pm.pareto_optimality(mirror(), seconds=0).optimal is None


def test_a_no_regret_polytope_that_misses_part_of_nsr_is_no_menu():
    vertices = list(pm.no_swap_regret_menu(CONTRACT).vertices)
    for dropped in vertices:
        smaller = pm.hull(CONTRACT, [v for v in vertices if v != dropped])
        assert not solver.answers(smaller, pm.feasibility(smaller).offending_x)
        assert "Theorem 3.3" in pm.pareto_optimality(smaller).reason


@settings(max_examples=150)
@given(games(), st.data())
def test_optimality_is_right_in_any_game(game, data):
    menu = data.draw(menus(game) | st.just(pm.no_swap_regret_menu(game)))
    verdict = pm.pareto_optimality(menu, seconds=1)
    if verdict.optimal is False:
        assert solver.dominates(verdict.dominated_by, menu)
        assert solver.answers(verdict.dominated_by, data.draw(distributions(game.m)))
    elif verdict.optimal:
        assert not solver.dominates(data.draw(menus(game)), menu)


def test_with_two_equal_columns_nsr_is_dominated():
    menu = pm.no_swap_regret_menu(pm.Game([[2, 0, 0], [0, 1, 1]]))
    verdict = pm.pareto_optimality(menu)
    assert verdict.optimal is False and "weakly dominated" in verdict.reason
    assert solver.dominates(verdict.dominated_by, menu)


def test_an_inner_bound_settles_nothing():
    bound = Hull(CONTRACT, pm.no_swap_regret_menu(CONTRACT).vertices, complete=False)
    assert pm.pareto_optimality(bound).optimal is None
    assert not pm.compare(bound, pm.no_regret_menu(CONTRACT)).complete
    assert not bound.value(CONTRACT.learner).complete


def test_a_dominating_menu_that_is_too_large_is_described():
    random = Random(0)
    game = pm.Game([[random.randint(-99, 99) for _ in range(8)] for _ in range(8)])
    verdict = pm.pareto_optimality(pm.no_regret_menu(game))
    assert (verdict.optimal, verdict.dominated_by) == (False, None)
    assert "too large to list" in verdict.reason
    assert brute_force.worth(game.learner, verdict.spare_vertex) == pm.zero_sum(game).value
    assert brute_force.regret_by_maps(game.learner, verdict.spare_vertex) == 0
    assert pm.swap_regret(game.learner, verdict.spare_vertex) > 0


@given(games((2, 3), (2, 3)), st.data())
def test_no_drawn_no_regret_menu_beats_the_designed_one(game, data):
    us = data.draw(st.lists(payoff_matrices(game.shape), min_size=1, max_size=3))
    weights = data.draw(distributions(len(us)))
    best = pm.design(game, zip(weights, us, strict=True))

    def expected(menu):
        return sum(w * brute_force.learner_value(menu, u) for w, u in zip(weights, us, strict=True))

    assert best.learner == expected(best.menu)
    assert best.learner >= max(
        expected(data.draw(no_regret_menus(game))), expected(pm.no_regret_menu(game))
    )
    plain = pm.hull(game, best.menu.vertices)
    assert len(plain.vertices) == len(best.menu.vertices)
    assert plain <= pm.no_regret_menu(game) and plain == best.menu
    assert pm.pareto_optimality(plain).optimal
    profile = data.draw(profiles(game.shape))
    assert (profile in best.menu) == solver.holds(plain, profile)


def test_a_design_leaves_out_a_weakly_dominated_action():
    best = pm.design(pm.Game([[1, 0], [0, 0]]), [(1, [[1, 0], [0, 2]])])
    assert (best.learner, best.is_best) == (1, True)
    assert not pm.design(pm.Game([[1, 1], [0, 0]]), [(1, [[1, 0], [0, 2]])]).is_best


def test_statements_refuse_a_game_outside_their_assumptions():
    with pytest.raises(pm.InputError, match="weakly dominated"):
        section_4.dominating_menu(pm.no_swap_regret_menu(pm.Game([[1, 0], [0, 0]])))
    with pytest.raises(pm.InputError, match="unique best profile"):
        section_4.constant_menu(pm.Game([[1, 0], [0, 1]]))


@given(games((1, 4), (1, 4)), st.sampled_from([0, Fraction(1, 10**20)]))
def test_weak_dominance_agrees_with_one_exact_program_an_action(game, nudge):
    game = pm.Game([[row[0] + nudge, *row[1:]] for row in game.learner])
    expected = [j for j in range(game.n) if best_incentive(game, j).lead == 0]
    assert weakly_dominated_actions(game) == expected


def test_a_worst_vertex_is_forced_though_a_copy_of_its_action_answers_nearby():
    game = pm.Game([[-1, "7/9", -1], [1, "1/9", 1]])
    least = [v for v in pm.no_swap_regret_menu(game).vertices if not v[0][2] + v[1][2]]
    added = [[[0, 0, 0], [0, 0, 1]], [[0, 0, "1/6"], ["5/6", 0, 0]]]
    assert pm.pareto_optimality(pm.hull(game, least + added)).optimal is True
    at_the_tie = [[0, 0, "1/3"], [0, 0, "2/3"]]
    assert pm.pareto_optimality(pm.hull(game, [*least, *added, at_the_tie])).optimal is False


def test_the_spare_vertex_is_no_mixture_of_the_profiles_that_extend_a_menu():
    game = pm.Game([[2, -1, 0, 0], [0, -1, 0, 1], [0, -1, 1, 0]])
    spare, mixture = pm.hull(
        game,
        [
            [[0, 0, "1/5", 0], [0, 0, 0, "2/5"], [0, 0, 0, "2/5"]],
            [[0, 0, "1/5", 0], [0, 0, "1/5", "1/5"], [0, 0, "1/5", "1/5"]],
        ],
    ).points
    verdict = pm.pareto_optimality(menu := Extended(game, [spare, mixture]))
    assert verdict.spare_vertex == spare
    assert pm.compare(verdict.dominated_by, menu).relation == "dominates"


def test_the_boxes_of_appendix_c_are_not_claimed_on_a_tree():
    """There a profile's entries sum to more than 1, and the radius would be too large."""
    game = pm.read_game("signals").as_game()
    with pytest.raises(AssumptionError, match="normal form"):
        appendix_c.box_of_no_gain(pm.no_swap_regret_menu(game), game.optimizer)
