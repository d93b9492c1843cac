import numpy as np
import pytest

from paretomenus.learners import RegretMatching, RegretMatchingPlus
from paretomenus.trees.cfr import CFR, DISCOUNTED, PLAIN, PLUS, PREDICTIVE, cfr_bound
from paretomenus.trees.problem import TreeProblem
from paretomenus_properties.strategies.trees import bounded

PROBLEM = TreeProblem([0, 1, 1, 0], [2, 3, 2, 2])


@pytest.mark.parametrize(("variant", "rule"), [(PLAIN, RegretMatching), (PLUS, RegretMatchingPlus)])
def test_on_one_point_it_is_regret_matching(variant, rule):
    cfr, matching = CFR(TreeProblem.simplex(4), 50, variant), rule(4, 50)
    for u in np.random.default_rng(0).uniform(-1, 1, (50, 4)):
        cfr.observe([0, *u])
        matching.observe(u)
        assert cfr.strategy()[1:] == pytest.approx(matching.strategy())


@pytest.mark.parametrize("variant", [PLAIN, PLUS, DISCOUNTED, PREDICTIVE])
def test_regret_is_small_against_an_adversary(variant):
    horizon, rng = 2000, np.random.default_rng(1)
    cfr, drift = CFR(PROBLEM, horizon, variant), rng.normal(size=PROBLEM.size)
    total, earned = np.zeros(PROBLEM.size), 0
    for _ in range(horizon):
        x = cfr.strategy()
        u = bounded(PROBLEM, drift - 2 * x + rng.normal(size=PROBLEM.size))
        cfr.observe(u)
        total, earned = total + u, earned + u @ x
    assert max(PROBLEM.pure_strategies @ total) - earned <= cfr_bound(PROBLEM, horizon) / 10
