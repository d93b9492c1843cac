"""Does an excess tend to 0? Each horizon is four times the one before.

The thresholds come from what one such step does. It multiplies T^(-1/2) by 0.5, T^(-1/4) by 0.71,
1/log T by about 0.87, and a constant by 1. A floor under a T^(-1/2) term halves each fall, where
1/log T keeps over 0.7 of it.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from math import log

from paretomenus.checks.adversaries import Adversary

NEGLIGIBLE = 2e-4
"""An excess below this is taken for rounding, or for a guard against division by 0."""


@dataclass(eq=False)
class Trend:
    """One claim's excess against one adversary, by horizon."""

    adversary: Adversary
    late: bool
    """Whether only the second half of each run counts, which leaves out the cost of learning."""
    noisy: bool
    values: dict[int, float] = field(default_factory=dict)

    @property
    def horizon(self) -> int:
        return max(self.values)

    @property
    def last(self) -> float:
        return self.values[self.horizon]

    def recent(self, count: int) -> list[float]:
        return [max(value, 1e-12) for value in self.values.values()][-count:]

    @property
    def outlook(self) -> float:
        """Where it would be after two more steps like the last."""
        before, now = self.recent(2)
        return now * min(now / before, 1.5) ** 2

    @property
    def is_negligible(self) -> bool:
        noise = 20 / self.horizon if self.late else 2 / self.horizon**0.5
        return self.last < NEGLIGIBLE + self.noisy * noise

    def stalls(self, steps: int) -> bool:
        """It has not fallen in this many steps, or it has all but reached a floor."""
        values, kept = self.recent(steps + 1), 0.88 if self.noisy else 0.97
        flat = all(now >= kept * before for before, now in pairwise(values))
        held = flat and values[-1] >= 0.93 * values[0]
        return len(values) > steps and (held or self.floor(steps + 1) > 0.85 * self.last)

    @property
    def falls(self) -> bool:
        first, second, third = self.recent(3)
        dropped = third <= 0.95 * second and third <= 0.85 * max(first, second)
        return dropped and self.floor(2) < 0.5 * third

    def floor(self, steps: int) -> float:
        """Aitken's limit, if the last falls shrink as fast as they do above a floor; else 0."""
        falls = [before - now for before, now in pairwise(self.recent(steps + 1))]
        if len(falls) < steps or not all(0 < now < 0.6 * before for before, now in pairwise(falls)):
            return 0.0
        return self.last - falls[-1] ** 2 / (falls[-2] - falls[-1])

    @property
    def exponent(self) -> float:
        """The a in T^a that fits the last two steps."""
        first, _, third = self.recent(3)
        return log(third / first) / log(16)

    def __str__(self) -> str:
        part = ", second half" if self.late else ""
        return f"{self.adversary.name} ({self.adversary.n_actions} actions{part})"
