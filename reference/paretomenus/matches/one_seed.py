"""One seed of a match. All of this runs in a child process."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from operator import sub
from time import time
from typing import NamedTuple

import numpy as np

from paretomenus.blackbox import child
from paretomenus.blackbox.runs import Company, watched
from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.regret import RegretMeter
from paretomenus.equilibria.gaps import nash_gap
from paretomenus.equilibria.joint_play import JointPlay, product_distribution
from paretomenus.equilibria.stopping import Checkpoint, Reason, checkpoint_rounds
from paretomenus.games.sequence_form import SequenceForm
from paretomenus.learners.protocol import Learner
from paretomenus.matches.results import Reading, Sample, SeededRun, Stretch
from paretomenus.matches.seats import Entrant, seat_all, spawned_seeds
from paretomenus.support.arrays import Floats
from paretomenus.trees.mixtures import Play

GOLDEN_RATIO = (1 + 5**0.5) / 2
MAX_SAMPLES = 1024
MAX_SAMPLED_NUMBERS = 500_000
CHECKPOINTS_IN_A_TENTH = 5
"""The last tenth of a run never holds as many checkpoints as this."""


@dataclass(frozen=True)
class Fixture:
    """What all the seeds of a match have in common."""

    form: SequenceForm
    entrants: Sequence[Entrant]
    measured: Sequence[str]
    """Sets of deviations. The first is the one whose gap counts."""
    horizon: int
    gap: float | None
    deadline: float
    """By the wall clock, which processes share."""
    keep_history: bool


def seat_name(form: SequenceForm, player: int, learner: str) -> str:
    """Such as "player 2 (Receiver, mine.py:A)"."""
    own = form.players[player]
    titles = [learner] if own.lower() in ("", f"player {player + 1}") else [own, learner]
    return f"player {player + 1} ({', '.join(titles)})"


def play_seed(fixture: Fixture, seed: int, is_first: bool) -> SeededRun | None:
    """Fresh learners play to the horizon, the gap or the deadline. None if time is already up."""
    if time() >= fixture.deadline and not is_first:
        return None
    form, names = fixture.form, tuple(entrant.learner.name for entrant in fixture.entrants)
    meters = {
        name: [RegretMeter(deviations_named(name, problem)) for problem in form.problems]
        for name in fixture.measured
    }
    sets = [meter.deviations for meter in meters[fixture.measured[0]]]
    *player_seeds, shared_seed = spawned_seeds(seed, len(names) + 1)
    company = Company([f"{seat_name(form, *seat)}, seed {seed}" for seat in enumerate(names)])
    with watched(company, shared_seed, lambda _: None):
        learners = seat_all(form, fixture.entrants, sets, fixture.horizon, player_seeds)
        play = _WatchedPlay(form, learners, list(meters.values()), fixture.keep_history, is_first)
        stopped_by = play.pursue(fixture)
    average, recent, last = play.stretches()
    return SeededRun(
        checkpoints=tuple(Checkpoint(each.round, each.gap) for each in play.readings),
        stopped_by=stopped_by,
        players=fixture.form.players,
        payoffs=average.payoffs,
        seconds=play.seconds,
        gaps=play.gaps,
        algorithms=names,
        covers=tuple(own.covers for own in sets),
        joint=average.joint,
        history=tuple(play.history),
        seed=seed,
        player_seeds=tuple(player_seeds),
        regrets={
            name: tuple(gap * play.rounds for gap in play.gaps_by(own))
            for name, own in meters.items()
        },
        average=average,
        recent=recent,
        last=last,
        readings=tuple(play.readings),
        samples=tuple(play.samples),
    )


class _Totals(NamedTuple):
    """Sums over the first so many rounds."""

    rounds: int
    earned: Floats
    strategies: Floats
    joint: Floats

    def since(self, start: "_Totals") -> "_Totals":
        return _Totals(*map(sub, self, start))


class _WatchedPlay(JointPlay):
    """Joint play that also follows the strategies themselves, and more sets of deviations."""

    def __init__(
        self,
        form: SequenceForm,
        learners: Sequence[Learner],
        meters: Sequence[Sequence[RegretMeter]],
        keep_history: bool,
        keep_samples: bool,
    ) -> None:
        super().__init__(form, learners, meters[0], keep_history)
        self._more_meters, self._strategies = meters[1:], np.zeros(form.starts[-1])
        self._earlier = deque([self._totals()], CHECKPOINTS_IN_A_TENTH)
        self._sampled_share = 1.0 if keep_samples else 0.0
        self._room = max(16, min(MAX_SAMPLES, MAX_SAMPLED_NUMBERS // len(self._strategies)))
        self.readings: list[Reading] = []
        self.samples: list[Sample] = []

    def pursue(self, fixture: Fixture) -> Reason:
        horizon = fixture.horizon
        clock = _rounds_until(fixture.deadline, horizon)
        for rounds in sorted({*checkpoint_rounds(horizon), _before_last_tenth(horizon)} - {0}):
            before = self.rounds
            self.play(islice(clock, rounds - before))
            if rounds == 1:
                self.seconds = 0.0  # The first round compiles.
            if self.rounds > before:
                self._take_reading()
            if fixture.gap is not None and self.readings[-1].gap <= fixture.gap:
                return "gap"
            if self.rounds < rounds:
                return "time"
        return "rounds"

    def record(self, plays: list[Play], means: list[Floats], rewards: list[Floats]) -> None:
        super().record(plays, means, rewards)
        for meters in self._more_meters:
            for meter, play, own in zip(meters, plays, rewards, strict=True):
                meter.record(play, own)
        self._last = means
        self._strategies += np.concatenate(means)
        if self._is_sampled(self.rounds):
            self.samples.append(Sample(self.rounds, *map(self._shown, (means, self._averages()))))
            if len(self.samples) > self._room:
                self._sampled_share /= 2
                self.samples = [each for each in self.samples if self._is_sampled(each.round)]

    def _is_sampled(self, round_number: int) -> bool:
        """The spacing is nearly even. Were it quite even, a short cycle could look like rest."""
        return (round_number - 1) * GOLDEN_RATIO % 1 < self._sampled_share

    def stretches(self) -> tuple[Stretch, Stretch, Stretch]:
        """All the rounds, about the last tenth of them, and the last alone."""
        form, now, last = self.form, self._totals(), self._last
        start = max(
            (each for each in self._earlier if each.rounds <= _before_last_tenth(now.rounds)),
            key=lambda each: each.rounds,
        )
        earned = np.array([form.reward_vector(player, last) @ x for player, x in enumerate(last)])
        joint = product_distribution(last) if form.is_normal_form else self.joint
        final = _Totals(1, earned, np.concatenate(last), joint)
        return self._stretch(now), self._stretch(now.since(start)), self._stretch(final)

    def _stretch(self, totals: _Totals) -> Stretch:
        form, rounds = self.form, totals.rounds
        strategies = np.split(totals.strategies / rounds, form.starts[1:-1])
        return Stretch(
            self.rounds - rounds + 1,
            form.in_game_units(totals.earned / rounds),
            self._shown(strategies),
            nash_gap(form, strategies),
            totals.joint / rounds if form.is_normal_form else None,
        )

    def _take_reading(self) -> None:
        payoffs = self.form.in_game_units(self.earned / self.rounds)
        nash_gaps = nash_gap(self.form, self._averages()), nash_gap(self.form, self._last)
        self.readings.append(Reading(self.rounds, max(self.gaps), payoffs, *nash_gaps))
        self._earlier.append(self._totals())

    def _totals(self) -> _Totals:
        return _Totals(self.rounds, self.earned.copy(), self._strategies.copy(), self.joint.copy())

    def _averages(self) -> list[Floats]:
        averages = self._strategies / self.rounds
        return [averages[start:stop] for start, stop in pairwise(self.form.starts)]

    def _shown(self, strategies: Sequence[Floats]) -> tuple[Floats, ...]:
        return tuple(x[1:] if self.form.is_normal_form else x for x in strategies)


def _before_last_tenth(rounds: int) -> int:
    return rounds - max(1, rounds // 10)


def _rounds_until(deadline: float, horizon: int) -> Iterator[int]:
    """The first round, and then others while one more as long as the last would end in time."""
    began = time()
    for t in child.logged_rounds(horizon):
        now = time()
        if t and now + (now - began if t > 1 else 0) >= deadline:  # The first round compiles.
            return
        began = now
        yield t
