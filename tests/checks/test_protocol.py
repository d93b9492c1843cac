import os
import random
import signal
import threading
import time
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import paretomenus as pm
from paretomenus.blackbox import workers
from paretomenus.blackbox.inspection import is_randomised
from paretomenus.blackbox.protocol import probe
from paretomenus.blackbox.runs import BlackBox, BreachError, Script, follow
from paretomenus.learners import FollowThePerturbedLeader, Hedge
from paretomenus.playing.setting import Setting, kind_of
from paretomenus.support.errors import ParetoMenusError
from paretomenus.trees.spaces import Simplex

check = partial(pm.check_learner, jobs=1, horizon=256, seconds=3600)
PAIR = Setting(Simplex(2))


def breach_of(factory, setting=PAIR):
    with pytest.raises(BreachError) as caught:
        probe(BlackBox(factory), [setting], 0)
    return caught.value


def returning(answer, from_round=3):
    def strategy(history, n_actions):
        late = len(history) + 1 >= from_round
        return answer(n_actions) if late else [Fraction(1, n_actions)] * n_actions

    return pm.from_history(strategy)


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
        (lambda n: exit(0), "SystemExit"),
    ],
)
def test_a_breach_is_named_with_its_round(answer, mistake):
    breach = breach_of(returning(answer))
    assert "round 3" in breach.message and mistake in breach.message
    assert len(breach.script.moves) == 3


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (spin, "no answer"),
        (lambda n: time.sleep(600), "no answer"),
        (lambda n: 7**7**77, "no answer"),  # It hangs in compiled code that holds Python's lock.
        (lambda n: os._exit(0), "ended the process, with 0"),
    ],
)
def test_a_learner_that_hangs_or_exits_fails_the_protocol(answer, mistake, monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 2 if mistake == "no answer" else 600)
    report = check(returning(answer))
    assert report.outcome == "fails"
    assert "round 3" in report.protocol.reason and mistake in report.protocol.reason
    assert len(report.protocol.witness.script.moves) == 3


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_a_process_that_the_machine_kills_is_no_failure_of_the_learner():
    with pytest.raises(ParetoMenusError, match="killed"):
        check(returning(lambda n: os.kill(os.getpid(), signal.SIGKILL)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_learner_that_cannot_be_pickled_is_still_checked_apart():
    lock = threading.Lock()
    report = check(returning(lambda n: lock.acquire() and os._exit(5)))
    assert "ended the process, with 5" in report.protocol.reason


def test_a_protocol_failure_is_shrunk_in_actions():
    def fragile(history):
        return np.full(history.shape[1], np.nan if (history < -0.9).any() else 1 / history.shape[1])

    script = check(pm.from_history(fragile)).protocol.witness.script
    assert script.moves.shape == (2, 2)


class Dice:
    def __init__(self, n_actions, horizon, seed_used=None):
        self.n, self.random = n_actions, np.random.default_rng(seed_used)

    def strategy(self):
        return self.random.dirichlet([1] * self.n)

    def observe(self, payoffs):
        pass


@pytest.mark.parametrize("factory", [Dice, partial(Dice, seed_used=1), FollowThePerturbedLeader])
def test_dice_are_noticed_and_not_taken_for_shared_state(factory):
    assert probe(BlackBox(factory), [PAIR], 0).randomised


@pytest.mark.parametrize("factory", [Dice, returning(lambda n: np.eye(n)[random.randrange(n)], 1)])
def test_an_unseeded_generator_follows_the_checks_seed(factory):
    scripts = (Script(PAIR, 40, seed, np.zeros((40, 2))) for seed in (0, 0, 1))
    first, again, other = (follow(BlackBox(factory), script).strategies for script in scripts)
    assert (first == again).all() and (first != other).any()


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

    assert "class attribute" in breach_of(Sharing).message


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

    assert "class attribute" in breach_of(Saturated).message


class Recorder:
    """A bandit that takes the actions in turn."""

    def __init__(self, n_actions, horizon):
        self.n, self.seen = n_actions, []

    def act(self):
        return np.int64(len(self.seen) % self.n)

    def observe(self, action, payoff):
        self.seen.append((action, payoff))


@pytest.mark.parametrize(
    ("adapter", "seen"),
    [(lambda f: f, [1, -1]), (pm.from_losses, [0, 1]), (pm.from_rewards, [1, 0])],
)
def test_a_bandit_sees_its_own_payoff_alone(adapter, seen):
    bandit = Recorder(2, 2)
    history = pm.play(adapter(lambda n, horizon: bandit), [[1, 0.5], [0.5, -1]])
    assert bandit.seen == list(enumerate(seen)) and history.regret == 1.5


@pytest.mark.parametrize("action", [2, -1, 0.0, None, [0], np.array([1, 0])])
def test_a_bandit_must_name_an_action(action):
    wrong = type("Wrong", (Recorder,), {"act": lambda self: action})
    assert "act() returned" in breach_of(wrong, Setting(Simplex(2), "bandit")).message


def test_the_setting_is_worked_out_or_named():
    factories = Hedge, Recorder, pm.informed(Hedge), lambda problem, horizon: None
    assert list(map(kind_of, factories)) == ["full", "bandit", "opponent", "tree"]
    assert kind_of(lambda tree, horizon: None, "tree") == "tree"


def test_the_adapters_turn_other_styles_into_hedge():
    class OnLosses(Hedge):
        def observe(self, losses):
            assert losses.min() >= 0
            super().observe(-2 * losses)

    def hedge(history, horizon):
        weights = np.exp(history.sum(axis=0) * (2 * np.log(3) / horizon) ** 0.5)
        return weights / weights.sum()

    payoffs = np.random.default_rng(0).uniform(-1, 1, (50, 3))
    for factory in pm.from_losses(OnLosses), pm.from_history(hedge):
        assert np.allclose(pm.play(factory, payoffs).strategies, pm.play(Hedge, payoffs).strategies)


def test_an_adapter_round_one_of_our_compiled_learners_is_not_bypassed():
    assert pm.play(pm.from_losses(Hedge), [[1, -1]] * 9).strategies[-1, 1] > 0.9


def test_a_learner_of_losses_is_given_its_seed():
    seeds = []
    PAIR.player(pm.from_losses(lambda n, horizon, seed: seeds.append(seed)), 10, 7)
    assert seeds == [7]


def test_the_first_round_may_take_longer_than_the_others(monkeypatch):
    monkeypatch.setattr(workers, "PATIENCE", 0)

    def slow_to_build(n_actions, horizon):
        time.sleep(0.5)
        raise ValueError("built at last")

    assert "built at last" in check(slow_to_build).protocol.reason


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((Hedge(2, 10),), "a class or a function"),
        ((Hedge, "no regrets"), "no claim"),
        ((lambda game, horizon: None,), "say which"),
        ((Recorder, "no-trigger-regret"), "its claims are"),
        ((Recorder, (), "kuhn"), "--setting tree"),
    ],
)
def test_a_wrong_request_is_an_input_error(arguments, message):
    with pytest.raises(pm.InputError, match=message):
        check(*arguments)


def test_a_learners_words_stay_text_in_a_notebook():
    assert "<script>" not in check(returning(lambda n: "<script>"))._repr_html_()


@pytest.mark.parametrize("draws", [False, True])
@pytest.mark.parametrize("kind", [np.random.default_rng, np.random.RandomState, random.Random])
def test_a_generator_makes_a_learner_randomised_only_if_it_draws(kind, draws):
    class Holder:
        def __init__(self, n_actions, horizon):
            self.n, self.generator = n_actions, kind(0)
            self.noise = draws and self.generator.random()

        def strategy(self):
            return np.full(self.n, 1 / self.n)

        def observe(self, payoffs):
            pass

    script = Script(Setting(Simplex(2)), 8, 0, np.zeros((8, 2)))
    assert is_randomised(BlackBox(Holder), script) == draws


@pytest.mark.parametrize("obeys", [False, True])
@pytest.mark.parametrize("kind", [np.random.default_rng, np.random.RandomState, random.Random, 0])
def test_a_seed_is_ignored_if_the_draws_repeat_and_not_just_the_play(kind, obeys):
    class Drawing(Recorder):
        def __init__(self, n_actions, horizon, seed):
            super().__init__(n_actions, horizon)
            self.generator = (kind or random.seed)(seed * obeys)

        def observe(self, action, payoff):
            (self.generator or random).random()

    learner = probe(BlackBox(Drawing), [Setting(Simplex(2), "bandit")], 0)
    assert learner.randomised and learner.ignores_seed != obeys
