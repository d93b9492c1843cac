"""Run a stranger's code: seeded, quiet, and watched for hangs."""

import ctypes
import os
import random
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, redirect_stdout
from math import inf
from pathlib import Path
from threading import Lock, Thread
from time import process_time, time
from typing import TypeVar
from unittest.mock import patch

import numpy as np

from paretomenus.checks.loading import describe
from paretomenus.learners.protocol import ProtocolError

Result = TypeVar("Result")

PATIENCE = 10.0
"""The seconds that one round may take."""
STARTING_PATIENCE = 60.0
"""Building the learner and its first round may import libraries and compile code."""
POLL = 0.25
HANG = "no answer"
_ONE_RUN = Lock()
"""Global generators and standard output belong to the process, and a Dask worker has threads."""


class OutOfTime(Exception):
    """The check's own time is up. The learner is not at fault."""


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed `random`, `numpy.random` and every `default_rng()`, and put them back afterwards."""
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
    try:
        with patch("numpy.random.bit_generator.randbits", random.Random(seed).getrandbits):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002


@contextmanager
def output_aside() -> Iterator[None]:
    """Send to standard error what compiled code and child processes write to standard output."""
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


class Watch:
    """The work sets `round` as it goes. Whatever goes wrong becomes a `ProtocolError` there."""

    def __init__(self, deadline: float = inf) -> None:
        self.round, self._deadline = 0, deadline

    def run(self, work: Callable[[], Result], seed: int) -> Result:
        outcome: Future[Result] = Future()
        thread = Thread(target=self._attempt, args=(work, outcome), daemon=True)
        with (
            _ONE_RUN,
            seeded(seed),
            Path(os.devnull).open("w", encoding="utf-8") as nowhere,
            redirect_stdout(nowhere),
            warnings.catch_warnings(action="ignore"),
        ):
            thread.start()
            try:
                self._await(outcome)
            finally:
                if not outcome.done():
                    ident = ctypes.c_ulong(thread.ident or 0)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))
                    thread.join(0.1)
        return outcome.result()

    @property
    def _place(self) -> str:
        return f"round {self.round}" if self.round else "building the learner"

    def _attempt(self, work: Callable[[], Result], outcome: Future[Result]) -> None:
        try:
            outcome.set_result(work())
        except ProtocolError as error:
            outcome.set_exception(error)
        except BaseException as error:
            outcome.set_exception(ProtocolError(f"{self._place}: {describe(error)}{_hint(error)}"))

    def _await(self, outcome: Future[Result]) -> None:
        """A round hangs if it computes, or sleeps, too long. A busy machine makes it do neither.

        Sleep is counted in polls and not by the clock, which runs on while a process is suspended.
        """
        seen, waited, cpu = self.round, 0.0, process_time()
        while not wait([outcome], timeout=POLL).done:
            if self.round != seen:
                if time() > self._deadline:
                    raise OutOfTime
                seen, waited, cpu = self.round, 0.0, process_time()
            waited, worked = waited + POLL, process_time() - cpu
            patience = PATIENCE if seen > 1 else STARTING_PATIENCE
            if worked > patience or waited > max(patience, 50 * worked):
                raise ProtocolError(
                    f"{self._place}: {HANG} in {patience:g} seconds. Does a loop wait for an "
                    "iteration that never converges?"
                )


def _hint(error: BaseException) -> str:
    if isinstance(error, OverflowError):
        return ". Subtract the largest score before exp."
    if isinstance(error, ZeroDivisionError):
        return ". Is it the first round, or are all the weights 0?"
    if isinstance(error, np.linalg.LinAlgError):
        return ". A stationary distribution need not be unique."
    if isinstance(error, TypeError | AttributeError):
        return (
            ". A learner is built from (n_actions, horizon), with strategy() and observe(payoffs)."
        )
    return "."
