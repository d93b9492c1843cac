"""Swap regret on the simplex: Gordon-Greenwald-Marks over column-stochastic matrices.

Column a of a deviation says what to play in place of a. Bounds are for payoffs in [-1, 1].
"""

from collections.abc import Callable
from functools import cache, partial
from math import log, sqrt
from typing import Any, TypeAlias

import numpy as np

from paretomenus.deviations.linear_regret import best_deviation
from paretomenus.kernels.compiler import compilable, compiled, composed
from paretomenus.kernels.markov import settle
from paretomenus.kernels.weights import softmax
from paretomenus.learners.ftrl import Hedge, ftrl_rate
from paretomenus.learners.ggm import ggm_rule
from paretomenus.learners.protocol import Learner, LearnerFactory, require_counts
from paretomenus.learners.rule import Rule, RuleLearner, ScoreLearner
from paretomenus.support.arrays import Floats, as_payoffs
from paretomenus.trees.spaces import Simplex

Columns: TypeAlias = tuple[Any, float, Floats]
"""Each column's memory, their common rate, and the columns that they propose, stored as rows."""
Minimiser: TypeAlias = tuple[Rule, Columns]
"""The rule by which the columns learn, and their state."""


@cache
def column_by_column(rule: Rule) -> Rule:
    """The minimiser that runs `rule` on each column a, showing it x[a]·u.

    Like the other minimisers here, it returns the columns as rows, which makes a Markov chain.
    """

    def learn_columns(minimiser: Columns, payoffs: Floats, play: Floats) -> Floats:
        memories, rate, columns = minimiser
        share = np.empty_like(payoffs)
        for a in range(len(play)):
            for b in range(len(play)):
                share[b] = play[a] * payoffs[b]
            rule((memories[a], rate), share, columns[a])
        return columns

    return composed(learn_columns, rule)


def _step(state: tuple[Learner, float], payoffs: Floats, strategy: Floats) -> Floats:
    """Drive any learner by its methods, so that it can stand where an update rule is expected."""
    learner, _ = state
    learner.observe(payoffs.copy())
    strategy[:] = learner.strategy()
    return strategy


class Swaps:
    """All maps from actions to actions, with one `inner` learner for each column.

    >>> history = pm.play(pm.learners.FollowTheLeader, [[0, 1], [1, 0]])
    >>> float(pm.learners.Swaps(2).regret(history.payoffs.T @ history.strategies))
    2.0
    """

    def __init__(self, n_actions: int, inner: LearnerFactory | None = None) -> None:
        self.n_actions, self._inner = n_actions, inner

    def regret(self, moment: Floats) -> float:
        return best_deviation(Simplex(self.n_actions), "swap", moment).gain

    def start(self, horizon: int) -> tuple[Minimiser, Floats]:
        require_counts(n_actions=self.n_actions, horizon=horizon)
        n = self.n_actions
        # The copies share the horizon between them, so each can learn √n times as fast.
        inner = self._inner or partial(Hedge, rate=sqrt(n) * ftrl_rate(n, horizon))
        copies = [inner(n, horizon) for _ in range(n)]
        columns = np.array([copy.strategy() for copy in copies], dtype=float)
        ours = [c for c in copies if isinstance(c, ScoreLearner) and c.follows_compiled_rule()]
        rule: Rule = _step
        state: Columns = copies, 0.0, columns
        if len(ours) == n and len({(copy.rule, copy.rate) for copy in ours}) == 1:
            memories = np.array([copy.state[0] for copy in ours])
            rule, state = ours[0].rule, (memories, ours[0].rate, columns)
        return (column_by_column(rule), state), columns.copy().T

    def learn(self, minimiser: Minimiser, payoffs: Floats, play: Floats) -> Floats:
        (rule, state), n = minimiser, self.n_actions
        return compiled(rule)(state, as_payoffs(payoffs, n), as_payoffs(play, n)).copy().T

    def fixed_point(self, deviation: Floats) -> Floats:
        return compiled(settle)(np.ascontiguousarray(np.transpose(deviation), float))


@compilable
def learn_replacements(minimiser: tuple[Floats, float], payoffs: Floats, play: Floats) -> Floats:
    """Hedge over the n² maps "play b in place of a", mixed into one matrix."""
    gains, rate = minimiser
    n = len(play)
    for a in range(n):
        for b in range(n):
            gains[a * n + b] += play[a] * (payoffs[b] - payoffs[a])
    columns = softmax(gains, rate, np.empty_like(gains)).reshape(n, n)
    for a in range(n):
        columns[a, a] += 1 - columns[a].sum()
    return columns


@cache
def _swap_rule(learn: Rule) -> Rule:
    rule: Callable[[Any, Floats, Floats], Floats] = ggm_rule(learn, settle)
    return composed(rule, learn)


def blum_mansour_bound(n_actions: int, horizon: int) -> float:
    """Over the default Hedge, swap regret is at most √(2Tn ln n).

    >>> round(pm.learners.blum_mansour_bound(n_actions=3, horizon=100), 2)
    25.67
    """
    return sqrt(2.0 * horizon * n_actions * log(n_actions))


def internal_regret_bound(n_actions: int, horizon: int) -> float:
    """No one replacement gains more than √(2T ln n²). Swap regret is at most n times that.

    >>> round(pm.learners.internal_regret_bound(n_actions=3, horizon=100), 2)
    20.96
    """
    return sqrt(4.0 * horizon * log(n_actions))


class BlumMansour(RuleLearner):
    """A learner with no swap regret: Gordon-Greenwald-Marks over `Swaps`.

    It runs a copy of the no-regret learner `inner` for each action, Hedge by default.

    >>> history = pm.play(pm.learners.BlumMansour, np.eye(3).repeat(100, axis=0))
    >>> history.swap_regret <= pm.learners.blum_mansour_bound(3, 300)
    True
    """

    def __init__(self, n_actions: int, horizon: int, inner: LearnerFactory | None = None) -> None:
        swaps = Swaps(n_actions, inner)
        (rule, columns), proposal = swaps.start(horizon)
        super().__init__(_swap_rule(rule), columns, swaps.fixed_point(proposal))


class InternalRegret(RuleLearner):
    """Gordon-Greenwald-Marks over the maps that replace a single action.

    >>> history = pm.play(pm.learners.InternalRegret, np.eye(3).repeat(100, axis=0))
    >>> history.swap_regret <= 3 * pm.learners.internal_regret_bound(3, 300)
    True
    """

    def __init__(self, n_actions: int, horizon: int) -> None:
        require_counts(n_actions=n_actions)
        minimiser = np.zeros(int(n_actions) ** 2), sqrt(2) * ftrl_rate(n_actions, horizon)
        uniform = np.full(n_actions, 1 / n_actions)
        super().__init__(_swap_rule(learn_replacements), minimiser, uniform)
