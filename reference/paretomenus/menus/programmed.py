"""Menus given by a linear program. Their values come from solving it, and list no vertices."""

from abc import abstractmethod
from functools import cached_property

from paretomenus.exact.linear import Matrix, flatten, primitive, reshape
from paretomenus.exact.lp import Linear, LinearProgram, weighted_sum
from paretomenus.menus.menu import Menu
from paretomenus.support.errors import InputError


class Programmed(Menu):
    """The program may have more variables than cells. The menu is then its projection."""

    @property
    def is_hard_to_list(self) -> bool:
        return not self.game.is_normal_form

    @abstractmethod
    def add_multiple(self, program: LinearProgram) -> list[Linear]:
        """As `add_profile`, for any non-negative multiple of a profile."""

    def add_profile(self, program: LinearProgram) -> list[Linear]:
        cells = self.add_multiple(program)
        program.require(weighted_sum(primitive(flatten(self.game.mass)), cells).equals(1))
        return cells

    @cached_property
    def _program(self) -> tuple[LinearProgram, list[Linear]]:
        program = LinearProgram()
        return program, self.add_profile(program)

    def _maximize(self, *objectives: Matrix) -> Matrix:
        return self._optimum(objectives, [])

    def _vertex(self, *objectives: Matrix) -> Matrix:
        """A vertex of the program need not project to one, so ties are broken cell by cell."""
        return self._optimum(objectives, self._program[1])

    def _optimum(self, objectives: tuple[Matrix, ...], last: list[Linear]) -> Matrix:
        program, cells = self._program
        goals = [weighted_sum(primitive(flatten(u)), cells) for u in objectives]
        if (solution := program.maximize(*goals, *last)) is None:
            raise InputError("no profile lies in all of the half-spaces")
        return reshape(solution.values(cells), self.game.n)
