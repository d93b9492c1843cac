"""When an iterative method stops: after some rounds, at a measured gap, or when time is up."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf
from numbers import Integral, Real
from time import monotonic
from typing import Literal, NamedTuple, TypeAlias

from tqdm import tqdm

from paretomenus.games.sequence_form import SequenceForm
from paretomenus.support.budget import Budget
from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.support.notebook import Displayed
from paretomenus.trees.problem import about

DEFAULT_ROUNDS = 1000
DEFAULT_SECONDS = 120
MAX_STEPS = 10**13
"""Rounds times the size of a round. So many take about a day."""
RESOLUTION = 1e-13
"""The least gap that floats can measure, as a share of the payoffs' scale."""


Reason: TypeAlias = Literal["gap", "rounds", "time"]


class Checkpoint(NamedTuple):
    round: int
    gap: float


@dataclass(frozen=True, repr=False)
class Run(Displayed):
    """What an iterative method did. Gaps are in the game's units."""

    checkpoints: tuple[Checkpoint, ...]
    """The gap as it went: at about 40 rounds in each power of ten, and at the last."""
    stopped_by: Reason
    players: tuple[str, ...]
    payoffs: tuple[float, ...]
    seconds: float
    """The time of the iterations alone: no loading, compiling or measuring."""

    @property
    def rounds(self) -> int:
        return self.checkpoints[-1].round

    @property
    def gap(self) -> float:
        return self.checkpoints[-1].gap

    def __repr__(self) -> str:
        payoffs = ", ".join(f"{payoff:.6g}" for payoff in self.payoffs)
        return f"<gap {self.gap:.3g} after {self.rounds} rounds; payoffs {payoffs}>"


@dataclass(frozen=True)
class Goal:
    """Whichever comes first. Time is limited by default, unless the rounds are."""

    rounds: int | None = None
    gap: float | None = None
    time_limit: float | None = None
    began: float = field(default_factory=monotonic, compare=False)
    """Setting up counts against the time limit."""

    def __post_init__(self) -> None:
        if self.rounds is not None and not (isinstance(self.rounds, Integral) and self.rounds > 0):
            raise InputError(f"rounds must be a whole number from 1 up, not {self.rounds!r}")
        require_positive("gap", self.gap)
        require_positive("time limit", self.time_limit)

    @property
    def horizon(self) -> int | None:
        return DEFAULT_ROUNDS if self == Goal() else self.rounds

    def budget(self) -> Budget:
        return Budget(self.time_limit or (inf if self.rounds else DEFAULT_SECONDS), self.began)

    def require_within_reach(self, form: SequenceForm, round_size: int) -> None:
        scale = max(unit.scale for unit in form.units)
        if any(abs(unit.origin) + unit.scale > 1e300 for unit in form.units) or 0 < scale < 1e-300:
            raise TooLargeError("the payoffs lie beyond the range of floats; `solve` is exact")
        if self.gap is not None and self.gap < RESOLUTION * scale:
            raise TooLargeError(
                f"with payoffs of size {float(scale):.3g}, floats cannot measure a gap below "
                f"{RESOLUTION * scale:.3g}; ask for a larger one, or use `solve`, which is exact"
            )
        may_stop_early = self.gap is not None or self.time_limit is not None
        if self.rounds and not may_stop_early and int(self.rounds) * round_size > MAX_STEPS:
            raise TooLargeError(
                f"{about(int(self.rounds))} rounds of {round_size:,} steps would take days; "
                f"ask for at most {MAX_STEPS // round_size:,} rounds, or set a time limit"
            )

    def pursue(
        self, play_until: Callable[[int], None], measure_gap: Callable[[], float]
    ) -> tuple[tuple[Checkpoint, ...], Reason]:
        budget = self.budget()
        checkpoints: list[Checkpoint] = []
        with tqdm(total=self.horizon, unit=" rounds", leave=False, disable=None, delay=1) as bar:
            for rounds in checkpoint_rounds(self.horizon):
                step_began = monotonic()
                play_until(rounds)
                checkpoints.append(Checkpoint(rounds, gap := measure_gap()))
                if self.gap is not None and gap <= self.gap:
                    return tuple(checkpoints), "gap"
                # The next step would take about as long as this one, and must fit too.
                if budget.remaining <= monotonic() - step_began and rounds != self.horizon:
                    return tuple(checkpoints), "time"
                bar.set_postfix_str(f"gap {gap:.3g}", refresh=False)
                bar.update(rounds - bar.n)
        return tuple(checkpoints), "rounds"


def require_positive(name: str, value: float | None) -> None:
    if value is not None and not (isinstance(value, Real) and 0 < float(value) < inf):
        raise InputError(f"the {name} must be a positive number, not {value!r}")


def checkpoint_rounds(last: int | None) -> Iterator[int]:
    rounds = 1
    while last is None or rounds < last:
        yield rounds
        rounds += max(1, rounds // 16)
    yield int(last)
