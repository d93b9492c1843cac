"""The GAME argument and its options, shared by the commands."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TypeAlias

import click

from paretomenus.cli.output import open_with
from paretomenus.formats.read import (
    as_matrix_game,
    as_menu_game,
    in_roles,
    read_as_given,
)
from paretomenus.games.extensive_form import AnyGame, ExtensiveFormGame, with_players
from paretomenus.games.game import Game
from paretomenus.games.normal_form import Side
from paretomenus.support.errors import InputError

Command: TypeAlias = Callable[..., None]


@dataclass(frozen=True)
class Reading:
    """What the options say of how GAME is to be read."""

    optimizer: str | None
    learner: Side
    layout: str | None
    zero_sum: bool

    def game(self, source: str) -> AnyGame:
        """As `read_game` returns it."""
        return in_roles(self.as_given(source), self.learner)

    def as_given(self, source: str) -> AnyGame:
        game = read_as_given(source, self.optimizer, self.learner, self.layout, self.zero_sum)
        if isinstance(game, ExtensiveFormGame) and game.rescaled_chance:
            note = "chance's probabilities are rounded decimals, and were scaled to sum to 1"
            click.echo(f"Note: {source}: {note}", err=True)
        open_with(f"Read {click.format_filename(source)}: {_described(game, self.learner)}.")
        return game


def _described(game: AnyGame, learner: Side) -> str:
    """The game's shape, and whose actions are the rows, as the file has them."""
    if isinstance(game, Game) and game.is_tree:
        return f"a tree with {game.m} × {game.n} terminal sequences, the optimizer's first"
    if isinstance(game, ExtensiveFormGame):
        return f"a tree of {len(game.nodes):,} nodes, for {len(game.players)} players"
    shape = game.shape[::-1] if isinstance(game, Game) and learner == "row" else game.shape
    size = " × ".join(map(str, shape))
    if len(shape) != 2:
        return f"{size} actions, for {len(shape)} players"
    owner = "learner" if learner == "row" else "optimizer"
    alone = ", the learner's payoffs" if isinstance(game, Game) and not game.optimizer else ""
    return f"{size}{alone}; the rows are the {owner}'s actions"


def reading_options(command: Command) -> Command:
    """Pass the command `reading: Reading`."""

    @click.option(
        "--optimizer", metavar="FILE", help="The optimizer's payoffs, laid out like the learner's."
    )
    @click.option(
        "--learner",
        type=click.Choice(["row", "column"]),
        default="column",
        help="Which of the file's two players is the learner.",
    )
    @click.option(
        "--layout",
        metavar="WORDS",
        help="How to read an ambiguous table: no-names, row-names, column-names or both-names; "
        "pairs or decimals; drop-totals or keep-totals; drop-notes; one-table. "
        "Join several with commas.",
    )
    @click.option("--zero-sum", is_flag=True, help="The optimizer loses what the learner wins.")
    @wraps(command)
    def gathered(
        optimizer: str | None, learner: Side, layout: str | None, zero_sum: bool, **others: object
    ) -> None:
        command(reading=Reading(optimizer, learner, layout, zero_sum), **others)

    return gathered


def game_argument(command: Command) -> Command:
    """Pass the command `game: Game`: two players in normal form."""
    return _loading(as_matrix_game, command)


def menu_game_argument(command: Command) -> Command:
    """Pass the command `game: Game`: two players, in normal form or on a tree."""
    return _loading(as_menu_game, command)


def full_game_argument(command: Command) -> Command:
    """Pass the command `game: NormalFormGame | ExtensiveFormGame`, in the file's player order."""
    return _loading(with_players, command)


def any_game_argument(command: Command) -> Command:
    """Pass the command `game: AnyGame` as the files give it, and `learner: Side`."""
    return _loading(None, command)


def _loading(convert: Callable[[AnyGame, Side], AnyGame] | None, command: Command) -> Command:
    @click.argument("source", metavar="GAME")
    @reading_options
    @wraps(command)
    def loaded(source: str, reading: Reading, **others: object) -> None:
        game, learner = reading.as_given(source), reading.learner
        try:
            if convert:
                command(game=convert(game, learner), **others)
            else:
                command(game=game, learner=learner, **others)
        except InputError as error:
            # A complaint is about the game, unless it opens with one of the command's files.
            if str(error).startswith(tuple(f"{value}:" for value in (source, *others.values()))):
                raise
            raise type(error)(f"{source}: {error}") from None

    return loaded
