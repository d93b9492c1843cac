"""Adversaries for a learner on the simplex or on a tree, and the record of a run against one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from hypothesis import strategies as st

from paretomenus.learners.protocol import Array, Learner
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.dag import DecisionDag
from paretomenus.trees.mixtures import Play, mean
from paretomenus_properties.oracles.simulation import ROUNDING

Habit: TypeAlias = int | Literal["hostile", "restless"]


@dataclass(frozen=True)
class Adversary:
    """Sees each play coming, and answers with one of its utility vectors.

    A *hostile* one takes the vector that the play suits least. A *restless* one moves on to the
    next as soon as the learner has nearly adapted. A number is how long it stays with each.
    """

    utilities: Array
    habit: Habit
    best: Array = field(repr=False)
    """The greatest reward under each vector."""

    def choose(self, t: int, x: Array, last: int) -> int:
        if isinstance(self.habit, int):
            return t // self.habit % len(self.best)
        shortfalls = self.best - self.utilities @ x
        if self.habit == "hostile":
            return int(shortfalls.argmax())
        return (last + bool(shortfalls[last] < 0.2)) % len(self.best)


def habits(horizon: int) -> st.SearchStrategy[Habit]:
    choices: list[Habit] = [
        "restless",
        "hostile",
        1,
        round(horizon**0.5),
        horizon // 3 + 1,
        horizon,
    ]
    return st.sampled_from(choices)


@st.composite
def adversaries(draw: st.DrawFn, pure: Numbers, horizon: int) -> Adversary:
    """Its rewards lie in [−1, 1] at every row of `pure`. Half favour each coordinate in turn."""
    n = pure.shape[1]
    vectors = st.lists(st.lists(st.integers(-4, 4), min_size=n, max_size=n), min_size=2, max_size=4)
    utilities = np.array(draw(st.just((2 * np.eye(n) - 1).tolist()) | vectors), float)
    utilities /= np.maximum(abs(utilities @ pure.T).max(axis=1, keepdims=True), 1)
    return Adversary(utilities, draw(habits(horizon)), (utilities @ pure.T).max(axis=1))


@dataclass(frozen=True)
class Record:
    plays: list[Play]
    choices: list[int]
    utilities: Array
    notes: list[Array]
    """For each thing watched, its value before each round and after the last."""

    @property
    def means(self) -> Array:
        return np.array(list(map(mean, self.plays)))


def run(
    learner: Learner, adversary: Adversary, horizon: int, *watched: Callable[[], Any]
) -> Record:
    plays, choices, choice = [], [], 0
    notes = [[np.array(look())] for look in watched]
    for t in range(horizon):
        plays.append(play := learner.strategy())
        choices.append(choice := adversary.choose(t, mean(play), choice))
        learner.observe(adversary.utilities[choice])
        for seen, look in zip(notes, watched, strict=True):
            seen.append(np.array(look()))
    return Record(plays, choices, adversary.utilities[choices], list(map(np.array, notes)))


def regret_from_local_regrets(dag: DecisionDag, regrets: Array) -> float:
    """CFR's regret, from the log of its local regrets: their greatest sum along one plan.

    On the way, it asserts what regret matching promises at every point. Those promises can be
    broken in a few rounds, long before the bound that they add up to says anything.
    """
    steps, positive = np.diff(regrets, axis=0), np.maximum(regrets, 0)
    starts = dag.first[:-1].astype(int)
    assert abs(steps).max() <= 2 + ROUNDING
    # Blackwell's condition: each step is at right angles to the positive regrets.
    assert abs(np.add.reduceat(positive[:-1] * steps, starts, axis=1)).max() <= ROUNDING
    assert all(np.add.reduceat(positive[-1] ** 2, starts) <= 4 * dag.widths * len(steps) + ROUNDING)
    return float(dag.best_response(regrets[-1])[0])
