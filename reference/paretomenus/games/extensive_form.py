"""Games in extensive form: trees with chance moves and information sets.

A tree is stored flat, so that its depth costs nothing. Nodes come in preorder: a parent stands
before its children, and children in the order of their actions. Players, information sets and
actions are numbered from 0. Any node may pay the players; payoffs add up along a play.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from operator import add
from typing import NamedTuple, TypeAlias

from paretomenus.exact.linear import Vector, combine, uniform
from paretomenus.games.game import Game
from paretomenus.games.normal_form import NormalFormGame, Side, as_side
from paretomenus.support.errors import AssumptionError, InputError

CHANCE = -1
"""The player who moves at random."""

Choice: TypeAlias = tuple[int, int]
"""An information set and one of its actions. Under perfect recall it stands for a sequence."""


class InformationSet(NamedTuple):
    """Nodes that their player cannot tell apart. Only those of chance have probabilities."""

    player: int
    name: str
    actions: tuple[str, ...]
    probabilities: Vector = ()


class Node(NamedTuple):
    """`infoset` is None at a leaf. `payoffs` has one entry for each player, or none at all."""

    infoset: int | None
    payoffs: Vector = ()


class PathToNode(NamedTuple):
    """A node, with the chance, payoffs and choices on the way to it."""

    infoset: int | None
    chance: Fraction
    """The product of chance's probabilities."""
    payoffs: Vector
    """The sum of the payoffs, this node's included."""
    last_moves: tuple[Choice | None, ...]
    """Each player's last move, or None before their first."""


@dataclass(frozen=True, repr=False)
class ExtensiveFormGame:
    """A game tree with chance moves and information sets, from `build_tree` or `read_game`.

    Information sets are numbered in the order in which the nodes first meet them.

    >>> kuhn = pm.read_game("kuhn")
    >>> len(kuhn.leaves), len(kuhn.infosets_of(0))
    (30, 6)
    """

    players: tuple[str, ...]
    infosets: tuple[InformationSet, ...]
    nodes: tuple[Node, ...]
    rescaled_chance: int = field(default=0, compare=False)
    """How many of chance's distributions came as rounded decimals, and were scaled to sum to 1."""
    learner: Side = field(default="column", compare=False)
    """In a menu the learner is the second player, or with "row" the first."""

    def as_game(self, learner: Side | None = None) -> Game:
        """The game between an optimizer and a learner. It needs two players with perfect recall."""
        from paretomenus.games.tree_game import TreeGame  # Reading a tree does not need NumPy.

        return TreeGame(self if learner is None else replace(self, learner=as_side(learner)))

    def histories(self) -> Iterator[PathToNode]:
        """The path to each node, in the order of the nodes."""
        count = len(self.players)
        start: tuple[Choice | None, ...] = (None,) * count
        pending = [(Fraction(1), (Fraction(0),) * count, start)]
        for index, paid in self.nodes:
            chance, payoffs, moves = pending.pop()
            if paid:
                payoffs = tuple(map(add, payoffs, paid)) if any(payoffs) else paid
            yield PathToNode(index, chance, payoffs, moves)
            if index is None:
                continue
            player, _, actions, probabilities = self.infosets[index]
            if player == CHANCE:
                pending += [(chance * p, payoffs, moves) for p in reversed(probabilities)]
            else:
                pending += [
                    (chance, payoffs, (*moves[:player], (index, action), *moves[player + 1 :]))
                    for action in reversed(range(len(actions)))
                ]

    @cached_property
    def leaves(self) -> tuple[PathToNode, ...]:
        """The complete plays."""
        return tuple(path for path in self.histories() if path.infoset is None)

    def infosets_of(self, player: int) -> tuple[int, ...]:
        return tuple(index for index, own in enumerate(self.infosets) if own.player == player)

    @cached_property
    def previous_moves(self) -> dict[int, set[Choice | None]]:
        """For each information set of a player: the last moves of theirs that lead to it."""
        found: dict[int, set[Choice | None]] = {}
        for index, _, _, moves in self.histories():
            if index is not None and (player := self.infosets[index].player) != CHANCE:
                found.setdefault(index, set()).add(moves[player])
        return found

    @property
    def forgetful_players(self) -> tuple[int, ...]:
        """Those without perfect recall: who reach one information set by two sequences of theirs.

        Comparing the last moves is enough, by induction on the length of the sequences.
        """
        forgotten = (index for index, moves in self.previous_moves.items() if len(moves) > 1)
        return tuple(sorted({self.infosets[index].player for index in forgotten}))

    def require_perfect_recall(self) -> None:
        if forgetful := self.forgetful_players:
            names = ", ".join(repr(self.players[player]) for player in forgetful)
            raise AssumptionError(f"this needs perfect recall, and the game has none for {names}")

    def uniform_payoffs(self) -> Vector:
        """What each player expects when all play uniformly at every information set."""
        values: list[Vector] = []  # Of the subtrees whose parents are still to come.
        for index, paid in reversed(self.nodes):
            value = paid or (Fraction(0),) * len(self.players)
            if index is not None:
                _, _, actions, probabilities = self.infosets[index]
                below = [values.pop() for _ in actions]
                later = combine(probabilities or uniform(len(actions)), below)
                value = tuple(map(add, paid, later)) if paid else later
            values.append(value)
        return values.pop()

    def __repr__(self) -> str:
        return f"<ExtensiveFormGame: {len(self.players)} players, {len(self.nodes)} nodes>"


AnyGame: TypeAlias = Game | NormalFormGame | ExtensiveFormGame
"""A game in any of the forms in which it can be read or typed."""


def as_game(game: AnyGame) -> Game:
    """Any game of two players, as one between an optimizer and a learner."""
    if not isinstance(game, AnyGame):
        raise InputError(f"expected a game, found a {type(game).__name__}; see Game and read_game")
    return game if isinstance(game, Game) else game.as_game()


def with_players(game: AnyGame, learner: Side = "column") -> NormalFormGame | ExtensiveFormGame:
    """The inverse of `as_game`: every player's payoffs, in the order in which they are seated."""
    if not isinstance(game, Game):
        return game
    return game.as_tree() if game.is_tree else NormalFormGame.from_game(game, learner)
