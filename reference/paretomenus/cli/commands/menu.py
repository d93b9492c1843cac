"""`paretomenus menu`."""

import sys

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
from paretomenus.cli.output import json_option
from paretomenus.cli.plots import plot_option
from paretomenus.games.game import Game


@click.command("menu", epilog=MENU_HELP)
@game_argument
@click.argument("word", metavar="MENU")
@seconds_option
@click.option("-o", "--output", metavar="FILE", help="Save the vertices: .json, or a .tex table.")
@plot_option
@json_option
def command(
    game: Game, word: str, seconds: float, output: str | None, plot: str | None, as_json: bool
) -> None:
    """List the vertices of a menu.

    For a file, also decide whether it is the menu of some algorithm (Theorem 3.3).
    """
    from paretomenus.formats.menus import menu_json, require_menu_path

    if output is not None:
        require_menu_path(output)
    menu = load_menu(game, word)
    if plot:
        pm.save_figure(pm.plot_menus(menu), plot)
    count = len(menu.vertices)
    if output:
        pm.write_menu(menu, output)
    condition, notes = pm.feasibility(menu, seconds), caveats(game, (word, menu))
    if as_json:
        found = {"feasible": condition.feasible, "offending_x": condition.offending_x}
        sys.stdout.writelines(menu_json(menu, **found, notes=notes))
        return
    click.echo(f"{count:,} {'vertex' if count == 1 else 'vertices'} of {menu}:\n")
    print_vertices(menu)
    if not menu.between_regret_menus:
        verdict = {True: "It meets", False: "It fails", None: "It may or may not meet"}
        notes.append(f"{verdict[condition.feasible]} Theorem 3.3's condition: {condition.reason}.")
    print_notes(notes)
