"""The menu of a set of deviations: the profiles of the plays in which none of them gains.

A profile is a mixture of products x ⊗ y. The constant maps give M_NR, and all maps give M_NSR.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property

import numpy as np

from paretomenus.deviations.base import TreeDeviations
from paretomenus.deviations.constant import Constants
from paretomenus.deviations.linear_regret import best_map_on
from paretomenus.deviations.named import surely_holds
from paretomenus.deviations.nonlinear import NonlinearDeviations
from paretomenus.deviations.programs import deviation_ceiling
from paretomenus.exact.linear import Matrix, flatten, primitive, transpose
from paretomenus.exact.lp import Linear, LinearProgram, summed, weighted_sum
from paretomenus.exact.numbers import MatrixLike
from paretomenus.games.game import Game
from paretomenus.games.profile_space import (
    NO_PROFILE,
    is_profile,
    profile_corners,
    profile_variables,
)
from paretomenus.games.regions import integer_payoffs
from paretomenus.menus.menu import Menu, random_directions
from paretomenus.menus.programmed import Programmed
from paretomenus.menus.sizes import require_within_reach
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.programs import product_variables


class DeviationMenu(Programmed):
    """The profiles in which no deviation of a set gains, such as M_NR or M_NSR.

    `deviations` is any set on the learner's tree that holds the constant maps.

    >>> pm.no_regret_menu(pm.read_game("contract")).deviations.covers
    'every constant map'
    """

    between_regret_menus = True

    def __init__(
        self,
        game: Game,
        deviations: TreeDeviations,
        name: str,
        measured_by: TreeDeviations | None = None,
    ) -> None:
        require_within_reach(game, deviations, name)
        self.game, self.deviations, self.name = game, deviations, name
        self.measured_by = measured_by
        """The set that was asked for, if it has the menu of `deviations` but a smaller regret."""

    def add_multiple(self, program: LinearProgram) -> list[Linear]:
        cells, gain = self.add_play(program, self._payoffs)
        program.require(gain <= 0)
        return cells

    def add_play(self, program: LinearProgram, u: Numbers) -> tuple[list[Linear], Linear]:
        """Any multiple of a profile, and a ceiling on what a deviation gains in the payoffs u.

        A linear deviation sees only the profile. Any other sees which pure strategy was played, so
        the profile is split into a part for each.
        """
        optimizer, learner = self.game.spaces
        having: Callable[[int], Iterable[int]]
        if isinstance(self.deviations, NonlinearDeviations):
            parts, columns = product_variables(program, learner, optimizer)
            cells, having = list(flatten(transpose(columns))), self.deviations.strategies_with
        else:
            cells, having = profile_variables(program, self.game), learner.parts.__getitem__
            parts = [cells[j :: self.game.n] for j in range(self.game.n)]
        paid = dict(zip(learner.terminals, u.T.tolist(), strict=True))

        @cache
        def faced(feature: int) -> list[Linear]:
            """The optimizer's play in the rounds that have this feature."""
            return [summed(parts[k][i] for k in having(feature)) for i in range(self.game.m)]

        def utility(feature: int, sequence: int) -> Linear:
            return weighted_sum(paid[sequence], faced(feature)) if sequence in paid else Linear({})

        best = deviation_ceiling(program, self.deviations, utility, abs(u).max() or 1)
        return cells, best - weighted_sum(u.ravel(), cells)

    def regret(self, profile: MatrixLike) -> Fraction:
        """The least that the best deviation gains in a round, over all plays with this profile."""
        if self.measured_by:
            return DeviationMenu(self.game, self.measured_by, self.name).regret(profile)
        return self._regret(self.game.matrix(profile, "profile"))

    def _regret(self, point: Matrix) -> Fraction:
        if not is_profile(self.game, point):
            raise InputError(f"profile: {NO_PROFILE}")
        *_, unit = primitive([*flatten(self.game.learner), 1])
        u = np.array(self.game.learner, object) * unit
        return Fraction(-np.vdot(self._tightest(np.array(point), u), point), unit)

    def _tightest(self, profile: Numbers, u: Numbers) -> Numbers:
        """A half-space h that holds the menu, where −h(φ) is the gain at this profile in u."""
        if isinstance(self.deviations, NonlinearDeviations):
            program = LinearProgram()
            cells, gain = self.add_play(program, u)
            program.require(*map(Linear.equals, cells, profile.ravel()))
            return -np.array(program.optimum(-gain).multipliers[-len(cells) :]).reshape(u.shape)
        return tightest_linear(self.game, self.deviations, profile, u)

    def _violated(self, profile: Numbers) -> Numbers | None:
        """A half-space that holds the menu but not this multiple of a profile, if there is one."""
        h = self._tightest(profile, self._payoffs)
        return np.array(primitive(h.flat), object) if np.vdot(h, profile) < 0 else None

    @cached_property
    def _payoffs(self) -> Numbers:
        return integer_payoffs(self.game.learner)

    def _holds(self, profile: Matrix) -> bool:
        return self._violated(integer_payoffs(profile)) is None

    def list_vertices(self, limit: int) -> Sequence[Matrix]:
        return profile_corners(self.game, [], limit, self._violated_facet)

    def _violated_facet(self, profile: Numbers) -> Numbers | None:
        """Of the violated half-spaces, the first that the way from the menu's middle crosses.

        Most deviations give no facet, and cutting by those would make many needless vertices.
        """
        last = None
        while (h := self._violated(profile)) is not None:
            last = h
            crossing = np.vdot(h, self._middle) * profile - np.vdot(h, profile) * self._middle
            profile = integer_payoffs(crossing.tolist())
        return last

    @cached_property
    def _middle(self) -> Numbers:
        """A multiple of a profile that is well inside the menu."""
        directions = random_directions(self.game, self.game.m * self.game.n)
        return np.asarray(sum(integer_payoffs(self.maximize(u)) for u in directions))

    def surely_contains(self, other: Menu) -> bool:
        if (self.game.learner, self.game.spaces) != (other.game.learner, other.game.spaces):
            return False
        if isinstance(other, DeviationMenu):
            return surely_holds(other.deviations, self.deviations)
        return other.between_regret_menus and isinstance(self.deviations, Constants)


def tightest_linear(
    game: Game, deviations: TreeDeviations, profile: Numbers, u: Numbers
) -> Numbers:
    """The half-space in which the linear deviation that is best at this profile gains nothing."""
    return np.asarray(u - u @ best_map_on(game.spaces[1], deviations, u.T @ profile))
