"""The learner under test, and the game that it knows, if it knows one."""

from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np

from paretomenus.checks.loading import Named
from paretomenus.exact.linear import flatten, rescaled
from paretomenus.games.game import Game
from paretomenus.learners.protocol import Array
from paretomenus.support.errors import InputError


@dataclass(frozen=True)
class Subject:
    source: Any
    """A factory, or its `Named` place."""
    game: Game | None = None
    randomised: bool = False

    @property
    def factory(self) -> Any:
        return self.source.load() if isinstance(self.source, Named) else self.source

    @property
    def name(self) -> str:
        if isinstance(self.source, Named):
            return self.source.name
        return str(getattr(getattr(self.source, "func", self.source), "__name__", "learner"))

    @property
    def origin(self) -> dict[str, str | None]:
        """What `replay` needs to load it. A class that was passed in Python has no such name."""
        source = self.source
        return (
            {"learner": source.name, "adapter": source.adapter} if isinstance(source, Named) else {}
        )

    @property
    def parameters(self) -> list[str]:
        """The names of the factory's arguments. The first says what kind of learner it builds."""
        if not callable(factory := self.factory):
            raise InputError("pass a learner's class, or a function that builds one, not a learner")
        return list(signature(factory).parameters)

    def build(self, setting: Any, horizon: int, seed: int) -> Any:
        seeded = {"seed": seed} if "seed" in self.parameters else {}
        return self.factory(self.game or setting, horizon, **seeded)

    def payoffs(self, moves: Array) -> Array:
        """A *move* is what the learner observes: payoffs, or in its game the optimizer's x."""
        return moves @ self._u_learner if self.game else moves

    @cached_property
    def _u_learner(self) -> Array:
        assert self.game
        return unit_payoffs(self.game)


def unit_payoffs(game: Game) -> Array:
    """u_L, shifted and scaled to fill [-1, 1]."""
    middle = (max(flatten(game.learner)) + min(flatten(game.learner))) / 2
    return np.array(rescaled([[u - middle for u in row] for row in game.learner]), dtype=float)
