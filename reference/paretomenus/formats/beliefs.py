"""Beliefs in files: `[{"weight": …, "optimizer": [[…]]}, …]`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from paretomenus.exact.numbers import as_matrix
from paretomenus.formats.json_game import stored_names
from paretomenus.formats.json_text import read_json
from paretomenus.formats.read import read_game
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game
from paretomenus.menus.design import Belief
from paretomenus.support.errors import InputError, naming
from paretomenus.support.files import FilePath


def read_belief(game: AnyGame, path: FilePath) -> Belief:
    """A matrix has a row for each of the optimizer's actions. "rows" and "columns" may name them.

    On a tree an optimizer may instead be the name of a game file, beside this one, which has the
    same tree and holds that optimizer's payoffs.

    >>> from pathlib import Path
    >>> _ = Path("belief.json").write_text('[{"weight": 2, "optimizer": [[0, 1]]}]')
    >>> pm.read_belief(pm.Game([[1, 0]]), "belief.json").weights
    (Fraction(1, 1),)
    """
    game = as_game(game)

    def payoffs(entry: Mapping[str, Any]) -> Any:
        if isinstance(given := entry["optimizer"], str) and game.is_tree:
            return read_game(Path(path).parent / given)
        if (names := stored_names(entry)) == (None, None):
            return given
        named = Game(as_matrix(given, "optimizer", game.shape), None, *names)
        return game.aligned(named.learner, named.rows, named.columns)

    entries = read_json(path)
    with naming(path):
        if not isinstance(entries, list) or not entries:
            raise InputError('expected a list of objects, each with "weight" and "optimizer"')
        for position, entry in enumerate(entries, start=1):
            if not isinstance(entry, Mapping) or not {"weight", "optimizer"} <= entry.keys():
                raise InputError(f'entry {position}: expected "weight" and "optimizer"')
        return Belief.of(game, [(entry["weight"], payoffs(entry)) for entry in entries])
