"""The one way in which work is spread over cores, or over a Dask cluster."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import TypeVar

from joblib import Parallel, delayed, parallel_config

from paretomenus.support.errors import InputError, ParetoMenusError
from paretomenus.support.progress import progress

Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECT_SECONDS = 10

# joblib replaces a worker that has grown, between two tasks. Nothing is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning, "joblib")


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], label: str, jobs: int | None = None
) -> Iterator[Result]:
    """`work` on each task, in order, in `jobs` processes: all cores by default, 1 for this one."""
    workers = 1 if len(tasks) <= 1 else jobs or -1
    results = Parallel(workers, return_as="generator")(delayed(work)(task) for task in tasks)
    try:
        yield from progress(results, label, len(tasks))
    except BrokenExecutor:
        raise ParetoMenusError("a worker process was killed, perhaps for lack of memory") from None


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Inside this block, parallel work goes to the Dask scheduler at `address`."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs the `dask` extra: pip install '.[dask]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers: {error}") from None
    with client, parallel_config(backend="dask"):
        yield
