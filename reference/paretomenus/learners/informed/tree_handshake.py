"""Lemma 3.5's handshake on a tree, where the pairs of pure strategies are too many to go through.

The optimizer spells out its request in bits, with two of its pure strategies. Each *word* holds a
count and a pair of pure strategies. The request ends when the counts sum to C, which is the
least integer above √T. If moving each count by at most 1 can give a profile of the menu, both cycle
through the pairs. At the first wrong move, or any other request, a fallback takes over.
"""

from collections import deque
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.exact.linear import Matrix, flatten, transpose
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.exact.polytopes import convex_weights
from paretomenus.games.game import Game
from paretomenus.games.profile_space import pure_pairs
from paretomenus.learners.informed.protocol import Algorithm, InformedLearner
from paretomenus.learners.informed.rounding import whole_shares
from paretomenus.menus.menu import Menu
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import AssumptionError
from paretomenus.trees.strategies import best_pure_strategies, is_strategy

Word = tuple[int, list[int], list[int]]


@dataclass(frozen=True)
class Code:
    """What both sides know in advance."""

    game: Game
    horizon: int

    @property
    def period(self) -> int:
        """C."""
        return isqrt(self.horizon) + 1

    @cached_property
    def bits(self) -> list[list[int]]:
        """The pure strategies that stand for 0 and 1."""
        if self.game.spaces[0].count < 2:
            raise AssumptionError("an optimizer with one strategy cannot signal (Lemma 3.5)")
        return list(islice(best_pure_strategies(self.game.spaces[0], [0] * self.game.m), 2))

    @property
    def word_length(self) -> int:
        return self.period.bit_length() + self.game.m + self.game.n

    def error(self, target: Matrix) -> float:
        """How far a cell may end from the target's: by rounding, the request, and a part cycle."""
        words = len(self.request(target))
        return words / self.period + (words * self.word_length + self.period) / self.horizon

    def request(self, target: Matrix) -> list[Word]:
        """Words with a count of 0 go first, since the request ends when the counts reach C."""
        pairs = pure_pairs(self.game, target)
        products = [list(map(Fraction, np.outer(x, y).ravel().tolist())) for _, x, y in pairs]
        weights = convex_weights(flatten(target), products)  # A basic solution uses few pairs.
        assert weights
        used = zip(whole_shares(weights, self.period), weights, pairs, strict=True)
        return sorted((count, x, y) for count, weight, (_, x, y) in used if weight)

    def encode(self, word: Word) -> list[int]:
        count, x, y = word
        return [*(count >> place & 1 for place in range(self.period.bit_length())), *x, *y]

    def decode(self, bits: list[int]) -> Word:
        digits, m = self.period.bit_length(), self.game.m
        count = sum(bit << place for place, bit in enumerate(bits[:digits]))
        return count, bits[digits : digits + m], bits[digits + m :]


class TreeHandshake:
    """Its asymptotic menu is `menu`, provided that the fallback's lies inside it."""

    def __init__(self, game: Game, horizon: int, menu: Menu, fallback: Algorithm) -> None:
        self._game, self._menu, self._fallback = game, menu, fallback
        self._code, self._rounds = Code(game, horizon), 0
        self._even = game.spaces[1].uniform()
        self._heard: list[int] = []
        self._words: list[Word] = []
        self._cycle: deque[tuple[list[int], list[int]]] = deque()
        self._successor: InformedLearner | None = None

    def strategy(self) -> ArrayLike:
        if self._successor is not None:
            return np.asarray(self._successor.strategy())
        return np.array(self._cycle[0][1] if self._cycle else self._even, float)

    def observe(self, x: ArrayLike) -> None:
        if self._successor is not None:
            self._successor.observe(x)
            return
        played, self._rounds = np.asarray(x, float).tolist(), self._rounds + 1
        if self._cycle and played == self._cycle[0][0]:
            self._cycle.rotate(-1)
        elif (
            self._cycle
            or played not in self._code.bits
            or not self._hear(self._code.bits.index(played))
        ):
            self._successor = self._fallback(self._game, max(1, self._code.horizon - self._rounds))

    def _hear(self, bit: int) -> bool:
        """Take one bit of the request. It returns False if the request cannot be granted."""
        code, words = self._code, self._words
        self._heard.append(bit)
        if len(self._heard) < code.word_length:
            return True
        words.append(code.decode(self._heard))
        self._heard = []
        asked = sum(count for count, _, _ in words)
        if not all(map(is_strategy, self._game.spaces, words[-1][1:])) or asked > code.period:
            return False
        if asked < code.period:  # No profile needs more pairs than it has cells.
            return len(words) < self._game.m * self._game.n
        self._cycle.extend((x, y) for count, x, y in words for _ in range(count))
        return self._is_near()

    def _is_near(self) -> bool:
        program = LinearProgram()
        weights, period = program.distribution(len(self._words)), self._code.period
        for weight, (count, _, _) in zip(weights, self._words, strict=True):
            program.require(weight * period >= count - 1, weight * period <= count + 1)
        pairs = [np.outer(x, y).ravel().tolist() for _, x, y in self._words]
        for cell, ones in zip(self._menu.add_profile(program), transpose(pairs), strict=True):
            program.require(cell.equals(weighted_sum(ones, weights)))
        return program.maximize() is not None


def tree_handshake_moves(game: Game, target: Matrix, horizon: int) -> Floats:
    """The optimizer's side: T pure strategies, one a row, that ask for `target` and keep to it."""
    code = Code(game, horizon)
    words = code.request(target)
    request = [code.bits[bit] for word in words for bit in code.encode(word)]
    cycle = [x for count, x, _ in words for _ in range(count)]
    return np.vstack([request, np.resize(cycle, (horizon, game.m))])[:horizon].astype(float)
