from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import paretomenus as pm
from paretomenus import Chance, Decision, build_tree
from paretomenus.games.building import as_tree


def test_arrays_keep_their_axes_also_in_a_tree():
    arrays = np.arange(36).reshape(3, 2, 3, 2)
    game = pm.NormalFormGame.from_arrays(*arrays)
    expected = [tuple(arrays[:, *profile]) for profile in game.profiles()]
    assert [game.payoffs_at(profile) for profile in game.profiles()] == expected
    tree = as_tree(game)
    assert [leaf.payoffs for leaf in tree.leaves] == expected
    assert tree.uniform_payoffs() == game.uniform_payoffs() == (F(11, 2), F(35, 2), F(59, 2))


@pytest.mark.parametrize("arrays", [[], [[[1, 2]], [[1], [2]]], [[[1], [2, 3]]] * 2, [[1], [2]]])
def test_arrays_that_do_not_fit(arrays):
    with pytest.raises(pm.InputError):
        pm.NormalFormGame.from_arrays(*arrays)


def test_leaves_gather_chance_payoffs_and_moves():
    coin = Chance({"h": [4, 0], "t": [0, 4]}, [0.25, "3/4"], payoffs=[-1, 0])
    game = build_tree(Decision(1, "", {"out": [0, 0], "in": coin}))
    assert [leaf[1:] for leaf in game.leaves] == [
        (1, (0, 0), (None, (0, 0))),
        (F(1, 4), (3, 0), (None, (0, 1))),
        (F(3, 4), (-1, 4), (None, (0, 1))),
    ]


@pytest.mark.parametrize(("memories", "forgetful"), [("ab", ()), ("aa", (0,))])
def test_forgetting_ones_own_move(memories, forgetful):
    left, right = (Decision(0, memory, {"x": [0, 0]}) for memory in memories)
    game = build_tree(Decision(0, "", {"l": left, "r": right}), ["Ann", "Bo"])
    assert game.forgetful_players == forgetful
    if forgetful:
        with pytest.raises(pm.InputError, match=r"perfect recall.*Ann"):
            game.require_perfect_recall()


@pytest.mark.parametrize(
    "tree",
    [
        [1, 2, 3],
        Decision(2, "", {"x": [0, 0]}),
        Decision(0, "", {}),
        Decision(0, "", {"x": Decision(0, "", {"y": [0, 0]})}),
        Chance({"h": [0, 0], "t": [0, 0]}, [0.5, 0.4]),
    ],
)
def test_a_bad_tree_is_refused(tree):
    with pytest.raises(pm.InputError):
        build_tree(tree)


def test_zero_sum_on_a_tree_looks_at_the_optimizer_that_the_game_has():
    kuhn, signals = (pm.read_game(name).as_game() for name in ("kuhn", "signals"))
    with pytest.raises(pm.InputError, match="would replace"):
        kuhn.against(kuhn.learner).as_zero_sum()
    hostile = signals.against(-np.array(signals.learner))
    assert hostile.as_zero_sum() == hostile


def test_an_optimizers_tree_needs_the_games_probabilities():
    def tree(odds):
        types = {name: Decision(1, name, {"x": [1, 0], "y": [0, 1]}) for name in "st"}
        return build_tree(Chance(types, odds))

    with pytest.raises(pm.InputError, match="probabilities"):
        pm.no_regret_menu(tree([0.5, 0.5])).value(tree([0.1, 0.9]))


def test_best_responses_and_regrets_go_by_the_values_of_the_numbers():
    u = np.array([[100, -100], [-100, 100]], np.int8)
    assert pm.best_responses(u, [2, 0]) == pm.best_responses([["1/2", "1/3"]], [1]) == (0,)
    assert pm.best_responses([[0.1, 0.3], [0.2, 0]], [0.5, 0.5]) == (0, 1)
    assert pm.regret(u, [[0, 1], [0, 0]]) == pm.swap_regret(u, [[0, 1], [0, 0]]) == 200


def test_given_names_match_a_frame_where_the_learners_has_none():
    learner, optimizer = pd.DataFrame([[0], [0]]), pd.DataFrame([[2], [1]], ["b", "a"])
    assert pm.Game(learner, optimizer, rows="ab").optimizer == ((1,), (2,))


TABLE = pm.NormalFormGame.from_arrays([[1, 2], [3, 4]], [[5, 6], [7, 8]])


@pytest.mark.parametrize(
    "call",
    [
        lambda: TABLE.as_game("Row"),
        lambda: TABLE.payoffs_at((0, 2)),
        lambda: TABLE.payoffs_at((0, -1)),
        lambda: pm.NormalFormGame.from_arrays([{1: 5, 2: 6}], [[0, 0]]),
        lambda: pm.sequence_form(TABLE).utilities(0, [np.ones(2), np.ones(4)]),
        lambda: pm.regret([[1, 2, 3], [4, 5, 6]], [[1, 0], [0, 0], [0, 0]]),
        lambda: pm.best_responses([[1, 0], [0, 1]], [1]),
        lambda: pm.build_tree([0, 0], ["Learner", "Optimizer"]).as_game(),
    ],
)
def test_what_would_be_misread_is_refused(call):
    with pytest.raises(pm.InputError):
        call()
