from fractions import Fraction
from math import sqrt

import numpy as np
import pytest

from paretomenus.deviations.fixed_points import (
    exact_fixed_point,
    linear_fixed_point,
)
from paretomenus.deviations.learners import OverPureStrategies, TreeSwapOnTree, phi_learner
from paretomenus.deviations.regret import measure, phi_regret
from paretomenus.learners import blum_mansour_bound
from paretomenus.trees.mixtures import mean
from paretomenus.trees.problem import TreeProblem
from paretomenus_properties.strategies.trees import bounded

PROBLEM = TreeProblem([0, 1, 0], [2, 3, 2])


def adversary(rounds):
    """Utilities that drift, and punish what is being played."""
    rng = np.random.default_rng(0)
    for t in range(rounds):
        if t % 100 == 0:
            drift = rng.normal(size=PROBLEM.size)
        noise = drift + rng.normal(size=PROBLEM.size) / 2
        yield lambda play, noise=noise: bounded(PROBLEM, noise - mean(play))


def history(learner, rounds):
    plays, utilities = [], []
    for respond in adversary(rounds):
        plays.append(learner.strategy())
        utilities.append(respond(plays[-1]))
        learner.observe(utilities[-1])
    return plays, utilities


def test_a_periodic_map_has_its_fixed_point_found():
    half, simplex = Fraction(1, 2), TreeProblem.simplex(3)
    matrix = [[1, 0, 0, 0], [0, 0, 1, 1], [0, half, 0, 0], [0, half, 0, 0]]
    expected = [1, half, half / 2, half / 2]
    assert list(exact_fixed_point(simplex, matrix)) == expected
    assert linear_fixed_point(simplex, np.array(matrix, float)) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["external", "trigger", "linear", "degree-2", "swap"])
def test_regret_is_the_inner_regret_plus_the_residuals(name):
    rounds = 600
    learner = phi_learner(PROBLEM, rounds, name)
    deviations, plays, utilities = learner.deviations, [], []
    inner_totals, inner_earned, residuals = 0, 0, 0
    for respond in adversary(rounds):
        play, flow = learner.strategy(), learner.deviation.flow
        plays.append(play)
        utilities.append(u := respond(play))
        inner_totals += (gains := deviations.gains(play, u))
        inner_earned += gains @ flow
        residuals += u @ (deviations.apply(flow, play) - mean(play))
        learner.observe(u)
    regret = measure(deviations, plays, utilities).regret
    assert regret == pytest.approx(deviations.regret(inner_totals) - inner_earned + residuals)
    assert abs(residuals) <= (4 * sqrt(rounds) if name in {"degree-2", "swap"} else 1e-7)
    assert regret <= 2 * sqrt(rounds) < deviations.regret_bound(rounds)


def test_the_adversary_beats_a_learner_of_a_weaker_set():
    assert phi_regret(PROBLEM, "swap", *history(phi_learner(PROBLEM, 600, "external"), 600)) > 49


def test_blum_mansour_over_pure_strategies():
    regret = phi_regret(PROBLEM, "swap", *history(OverPureStrategies(PROBLEM, 600), 600))
    assert regret <= blum_mansour_bound(PROBLEM.count_pure_strategies(), 600)


def test_tree_swap_mixes_its_levels_without_averaging_them():
    plays, _ = history(TreeSwapOnTree(PROBLEM, 27, depth=3), 27)
    assert all(list(play.weights) == [1 / 3] * 3 for play in plays)
    levels = np.array([play.points for play in plays]).swapaxes(0, 1)
    for level, block in zip(levels, [9, 3, 1], strict=True):
        assert (level == level[::block].repeat(block, axis=0)).all()
        assert (level[:: 3 * block] == PROBLEM.uniform()).all()
        assert (level != PROBLEM.uniform()).any()
