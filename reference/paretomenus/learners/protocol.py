"""The game-agnostic learner of Appendix H: it sees what each action would have paid, and no more.

A user's learner needs no import from here. It needs only these two methods.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from numbers import Integral
from typing import Protocol, TypeAlias

from numpy.typing import ArrayLike

from paretomenus.games.game import Game
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError

Strategy: TypeAlias = ArrayLike | Sequence[Fraction]
"""Probabilities as a learner may return them: in a list or an array, as floats or as Fractions."""
ROUNDING = 1e-5
"""How far from the simplex a strategy may lie. Single precision passes."""


class Learner(Protocol):
    """A learner with full feedback. Each round calls `strategy`, and then `observe`.

    >>> class Even:
    ...     def __init__(self, n_actions, horizon):
    ...         self.n = n_actions
    ...     def strategy(self):
    ...         return [1 / self.n] * self.n
    ...     def observe(self, payoffs):
    ...         pass
    >>> pm.play(Even, [[0, 1]]).regret
    0.5
    """

    def strategy(self) -> Strategy:
        """n probabilities: a list, an array or Fractions."""

    def observe(self, payoffs: Floats, /) -> object:
        """n payoffs in [-1, 1]. More is better."""


class Bandit(Protocol):
    """A learner that picks one action, and sees the payoff of that action alone.

    >>> class First:
    ...     def __init__(self, n_actions, horizon):
    ...         pass
    ...     def act(self):
    ...         return 0
    ...     def observe(self, action, payoff):
    ...         pass
    >>> pm.play(First, [[0, 1]]).regret
    1.0
    """

    def act(self) -> int:
        """An action, from 0 to n − 1."""

    def observe(self, action: int, payoff: float, /) -> object:
        """That action, and its payoff in [-1, 1]."""


LearnerFactory: TypeAlias = Callable[[int, int], Learner]
"""A class or function that builds a learner from `(n_actions, horizon)`."""


def require_counts(**counts: int) -> None:
    for name, count in counts.items():
        if not isinstance(count, Integral) or count < 1:
            if isinstance(count, Game):
                raise InputError("this learner takes no game; wrap its class in pm.informed(…)")
            raise InputError(f"{name} must be a whole number from 1 up, not {count!r}")
