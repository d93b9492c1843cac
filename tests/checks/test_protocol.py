import random
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from paretomenus import InputError, check_learner, play
from paretomenus.checks import guard
from paretomenus.checks.adapters import from_history, from_losses
from paretomenus.checks.probe import probe
from paretomenus.checks.runs import Script, follow
from paretomenus.checks.subject import Subject
from paretomenus.learners import FollowThePerturbedLeader, Hedge

check = partial(check_learner, jobs=1, horizon=256, seconds=3600)


def returning(answer, from_round=3):
    def strategy(history, n_actions):
        late = len(history) + 1 >= from_round
        return answer(n_actions) if late else [Fraction(1, n_actions)] * n_actions

    return from_history(strategy)


def spin(n):
    while True:
        pass


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (lambda n: [0.5, 0.5], "hard-coded"),
        (lambda n: [np.nan] * n, "overflow"),
        (lambda n: [2, -1] + [0] * (n - 2), "negative"),
        (lambda n: [1] * n, "sum is 2"),
        (lambda n: None, "`return`"),
        (lambda n: 1, "an action"),
        (lambda n: 1 / 0, "ZeroDivisionError: division by zero (test_protocol.py, line"),
        (spin, "no answer"),
        (lambda n: time.sleep(60), "no answer"),
    ],
)
def test_a_breach_is_named_with_its_round(answer, mistake, monkeypatch):
    if mistake == "no answer":
        monkeypatch.setattr(guard, "PATIENCE", 0.5)
    report = check(returning(answer))
    assert not report.ok
    assert "round 3" in report.protocol.reason and mistake in report.protocol.reason
    assert len(report.protocol.witness.script.moves) == 3


class Dice:
    def __init__(self, n_actions, horizon, seed_used=None):
        self.n, self.random = n_actions, np.random.default_rng(seed_used)

    def strategy(self):
        return self.random.dirichlet([1] * self.n)

    def observe(self, payoffs):
        print("noise on standard output")


@pytest.mark.parametrize("factory", [Dice, partial(Dice, seed_used=1), FollowThePerturbedLeader])
def test_dice_are_noticed_and_not_taken_for_shared_state(factory, capsys):
    assert probe(Subject(factory), 0).randomised
    assert not capsys.readouterr().out


def test_an_unseeded_generator_follows_the_checks_seed():
    first, again, other = (follow(Subject(Dice), Script(2, 4, s, np.eye(2))) for s in (0, 0, 1))
    assert (first == again).all() and (first != other).all()


def test_runs_in_two_threads_keep_their_own_dice():
    def answer(n):
        time.sleep(0.001)
        return np.eye(n)[random.randrange(n)]

    run = partial(follow, Subject(returning(answer)))
    scripts = [Script(2, 40, seed, np.zeros((40, 2))) for seed in (0, 1)]
    with ThreadPoolExecutor(2) as threads:
        assert np.array_equal(list(threads.map(run, scripts)), list(map(run, scripts)))


def test_state_shared_by_randomised_learners_is_found():
    totals = np.zeros(2)

    class Sharing(Dice):
        def __init__(self, n_actions, horizon):
            super().__init__(n_actions, horizon)
            totals[:] = 0

        def strategy(self):
            return np.eye(2)[(totals + self.random.normal(size=2)).argmax()]

        def observe(self, payoffs):
            totals[:] += payoffs

    assert "class attribute" in check(Sharing).protocol.reason


def test_the_adapters_turn_other_styles_into_hedge():
    class OnLosses(Hedge):
        def observe(self, losses):
            assert losses.min() >= 0
            super().observe(-2 * losses)

    def hedge(history, horizon):
        weights = np.exp(history.sum(axis=0) * (2 * np.log(3) / horizon) ** 0.5)
        return weights / weights.sum()

    payoffs = np.random.default_rng(0).uniform(-1, 1, (50, 3))
    for factory in (from_losses(OnLosses), from_history(hedge)):
        assert np.allclose(play(factory, payoffs).strategies, play(Hedge, payoffs).strategies)


def test_a_learner_of_losses_is_given_its_seed():
    seeds = []
    Subject(from_losses(lambda n, horizon, seed: seeds.append(seed))).build(2, 10, 7)
    assert seeds == [7]


def test_the_first_round_may_take_longer_than_the_others(monkeypatch):
    monkeypatch.setattr(guard, "PATIENCE", 0)
    monkeypatch.setattr(guard, "POLL", 0.001)
    assert guard.Watch().run(lambda: time.sleep(0.05) or "built", 0) == "built"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((Hedge(2, 10),), "not a learner"),
        ((Hedge, "no regrets"), "no claim"),
        ((lambda game, horizon: None,), "say which"),
    ],
)
def test_a_wrong_request_is_an_input_error(arguments, message):
    with pytest.raises(InputError, match=message):
        check(*arguments)


def test_a_learners_words_stay_text_in_a_notebook():
    assert "<script>" not in check(returning(lambda n: "<script>"))._repr_html_()


@pytest.mark.parametrize("lead", [60, 90, 120, 140, 160, 1e6])
def test_shared_totals_are_found_even_when_earlier_runs_have_saturated_them(lead):
    class Saturated:
        totals = np.array([lead, 0.0])

        def __init__(self, n_actions, horizon):
            pass

        def strategy(self):
            weights = np.exp((self.totals - self.totals.max()) / 8)
            return weights / weights.sum()

        def observe(self, payoffs):
            self.totals += payoffs

    assert "class attribute" in check(Saturated).protocol.reason
