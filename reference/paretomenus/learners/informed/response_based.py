"""Response-based approachability (Bernstein and Shimkin), which lists no vertex of the menu.

W is the sum over past rounds of x ⊗ y − s, where each s lies in the menu. In a round, solve the
zero-sum game with the matrix W, for a saddle point (x*, y). Play y, and take s = x* ⊗ b, where b is
the menu's answer to x*. Whatever x the optimizer plays,

    ⟨W, x ⊗ y⟩ ≤ ⟨W, x* ⊗ y⟩ ≤ ⟨W, x* ⊗ b⟩.

So no step has a positive inner product with W, and ‖W‖² grows by at most the step's squared length.
The average profile is W/T away from the average of the s.

Its use for profile swap regret is due to Anagnostides, Farina, Fishelson, Luo and Schneider.
"""

from fractions import Fraction
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.games.assumptions import payoff_range
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game
from paretomenus.games.regions import integer_payoffs
from paretomenus.games.replies import replies, with_pure_replies
from paretomenus.games.tree_game import MAX_PURE_STRATEGIES
from paretomenus.learners.informed.saddles import FloatSaddles
from paretomenus.menus.feasibility import response
from paretomenus.menus.menu import Menu
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import AssumptionError
from paretomenus.trees.strategies import (
    GRID,
    best_pure_strategies,
    flow_constraints,
    most_sequences,
    nearby_strategies,
    on_grid,
)


def approach_bound(game: Game, horizon: int) -> float:
    """The Euclidean distance to the menu is at most √(2L/T), where a pure pair has at most L ones.

    In normal form L = 1, and this is Blackwell's bound.
    """
    x, y = game.spaces
    return sqrt(2 * most_sequences(x) * most_sequences(y) / horizon)


class ResponseBased:
    """It approaches any menu that meets Theorem 3.3's condition, and M_NSR if none is given."""

    def __init__(self, game: Game, horizon: int, menu: Menu | None = None) -> None:
        self._game, self._menu = game, menu
        self._payoffs = integer_payoffs(game.learner)
        self._saddles = FloatSaddles(*map(flow_constraints, game.spaces))
        self.excess = np.zeros(game.shape)
        """W."""
        self._plan(game.spaces[0].uniform(), game.spaces[1].uniform())

    def strategy(self) -> Floats:
        return self._y.copy()

    def observe(self, x: ArrayLike) -> None:
        self.excess += np.outer(np.asarray(x, float), self._y) - self._target
        self._plan(*self._saddles.of(self.excess))

    def _plan(self, x: Floats, y: Floats) -> None:
        self._y: Floats = nearby_strategies(self._game.spaces[1], y[np.newaxis])[0]
        self._target = np.outer(x, self._answer(x))

    def _answer(self, x: Floats) -> Floats:
        """It is found exactly, since floats may not tell the learner's payoffs apart."""
        optimizer, learner = self._game.spaces
        [weights] = on_grid(optimizer, x[np.newaxis])
        if self._menu is None:
            return np.array(next(best_pure_strategies(learner, weights @ self._payoffs)), float)
        exact = [Fraction(weight, GRID) for weight in weights]
        if (answer := response(self._menu, exact)) is None:
            raise AssumptionError("the menu does not meet Theorem 3.3's condition")
        return np.array(answer, float)


class ProfileSwap:
    """A learner with no profile swap regret: see `profile_swap_bound`.

    It approaches M_NSR. If both players have trees, it does so among its pure strategies, since
    only then is there a known constant that turns a distance into a regret.

    >>> game = pm.read_game("signals").as_game()
    >>> history = pm.play_game(pm.learners.ProfileSwap, game, [[1, 0, 0, 1]] * 400)
    >>> pm.profile_swap_regret(game, history.profile) < 0.1
    True
    """

    def __init__(self, game: AnyGame, horizon: int) -> None:
        game = as_game(game)
        is_lifted = _has_two_trees(game) and game.spaces[1].count <= MAX_PURE_STRATEGIES
        self._pure = np.array(replies(game), float) if is_lifted else np.identity(game.n)
        self._inner = ResponseBased(with_pure_replies(game) if is_lifted else game, horizon)

    def strategy(self) -> Floats:
        return self._inner.strategy() @ self._pure

    def observe(self, x: ArrayLike) -> None:
        self._inner.observe(x)


def profile_swap_bound(game: AnyGame, horizon: int) -> float:
    """A bound on the total profile swap regret of `ProfileSwap`, in the game's own units.

    Let one space be a simplex, and s be in M_NSR. Take away from a play of s enough pure pairs to
    bring every cell down to φ's: their weight is at most ‖φ − s‖₁. What φ still lacks is a mixture
    of pure pairs of that weight. Each change costs at most the range R of u_L for a unit of weight.
    So the regret is at most 2R·√(mn)·‖φ − s‖₂ a round.

    >>> round(pm.learners.profile_swap_bound(pm.read_game("chicken"), 100), 2)
    339.41
    """
    game = as_game(game)
    least, greatest = payoff_range(game)
    played = with_pure_replies(game) if _has_two_trees(game) else game
    return (
        2
        * float(greatest - least)
        * sqrt(played.m * played.n)
        * approach_bound(played, horizon)
        * horizon
    )


def _has_two_trees(game: Game) -> bool:
    return all(space.equations for space in game.spaces)
