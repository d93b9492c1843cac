"""What a learner answers in a round is checked, and a wrong answer is told its likely mistake."""

from contextlib import suppress
from math import isfinite
from numbers import Integral
from reprlib import repr as abridged
from typing import cast

import numpy as np

from paretomenus.games.game import Game
from paretomenus.learners.protocol import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError
from paretomenus.trees.mixtures import Play, as_floats, as_play
from paretomenus.trees.problem import TreeProblem
from paretomenus.trees.strategies import is_strategy


class ProtocolError(InputError):
    """A learner does not do what a learner must. The message names the likely mistake.

    >>> try:
    ...     pm.play(pm.from_history(lambda history: None), [[0, 1]])
    ... except pm.ProtocolError as error:
    ...     print(error)
    round 1: strategy() returned None, not probabilities. Is a `return` missing?
    """


def as_strategy(returned: object, n_actions: int, round_number: int) -> Floats:
    """A copy of what `strategy` returned, if it is n probabilities."""
    try:
        strategy = np.array(returned, dtype=float)
    except (TypeError, ValueError, OverflowError):
        strategy = np.empty(())
    if strategy.shape == (n_actions,):
        weights = strategy.tolist()
        if abs(sum(weights) - 1) <= ROUNDING and min(weights) >= -ROUNDING:
            return strategy
    shown = abridged(returned.tolist() if isinstance(returned, np.ndarray) else returned)
    mistake = _likely_mistake(returned, strategy, n_actions)
    raise ProtocolError(f"round {round_number}: strategy() returned {shown}, {mistake}")


def as_action(returned: object, n_actions: int, round_number: int) -> int:
    """What `act` returned, if it is the number of an action."""
    if hasattr(returned, "__index__") and not np.ndim(cast(int, returned)):
        with suppress(TypeError):
            if 0 <= (action := returned.__index__()) < n_actions:
                return int(action)
    raise ProtocolError(
        f"round {round_number}: act() returned {abridged(returned)}, not a whole number from 0 to "
        f"{n_actions - 1}."
    )


def as_tree_play(returned: object, problem: TreeProblem, round_number: int) -> Play:
    """A copy of what `strategy` returned, if it is in sequence form."""
    if isinstance(returned, np.ndarray) and returned.dtype.kind == "f":
        x = returned.astype(float)
        if (
            x.shape == (problem.size,)
            and isfinite(sum(x.tolist()))
            and problem.imbalance(x) <= ROUNDING
        ):
            return x
    try:
        return as_floats(as_play(problem, returned, f"round {round_number}: strategy()"))
    except InputError as error:
        raise ProtocolError(f"{error}.") from None


def as_game_strategy(returned: object, game: Game, round_number: int) -> Floats:
    """A copy of what `strategy` returned, if it is a strategy of the learner in this tree game."""
    with suppress(TypeError, ValueError, OverflowError):
        if is_strategy(game.spaces[1], strategy := np.array(returned, dtype=float), ROUNDING):
            return strategy
    shown = abridged(returned.tolist() if isinstance(returned, np.ndarray) else returned)
    raise ProtocolError(
        f"round {round_number}: strategy() returned {shown}, not the probabilities of the "
        f"{game.n} sequences in game.columns. In a Bayesian game those of each type sum to 1."
    )


def _likely_mistake(returned: object, strategy: Floats, n_actions: int) -> str:
    if returned is None:
        return "not probabilities. Is a `return` missing?"
    if isinstance(returned, Integral):
        return "an action. Return its probabilities: 1 for that action and 0 for the others."
    if strategy.ndim != 1:
        return f"which is not a flat list of {n_actions} numbers."
    if len(strategy) != n_actions:
        return f"of length {len(strategy)}, not {n_actions}. Is the number of actions hard-coded?"
    if not all(map(isfinite, strategy)):
        return (
            "with NaN or infinity. Did exp overflow (subtract the largest score first), "
            "or were weights divided by a sum of 0?"
        )
    if strategy.min() < -ROUNDING:
        return "with a negative weight. Is a projection, or a positive part, missing?"
    return f"whose sum is {strategy.sum():.6g}, not 1. Are the weights normalised, even if all 0?"
