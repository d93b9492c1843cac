"""The games that have names pay what their definitions say."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from math import exp, perm
from typing import Any

import numpy as np

from paretomenus.games import examples, tree_examples
from paretomenus.games.bundled import named_game
from paretomenus.games.extensive_form import CHANCE, ExtensiveFormGame, as_game
from paretomenus.games.game import Game
from paretomenus.games.poker import kuhn_poker, leduc_poker
from paretomenus_properties.harness import exact, in_turn
from paretomenus_properties.oracles.plays import Play, plays

Rule = Callable[[Any, Any, int], Any]
"""A player's payoff, of their own action, their rival's, and their seat."""


def won(own: float, rival: float) -> float:
    return 1 if own > rival else 0.5 if own == rival else 0


def logit(p: float, q: float, quality: float, mu: float) -> float:
    return 1 / (1 + exp((p - q) / mu) + exp((p - quality) / mu))


DUELS: dict[str, tuple[Any, Rule]] = {
    "bertrand": (np.arange(1, 11) / 10, lambda p, q, _: p * won(q, p)),
    "bertrand:4,cost1=1/2,cost2=1/8,low=-1/2": (
        [-0.5, 0, 0.5, 1],
        lambda p, q, seat: (p - (0.5, 0.125)[seat]) * won(q, p),
    ),
    "logit": (np.linspace(1.4277, 1.9702, 15), lambda p, q, _: (p - 1) * logit(p, q, 2, 0.25)),
    "logit:3,cost1=2,cost2=0,quality=3,mu=2,low=1,high=5": (
        [1, 3, 5],
        lambda p, q, seat: (p - (2, 0)[seat]) * logit(p, q, 3, 2),
    ),
    "cournot": (range(13), lambda a, b, _: a * max(12 - a - b, 0)),
    "cournot:5,cost1=1,cost2=2,demand=6": (
        range(5),
        lambda a, b, seat: a * (max(6 - a - b, 0) - 1 - seat),
    ),
    "first-price": (range(10), lambda a, b, _: (10 - a) * won(a, b)),
    "first-price:4,value1=0,value2=2": (range(4), lambda a, b, seat: (2 * seat - a) * won(a, b)),
    "all-pay": (range(10), lambda a, b, _: 10 * won(a, b) - a),
    "all-pay:4,value1=0,value2=2": (range(4), lambda a, b, seat: 2 * seat * won(a, b) - a),
    "traveller:21": (range(2, 23), lambda a, b, _: min(a, b) + 2 * np.sign(b - a)),
    "traveller:3,reward=7": (range(2, 5), lambda a, b, _: min(a, b) + 7 * np.sign(b - a)),
}


def named(name: str) -> Game:
    game = named_game(name)
    assert game is not None
    return as_game(game)


def assert_pays(game: Game, optimizer: Any, learner: Any) -> None:
    found = np.array([game.optimizer, game.learner], float)
    assert found.shape[1:] == np.shape(learner)
    assert np.allclose(found, np.array([optimizer, learner], float), rtol=0, atol=1e-11)


@exact("lem-3.1", supporting=True)
def each_family_pays_by_its_rule() -> None:
    for name, (grid, rule) in in_turn(DUELS.items()):
        first, second = (np.array([[rule(a, b, k) for b in grid] for a in grid]) for k in (0, 1))
        assert_pays(named(name), first, second.T)

    kinds, bids = np.repeat([1, 2, 3], 4) / 3, np.tile(range(4), 3)
    wins = np.array([[won(a, b) for b in bids.tolist()] for a in bids.tolist()])
    for name, paying in ("first-price", wins), ("all-pay", 1):
        first, second = ((v * kinds[:, None] * wins - bids[:, None] * paying) / 9 for v in (5, 4))
        assert_pays(named(f"{name}:4,value1=5,types=3"), first, second.T)
    auction = tree_examples.first_price_auction([3, 6, 9], [1, 2, 3], range(4)).as_game()
    assert auction.learner == named("first-price:4,value2=3,types=3").learner
    assert auction.optimizer == named("first-price:4,value1=9,types=3").optimizer

    for name, (m, n) in ("linear-contract", (2, 10)), ("linear-contract:3,shares=5", (5, 3)):
        share, effort = np.meshgrid(np.linspace(0, 1, m), np.linspace(0, 1, n), indexing="ij")
        assert_pays(named(name), (1 - share) * effort, share * effort - effort**2 / 2)

    for name, size, types in ("buyer", 1, 3), ("buyer:2,types=2", 2, 2), ("buyer:1,types=5", 1, 5):
        values = 2.0 ** np.arange(1 - types, 1)
        chances = -np.diff(values[0] / values, append=0)  # Each value, as a price, earns the same.
        offers = np.array([(0, *menu) for menu in product(range(3), repeat=size)])
        taken = offers[:, list(product(range(size + 1), repeat=types))]  # Closed, free or paid.
        assert_pays(
            named(name), (taken == 2) @ chances, ((taken > 0) * values - (taken == 2)) @ chances
        )


@exact("thm-5.1", supporting=True)
def the_examples_are_as_they_are_described() -> None:
    contract = np.array([[0, -1, -3], [0, 2, 3]]) * Fraction(1, 6)
    epsilons = np.array([6, 5, 1, 2, 3, 4]) * Fraction(1, 600)
    assert examples.CONTRACT.learner == Game(contract).learner
    assert examples.MAX_PERTURBATION * 100 == 1
    perturbed = examples.perturbed_contract(epsilons.tolist())
    assert perturbed.learner == Game(contract + epsilons.reshape(3, 2).T).learner
    beats = (np.arange(3) - np.arange(3)[:, None] + 1) % 3 - 1
    assert_pays(examples.ROCK_PAPER_SCISSORS, -beats, beats)
    agree = [[(a != b) == (s and t) for t, b in np.ndindex(2, 2)] for s, a in np.ndindex(2, 2)]
    trees: dict[Callable[[], ExtensiveFormGame], tuple[Any, Any]] = {
        tree_examples.opt_out: ([[0] * 5, [0, 0, 0, 0, 1]], [[-1, -1, 0, 3, 0], [3, 2, 0, -1, 0]]),
        tree_examples.keen: (
            [[-1, 0, 1, 0], [0] * 4, [0] * 4],
            [[1, 0, 0.5, 0], [-0.5, 0, -0.5, 0], [0.5, 0, -0.5, 0]],
        ),
        tree_examples.parity: (np.divide(agree, 4), np.divide(agree, 4)),
        tree_examples.outside_option: (np.zeros((2, 2)), [[1, 0], [1, 2]]),
        tree_examples.avoidable_choice: (np.zeros((2, 2)), [[0, 0], [1, 2]]),
    }
    for build, payoffs in in_turn(trees.items()):
        assert_pays(build().as_game(), *payoffs)


def assert_each_sees_their_card_and_the_table(listed: list[Play], players: int) -> None:
    views = {
        (move.player, move.knows, play.moves[move.player].action, *seen[players:k])
        for play in listed
        for seen in [[move.action for move in play.moves]]
        for k, move in enumerate(play.moves)
        if move.player != CHANCE
    }
    assert len(views) == len({view[:2] for view in views}) == len({view[2:] for view in views})


@exact("phi-cfr", supporting=True)
def kuhn_poker_pays_by_its_rules() -> None:
    for players, deck, rake in in_turn([(2, None, 0), (3, None, 0), (2, 11, 1), (3, 3, 2)]):
        game = kuhn_poker(players, deck, rake) if deck else kuhn_poker(players)
        listed, deals = plays(game), perm(deck or players + 1, players)
        assert len(listed) == deals * (1 + players * 2 ** (players - 1))
        assert_each_sees_their_card_and_the_table(listed, players)
        for chance, moves, payoffs in listed:
            assert [move.player for move in moves[players:]] == [
                k % players for k in range(len(moves) - players)
            ]
            betting = [move.player for move in moves if move.action == "Bet"]
            _, winner = max((int(moves[k].action), k) for k in betting or range(players))
            pot = players + len(betting) - rake * (len(betting) > 1)
            assert payoffs == tuple(
                pot * (k == winner) - 1 - (k in betting) for k in range(players)
            )
            assert chance * deals == 1


@exact("phi-cfr", supporting=True)
def leduc_poker_pays_by_its_rules() -> None:
    """A round ends in one of four folds, or in one of five calls."""
    listed = plays(leduc_poker())
    assert len(listed) == 6 * 5 * (4 + 5 * 4 * (4 + 5))
    assert_each_sees_their_card_and_the_table(listed, 2)
    for chance, moves, payoffs in listed:
        ranks, stakes, turn = list[int](), [1, 1], 0
        for player, _, action in moves:
            if player == CHANCE:
                ranks, turn = [*ranks, "JQK".index(action[0])], 0
                continue
            assert player == turn
            if action != "Fold":
                stakes[turn] = max(stakes) + (action == "Raise") * (2 if len(ranks) == 2 else 4)
            turn = 1 - turn
        hands = [rank + 3 * (rank in ranks[2:]) for rank in ranks[:2]]
        lead = 1 - 2 * turn if action == "Fold" else hands[0] - hands[1]
        gain = stakes[1] if lead > 0 else -stakes[0] if lead < 0 else 0
        assert payoffs[0] == gain == -payoffs[1] and chance.as_integer_ratio() == (
            1,
            perm(6, len(ranks)),
        )
