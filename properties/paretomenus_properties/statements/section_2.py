"""Properties of Section 2."""

from functools import partial

import numpy as np
from hypothesis import strategies as st

from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.learners import ENTROPY, FTRL, QUADRATIC, FollowTheLeader, Hedge
from paretomenus.learners.informed.appendix_a import APPENDIX_A, AlwaysQ, GrimTrigger
from paretomenus.learners.play import History, play
from paretomenus.statements.section_2 import (
    algorithm_dominates,
    hedge_gamma,
    mean_based_violation,
    regularised_leader,
)
from paretomenus_properties.harness import Draw, counterexample, exact, meets, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import is_better_at
from paretomenus_properties.oracles.simulation import ROUNDING, finite_menu
from paretomenus_properties.strategies.games import contested_games, games
from paretomenus_properties.strategies.optimizers import cycles


@exact("def-2.1", cases=["one dominates", "neither dominates"])
def a_dominating_algorithm_gains_on_a_box_and_never_loses(draw: Draw) -> None:
    game = draw(games(2, 2))
    any_pair = st.permutations(APPENDIX_A).map(lambda algorithms: algorithms[:2])
    first, second = draw(st.just([GrimTrigger, AlwaysQ]) | any_pair)
    box = algorithm_dominates(game, first, second)
    menu, rival = first.asymptotic_menu(game), second.asymptotic_menu(game)
    assert (box is not None) == solver.dominates(menu, rival)
    meets("neither dominates", box is None)
    if box is not None:
        meets("one dominates")
        assert solver.is_always_better(menu, rival, box)


@exact("def-2.1")
def the_gain_shows_at_a_finite_horizon() -> None:
    game = Game([[0, 0], [1, "1/2"]])  # B⊗P is best, and only the grim trigger offers it.
    box = algorithm_dominates(game, GrimTrigger, AlwaysQ)
    assert box is not None
    trigger, constant = finite_menu(GrimTrigger, game, 24), finite_menu(AlwaysQ, game, 24)
    assert is_better_at(trigger, constant, box.centre)


@simulated("def-2.2", cases=["an action trails"])
def hedge_and_the_leader_are_mean_based_and_a_constant_is_not(draw: Draw) -> None:
    game, horizon = draw(contested_games()), 10_000
    payoffs = draw(cycles(game, horizon)).payoffs(game, horizon)
    gamma = hedge_gamma(horizon, Hedge(game.n, horizon).rate)
    assert mean_based_violation(play(Hedge, payoffs), gamma) is None
    assert mean_based_violation(play(FollowTheLeader, payoffs), ROUNDING) is None

    totals = payoffs[:-1].sum(axis=0)
    worst = int(totals.argmin())
    if meets("an action trails", totals.max() - totals[worst] > gamma * horizon + ROUNDING):
        constant = History(payoffs, np.tile(np.eye(game.n)[worst], (horizon, 1)))
        violation = mean_based_violation(constant, gamma)
        assert violation is not None
        earlier = payoffs[: violation[0]].sum(axis=0)
        assert violation[1] == worst
        assert earlier.max() - earlier[worst] >= gamma * horizon - ROUNDING


@counterexample("def-2.2")
def ftrl_has_no_tolerance_that_depends_on_the_round_alone() -> None:
    """Against N, action C trails by 1/2 on average, yet keeps nearly 1/3 in round t of T = t⁴."""
    for t in (10, 100, 1000):
        learner = FTRL(3, t**4, QUADRATIC, rate=1 / t**2)
        for _ in range(t - 1):
            learner.observe(np.array(CONTRACT.learner[0], dtype=float))
        assert abs(learner.strategy()[2] - (1 / 3 - 5 * (t - 1) / (18 * t**2))) <= ROUNDING
        assert learner.strategy()[2] > 0.3


@simulated("def-2.3", share=1)
def ftrl_plays_the_maximiser(draw: Draw) -> None:
    game, rate = draw(games(n=(2, 4))), draw(st.sampled_from([0.01, 0.1, 1.0]))
    payoffs = draw(cycles(game, 20)).payoffs(game, 20)
    totals = payoffs[:-1].sum(axis=0)
    for regulariser, gradient in ((ENTROPY, np.log), (QUADRATIC, np.asarray)):
        y = regularised_leader(totals, regulariser, rate)
        played = play(partial(FTRL, regulariser=regulariser, rate=rate), payoffs).strategies[-1]
        assert abs(played - y).max() <= ROUNDING
        # A concave function is greatest where no vertex lies uphill.
        slopes = totals - gradient(y) / rate
        assert y.min() >= 0 and abs(y.sum() - 1) <= ROUNDING
        assert slopes.max() - slopes @ y <= ROUNDING


@counterexample("def-2.3")
def a_constant_rate_has_linear_regret() -> None:
    """η = 1 meets the printed condition. Repeating Y, N, N forces regret T/72 + 71/216."""
    u = np.array(CONTRACT.learner, dtype=float)
    for horizon in (6, 300, 3000):
        payoffs = np.tile(u[[1, 0, 0]], (horizon // 3, 1))
        history = play(partial(FTRL, regulariser=QUADRATIC, rate=1), payoffs)
        assert abs(history.regret - (horizon / 72 + 71 / 216)) <= ROUNDING
