"""Check statements. `paretomenus verify` and `pytest properties` both come here."""

import gc
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from paretomenus.prover.obligations import as_script
from paretomenus.statements.spec import Erratum, entries, find
from paretomenus.support.errors import InputError, Undecided
from paretomenus.support.files import make_folder, write_whole
from paretomenus.support.parallel import in_parallel
from paretomenus_properties.bounds import Bound, loosest
from paretomenus_properties.defaults import DEFAULT_EXAMPLES, DEFAULT_SEED
from paretomenus_properties.harness import Kind, Property, properties
from paretomenus_properties.proving import (
    Proof,
    check_proof,
    is_proved_whole,
    proofs_behind,
    proofs_of,
    scope_of,
    unbounded_of,
)
from paretomenus_properties.runner import Run, run_property

Status = Literal["holds", "narrowed", "repaired", "fails", "cited", "undecided"]
Evidence = Literal["proved", "exact", "simulated"]
TESTS = "exact", "simulated"
"""The kinds of property whose examples are evidence for the statement."""
Scripts = dict[str, str]
"""The obligations of proofs in SMT-LIB, by the name of each one's file."""
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


@dataclass(frozen=True)
class Result:
    id: str
    status: Status
    erratum: Erratum | None
    evidence: Evidence | None
    unbounded: tuple[str, ...]
    """Those of "actions", "segments" and "rounds" on which its proof sets no limit."""
    scope: str | None
    """What was proved. It begins "in part only" if that is no more than a step."""
    examples: int
    """Those that tested the statement itself, and not code that it rests on."""
    cases: dict[str, int]
    """How many of them met each hypothesis."""
    bounds: list[Bound]
    """For each simulated quantity, the loosest bound of an example that was counted."""
    controls: int
    """How many nearly right algorithms its checks rejected."""
    failure: str | None
    """What failed or was left undecided, any shrunk example, and the command to replay it."""

    @property
    def headline(self) -> str:
        """The words that stand above `failure`."""
        return f"{self.id} {'fails' if self.status == 'fails' else 'is undecided'}"


def verify(
    ids: Iterable[str] = (),
    seed: int = DEFAULT_SEED,
    examples: int = DEFAULT_EXAMPLES,
    jobs: int | None = None,
    smt: Path | None = None,
) -> Iterator[Result]:
    """The statements named, or all of them, in order. `jobs` does not change the results.

    Each proof's obligations are written to the folder `smt`, if one is given.
    """
    if not __debug__:
        raise InputError("the properties are assertions, which Python's -O option removes")
    chosen = [entry.id for entry in find(ids)]
    if smt is None:
        check = partial(verify_one, seed=seed, examples=examples)
        return in_parallel(check, chosen, "verifying", jobs)
    make_folder(smt)
    export = partial(_verify_and_export, seed=seed, examples=examples)
    return _saving(in_parallel(export, chosen, "verifying", jobs), smt)


def _verify_and_export(statement_id: str, seed: int, examples: int) -> tuple[Result, Scripts]:
    scripts: Scripts = {}
    return verify_one(statement_id, seed, examples, scripts), scripts


def _saving(results: Iterable[tuple[Result, Scripts]], folder: Path) -> Iterator[Result]:
    """The caller writes the files, since a worker may be on another machine."""
    for result, scripts in results:
        for name, script in scripts.items():
            write_whole(folder / name, script)
        yield result


def proofs_by_script(statement_id: str) -> dict[str, Proof]:
    """Its proofs and those that its evidence rests on, by the names of their SMT-LIB files."""
    numbered = enumerate(proofs_behind(statement_id), start=1)
    return {f"{statement_id}.{k}.{proof.function.__name__}.smt2": proof for k, proof in numbered}


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Fractions are many and make no cycles, so Python's usual search for them is wasted."""
    thresholds = gc.get_threshold()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_seldom_collecting()
def verify_one(
    statement_id: str, seed: int, examples: int, scripts: Scripts | None = None
) -> Result:
    declared = properties().get(statement_id, [])
    try:
        runs = {checked: run_property(checked, seed, examples) for checked in declared}
        outcomes = [(checked.function.__name__, run) for checked, run in runs.items()]
        outcomes += check_proofs(statement_id, scripts)
    except Exception as error:
        error.add_note(f"while checking {statement_id}")
        raise
    failures = [f"{name}: {run.failure}" for name, run in outcomes if run.failure]
    status: Status = "fails" if failures else "undecided"
    failures += [f"{name}: {run.doubt}" for name, run in outcomes if run.doubt]
    own = [runs[checked] for checked in _own(statement_id) if checked.kind in TESTS]
    controls = [run for checked, run in runs.items() if checked.kind == "control"]
    if not own:
        failures.append("it has no property")
    if tested_evidence(statement_id) == "simulated" and not controls:
        failures.append("it is simulated, and has no control")
    replay = f"Replay: paretomenus verify {statement_id} --seed {seed} --examples {examples}"
    return Result(
        statement_id,
        status if failures else status_if_passing(statement_id),
        entries()[statement_id].erratum,
        tested_evidence(statement_id) if failures else evidence_if_passing(statement_id),
        () if failures else unbounded_of(statement_id),
        None if failures else scope_of(statement_id),
        sum(run.examples for run in own),
        dict(sorted(sum((run.cases for run in own), Counter[str]()).items())),
        loosest(bound for run in own for bound in run.bounds),
        sum(not (run.failure or run.doubt) for run in controls),
        "\n".join([*failures, replay]) if failures else None,
    )


def check_proofs(statement_id: str, scripts: Scripts | None = None) -> list[tuple[str, Run]]:
    """Each proof's name and outcome. Its obligations are added to `scripts`, if that is given."""
    outcomes, own, uses = [], proofs_of(statement_id), entries()[statement_id].uses
    for file, proof in proofs_by_script(statement_id).items():
        name, log = proof.function.__name__, None if scripts is None else list[str]()
        if proof in own and (strays := [each for each in proof.premises if each not in uses]):
            outcomes.append((name, Run(failure=f"the entry's Uses lack the premise {strays[0]}")))
        outcomes.append((name, _prove(proof, log)))
        if scripts is not None and log:
            scripts[file] = as_script(log, "UFLRA" if proof.is_abstract else "QF_NRA")
    return outcomes


def _prove(proof: Proof, obligations: list[str] | None) -> Run:
    try:
        return Run(failure=check_proof(proof, obligations))
    except Undecided as reason:
        return Run(doubt=f"neither proved nor refuted: {reason}")


def status_if_passing(statement_id: str) -> Status:
    if entries()[statement_id].is_cited:
        return "cited"
    if any(each.kind == "counterexample" and not each.aimed_at for each in _own(statement_id)):
        return "repaired"
    return "narrowed" if entries()[statement_id].is_narrowed else "holds"


def evidence_if_passing(statement_id: str) -> Evidence | None:
    return "proved" if is_proved_whole(statement_id) else tested_evidence(statement_id)


def tested_evidence(statement_id: str) -> Evidence | None:
    """An exact check of one part does not lift a statement whose other part is only simulated."""
    if entries()[statement_id].is_cited:
        return None
    return "simulated" if "simulated" in _kinds(statement_id) else "exact"


def _own(statement_id: str) -> list[Property]:
    return [checked for checked in properties().get(statement_id, []) if not checked.supporting]


def _kinds(statement_id: str) -> set[Kind]:
    return {checked.kind for checked in _own(statement_id)}
