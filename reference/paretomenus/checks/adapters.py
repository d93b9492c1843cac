"""Learners that are written in another style, as learners that follow the protocol."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any

import numpy as np

from paretomenus.games.game import Game
from paretomenus.learners.protocol import Array, Learner, LearnerFactory


class _FromLosses:
    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def strategy(self) -> Any:
        return self._learner.strategy()

    def observe(self, payoffs: Array) -> None:
        self._learner.observe((1 - np.asarray(payoffs)) / 2)


def from_losses(factory: LearnerFactory) -> LearnerFactory:
    """For a learner whose `observe` expects losses in [0, 1]. Payoff u becomes loss (1 − u)/2."""

    @wraps(factory, updated=())  # It keeps the factory's name, and any `seed` argument.
    def build(n_actions: int, horizon: int, **options: Any) -> Learner:
        return _FromLosses(factory(n_actions, horizon, **options))

    return build


class _FromHistory:
    def __init__(self, function: Callable[..., Any], width: int, **known: object) -> None:
        self._function, self._rounds = function, 0
        self._known = {key: known[key] for key in signature(function).parameters if key in known}
        self._history = np.empty((1, width))

    def strategy(self) -> Any:
        history = self._history[: self._rounds]
        history.flags.writeable = False
        return self._function(history, **self._known)

    def observe(self, seen: Array) -> None:
        if self._rounds == len(self._history):
            self._history = np.vstack([self._history, self._history])
        self._history[self._rounds] = seen
        self._rounds += 1


def from_history(function: Callable[..., Any]) -> Callable[[Any, int], Learner]:
    """For a function from the history to a strategy, which is how Section 2 defines a learner.

    The history is the t × n array of past payoffs. The function may also name `horizon` and
    `n_actions`. If it names `game`, the history is the optimizer's past strategies, t × m.
    """

    def agnostic(n_actions: int, horizon: int) -> Learner:
        return _FromHistory(function, n_actions, n_actions=n_actions, horizon=horizon)

    def informed(game: Game, horizon: int) -> Learner:
        return _FromHistory(function, game.m, game=game, n_actions=game.n, horizon=horizon)

    build = informed if "game" in signature(function).parameters else agnostic
    build.__name__ = getattr(function, "__name__", "learner")
    return build


ADAPTERS: dict[str, Callable[[Any], Any]] = {"losses": from_losses, "history": from_history}
