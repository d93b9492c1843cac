from functools import partial
from math import log, sqrt

import numpy as np
import pytest

import paretomenus as pm
from paretomenus.blackbox.runs import BlackBox
from paretomenus.blackbox.starts import tight
from paretomenus.checks import bound_search
from paretomenus.checks.bound_search import Ratios
from paretomenus.checks.bounds import Bound
from paretomenus.checks.check import _Check
from paretomenus.checks.tournament import Contestant
from paretomenus.learners import FollowTheLeader, FollowThePerturbedLeader, Hedge, hedge_bound
from paretomenus.playing.setting import Setting
from paretomenus.support.errors import OutOfTimeError
from paretomenus.trees.spaces import Simplex


def judged(learner, bound, claim="no-regret", horizon=1024):
    options = {"jobs": 1, "seconds": 3600, "horizon": horizon, "game": "chicken"}
    return pm.check_learner(learner, bounds={claim: bound}, **options).claims[claim]


def test_the_tight_construction_is_within_a_tenth_of_hedges_bound_at_every_even_n():
    ratios = Ratios(Contestant(BlackBox(Hedge), 0), "no-regret", Bound(hedge_bound))
    for n in range(2, 101, 2):
        assert 0.9 < ratios.reached(tight(Setting(Simplex(2)), n), 512).ratio.value <= 1


def test_a_bound_that_is_too_small_at_one_n_is_refuted_by_a_run():
    def bound(n, horizon):
        return hedge_bound(n, horizon) * (0.9 if n == 38 else 1)

    found = judged(Hedge, bound)
    script = found.witness.script
    played = pm.play(lambda n, _: Hedge(n, script.horizon), script.moves)
    assert found.verdict == "fails" and played.regret > bound(38, script.horizon)
    assert script.moves.shape[1] == 38


def test_a_learner_of_losses_is_held_to_its_bound_in_losses():
    def on_losses(n_actions, horizon):
        learner = Hedge(n_actions, horizon)
        methods = {"strategy": learner.strategy, "observe": lambda _, x: learner.observe(-2 * x)}
        return type("OnLosses", (), methods)()

    found = judged(pm.from_losses(on_losses), "sqrt(T*log(n)/2)")
    assert found.verdict != "fails" and 0.93 < found.bound.as_json()["ratio"] <= 1


@pytest.mark.parametrize(
    ("formula", "least", "grows"),
    [("C*sqrt(T*log(n))", sqrt(2), False), ("C*sqrt(T)", sqrt(2 * log(100)), True)],
)
def test_a_free_constant_is_found_with_its_growth(formula, least, grows):
    found = judged(Hedge, formula, horizon=4096).bound.as_json()
    assert 0.95 * least < found["constant"] <= least
    assert (found["grows_with_T"], found["grows_with_n"]) == (False, grows)


def test_no_constant_covers_a_wrong_power_of_the_horizon():
    assert judged(Hedge, "C*T^0.3", horizon=16384).verdict == "fails"


@pytest.mark.parametrize(("share", "verdict"), [(1, "inconclusive"), (0.5, "fails")])
def test_a_bound_may_depend_on_the_history(share, verdict):
    def twice_the_changes(history):
        leaders = np.append(0, history.payoffs.cumsum(axis=0).argmax(axis=1))
        return share * 2 * np.count_nonzero(np.diff(leaders))

    assert judged(FollowTheLeader, twice_the_changes, horizon=256).verdict == verdict


@pytest.mark.parametrize(("constant", "refuted"), [(2, False), (0.3, True)])
def test_a_randomised_learner_is_held_to_its_bound_on_average(constant, refuted):
    ratios = Ratios(
        Contestant(BlackBox(FollowThePerturbedLeader, randomised=True), 0),
        "no-regret",
        Bound(f"{constant}*sqrt(2*T*log(n))"),
    )
    value, error = ratios.reached(tight(Setting(Simplex(2)), 2), 256, range(32)).ratio
    assert error > 0 and (value - 4 * error > 1) == refuted


@pytest.mark.parametrize("formula", ["open(T)", "T^C", "sqrt(T", "T-C", "log(n-2)", 7])
def test_a_bad_bound_is_refused(formula):
    with pytest.raises(pm.InputError, match="bound"):
        partial(Bound, formula)()


def test_a_bound_that_is_too_tight_is_blamed_and_not_the_learner():
    options = {"jobs": 1, "seconds": 3600, "horizon": 16384, "game": "chicken"}
    report = pm.check_learner(Hedge, bounds={"no-regret": "sqrt(T*log(n))"}, **options)
    found = report.claims["no-regret"]
    assert found.verdict == "fails" and "look at the bound" in found.witness.trace.suggestion
    assert report.games[0].optimal


@pytest.fixture
def brief(monkeypatch):
    """The bound's own search is cut down to the known constructions."""
    for name, value in {"families": lambda _: [], "SIZES": (), "MOST_ACTIONS": 2}.items():
        monkeypatch.setattr(bound_search, name, value)


@pytest.fixture
def no_games(monkeypatch):
    monkeypatch.setattr(_Check, "_play", lambda *_: None)


def test_the_runs_of_the_other_searches_count_against_the_bound(brief, no_games):
    """Only the search for the claims plays 512 rounds."""
    found = judged(Hedge, lambda n, horizon: 10**6 if horizon != 512 else 5, horizon=4096)
    script = found.witness.script
    played = pm.play(lambda n, _: Hedge(n, script.horizon), script.moves)
    assert found.verdict == "fails" and script.horizon == 512 and played.regret > 5


def test_the_runs_on_a_game_count_against_the_bound(brief):
    found = judged(Hedge, lambda n, horizon: 10**6 if horizon < 4096 else 5, horizon=256)
    assert found.verdict == "fails" and found.witness.script.setting.game
    assert found.witness.replay(BlackBox(Hedge)).fails


def test_the_long_run_counts_against_the_bound_with_several_jobs(brief, no_games):
    def only_the_long_run(history):
        is_it = history.payoffs.shape == (300, 12) and history.payoffs[:240, -1].min() == 1
        return -999 if is_it and history.payoffs[240:, 0].min() == 1 else 10**6

    options = {"jobs": 2, "seconds": 3600, "horizon": 300, "game": "chicken"}
    report = pm.check_learner(Hedge, bounds={"no-regret": only_the_long_run}, **options)
    assert report.claims["no-regret"].verdict == "fails"


def test_a_bound_is_tested_up_to_the_horizon_that_is_asked_for(monkeypatch, brief, no_games):
    monkeypatch.setattr(bound_search, "LONGEST", 256)
    found = judged(Hedge, lambda n, horizon: 10**6 if horizon < 600 else 5, horizon=600)
    assert found.verdict == "fails" and found.bound.greatest.horizon == 600


def noisy_hedge(n_actions, horizon, seed):
    share = 1 + 0.1 * np.random.default_rng(seed).random()
    return Hedge(n_actions, horizon, share / sqrt(horizon))


def test_a_long_mean_refutes_a_bound_once_fresh_seeds_confirm_it(monkeypatch, brief, no_games):
    monkeypatch.setattr(bound_search, "WIDE_HORIZON", 64)
    found = judged(noisy_hedge, lambda n, horizon: 10**6 if horizon < 256 else 5, horizon=256)
    assert found.verdict == "fails" and "its mean regret" in found.reason


def test_a_learner_that_ignores_its_seed_is_not_failed_in_the_mean(brief, no_games):
    found = judged(lambda n, T: FollowThePerturbedLeader(n, T, 0), "sqrt(T)/9", horizon=256)
    assert found.verdict == "inconclusive" and "argument `seed`" in found.reason


def test_a_learner_that_knows_its_game_is_held_to_rewards_and_told_so(brief, no_games):
    game, bounds = pm.Game([[100, -100], [-100, 100]]), {"no-regret": hedge_bound}
    report = pm.check_learner(pm.informed(Hedge), (), game, bounds=bounds, horizon=256, jobs=1)
    found = report.claims["no-regret"].bound
    assert 0.5 < found.greatest.ratio.value <= 1 and found.as_json()["reward"] == 100
    assert "multiply both by 100" in str(found)


def test_a_run_refutes_a_bound_though_time_ends_its_search(monkeypatch, brief, no_games):
    def time_ends(*_):
        raise OutOfTimeError

    monkeypatch.setattr(bound_search, "first_scripts", time_ends)
    assert judged(Hedge, "5", horizon=256).verdict == "fails"
