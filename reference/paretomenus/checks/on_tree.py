"""A tree-form learner, built from `(problem, horizon)`: its external, trigger and linear regret."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np

from paretomenus.checks.battery import Trial
from paretomenus.checks.guard import Watch
from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.regret import RegretMeter
from paretomenus.learners.protocol import Array, ProtocolError
from paretomenus.support.errors import InputError
from paretomenus.support.parallel import in_parallel
from paretomenus.trees.mixtures import as_floats, as_play, mean
from paretomenus.trees.problem import TreeProblem

DEVIATIONS = ("external", "trigger", "linear")
HORIZONS = (64, 256, 1024)
ADVERSARIES: tuple[Callable[[int, int], int | None], ...] = (
    lambda t, horizon: 0,
    lambda t, horizon: 3 * t // horizon,
    lambda t, horizon: int(t / horizon**0.5) % 3,
    lambda t, horizon: None,
)
"""Which of three random utilities each shows in round t. None punishes the last round's play."""


def tree_regrets(trial: Trial, problems: Sequence[TreeProblem]) -> dict[str, dict[int, float]]:
    """The worst regret per round, over each player's problem and each adversary."""
    worst: dict[str, dict[int, float]] = {name: {} for name in DEVIATIONS}
    for horizon in HORIZONS:
        tasks = list(product(problems, range(len(ADVERSARIES))))
        work = partial(_run, trial, horizon)
        results = list(in_parallel(work, tasks, f"horizon {horizon:,}", trial.jobs))
        for name, value in zip(DEVIATIONS, np.max(results, axis=0).tolist(), strict=True):
            worst[name][horizon] = value
    return worst


def _run(trial: Trial, horizon: int, task: tuple[TreeProblem, int]) -> list[float]:
    problem, adversary = task
    meters = [RegretMeter(deviations_named(name, problem)) for name in DEVIATIONS]
    watch, history = Watch(), []

    def bounded(u: Array) -> Array:
        return u / (float(max(problem.best_response(s * u)[0] for s in (1, -1))) or 1)

    drawn = np.random.default_rng(trial.seed).uniform(-1, 1, (3, problem.size))
    utilities = [bounded(u) for u in drawn]

    def rounds() -> None:
        learner, last = trial.subject.build(problem, horizon, trial.seed), np.zeros(problem.size)
        for watch.round in range(1, horizon + 1):
            returned = learner.strategy()
            try:
                play = as_floats(as_play(problem, returned, f"round {watch.round}: strategy()"))
            except InputError as error:
                raise ProtocolError(str(error)) from None
            choice = ADVERSARIES[adversary](watch.round - 1, horizon)
            u = bounded(-last) if choice is None else utilities[choice]
            history.append((play, u))
            last = mean(play)
            learner.observe(u.copy())

    watch.run(rounds, trial.seed)
    for meter, (play, u) in product(meters, history):
        meter.record(play, u)
    return [float(meter.regret) / horizon for meter in meters]
