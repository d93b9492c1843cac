"""Section 4: which menus are Pareto-optimal.

The standing assumptions are that one pair of actions, φ⁺, is best for the learner, and that none of
its actions is weakly dominated. No function can try every rival menu, so a claim that a menu is
Pareto-optimal takes a rival, and concludes that the rival does not dominate it.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from paretomenus.exact.linear import Matrix, unit
from paretomenus.games.assumptions import (
    best_cell,
    best_cells,
    best_profiles,
    broken_assumptions,
    weakly_dominated_actions,
)
from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.games.profiles import payoff, product
from paretomenus.games.values import zero_sum
from paretomenus.menus.dominance import better_along, separating_payoff
from paretomenus.menus.feasibility import response
from paretomenus.menus.menu import Hull, Menu
from paretomenus.menus.no_regret import no_regret_menu
from paretomenus.menus.no_swap_regret import no_swap_regret_menu
from paretomenus.menus.optimality import pareto_optimality, without_vertex
from paretomenus.statements.registry import conclude, exists, statement, suppose
from paretomenus.statements.section_2 import suppose_normal_form
from paretomenus.statements.section_3 import menu_dominates


@statement("thm-4.1")
def dominating_menu(menu: Menu, rivals: Sequence[Menu] = ()) -> Menu | None:
    """Theorem 4.1. A no-regret menu that is a polytope is Pareto-optimal exactly when its
    minimum-value set, where the learner earns least, is that of the no-swap-regret menu M_NSR.

    If the two sets differ, return a menu that dominates it. If they agree, return None: then no
    menu dominates it, and `rivals` are any menus on which to try that.
    """
    game, nsr = menu.game, no_swap_regret_menu(menu.game)
    suppose_normal_form(game)
    suppose(not broken_assumptions(game), "φ⁺ is unique, and no action is weakly dominated")
    suppose(nsr <= menu <= no_regret_menu(game), "the menu is that of a no-regret algorithm")
    if menu.minimum_value_set == nsr.minimum_value_set:
        conclude(not any(menu_dominates(rival, menu) for rival in rivals), "no menu dominates it")
        return None
    spare = next(vertex for vertex in menu.minimum_value_set.vertices if vertex not in nsr)
    better = without_vertex(menu, spare)
    conclude(nsr <= better and menu_dominates(better, menu), "an asymptotic menu dominates it")
    return better


def with_best_profile(menu: Menu) -> Hull:
    """The convex hull of the menu and the learner's best profile φ⁺."""
    return Hull(menu.game, [*menu.vertices, *best_profiles(menu.game)])


@statement("lem-4.2")
def improved_by_best_profile(menu: Menu) -> Hull:
    """Lemma 4.2. In a Pareto-optimal menu, the only point at which the learner earns most is φ⁺,
    its best pair of actions in the whole game.

    Return the menu with φ⁺ added. It dominates any menu that lacks φ⁺.
    """
    best, *tied = best_profiles(menu.game)
    suppose(not tied, "one pair of actions is best for the learner")
    larger = with_best_profile(menu)
    conclude(list(larger.maximum_value_set.vertices) == [best], "φ⁺ is the only best point")
    conclude(best in menu or menu_dominates(larger, menu), "a menu that lacks φ⁺ is dominated")
    return larger


@statement("lem-4.3")
def zero_sum_profile(menu: Menu) -> Matrix:
    """Lemma 4.3. The learner's least payoff on an asymptotic menu is at most its zero-sum value
    U_ZS = min_x max_y u_L(x, y). On a no-regret menu it equals U_ZS, and the points that attain it
    include those that attain it on the no-swap-regret menu M_NSR.

    Return a point of the menu that is worth at most U_ZS: its answer to the minimax strategy x.
    """
    game, saddle = menu.game, zero_sum(menu.game)
    suppose(not weakly_dominated_actions(game), "no action is weakly dominated")
    y = exists(response(menu, saddle.x), "an asymptotic menu contains some x ⊗ y")
    point = product(saddle.x, y)
    conclude(menu.minimum_value <= payoff(game.learner, point) <= saddle.value, "U⁻ ≤ U_ZS")
    if menu <= no_regret_menu(game):
        conclude(menu.minimum_value == saddle.value, "a no-regret menu has U⁻ = U_ZS")
        worst_of_nsr = no_swap_regret_menu(game).minimum_value_set
        conclude(worst_of_nsr <= menu.minimum_value_set, "its worst points include M_NSR's")
    return point


@statement("lem-4.4")
def payoff_favouring(first: Menu, second: Menu) -> Matrix:
    """Lemma 4.4. Take two different menus whose best points for the learner are the same. If (i)
    the second has a point outside the first, or (ii) their worst points are the same too, then the
    first gives the learner strictly more against some optimizer payoff u_O.

    Return that u_O. It is a payoff that separates the menus, plus a multiple of u_L.
    """
    suppose(first.maximum_value_set == second.maximum_value_set, "the best points are the same")
    separating = separating_payoff(first, second)  # There is one exactly in case (i).
    if separating is None:
        suppose(first.minimum_value_set == second.minimum_value_set, "(i) or (ii) holds")
        separating = separating_payoff(second, first)
    suppose(separating, "the menus differ")
    u = exists(separating and better_along(first, second, separating), "there is such a u_O")
    conclude(first.value(u).learner > second.value(u).learner, "the first menu is better at u_O")
    return u


@statement("lem-4.5")
def direction_favouring(f: Sequence[Fraction], g: Sequence[Fraction]) -> Fraction:
    """Lemma 4.5. Let f and g be different concave functions on [a, b], with f(a) ≤ g(a) and
    f(b) = g(b). Then in some upward direction each graph has a single extreme point, and that of f
    lies to the right of that of g.

    Repaired: f and g must be continuous. Here they are linear between their values at 0, 1, …, k.
    Return the c for which that direction is (c, 1); in the paper's terms, c = cot θ.
    """
    slopes = f_slopes, g_slopes = [[b - a for a, b in pairwise(curve)] for curve in (f, g)]
    suppose(all(a >= b for each in slopes for a, b in pairwise(each)), "f and g are concave")
    suppose(len(f) == len(g) and list(f) != list(g), "they differ, and share one interval")
    suppose(f[0] <= g[0] and f[-1] == g[-1], "f(a) ≤ g(a) and f(b) = g(b)")
    # Somewhere f climbs faster than g. Any slope in between that neither function has will do.
    slower = next(of_g for of_f, of_g in zip(f_slopes, g_slopes, strict=True) if of_f > of_g)
    c = -(slower + min(slope for slope in f_slopes + g_slopes if slope > slower)) / Fraction(2)
    scores = [[c * x + height for x, height in enumerate(curve)] for curve in (f, g)]
    of_f, of_g = ([x for x, score in enumerate(row) if score == max(row)] for row in scores)
    conclude(len(of_f) == len(of_g) == 1 and of_f > of_g, "f's only maximiser is right of g's")
    return c


@statement("cor-4.6")
def payoff_against_high_regret(menu: Menu, rival: Menu) -> Matrix:
    """Corollary 4.6. A menu that has a profile with positive regret never Pareto-dominates a
    no-regret menu.

    Return an optimizer payoff u_O against which the no-regret menu gives the learner more.
    """
    suppose(not broken_assumptions(menu.game), "φ⁺ is unique, and no action is weakly dominated")
    suppose(menu <= no_regret_menu(menu.game), "the menu is no-regret")
    suppose(not rival <= no_regret_menu(menu.game), "the rival has a profile with regret")
    u = payoff_favouring(menu, with_best_profile(rival))
    conclude(menu.value(u).learner > rival.value(u).learner, "the rival is worse at u_O")
    return u


@statement("cor-4.8")
def payoff_defending(minimal: Menu, rival: Menu) -> Matrix:
    """Corollary 4.8. An asymptotic menu that contains no smaller one, and contains the learner's
    best pair of actions φ⁺, is Pareto-optimal.

    Repaired: the menu must contain φ⁺ already. As printed, φ⁺ is added to any minimal menu.
    Return an optimizer payoff u_O against which any other menu, `rival`, gives the learner less.
    """
    best, *tied = best_profiles(minimal.game)
    suppose(not tied and best in minimal, "φ⁺ is unique, and the menu contains it")
    suppose(not rival <= minimal, "the menu is minimal, so any other has a point outside it")
    u = payoff_favouring(minimal, with_best_profile(rival))
    conclude(minimal.value(u).learner > rival.value(u).learner, "the rival is worse at u_O")
    return u


def constant_menu(game: Game) -> Hull:
    """The menu of always playing j*, the learner's action in φ⁺. It holds all x ⊗ j*."""
    suppose_normal_form(game)
    _, j = best_cell(game)
    return Hull(game, [product(unit(game.m, i), unit(game.n, j)) for i in range(game.m)])


@statement("thm-4.9")
def payoff_defending_constant_action(rival: Menu) -> Matrix:
    """Theorem 4.9. Let (i*, j*) be the learner's best pair of actions. The menu of always playing
    j*, which holds the profiles x ⊗ j* for all x, is Pareto-optimal.

    Return an optimizer payoff u_O against which any other menu, `rival`, gives the learner less. It
    pays the optimizer whenever the learner does not play j*.
    """
    game, ((_, best_j), *tied) = rival.game, best_cells(rival.game)
    suppose(not tied, "one pair of actions is best for the learner")
    menu, u = constant_menu(game), (tuple(Fraction(j != best_j) for j in range(game.n)),) * game.m
    suppose(rival != menu, "the rival is another asymptotic menu")
    conclude(menu.value(u).learner > rival.value(u).learner, "the rival is worse at u_O")
    return u


@statement("cor-4.10")
def payoff_defending_nsr(rival: Menu) -> Matrix:
    """Corollary 4.10. The no-swap-regret menu M_NSR is Pareto-optimal.

    Return an optimizer payoff u_O against which any other menu, `rival`, gives the learner less.
    """
    nsr = Hull(rival.game, no_swap_regret_menu(rival.game).vertices, extreme=True)
    suppose(not broken_assumptions(rival.game), "φ⁺ is unique, and no action is weakly dominated")
    suppose(rival != nsr, "the rival is another asymptotic menu")
    u = payoff_favouring(nsr, with_best_profile(rival))
    conclude(nsr.value(u).learner > rival.value(u).learner, "the rival is worse at u_O")
    return u


@statement("cor-4.11")
def threshold_menus(game: Game, threshold: Fraction, another: Fraction) -> tuple[Menu, Menu]:
    """Corollary 4.11. A game has infinitely many Pareto-optimal asymptotic menus.

    Repaired: both players need at least two actions. Let (i*, j*) be the learner's best pair. Each
    threshold in (0, 1) gives a menu: play j* if the optimizer plays i* with at least that
    probability, and one other action if not. Return the menus of two thresholds.
    """
    suppose(game.m >= 2 and game.n >= 2, "both players have at least two actions")
    suppose(0 < threshold < 1 and 0 < another < 1 and threshold != another, "they differ in (0, 1)")
    suppose_normal_form(game)
    best_i, best_j = best_cell(game)

    def menu_of(level: Fraction) -> Menu:
        """It is M_NSR for a payoff under which the other action earns 0, and the rest earn −2."""
        pretended = np.full(game.shape, -2, object)
        pretended[:, best_j] = [(i == best_i) - level for i in range(game.m)]
        pretended[:, (best_j + 1) % game.n] = 0
        return Hull(game, no_swap_regret_menu(Game(pretended.tolist())).vertices, extreme=True)

    menu, other = menu_of(threshold), menu_of(another)
    conclude(pareto_optimality(menu).optimal, "a threshold's menu is Pareto-optimal")
    conclude(menu != other, "another threshold gives another menu")
    return menu, other


@statement("cor-4.12")
def menu_dominating_no_regret(game: Game = CONTRACT) -> Menu:
    """Corollary 4.12. In some game the menu M_NR of all no-regret profiles is not Pareto-optimal.

    Game (4) is one, and so is each game of family (5). Return a menu that dominates M_NR there.
    """
    menu, nsr = no_regret_menu(game), no_swap_regret_menu(game)
    conclude(not menu.minimum_value_set <= nsr, "one of M_NR's worst points has swap regret")
    return exists(dominating_menu(menu), "an asymptotic menu dominates M_NR")
