"""Check statements. `paretomenus verify` and `pytest properties` both come here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from paretomenus.statements.spec import entries, find
from paretomenus.support.errors import InputError
from paretomenus.support.parallel import in_parallel
from paretomenus_properties.defaults import DEFAULT_EXAMPLES, DEFAULT_SEED
from paretomenus_properties.harness import properties
from paretomenus_properties.runner import run_property

Status = Literal["holds", "repaired", "fails", "cited"]
Evidence = Literal["proved", "exact", "simulated"]


@dataclass(frozen=True)
class Result:
    id: str
    status: Status
    evidence: Evidence | None
    examples: int
    cases: dict[str, int]
    """How many examples met each hypothesis."""
    failure: str | None
    """What went wrong, the shrunk example, and the command that replays it."""


def verify(
    ids: Iterable[str] = (),
    seed: int = DEFAULT_SEED,
    examples: int = DEFAULT_EXAMPLES,
    jobs: int | None = None,
) -> Iterator[Result]:
    """The statements named, or all of them, in order. `jobs` does not change the results."""
    if not __debug__:
        raise InputError("the properties are assertions, which Python's -O option removes")
    chosen = [entry.id for entry in find(ids)]
    return in_parallel(partial(verify_one, seed=seed, examples=examples), chosen, "verifying", jobs)


def verify_one(statement_id: str, seed: int, examples: int) -> Result:
    declared = properties().get(statement_id, [])
    runs = [run_property(checked, seed, examples) for checked in declared]
    failures = [
        f"{checked.function.__name__}: {run.failure}"
        for checked, run in zip(declared, runs, strict=True)
        if run.failure
    ]
    if not declared:
        failures.append("it has no property")
    kinds = {checked.kind for checked in declared}
    status: Status = "repaired" if "counterexample" in kinds else "holds"
    # An exact check of one part does not lift a statement whose other part is only simulated.
    evidence: Evidence | None = "simulated" if "simulated" in kinds else "exact"
    if entries()[statement_id].is_cited:
        status, evidence = "cited", None
    replay = f"Replay: paretomenus verify {statement_id} --seed {seed} --examples {examples}"
    return Result(
        statement_id,
        "fails" if failures else status,
        evidence,
        sum(run.examples for run in runs),
        {case: count for run in runs for case, count in sorted(run.cases.items())},
        "\n".join([*failures, replay]) if failures else None,
    )
