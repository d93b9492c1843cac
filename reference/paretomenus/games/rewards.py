"""The one rule by which a learner sees a game's payoffs, as *rewards* in [−1, 1].

The payoffs are divided by the largest of their sizes. If they all have one sign, the one nearest to
0 is subtracted first. So payoffs that span [−1, 1] arrive unchanged, and none loses digits.
"""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple, Self

import numpy as np

from paretomenus.exact.linear import flatten
from paretomenus.games.game import Game
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import StrategyPolytope


class Unit(NamedTuple):
    """The reward r stands for the payoff `origin + scale · r`."""

    origin: Fraction
    scale: Fraction

    @classmethod
    def of(cls, payoffs: Collection[Fraction]) -> Self:
        low, high = min(payoffs), max(payoffs)
        origin = min(max(low, Fraction(0)), high)
        return cls(origin, max(high - origin, origin - low))

    def reward(self, payoff: Fraction) -> float:
        """Dividing integers rounds correctly at any size, and is faster than dividing Fractions."""
        if not (scale := self.scale):  # Every profile pays the same, though single cells may not.
            return 0.0
        shifted = payoff - self.origin if self.origin else payoff
        return shifted.numerator * scale.denominator / (shifted.denominator * scale.numerator)


def learner_unit(game: Game) -> Unit:
    if game.is_normal_form:
        return Unit.of(flatten(game.learner))
    from paretomenus.games.assumptions import payoff_range  # Only a tree needs the solvers.

    return Unit.of(payoff_range(game))


def learner_rewards(game: Game) -> Floats:
    """u_L as the learner sees it. On a tree it is whole strategies that earn within [−1, 1]."""
    origin, scale = learner_unit(game)
    shifted = np.array(game.learner) - origin * np.array(game.mass) if origin else game.learner
    if not game.is_normal_form and abs(cells := np.array(shifted)).max() > scale:
        shifted = _gathered(game.spaces[0], _gathered(game.spaces[1], cells).T).T
    return np.array([list(map(Unit(Fraction(0), scale).reward, row)) for row in shifted])


def _gathered(space: StrategyPolytope, payoffs: Numbers) -> Numbers:
    """Each row pays every strategy as before, but holds no large terms that only cancel.

    Of the decisions that follow one sequence, all but the first give it what one reply earns there.
    """
    for equation in map(np.array, reversed(space.equations)):
        payoffs = payoffs + np.outer(payoffs[:, equation.argmin()], equation.astype(object))
    return payoffs
