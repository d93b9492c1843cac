"""Section 4 and Appendices B, C and H on awkward inputs, and on those that they exclude."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product

import numpy as np
import z3

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import flatten, squared_distance
from paretomenus.exact.smt import real
from paretomenus.games.examples import CONTRACT
from paretomenus.games.tree_examples import opt_out
from paretomenus.learners import ENTROPY
from paretomenus.menus.menu import Hull
from paretomenus.statements import appendix_b, appendix_c, appendix_h, section_4
from paretomenus.statements.beyond_polytopes import verdict_on_any_polytope
from paretomenus.support.errors import InputError
from paretomenus_properties.harness import Draw, exact, generator, in_turn, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import learner_value, maximisers, worth
from paretomenus_properties.oracles.refusals import Calls, refuses
from paretomenus_properties.statements.appendix_c import reach
from paretomenus_properties.strategies.awkward import HAIR, awkward_games, awkward_payoffs
from paretomenus_properties.strategies.global_algorithms import BLUM_MANSOUR, POOL, constant
from paretomenus_properties.supporting.dominance import any_hull
from paretomenus_properties.supporting.optimality import matrix, on_a_tree
from paretomenus_properties.supporting.optimality_with_regret import GUESSING_OR_HEDGING, always

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)
REGULAR = Game([[2, 0], [0, 1]])
TIED = Game([[1, 0], [0, 1]])
WEAK = GUESSING_OR_HEDGING
NSR, TIED_NSR, WEAK_NSR = map(pm.no_swap_regret_menu, (REGULAR, TIED, WEAK))
FIXED, WORSE, IDEAL = always(REGULAR, (1, 0)), always(REGULAR, (0, 1)), always(REGULAR, cells="00")
EVERYTHING, TREE = pm.cut_out(REGULAR, []), on_a_tree(FIXED, [0, 1])
U_L, FLAT = REGULAR.learner, ((ZERO,) * 2,) * 2
HEDGE = appendix_h.strictly_mean_based(ENTROPY)
INFORMED = replace(constant(1), is_game_agnostic=False)
PLAYS = [(REGULAR, np.eye(2)[[0, 0, last]]) for last in (0, 1)]


def _curves(f: list[int], g: list[int]) -> Callable[[], Fraction]:
    return partial(section_4.direction_favouring, [*map(Fraction, f)], (*map(Fraction, g),))


OUTSIDE: dict[str, Calls] = {
    "thm-4.1": [
        *(partial(section_4.dominating_menu, menu) for menu in (TIED_NSR, WEAK_NSR, EVERYTHING)),
        lambda: section_4.dominating_menu(Hull(REGULAR, NSR.vertices[1:])),
        lambda: section_4.dominating_menu(pm.no_swap_regret_menu(TREE.game)),
    ],
    "lem-4.2": [partial(section_4.improved_by_best_profile, TIED_NSR)],
    "lem-4.3": [partial(section_4.zero_sum_profile, WEAK_NSR)],
    "lem-4.4": [
        partial(section_4.payoff_favouring, *pair)
        for pair in ((NSR, NSR), (EVERYTHING, NSR), (NSR, WORSE))
    ],
    "lem-4.5": [
        *(_curves([-2, -2, 0], [0, 0, 0]), _curves([-2, 0, 0], [0, -1, 0])),
        *(_curves([0, 1, 0], [-1, 0, 0]), _curves([0, 1, 1], [0, 0, 0])),
        *(_curves([0, 1, 0], [0, 1, 0]), _curves([0, 1, 1, 0], [0, 0])),
    ],
    "cor-4.6": [
        partial(section_4.payoff_against_high_regret, *pair)
        for pair in ((WEAK_NSR, pm.cut_out(WEAK, [])), (FIXED, EVERYTHING), (IDEAL, NSR))
    ],
    "cor-4.8": [
        partial(section_4.payoff_defending, TIED_NSR, pm.cut_out(TIED, [])),
        partial(section_4.payoff_defending, WORSE, NSR),
        partial(section_4.payoff_defending, always(REGULAR, (1, 0), cells="01"), FIXED),
    ],
    "thm-4.9": [
        partial(section_4.payoff_defending_constant_action, m) for m in (TIED_NSR, FIXED, TREE)
    ],
    "cor-4.10": [partial(section_4.payoff_defending_nsr, m) for m in (NSR, pm.cut_out(WEAK, []))],
    "cor-4.11": [
        partial(section_4.threshold_menus, game, *levels)
        for game, *levels in (
            *((game, HALF, HAIR) for game in (Game([[1, 0]]), Game([[1], [0]]), TREE.game)),
            *((REGULAR, *levels) for levels in permutations((ZERO, HALF, ONE), 2)),
            (REGULAR, HALF, HALF),
        )
    ],
    "own-any-polytope": [
        partial(verdict_on_any_polytope, m) for m in (always(Game([[1, 0]]), (1, 0)), IDEAL)
    ],
    "lem-C.1": [
        lambda: appendix_c.nearby_exposing_direction(FIXED, FIXED.vertices[1], U_L, HALF),
        lambda: appendix_c.nearby_exposing_direction(FIXED, FIXED.vertices[0], U_L, ZERO),
    ],
    "lem-C.2": [partial(appendix_c.small_slice, FIXED, *at) for at in ((FLAT, HALF), (U_L, ZERO))],
    "lem-C.3": [
        partial(appendix_c.box_of_nearby_maximisers, FIXED, *at)
        for at in ((FLAT, HALF), (U_L, ZERO), (U_L, 1 + HAIR))
    ],
    "lem-C.4": [partial(appendix_c.box_of_no_gain, TREE, TREE.game.learner)],
    "lem-C.5": [partial(appendix_c.box_of_little_loss, FIXED, U_L, e) for e in (ZERO, 1 + HAIR)],
    "thm-C.6": [partial(appendix_c.box_of_strict_gain, m, FIXED, U_L) for m in (FIXED, WORSE)],
    "def-H.1": [lambda: appendix_h.history_of(HEDGE, opt_out().as_game(), np.eye(2))],
    "def-H.5": [
        partial(appendix_h.gains_without_loss, *pair, [CONTRACT])
        for pair in ((HEDGE, BLUM_MANSOUR), (BLUM_MANSOUR, HEDGE))
    ],
    "lem-H.6": [partial(appendix_h.dominating_algorithm, BLUM_MANSOUR, INFORMED.menu, [REGULAR])],
    "cor-H.7": [partial(appendix_h.algorithm_dominating_ftrl, HEDGE, CONTRACT)],
    "cor-H.8": [
        partial(appendix_h.payoff_at_which_rival_loses, BLUM_MANSOUR, g) for g in (TIED, WEAK)
    ],
    "def-H.9": [partial(appendix_h.round_revealing_the_game, HEDGE, *PLAYS)],
    "def-H.10": [partial(appendix_h.dominating_agnostic_rivals, INFORMED, POOL, [REGULAR])],
    "lem-H.11": [partial(appendix_h.dominating_rivals, INFORMED, POOL, [REGULAR])],
    "cor-H.12": [partial(appendix_h.payoff_at_which_agnostic_rival_loses, INFORMED, REGULAR)],
}


@exact("thm-C.6", cases=["one menu is better"], share=0.02, supporting=True)
def the_boxes_of_appendix_c_hold_at_any_scale_and_through_any_tie(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(awkward_games(rng, 3)):
        menu, other, u = any_hull(rng, game), any_hull(rng, game), game.optimizer_payoffs()
        epsilon, value = [ONE, Fraction(1, 9), HAIR][rng.integers(3)], learner_value(menu, u)

        vertex = maximisers(u, menu.vertices)[-1]
        exposing = appendix_c.nearby_exposing_direction(menu, vertex, u, epsilon)
        assert maximisers(exposing, menu.vertices) == [vertex]
        assert reach(appendix_c.Box(exposing, ZERO), u) < epsilon
        depth, top = appendix_c.small_slice(menu, exposing, epsilon)
        falls = {worth(exposing, vertex) - worth(exposing, v) for v in top.vertices}
        assert depth > 0 and falls == ({0, depth} if len(menu.vertices) > 1 else {0})
        near = np.array(vertex)
        steps = (np.array(v) - near for v in menu.vertices if v != vertex)
        ends = (matrix(near - depth * step / (step * exposing).sum()) for step in steps)
        assert top == Hull(game, [vertex, *ends])
        corners = combinations(map(flatten, top.vertices), 2)
        assert all(squared_distance(*pair) <= epsilon**2 for pair in corners)
        box = appendix_c.box_of_nearby_maximisers(menu, exposing, epsilon)
        optimizer = solver.AnyOptimizer(game.shape, box)
        others = [wins for v, wins in optimizer.picks(menu) if v != vertex]
        assert box.centre == exposing and not optimizer.can(z3.Or(others))

        optimizer = solver.AnyOptimizer(game.shape, box := appendix_c.box_of_no_gain(menu, u))
        assert box.centre == u and not optimizer.can(optimizer.learner_value(menu) > real(value))
        box = appendix_c.box_of_little_loss(menu, u, epsilon)
        optimizer = solver.AnyOptimizer(game.shape, box)
        assert reach(box, u) <= epsilon
        assert not optimizer.can(optimizer.learner_value(menu) < real(value - epsilon))
        if meets("one menu is better", value != learner_value(other, u)):
            pair = sorted([menu, other], key=lambda each: -learner_value(each, u))
            box = appendix_c.box_of_strict_gain(pair[0], pair[1], u)
            assert solver.is_always_better(pair[0], pair[1], box)

    # In a wide box, a cell that trails by twice the radius is chosen at some corner.
    u, cells = matrix(np.array([[0, 2], [4, 6]])), pm.cut_out(Game([[3, 1], [2, 0]]), [])
    for radius in in_turn([ZERO, 1 - HAIR, ONE, 2 * ONE, 3 - HAIR, 3 * ONE]):
        corners = np.array(u) + radius * np.reshape([*product((-1, 1), repeat=4)], (-1, 2, 2))
        reached = {learner_value(cells, matrix(corner)) for corner in corners}
        assert reached <= set(appendix_c.possible_values(cells, appendix_c.Box(u, radius)))


@exact("lem-B.1", cases=["it favours the first"], share=0.02, supporting=True)
def a_belief_in_many_optimizers_favours_a_menu_by_however_little(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(awkward_games(rng, 3)):
        first, second = any_hull(rng, game), any_hull(rng, game)
        us = list(map(matrix, awkward_payoffs(rng, game.shape)))
        belief = pm.Belief.of(game, enumerate(us))
        gains = [learner_value(first, u) - learner_value(second, u) for u in us]
        for sign, pair in (1, (first, second)), (-1, (second, first)):
            u = appendix_b.single_optimizer_favouring(*pair, belief)
            if meets("it favours the first", sign * sum(k * g for k, g in enumerate(gains)) > 0):
                assert u and sign * gains[us.index(u)] == max(sign * gain for gain in gains)
            else:
                assert u is None


@exact("thm-4.1", supporting=True)
def a_rival_that_is_no_menu_may_tie_or_win_and_some_games_leave_m_nr_optimal() -> None:
    assert refuses(AssertionError, section_4.dominating_menu, NSR, [FIXED, IDEAL])
    assert refuses(AssertionError, section_4.zero_sum_profile, IDEAL)
    assert refuses(AssertionError, section_4.payoff_defending_constant_action, IDEAL)
    assert refuses(AssertionError, section_4.menu_dominating_no_regret, REGULAR)


@exact("lem-B.1", supporting=True)
def a_belief_is_a_distribution_and_rivals_share_a_game() -> None:
    assert refuses(InputError, pm.design, REGULAR, [(0, U_L), (0, U_L)])
    assert refuses(InputError, pm.design, REGULAR, [(1, U_L), (-HAIR, U_L)])
    assert refuses(InputError, pm.compare, NSR, Hull(TIED, NSR.vertices))
    assert pm.Belief.of(REGULAR, [(1, U_L)] * 200).weights == (Fraction(1, 200),) * 200


class Peeking:
    """It plays evenly, but from some round on shows by a hair how many rows the game has."""

    def __init__(self, game: Game, horizon: int, since: int) -> None:
        self._rows, self._wait = game.m, since

    def strategy(self) -> tuple[float, ...]:
        hair = 2.0**-50 * self._rows * (self._wait <= 0)
        return 0.5, 0.25 + hair, 0.25 - hair

    def observe(self, move: object) -> None:
        self._wait -= 1


@exact("def-H.9", supporting=True)
def the_first_round_that_reveals_the_game_is_found_however_late_or_slight() -> None:
    short, tall = Game([[0, 0, 0]]), Game([[0, 0, 0], [1, 0, 0]])
    plays = (short, np.ones((300, 1))), (tall, np.eye(2)[[0] * 300])
    for since in 0, 7, 299, 300:
        peeking = replace(BLUM_MANSOUR, algorithm=partial(Peeking, since=since))
        found = appendix_h.round_revealing_the_game(peeking, *plays)
        assert found == (since if since < 300 else None)


@exact("def-H.4", supporting=True)
def the_default_rate_is_one_over_root_t_and_any_one_play_can_break_a_bound() -> None:
    run = appendix_h.history_of(HEDGE, Game([[0.5, 0]]), np.ones((3, 1), int))
    assert abs(np.log(run.strategies[1]) @ [1, -1] - 0.5 / 3**0.5) < 1e-12
    assert (run.payoffs == [0.5, 0]).all()
    for verdict, place in product(
        (appendix_h.is_no_regret, appendix_h.is_no_swap_regret), range(6)
    ):
        plays = [(REGULAR, np.eye(2, dtype=int)[[1, int(k != place)]]) for k in range(5)]
        assert verdict(constant(1), plays, lambda *_: 0) == (place == 5)
