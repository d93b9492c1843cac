"""Appendix D: algorithms whose finite menus need not converge."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from paretomenus.games.game import Game
from paretomenus.learners.informed.appendix_a import Example
from paretomenus.menus.menu import Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.statements.registry import statement
from paretomenus.statements.section_3 import Steering, tour_of_vertices

Setting = TypeVar("Setting")
Built = TypeVar("Built")


def by_horizon(
    algorithms: Sequence[Callable[[Setting, int], Built]],
) -> Callable[[Setting, int], Built]:
    """Run algorithm number T mod k at horizon T. This is how an algorithm can be inconsistent."""
    return lambda setting, horizon: algorithms[horizon % len(algorithms)](setting, horizon)


@statement("thm-D.1")
def limit_menus(game: Game, algorithms: Sequence[type[Example]]) -> list[Menu]:
    """The limit points of the finite menus of `by_horizon(algorithms)`, one for each T mod k."""
    return [algorithm.asymptotic_menu(game) for algorithm in algorithms]


@statement("lem-D.2")
def bound_on_limit_menus(game: Game, no_swap_regret: bool) -> Menu:
    """The menu that contains every limit menu of a no-regret, or no-swap-regret, algorithm."""
    return no_swap_regret_menu(game) if no_swap_regret else no_regret_menu(game)


@statement("cor-D.3")
def tour_at_every_horizon(game: Game, average_swap_regrets: Sequence[float]) -> list[Steering]:
    """One way to each vertex of M_NSR that serves all of an algorithm's subsequences."""
    return tour_of_vertices(game, max(average_swap_regrets))
