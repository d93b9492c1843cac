"""The requests of Lemma 3.5's handshake, written and judged without its code."""

from fractions import Fraction
from itertools import accumulate, pairwise, product
from math import isqrt

import numpy as np

from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, flatten
from paretomenus.exact.smt import is_distribution, linear_form, reals
from paretomenus.learners.informed.tree_handshake import Code, Word
from paretomenus.support.arrays import Floats
from paretomenus_properties.oracles import solver


def rounded(profile: Matrix, period: int) -> list[int]:
    """Rounds for each cell that sum to the period, each less than one away from its share."""
    marks = [int(period * total) for total in accumulate(flatten(profile), initial=Fraction(0))]
    return [end - start for start, end in pairwise(marks)]


def in_cells(game: Game, counts: list[int]) -> list[Word]:
    """A request in normal form has one word for each cell, row by row."""
    pairs = product(*(np.identity(size, int).tolist() for size in game.shape))
    return [(count, x, y) for count, (x, y) in zip(counts, pairs, strict=True)]


def spelled_out(game: Game, words: list[Word], period: int) -> Floats:
    """Pure moves that give each count, the least digit first.

    In normal form the base is m. On a tree it is 2, and the bits of a word's pair follow its count.
    """
    base = game.m if game.is_normal_form else 2
    letters = np.identity(base).tolist() if game.is_normal_form else Code(game, 1).bits
    digits: list[int] = []
    for count, x, y in words:
        written = np.base_repr(count, base).zfill(len(np.base_repr(period, base)))
        digits += [int(digit, base) for digit in written[::-1]]
        digits += [] if game.is_normal_form else [*x, *y]
    return np.array(letters, float)[digits]


def script(game: Game, words: list[Word], horizon: int, rounds: int) -> tuple[Floats, Floats]:
    """The first moves and strategies of a request that is granted and kept."""
    signal = spelled_out(game, words, isqrt(horizon) + 1)
    idle = np.identity(game.n)[0] if game.is_normal_form else game.spaces[1].uniform()
    turns = np.resize(np.repeat(range(len(words)), [count for count, _, _ in words]), rounds)
    xs, ys = (np.array([word[side] for word in words])[turns] for side in (1, 2))
    return np.vstack([signal, xs])[:rounds], np.vstack([[idle] * len(signal), ys])[:rounds]


def is_well_formed(game: Game, word: Word) -> bool:
    return word[1] in game.spaces[0].pure_strategies and word[2] in game.spaces[1].pure_strategies


def words_heard(game: Game, words: list[Word], period: int) -> list[Word]:
    """On a tree a request ends at a word that is malformed, fills the cycle, or is the m·n-th."""
    for k, word in enumerate(words, start=1):
        is_full = sum(count for count, _, _ in words[:k]) >= period
        if not game.is_normal_form and (is_full or not is_well_formed(game, word)):
            return words[: min(k, game.m * game.n)]
    return words[: game.m * game.n]


def is_granted(menu: Menu, words: list[Word], period: int) -> bool:
    """The words fill a cycle, and moving each count by at most 1 gives a profile of the menu."""
    counts, shares = [count for count, _, _ in words], reals("share", len(words))
    if sum(counts) != period or not all(is_well_formed(menu.game, word) for word in words):
        return False
    pairs = np.array([np.outer(x, y).ravel() for _, x, y in words])
    cells = [linear_form(list(map(Fraction, ones)), shares) for ones in pairs.T.tolist()]
    near = (
        solver.is_near(share, Fraction(count, period), Fraction(1, period))
        for share, count in zip(shares, counts, strict=True)
    )
    inside = solver.is_in_hull(cells, menu.vertices)
    return solver.satisfiable(is_distribution(shares), inside, *near)


class Bystander:
    """A learner that notes what it is built from and all that it sees, and plays their number."""

    def __init__(self, notes: list[object], setting: object, horizon: int) -> None:
        self.notes = notes
        notes += [setting, horizon]

    def strategy(self) -> list[int]:
        return [len(self.notes)]

    def observe(self, x: Floats) -> None:
        self.notes.append(x.tolist())
