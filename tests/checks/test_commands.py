import json

import pytest

SOURCE = """
import os
import numpy as np

os.write(1, b"from compiled code")
print("loaded")

def leader(history):
    return np.eye(history.shape[1])[history.sum(axis=0).argmax()]

def even(history):
    return np.ones(history.shape[1]) / history.shape[1]
"""
QUICK = "--jobs", 1, "--horizon", 256, "--seconds", 3600, "--game", "chicken"


@pytest.fixture
def mine(tmp_path):
    (path := tmp_path / "mine.py").write_text(SOURCE)
    return path


def test_a_witness_is_saved_and_replayed(run, mine, tmp_path, capfd):
    options = "--adapter", "history", "--bound", "sqrt(2*T*log(n))", "--save", tmp_path, "--json"
    result = run("check", f"{mine}:leader", *options, *QUICK)
    assert result.exit_code == 1 and not capfd.readouterr().out
    assert json.loads(result.stdout)["claims"]["no-regret"]["verdict"] == "fails"
    assert run("replay", tmp_path / "no-regret.json").exit_code == 1
    assert run("replay", tmp_path / "no-regret.json", f"{mine}:even").exit_code == 0


def test_a_short_check_is_inconclusive_and_fails_nothing(run_json):
    claims = run_json("check", "Hedge", "--claim", "no-swap-regret", *QUICK)["claims"]
    assert {claim["verdict"] for claim in claims.values()} == {"inconclusive"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.py:X"], "no such file"),
        (["absent.py"], "absent.py:NAME"),
        (["Hegde"], "Hedge"),
        (["absent_module:X"], "No module"),
        (["Hedge", "--optimizer", "theirs.csv"], "needs --game"),
        (["Hedge", "--seconds", 0], "seconds"),
        (["Hedge", "--bound", "open(T)"], "formula"),
    ],
)
def test_bad_input_exits_with_2(run, words, message):
    result = run("check", *words)
    assert result.exit_code == 2 and message in result.stderr


GOOD = {
    "learner": "Hedge",
    "claim": "no-regret",
    "n_actions": 2,
    "horizon": 9,
    "rounds": 9,
    "seed": 0,
    "threshold": 1,
    "segments": [{"rounds": 1, "move": [0, 1]}],
}


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({}, 0),
        ({"version": 2}, 2),
        ({"n_actions": 3}, 2),
        ({"adapter": "loss"}, 2),
        ({"rounds": "many"}, 2),
        ({"segments": [1]}, 2),
        ({"horizon": 10**12}, 2),
    ],
)
def test_a_damaged_witness_is_refused(run, tmp_path, change, status):
    (tmp_path / "w.json").write_text(json.dumps(GOOD | change))
    assert run("replay", tmp_path / "w.json").exit_code == status
