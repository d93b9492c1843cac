"""M_least: M_NSR without the actions that no x needs for an answer.

Under the standing assumptions it is M_NSR. On a tree it is usually smaller, since a bad choice at
an information set that the optimizer can avoid is a best response, but never the only one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from paretomenus.exact.linear import ONE, ZERO, Matrix, T, Table, flatten, reshape, transpose
from paretomenus.exact.lp import Linear, LinearProgram, summed
from paretomenus.games.assumptions import strict_incentive, weakly_dominated_actions
from paretomenus.games.game import Game
from paretomenus.games.profile_space import marginals
from paretomenus.games.replies import replies, with_pure_replies
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.support.budget import in_time
from paretomenus.trees.spaces import Simplex

NAME = "M_least"


class Least(NamedTuple):
    menu: Menu
    is_unique: bool
    """True if every no-regret menu contains it. It is False if two needed actions are equal."""


class WithActions(Menu):
    """In normal form, the profiles of M_NSR that use only some actions. It lists nothing unasked.

    They must hold a best response to every x. Then this is M_NSR of the game with those alone.
    """

    name = NAME

    def __init__(self, game: Game, actions: list[int]) -> None:
        self.game, self.actions = game, actions
        self._inner = no_swap_regret_menu(Game(self._narrowed(game.learner)))

    def _narrowed(self, matrix: Matrix) -> Matrix:
        return tuple(tuple(row[j] for j in self.actions) for row in matrix)

    def _widened(self, rows: Table[T], nothing: T) -> tuple[tuple[T, ...], ...]:
        by_action = (dict(zip(self.actions, row, strict=True)) for row in rows)
        return tuple(tuple(row.get(j, nothing) for j in range(self.game.n)) for row in by_action)

    def list_vertices(self, limit: int) -> Sequence[Matrix]:
        return [self._widened(v, ZERO) for v in in_time(self._inner.list_vertices(limit))]

    def _maximize(self, *objectives: Matrix) -> Matrix:
        return self._widened(self._inner._maximize(*map(self._narrowed, objectives)), ZERO)

    def add_multiple(self, program: LinearProgram) -> list[Linear]:
        rows = reshape(self._inner.add_multiple(program), len(self.actions))
        return list(flatten(self._widened(rows, Linear({}))))

    def add_profile(self, program: LinearProgram) -> list[Linear]:
        cells = self.add_multiple(program)
        program.require(summed(cells).equals(1))
        return cells

    def _holds(self, profile: Matrix) -> bool:
        inside = self._narrowed(profile)
        return self._widened(inside, ZERO) == profile and self._inner._holds(inside)

    @property
    def on_other_actions(self) -> Matrix:
        """The payoff that is 1 where the learner plays an action that was left out."""
        return self._widened([[ZERO] * len(self.actions)] * self.game.m, ONE)

    def surely_contains(self, other: Menu) -> bool:
        return (
            isinstance(other, WithActions)
            and other.game.learner == self.game.learner
            and set(other.actions) <= set(self.actions)
        )


def least_menu(game: Game) -> Least:
    """A smallest no-regret menu. Of equal actions that are needed, the first stays."""
    weak = weakly_dominated_actions(game)
    if game.is_normal_form:
        kept = _without_needless(game, list(range(game.n)), weak)
        return Least(WithActions(game, kept), not set(kept) & set(weak))
    vertices, pure = no_swap_regret_menu(game).vertices, replies(game)
    answers = [pure.index(list(map(int, marginals(game, vertex)[1]))) for vertex in vertices]
    kept = _without_needless(game, sorted(set(answers)), weak)
    points = [vertex for vertex, j in zip(vertices, answers, strict=True) if j in kept]
    return Least(Hull(game, points, extreme=True, name=NAME), not set(kept) & set(weak))


def _without_needless(game: Game, kept: list[int], weak: list[int]) -> list[int]:
    """Drop each weakly dominated action, last first, unless it has become the only answer to an x.

    On a simplex that can happen only to an action that had an exact copy.
    """
    space, columns = game.spaces[0], transpose(with_pure_replies(game).learner)
    for j in reversed(weak):
        if space.equations or columns.count(columns[j]) > 1:
            rest = Game(transpose([columns[k] for k in kept]), spaces=(space, Simplex(len(kept))))
            if strict_incentive(rest, kept.index(j)) is not None:
                continue
        kept.remove(j)
    return kept
