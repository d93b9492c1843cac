"""What an optimizer with payoffs at the leaves of a tree can see of a menu.

A *bilinear* optimizer has any matrix u_O, and so may care what would have happened off the path of
play. A *leaf* optimizer sees only the distribution over leaves. The two classes are the same in
normal form, and in Bayesian games in which every pair of types can occur.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

import numpy as np
from flint import fmpz_mat

from paretomenus.exact.linear import ZERO, Matrix, flatten, reshape, unit
from paretomenus.exact.lp import Linear, LinearProgram, summed
from paretomenus.games.game import Game
from paretomenus.games.tree_game import TreeGame
from paretomenus.menus.menu import Hull, Menu
from paretomenus.support.budget import in_time
from paretomenus.support.errors import InputError

Optimizers: TypeAlias = Literal["bilinear", "leaf"]
CLASSES: dict[Optimizers, str] = {
    "bilinear": "bilinear optimizers, who may have any payoff matrix",
    "leaf": "leaf optimizers, whose payoffs stand at the leaves",
}


class Leaves:
    """The map from profiles to distributions over leaves. Leaves with the same cells are merged."""

    def __init__(self, game: TreeGame) -> None:
        chances, earned = (
            defaultdict[tuple[int, ...], Fraction](Fraction),
            defaultdict[tuple[int, ...], Fraction](Fraction),
        )
        for leaf in game.leaves:
            if leaf.chance:
                cells = tuple(i * game.n + j for i, j in leaf.cells)
                chances[cells] += leaf.chance
                earned[cells] += leaf.chance * leaf.learner
        self.tree_game, self.chances = game, dict(chances)
        self.game = Game([[earned[cells] / chance for cells, chance in chances.items()]])
        """A game of one row, whose profiles are the distributions over leaves."""

    def image(self, profile: Matrix) -> Matrix:
        """The probability of each leaf."""
        weights = flatten(profile)
        return (tuple(p * sum(weights[c] for c in cells) for cells, p in self.chances.items()),)

    def matrix(self, payoffs: Matrix) -> Matrix:
        """The matrix of an optimizer with these payoffs at the leaves."""
        entries = [ZERO] * (self.tree_game.m * self.tree_game.n)
        for (cells, chance), payoff in zip(self.chances.items(), payoffs[0], strict=True):
            for cell in cells:
                entries[cell] += chance * payoff
        return reshape(entries, self.tree_game.n)

    @property
    def show_everything(self) -> bool:
        """Whether every bilinear optimizer is a leaf optimizer."""
        return self._rank([]) == self.tree_game.m * self.tree_game.n

    @property
    def show_the_optimizer(self) -> bool:
        """Whether the distribution over leaves gives the optimizer's average strategy."""
        game = self.tree_game
        counted = np.bincount(game.spaces[1].parts[0], minlength=game.n)
        return self._rank(np.kron(np.identity(game.m, int), counted).tolist()) == self._rank([])

    def _rank(self, more: list[list[int]]) -> int:
        """The rank of the leaves' probabilities, the flow equations, and these functions."""
        (x, y), (m, n) = self.tree_game.spaces, self.tree_game.shape
        rows = [np.bincount(cells, minlength=m * n).tolist() for cells in self.chances]
        rows += [row for h in x.equations for row in np.kron(h, np.identity(n, int)).tolist()]
        rows += [row for h in y.equations for row in np.kron(np.identity(m, int), h).tolist()]
        return int(fmpz_mat(rows + more).rank())


def leaves_seen(game: Game, optimizers: str) -> Leaves | None:
    """The leaves, if optimizers of this class see less than the whole profile."""
    if optimizers not in CLASSES:
        raise InputError(f'optimizers is "bilinear" or "leaf", not {optimizers!r}')
    if optimizers == "bilinear" or not game.is_tree:
        return None
    if not isinstance(game, TreeGame):
        raise InputError("leaf optimizers need a game that was built from a tree")
    leaves = Leaves(game)
    return None if leaves.show_everything else leaves


class OnLeaves(Menu):
    """The distributions over leaves that the profiles of a menu give."""

    def __init__(self, menu: Menu, leaves: Leaves) -> None:
        self.menu, self.leaves = menu, leaves
        self.game, self.name, self.complete = leaves.game, menu.name, menu.complete

    def list_vertices(self, limit: int) -> Sequence[Matrix]:
        images = map(self.leaves.image, in_time(self.menu.list_vertices(limit)))
        return Hull(self.game, list(images)).vertices

    def _maximize(self, *objectives: Matrix) -> Matrix:
        return self.leaves.image(self.menu._maximize(*map(self.leaves.matrix, objectives)))

    def _vertex(self, *objectives: Matrix) -> Matrix:
        return self._maximize(*objectives, *((unit(self.game.n, k),) for k in range(self.game.n)))

    def add_profile(self, program: LinearProgram) -> list[Linear]:
        cells = self.menu.add_profile(program)
        return [p * summed(cells[c] for c in own) for own, p in self.leaves.chances.items()]

    @property
    def is_hard_to_list(self) -> bool:
        return self.menu.is_hard_to_list

    def surely_contains(self, other: Menu) -> bool:
        return (
            isinstance(other, OnLeaves)
            and other.leaves is self.leaves
            and self.menu.surely_contains(other.menu)
        )
