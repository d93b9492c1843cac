"""Appendix C: a strict gain at one u_O is a strict gain on a set of positive measure.

The convex sets here are polytopes of profiles. Profiles lie in the simplex, so changing each entry
of a payoff matrix u by at most r changes u(φ) by at most r.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from paretomenus.exact.linear import (
    ZERO,
    Matrix,
    combine_matrices,
    flatten,
    rescaled,
    squared_distance,
)
from paretomenus.games.profiles import payoff
from paretomenus.menus.dominance import singling_out
from paretomenus.menus.intersection import cut_out
from paretomenus.menus.menu import Menu
from paretomenus.menus.payoff_plane import tilted
from paretomenus.statements.registry import conclude, exists, statement, suppose


@dataclass(frozen=True)
class Box:
    """The payoff matrices within `radius` of `centre` in every entry."""

    centre: Matrix
    radius: Fraction


def largest_difference(u: Matrix, v: Matrix) -> Fraction:
    """The distance between two payoff matrices in the entry where they differ most."""
    return max(abs(a - b) for a, b in zip(flatten(u), flatten(v), strict=True))


def best_vertices(menu: Menu, u: Matrix, slack: Fraction = ZERO) -> list[Matrix]:
    """The vertices at which u is within `slack` of its maximum."""
    suppose(menu.game.is_normal_form, "the game is in normal form, so profiles lie in the simplex")
    enough = payoff(u, menu.maximize(u)) - slack
    return [vertex for vertex in menu.vertices if payoff(u, vertex) >= enough]


def possible_values(menu: Menu, box: Box) -> list[Fraction]:
    """Numbers among which V_L(menu, u_O) lies for every u_O in the box."""
    return [payoff(menu.game.learner, v) for v in best_vertices(menu, box.centre, 2 * box.radius)]


def lead_of_best(menu: Menu, u: Matrix) -> Fraction:
    """How far the best vertices for u are ahead of the next best, or 1 if all of them tie."""
    best, *rest = sorted({payoff(u, vertex) for vertex in menu.vertices}, reverse=True)
    return best - rest[0] if rest else Fraction(1)


@statement("lem-C.1")
def nearby_exposing_direction(menu: Menu, vertex: Matrix, u: Matrix, epsilon: Fraction) -> Matrix:
    """Lemma C.1. If a point of a bounded convex set maximises the direction u, then it is the only
    maximiser of some direction within ε of u. Return that direction.

    Repaired: the point must be exposed, that is, the only maximiser of some direction. A vertex of
    a polytope is exposed, and the middle of an edge is not.
    """
    suppose(vertex in best_vertices(menu, u), "the point is a vertex that maximises u")
    suppose(epsilon > 0, "ε is positive")
    exposing = exists(singling_out((menu, vertex)), "a vertex is exposed")
    nearby = combine_matrices([Fraction(1), epsilon / 2], [u, rescaled(exposing)])
    conclude(largest_difference(nearby, u) < epsilon, "the direction is within ε of u")
    conclude(best_vertices(menu, nearby) == [vertex], "the point is its only maximiser")
    return nearby


@statement("lem-C.2")
def small_slice(menu: Menu, u: Matrix, epsilon: Fraction) -> tuple[Fraction, Menu]:
    """Lemma C.2. If the direction u has only one maximiser on a compact convex set, then for every
    ε there is a δ > 0 such that the points within δ of the maximum have diameter at most ε.

    Return δ and that slice of the set.
    """
    best, *tied = best_vertices(menu, u)
    suppose(not tied and epsilon > 0, "u has only one maximiser, and ε is positive")
    # The slice puts weight at most δ/lead on other vertices, and the simplex has diameter below 2.
    delta = lead_of_best(menu, u) * epsilon / 2
    near_the_top = [[entry - (payoff(u, best) - delta) for entry in row] for row in u]
    top = cut_out(menu.game, [*menu.half_spaces, near_the_top])
    widths = (squared_distance(flatten(a), flatten(b)) for a, b in combinations(top.vertices, 2))
    conclude(delta > 0 and all(width <= epsilon**2 for width in widths), "its diameter is ≤ ε")
    return delta, top


@statement("lem-C.3")
def box_of_nearby_maximisers(menu: Menu, u: Matrix, epsilon: Fraction) -> Box:
    """Lemma C.3. If the direction u has only one maximiser on a compact convex set, then all
    maximisers of all directions near enough to u lie within ε of that maximiser.

    The set here is the polytope `menu`. Return a box of such directions around u.
    """
    best, *tied = best_vertices(menu, u)
    suppose(not tied and 0 < epsilon <= 1, "u has only one maximiser, and ε lies in (0, 1]")
    box = Box(u, lead_of_best(menu, u) * epsilon / 6)  # The radius is a third of Lemma C.2's δ.
    for other in best_vertices(menu, u, 2 * box.radius):  # No other vertex can win in the box.
        conclude(squared_distance(flatten(other), flatten(best)) <= epsilon**2, "it is within ε")
    return box


@statement("lem-C.4")
def box_of_no_gain(menu: Menu, u_optimizer: Matrix) -> Box:
    """Lemma C.4. The learner's value V_L(M, u_O) on a menu is upper semicontinuous in the
    optimizer's payoff: in some neighbourhood of any u_O, it is at most ε higher than at u_O.

    Return such a neighbourhood. On a polytope it serves for every ε, as V_L is no higher at all.
    """
    box, value = Box(u_optimizer, lead_of_best(menu, u_optimizer) / 3), menu.value(u_optimizer)
    conclude(max(possible_values(menu, box)) <= value.learner, "V_L is no higher in the box")
    return box


@statement("lem-C.5")
def box_of_little_loss(menu: Menu, u_optimizer: Matrix, epsilon: Fraction) -> Box:
    """Lemma C.5. Within ε of any optimizer payoff u_O lies an open set of payoffs against which the
    learner's value V_L on a menu is at most ε lower than against u_O. Return a box of those.
    """
    suppose(0 < epsilon <= 1, "ε lies in (0, 1]")
    # A maximiser of u_O + t·u_L, give or take r, leaves the learner at least V_L − 2r/t.
    t = epsilon / (2 + 2 * max(abs(entry) for entry in flatten(menu.game.learner)))
    box, value = Box(tilted(menu.game, u_optimizer, t), t * epsilon / 2), menu.value(u_optimizer)
    conclude(largest_difference(box.centre, u_optimizer) + box.radius <= epsilon, "it is near u_O")
    conclude(min(possible_values(menu, box)) >= value.learner - epsilon, "V_L is at most ε lower")
    return box


@statement("thm-C.6")
def box_of_strict_gain(first: Menu, second: Menu, u_optimizer: Matrix) -> Box:
    """Theorem C.6. If one menu gives the learner more than another against one optimizer payoff
    u_O, then it does so against a set of payoffs of positive measure. Return a box of those.
    """
    gain = first.value(u_optimizer).learner - second.value(u_optimizer).learner
    suppose(gain > 0, "the first menu is better against u_O")
    epsilon = min(gain / 2, box_of_no_gain(second, u_optimizer).radius, Fraction(1))
    box = box_of_little_loss(first, u_optimizer, epsilon)
    is_better = min(possible_values(first, box)) > max(possible_values(second, box))
    conclude(box.radius > 0 and is_better, "it is better on a whole box of positive volume")
    return box
