from fractions import Fraction as F

import pytest

import paretomenus as pm


@pytest.mark.parametrize(
    ("name", "nodes", "infosets", "payoffs"),
    [
        ("kuhn", 58, [6, 6], ["1/8", "-1/8"]),
        ("kuhn3", 617, [16, 16, 16], ["15/64", "-3/64", "-3/16"]),
        ("leduc", 9457, [468, 468], ["-5/64", "5/64"]),
    ],
)
def test_poker_has_the_figures_of_openspiels_games(run_json, name, nodes, infosets, payoffs):
    facts = run_json("info", name)
    assert (facts["nodes"], facts["information_sets"]) == (nodes, infosets)
    assert facts["uniform_payoffs"] == payoffs
    assert facts["perfect_recall"] is True


def test_the_contract_rewards_exploiting_a_mean_based_learner():
    game = pm.read_game("contract")
    assert pm.stackelberg(game).optimizer == F(1, 3)
    best = pm.mean_based_menu(game).value(game.optimizer)
    assert best.optimizer == F(5, 12)
    assert best.profile == ((0, F(1, 2), F(1, 6)), (0, 0, F(1, 3)))


def test_every_listed_game_is_described(run, run_json):
    names = [game["name"] for game in run_json("games")["games"]]
    assert {"contract", "chicken", "rock-paper-scissors", "signals"} < set(names)
    assert all("uniform payoffs" in run("info", name).stdout for name in names)
