"""What TreeSwap over Hedge plays in K^D rounds, found without playing them.

Write the round's number with D digits in base K, and let the payoffs depend on one digit only.
That digit's level sees the same K payoffs in each of its lives. A slower level always sees their
average, and a faster level sees one of them for a whole life. So a few runs of K steps give all.
"""

import numpy as np

from paretomenus.learners import Hedge, TreeSwap
from paretomenus.learners.play import play
from paretomenus.learners.protocol import Array
from paretomenus.trees.arrays import Indices


def play_by_digit(payoffs: Array, turns: Indices, depth: int, level: int) -> Array:
    """Row k is the average play in the rounds whose digit is k, which pay `payoffs[turns[k]]`."""
    branching, schedule = len(turns), payoffs.take(turns, axis=0)

    def against_constant(u: Array) -> Array:
        strategies = play(Hedge, np.tile(u, (branching, 1))).strategies
        return np.asarray(np.ones(branching) @ strategies / branching)

    slower = (level - 1) * against_constant(schedule.mean(axis=0))
    faster = (depth - level) * np.array(list(map(against_constant, payoffs))).take(turns, axis=0)
    return np.asarray((slower + play(Hedge, schedule).strategies + faster) / depth)


def play_by_digit_in_full(payoffs: Array, turns: Indices, depth: int, level: int) -> Array:
    """The same, by running TreeSwap."""
    branching = len(turns)
    digits = np.arange(branching**depth) // branching ** (depth - level) % branching
    played = play(lambda n, t: TreeSwap(n, t, Hedge, depth), payoffs[turns[digits]]).strategies
    return np.array([played[digits == k].mean(axis=0) for k in range(branching)])
