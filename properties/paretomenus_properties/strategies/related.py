"""Games in which the two players' payoffs are related, as independent draws never are.

Each relation has a theorem of its own, and so tempts a shortcut that its neighbours refute.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

from paretomenus.games.game import Game
from paretomenus.trees.arrays import Numbers
from paretomenus_properties.strategies.awkward import HAIR, Shape, integers


def _by_column(rng: Generator, u: Numbers) -> Numbers:
    """A term that only the learner's action decides. It changes no best response of the other."""
    return integers(rng, (1, u.shape[1]), 20)


def _by_row(rng: Generator, u: Numbers) -> Numbers:
    return integers(rng, (u.shape[0], 1), 20)


RELATIONS: dict[str, Callable[[Generator, Numbers], Numbers]] = {
    "zero-sum": lambda rng, u: -u,
    "constant-sum": lambda rng, u: 7 - u,
    "opposed on another scale": lambda rng, u: 5 - 3 * u,
    "zero-sum but for a hair": lambda rng, u: HAIR * integers(rng, u.shape, 1) - u,
    "opposed in order only": lambda rng, u: -((u - u.min()) ** 3),
    "strategically zero-sum": lambda rng, u: _by_column(rng, u) + _by_row(rng, u) - u,
    "opposed but for a term by column": lambda rng, u: _by_column(rng, u) - u,
    "opposed but for a term by row": lambda rng, u: _by_row(rng, u) - u,
    "common interest": lambda rng, u: u,
    "alike in order only": lambda rng, u: (u - u.min()) ** 3,
    "a potential game": lambda rng, u: _by_column(rng, u) + _by_row(rng, u) + u,
    "additive": lambda rng, u: _by_column(rng, u) + _by_row(rng, u),
}
"""Each makes the optimizer's payoffs from the learner's."""


def related_games(rng: Generator, shape: Shape) -> Iterator[Game]:
    """One game for each relation. A square shape adds symmetric games, of any sum and of sum 0.

    It also adds a symmetric matrix at sum 0. That is no symmetric game: the players play unalike.
    """
    for relation in RELATIONS.values():
        # A bonus for matching keeps the learner from having a dominant action, or a saddle point.
        u = integers(rng, shape, 4) + 9 * np.eye(shape[0], shape[1], dtype=object)
        yield Game(u.tolist(), relation(rng, u).tolist())
    if shape[0] == shape[1]:
        for u in (drawn := integers(rng, shape, 9)), drawn - drawn.T:
            yield Game(u.tolist(), u.T.tolist())
        u = drawn + 40 * rng.permutation(shape[0]).astype(object)
        yield Game((u + u.T).tolist(), (-u - u.T).tolist())
