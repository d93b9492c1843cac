import json
from fractions import Fraction

import numpy as np
import pytest

from paretomenus.equilibria.gaps import equilibrium_gaps
from paretomenus.equilibria.learn import learn
from paretomenus.games.building import Decision, build_tree
from paretomenus.games.bundled import BUNDLED
from paretomenus.games.normal_form import NormalFormGame

NAMES = ["external", "trigger", "linear", "degree-2", "swap"]
CHICKEN = np.array([[6, 2], [7, 0]], object)


@pytest.mark.parametrize(
    ("name", "gap"), [*zip(NAMES, [1e-3, 1e-2, 1e-2, 5e-2, 5e-2], strict=True)]
)
def test_kuhn_poker_reaches_its_value(run_json, name, gap):
    result = run_json("learn", "kuhn", "--deviations", name, "--gap", gap)
    *before, last = result["checkpoints"]
    assert last == {"round": result["rounds"], "gap": result["gap"]}
    assert result["gap"] <= gap < min(checkpoint["gap"] for checkpoint in before)
    assert result["payoffs"] == pytest.approx([-1 / 18, 1 / 18], abs=2 * gap)


@pytest.mark.parametrize("name", NAMES)
def test_the_gap_is_that_of_the_average_play(name):
    game = BUNDLED["kuhn"].build()
    run = learn(game, name, rounds=20, keep_history=True)
    average = [(Fraction(1, 20), profile) for profile in run.history]
    assert run.gaps == pytest.approx(equilibrium_gaps(game, name, average))


def test_three_players_reach_a_correlated_equilibrium():
    payoffs = np.random.default_rng(3).integers(-50, 50, (3, 2, 3, 4))
    run = learn(NormalFormGame.from_arrays(*payoffs), "swap", gap=0.1)
    for player, own in enumerate(payoffs):
        joint, u = (
            np.moveaxis(a, player, 0).reshape(a.shape[player], -1) for a in (run.joint, own)
        )
        earned = joint @ u.T
        assert earned.max(axis=1).sum() - earned.trace() == pytest.approx(
            run.gaps[player], abs=1e-9
        )
        assert earned.trace() == pytest.approx(run.payoffs[player])
    assert run.gap <= 0.1


@pytest.mark.parametrize(("scale", "shift"), [(10**200, 0), (Fraction(1, 10**200), 0), (1, 10**20)])
def test_results_come_in_the_units_of_the_game(scale, shift):
    plain, moved = (
        learn(NormalFormGame.from_arrays(a, a.T), "swap", rounds=30)
        for a in (CHICKEN, CHICKEN * scale + shift)
    )
    assert moved.gap / scale == pytest.approx(plain.gap)
    assert moved.payoffs[0] / scale == pytest.approx(plain.payoffs[0] + shift)


@pytest.mark.parametrize("name", NAMES)
def test_players_with_nothing_to_choose_or_to_gain(name):
    game = build_tree(Decision(0, "", {"low": [0, 5], "high": [1, 5]}))
    run = learn(game, name, rounds=100)
    assert run.payoffs == pytest.approx((0.995, 5))
    assert run.gaps == pytest.approx((0.005, 0))


def test_swap_picks_an_algorithm_for_each_player():
    wide = np.random.default_rng(0).integers(0, 9, (2, 2, 201))
    run = learn(NormalFormGame.from_arrays(*wide), "swap", gap=0.1)
    assert run.algorithms == ("blum-mansour", "ggm")
    assert run.stopped_by == "gap"


def test_tree_swap_can_be_asked_for(run_json):
    words = "learn kuhn --deviations swap --algorithm tree-swap --rounds 1000"
    result = run_json(*words.split())
    assert result["gap"] < result["checkpoints"][0]["gap"] / 3


def test_the_gap_falls_on_leduc_poker():
    run = learn(BUNDLED["leduc"].build(), "trigger", rounds=200)
    assert run.gap < 0.1 < 2 < run.checkpoints[0].gap


def test_a_gap_that_is_not_reached_is_said(run):
    words = ["learn", "kuhn", "--deviations", "linear", "--gap", "1e-9", "--json"]
    for limit, status in [(["--time-limit", "0.01"], 3), (["--rounds", "5"], 0)]:
        result = run(*words, *limit)
        assert result.exit_code == status
        assert f"not reached; raise {limit[0]}" in result.stderr
        assert json.loads(result.stdout)["gap"] > 1e-9


def test_the_table_says_what_degree_k_covers(run):
    assert "2 mediators" in run("learn", "kuhn", "--deviations", "degree-2", "--rounds", 2).stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("leduc --deviations swap", "`linear` is within it"),
        ("kuhn --deviations degree-5", "`swap` is within it"),
        ("kuhn --deviations swap --rounds 10 --gap 1e-20", "floats cannot measure"),
        ("kuhn3 --deviations swap --algorithm blum-mansour", "try ggm"),
        ("kuhn --deviations swap --algorithm tree-swap --gap 0.1", "number of rounds"),
        ("kuhn --deviations everything", "none of external"),
        ("kuhn --deviations swap --gap 0", "positive"),
        ("kuhn --deviations swap --gap nan", "positive"),
        ("kuhn --deviations swap --gap 1e-20", "floats cannot measure"),
        ("kuhn --deviations swap --rounds 0", "from 1 up"),
        ("kuhn --deviations swap --rounds 1000000000000", "would take days"),
    ],
)
def test_requests_out_of_reach_are_refused(run, words, cause):
    result = run("learn", *words.split())
    assert result.exit_code == 2
    assert cause in result.stderr


def test_one_round_is_singular(run):
    assert "after 1 round (" in run("learn", "kuhn", "--deviations", "swap", "--rounds", "1").stdout
