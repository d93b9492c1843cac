"""Long exact work, in a process of its own: compiled solvers heed neither Ctrl-C nor a clock."""

import multiprocessing
from collections.abc import Callable

from joblib import Parallel, delayed
from tqdm import tqdm

from paretomenus.exact.linear import T
from paretomenus.support.errors import TooLargeError

NOTICE = "Solving exactly. Ctrl-C stops it; `learn` is faster, but approximate."


def wait_for(work: Callable[[], T], time_limit: float | None) -> T:
    """The result of `work`. Its process ends at Ctrl-C, or after `time_limit` seconds."""
    apart = Parallel(2, timeout=time_limit, max_nbytes=None)  # With 1 it would run in this process.
    try:
        with tqdm(bar_format=NOTICE, leave=False, disable=None):
            results: list[T] = apart([delayed(work)()])
    except multiprocessing.TimeoutError:
        raise TooLargeError(
            f"no exact answer within {time_limit:g} s; raise the time limit, or use `learn`"
        ) from None
    return results[0]
