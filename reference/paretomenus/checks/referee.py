"""Workers that hold every run against the declared bounds, whatever the run was made for."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import TypeVar

from paretomenus.blackbox.adversaries import Adversary
from paretomenus.blackbox.runs import onlookers
from paretomenus.blackbox.workers import Workers
from paretomenus.checks.bound_search import Ratios, Reached
from paretomenus.playing.history import History
from paretomenus.support.errors import OutOfTimeError

Result = TypeVar("Result")


class RefereedWorkers(Workers):
    referees: Sequence[Ratios] = ()
    """One for each bound."""

    @cached_property
    def seen(self) -> dict[str, list[Reached]]:
        """By claim: each call's greatest ratio at each horizon."""
        return defaultdict(list)

    def map(self, calls: Sequence[Callable[[], Result]], label: str) -> list[Result]:
        answers = super().map([partial(_refereed, self.referees, call) for call in calls], label)
        for _, greatest in answers:
            for (claim, _horizon), reached in greatest.items():
                self.seen[claim].append(reached)
        return [result for result, _ in answers]

    @contextmanager
    def beside(self, call: Callable[[], object], label: str) -> Iterator[Callable[[], bool]]:
        """A process apart has no referee. So where there is a bound, the call comes afterwards."""

        def afterwards() -> bool:
            with suppress(OutOfTimeError):
                self.call(call, label)
                return True
            return False

        if self.referees:
            yield afterwards
        else:
            with super().beside(call, label) as ended_in_time:
                yield ended_in_time


def _refereed(
    referees: Sequence[Ratios], call: Callable[[], Result]
) -> tuple[Result, dict[tuple[str, int], Reached]]:
    greatest: dict[tuple[str, int], Reached] = {}

    def note(adversary: Adversary, histories: Sequence[History]) -> None:
        for ratios in referees if adversary.setting.space.size > 1 else ():
            reached = ratios.of(adversary, histories)
            key = ratios.claim, reached.horizon
            greatest[key] = max(greatest.get(key, reached), reached, key=lambda each: each.rank)

    onlookers.append(note)
    try:
        return call(), greatest
    finally:
        onlookers.remove(note)
