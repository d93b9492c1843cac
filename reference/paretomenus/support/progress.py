"""Progress bars: on standard error, on a terminal only, and only once work has taken a second."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """`steps`, with a bar that disappears when they end."""
    return tqdm(steps, label, total, leave=False, disable=None, delay=1)
