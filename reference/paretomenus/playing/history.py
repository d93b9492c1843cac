"""The one record of play."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from paretomenus.deviations.linear_regret import Deviation, best_deviation
from paretomenus.exact.linear import Matrix
from paretomenus.games.game import Game
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError
from paretomenus.trees.mixtures import Play
from paretomenus.trees.problem import TreeProblem
from paretomenus.trees.spaces import Simplex, Space
from paretomenus.trees.strategies import GRID, on_grid


@dataclass(frozen=True, eq=False)
class History:
    """What a learner played and what each action paid, with one row a round. Regrets are totals.

    >>> history = pm.play(pm.learners.FollowTheLeader, [[0, 1], [1, -1]])
    >>> history.strategies.tolist(), history.regret
    ([[1.0, 0.0], [0.0, 1.0]], 2.0)
    """

    payoffs: Floats
    strategies: Floats
    opponent: Floats | None = None
    """In a game, the optimizer's mixed strategies."""
    problem: TreeProblem | None = None
    """The learner's tree, unless it plays on the simplex."""
    plays: Sequence[Play] = ()
    """Where they were kept: the mixtures that were played, of which `strategies` are the means."""
    game: Game | None = None
    """A game on a tree. Strategies and payoffs are then those of its terminal sequences."""

    def __post_init__(self) -> None:
        """Sums over many rounds need wide floats. Fractions stay as they are."""
        for name in "payoffs", "strategies", "opponent":
            if (table := np.asarray(getattr(self, name))).dtype != object:
                object.__setattr__(self, name, table.astype(float, copy=False))

    @property
    def space(self) -> Space:
        if self.game:
            return self.game.spaces[1]
        return self.problem or Simplex(self.payoffs.shape[1])

    @property
    def moves(self) -> Floats:
        """What the other side did: its strategies in a game, and otherwise the payoffs."""
        return self.payoffs if self.opponent is None else self.opponent

    @property
    def earned(self) -> float:
        return float(np.vdot(self.strategies, self.payoffs))

    @property
    def regret(self) -> float:
        """What the best fixed strategy would have gained."""
        return float(self.best_deviation("external").gain)

    @property
    def swap_regret(self) -> float:
        """What the best replacement of each action would have gained."""
        return float(self.best_deviation("swap").gain)

    def best_deviation(self, deviations: str) -> Deviation:
        return best_deviation(self.space, deviations, self._moment)

    @cached_property
    def _moment(self) -> Floats:
        return self.payoffs.T @ self.strategies

    @property
    def profile(self) -> Matrix:
        """The average play of the optimizer and the learner together."""
        if self.opponent is None:
            raise InputError("only play in a game has a profile; see play_game")
        if self.game:  # Each strategy is rounded, so that the result is exactly a profile.
            from flint import fmpz_mat

            xs, ys = map(on_grid, self.game.spaces, (self.opponent, self.strategies))
            sums = (fmpz_mat(xs.T.tolist()) * fmpz_mat(ys.tolist())).tolist()
            return tuple(tuple(Fraction(int(s), len(xs) * GRID**2) for s in row) for row in sums)
        return average_profile_of(self.opponent, self.strategies)


def average_profile_of(xs: Floats, ys: Floats) -> Matrix:
    """The average of x_t ⊗ y_t, summed in floats and then converted without loss."""
    return tuple(tuple(map(Fraction, row)) for row in (xs.T @ ys / len(xs)).tolist())
