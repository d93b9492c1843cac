"""Appendix A's grim trigger in games of any size, for the statements that need known menus."""

from collections.abc import Sequence
from fractions import Fraction

from hypothesis import strategies as st

from paretomenus import Game
from paretomenus.exact.linear import Matrix, Vector, combine_matrices, unit
from paretomenus.games.profiles import product
from paretomenus.learners.informed.appendix_a import Example
from paretomenus.menus.menu import Hull
from paretomenus_properties.strategies.games import distributions


class Trigger(Example):
    """It plays `first` until the optimizer puts weight on one of the top `tripwires` rows."""

    tripwires: int
    then: Vector

    def __init__(self, game: Game, horizon: int) -> None:
        self.y = self.first

    def observe(self, x: Sequence[Fraction]) -> None:
        if any(x[: self.tripwires]):
            self.y = self.then

    @classmethod
    def untriggered(cls, game: Game) -> list[Matrix]:
        return [product(unit(game.m, i), cls.first) for i in range(cls.tripwires, game.m)]

    @classmethod
    def asymptotic_menu(cls, game: Game) -> Hull:
        triggered = (product(unit(game.m, i), cls.then) for i in range(game.m))
        return Hull(game, [*cls.untriggered(game), *triggered])

    @classmethod
    def finite_menu(cls, game: Game, horizon: int) -> Hull:
        """The round that sets it off is worth any row, since a trace of a tripwire is enough."""
        weights = [Fraction(1, horizon), Fraction(horizon - 1, horizon)]
        setting_off = [product(unit(game.m, i), cls.first) for i in range(game.m)]
        rest = cls.asymptotic_menu(game).points
        plays = (combine_matrices(weights, [one, other]) for one in setting_off for other in rest)
        return Hull(game, [*cls.untriggered(game), *plays])


def trigger(tripwires: int, first: Vector, then: Vector) -> type[Trigger]:
    """With `first` equal to `then`, it is a constant algorithm."""
    name = f"Trigger({tripwires}, {first}, {then})"
    return type(name, (Trigger,), {"tripwires": tripwires, "first": first, "then": then})


def triggers(game: Game) -> st.SearchStrategy[type[Trigger]]:
    strategies = distributions(game.n)
    return st.builds(trigger, st.integers(1, game.m - 1), strategies, strategies)
