import numpy as np
import pytest

import paretomenus as pm


def test_a_generator_may_reuse_its_profile():
    def missing_each_other():
        profile = np.array([[1.0, 1, 0], [1, 0, 1]])
        yield 0.5, profile
        profile[:] = profile[::-1].copy()
        yield 0.5, profile

    game = pm.Game([[1, 0], [0, 2]], [[1, 0], [0, 2]])
    assert pm.equilibrium_gaps(game, "external", missing_each_other()) == (1, 1)


def test_rounding_is_not_magnified_by_payoffs_far_from_zero():
    matching, even = np.eye(3, dtype=int), [1, 0.3333333, 0.3333333, 0.3333333]
    game = pm.Game(10**9 + matching, 10**9 - matching)
    gaps = pm.equilibrium_gaps(game, "external", [(1, [even, even])])
    assert gaps == pytest.approx((0, 0), abs=1e-6)
