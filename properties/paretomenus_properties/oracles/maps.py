"""Deviations on trees, by enumeration. Nothing here goes through a set's DAG.

The pure strategies X are numbered as in `problem.pure_strategies`, and a map is the list of its
values. A history is summed up by its *gains*: entry (s, r) is what playing r in place of s gains.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np
from flint import fmpz_mat

from paretomenus.trees.arrays import Indices, Numbers
from paretomenus.trees.mixtures import Play, as_mixture
from paretomenus.trees.problem import TreeProblem
from paretomenus_properties.oracles.trees import regret_by_definition


def cube(n: int) -> TreeProblem:
    """n binary decisions side by side. The bits of a strategy x are `x[2::2]`."""
    return TreeProblem([0] * n, [2] * n)


def fractions(array: Any) -> Numbers:
    """The same numbers, exactly."""
    return np.array(np.frompyfunc(Fraction, 1, 1)(np.array(array).astype(object)))


def independent_chances(problem: TreeProblem, xs: Numbers) -> Numbers:
    """For each strategy, the chance of each pure strategy: a product of one factor a decision."""
    reach, one = xs[..., problem.previous], np.array(Fraction(1) if xs.dtype == object else 1)
    local = (xs / np.where(reach == 0, one, reach * one))[..., np.newaxis, :]
    return np.asarray(np.where(problem.pure_strategies, local, 1).prod(axis=-1))


def probabilities(problem: TreeProblem, plays: Iterable[Play]) -> Numbers:
    """For each play, which may mix several strategies, the chance of each pure strategy."""
    weights, points = zip(*map(as_mixture, plays), strict=True)
    chances = independent_chances(problem, np.concatenate(points))
    starts = np.cumsum([0, *map(len, weights[:-1])])
    return np.add.reduceat(np.concatenate(weights)[:, np.newaxis] * chances, starts)


def utilities_when_told(problem: TreeProblem, plays: Iterable[Play], utilities: Any) -> Numbers:
    """Row s is Σ_t μᵗ[s] · uᵗ."""
    return np.asarray(probabilities(problem, plays).T @ np.array(utilities))


def gains_from_rewards(rewards: Numbers) -> Numbers:
    """The gains, from what each r earns in the rounds in which s is played."""
    return np.asarray(rewards - rewards.diagonal()[:, np.newaxis])


def gains_in_history(problem: TreeProblem, plays: Iterable[Play], utilities: Any) -> Numbers:
    told = utilities_when_told(problem, plays, utilities)
    return gains_from_rewards(told @ problem.pure_strategies.T)


def best_gain(gains: Numbers, maps: Indices) -> Any:
    return gains[np.arange(len(gains)), maps].sum(axis=1).max()


def best_swap_gain(gains: Numbers) -> Any:
    """Against all maps, where they are too many to list: every replacement of every strategy."""
    return gains.max(axis=1).sum()


def swap_regret(strategies: Numbers, rewards: Numbers) -> Any:
    """The swap regret of a run in normal form, by trying every map from actions to actions."""
    return best_gain(gains_from_rewards(strategies.T @ rewards), all_maps(rewards.shape[1]))


def constant_maps(count: int) -> Indices:
    return np.array([[value] * count for value in range(count)])


@cache
def all_maps(count: int) -> Indices:
    return np.array(list(product(range(count), repeat=count)))


def replacements(count: int) -> Indices:
    """The maps that move one strategy at most. Where none of these gains, no map does."""
    places = range(count)
    return np.array([[r if x == s else x for x in places] for s in places for r in places])


def as_maps(problem: TreeProblem, matrices: Iterable[Numbers]) -> Indices:
    """Matrices that send X into X, as lists of values."""
    pure = problem.pure_strategies
    number = {tuple(x): s for s, x in enumerate(pure)}
    return np.array([[number[tuple(y)] for y in pure @ matrix.T] for matrix in matrices])


def trigger_matrices(problem: TreeProblem, triggers: Iterable[int]) -> Indices:
    """Obey until told τ, then follow any pure continuation. The trigger 0 gives the constants."""
    pure, identity = problem.pure_strategies, np.eye(problem.size, dtype=int)
    below = identity.copy()
    for sequence in reversed(range(1, problem.size)):
        below[problem.previous[sequence]] |= below[sequence]
    matrices = []
    for trigger in triggers:
        subtree = below[problem.point_of == problem.point_of[trigger]].sum(axis=0)
        continuations = np.unique(pure[pure[:, problem.previous[trigger]] == 1] * subtree, axis=0)
        obeying = np.diag(1 - below[trigger])
        matrices += [obeying + np.outer(y, identity[trigger]) for y in continuations]
    return np.array(matrices)


def trigger_maps(problem: TreeProblem) -> Indices:
    return as_maps(problem, trigger_matrices(problem, range(problem.size)))


def best_listed_gain(problem: TreeProblem, name: str, gains: Numbers) -> Any:
    """Against the constants, the triggers or all maps."""
    if name == "swap":
        return best_swap_gain(gains)
    return best_gain(
        gains, trigger_maps(problem) if name == "trigger" else constant_maps(len(gains))
    )


def low_degree_functions(problem: TreeProblem, degree: int) -> Indices:
    """Every function from X to {0, 1} that is a polynomial of at most this degree."""
    pure = problem.pure_strategies
    factors = combinations_with_replacement(range(problem.size), degree)
    monomials = [pure[:, chosen].prod(axis=1).tolist() for chosen in factors]
    kernel, _ = fmpz_mat(monomials).nullspace()
    normals = np.array([list(map(int, row)) for row in kernel.tolist()])
    functions = np.arange(2 ** len(pure))[:, np.newaxis] >> np.arange(len(pure)) & 1
    return np.asarray(functions[~(functions @ normals).any(axis=1)])


def best_low_degree_gain(problem: TreeProblem, degree: int, told: Numbers) -> Any:
    """Against the maps X → X of at most this degree, on a tree of binary decisions.

    Such a map gives each sequence the set of recommendations on which it is played. A decision
    splits its parent's set in two, and each part must have low degree.
    """
    sets = [frozenset(np.flatnonzero(f)) for f in low_degree_functions(problem, degree)]

    @cache
    def worth(sequence: int, playing: frozenset[int]) -> Any:
        following = np.flatnonzero(problem.parents == sequence)
        splits = (best_split(problem.options(int(point)), playing) for point in following)
        return sum(told[s, sequence] for s in playing) + sum(splits)

    def best_split(options: Sequence[int], playing: frozenset[int]) -> Any:
        left, right = options
        parts = (part for part in sets if part <= playing)
        return max(worth(left, part) + worth(right, playing - part) for part in parts)

    return worth(0, frozenset(range(len(told)))) - (told * problem.pure_strategies).sum()


def best_mediated_gain(problem: TreeProblem, mediators: int, told: Numbers) -> Any:
    """Against a player who questions so many mediators."""
    return regret_by_definition(problem, f"degree-{mediators}", problem.pure_strategies, told)
