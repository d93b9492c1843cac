"""Load a game from a file, or by the name of a bundled one.

A .json or one matrix says whose payoffs it holds, so `learner="row"` only transposes it. Other
games have a first and a second player, and `learner="row"` makes the first the learner.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from reprlib import repr as abridged
from typing import TypeVar

from paretomenus.exact.linear import transpose
from paretomenus.formats.efg import parse_efg
from paretomenus.formats.grid import Words
from paretomenus.formats.json_game import parse_json_game, parse_json_optimizer
from paretomenus.formats.nfg import parse_nfg
from paretomenus.formats.table_files import (
    TABLE_ENDINGS,
    file_and_sheet,
    layout_words,
    read_table_file,
)
from paretomenus.games.bundled import BUNDLED, FAMILIES, named_game
from paretomenus.games.extensive_form import AnyGame, ExtensiveFormGame
from paretomenus.games.game import Game
from paretomenus.games.names import require_seated
from paretomenus.games.normal_form import NormalFormGame, Side
from paretomenus.support.errors import InputError, naming
from paretomenus.support.files import FilePath, read_text

Parsed = TypeVar("Parsed")

GAME_PARSERS: dict[str, Callable[[str], AnyGame]] = {
    ".json": parse_json_game,
    ".nfg": parse_nfg,
    ".efg": parse_efg,
}


def read_game(
    source: FilePath,
    optimizer: FilePath | None = None,
    learner: Side = "column",
    *,
    layout: str | None = None,
    zero_sum: bool = False,
) -> AnyGame:
    """The game in a table, a .json, .nfg or .efg file, or the bundled game of this name.

    Two players in normal form come back as a `Game`. `optimizer` is a table or a .json file with
    the optimizer's payoffs, laid out as `source` is; with `zero_sum` it loses what the learner
    wins. A table that can be read in two ways is refused with the words for `layout` that settle
    it, such as "column-names".

    >>> pm.read_game("chicken")
    Game(learner=[[0, 1], [0, -5]], optimizer=[[0, 0], [1, -5]])
    """
    return in_roles(read_as_given(source, optimizer, learner, layout, zero_sum), learner)


def in_roles(game: AnyGame, learner: Side) -> AnyGame:
    """Two players in normal form become an optimizer and a learner."""
    if isinstance(game, NormalFormGame) and len(game.players) == 2:
        return as_menu_game(game, learner)
    return game


def read_as_given(
    source: FilePath,
    optimizer: FilePath | None,
    learner: Side,
    layout: str | None = None,
    zero_sum: bool = False,
) -> AnyGame:
    """A `Game` where the files name the roles; otherwise the players stay as they are."""
    if learner not in ("row", "column"):
        raise InputError(f'learner is "row" or "column", not {abridged(learner)}')
    words = layout_words(layout)
    game = _by_name(source) or _read_file(source, words)
    if isinstance(game, Game):
        game = _turned(game, learner)
    if isinstance(game, ExtensiveFormGame):
        tree = replace(game, learner=learner)
        if optimizer is None and not zero_sum:
            return tree
        with naming(source):
            roles = tree.as_game()
        roles = roles if optimizer is None else _joined(roles, optimizer, words)
        with naming(source):
            return roles.as_zero_sum() if zero_sum else roles
    if optimizer is not None:
        with naming(source):
            laid_out = _turned(as_matrix_game(game, learner), learner)
        game = _turned(_joined(laid_out, optimizer, words), learner)
    with naming(source):
        return as_matrix_game(game, learner).as_zero_sum() if zero_sum else game


def as_matrix_game(game: AnyGame, learner: Side = "column") -> Game:
    """A tree will do if both players' strategies form simplices."""
    if isinstance(game, ExtensiveFormGame) and len(game.players) != 2:
        raise InputError(f"this needs two players in normal form, not {len(game.players)}")
    game = as_menu_game(game, learner)
    game.require_normal_form()
    return Game(game.learner, game.optimizer, game.rows, game.columns) if game.is_tree else game


def as_menu_game(game: AnyGame, learner: Side = "column") -> Game:
    """An optimizer and a learner, in normal form or on a tree."""
    if isinstance(game, NormalFormGame):
        require_seated(game.players, learner)
    return game if isinstance(game, Game) else game.as_game(learner)


def _by_name(source: FilePath) -> AnyGame | None:
    """Whatever ends as a game's file does is a file."""
    if not isinstance(source, str) or source.lower().endswith((*TABLE_ENDINGS, *GAME_PARSERS)):
        return None
    with naming(source):
        return named_game(source)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A parser makes many objects and little garbage, so looking for cycles only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_collector_paused()
def _read_file(path: FilePath, layout: Words) -> AnyGame:
    names = ", ".join([*BUNDLED, *(f"{family}:N" for family in FAMILIES)])
    ending = _ending(path, [*GAME_PARSERS], f", or one of the games {names}")
    if ending in GAME_PARSERS:
        return _parse(path, GAME_PARSERS[ending])
    table = read_table_file(path, layout)
    if table.optimizer is None:
        return table
    return replace(NormalFormGame.from_game(table), players=("row player", "column player"))


def _ending(path: FilePath, besides_tables: list[str], or_else: str = "") -> str:
    endings = [*TABLE_ENDINGS, *besides_tables]
    if (ending := file_and_sheet(path)[0].suffix.lower()) not in endings:
        raise InputError(f"{path}: expected a file ending in {', '.join(endings)}{or_else}")
    return ending


def _parse(path: FilePath, parse: Callable[[str], Parsed]) -> Parsed:
    text = read_text(path)
    with naming(path):
        return parse(text)


def _turned(game: Game, learner: Side) -> Game:
    """Transpose the game if the file has the learner on the rows. Doing so twice undoes it."""
    if learner == "column":
        return game
    optimizer = game.optimizer and transpose(game.optimizer)
    return Game(transpose(game.learner), optimizer, game.columns, game.rows)


@_collector_paused()
def _joined(game: Game, path: FilePath, layout: Words) -> Game:
    """The game, with the file's matrix for the optimizer. Actions are matched by name."""
    table: Game | ExtensiveFormGame
    ending = _ending(path, [".json", ".efg"] if game.is_tree else [".json"])
    if ending in (".json", ".efg"):
        table = _parse(path, parse_efg if ending == ".efg" else parse_json_optimizer)
    else:
        table = read_table_file(path, layout, game.shape)
    with naming(path):
        if isinstance(table, ExtensiveFormGame):
            from paretomenus.games.tree_game import TreeGame  # Reading does not need NumPy.

            if not isinstance(game, TreeGame):
                raise InputError("it holds a tree, and the game is a matrix")
            return game.against(table)
        if table.optimizer is not None:
            raise InputError("it holds both players' payoffs; give it as the game")
        matrix = game.optimizer_payoffs(table.learner)
        return game.against(game.aligned(matrix, table.rows, table.columns))
