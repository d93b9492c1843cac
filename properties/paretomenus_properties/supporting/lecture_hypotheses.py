"""The lecture's statements refuse an input that lies just outside one of their hypotheses."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import cycle, product
from math import log, sqrt

import numpy as np

from paretomenus import NormalFormGame, TreeProblem
from paretomenus.deviations.mediators import LinearMaps
from paretomenus.deviations.swap import AllMaps
from paretomenus.games.bundled import chicken
from paretomenus.learners import Hedge
from paretomenus.statements import (
    lecture_equilibria,
    lecture_linear,
    lecture_nonlinear,
    lecture_summary,
    lecture_swap,
    lecture_tree_swap,
)
from paretomenus.statements.lecture_equilibria import all_maps
from paretomenus.statements.lecture_runs import Adversary
from paretomenus_properties.oracles.maps import cube, fractions, trigger_matrices
from paretomenus_properties.oracles.refusals import Calls, just_past
from paretomenus_properties.strategies.awkward import HAIR

ONE, OVER, NEAR = Fraction(1), 1 + HAIR, 1 + 1e-8
CUBE = cube(2)
SIMPLEX, FORCED = TreeProblem.simplex(2), TreeProblem([0, 1], [2, 1])
IDENTITY, CONSTANTS = fractions(np.eye(3)), trigger_matrices(CUBE, [0])
LEAVING = fractions([[1, 0, 0], [0, OVER, 0], [0, 1 - OVER, 1]])
"""It keeps one pure strategy in the hull, and gives the other a negative entry."""


def _paying(*utilities: float, turn: int = 1) -> Adversary:
    """It pays this in one of every three rounds, and otherwise nothing."""
    rounds = cycle(range(3))
    return lambda *_: np.array(utilities, float) * (next(rounds) == turn)


def _too_large(stated: Callable[[Adversary], object], size: int = 0) -> Calls:
    """One reward is just above 1, or just below −1. On the tree, no single utility is."""
    vectors = np.eye(size) if size else CUBE.pure_strategies[[0, 2, 3]] / 3
    scaled = product(enumerate(vectors), (NEAR, -NEAR))
    return [partial(stated, _paying(*scale * u, turn=turn)) for (turn, u), scale in scaled]


def _over_constants(copies: int, epsilon: float, adversary: Adversary) -> object:
    listed = CONSTANTS.repeat(copies, axis=0)
    return lecture_summary.hedge_over_listed_maps(CUBE, listed, epsilon, 3, adversary)


def _too_wide_on_the_dag() -> object:
    u = LinearMaps(SIMPLEX).gains(SIMPLEX.uniform(), np.array([0, NEAR, -1]))
    return lecture_linear.cfr_on_the_utc_dag(SIMPLEX, 3, _paying(*u))


OUTSIDE: dict[str, Calls] = {
    "phi-cce-from-regret": [
        partial(lecture_equilibria.no_regret_play_nears_a_cce, NormalFormGame.from_arrays(*u), 1)
        for u in ([[OVER, 0]], [[-OVER, 0]], [[[0, 0]], [[0, OVER]]])
    ],
    "phi-chicken": [
        partial(lecture_equilibria.gains_in_chicken, list(fractions(joint)))
        for joint in ([OVER, 0, 0, 0], [1 / OVER, 0, 0, 0], [OVER, 1 - OVER, 0, 0])
    ],
    "phi-special-cases": [
        partial(
            lecture_equilibria.is_phi_equilibrium, chicken(), {(0, 1): OVER, (1, 1): p}, all_maps
        )
        for p in (0 * ONE, -HAIR)
    ],
    "phi-ggm": [
        partial(lecture_swap.parts_of_regret, [[ONE]], [[[ONE]]] * a, [[ONE]] * b, [[ONE]] * c)
        for a, b, c in ((1, 2, 2), (2, 2, 1))
    ],
    "phi-lower-bound": [
        partial(lecture_tree_swap.regrets_against_coin_flips, {(): (ONE, HAIR)}, 1)
    ],
    "phi-stochastic-matrices": [
        partial(lecture_swap.stochastic_matrix_as_a_strategy, columns)
        for columns in ([[OVER]], [[ONE, 0 * ONE]], [[ONE, 0 * ONE], [OVER, 1 - OVER]])
    ],
    "phi-swap-via-cfr": _too_large(partial(lecture_swap.hedge_on_every_column, 3, 3), 3),
    "phi-blum-mansour": _too_large(partial(lecture_swap.blum_mansour, 3, 3), 3),
    "phi-cfr": [
        *_too_large(partial(lecture_swap.cfr_minimises_regret, CUBE, 3)),
        partial(lecture_swap.cfr_minimises_regret, FORCED, 1, _paying(0, 0, 0, 0)),
    ],
    "phi-tree-blum-mansour": _too_large(partial(lecture_swap.blum_mansour_on_a_tree, CUBE, 3)),
    "phi-fixed-point-lp": [partial(lecture_linear.fixed_point_by_program, SIMPLEX, LEAVING)],
    "phi-power-iteration": [
        partial(lecture_linear.nearly_fixed_point, SIMPLEX, matrix, fractions(x), 2)
        for matrix, x in ((LEAVING, [1, 0, 1]), (IDENTITY, [1, 0, OVER]))
    ],
    "phi-affine-cube": [
        partial(lecture_linear.as_one_query, c, slopes)
        for c, slopes in ((HAIR, [ONE]), (-HAIR, [ONE]), (ONE / 2, [ONE / 2, -ONE / 4, -OVER / 4]))
    ],
    "phi-utc-equals-linear": [
        partial(lecture_linear.utc_deviation_as_good_as, SIMPLEX, LEAVING, IDENTITY[1:])
    ],
    "phi-dag-regret": [_too_wide_on_the_dag],
    "phi-linear-regret": _too_large(partial(lecture_linear.linear_swap_regret, CUBE, 3)),
    "phi-ggm-expected": [
        *_too_large(partial(lecture_nonlinear.ggm_with_expected_fixed_points, AllMaps(CUBE, 2), 3)),
        partial(
            lecture_nonlinear.ggm_with_expected_fixed_points, AllMaps(SIMPLEX), 1, _paying(0, 0, 0)
        ),
    ],
    "phi-degree-k": [partial(lecture_nonlinear.low_degree_regret, SIMPLEX, 0, 1, _paying(0, 0, 0))],
    "phi-treeswap-horizon": [
        partial(lecture_tree_swap.levels_of_tree_swap, Hedge, 2, 2, np.zeros((rounds, 2)))
        for rounds in (3, 5, 8)
    ],
    "phi-treeswap-bound": _too_large(partial(lecture_tree_swap.tree_swap_over_hedge, 3, 3, 1), 3),
    "phi-treeswap-rate": [
        *_too_large(partial(lecture_tree_swap.tree_swap_over_cfr, CUBE, 3, 1)),
        *(partial(lecture_tree_swap.branching_and_depth, SIMPLEX, e) for e in (0 * ONE, OVER)),
        partial(lecture_tree_swap.branching_and_depth, FORCED, ONE),
    ],
    "phi-table-rates": [
        *_too_large(partial(_over_constants, 1, 1)),
        partial(
            lecture_summary.hedge_over_listed_maps,
            SIMPLEX,
            np.array([IDENTITY, LEAVING]),
            1,
            3,
            _paying(0, 0, 0),
        ),
        partial(_over_constants, 1, -1, _paying(*[0] * 5)),
        partial(_over_constants, 1, 0.961, _paying(*[0] * 5)),  # Three rounds need ε² ≥ (ln 16)/3.
        just_past(lambda e: _over_constants(2, e, _paying(*[0] * 5)), sqrt(2 * log(8) / 3), 1.177),
        partial(_over_constants, 41, 2, _paying(*[0] * 5)),  # That is 164 maps, and n·2ⁿ is 160.
    ],
}
