"""Global and game-agnostic algorithms (Appendix H).

A *global* algorithm picks a learning algorithm for each u_L. It is *game-agnostic* if all that it
ever sees is what each action would have paid. Payoffs lie in [−1, 1].
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from paretomenus.games.game import Game
from paretomenus.learners.informed.handshake import learner_for
from paretomenus.learners.informed.protocol import Algorithm, InformedLearner
from paretomenus.learners.protocol import LearnerFactory
from paretomenus.menus.menu import Menu

MenuOfGame: TypeAlias = Callable[[Game], Menu]


@dataclass(frozen=True)
class GlobalAlgorithm:
    name: str
    algorithm: Algorithm = field(repr=False)
    menu: MenuOfGame = field(repr=False)
    """Its asymptotic menu in a game. Where that is not known, an inner bound."""
    is_game_agnostic: bool = field(default=False, repr=False)


class _Blindfolded:
    """Unlike `informed`, it does not even scale the payoffs, as that would reveal their range."""

    def __init__(self, factory: LearnerFactory, game: Game, horizon: int) -> None:
        self._learner, self._payoffs = factory(game.n, horizon), np.array(game.learner, float)

    def strategy(self) -> Any:
        return self._learner.strategy()

    def observe(self, x: ArrayLike) -> None:
        self._learner.observe(np.asarray(x, float) @ self._payoffs)


def game_agnostic(name: str, factory: LearnerFactory, menu: MenuOfGame) -> GlobalAlgorithm:
    """The same learner in every game."""
    return GlobalAlgorithm(
        name, lambda game, horizon: _Blindfolded(factory, game, horizon), menu, True
    )


def patched(base: GlobalAlgorithm, better: Callable[[Game], Menu | None]) -> GlobalAlgorithm:
    """Offer the menu `better(game)` where there is one, and play as `base` does elsewhere."""

    def algorithm(game: Game, horizon: int) -> InformedLearner:
        menu = better(game)
        return (base.algorithm if menu is None else learner_for(menu))(game, horizon)

    return GlobalAlgorithm(
        f"{base.name}, patched", algorithm, lambda game: better(game) or base.menu(game)
    )
