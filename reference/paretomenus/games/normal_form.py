"""Games in normal form, with any number of players.

Players and actions are numbered from 0. A pure profile gives one action to each player. Profiles
are listed as `itertools.product` lists them: the last player's action varies fastest.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, Literal, Self, TypeAlias, cast

from paretomenus.exact.linear import Vector, flatten, reshape, transpose
from paretomenus.exact.numbers import MatrixLike, as_vector, is_data_frame
from paretomenus.games.game import Game
from paretomenus.games.names import Unnamed, numbered
from paretomenus.support.errors import InputError

Side: TypeAlias = Literal["row", "column"]


def as_side(learner: Side) -> Side:
    if learner not in ("row", "column"):
        raise InputError(f'learner is "row" or "column", not {learner!r}')
    return learner


@dataclass(frozen=True, repr=False)
class NormalFormGame:
    """A game in normal form, with any number of players.

    `payoffs[i][k]` is what player i gets in the k-th pure profile.

    >>> game = pm.NormalFormGame.from_arrays([[3, 0], [5, 1]], [[3, 5], [0, 1]])
    >>> game.payoffs_at((1, 0))
    (Fraction(5, 1), Fraction(0, 1))
    """

    players: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]
    payoffs: tuple[Vector, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.players) == len(self.actions) == len(self.payoffs):
            raise InputError("a game needs players, each with one list of actions and of payoffs")
        if not all(self.actions) or any(len(own) != prod(self.shape) for own in self.payoffs):
            raise InputError("each player needs an action, and one payoff for each profile")

    @classmethod
    def from_arrays(
        cls,
        *arrays: Iterable[object],
        players: Iterable[str] | None = None,
        actions: Iterable[Iterable[str]] | None = None,
    ) -> Self:
        """From one array for each player. Axis i of every array is player i's action."""
        if len(arrays) == 2 and any(map(is_data_frame, arrays)):
            game = Game(*cast(tuple[MatrixLike, MatrixLike], arrays))
            arrays = game.learner, game.optimizer_payoffs()
            actions = actions or (game.rows, game.columns)
        flat = [_flattened(array, len(arrays), f"array {i}") for i, array in enumerate(arrays, 1)]
        if len({shape for shape, _ in flat}) != 1:
            raise InputError("expected one array for each player, all of the same shape")
        shape = flat[0][0]
        given = actions or map(numbered, shape)
        names = tuple(own if isinstance(own, Unnamed) else tuple(map(str, own)) for own in given)
        if tuple(map(len, names)) != shape:
            raise InputError(f"actions: the names do not fit arrays of shape {shape}")
        payoffs = tuple(entries for _, entries in flat)
        return cls(tuple(map(str, players or numbered_players(len(arrays)))), names, payoffs)

    @classmethod
    def from_game(cls, game: Game, learner: Side = "column") -> Self:
        """The inverse of `as_game`: the learner is the second player, or with "row" the first."""
        game.require_normal_form()
        players, actions = ("optimizer", "learner"), (game.rows, game.columns)
        matrices = [game.optimizer_payoffs(), game.learner]
        if as_side(learner) == "row":
            players, actions = players[::-1], actions[::-1]
            matrices = [transpose(matrix) for matrix in reversed(matrices)]
        return cls(players, actions, tuple(map(flatten, matrices)))

    def as_game(self, learner: Side = "column") -> Game:
        """The game between an optimizer and a learner."""
        if len(self.players) != 2:
            raise InputError(f"this needs two players in normal form, not {len(self.players)}")
        first, second = (reshape(own, self.shape[1]) for own in self.payoffs)
        if as_side(learner) == "row":
            return Game(transpose(first), transpose(second), *self.actions[::-1])
        return Game(second, first, *self.actions)

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of each player's actions."""
        return tuple(map(len, self.actions))

    def profiles(self) -> Iterator[tuple[int, ...]]:
        return product(*map(range, self.shape))

    def payoffs_at(self, profile: Sequence[int]) -> Vector:
        """What each player gets in a pure profile."""
        position = 0
        for action, count in zip(profile, self.shape, strict=True):
            if action not in range(count):
                raise InputError(f"action {action}: this player's are numbered 0 to {count - 1}")
            position = position * count + int(action)
        return tuple(own[position] for own in self.payoffs)

    def uniform_payoffs(self) -> Vector:
        """What each player expects when all play uniformly."""
        return tuple(sum(own, Fraction(0)) / len(own) for own in self.payoffs)

    def __repr__(self) -> str:
        return f"<NormalFormGame: {' × '.join(map(str, self.shape))} actions>"


def numbered_players(count: int) -> tuple[str, ...]:
    return tuple(f"Player {number}" for number in range(1, count + 1))


def _flattened(array: Iterable[object], axes: int, name: str) -> tuple[tuple[int, ...], Vector]:
    """The shape of a nested array, and its entries."""
    shape: list[int] = []
    level: list[Any] = [array]
    for _ in range(axes):
        try:
            lists = [[] if isinstance(part, str | Mapping | Set) else list(part) for part in level]
        except TypeError:
            lists = [[]]
        if not all(lists) or len(set(map(len, lists))) != 1:
            raise InputError(f"{name}: expected a rectangular array with {axes} axes")
        shape.append(len(lists[0]))
        level = list(flatten(lists))
    return tuple(shape), as_vector(level, name)
