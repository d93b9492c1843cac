"""Properties of Appendices E.1 to E.3, and of the geometry of family (5)."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import z3
from hypothesis import strategies as st

from paretomenus.exact.linear import flatten, total
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION
from paretomenus.games.values import zero_sum
from paretomenus.learners import Hedge
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.mean_based.states import A, B, C
from paretomenus.statements.appendix_e import (
    lead_of_b_when_a_and_c_tie,
    minimax_mix,
    no_regret_slacks,
    response_thresholds,
    state_steps,
    step_lengths,
    value_from_final_state,
)
from paretomenus_properties.harness import Draw, counterexample, exact, meets
from paretomenus_properties.oracles.brute_force import gain_from, regret_by_maps
from paretomenus_properties.oracles.simulation import ROUNDING
from paretomenus_properties.oracles.trajectories import leaders, profile_of
from paretomenus_properties.oracles.unknowns import AnyPerturbedContract, is_near
from paretomenus_properties.strategies.games import (
    contested_games,
    distributions,
    games,
    perturbed_contracts,
)
from paretomenus_properties.strategies.trajectories import trajectories

THIRD, LEEWAY = Fraction(1, 3), Fraction(1, 50)


@exact("cor-E.1", cases=["the response changes", "M_MB is known"])
def trajectories_and_vertices_meet_the_no_regret_constraints(draw: Draw) -> None:
    game = draw(perturbed_contracts() | contested_games() | games())
    trajectory = draw(trajectories(game))
    reached, slacks = profile_of(trajectory, game.n), no_regret_slacks(game.learner, trajectory)
    for j, slack in enumerate(slacks):
        assert slack == -gain_from([j] * game.n, game.learner, reached) >= 0
    meets("the response changes", len(set(trajectory.fingerprint)) > 1)
    if meets("M_MB is known", game.m <= 2):
        assert all(regret_by_maps(game.learner, v) <= 0 for v in mean_based_menu(game).vertices)


@exact("lem-E.2", cases=["the response changes twice", "a segment keeps to a tie"], share=40)
def the_learner_earns_just_what_the_best_fixed_action_would(draw: Draw) -> None:
    game = draw(perturbed_contracts() | games((2, 3), (2, 4)))
    trajectory = draw(trajectories(game, max_segments=6))
    earned = sum(
        segment.duration * p * row[segment.response]
        for segment in trajectory.segments
        for p, row in zip(segment.x, game.learner, strict=True)
    )
    assert earned == trajectory.duration * value_from_final_state(game.learner, trajectory)
    changes = sum(first != second for first, second in pairwise(trajectory.fingerprint))
    meets("the response changes twice", changes > 1)
    tied = pairwise(leaders(game.learner, state) for state in trajectory.states)
    meets("a segment keeps to a tie", any(len(before & after) > 1 for before, after in tied))


@exact("claim-E.7")
def the_mix_is_that_of_the_minimax_program(draw: Draw) -> None:
    game = draw(perturbed_contracts())
    assert minimax_mix(game.learner) == zero_sum(game).x


@exact("claim-E.7")
def on_the_whole_family_every_other_mix_concedes_more() -> None:
    family = AnyPerturbedContract()
    mix = minimax_mix(family.u)
    held_to = family.against(mix)
    assert family.always(
        is_near(mix[0], 2 * THIRD, LEEWAY),
        z3.And(held_to[A] == held_to[B], held_to[B] >= held_to[C]),
        z3.Or(family.share == mix[0], *(earned > held_to[A] for earned in family.payoffs)),
    )


@exact("obs-E.8")
def on_the_whole_family_b_leads_wherever_a_and_c_tie() -> None:
    family = AnyPerturbedContract()
    lead, earned = lead_of_b_when_a_and_c_tie(family.u), family.payoffs
    assert family.always(
        lead > 0, z3.Implies(earned[A] == earned[C], earned[B] - earned[A] == lead)
    )


@exact("obs-E.10")
def on_the_whole_family_the_steps_are_those_of_game_4_within_two_epsilon() -> None:
    family = AnyPerturbedContract()
    printed = map(Fraction, ("1/2", "1/3", "-1/2", "-1/6"))
    steps = zip(flatten(state_steps(family.u)), printed, strict=True)
    assert family.always(*(is_near(step, centre, 2 * MAX_PERTURBATION) for step, centre in steps))


@exact("obs-E.10")
def the_steps_add_up_to_the_state_that_hedge_shows(draw: Draw) -> None:
    """At rate 1, the logarithms of Hedge's weights are its scores, up to a shift."""
    game, rows = (
        draw(perturbed_contracts()),
        draw(st.lists(st.integers(0, 1), min_size=1, max_size=9)),
    )
    learner, steps = Hedge(3, len(rows), rate=1), np.array(state_steps(game.learner), float)
    for row in rows:
        learner.observe(np.array(game.learner[row], float))
    scores = np.log(learner.strategy())
    assert abs(scores[[A, B]] - scores[C] - steps[rows].sum(axis=0)).max() <= ROUNDING


@exact("obs-E.11")
def on_the_whole_family_the_best_response_is_c_then_b_then_a() -> None:
    family = AnyPerturbedContract()
    (q, p), share, earned = response_thresholds(family.u), family.share, family.payoffs
    only = [z3.And([earned[j] > earned[k] for k in range(3) if k != j]) for j in range(3)]
    assert family.always(
        is_near(q, THIRD, LEEWAY),
        is_near(p, 2 * THIRD, LEEWAY),
        only[C] == (share < q),
        only[B] == z3.And(q < share, share < p),
        only[A] == (p < share),
    )


@counterexample("obs-E.11")
def the_printed_intervals_overlap() -> None:
    """1/2 lies in both [0, p) and (q, 1], and neither C nor A is a best response to it."""
    q, p = response_thresholds(CONTRACT.learner)
    assert q < Fraction(1, 2) < p and leaders(CONTRACT.learner, [Fraction(1, 2)] * 2) == {B}


@exact("lem-E.12")
def on_the_whole_family_a_step_is_between_a_24th_and_one_long() -> None:
    family = AnyPerturbedContract()
    length = z3.Sum([z3.Abs(family.payoffs[j] - family.payoffs[C]) for j in (A, B)])
    assert family.always(24 * length >= 1, length <= 1)


@exact("lem-E.12")
def the_state_leaves_the_origin_at_a_steady_pace(draw: Draw) -> None:
    game = draw(perturbed_contracts())
    least, greatest = step_lengths(game.learner)
    assert Fraction(1, 24) <= least <= greatest <= 1
    scores = [Fraction(0)] * 3
    for t, x in enumerate(draw(st.lists(distributions(2), min_size=1, max_size=6)), start=1):
        earned = [x[0] * at_n + x[1] * at_y for at_n, at_y in zip(*game.learner, strict=True)]
        scores = [score + more for score, more in zip(scores, earned, strict=True)]
        assert least <= total(abs(payoff - earned[C]) for payoff in earned) <= greatest
        assert total(abs(score - scores[C]) for score in scores) >= least * t
