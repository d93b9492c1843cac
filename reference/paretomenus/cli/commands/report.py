"""`paretomenus report`."""

import re
from pathlib import Path

import click

import paretomenus as pm
from paretomenus.cli.inputs import Reading, reading_options
from paretomenus.cli.output import json_flag, show
from paretomenus.cli.overwriting import reserve
from paretomenus.cli.plots import page_path
from paretomenus.display.blocks import Code


@click.command("report")
@click.argument("source", metavar="GAME")
@reading_options
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    callback=page_path,
    help="The page.  [default: GAME-report.html, in this folder]",
)
@json_flag
def command(source: str, reading: Reading, output: str | None, as_json: bool) -> None:
    """Write one page about a game, with pictures.

    The page needs no network and no other file. It says what it leaves out of a large game.
    """
    output = output or f"{_stem(source)}-report.html"
    reserve(output)
    title = click.format_filename(source, shorten=True)
    game = reading.game(source)
    pm.write_report(game, output, title)
    show([Code(f"Wrote {click.format_filename(output)}")], {"output": output}, as_json)


def _stem(source: str) -> str:
    """A workbook's sheet, or a family's settings, is kept, so that each game has its own page."""
    name, colon, choice = source.rpartition(":")
    if not colon or Path(source).exists():
        return Path(source).stem
    return "-".join([Path(name).stem, *re.findall(r"[\w.=+-]+", choice)])
