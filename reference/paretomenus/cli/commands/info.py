"""`paretomenus info`"""

import click

from paretomenus.cli.inputs import any_game_argument
from paretomenus.cli.output import json_option, print_json, print_table
from paretomenus.formats.read import AnyGame
from paretomenus.games.normal_form import Side

LABELS = {"zero_sum_value": "zero-sum value U_ZS", "stackelberg": "Stackelberg payoffs"}


@click.command("info")
@any_game_argument
@json_option
def command(game: AnyGame, learner: Side, as_json: bool) -> None:
    """Describe a game: its size, values and assumptions."""
    from paretomenus.games.summary import summary

    facts = summary(game, learner)
    if as_json:
        print_json(facts)
    else:
        labelled = ((LABELS.get(key, key.replace("_", " ")), fact) for key, fact in facts.items())
        print_table((label, _plain(fact)) for label, fact in labelled)


def _plain(fact: object) -> str:
    match fact:
        case None:
            return "unknown"
        case bool():
            return "yes" if fact else "no"
        case dict():
            return ", ".join(f"{key} {value}" for key, value in fact.items())
        case list() | tuple():
            return ", ".join(map(_plain, fact)) or "none"
    return str(fact)
