"""One learner, one game, and the processes in which they meet."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from math import inf, sqrt
from numbers import Integral

from paretomenus.blackbox.adversaries import Adversary
from paretomenus.blackbox.handshakes import offers
from paretomenus.blackbox.runs import BlackBox, BreachError
from paretomenus.blackbox.workers import Workers
from paretomenus.exact.linear import Matrix, flatten
from paretomenus.games.game import Game
from paretomenus.measuring.climb import GROWTH, SHORTEST, Rung, Search, climb
from paretomenus.measuring.searches import with_offers
from paretomenus.measuring.trials import Subject, inspected
from paretomenus.playing.setting import Factory, parameters
from paretomenus.support.budget import Budget
from paretomenus.support.errors import InputError, OutOfTimeError, TooLargeError
from paretomenus.support.progress import running_clock

MAX_PAYOFFS = 2**26
"""The most numbers in the record of one player in one run."""
MAX_CELLS = 2500
COMPILED_SHARE = 1 / 8
"""A compiled learner gets this share of the work, which is still more runs and longer ones."""
LEAST_RUNS = {False: 40, True: 160}
"""Whatever the horizon, the work is at least this many runs of it; more for a compiled learner."""
LONGEST_SECONDS = 1200.0
"""A search with no time limit is cut short at about this, which only a very slow learner meets."""
ON_TREES = (
    "a learner's menu is measured in normal form only, and the game is a tree. There, `check "
    "LEARNER --game GAME` says which regrets vanish, and so which of the exact menus nr, trigger, "
    "linear and nsr hold its own; `learn GAME --player LEARNER` plays it against other learners"
)


@dataclass(frozen=True)
class Effort:
    """How much work a kind of measurement gets, and its usual horizons. A shorter one gets less."""

    work: float
    rounds: int
    compiled_rounds: int
    runs: int
    """A slow learner's horizon is shortened until the work is at least this many runs."""


@dataclass(frozen=True)
class Experiment:
    """What the caller asks for."""

    game: Game
    learner: Factory | str
    rounds: int | None = None
    seed: int = 0
    seconds: float | None = None
    jobs: int | None = None

    def __post_init__(self) -> None:
        require_measurable(self.game)
        if not isinstance(self.learner, str):
            parameters(self.learner)
        if not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise InputError(f"the seed must be a whole number from 0 up, not {self.seed!r}")
        if self.rounds is not None:
            if not (isinstance(self.rounds, Integral) and self.rounds > 0):
                raise InputError(f"rounds must be a whole number from 1 up, not {self.rounds!r}")
            if self.rounds > (most := MAX_PAYOFFS // max(self.game.shape)):
                raise TooLargeError(f"in a game of this size a run has at most {most:,} rounds")

    @property
    def name(self) -> str:
        return BlackBox(self.learner).name

    @contextmanager
    def opened(self) -> Iterator["Bench"]:
        """Inside this block the learner runs in child processes. A broken protocol is bad input."""
        budget = Budget(inf if self.seconds is None else self.seconds)
        own = [] if isinstance(self.learner, str) else [self.learner]
        try:
            with (
                Workers(own, budget, self.jobs) as workers,
                running_clock(f"measuring {self.name}"),
            ):
                call = partial(inspected, BlackBox(self.learner), self.game, self.seed)
                yield Bench(workers, workers.call(call, "first runs"), self.rounds)
        except BreachError as breach:
            raise InputError(f"{self.name}: {breach.message}") from None


@dataclass(frozen=True)
class Bench:
    """A learner that is ready to be measured."""

    workers: Workers
    subject: Subject
    rounds: int | None = None
    """The horizon that was asked for. Without one, a time limit may leave the ladder unfinished."""

    def planned(self, effort: Effort) -> tuple[int, float]:
        """The longest horizon, and the work."""
        subject, rounds = self.subject, self.rounds
        work = effort.work * (COMPILED_SHARE if subject.is_compiled else 1)
        if rounds is None:
            rounds = effort.compiled_rounds if subject.is_compiled else effort.rounds
            while rounds > SHORTEST * GROWTH and effort.runs * subject.usual_cost(rounds) > work:
                rounds //= GROWTH
            return rounds, work
        work *= min(1, sqrt(rounds / effort.rounds))
        return int(rounds), max(work, LEAST_RUNS[subject.is_compiled] * subject.usual_cost(rounds))

    def climb(
        self,
        search: Search,
        rounds: int,
        objectives: Sequence[Matrix] = (),
        given: Sequence[Adversary] = (),
    ) -> list[Rung]:
        """A learner that holds a menu is also offered a handshake for each of the `objectives`."""
        subject, workers, entrants = self.subject, self.workers, list(given)
        if subject.setting.feedback == "opponent":
            call = partial(offers, subject.learner, subject.setting, objectives)
            entrants += workers.call(call, "first runs")
        budget = Budget(LONGEST_SECONDS) if workers.budget.remaining == inf else workers.budget
        rungs = list[Rung]()
        try:
            for rung in climb(workers, subject, with_offers(search, entrants), rounds, budget):
                rungs.append(rung)
                if budget.spent and not self.rounds:
                    break
        except OutOfTimeError:
            if self.rounds or not rungs:
                raise
        if rungs[-1].horizon < rounds:
            rungs[-1] = rungs[-1]._replace(was_cut_short=True)
        return rungs


def require_measurable(game: Game, *optimizers: Matrix) -> None:
    if not game.is_normal_form:
        raise InputError(ON_TREES)
    if game.m * game.n > MAX_CELLS:
        raise TooLargeError(f"a learner is measured in a game of at most {MAX_CELLS:,} cells")
    tables = filter(None, [game.learner, game.optimizer, *optimizers])
    if any(abs(entry) > sys.float_info.max / 4 for u in tables for entry in flatten(u)):
        raise InputError("a learner is measured in floating point, and these payoffs are too large")
