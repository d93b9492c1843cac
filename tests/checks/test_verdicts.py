import json
import runpy
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from paretomenus import (
    Game,
    check_learner,
    informed,
    learner_for,
    no_regret_menu,
    phi_learner,
    play,
    read_game,
)
from paretomenus.checks.adversaries import agnostic_battery
from paretomenus.checks.battery import Battery, Trial
from paretomenus.checks.on_game import _theorem
from paretomenus.checks.subject import Subject
from paretomenus.checks.trends import Trend
from paretomenus.learners import BlumMansour, FollowTheLeader, Hedge, hedge_bound
from paretomenus.testing import parametrize_with_checks

calibration = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "calibration.py"))
check = partial(check_learner, jobs=1, seconds=3600, horizon=4096)


COSTLY = (
    "freezes-late",
    "discount-0.999",
    "sampling-with-exploration",
    "blum-mansour-constant-rate",
)
SUBTLE = [
    name
    for name, (_, label) in calibration["BROKEN"].items()
    if label != "protocol" and name not in COSTLY
]


@pytest.mark.parametrize("name", SUBTLE)
def test_short_runs_already_cast_doubt_on_a_broken_learner(name):
    factory, _ = calibration["BROKEN"][name]
    battery = Battery(Trial(Subject(factory), 0, float("inf"), 1), agnostic_battery())
    for horizon in (256, 1024):
        battery.run(battery.adversaries, horizon)
    battery.run(battery.threats("no-regret", 1024, 2), 4096)
    assert battery.judge("no-regret", 4096, 2)[0] != "passes"


@pytest.mark.parametrize("name", ["shared-totals", "no-fallback", "freezes-late"])
def test_a_broken_learner_gets_its_label(name):
    factory, label = calibration["BROKEN"][name]
    assert calibration["judged"](factory, 0, {}, 4**8)[0] == label


@pytest.mark.parametrize("name", ["vandal", "blum-mansour"])
def test_a_sound_learner_gets_its_label(name):
    factory, label = calibration["SOUND"][name]
    report = check(factory, horizon=4**7)
    assert "".join(calibration["MARKS"][v.verdict] for v in report.claims.values()) == label
    assert len(list(report.lines())) <= 24
    assert report.games[0].optimal == (label == "++-")


@pytest.mark.parametrize(
    ("excess", "falls", "stalls"),
    [
        (lambda T: T**-0.5, True, False),
        (lambda T: 1 / np.log(T), True, False),
        (lambda T: 0.01 + T**-0.5, False, False),
        (lambda T: 0.1 + T**-0.5, False, True),
        (lambda T: 0.01, False, True),
    ],
)
def test_a_slow_fall_is_told_from_a_floor(excess, falls, stalls):
    trend = Trend(None, False, False, {4**k: excess(4**k) for k in range(4, 9)})
    assert (trend.falls, trend.stalls(3)) == (falls, stalls)


def test_one_run_above_a_declared_bound_is_a_proof():
    assert check(Hedge, bounds={"no-regret": hedge_bound}, horizon=1024).ok
    report = check(FollowTheLeader, bounds={"no-regret": hedge_bound}, horizon=256)
    script = report.claims["no-regret"].witness.script
    assert not report.ok and len(script.moves) < 256
    assert play(FollowTheLeader, script.moves).regret > hedge_bound(script.n_actions, 256)


def test_a_witness_names_no_learner_that_replay_would_mistake_for_one_of_ours(tmp_path):
    report = check(Hedge, game="chicken", bounds={"no-regret": lambda n, T: 1}, horizon=256)
    [path] = report.save_witnesses(tmp_path)
    assert "learner" not in json.loads(path.read_text())


@pytest.mark.parametrize(
    ("learner", "words"),
    [([[0, 1], [3, 0]], "M_NR = M_NSR"), ([[3, 2, 0], [0, 2, 4], [1, -9, 1]], "polytop")],
)
def test_theorem_4_1_is_cited_with_its_polytope(learner, words):
    assert words in _theorem(Game(learner), None, "passes", "fails", "fails")[1]


def test_the_number_of_workers_changes_nothing():
    one, two = (check(Hedge, game="chicken", horizon=256, jobs=jobs) for jobs in (1, 2))
    assert one.as_json() == two.as_json()


@pytest.mark.parametrize(
    ("factory", "verdict"), [(BlumMansour, "passes"), (FollowTheLeader, "fails")]
)
def test_a_learner_that_knows_its_game_is_checked_on_it(factory, verdict):
    report = check(informed(factory), game="contract")
    assert report.claims["no-regret"].verdict == verdict


def test_a_tree_form_learner_gets_three_regrets():
    report = check(lambda problem, horizon: phi_learner(problem, horizon, "trigger"), game="kuhn")
    external, trigger, linear = report.tree_regrets.values()
    assert external[1024] <= trigger[1024] + 1e-12 <= linear[1024] + 2e-12
    assert trigger[1024] < trigger[64] / 2


@parametrize_with_checks([Hedge], ["no-regret", "mean-based"], jobs=1, horizon=4096, seconds=3600)
def test_the_pytest_entrance(learner, check):
    check(learner)


def test_the_pytest_entrance_fails_a_false_claim():
    mark = parametrize_with_checks(FollowTheLeader, jobs=1, horizon=4096, seconds=3600)
    learner, no_regret = mark.args[1][-1].values
    with pytest.raises(AssertionError, match="witness"):
        no_regret(learner)


def test_a_handshake_reveals_the_swap_regret_that_a_menu_allows():
    game = read_game("contract")
    report = check(learner_for(no_regret_menu(game)), game=game)
    assert report.claims["no-regret"].verdict == "passes"
    assert report.games[0].outside["nsr"] > 0.1 and not report.games[0].optimal
