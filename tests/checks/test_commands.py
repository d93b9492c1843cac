import json
import shlex

import numpy as np
import pytest

import paretomenus as pm
from paretomenus.blackbox.runs import Script
from paretomenus.checks.witness import Witness, read_witness
from paretomenus.playing.setting import Setting
from paretomenus.trees.spaces import Simplex

SOURCE = """
import os
import numpy as np

os.write(1, b"from compiled code")
print("loaded")

def leader(history):
    return np.eye(history.shape[1])[history.sum(axis=0).argmax()]

def even(history):
    return np.ones(history.shape[1]) / history.shape[1]

class GreedyBandit:
    def __init__(self, n_actions, horizon):
        self.last = np.ones(n_actions)
    def act(self):
        return self.last.argmax()
    def observe(self, action, payoff):
        self.last[action] = payoff

class Stuck:
    learns = False
    def __init__(self, game, horizon):
        assert game.optimizer[0][1] == 7 and game.columns == ("a", "b") and game.rows[0] == "x"
        self.u, self.total = np.array(game.learner, float), np.zeros(2)
    def strategy(self):
        return np.eye(2)[self.total.argmax()]
    def observe(self, x):
        self.total += self.learns * x @ self.u

class Mended(Stuck):
    learns = True

class Three(GreedyBandit):
    def __init__(self, n_actions, horizon):
        self.last = np.ones(n_actions) + [0, 1, 2]

class tree_leader:
    def __init__(self, problem, horizon):
        self.problem, self.total = problem, np.zeros(problem.size)
    def strategy(self):
        return self.problem.best_response(self.total)[1]
    def observe(self, utilities):
        self.total += utilities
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


@pytest.mark.parametrize(("claim", "status"), [([], 0), (["--claim", "no-swap-regret"], 3)])
def test_an_undecided_claim_exits_with_3(run, claim, status):
    result = run("check", "Hedge", *claim, *QUICK, "--json")
    record = json.loads(result.stdout)
    assert {claim["verdict"] for claim in record["claims"].values()} == {"inconclusive"}
    assert (result.exit_code, record["ok"]) == (status, not status)


def test_the_printed_command_replays_the_failure(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = run("check", "FollowTheLeader", "--horizon", 4096, "--jobs", 1).stdout
    [line] = [line for line in printed.splitlines() if "paretomenus replay" in line]
    saving, replaying = (shlex.split(part) for part in line.removeprefix("paretomenus ").split(";"))
    assert run(*saving).exit_code == 0 and run(*replaying[1:]).exit_code == 1


@pytest.mark.parametrize(
    ("words", "name"), [(["--game", "signals"], "tree_leader"), ([], "GreedyBandit")]
)
def test_every_kind_of_learner_has_a_witness_that_replays(run, mine, tmp_path, words, name):
    options = "--claim", "no-regret", "--horizon", 4096, "--jobs", 1, "--save", tmp_path
    assert run("check", f"{mine}:{name}", *words, *options).exit_code == 1
    assert run("replay", tmp_path / "no-regret.json").exit_code == 1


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
        (["Hedge", "--bound", "1", "--bound", "no-regret=T"], "two bounds"),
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
        ({"version": 3}, 2),
        ({"feedback": "opponent"}, 2),
        ({"tree": {"parents": [5], "widths": [1]}}, 2),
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


def saved_witness(path, setting, move):
    script = Script(setting, 9, 0, np.tile(move, (9, 1)))
    path.write_text(json.dumps(Witness("no-regret", script, threshold=0.5).as_json()))
    return path


def test_a_mended_learner_reads_its_whole_game_in_a_replay(run, mine, tmp_path):
    game = pm.Game([[0, 1], [1, 0]], [[0, 7], [1, 1]], "xy", "ab")
    path = saved_witness(tmp_path / "w.json", Setting(Simplex(2), "opponent", game), [1.0, 0])
    assert [run("replay", path, f"{mine}:{n}").exit_code for n in ("Stuck", "Mended")] == [1, 0]
    old = json.loads(path.read_text()) | {"version": 1, "game": [[0, 1], [1, 0]]}
    path.write_text(json.dumps(old))
    result = run("replay", path, f"{mine}:Mended")
    assert result.exit_code == 2 and "no more of the game" in " ".join(result.stderr.split())


@pytest.mark.parametrize("side", ["row", "column"])
def test_a_witness_keeps_a_tree(tmp_path, side):
    game = pm.read_game("signals").as_game(side)
    game = game.against(np.ones(game.shape))
    setting = Setting(game.spaces[1], "opponent", game)
    path = saved_witness(tmp_path / "w.json", setting, game.spaces[0].uniform())
    again = read_witness(path)[0].script.setting.game
    assert again == game and again.leaves == game.leaves


def test_a_learner_of_one_size_is_replayed_at_it_and_told_how_to_be_checked(run, mine, tmp_path):
    path = saved_witness(tmp_path / "w.json", Setting(Simplex(3)), [0.0, 0, 1])
    assert run("replay", path, f"{mine}:Three").exit_code == 0
    reason = pm.check_learner(f"{mine}:Three", game="contract", jobs=1).protocol.reason
    assert reason.startswith("with 2 actions") and "pm.informed" in reason
