"""The processes in which a stranger's learner runs, seen from outside.

The learner's code never runs in the caller's process. So it cannot end that process, or keep it
waiting past a budget, even from compiled code.
"""

import os
import pickle
import signal
import struct
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from time import time
from typing import IO, Self, TypeVar, cast
from uuid import uuid4

from joblib import cpu_count

from paretomenus.blackbox import child
from paretomenus.blackbox.runs import fatal_breach
from paretomenus.support.budget import Budget
from paretomenus.support.errors import InputError, OutOfTimeError, ParetoMenusError
from paretomenus.support.own_code import Address
from paretomenus.support.parallel import has_cluster, in_parallel
from paretomenus.support.parcels import Parcel, StaleError
from paretomenus.support.progress import progress

Result = TypeVar("Result")

PATIENCE = 10.0
"""The seconds that one round may take."""
STARTING_PATIENCE = 60.0
"""Building the learner and its first round may import libraries and compile code."""
POLL_SECONDS = 0.1
MAX_DEFAULT_JOBS = 8
"""A search has no more tasks at once than this, and each process loads the learner's libraries."""
START = (
    "import sys; log, *sys.path = sys.argv[1:]; "
    "from paretomenus.blackbox.child import serve; serve(log)"
)


class LostError(Exception):
    """The learner hung, or ended its process. `run` is what the child had logged."""

    def __init__(self, cause: str, round_number: int, player: int, run: bytes) -> None:
        super().__init__(cause, round_number, player, run)
        self.cause, self.round, self.player, self.run = cause, round_number, player, run


class _Child:
    """One process. It starts afresh, unless it has to inherit objects that cannot be sent."""

    def __init__(self, inherited: Sequence[object] | None = None) -> None:
        self._folder = TemporaryDirectory(ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "log")
        self._log.write_bytes(struct.pack("qqq", 0, child.NO_RUN, 0))
        self._reader = ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | _Fork
        if inherited is None:
            command = [sys.executable, "-c", START, str(self._log), *map(str, sys.path)]
            threads = {"OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", "1")}
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | threads
            )
        else:
            self._process = _Fork(partial(child.serve, str(self._log), inherited))

    def call(self, request: bytes, deadline: float) -> bytes:
        """Waiting is counted in polls, since the clock runs on while the machine sleeps."""
        if time() >= deadline:
            raise OutOfTimeError
        reply = self._reader.submit(self._exchange, request)
        seen, waited = self._progress(), 0.0
        while not wait([reply], POLL_SECONDS).done:
            now = self._progress()
            seen, waited = now, (waited + POLL_SECONDS / _crowding() if now == seen else 0.0)
            patience = PATIENCE if now[1] > 1 else STARTING_PATIENCE
            if time() >= deadline:
                raise OutOfTimeError
            if now[1] != child.NO_RUN and waited > patience:
                raise self._lost(
                    f"no answer in {patience:g} seconds. Does a loop wait for an iteration that "
                    "never converges?"
                )
        if reply.exception() is None:
            return reply.result()
        status = self._process.wait()
        if self._progress()[1] == child.NO_RUN or _was_stopped_from_outside(status):
            raise ParetoMenusError("a worker process was killed, perhaps for lack of memory")
        how = f"by the signal {signal.strsignal(-status)!r}" if status < 0 else f"with {status}"
        raise self._lost(f"the learner ended the process, {how}. A learner must return or raise.")

    def _exchange(self, request: bytes) -> bytes:
        requests, replies = cast(IO[bytes], self._process.stdin), self._process.stdout
        pickle.dump(request, requests)
        requests.flush()
        return cast(bytes, pickle.load(cast(IO[bytes], replies)))

    def _progress(self) -> tuple[int, ...]:
        with self._log.open("rb") as log:
            return struct.unpack("qqq", log.read(child.HEADER_BYTES))

    def _lost(self, cause: str) -> LostError:
        _, round_number, player = self._progress()
        return LostError(cause, round_number, player, self._log.read_bytes()[child.HEADER_BYTES :])

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in self._process.stdin, self._process.stdout:
            with suppress(OSError):
                cast(IO[bytes], pipe).close()
        self._reader.shutdown(wait=False)
        self._folder.cleanup()


def _crowding() -> float:
    """How many processes share each core, at least 1. A busy machine is not the learner's fault."""
    load = os.getloadavg()[0] if hasattr(os, "getloadavg") else 0.0
    return max(1.0, load / (os.cpu_count() or 1))


def _was_stopped_from_outside(status: int) -> bool:
    outside = ("SIGKILL", "SIGTERM", "SIGHUP")
    return any(-status == getattr(signal, name, None) for name in outside)


class _Fork:
    """As much of `subprocess.Popen` as is needed, for a copy of this process."""

    def __init__(self, serve: Callable[[], None]) -> None:
        (requests, to_child), (from_child, replies) = os.pipe(), os.pipe()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pid, self._status = os.fork(), cast(int | None, None)
        if not self._pid:
            try:
                os.dup2(requests, 0)
                os.dup2(replies, 1)
                os.close(to_child)
                serve()
            finally:
                os._exit(1)
        os.close(requests)
        os.close(replies)
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")

    def kill(self) -> None:
        if self._status is None:
            os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        if self._status is None:
            self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return self._status


class Workers:
    """Runs calls in `jobs` processes, or on a cluster, until `budget` is spent.

    `shared` lists the user's own objects, such as the learner's class. Each process gets them once.
    """

    def __init__(self, shared: Sequence[object], budget: Budget, jobs: int | None = None) -> None:
        self.shared, self.budget = list(shared), budget
        self._count = jobs or min(cpu_count(), MAX_DEFAULT_JOBS)
        self._children: list[_Child] = []
        self._parcel: bytes | None = None
        self._obstacle = ""
        """Why there is no parcel."""
        self._pack(frozenset())
        self._cluster_key = uuid4().hex if jobs != 1 and has_cluster() else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._children:
            self._children.pop().close()

    def map(self, calls: Sequence[Callable[[], Result]], label: str) -> list[Result]:
        """The results, in order. Of several errors, that of the earliest call is raised."""
        if not calls:
            return []
        requests, deadline = [child.packed(call, self.shared) for call in calls], self._deadline
        try:
            while self._cluster_key and self._parcel:
                work = partial(_call_on_this_machine, self._cluster_key, self._parcel, deadline)
                with self._repacking():
                    replies = list(in_parallel(work, requests, label))
                    return [cast(Result, self._opened(reply)) for reply in replies]
            self._start()
            return cast(list[Result], self._exchange(requests, label))
        except BaseException as error:
            self.__exit__()  # Other calls may still be running. The next ones get new processes.
            if isinstance(error, LostError):
                run = child.unpacked(error.run, self.shared)
                raise fatal_breach(error.cause, error.round, error.player, run) from None
            raise

    def call(self, call: Callable[[], Result], label: str) -> Result:
        return self.map([call], label)[0]

    @contextmanager
    def within(self, share: float) -> Iterator[None]:
        """Calls inside this block get only this share of the time that is left."""
        whole, self.budget = self.budget, Budget(share * self.budget.remaining)
        try:
            yield
        finally:
            self.budget = whole

    @contextmanager
    def beside(self, call: Callable[[], object], label: str) -> Iterator[Callable[[], bool]]:
        """Make one long call while other work goes on; with one job, make it afterwards.

        The block gets a function that waits for the call, and says whether it ended in time.
        """
        with ThreadPoolExecutor(1) as thread, Workers(self.shared, self.budget, 1) as apart:
            wait_for: Callable[[], object] = partial(self.call, call, label)
            if self._count > 1 and self._parcel and not self._cluster_key:
                wait_for = thread.submit(apart.call, call, label).result

            def ended_in_time() -> bool:
                with suppress(OutOfTimeError):
                    wait_for()
                    return True
                return False

            try:
                yield ended_in_time
            finally:
                apart.budget = Budget(0)  # It may be just about to start its process.

    @property
    def _deadline(self) -> float:
        return time() + self.budget.remaining

    def _pack(self, stale: frozenset[Address]) -> None:
        with self._repacking():
            self._parcel = pickle.dumps(partial(child.receive_shared, Parcel(self.shared, stale)))

    @contextmanager
    def _repacking(self) -> Iterator[None]:
        """Whatever a process lacks is sent, and whatever cannot be sent is inherited."""
        try:
            yield
        except StaleError as error:
            self._pack(error.addresses)
        except pickle.PicklingError as error:
            self._parcel, self._obstacle = None, str(error)

    def _start(self) -> None:
        if self._children:
            return
        if self._parcel:
            self._children += [_Child() for _ in range(self._count)]
        while self._parcel:
            with self._repacking():
                self._exchange([self._parcel] * self._count, "starting")
                return
        self.__exit__()
        if not hasattr(os, "fork"):
            raise InputError(
                f"another process cannot load this learner ({self._obstacle}); give it as "
                "FILE.py:NAME"
            )
        self._children += [_Child(self.shared) for _ in range(self._count)]

    def _exchange(self, requests: Sequence[bytes], label: str) -> list[object]:
        """The first requests go to the children in turn, and the rest to whichever is free."""
        idle: SimpleQueue[_Child] = SimpleQueue()
        children, deadline = list(self._children), self._deadline

        def answer(number: int) -> object:
            process = children[number] if number < len(children) else idle.get()
            try:
                return self._opened(process.call(requests[number], deadline))
            finally:
                idle.put(process)

        threads = ThreadPoolExecutor(len(children))
        try:
            answers = [threads.submit(answer, number) for number in range(len(requests))]
            return [each.result() for each in progress(answers, label)]
        except StaleError:
            wait(answers)  # Every child must be idle before it gets the next parcel.
            raise
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _opened(self, reply: bytes) -> object:
        succeeded, value = cast(tuple[bool, object], child.unpacked(reply, self.shared))
        if not succeeded:
            raise cast(Exception, value)
        return value


_on_this_machine: dict[str, _Child] = {}


def _call_on_this_machine(key: str, parcel: bytes, deadline: float, request: bytes) -> bytes:
    """A worker of a cluster keeps one child, for as long as the calls come from one check."""
    try:
        if key not in _on_this_machine:
            _close_on_this_machine()
            _on_this_machine[key] = _Child()
            succeeded, _ = pickle.loads(reply := _on_this_machine[key].call(parcel, deadline))
            if not succeeded:
                _close_on_this_machine()
                return reply
        return _on_this_machine[key].call(request, deadline)
    except BaseException:
        _close_on_this_machine()
        raise


def _close_on_this_machine() -> None:
    while _on_this_machine:
        _on_this_machine.popitem()[1].close()
