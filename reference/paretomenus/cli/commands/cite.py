"""`paretomenus cite`."""

import sys

import click

from paretomenus.cli.output import json_flag, print_json
from paretomenus.cli.suite import examples_option, exit_status, seed_option
from paretomenus.cli.workers import jobs_option


@click.command("cite")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@seed_option
@examples_option
@jobs_option
@json_flag
def command(
    ids: tuple[str, ...], seed: int, examples: int, jobs: int | None, as_json: bool
) -> None:
    """Print BibTeX, and a sentence on what was checked.

    Each statement named is checked first. The sentences come as comments, so the whole output
    can be added to a .bib file. With no ID, nothing is checked and no result is claimed.
    """
    from paretomenus.statements.spec import entries
    from paretomenus_properties.citation import bibtex, general_sentence, sentence_for
    from paretomenus_properties.verification import verify

    results = list(verify(ids, seed, examples, jobs)) if ids else []
    references = bibtex(entries()[result.id].work for result in results) if ids else bibtex()
    sentences = [sentence_for(result, seed) for result in results] or [general_sentence()]
    if as_json:
        print_json({"bibtex": references, "sentences": sentences})
    else:
        click.echo("\n\n".join([references, *(f"% {sentence}" for sentence in sentences)]))
    failed = [result for result in results if result.failure]
    for result in failed:
        click.echo(f"\n{result.headline}\n{result.failure}", err=True)
    sys.exit(exit_status({result.status for result in results}))
