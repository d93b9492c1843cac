"""The lecture's statements refuse what they do not cover, and notice when a claim is false."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from paretomenus import TreeProblem
from paretomenus.learners import FollowTheLeader
from paretomenus.statements import lecture_equilibria, lecture_linear, lecture_summary, lecture_swap
from paretomenus.statements.lecture_nonlinear import count_maps_of_the_cube
from paretomenus.statements.spec import entries
from paretomenus_properties.oracles.maps import best_swap_gain, swap_regret
from paretomenus_properties.oracles.regret_steps import (
    ceiling_by_spans,
    gains_of_the_worst_play,
    largest_external_regret,
)
from paretomenus_properties.verification import status_if_passing

SIMPLEX = TreeProblem.simplex(2)
ONE = Fraction(1)


def punish_the_favourite(_, strategy):
    return 1 - 2.0 * np.eye(len(strategy))[np.argmax(strategy)]


def test_sparse_tables_and_integers_get_exact_answers():
    payoffs = {(0, 0): 0 * ONE, (1, 0): ONE / 7}
    assert lecture_equilibria.coarse_correlated_gap(payoffs, {(0, 0): ONE}, 0) == ONE / 7
    assert lecture_equilibria.correlated_gap(payoffs, {(0, 0): ONE}, 0) == ONE / 7
    assert lecture_equilibria.average_profile([[[1, 0]], [[0, 1]], [[0, 1]]])[0,] == ONE / 3
    assert count_maps_of_the_cube(np.int64(5)) == 2**160


def test_a_learner_with_regret_breaks_the_conclusion(monkeypatch):
    assert lecture_swap.blum_mansour(2, 100, punish_the_favourite).regret > 0
    monkeypatch.setattr(lecture_swap, "BlumMansour", FollowTheLeader)
    with pytest.raises(AssertionError, match="swap regret is at most"):
        lecture_swap.blum_mansour(2, 100, punish_the_favourite)


def test_a_point_that_moves_breaks_the_conclusion(monkeypatch):
    exchange = ONE * np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]])
    assert list(lecture_linear.fixed_point_by_program(SIMPLEX, exchange)) == [1, ONE / 2, ONE / 2]
    monkeypatch.setattr(lecture_linear, "exact_fixed_point", lambda *_: ONE * np.array([1, 1, 0]))
    with pytest.raises(AssertionError, match="Mx = x"):
        lecture_linear.fixed_point_by_program(SIMPLEX, exchange)


@pytest.mark.parametrize(
    ("statement_id", "status", "erratum"),
    [
        ("phi-treeswap-bound", "repaired", "false"),
        ("phi-power-iteration", "repaired", "edge case"),
        ("phi-count-maps", "repaired", "typo"),
        ("phi-treeswap-horizon", "holds", "typo"),
        ("phi-degree-k", "narrowed", None),
        ("phi-hierarchy", "narrowed", None),
    ],
)
def test_only_a_sentence_on_the_slides_is_called_repaired(statement_id, status, erratum):
    assert (status_if_passing(statement_id), entries()[statement_id].erratum) == (status, erratum)


def test_the_worst_play_has_the_largest_regret_of_any_pure_play():
    rewards = np.array([[1.0, -1, -1], [-1, 1, -1], [0, -1, 1], [1, 0, -1]])
    plays = [np.eye(3)[list(actions)] for actions in product(range(3), repeat=4)]
    external = max(rewards.sum(axis=0).max() - np.vdot(xs, rewards) for xs in plays)
    swap = max(swap_regret(xs, rewards) for xs in plays)
    assert largest_external_regret(rewards) == external == 5
    assert external <= best_swap_gain(gains_of_the_worst_play(rewards)) <= swap


def test_the_ceiling_by_spans_adds_up_the_points_of_one_plan():
    """No plan meets both of the lower points, which span 2 and 1. The top one spans 2."""
    problem, u = TreeProblem([0, 1, 2], [2, 2, 5]), [0, 0, 0, 1, -1, 1, 0, 0, 0, 0]
    assert ceiling_by_spans(problem, np.array([u], float), 100) == 40


def test_a_run_on_a_tree_measures_its_regret_on_that_tree():
    two_bits, utilities = TreeProblem([0, 0], [2, 2]), np.array([0, 0.5, 0, 0.5, 0])
    result = lecture_swap.cfr_minimises_regret(two_bits, 1, lambda *_: utilities)
    assert result.run.regret == result.regret == 0.5


def test_rounding_is_no_counterexample_to_the_order_of_the_regrets():
    problem, random = TreeProblem([0, 1], [2, 2]), np.random.default_rng(0)
    for _ in range(5):
        plays = random.dirichlet([1] * 3, 3) @ problem.pure_strategies
        regrets = lecture_summary.regrets_in_order(problem, plays, random.uniform(-1, 1, (3, 5)))
        assert regrets["linear"] == pytest.approx(regrets["swap"])
