"""Section 2's verdicts, and the constants and polytopes of Section 5.3, against their formulas."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil, exp, isclose, log

import numpy as np

from paretomenus import Game, mean_based_menu, play
from paretomenus.exact.linear import Matrix, flatten, negated, rescaled
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION, perturbed_contract
from paretomenus.learners import ENTROPY, Regulariser
from paretomenus.learners.informed.appendix_a import APPENDIX_A, AlwaysQ, GrimTrigger
from paretomenus.learners.regularisers import TSALLIS
from paretomenus.mean_based.states import A, B, C
from paretomenus.playing.history import History
from paretomenus.statements import section_2, section_5_ftrl
from paretomenus.statements.appendix_e import ftrl_reaches_vertices, ftrl_stays_in_the_menu
from paretomenus.statements.section_5 import route_along
from paretomenus.statements.section_5_ftrl import REGULARISERS, TunedFTRL, ftrl_tolerances
from paretomenus.statements.section_5_polytope import vertices_with_trajectories
from paretomenus.support.errors import AssumptionError
from paretomenus.trees.arrays import Numbers
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import l1_distance, worth
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.oracles.simulation import totals_before
from paretomenus_properties.oracles.update_rules import (
    MAXIMISERS,
    assert_close,
    awkward_runs,
    spread_and_sensitivity,
)
from paretomenus_properties.strategies.awkward import awkward_payoffs, integers


@exact("def-2.1", share=0.02, supporting=True)
def with_any_kind_of_payoff_dominance_is_that_of_the_menus(draw: Draw) -> None:
    rng = generator(draw)
    for u in in_turn(awkward_payoffs(rng, (2, 2))):
        game, (i, j) = Game(u.tolist()), rng.integers(len(APPENDIX_A), size=2)
        for pair in (GrimTrigger, AlwaysQ), (APPENDIX_A[i], APPENDIX_A[j]):
            box = section_2.algorithm_dominates(game, *pair)
            assert (box is not None) == solver.dominates(*(a.asymptotic_menu(game) for a in pair))


@exact("def-2.2", share=0.02, supporting=True)
def in_any_run_the_first_trailing_action_with_too_much_weight_is_found(draw: Draw) -> None:
    """The weights need not sum to 1. All are γ but a few, and those are a hair more."""
    rng = generator(draw)
    runs = *awkward_runs(rng, 16, (1, 2, 3, 40)), *awkward_runs(rng, 4096, (2, 9))
    for payoffs in in_turn(runs):
        totals = totals_before(payoffs)
        deficits = totals.max(axis=1, keepdims=True) - totals
        reach = rng.choice(deficits[-1]) or 1.0  # In the last round an action trails by exactly γT.
        gamma, (horizon, n) = reach / len(payoffs), payoffs.shape
        last = np.array([[[horizon - 1, j]] for j in range(min(n, 3))])
        for places in [*last, rng.integers(payoffs.shape, size=(9, 2))]:
            weights = np.full(payoffs.shape, gamma)
            weights[tuple(places.T)] = np.nextafter(gamma, np.inf)
            broken = [(t, j) for t, j in places if deficits[t, j] >= reach]
            found = section_2.mean_based_violation(History(payoffs, weights), gamma)
            assert found == min(broken, default=None)


@simulated("lem-5.12", share=0.02, supporting=True)
def the_tolerances_are_the_derived_ones_at_any_rate_and_width(draw: Draw) -> None:
    rng = generator(draw)
    settings = (
        (2, 1, 0.01, 2),
        (3, 50, 1, 1 / 3),
        (40, 10**4, 7, 5),
        (7, 10**12, 0.3, 2),
        (3, 2, 2, 1),
    )
    for regulariser, (n, horizon, scale, width), power in in_turn(
        product(REGULARISERS, settings, (0.01, 0.5, 0.99))
    ):
        learner, rate = TunedFTRL(regulariser, scale, power), scale * horizon**-power
        spread, sensitivity = spread_and_sensitivity(regulariser, n)
        reach, found = rate * horizon, ftrl_tolerances(learner, n, horizon, width)
        gamma = reach ** (-2 / 3) if regulariser is TSALLIS else max(1, log(reach)) / reach
        assert isclose(learner(n, horizon).rate, rate) and isclose(found.gamma, gamma)
        assert isclose(found.regret, spread / rate + reach * sensitivity * width**2 / 8)
        assert isclose(found.zeta, 2 * gamma * horizon)
        of_hedge = section_2.hedge_gamma(horizon, rate)
        assert exp(-reach * of_hedge) <= of_hedge

        totals, removed = (
            9 * rng.random(n) / rate - rng.choice([0, 1e4]) / rate,
            int(rng.integers(n)),
        )
        scores = np.where(np.arange(n) == removed, -1e100, rate * totals)
        rest = section_5_ftrl.without_action(learner, horizon, totals, removed)
        assert_close(rest, MAXIMISERS[regulariser](scores), 1e-11)
        assert (np.delete(rest - MAXIMISERS[regulariser](rate * totals), removed) >= -1e-9).all()
        for deficit in 0, 0.5, 90, reach * gamma:
            most = section_5_ftrl.trailing_weight(regulariser, np.array(deficit, float))
            assert isclose(most, (1 + deficit) ** -2 if regulariser is TSALLIS else exp(-deficit))
        assert most <= gamma * (1 + 1e-9)


@simulated("lem-5.12", supporting=True)
def a_run_that_breaks_a_hypothesis_or_one_of_the_four_properties_is_rejected() -> None:
    hedge, check = TunedFTRL(ENTROPY), section_5_ftrl.four_properties_of_ftrl
    run = play(hedge, np.tile([1.0, -1, 0], (400, 1)))
    promised, flat = check(hedge, run), Regulariser(sum, modulus=0)
    for learner in TunedFTRL(ENTROPY, power=0), TunedFTRL(ENTROPY, power=1), TunedFTRL(flat):
        assert refuses(AssumptionError, ftrl_tolerances, learner, 3, 400)
    for regulariser, rate in (flat, 1), (ENTROPY, 0):
        assert refuses(AssumptionError, section_2.regularised_leader, np.ones(2), regulariser, rate)
    for sign in 1, -1:
        (payoffs := run.payoffs.copy())[200, 2] = sign * 1.001
        assert refuses(AssumptionError, check, hedge, replace(run, payoffs=payoffs))
    assert promised == ftrl_tolerances(TunedFTRL(ENTROPY, 1, 1 / 2), 3, 400, 2)
    first_trailing, nudge = ceil(promised.gamma * 400 / 2), np.array([-1e-6, 0, 1e-6])
    for t, y in (
        (300, [0.8, 0, 0.2]),
        (20, run.strategies[20] + nudge),
        (399, np.eye(3)[0] + nudge),
        (first_trailing, [0, 0, 1]),
    ):
        (strategies := run.strategies.copy())[t] = y
        assert refuses(AssertionError, check, hedge, replace(run, strategies=strategies))
    turns = play(hedge, np.tile([[1.0, -1], [-1, 1]], (200, 1)))
    for y in [0, 1], [1, 0]:  # Too much regret, and then less than none.
        (strategies := turns.strategies.copy())[22:398] = np.tile([y, y[::-1]], (188, 1))
        assert refuses(AssertionError, check, hedge, replace(turns, strategies=strategies))


def most_within(error: Fraction, gaps: Numbers, leader: int, objective: Matrix) -> Fraction:
    """Where this action leads, and what A and C gain is within the error of max(0, their gaps)."""
    program = LinearProgram()
    profile = np.array(program.distribution(6)).reshape(2, 3)
    for side, rates in zip((A, C), gaps.T, strict=True):
        gap, gain = (
            weighted_sum(rates.repeat(3), profile.flat),
            weighted_sum(rates, profile[:, side]),
        )
        miss = gain - gap if side == leader else gain
        program.require(gap >= 0 if side == leader else gap <= 0, miss <= error, miss >= -error)
    return program.optimum(weighted_sum(flatten(objective), profile.flat)).objective


@exact("thm-5.13", share=0.02, supporting=True)
def in_each_game_of_the_family_the_errors_and_distances_are_as_derived(draw: Draw) -> None:
    rng = generator(draw)
    ninths = [9, *rng.integers(9, size=5)]
    games = CONTRACT, perturbed_contract([MAX_PERTURBATION * int(k) / 9 for k in ninths])
    horizon, played = 1000, REGULARISERS[rng.integers(4)]
    for game, regulariser in in_turn(product(games, REGULARISERS)):
        u = np.array(game.learner)
        gaps, learner = u[:, [A, C]] - u[:, [B]], TunedFTRL(regulariser, 7, 0.4)
        width, separation, rate = abs(gaps).max(), -gaps.sum(axis=1).max(), learner.rate(10**9)
        spread, sensitivity = spread_and_sensitivity(regulariser, 3)
        regret = spread / rate + rate * 10**9 * sensitivity * width**2 / 8
        error = section_5_ftrl.gain_error(game, learner, 10**9) * 10**9
        assert error == ceil(regret + width * (1 + 2 / (rate * separation)))
        if regulariser is not played:
            continue

        error = section_5_ftrl.gain_error(game, learner, horizon)
        around = section_5_ftrl.polytope_around_ftrl(game, error)
        outwards = [negated(rescaled(facet)) for facet in mean_based_menu(game).half_spaces]
        stays, reaches = (
            (section_5_ftrl.ftrl_stays_in_the_menu, section_5_ftrl.ftrl_reaches_vertices)
            if game is CONTRACT
            else (partial(ftrl_stays_in_the_menu, game), partial(ftrl_reaches_vertices, game))
        )
        past = stays(learner, rng.dirichlet([1, 1], horizon))
        assert [bound for _, bound in past] == [
            float(max(worth(h, v) for v in around.vertices)) for h in outwards
        ]
        for slack in error, Fraction(1, 50):
            polytope = section_5_ftrl.polytope_around_ftrl(game, slack)
            for h in [*outwards, *integers(rng, (6, 2, 3), 9).tolist()]:
                most = max(most_within(slack, gaps, leader, h) for leader in (A, B, C))
                assert most == max(worth(h, v) for v in polytope.vertices)

        gamma, expected = ftrl_tolerances(learner, 3, horizon).gamma, []
        for vertex, trajectory in vertices_with_trajectories(game).items():
            route = route_along(game, trajectory, horizon, gamma)
            xs = route.schedule.strategies
            ys = MAXIMISERS[regulariser](
                learner.rate(horizon) * totals_before(xs @ u.astype(float))
            )
            expected.append((l1_distance((xs.T @ ys / horizon).tolist(), vertex), route.radius))
        found = reaches(learner, horizon)
        assert_close(np.array(found, float), np.array(expected, float), 1e-9)
