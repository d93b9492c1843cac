"""The inputs on which a shortcut goes wrong: every kind of payoff, on every kind of strategy space.

A costly property runs on a few examples, and Hypothesis would spend them on simple games. So here
one example is a round of all the kinds, filled in by `harness.generator`:

    for game in in_turn(awkward_games(generator(draw), most=4)):
        ...
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import cycle

import numpy as np
from numpy.random import Generator

from paretomenus.games.game import Game, Spaces
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.problem import TreeProblem
from paretomenus.trees.spaces import Simplex, StrategyPolytope

Shape = tuple[int, ...]

HAIR = Fraction(1, 10**20)
"""Beside a payoff of 1, a float cannot show it."""


def integers(rng: Generator, shape: Shape, size: int) -> Numbers:
    """Fractions from −size to size."""
    return np.asarray(rng.integers(-size, size + 1, shape).astype(object) * Fraction(1))


def distribution(rng: Generator, size: int) -> Numbers:
    """About half of its entries are 0."""
    weights = rng.integers(-5, 6, size).clip(0).astype(object) * Fraction(1)
    weights[rng.integers(size)] += 1
    return np.asarray(weights / weights.sum())


def _distinct(rng: Generator, shape: Shape) -> Numbers:
    return integers(rng, shape, 99) / 99


def _tied(rng: Generator, shape: Shape) -> Numbers:
    return integers(rng, shape, 1)


def _contested(rng: Generator, shape: Shape) -> Numbers:
    """Each column is a tangent of ‖x‖², and so is the best response at its own point."""
    points = np.array([distribution(rng, shape[0]) for _ in range(shape[1])])
    return np.asarray(2 * points.T - (points * points).sum(axis=1))


def _copied(rng: Generator, shape: Shape) -> Numbers:
    """All rows are copies of a few, and so are the columns."""
    rows, columns = (rng.integers(-(-count // 2), size=count) for count in shape)
    return _contested(rng, shape)[np.ix_(rows, columns)]


def _averaged(rng: Generator, shape: Shape) -> Numbers:
    """Some columns are mixtures of the rest: best responses at a tie, and never alone."""
    payoffs, kept = _contested(rng, shape), -(-shape[1] // 2)
    for j in range(kept, shape[1]):
        payoffs[:, j] = payoffs[:, :kept] @ (distribution(rng, kept) + Fraction(1, kept)) / 2
    return rng.permutation(payoffs, axis=1)


def _uneven(rng: Generator, shape: Shape) -> Numbers:
    """The rows are of unlike sizes, so the regions of best response are thin."""
    sizes = np.array([[Fraction(1000) ** int(k)] for k in rng.integers(-2, 3, shape[0])])
    return np.asarray(_contested(rng, shape) * sizes)


PAYOFFS: dict[str, Callable[[Generator, Shape], Numbers]] = {
    "distinct": _distinct,
    "contested": _contested,
    "tied": _tied,
    "zeros and ones": lambda rng, shape: abs(_tied(rng, shape)),
    "tied but for a hair": lambda rng, shape: _tied(rng, shape) + HAIR * _tied(rng, shape),
    "copied": _copied,
    "averaged": _averaged,
    "uneven": _uneven,
    "huge": lambda rng, shape: _contested(rng, shape) / HAIR,
    "tiny": lambda rng, shape: _contested(rng, shape) * HAIR,
    "far from zero": lambda rng, shape: _distinct(rng, shape) + int(rng.choice([-1, 1])) / HAIR,
    "constant": lambda rng, shape: _tied(rng, shape) * 0 + _tied(rng, (1, 1)),
}
"""Each makes an exact matrix of a given shape."""

TREES = {
    "two types": StrategyPolytope((0, 0), (2, 2)),
    "two decisions in a row": StrategyPolytope((0, 1), (2, 2)),
    "three decisions in a row": StrategyPolytope((0, 2, 4), (2, 2, 2)),
    "a type with no choice": StrategyPolytope((0, 0), (1, 3)),
    "a forced move before a choice": StrategyPolytope((0, 1, 3), (2, 1, 2)),
    "two types and one with no choice": StrategyPolytope((0, 0, 0), (2, 2, 1)),
    "out, or two decisions": StrategyPolytope((0, 1, 1), (2, 2, 2)),
    "types of unlike sizes": StrategyPolytope((0, 0), (3, 2)),
    "a type that moves twice": StrategyPolytope((0, 0, 1), (2, 2, 2)),
    "three types": StrategyPolytope((0, 0, 0), (2, 2, 2)),
    "out, or three decisions": StrategyPolytope((0, 2, 2, 2), (2, 2, 2, 2)),
    "two decisions after each action": StrategyPolytope((0, 1, 2, 1, 2), (2,) * 5),
    "several decisions at two depths": StrategyPolytope((0, 2, 2, 2, 3, 3), (2,) * 6),
}
"""The small trees that differ from a simplex, each in its own way."""


def any_tree(rng: Generator, most: int) -> StrategyPolytope:
    """A tree grown until one more decision would give it over `most` pure strategies."""
    parents, widths = [0], [int(rng.integers(1, min(most, 3) + 1))]
    while True:
        grown = [*parents, int(rng.integers(sum(widths) + 1))], [*widths, int(rng.integers(1, 4))]
        if TreeProblem(*grown).count_pure_strategies() > most:
            return StrategyPolytope.of(TreeProblem(parents, widths))
        parents, widths = grown


def awkward_trees(rng: Generator, most: int) -> list[StrategyPolytope]:
    """Those of `TREES` with at most `most` pure strategies, and a grown one, in a random order."""
    trees = [*(tree for tree in TREES.values() if tree.count <= most), any_tree(rng, most)]
    return [trees[k] for k in rng.permutation(len(trees))]


def awkward_payoffs(rng: Generator, shape: Shape) -> list[Numbers]:
    """One matrix of each kind."""
    return [kind(rng, shape) for kind in PAYOFFS.values()]


def awkward_games(rng: Generator, most: int) -> Iterator[Game]:
    """One game in normal form for each kind of payoff. A player has 1 to `most` actions."""
    sizes = [1, *range(2, most + 1), *range(2, most + 1), most]
    return _games(rng, [(Simplex(m), Simplex(n)) for m, n in rng.choice(sizes, (99, 2)).tolist()])


def awkward_tree_games(rng: Generator, most: int) -> Iterator[Game]:
    """One game for each kind of payoff. The optimizer has a tree, or the learner, or both."""
    trees, others = cycle(awkward_trees(rng, most)), cycle(awkward_trees(rng, most))
    seatings: list[Spaces] = []
    for seat in rng.permutation(len(PAYOFFS)) % 3:
        tree, simplex = next(trees), Simplex(int(rng.integers(2, min(most, 4) + 1)))
        seatings.append([(tree, simplex), (simplex, tree), (tree, next(others))][seat])
    return _games(rng, seatings)


def _games(rng: Generator, seatings: list[Spaces]) -> Iterator[Game]:
    """The optimizer's payoffs are of another kind, drawn at random."""
    kinds = list(PAYOFFS.values())
    for kind, (x, y) in zip(kinds, seatings, strict=False):
        other, shape = kinds[rng.integers(len(kinds))], (x.size, y.size)
        yield Game(kind(rng, shape).tolist(), other(rng, shape).tolist(), spaces=(x, y))
