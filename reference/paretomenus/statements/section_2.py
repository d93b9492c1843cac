"""Section 2: the model."""

from math import e, log

import numpy as np

from paretomenus.games.game import Game
from paretomenus.learners.ftrl import Regulariser
from paretomenus.learners.informed.appendix_a import Example
from paretomenus.learners.play import History
from paretomenus.learners.protocol import Array
from paretomenus.menus.dominance import compare
from paretomenus.statements.appendix_c import Box, box_of_strict_gain
from paretomenus.statements.registry import statement


@statement("def-2.1")
def algorithm_dominates(game: Game, first: type[Example], second: type[Example]) -> Box | None:
    """A set of u_O of positive measure on which `first` does better, if it never does worse."""
    menus = first.asymptotic_menu(game), second.asymptotic_menu(game)
    comparison = compare(*menus)
    if comparison.first_better_at is None or comparison.second_better_at is not None:
        return None
    return box_of_strict_gain(*menus, comparison.first_better_at)


@statement("def-2.2")
def mean_based_violation(history: History, gamma: float) -> tuple[int, int] | None:
    """A round and an action that trails the leader by γT, yet has weight above γ."""
    totals = history.payoffs.cumsum(axis=0) - history.payoffs
    trails = totals.max(axis=1, keepdims=True) - totals >= gamma * len(totals)
    violations = np.argwhere(trails & (history.strategies > gamma)).tolist()
    return (violations[0][0], violations[0][1]) if violations else None


def hedge_gamma(horizon: int, rate: float) -> float:
    """Trailing by γT leaves a weight of at most exp(−ηγT), which this γ does not fall below."""
    return log(max(rate * horizon, e)) / (rate * horizon)


@statement("def-2.3")
def regularised_leader(totals: Array, regulariser: Regulariser, rate: float) -> Array:
    """The y that maximises ⟨totals, y⟩ − R(y)/η."""
    return regulariser.maximiser(totals, rate, np.full(len(totals), 1 / len(totals)))
