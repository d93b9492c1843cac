"""Kinks of a regulariser R that join several weights, as that of `y.max()` does.

At such a kink every trade between two actions may lose, while a move of three or more gains. The
ellipsoid method needs no smoothness, but it takes some 40·n³ values of R, so it runs only there.
"""

from collections.abc import Callable
from math import sqrt

import numpy as np
from scipy.linalg import null_space

from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError

Value = Callable[[Floats], float]

NO_MAXIMISER = "regulariser: no maximiser was found; if it is convex, give its closed_form"
PROBE, PROBES, NOISE = 1e-6, 24, 1e-11
DIFFERENCE, WIDTH, MOST_CUTS = 1e-3, 1e-7, 500


def is_at_joint_kink(value: Value, y: Floats) -> bool:
    """Whether small steps in several weights change R by other than the sum of their own effects.

    The excess is 0 for terms in one weight each. It grows as the square of the step where R is
    smooth, and as the step itself at a kink.
    """
    n, here = len(y), value(y)
    scale, steps = 1 + abs(here) + abs(value(np.full(n, 1 / n))), PROBE * np.eye(n)
    may_fall, may_rise = y > 4 * PROBE, y < 1 - 4 * PROBE
    coins = np.random.default_rng(0).random((PROBES, n)) < 1 / 2
    falling, rising = coins & may_fall, ~coins & may_rise

    def excess(length: int) -> Floats:
        def effects(moves: Floats) -> Floats:
            return np.array([value(y + length * move) - here for move in moves])

        alone = rising @ effects(steps * may_rise) + falling @ effects(-steps * may_fall)
        return effects(rising @ steps - falling @ steps) - alone

    near, far = excess(1), excess(4)
    return bool((abs(16 * near - far) > 4 * abs(near).max() + NOISE * scale).any())


def maximise_by_ellipsoids(gains: Floats, value: Value) -> Floats:
    """Cut away the half of an ellipsoid that is outside the simplex or worse, until it is small.

    Slopes are differences along the ellipsoid's own axes, so they seldom straddle a kink, however
    flat it has grown around one.
    """
    n = len(gains)
    centre = np.random.default_rng(0).dirichlet(np.ones(n))  # Kinks often meet at the middle.
    axes = sqrt(2) * null_space(np.ones((1, n))).T
    growth, squeeze = (n - 1) / sqrt(n * (n - 2)), 1 - sqrt((n - 2) / n)
    for _ in range(MOST_CUTS * n**2):
        reach = abs(axes).max(axis=0)
        if centre.min() <= 0:
            slopes = -axes[:, centre.argmin()]
        else:
            step, here = 1 / max(1 / DIFFERENCE, 2 * (reach / centre).max()), value(centre)
            slopes = np.array([value(z) - here for z in centre + step * axes]) / step - axes @ gains
            if reach.max() < WIDTH or not slopes.any():
                return centre
        normal = slopes / np.linalg.norm(slopes)
        shift = normal @ axes
        centre, axes = centre - shift / n, growth * (axes - squeeze * np.outer(normal, shift))
    raise InputError(NO_MAXIMISER)
