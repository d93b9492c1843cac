"""What the statements of Section 5 and Appendix E suppose, and the constants of their bounds."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import floor, isclose, log, sqrt

import numpy as np

from paretomenus import Game, schedule
from paretomenus.exact.linear import Vector, unit
from paretomenus.exploitation.certificates import CaseCertificate, PotentialCertificate
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION, perturbed_payoffs
from paretomenus.learners import FollowTheLeader
from paretomenus.learners.ftrl import ENTROPY
from paretomenus.mean_based.states import A, B, C, Stretch
from paretomenus.mean_based.trajectories import Segment, Trajectory
from paretomenus.statements import appendix_e as family
from paretomenus.statements import appendix_e_surgery as surgery
from paretomenus.statements import beyond_mean_based as own
from paretomenus.statements import section_5
from paretomenus.statements import section_5_polytope as polytope
from paretomenus.statements.appendix_e import is_in_family
from paretomenus.statements.appendix_e_surgery import most_segments, soft_margin
from paretomenus.statements.section_5_ftrl import TunedFTRL
from paretomenus.support.errors import InputError
from paretomenus_properties.harness import Draw, exact, in_turn, simulated
from paretomenus_properties.oracles.refusals import Calls, just_past, refuses
from paretomenus_properties.strategies.awkward import HAIR
from paretomenus_properties.strategies.boundaries import tour_at
from paretomenus_properties.strategies.games import perturbed_contracts

U, ZERO, ONE = CONTRACT.learner, Fraction(0), Fraction(1)
N, Y = (Segment(unit(2, i), ONE, A) for i in range(2))
PATH, SPIRAL, OFFSET = Trajectory((N,)), Trajectory((N,), N.x), Trajectory((Y,), (9 * ONE, ONE))
INVALID, INVALID_SPIRAL = Trajectory((Y,)), Trajectory((Y,), Y.x)
IMPROPER = Trajectory((N, replace(Y, duration=ONE / 9)))
IMPRIMITIVE = Trajectory(tuple(Segment((2 * ONE / 3, ONE / 3), ONE, b) for b in (A, B)))
TWINS, TALL, PAID = Game([(*row[:2], row[1]) for row in U]), Game([*U, U[0]]), CONTRACT.against(U)

CORNER, BEYOND = (Game(perturbed_payoffs([MAX_PERTURBATION + e, *[ZERO] * 5])) for e in (0, HAIR))
FTRL, MOVES = TunedFTRL(ENTROPY, 24), tour_at(Fraction(2, 3)).moves(2000)
REPLACED = partial(surgery.replaced_segment, CONTRACT, FTRL)
SETTLED = Stretch("non-crossing", 24 * 30, 2000, A)
"""At this horizon f(T) is 30."""


def _of_paths(
    result: Callable[..., object], first: object, *refused: Trajectory[Fraction]
) -> Calls:
    """It takes `PATH`, and each of these breaks one hypothesis only."""
    return [just_past(partial(result, first), PATH, each) for each in (INVALID, *refused)]


def _of_family(result: Callable[..., object], *x: Vector) -> Calls:
    """No ε widens the family, and a smaller one narrows it."""
    epsilons = (BEYOND,), (BEYOND, ONE), (CORNER, MAX_PERTURBATION - HAIR)
    calls: Calls = [partial(result, game.learner, *x, *epsilon) for game, *epsilon in epsilons]
    return calls + [partial(result, CORNER.learner, (ONE, HAIR)) for _ in x]


OUTSIDE: dict[str, Calls] = {
    "lem-5.2": [
        lambda: section_5.led_along(TWINS, FollowTheLeader, PATH, 1000, 1 / 100),
        lambda: section_5.led_along(CONTRACT, FollowTheLeader, INVALID, 1000, 1 / 100),
        lambda: section_5.led_along(CONTRACT, TunedFTRL(ENTROPY, 1e-3), PATH, 1000, 1 / 100),
    ],
    "lem-5.4": [just_past(partial(polytope.alternating_form, U), OFFSET, INVALID)],
    "lem-5.5": [just_past(partial(polytope.form_with_short_runs, U), OFFSET, INVALID)],
    "lem-5.6": _of_paths(polytope.parts_ending_on_boundaries, U, OFFSET),
    "lem-5.7": [
        just_past(partial(polytope.trajectory_near_spiral, U, SPIRAL), 1, 0),
        *(
            partial(polytope.trajectory_near_spiral, U, p, 1)
            for p in (PATH, OFFSET, INVALID_SPIRAL)
        ),
    ],
    "lem-5.8": _of_paths(polytope.primitive_decomposition, U, OFFSET),
    "lem-5.9": [
        *_of_paths(polytope.has_at_most_three_segments, CONTRACT, OFFSET, IMPROPER, IMPRIMITIVE),
        just_past(partial(polytope.has_at_most_three_segments, CONTRACT), SPIRAL, INVALID_SPIRAL),
        *(
            partial(polytope.has_at_most_three_segments, game, PATH)
            for game in (TWINS, TALL, Game([row[:2] for row in U]))
        ),
    ],
    "lem-5.10": _of_paths(polytope.polytope_of_fingerprint, CONTRACT, OFFSET, INVALID_SPIRAL),
    "cor-E.1": _of_paths(family.no_regret_slacks, U, OFFSET),
    "lem-E.2": _of_paths(family.value_of_trajectory, U, OFFSET),
    "thm-E.3": [partial(family.worst_point_with_swap_regret, BEYOND)],
    "thm-E.4": [partial(family.mean_based_polytope, BEYOND)],
    "thm-E.5": [
        partial(family.ftrl_stays_in_the_menu, BEYOND, FTRL, MOVES),
        partial(family.ftrl_reaches_vertices, BEYOND, FTRL, 100),
    ],
    "cor-E.6": [partial(family.menu_dominating_ftrl, BEYOND)],
    "claim-E.7": _of_family(family.minimax_mix, N.x),
    "obs-E.8": [
        partial(family.lead_of_b_when_a_and_c_tie, game.learner, played)
        for game, played in ((BEYOND, N.x), (CORNER, (ZERO, ZERO)), (CORNER, (-HAIR, ONE)))
    ],
    "lem-E.9": [partial(surgery.play_with_clear_leaders, BEYOND, FTRL, MOVES)],
    "obs-E.10": _of_family(surgery.state_steps),
    "obs-E.11": _of_family(surgery.thresholds, N.x),
    "lem-E.12": [
        partial(surgery.distance_moved, BEYOND.learner, N.x, N.x),
        partial(surgery.distance_moved, CORNER.learner, N.x, (-HAIR, ONE)),
    ],
    "lem-E.13": [
        just_past(partial(surgery.segments_after, CORNER, MOVES, 10), 240, 239),
        just_past(partial(surgery.segments_after, CORNER, MOVES, 10), 2000, 2001),
        partial(surgery.segments_after, BEYOND, MOVES, 10, 240),
        partial(surgery.segments_after, CORNER, MOVES, 0, 240),
    ],
    "lem-E.14": [
        just_past(partial(REPLACED, MOVES), SETTLED, replace(SETTLED, start=SETTLED.start - 1)),
        partial(REPLACED, MOVES, replace(SETTLED, kind="crossing")),
        *(partial(REPLACED, MOVES, replace(SETTLED, side=side)) for side in (B, C)),
        partial(REPLACED, np.vstack([MOVES[:720], np.eye(2)[[1] * 720 + [0] * 560]]), SETTLED),
    ],
    "own-two-actions": [partial(own.bases_and_walks, game) for game in (Game(U[:1]), TALL)],
    "own-subsets": [
        partial(own.no_regret_within_a_subset, PAID, s, []) for s in ([], [0, 3], [-1])
    ],
    "own-potential": [
        lambda: own.within_the_potential_bound(PAID, PotentialCertificate(ONE, None, (), ()), [])
    ],
    "own-cases": [
        lambda: own.within_the_bound_by_cases(PAID, CaseCertificate(ONE, (), ONE, ()), [])
    ],
}


@exact("lem-5.9", supporting=True)
def only_a_valid_path_or_spiral_is_scheduled_or_counts_as_a_part() -> None:
    for path in in_turn([INVALID, INVALID_SPIRAL, OFFSET, PATH, SPIRAL]):
        assert refuses(InputError, schedule, CONTRACT, path, 1) != (path in (PATH, SPIRAL))
    for arguments in (0,), (1, 0), (1, 1 + HAIR):
        assert refuses(InputError, schedule, CONTRACT, PATH, *arguments)
    for parts in [(ONE, PATH), (ZERO, PATH)], [(ONE, replace(PATH, start=Y.x))], [(ONE, IMPROPER)]:
        assert not polytope.is_average_of(U, PATH, parts)


@exact("obs-E.11", share=0.2, supporting=True)
def in_each_game_of_the_family_the_ties_and_leads_are_its_own(draw: Draw) -> None:
    u = draw(perturbed_contracts()).learner
    q, middle, p = (
        (u[1][k] - u[1][j]) / (u[1][k] - u[1][j] + u[0][j] - u[0][k])
        for j, k in ((B, C), (A, C), (A, B))
    )
    at_middle = [middle * at_n + (1 - middle) * at_y for at_n, at_y in zip(*u, strict=True)]
    for share, hair in in_turn(product((q, middle, p), (-HAIR, ZERO, HAIR))):
        x = share + hair, 1 - share - hair
        assert surgery.thresholds(u, x) == (q, p) and family.minimax_mix(u, x) == (p, 1 - p)
        assert (
            family.lead_of_b_when_a_and_c_tie(u, (5 * x[0], 5 * x[1]))
            == at_middle[B] - at_middle[A]
        )
    moved = sum(abs(7 * (u[1][j] - u[1][C])) for j in (A, B))
    assert surgery.distance_moved(u, (90 * ONE, ONE), (ZERO, 7 * ONE)) == moved
    assert surgery.state_steps(u) == [(a - c, b - c) for a, b, c in u]


@exact("own-subsets", supporting=True)
def there_is_a_half_space_for_each_member_in_order_and_one_for_the_idle_cells() -> None:
    """The last action loses to the first in the second row alone."""
    game = Game([[2, 0, 2], [1, 3, 0]])
    *paces, busy = own.no_regret_within_a_subset(game, [2, 0, 1, 0], [])
    assert paces == [
        tuple(tuple(u - row[k] for u in row) for row in game.learner) for k in range(3)
    ]
    assert np.array_equal(np.array(busy), [[0, 0, 0], [0, 0, -1]])


@exact("thm-E.3", share=0.2, supporting=True)
def the_family_ends_where_its_definition_says(draw: Draw) -> None:
    u, hair = draw(perturbed_contracts()).learner, HAIR
    assert is_in_family(u) and not is_in_family(CONTRACT.learner) and not is_in_family(u[:1])
    assert not is_in_family(u * 2) and not is_in_family(tuple(row * 2 for row in u))
    shifts = -hair, Fraction(0), MAX_PERTURBATION, MAX_PERTURBATION + hair
    for i, j, shift in product(range(2), range(3), shifts):
        rows = [list(row) for row in u]
        rows[i][j] = CONTRACT.learner[i][j] + shift
        is_within = 0 <= shift <= MAX_PERTURBATION and rows[0][A] > rows[1][A]
        assert is_in_family(tuple(map(tuple, rows))) == is_within


@simulated("lem-E.9", supporting=True)
def the_margin_is_the_greatest_of_the_tolerances() -> None:
    """In game (4), A and C differ from B by at most 1/3 a round."""
    for scale, horizon in (1, 10**6), (100, 10**6), (24, 100):
        rate = scale / sqrt(horizon)
        zeta, regret = 2 * log(rate * horizon) / rate, log(3) / rate + rate * horizon / 72
        margin = soft_margin(CONTRACT, TunedFTRL(ENTROPY, scale), horizon)
        assert isclose(margin, max(zeta, regret, 30))


@simulated("lem-E.13", supporting=True)
def on_the_family_the_bound_takes_the_worse_of_the_two_rows(draw: Draw) -> None:
    """In game (4) the rows are alike, which would hide a wrong choice between them."""
    game = draw(perturbed_contracts())
    gaps = [float(row[side] - row[B]) for row in game.learner for side in (A, C)]
    separation = -max(sum(gaps[:2]), sum(gaps[2:]))
    growth = 1 + (separation - 2 * 10 / 240) / max(gaps)
    assert most_segments(game, 10, 240, 10**90) == 2 * floor(log(10**90 / 240, growth)) + 3
