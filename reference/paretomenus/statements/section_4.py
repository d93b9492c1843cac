"""Section 4: which menus are Pareto-optimal."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from paretomenus.exact.linear import Matrix, N, Table, combine_matrices, unit
from paretomenus.exact.numbers import as_matrix
from paretomenus.games.assumptions import best_cell, best_profiles, require_assumptions
from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.games.profiles import product
from paretomenus.games.values import zero_sum
from paretomenus.menus.dominance import better_along, separating_payoff
from paretomenus.menus.feasibility import response
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.optimality import without_vertex
from paretomenus.statements.registry import statement
from paretomenus.support.errors import AssumptionError


@statement("thm-4.1")
def dominating_menu(no_regret: Menu) -> Menu | None:
    """A menu that dominates a no-regret polytope. None, if M⁻ = M_NSR⁻: then no menu does."""
    game, least = no_regret.game, no_swap_regret_menu(no_regret.game)
    require_assumptions(game, "Theorem 4.1")
    if not least <= no_regret <= no_regret_menu(game):
        raise AssumptionError("Theorem 4.1 needs a no-regret menu")
    if no_regret.minimum_value_set == least.minimum_value_set:
        return None
    spare = next(vertex for vertex in no_regret.minimum_value_set.vertices if vertex not in least)
    return without_vertex(no_regret, spare)


@statement("lem-4.2")
def with_best_profile(menu: Menu) -> Hull:
    """conv(M, φ⁺), which dominates M unless M already holds φ⁺."""
    return Hull(menu.game, [*menu.vertices, *best_profiles(menu.game)])


@statement("lem-4.3")
def zero_sum_profile(menu: Menu) -> Matrix:
    """A point of the menu that is worth at most U_ZS: its answer to the minimax strategy."""
    x = zero_sum(menu.game).x
    y = response(menu, x)
    if y is None:
        raise AssumptionError("Lemma 4.3 needs an asymptotic menu")
    return product(x, y)


@statement("lem-4.4")
def payoff_favouring(first: Menu, second: Menu) -> Matrix:
    """A u_O with V_L(M₁, u_O) > V_L(M₂, u_O), in the plane of u_L and a separating payoff.

    The menus differ and M₁⁺ = M₂⁺. Either M₂ has a point outside M₁, or M₁⁻ = M₂⁻.
    """
    separating = separating_payoff(first, second) or separating_payoff(second, first)
    witness = better_along(first, second, separating) if separating else None
    if witness is None:
        raise AssumptionError("these menus do not meet the hypotheses of Lemma 4.4")
    return witness


@statement("lem-4.5")
def direction_favouring(f: Sequence[Fraction], g: Sequence[Fraction]) -> Fraction:
    """A c = cot θ for which cx + f(x) has its only maximum to the right of that of cx + g(x).

    f and g are concave, and linear between their values at 0, 1, …, k. Somewhere f climbs faster
    than g; any slope in between that neither function has will do.
    """
    f_slopes, g_slopes = ([b - a for a, b in pairwise(curve)] for curve in (f, g))
    slower = next(of_g for of_f, of_g in zip(f_slopes, g_slopes, strict=True) if of_f > of_g)
    next_steeper = min(slope for slope in f_slopes + g_slopes if slope > slower)
    return -(slower + next_steeper) / 2


@statement("cor-4.6")
def payoff_against_high_regret(no_regret: Menu, high_regret: Menu) -> Matrix:
    """A u_O at which the no-regret menu is strictly better, so the other cannot dominate it."""
    return payoff_favouring(no_regret, with_best_profile(high_regret))


ARC_CONTROL_POINTS = (
    as_matrix([[0, "1/2", "1/6"], [0, 0, "1/3"]], "p"),
    as_matrix([[0, "3/4", 0], [0, 0, "1/4"]], "q"),
    as_matrix([[0, 0, 0], [0, 0, 1]], "YC"),
)
ARC_DIRECTION = as_matrix([[0, 1, -3], [0, -2, 0]], "w")


@statement("conj-4.7")
def arc(s: N, one: N, controls: Sequence[Table[N]]) -> Table[N]:
    """c(s) = (1 − s)²p + 2s(1 − s)q + s²YC, on `ARC_CONTROL_POINTS`.

    In game (4), the hull of M_NSR and this arc is Pareto-optimal, though p = c(0) is a worst
    point outside M_NSR. Other extreme points crowd up to p, so p cannot be cut off.
    """
    rest = one - s
    return combine_matrices([rest * rest, (s + s) * rest, s * s], controls)


@statement("cor-4.8")
def payoff_defending(minimal: Menu, rival: Menu) -> Matrix:
    """A u_O at which an inclusion-minimal menu that holds φ⁺ beats any other menu."""
    return payoff_favouring(minimal, with_best_profile(rival))


@statement("thm-4.9")
def constant_menu(game: Game) -> Hull:
    """The x ⊗ j*: the menu of always playing the learner's part of φ⁺. It is minimal."""
    _, j = best_cell(game)
    return Hull(game, [product(unit(game.m, i), unit(game.n, j)) for i in range(game.m)])


@statement("cor-4.10")
def payoff_defending_no_swap_regret(rival: Menu) -> Matrix:
    """A u_O at which M_NSR beats any other menu."""
    return payoff_defending(no_swap_regret_menu(rival.game), rival)


@statement("cor-4.11")
def threshold_menu(game: Game, threshold: Fraction) -> Menu:
    """Play j* against an x with x[i*] ≥ threshold, and one other action against the rest.

    It is M_NSR for another payoff, so it is minimal, and it holds φ⁺. Each threshold in (0, 1)
    gives another Pareto-optimal menu.
    """
    best_i, best_j = best_cell(game)
    other_j = (best_j + 1) % game.n
    pretended = [
        [{best_j: (i == best_i) - threshold, other_j: 0}.get(j, -2) for j in range(game.n)]
        for i in range(game.m)
    ]
    return Hull(game, no_swap_regret_menu(Game(pretended)).vertices, extreme=True)


@statement("cor-4.12")
def menu_dominating_no_regret(game: Game = CONTRACT) -> Menu | None:
    """A menu that dominates M_NR. Game (4) has one."""
    return dominating_menu(no_regret_menu(game))
