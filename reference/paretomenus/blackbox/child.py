"""The process in which a stranger's learner runs, seen from inside.

It answers one call at a time. It also keeps a *log* in a file: the run in hand, and its round. From
that the parent can tell where the learner hung, or ended the process.
"""

import io
import mmap
import os
import pickle
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO

import cloudpickle  # type: ignore[import-untyped]

from paretomenus.support.parcels import Parcel

HEADER_BYTES = 24
"""The log opens with three integers: how many runs have begun, and the round and player in hand."""
NO_RUN, BUILDING = -1, 0
"""What stands in place of a round while our own code runs, and while the learner is built."""

_counters = memoryview(bytearray(HEADER_BYTES)).cast("q")
_log: IO[bytes] = io.BytesIO()
_shared: Sequence[object] = ()


def packed(value: object, shared: Sequence[object]) -> bytes:
    """A pickle in which the user's own objects, which both processes hold, go by number."""
    numbers = {id(own): number for number, own in enumerate(shared)}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, part: object) -> int | None:
            return numbers.get(id(part))

    Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()


def unpacked(parcel: bytes, shared: Sequence[object]) -> object:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, number: int) -> object:
            return shared[number]

    return Unpickler(io.BytesIO(parcel)).load()


@contextmanager
def logged(run: object) -> Iterator[None]:
    """Inside this block the learner's code runs, on the occasion that `run` describes."""
    _log.seek(HEADER_BYTES)
    _log.write(packed(run, _shared))
    _log.flush()
    _counters[0], _counters[1] = _counters[0] + 1, BUILDING
    try:
        yield
    finally:
        _counters[1] = NO_RUN


def logged_rounds(count: int) -> Iterator[int]:
    """The rounds from 0, each of which is noted in the log as it begins."""
    for t in range(count):
        _counters[1] = t + 1
        yield t


def current_round() -> int:
    return _counters[1]


def log_player(number: int) -> None:
    """Where several learners play together, this one's code is about to run."""
    _counters[2] = number


def current_player() -> int:
    return _counters[2]


def receive_shared(parcel: Parcel) -> None:
    global _shared
    with logged(None):
        _shared = parcel.opened()


def serve(log: str, shared: Sequence[object] = ()) -> None:
    """Answer the calls that arrive on standard input. What the learner prints is dropped."""
    global _counters, _log, _shared
    _log, _shared = Path(log).open("r+b"), shared  # noqa: SIM115
    _counters = memoryview(mmap.mmap(_log.fileno(), HEADER_BYTES)).cast("q")
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    warnings.simplefilter("ignore")
    waiting: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    while True:
        request = waiting.get()
        try:
            call = unpacked(request, _shared)
            assert callable(call)
            reply = packed((True, call()), _shared)
        except Exception as error:
            reply = packed((False, error), _shared)
        pickle.dump(reply, replies)
        replies.flush()


def _listen(requests: IO[bytes], waiting: SimpleQueue[bytes]) -> None:
    """The process ends with its parent, even in the middle of a run."""
    try:
        while True:
            waiting.put(pickle.load(requests))
    finally:
        os._exit(0)
