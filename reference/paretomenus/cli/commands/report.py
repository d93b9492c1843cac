"""`paretomenus report`."""

from pathlib import Path

import click

import paretomenus as pm
from paretomenus.cli.inputs import learner_option, note_rescaling, optimizer_option
from paretomenus.cli.output import json_option, print_json
from paretomenus.cli.overwriting import require_no_input
from paretomenus.cli.plots import page_path
from paretomenus.games.normal_form import Side


@click.command("report")
@click.argument("source", metavar="GAME")
@optimizer_option
@learner_option
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    callback=page_path,
    help="The page.  [default: GAME-report.html, in this folder]",
)
@json_option
def command(
    source: str, optimizer: str | None, learner: Side, output: str | None, as_json: bool
) -> None:
    """Write one page about a game, with pictures.

    The page needs no network and no other file. It says what it leaves out of a large game.
    """
    output = output or f"{Path(source).stem}-report.html"
    require_no_input(output)
    title = click.format_filename(source, shorten=True)
    game = pm.read_game(source, optimizer, learner)
    note_rescaling(game, source)
    pm.write_report(game, output, title)
    if as_json:
        print_json({"output": output})
    else:
        click.echo(f"Wrote {click.format_filename(output)}")
