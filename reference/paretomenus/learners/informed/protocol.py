"""The learning algorithm of Section 2, and the repeated game that it plays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.exact.linear import Matrix, rescaled
from paretomenus.games.game import Game
from paretomenus.learners.protocol import Array, LearnerFactory, as_strategy, require_counts
from paretomenus.support.errors import InputError


class InformedLearner(Protocol):
    """Each round calls `strategy`, then `observe`."""

    def strategy(self) -> Any:
        """y: n probabilities."""

    def observe(self, x: Any, /) -> object:
        """The optimizer's mixed strategy: m probabilities."""


Algorithm: TypeAlias = Callable[[Game, int], InformedLearner]
"""The paper's family {A^T}: a class or function that builds a learner from `(game, horizon)`."""

Optimizer: TypeAlias = Callable[[int, Array], ArrayLike]
"""Picks x from the round, counted from 0, and the y that the learner is about to play."""


class _Informed:
    def __init__(self, factory: LearnerFactory, game: Game, horizon: int) -> None:
        self._learner = factory(game.n, horizon)
        self._payoffs = np.array(rescaled(game.learner), dtype=float)

    def strategy(self) -> Any:
        return self._learner.strategy()

    def observe(self, x: ArrayLike) -> None:
        self._learner.observe(np.asarray(x, dtype=float) @ self._payoffs)


def informed(factory: LearnerFactory) -> Algorithm:
    """A game-agnostic learner as an algorithm. It sees u_L scaled to fill [−1, 1]."""
    return lambda game, horizon: _Informed(factory, game, horizon)


@dataclass(frozen=True, eq=False)
class Transcript:
    """The optimizer's strategies, T × m, and the learner's, T × n."""

    xs: Array
    ys: Array

    @property
    def profile(self) -> Matrix:
        """The average of x_t ⊗ y_t, summed in floats and then converted without loss."""
        average = self.xs.T @ self.ys / len(self.xs)
        return tuple(tuple(map(Fraction, row)) for row in average.tolist())


def play_game(
    algorithm: Algorithm,
    game: Game,
    optimizer: Optimizer | Sequence[Any] | Array,
    horizon: int | None = None,
) -> Transcript:
    """Play against a list of T mixed strategies, or for `horizon` rounds against a function."""
    if horizon is None:
        if callable(optimizer):
            raise InputError("an optimizer that is a function needs a horizon")
        horizon = len(optimizer)
    require_counts(horizon=horizon)
    learner = algorithm(game, horizon)
    xs, ys = np.empty((horizon, game.m)), np.empty((horizon, game.n))
    for t in range(horizon):
        ys[t] = as_strategy(learner.strategy(), game.n, t + 1)
        x = np.array(optimizer(t, ys[t].copy()) if callable(optimizer) else optimizer[t], float)
        if x.shape != (game.m,) or not (abs(x.sum() - 1) <= 1e-9 and x.min() >= 0):
            raise InputError(f"round {t + 1}: the optimizer's {x} is not {game.m} probabilities")
        xs[t] = x
        learner.observe(x)
    return Transcript(xs, ys)
