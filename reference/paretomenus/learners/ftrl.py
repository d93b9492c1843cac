"""Follow the regularised leader (Definition 2.3).

It plays the y that maximises ⟨total payoffs, y⟩ − R(y)/η. The default rate is of order 1/√T, so
that η → 0 and T·η → ∞. Bounds are for payoffs in [-1, 1], against any adversary.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import isfinite, sqrt

import numpy as np

from paretomenus.kernels.compiler import composed
from paretomenus.kernels.weights import add_to, project, softmax
from paretomenus.learners.protocol import require_counts
from paretomenus.learners.rule import Rule, ScoreLearner, Scores, as_rate
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError


@dataclass(frozen=True)
class Regulariser:
    """A function R on the simplex, strongly convex with `modulus` in the ℓ₁ or ℓ₂ `norm`.

    `closed_form(scores, rate, strategy)` returns the y that maximises ⟨scores, y⟩ − R(y)/rate.
    Without it, a numerical solver finds y each round. It also evaluates R just off the simplex.

    >>> steep = pm.learners.Regulariser(lambda y: float(y @ y), modulus=2)
    >>> round(steep.spread(2), 6)
    0.5
    """

    value: Callable[[Floats], float]
    modulus: float = 1.0
    norm: int = 2
    closed_form: Callable[[Floats, float, Floats], Floats] | None = None

    def __post_init__(self) -> None:
        if self.norm not in (1, 2):
            raise InputError(f"norm must be 1 or 2, not {self.norm!r}")

    def maximiser(self, scores: Floats, rate: float, strategy: Floats) -> Floats:
        if self.closed_form:
            return self.closed_form(scores, rate, strategy)
        from paretomenus.learners.solver import maximise  # Only this needs SciPy.

        return maximise(rate * (scores - scores.max()), lambda y: self.value(y.copy()), strategy)

    def spread(self, n_actions: int) -> float:
        """max R − min R. A convex function is largest at a vertex."""
        centre = self.maximiser(np.zeros(n_actions), 1.0, np.full(n_actions, 1 / n_actions))
        vertices = (np.eye(1, n_actions, j)[0] for j in range(n_actions))
        return float(np.max([*map(self.value, vertices)])) - self.value(centre)

    def sensitivity(self, n_actions: int) -> float:
        """G²/α: the largest squared dual norm of a round's payoffs, over the modulus."""
        return (n_actions if self.norm == 2 else 1) / self.modulus


def negative_entropy(y: Floats) -> float:
    return float(y[y > 0] @ np.log(y[y > 0]))


def half_squared_norm(y: Floats) -> float:
    return float(y @ y) / 2


_spread = cache(Regulariser.spread)
ENTROPY = Regulariser(negative_entropy, norm=1, closed_form=softmax)
"""The negative entropy. `FTRL(n, T, ENTROPY)` is Hedge."""
QUADRATIC = Regulariser(half_squared_norm, closed_form=project)
"""Half the squared Euclidean norm. `FTRL(n, T, QUADRATIC)` is lazy gradient descent."""


@cache
def ftrl_rule(regulariser: Regulariser) -> Rule:
    maximiser = regulariser.closed_form or regulariser.maximiser

    def follow_the_regularised_leader(state: Scores, payoffs: Floats, strategy: Floats) -> Floats:
        totals, rate = state
        add_to(totals, payoffs, 1.0)
        return maximiser(totals, rate, strategy)

    return composed(follow_the_regularised_leader, maximiser)


def ftrl_rate(n_actions: int, horizon: int, regulariser: Regulariser = ENTROPY) -> float:
    """The rate that minimises `ftrl_bound`. For entropy it is √(2 ln n / T)."""
    require_counts(n_actions=n_actions, horizon=horizon)
    n = max(n_actions, 2)  # With one action every rate is as good.
    if not isfinite(spread := _spread(regulariser, n)):
        raise InputError("regulariser: R is not finite at a vertex, so give a rate of your own")
    return sqrt(2 * spread / (float(horizon) * regulariser.sensitivity(n)))


def ftrl_bound(
    n_actions: int, horizon: int, regulariser: Regulariser = ENTROPY, rate: float | None = None
) -> float:
    """Regret is at most (max R − min R)/η + η·T·G²/(2α).

    >>> round(pm.learners.ftrl_bound(2, 100, pm.learners.QUADRATIC, rate=0.1), 2)
    12.5
    """
    rate = ftrl_rate(n_actions, horizon, regulariser) if rate is None else as_rate(rate)
    drift = float(horizon) * regulariser.sensitivity(n_actions) / 2
    return regulariser.spread(n_actions) / rate + rate * drift


def hedge_bound(n_actions: int, horizon: int, rate: float | None = None) -> float:
    """Regret is at most (ln n)/η + η·T/2, which is √(2T ln n) at the default rate.

    >>> round(pm.learners.hedge_bound(n_actions=2, horizon=100), 2)
    11.77
    """
    return ftrl_bound(n_actions, horizon, ENTROPY, rate)


class FTRL(ScoreLearner):
    """Follow the regularised leader: play the y that maximises ⟨total payoffs, y⟩ − R(y)/η.

    >>> learner = pm.learners.FTRL(2, 10, pm.learners.QUADRATIC, rate=0.5)
    >>> learner.observe([1, 0])
    >>> learner.strategy()
    array([0.75, 0.25])
    """

    def __init__(
        self,
        n_actions: int,
        horizon: int,
        regulariser: Regulariser = ENTROPY,
        rate: float | None = None,
    ) -> None:
        rate = ftrl_rate(n_actions, horizon, regulariser) if rate is None else rate
        super().__init__(ftrl_rule(regulariser), n_actions, rate)


class Hedge(FTRL):
    """Multiplicative weights: FTRL with the negative entropy.

    >>> learner = pm.learners.Hedge(2, horizon=10, rate=np.log(3))
    >>> learner.observe([1, 0])
    >>> learner.strategy()
    array([0.75, 0.25])
    """

    def __init__(self, n_actions: int, horizon: int, rate: float | None = None) -> None:
        super().__init__(n_actions, horizon, ENTROPY, rate)


class LazyGradientDescent(FTRL):
    """Project the sum of all steps onto the simplex: FTRL with R = ‖y‖²/2.

    >>> learner = pm.learners.LazyGradientDescent(2, 10, rate=0.2)
    >>> learner.observe([1, 0])
    >>> learner.strategy()
    array([0.6, 0.4])
    """

    def __init__(self, n_actions: int, horizon: int, rate: float | None = None) -> None:
        super().__init__(n_actions, horizon, QUADRATIC, rate)
