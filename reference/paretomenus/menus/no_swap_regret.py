"""M_NSR: the profiles that meet the no-swap-regret constraints (3).

By Lemma 3.7 its vertices are the x ⊗ j with x a vertex of j's best-response region. On a
tree that is the definition, with pure strategies for j: the menu of no *profile* swap regret.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import permutations

import numpy as np

from paretomenus.deviations.base import TreeDeviations
from paretomenus.deviations.constant import Constants
from paretomenus.deviations.swap import AllMaps
from paretomenus.exact.linear import Matrix, flatten, total
from paretomenus.exact.polytopes import on_simplex
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game
from paretomenus.games.profile_space import MAX_TREE_RAYS
from paretomenus.games.profiles import against_pure, swap_regret
from paretomenus.games.regions import quick_swap_regret, region_corners, with_mass_one
from paretomenus.games.replies import against_reply, with_pure_replies
from paretomenus.games.values import stackelberg_profile
from paretomenus.menus.deviation_menu import DeviationMenu, tightest_linear
from paretomenus.menus.intersection import Intersection, Vertices
from paretomenus.support.budget import in_time
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import TOLERANCE, Numbers


class BestResponseHull(DeviationMenu):
    """The menu of all maps, which is the hull of the x ⊗ y with y a best response to x."""

    def list_vertices(self, limit: int) -> Sequence[Matrix]:
        game, space = self.game, self.game.spaces[0]
        regions = region_corners(with_pure_replies(game).learner, min(limit, MAX_TREE_RAYS), space)
        return [
            against_reply(game, with_mass_one(space, x), j)
            for j, corners in enumerate(regions)
            for x in in_time(corners.tolist())
        ]

    def _maximize(self, *objectives: Matrix) -> Matrix:
        return stackelberg_profile(self.game, objectives or [self.game.learner])

    def _vertex(self, *objectives: Matrix) -> Matrix:
        return self._maximize(*objectives)

    @cached_property
    def _constants(self) -> Constants:
        return Constants(self.deviations.problem)

    def _tightest(self, profile: Numbers, u: Numbers) -> Numbers:
        """At a product no swap gains more than the best constant, and that needs no program."""
        if (np.outer(profile.sum(axis=1), profile.sum(axis=0)) != profile * profile.sum()).any():
            return super()._tightest(profile, u)
        return tightest_linear(self.game, self._constants, profile, u)


class NoSwapRegretMenu(Intersection, BestResponseHull):
    """M_NSR, with the shorter programs that normal form allows."""

    @cached_property
    def half_spaces(self) -> tuple[Matrix, ...]:
        return tuple(
            no_gain_from_swap(self.game, j, k)
            for j, k in in_time(permutations(range(self.game.n), 2))
        )

    def list_vertices(self, limit: int) -> Sequence[Matrix]:
        regions = region_corners(self.game.learner, limit)
        actions = np.repeat(range(self.game.n), [len(corners) for corners in regions])
        return _Products(np.column_stack([actions, np.concatenate(regions)]), self.game.n)

    def _regret(self, point: Matrix) -> Fraction:
        """`swap_regret`. The profile of a history in floats may be off by rounding."""
        if min(flatten(point)) < -TOLERANCE or abs(total(flatten(point)) - 1) > TOLERANCE:
            raise InputError("profile: its entries must be non-negative and sum to 1")
        return swap_regret(self.game.learner, point)

    def _holds(self, profile: Matrix) -> bool:
        return quick_swap_regret(self.game.learner, profile) == 0


class _Products(Vertices):
    """Profiles x ⊗ j, each kept as j followed by the weights of x."""

    def _profile(self, row: list[int]) -> Matrix:
        j, *weights = row
        return against_pure(on_simplex(weights), j, self._n)


def no_gain_from_swap(game: Game, j: int, k: int) -> Matrix:
    """The half-space in which playing k in place of j gains the learner nothing."""
    return against_pure([row[j] - row[k] for row in game.learner], j, game.n)


def no_swap_regret_menu(game: AnyGame, name: str = "M_NSR") -> DeviationMenu:
    """M_NSR, the menu of every no-swap-regret algorithm (Theorem 3.9).

    >>> len(pm.no_swap_regret_menu(pm.read_game("contract")).vertices)
    6
    """
    return menu_of_all_maps(as_game(game), name)


def menu_of_all_maps(
    game: Game, name: str, measured_by: TreeDeviations | None = None
) -> DeviationMenu:
    """M_NSR, perhaps with the regret of a smaller set of deviations that has the same menu."""
    kind = NoSwapRegretMenu if game.is_normal_form else BestResponseHull
    return kind(game, AllMaps(game.spaces[1].problem), name, measured_by)
