"""Budgets for searches that may not finish."""

from math import inf
from time import monotonic


class Budget:
    """A number of seconds, counted from now."""

    def __init__(self, seconds: float) -> None:
        self._end = monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - monotonic())

    @property
    def spent(self) -> bool:
        return self.remaining == 0

    def half(self) -> "Budget":
        return Budget(self.remaining / 2)


class Steps(Budget):
    """A number of steps, one for each time that a search asks. It ends alike on every machine."""

    def __init__(self, count: int) -> None:
        super().__init__(inf)
        self._left = count

    @property
    def spent(self) -> bool:
        self._left -= 1
        return self._left < 0

    def half(self) -> "Steps":
        self._left //= 2
        return Steps(self._left)
