"""Properties of Section 5.3, and of Theorem E.5 and Corollary E.6."""

from fractions import Fraction
from functools import partial
from math import ceil, isclose, log

import numpy as np
from hypothesis import strategies as st

from paretomenus.exact.linear import flatten, rescaled
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION, perturbed_contract
from paretomenus.games.game import Game
from paretomenus.learners import ENTROPY, FTRL, QUADRATIC
from paretomenus.learners.informed.handshake import Agreement, handshake_moves, learner_for
from paretomenus.learners.informed.protocol import play_game
from paretomenus.learners.play import History, play
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.statements.section_2 import mean_based_violation, regularised_leader
from paretomenus.statements.section_3 import value_with_slack
from paretomenus.statements.section_5 import route_along, trajectory_to_a_worst_point
from paretomenus.statements.section_5_ftrl import (
    TunedFTRL,
    ftrl_tolerances,
    gain_error,
    menu_dominating_ftrl,
    polytope_around_ftrl,
)
from paretomenus.statements.section_5_polytope import vertices_with_trajectories
from paretomenus_properties.harness import Draw, counterexample, exact, meets, simulated
from paretomenus_properties.oracles.brute_force import (
    is_better_at,
    l1_distance,
    maximisers,
    regret_by_maps,
    worth,
)
from paretomenus_properties.oracles.simulation import ROUNDING, totals_before
from paretomenus_properties.oracles.trajectories import profile_of
from paretomenus_properties.statements import section_2
from paretomenus_properties.statements.section_4 import assert_dominated_by_a_menu
from paretomenus_properties.statements.section_5 import profile_against
from paretomenus_properties.strategies.boundaries import tours, tuned_ftrls
from paretomenus_properties.strategies.games import contested_games, games, perturbed_contracts
from paretomenus_properties.strategies.optimizers import cycles

HORIZON = 100_000
AN_ACTION_TRAILS = "an action trails by γT"
OUTSIDE = "the play ends outside M_MB"


def assert_has_the_properties_of_ftrl(history: History, learner: TunedFTRL) -> None:
    horizon, n = history.payoffs.shape
    promised = ftrl_tolerances(learner, n, horizon)
    assert mean_based_violation(history, promised.gamma) is None
    assert -ROUNDING <= history.regret <= promised.regret < horizon / 5

    rate = learner.scale / horizon**0.5
    spread, squared_norm = (log(n), 1) if learner.regulariser is ENTROPY else ((1 - 1 / n) / 2, n)
    assert isclose(promised.regret, spread / rate + rate * horizon * squared_norm / 2)
    assert isclose(promised.zeta, 2 * log(rate * horizon) / rate)

    choose = partial(
        regularised_leader, regulariser=learner.regulariser, rate=learner.rate(horizon)
    )
    totals = totals_before(history.payoffs)
    trailing = np.flatnonzero(np.ptp(totals, axis=1) >= promised.gamma * horizon)
    for t in (horizon // 20, horizon - 1):
        assert abs(choose(totals[t] + 7) - history.strategies[t]).max() <= ROUNDING
    if meets(AN_ACTION_TRAILS, trailing.size > 0):
        t = trailing[0]  # Here the action has only just fallen behind, so the bound is tightest.
        j = totals[t].argmin()
        without = np.insert(choose(np.delete(totals[t], j)), j, 0)
        assert abs(without - history.strategies[t]).sum() <= promised.zeta / horizon


@simulated("lem-5.12", cases=[AN_ACTION_TRAILS], share=0.6)
def ftrl_has_the_four_properties(draw: Draw) -> None:
    game, horizon = draw(contested_games() | games(n=(2, 4))), 10_000
    learner = TunedFTRL(draw(st.sampled_from([ENTROPY, QUADRATIC])), draw(st.sampled_from([1, 4])))
    payoffs = draw(cycles(game, horizon)).payoffs(game, horizon)
    assert_has_the_properties_of_ftrl(play(learner, payoffs), learner)


counterexample("lem-5.12")(section_2.ftrl_has_no_tolerance_that_depends_on_the_round_alone)
counterexample("lem-5.12")(section_2.a_constant_rate_has_linear_regret)


def assert_ftrl_stays_near_the_mean_based_menu(game: Game, draw: Draw) -> None:
    learner = draw(tuned_ftrls())
    reached = profile_against(learner, game, draw(tours(game, HORIZON)).moves())
    around = polytope_around_ftrl(game, gain_error(game, learner, HORIZON))
    for facet in map(rescaled, mean_based_menu(game).half_spaces):
        allowed = min(worth(facet, point) for point in around.points)
        assert worth(facet, reached) >= allowed - ROUNDING and allowed > -1 / 50
        meets(OUTSIDE, worth(facet, reached) < -ROUNDING)


def assert_ftrl_is_led_to_every_vertex(game: Game, learner: TunedFTRL) -> None:
    gamma = ftrl_tolerances(learner, game.n, HORIZON).gamma
    for vertex, trajectory in vertices_with_trajectories(game).items():
        route = route_along(game, trajectory, HORIZON, gamma)
        reached = profile_against(learner, game, route.schedule.strategies)
        assert l1_distance(reached, vertex) <= route.radius < 1 / 4


def assert_the_limit_is_the_mean_based_menu(game: Game) -> None:
    assert set(polytope_around_ftrl(game, Fraction(0)).vertices) == {
        *mean_based_menu(game).vertices
    }


@simulated("thm-5.13", cases=[OUTSIDE], share=0.5)
def no_play_leads_ftrl_far_from_the_mean_based_menu(draw: Draw) -> None:
    assert_ftrl_stays_near_the_mean_based_menu(CONTRACT, draw)


@simulated("thm-5.13")
def ftrl_can_be_led_to_all_of_it_and_in_the_limit_to_no_more() -> None:
    assert_the_limit_is_the_mean_based_menu(CONTRACT)
    # Steps 1 and 2, for Hedge: payoffs differ from B's by at most 1/3, so G = 1/6.
    rate = HORIZON**-0.5
    error = log(2) / rate + rate * HORIZON / 72 + (1 + 12 / rate) / 3
    assert gain_error(CONTRACT, TunedFTRL(ENTROPY), HORIZON) == Fraction(ceil(error), HORIZON)
    for regulariser in (ENTROPY, QUADRATIC):
        assert_ftrl_is_led_to_every_vertex(CONTRACT, TunedFTRL(regulariser, 24))


@simulated("thm-E.5", cases=[OUTSIDE])
def ftrl_stays_near_it_in_games_of_the_family(draw: Draw) -> None:
    assert_ftrl_stays_near_the_mean_based_menu(draw(perturbed_contracts()), draw)


@simulated("thm-E.5", share=0.06)
def and_can_be_led_to_all_of_it(draw: Draw) -> None:
    game = draw(perturbed_contracts())
    assert_the_limit_is_the_mean_based_menu(game)
    assert_ftrl_is_led_to_every_vertex(game, draw(tuned_ftrls()))


@counterexample("thm-5.13")
@counterexample("thm-E.5")
@counterexample("lem-E.9")
def a_constant_rate_leaves_even_the_no_regret_menu() -> None:
    """Against Y, N, N with η = 1, regret stays at 1/72 a round. Clear leaders would have none."""
    raised = perturbed_contract([MAX_PERTURBATION * k for k in (1, 0, 1, 0, 0, 0)])
    for game in (CONTRACT, raised):
        for horizon in (300, 30_000):
            moves = np.tile(np.eye(2)[[1, 0, 0]], (horizon // 3, 1))
            reached = profile_against(partial(FTRL, regulariser=QUADRATIC, rate=1), game, moves)
            assert regret_by_maps(game.learner, reached) >= Fraction(1, 72)


def assert_the_gain_over_ftrl_shows_in_play(game: Game, learner: TunedFTRL) -> None:
    better, u = menu_dominating_ftrl(game)
    trajectory = trajectory_to_a_worst_point(game.learner)
    assert maximisers(u, mean_based_menu(game).vertices) == [profile_of(trajectory, game.n)]

    # An optimizer who earns at least what this route does leaves FTRL at most `conceded`.
    route = route_along(game, trajectory, HORIZON, ftrl_tolerances(learner, 3, HORIZON).gamma)
    earned = worth(u, profile_against(learner, game, route.schedule.strategies))
    around = polytope_around_ftrl(game, gain_error(game, learner, HORIZON))
    conceded = value_with_slack(around, u, around.value(u).optimizer - earned)

    [favourite], horizon = maximisers(u, better.vertices), 2500
    played = play_game(learner_for(better), game, handshake_moves(game, favourite, horizon))
    error = np.linalg.norm([*map(float, flatten(game.learner))]) * Agreement(2, 3, horizon).error
    assert worth(game.learner, played.profile) >= worth(game.learner, favourite) - error > conceded


def assert_ftrl_is_dominated(game: Game) -> None:
    menu, (better, u) = mean_based_menu(game), menu_dominating_ftrl(game)
    removed = profile_of(trajectory_to_a_worst_point(game.learner), game.n)
    assert set(better.vertices) == set(menu.vertices) - {removed}
    assert_dominated_by_a_menu(menu, better)
    assert is_better_at(better, menu, u)


@exact("cor-5.14")
def the_mean_based_menu_is_dominated_by_itself_less_one_vertex() -> None:
    assert_ftrl_is_dominated(CONTRACT)


@simulated("cor-5.14")
@simulated("thm-5.1")
def an_algorithm_with_that_menu_earns_more_than_ftrl_in_play() -> None:
    for regulariser in (ENTROPY, QUADRATIC):
        assert_the_gain_over_ftrl_shows_in_play(CONTRACT, TunedFTRL(regulariser, 24))


@exact("cor-E.6", share=0.2)
def it_is_dominated_in_games_of_the_family(draw: Draw) -> None:
    assert_ftrl_is_dominated(draw(perturbed_contracts()))


@simulated("cor-E.6", share=0.08)
def and_the_gain_shows_in_play(draw: Draw) -> None:
    assert_the_gain_over_ftrl_shows_in_play(draw(perturbed_contracts()), draw(tuned_ftrls()))
