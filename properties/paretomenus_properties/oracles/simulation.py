"""Real learners with their proven bounds, and checks of what they do when steered."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

import numpy as np

from paretomenus import learners
from paretomenus.exact.linear import Matrix
from paretomenus.games.game import Game
from paretomenus.learners.informed.appendix_a import APPENDIX_A, Example
from paretomenus.learners.informed.finite_horizon import finite_horizon_menu
from paretomenus.learners.play import play
from paretomenus.learners.protocol import Array, LearnerFactory
from paretomenus.menus.menu import Hull, Menu
from paretomenus.statements.section_3 import Steering
from paretomenus_properties.oracles.brute_force import l1_distance

ROUNDING = 1e-9
"""What floating point may add to a bound that is exact over the reals."""


@dataclass(frozen=True)
class Guarantee:
    """A learner, and its proven bound on total regret or swap regret for payoffs in [−1, 1]."""

    learner: LearnerFactory
    bound: Callable[[int, int], float] = field(repr=False)

    def per_round(self, n_actions: int, horizon: int) -> float:
        return self.bound(n_actions, horizon) / horizon


NO_REGRET = (
    Guarantee(learners.Hedge, learners.hedge_bound),
    Guarantee(learners.RegretMatching, learners.regret_matching_bound),
)
NO_SWAP_REGRET = (
    Guarantee(learners.BlumMansour, learners.blum_mansour_bound),
    Guarantee(learners.InternalRegret, lambda n, t: n * learners.internal_regret_bound(n, t)),
)


def totals_before(payoffs: Array) -> Array:
    """T × n: what each action has earned before each round."""
    return np.asarray(payoffs.cumsum(axis=0) - payoffs)


def miss(learner: LearnerFactory, game: Game, steering: Steering, horizon: int) -> Fraction:
    """The ℓ₁ distance from the target, after the optimizer has repeated its x."""
    x = np.array(steering.x, dtype=float)
    payoffs = np.tile(x @ np.array(game.learner, dtype=float), (horizon, 1))
    y = np.ones(horizon) @ play(learner, payoffs).strategies / horizon
    return l1_distance(
        [[Fraction(cell) for cell in row] for row in np.outer(x, y)], steering.target
    )


def finite_menu(algorithm: type[Example], game: Game, horizon: int) -> Menu:
    """M(A^T). Appendix A's algorithms ignore the payoffs, so it is computed once for all games."""
    return Hull(game, _finite_vertices(APPENDIX_A.index(algorithm), horizon), extreme=True)


@cache
def _finite_vertices(index: int, horizon: int) -> tuple[Matrix, ...]:
    return finite_horizon_menu(APPENDIX_A[index], Game([[0, 0], [0, 0]]), horizon).points
