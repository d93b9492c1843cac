"""The results on trees, Conjecture 4.7 and the bridge: their hypotheses, and what they return."""

from fractions import Fraction
from functools import cache, partial
from math import log, sqrt

import numpy as np

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import Matrix, flatten
from paretomenus.exact.lp import Linear, LinearProgram, summed, weighted_sum
from paretomenus.games.examples import CONTRACT
from paretomenus.games.tree_examples import opt_out, outside_option
from paretomenus.learners import BlumMansour, TreeSwap
from paretomenus.menus.curved import CurvedMenu, flat_corners
from paretomenus.statements import beyond_trees as own
from paretomenus.statements import bridge, conjecture_4_7
from paretomenus.statements.registry import ROUNDING
from paretomenus.statements.section_3 import tour_of_vertices
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import AssumptionError, InputError
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles.brute_force import worth
from paretomenus_properties.oracles.menus import Plays, Polytope, as_rows
from paretomenus_properties.oracles.refusals import Calls, just_past, refuses
from paretomenus_properties.strategies.awkward import HAIR, awkward_tree_games
from paretomenus_properties.strategies.known_menus import TWO_TYPES, between, small_tree_games

OPT_OUT, CURVED = opt_out().as_game(), CurvedMenu(Fraction(1, 2))
ALONE, FLAT = (Game([[0] * 4] * m, spaces=(Simplex(m), TWO_TYPES)) for m in (1, 2))
BRIDGED = np.array([[1, -0.5, 0.5], [-1, 0.75, 0.25]])
TOO_WIDE, TURNS = (Game(BRIDGED * [[1.001], [1]]), Game(BRIDGED * [[1], [1.001]])), np.arange(2)


@cache
def _of_opt_out() -> tuple[list[Matrix], Matrix]:
    """The vertices of M_NSR, and a pure profile that has regret."""
    plays = Plays(OPT_OUT)
    widest = plays.menu("external").vertices
    return list(plays.menu("swap").vertices), next(p for p in plays.pure if p not in widest)


def _request_barely_outside() -> object:
    least, with_regret = _of_opt_out()
    last = as_rows(Polytope(least, listed=True).last_towards(with_regret))
    return own.play_on_request(pm.hull(OPT_OUT, least), between(last, with_regret, HAIR), 500)


def _against_all_but(corner: Matrix) -> object:
    return conjecture_4_7.payoff_defending(CURVED, pm.hull(CONTRACT, {*flat_corners()} - {corner}))


OUTSIDE: dict[str, Calls] = {
    "own-profile-swap": [
        lambda: own.regrets_of(OPT_OUT, as_rows((1 + HAIR) * np.array(_of_opt_out()[0][0])))
    ],
    "own-feasible": [
        lambda: own.play_within(pm.hull(OPT_OUT, _of_opt_out()[0][:1]), lambda *_: [1, 0], 5),
        lambda: own.play_on_request(m := pm.hull(OPT_OUT, _of_opt_out()[0][:1]), m.points[0], 500),
        lambda: own.play_on_request(m := pm.no_swap_regret_menu(ALONE), m.vertices[0], 500),
        lambda: own.play_on_request(m := pm.no_swap_regret_menu(CONTRACT), m.vertices[0], 500),
        _request_barely_outside,
    ],
    "own-manipulable": [just_past(own.linear_menu_of_a_smaller_game, Game(np.eye(3)), OPT_OUT)],
    "own-optimal": [
        lambda: own.dominating_menu_on_a_tree(pm.hull(OPT_OUT, _of_opt_out()[0][1:])),
        lambda: own.dominating_menu_on_a_tree(
            pm.hull(OPT_OUT, [*_of_opt_out()[0], _of_opt_out()[1]])
        ),
        lambda: own.dominating_menu_on_a_tree(pm.no_swap_regret_menu(FLAT)),
    ],
    "conj-4.7": [
        partial(conjecture_4_7.payoff_defending, CURVED, CurvedMenu(Fraction(1, 2))),
        lambda: conjecture_4_7.payoff_defending(CURVED, pm.hull(TOO_WIDE[0], flat_corners())),
        *(partial(_against_all_but, c) for c in flat_corners() if c != conjecture_4_7.BEST_PROFILE),
    ],
    "thm-3.9": [
        *(partial(bridge.both_reach_each_vertex, game, 5, 3) for game in TOO_WIDE),
        *(
            partial(bridge.both_stay_in_the_menu, g, np.eye(2), TURNS, 3, 1)
            for g in (*TOO_WIDE, FLAT)
        ),
        *(partial(bridge.both_stay_in_the_menu, CONTRACT, np.eye(2), TURNS, 3, k) for k in (0, 4)),
        partial(bridge.both_stay_in_the_menu, CONTRACT, np.ones((2, 2)), TURNS, 3, 1),
    ],
}


@exact("own-profiles", share=0.02, supporting=True)
def the_flow_matrices_are_the_signed_mixtures_that_have_no_negative_cell(draw: Draw) -> None:
    for game in in_turn(awkward_tree_games(generator(draw), most=6)):
        plays, program, u = Plays(game), LinearProgram(), game.optimizer_payoffs()
        mu = program.variables(plays.u.size, free=True)
        cells = [weighted_sum(cell, mu) for cell in np.kron(plays.xs, plays.ys).T]
        program.require(summed(mu).equals(1), *(cell >= 0 for cell in cells))
        most = program.optimum(weighted_sum(plays.payoffs(u).flat, mu)).objective
        best = own.best_flow_matrix(game, u)
        program.require(*map(Linear.equals, cells, flatten(best)))
        assert worth(u, best) == most and program.maximize() is not None


@exact("own-undominated", share=0.02, supporting=True)
def the_worst_points_are_given_just_when_one_x_is_minimax(draw: Draw) -> None:
    for game in in_turn([*small_tree_games(generator(draw))][2::3]):
        plays, stated = Plays(game), partial(own.worst_points_without_linear_regret, game)
        worst = plays.menu("swap").best(as_rows(-np.array(game.learner)))
        if len({tuple(np.array(v)[:, game.spaces[1].parts[0]].sum(axis=1)) for v in worst}) == 1:
            assert sorted(stated().vertices) == sorted(worst)
        else:
            assert refuses(AssumptionError, stated)


@simulated("own-feasible", supporting=True)
def the_results_on_opt_out_return_what_is_played() -> None:
    menu = pm.hull(OPT_OUT, _of_opt_out()[0])
    request = between(menu.points[0], menu.points[-1], Fraction(2, 7))
    run = pm.play_game(pm.learner_for(menu), OPT_OUT, pm.handshake_moves(OPT_OUT, request, 100))
    assert own.play_on_request(menu, request, 100) == run.profile
    for chosen in (
        own.manipulation_of_opt_out(),
        own.choice_without_swap_regret(OPT_OUT),
        *own.nested_choices(OPT_OUT).values(),
    ):
        assert chosen.optimizer == worth(OPT_OUT.optimizer_payoffs(), chosen.profile)
        assert chosen.learner == worth(OPT_OUT.learner, chosen.profile)
    assert own.menu_better_than_no_swap_regret().game == outside_option().as_game()


@exact("conj-4.7", supporting=True)
def the_arc_starts_before_its_end_and_the_menu_holds_only_profiles() -> None:
    assert all(refuses(InputError, CurvedMenu, start) for start in (Fraction(1), -HAIR))
    assert not any(as_rows(2 * np.array(corner)) in CURVED for corner in flat_corners())


@simulated("thm-3.9", share=0.02, supporting=True)
def the_bridge_returns_the_profiles_that_the_two_learners_reach(draw: Draw) -> None:
    """TreeSwap plays all its K^D rounds here."""
    rng, steps, depth, u = generator(draw), 5, 3, BRIDGED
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
