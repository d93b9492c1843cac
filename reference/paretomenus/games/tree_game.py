"""A two-player tree with perfect recall, as a game between an optimizer and a learner.

Rows and columns are the players' terminal sequences. A leaf is reached with probability
chance · x[σ] · y[τ], so each payoff is a matrix whose entries are weighted by chance.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from paretomenus.exact.linear import ONE, ZERO, Matrix
from paretomenus.exact.numbers import MatrixLike
from paretomenus.games.extensive_form import ExtensiveFormGame, Node
from paretomenus.games.game import Game, PayoffsLike
from paretomenus.games.names import require_seated
from paretomenus.games.sequence_form import PointNames, sequence_form
from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.trees.problem import about
from paretomenus.trees.spaces import StrategyPolytope

MAX_PURE_STRATEGIES = 4096
"""Every menu lists the pure strategies of one player, who may have this many."""
MAX_CELLS = 250_000


class Leaf(NamedTuple):
    """A leaf is reached with probability chance · Σ φ[i][j], over its cells (i, j)."""

    cells: tuple[tuple[int, int], ...]
    chance: Fraction
    optimizer: Fraction
    learner: Fraction


class TreeGame(Game):
    """The game that `ExtensiveFormGame.as_game` returns.

    >>> game = pm.read_game("signals").as_game()
    >>> game.rows
    ('good: X', 'good: Y', 'bad: X', 'bad: Y')
    """

    def __init__(self, tree: ExtensiveFormGame, optimizer: MatrixLike | None = None) -> None:
        if len(tree.players) != 2:
            raise InputError(f"this needs two players, and the tree has {len(tree.players)}")
        require_seated(tree.players, tree.learner)
        form, seats = sequence_form(tree), (1, 0) if tree.learner == "row" else (0, 1)
        x, y = (StrategyPolytope.of(form.problems[seat]) for seat in seats)
        _require_small(x, y)
        self.tree = tree
        ends = zip(
            form.leaves[:, seats].tolist(),
            form.chance,
            *(form.payoffs[s] for s in seats),
            strict=True,
        )
        self.leaves = tuple(
            Leaf(tuple(product(x.parts[row], y.parts[column])), *paid)
            for (row, column), *paid in ends
        )
        rows, columns = (
            _sequence_names(x, form.names[seats[0]]),
            _sequence_names(y, form.names[seats[1]]),
        )
        self.spaces = x, y
        super().__init__(
            self.at_leaves([leaf.learner for leaf in self.leaves]),
            None,
            rows,
            columns,
            spaces=(x, y),
        )
        self._tree_optimizer = self.at_leaves([leaf.optimizer for leaf in self.leaves])
        self.optimizer = (
            self._tree_optimizer if optimizer is None else self.matrix(optimizer, "optimizer")
        )

    @property
    def is_tree(self) -> bool:
        return True

    def at_leaves(self, payoffs: list[Fraction]) -> Matrix:
        """The matrix of a player who gets these payoffs at the leaves."""
        matrix = [[ZERO] * self.spaces[1].size for _ in range(self.spaces[0].size)]
        for leaf, payoff in zip(self.leaves, payoffs, strict=True):
            for i, j in leaf.cells:
                matrix[i][j] += leaf.chance * payoff
        return tuple(map(tuple, matrix))

    def against(self, optimizer: PayoffsLike) -> "TreeGame":
        """Payoffs that come as a tree with the same leaves are kept at the leaves."""
        matrix, tree = self.matrix(optimizer, "optimizer"), self.tree
        if isinstance(optimizer, ExtensiveFormGame):
            offered = defaultdict(list)
            for leaf in reversed(TreeGame(replace(optimizer, learner=tree.learner)).leaves):
                offered[leaf.cells, leaf.chance].append(leaf.optimizer)
            needed = Counter((leaf.cells, leaf.chance) for leaf in self.leaves)
            if needed == {key: len(own) for key, own in offered.items()}:
                order = -1 if tree.learner == "row" else 1
                paid = ((offered[cells, p].pop(), u)[::order] for cells, p, _, u in self.leaves)
                nodes = (Node(k, next(paid) if k is None else ()) for k, _ in tree.nodes)
                tree = replace(tree, nodes=tuple(nodes))
        return TreeGame(tree, matrix)

    def matrix(self, given: MatrixLike | ExtensiveFormGame, name: str) -> Matrix:
        """A matrix, or a tree like this one, which stands for the optimizer's payoffs in it."""
        if not isinstance(given, ExtensiveFormGame):
            return super().matrix(given, name)
        other = TreeGame(replace(given, learner=self.tree.learner))
        if (other.spaces, other.rows, other.columns) != (self.spaces, self.rows, self.columns):
            raise InputError(f"{name}: its tree must have the game's decisions, in the same order")
        if other.at_leaves([ONE] * len(other.leaves)) != self.at_leaves([ONE] * len(self.leaves)):
            raise InputError(f"{name}: its tree must have the game's probabilities")
        return other.optimizer_payoffs()

    def as_tree(self) -> ExtensiveFormGame:
        """The tree, for work that needs a payoff at each leaf."""
        if self.optimizer != self._tree_optimizer:
            cause = "the optimizer's are a matrix, or come from a tree with other leaves"
            raise InputError(f"this needs payoffs at the leaves, and {cause}")
        return self.tree

    def __repr__(self) -> str:
        return f"<Game on a tree, with {self.m} × {self.n} terminal sequences>"


def _require_small(x: StrategyPolytope, y: StrategyPolytope) -> None:
    if min(x.count, y.count) > MAX_PURE_STRATEGIES:
        raise TooLargeError(
            f"the optimizer has {about(x.count)} pure strategies and the learner {about(y.count)}, "
            f"so no menu is within reach: one of them may have at most {MAX_PURE_STRATEGIES:,}; "
            "`learn` and `nash` still work"
        )
    if x.size * y.size > MAX_CELLS:
        raise TooLargeError(
            f"the game has {x.size:,} × {y.size:,} terminal sequences, so no menu is within reach: "
            f"the limit is {MAX_CELLS:,} pairs"
        )


def _sequence_names(space: StrategyPolytope, points: PointNames) -> list[str]:
    """Such as "high: accept". An information set without a name of its own is numbered."""
    uses = Counter(name for name, _ in points)
    names = ["no move"]
    for number, (name, actions) in enumerate(points, start=1):
        label = name if name and uses[name] == 1 else f"{name}#{number}"
        shown = [action or f"#{k}" for k, action in enumerate(actions, start=1)]
        names += shown if len(points) == 1 else [f"{label}: {action}" for action in shown]
    return [names[sequence] for sequence in space.terminals]
