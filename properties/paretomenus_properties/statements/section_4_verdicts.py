"""Further properties of Section 4: the verdict on any polytope."""

from fractions import Fraction
from itertools import permutations

import numpy as np
from hypothesis import strategies as st

from paretomenus.exact.linear import negated, unit
from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.games.profiles import product
from paretomenus.games.values import zero_sum
from paretomenus.menus.feasibility import feasibility
from paretomenus.menus.menu import Hull, hull
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.optimality import pareto_optimality
from paretomenus.statements.section_4 import with_best_profile
from paretomenus_properties.harness import Draw, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import (
    maximisers,
    regret_by_maps,
    worth,
)
from paretomenus_properties.statements.section_4 import worst_vertices
from paretomenus_properties.strategies.games import (
    distributions,
    games,
    regular_games,
)
from paretomenus_properties.strategies.menus import menus, minimal_menus, polytopes, shaved


@exact("lem-4.4", cases=["optimal", "a worst vertex is spare", "no menu"], supporting=True)
def any_polytope_is_optimal_just_when_no_worst_vertex_can_be_cut_off(draw: Draw) -> None:
    """The criterion of spec/any-polytope.md. The games need not meet the standing assumptions."""
    game = draw(games(2, 2))
    menu = draw(menus(game) | polytopes(game))
    menu = with_best_profile(menu) if draw(st.integers(0, 3)) < 3 else menu
    verdict = pareto_optimality(menu)
    better, spare = verdict.dominated_by, verdict.spare_vertex
    assert pareto_optimality(Hull(game, menu.vertices, complete=False)).optimal is None
    if meets("no menu", not feasibility(menu).feasible):
        assert verdict.optimal is False and better is None
    elif meets("optimal", verdict.optimal is True):
        assert not solver.dominates(with_best_profile(menu), menu)
        for vertex in worst_vertices(menu):
            smaller = shaved(menu, vertex, Fraction(1, 100))
            assert not (feasibility(smaller).feasible and solver.dominates(smaller, menu))
    elif verdict.optimal is False:
        assert better is not None and feasibility(better).feasible
        assert solver.dominates(better, menu)
        assert (spare is None) == solver.includes(better, menu)
        if spare is not None:
            assert spare in worst_vertices(menu) and not solver.holds(better, spare)
            assert sorted(better.vertices) == sorted(Hull(game, better.vertices).vertices)
            meets("a worst vertex is spare")


@exact("lem-4.4", cases=["the worst cell is new"], share=0.4, supporting=True)
def adding_the_worst_cell_to_a_menu_leaves_it_dominated(draw: Draw) -> None:
    """The verdict may not be "undecided" here, unless there is no time."""
    game = draw(regular_games(2, 2))
    rest = with_best_profile(draw(minimal_menus(game)))
    cells = (product(unit(2, i), unit(2, j)) for i in range(2) for j in range(2))
    worst, *tied = maximisers(negated(game.learner), cells)
    if meets("the worst cell is new", not tied and not solver.holds(rest, worst)):
        menu = Hull(game, [*rest.vertices, worst])
        verdict = pareto_optimality(menu)
        assert verdict.optimal is False and verdict.spare_vertex == worst
        assert verdict.dominated_by and solver.dominates(verdict.dominated_by, menu)
        assert pareto_optimality(menu, seconds=0).optimal in (None, False)


@exact("lem-4.4", cases=["y is mixed"], share=0.2, supporting=True)
def a_worst_vertex_that_alone_answers_its_row_is_kept(draw: Draw) -> None:
    """Every menu inside this one must answer the second row with y."""
    game, y = Game([[1, 0], [-1, "-1/2"]]), draw(distributions(2))
    menu = with_best_profile(hull(game, [product(unit(2, i), y) for i in range(2)]))
    assert worst_vertices(menu) == {product(unit(2, 1), y)}
    assert pareto_optimality(menu).optimal is True
    meets("y is mixed", max(y) < 1)


@exact("lem-4.4", supporting=True)
def a_weakly_dominated_action_matters_only_at_a_worst_point() -> None:
    """In game (4), A ties with B at the zero-sum value, and B with C above it."""
    low, high = (
        no_swap_regret_menu(Game([(*row, (row[j] + row[j + 1]) / 2) for row in CONTRACT.learner]))
        for j in range(2)
    )
    better = pareto_optimality(low).dominated_by
    assert better and feasibility(better).feasible and solver.dominates(better, low)
    assert pareto_optimality(high).optimal is True
    for vertex in worst_vertices(high):
        assert feasibility(shaved(high, vertex, Fraction(1, 100))).feasible is False


@exact("thm-4.1", supporting=True)
def a_worst_vertex_is_found_though_only_one_swap_gains_there() -> None:
    """Rock-paper-scissors, with the learner's actions in each order."""
    u = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]])
    sixths = np.array([[2, 0, 0], [1, 0, 1], [0, 0, 2]])
    for order in permutations(range(3)):
        game, added = Game(u[:, order].tolist()), (sixths[:, order] * Fraction(1, 6)).tolist()
        menu = hull(game, [*no_swap_regret_menu(game).vertices, added])
        verdict = pareto_optimality(menu)
        assert verdict.spare_vertex == menu.points[-1]
        assert verdict.dominated_by and solver.dominates(verdict.dominated_by, menu)


@exact("thm-4.1", supporting=True)
def a_menu_that_is_too_large_to_list_still_gets_its_verdict() -> None:
    """Rock-paper-scissors on 21 actions, with one payoff raised to make the best one unique."""
    rows = [[(j - i + 10) % 21 - 10 for j in range(21)] for i in range(21)]
    rows[0][10] += 1
    game = Game(rows)
    verdict = pareto_optimality(no_regret_menu(game))
    spare = verdict.spare_vertex
    assert verdict.optimal is False and verdict.dominated_by is None and spare is not None
    assert regret_by_maps(game.learner, spare) <= 0 and spare not in no_swap_regret_menu(game)
    assert worth(game.learner, spare) == zero_sum(game).value


@exact("lem-4.2", supporting=True)
def with_one_optimizer_action_only_the_best_points_are_optimal() -> None:
    game = Game([[1, 0, 1]])
    for weights, optimal in ((1, 0, 0), True), ((0, 1, 0), False), ((0, 0, 1), True):
        menu = Hull(game, [(tuple(map(Fraction, weights)),)])
        verdict = pareto_optimality(menu)
        assert verdict.optimal is optimal
        if not optimal:
            better = verdict.dominated_by
            assert better and len(better.vertices) == 1 and solver.dominates(better, menu)
