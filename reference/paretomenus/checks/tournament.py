"""The search for each claim's worst adversary, and the record of every excess that it measured.

Families are searched at short horizons. The adversaries that look most dangerous are then carried
up a ladder of horizons, and tuned again on the way.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import sqrt
from statistics import pstdev
from typing import NamedTuple, TypeAlias

import numpy as np

from paretomenus.blackbox.adversaries import Adversary, Given, Punisher, Schedule
from paretomenus.blackbox.runs import BlackBox, face, mean_history, runs, show_onlookers
from paretomenus.blackbox.search import NEARBY, search
from paretomenus.blackbox.starts import always_carried, constructions, families
from paretomenus.blackbox.workers import Workers
from paretomenus.checks.measures import MEAN_BASED, claims_in, excess
from paretomenus.checks.trends import NEGLIGIBLE, Mean, Trend
from paretomenus.playing.history import History
from paretomenus.playing.setting import Setting
from paretomenus.trees.strategies import continuation_values

SEARCH_HORIZONS = 128, 512
SEARCH_RUNS = 90
"""For each family, in a first search."""
TUNING_RUNS = {1024: 20, 4096: 10}
"""For each adversary that is tuned again, by horizon."""
CARRIED = {4096: 7, 16384: 4}
"""How many of the most dangerous adversaries go on to each horizon. Two go on to longer ones."""
EVERYONE_UP_TO = 1024
REPEATS = {4096: 3, 16384: 3}
"""The runs of a randomised learner at each horizon. The others get two."""
PRECISION, MOST_REPEATS = 0.35, 3
"""While an error is above this share of its excess, the runs are repeated, at most so often."""
SEEDS_APART = 1000
NARROW = 0.06
"""A sound learner may ignore a gap this narrow, between what two actions pay, for a long time."""
TUNED = ", tuned"
STEEPEST_RISE = 1.5
LINGERING, FLAT_SHARE, MOST_FLAT = 0.4, 0.85, 8
"""Among the trends that pass `is_telling`, one is carried on if two more steps would leave it over
`LINGERING` of its excess. Up to `MOST_FLAT` are carried on if they would keep `FLAT_SHARE`."""


class Entry(NamedTuple):
    """An adversary, and which rounds count."""

    adversary: Adversary
    second_half: bool = False
    """The second half of a run leaves out the first cost of learning."""

    def __str__(self) -> str:
        whole = str(self.adversary)
        return whole.removesuffix(")") + ", second half)" if self.second_half else whole


Measured: TypeAlias = dict[tuple[str, bool], Mean]
"""By claim, and by whether only the second half counts."""


@dataclass(frozen=True)
class Contestant:
    """The learner, as each worker measures it."""

    learner: BlackBox
    seed: int

    def seeds(self, horizon: int) -> range:
        """Each horizon has seeds of its own, and a search has yet another."""
        first = SEEDS_APART * self.seed + 16 * horizon.bit_length()
        return range(first, first + REPEATS.get(horizon, 2))

    def measure(self, adversary: Adversary, horizon: int, claims: Sequence[str]) -> Measured:
        """A randomised learner meets the same moves again while one of `claims` is in doubt."""
        seeds, histories = self.seeds(horizon), list[History]()
        usual, plain = len(seeds), sqrt(adversary.setting.space.size / horizon)
        for _, history in runs(
            self.learner, adversary, horizon, range(seeds.start, seeds.start + MOST_REPEATS * usual)
        ):
            histories.append(history)
            if self.learner.varies and len(histories) % usual:
                continue
            found = {
                (claim, half): self._mean(histories, claim, horizon // 2 if half else 0)
                for claim in claims_in(adversary.setting)
                for half in ((False, True) if is_steady(adversary) else (False,))
            }
            wanted = [found[claim, False] for claim in claims]
            if all(error <= max(plain, PRECISION * value) for value, error in wanted):
                break
        if self.learner.varies:
            show_onlookers(adversary, histories)
        return found

    def _mean(self, histories: Sequence[History], claim: str, skip: int) -> Mean:
        """The excess of the average play, and its error by the jackknife.

        The average of the runs' own excesses would not do: a sound bandit's has a long tail.
        """

        def of(some: Sequence[History]) -> float:
            horizon, randomised = len(some[0].payoffs), self.learner.randomised
            return excess(mean_history(some), claim, horizon, randomised, skip).value

        if (count := len(histories)) == 1:
            return Mean(of(histories))
        without = [of([*histories[:k], *histories[k + 1 :]]) for k in range(count)]
        return Mean(of(histories), pstdev(without) * sqrt(count - 1))

    def excess(self, claim: str, horizon: int, adversary: Adversary) -> float:
        history = face(self.learner, adversary, horizon, SEEDS_APART * self.seed)
        return excess(history, claim, horizon, self.learner.randomised).value

    def lasting_excess(self, claim: str, adversary: Adversary) -> float:
        """The excess at a short horizon, less half of its fall from a shorter one."""
        before, now = (self.excess(claim, horizon, adversary) for horizon in SEARCH_HORIZONS)
        return now - max(0.0, before - now) / 2

    def search(self, claim: str, family: Adversary, count: int, seed: int) -> Adversary:
        return search(partial(self.lasting_excess, claim), family, count, seed)[0]

    def tune(self, claim: str, horizon: int, start: Adversary, count: int) -> Adversary | None:
        """A better adversary near `start`, if one is found."""
        score = partial(self.excess, claim, horizon)
        best = search(score, start, count, self.seed + horizon, NEARBY)[0]
        if abs(best.parameters - start.parameters).max() < NEGLIGIBLE:
            return None
        return replace(best, name=start.name.removesuffix(TUNED) + TUNED)


def is_steady(adversary: Adversary) -> bool:
    """Whether it does the same all along, whatever the horizon."""
    if isinstance(adversary, Schedule):
        return len(adversary.moves) == 1 or (adversary.power == 0 and not adversary.ending)
    return False


class Tournament:
    """Every excess measured so far."""

    def __init__(
        self,
        contestant: Contestant,
        workers: Workers,
        settings: Sequence[Setting],
        ladder: Sequence[int],
        given: Sequence[Adversary] = (),
    ) -> None:
        self.contestant, self.workers, self.settings = contestant, workers, settings
        self.ladder, self.claims = ladder, claims_in(settings[0])
        self.known = [adversary for setting in settings for adversary in constructions(setting)]
        self.given = list(given)
        self.adversaries = [*self.known, *given]
        self.measured: dict[Adversary, dict[int, Measured]] = defaultdict(dict)
        self.reached = dict.fromkeys(self.claims, 0)
        """The longest horizon at which each claim's most dangerous adversaries have all run."""
        self.searches = dict.fromkeys(self.claims, 0)
        self._carried = dict.fromkeys(self.claims, 0)

    def run(self, adversaries: Iterable[Adversary], horizon: int, claims: Sequence[str]) -> None:
        """Measure them at this horizon, and at each shorter one, unless that has been done."""
        wanted = product(reversed(self.ladder), dict.fromkeys(adversaries))
        todo = [(a, h) for h, a in wanted if h <= horizon and h not in self.measured[a]]
        calls = [partial(self.contestant.measure, adversary, h, claims) for adversary, h in todo]
        results = self.workers.map(calls, f"horizon {horizon:,}")
        for (adversary, h), found in zip(todo, results, strict=True):
            self.measured[adversary][h] = found

    def search(self, claims: Sequence[str], effort: float) -> None:
        """Look through each family for each claim. The best of each joins the adversaries."""
        calls: list[Callable[[], Adversary]] = []
        for claim, setting in product(claims, self.settings):
            starts = families(setting)
            if self.contestant.learner.randomised:  # Only a sequence fixed in advance would count.
                starts = [start for start in starts if isinstance(start, Schedule)]
            for start in starts[:2] if claim == MEAN_BASED else starts:
                seed = self.contestant.seed * SEEDS_APART + len(self.adversaries) + len(calls)
                count = round(effort * SEARCH_RUNS / len(self.settings))
                calls.append(partial(self.contestant.search, claim, start, count, seed))
        self.adversaries += self.workers.map(calls, "searching")
        for claim in claims:
            self.searches[claim] += 1
            self._carried[claim] = 0

    def is_searched(self, claim: str) -> bool:
        """Whether the best of its last search have gone as far up as any adversary."""
        return self.searches[claim] > 0 and self._carried[claim] >= self.reached[claim]

    def climb(
        self, claims: Sequence[str], top: int, tuned: Sequence[str] = (), effort: float = 1
    ) -> None:
        """Carry the most dangerous adversaries of these claims up to the horizon `top`."""
        for below, horizon in zip([0, *self.ladder], self.ladder, strict=False):
            if horizon > top or not claims:
                return
            chosen = list(self.adversaries)
            if horizon > EVERYONE_UP_TO:
                count = CARRIED.get(horizon, 2)
                chosen = [*always_carried(self.known), *self.given]
                chosen += [a for claim in claims for a in self.threats(claim, below, count)]
            self.run(chosen, horizon, claims)
            # Tuning on one seed would only find a randomised learner's bad luck.
            lucky = self.contestant.learner.randomised and horizon > EVERYONE_UP_TO
            if horizon in TUNING_RUNS and horizon < top and not lucky:
                self._tune(tuned, horizon, round(effort * TUNING_RUNS[horizon]))
            for claim in claims:
                self.reached[claim] = max(self.reached[claim], horizon)
                self._carried[claim] = max(self._carried[claim], horizon)

    def _tune(self, claims: Sequence[str], horizon: int, count: int) -> None:
        calls = [
            partial(self.contestant.tune, claim, horizon, adversary, count)
            for claim in claims
            for adversary in self.threats(claim, horizon, 1 if claim == MEAN_BASED else 2, False)
            if not isinstance(adversary, Given)
            and (isinstance(adversary, Schedule) or not self.contestant.learner.randomised)
        ]
        better = list(filter(None, self.workers.map(calls, f"tuning at {horizon:,}")))
        self.run(better, horizon, claims)
        self.adversaries += better

    def trends(self, claim: str, horizon: int) -> dict[Entry, Trend]:
        """Those that reach this horizon, cut off there, the highest first."""
        trends = {
            Entry(adversary, half): Trend(
                {h: found[h][claim, half] for h in self.ladder if h <= horizon}
            )
            for adversary, found in self.measured.items()
            for half in (False, True)
            if (claim, half) in found.get(horizon, ())
        }
        return dict(sorted(trends.items(), key=lambda pair: -pair[1].last.assured))

    def worst(self, claim: str) -> Trend:
        """The worst excess found at each horizon that the claim's search has reached."""
        horizons = [horizon for horizon in self.ladder if horizon <= self.reached[claim]]
        return Trend({h: next(iter(self.trends(claim, h).values())).last for h in horizons})

    def is_telling(self, entry: Entry, claim: str, trend: Trend) -> bool:
        """Whether even a slow learner, if it is sound, would bring this trend down from the start.

        The adversary is steady or punishing, and the excess is more than its narrow gaps can
        explain. Such a trend shows a floor even far below the worst excess.
        """
        adversary = entry.adversary
        if adversary not in self.known or trend.is_negligible:
            return False
        if claim == MEAN_BASED:
            simple = is_steady(adversary) and len(adversary.moves) == 1
        else:
            simple = is_steady(adversary) or isinstance(adversary, Punisher)
        return simple and trend.last.value > 2 * _widest_narrow_gap(adversary)

    def threats(
        self, claim: str, horizon: int, count: int, telling: bool = True
    ) -> list[Adversary]:
        """Choose the adversaries to run at a longer horizon.

        They are the worst so far, those that would be the worst if their trends went on, and the
        simple ones (see `is_telling`) whose excess falls the least.
        """
        trends = self.trends(claim, horizon)
        whole = [entry for entry in trends if not entry.second_half]
        ranked = [whole[0], *sorted(whole, key=lambda entry: -_extrapolated(trends[entry]))]
        unlike: dict[str, Adversary] = {}  # Near copies of one adversary would crowd out the rest.
        for adversary, _ in ranked:
            kind = adversary.name.removesuffix(TUNED) if len(adversary.moves) > 1 else "constant"
            unlike.setdefault(kind, adversary)
        chosen = list(unlike.values())[:count]
        shares = {
            entry: min(FLAT_SHARE, _extrapolated(trend) / trend.last.assured)
            for entry, trend in trends.items()
            if telling and self.is_telling(entry, claim, trend)
        }
        lingering = sorted((e for e in shares if shares[e] > LINGERING), key=lambda e: -shares[e])
        flat = [entry.adversary for entry in lingering if shares[entry] == FLAT_SHARE]
        return chosen + [e.adversary for e in lingering[:1]] + list(dict.fromkeys(flat))[:MOST_FLAT]


def _widest_narrow_gap(adversary: Adversary) -> float:
    """Only a user's game can have any: the other constructions have wide gaps or none."""
    if not adversary.setting.game:
        return 0.0
    payoffs = adversary.setting.payoffs(adversary.moves)
    if isinstance(adversary, Schedule):
        payoffs = payoffs.mean(axis=0, keepdims=True)
    gaps = payoffs.max(axis=1, keepdims=True) - payoffs
    if game := adversary.setting.tree_game:
        problem, values = game.spaces[1].problem, continuation_values(game.spaces[1], payoffs.T)
        gaps = np.maximum.reduceat(values, problem.first[:-1])[problem.point_of[1:]] - values[1:]
    return float(gaps[gaps < NARROW].max())


def _extrapolated(trend: Trend) -> float:
    """The excess after two more fourfold steps in T, if each changes it as the last one did."""
    return trend.last.assured * min(4 ** trend.power(1), STEEPEST_RISE) ** 2
