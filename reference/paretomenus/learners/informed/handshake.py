"""The learner of Lemma 3.5 (Appendix F.2), which offers any point of a menu.

Let C be the least integer above √T. The optimizer first spells out, in base m, how many of every
C rounds each pair of actions should get. If that profile is within 1/C of the menu in every cell,
both cycle through it. At the first wrong move, or any other request, a fallback takes over.
"""

from dataclasses import dataclass
from functools import partial
from math import isqrt, sqrt

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.exact.linear import flatten, reshape
from paretomenus.exact.lp import LinearProgram
from paretomenus.exact.numbers import MatrixLike
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game
from paretomenus.learners.informed.blackwell import Blackwell
from paretomenus.learners.informed.protocol import Algorithm, InformedLearner, informed
from paretomenus.learners.informed.response_based import ProfileSwap, ResponseBased
from paretomenus.learners.informed.rounding import whole_shares
from paretomenus.learners.informed.tree_handshake import TreeHandshake, tree_handshake_moves
from paretomenus.learners.protocol import Strategy, require_counts
from paretomenus.learners.swaps import BlumMansour
from paretomenus.menus.feasibility import feasibility
from paretomenus.menus.menu import Menu, hull
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.support.arrays import Floats
from paretomenus.support.budget import DEFAULT_SECONDS
from paretomenus.support.errors import AssumptionError


@dataclass(frozen=True)
class Agreement:
    """What both sides know in advance: the code for a request, and the cycle that follows it."""

    m: int
    n: int
    horizon: int

    def __post_init__(self) -> None:
        require_counts(horizon=self.horizon)
        if self.m < 2:
            raise AssumptionError("an optimizer with one action cannot signal (Lemma 3.5)")

    @property
    def period(self) -> int:
        """C, the length of the cycle."""
        return isqrt(self.horizon) + 1

    @property
    def digits(self) -> int:
        """Enough base-m digits for a count from 0 to C."""
        return next(d for d in range(1, self.period + 1) if self.m**d > self.period)

    @property
    def signal_length(self) -> int:
        return self.m * self.n * self.digits

    @property
    def error(self) -> float:
        """The Euclidean cost of rounding to 1/C, the signal, a part cycle and one wrong move."""
        wasted = self.signal_length + self.period
        return sqrt(self.m * self.n) / self.period + sqrt(2) * wasted / self.horizon

    def encode(self, counts: list[int]) -> list[int]:
        return [count // self.m**place % self.m for count in counts for place in range(self.digits)]

    def decode(self, signal: list[int]) -> list[int]:
        words = reshape(signal, self.digits)
        return [sum(digit * self.m**place for place, digit in enumerate(word)) for word in words]

    def cycle(self, counts: list[int]) -> list[tuple[int, int]]:
        """The pairs of actions, in lexicographic order."""
        return [divmod(cell, self.n) for cell, count in enumerate(counts) for _ in range(count)]


class Handshake:
    """Its asymptotic menu is `menu`, provided that the fallback's lies inside it."""

    def __init__(self, game: Game, horizon: int, menu: Menu, fallback: Algorithm) -> None:
        self._game, self._menu, self._fallback = game, menu, fallback
        self._agreement = Agreement(game.m, game.n, horizon)
        self._rounds = 0
        self._signal: list[int] = []
        self._cycle: list[tuple[int, int]] = []
        self._successor: InformedLearner | None = None

    def strategy(self) -> Strategy:
        if self._successor is not None:
            return self._successor.strategy()
        return np.eye(1, self._game.n, self._due()[1] if self._cycle else 0).ravel()

    def observe(self, x: ArrayLike) -> None:
        if self._successor is not None:
            self._successor.observe(x)
            return
        played = np.flatnonzero(np.asarray(x, dtype=float)).tolist()
        in_order = played == [self._due()[0]] if self._cycle else self._hear(played)
        self._rounds += 1
        if not in_order:
            remaining = max(1, self._agreement.horizon - self._rounds)
            self._successor = self._fallback(self._game, remaining)

    def _due(self) -> tuple[int, int]:
        return self._cycle[(self._rounds - len(self._signal)) % len(self._cycle)]

    def _hear(self, played: list[int]) -> bool:
        """Take one digit of the request; False if the request cannot be granted."""
        agreement = self._agreement
        if len(played) != 1:
            return False
        self._signal += played
        if len(self._signal) < agreement.signal_length:
            return True
        counts = agreement.decode(self._signal)
        if sum(counts) != agreement.period or not _is_near(self._menu, counts):
            return False
        self._cycle = agreement.cycle(counts)
        return True


def _is_near(menu: Menu, counts: list[int]) -> bool:
    program = LinearProgram()
    for cell, count in zip(menu.add_profile(program), counts, strict=True):
        program.require(cell * sum(counts) >= count - 1, cell * sum(counts) <= count + 1)
    return program.maximize() is not None


def handshake_moves(game: AnyGame, target: MatrixLike, horizon: int) -> Floats:
    """Return the optimizer's side of Lemma 3.5: moves that ask for `target`, and keep to it.

    They are T pure strategies, one in each row.

    >>> pm.handshake_moves(pm.read_game("chicken"), [[0, 0], [1, 0]], horizon=400)[-1]
    array([0., 1.])
    """
    game = as_game(game)
    require_counts(horizon=horizon)
    [profile] = hull(game, [game.matrix(target, "target")]).points
    if not game.is_normal_form:
        return tree_handshake_moves(game, profile, horizon)
    agreement = Agreement(game.m, game.n, horizon)
    counts = whole_shares(flatten(profile), agreement.period)
    cycle = [i for i, _ in agreement.cycle(counts)]
    actions = np.concatenate([agreement.encode(counts), np.resize(cycle, horizon)])
    return np.eye(game.m).take(actions[:horizon], axis=0)


def learner_for(menu: Menu, seconds: float = DEFAULT_SECONDS) -> Algorithm:
    """An algorithm whose asymptotic menu is `menu`: the constructive half of Theorem 3.3.

    It falls back on Blum-Mansour if the menu contains M_NSR, and on Blackwell's algorithm if not.
    On a tree it falls back on `ProfileSwap`, or on response-based approachability.

    >>> game = pm.read_game("chicken")
    >>> algorithm = pm.learner_for(pm.no_regret_menu(game))
    >>> moves = pm.handshake_moves(game, [[0, 1], [0, 0]], horizon=400)
    >>> float(pm.play_game(algorithm, game, moves).profile[0][1])
    0.95
    """
    condition = feasibility(menu, seconds)
    if not condition.feasible:
        raise AssumptionError(f"no algorithm is known to have this menu: {condition.reason}")
    is_table, can_signal = menu.game.is_normal_form, menu.game.spaces[0].count > 1
    if not can_signal and len(menu.vertices) > 1:
        raise AssumptionError("when the optimizer has one action, every menu is a single point")
    fallback: Algorithm = partial(Blackwell if is_table else ResponseBased, menu=menu)
    if can_signal and (menu.between_regret_menus or no_swap_regret_menu(menu.game) <= menu):
        fallback = informed(BlumMansour) if is_table else ProfileSwap

    def algorithm(game: Game, horizon: int) -> InformedLearner:
        game = as_game(game)
        if (game.learner, game.spaces) != (menu.game.learner, menu.game.spaces):
            raise AssumptionError("this learner's menu belongs to another game")
        if not can_signal:
            return fallback(game, horizon)
        return (Handshake if is_table else TreeHandshake)(game, horizon, menu, fallback)

    return algorithm
