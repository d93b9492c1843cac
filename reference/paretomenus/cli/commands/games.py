"""`paretomenus games`"""

import click

from paretomenus.cli.output import json_option, print_json, print_table


@click.command("games")
@json_option
def command(as_json: bool) -> None:
    """List the bundled games.

    Any of these names can stand for GAME in the other commands.
    """
    from paretomenus.games.bundled import BUNDLED

    games = [{"name": name, "description": game.description} for name, game in BUNDLED.items()]
    if as_json:
        print_json({"games": games})
    else:
        print_table(list(game.values()) for game in games)
