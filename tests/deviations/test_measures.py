"""Regret on known histories and on bad input, and linear regret by its defining program."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paretomenus.deviations.mediators import LinearMaps, Mediators
from paretomenus.deviations.regret import measure, phi_regret
from paretomenus.exact.lp import LinearProgram, summed, weighted_sum
from paretomenus.statements.lecture_linear import expected_linear_image
from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.trees.mixtures import Mixture, distribution
from paretomenus.trees.problem import TreeProblem
from paretomenus_properties.strategies.trees import histories, tree_problems

NAMES = ["external", "trigger", "linear", "degree-2", "swap"]
TWO_BITS = TreeProblem([0, 0], [2, 2])
few = settings(max_examples=30)


@st.composite
def cases(draw, max_points=3, max_actions=3):
    problem = draw(tree_problems(max_points, max_actions))
    return problem, *draw(histories(problem))


def seen_by(problem, plays, utilities):
    """For each pure strategy: the total utilities of the rounds, weighted by its probability."""
    return sum(np.outer(distribution(problem, x), u) for x, u in zip(plays, utilities, strict=True))


def test_one_history_separates_four_regrets():
    plays = [(1, 1 - a, a, 1 - b, b) for a, b in product([0, 1], repeat=2)]
    weights = [(1, 0), ("-1/2", 0), ("-1/2", "-1/2"), (0, "1/2")]
    utilities = [(0, 0, first, 0, second) for first, second in weights]
    regrets = [phi_regret(TWO_BITS, name, plays, utilities) for name in NAMES]
    assert list(map(str, regrets)) == ["0", "1/2", "1", "3/2", "3/2"]


@few
@given(cases())
def test_linear_regret(case):
    problem, *history = case
    program, seen = LinearProgram(), seen_by(*case)
    matrix = [program.variables(problem.size, free=True) for _ in range(problem.size)]
    earned = []
    for x, u in zip(problem.pure_strategies.tolist(), seen, strict=True):
        image = [weighted_sum(x, row) for row in matrix]
        program.require(image[0].equals(1), *(entry >= 0 for entry in image))
        for point, parent in enumerate(problem.parents):
            program.require(summed(image[s] for s in problem.options(point)).equals(image[parent]))
        earned.append(weighted_sum(u, image) - u @ x)
    assert (
        measure(LinearMaps(problem), *history).regret == program.optimum(summed(earned)).objective
    )


@settings(max_examples=12)
@given(cases(max_actions=2))
def test_mediators_reach_from_linear_maps_to_all_maps(case):
    problem, *history = case
    counts = range(1, len(problem.widths) + 1)
    regrets = [measure(Mediators(problem, count), *history).regret for count in counts]
    assert regrets == sorted(regrets)
    assert regrets[0] == measure(LinearMaps(problem), *history).regret
    assert regrets[-1] == phi_regret(problem, "swap", *history)


def test_two_mediators_miss_a_map_of_degree_two():
    three_bits = TreeProblem([0] * 3, [2] * 3)
    plays = three_bits.pure_strategies
    utilities = [[0, 0, -1 if x[2] == x[4] == x[6] else 1, 0, 0, 0, 0] for x in plays]
    regrets = [phi_regret(three_bits, f"degree-{k}", plays, utilities) for k in (1, 2, 3)]
    assert regrets == [2, 2, 4]


@pytest.mark.parametrize(
    ("name", "plays", "cause"),
    [
        ("internal", [], "none of external"),
        ("degree-0", [], "none of external"),
        ("swap", [], "round 1: each round needs"),
        ("swap", [[1, 1, 1, 1, 0]], "round 1, play: not in sequence form"),
        ("swap", [Mixture([2], [[1, 1, 0, 1, 0]])], "sum to 1"),
    ],
)
def test_bad_input_is_refused(name, plays, cause):
    with pytest.raises(InputError, match=cause):
        phi_regret(TWO_BITS, name, plays, [[0] * 5])


def test_a_set_past_the_limit_is_not_built():
    with pytest.raises(TooLargeError, match="options"):
        phi_regret(TreeProblem([0] * 50, [2] * 50), "swap", [], [])


def test_exact_weights_on_pure_strategies_of_integers_stay_exact():
    weights = np.array([Fraction(1, 3), Fraction(2, 3)])
    play = Mixture(weights, TWO_BITS.pure_strategies[:2])
    assert distribution(TWO_BITS, play).tolist() == [*weights, 0, 0]
    assert Mediators(TWO_BITS, 2).features(play)[:5].tolist() == [1, *weights, 1, 0]
    image = expected_linear_image(TWO_BITS, np.eye(5, dtype=int), play)
    assert image.tolist() == [1, *weights, 1, 0]


def test_an_entry_rounded_to_below_zero_adds_no_regret():
    play = [1, 1e-9, 1 - 1e-9, 1e-7, -1e-7 + 1e-19]
    regret = phi_regret(TreeProblem([0, 1], [2, 2]), "swap", [play], [[0, 0, 0, 1, 0]])
    assert regret == pytest.approx(1)
