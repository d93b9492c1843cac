"""How a property is declared.

    @exact("lem-3.7", cases=["several products"])
    def the_products_add_up(draw: Draw) -> None:
        game = draw(games())
        ...
        parts = best_response_parts(game.learner, profile)
        meets("several products", len(parts) > 1)
        assert ...

A property draws inputs and calls its statement, which raises if its conclusion is false. It then
checks the witness by independent means, from `oracles/`. Its file is named as the statement's is.

A property takes `draw`, or nothing if it concerns one fixed game. Its `cases` are the situations
in which it has something to check; the run fails if too few examples meet one of them.

A `simulated` property states each bound through `bounds.py`, and an example counts only if all of
them could have been broken. Its statement also needs a `control`: the same check, run on an
algorithm that is nearly right, which some example must refute.

A `supporting` property checks code that a statement rests on, and not the statement. It must pass,
but its examples are not counted as evidence. It belongs in `supporting/`, by topic.
"""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

import numpy as np
from hypothesis.strategies import SearchStrategy, integers

from paretomenus.statements.spec import Entry
from paretomenus.support.discovery import import_submodules

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., None])
Kind = Literal["exact", "simulated", "control", "counterexample"]


class Draw(Protocol):
    """Draws a value from a Hypothesis strategy. A failure shrinks and prints all that was drawn."""

    def __call__(self, strategy: SearchStrategy[T], /) -> T: ...


@dataclass(frozen=True)
class Property:
    statement_id: str
    kind: Kind
    function: Callable[..., None]
    cases: tuple[str, ...] = ()
    share: float = 1
    """The fraction of the usual number of examples that it runs on; less for a costly one."""
    supporting: bool = False
    aimed_at: str | None = None
    """What a counterexample refutes, if that is not the statement: a footnote or a proof."""


_properties: dict[str, list[Property]] = {}
cases_met: ContextVar[set[str]] = ContextVar("cases_met")
inputs_held: ContextVar[list[object]] = ContextVar("inputs_held")
"""What a failure prints: all that the example drew, and the input whose turn it is."""
run_seed = ContextVar("run_seed", default=0)


def exact(
    statement_id: str, cases: Iterable[str] = (), share: float = 1, supporting: bool = False
) -> Callable[[F], F]:
    """A property decided in rational arithmetic."""
    return _declare(statement_id, "exact", cases, share, supporting)


def simulated(
    statement_id: str, cases: Iterable[str] = (), share: float = 0.25, supporting: bool = False
) -> Callable[[F], F]:
    """A property of a limit or of floating-point play, checked at finite T by a derived bound."""
    return _declare(statement_id, "simulated", cases, share, supporting)


def control(statement_id: str) -> Callable[[F], F]:
    """A simulated check on a nearly right algorithm. It passes when one of its assertions fails."""
    return _declare(statement_id, "control")


def counterexample(statement_id: str, of: str | None = None) -> Callable[[F], F]:
    """Code that passes by showing the statement to be wrong as printed.

    With `of`, it refutes only that part of the text around it, and the status stays as it was.
    """
    return _declare(statement_id, "counterexample", aimed_at=of)


def meets(case: str, condition: bool = True) -> bool:
    """Count this example under `case` if `condition` holds, and return `condition`."""
    if condition:
        cases_met.get(set()).add(case)
    return condition


def generator(draw: Draw) -> np.random.Generator:
    """For inputs that are too many to draw entry by entry. They vary with the seed of the run.

    Hypothesis always begins with the simplest draw, so a property of one example would not.
    """
    return np.random.default_rng([run_seed.get(), draw(integers(0, 2**32))])


def in_turn(inputs: Iterable[T]) -> Iterator[T]:
    """Each of several inputs of one example. A failure prints the one that caused it."""
    held = inputs_held.get([])
    for each in inputs:
        held.append(each)
        place = len(held) - 1
        yield each
        del held[place:]


def _declare(
    statement_id: str,
    kind: Kind,
    cases: Iterable[str] = (),
    share: float = 1,
    supporting: bool = False,
    aimed_at: str | None = None,
) -> Callable[[F], F]:
    def register(function: F) -> F:
        declared = Property(statement_id, kind, function, tuple(cases), share, supporting, aimed_at)
        _properties.setdefault(statement_id, []).append(declared)
        return function

    return register


def properties() -> dict[str, list[Property]]:
    """The properties of every statement, by its id."""
    import_submodules("paretomenus_properties.statements")
    import_submodules("paretomenus_properties.supporting")
    return _properties


def properties_of(entry: Entry, supporting: bool = True) -> list[Property]:
    """A statement's properties as one would read them: those of its own file come first."""
    chosen = (each for each in properties()[entry.id] if supporting or not each.supporting)
    return sorted(chosen, key=lambda each: (each.supporting, entry.is_elsewhere(each.function)))
