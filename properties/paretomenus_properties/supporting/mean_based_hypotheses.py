"""What the statements of Section 5 and Appendix E suppose, and the constants of their bounds."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil, floor, isclose, log, sqrt
from typing import Any

from paretomenus import Game, schedule
from paretomenus.exact.linear import unit
from paretomenus.exploitation.certificates import CaseCertificate, PotentialCertificate
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION, perturbed_payoffs
from paretomenus.learners import FollowTheLeader
from paretomenus.learners.ftrl import ENTROPY
from paretomenus.mean_based.states import A, B, C, Stretch
from paretomenus.mean_based.trajectories import Segment, Trajectory
from paretomenus.statements import (
    appendix_e,
    appendix_e_surgery,
    beyond_mean_based,
    section_5,
    section_5_polytope,
)
from paretomenus.statements.appendix_e import is_in_family
from paretomenus.statements.appendix_e_surgery import most_segments, soft_margin
from paretomenus.statements.section_5_ftrl import TunedFTRL, ftrl_tolerances, gain_error
from paretomenus.support.errors import AssumptionError, InputError
from paretomenus_properties.harness import Draw, exact, in_turn, simulated
from paretomenus_properties.strategies.awkward import HAIR
from paretomenus_properties.strategies.boundaries import tour_at, tuned_ftrls
from paretomenus_properties.strategies.games import (
    perturbed_contracts,
)


def refuses(function: Callable[..., object], *arguments: object) -> bool:
    try:
        function(*arguments)
    except (AssumptionError, InputError):
        return True
    return False


@exact("lem-5.9", supporting=True)
def each_lemma_on_trajectories_refuses_what_it_does_not_suppose() -> None:
    """Each input breaks one hypothesis only."""
    u, paper, one = CONTRACT.learner, section_5_polytope, Fraction(1)
    n, y = Segment(unit(2, 0), one, A), Segment(unit(2, 1), one, A)
    path, spiral = Trajectory((n,)), Trajectory((n,), n.x)
    invalid, invalid_spiral, offset = (
        Trajectory((y,)),
        Trajectory((y,), y.x),
        Trajectory((y,), (9 * one, one)),
    )
    from_origin = (
        *(paper.parts_ending_on_boundaries, paper.primitive_decomposition),
        *(appendix_e.no_regret_slacks, appendix_e.value_of_trajectory),
    )
    for lemma in in_turn([*from_origin, paper.alternating_form, paper.form_with_short_runs]):
        assert refuses(lemma, u, invalid) and not refuses(lemma, u, path)
        assert refuses(lemma, u, offset) == (lemma in from_origin)
    for each, turns in product((path, offset, invalid_spiral, spiral), (0, 1)):
        assert refuses(paper.trajectory_near_spiral, u, each, turns) != (each is spiral and turns)
    for result in (
        paper.has_at_most_three_segments,
        paper.polytope_of_fingerprint,
        partial(schedule, horizon=1),
    ):
        assert all(refuses(result, CONTRACT, each) for each in (invalid, invalid_spiral, offset))
        assert not any(refuses(result, CONTRACT, each) for each in (path, spiral))
    assert all(refuses(schedule, CONTRACT, path, *each) for each in [(0,), (1, 0), (1, 1 + HAIR)])

    tie, twins = (Fraction(2, 3), Fraction(1, 3)), Game([(*row[:2], row[1]) for row in u])
    imprimitive = Trajectory((Segment(tie, one, A), Segment(tie, one, B)))
    others = twins, Game([row[:2] for row in u]), Game([*u, u[0]])
    assert all(refuses(paper.has_at_most_three_segments, game, path) for game in others)
    for each in Trajectory((n, replace(y, duration=one / 9))), imprimitive:
        assert refuses(paper.has_at_most_three_segments, CONTRACT, each)
    for game, way, learner in (
        (twins, path, FollowTheLeader),
        (CONTRACT, invalid, FollowTheLeader),
        (CONTRACT, path, TunedFTRL(ENTROPY, 1e-3)),
    ):
        assert refuses(section_5.led_along, game, learner, way, 1000, 1 / 100)

    own, paid = beyond_mean_based, CONTRACT.against(u)
    assert refuses(own.bases_and_walks, Game(u[:1])) and refuses(own.bases_and_walks, others[-1])
    assert all(refuses(own.no_regret_within_a_subset, paid, each, []) for each in ([], [0, 3]))
    assert refuses(
        own.within_the_potential_bound, paid, PotentialCertificate(one, None, (), ()), []
    )
    assert refuses(own.within_the_bound_by_cases, paid, CaseCertificate(one, (), one, ()), [])


@simulated("thm-E.3", supporting=True)
def each_result_on_the_family_refuses_what_it_does_not_suppose() -> None:
    paper, surgery, zero = appendix_e, appendix_e_surgery, Fraction(0)
    inside, outside = (perturbed_payoffs([MAX_PERTURBATION + e, *[zero] * 5]) for e in (zero, HAIR))
    x, ftrl, moves = unit(2, 0), TunedFTRL(ENTROPY, 24), tour_at(Fraction(2, 3)).moves(2000)
    game, other, margin = Game(inside), Game(outside), soft_margin(CONTRACT, ftrl, 2000)
    settled = Stretch("non-crossing", ceil(24 * margin), 2000, A)
    calls: list[tuple[Any, ...]] = [
        (paper.worst_point_with_swap_regret, other),
        (paper.mean_based_polytope, other),
        (paper.ftrl_stays_in_the_menu, other, ftrl, moves),
        (paper.ftrl_reaches_vertices, other, ftrl, 100),
        (paper.menu_dominating_ftrl, other),
        (paper.lead_of_b_when_a_and_c_tie, outside, x),
        (paper.lead_of_b_when_a_and_c_tie, inside, (zero, zero)),
        (paper.lead_of_b_when_a_and_c_tie, inside, (-HAIR, 1)),
        (surgery.play_with_clear_leaders, other, ftrl, moves),
        (surgery.distance_moved, outside, x, x),
        (surgery.distance_moved, inside, x, (-HAIR, 1)),
        (surgery.segments_after, game, moves, 10, 239),
        (surgery.segments_after, game, moves, 10, 2001),
        (surgery.replaced_segment, CONTRACT, ftrl, moves, replace(settled, kind="crossing")),
        (
            surgery.replaced_segment,
            CONTRACT,
            ftrl,
            moves,
            replace(settled, start=settled.start - 1),
        ),
    ]
    for u, epsilon in (outside, ()), (inside, (MAX_PERTURBATION - HAIR,)):
        calls += [(result, u, x, *epsilon) for result in (paper.minimax_mix, surgery.thresholds)]
        calls.append((surgery.state_steps, u, *epsilon))
    for call in in_turn(calls):
        assert refuses(*call)
    assert not any(refuses(surgery.segments_after, game, moves, 10, start) for start in (240, 2000))
    assert not refuses(surgery.replaced_segment, CONTRACT, ftrl, moves, settled)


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


@simulated("thm-E.5", supporting=True)
@simulated("lem-E.13", supporting=True)
def on_the_family_the_bounds_take_the_worse_of_the_two_rows(draw: Draw) -> None:
    """In game (4) the rows are alike, which would hide a wrong choice between them."""
    game, ftrl, horizon = draw(perturbed_contracts()), draw(tuned_ftrls((1, 24))), 10**9
    gaps = [float(row[side] - row[B]) for row in game.learner for side in (A, C)]
    separation, width = -max(sum(gaps[:2]), sum(gaps[2:])), max(map(abs, gaps))
    strays = 1 + 2 / (ftrl.rate(horizon) * separation)
    error = ftrl_tolerances(ftrl, 3, horizon, width).regret + width * strays
    assert -1e-6 <= gain_error(game, ftrl, horizon) * horizon - error <= 1
    growth = 1 + (separation - 2 * 10 / 240) / max(gaps)
    assert most_segments(game, 10, 240, 10**90) == 2 * floor(log(10**90 / 240, growth)) + 3
