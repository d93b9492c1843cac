"""The two-player game of Section 2.

A matrix is m × n. Rows are the optimizer's actions and columns the learner's.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from paretomenus.exact.linear import Matrix
from paretomenus.exact.numbers import MatrixLike, as_matrix
from paretomenus.support.errors import InputError
from paretomenus.support.notebook import Displayed


@dataclass(frozen=True, init=False, repr=False)
class Game(Displayed):
    """The learner's payoffs u_L and, where they are known, the optimizer's u_O."""

    learner: Matrix
    optimizer: Matrix | None
    rows: tuple[str, ...]
    columns: tuple[str, ...]

    def __init__(
        self,
        learner: MatrixLike,
        optimizer: MatrixLike | None = None,
        rows: Iterable[str] | None = None,
        columns: Iterable[str] | None = None,
    ) -> None:
        vars(self)["learner"] = as_matrix(learner, "learner")
        vars(self).update(
            optimizer=None if optimizer is None else as_matrix(optimizer, "optimizer", self.shape),
            rows=_names(rows, self.m, "rows"),
            columns=_names(columns, self.n, "columns"),
        )

    @property
    def m(self) -> int:
        """The number of the optimizer's actions."""
        return len(self.learner)

    @property
    def n(self) -> int:
        """The number of the learner's actions."""
        return len(self.learner[0])

    @property
    def shape(self) -> tuple[int, int]:
        return self.m, self.n

    def against(self, optimizer: MatrixLike) -> "Game":
        """The same learner, facing another optimizer."""
        return Game(self.learner, optimizer, self.rows, self.columns)

    def optimizer_payoffs(self, given: MatrixLike | None = None) -> Matrix:
        """u_O: the one given, or else the game's own."""
        if given is not None:
            return as_matrix(given, "optimizer", self.shape)
        if self.optimizer is None:
            raise InputError("this needs the optimizer's payoffs, and the game has none")
        return self.optimizer

    def __repr__(self) -> str:
        known = {"learner": self.learner, "optimizer": self.optimizer}
        parts = (f"{name}={literal(matrix)}" for name, matrix in known.items() if matrix)
        return f"Game({', '.join(parts)})"


def literal(matrix: Matrix) -> str:
    """The matrix as a user would type it in Python."""
    return str([[int(x) if x.denominator == 1 else str(x) for x in row] for row in matrix])


def numbered(count: int) -> tuple[str, ...]:
    """Names for actions that have none."""
    return tuple(map(str, range(count)))


def _names(names: Iterable[str] | None, count: int, kind: str) -> tuple[str, ...]:
    if names is None:
        return numbered(count)
    listed = tuple(map(str, names))
    if len(listed) != count:
        raise InputError(f"{kind}: {len(listed)} names for {count} actions")
    return listed
