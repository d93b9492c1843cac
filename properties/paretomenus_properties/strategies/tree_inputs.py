"""Trees of every shape and of many sizes, their strategies, and games that are played on them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import cycle
from math import prod

import numpy as np
from numpy.random import Generator

from paretomenus.games.building import Chance, Decision, Tree, build_tree
from paretomenus.games.extensive_form import AnyGame, ExtensiveFormGame
from paretomenus.games.normal_form import NormalFormGame
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.dag import DecisionDag
from paretomenus.trees.mixtures import Mixture
from paretomenus.trees.problem import TreeProblem
from paretomenus_properties.oracles.maps import cube, fractions
from paretomenus_properties.oracles.trees import points_after
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, TREES, any_tree

NO_DECISION = TreeProblem([], [])


def in_a_row(count: int) -> TreeProblem:
    """Stop, or go on to the next decision."""
    return TreeProblem(range(0, 2 * count, 2), [2] * count)


def grown(rng: Generator, count: int) -> TreeProblem:
    """So many decision points, anywhere, with one to four actions each."""
    widths = rng.choice([1, 2, 2, 3, 4], count)
    return TreeProblem(rng.integers(1 + widths.cumsum() - widths).tolist(), widths.tolist())


def small_trees(rng: Generator) -> list[TreeProblem]:
    """The awkward trees, those with one decision or none, and grown ones, in a random order."""
    trees = [tree.problem for tree in (*TREES.values(), any_tree(rng, 12), any_tree(rng, 30))]
    trees += [NO_DECISION, *map(TreeProblem.simplex, (1, 2, 3, 7)), TreeProblem([0, 4], [5, 3])]
    return [trees[k] for k in rng.permutation(len(trees))]


def long_trees() -> list[TreeProblem]:
    """A wide one, a deep one, and one with many decisions at once. Their plans can be listed."""
    return [TreeProblem([0, 21], [24, 9]), in_a_row(24), cube(9)]


def any_flow(rng: Generator, dag: DecisionDag, exact: bool = True) -> Numbers:
    """Some of its choices are never made, and some hardly ever."""
    weights = np.array(
        [Fraction(0), HAIR, *map(Fraction, (1, 2, 3, 4))], object if exact else float
    )
    return dag.flow(dag.local(np.append(weights[2], rng.choice(weights, dag.size - 1))))


def diagonals() -> list[Mixture]:
    """Two plays of two bits, which are equal in one and unequal in the other. They share a mean."""
    halves, pure = fractions([1, 1]) / 2, fractions(cube(2).pure_strategies)
    return [Mixture(halves, pure[ends]) for ends in ([0, 3], [1, 2])]


def game_on(problems: Sequence[TreeProblem], *payoffs: Numbers) -> ExtensiveFormGame:
    """The players go through their trees unseen, and chance picks among simultaneous decisions.

    An array of payoffs has an axis for the player who is paid, and one for each last sequence.
    If there are three, chance picks one of them at the end, and never the last.
    """
    following = list(map(points_after, problems))

    def subtree(done: tuple[int, ...], sequence: int) -> Tree:
        if (player := len(done)) == len(problems):
            ends = {str(k): list(each.T[done[::-1]]) for k, each in enumerate(payoffs)}
            return ends["0"] if len(ends) == 1 else Chance(ends, ["1/3", "2/3", 0])
        moves: dict[str, Tree] = {}
        for point in following[player][sequence]:
            actions = {str(a): subtree(done, a) for a in problems[player].options(point)}
            moves[str(point)] = Decision(player, str(point), actions)
        return Chance(moves) if moves else subtree((*done, sequence), 0)

    return build_tree(subtree((), 0), len(problems))


def any_games(rng: Generator, constant_sum: bool = False) -> Iterator[AnyGame]:
    """For each kind of payoff, a table and a tree. Without a constant sum, one to four play."""
    trees = cycle(tree for tree in small_trees(rng) if tree.count_pure_strategies() < 7)
    counts = cycle([2] if constant_sum else [2, 3, 1, 2, 4, 2, 2, 2, 3, 2, 2, 2])

    def drawn(kind: str, shape: list[int]) -> Numbers:
        payoffs = np.array([PAYOFFS[kind](rng, (shape[0], prod(shape[1:]))) for _ in shape])
        payoffs[0] = (
            payoffs[0].max() * (shape[0] % 2) - payoffs[1] if constant_sum else 7 * payoffs[0]
        )
        return payoffs.reshape(-1, *shape)

    for k, (kind, count) in enumerate(zip(rng.permutation(list(PAYOFFS)), counts, strict=False)):
        shape = rng.choice([2, 1, 2, 3, 3, 4, 5][: 11 - 2 * count], count).tolist()
        yield NormalFormGame.from_arrays(*drawn(kind, shape))
        problems = [next(trees), *map(TreeProblem.simplex, shape[1:])]
        problems = (
            [problems[0], next(trees)] if count == 2 and k % 2 else problems[:: (-1) ** (k // 2)]
        )
        sizes, has_chance = [problem.size for problem in problems], k % 3 == 0 and not constant_sum
        yield game_on(problems, *(drawn(kind, sizes) for _ in range(3 if has_chance else 1)))
