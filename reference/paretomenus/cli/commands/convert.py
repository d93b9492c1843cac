"""`paretomenus convert`"""

from pathlib import Path

import click

from paretomenus.cli.inputs import any_game_argument
from paretomenus.formats.read import AnyGame
from paretomenus.games.normal_form import NormalFormGame, Side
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
    if learner == "row" and isinstance(game, NormalFormGame) and len(game.players) == 2:
        game = game.as_game(learner)
    write_game(game, output, optimizer_output)
