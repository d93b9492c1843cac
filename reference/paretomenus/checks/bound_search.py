"""The search for the run that comes nearest to a declared bound, or goes farthest past it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from math import inf, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from paretomenus.blackbox.adversaries import Adversary, Given, Schedule
from paretomenus.blackbox.protocol import first_scripts
from paretomenus.blackbox.runs import mean_history, runs
from paretomenus.blackbox.search import NEARBY, search
from paretomenus.blackbox.starts import families, tight, wins, with_actions
from paretomenus.blackbox.workers import Workers
from paretomenus.checks.adapters import conversion
from paretomenus.checks.bounds import Bound
from paretomenus.checks.measures import CLAIMS, NO_PROFILE_SWAP_REGRET, excess, total_regret
from paretomenus.checks.tournament import Contestant, Tournament
from paretomenus.checks.trends import Mean
from paretomenus.games.rewards import learner_unit
from paretomenus.playing.history import History
from paretomenus.trees.spaces import Simplex

SHORT, MIDDLE, LONG = 64, 256, 1024
SEARCH_RUNS = 80
CARRIED = 3
MOST_ACTIONS = 100
SIZES = (2, 4, 8, 16, 32, 64, MOST_ACTIONS)
"""The numbers of actions over which a free constant is followed."""
WIDE_HORIZON = 4096
LONGEST, LONGEST_WITH_CONSTANT = 4**7, 4**8
"""The search goes past these only for a horizon that is asked for."""
CONFIRMING_RUNS, STANDARD_ERRORS = 32, 4
GROWTH = 1.02
"""A constant grows if each of its last steps multiplies it by this much, besides its error."""
POWER_GROWTH = 0.1
"""If it grows at least like T to this power at each of its last steps, no constant will do."""


class Reached(NamedTuple):
    """A ratio of regret to bound, or a least constant, and where it was reached."""

    ratio: Mean
    adversary: Adversary
    horizon: int

    @property
    def rank(self) -> float:
        """A mean less its error, so that the luckiest of many does not lead."""
        return self.ratio.value - self.ratio.error

    @property
    def is_above(self) -> bool:
        return self.ratio.value - STANDARD_ERRORS * self.ratio.error > 1

    def __str__(self) -> str:
        digits = 7 if abs(self.ratio.value - 1) < 0.005 else 3  # The side of 1 must show.
        ratio = f"{self.ratio.value:.{digits}g}" + (
            f" ± {self.ratio.error:.1g}" if self.ratio.error else ""
        )
        return f"{ratio}, at T = {self.horizon:,} against {self.adversary}"


@dataclass(frozen=True)
class Ratios:
    """How one learner's regret stands to one bound, as each worker measures it."""

    contestant: Contestant
    claim: str
    bound: Bound

    def reached(self, adversary: Adversary, horizon: int, seeds: range | None = None) -> Reached:
        seeds = seeds or self.contestant.seeds(horizon)
        played = runs(self.contestant.learner, adversary, horizon, seeds)
        return self.of(adversary, [history for _, history in played])

    def confirmed(self, lucky: Reached) -> Reached:
        """The greatest of many means is lucky, so it is taken again over fresh seeds."""
        seeds = range(fresh := self.contestant.seeds(2**40).stop, fresh + CONFIRMING_RUNS)
        return self.reached(lucky.adversary, lucky.horizon, seeds)

    def of(self, adversary: Adversary, histories: Sequence[History]) -> Reached:
        """For a randomised learner, the mean over runs, each with the best deviation of the others.

        A run's own best deviation would count its luck, which a bound on the expectation does not.
        Regret is taken where an excess is, unless the bound depends on the rounds after that.
        """
        learner, deviations = self.contestant.learner, str(CLAIMS[self.claim].deviations)
        horizon, units = len(histories[0].payoffs), conversion(learner.factory)
        ratios = list[float]()
        for first, half in enumerate(filter(None, (histories[::2], histories[1::2]))):
            others = mean_history(histories[1 - first :: 2] or histories)
            if self.claim == NO_PROFILE_SWAP_REGRET:  # It is that of the average play.
                gains = [total_regret(others, self.claim)] * len(half)
            else:
                end = horizon
                if not self.bound.needs_history:
                    end = excess(others, self.claim, horizon, learner.randomised).rounds
                paid, played = others.payoffs[:end], others.strategies[:end]
                best = replace(others, payoffs=paid, strategies=played).best_deviation(deviations)
                advantages = paid @ best.matrix - paid
                gains = [float(np.vdot(advantages, each.strategies[:end])) for each in half]
            ratios += map(partial(self.bound.ratio, conversion=units), gains, half)
        return Reached(_mean_of(ratios), adversary, horizon)

    def unit(self) -> float:
        return abs(conversion(self.contestant.learner.factory)[1])

    def searched(self, start: Adversary, horizon: int, spread: float, seed: int) -> Reached:
        def score(adversary: Adversary) -> float:
            return self.reached(adversary, horizon).ratio.value

        count = SEARCH_RUNS if spread == 1 else SEARCH_RUNS // 4
        return self.reached(search(score, start, count, seed, spread)[0], horizon)


@dataclass(frozen=True)
class BoundFinding:
    """The greatest ratio of regret to bound, or the least C that covers every run."""

    bound: Bound
    greatest: Reached
    by_horizon: dict[int, Mean]
    by_actions: dict[int, Mean]
    """With a free constant, at one horizon."""
    refuting: Reached | None
    """A run, or a mean of runs, that the bound cannot cover."""
    unit: float
    """One of our payoffs, in the learner's own units."""
    reward: Fraction | None = None
    """For a learner that is checked in one game: a reward of 1, in that game's payoffs."""

    def per_round(self, horizon: int) -> float | None:
        """The bound as an excess, for as many actions as where the ratio is greatest."""
        if self.bound.needs_history:
            return None
        (constant, _), adversary, _ = self.greatest
        return self.bound.at(adversary.setting.space.size, horizon, constant) / horizon / self.unit

    @property
    def grows_with_horizon(self) -> bool:
        return _grows(self.by_horizon)

    @property
    def grows_with_actions(self) -> bool:
        return _grows(self.by_actions)

    @property
    def is_doubtful(self) -> bool:
        """A constant that grows with n is no fault of a formula that leaves n out."""
        with_actions_too = self.grows_with_actions and "n" in self.bound.names
        return self.bound.has_free_constant and (self.grows_with_horizon or with_actions_too)

    def as_json(self) -> dict[str, object]:
        (value, error), adversary, horizon = self.greatest
        record: dict[str, object] = {
            "constant" if self.bound.has_free_constant else "ratio": value,
            "error": error,
            "horizon": horizon,
            "n_actions": adversary.setting.space.size,
            "adversary": adversary.name,
            "by_horizon": {h: mean.value for h, mean in self.by_horizon.items()},
            "reward": self.reward,
        }
        if self.bound.has_free_constant:
            record["by_actions"] = {n: mean.value for n, mean in self.by_actions.items()}
            record["grows_with_T"] = self.grows_with_horizon
            record["grows_with_n"] = self.grows_with_actions if self.by_actions else None
        return record

    def __str__(self) -> str:
        parts: list[str | None] = [f"the greatest ratio of regret to bound is {self.greatest}"]
        if self.bound.has_free_constant:
            courses = _course("T", self.by_horizon), _course("n", self.by_actions)
            parts = [f"C must be at least {self.greatest}", *courses]
        if self.reward not in (None, 0, 1):
            parts.append(
                "regret and bound are in rewards, which lie in [-1, 1]: multiply both by "
                f"{self.reward} for the game's own payoffs"
            )
        return "; ".join(filter(None, parts))


def _grows(course: dict[int, Mean], factor: float = GROWTH) -> bool:
    recent = list(course.values())[-3:]
    return len(recent) == 3 and all(
        now.value - now.error > factor * max(0, before.value) + before.error
        for before, now in pairwise(recent)
    )


def _course(variable: str, course: dict[int, Mean]) -> str | None:
    if len(shown := list(course)[-3:]) < 3:
        return None
    values = " → ".join(f"{course[place].value:.3g}" for place in shown)
    verb = "grows" if _grows(course) else "does not grow"
    return f"it {verb} with {variable} ({values} for {variable} = {shown[0]:,} to {shown[-1]:,})"


def search_bound(tournament: Tournament, ratios: Ratios, asked: int | None) -> BoundFinding:
    """Try the constructions, search the families, and carry the best up to the horizon `asked`."""
    contestant, workers, settings = tournament.contestant, tournament.workers, tournament.settings
    bound, found = ratios.bound, list[Reached]()
    longest = LONGEST_WITH_CONSTANT if bound.has_free_constant else LONGEST
    horizons = [SHORT, *(h for h in tournament.ladder if h <= longest)]
    long = max(h for h in horizons if h <= LONG)

    def measure(pairs: Iterable[tuple[Adversary, int]]) -> list[Reached]:
        return workers.map([partial(ratios.reached, *pair) for pair in pairs], "testing the bound")

    def leaders(horizon: int) -> list[Adversary]:
        ranked = sorted((r for r in found if r.horizon == horizon), key=lambda r: -r.ratio.value)
        return [reached.adversary for reached in ranked[:CARRIED]]

    starts = [start for setting in settings for start in families(setting)]
    calls = [partial(ratios.searched, s, MIDDLE, 1, contestant.seed) for s in starts]
    found += workers.map(calls, "searching the bound")
    everyone = [*tournament.known, *tournament.given, *(reached.adversary for reached in found)]
    found += measure(product(everyone, [h for h in horizons if h <= LONG]))
    tunable = [adversary for adversary in leaders(long) if not isinstance(adversary, Given)]
    calls = [partial(ratios.searched, a, long, NEARBY, contestant.seed) for a in tunable]
    found += workers.map(calls, "searching the bound")
    for below, horizon in pairwise(h for h in horizons if h >= long):
        found += measure(product(leaders(below), [horizon]))
    scripts = [script for setting in settings for script in first_scripts(setting, contestant.seed)]
    found += measure((Schedule("a first run", s.setting, s.moves), s.horizon) for s in scripts)
    by_horizon = {h: max(r.ratio for r in found if r.horizon == h) for h in horizons}

    by_actions = {}
    if isinstance(settings[0].space, Simplex) and not settings[0].game:
        every_even = range(4, MOST_ACTIONS + 1, 2)
        found += measure((tight(settings[0], n), min(long, 2 * MIDDLE)) for n in every_even)
        wide = min(horizons[-1], WIDE_HORIZON if bound.has_free_constant else LONG)
        for n in SIZES:
            found += (here := measure(product(_with_many_actions(tournament, n), [wide])))
            by_actions[n] = max(reached.ratio for reached in here)

    counted, later = sorted(found, key=lambda reached: -reached.rank), list[Reached]()
    if contestant.learner.varies:
        later = [r for r in counted if r.horizon > WIDE_HORIZON]
        again = [r for r in counted if r.horizon <= WIDE_HORIZON][:CARRIED]
        counted = workers.map([partial(ratios.confirmed, r) for r in again], "testing the bound")
    finding = replace(finding_of(counted, ratios, tournament), by_horizon=by_horizon)
    if bound.has_free_constant:
        unbounded = horizons[-1] >= LONGEST and _grows(by_horizon, 4**POWER_GROWTH)
        refuting = finding.greatest if unbounded else None
        finding = replace(finding, by_actions=by_actions, refuting=refuting)
    finding = counting(later, finding, ratios, workers)
    for below, horizon in pairwise(tournament.ladder):
        if asked and horizon > longest and not finding.refuting:
            found += (here := measure(product(leaders(below), [horizon])))
            finding = counting(here, finding, ratios, workers)
    return finding


def finding_of(found: Sequence[Reached], ratios: Ratios, tournament: Tournament) -> BoundFinding:
    """What these runs show by themselves."""
    unit = tournament.workers.call(ratios.unit, "testing the bound")
    reward = learner_unit(game).scale if (game := tournament.settings[0].game) else None
    greatest = max(found, key=lambda reached: reached.ratio.value)
    return BoundFinding(ratios.bound, greatest, {}, {}, _shortest_above(found), unit, reward)


def counting(
    more: Sequence[Reached], finding: BoundFinding, ratios: Ratios, workers: Workers
) -> BoundFinding:
    """The finding, with more runs counted. A mean counts once fresh seeds have confirmed it.

    The growth of a free constant stays that of the search, which treats each horizon alike.
    """
    best = {r.horizon: r for r in sorted(more, key=lambda r: (r.horizon, r.rank))}
    for horizon, reached in best.items():
        is_free, greatest = finding.bound.has_free_constant, finding.greatest
        if ratios.contestant.learner.varies:
            level = (greatest.ratio.value if horizon <= WIDE_HORIZON else inf) if is_free else 1
            if finding.refuting or reached.rank <= level:
                continue
            reached = workers.call(partial(ratios.confirmed, reached), "testing the bound")
        finding = replace(finding, greatest=max(greatest, reached, key=lambda r: r.ratio.value))
        if not is_free:
            most = max(reached.ratio, finding.by_horizon.get(horizon, reached.ratio))
            by_horizon = dict(sorted((finding.by_horizon | {horizon: most}).items()))
            refuting = finding.refuting or _shortest_above([reached])
            finding = replace(finding, by_horizon=by_horizon, refuting=refuting)
    return finding


def _shortest_above(found: Iterable[Reached]) -> Reached | None:
    above = (reached for reached in found if reached.is_above)
    return min(above, key=lambda r: (r.horizon, r.adversary.moves.size), default=None)


def _with_many_actions(tournament: Tournament, n: int) -> Iterator[Adversary]:
    setting = with_actions(tournament.settings[0], n)
    signs = np.random.default_rng(n).choice([-1.0, 1], (SHORT, n))
    yield tight(setting, n)
    yield Schedule("each action wins in turn", setting, wins(n), tuple(range(n, 2 * n)))
    yield Schedule("one action always wins", setting, wins(n)[-1:])
    yield Schedule("phases of random signs", setting, signs)


def _mean_of(values: Sequence[float]) -> Mean:
    return Mean(fmean(values), stdev(values) / sqrt(len(values)) if len(values) > 1 else 0.0)
