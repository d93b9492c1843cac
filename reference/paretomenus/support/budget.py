"""Time budgets for searches that may not finish."""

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
