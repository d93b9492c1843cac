"""FTRL's strategy for a regulariser R with no closed form, from R's values alone.

SLSQP only proposes, since it stops short when an action trails by much or R is steep. A strategy is
returned once no action gains by trading `STEP` of weight with the heaviest. For a smooth convex R
that is the condition for a maximum.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, minimize, minimize_scalar

from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError

LEAST_WEIGHT = 1e-12
"""Every weight stays above 0, where a regulariser may be infinitely steep."""
STEP, NOISE, MOST_PASSES = 1e-7, 1e-14, 1000

Value = Callable[[Floats], float]


def maximise(gains: Floats, value: Value, start: Floats) -> Floats:
    """The y in the simplex at which ⟨gains, y⟩ − value(y) is greatest."""
    y = np.maximum(start, LEAST_WEIGHT)
    for _ in range(MOST_PASSES):
        y = _proposal(gains, value, y / y.sum())
        trades = [_trade(gains, value, y, j) for j in range(len(y))]
        if not any(trades):
            return y
    raise InputError("regulariser: no maximiser was found; if it is convex, give its closed_form")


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


def _trade(gains: Floats, value: Value, y: Floats, j: int) -> bool:
    """If a step gains, share the weight of j and the heaviest action in the best way, in place."""
    if j == (heaviest := int(y.argmax())):
        return False
    mass, moved = y[j] + y[heaviest], y.copy()

    def loss(weight: float) -> float:
        moved[j], moved[heaviest] = weight, mass - weight
        return value(moved) - float((gains[j] - gains[heaviest]) * weight)

    now = loss(y[j])
    steps = (weight for weight in (y[j] - STEP, y[j] + STEP) if weight > 0)
    if not any(loss(weight) < now - NOISE * (1 + abs(now)) for weight in steps):
        return False
    bounds = LEAST_WEIGHT, mass - LEAST_WEIGHT
    best = minimize_scalar(loss, bounds=bounds, options={"xatol": LEAST_WEIGHT}).x
    y[j], y[heaviest] = best, mass - best
    return True
