"""Which function carries which statement."""

from collections.abc import Callable
from typing import TypeVar

from paretomenus.support.discovery import import_submodules

F = TypeVar("F", bound=Callable[..., object])

_functions: dict[str, list[Callable[..., object]]] = {}


def statement(statement_id: str) -> Callable[[F], F]:
    """Mark the reference function of a statement."""

    def register(function: F) -> F:
        _functions.setdefault(statement_id, []).append(function)
        return function

    return register


def reference_functions() -> dict[str, list[Callable[..., object]]]:
    """The functions of every statement, by its id."""
    import_submodules("paretomenus.statements")
    return _functions
