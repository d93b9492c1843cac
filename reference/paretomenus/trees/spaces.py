"""Strategy spaces: polytopes that come from trees, of which the simplex is the one-decision case.

A learner that knows only its tree uses the sequence form, a `TreeProblem`. In a game a strategy is
written by its *terminal sequences*, those that no decision of the player follows.
Each entry is the probability that the player makes all the choices in that sequence. In normal form
the terminal sequences are the actions, and in a Bayesian game the pairs of a type and an action.

>>> two_types = StrategyPolytope(parents=(0, 0), widths=(2, 2))
>>> two_types.size, two_types.equations
(4, [[1, 1, -1, -1]])
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from paretomenus.support.arrays import Floats
    from paretomenus.trees.problem import TreeProblem


@dataclass(frozen=True)
class StrategyPolytope:
    """The strategies on the tree that `TreeProblem(parents, widths)` describes."""

    parents: tuple[int, ...]
    widths: tuple[int, ...]

    @classmethod
    def of(cls, problem: "TreeProblem") -> "StrategyPolytope":
        if len(problem.widths) == 1:
            return Simplex(problem.size - 1)
        return cls(tuple(problem.parents.tolist()), tuple(problem.widths.tolist()))

    @cached_property
    def problem(self) -> "TreeProblem":
        return _problem(self.parents, self.widths)

    @cached_property
    def terminals(self) -> list[int]:
        """The sequence that each coordinate stands for."""
        return sorted(set(range(1 + sum(self.widths))) - set(self.parents))

    @cached_property
    def size(self) -> int:
        return len(self.terminals)

    @cached_property
    def parts(self) -> dict[int, list[int]]:
        """For each sequence, coordinates that sum to its probability. Those of 0 sum to 1."""
        parts = {sequence: [place] for place, sequence in enumerate(self.terminals)}
        for point in reversed(range(len(self.widths))):
            parts[self.parents[point]] = [k for a in self.problem.options(point) for k in parts[a]]
        return parts

    @cached_property
    def equations(self) -> list[list[int]]:
        """The h with h · x = 0 which say that the points after one sequence are reached alike."""
        rows = []
        for point, parent in enumerate(self.parents):
            reaching = {k for action in self.problem.options(point) for k in self.parts[action]}
            if reaching != (before := set(self.parts[parent])):
                rows.append([(k in before) - (k in reaching) for k in range(self.size)])
        return rows

    @cached_property
    def count(self) -> int:
        """The number of pure strategies, found without listing them."""
        return self.problem.count_pure_strategies()

    @cached_property
    def pure_strategies(self) -> list[list[int]]:
        """The vertices, in the order of `problem.pure_strategies`."""
        return list(self.problem.pure_strategies[:, self.terminals].tolist())

    def best_response(self, payoffs: "Floats") -> tuple[float, "Floats"]:
        """The greatest payoff, and the first pure strategy that earns it."""
        values, chosen = dict(zip(self.terminals, payoffs.tolist(), strict=True)), {}
        for point, parent in reversed(list(enumerate(self.parents))):
            chosen[point] = max(self.problem.options(point), key=values.__getitem__)
            values[parent] = values.get(parent, 0) + values[chosen[point]]
        played = {0}
        for point, parent in enumerate(self.parents):
            played |= {chosen[point]} if parent in played else set()
        pure = payoffs.astype(float)
        pure[:] = [sequence in played for sequence in self.terminals]
        return values[0], pure

    def uniform(self) -> "Floats":
        """The strategy that chooses evenly at each decision point."""
        return self.problem.uniform(exact=True)[self.terminals].astype(float)


class Simplex(StrategyPolytope):
    """The mixed strategies over some actions."""

    def __init__(self, size: int) -> None:
        super().__init__((0,), (size,))

    def __repr__(self) -> str:
        return f"Simplex({self.size})"


Space: TypeAlias = "StrategyPolytope | TreeProblem"


@lru_cache(maxsize=64)
def _problem(parents: tuple[int, ...], widths: tuple[int, ...]) -> "TreeProblem":
    from paretomenus.trees.problem import TreeProblem  # Reading a game does not need NumPy.

    return TreeProblem(parents, widths)
