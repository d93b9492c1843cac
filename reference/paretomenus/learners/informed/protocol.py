"""The learning algorithm of Section 2, which knows its game."""

from collections.abc import Callable
from inspect import signature
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.games.game import Game
from paretomenus.games.rewards import learner_rewards
from paretomenus.learners.protocol import Learner, LearnerFactory, Strategy
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError

Built = TypeVar("Built")


class InformedLearner(Protocol):
    """Each round calls `strategy`, then `observe`."""

    def strategy(self) -> Strategy:
        """y: n probabilities."""

    def observe(self, x: Any, /) -> object:
        """The optimizer's mixed strategy: m probabilities."""


Algorithm: TypeAlias = Callable[[Game, int], InformedLearner]
"""The paper's family {A^T}: a class or function that builds a learner from `(game, horizon)`."""


def build(algorithm: Callable[[Game, int], Built], game: Game, horizon: int) -> Built:
    """A learner for this game. A game-agnostic class is the usual mistake, and gets a hint."""
    try:
        return algorithm(game, horizon)
    except TypeError as error:
        raise InputError(
            f"the algorithm could not be built from (game, horizon): {error}. If it takes a number "
            "of actions, wrap its class in pm.informed(…)"
        ) from error


class Informed:
    """A game-agnostic learner, which is shown what each action earns against x in this matrix."""

    def __init__(self, learner: Learner, payoffs: Floats) -> None:
        self._learner, self._payoffs = learner, payoffs

    def strategy(self) -> Strategy:
        return self._learner.strategy()

    def observe(self, x: ArrayLike) -> None:
        self._learner.observe(np.asarray(x, dtype=float) @ self._payoffs)


def informed(factory: LearnerFactory) -> Algorithm:
    """Turn a game-agnostic learner into an algorithm for `play_game`.

    The learner sees what each of its actions earns under u_L, scaled into [−1, 1]. If it has an
    argument called `seed`, it gets the seed of a check or a match.

    >>> algorithm = pm.informed(pm.learners.FollowTheLeader)
    >>> pm.play_game(algorithm, pm.Game([[0, 5]]), [[1], [1]]).strategies[-1]
    array([0., 1.])
    """

    def informed_learner(game: Game, horizon: int, seed: int | None = None) -> Informed:
        is_seeded = seed is not None and "seed" in signature(factory).parameters
        seeded = {"seed": seed} if is_seeded else {}
        return Informed(factory(game.n, horizon, **seeded), learner_rewards(game))

    return informed_learner
