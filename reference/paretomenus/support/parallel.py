"""The one way in which work is spread over cores."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from joblib import Parallel, delayed

from paretomenus.support.progress import progress

Task = TypeVar("Task")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], label: str, jobs: int | None = None
) -> Iterator[Result]:
    """`work` on each task, in order, in `jobs` processes: all cores by default, 1 for this one."""
    workers = 1 if len(tasks) == 1 else jobs or -1
    results = Parallel(workers, return_as="generator")(delayed(work)(task) for task in tasks)
    yield from progress(results, label, len(tasks))
