"""Bandit learners: a learner with full feedback, run on estimates of the payoffs that it misses.

Action i is drawn from the strategy p, and pays u[i]. The estimate û is (u[i] − 1)/p[i] at i, and 0
elsewhere. The bounds rest on three facts about payoffs in [-1, 1]:

1. Given the past, E û = u − 1, and a shift of all payoffs changes no regret.
2. Given the past, E Σ_j p[j]·û[j]² = Σ_j (1 − u[j])² ≤ 4n.
3. On payoffs v ≤ 0, however large, Hedge at the rate η plays q with regret at most
   (ln n)/η + (η/2) Σ_t Σ_j q[j]·v[j]², because exp z ≤ 1 + z + z²/2 for z ≤ 0.
"""

from bisect import bisect_left
from functools import partial
from itertools import accumulate
from math import isfinite, log, sqrt
from numbers import Integral
from random import Random

import numpy as np

from paretomenus.learners.ftrl import Hedge, ftrl_rate
from paretomenus.learners.protocol import Learner
from paretomenus.learners.swaps import BlumMansour
from paretomenus.support.errors import InputError


class ImportanceWeighted:
    """Draws each action from the strategy of `inner`, and shows it the estimate û."""

    def __init__(self, inner: Learner, seed: int) -> None:
        if not isinstance(seed, Integral):
            raise InputError(f"seed must be a whole number, not {seed!r}")
        # NumPy's generator would repeat the draws behind payoffs made with the same seed.
        self._random: Random = Random(int(seed))
        self.inner: Learner = inner
        self._weights: list[float] = []
        self._action: int | None = None

    def act(self) -> int:
        self._weights = np.asarray(self.inner.strategy()).tolist()
        levels = list(accumulate(self._weights))
        # The draw is at least 2⁻⁵³, so the action's weight is over 2⁻¹⁰⁸ and û cannot overflow.
        self._action = bisect_left(levels, (1 - self._random.random()) * levels[-1])
        return self._action

    def observe(self, action: int, payoff: float) -> None:
        if self._action is None or action != self._action:
            raise InputError(f"observe: {action!r} is not an action that act() has just returned")
        if not isfinite(payoff):
            raise InputError(f"observe: the payoff {payoff} is not finite")
        estimate = np.zeros(len(self._weights))
        estimate[self._action] = (float(payoff) - 1) / self._weights[self._action]
        self._action = None
        self.inner.observe(estimate)


def exp3_bound(n_actions: int, horizon: int) -> float:
    """Against payoffs fixed in advance, expected regret is at most √(8Tn ln n).

    Hedge plays q = p on v = û. By the facts in `paretomenus.learners.bandits`, each action's
    expected gain is at most (ln n)/η + 2ηnT, which is least at η = √(ln n / 2nT).

    >>> round(pm.learners.exp3_bound(n_actions=2, horizon=100), 2)
    33.3
    """
    return sqrt(8.0 * horizon * n_actions * log(n_actions))


def bandit_blum_mansour_bound(n_actions: int, horizon: int) -> float:
    """Against payoffs fixed in advance, no swap gains more than n√(8T ln n) in expectation.

    Copy a of Hedge plays q_a on v = p[a]·û. As p = Σ_a p[a]·q_a, the copies together earn ⟨p, û⟩,
    so a swap's gain on the estimates is at most the sum of their regrets. Also
    Σ_a p[a]²·q_a[j] ≤ p[j]. By the facts in `paretomenus.learners.bandits`, the expected gain is at
    most (n ln n)/η + 2ηnT, which is least at η = √(ln n / 2T).

    The swap is chosen before the draws. The best swap of each run gains more on average.

    >>> round(pm.learners.bandit_blum_mansour_bound(n_actions=2, horizon=100), 2)
    47.1
    """
    return n_actions * sqrt(8.0 * horizon * log(n_actions))


class Exp3(ImportanceWeighted):
    """Hedge on importance-weighted estimates. It needs no added exploration.

    >>> history = pm.play(pm.learners.Exp3, [[-1, 1]] * 500, seed=0)
    >>> history.regret <= pm.learners.exp3_bound(2, 500)
    True
    """

    def __init__(self, n_actions: int, horizon: int, seed: int = 0) -> None:
        rate = ftrl_rate(n_actions, horizon) / (2 * sqrt(n_actions))
        super().__init__(Hedge(n_actions, horizon, rate), seed)


class BanditBlumMansour(ImportanceWeighted):
    """Blum-Mansour over Hedge, on importance-weighted estimates.

    >>> history = pm.play(pm.learners.BanditBlumMansour, [[-1, 1]] * 500, seed=0)
    >>> history.swap_regret <= pm.learners.bandit_blum_mansour_bound(2, 500)
    True
    """

    def __init__(self, n_actions: int, horizon: int, seed: int = 0) -> None:
        copy = partial(Hedge, rate=ftrl_rate(n_actions, horizon) / 2)
        super().__init__(BlumMansour(n_actions, horizon, copy), seed)
