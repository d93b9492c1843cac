"""Menus in the plane of the two players' payoffs. No vertices are listed to draw them.

The optimizer picks a menu's rightmost point, and among those the highest. Its height is V_L.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import cycle, permutations

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from paretomenus.display import figures
from paretomenus.display.figures import GREY, add_legend, new_figure, panel, tint
from paretomenus.exact.linear import Matrix, negated, transpose, unit
from paretomenus.exact.numbers import MatrixLike
from paretomenus.games.game import Game, PayoffsLike
from paretomenus.games.profiles import action_payoffs
from paretomenus.games.values import zero_sum
from paretomenus.measuring.comparison import MeasuredComparison
from paretomenus.menus.design import Belief, Design
from paretomenus.menus.dominance import Comparison, compare
from paretomenus.menus.menu import Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_gain_from_swap, no_swap_regret_menu
from paretomenus.menus.optimality import worst_vertex_with_swap_regret
from paretomenus.menus.payoff_plane import Point
from paretomenus.reports.labels import Scale, action_labels, drawable, short, spoken, typeset
from paretomenus.reports.outlines import area, outline
from paretomenus.support.errors import InputError

MAX_PANELS = 3
LOOKS = {
    "M_NSR": (figures.BLUE, "o"),
    "M_NR": (figures.ORANGE, "s"),
    "M_MB": (figures.GREEN, "D"),
    "M_linear": (figures.GREEN, "P"),
    "M_trigger": (figures.PURPLE, "X"),
}
KINDS = {
    "M_NSR": "no swap regret",
    "M_NR": "no regret",
    "M_MB": "mean-based",
    "M_linear": "no linear regret",
    "M_trigger": "no trigger regret",
    "M_least": "the least no-regret menu",
}
"""What each symbol stands for, so that a figure can be read alone."""
OTHER_LOOKS = [(figures.PURPLE, "^"), (figures.RED, "v"), (figures.SKY, "p")]


def plot_menus(
    *menus: Menu, u_optimizer: "PayoffsLike | None" = None, axes: Axes | None = None
) -> Figure:
    """The menus of one game, each with the optimizer's choice. An inner bound is dashed.

    With no u_O, the horizontal axis shows what one swap of actions would gain the learner.

    >>> game = pm.read_game("contract")
    >>> figure = pm.plot_menus(pm.no_swap_regret_menu(game), pm.no_regret_menu(game))
    """
    if not menus:
        raise InputError("expected one or more menus, as in plot_menus(first, second)")
    game = menus[0].game
    if any(menu.game.learner != game.learner for menu in menus):
        raise InputError("the menus belong to games with different payoffs for the learner")
    figure, axes = panel(axes, height=3.9 + 0.25 * len(menus))
    chooses = u_optimizer is not None or game.optimizer is not None
    u, across = (
        (game.optimizer_payoffs(u_optimizer), "optimizer's payoff") if chooses else _swap(menus)
    )
    if chooses:
        menus = tuple(menu.searched_for(u) for menu in menus)
    _draw(axes, menus, [outline(menu, u) for menu in menus], across, chooses)
    names = "; ".join(_kind(menu) or str(menu) for menu in menus)
    figure.set_label(f"Outlines of menus: {names}. Across: the {across}. Up: the learner's payoff.")
    return figure


def plot_comparison(first: Menu, second: Menu, comparison: Comparison | None = None) -> Figure:
    """Draw the two menus as seen by each optimizer against whom one of them is better.

    >>> game = pm.read_game("contract")
    >>> figure = pm.plot_comparison(pm.no_swap_regret_menu(game), pm.no_regret_menu(game))
    """
    comparison = comparison or compare(first, second)
    sides = [(first, comparison.first_better_at), (second, comparison.second_better_at)]
    titles = [
        (f"An optimizer against whom the learner prefers {_name(menu, index)}", u)
        for index, (menu, u) in enumerate(sides)
        if u is not None
    ]
    alike = "No optimizer tells their values apart"
    if isinstance(comparison, MeasuredComparison):
        found = "No difference was found" if comparison.relation else "Undecided"
        alike = f"{found} at T = {comparison.horizon:,}"
    return _panels([first, second], titles or [(alike, None)])


def plot_design(design: Design, belief: Belief | Iterable[tuple[Fraction, MatrixLike]]) -> Figure:
    """Draw the designed menu and M_NSR, as seen by each of the three likeliest optimizers.

    >>> game = pm.read_game("contract")
    >>> best = pm.design(game, [(1, game.optimizer)])
    >>> figure = pm.plot_design(best, best.belief)
    """
    game = design.menu.game
    belief = belief if isinstance(belief, Belief) else Belief.of(game, belief)
    count = len(belief.weights)
    likeliest = sorted(range(count), key=lambda k: -belief.weights[k])[:MAX_PANELS]
    titles = [
        (f"Optimizer {k + 1} of {count}, weight {short(belief.weights[k])}", belief.optimizers[k])
        for k in sorted(likeliest)
    ]
    return _panels([design.menu, no_swap_regret_menu(game)], titles)


def _panels(menus: list[Menu], titles: Iterable[tuple[str, Matrix | None]]) -> Figure:
    listed = list(titles)
    figure = new_figure(len(listed), width=4.8, height=4.6)
    for axes, (title, u) in zip(figure.axes, listed, strict=True):
        plot_menus(*menus, u_optimizer=u, axes=axes)
        axes.set_title(title, fontsize=10)
    figure.set_label(f"Two menus in the plane of the payoffs, for {len(listed)} of the optimizers.")
    return figure


def _swap(menus: tuple[Menu, ...]) -> tuple[Matrix, str]:
    """A stand-in for u_O: the swap that gains most at a profile that is worst for the learner."""
    game = menus[0].game
    game.require_normal_form("a picture without u_O")
    if game.n == 1:
        return transpose([unit(game.m, 0)]), "probability of the first row"
    telling = map(worst_vertex_with_swap_regret, [*menus, no_regret_menu(game)])
    profile = next((vertex for vertex in telling if vertex), None)
    j, k = _best_swap(game, profile or menus[0].maximize(game.learner))
    names = [spoken(name) for name in action_labels(game.columns)]
    return negated(no_gain_from_swap(game, j, k)), f"gain from swapping {names[j]} for {names[k]}"


def _best_swap(game: Game, profile: Matrix) -> tuple[int, int]:
    worth = [action_payoffs(game.learner, column) for column in transpose(profile)]
    gains = {(j, k): worth[j][k] - worth[j][j] for j, k in permutations(range(game.n), 2)}
    return max(gains, key=gains.__getitem__)


def _draw(
    axes: Axes, menus: tuple[Menu, ...], outlines: list[list[Point]], across: str, chooses: bool
) -> None:
    floor = zero_sum(menus[0].game).value
    x = Scale.fitting(a for corners in outlines for a, _ in corners)
    y = Scale.fitting([floor, *(b for corners in outlines for _, b in corners)])
    # Larger menus go behind, with wider lines and marks, so that shared edges stay visible.
    inside_out = sorted(range(len(menus)), key=lambda index: area(outlines[index]))
    others = cycle(OTHER_LOOKS)
    entries: list[tuple[Artist, str]] = []
    for index, (menu, corners) in enumerate(zip(menus, outlines, strict=True)):
        colour, marker = LOOKS.get(menu.name) or next(others)
        depth, label = inside_out.index(index), _name(menu, index)
        places = [(x(a), y(b)) for a, b in corners]
        line = _draw_outline(axes, places, colour, depth, dashed=not menu.complete)
        if chooses or len(corners) == 1:
            a, b = max(corners)
            line.set_marker(marker)
            [mark] = axes.plot(x(a), y(b), marker, color=colour, markeredgecolor="white", mew=0.6)
            mark.set(markersize=7 + 3 * depth, zorder=4 - depth / 100)
        if chooses:
            label += f": the optimizer picks ({short(a, 4)}, {short(b, 4)})"
        entries.append((line, label))
    level = axes.axhline(y(floor), color=GREY, linewidth=0.8, linestyle=":", zorder=2)
    add_legend(axes, [*entries, (level, f"zero-sum value {short(floor, 4)}")])
    axes.set(xlabel=x.label(across), ylabel=y.label("learner's payoff"))
    axes.locator_params(nbins=6)


def _draw_outline(
    axes: Axes, places: list[tuple[float, float]], colour: str, depth: int, dashed: bool
) -> Line2D:
    """Returns a sample of the line, for the legend."""
    sample = Line2D([], [], color=colour, linestyle="--" if dashed else "-")
    xs, ys = zip(*places, strict=True)
    axes.fill(xs, ys, color=tint(colour), linewidth=0, zorder=1 - depth / 100)
    [edge] = axes.fill(xs, ys, fill=False, color=colour, linestyle=sample.get_linestyle())
    edge.set(linewidth=1 + 1.1 * depth, zorder=3 - depth / 100, joinstyle="round")
    return sample


def _kind(menu: Menu) -> str | None:
    if menu.name not in KINDS:
        return None
    kind = KINDS[menu.name]
    if menu.game.is_tree:
        kind = kind.replace("swap", "profile swap")
    return kind if menu.complete else f"{kind}, inner bound"


def _name(menu: Menu, index: int) -> str:
    if kind := _kind(menu):
        return f"{typeset(menu.name)} ({kind})"
    name = drawable(menu.name, f"menu {index + 1}")
    return name if menu.complete else f"{name} (inner bound)"
