"""A short digest of a game or a function, by which a journal knows whether its rows still apply."""

from paretomenus.games.extensive_form import ExtensiveFormGame
from paretomenus.games.game import Game
from paretomenus.games.normal_form import NormalFormGame
from paretomenus.support.digests import Digests
from paretomenus.support.own_code import Reader, is_users

DIGITS = 16


def digest(value: object) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number.

    A module that a function imports as it runs is left out, as it may or may not be loaded yet.
    """
    return "x" + Digests(_GameReader(follows_imports=False)).of(value).hex()[:DIGITS]


class _GameReader(Reader):
    def parts(self, value: object) -> list[object] | None:
        """A game is its payoffs, its moves and their names, whatever else our classes hold."""
        subclass = [type(value)] if is_users(str(type(value).__module__)) else []
        match value:
            case Game():
                trees = [(space.parents, space.widths) for space in value.spaces]
                return [value.learner, value.optimizer, value.rows, value.columns, trees, *subclass]
            case NormalFormGame():
                return [value.players, value.actions, value.payoffs, *subclass]
            case ExtensiveFormGame():
                return [value.players, value.infosets, value.nodes, *subclass]
        return super().parts(value)
