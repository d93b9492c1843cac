from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus.games.examples import CONTRACT
from paretomenus.games.tree_examples import avoidable_choice
from paretomenus.menus.least import least_menu
from paretomenus_properties.oracles import solver
from paretomenus_properties.strategies.games import games, profiles
from paretomenus_properties.strategies.menus import points_of, polytopes


@given(games(), st.data())
def test_both_descriptions_of_a_polytope_agree(game, data):
    by_points = data.draw(polytopes(game))
    by_half_spaces = pm.cut_out(game, by_points.half_spaces)
    assert by_points == by_half_spaces
    assert sorted(by_points.vertices) == sorted(by_half_spaces.vertices)
    profile = data.draw(profiles(game.shape) | points_of(by_points))
    inside = solver.holds(by_points, profile)
    assert (profile in by_points) == (profile in by_half_spaces) == inside
    assert (by_half_spaces.squared_distance(profile) == 0) == inside


def test_inclusion():
    least, largest = pm.no_swap_regret_menu(CONTRACT), pm.no_regret_menu(CONTRACT)
    assert least < largest and not largest <= least
    assert [[2, 0, 0], [0, 0, 0]] not in largest
    assert list(largest.maximum_value_set.vertices) == [((0, 0, 0), (0, 0, 1))]


def test_hausdorff_distance_from_an_edge_to_a_triangle():
    game = pm.Game([[0, 0, 0]])
    edge = pm.hull(game, [[[1, 0, 0]], [[0, 1, 0]]])
    triangle = pm.cut_out(game, [])
    assert pm.squared_hausdorff_distance(edge, triangle) == Fraction(3, 2)


@pytest.mark.parametrize(
    ("build", "matrices", "message"),
    [
        (pm.hull, [[[1, 1, 0], [0, 0, 0]]], "sum to 1"),
        (pm.hull, [[[1, 0], [0, 0]]], "2 × 2, not 2 × 3"),
        (pm.hull, [], "at least one"),
        (pm.cut_out, [[[-1] * 3] * 2], "no profile"),
    ],
)
def test_bad_menus_are_refused(build, matrices, message):
    with pytest.raises(pm.InputError, match=message):
        build(CONTRACT, matrices)


def test_a_hull_grows_only_by_a_profile_outside_it():
    menu = pm.hull(pm.Game([[1, 0]]), [[[1, 0]], [[0, 1]]])
    assert sorted(menu.with_vertex([[0.5, 0.5]]).vertices) == [((0, 1),), ((1, 0),)]
    with pytest.raises(pm.InputError, match="sum to 1"):
        menu.with_vertex([[3, 2]])


def test_a_designed_menu_takes_no_profile_with_regret():
    menu = pm.design(CONTRACT, [(1, CONTRACT.learner)]).menu
    with pytest.raises(pm.InputError, match="regret"):
        menu.with_vertex([[0, 0, 1], [0, 0, 0]])


def test_the_kept_vertices_cannot_be_changed():
    assert isinstance(pm.no_swap_regret_menu(pm.read_game("signals")).vertices, tuple)


def test_a_belief_is_read_as_it_comes_and_its_weights_are_relative():
    optimizers = CONTRACT.learner, [[-u for u in row] for row in CONTRACT.learner]

    def in_one_list():
        rows = []
        for rows[:] in optimizers:
            yield 1, rows

    expected = pm.design(CONTRACT, [(1, u) for u in optimizers]).learner
    assert expected == Fraction(1, 4)  # The friend gives 1/2, and the foe 0.
    assert pm.design(CONTRACT, in_one_list()).learner == expected
    assert pm.design(CONTRACT, pm.Belief((1, 1), optimizers)).learner == expected


def test_a_comparison_on_the_leaves_takes_them_from_either_game():
    tree = avoidable_choice().as_game()
    least, nsr = least_menu(pm.Game(tree.learner)).menu, pm.no_swap_regret_menu(tree)
    assert pm.compare(least, nsr, "leaf").relation == "equal"
    assert pm.compare(nsr, least, "leaf").relation == "equal"
