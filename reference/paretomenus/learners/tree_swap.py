"""TreeSwap: low swap regret from any external-regret learner, however many actions there are.

Level d = 1 … D holds its point for a block of K^(D−d) rounds, is then shown that block's average
payoffs, and starts afresh after K blocks. The learner plays the uniform mixture of the D points.
"""

from math import log

import numpy as np
from flint import fmpz
from numpy.typing import ArrayLike

from paretomenus.learners.ftrl import Hedge
from paretomenus.learners.protocol import LearnerFactory, require_counts
from paretomenus.support.arrays import Floats, as_payoffs

PADDING = 16
"""Past e^e, about 16, ln T / ln ln T grows with T."""


def tree_swap_bound(horizon: int, depth: int, inner_average_regret: float) -> float:
    """Swap regret is at most T((D − 1)ε + 2)/D, when T = K^D and K steps cost at most εK.

    >>> pm.learners.tree_swap_bound(horizon=10_000, depth=4, inner_average_regret=0.5)
    8750.0
    """
    return float(horizon) * ((depth - 1) * inner_average_regret + 2) / depth


class TreeSwap:
    """A learner with low swap regret that mixes D external-regret learners, its levels.

    `inner(n_actions, K)` builds a level. On a tree, `n_actions` counts the sequences. The default
    depth is about ln T / ln ln T, so that D and K both grow and regret is o(T).

    >>> learner = pm.learners.TreeSwap(2, horizon=1000, depth=3)
    >>> learner.branching, learner.points().shape
    (10, (3, 2))
    """

    def __init__(
        self, n_actions: int, horizon: int, inner: LearnerFactory = Hedge, depth: int | None = None
    ) -> None:
        require_counts(n_actions=n_actions, horizon=horizon)
        padded = log(int(horizon) + PADDING)
        self.depth = round(padded / log(padded)) if depth is None else depth
        require_counts(depth=self.depth)
        self.branching = int(fmpz(int(horizon) - 1).root(int(self.depth))) + 1
        """The least K with K^D ≥ T."""
        self._inner, self._rounds = inner, 0
        self._levels = [inner(n_actions, self.branching) for _ in range(self.depth)]
        self._points = np.array([level.strategy() for level in self._levels], dtype=float)
        self._block_totals = np.zeros_like(self._points)

    def points(self) -> Floats:
        """The D points that are mixed, one a row, the slowest first. On a tree, keep them apart."""
        return self._points.copy()

    def strategy(self) -> Floats:
        """The mean of the points, which on the simplex is their mixture."""
        return np.asarray(self._points.sum(axis=0) / self.depth)

    def observe(self, payoffs: ArrayLike) -> None:
        n = self._points.shape[1]
        self._block_totals += as_payoffs(payoffs, n)
        self._rounds += 1
        block = 1
        for d in reversed(range(self.depth)):
            if self._rounds % block:
                break
            if self._rounds % (block * self.branching):
                self._levels[d].observe(self._block_totals[d] / block)
            else:
                self._levels[d] = self._inner(n, self.branching)
            self._points[d], self._block_totals[d] = self._levels[d].strategy(), 0
            block *= self.branching
