"""The results on trees, Conjecture 4.7 and the bridge: their hypotheses, and what they return."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import log, sqrt

import numpy as np

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import flatten
from paretomenus.exact.lp import Linear, LinearProgram, summed, weighted_sum
from paretomenus.games.examples import CONTRACT
from paretomenus.games.tree_examples import opt_out, outside_option
from paretomenus.learners import BlumMansour, TreeSwap
from paretomenus.menus.curved import CurvedMenu, flat_corners
from paretomenus.statements import beyond_trees, bridge, conjecture_4_7
from paretomenus.statements.registry import ROUNDING
from paretomenus.statements.section_3 import tour_of_vertices
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import AssumptionError, InputError
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles.brute_force import worth
from paretomenus_properties.oracles.menus import Plays, Polytope, as_rows
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import HAIR, awkward_tree_games
from paretomenus_properties.strategies.known_menus import TWO_TYPES, between, small_tree_games


def assert_are_refused(*calls: Callable[[], object]) -> None:
    assert all(refuses(AssumptionError, call) for call in in_turn(calls))


@exact("own-profiles", share=0.02, supporting=True)
def the_flow_matrices_are_the_signed_mixtures_that_have_no_negative_cell(draw: Draw) -> None:
    for game in in_turn(awkward_tree_games(generator(draw), most=6)):
        plays, program, u = Plays(game), LinearProgram(), game.optimizer_payoffs()
        mu = program.variables(plays.u.size, free=True)
        cells = [weighted_sum(cell, mu) for cell in np.kron(plays.xs, plays.ys).T]
        program.require(summed(mu).equals(1), *(cell >= 0 for cell in cells))
        most = program.optimum(weighted_sum(plays.payoffs(u).flat, mu)).objective
        best = beyond_trees.best_flow_matrix(game, u)
        program.require(*map(Linear.equals, cells, flatten(best)))
        assert worth(u, best) == most and program.maximize() is not None


@exact("own-undominated", share=0.02, supporting=True)
def the_worst_points_are_given_just_when_one_x_is_minimax(draw: Draw) -> None:
    for game in in_turn([*small_tree_games(generator(draw))][2::3]):
        plays, stated = Plays(game), partial(beyond_trees.worst_points_without_linear_regret, game)
        worst = plays.menu("swap").best(as_rows(-np.array(game.learner)))
        if len({tuple(np.array(v)[:, game.spaces[1].parts[0]].sum(axis=1)) for v in worst}) == 1:
            assert sorted(stated().vertices) == sorted(worst)
        else:
            assert_are_refused(stated)


@exact("own-feasible", supporting=True)
def on_trees_an_input_just_outside_a_hypothesis_is_refused() -> None:
    plays = Plays(game := opt_out().as_game())
    least, widest = plays.menu("swap").vertices, plays.menu("external").vertices
    menu, lacking = pm.hull(game, least), pm.hull(game, least[1:])
    with_regret = next(p for p in plays.pure if p not in widest)
    last = as_rows(Polytope(least, listed=True).last_towards(with_regret))
    alone, flat = (Game([[0] * 4] * m, spaces=(Simplex(m), TWO_TYPES)) for m in (1, 2))
    silent, normal = pm.no_swap_regret_menu(alone), pm.no_swap_regret_menu(CONTRACT)
    assert_are_refused(
        partial(beyond_trees.regrets_of, game, as_rows((1 + HAIR) * np.array(least[0]))),
        partial(beyond_trees.play_within, pm.hull(game, least[:1]), lambda *_: [1, 0], 5),
        partial(beyond_trees.play_on_request, menu, between(last, with_regret, HAIR), 500),
        *(partial(beyond_trees.play_on_request, m, m.vertices[0], 500) for m in (silent, normal)),
        partial(beyond_trees.linear_menu_of_a_smaller_game, game),
        partial(beyond_trees.dominating_menu_on_a_tree, lacking),
        partial(beyond_trees.dominating_menu_on_a_tree, pm.hull(game, [*least, with_regret])),
        partial(beyond_trees.dominating_menu_on_a_tree, pm.no_swap_regret_menu(flat)),
    )
    assert beyond_trees.linear_menu_of_a_smaller_game(Game(np.identity(3))).game.shape == (3, 3)
    assert beyond_trees.menu_better_than_no_swap_regret().game == outside_option().as_game()


@exact("conj-4.7", supporting=True)
def the_rival_is_another_menu_of_the_game_and_the_arc_starts_before_its_end() -> None:
    menu, corners = CurvedMenu(Fraction(1, 2)), flat_corners()
    no_menus = (
        pm.hull(CONTRACT, set(corners) - {c}) for c in corners if c != conjecture_4_7.BEST_PROFILE
    )
    elsewhere = pm.hull(Game(2 * np.array(CONTRACT.learner)), corners)
    rivals: list[conjecture_4_7.Rival] = [CurvedMenu(Fraction(1, 2)), elsewhere, *no_menus]
    assert_are_refused(*(partial(conjecture_4_7.payoff_defending, menu, each) for each in rivals))
    assert all(refuses(InputError, CurvedMenu, start) for start in (Fraction(1), -HAIR))
    assert not any(as_rows(2 * np.array(corner)) in menu for corner in corners)


@simulated("thm-3.9", share=0.02, supporting=True)
def the_bridge_returns_the_profiles_that_the_two_learners_reach(draw: Draw) -> None:
    """TreeSwap plays all its K^D rounds here."""
    rng, steps, depth = generator(draw), 5, 3
    u = np.array([[1, -0.5, 0.5], [-1, 0.75, 0.25]])
    game, xs, turns = Game(u), rng.dirichlet([1, 1], 3), rng.permutation(steps) % 3

    def reached(moves: Floats, level: int) -> list[Floats]:
        in_full = moves[np.arange(steps**depth) // steps ** (depth - level) % steps]
        plays = (partial(TreeSwap, depth=depth), in_full), (BlumMansour, moves)
        return [x.T @ pm.play(learner, x @ u).strategies / len(x) for learner, x in plays]

    epsilon = sqrt(2 * log(game.n) / steps)
    for level in range(1, depth + 1):
        profiles, bounds = zip(
            *bridge.both_stay_in_the_menu(game, xs, turns, depth, level), strict=True
        )
        assert np.allclose(profiles, reached(xs[turns], level), rtol=0, atol=ROUNDING)
        assert np.allclose(bounds, [((depth - 1) * epsilon + 2) / depth, sqrt(game.n) * epsilon])
    tour = bridge.both_reach_each_vertex(game, steps, depth)
    expected = tour_of_vertices(game, sqrt(game.n) * epsilon)
    for (steering, ends), planned in zip(tour.items(), expected, strict=True):
        assert steering.x == planned.x and np.isclose(steering.radius, planned.radius)
        repeated = np.array([steering.x] * steps, float)
        assert np.allclose(ends, reached(repeated, level=1), rtol=0, atol=ROUNDING)
    for too_wide in Game(u * [[1.001], [1]]), Game(u * [[1], [1.001]]):
        assert_are_refused(
            partial(bridge.both_stay_in_the_menu, too_wide, xs, turns, depth, 1),
            partial(bridge.both_reach_each_vertex, too_wide, steps, depth),
        )
