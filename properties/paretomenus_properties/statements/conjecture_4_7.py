"""Properties of Conjecture 4.7. Each draws on the curved menu itself."""

from fractions import Fraction

import z3
from hypothesis import strategies as st

from paretomenus import broken_assumptions, no_swap_regret_menu, zero_sum
from paretomenus.exact.linear import ZERO, Matrix, combine_matrices, negated, reshape, unit
from paretomenus.exact.smt import Term, is_distribution, linear_form, real, reals
from paretomenus.games.examples import CONTRACT
from paretomenus.games.profiles import product
from paretomenus.menus.curved import CONTROL_POINTS, CurvedMenu, W, arc, flat_corners, tangent
from paretomenus.menus.menu import Hull
from paretomenus.statements import conjecture_4_7 as paper
from paretomenus.support.satisfiability import is_satisfiable
from paretomenus_properties.harness import Draw, counterexample, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import (
    learner_value,
    regret_by_maps,
    swap_regret_by_maps,
    worth,
)
from paretomenus_properties.strategies.games import distributions, payoff_matrices, profiles
from paretomenus_properties.strategies.menus import menus

U_L = CONTRACT.learner
HAIR = Fraction(1, 10**9)
STEPS = st.fractions(Fraction(1, 20), Fraction(19, 20), max_denominator=20) | st.sampled_from(
    [Fraction(1, 1000), HAIR]
)
"""Values of s strictly between 0 and 1, some very near to p."""
CURVED_MENUS = st.just(CurvedMenu()) | STEPS.map(CurvedMenu)

WITH_P, WITHOUT_P = "the menu is the counterexample", "the menu has the worst points of M_NSR"
LACKING = "a rival that lacks φ⁺"
CURVED, INSIDE, OUTSIDE = "a curved rival", "an inscribed rival", "a rival with a further point"


def can(*conditions: Term) -> bool:
    nonlinear = z3.SolverFor("QF_NRA")
    nonlinear.add(*conditions)
    return is_satisfiable(nonlinear)


def along_the_arc(u: Matrix, s: Term) -> Term:
    """u(c(s)), from the definition of the arc."""
    weights = [(1 - s) * (1 - s), 2 * s * (1 - s), s * s]
    return linear_form([worth(u, point) for point in CONTROL_POINTS], weights)


def is_in_the_hull(menu: CurvedMenu, profile: Matrix) -> bool:
    """The arc's hull is the union of the chords that end at c(1), so one point c(s) is enough."""
    s, weights = z3.Real("s"), reals("weight", 7)
    cells = []
    for cell in (reshape(unit(6, index), 3) for index in range(6)):
        flat = linear_form([worth(cell, corner) for corner in flat_corners()], weights[1:])
        cells.append(flat + weights[0] * along_the_arc(cell, s) == real(worth(cell, profile)))
    return can(s >= real(menu.start), s <= 1, is_distribution(weights), *cells)


def checked_value(menu: paper.Rival, u: Matrix) -> Fraction:
    """V_L. On a curved menu, z3 confirms that no point beats the optimizer's choice."""
    if not isinstance(menu, CurvedMenu):
        return learner_value(menu, u)
    outcome, s = menu.value(u), z3.Real("s")
    best = worth(u, outcome.profile), worth(U_L, outcome.profile)
    assert best == (outcome.optimizer, outcome.learner) and menu.support(u) == best[0]
    assert all((worth(u, corner), worth(U_L, corner)) <= best for corner in flat_corners())
    more, kinder = along_the_arc(u, s) - real(best[0]), along_the_arc(U_L, s) > real(best[1])
    on_the_arc = s >= real(menu.start), s <= 1
    assert not can(*on_the_arc, z3.Or(more > 0, z3.And(more == 0, kinder)))
    if outcome.profile not in flat_corners():
        assert can(*on_the_arc, more == 0, along_the_arc(U_L, s) == real(best[1]))
    return outcome.learner


def assert_defends(menu: CurvedMenu, rival: paper.Rival) -> None:
    u = paper.payoff_defending(menu, rival)
    assert checked_value(menu, u) > checked_value(rival, u)


def inscribed(steps: list[Fraction], *further: Matrix) -> Hull:
    return Hull(CONTRACT, [*flat_corners(), *map(arc, steps), *further])


@exact("conj-4.7", cases=[WITH_P, WITHOUT_P, CURVED, INSIDE, OUTSIDE, LACKING])
def every_other_menu_loses_somewhere_to_the_curved_one(draw: Draw) -> None:
    menu, steps = draw(CURVED_MENUS), draw(st.lists(STEPS | st.just(ZERO), max_size=6))
    meets(WITHOUT_P if menu.start else WITH_P)
    within = [menu.start + (1 - menu.start) * step for step in steps]
    kind = draw(st.sampled_from([INSIDE, CURVED, OUTSIDE, LACKING, "any menu"]))
    rival: paper.Rival
    if kind == INSIDE:
        rival = inscribed(within)
    elif kind == CURVED:
        rival = draw(CURVED_MENUS.filter(lambda other: other != menu))
    elif kind == OUTSIDE:  # A point of the arc is pushed out towards q, often by a hair.
        push = draw(STEPS)
        further = arc(max(menu.start, draw(STEPS))), CONTROL_POINTS[1]
        rival = inscribed(within, combine_matrices([1 - push, push], further))
    elif kind == LACKING:  # It plays A, unless it is asked for a point of the arc.
        always_a = (product(unit(2, i), unit(3, 0)) for i in range(2))
        rival = Hull(CONTRACT, [*always_a, *map(arc, within)])
    else:
        rival = draw(menus(CONTRACT))
    meets(kind)
    assert_defends(menu, rival)


@exact("conj-4.7", cases=["on the arc", "off it", "the arc ties with M_NSR"], share=0.6)
def the_optimizer_picks_its_best_point_and_breaks_ties_for_the_learner(draw: Draw) -> None:
    menu, s = draw(CURVED_MENUS), draw(STEPS)
    touching = st.just(negated(tangent(s / (1 - s))))  # It is 0 at c(s) and at NA.
    level = st.sampled_from([negated(U_L), paper.tilted(U_L, Fraction(1))])
    exposing = st.just(paper.tilted(W, paper.tilt_exposing(s)))
    u = draw(touching | exposing | payoff_matrices((2, 3)) | level)
    learner = checked_value(menu, u)
    after_a_tie = menu.maximize(CONTRACT.mass, u, U_L)
    assert (worth(u, after_a_tie), worth(U_L, after_a_tie)) == (menu.support(u), learner)
    if meets("on the arc", menu.value(u).profile not in flat_corners()):
        flat_best = max(worth(u, corner) for corner in flat_corners())
        meets("the arc ties with M_NSR", flat_best == menu.support(u))
    else:
        meets("off it")


@exact("conj-4.7", cases=["inside, with swap regret", "outside, with no regret"], share=0.6)
def membership_agrees_with_the_hull(draw: Draw) -> None:
    menu, corner = draw(CURVED_MENUS), draw(st.sampled_from(flat_corners()))
    parts = [arc(draw(STEPS)), arc(menu.start), corner]
    near = combine_matrices(draw(st.just([Fraction(1), ZERO, ZERO]) | distributions(3)), parts)
    push = draw(st.sampled_from([ZERO, HAIR, Fraction(1, 10), Fraction(1)]))
    towards = draw(st.sampled_from(CONTROL_POINTS[:2]) | profiles((2, 3)))
    point = combine_matrices([1 - push, push], [near, towards])
    assert (point in menu) == is_in_the_hull(menu, point)
    if u := menu.separating_payoff(point):
        assert worth(u, point) > 0 >= menu.support(u)
        meets("outside, with no regret", regret_by_maps(U_L, point) <= 0)
    else:
        meets("inside, with swap regret", swap_regret_by_maps(U_L, point) > 0)


@counterexample("conj-4.7")
def a_worst_point_outside_nsr_cannot_be_dropped() -> None:
    """The proofs cover every rival. These are the ones that Theorem 4.1's proof suggests."""
    menu, p, least = CurvedMenu(), arc(ZERO), no_swap_regret_menu(CONTRACT)
    assert broken_assumptions(CONTRACT) == []
    assert all(regret_by_maps(U_L, point) == 0 for point in (*CONTROL_POINTS, *least.vertices))
    table = [f"{worth(U_L, vertex)} {worth(W, vertex)}" for vertex in flat_corners()]
    assert sorted(table) == ["0 0", "0 0", "0 0", "1/2 0", "1/6 -1", "1/6 -1"]
    assert p in menu and worth(U_L, p) == zero_sum(CONTRACT).value and not solver.holds(least, p)
    halves = [Fraction(1, 2**j) for j in range(1, 9)]
    for rival in least, inscribed(halves), CurvedMenu(HAIR):
        assert_defends(menu, rival)
    for s in Fraction(3, 4), *halves:  # The first is the rival that `spec/` pictures.
        u = paper.tilted(W, paper.tilt_exposing(s / 3))
        assert checked_value(menu, u) == s * s / 18 and checked_value(CurvedMenu(s), u) == 0
