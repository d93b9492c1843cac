"""The two-player game of Section 2.

A game is two strategy spaces and two bilinear payoffs, u(x, y) = xᵀUy. A matrix is m × n: rows
belong to the optimizer and columns to the learner. In normal form the spaces are simplices, and
rows and columns are actions. On a tree they are terminal sequences (see `trees.spaces`).
"""

from collections.abc import Iterable
from dataclasses import dataclass
from reprlib import repr as abridged
from typing import TYPE_CHECKING, TypeAlias

from paretomenus.exact.linear import ONE, ZERO, Matrix, negated
from paretomenus.exact.numbers import MatrixLike, as_matrix
from paretomenus.games.names import Names, Unnamed, labels_of, matching, numbered
from paretomenus.support.errors import InputError
from paretomenus.support.notebook import Displayed
from paretomenus.trees.spaces import Simplex, StrategyPolytope

if TYPE_CHECKING:
    from paretomenus.games.extensive_form import ExtensiveFormGame

PayoffsLike: TypeAlias = "MatrixLike | ExtensiveFormGame"
"""An optimizer: its matrix or, on a tree, a tree like the game's that holds its payoffs."""
Spaces: TypeAlias = tuple[StrategyPolytope, StrategyPolytope]
"""The optimizer's strategies X, and the learner's Y."""


@dataclass(unsafe_hash=True, init=False, repr=False)
class Game(Displayed):
    """The learner's payoffs u_L and, where they are known, the optimizer's u_O.

    A DataFrame brings its labels, and one for the optimizer is matched to them by name.

    >>> game = pm.Game([[0, "-1/6"], [0, 0.5]], rows=["N", "Y"], columns=["A", "B"])
    >>> game.shape, game.learner[1]
    ((2, 2), (Fraction(0, 1), Fraction(1, 2)))
    """

    learner: Matrix
    optimizer: Matrix | None
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    spaces: Spaces

    def __init__(
        self,
        learner: MatrixLike,
        optimizer: MatrixLike | None = None,
        rows: Iterable[str] | None = None,
        columns: Iterable[str] | None = None,
        *,
        spaces: Spaces | None = None,
    ) -> None:
        own_rows, own_columns = labels_of(learner)
        self.learner, self.optimizer = as_matrix(learner, "learner"), None
        self.spaces = spaces or (Simplex(self.m), Simplex(self.n))
        if spaces and (sizes := (spaces[0].size, spaces[1].size)) != self.shape:
            raise InputError(f"learner is {self.m} × {self.n}, not {sizes[0]} × {sizes[1]}")
        self.rows = _names(own_rows if rows is None else rows, self.m, "rows")
        self.columns = _names(own_columns if columns is None else columns, self.n, "columns")
        if optimizer is not None:  # New names rename both matrices, once they are matched.
            axes = (own_rows, self.rows), (own_columns, self.columns)
            labels = (own if own and not isinstance(own, Unnamed) else new for own, new in axes)
            named = Game(self.learner, None, *labels) if own_rows else self
            self.optimizer = named.matrix(optimizer, "optimizer")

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

    @property
    def is_normal_form(self) -> bool:
        """Whether both spaces are simplices, as they are unless two points share a parent."""
        return all(len(set(space.parents)) == len(space.parents) for space in self.spaces)

    @property
    def is_tree(self) -> bool:
        """Whether it was given as a tree. Its spaces may be simplices all the same."""
        return not self.is_normal_form

    def as_tree(self) -> "ExtensiveFormGame":
        raise InputError("this needs payoffs at the leaves of a tree, and the game has matrices")

    def require_normal_form(self, task: str = "this") -> None:
        if not self.is_normal_form:
            raise InputError(f"{task} needs two players in normal form, and the game is a tree")

    @property
    def mass(self) -> Matrix:
        """The payoff that is 1 at every profile. In normal form all its entries are 1."""
        rows, columns = (set(space.parts[0]) for space in self.spaces)
        return tuple(
            tuple(ONE if i in rows and j in columns else ZERO for j in range(self.n))
            for i in range(self.m)
        )

    def against(self, optimizer: MatrixLike) -> "Game":
        """The same learner, facing another optimizer."""
        return Game(self.learner, optimizer, self.rows, self.columns, spaces=self.spaces)

    def as_zero_sum(self) -> "Game":
        """The game in which the optimizer loses what the learner wins."""
        opposite = negated(self.learner)
        if self.optimizer not in (None, opposite):
            raise InputError("zero-sum would replace the optimizer's payoffs, which are given")
        return self if self.optimizer else self.against(opposite)

    def matrix(self, given: PayoffsLike, name: str) -> Matrix:
        """A matrix over this game's actions. A DataFrame's labels are matched to their names."""
        if not isinstance(given, Iterable):
            raise InputError(f"{name}: expected a list of rows, found {abridged(given)}")
        rows, columns = labels_of(given)
        if rows and columns:  # pandas' default labels count where the game has the same numbers.
            rows, columns = (
                tuple(labels) if set(labels) == set(own) else labels
                for labels, own in ((rows, self.rows), (columns, self.columns))
            )
        return self.aligned(as_matrix(given, name, self.shape), rows, columns)

    def aligned(self, matrix: Matrix, rows: Names | None, columns: Names | None) -> Matrix:
        """The matrix, whose actions have these names, in the order of this game's."""
        if rows is None or columns is None:
            return matrix
        down, across = matching(rows, self.rows, "rows"), matching(columns, self.columns, "columns")
        return tuple(tuple(matrix[i][j] for j in across) for i in down)

    def optimizer_payoffs(self, given: "PayoffsLike | None" = None) -> Matrix:
        """u_O: the one given, or else the game's own."""
        if given is not None:
            return self.matrix(given, "optimizer")
        if self.optimizer is None:
            raise InputError(
                "this needs the optimizer's payoffs, and the game has none; "
                "give --optimizer FILE or --zero-sum (in Python, optimizer= or as_zero_sum())"
            )
        return self.optimizer

    def __repr__(self) -> str:
        known = {"learner": self.learner, "optimizer": self.optimizer}
        parts = [f"{name}={literal(matrix)}" for name, matrix in known.items() if matrix]
        if any(len(space.widths) > 1 for space in self.spaces):
            parts.append(f"spaces={self.spaces}")
        return f"Game({', '.join(parts)})"


def literal(matrix: Matrix) -> str:
    """The matrix as a user would type it in Python."""
    return str([[int(x) if x.denominator == 1 else str(x) for x in row] for row in matrix])


def _names(names: Iterable[str] | None, count: int, kind: str) -> tuple[str, ...]:
    if names is None:
        return numbered(count)
    if isinstance(names, set | frozenset):
        raise InputError(f"{kind}: a set has no order; give a list")
    listed = names if isinstance(names, Unnamed) else tuple(map(str, names))
    if len(listed) != count:
        raise InputError(f"{kind}: {len(listed)} names for {count} actions")
    return listed
