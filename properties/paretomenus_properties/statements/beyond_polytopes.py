"""Past the sources: the verdict on any polytope, against z3."""

from fractions import Fraction

from hypothesis import strategies as st

import paretomenus as pm
from paretomenus.exact.linear import unit
from paretomenus.games.profiles import product
from paretomenus.menus.menu import Hull
from paretomenus.statements.beyond_polytopes import verdict_on_any_polytope
from paretomenus.statements.section_4 import with_best_profile
from paretomenus_properties.harness import Draw, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import cells, maximisers
from paretomenus_properties.oracles.verdicts import assert_is_certified, worst_vertices
from paretomenus_properties.strategies.games import SIZES, games, games_to_six
from paretomenus_properties.strategies.menus import menus, polytopes, shaved


def check_the_verdict(draw: Draw, game: pm.Game) -> None:
    """The game need not meet the standing assumptions."""
    menu = draw(menus(game) | polytopes(game))
    menu = with_best_profile(menu) if draw(st.integers(0, 3)) < 3 else menu
    is_menu = pm.feasibility(menu).feasible
    verdict = verdict_on_any_polytope(menu) if is_menu else pm.pareto_optimality(menu)
    better, spare = verdict.dominated_by, verdict.spare_vertex
    assert pm.pareto_optimality(Hull(game, menu.vertices, complete=False)).optimal is None
    if is_menu and verdict.optimal is not None:
        assert_is_certified(menu, verdict)
    if meets("no menu", not is_menu):
        assert verdict.optimal is False and better is None
    elif meets("optimal", verdict.optimal is True):
        pure = (product(unit(game.m, i), unit(game.n, j)) for i, j, _ in cells(game.learner))
        best = maximisers(game.learner, pure)
        assert not solver.dominates(Hull(game, [*menu.vertices, *best]), menu)
        for vertex in worst_vertices(menu):
            smaller = shaved(menu, vertex, Fraction(1, 10**4))
            assert not (pm.feasibility(smaller).feasible and solver.dominates(smaller, menu))
    elif verdict.optimal is False:
        assert better is not None and solver.dominates(better, menu)
        if spare is not None:
            assert sorted(better.vertices) == sorted(Hull(game, better.vertices).vertices)
            meets("a worst vertex is spare")


@exact(
    "own-any-polytope",
    cases=["optimal", "a worst vertex is spare", "no menu", "three actions"],
)
def any_polytope_is_optimal_just_when_no_worst_vertex_can_be_cut_off(draw: Draw) -> None:
    game = draw(games(*draw(st.sampled_from([(2, 2), (2, 2), (2, 3), (3, 2)]))))
    meets("three actions", 3 in game.shape)
    check_the_verdict(draw, game)


@exact("own-any-polytope", cases=["optimal", *SIZES], share=0.2)
def so_it_is_where_the_learner_has_five_or_six_actions(draw: Draw) -> None:
    check_the_verdict(draw, draw(games_to_six(2, (5, 6))))
