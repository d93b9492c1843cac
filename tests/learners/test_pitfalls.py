"""Cases on which other libraries have slipped, and which no other test holds."""

from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given

import paretomenus as pm
from paretomenus import learners as zoo
from paretomenus.games.examples import ROCK_PAPER_SCISSORS
from paretomenus.games.profiles import product
from paretomenus_properties.strategies.games import distributions


class FallsBackOnTheLastAction:
    """Regret matching, with another choice than ours where no regret is positive."""

    def __init__(self, n_actions, horizon):
        self.regrets = np.zeros(n_actions)

    def strategy(self):
        positive = self.regrets.clip(0)
        return positive / positive.sum() if positive.any() else np.eye(len(positive))[-1]

    def observe(self, payoffs):
        self.regrets += payoffs - self.strategy() @ payoffs


@pytest.mark.parametrize("factory", [zoo.RegretMatching, FallsBackOnTheLastAction])
def test_regret_matching_plays_a_distribution_when_no_regret_is_positive(factory):
    strategies = pm.play(factory, np.ones((3, 3))).strategies
    assert (strategies >= 0).all() and strategies.sum(axis=1) == pytest.approx(1)


def test_the_checker_accepts_any_such_distribution():
    bounds = {"no-regret": lambda n, T: 2 * (n * T) ** 0.5}
    report = pm.check_learner(
        FallsBackOnTheLastAction, "no-regret", "chicken", bounds=bounds, horizon=256, jobs=1
    )
    assert report.protocol.verdict == "passes" and report.claims["no-regret"].bound.refuting is None


def test_always_rock_has_no_regret_against_uniform_play():
    profile = product([Fraction(1, 3)] * 3, [Fraction(1), Fraction(0), Fraction(0)])
    u = ROCK_PAPER_SCISSORS.learner
    assert pm.regret(u, profile) == pm.swap_regret(u, profile) == 0
    assert profile in pm.no_swap_regret_menu(ROCK_PAPER_SCISSORS)


def test_regret_in_a_rectangular_game():
    profile = product([Fraction(1, 2)] * 2, [Fraction(1, 3)] * 3)
    assert pm.regret(pm.Game([[1, 0, 4], [0, 3, 2]]).learner, profile) == Fraction(4, 3)


def test_a_chain_with_two_absorbing_states_has_a_stationary_distribution():
    chain = np.array([[1, 0, 0], [0.5, 0, 0.5], [0, 0, 1]])
    p = zoo.stationary_distribution(chain)
    assert p @ chain == pytest.approx(p) and p.sum() == pytest.approx(1) and p.min() >= 0


@given(distributions(8))
def test_drawing_a_long_distribution_does_not_starve_hypothesis(p):
    assert sum(p) == 1 and min(p) >= 0


def test_a_history_outlives_the_array_that_it_was_played_on():
    history = pm.play(zoo.FollowTheLeader, payoffs := np.array([[0.0, 1], [0, 1]]))
    payoffs[:] = 0
    assert history.regret == 1


def test_a_history_of_narrow_integers_does_not_overflow():
    payoffs, strategies = (np.array([row] * 200, np.int8) for row in ([0, 1], [1, 0]))
    assert pm.History(payoffs, strategies).regret == 200


def test_swaps_learn_from_whole_payoffs():
    learner = zoo.GordonGreenwaldMarks(zoo.Swaps(2, partial(zoo.Hedge, rate=np.log(9))), 10)
    first = learner.deviation
    learner.strategy()[:] = 0
    learner.observe(np.array([1, 0]))
    assert learner.strategy() == pytest.approx([0.75, 0.25]) and (first == 0.5).all()


def test_a_method_that_is_replaced_on_one_learner_is_run():
    learner = zoo.Hedge(2, 2)
    learner.observe = lambda payoffs: None
    assert (pm.play(lambda n, horizon: learner, [[1, 0]] * 2).strategies == 0.5).all()


def test_a_bound_does_not_overflow_on_numpy_s_integers():
    assert zoo.regret_matching_bound(np.int32(100), np.int32(10**8)) == 200_000
