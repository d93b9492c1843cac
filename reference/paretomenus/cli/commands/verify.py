"""`paretomenus verify`."""

import sys
from collections import Counter

import click

from paretomenus.cli.output import json_option, print_json
from paretomenus_properties.defaults import DEFAULT_EXAMPLES, DEFAULT_SEED

ROW = "{:<26} {:<9} {:<10} {:>8}  {}"


@click.command("verify")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--seed", default=DEFAULT_SEED, help="Another seed draws other games.")
@click.option(
    "--examples",
    type=click.IntRange(min=1),
    default=DEFAULT_EXAMPLES,
    help="Examples for each property; a costly one runs a share of them.",
)
@click.option("--jobs", type=click.IntRange(1, 1024), help="Processes.  [default: all cores]")
@json_option
def command(
    ids: tuple[str, ...], seed: int, examples: int, jobs: int | None, as_json: bool
) -> None:
    """Check the statements on random games.

    With no ID, check them all. "repaired" means wrong as printed: the counterexample was
    reproduced, and the corrected statement holds.
    """
    from tqdm import tqdm

    from paretomenus.statements.spec import entries, plain
    from paretomenus_properties.verification import verify

    running, results = verify(ids, seed, examples, jobs), []
    if not as_json:
        click.echo(ROW.format("statement", "status", "evidence", "examples", "says"))
    for result in running:
        results.append(result)
        if not as_json:
            title = plain(entries()[result.id].title)
            tqdm.write(
                ROW.format(result.id, result.status, result.evidence or "-", result.examples, title)
            )
    failed = [result for result in results if result.failure]
    if as_json:
        print_json({"seed": seed, "statements": [vars(result) for result in results]})
    else:
        for result in failed:
            click.echo(f"\n{result.id} fails\n{result.failure}")
        tally = Counter(result.status for result in results)
        counts = ", ".join(f"{tally[s]} {s}" for s in ("holds", "repaired", "cited", "fails"))
        click.echo(f"\n{len(results)} checked with seed {seed}: {counts}.")
    sys.exit(1 if failed else 0)
