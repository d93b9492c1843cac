"""The game-agnostic learner of Appendix H: it sees what each action would have paid, and no more.

A user's learner needs no import from here. It needs only these two methods.
"""

from collections.abc import Callable
from math import isfinite
from numbers import Integral
from reprlib import repr as abridged
from typing import Any, Protocol, TypeAlias

import numpy as np

from paretomenus.games.game import Game
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError

Array: TypeAlias = Floats

ROUNDING = 1e-5
"""How far from the simplex a strategy may lie. Single precision passes."""


class ProtocolError(InputError):
    """A learner does not do what a learner must. The message names the likely mistake."""


class Learner(Protocol):
    """Each round calls `strategy`, then `observe`."""

    def strategy(self) -> Any:
        """n probabilities: a list, an array or Fractions."""

    def observe(self, payoffs: Array, /) -> object:
        """n payoffs in [-1, 1]. More is better."""


LearnerFactory: TypeAlias = Callable[[int, int], Learner]
"""A class or function that builds a learner from `(n_actions, horizon)`."""


def require_counts(**counts: int) -> None:
    for name, count in counts.items():
        if not isinstance(count, Integral) or count < 1:
            if isinstance(count, Game):
                raise InputError("this learner takes no game; wrap its class in pm.informed(…)")
            raise InputError(f"{name} must be a whole number from 1 up, not {count!r}")


def as_strategy(returned: Any, n_actions: int, round_number: int) -> Array:
    """A copy of what `strategy` returned, if it is n probabilities."""
    try:
        strategy = np.array(returned, dtype=float)
    except (TypeError, ValueError, OverflowError):
        strategy = np.empty(())
    if strategy.shape == (n_actions,):
        weights = strategy.tolist()
        if abs(sum(weights) - 1) <= ROUNDING and min(weights) >= -ROUNDING:
            return strategy
    shown = abridged(returned.tolist() if isinstance(returned, np.ndarray) else returned)
    mistake = _likely_mistake(returned, strategy, n_actions)
    raise ProtocolError(f"round {round_number}: strategy() returned {shown}, {mistake}")


def _likely_mistake(returned: object, strategy: Array, n_actions: int) -> str:
    if returned is None:
        return "not probabilities. Is a `return` missing?"
    if isinstance(returned, Integral):
        return "an action. Return its probabilities: 1 for that action and 0 for the others."
    if strategy.ndim != 1:
        return f"which is not a flat list of {n_actions} numbers."
    if len(strategy) != n_actions:
        return f"of length {len(strategy)}, not {n_actions}. Is the number of actions hard-coded?"
    if not all(map(isfinite, strategy)):
        return (
            "with NaN or infinity. Did exp overflow (subtract the largest score first), "
            "or were weights divided by a sum of 0?"
        )
    if strategy.min() < -ROUNDING:
        return "with a negative weight. Is a projection, or a positive part, missing?"
    return f"whose sum is {strategy.sum():.6g}, not 1. Are the weights normalised, even if all 0?"
