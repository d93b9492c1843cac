"""A learner's measured menu over the exact ones, and what it concedes as the horizon grows."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paretomenus.display.figures import add_legend, panel
from paretomenus.exploitation.menu import mean_based_menu
from paretomenus.games.game import Game
from paretomenus.measuring.geometry import MAX_CELLS_WALKED
from paretomenus.measuring.menu import MeasuredMenu
from paretomenus.measuring.response import Response
from paretomenus.menus.menu import Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.reports.labels import drawable, short, typeset
from paretomenus.reports.menu_plots import LOOKS, OTHER_LOOKS, plot_menus
from paretomenus.support.budget import BRIEF_SECONDS


def plot_measured_menu(menu: MeasuredMenu, axes: Axes | None = None) -> Figure:
    """Draw a result of `measured_menu` over M_NSR, M_MB and M_NR.

    >>> game, leader = pm.read_game("contract"), pm.learners.FollowTheLeader
    >>> figure = pm.plot_measured_menu(pm.measured_menu(game, leader, rounds=256, jobs=1))
    """
    figure, axes = panel(axes, height=5.0)
    plot_menus(*exact_menus(menu.game), menu, axes=axes)
    axes.set_title(f"Measured at T = {menu.horizon:,}", fontsize=10)
    return figure


def plot_response(found: Response, axes: Axes | None = None) -> Figure:
    """Draw what the optimizer earned at each horizon, beside what each exact menu offers it.

    >>> game, leader = pm.read_game("contract"), pm.learners.FollowTheLeader
    >>> figure = pm.plot_response(pm.exploit_learner(game, leader, rounds=256, jobs=1))
    """
    figure, axes = panel(axes, height=4.4)
    horizons = [each.rounds for each in found.horizons]
    earned, _, errors = zip(*map(found.payoffs, found.horizons), strict=True)
    colour = OTHER_LOOKS[0][0]
    [line] = axes.plot(horizons, earned, "o-", color=colour, markersize=5, zorder=3)
    axes.errorbar(horizons, earned, errors, fmt="none", color=colour)
    entries = [(line, f"against {drawable(found.name, 'the learner')}")]
    for depth, menu in enumerate(exact_menus(found.game)):
        value = menu.value().optimizer
        level = axes.axhline(
            float(value), color=LOOKS[menu.name][0], lw=1 + 1.5 * depth, zorder=2 - depth / 10
        )
        entries.append((level, f"on {typeset(menu.name)}: {short(value, 4)}"))
        axes.update_datalim([(found.rounds, float(value))])
    axes.margins(y=0.06)
    axes.set(xscale="log", xlabel="horizon T", ylabel="optimizer's payoff")
    add_legend(axes, entries, columns=2)
    figure.set_label(f"The optimizer's payoff against T. It ends at {found.optimizer:.4g}.")
    return figure


def exact_menus(game: Game) -> list[Menu]:
    """M_MB is searched for the optimizer's choice, and left out of a large game."""
    is_small = game.m * game.n <= MAX_CELLS_WALKED
    between = [mean_based_menu(game, BRIEF_SECONDS)] if is_small else []
    return [no_swap_regret_menu(game), *between, no_regret_menu(game)]
