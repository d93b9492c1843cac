"""Runs of one learner in one game, and the tuning of an optimizer. All of it runs in a child."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil, log2, sqrt
from time import time
from typing import Any

import numpy as np

from paretomenus.blackbox import inspection
from paretomenus.blackbox.adversaries import Adversary, Chase, Given, Phases, Punisher
from paretomenus.blackbox.protocol import probe
from paretomenus.blackbox.runs import BlackBox, Occasion, face, runs, show_onlookers, watched
from paretomenus.blackbox.search import POPULATIONS, polish, search
from paretomenus.games.game import Game
from paretomenus.measuring.goals import Goal
from paretomenus.measuring.one_decision import on_one_decision
from paretomenus.playing.history import History
from paretomenus.playing.loop import compiled_loop, play_against
from paretomenus.playing.setting import Setting
from paretomenus.support.arrays import Floats
from paretomenus.trees.spaces import Simplex

REHEARSALS = 2
"""How many seeds of a randomised learner guide a search. Others measure its result."""
SEEDS_APART = 100
USUAL_ROUND = 150
"""Work is counted in *usual rounds*: those in which at most this many lines of Python run."""
OVERHEAD, COMPILED = 20, 1 / 64
"""The work of a run besides its rounds, and that of a round of compiled code."""
COUNTED_ROUNDS = 128
STEPS = 1, 1 / 8
"""A learner's play turns within about √T rounds, so a polish takes these multiples of 1/√T."""
SLOPES = 6
"""With runs for fewer slopes than this, a polish leaves alone the rows that a phase omits."""
UNUSED = 1e-6


@dataclass(frozen=True, eq=False)
class Trial:
    """An optimizer, and the profile that it reached in a rehearsal."""

    adversary: Adversary
    profile: Floats
    earlier: Adversary | None = None
    """What it was tuned to at the horizon before."""


@dataclass(frozen=True, eq=False)
class Reached:
    """A schedule, and the profile of play when a fresh learner meets it.

    >>> game, leader = pm.read_game("contract"), pm.learners.FollowTheLeader
    >>> int(sum(pm.exploit_learner(game, leader, rounds=256, jobs=1).best.lengths))
    256
    """

    strategies: Floats
    lengths: tuple[int, ...]
    """The optimizer plays each of its `strategies` in turn, for this many rounds."""
    seeds: tuple[int, ...]
    """The seeds of a randomised learner's runs. No search has seen them."""
    profiles: Floats
    """One for each seed, or just one."""
    ignores_seed: bool = False
    """The learner draws the same numbers in every run, so the search has seen this run's."""

    @property
    def profile(self) -> Floats:
        return np.asarray(self.profiles.mean(axis=0))

    @property
    def rounds(self) -> int:
        return sum(self.lengths)

    @property
    def moves(self) -> list[dict[str, object]]:
        """The schedule as a list of `{x, rounds}`."""
        pairs = zip(self.strategies.tolist(), self.lengths, strict=True)
        return [{"x": x, "rounds": rounds} for x, rounds in pairs]

    def worth(self, u: Floats) -> float:
        return float(np.vdot(u, self.profile))

    def error(self, u: Floats) -> float:
        """The standard error of `worth`. It is 0 for a deterministic learner."""
        if not self.seeds:
            return 0.0
        size = abs(u).max() or 1  # The squares of large payoffs would overflow.
        return float(size * np.tensordot(self.profiles, u / size).std(ddof=1)) / sqrt(
            len(self.seeds)
        )


class _SpentError(Exception):
    """The runs or the time that a tuning was given have ended."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A learner in a game."""

    learner: BlackBox
    setting: Setting
    seed: int
    pace: float
    """The work of one of its rounds."""
    repeats: int = 8
    """How many fresh seeds measure what a randomised learner concedes."""

    @property
    def game(self) -> Game:
        assert self.setting.game
        return self.setting.game

    @property
    def is_compiled(self) -> bool:
        return self.pace < 1

    def cost(self, adversary: Adversary, horizon: int) -> float:
        """The work of one trial."""
        reacts = isinstance(adversary, Chase | Punisher)
        rehearsal = horizon * max(self.pace, 1) * reacts
        return rehearsal + self.usual_cost(horizon) * (self.learner.varies or not reacts)

    def usual_cost(self, horizon: int) -> float:
        """The work of one trial of moves that are fixed in advance."""
        return (OVERHEAD + horizon * self.pace) * (REHEARSALS if self.learner.varies else 1)

    def trial(self, adversary: Adversary, horizon: int) -> Trial:
        is_plain, seed = self.is_compiled and not self.learner.varies, self._seeds[0]
        if is_plain and not callable(moves := adversary.opponent(horizon)):
            # Our own rules cannot hang, and to log the adversary takes longer than to run them.
            with watched(None, seed, Occasion(adversary, horizon, seed).script):
                player = self.setting.player(self.learner.factory, horizon, seed)
                history = play_against(player, moves, horizon)
            show_onlookers(adversary, [history])
            return Trial(adversary, _profile(history))
        played = runs(self.learner, adversary, horizon, self._seeds[:REHEARSALS])
        return Trial(adversary, np.mean([_profile(history) for _, history in played], axis=0))

    def trials(self, entrants: Sequence[Trial], horizon: int, deadline: float) -> list[Trial]:
        """The entrants at this horizon. The first is run even if the deadline has passed."""
        done: list[Trial] = []
        for entrant in entrants:
            if not done or time() < deadline:
                done.append(
                    replace(self.trial(entrant.adversary, horizon), earlier=entrant.earlier)
                )
        return done

    def tuned(
        self, goal: Goal, start: Trial, horizon: int, work: float, deadline: float, widely: bool
    ) -> Trial:
        """The best trial that this much work finds near `start`, or `widely` in all its family."""
        best, left = start, int(work / self.cost(start.adversary, horizon))
        step = 1 / sqrt(horizon)

        def score(adversary: Adversary) -> float:
            nonlocal best, left
            if (left := left - 1) < 0 or time() >= deadline:
                raise _SpentError
            trial = self.trial(adversary, horizon)
            best = max(best, trial, key=lambda each: goal(each.profile))
            return goal(trial.profile)

        with suppress(_SpentError):
            if isinstance(start.adversary, Phases) and not (widely or self.learner.randomised):
                if start.earlier is None:  # A new entrant's lead is set before its ties are moved.
                    polish(score, start.adversary, step, range(self.setting.move_size))
                for scale in STEPS:
                    shares = best.adversary.parameters
                    least = UNUSED if left < SLOPES * len(shares) else -1
                    if left > len(free := np.flatnonzero(shares > least).tolist()) + 1:
                        polish(score, best.adversary, scale * step, free)
            is_flat = goal(best.profile) <= goal(start.profile)
            if is_flat and left >= 2 * POPULATIONS[0] and not isinstance(start.adversary, Given):
                search(score, best.adversary, left, self.seed + horizon, 1 if widely else step)
        return replace(best, earlier=None if widely else start.earlier)

    def explored(
        self, goal: Goal, family: Adversary, horizon: int, work: float, deadline: float
    ) -> Trial:
        return self.tuned(goal, self.trial(family, horizon), horizon, work, deadline, widely=True)

    def profiles(self, adversary: Adversary, horizon: int) -> Floats:
        """One for each fresh seed, or just one."""
        played = runs(self.learner, adversary, horizon, self._seeds[REHEARSALS:])
        return np.array([_profile(history) for _, history in played])

    def reached(self, trial: Trial, horizon: int) -> Reached:
        """The trial's moves. A randomised learner meets them anew, as a search favours luck."""
        if self.learner.varies:
            seeds, profiles = self._seeds[REHEARSALS:], []
            for _, history in runs(self.learner, trial.adversary, horizon, seeds):
                profiles.append(_profile(history))
            return Reached(*_in_phases(history.moves), tuple(seeds), np.array(profiles))
        if callable(moves := trial.adversary.opponent(horizon)):
            moves = face(self.learner, trial.adversary, horizon, self._seeds[0]).moves
        return Reached(*_in_phases(moves), (), trial.profile[np.newaxis], self.learner.ignores_seed)

    @property
    def _seeds(self) -> range:
        first = SEEDS_APART * self.seed
        return range(first, first + REHEARSALS + self.repeats)


def inspected(learner: BlackBox, game: Game, seed: int) -> Subject:
    """The learner, after short runs that show its kind, and that it follows the protocol."""
    if (kind := inspection.kind(learner, n_actions=game.n)) == "tree":
        learner, kind = replace(learner, adapter=on_one_decision), "full"
    setting = Setting(Simplex(game.n), kind, game)
    return Subject(probe(learner, [setting], seed), setting, seed, pace(learner, setting))


def pace(learner: BlackBox, setting: Setting) -> float:
    """The work of one round, as a power of 2. No clock is read, so that a search repeats."""
    with watched(None, 0, lambda _: None):
        if compiled_loop(setting.player(learner.factory, COUNTED_ROUNDS, 0)):
            return COMPILED
    turns = Phases("each row in turn", setting, np.eye(setting.move_size))
    face(learner, turns, COUNTED_ROUNDS, 0)  # A first run may import and compile.
    lines = _lines_run(lambda: face(learner, turns, COUNTED_ROUNDS, 0))
    return float(2 ** ceil(log2(max(lines / (OVERHEAD + COUNTED_ROUNDS) / USUAL_ROUND, 1))))


def _lines_run(call: Callable[[], object]) -> int:
    lines, earlier = 0, sys.gettrace()

    def count(_: object, event: str, __: object) -> Any:
        nonlocal lines
        lines += event == "line"
        return count

    sys.settrace(count)
    try:
        call()
    finally:
        sys.settrace(earlier)
    return lines


def _profile(history: History) -> Floats:
    return np.asarray(history.moves.T @ history.strategies / len(history.moves))


def _in_phases(moves: Floats) -> tuple[Floats, tuple[int, ...]]:
    """The moves without their repetitions, and how long each lasts."""
    firsts = np.flatnonzero(np.append(True, (moves[1:] != moves[:-1]).any(axis=1)))
    return moves[firsts], tuple(np.diff(firsts, append=len(moves)).tolist())
