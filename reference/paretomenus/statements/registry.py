"""How a statement is written: a marked function that checks its hypotheses and its conclusion."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeVar, cast

from paretomenus.support.discovery import import_submodules
from paretomenus.support.errors import AssumptionError

F = TypeVar("F", bound=Callable[..., object])
W = TypeVar("W")

ROUNDING = 1e-9
"""What floating point may add to a bound that is exact over the reals."""

_functions: dict[str, list[Callable[..., object]]] = {}


def statement(statement_id: str) -> Callable[[F], F]:
    """Mark the reference function of a statement."""

    def register(function: F) -> F:
        _functions.setdefault(statement_id, []).append(function)
        return function

    return register


def suppose(condition: object, hypothesis: str) -> None:
    """A hypothesis of the statement. The statement says nothing of inputs that break it."""
    if not condition:
        raise AssumptionError(f"the statement supposes that {hypothesis}")


def conclude(condition: object, conclusion: str) -> None:
    """A conclusion of the statement. Inputs that break it are a counterexample."""
    if not condition:
        raise AssertionError(f"the statement concludes that {conclusion}, and here that is false")


def exists(witness: W | None, conclusion: str) -> W:
    """A conclusion that something exists. Return the witness, which is None if there is none."""
    conclude(witness is not None, conclusion)
    return cast(W, witness)


def is_distribution(weights: Sequence[Fraction]) -> bool:
    return all(weight >= 0 for weight in weights) and sum(weights) == 1


def reference_functions() -> dict[str, list[Callable[..., object]]]:
    """The functions of every statement, by its id."""
    import_submodules("paretomenus.statements")
    return _functions
