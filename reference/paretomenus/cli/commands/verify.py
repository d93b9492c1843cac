"""`paretomenus verify`."""

import sys
from pathlib import Path
from textwrap import fill, shorten
from typing import TYPE_CHECKING

import click

from paretomenus.cli.output import json_option, print_json, show, wants_latex
from paretomenus.cli.suite import examples_option, exit_status, seed_option
from paretomenus.cli.workers import jobs_option, scheduler_option

if TYPE_CHECKING:
    from paretomenus_properties.verification import Result

WIDTH = 100
COLUMNS = "{:<25} {:<8} {:<9} {:>8}  "


@click.command("verify")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@seed_option
@examples_option
@click.option(
    "--report",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write verification.json and verification.md into this folder.",
)
@click.option(
    "--smt",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write each proof's obligations into this folder, in SMT-LIB, for another solver.",
)
@jobs_option
@scheduler_option
@json_option
def command(
    ids: tuple[str, ...],
    seed: int,
    examples: int,
    folder: Path | None,
    smt: Path | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Check the statements, by tests and by proofs.

    With no ID, check them all. "repaired": the statement has a counterexample, which was
    reproduced, and its corrected form holds. "narrowed": it holds under an added assumption or one
    reading, and is not shown false. "proved": it holds within the scope under it.
    """
    from tqdm import tqdm

    from paretomenus_properties.record import Record
    from paretomenus_properties.verification import verify

    running, results = verify(ids, seed, examples, jobs, smt), []
    is_live = not (as_json or wants_latex())
    if is_live:
        click.echo(COLUMNS.format("statement", "status", "evidence", "examples") + "says")
    for result in running:
        results.append(result)
        if is_live:
            tqdm.write(_row(result))
    record, failed = Record(seed, examples, results), [r for r in results if r.failure]
    if as_json:
        print_json(record.as_json())
    else:
        for result in failed:
            click.echo(f"\n{result.headline}\n{result.failure}", err=wants_latex())
        if wants_latex():
            show(record.describe())
        else:
            click.echo(f"\n{record.summary}")
    if folder:
        record.save(folder)
    sys.exit(exit_status({result.status for result in results}))


def _row(result: "Result") -> str:
    from paretomenus.statements.spec import entries, plain

    evidence = (result.evidence, result.examples) if result.evidence else ("-", "-")
    row = COLUMNS.format(result.id, result.status, *evidence)
    row += shorten(plain(entries()[result.id].title), WIDTH - len(row), placeholder=" …")
    if result.scope is None:
        return row
    return row + "\n" + fill(f"  proof: {result.scope}", WIDTH, subsequent_indent=" " * 9)
