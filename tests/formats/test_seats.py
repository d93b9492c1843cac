"""Players, actions and payoffs keep their places from one file or form to another."""

import json
from fractions import Fraction as F

import pandas as pd
import pytest

import paretomenus as pm
from paretomenus.deviations.mediators import LinearMaps
from paretomenus.games.building import as_tree

CONTRACT = pm.read_game("contract")


def centipede(moves):
    tree = [moves + 1, moves + 1]
    for k in reversed(range(moves)):
        taken = [k - 1, k + 3] if k % 2 else [k + 2, k]
        tree = pm.Decision(k % 2, str(k), {"take": taken, "pass": tree})
    return pm.build_tree(tree)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.nfg", 'NFG 1 R "" { "Learner" "Optimizer" } { 2 1 } 1 0 0 5'),
        (
            "g.json",
            '{"types": {"learner": ["a"], "optimizer": ["b"]}, "actions": [["x", "y"], ["z"]],'
            ' "payoffs": [[[[[1, 0]], [[0, 5]]]]]}',
        ),
    ],
)
def test_a_first_player_named_learner_is_never_the_optimizer(file, run, run_json, name, text):
    path = file(name, text)
    assert "--learner row" in " ".join(run("value", path, "nsr").stderr.split())
    found = run_json("value", path, "nsr", "--learner", "row")
    assert (found["optimizer"], found["learner"]) == ("0", "1")


@pytest.mark.parametrize("name", ["signals", "contract"])
def test_a_menu_is_refused_in_the_other_seat(name, tmp_path):
    game, path = pm.read_game(name, learner="row"), tmp_path / "m.json"
    pm.write_menu(menu := pm.no_swap_regret_menu(game), path)
    assert pm.read_menu(game, path) == menu
    with pytest.raises(pm.InputError, match="the other player"):
        pm.read_menu(pm.read_game(name), path)


def test_a_menu_is_matched_by_its_names(tmp_path):
    pm.write_menu(pm.no_swap_regret_menu(CONTRACT), path := tmp_path / "m.json")
    backwards = pm.Game([row[::-1] for row in CONTRACT.learner[::-1]], None, "YN", "CBA")
    for game in backwards, pm.Game(CONTRACT.learner):
        assert pm.read_menu(game, path) == pm.no_swap_regret_menu(game)
    with pytest.raises(pm.InputError, match="its columns are"):
        pm.read_menu(pm.Game(CONTRACT.learner, None, "NY", "ABD"), path)
    pm.write_menu(pm.no_swap_regret_menu(pm.Game(CONTRACT.learner)), path)
    assert "rows" not in json.loads(path.read_text())
    assert pm.read_menu(CONTRACT, path) == pm.no_swap_regret_menu(CONTRACT)


@pytest.mark.parametrize("seat", ["column", "row"])
def test_an_optimizer_that_is_a_tree_has_payoffs_at_the_leaves(run, tmp_path, seat):
    def tree(paid):
        return pm.bayesian_game([["s", "t"], ["any"]], [[1, 2], [3, 4]], lambda _, a: paid(*a))

    own, other, both = (tmp_path / f"{name}.efg" for name in ("own", "other", "both"))
    pm.write_game(tree(lambda a, b: (a, b)), own)
    pm.write_game(tree(lambda a, b: (a * b, a - b)), other)
    assert run("convert", own, both, "--optimizer", other, "--learner", seat).exit_code == 0
    meant = tree(lambda a, b: (a, a - b) if seat == "row" else (a * b, b))
    assert pm.read_game(both).as_game() == meant.as_game(seat)
    for command in ["info"], ["solve", "--deviations", "external"]:
        assert run(*command, own, "--optimizer", other, "--learner", seat).exit_code == 0


def test_a_tree_of_one_move_each_serves_as_a_normal_form(run_json, tmp_path):
    tree = as_tree(pm.NormalFormGame.from_game(CONTRACT))
    pm.write_game(tree, tmp_path / "g.efg")
    assert run_json("exploit", tmp_path / "g.efg")["lower"] == "5/12"
    assert (found := pm.exploit(tree)).lower == F(5, 12)
    assert len(pm.mean_based_menu(tree).vertices) == 8
    assert pm.schedule(tree, found.trajectory, 100).strategies.shape == (100, 2)
    for function in pm.exploit, pm.mean_based_menu:
        with pytest.raises(pm.InputError, match="in normal form, and the game is a tree"):
            function(pm.read_game("signals"))


def test_along_a_row_of_decisions_every_map_is_linear():
    long, short = centipede(60), centipede(6).as_game()
    for name in "linear", "degree-2":
        assert pm.deviation_menu(long, name).deviations.covers == "every map"
    linear = pm.DeviationMenu(short, LinearMaps(short.spaces[1].problem), "listed")
    assert set(linear.vertices) == set(pm.deviation_menu(short, "linear").vertices)
    with pytest.raises(pm.TooLargeError, match="within reach: nr, linear, nsr"):
        pm.deviation_menu(centipede(200), "trigger")


def test_a_series_is_read_by_its_labels():
    def game(types, prior=None):
        return pm.bayesian_game([["any"], types], [["a"], ["b"]], lambda t, _: (0, t[1]), prior)

    meant, odds = game({1: "1/10", 4: "9/10"}), pd.Series({4: 0.9, 1: 0.1})
    assert game(odds.sort_index()) == game([1, 4], [odds]) == meant
    assert game(pd.Series([1, 4]), odds.to_frame("any").T) == meant
    assert pm.build_tree(pm.Chance({"1": [1], "4": [4]}, odds), 1).uniform_payoffs() == (F(37, 10),)
    with pytest.raises(pm.InputError, match="a set has no order"):
        game({1, 4})
