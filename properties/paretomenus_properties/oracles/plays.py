"""The complete plays of a game tree, by walking down it."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from paretomenus.games.extensive_form import CHANCE, ExtensiveFormGame


class Move(NamedTuple):
    player: int
    knows: str
    action: str


class Play(NamedTuple):
    chance: Fraction
    moves: tuple[Move, ...]
    payoffs: tuple[Fraction, ...]

    def of(self, player: int) -> list[Move]:
        return [move for move in self.moves if move.player == player]


def plays(game: ExtensiveFormGame) -> list[Play]:
    nodes = iter(game.nodes)

    def below(
        chance: Fraction, moves: tuple[Move, ...], paid: tuple[Fraction, ...]
    ) -> Iterator[Play]:
        index, more = next(nodes)
        paid = (
            tuple(a + b for a, b in zip(paid, more, strict=True)) if paid and more else paid or more
        )
        if index is None:
            yield Play(chance, moves, paid)
            return
        player, knows, actions, odds = game.infosets[index]
        for k, action in enumerate(actions):
            reach = chance * odds[k] if player == CHANCE else chance
            yield from below(reach, (*moves, Move(player, knows, action)), paid)

    return list(below(Fraction(1), (), ()))
