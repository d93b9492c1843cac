"""Properties of Section 5.3."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil, sqrt
from typing import TypeAlias

import numpy as np

from paretomenus import (
    Game,
    Menu,
    handshake_moves,
    informed,
    learner_for,
    mean_based_menu,
    play,
    play_game,
)
from paretomenus.exact.linear import negated, rescaled, unit
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION, perturbed_contract
from paretomenus.games.profiles import optimizer_marginal
from paretomenus.games.rewards import learner_unit
from paretomenus.learners import ENTROPY, FTRL, QUADRATIC, blum_mansour_bound
from paretomenus.learners.informed.handshake import Agreement, Handshake
from paretomenus.learners.informed.protocol import Algorithm
from paretomenus.learners.regularisers import NESTED, TSALLIS
from paretomenus.mean_based.states import A, B, C
from paretomenus.statements import section_5_ftrl as paper
from paretomenus.statements.registry import ROUNDING
from paretomenus.statements.section_2 import profile_against
from paretomenus.statements.section_3 import value_with_slack
from paretomenus.statements.section_5 import (
    game_where_ftrl_is_dominated,
    route_along,
    trajectory_to_a_worst_point,
)
from paretomenus.support.arrays import Floats
from paretomenus_properties.bounds import bounded, vanishes
from paretomenus_properties.harness import Draw, control, counterexample, exact, meets, simulated
from paretomenus_properties.oracles.brute_force import (
    is_better_at,
    l1_distance,
    maximisers,
    regret_by_maps,
    swap_regret_by_maps,
    worth,
)
from paretomenus_properties.oracles.simulation import totals_before
from paretomenus_properties.oracles.trajectories import farthest_from, profile_of
from paretomenus_properties.statements import section_2
from paretomenus_properties.statements.section_4 import assert_dominated_by_a_menu
from paretomenus_properties.statements.section_5 import LEADING_HORIZONS, settled_radius
from paretomenus_properties.strategies.boundaries import Mistuned, Tour, tour_at, tours, tuned_ftrls
from paretomenus_properties.strategies.games import SIZES, games_to_six
from paretomenus_properties.strategies.optimizers import Cycle, cycles

HORIZON = 100_000
POWERS = 1 / 2, 2 / 5, 3 / 5
"""Rates of order T^(−1/2), and both slower and faster to vanish."""
OUTSIDE = "the play ends outside M_MB"
UNUSUAL = "R is Tsallis's or the nested entropy"
EAGER = [paper.TunedFTRL(regulariser, 100) for regulariser in paper.REGULARISERS]
"""Their small γ lets an optimizer lead them closely within the horizon."""

Distances: TypeAlias = list[tuple[float, float]]


def assert_has_the_four_properties(game: Game, learner: paper.TunedFTRL, cycle: Cycle) -> None:
    """`cycle` is for the longer horizon. Play in which no action ever trails is not counted."""
    regrets, weights, changes, worst = {}, {}, {}, 2.0
    for horizon in 1000, 25_000:
        payoffs = replace(cycle, stay=ceil(cycle.stay * horizon / 25_000)).payoffs(game, horizon)
        run, totals = play(learner, payoffs), totals_before(payoffs)
        promised = paper.four_properties_of_ftrl(learner, run)
        assert promised == paper.ftrl_tolerances(learner, game.n, horizon)
        deficits = totals.max(axis=1, keepdims=True) - totals
        most = paper.trailing_weight(learner.regulariser, learner.rate(horizon) * deficits)
        assert (run.strategies <= most + ROUNDING).all()
        if not (trails := deficits >= promised.gamma * horizon).any():
            return
        weights[horizon] = run.strategies[trails].max(), promised.gamma
        t, j = np.unravel_index(np.where(trails, run.strategies, -1).argmax(), trails.shape)
        change = paper.without_action(learner, horizon, totals[t], int(j)) - run.strategies[t]
        changes[horizon] = abs(change).sum(), promised.zeta / horizon
        best, width = payoffs.mean(axis=0).max(), np.ptp(payoffs, axis=1).max()
        regret = best - (payoffs * run.strategies).sum() / horizon
        regrets[horizon] = (
            regret,
            paper.ftrl_tolerances(learner, game.n, horizon, width).regret / horizon,
        )
        worst = min(worst, best - payoffs.min(axis=1).mean())
        assert regret >= -ROUNDING
    vanishes("the weight on an action that trails by γT", weights, largest=1)
    vanishes("regret a round", regrets, largest=worst)
    vanishes("the ℓ₁ change from removing a trailing action", changes, largest=2)


@simulated("lem-5.12", cases=[UNUSUAL, *SIZES], share=0.6)
def ftrl_has_the_four_properties(draw: Draw) -> None:
    game, learner = draw(games_to_six()), draw(tuned_ftrls((4, 2), POWERS))
    assert_has_the_four_properties(game, learner, draw(cycles(game, 25_000)))
    meets(UNUSUAL, learner.regulariser in (TSALLIS, NESTED))


@control("lem-5.12")
def at_half_its_rate_hedge_gives_a_trailing_action_too_much() -> None:
    learner = Mistuned(ENTROPY, 4, factor=1 / 2)
    assert_has_the_four_properties(CONTRACT, learner, Cycle((unit(2, 0),), 1))


counterexample("lem-5.12")(section_2.ftrl_has_no_tolerance_that_depends_on_the_round_alone)
counterexample("lem-5.12")(section_2.a_constant_rate_has_linear_regret)


def assert_stays_near(
    game: Game, learner: paper.TunedFTRL, tour: Tour, past_facets: Callable[[Floats], Distances]
) -> None:
    """The inclusion "⊆", and the step on which its bound rests."""
    outwards = [negated(rescaled(facet)) for facet in mean_based_menu(game).half_spaces]
    rates = np.array([[row[side] - row[B] for side in (A, C)] for row in game.learner], float)
    distances, errors = {}, {}
    for horizon in HORIZON // 25, HORIZON:
        reached = profile_against(learner, game, moves := tour.moves(horizon))
        found, bounds = zip(*past_facets(moves), strict=True)
        assert list(found) == [float(worth(h, reached)) for h in outwards]
        distances[horizon] = max(found), max(bounds)
        x, gains = moves.mean(axis=0), (rates * np.array(reached, float)[:, [A, C]]).sum(axis=0)
        error = abs(gains - np.maximum(0, x @ rates)).max()
        errors[horizon] = error, paper.gain_error(game, learner, horizon)
    # A wrong learner could meet each row with the action that breaks a facet, or a gain, most.
    farthest = max(x @ np.array(h, float).max(axis=1) for h in outwards)
    vanishes("the distance past a facet of M_MB", distances, largest=farthest)
    least_gains = x @ np.minimum(0, rates)
    largest = (np.maximum(0, x @ rates) - least_gains).max()
    vanishes("the error in the gain of A or C over B", errors, largest=largest)
    meets(OUTSIDE, max(found) > ROUNDING)
    meets(UNUSUAL, learner.regulariser in (TSALLIS, NESTED))


def assert_reaches_every_vertex(
    game: Game, learner: paper.TunedFTRL, to_vertices: Callable[[int], Distances]
) -> None:
    """The inclusion "⊇". No vertex needs over three segments."""
    vertices, runs = mean_based_menu(game).vertices, {}
    for horizon in LEADING_HORIZONS:
        distances, radii = zip(*to_vertices(horizon), strict=True)
        settled = settled_radius(paper.ftrl_tolerances(learner, 3, horizon).gamma, horizon, 3, 3)
        assert len(distances) == len(vertices) and min(distances) > 0
        runs[horizon] = max(distances), max(*radii, settled)
    assert max(radii) <= settled
    largest = min(map(farthest_from, vertices))
    vanishes("the ℓ₁ distance to a vertex of M_MB", runs, largest=largest)


def assert_the_limit_is_the_mean_based_menu(game: Game) -> None:
    limit = paper.polytope_around_ftrl(game, Fraction(0))
    assert set(limit.vertices) == set(mean_based_menu(game).vertices)


@simulated("thm-5.13", cases=[OUTSIDE, UNUSUAL], share=0.4)
def no_play_leads_ftrl_far_from_the_mean_based_menu(draw: Draw) -> None:
    learner, tour = draw(tuned_ftrls((12,), POWERS)), draw(tours(CONTRACT))
    assert_stays_near(CONTRACT, learner, tour, partial(paper.ftrl_stays_in_the_menu, learner))


@control("thm-5.13")
def at_six_times_its_rate_ftrl_strays_further() -> None:
    learner, tour = Mistuned(QUADRATIC, 12, factor=6), tour_at(Fraction(2, 3), period=3)
    assert_stays_near(CONTRACT, learner, tour, partial(paper.ftrl_stays_in_the_menu, learner))


@simulated("thm-5.13")
def with_each_regulariser_ftrl_can_be_led_to_every_vertex() -> None:
    for learner in EAGER:
        assert_reaches_every_vertex(
            CONTRACT, learner, partial(paper.ftrl_reaches_vertices, learner)
        )


@exact("thm-5.13")
def with_no_error_the_gains_cut_out_the_mean_based_menu() -> None:
    assert_the_limit_is_the_mean_based_menu(CONTRACT)
    # With an error, always playing A against a little too much Y comes within the polytope.
    for slack, holds in (Fraction(1, 60), True), (Fraction(1, 61), False):
        point = [[Fraction(19, 30), 0, 0], [Fraction(11, 30), 0, 0]]
        assert (point in paper.polytope_around_ftrl(CONTRACT, slack)) == holds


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


def assert_earns_more_than_ftrl_in_play(
    algorithm: Algorithm, better: Menu, rivals: Sequence[paper.TunedFTRL]
) -> None:
    """Both meet the optimizer who wants the worst point p, and otherwise YC. FTRL concedes p. The
    algorithm for the `better` menu must refuse it, and still grant what that menu does hold.
    """
    game, u = better.game, paper.LURING_PAYOFF
    lure = trajectory_to_a_worst_point(game.learner)
    p, [favourite] = profile_of(lure, game.n), maximisers(u, better.vertices)
    assert maximisers(u, mean_based_menu(game).vertices) == [p]
    [with_swap_regret] = (v for v in better.vertices if swap_regret_by_maps(game.learner, v))
    # The optimizer beats YC only by NB. Each unit more costs the learner this much swap regret.
    price = 2 * (game.learner[0][A] - game.learner[0][B])
    excesses, misses = {}, {}
    for horizon in 400, 4000:
        agreement, gamma = (
            Agreement(2, 3, horizon),
            paper.ftrl_tolerances(EAGER[0], 3, horizon).gamma,
        )
        attempts = (
            route_along(game, lure, horizon, gamma).schedule.strategies,
            handshake_moves(game, p, horizon),
        )
        earned = max(worth(u, play_game(algorithm, game, moves).profile) for moves in attempts)
        swap_regret = blum_mansour_bound(3, horizon) * learner_unit(game)[1]
        allowed = (swap_regret / price + agreement.signal_length / 2) / horizon
        excesses[horizon] = earned - worth(u, favourite), allowed
        granted = [
            play_game(algorithm, game, handshake_moves(game, vertex, horizon)).profile
            for vertex in (favourite, with_swap_regret)
        ]
        miss = max(map(l1_distance, granted, (favourite, with_swap_regret)))
        misses[horizon] = miss, sqrt(6) * agreement.error
    most = worth([[max(row)] for row in u], [[x] for x in optimizer_marginal(p)]) - worth(
        u, favourite
    )
    vanishes("what the optimizer gains over YC by aiming for p", excesses, largest=most)
    vanishes(
        "the ℓ₁ distance to a vertex that is asked for", misses, largest=farthest_from(favourite)
    )

    for ftrl in rivals:
        route = route_along(game, lure, HORIZON, paper.ftrl_tolerances(ftrl, 3, HORIZON).gamma)
        reached = profile_against(ftrl, game, route.schedule.strategies)
        # Any optimizer who earns at least what this route does leaves FTRL at most `conceded`.
        around = paper.polytope_around_ftrl(game, paper.gain_error(game, ftrl, HORIZON))
        conceded = value_with_slack(around, u, around.value(u).optimizer - worth(u, reached))
        left, largest = worth(game.learner, reached), worth(game.learner, favourite)
        bounded("FTRL's payoff against that optimizer", left, bound=conceded, largest=largest)
        assert worth(game.learner, granted[0]) > conceded


def handshake_that_falls_back_on_ftrl(better: Menu) -> Algorithm:
    """It refuses a request for p, but an optimizer who asks for nothing can lead it there."""
    return partial(Handshake, menu=better, fallback=informed(EAGER[0]))


@exact("cor-5.14")
def the_mean_based_menu_is_dominated_by_itself_less_one_vertex() -> None:
    menu, better = mean_based_menu(CONTRACT), paper.menu_dominating_ftrl()
    assert_dominated_by_a_menu(menu, better)
    assert is_better_at(better, menu, paper.LURING_PAYOFF)


@simulated("thm-5.1")
def an_algorithm_with_that_menu_earns_more_than_hedge_in_play() -> None:
    _, better = game_where_ftrl_is_dominated()
    assert_earns_more_than_ftrl_in_play(learner_for(better), better, EAGER[:1])


@simulated("cor-5.14")
def an_algorithm_with_that_menu_earns_more_than_ftrl_with_each_regulariser() -> None:
    better = paper.menu_dominating_ftrl()
    assert_earns_more_than_ftrl_in_play(learner_for(better), better, EAGER)


@control("cor-5.14")
@control("thm-5.1")
def with_ftrl_for_its_fallback_it_still_concedes_the_worst_point() -> None:
    better = paper.menu_dominating_ftrl()
    assert_earns_more_than_ftrl_in_play(handshake_that_falls_back_on_ftrl(better), better, [])
