"""Run one property under Hypothesis, and count what its examples met."""

import inspect
import re
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import ceil
from tempfile import TemporaryDirectory
from typing import TypeVar
from unittest.mock import patch

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from paretomenus_properties.harness import Property, cases_met

T = TypeVar("T")

CASE_SHARE = 0.1
"""Each case must be met by this share of the examples asked for, and by one at least."""
MAX_BATCHES = 12
"""Further batches are drawn while a case is short of examples."""


@dataclass
class Run:
    examples: int = 0
    cases: Counter[str] = field(default_factory=Counter)
    failure: str | None = None


def run_property(checked: Property, seed: int, examples: int) -> Run:
    """The same arguments draw the same examples, whatever has run before."""
    run, drawn = Run(), list[object]()
    size = ceil(examples * checked.share)
    needed = ceil(size * CASE_SHARE)

    def one_example(data: st.DataObject | None) -> None:
        def draw(strategy: st.SearchStrategy[T]) -> T:
            assert data is not None
            drawn.append(value := data.draw(strategy))
            return value

        drawn.clear()
        cases_met.set(met := set[str]())
        checked.function(*([draw] if data else []))
        run.examples += 1
        run.cases.update(met)

    try:
        if not inspect.signature(checked.function).parameters:
            one_example(None)
            return run
        for batch in range(MAX_BATCHES):
            name = f"{seed} {checked.function.__name__} {batch}"
            _run_batch(one_example, name, max(size, 20) if batch else size)
            short = [case for case in checked.cases if run.cases[case] < needed]
            if not short:
                return run
        run.failure = f'only {run.cases[short[0]]} examples met "{short[0]}"; {needed} must'
    except Exception as error:
        run.failure = describe(error, drawn)
    return run


def _run_batch(example: Callable[[st.DataObject], None], seed: str, size: int) -> None:
    settings = hypothesis.settings(
        max_examples=size,
        deadline=None,
        database=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.nested_given],
        verbosity=Verbosity.quiet,
    )
    with _isolated():
        hypothesis.seed(seed)(settings(hypothesis.given(st.data())(example)))()


@contextmanager
def _isolated() -> Iterator[None]:
    """Leave no folder behind, and keep Hypothesis from drawing constants out of loaded modules.

    Which modules are loaded depends on what ran earlier, so those constants would spoil a replay.
    """
    seen_as = "hypothesis.internal.conjecture.providers.is_local_module_file"
    with TemporaryDirectory() as folder, patch(seen_as, lambda _: False, create=True):
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def describe(error: Exception, drawn: Sequence[object] = ()) -> str:
    """What was raised, by which line, and on what."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    lines = [f"{cause} at {frame.filename}:{frame.lineno}", f"    {frame.line}"]
    if drawn:
        lines += ["The smallest example found:", *(f"    {_shown(value)}" for value in drawn)]
    return "\n".join(lines)


def _shown(value: object) -> str:
    """Numbers as one would type them: 1/2, not Fraction(1, 2)."""
    text = re.sub(r"Fraction\((-?\d+), 1\)", r"\1", repr(value))
    return re.sub(r"Fraction\((-?\d+), (\d+)\)", r"\1/\2", text)
