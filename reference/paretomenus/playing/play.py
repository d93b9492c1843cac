"""Run a learner against payoffs, or against an optimizer in a game."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.exact.numbers import is_data_frame
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.names import labels_of, matching
from paretomenus.learners.informed.protocol import build
from paretomenus.learners.protocol import require_counts
from paretomenus.playing.history import History
from paretomenus.playing.loop import play_against
from paretomenus.playing.setting import FEEDBACK, Factory, Setting, feedback_of
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import InputError
from paretomenus.trees.spaces import Simplex
from paretomenus.trees.strategies import is_strategy

Optimizer: TypeAlias = Callable[[int, Floats], ArrayLike]
"""Picks x from the round, counted from 0, and the y that the learner is about to play."""

ROUNDING = 1e-9
"""How far from 1 the probabilities of the optimizer may sum."""


def play(factory: Factory, payoffs: ArrayLike, seed: int | None = None) -> History:
    """Build a learner for a T × n array of payoffs, and show it one row a round.

    A bandit sees only the entry that it picks. `seed` goes to a learner with such an argument.

    >>> pm.play(pm.learners.RegretMatching, [[0, 1], [0, 1]]).strategies.tolist()
    [[0.5, 0.5], [0.0, 1.0]]
    """
    table = _as_table(payoffs)
    horizon, space = len(table), Simplex(table.shape[1])
    learner = Setting(space).player(factory, horizon, seed).learner
    setting = Setting(space, feedback_of(learner))
    return play_against(FEEDBACK[setting.feedback](learner, setting), table, horizon)


def play_game(
    algorithm: Factory,
    game: AnyGame,
    optimizer: Optimizer | Sequence[ArrayLike | Sequence[Fraction]] | Floats,
    horizon: int | None = None,
) -> History:
    """Play against a list of T mixed strategies, or for `horizon` rounds against a function.

    The algorithm is built from `(game, horizon)`, and observes the optimizer's strategy.

    >>> game, leader = pm.Game([[0, 1], [1, 0]]), pm.informed(pm.learners.FollowTheLeader)
    >>> pm.play_game(leader, game, [[1, 0], [1, 0]]).profile[0]
    (Fraction(1, 2), Fraction(1, 2))
    """
    if horizon is None:
        if callable(optimizer):
            raise InputError("an optimizer that is a function needs a horizon")
        horizon = len(optimizer)
    require_counts(horizon=horizon)
    known = as_game(game)
    if is_data_frame(optimizer):  # Its rows are the moves, though indexing it gives a column.
        order = matching(labels_of(optimizer)[1] or (), known.rows, "columns")
        optimizer = optimizer.to_numpy()[:, order]
    if not callable(optimizer) and len(optimizer) < horizon:
        raise InputError(f"the optimizer has {len(optimizer)} moves for {horizon} rounds")

    def move(t: int, y: Floats) -> Floats:
        x = np.array(optimizer(t, y) if callable(optimizer) else optimizer[t], float)
        if not (is_strategy(known.spaces[0], x, ROUNDING) and x.min() >= 0):
            wanted = (
                f"{known.m} probabilities" if known.is_normal_form else "a strategy over game.rows"
            )
            raise InputError(f"round {t + 1}: the optimizer's {x} is not {wanted}")
        return x

    player = Setting(known.spaces[1], "opponent", known).player(partial(build, algorithm), horizon)
    return play_against(player, move, horizon)


def _as_table(payoffs: ArrayLike) -> Floats:
    """A copy, which the history can keep whatever becomes of the caller's array."""
    try:
        table = np.array(payoffs, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"payoffs: expected a T × n array of numbers: {error}") from None
    if table.ndim != 2 or not table.size:
        raise InputError(f"payoffs: expected a T × n array, found the shape {table.shape}")
    if not np.isfinite(table).all():
        t, j = np.argwhere(~np.isfinite(table))[0]
        raise InputError(f"payoffs, row {t + 1}, entry {j + 1}: {table[t, j]} is not finite")
    return table
