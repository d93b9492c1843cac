"""Global algorithms whose menus are known in every game that meets the standing assumptions."""

from fractions import Fraction
from functools import partial

from paretomenus.exact.linear import Vector, uniform, unit
from paretomenus.games.game import Game
from paretomenus.games.profiles import product
from paretomenus.learners import BlumMansour
from paretomenus.learners.global_algorithms import GlobalAlgorithm, game_agnostic, patched
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.statements.section_4 import with_best_profile


class Constant:
    """Always plays one action, or with `action=None` all of them evenly."""

    def __init__(self, n_actions: int, horizon: int, action: int | None) -> None:
        self._y = uniform(n_actions) if action is None else unit(n_actions, action)

    def strategy(self) -> Vector:
        return self._y

    def observe(self, payoffs: object) -> None:
        """It learns nothing."""


def constant(action: int | None) -> GlobalAlgorithm:
    def menu(game: Game) -> Menu:
        y: tuple[Fraction, ...] = Constant(game.n, 1, action).strategy()
        return Hull(game, [product(unit(game.m, i), y) for i in range(game.m)], extreme=True)

    name = "always even" if action is None else f"always {action}"
    return game_agnostic(name, partial(Constant, action=action), menu)


def offering_the_best_profile(base: GlobalAlgorithm) -> GlobalAlgorithm:
    """It reads u_L, to add φ⁺ to the menu."""
    return patched(base, lambda game: with_best_profile(base.menu(game)))


BLUM_MANSOUR = game_agnostic("Blum-Mansour", BlumMansour, no_swap_regret_menu)
AGNOSTIC = constant(0), constant(1), constant(None), BLUM_MANSOUR
POOL = (*AGNOSTIC, *map(offering_the_best_profile, AGNOSTIC[:3]))
