"""The statements of Section 3 and Appendices D and G refuse just what their hypotheses exclude."""

from collections.abc import Callable
from functools import partial

import numpy as np

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import combine_matrices
from paretomenus.exact.numbers import as_matrix
from paretomenus.learners import FollowTheLeader, Hedge
from paretomenus.learners.informed.appendix_a import APPENDIX_A, AlwaysQ, GrimTrigger
from paretomenus.learners.informed.response_based import ResponseBased
from paretomenus.menus.menu import Hull
from paretomenus.statements import registry
from paretomenus.statements import section_3 as paper
from paretomenus.statements.appendix_d import (
    menu_of_spliced_algorithm,
    play_near_regret_menu,
    tour_at_every_horizon,
)
from paretomenus.statements.appendix_g import bound_on_height
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import exact
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import HAIR
from paretomenus_properties.strategies.global_algorithms import Constant

MATCHING, OTHER, POINT = Game([[1, 0], [0, 1]]), Game([[1, 0], [HAIR, 1]]), Game([[1, 0]])
WEAK = Game([[1, 0, "1/2"], [0, 1, "1/2"]])
FORCED = StrategyPolytope((0, 0), (1, 1))
"""It has two sequences, and one pure strategy."""
X_FORCED = Game(MATCHING.learner, spaces=(FORCED, Simplex(2)))
Y_FORCED = Game(MATCHING.learner, spaces=(Simplex(2), FORCED))

A_P = as_matrix([[1, 0], [0, 0]], "AP")
A_MIDDLE = as_matrix([[0, 0, 1], [0, 0, 0]], "the weakly dominated action")
WEAK_VERTEX = as_matrix([[1, 0, 0], [0, 0, 0]], "a vertex of M_NSR")
INNER = as_matrix([["2/3", 0], ["1/3", 0]], "a point of M_NSR that is no vertex")
GRIM, ALWAYS_Q = GrimTrigger.asymptotic_menu(MATCHING), AlwaysQ.asymptotic_menu(MATCHING)
BARELY_OUT = combine_matrices([HAIR, 1 - HAIR], [A_P, GRIM.points[0]])
UNANSWERED, BOTH = Hull(MATCHING, ALWAYS_Q.points[:1]), pm.hull(POINT, [[[1, 0]], [[0, 1]]])
ONE_POINT = Hull(POINT, BOTH.points[:1])
SYMMETRIC = [[0, 1], [-1, 0]], [[0, -1], [1, 0]]
"""These half-spaces give a menu, but no cheap certificate shows it."""

EVEN = partial(Constant, action=None)
"""In `MATCHING` its regret and swap regret are 1/2 a round against a pure x."""
TURNS = np.array([[0.25, 0.75], *np.tile(np.identity(2), (4, 1))][:8])
"""The leader is always a step behind. It earns 1/4 in 8 rounds, and a swap would earn 31/4."""
SWITCHING = pm.play_game(GrimTrigger, MATCHING, [[0, 1]] * 2 + [[1, 0]] * 3 + [[0, 1]])
"""It earns 2 in 6 rounds. A fixed action would earn 3, and a swap 4."""

OUTSIDE: dict[str, list[Callable[[], object]]] = {
    "lem-3.1": [
        lambda: paper.finite_value(GRIM, GRIM, ((-1 - HAIR, HAIR),) * 2, HAIR),
        lambda: paper.finite_value(GRIM, Hull(Game([[1 + HAIR, 0]] * 2), [A_P]), A_P, HAIR),
    ],
    "def-3.2": [lambda: paper.menu_dominates(GRIM, Hull(OTHER, GRIM.points))],
    "thm-3.3": [
        lambda: paper.unanswerable_strategy(BOTH),
        lambda: paper.play_on_request(ONE_POINT, BOTH.points[0], 9),
        lambda: paper.play_on_request(UNANSWERED, UNANSWERED.points[0], 9),
        lambda: paper.play_on_request(GRIM, BARELY_OUT, 9),
        lambda: pm.learner_for(UNANSWERED),
        lambda: pm.learner_for(BOTH),
        lambda: pm.learner_for(pm.cut_out(X_FORCED, [])),
        lambda: pm.learner_for(pm.cut_out(MATCHING, SYMMETRIC), seconds=0),
        lambda: pm.learner_for(GRIM)(OTHER, 9),
        lambda: pm.learner_for(GRIM)(Y_FORCED, 9),
        lambda: pm.learner_for(ONE_POINT)(Game([[0, 1]]), 9),
    ],
    "lem-3.4": [
        lambda: paper.play_near_polytope(UNANSWERED, lambda *_: [1, 0], 9),
        lambda: ResponseBased(MATCHING, 9, UNANSWERED),
    ],
    "lem-3.5": [
        lambda: paper.play_in_larger_set(BOTH, BOTH, BOTH.points[0], lambda *_: [1], 9),
        lambda: paper.play_in_larger_set(GRIM, ALWAYS_Q, A_P, lambda *_: [1, 0], 9),
        lambda: paper.play_in_larger_set(UNANSWERED, GRIM, A_P, lambda *_: [1, 0], 9),
        lambda: pm.handshake_moves(POINT, [[1, 0]], 9),
        lambda: pm.handshake_moves(X_FORCED, [[1, 0], [1, 0]], 9),
    ],
    "lem-3.8": [
        lambda: paper.steered_to_vertex(WEAK, Hedge, WEAK_VERTEX, 2, 9),
        lambda: paper.steered_to_vertex(MATCHING, Hedge, INNER, 2, 9),
        lambda: paper.steering_to(WEAK, A_MIDDLE, 1),
    ],
    "thm-3.9": [lambda: paper.tour_of_nsr(WEAK, Hedge, 2, 9)],
    "thm-D.1": [lambda: menu_of_spliced_algorithm(MATCHING, APPENDIX_A[:3], [2, 8, 4], 2)],
    "cor-D.3": [lambda: tour_at_every_horizon(WEAK, Hedge, {9: 2})],
}
LEAST_BOUNDS: dict[str, list[tuple[Callable[[float], object], float]]] = {
    "lem-3.8": [(lambda bound: paper.steered_to_vertex(MATCHING, EVEN, A_P, bound, 8), 1 / 2)],
    "thm-3.9": [
        (lambda bound: paper.tour_of_nsr(MATCHING, EVEN, bound, 8), 1 / 2),
        (lambda bound: paper.play_near_nsr(MATCHING, FollowTheLeader, bound, TURNS), 15 / 16),
    ],
    "lem-D.2": [
        (lambda bound: play_near_regret_menu(MATCHING, SWITCHING, bound, swaps=False), 1 / 6),
        (lambda bound: play_near_regret_menu(MATCHING, SWITCHING, bound, swaps=True), 2 / 6),
    ],
    "cor-D.3": [(lambda bound: tour_at_every_horizon(MATCHING, EVEN, {4: 1, 8: bound}), 1 / 2)],
    "lem-G.1": [(lambda gamma: bound_on_height(EVEN, np.tile([1.0, 0], (8, 1)), gamma), 1 / 3)],
}
"""Each call, with the least bound on its learner that meets the hypothesis."""


def _declare(statement_id: str) -> None:
    @exact(statement_id, supporting=True)
    def the_hypotheses_reach_just_as_far_as_stated() -> None:
        for call in OUTSIDE.get(statement_id, []):
            assert refuses(pm.AssumptionError, call), f"line {call.__code__.co_firstlineno}"
        for bounded, least in LEAST_BOUNDS.get(statement_id, []):
            refused = [refuses(pm.AssumptionError, bounded, least * k) for k in (0.999, 1)]
            assert refused == [True, False], f"line {bounded.__code__.co_firstlineno}"


for each in OUTSIDE | LEAST_BOUNDS:
    _declare(each)


@exact("thm-3.3", supporting=True)
def nothing_false_missing_or_undecided_passes_for_a_conclusion() -> None:
    for false in False, None, np.False_, 0, ():
        assert refuses(pm.AssumptionError, registry.suppose, false, "it holds")
        assert refuses(AssertionError, registry.conclude, false, "it holds")
    assert refuses(AssertionError, registry.exists, None, "there is one")
    assert registry.exists(0, "there is one") == 0
    assert refuses(TimeoutError, paper.unanswerable_strategy, pm.cut_out(MATCHING, SYMMETRIC), 0)
