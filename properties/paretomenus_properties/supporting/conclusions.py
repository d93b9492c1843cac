"""A statement's conclusions are as tight as it says.

They are true, so only a wrong ingredient can break one. Each row names a function that a statement
calls, and what it is to return instead. At k = 1 that just meets a conclusion, and for any greater
k the conclusion must fail.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np

from paretomenus.learners import Hedge
from paretomenus.learners.informed.appendix_a import APPENDIX_A
from paretomenus.statements import appendix_c as c
from paretomenus.statements import appendix_d, registry, section_3, section_4
from paretomenus.statements import appendix_e as family
from paretomenus.statements import appendix_e_surgery as surgery
from paretomenus.statements import appendix_g as g
from paretomenus.statements import conjecture_4_7 as conjecture
from paretomenus.statements import lecture_linear as linear
from paretomenus.statements import lecture_swap as swap
from paretomenus.statements import lecture_tree_swap as tree_swap
from paretomenus.statements import section_5_ftrl as ftrl
from paretomenus_properties.harness import exact, in_turn
from paretomenus_properties.supporting.lecture_hypotheses import SIMPLEX
from paretomenus_properties.supporting.mean_based_hypotheses import CORNER, FTRL, MOVES, SETTLED, N
from paretomenus_properties.supporting.optimality_statements import EVERYTHING, FIXED, NSR, U_L
from paretomenus_properties.supporting.section_3_hypotheses import A_P, GRIM, MATCHING, TURNS
from paretomenus_properties.supporting.tree_hypotheses import CURVED

E, THIRD, U, LAST = Fraction(1, 100), Fraction(1, 3), CORNER.learner, np.eye(1, 2000, 1999)[0]
Row = tuple["partial[Any]", str, Callable[[Fraction], Any]]


def _tying(k: Fraction) -> object:
    """An optimizer who is as well off as the learner picks φ⁺ from both menus."""
    return U_L if k > 1 else tuple(tuple(-u for u in row) for row in U_L)


def _regret_of(statement: Callable[..., Any], *arguments: object) -> Row:
    """The regret is k times the bound that the statement returns."""
    call = partial(statement, *arguments, lambda *_: np.zeros(3))
    if arguments[0] is SIMPLEX:
        return call, "regret_against", lambda k: k * call().bound
    return call, "play_against", lambda k: SimpleNamespace(payoffs=LAST, swap_regret=k * call()[2])


VALUE = partial(section_3.finite_value, GRIM, GRIM, A_P, E)
BLACKWELL = partial(section_3.play_near_polytope, GRIM, lambda *_: [1, 0], 8)
SPLICED = partial(appendix_d.menu_of_spliced_algorithm, MATCHING, APPENDIX_A[:2], [3, 9], 5)
LOSS, MIX = partial(c.box_of_little_loss, FIXED, U_L, E), partial(family.minimax_mix, U, N.x)
E_9 = partial(surgery.play_with_clear_leaders, CORNER, FTRL, MOVES)
E_14 = partial(surgery.replaced_segment, CORNER, FTRL, MOVES, SETTLED)
E_11, E_12 = partial(surgery.thresholds, U, N.x), partial(surgery.distance_moved, U, N.x, N.x)
E_13 = partial(surgery.segments_after, CORNER, MOVES, 10, 250)
SIZE = partial(tree_swap.branching_and_depth, SIMPLEX, Fraction(1))
ROWS: list[Row] = [
    (VALUE, "value_with_slack", lambda k: GRIM.value(A_P).learner - k * E),
    (VALUE, "value_with_slack", lambda k: lambda _, u, s: {2 * E: 9 + k * E, 4 * E: 9}[s]),
    (BLACKWELL, "Menu.squared_distance", lambda k: k / 4),
    (partial(section_3.play_near_nsr, MATCHING, Hedge, 2, TURNS), "swap_regret", lambda k: 2 * k),
    (partial(section_4.zero_sum_profile, NSR), "payoff", lambda k: 2 * THIRD * k),
    (partial(section_4.payoff_favouring, NSR, EVERYTHING), "better_along", _tying),
    (partial(section_4.payoff_against_high_regret, NSR, EVERYTHING), "payoff_favouring", _tying),
    (partial(section_4.payoff_defending, NSR, EVERYTHING), "payoff_favouring", _tying),
    (partial(section_4.payoff_defending_nsr, EVERYTHING), "payoff_favouring", _tying),
    (partial(conjecture.payoff_defending, CURVED, type(CURVED)()), "swap_regret", lambda k: k == 1),
    (partial(ftrl.ftrl_stays_in_the_menu, FTRL, LAST), "distances_past_facets", lambda k: [(k, 1)]),
    (partial(ftrl.ftrl_reaches_vertices, FTRL, 9), "distances_to_vertices", lambda k: [(k, 1)]),
    (partial(c.small_slice, FIXED, U_L, E), "squared_distance", lambda k: k * E**2),
    (partial(c.box_of_nearby_maximisers, FIXED, U_L, E), "squared_distance", lambda k: k * E**2),
    (partial(c.box_of_no_gain, FIXED, U_L), "possible_values", lambda k: [0, 2 * k]),
    (LOSS, "possible_values", lambda k: [2, 2 - k * E]),
    (LOSS, "largest_difference", lambda k: k * E - E**2 / 12),
    (SPLICED, "squared_hausdorff_distance", lambda k: k * Fraction(18, 25)),
    (partial(family.worst_point_with_swap_regret, CORNER), "swap_regret", lambda k: 1 / k / 24),
    (MIX, "tying_mix", lambda k: (2 * THIRD + 2 * E * k, THIRD - 2 * E * k)),
    (MIX, "tying_mix", lambda k: (2 * THIRD, THIRD * k)),
    (E_9, "is_within_soft_boundaries", lambda k: LAST * float(k) * (720 + 33 * 30)),
    (E_14, "is_within_soft_boundaries", lambda k: LAST * float(k) * 33 * 30),
    *((call, "with_segments_replaced", lambda k: (MOVES, k * 82 * 30)) for call in (E_9, E_14)),
    (partial(surgery.state_steps, U), "difference", lambda k: [2 * E * k]),
    (partial(surgery.state_steps, U), "difference", lambda k: [-2 * E * k]),
    (E_11, "tying_mix", lambda k: [THIRD - 2 * E * k]),
    (E_11, "tying_mix", lambda k: [2 * THIRD + 2 * E * k]),
    (E_12, "difference", lambda k: [k]),
    (E_12, "difference", lambda k: [1 / k / 24]),
    (E_13, "most_segments", lambda k: 18 * k),
    (E_13, "most_segments", lambda k: len(E_13()) / k),
    (partial(g.bound_on_height, Hedge, TURNS, 1), "separating_height", lambda k: -30.5 * k),
    *(_regret_of(each, 3, 2) for each in (swap.hedge_on_every_column, swap.blum_mansour)),
    *(_regret_of(f, SIMPLEX, 2) for f in (swap.cfr_minimises_regret, swap.blum_mansour_on_a_tree)),
    _regret_of(linear.linear_swap_regret, SIMPLEX, 2),
    _regret_of(tree_swap.tree_swap_over_hedge, 3, 2, 2),
    _regret_of(tree_swap.tree_swap_over_cfr, SIMPLEX, 2, 2),
    (SIZE, "cfr_bound", lambda k: k * 48),  # K = 72 and D = 4.
    (SIZE, "log", lambda k: (k - 1e-9) * 5 * (2 + np.log2(9)) / 4),
]


def _false_conclusions(call: "partial[Any]", ingredient: str, value: Any) -> set[str]:
    module, wrong = call.func.__module__, value if callable(value) else lambda *_: value
    with patch(f"{module}.{ingredient}", wrong), patch(f"{module}.conclude") as conclude:
        call()
    return {text for (holds, text), _ in conclude.call_args_list if not holds}


def _declare(statement_id: str, rows: list[Row]) -> None:
    @exact(statement_id, supporting=True)
    def a_conclusion_fails_just_past_its_bound() -> None:
        for call, ingredient, wrong in in_turn(rows):
            at, past = (_false_conclusions(call, ingredient, wrong(k)) for k in (E**0, 1 + E**3))
            assert at < past


for each, functions in registry.reference_functions().items():
    if listed := [row for row in ROWS if row[0].func in functions]:
        _declare(each, listed)
