"""The one way in which work is spread over cores, or over a Dask cluster."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pickle import PicklingError
from typing import TYPE_CHECKING, Any, TypeVar

from joblib import Parallel, cpu_count, delayed

from paretomenus.support.errors import InputError, ParetoMenusError
from paretomenus.support.own_code import Address
from paretomenus.support.parcels import Parcel, StaleError
from paretomenus.support.progress import progress

if TYPE_CHECKING:
    from paretomenus.support.cluster import Cluster

Task = TypeVar("Task")
Result = TypeVar("Result")

_cluster: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)

# joblib replaces a worker that has grown, between two tasks. Nothing is lost.
warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning, "joblib")
# It also counts the tasks that an error left unread, which would bury that error's message.
warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], label: str, jobs: int | None = None
) -> Iterator[Result]:
    """`work` on each task, in order, in `jobs` processes: all cores by default, 1 for this one."""
    try:
        if (cluster := _cluster.get()) and jobs != 1:
            results = cluster.map(work, tasks)
        else:
            # The backend is named, as a caller's joblib settings could choose threads.
            workers = 1 if len(tasks) <= 1 else jobs or -1
            results = Parallel(workers, "loky", "generator")(map(delayed(work), tasks))
        yield from progress(results, label, len(tasks))
    except BrokenExecutor:
        raise ParetoMenusError("a worker process was killed, perhaps for lack of memory") from None


def users_work_in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], label: str, jobs: int | None = None
) -> Iterator[Result]:
    """`in_parallel` for work that holds the user's code, which runs as it stands here.

    Work that other processes cannot do alike is done in this one, unless a cluster was asked for.
    """
    done = 0
    if jobs != 1 and (has_cluster() or (len(tasks) > 1 and (jobs or cpu_count()) > 1)):
        try:
            for result in _in_parcels(work, tasks, label, jobs):
                done += 1
                yield result
        except PicklingError:
            if has_cluster():
                raise
    yield from in_parallel(work, tasks[done:], label, 1)


def _in_parcels(
    work: Callable[[Task], Result], tasks: Sequence[Task], label: str, jobs: int | None
) -> Iterator[Result]:
    done, stale = 0, frozenset[Address]()
    while done < len(tasks):
        if (parcel := Parcel([work], stale)).holds_a_generator:
            raise PicklingError("each worker would repeat the draws of its random generator")
        results = in_parallel(partial(_open_and_run, parcel), tasks[done:], label, jobs)
        for result in results:
            if isinstance(result, StaleError):
                stale = result.addresses
                break
            done += 1
            yield result
        with warnings.catch_warnings(action="ignore"):  # joblib counts the tasks left unread.
            del results


def _open_and_run(parcel: Parcel, task: object) -> Any:
    try:
        (work,) = parcel.opened()
    except StaleError as error:
        return error  # Dask would log a raised one as a failure.
    return work(task)


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Inside this block, parallel work goes to the Dask scheduler at `address`.

    Each of its workers needs one thread, and this version of paretomenus.

    >>> from distributed import LocalCluster
    >>> one_worker = {"n_workers": 1, "threads_per_worker": 1, "processes": False}
    >>> with LocalCluster(**one_worker, dashboard_address=None) as cluster:
    ...     with pm.on_cluster(cluster.scheduler_address):
    ...         print(pm.sweep("dominated", (2, 2), games=2).games)
    2
    """
    try:
        from paretomenus.support.cluster import Cluster
    except ImportError:
        raise InputError("a cluster needs the `dask` extra: pip install '.[dask]'") from None
    cluster = Cluster(address)
    token = _cluster.set(cluster)
    try:
        with cluster.client:
            cluster.require_suitable_workers()
            yield
    finally:
        _cluster.reset(token)


def has_cluster() -> bool:
    """Whether parallel work goes to a cluster."""
    return _cluster.get() is not None
