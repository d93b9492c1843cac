"""`paretomenus value`."""

import click

import paretomenus as pm
from paretomenus.cli.inputs import game_argument
from paretomenus.cli.menus import (
    MENU_HELP,
    caveats,
    load_menu,
    print_notes,
)
from paretomenus.cli.output import json_option, print_json, print_table
from paretomenus.cli.plots import plot_option
from paretomenus.games.game import Game


@click.command("value", epilog=MENU_HELP)
@game_argument
@click.argument("word", metavar="MENU")
@plot_option
@json_option
def command(game: Game, word: str, plot: str | None, as_json: bool) -> None:
    """Find what the optimizer picks from a menu.

    Among its best profiles it picks the one best for the learner, whose payoff there is V_L.
    """
    from paretomenus.formats.menus import profile_text

    u_optimizer = game.optimizer_payoffs()
    menu = load_menu(game, word)
    outcome, notes = menu.value(u_optimizer), caveats(game, (word, menu))
    if plot:
        pm.save_figure(pm.plot_menus(menu), plot)
    if as_json:
        print_json({**vars(outcome), "notes": notes})
        return
    print_table(
        [
            ("menu", menu),
            ("optimizer", outcome.optimizer),
            ("learner", outcome.learner),
            ("profile", profile_text(game, outcome.profile)),
        ]
    )
    print_notes(notes)
