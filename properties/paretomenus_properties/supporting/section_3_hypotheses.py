"""The statements of Section 3 and Appendices D, F, G refuse just what their hypotheses exclude."""

from fractions import Fraction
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
from paretomenus.statements import section_3 as paper
from paretomenus.statements.appendix_d import (
    menu_of_spliced_algorithm,
    play_near_regret_menu,
    tour_at_every_horizon,
)
from paretomenus.statements.appendix_f import zero_regret_parts
from paretomenus.statements.appendix_g import bound_on_height
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import exact
from paretomenus_properties.oracles.refusals import Calls, at_least, just_past, refuses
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
SWITCHING = pm.play_game(GrimTrigger, Game([[0, 0]] * 2), [[0, 1]] * 2 + [[1, 0]] * 3 + [[0, 1]])
"""In `MATCHING` it earns 2 in 6 rounds. A fixed action would earn 3, and a swap 4."""
NO_PROFILES = [as_matrix([row, [0, 0]], "no profile") for row in ((1, HAIR), (1 + HAIR, -HAIR))]
NO_MOVES = [np.array([[1, 0], row]) for row in ([1, 1e-8], [1 - 1e-8, 0], [1 + 1e-8, -1e-8])]
ON_A_TREE = pm.cut_out(Y_FORCED, [])
EDGE = Hull(MATCHING, [A_P, as_matrix([[0, 0], [1, 0]], "BP")])
BENT = Hull(MATCHING, [*EDGE.points, as_matrix([["2/5", "1/10"], ["2/5", "1/10"]], "off it")])
"""Its third vertex is 2/5 from `EDGE` in ℓ₁, and further from both ends."""

OUTSIDE: dict[str, Calls] = {
    "lem-3.1": [
        lambda: paper.finite_value(GRIM, GRIM, ((-1 - HAIR, HAIR),) * 2, HAIR),
        lambda: paper.finite_value(m := Hull(Game([[1 + HAIR, 0]] * 2), [A_P]), m, A_P, HAIR),
        lambda: paper.finite_value(GRIM, Hull(OTHER, GRIM.points), A_P, HAIR),
        *(
            just_past(partial(paper.finite_value, a, b, A_P), distance, distance - HAIR)
            for other, distance in ((BENT, Fraction(2, 5)), (Hull(MATCHING, [A_P]), Fraction(2)))
            for a, b in ((EDGE, other), (other, EDGE))
        ),
    ],
    "def-3.2": [lambda: paper.menu_dominates(GRIM, Hull(OTHER, GRIM.points))],
    "thm-3.3": [
        lambda: paper.unanswerable_strategy(BOTH),
        lambda: paper.play_on_request(ONE_POINT, BOTH.points[0], 9),
        lambda: paper.play_on_request(UNANSWERED, UNANSWERED.points[0], 9),
        lambda: paper.play_on_request(GRIM, BARELY_OUT, 9),
        lambda: paper.play_on_request(ON_A_TREE, ON_A_TREE.vertices[0], 9),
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
        lambda: paper.play_near_polytope(ON_A_TREE, lambda *_: [1, 0], 9),
        lambda: ResponseBased(MATCHING, 9, UNANSWERED),
    ],
    "lem-3.5": [
        lambda: paper.play_in_larger_set(BOTH, BOTH, BOTH.points[0], lambda *_: [1], 9),
        lambda: paper.play_in_larger_set(GRIM, ALWAYS_Q, A_P, lambda *_: [1, 0], 9),
        lambda: paper.play_in_larger_set(UNANSWERED, GRIM, A_P, lambda *_: [1, 0], 9),
        lambda: paper.play_in_larger_set(ON_A_TREE, ON_A_TREE, A_P, lambda *_: [1, 0], 9),
        lambda: pm.handshake_moves(POINT, [[1, 0]], 9),
        lambda: pm.handshake_moves(X_FORCED, [[1, 0], [1, 0]], 9),
    ],
    "lem-3.7": [partial(paper.best_response_parts, A_P, each) for each in NO_PROFILES],
    "lem-3.8": [
        at_least(1 / 2, lambda bound: paper.steered_to_vertex(MATCHING, EVEN, A_P, bound, 8)),
        lambda: paper.steering_to(X_FORCED, A_P, 1),
        lambda: paper.steered_to_vertex(WEAK, Hedge, WEAK_VERTEX, 2, 9),
        lambda: paper.steered_to_vertex(MATCHING, Hedge, INNER, 2, 9),
        lambda: paper.steering_to(WEAK, A_MIDDLE, 1),
    ],
    "thm-3.9": [
        lambda: paper.tour_of_nsr(WEAK, Hedge, 2, 9),
        at_least(1 / 2, lambda bound: paper.tour_of_nsr(MATCHING, EVEN, bound, 8)),
        at_least(15 / 16, lambda b: paper.play_near_nsr(MATCHING, FollowTheLeader, b, TURNS)),
        lambda: paper.play_near_nsr(Y_FORCED, Hedge, 2, TURNS),
        *(partial(paper.play_near_nsr, MATCHING, Hedge, 2, moves) for moves in NO_MOVES),
    ],
    "thm-D.1": [lambda: menu_of_spliced_algorithm(MATCHING, APPENDIX_A[:3], [2, 8, 4], 2)],
    "lem-D.2": [
        at_least(1 / 6, partial(play_near_regret_menu, MATCHING, SWITCHING, swaps=False)),
        at_least(2 / 6, partial(play_near_regret_menu, MATCHING, SWITCHING, swaps=True)),
        lambda: play_near_regret_menu(Y_FORCED, SWITCHING, 2, swaps=False),
    ],
    "cor-D.3": [
        lambda: tour_at_every_horizon(WEAK, Hedge, {9: 2}),
        at_least(1 / 2, lambda bound: tour_at_every_horizon(MATCHING, EVEN, {4: 1, 8: bound})),
    ],
    "lem-F.1": [
        lambda: zero_regret_parts(Y_FORCED, A_P),
        *(partial(zero_regret_parts, MATCHING, each) for each in NO_PROFILES),
    ],
    "lem-G.1": [at_least(1 / 3, partial(bound_on_height, EVEN, np.tile([1.0, 0], (8, 1))))],
}


@exact("thm-3.3", supporting=True)
def an_undecided_polytope_does_not_pass_for_a_menu() -> None:
    assert refuses(TimeoutError, paper.unanswerable_strategy, pm.cut_out(MATCHING, SYMMETRIC), 0)
