"""`paretomenus pareto`."""

import click

import paretomenus as pm
from paretomenus.cli.inputs import game_argument
from paretomenus.cli.menus import (
    MENU_HELP,
    caveats,
    load_menu,
    print_notes,
    print_vertices,
    seconds_option,
)
from paretomenus.cli.output import json_option, print_json
from paretomenus.games.game import Game


@click.command("pareto", epilog=MENU_HELP)
@game_argument
@click.argument("word", metavar="MENU")
@seconds_option
@json_option
def command(game: Game, word: str, seconds: float, as_json: bool) -> None:
    """Decide whether a menu is Pareto-optimal."""
    from paretomenus.formats.json_text import stamp
    from paretomenus.formats.menus import profile_text

    menu = load_menu(game, word)
    verdict, notes = pm.pareto_optimality(menu, seconds), caveats(game, (word, menu))
    better = verdict.dominated_by
    if as_json:
        listed = better and {**stamp("menu"), "vertices": list(better.vertices)}
        print_json({**vars(verdict), "dominated_by": listed, "notes": notes})
        return
    click.echo(click.wrap_text(f"{menu}: {verdict.label}, because {verdict.reason}."))
    if verdict.spare_vertex:
        click.echo(f"\nThe vertex to give up: {profile_text(game, verdict.spare_vertex)}")
    if better:
        click.echo("\nA menu that dominates it:")
        print_vertices(better)
    print_notes(notes)
