"""Properties of Section 2."""

from collections.abc import Callable, Mapping
from functools import partial
from math import isclose, log, sqrt

import numpy as np
from hypothesis import strategies as st

from paretomenus import Game, play
from paretomenus.exact.linear import unit
from paretomenus.games.examples import CONTRACT
from paretomenus.learners import ENTROPY, FTRL, QUADRATIC, FollowTheLeader, Hedge
from paretomenus.learners.ftrl import Regulariser, ftrl_bound
from paretomenus.learners.informed.appendix_a import APPENDIX_A, AlwaysQ, Example, GrimTrigger
from paretomenus.learners.protocol import Learner, LearnerFactory
from paretomenus.playing.history import History
from paretomenus.playing.loop import play_against
from paretomenus.playing.setting import Player, Setting
from paretomenus.statements import section_2 as paper
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.bounds import bounded, vanishes
from paretomenus_properties.harness import Draw, control, counterexample, exact, meets, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import is_better_at
from paretomenus_properties.oracles.simulation import finite_menu, totals_before
from paretomenus_properties.statements.appendix_a import trigger, triggers
from paretomenus_properties.strategies.games import (
    SIZES,
    games,
    games_to_six,
    payoff_matrices,
    stretched,
)
from paretomenus_properties.strategies.optimizers import cycles, rotas

PAYOFFS = st.integers(2, 6).flatmap(lambda n: payoff_matrices((4, n)))
RATES = st.sampled_from([0.05, 0.7, 3.0])


def assert_are_ranked_rightly(game: Game, first: type[Example], second: type[Example]) -> None:
    box = paper.algorithm_dominates(game, first, second)
    menu, rival = first.asymptotic_menu(game), second.asymptotic_menu(game)
    assert (box is not None) == solver.dominates(menu, rival)
    meets("neither dominates", box is None)
    if box is not None:
        meets("one dominates")
        assert solver.is_always_better(menu, rival, box)


@exact("def-2.1", cases=["one dominates", "neither dominates"], share=0.6)
def a_dominating_algorithm_gains_on_a_box_and_never_loses(draw: Draw) -> None:
    game = draw(games(2, 2))
    any_pair = st.permutations(APPENDIX_A).map(lambda algorithms: algorithms[:2])
    assert_are_ranked_rightly(game, *draw(st.just([GrimTrigger, AlwaysQ]) | any_pair))


@exact("def-2.1", cases=["one dominates", "neither dominates", *SIZES], share=0.4)
def so_it_does_among_triggers_in_larger_games(draw: Draw) -> None:
    """A trigger that opens with the learner's best reply to the last row often beats its threat."""
    game = draw(games_to_six())
    rival, last_row = draw(triggers(game)), game.learner[-1]
    offer = trigger(game.m - 1, unit(game.n, last_row.index(max(last_row))), rival.then)
    threat = trigger(1, rival.then, rival.then)
    pairs = (offer, threat), (offer, rival), (rival, threat)
    assert_are_ranked_rightly(game, *draw(st.sampled_from(pairs)))


@exact("def-2.1")
def the_gain_shows_at_a_finite_horizon() -> None:
    game = Game([[0, 0], [1, "1/2"]])  # B⊗P is best, and only the grim trigger offers it.
    box = paper.algorithm_dominates(game, GrimTrigger, AlwaysQ)
    assert box is not None
    trigger, constant = finite_menu(GrimTrigger, game, 24), finite_menu(AlwaysQ, game, 24)
    assert is_better_at(trigger, constant, box.centre)


def assert_is_mean_based(runs: Mapping[int, History], rate: Callable[[int], float]) -> None:
    """With γ = ln(ηT)/(ηT). A wrong learner could put all its weight on an action that trails."""
    found, always_trails = {}, True
    for horizon, run in runs.items():
        gamma, totals = paper.hedge_gamma(horizon, rate(horizon)), totals_before(run.payoffs)
        trails = totals <= totals.max(axis=1, keepdims=True) - gamma * horizon
        found[horizon] = run.strategies[trails].max(initial=0), gamma
        always_trails &= bool(trails.any())
    vanishes("weight on an action that trails by γT", found, largest=always_trails)
    assert not any(paper.mean_based_violation(runs[T], gamma) for T, (_, gamma) in found.items())


def check_hedge_s_tolerance(draw: Draw, learner: LearnerFactory) -> None:
    game = stretched(draw(games_to_six()))
    rota = draw(rotas(game))
    runs = {T: play(learner, rota.at(T).payoffs(game, T)) for T in (1000, 20_000)}
    assert_is_mean_based(runs, lambda horizon: sqrt(2 * log(game.n) / horizon))


@simulated("def-2.2", cases=SIZES, share=0.4)
def hedge_and_the_leader_are_mean_based(draw: Draw) -> None:
    check_hedge_s_tolerance(draw, draw(st.sampled_from([Hedge, Hedge, FollowTheLeader])))


@control("def-2.2")
def hedge_at_half_its_rate_needs_a_larger_tolerance(draw: Draw) -> None:
    check_hedge_s_tolerance(draw, lambda n, T: Hedge(n, T, sqrt(2 * log(n) / T) / 2))


@exact("def-2.2", cases=["a violation", "none", "a lead of exactly γT"])
def the_first_violation_is_found(draw: Draw) -> None:
    """All numbers are small multiples of 1/4, which floats hold exactly."""
    n, gamma = draw(st.integers(2, 6)), draw(st.sampled_from([1 / 4, 1 / 2]))
    rows = st.lists(st.integers(-1, 1), min_size=n, max_size=n)
    quarters = st.lists(st.integers(0, n - 1), min_size=4, max_size=4)
    payoffs = [draw(rows) for _ in range(4)]
    strategies = [np.bincount(draw(quarters), minlength=n) / 4 for _ in payoffs]
    broken = []
    for t, j in np.ndindex(4, n):
        lead = max(sum(row[k] - row[j] for row in payoffs[:t]) for k in range(n))
        if lead >= gamma * 4 and strategies[t][j] > gamma:
            broken.append((t, j))
            meets("a lead of exactly γT", lead == gamma * 4)
    history = History(np.array(payoffs, float), np.array(strategies))
    assert paper.mean_based_violation(history, gamma) == min(broken, default=None)
    meets("a violation" if broken else "none")


@counterexample("def-2.2")
def ftrl_has_no_tolerance_that_depends_on_the_round_alone() -> None:
    """Against N, action C trails by 1/2 on average, yet keeps nearly 1/3 in round t of T = t⁴."""
    for t in (10, 100, 1000):
        learner = FTRL(3, t**4, QUADRATIC, rate=1 / t**2)
        on_c = shown(learner, np.array([CONTRACT.learner[0]] * t, float)).strategies[-1, 2]
        assert abs(on_c - (1 / 3 - 5 * (t - 1) / (18 * t**2))) <= ROUNDING and on_c > 0.3


def assert_is_ftrl(run: History, regulariser: Regulariser, rate: float) -> None:
    """In every round the objective is flat or falls towards each pure strategy."""
    gradient, scores = (
        np.log if regulariser is ENTROPY else np.asarray,
        rate * totals_before(run.payoffs),
    )
    assert_is_stationary(run.strategies, scores - gradient(run.strategies), scores, ROUNDING)


def assert_is_stationary(played: Floats, slopes: Floats, scores: Floats, tolerance: float) -> None:
    """For a learner that stayed with the uniform strategy, the slopes would be the scores."""
    assert played.min() >= 0 and abs(played.sum(axis=1) - 1).max() <= ROUNDING
    uphill = (slopes.max(axis=1) - (slopes * played).sum(axis=1)).max()
    idle = (scores.max(axis=1) - scores.mean(axis=1)).max()
    bounded("slope of the objective at the strategy played", uphill, bound=tolerance, largest=idle)


def check_the_maximiser(draw: Draw, error_in_rate: float) -> None:
    game, horizon = draw(games_to_six()), draw(st.sampled_from([20, 2000]))
    rate = draw(st.sampled_from([0.2, 2, 20])) / horizon
    payoffs = draw(cycles(game, horizon)).payoffs(game, horizon)
    for regulariser in ENTROPY, QUADRATIC:
        run = play(partial(FTRL, regulariser=regulariser, rate=rate * (1 + error_in_rate)), payoffs)
        assert_is_ftrl(run, regulariser, rate)
        y = paper.regularised_leader(payoffs[:-1].sum(axis=0), regulariser, rate)
        assert abs(run.strategies[-1] - y).max() <= ROUNDING


@simulated("def-2.3", cases=SIZES, share=1)
def ftrl_plays_the_maximiser(draw: Draw) -> None:
    check_the_maximiser(draw, error_in_rate=0)


@control("def-2.3")
def a_rate_that_is_off_by_a_thousandth_does_not(draw: Draw) -> None:
    check_the_maximiser(draw, error_in_rate=0.001)


@counterexample("def-2.3")
def a_constant_rate_has_linear_regret() -> None:
    """η = 1 meets the printed condition. Repeating Y, N, N forces regret T/72 + 71/216."""
    u = np.array(CONTRACT.learner, dtype=float)
    for horizon in (6, 300, 3000):
        payoffs = np.tile(u[[1, 0, 0]], (horizon // 3, 1))
        history = play(partial(FTRL, regulariser=QUADRATIC, rate=1), payoffs)
        assert abs(history.regret - (horizon / 72 + 71 / 216)) <= ROUNDING


def shown(learner: Learner, payoffs: Floats) -> History:
    """The run of a learner that is already built, round by round and through its own methods."""
    player = Player(learner, Setting(Simplex(payoffs.shape[1])))
    return play_against(player, lambda t, _: payoffs[t], len(payoffs))


@simulated("def-2.3", share=0.16)
def a_regulariser_needs_no_closed_form(draw: Draw) -> None:
    payoffs, rate = np.array(draw(PAYOFFS), float), draw(RATES)
    horizon, n = payoffs.shape
    weights = np.arange(n) + draw(st.integers(2, 3))
    regulariser = Regulariser(lambda y: float(weights @ y**2 / 2), modulus=weights[0])
    played = shown(FTRL(n, horizon, regulariser, rate), payoffs).strategies
    scores = rate * totals_before(payoffs)
    assert_is_stationary(played, scores - weights * played, scores, 1e-5)
    spread = (weights[-1] - 1 / (1 / weights).sum()) / 2
    bound = spread / rate + rate * horizon * n / (2 * weights[0])
    assert isclose(ftrl_bound(n, horizon, regulariser, rate), bound, rel_tol=1e-6)
