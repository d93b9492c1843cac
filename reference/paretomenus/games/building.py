"""Write a game tree in Python.

A tree is a `Decision`, a `Chance`, or a leaf, which is a list of one payoff for each player.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from paretomenus.exact.linear import Vector, flatten, reshape, transpose, uniform
from paretomenus.exact.numbers import NumberLike, as_vector
from paretomenus.games.extensive_form import CHANCE, ExtensiveFormGame, InformationSet, Node
from paretomenus.games.names import Names, in_order
from paretomenus.games.normal_form import NormalFormGame, numbered_players
from paretomenus.support.errors import InputError

Tree: TypeAlias = "Decision | Chance | Sequence[NumberLike]"


@dataclass(frozen=True, eq=False, repr=False)
class Decision:
    """A player's move. Their decisions with the same `knows` form one information set.

    >>> guess = pm.Decision(0, "nothing", {"heads": [1], "tails": [0]})
    >>> pm.build_tree(guess, players=1).uniform_payoffs()
    (Fraction(1, 2),)
    """

    player: int
    knows: str
    actions: Mapping[str, Tree]
    payoffs: Sequence[NumberLike] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Chance:
    """A random move, uniform unless probabilities are given, in order or by name.

    >>> lottery = pm.Chance({"win": [9], "lose": [0]}, probabilities=["1/3", "2/3"])
    >>> pm.build_tree(lottery, players=1).uniform_payoffs()
    (Fraction(3, 1),)
    """

    actions: Mapping[str, Tree]
    probabilities: Sequence[NumberLike] | Mapping[str, NumberLike] = ()
    payoffs: Sequence[NumberLike] = ()


def build_tree(root: Tree, players: int | Iterable[str] = 2) -> ExtensiveFormGame:
    """The game with this tree. `players` is their number, or their names.

    >>> reply = pm.Decision(1, "entered", {"fight": [-1, -1], "yield": [1, 1]})
    >>> pm.build_tree(pm.Decision(0, "start", {"enter": reply, "stay out": [0, 2]}))
    <ExtensiveFormGame: 2 players, 5 nodes>
    """
    listed = numbered_players(players) if isinstance(players, int) else players
    if isinstance(listed, set | frozenset):
        raise InputError("players: a set has no order; give a list")
    names = tuple(map(str, listed))
    infosets: list[InformationSet] = []
    numbers: dict[object, int] = {}
    nodes = []
    pending = [root]
    while pending:
        tree = pending.pop()
        if not isinstance(tree, Decision | Chance):
            nodes.append(Node(None, _payoffs(tree, names)))
            continue
        infoset = _information_set(tree, len(names))
        key = (tree.player, tree.knows) if isinstance(tree, Decision) else len(nodes)
        number = numbers.setdefault(key, len(infosets))
        if number == len(infosets):
            infosets.append(infoset)
        if infosets[number] != infoset:
            raise InputError(f"information set {infoset.name!r}: its nodes differ in their actions")
        nodes.append(Node(number, _payoffs(tree.payoffs, names) if len(tree.payoffs) else ()))
        pending += reversed(list(tree.actions.values()))
    return ExtensiveFormGame(names, tuple(infosets), tuple(nodes))


def _information_set(tree: Decision | Chance, players: int) -> InformationSet:
    if not isinstance(tree.actions, Mapping) or not tree.actions:
        raise InputError("a move needs a dictionary from the names of its actions to their trees")
    actions = tuple(map(str, tree.actions))
    if isinstance(tree, Decision):
        if tree.player not in range(players):
            raise InputError(f"player {tree.player!r}: players are numbered 0 to {players - 1}")
        return InformationSet(tree.player, str(tree.knows), actions)
    given = in_order(tree.probabilities, actions, "probabilities")
    odds = as_vector(given, "probabilities") if len(given) else uniform(len(actions))
    if len(odds) != len(actions) or min(odds) < 0 or sum(odds) != 1:
        raise InputError(f"chance, among {', '.join(actions)}: expected a distribution over them")
    return InformationSet(CHANCE, "", actions, odds)


def _payoffs(values: Sequence[NumberLike], players: Names) -> Vector:
    payoffs = as_vector(in_order(values, players, "payoffs"), "payoffs")
    if len(payoffs) != len(players):
        raise InputError(f"payoffs: {len(payoffs)} numbers for {len(players)} players")
    return payoffs


def as_tree(game: NormalFormGame) -> ExtensiveFormGame:
    """The players move in turn, and none sees what the others have done."""
    subtrees = [[Node(None, payoffs)] for payoffs in transpose(game.payoffs)]
    for player in reversed(range(len(game.players))):
        subtrees = [
            [Node(player), *flatten(children)] for children in reshape(subtrees, game.shape[player])
        ]
    infosets = (InformationSet(player, "", own) for player, own in enumerate(game.actions))
    return ExtensiveFormGame(game.players, tuple(infosets), tuple(subtrees[0]))
