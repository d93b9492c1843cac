"""Update rules, and the thin shell that makes a learner of one.

A rule is a function `(state, payoffs, strategy) -> strategy`. It is told what was just played and
what each action paid, changes its state in place, and returns what to play next. It may write that
over the old strategy.
"""

from collections.abc import Callable
from functools import cache
from math import inf
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.kernels.compiler import compilable, compiled, is_compilable
from paretomenus.learners.protocol import require_counts
from paretomenus.support.arrays import Floats, as_payoffs
from paretomenus.support.errors import InputError

Rule: TypeAlias = Callable[[Any, Floats, Floats], Floats]

Scores: TypeAlias = tuple[Floats, float]
"""The state of a simple rule: what it remembers of each action, and its learning rate."""


class RuleLearner:
    """A rule, its state, and the strategy that it has chosen."""

    def __init__(self, rule: Rule, state: Any, first_strategy: Floats) -> None:
        self.rule, self.state, self.current = rule, state, first_strategy

    def strategy(self) -> Floats:
        return self.current.copy()

    def observe(self, payoffs: ArrayLike) -> None:
        vector = as_payoffs(payoffs, len(self.current))
        self.current = compiled(self.rule)(self.state, vector, self.current)

    def follows_compiled_rule(self) -> bool:
        """Whether a compiled loop may run the rule in place of these methods."""
        methods = type(self).strategy, type(self).observe
        are_ours = methods == (RuleLearner.strategy, RuleLearner.observe)
        is_patched = "strategy" in vars(self) or "observe" in vars(self)
        return are_ours and not is_patched and is_compilable(self.rule)

    def plays_at_once(self) -> Callable[[Floats, Floats], None] | None:
        """A function that observes a table of payoffs, and writes each round's strategy."""

        def play(payoffs: Floats, strategies: Floats) -> None:
            loop = compiled(_repeated(self.rule))
            self.current = loop(self.state, self.current, payoffs, strategies)

        return play if self.follows_compiled_rule() else None


class ScoreLearner(RuleLearner):
    """A learner whose state is `Scores`. It starts as it would after a round that pays nothing."""

    def __init__(self, rule: Rule, n_actions: int, rate: float = 1.0, counters: int = 0) -> None:
        require_counts(n_actions=n_actions)
        self.rate = as_rate(rate)
        state = np.zeros(int(n_actions) + counters), self.rate
        uniform = np.full(n_actions, 1 / n_actions)
        super().__init__(rule, state, compiled(rule)(state, np.zeros(n_actions), uniform))


def as_rate(rate: float) -> float:
    if not 0 < rate < inf:
        raise InputError(f"rate must be a positive number, not {rate!r}")
    return float(rate)


@cache
def _repeated(rule: Rule) -> Callable[[Any, Floats, Floats, Floats], Floats]:
    @compilable
    def play_rule(state: Any, strategy: Floats, payoffs: Floats, strategies: Floats) -> Floats:
        for t in range(len(payoffs)):
            for j in range(len(strategy)):
                strategies[t, j] = strategy[j]
            strategy = rule(state, payoffs[t], strategy)
        return strategy

    return play_rule
