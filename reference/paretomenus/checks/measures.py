"""The *excess* of a run over each guarantee: a number that the guarantee sends to 0 as T grows.

no-regret        regret / T
no-swap-regret   swap regret / T
mean-based       in the worst round, how far the actions played trail the leader in total
                 payoff, on average, over T. It vanishes exactly when Definition 2.2's γ(T) can.

A game-agnostic learner's regret is taken where it peaks, since an adversary can pay nothing from
then on. A randomised learner's weights are averaged over a stretch of rounds.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from paretomenus.checks.runs import Script
from paretomenus.checks.subject import Subject
from paretomenus.learners.protocol import Array

NO_REGRET, NO_SWAP_REGRET, MEAN_BASED = CLAIMS = ("no-regret", "no-swap-regret", "mean-based")
QUANTITIES = dict(zip(CLAIMS, ("regret", "swap regret", "lag behind the leader"), strict=True))
STRETCHES = 64


class Excess(NamedTuple):
    value: float
    rounds: int
    """How many rounds it takes to reach it."""


def excesses(
    subject: Subject, script: Script, strategies: Array, skip: int = 0
) -> dict[str, Excess]:
    """With `skip`, what the rounds after that many add."""
    payoffs = subject.payoffs(script.moves)
    totals = (payoffs.cumsum(axis=0) - payoffs)[skip:]
    payoffs, strategies = payoffs[skip:], strategies[skip:]
    lags = ((totals.max(axis=1, keepdims=True) - totals) * strategies).sum(axis=1)
    # The largest of many noisy averages falls as T grows, which would hide a floor.
    count = 1 if skip and subject.randomised else STRETCHES
    ends = np.unique(np.linspace(0, len(payoffs), count + 1).astype(int))
    stretches = [slice(start, end) for start, end in pairwise(ends)]
    swapped = np.cumsum([strategies[s].T @ payoffs[s] for s in stretches], axis=0)
    earned = swapped.trace(axis1=1, axis2=2)

    def peak(values: Array, rounds: np.ndarray, only_last: bool = False) -> Excess:
        at = -1 if only_last else int(values.argmax())
        return Excess(max(0.0, float(values[at])) / script.horizon, skip + int(rounds[at]))

    in_game = subject.game is not None
    return {
        NO_REGRET: peak(swapped.sum(axis=1).max(axis=1) - earned, ends[1:], in_game),
        NO_SWAP_REGRET: peak(swapped.max(axis=2).sum(axis=1) - earned, ends[1:], in_game),
        MEAN_BASED: peak(np.array([lags[s].mean() for s in stretches]), ends[1:])
        if subject.randomised
        else peak(lags, np.arange(1, len(lags) + 1)),
    }
