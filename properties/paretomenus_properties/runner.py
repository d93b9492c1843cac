"""Run one property under Hypothesis, and count what its examples met."""

import inspect
import re
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from typing import TypeVar
from unittest.mock import patch
from zlib import crc32

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis import strategies as st
from hypothesis.errors import FailedHealthCheck, Flaky, HypothesisException, Unsatisfiable
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from paretomenus.support.errors import TooLargeError, Undecided
from paretomenus.support.interrupts import interruptible
from paretomenus_properties.bounds import Bound, bounds_stated, loosest
from paretomenus_properties.harness import Property, cases_met, inputs_held, run_seed

T = TypeVar("T")

CASE_SHARE = 0.1
"""Each case must be met by this share of the examples asked for, and by one at least."""
MAX_BATCHES = 12
"""Further batches are drawn while a case is short of examples."""
REFUTATIONS = AssertionError, ArithmeticError, ValueError, LookupError, StopIteration
"""A false assertion, or a promised object that is not there. No other error bears on a claim."""


@dataclass
class Run:
    examples: int = 0
    """Those that count: in a simulation, the examples whose bounds could all have been broken."""
    bounds: list[Bound] = field(default_factory=list)
    """For each quantity, the loosest bound of an example that counts."""
    cases: Counter[str] = field(default_factory=Counter)
    failure: str | None = None
    """The example that refutes the property."""
    doubt: str | None = None
    """Why the run shows nothing either way."""


class _Fault(BaseException):
    """It carries its cause past Hypothesis, which would shrink any `Exception` as a failure."""


@interruptible()
def run_property(checked: Property, seed: int, examples: int) -> Run:
    """The same arguments draw the same examples, whatever has run before.

    An error that is none of the `REFUTATIONS`, such as a lack of memory, is raised.
    """
    run, drawn = Run(), list[object]()
    draws = "draw" in inspect.signature(checked.function).parameters
    is_control = checked.kind == "control"
    needs_bounds = checked.kind == "simulated" and not checked.supporting
    size = ceil(examples * checked.share)
    needed = ceil(size * CASE_SHARE) if draws else 1

    def one_example(data: st.DataObject | None) -> None:
        drawn.clear()
        inputs_held.set(drawn)
        cases_met.set(met := set[str]())
        bounds_stated.set(stated := list[Bound]())
        _call(checked.function, *([partial(_draw, data, drawn)] if data else []))
        if (stated or not needs_bounds) and all(each.can_fail for each in stated):
            run.examples += 1
            run.cases.update(met)
            run.bounds = loosest([*run.bounds, *stated])

    try:
        if not draws:
            one_example(None)
        for batch in range(MAX_BATCHES if draws else 0):
            name = f"{seed} {checked.function.__name__} {batch}"
            run_seed.set(crc32(name.encode()))
            _run_batch(one_example, name, max(size, 20) if batch else size, shrinks=not is_control)
            if not _shortfall(checked, run, needed):
                break
        run.doubt = _shortfall(checked, run, needed)
    except (Undecided, Flaky, FailedHealthCheck, Unsatisfiable) as reason:
        run.doubt = str(reason)
    except REFUTATIONS as error:
        if not (is_control and isinstance(error, AssertionError)):
            run.failure = describe(error, drawn)
    except _Fault as fault:
        raise fault.args[0] from None
    return run


def _draw(data: st.DataObject, drawn: list[object], strategy: st.SearchStrategy[T]) -> T:
    drawn.append(value := data.draw(strategy))
    return value


def _shortfall(checked: Property, run: Run, needed: int) -> str | None:
    """Why a run in which nothing failed does not yet show enough."""
    if checked.kind == "control":
        return "the check did not reject this control, so it may accept a wrong algorithm"
    if run.examples < needed:
        return f"only {run.examples} examples had bounds that could be broken; {needed} must"
    for case in checked.cases:
        if run.cases[case] < needed:
            return f'only {run.cases[case]} examples met "{case}"; {needed} must'
    return None


def _call(function: Callable[..., None], *arguments: object) -> None:
    try:
        function(*arguments)
    except TooLargeError as error:
        raise Undecided(str(error)) from None
    except Exception as error:
        if isinstance(error, (*REFUTATIONS, HypothesisException)):
            raise
        raise _Fault(error) from None


def _run_batch(
    example: Callable[[st.DataObject], None], seed: str, size: int, shrinks: bool
) -> None:
    settings = hypothesis.settings(
        backend="hypothesis",
        max_examples=size,
        deadline=None,
        database=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink] if shrinks else [Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.nested_given],
        verbosity=Verbosity.quiet,
    )
    # Hypothesis also draws constants from whichever modules are loaded, and remembers them between
    # tests. That would spoil a replay, and no setting turns it off.
    with patch.multiple(providers, _get_local_constants=Constants, CONSTANTS_CACHE={}):
        hypothesis.seed(seed)(settings(hypothesis.given(st.data())(example)))()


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
