"""One run of a learner against one adversary."""

from dataclasses import dataclass
from math import inf

import numpy as np

from paretomenus.checks.adversaries import Adversary, Reactive
from paretomenus.checks.guard import Watch
from paretomenus.checks.subject import Subject
from paretomenus.learners.protocol import Array, ProtocolError, as_strategy


@dataclass(frozen=True, eq=False)
class Script:
    """Moves that are fixed in advance. There may be fewer than the horizon."""

    n_actions: int
    horizon: int
    seed: int
    moves: Array


class BreachError(Exception):
    """The learner broke the protocol on this script."""

    def __init__(self, message: str, script: Script) -> None:
        super().__init__(message, script)
        self.message, self.script = message, script


def follow(subject: Subject, script: Script, deadline: float = inf) -> Array:
    """The learner's strategies."""
    return _drive(subject, script, None, deadline)


def face(
    subject: Subject, adversary: Adversary, horizon: int, seed: int, deadline: float = inf
) -> tuple[Script, Array]:
    """The moves that the adversary made, and the learner's strategies."""
    if isinstance(adversary, Reactive):
        blank = np.tile(adversary.moves[0], (horizon, 1))
        script = Script(adversary.n_actions, horizon, seed, blank)
        return script, _drive(subject, script, adversary, deadline)
    script = Script(adversary.n_actions, horizon, seed, adversary.script(horizon))
    return script, follow(subject, script, deadline)


def _drive(subject: Subject, script: Script, reactive: Reactive | None, deadline: float) -> Array:
    """The learner is handed copies, and its answers are copied, so it cannot alter the record."""
    n, moves, watch = script.n_actions, script.moves, Watch(deadline)
    strategies = np.full((len(moves) + 1, n), 1 / n)
    options = subject.payoffs(reactive.moves) if reactive else moves
    if subject.game:  # One row may be worst against everything, so go by regret.
        options = options - options.max(axis=1, keepdims=True)
    # An optimizer can foresee a deterministic learner's strategy, but not this round's dice.
    lag = int(subject.randomised)

    def rounds() -> None:
        learner, choice = subject.build(n, script.horizon, script.seed), 0
        for t, shown in enumerate(moves.copy(), start=1):
            watch.round = t
            strategies[t] = as_strategy(learner.strategy(), n, t)
            if reactive:
                choice = reactive.react(options, strategies[t - lag], choice)
                moves[t - 1] = shown[:] = reactive.moves[choice]
            learner.observe(shown)

    try:
        watch.run(rounds, script.seed)
    except ProtocolError as error:
        so_far = Script(n, script.horizon, script.seed, moves[: max(watch.round, 1)])
        raise BreachError(str(error), so_far) from None
    return strategies[1:]
