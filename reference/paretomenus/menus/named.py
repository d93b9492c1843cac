"""The menu of any set of deviations that has a name, and the regret that defines it."""

from fractions import Fraction

from paretomenus.deviations.constant import Constants
from paretomenus.deviations.swap import AllMaps
from paretomenus.exact.numbers import MatrixLike
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.menus.deviation_menu import DeviationMenu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import menu_of_all_maps, no_swap_regret_menu
from paretomenus.menus.sizes import DEVIATIONS, deviations_in


def deviation_menu(game: AnyGame, deviations: str) -> DeviationMenu:
    """The profiles of the plays in which no deviation of this set gains.

    The set is named as for `solve`, or by its menu: "nr", "trigger", "linear" or "nsr".

    >>> pm.deviation_menu(pm.read_game("kuhn"), "trigger").value().optimizer
    Fraction(-1, 18)
    """
    game, deviations = as_game(game), DEVIATIONS.get(deviations, deviations)
    own, name = deviations_in(game, deviations), f"M_{deviations}"
    if isinstance(own, Constants):
        return no_regret_menu(game)
    if deviations == "swap":
        return no_swap_regret_menu(game)
    if isinstance(own, AllMaps):
        return no_swap_regret_menu(game, name)
    # With one decision, no trigger gains exactly when no swap does.
    if deviations == "trigger" and len(own.problem.widths) == 1:
        return menu_of_all_maps(game, name, measured_by=own)
    return DeviationMenu(game, own, name)


def profile_swap_regret(game: AnyGame, profile: MatrixLike) -> Fraction:
    """The least swap regret, a round, of any play with this average profile. It is 0 on M_NSR.

    In normal form it is `swap_regret`.

    >>> pm.profile_swap_regret(pm.Game([[0, 1], [1, 0]]), [["1/2", 0], ["1/2", 0]])
    Fraction(0, 1)
    """
    return no_swap_regret_menu(game).regret(profile)
