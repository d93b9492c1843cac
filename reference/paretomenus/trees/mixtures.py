"""Distributions over pure strategies.

β(x) is the distribution that chooses independently at each decision point, as the strategy x
does; its mean is x. A nonlinear deviation sees more than a mean, so what a learner *plays* is
either a strategy x, which stands for β(x), or a `Mixture` of several.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from paretomenus.exact.numbers import VectorLike
from paretomenus.support.errors import InputError
from paretomenus.trees.arrays import (
    TOLERANCE,
    Amount,
    Indices,
    Loop,
    Numbers,
    as_numbers,
    is_exact,
    zeros,
)
from paretomenus.trees.problem import TreeProblem


class Mixture(NamedTuple):
    """A play on a tree that draws the strategy `points[i]` with probability `weights[i]`.

    If the points are pure strategies, this can be any distribution over them.

    >>> play = pm.Mixture(["1/2", "1/2"], [[1, 1, 0], [1, 0, 1]])
    >>> pm.phi_regret(pm.TreeProblem.simplex(2), "swap", [play], [[0, 1, 0]])
    Fraction(1, 2)
    """

    weights: Numbers
    points: Numbers


Play: TypeAlias = Numbers | Mixture
PlayLike: TypeAlias = VectorLike | Mixture
"""A play as a user may write it."""


def uniform_mixture(points: Numbers) -> Mixture:
    return Mixture(points[:, 0] / len(points), points)  # Every strategy begins with a 1.


def mean(play: Play) -> Numbers:
    return play.weights @ play.points if isinstance(play, Mixture) else play


def as_mixture(play: Play) -> Mixture:
    return play if isinstance(play, Mixture) else uniform_mixture(play[np.newaxis])


def as_floats(play: Play) -> Play:
    if isinstance(play, Mixture):
        return Mixture(play.weights.astype(float), play.points.astype(float))
    return play.astype(float)


def local_strategies(problem: TreeProblem, play: Play) -> Iterator[tuple[Amount, Numbers]]:
    """Each weight of a play, with its point's local strategy. They are exact if the weights are."""
    weights, points = as_mixture(play)
    points = points.astype(object if is_exact(weights) else float)
    return zip(weights, map(problem.local, points), strict=True)


def distribution(problem: TreeProblem, play: Play) -> Numbers:
    """The probability of each of `problem.pure_strategies`. For a strategy x this is β(x)."""
    weights, points = as_mixture(play)
    pure = problem.pure_strategies
    if points is pure:
        return weights
    total = zeros(len(pure), is_exact(weights))
    for weight, local in local_strategies(problem, play):
        local[0] = weight
        _add_products(*problem.sequences_played, local, total)
    return total


@Loop
def _add_products(starts: Indices, sequences: Indices, local: Numbers, total: Numbers) -> None:
    for strategy in range(len(total)):
        product = 1
        for position in range(starts[strategy], starts[strategy + 1]):
            product *= local[sequences[position]]
        total[strategy] += product


def as_play(problem: TreeProblem, play: object, name: str) -> Play:
    """A user's strategy or mixture, checked."""
    if not isinstance(play, Mixture):
        return problem.strategy(play, name)
    weights = as_weights(play.weights, name)
    if len(weights) != len(play.points):
        raise InputError(f"{name}: a mixture needs one probability for each of its points")
    points = [problem.strategy(x, name) for x in play.points]
    kind = object if all(map(is_exact, [weights, *points])) else float
    return Mixture(weights.astype(kind), np.array(points, kind))


def as_weights(values: object, name: str) -> Numbers:
    weights = as_numbers(values, name)
    slack = 0 if is_exact(weights) else TOLERANCE
    if weights.ndim != 1 or abs(weights.sum() - 1) > slack or weights.min() < -slack:
        raise InputError(f"{name}: the probabilities must be non-negative, and sum to 1")
    return weights


def pure_parts(problem: TreeProblem, strategy: Numbers) -> Iterator[tuple[Fraction, Indices]]:
    """A distribution over few pure strategies with this exact mean. Each empties a sequence."""
    left = strategy.copy()
    while left[0]:
        plan = np.eye(1, problem.size, dtype=np.int8)[0]
        for point, parent in enumerate(problem.parents):
            if plan[parent]:
                plan[next(action for action in problem.options(point) if left[action])] = 1
        weight = min(left[plan == 1])
        left[plan == 1] -= weight
        yield weight, plan
