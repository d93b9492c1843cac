from fractions import Fraction as F

import numpy as np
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
