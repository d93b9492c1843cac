"""Section 4 and Appendices B, C and H on awkward inputs, and on those that they exclude."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations

import numpy as np
import z3

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import flatten, squared_distance
from paretomenus.exact.smt import real
from paretomenus.games.examples import CONTRACT
from paretomenus.learners import ENTROPY
from paretomenus.menus.menu import Hull
from paretomenus.statements import appendix_b, appendix_c, appendix_h, section_4
from paretomenus.statements.beyond_polytopes import verdict_on_any_polytope
from paretomenus.support.errors import AssumptionError, InputError
from paretomenus_properties.harness import Draw, exact, generator, in_turn, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import learner_value, maximisers, worth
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


def assert_each_raises(error: type[Exception], *calls: Callable[[], object]) -> None:
    for position, call in in_turn(enumerate(calls)):
        try:
            call()
        except error:
            continue
        raise AssertionError(f"call {position} raised no {error.__name__}")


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
def section_4_says_nothing_of_what_its_hypotheses_exclude() -> None:
    paper, (nsr, tied, weak) = section_4, map(pm.no_swap_regret_menu, (REGULAR, TIED, WEAK))
    fixed, everything = always(REGULAR, (1, 0)), pm.cut_out(REGULAR, [])

    def curves(f: list[int], g: list[int]) -> Fraction:
        return paper.direction_favouring([*map(Fraction, f)], [*map(Fraction, g)])

    assert_each_raises(
        AssumptionError,
        *(partial(paper.dominating_menu, menu) for menu in (tied, weak, everything)),
        partial(paper.dominating_menu, Hull(REGULAR, nsr.vertices[1:])),
        partial(paper.improved_by_best_profile, tied),
        partial(paper.zero_sum_profile, weak),
        partial(paper.payoff_favouring, nsr, nsr),
        partial(paper.payoff_favouring, everything, nsr),
        partial(paper.payoff_favouring, nsr, always(REGULAR, (0, 1))),
        partial(curves, [-2, -2, 0], [0, 0, 0]),
        partial(curves, [-2, 0, 0], [0, -1, 0]),
        partial(curves, [0, 1, 0], [-1, 0, 0]),
        partial(curves, [0, 1, 1], [0, 0, 0]),
        partial(curves, [0, 1, 0], [0, 1, 0]),
        partial(paper.payoff_against_high_regret, weak, pm.cut_out(WEAK, [])),
        partial(paper.payoff_against_high_regret, fixed, everything),
        partial(paper.payoff_against_high_regret, always(REGULAR, cells="00"), nsr),
        partial(paper.payoff_defending, tied, pm.cut_out(TIED, [])),
        partial(paper.payoff_defending, always(REGULAR, (0, 1)), nsr),
        partial(paper.payoff_defending, always(REGULAR, (1, 0), cells="01"), fixed),
        *(partial(paper.payoff_defending_constant_action, menu) for menu in (tied, fixed)),
        *(partial(paper.payoff_defending_nsr, m) for m in (nsr, pm.cut_out(WEAK, []))),
        *(partial(paper.threshold_menus, Game(u), HALF, HAIR) for u in ([[1, 0]], [[1], [0]])),
        *(partial(paper.threshold_menus, REGULAR, HALF, level) for level in (ZERO, HALF, ONE)),
        *(partial(paper.threshold_menus, REGULAR, level, HALF) for level in (ZERO, ONE)),
        partial(verdict_on_any_polytope, always(Game([[1, 0]]), (1, 0))),
        partial(verdict_on_any_polytope, always(REGULAR, cells="00")),
    )
    # A rival that is no menu may tie or win, and M_NR is not dominated in every game.
    ideal = always(REGULAR, cells="00")
    assert_each_raises(
        AssertionError,
        partial(paper.dominating_menu, nsr, [fixed, ideal]),
        partial(paper.zero_sum_profile, ideal),
        partial(paper.payoff_defending_constant_action, ideal),
        partial(paper.menu_dominating_no_regret, REGULAR),
    )


@exact("lem-B.1", supporting=True)
def a_belief_is_a_distribution_and_rivals_share_a_game() -> None:
    nsr, u = pm.no_swap_regret_menu(REGULAR), REGULAR.learner
    assert_each_raises(
        InputError,
        partial(pm.design, REGULAR, [(0, u), (0, u)]),
        partial(pm.design, REGULAR, [(1, u), (-HAIR, u)]),
        partial(pm.compare, nsr, Hull(TIED, nsr.vertices)),
    )
    assert pm.Belief.of(REGULAR, [(1, u)] * 200).weights == (Fraction(1, 200),) * 200


@exact("thm-C.6", supporting=True)
def appendix_c_says_nothing_of_what_its_hypotheses_exclude() -> None:
    paper, menu = appendix_c, always(REGULAR, (1, 0))
    u, flat, tree = REGULAR.learner, ((ZERO,) * 2,) * 2, on_a_tree(menu, [0, 1])
    best, worst = menu.vertices
    slicing, boxing = paper.small_slice, paper.box_of_nearby_maximisers
    assert_each_raises(
        AssumptionError,
        partial(paper.nearby_exposing_direction, menu, worst, u, HALF),
        partial(paper.nearby_exposing_direction, menu, best, u, ZERO),
        *(partial(lemma, menu, flat, HALF) for lemma in (slicing, boxing)),
        *(partial(lemma, menu, u, ZERO) for lemma in (slicing, boxing, paper.box_of_little_loss)),
        *(partial(lemma, menu, u, 1 + HAIR) for lemma in (boxing, paper.box_of_little_loss)),
        partial(paper.box_of_strict_gain, menu, menu, u),
        partial(paper.box_of_strict_gain, always(REGULAR, (0, 1)), menu, u),
        partial(paper.box_of_no_gain, tree, tree.game.learner),
    )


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


@exact("lem-H.11", supporting=True)
def appendix_h_says_nothing_of_what_its_hypotheses_exclude() -> None:
    paper, hedge = appendix_h, appendix_h.strictly_mean_based(ENTROPY)
    informed = replace(constant(1), is_game_agnostic=False)
    plays = [(REGULAR, np.eye(2)[[0, 0, last]]) for last in (0, 1)]
    assert_each_raises(
        AssumptionError,
        partial(paper.gains_without_loss, hedge, BLUM_MANSOUR, [CONTRACT]),
        partial(paper.gains_without_loss, BLUM_MANSOUR, hedge, [CONTRACT]),
        partial(paper.dominating_algorithm, BLUM_MANSOUR, constant(0).menu, [REGULAR]),
        partial(paper.algorithm_dominating_ftrl, hedge, CONTRACT),
        *(partial(paper.payoff_at_which_rival_loses, BLUM_MANSOUR, g) for g in (TIED, WEAK)),
        partial(paper.round_revealing_the_game, hedge, *plays),
        partial(paper.dominating_agnostic_rivals, informed, POOL, [REGULAR]),
        partial(paper.dominating_rivals, informed, POOL, [REGULAR]),
        partial(paper.payoff_at_which_agnostic_rival_loses, informed, REGULAR),
    )
    # The rate is 1/√T unless a scale is given.
    played = paper.history_of(hedge, *plays[0]).strategies[1]
    assert abs(np.log(played[0] / played[1]) - 2 / 3**0.5) < 1e-12
