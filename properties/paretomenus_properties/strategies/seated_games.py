"""Awkward payoffs on given spaces, and a round of games that puts every tree in every seat."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, product

import numpy as np
from numpy.random import Generator

from paretomenus.exact.linear import Matrix
from paretomenus.games.game import Game, Spaces
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.oracles.polyhedra import pure
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, TREES

NO_MOVE = StrategyPolytope((), ())
TWO_TYPES, OUT_OR_THREE = TREES["two types"], TREES["out, or three decisions"]


def matrix(table: Numbers) -> Matrix:
    return tuple(map(tuple, table * Fraction(1)))


def seated(rng: Generator, spaces: Spaces, kind: str) -> Game:
    shape = spaces[0].size, spaces[1].size
    other = PAYOFFS[rng.choice(list(PAYOFFS))]
    return Game(PAYOFFS[kind](rng, shape), other(rng, shape), spaces=spaces)


def costly_moves(game: Game) -> Numbers:
    """Every sequence costs the same, but for those of the optimizer's shortest pure strategy."""
    return np.outer(18 * min(pure(game.spaces[0]), key=sum) - 9, np.ones(game.n, object))


def games_on_trees(rng: Generator) -> Iterator[Game]:
    """Each tree in each seat, and some in both. Square matrices also meet three pairs of spaces.

    Two of those are symmetric or skew-symmetric, which says nothing where the spaces differ.
    """
    kinds, trees = cycle(rng.permutation(list(PAYOFFS))), [*TREES.values(), NO_MOVE]
    for tree in trees:
        for spaces in (tree, Simplex(3)), (Simplex(3), tree):
            yield seated(rng, spaces, next(kinds))
    for first, second in rng.choice(8, (4, 2)):
        yield seated(rng, (trees[first], trees[second]), next(kinds))
    yield seated(rng, (OUT_OR_THREE, Simplex(1)), "tied")
    yield seated(rng, (Simplex(1), OUT_OR_THREE), "tied")
    game = seated(rng, (OUT_OR_THREE, Simplex(2)), "tied")
    yield Game(game.learner + costly_moves(game), game.optimizer, spaces=game.spaces)
    game = seated(rng, (TWO_TYPES, Simplex(2)), "tied")
    yield Game(np.array(game.learner) + 9, game.optimizer, spaces=game.spaces)
    game = seated(rng, (TWO_TYPES, TWO_TYPES), "copied")
    seatings = game.spaces, (TWO_TYPES, Simplex(4)), (Simplex(4), TWO_TYPES)
    u = PAYOFFS["distinct"](rng, game.shape)
    for own, (x, y) in product((np.array(game.learner), u + u.T, u - u.T), seatings):
        yield Game(own, game.optimizer, spaces=(x, y))


def knife_edges() -> Iterator[Game]:
    """The optimizer wants a reply that is best at just one x, or barely is near it, or barely not.

    The same choices also come beside a type with no choice, or deep in a tree.
    """
    seatings = [
        (Simplex(2), Simplex(3)),
        (StrategyPolytope((0, 0), (1, 2)), Simplex(3)),
        (Simplex(2), StrategyPolytope((0, 0), (1, 3))),
        (Simplex(2), StrategyPolytope((0, 2, 4, 4), (2, 2, 1, 3))),
    ]
    for edge, (x, y) in product((-HAIR, Fraction(0), HAIR, Fraction(1, 10**10)), seatings):
        u, given = np.zeros((2, x.size, y.size), object)
        u[-2:, -3:] = [[3, 0, 1 + edge], [0, Fraction(3, 2), 1 + edge]]
        given[-2:, -3:] = [[1, 0, 3], [0, 1, 2]]
        yield Game(u, given, spaces=(x, y))
