"""The games that have names pay what their definitions say."""

from collections.abc import Callable
from fractions import Fraction
from inspect import signature
from itertools import product
from math import exp, perm
from typing import Any

import numpy as np

from paretomenus.games import examples, tree_examples
from paretomenus.games.bundled import BUNDLED, FAMILIES, named_game
from paretomenus.games.extensive_form import CHANCE, ExtensiveFormGame, as_game
from paretomenus.games.game import Game
from paretomenus.games.poker import kuhn_poker
from paretomenus.trees.arrays import Numbers
from paretomenus_properties.harness import exact, in_turn
from paretomenus_properties.oracles.plays import Play, plays
from paretomenus_properties.strategies.awkward import HAIR

Rule = Callable[[Any, Any, Any, dict[str, Any]], Any]
"""A player's payoff, of their own action, their rival's, their number, and the parameters."""


def won(own: Any, rival: Any) -> Any:
    return Fraction(1 if own > rival else 0.5 if own == rival else 0)


def logit(p: float, q: float, quality: float, mu: float) -> float:
    return 1 / (1 + exp((p - q) / mu) + exp((p - quality) / mu))


def evenly(low: Any, high: Any, size: int) -> Numbers:
    step = (Fraction(high) - Fraction(low)) / (size - 1)
    return np.array([Fraction(low) + k * step for k in range(size)])


RULES: dict[str, Rule] = {
    "bertrand": lambda p, q, cost, _: (p - cost) * won(q, p),
    "logit": lambda p, q, cost, given: (
        (p - cost) * logit(p, q, given.get("quality", 2), given.get("mu", 0.25))
    ),
    "cournot": lambda a, b, cost, given: (
        a * (max(given.get("demand", given.get("size", 13) - 1) - a - b, 0) - cost)
    ),
    "first-price": lambda a, b, value, _: (value - a) * won(a, b),
    "all-pay": lambda a, b, value, _: value * won(a, b) - a,
    "traveller": lambda a, b, reward, _: min(a, b) + reward * ((b > a) - (b < a)),
}
ODD = Fraction(7, 3) + HAIR
DUELS: list[tuple[str, dict[str, Any], Any, tuple[Any, Any]]] = [
    ("bertrand", {}, evenly("1/10", 1, 10), (0, 0)),
    ("bertrand", {"size": 4, "cost1": ODD, "cost2": -1, "low": 0}, evenly(0, 1, 4), (ODD, -1)),
    ("bertrand", {"cost2": 1, "size": 3}, evenly("1/3", 1, 3), (0, 1)),
    ("bertrand", {"size": 3, "cost1": 1, "low": -ODD}, evenly(-ODD, 1, 3), (1, 0)),
    ("bertrand", {"size": 6}, evenly("1/6", 1, 6), (0, 0)),
    ("logit", {"size": 4}, evenly("1.4277", "1.9702", 4), (1, 1)),
    ("logit", {"size": 2, "cost2": ODD, "high": 3}, evenly("1.4277", 3, 2), (1, ODD)),
    ("logit", {}, evenly("1.4277", "1.9702", 15), (1, 1)),
    (
        "logit",
        {"size": 3, "cost1": 2, "quality": 3, "mu": 2, "low": 0, "high": 5},
        evenly(0, 5, 3),
        (2, 1),
    ),
    (
        "logit",
        {"size": 5, "cost1": 0, "cost2": 0, "quality": 0, "mu": 0.01, "low": -2, "high": 0},
        evenly(-2, 0, 5),
        (0, 0),
    ),
    ("cournot", {}, range(13), (0, 0)),
    ("cournot", {"size": 6}, range(6), (0, 0)),
    ("cournot", {"size": 16, "cost2": 2}, range(16), (0, 2)),
    ("cournot", {"size": 5, "cost1": 1, "cost2": ODD, "demand": 2 * ODD}, range(5), (1, ODD)),
    ("cournot", {"size": 3, "cost1": -1, "demand": 0}, range(3), (-1, 0)),
    *((name, {}, range(10), (10, 10)) for name in ("first-price", "all-pay")),
    *(
        (name, {"size": 4, "value1": 0, "value2": ODD}, range(4), (0, ODD))
        for name in ("first-price", "all-pay")
    ),
    *((name, {"size": 3, "value2": 0}, range(3), (3, 0)) for name in ("first-price", "all-pay")),
    *((name, {"size": 5}, range(5), (5, 5)) for name in ("first-price", "all-pay")),
    ("traveller", {"size": 4}, range(2, 6), (2, 2)),
    ("traveller", {"size": 21}, range(2, 23), (2, 2)),
    *(("traveller", {"size": 3, "reward": r}, range(2, 5), (r, r)) for r in (0, -1, 3 * ODD)),
]
"""A family, its parameters, the actions, and each player's cost, value or reward."""


def named(name: str) -> Game:
    game = named_game(name)
    assert game is not None
    return as_game(game)


def assert_pays(game: Game, optimizer: Any, learner: Any, error: float = 0) -> None:
    found = np.array([game.optimizer, game.learner])
    assert found.shape[1:] == np.shape(learner)
    assert (
        abs(found - np.frompyfunc(Fraction, 1, 1)(np.array([optimizer, learner], object))).max()
        <= error
    )


@exact("lem-3.1", supporting=True)
def each_family_pays_by_its_rule() -> None:
    for name, given, grid, numbers in in_turn(DUELS):
        first, second = (
            np.array([[RULES[name](a, b, k, given) for b in grid] for a in grid], object)
            for k in numbers
        )
        settings = ", ".join(f"{key}={value}" for key, value in given.items())
        game = named(f"{name}:{settings}" if given else name)
        assert_pays(game, first, second.T, error=1e-11 * (name == "logit"))
        assert game == FAMILIES[name].build(**given)
        assert game.rows == game.columns == tuple(map(str, grid))
    assert signature(FAMILIES["traveller"].build).parameters["size"].default == len(range(2, 101))

    for size, types, settings, worths in (
        (4, 3, f",value1={ODD}", (ODD, 4)),
        (5, 2, "", (5, 5)),
        (2, 5, ",value1=7,value2=3", (7, 3)),
    ):
        kinds = evenly(0, 1, types + 1)[1:, None].repeat(size, axis=0)
        bids = np.tile(range(size), types)
        wins = np.array([[won(a, b) for b in bids.tolist()] for a in bids.tolist()])
        for name, paying in ("first-price", wins), ("all-pay", 1):
            first, second = ((v * kinds * wins - bids[:, None] * paying) / types**2 for v in worths)
            assert_pays(named(f"{name}:{size},types={types}{settings}"), first, second.T)
    auction = tree_examples.first_price_auction([3, 6, 9], [1, 2, 3], range(4)).as_game()
    assert auction.learner == named("first-price:4,value2=3,types=3").learner
    assert auction.optimizer == named("first-price:4,value1=9,types=3").optimizer
    for rival, own, offered in ([7, 2], [4, 9, 5], [1, 3, 8]), ([5], [6, 1], [4, 0]):
        rows, columns = (list(product(each, offered)) for each in (rival, own))
        first = np.array([[won(a, b) * (v - a) for _, b in columns] for v, a in rows])
        second = np.array([[won(b, a) * (v - b) for v, b in columns] for _, a in rows])
        auction = tree_examples.first_price_auction(rival, own, offered).as_game()
        assert_pays(auction, *np.array([first, second]) / len(rival) / len(own))

    contracts = {"": (2, 10), ":4": (2, 4), ":shares=3": (3, 10), ":3,shares=5": (5, 3)}
    for settings, (m, n) in contracts.items():
        name = f"linear-contract{settings}"
        share, effort = np.meshgrid(evenly(0, 1, m), evenly(0, 1, n), indexing="ij")
        assert_pays(named(name), (1 - share) * effort, share * effort - effort**2 / 2)
        assert named(name).rows + named(name).columns == tuple(map(str, [*share.T[0], *effort[0]]))

    buyers = {"": (1, 3), ":2": (2, 3), ":2,types=2": (2, 2), ":types=5": (1, 5)}
    for settings, (size, types) in (buyers | {":3,types=1": (3, 1)}).items():
        game = named(f"buyer{settings}")
        values = 2.0 ** np.arange(1 - types, 1)
        chances = -np.diff(values[0] / values, append=0)  # Each value, as a price, earns the same.
        offers = np.array([f"closed/{menu}".split("/") for menu in game.rows])
        taken = offers[:, [list(map(int, plan.split("/"))) for plan in game.columns]]
        sold, paid = taken != "closed", taken == "paid"
        assert (len(set(game.rows)), len(set(game.columns))) == (3**size, (size + 1) ** types)
        assert_pays(game, paid @ chances, (sold * values - paid) @ chances)


@exact("thm-5.1", supporting=True)
def the_examples_are_as_they_are_described() -> None:
    contract = np.array([[0, -1, -3], [0, 2, 3]]) * Fraction(1, 6)
    epsilons = np.array([6, 5, 1, 2, 3, 4]) * Fraction(1, 600)
    assert examples.CONTRACT.learner == Game(contract).learner
    assert examples.MAX_PERTURBATION * 100 == 1
    perturbed = examples.perturbed_contract(epsilons.tolist())
    assert perturbed == Game(contract + epsilons.reshape(3, 2).T, None, "NY", "ABC")
    beats = (np.arange(3) - np.arange(3)[:, None] + 1) % 3 - 1
    assert_pays(examples.ROCK_PAPER_SCISSORS, -beats, beats)
    rps = examples.ROCK_PAPER_SCISSORS
    assert rps.rows == rps.columns == ("Rock", "Paper", "Scissors")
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


@exact("thm-5.1", supporting=True)
def each_bundled_game_is_the_one_that_it_names() -> None:
    tables: dict[str, tuple[Any, Any, str]] = {
        "contract": ([[0, 0.5, 1], [0, 0, 0]], examples.CONTRACT.learner, "N Y A B C"),
        "strategizing": (
            [[0, 0, -1], [0, 0, 1]],
            [[0.25, -1, 0], [-1, 1, 0]],
            "Top Bottom Left Mid Right",
        ),
        "chicken": ([[0, 0], [1, -5]], [[0, 1], [0, -5]], "Stop Go Stop Go"),
        "signals": (
            np.divide([[3, 0, 0, 0], [0, 0, 2, 2], [3, 2, 0, 0], [0, 0, 3, 1]], 2),
            np.divide([[0, 2, 0, 0], [0, 0, 1, 3], [3, 0, 0, 0], [0, 0, 3, 3]], 2),
            "good: X good: Y bad: X bad: Y X: left X: right Y: left Y: right",
        ),
    }
    for name, (optimizer, learner, actions) in in_turn(tables.items()):
        assert_pays(game := named(name), optimizer, learner)
        assert " ".join(game.rows + game.columns) == actions
    assert named("rock-paper-scissors") == examples.ROCK_PAPER_SCISSORS
    trees = {"opt-out": tree_examples.opt_out(), "kuhn": kuhn_poker(), "kuhn3": kuhn_poker(3)}
    assert all(named_game(name) == tree for name, tree in trees.items())
    assert named_game("chess") is None
    assert set(BUNDLED) == {*tables, *trees, "rock-paper-scissors", "leduc"}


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
    for players, deck, rake in in_turn(
        [(2, None, 0), (3, None, 0), (2, 11, 1), (3, 3, 2), (4, 4, 9)]
    ):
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
            assert chance * deals == 1 and len({move.action for move in moves[:players]}) == players


@exact("phi-cfr", supporting=True)
def leduc_poker_pays_by_its_rules() -> None:
    """A round ends in one of four folds, or in one of five calls."""
    game = named_game("leduc")
    assert isinstance(game, ExtensiveFormGame)
    listed = plays(game)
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
