from fractions import Fraction

import numpy as np
import pytest

from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.trees.problem import TreeProblem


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


def test_integer_arrays_and_lists_have_exact_answers():
    problem, half = TreeProblem([0, 1], [2, 2]), Fraction(1, 2)
    assert problem.behaviour(problem.pure_strategies[1]) == [[0, 1], [half, half]]
    assert problem.best_response(np.array([0, 100, 0, 100, 0], np.int8))[0] == 200
    assert problem.flow([1, "1/2", "1/2", 1, 0]).tolist() == [1, half, half, half, 0]


@pytest.mark.parametrize("method", ["flow", "local", "best_response", "imbalance", "behaviour"])
def test_an_array_of_the_wrong_length_never_reaches_compiled_code(method):
    with pytest.raises(InputError, match="expected 5 numbers"):
        getattr(TreeProblem([0, 1], [2, 2]), method)(np.ones(3))


def test_a_mixed_strategy_has_no_actions():
    problem = TreeProblem.simplex(2)
    with pytest.raises(InputError, match="not a pure strategy"):
        problem.actions(problem.uniform())


def test_the_list_of_pure_strategies_cannot_be_altered():
    with pytest.raises(ValueError, match="read-only"):
        TreeProblem.simplex(2).pure_strategies[0, 1] = 0


def test_more_sequences_than_can_be_numbered_are_refused():
    with pytest.raises(TooLargeError, match="sequences are too many"):
        TreeProblem.simplex(2**32 + 2)
