"""`paretomenus convert`"""

from pathlib import Path

import click

from paretomenus.cli.inputs import any_game_argument
from paretomenus.formats.read import AnyGame, as_matrix_game
from paretomenus.games.normal_form import Side
from paretomenus.support.errors import InputError


@click.command("convert")
@any_game_argument
@click.argument("output")
@click.option("--optimizer-output", metavar="FILE", help="A second .csv, for the optimizer.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
def command(
    game: AnyGame, learner: Side, output: str, optimizer_output: str | None, force: bool
) -> None:
    """Save a game as .json, .csv, .nfg or .efg.

    The ending of OUTPUT picks the format. The learner is always written as the column player, so
    OUTPUT is read without --learner.
    """
    from paretomenus.formats.write import write_game

    for path in (output, optimizer_output):
        if path and Path(path).exists() and not force:
            raise InputError(f"{path}: it exists; --force replaces it")
    write_game(
        as_matrix_game(game, learner) if learner == "row" else game, output, optimizer_output
    )
