"""Run the adversaries over growing horizons, keeping only those that still look dangerous."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from statistics import median

import numpy as np

from paretomenus.checks.adversaries import Adversary, Reactive, Schedule
from paretomenus.checks.measures import CLAIMS, MEAN_BASED, excesses
from paretomenus.checks.runs import Script, face, follow
from paretomenus.checks.subject import Subject
from paretomenus.checks.trends import Trend
from paretomenus.learners.protocol import Array
from paretomenus.support.parallel import in_parallel

REPEATS = 3
"""A randomised learner is judged by the median of this many runs."""
SEARCH_HORIZON, SEARCH_STEPS = 512, 20


@dataclass(frozen=True)
class Trial:
    """What every run shares."""

    subject: Subject
    seed: int
    deadline: float
    jobs: int | None

    def runs(self, adversary: Adversary, horizon: int) -> list[tuple[Script, Array]]:
        """The paper's optimizer fixes its sequence in advance, so against a randomised learner a
        reactive adversary only rehearses. Its moves then meet fresh seeds."""
        first = face(self.subject, adversary, horizon, self.seed * 8, self.deadline)
        if not self.subject.randomised:
            return [first]
        runs = [] if isinstance(adversary, Reactive) else [first]
        while len(runs) < REPEATS:
            script = replace(first[0], seed=self.seed * 8 + 1 + len(runs))
            runs.append((script, follow(self.subject, script, self.deadline)))
        return runs

    def measure(self, adversary: Adversary, horizon: int) -> dict[tuple[str, bool], float]:
        """The excess for each claim; against a steady adversary, that of the second half too."""
        runs = self.runs(adversary, horizon)
        found: dict[tuple[str, bool], float] = {}
        for late in (False, True)[: 1 + (isinstance(adversary, Schedule) and adversary.is_steady)]:
            each = [excesses(self.subject, *run, skip=late * horizon // 2) for run in runs]
            found |= {(c, late): median(excess[c].value for excess in each) for c in CLAIMS}
        return found

    def search(self, claim: str) -> Schedule:
        """Climb toward the schedule of four moves with the greatest excess."""
        random, game = np.random.default_rng([self.seed, CLAIMS.index(claim)]), self.subject.game
        n = game.n if game else 3

        def move() -> Array:
            return random.dirichlet([0.3] * game.m) if game else random.integers(-2, 3, n) / 2

        def excess(schedule: Schedule) -> float:
            run = face(self.subject, schedule, SEARCH_HORIZON, self.seed, self.deadline)
            return excesses(self.subject, *run)[claim].value

        moves, shares, most = np.array([move() for _ in range(4)]), np.ones(4), -1.0
        for _ in range(SEARCH_STEPS):
            new_moves, new_shares, k = moves.copy(), shares.copy(), random.integers(4)
            new_moves[k], new_shares[k] = move(), random.integers(1, 5)
            if (found := excess(Schedule("", n, new_moves, list(new_shares)))) > most:
                moves, shares, most = new_moves, new_shares, found
        return Schedule("a schedule found by search", n, moves, list(shares))


class Battery:
    """The trends so far."""

    def __init__(self, trial: Trial, adversaries: Sequence[Adversary]) -> None:
        self.trial, self.adversaries = trial, list(adversaries)
        self.trends: dict[str, dict[tuple[Adversary, bool], Trend]] = {c: {} for c in CLAIMS}

    def add_searched(self) -> None:
        self.adversaries += in_parallel(self.trial.search, CLAIMS, "searching", self.trial.jobs)

    def run(self, adversaries: Iterable[Adversary], horizon: int) -> None:
        chosen, noisy = list(dict.fromkeys(adversaries)), self.trial.subject.randomised
        work = partial(self.trial.measure, horizon=horizon)
        results = list(in_parallel(work, chosen, f"horizon {horizon:,}", self.trial.jobs))
        for adversary, found in zip(chosen, results, strict=True):
            for (claim, late), value in found.items():
                trend = Trend(adversary, late, noisy)
                self.trends[claim].setdefault((adversary, late), trend).values[horizon] = value

    def live(self, claim: str, horizon: int) -> list[Trend]:
        return [trend for trend in self.trends[claim].values() if trend.horizon == horizon]

    def threats(self, claim: str, horizon: int, count: int) -> list[Adversary]:
        """The largest excess and the worst outlooks, and beside them the likeliest floors."""
        live = sorted(self.live(claim, horizon), key=attrgetter("outlook"), reverse=True)
        ranked = [max(live, key=attrgetter("last")), *live]
        chosen = list(dict.fromkeys(trend.adversary for trend in ranked))[:count]
        floors = [t for t in live if shows_floors(t, claim) and not t.is_negligible]
        for late in (False, True):
            flat = [t for t in floors if t.late == late and t.outlook > 0.4 * t.last]
            flat.sort(key=lambda trend: -min(trend.outlook / trend.last, 0.9))
            chosen += [trend.adversary for trend in flat[:1]]
        return chosen

    def judge(self, claim: str, horizon: int, steps: int) -> tuple[str, Trend]:
        """The verdict, and the trend that it rests on. To fail, a trend stalls for `steps`."""
        live = sorted(self.live(claim, horizon), key=attrgetter("last"), reverse=True)
        worst = live[0]
        # A slow learner has yet to notice small gaps, so a small excess may stall harmlessly.
        telling = [
            trend
            for trend in live
            if not trend.is_negligible
            and (shows_floors(trend, claim) or trend.last >= 0.6 * worst.last)
        ]
        if stalled := [trend for trend in telling if trend.stalls(steps)]:
            scripted = [t for t in stalled if isinstance(t.adversary, Schedule)]
            return "fails", (scripted or stalled)[0]
        if doubtful := [trend for trend in telling if not trend.falls]:
            return "inconclusive", doubtful[0]
        return "passes", worst

    def envelope(self, claim: str) -> dict[int, Trend]:
        """The worst trend at each horizon."""
        trends = self.trends[claim].values()
        horizons = sorted({horizon for trend in trends for horizon in trend.values})
        return {h: max(trends, key=lambda trend: trend.values.get(h, -1)) for h in horizons}


def shows_floors(trend: Trend, claim: str) -> bool:
    """Whether a sound learner, however slow, lets this trend fall from the start."""
    adversary = trend.adversary
    quick = adversary.power == 0 if isinstance(adversary, Schedule) else adversary.patience is None
    return trend.late or (quick and claim != MEAN_BASED)
