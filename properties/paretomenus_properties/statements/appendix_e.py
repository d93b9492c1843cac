"""Properties of Appendices E.1 to E.3."""

from fractions import Fraction
from functools import partial
from itertools import pairwise

import z3
from hypothesis import strategies as st

from paretomenus import Game, learner_for, mean_based_menu, zero_sum
from paretomenus.games.examples import MAX_PERTURBATION, perturbed_payoffs
from paretomenus.games.profiles import action_payoffs
from paretomenus.learners import QUADRATIC
from paretomenus.mean_based.states import A, B, C, tying_mix
from paretomenus.statements import appendix_e as paper
from paretomenus.statements.section_5 import trajectory_to_a_worst_point
from paretomenus.statements.section_5_ftrl import LURING_PAYOFF
from paretomenus_properties.harness import Draw, control, exact, meets, simulated
from paretomenus_properties.oracles import brute_force
from paretomenus_properties.oracles.solver import is_near
from paretomenus_properties.oracles.trajectories import is_valid, leaders, profile_of
from paretomenus_properties.oracles.unknowns import AnyPerturbedContract
from paretomenus_properties.statements import section_5_ftrl
from paretomenus_properties.statements.section_4 import assert_dominated_by_a_menu
from paretomenus_properties.statements.section_5_ftrl import (
    EAGER,
    OUTSIDE,
    POWERS,
    UNUSUAL,
)
from paretomenus_properties.statements.section_5_polytope import assert_spans_every_trajectory
from paretomenus_properties.strategies.boundaries import Mistuned, tour_at, tours, tuned_ftrls
from paretomenus_properties.strategies.games import (
    SIZES,
    distributions,
    games,
    games_to_six,
    perturbed_contracts,
)
from paretomenus_properties.strategies.trajectories import crowded_games, trajectories

THIRD, LEEWAY = Fraction(1, 3), Fraction(1, 50)
CORNER_OF_FAMILY = perturbed_payoffs([MAX_PERTURBATION, *[Fraction(0)] * 5])


@exact("cor-E.1", cases=["the response changes", "M_MB is known", *SIZES], share=0.6)
def trajectories_and_vertices_meet_the_no_regret_constraints(draw: Draw) -> None:
    game = draw(games_to_six() | games_to_six(2) | perturbed_contracts() | games())
    trajectory = draw(trajectories(game))
    reached = profile_of(trajectory, game.n)
    for j, slack in enumerate(paper.no_regret_slacks(game.learner, trajectory)):
        assert slack == -brute_force.gain_from([j] * game.n, game.learner, reached) >= 0
    meets("the response changes", len(set(trajectory.fingerprint)) > 1)
    if meets("M_MB is known", game.m <= 2):
        assert all(
            brute_force.regret_by_maps(game.learner, v) <= 0 for v in mean_based_menu(game).vertices
        )


@exact("lem-E.2", cases=["the response changes twice", "a segment keeps to a tie", *SIZES])
def the_learner_earns_just_what_the_best_fixed_action_would(draw: Draw) -> None:
    game = draw(games_to_six() | crowded_games() | perturbed_contracts())
    trajectory = draw(trajectories(game, max_segments=6))
    earned = sum(
        segment.duration * p * row[segment.response]
        for segment in trajectory.segments
        for p, row in zip(segment.x, game.learner, strict=True)
    )
    assert earned == trajectory.duration * paper.value_of_trajectory(game.learner, trajectory)
    changes = sum(first != second for first, second in pairwise(trajectory.fingerprint))
    meets("the response changes twice", changes > 1)
    tied = pairwise(leaders(game.learner, state) for state in trajectory.states)
    meets("a segment keeps to a tie", any(len(before & after) > 1 for before, after in tied))


@exact("thm-E.3")
def so_they_do_in_drawn_games_of_the_family(draw: Draw) -> None:
    trajectory = paper.worst_point_with_swap_regret(game := draw(perturbed_contracts()))
    u, reached = game.learner, profile_of(trajectory, game.n)
    assert is_valid(u, trajectory) and brute_force.worth(u, reached) == zero_sum(game).value
    assert brute_force.swap_regret_by_maps(u, reached) >= Fraction(1, 24)


@exact("thm-E.3")
def the_two_segments_are_valid_on_the_whole_family() -> None:
    """Ending where A ties B is ending at the minimax mix, by Claim E.7."""
    family = AnyPerturbedContract()
    trajectory = trajectory_to_a_worst_point(family.u)
    first, second = trajectory.segments
    midway, at_end = (family.against(state) for state in trajectory.states[1:])
    regretted = family.against(second.displacement)
    assert family.always(
        z3.And(first.duration > 0, second.duration > 0, first.x[0] >= 0, first.x[1] >= 0),
        z3.And(midway[C] == midway[B], midway[B] >= midway[A]),
        z3.And(at_end[A] == at_end[B], at_end[B] >= at_end[C]),
        24 * (regretted[A] - regretted[B]) >= 1,
    )


@exact("thm-E.4", share=0.12)
def nor_does_one_of_five_in_a_game_of_the_family(draw: Draw) -> None:
    game = draw(perturbed_contracts())
    assert_spans_every_trajectory(game, paper.mean_based_polytope(game), longest=5)


@simulated("thm-E.5", cases=[OUTSIDE, UNUSUAL], share=0.2)
def ftrl_stays_near_it_in_games_of_the_family(draw: Draw) -> None:
    game, learner = draw(perturbed_contracts()), draw(tuned_ftrls((12,), POWERS))
    past_facets = partial(paper.ftrl_stays_in_the_menu, game, learner)
    section_5_ftrl.assert_stays_near(game, learner, draw(tours(game)), past_facets)


@control("thm-E.5")
def at_six_times_its_rate_it_strays_further_there_too() -> None:
    game, learner = Game(CORNER_OF_FAMILY), Mistuned(QUADRATIC, 12, factor=6)
    tour = tour_at(tying_mix(game.learner, A, B)[0], period=3)
    past_facets = partial(paper.ftrl_stays_in_the_menu, game, learner)
    section_5_ftrl.assert_stays_near(game, learner, tour, past_facets)


@simulated("thm-E.5", share=0.06)
def and_can_be_led_to_all_of_it(draw: Draw) -> None:
    game, learner = draw(perturbed_contracts()), draw(st.sampled_from(EAGER))
    section_5_ftrl.assert_the_limit_is_the_mean_based_menu(game)
    to_vertices = partial(paper.ftrl_reaches_vertices, game, learner)
    section_5_ftrl.assert_reaches_every_vertex(game, learner, to_vertices)


@exact("cor-E.6", share=0.2)
def it_is_dominated_in_games_of_the_family(draw: Draw) -> None:
    game = draw(perturbed_contracts())
    menu, better = mean_based_menu(game), paper.menu_dominating_ftrl(game)
    removed = profile_of(trajectory_to_a_worst_point(game.learner), game.n)
    assert set(better.vertices) == set(menu.vertices) - {removed}
    assert_dominated_by_a_menu(menu, better)
    assert brute_force.is_better_at(better, menu, LURING_PAYOFF)


@simulated("cor-E.6", share=0.04)
def and_the_gain_shows_in_play(draw: Draw) -> None:
    better, ftrl = (
        paper.menu_dominating_ftrl(draw(perturbed_contracts())),
        draw(st.sampled_from(EAGER)),
    )
    section_5_ftrl.assert_earns_more_than_ftrl_in_play(learner_for(better), better, [ftrl])


@control("cor-E.6")
def but_not_with_ftrl_for_the_fallback() -> None:
    better = paper.menu_dominating_ftrl(Game(CORNER_OF_FAMILY))
    algorithm = section_5_ftrl.handshake_that_falls_back_on_ftrl(better)
    section_5_ftrl.assert_earns_more_than_ftrl_in_play(algorithm, better, [])


@exact("claim-E.7")
def the_mix_is_that_of_the_minimax_program(draw: Draw) -> None:
    game = draw(perturbed_contracts())
    assert paper.minimax_mix(game.learner, draw(distributions(2))) == zero_sum(game).x


@exact("claim-E.7")
def on_the_whole_family_every_other_mix_concedes_more() -> None:
    family = AnyPerturbedContract()
    mix = tying_mix(family.u, A, B)
    held_to = family.against(mix)
    assert family.always(
        is_near(mix[0], 2 * THIRD, LEEWAY),
        z3.And(held_to[A] == held_to[B], held_to[B] >= held_to[C]),
        z3.Or(family.share == mix[0], *(earned > held_to[A] for earned in family.payoffs)),
    )


@exact("obs-E.8")
def on_the_whole_family_b_leads_wherever_a_and_c_tie() -> None:
    family = AnyPerturbedContract()
    earned = family.payoffs
    assert family.always(z3.Implies(earned[A] == earned[C], earned[B] > earned[A]))
    tied = tying_mix(CORNER_OF_FAMILY, A, C)
    scores = action_payoffs(CORNER_OF_FAMILY, tied)
    for played in tied, (Fraction(0), THIRD), (Fraction(7), Fraction(0)):
        assert paper.lead_of_b_when_a_and_c_tie(CORNER_OF_FAMILY, played) == scores[B] - scores[C]
