"""Appendix C: a strict gain at one u_O is a strict gain on a set of positive measure.

Profiles lie in the simplex, so changing each entry of u by at most r changes u(φ) by at most r.
"""

from dataclasses import dataclass
from fractions import Fraction

from paretomenus.exact.linear import Matrix, combine_matrices, flatten, rescaled
from paretomenus.games.profiles import payoff
from paretomenus.menus.dominance import singling_out
from paretomenus.menus.menu import Menu
from paretomenus.menus.plane import tilted
from paretomenus.statements.registry import statement
from paretomenus.support.errors import AssumptionError


@dataclass(frozen=True)
class Box:
    """The payoff matrices within `radius` of `centre` in every entry."""

    centre: Matrix
    radius: Fraction


def lead_of_best(menu: Menu, u: Matrix) -> Fraction:
    """How far the best vertices are ahead of the next; 1 if all tie."""
    best, *rest = sorted({payoff(u, vertex) for vertex in menu.vertices}, reverse=True)
    return best - rest[0] if rest else Fraction(1)


@statement("lem-C.1")
def nearby_exposing_direction(menu: Menu, vertex: Matrix, u: Matrix, epsilon: Fraction) -> Matrix:
    """A direction within ε of u whose only maximiser is `vertex`, a maximiser of u."""
    exposing = singling_out((menu, vertex))
    if exposing is None:
        raise AssumptionError("Lemma C.1 holds only for an exposed point")
    return combine_matrices([Fraction(1), epsilon / 2], [u, rescaled(exposing)])


@statement("lem-C.2")
def depth_of_small_slice(menu: Menu, u: Matrix, epsilon: Fraction) -> Fraction:
    """A δ such that the points within δ of u's unique maximum have diameter at most ε.

    They put weight at most δ/lead on the other vertices, and the simplex has diameter below 2.
    """
    return lead_of_best(menu, u) * epsilon / 2


@statement("lem-C.3")
def directions_with_nearby_maximisers(menu: Menu, u: Matrix, epsilon: Fraction) -> Box:
    """Directions around u whose maximisers are all within ε of u's unique one."""
    return Box(u, depth_of_small_slice(menu, u, epsilon) / 3)


@statement("lem-C.4")
def box_of_no_gain(menu: Menu, u_optimizer: Matrix) -> Box:
    """Payoffs around u_O at which V_L is no higher. On a polytope no ε is needed."""
    return Box(u_optimizer, lead_of_best(menu, u_optimizer) / 3)


@statement("lem-C.5")
def box_of_little_loss(menu: Menu, u_optimizer: Matrix, epsilon: Fraction) -> Box:
    """Payoffs within ε of u_O, for ε ≤ 1, at which V_L is at most ε lower.

    A maximiser of u_O + t·u_L, give or take r, leaves the learner at least V_L − 2r/t.
    """
    t = epsilon / (2 + 2 * max(abs(entry) for entry in flatten(menu.game.learner)))
    return Box(tilted(menu.game, u_optimizer, t), t * epsilon / 2)


@statement("thm-C.6")
def box_of_strict_gain(first: Menu, second: Menu, u_optimizer: Matrix) -> Box:
    """Payoffs at all of which `first` is strictly better, given one at which it is."""
    gain = first.value(u_optimizer).learner - second.value(u_optimizer).learner
    epsilon = min(gain / 2, box_of_no_gain(second, u_optimizer).radius, Fraction(1))
    return box_of_little_loss(first, u_optimizer, epsilon)
