"""A game is what its numbers and names mean, however they are written, or it is refused."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from types import SimpleNamespace
from typing import Any

import numpy as np

import paretomenus as pm
from paretomenus import Chance, Decision, Game, NormalFormGame, bayesian_game, build_tree
from paretomenus.games.bundled import named_game
from paretomenus.games.extensive_form import ExtensiveFormGame
from paretomenus.games.replies import with_pure_replies
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.harness import exact, in_turn
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import HAIR, TREES
from paretomenus_properties.strategies.seated_games import matrix


def spellings() -> Iterator[tuple[Numbers, Any]]:
    """A table of Fractions, and another way to write it. Sums overflow the narrow types."""
    whole = np.array([[100, 120, 0], [110, 90, 127]])
    exactly = whole * Fraction(1)
    yield from ((exactly, whole.astype(kind)) for kind in (np.int8, np.uint8, object, str))
    yield from ((exactly * 2**56, whole * 2**56), (exactly + 2**70, (exactly + 2**70) // 1))
    yield exactly / 7, np.array([[Fraction(k, 7) for k in row] for row in whole.astype(np.int16)])
    yield from ((exactly / 100, (whole / 100).astype(kind)) for kind in (np.float32, float))
    yield exactly * HAIR + 1, whole.astype(object) * Decimal("1e-20") + 1


@exact("def-2.1", supporting=True)
def numbers_count_by_their_values_and_are_read_once() -> None:
    phi: Any = np.array([[3, 0, 2], [0, 4, 1]], np.int8)

    def answers(u: Any) -> list[Any]:
        tree = Decision(0, "", {"a": u[0], "b": Chance({"c": u[1]}, payoffs=u[0])}, u[1])
        return [
            (game := Game(u, u[::-1])),
            game.against(u).optimizer_payoffs(),
            NormalFormGame.from_arrays(u, u[::-1]),
            build_tree(tree, 3),
            bayesian_game([["any"]], [range(3)], [u[0][:, np.newaxis]]),
            pm.stackelberg(game, u),
            [pm.best_responses(u, x) for x in (*phi.T, u[:, 0])],
        ]

    for meant, written in in_turn(spellings()):
        for regret in pm.regret, pm.swap_regret:
            error = regret(written, phi) - regret(matrix(meant), matrix(phi))
            assert abs(error) <= (1e-14 if written.dtype == float else 0)
        found, written[:] = answers(written), 0
        assert found == answers(meant) and found[0].learner == matrix(meant)
        assert eval(repr(found[0])) == found[0]
    assert pm.best_responses([[0.1, 0.3], [0.2, 0]], [0.5, 0.5]) == (0, 1)


class RangeIndex(list[int]):
    """The class of pandas' default labels, which also holds them once they are reversed."""


@dataclass
class Frame:
    """As much of a DataFrame as a game reads. Taken whole, it is rounded to floats."""

    table: Numbers
    index: Any
    columns: Any

    def to_numpy(self) -> Numbers:
        return self.table.astype(float)

    def items(self) -> Iterator[Any]:
        yield from enumerate(SimpleNamespace(to_numpy=column.copy) for column in self.table.T)

    def __iter__(self) -> Iterator[Any]:
        yield from self.columns


@dataclass
class Columns:
    """A frame of polars is a list of its columns, and has no index."""

    table: Numbers
    columns: str

    def to_numpy(self) -> Numbers:
        return self.table

    def __iter__(self) -> Iterator[Any]:
        return (SimpleNamespace(to_numpy=column.copy) for column in self.table.T)


@dataclass
class Series:
    """As much of a Series as a tree reads."""

    entries: Any
    index: Any

    def to_numpy(self) -> Numbers:
        return np.array(self.entries, object)

    def __len__(self) -> int:
        return len(self.entries)


LABELS: list[tuple[Any, Any]] = [
    (["b", "c", "a"], ["b", "c", "a"]),
    (["a", "A", "1"], ["a", "A", "1"]),
    (["High", "low", "Mid"], ["high", "LOW", "Mid"]),
    ([10, "1/2", -10], [10.0, 0.5, "-1e1"]),
    ([2**60, 2**60 + 1, 0], [f"{2**60}.0", f"{2**60 + 1}.0", 0.0]),
    ([2, 0, 1], [2, 0, 1]),
]
"""The names of three actions, and labels that mean the same."""


@exact("def-2.1", supporting=True)
def a_labelled_table_is_matched_by_its_names() -> None:
    u, given = np.arange(18).reshape(2, 3, 3) + 2**60
    for (names, labels), order in in_turn(product(LABELS, map(list, permutations(range(3))))):
        down, across = [labels[k] for k in order], labels[::-1]
        frame: Any = Frame(given[order, ::-1], down, across)
        own: Any = Frame(u, names, names)
        blank: Any = Frame(u, RangeIndex(range(3)), RangeIndex(range(3)))
        game, text = Game(u, given, names, names), tuple(map(str, names))
        assert (game.rows, game.columns, game.optimizer) == (text, text, matrix(given))
        assert (
            Game(own, frame)
            == Game(u, frame, names, names)
            == Game(blank, frame, names, names)
            == game
        )
        assert Game(own).as_zero_sum().against(u).against(frame) == game
        assert Game(own, frame, "xyz", "pqr") == Game(u, given, "xyz", "pqr") != game
        assert NormalFormGame.from_arrays(own, frame).as_game("row") == Game(
            u.T, given.T, names, names
        )
        # Default labels are positions, unless the game's names are those very numbers.
        is_numbered = names == [2, 0, 1]
        assert game.against(blank).optimizer == matrix(
            u[np.ix_(names, names)] if is_numbered else u
        )
        for wrong in [*down[:2], "other"], [*down[:2], down[0]]:
            assert refuses(InputError, game.against, replace(frame, index=wrong))
        by_name = {label: [k] for k, label in zip(order, down, strict=True)}
        tree = bayesian_game([["any"]], [names], [by_name])
        assert [leaf.payoffs[0] for leaf in tree.leaves] == [0, 1, 2]
    backwards: Any = Frame(given[::-1], RangeIndex([2, 1, 0]), RangeIndex(range(3)))
    assert Game(u, backwards, "012").optimizer == matrix(given)
    assert refuses(InputError, Game, u, backwards)
    assert Game(u, replace(backwards, index="cab")).optimizer == matrix(given[::-1])

    # One axis may have names without the other.
    half: Any = Frame(given[:2, ::-1], RangeIndex(range(2)), "yxz")
    for frame in half, Columns(half.table, "yxz"):
        assert Game(frame) == Game(half.table, None, None, "yxz")
        assert Game(u[:2], frame, "ba", "zxy") == Game(u[:2], given[:2], "ba", "zxy")

    table = NormalFormGame.from_arrays(u[:2], given[:2], players="PQ", actions=["ba", "zxy"])
    assert table.players == ("P", "Q") and table.as_game() == Game(given[:2], u[:2], "ba", "zxy")
    assert (turned := table.as_game("row")) == Game(u[:2].T, given[:2].T, "zxy", "ba")
    assert NormalFormGame.from_game(turned, "row") == replace(
        table, players=("learner", "optimizer")
    )


@exact("own-profiles", supporting=True)
def a_trees_probabilities_and_payoffs_are_matched_by_their_labels() -> None:
    bayesian = partial(bayesian_game, actions=[["a"]] * 2, payoffs=lambda *_: [0, 0])
    meant = bayesian([["any"], {"s": "1/4", "t": "3/4"}])
    named: Any = Series(["3/4", "1/4"], "ts")
    plain: Any = Series(["1/4", "3/4"], RangeIndex(range(2)))
    prior: Any = Frame(np.array([[0.75, 0.25]]), ["any"], "ts")
    assert bayesian([["any"], Series(["1/4", "3/4"], "st")]) == meant
    for given in [named], [plain], prior, Columns(prior.table, "ts"):
        assert bayesian([["any"], ["s", "t"]], prior=given) == meant
    for odds in named, plain:
        tree = build_tree(Chance({"s": [4, 0], "t": odds}, odds), "st")
        assert [4 * leaf.chance for leaf in tree.leaves] == [1, 3]
        assert [4 * payoff for payoff in tree.leaves[1].payoffs] == [1, 3]


def offers(
    odds: Any = (), mine: str = "ab", theirs: str = "xy", types: str = "st"
) -> ExtensiveFormGame:
    """The learner has two types, and does not see the optimizer's offer."""
    leaves = ([k, k * k] for k in range(8))
    replies = [
        Chance({t: Decision(1, t, {y: next(leaves) for y in theirs}) for t in types}, odds)
        for _ in mine
    ]
    return build_tree(Decision(0, "", dict(zip(mine, replies, strict=True))))


@exact("own-profiles", supporting=True)
def on_a_tree_each_name_stands_for_its_sequence() -> None:
    game = offers().as_game()
    assert (game.rows, game.columns) == (("a", "b"), ("s: x", "s: y", "t: x", "t: y"))
    assert (offers().as_game("row").columns, offers().as_game("row").rows) == (
        game.rows,
        game.columns,
    )
    assert with_pure_replies(game).columns == tuple(
        f"[s: {'xy'[b]}, t: {'xy'[d]}]" for _, b, _, d in game.spaces[1].pure_strategies
    )
    frame: Any = Frame(np.array(game.learner)[::-1, ::-1], game.rows[::-1], game.columns[::-1])
    assert game.against(frame).optimizer == game.optimizer_payoffs(frame) == game.learner
    others = offers(["1/3", "2/3"]), offers(mine="ba"), offers(theirs="yx"), offers(types="ts")
    assert all(refuses(InputError, game.optimizer_payoffs, other) for other in others)
    later = Decision(1, "later", {"l": [0, 1], "r": [0, 2]})
    entry = build_tree(Decision(1, "first", {"in": later, "out": [0, 3]})).as_game()
    assert dict(zip(entry.columns, entry.learner[0], strict=True)) == {
        "later: l": 1,
        "later: r": 2,
        "first: out": 3,
    }
    assert entry.is_normal_form and entry.is_tree and not game.is_normal_form


def meaningless() -> Iterator[Callable[[], object]]:
    u: Any = [[1, 2, 3], [4, 5, 6]]
    end, two = [0, 0], [["s", "t"]] * 2
    table = NormalFormGame.from_arrays(u, u)
    bayesian = partial(bayesian_game, actions=[["a"]] * 2, payoffs=lambda *_: end)
    for odds in ["0.5", "0.4"], ["0.5", str(HAIR + Fraction(1, 2))], ["2", "-1"], ["1", "1"]:
        yield partial(build_tree, Chance({"a": end, "b": end}, odds))
        yield partial(bayesian, [["s"], dict(zip("st", odds, strict=True))])
        yield partial(bayesian, [["s"], two[0]], prior=[odds])
    yield from (
        partial(build_tree, Chance({"a": end, "b": end}, odds)) for odds in ([1], [0.5, 0.5, 0])
    )
    for actions in "ba", "ac", "a":
        a, b = (Decision(1, "", dict.fromkeys(own, end)) for own in ("ab", actions))
        yield partial(build_tree, Decision(0, "", {"a": a, "b": b}))
    yield from (partial(build_tree, Decision(player, "", {"a": end})) for player in (-1, 2))
    yield from (partial(build_tree, Decision(0, "", {"a": end}, paid)) for paid in ([1], u[0]))
    yield bayesian({"Learner": ["s"], "Optimizer": ["s"]}).as_game
    yield from (partial(bayesian, [["s"], own]) for own in ({"s", "t"}, Series([1, 1], "ss")))
    yield partial(build_tree, end, {"P", "Q"})
    yield partial(bayesian, [{"s": 1}, ["s"]], prior=[[1]])
    yield from (partial(bayesian, [["s"], own]) for own in ([1, "1"], {"s": 1, "t": 0}))
    yield from (
        partial(bayesian, two, prior=[own, end]) for own in ([0.5, 0.5, 0], {"s": 0.5, "u": 0.5})
    )
    other: Any
    for other in np.transpose(u), u[:1], [u[0], end], [{7: 1, 8: 2, 9: 3}] * 2:
        for function in Game, NormalFormGame.from_arrays, pm.regret, pm.swap_regret:
            yield partial(function, u, other)
    yield from (partial(pm.best_responses, u, [HAIR] * count) for count in (1, 3))
    yield from (partial(Game, u, None, "abc"), partial(Game, u, spaces=(Simplex(3), Simplex(2))))
    yield partial(NormalFormGame.from_arrays, [1, 2], [3, 4])  # Two players need two axes.
    side: Any = "Row"
    yield from (partial(game.as_game, side) for game in (table, offers()))
    yield partial(NormalFormGame.from_game, table.as_game(), side)
    yield from (partial(pm.stackelberg, Game(u)), partial(NormalFormGame.from_game, Game(u)))
    for spaces in permutations((Simplex(4), TREES["a type with no choice"])):
        game = Game(np.eye(4), np.eye(4), spaces=(spaces[0], spaces[1]))
        yield from (partial(NormalFormGame.from_game, game), partial(pm.sequence_form, game))
    for settings in "5/2", "3,4", "3,low=2", "3,cost1=0,cost1=1", "3,cost=1":
        yield partial(named_game, f"bertrand:{settings}")
    yield from (partial(named_game, name) for name in ("logit:2,mu=-1", "all-pay:2,types=1.5"))


@exact("def-2.1", supporting=True)
def what_describes_no_game_is_refused() -> None:
    for call in in_turn(meaningless()):
        assert refuses(InputError, call)
