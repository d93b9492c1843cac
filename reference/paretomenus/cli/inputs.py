"""The GAME argument and its options, shared by the commands."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias

import click

from paretomenus.formats import read
from paretomenus.games.normal_form import Side
from paretomenus.support.errors import InputError

Command: TypeAlias = Callable[..., None]
Reader: TypeAlias = Callable[[str, str | None, Side], object]

optimizer_option = click.option(
    "--optimizer", metavar="FILE", help="The optimizer's payoffs, laid out like the learner's."
)
learner_option = click.option(
    "--learner",
    type=click.Choice(["row", "column"]),
    default="column",
    help="Which of the file's two players is the learner.",
)


def game_argument(command: Command) -> Command:
    """Pass the command `game: Game`: two players in normal form."""
    return _loading(read.read_matrix_game, command)


def full_game_argument(command: Command) -> Command:
    """Pass the command `game: NormalFormGame | ExtensiveFormGame`, in the file's player order."""
    return _loading(read.read_full_game, command)


def _loading(reader: Reader, command: Command) -> Command:
    @click.argument("source", metavar="GAME")
    @optimizer_option
    @learner_option
    @wraps(command)
    def loaded(source: str, optimizer: str | None, learner: Side, **others: Any) -> None:
        game = reader(source, optimizer, learner)
        try:
            command(game=game, **others)
        except InputError as error:
            # A complaint is about the game, unless it opens with another of the command's files.
            if str(error).startswith(tuple(f"{value}:" for value in others.values())):
                raise
            raise type(error)(f"{source}: {error}") from None

    return loaded
