"""Search every path through a function, with the prover, for an input that fails or succeeds.

No input is reported until the function has been run on it again, with plain Fractions.
"""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from paretomenus.prover.generic import at_every_size
from paretomenus.prover.paths import Path, every_path
from paretomenus.prover.state import watch
from paretomenus.support.errors import Undecided
from paretomenus.support.interrupts import interruptible


@dataclass(frozen=True)
class Model:
    """A model gives the unknowns values and fixes the choices. The function then raises `error`."""

    values: list[tuple[str, Fraction]]
    choices: list[int]
    error: Exception | None


@interruptible()
def find_failure(function: Callable[[], object], passing: list[Path] | None = None) -> Model | None:
    """Find an input on which the function raises an exception. None proves that there is none.

    The paths that raise nothing are added to `passing`.
    """
    if not __debug__:
        raise Undecided("Python's -O option removes the assertions")
    doubt, require_no_change = None, watch(function)
    for path in every_path(function, require_no_change):
        if path.error is None and not path.doubt:
            if passing is not None:
                passing.append(path)
            continue
        try:
            if model := replay(path, function, fails=True):
                return model
        except Undecided as reason:  # Another path may still refute the claim.
            doubt = doubt or reason
    if doubt:
        raise doubt
    return None


@interruptible()
def find_success(function: Callable[[], object]) -> Model | None:
    """Find an input that meets the hypotheses and raises nothing. None proves that none does."""
    doubt = None
    for path in every_path(function, watch(function)):
        try:
            if (path.error is None or path.doubt) and (model := replay(path, function, False)):
                return model
        except Undecided as reason:
            doubt = doubt or reason
    if doubt:
        raise doubt
    return None


@interruptible()
def prove_at_every_size(function: Callable[..., object], names: Sequence[str]) -> set[str]:
    """Show that no input of any size makes the function raise, or else raise `Undecided`.

    Its arguments are sets with these names. Return those over which it sums or makes an induction.
    """
    if not __debug__:
        raise Undecided("Python's -O option removes the assertions")
    used: set[str] = set()
    for path in every_path(partial(at_every_size, function, names, used), watch(function)):
        if (path.error is not None or path.doubt) and path.solve() != "none":
            cause = path.doubt
            if path.error and not (isinstance(path.error, TypeError) and path.doubt):
                frame = traceback.extract_tb(path.error.__traceback__)[-1]
                cause = f"{frame.filename}:{frame.lineno} may fail: {str(path.error) or frame.line}"
            raise Undecided(f"with no bound on {', '.join(names)}, {cause}") from path.error
    return used


def replay(path: Path, function: Callable[[], object], fails: bool) -> Model | None:
    """Run the function on Fractions that take the path, or return None if no real input does."""
    if (values := path.solve()) == "none":
        return None
    if isinstance(values, str):
        raise Undecided("z3 reached its resource limit") from path.error
    run = path.on_numbers(values)
    if not run.follow(function) or (run.error is not None) != fails:
        shown = ", ".join(f"{n} = {value}" for n, value in zip(path.names, values, strict=True))
        reason = f"z3's example was not confirmed on Fractions: {shown}"
        raise Undecided(f"{path.doubt}, and {reason}" if path.doubt else reason) from path.error
    named = list(zip(run.names, run.values or (), strict=False))
    return Model(named, [answer for _, answer in run.choices], run.error)
