"""Save a game, in the format that the file's name asks for."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from paretomenus.exact.linear import Matrix
from paretomenus.formats.cells import TOTAL, is_word
from paretomenus.formats.efg import efg_text
from paretomenus.formats.json_game import json_game_text
from paretomenus.formats.nfg import nfg_text
from paretomenus.formats.read import as_matrix_game
from paretomenus.games.building import as_tree
from paretomenus.games.extensive_form import CHANCE, AnyGame, ExtensiveFormGame, Node, with_players
from paretomenus.games.game import Game
from paretomenus.games.names import names_learner_first
from paretomenus.support.errors import InputError, naming
from paretomenus.support.files import FilePath, require_writable, write_whole


def write_game(game: AnyGame, path: FilePath, optimizer: FilePath | None = None) -> None:
    """Write a .json, .csv, .nfg or .efg file, whole or not at all. `read_game` reads it back.

    A .csv holds one matrix, so the optimizer's payoffs go to a second .csv, `optimizer`. The
    learner is written as the second player.

    >>> pm.write_game(pm.read_game("chicken"), "chicken.nfg")
    >>> pm.read_game("chicken.nfg").columns
    ('Stop', 'Go')
    """
    with naming(path):
        suffix = Path(path).suffix.lower()
        is_tree = game.is_tree if isinstance(game, Game) else isinstance(game, ExtensiveFormGame)
        if is_tree and suffix != ".efg":
            raise InputError("a tree can only be written as .efg")
        if suffix == ".csv":
            files = _csv_files(as_matrix_game(game), path, optimizer)
        elif optimizer is not None:
            raise InputError("only a .csv takes a second file for the optimizer's payoffs")
        else:
            files = {path: _text(game, suffix)}
    for target in files:
        require_writable(target)
    for target, text in files.items():
        write_whole(target, text)


def _text(game: AnyGame, suffix: str) -> str:
    if suffix == ".json":
        return json_game_text(as_matrix_game(game))
    if suffix not in (".nfg", ".efg"):
        raise InputError("expected a name ending in .json, .csv, .nfg or .efg")
    full = with_players(game)
    if not isinstance(full, ExtensiveFormGame):
        return nfg_text(full) if suffix == ".nfg" else efg_text(as_tree(full))
    return efg_text(_reseated(full) if full.learner == "row" and len(full.players) == 2 else full)


def _reseated(tree: ExtensiveFormGame) -> ExtensiveFormGame:
    """The two players change places. Those who are named after their roles swap names too."""
    players = tree.players if names_learner_first(tree.players[::-1]) else tree.players[::-1]
    infosets = (s if s.player == CHANCE else s._replace(player=1 - s.player) for s in tree.infosets)
    nodes = (Node(infoset, payoffs[::-1]) for infoset, payoffs in tree.nodes)
    return ExtensiveFormGame(players, tuple(infosets), tuple(nodes))


def _csv_files(game: Game, path: FilePath, optimizer: FilePath | None) -> dict[FilePath, str]:
    files = {path: csv_text(game.learner, game.rows, game.columns)}
    if optimizer is None:
        if game.optimizer is not None:
            raise InputError("a .csv holds one matrix; name a second for the optimizer's payoffs")
        return files
    if (
        Path(optimizer).suffix.lower() != ".csv"
        or Path(optimizer).resolve() == Path(path).resolve()
    ):
        raise InputError(f"the optimizer's payoffs need a .csv of their own, not {optimizer}")
    return files | {optimizer: csv_text(game.optimizer_payoffs(), game.rows, game.columns)}


def csv_text(matrix: Matrix, rows: Sequence[str], columns: Sequence[str]) -> str:
    """With a byte-order mark, by which spreadsheets know UTF-8."""
    named = ([_as_text(name), *row] for name, row in zip(rows, matrix, strict=True))
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([["", *map(_as_text, columns)], *named])
    return "\ufeff" + output.getvalue()


def _as_text(name: str) -> str:
    """An apostrophe keeps a name from being read as a formula or a number."""
    is_plain = name[:1].isalpha() and is_word(name) and not TOTAL.fullmatch(name)
    return name if is_plain else f"'{name}"
