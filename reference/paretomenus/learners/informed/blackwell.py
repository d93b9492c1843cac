"""Blackwell's algorithm, which keeps the average profile near a menu (Lemma 3.4)."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import lsq_linear, nnls

from paretomenus.games.game import Game
from paretomenus.menus.menu import Menu
from paretomenus.support.arrays import Floats

ROUNDING = 1e-12
"""An average profile that is this near to the menu counts as inside it."""


def blackwell_bound(horizon: int) -> float:
    """The Euclidean distance to the menu is at most √(2/T), as the simplex has diameter √2."""
    return sqrt(2 / horizon)


class Blackwell:
    """The menu must meet Theorem 3.3's condition. `partial(Blackwell, menu=…)` is an algorithm."""

    def __init__(self, game: Game, horizon: int, menu: Menu) -> None:
        self._vertices = np.array(list(menu.vertices), dtype=float).reshape(-1, game.m * game.n)
        self._total, self._rounds = np.zeros(game.shape), 0
        self._y = np.full(game.n, 1 / game.n)

    def strategy(self) -> Floats:
        return self._y.copy()

    def observe(self, x: ArrayLike) -> None:
        self._total += np.outer(np.asarray(x, dtype=float), self._y)
        self._rounds += 1
        average = self._total.ravel() / self._rounds
        offsets = (self._vertices - average).T
        outwards = -offsets @ least_mixture(offsets, len(self._vertices))
        if (distance := np.linalg.norm(outwards)) > ROUNDING:
            # Find a y that keeps every x ⊗ y behind the menu's supporting plane. The minimax
            # theorem turns "for each x some y" into "some y for all x".
            normal = outwards / distance
            heights = normal.reshape(self._total.shape) - (self._vertices @ normal).max()
            self._y = least_mixture(np.hstack([heights, np.eye(len(heights))]), len(self._y))


def least_mixture(columns: Floats, mixed: int) -> Floats:
    """The w ≥ 0 that minimises ‖columns · w‖, given that its first `mixed` entries sum to 1.

    Non-negative least squares, with a row for that sum, has a multiple of it as its solution.
    """
    system = np.vstack([columns, np.arange(columns.shape[1]) < mixed])
    target = np.zeros(len(system))
    target[-1] = 1
    weights = nnls(system, target, maxiter=100 * system.shape[1])[0]
    slopes = (target - system @ weights) @ system
    if max(slopes.max(), -slopes @ weights) > ROUNDING:  # Among ties, `nnls` can stop too soon.
        weights = lsq_linear(system, target, (0, np.inf), "bvls", tol=ROUNDING**2).x.clip(0)
    return np.asarray(weights[:mixed] / weights[:mixed].sum())
