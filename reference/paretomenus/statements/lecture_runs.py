"""The lecture's model of learning (slides 17 and 24), in which all of its bounds are stated.

X is a finite set of pure strategies. In round t the learner plays a distribution over X, with mean
xᵗ. It is then shown a utility vector uᵗ, and earns the reward ⟨uᵗ, xᵗ⟩.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from paretomenus.deviations.base import TreeDeviations
from paretomenus.deviations.regret import RegretMeter
from paretomenus.games.sequence_form import SequenceForm
from paretomenus.learners.protocol import Learner
from paretomenus.playing.history import History
from paretomenus.playing.loop import repeat
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus.trees.mixtures import Mixture, Play, mean
from paretomenus.trees.problem import TreeProblem

Adversary: TypeAlias = Callable[[Learner, Play], Floats]
"""It chooses the round's utility vector after seeing the learner and what the learner plays."""


def largest_reward(run: History) -> float:
    """The greatest |⟨uᵗ, x⟩| over the rounds and the pure strategies, less any rounding."""
    assert run.problem
    return float(abs(run.payoffs @ run.problem.pure_strategies.T).max()) - ROUNDING


def regret_against(run: History, deviations: TreeDeviations) -> float:
    """The Φ-regret of a run on a tree."""
    meter = RegretMeter(deviations)
    for play, utilities in zip(run.plays, run.payoffs, strict=True):
        meter.record(play, utilities)
    return float(meter.regret)


class BoundedRun(NamedTuple):
    """A run, its regret, and the bound that a statement puts on that regret."""

    run: History
    regret: float
    bound: float


def play_against(
    learner: Learner, adversary: Adversary, horizon: int, problem: TreeProblem | None = None
) -> History:
    """Play one learner for `horizon` rounds, on its tree if it has one."""
    return _play([learner], [problem], lambda plays: [adversary(learner, plays[0])], horizon)[0]


def self_play(form: SequenceForm, learners: Sequence[Learner], horizon: int) -> list[History]:
    """Play a game with one learner for each player, who sees its utilities against the others."""

    def utilities(plays: list[Play]) -> list[Floats]:
        means = list(map(mean, plays))
        return [form.utilities(player, means) for player in range(len(plays))]

    return _play(learners, form.problems, utilities, horizon)


def _play(
    learners: Sequence[Learner],
    problems: Sequence[TreeProblem | None],
    environment: Callable[[list[Play]], list[Floats]],
    horizon: int,
) -> list[History]:
    played, shown = [], []

    def recorded(_: int, plays: list[Play]) -> list[Floats]:
        # A learner may reuse its array, and so may an adversary.
        played.append([play if isinstance(play, Mixture) else np.array(play) for play in plays])
        utilities = environment(plays)
        shown.append([np.array(u) for u in utilities])
        return utilities

    repeat(learners, recorded, range(horizon))
    return [
        History(np.array(utilities), np.array(list(map(mean, plays))), None, problem, plays)
        for problem, plays, utilities in zip(
            problems, zip(*played, strict=True), zip(*shown, strict=True), strict=True
        )
    ]
