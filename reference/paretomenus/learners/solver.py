"""FTRL's strategy for a regulariser R with no closed form, from R's values alone.

SLSQP only proposes, since it stops short when an action trails by much or R is steep. A strategy is
returned once no action gains by trading `STEP` of weight with the heaviest. For a smooth convex R
that is the condition for a maximum. The heaviest may sit at a kink, so the action that most wants
more weight must not gain from the one that most wants less. That settles kinks in single weights.
Those that join several weights are left to `kinks`.
"""

from functools import partial

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, minimize, minimize_scalar

from paretomenus.learners.kinks import NO_MAXIMISER, Value, is_at_joint_kink, maximise_by_ellipsoids
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError

LEAST_WEIGHT = 1e-12
"""Every weight stays above 0, where a regulariser may be infinitely steep."""
STEP, NOISE, MOST_PASSES = 1e-7, 1e-14, 1000


def maximise(gains: Floats, value: Value, start: Floats) -> Floats:
    """The y in the simplex at which ⟨gains, y⟩ − value(y) is greatest."""
    y = np.maximum(start, LEAST_WEIGHT)
    for _ in range(MOST_PASSES):
        y = _proposal(gains, value, y / y.sum())
        trades = [_trade(gains, value, y, j, int(y.argmax())) for j in range(len(y))]
        if len(y) > 2 and is_at_joint_kink(value, y):
            return maximise_by_ellipsoids(gains, value)
        if not any(trades) and not _trade(gains, value, y, *_keenest(gains, value, y)):
            return y
    raise InputError(NO_MAXIMISER)


def _proposal(gains: Floats, value: Value, y: Floats) -> Floats:
    """A better y if SLSQP finds one. It moves only the weights that are not yet negligible."""
    free, moved = y > STEP, y.copy()
    mass, slopes = y[free].sum(), gains[free] - gains[y.argmax()]

    def loss(weights: Floats) -> float:
        moved[free] = weights
        return value(moved) - float(slopes @ weights)

    total = LinearConstraint(np.ones(len(slopes)), mass, mass)
    found = minimize(
        loss, y[free], method="SLSQP", bounds=Bounds(LEAST_WEIGHT, 1), constraints=total, tol=NOISE
    ).x.clip(LEAST_WEIGHT)
    return moved if loss(y[free]) > loss(found * mass / found.sum()) else y


def _keenest(gains: Floats, value: Value, y: Floats) -> list[int]:
    """The actions that lose least by taking a step from the heaviest, and by giving it one."""
    heaviest, actions = y.argmax(), np.eye(len(y))

    def loss(step: float, j: int) -> float:
        moved = y + step * (actions[j] - actions[heaviest])
        is_allowed = j != heaviest and moved[j] > 0
        return value(moved) - float(gains[j] - gains[heaviest]) * step if is_allowed else np.inf

    return [min(range(len(y)), key=partial(loss, step)) for step in (STEP, -STEP)]


def _trade(gains: Floats, value: Value, y: Floats, j: int, k: int) -> bool:
    """If a step gains, share the weight of the two actions in the best way, in place."""
    if j == k:
        return False
    mass, moved = y[j] + y[k], y.copy()

    def loss(weight: float) -> float:
        moved[j], moved[k] = weight, mass - weight
        return value(moved) - float((gains[j] - gains[k]) * weight)

    now = loss(y[j])
    steps = [weight for weight in (y[j] - STEP, y[j] + STEP) if 0 < weight < mass]
    if not any(loss(weight) < now - NOISE * (1 + abs(now)) for weight in steps):
        return False
    bounds = LEAST_WEIGHT, mass - LEAST_WEIGHT
    found = minimize_scalar(loss, bounds=bounds, options={"xatol": LEAST_WEIGHT}).x
    best = min(found, *steps, key=loss)  # Beside a kink, a step may do better.
    y[j], y[k] = best, mass - best
    return True
