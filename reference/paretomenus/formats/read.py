"""Load a game from a file, or by the name of a bundled one."""

from pathlib import Path
from typing import TypeAlias

from paretomenus.formats.json_text import read_json
from paretomenus.games.bundled import BUNDLED
from paretomenus.games.extensive_form import ExtensiveFormGame
from paretomenus.games.game import Game
from paretomenus.games.normal_form import NormalFormGame, Side
from paretomenus.support.errors import InputError
from paretomenus.support.files import FilePath

AnyGame: TypeAlias = Game | NormalFormGame | ExtensiveFormGame


def _load(source: FilePath) -> AnyGame:
    if str(source) in BUNDLED:
        return BUNDLED[str(source)].build()
    return Game(**read_json(Path(source)))


def read_game(
    source: FilePath, optimizer: FilePath | None = None, learner: Side = "column"
) -> AnyGame:
    game = _load(source)
    if isinstance(game, NormalFormGame) and len(game.players) == 2:
        return game.as_game(learner)
    return game


def read_matrix_game(
    source: FilePath, optimizer: FilePath | None = None, learner: Side = "column"
) -> Game:
    game = read_game(source, optimizer, learner)
    if not isinstance(game, Game):
        raise InputError(f"{source}: this needs two players in normal form")
    return game


def read_full_game(
    source: FilePath, optimizer: FilePath | None = None, learner: Side = "column"
) -> NormalFormGame | ExtensiveFormGame:
    game = _load(source)
    return NormalFormGame.from_game(game, learner) if isinstance(game, Game) else game
