from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.trees.mixtures import distribution, mean
from paretomenus.trees.problem import TreeProblem
from paretomenus_properties.strategies.trees import flows, mixtures, tree_problems, utilities


def in_sequence_form(problem, x):
    points = enumerate(problem.parents)
    return x[0] == 1 and all(sum(x[s] for s in problem.options(j)) == x[p] for j, p in points)


@given(tree_problems())
def test_pure_strategies_are_the_points_of_zeros_and_ones(problem):
    expected = [x for x in product([0, 1], repeat=problem.size) if in_sequence_form(problem, x)]
    assert sorted(map(tuple, problem.pure_strategies.tolist())) == expected
    assert problem.count_pure_strategies() == len(expected)


@given(tree_problems(4), st.data())
def test_best_response_is_the_best_pure_strategy(problem, data):
    u = data.draw(utilities(problem))
    value, x = problem.best_response(u)
    assert value == x @ u == max(problem.pure_strategies @ u)
    assert in_sequence_form(problem, x)
    assert problem.best_response(u.astype(float))[0] == pytest.approx(value)


@given(tree_problems(4), st.data())
def test_a_mixture_is_a_distribution_with_its_mean(problem, data):
    play = data.draw(mixtures(problem) | flows(problem))
    shares = distribution(problem, play)
    assert shares.sum() == 1 and all(isinstance(share, Fraction) for share in shares)
    assert (shares @ problem.pure_strategies == mean(play)).all()


def test_depth_is_no_obstacle():
    depth = 5000
    chain = TreeProblem([2 * j for j in range(depth)], [2] * depth)
    assert chain.count_pure_strategies() == depth + 1
    assert chain.best_response(np.ones(chain.size))[0] == depth + 1


def test_too_many_strategies_are_not_listed():
    with pytest.raises(TooLargeError, match=r"over 10\^30"):
        _ = TreeProblem([0] * 100, [2] * 100).pure_strategies


@pytest.mark.parametrize(
    ("parents", "widths", "cause"),
    [
        ([0, 3], [2, 2], "point 1: 3 is not an earlier sequence"),
        ([-1], [2], "not an earlier sequence"),
        ([0], [0], "not a number of actions"),
        ([0], [1.5], "not a number of actions"),
        ([0], [2, 2], "one parent"),
    ],
)
def test_a_malformed_problem_is_refused(parents, widths, cause):
    with pytest.raises(InputError, match=cause):
        TreeProblem(parents, widths)


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([1, 1], "expected 3 numbers"),
        ([1, "1/2", "1/3"], "decision point 0 must sum to their parent's 1, and miss it by 1/6"),
        ([1, 2, -1], "not in sequence form; sequence 2 is negative"),
        ([0, 0.5, 0.5], "the empty sequence must have 1"),
        ([1, "half", 0], "not a finite number"),
        (np.array([1, np.nan, 0]), "finite"),
        (None, "not a number"),
    ],
)
def test_a_malformed_strategy_is_refused(x, cause):
    with pytest.raises(InputError, match=cause):
        TreeProblem.simplex(2).strategy(x)
