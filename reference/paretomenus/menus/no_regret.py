"""M_NR: the profiles that meet the no-regret constraint (2)."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from paretomenus.deviations.constant import Constants
from paretomenus.exact.linear import ZERO, Matrix
from paretomenus.exact.lp import Linear, LinearProgram, summed, weighted_sum
from paretomenus.exact.simplex import Integers, Mask, compact
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.profiles import regret
from paretomenus.games.regions import integer_payoffs
from paretomenus.menus.deviation_menu import DeviationMenu
from paretomenus.menus.intersection import Intersection
from paretomenus.support.budget import in_time

PRODUCT_BITS = 30
"""The product of two differences of such numbers fits a machine integer."""


class NoRegretMenu(Intersection, DeviationMenu):
    """The menu of the constant maps, with the shorter programs that normal form allows."""

    @cached_property
    def half_spaces(self) -> tuple[Matrix, ...]:
        """For each fixed action k: the learner gets no less than k would."""
        return tuple(
            tuple(tuple(u - row[k] for u in row) for row in self.game.learner)
            for k in in_time(range(self.game.n))
        )

    def add_profile(self, program: LinearProgram) -> list[Linear]:
        return self._add_cells(program, np.ones(self.game.shape, bool))

    def _add_cells(self, program: LinearProgram, allowed: Mask) -> list[Linear]:
        """Add a profile that is 0 outside the allowed cells, and return those, row by row."""
        # Naming the marginal and the payoff takes 3mn coefficients, where (2) as it stands has mn².
        u, ends = self._payoffs, allowed.sum(axis=1).cumsum().tolist()
        cells, marginal = program.variables(ends[-1]), program.distribution(len(u))
        # Its lower bound is never reached, so this variable adds no vertex.
        earned = (program.variables(1)[0] - 2) * (abs(u).max() or 1)
        rows = (cells[start:end] for start, end in pairwise([0, *ends]))
        program.require(
            *(summed(row).equals(x) for row, x in zip(rows, marginal, strict=True)),
            weighted_sum(u[allowed], cells).equals(earned),
            *(weighted_sum(column, marginal) <= earned for column in u.T.tolist()),
        )
        return cells

    def _maximize(self, *objectives: Matrix) -> Matrix:
        own = self.game.learner
        goals = [self._payoffs if u is own else integer_payoffs(u) for u in objectives or [own]]
        program, allowed = LinearProgram(), _efficient_cells(self._payoffs, goals[0])
        cells = self._add_cells(program, allowed)
        solution = program.optimum(*(weighted_sum(goal[allowed], cells) for goal in goals))
        profile = np.full(self.game.shape, ZERO)
        profile[allowed] = solution.values(cells)
        return tuple(map(tuple, profile.tolist()))

    def _vertex(self, *objectives: Matrix) -> Matrix:
        return self._maximize(*objectives)

    def _holds(self, profile: Matrix) -> bool:
        return regret(self.game.learner, profile) <= 0


def _efficient_cells(u: Integers, goal: Integers) -> Mask:
    """A few cells of each row, among which are all that a maximiser of the goal on M_NR can use.

    Moving weight within a row changes regret only through the learner's payoff. So a cell is never
    used if a mixture of its row gives the learner as much, and has a higher goal.
    """
    u, goal = compact(u, PRODUCT_BITS), compact(goal, PRODUCT_BITS)
    order = np.lexsort((-goal, -u))
    along = np.take_along_axis(goal, order, axis=1)
    rows, places = (along == np.maximum.accumulate(along, axis=1)).nonzero()
    columns = order[rows, places]
    while True:  # Drop each cell that lies under the chord between its neighbours.
        fall, rise = -np.diff(u[rows, columns]), np.diff(goal[rows, columns])
        under = (rows[:-2] == rows[2:]) & (rise[:-1] * fall[1:] < rise[1:] * fall[:-1])
        if not under.any():
            break
        rows, columns = (np.delete(each, 1 + np.flatnonzero(under)) for each in (rows, columns))
    efficient = np.zeros(u.shape, bool)
    efficient[rows, columns] = True
    return efficient


def no_regret_menu(game: AnyGame) -> DeviationMenu:
    """M_NR, the largest menu that a no-regret algorithm can have.

    >>> pm.no_regret_menu(pm.read_game("contract")).value().optimizer
    Fraction(5, 12)
    """
    game = as_game(game)
    kind = NoRegretMenu if game.is_normal_form else DeviationMenu
    return kind(game, Constants(game.spaces[1].problem), "M_NR")
