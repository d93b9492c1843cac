"""Properties of Appendix C."""

from fractions import Fraction
from itertools import combinations

import z3
from hypothesis import strategies as st

from paretomenus import Menu
from paretomenus.exact.linear import Matrix, flatten, reshape, squared_distance
from paretomenus.exact.smt import real
from paretomenus.statements import appendix_c as paper
from paretomenus_properties.harness import Draw, counterexample, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import (
    cells,
    is_better_at,
    learner_value,
    maximisers,
    worth,
)
from paretomenus_properties.strategies.games import (
    LARGE,
    SIZES,
    payoff_matrices,
    slim_games,
    slim_regular_games,
)
from paretomenus_properties.strategies.menus import menus, minimal_menus

A_TIE = "the optimizer is indifferent between vertices"
EPSILONS = st.sampled_from([Fraction(1, 2), Fraction(1, 10), Fraction(1, 1000)])


def tying_payoffs(menu: Menu) -> st.SearchStrategy[Matrix]:
    """Payoffs in {0, 1}, which often tie, and arbitrary ones."""
    m, n = menu.game.shape
    bits = st.lists(st.integers(0, 1).map(Fraction), min_size=m * n, max_size=m * n)
    return bits.map(lambda entries: reshape(entries, n)) | payoff_matrices((m, n))


def unique_maximiser(menu: Menu, draw: Draw) -> tuple[Matrix, Matrix]:
    """A direction, and its only maximiser."""
    u = draw(payoff_matrices(menu.game.shape))
    vertex = maximisers(u, menu.vertices)[0]
    return paper.nearby_exposing_direction(menu, vertex, u, Fraction(1, 2)), vertex


def reach(box: paper.Box, u: Matrix) -> Fraction:
    """How far an entry of a payoff in the box can be from that of u."""
    return max(abs(entry - u[i][j]) for i, j, entry in cells(box.centre)) + box.radius


@exact("lem-C.1", cases=[A_TIE, LARGE], share=0.7)
def a_best_vertex_is_the_only_best_point_of_a_nearby_direction(draw: Draw) -> None:
    menu = draw(menus(draw(slim_games())))
    u, epsilon = draw(tying_payoffs(menu)), draw(EPSILONS)
    vertex = draw(st.sampled_from(best := maximisers(u, menu.vertices)))
    nearby = paper.nearby_exposing_direction(menu, vertex, u, epsilon)
    assert (
        maximisers(nearby, menu.vertices) == [vertex]
        and reach(paper.Box(nearby, Fraction(0)), u) < epsilon
    )
    meets(A_TIE, len(best) > 1)


@counterexample("lem-C.1")
def the_middle_of_an_edge_is_never_the_only_maximiser() -> None:
    """(1/2, 1) maximises the direction (0, 1) over the unit square."""
    a, b = z3.Reals("a b")
    beats = [a / 2 + b > a * x + b * y for x in (0, 1) for y in (0, 1)]
    assert not solver.satisfiable(*beats)


@exact("lem-C.2", cases=["the slice is more than a point", *SIZES], share=0.5)
def the_slice_near_a_unique_maximum_is_small(draw: Draw) -> None:
    menu, epsilon = draw(menus(draw(slim_games()))), draw(EPSILONS)
    u, vertex = unique_maximiser(menu, draw)
    depth, top = paper.small_slice(menu, u, epsilon)
    if meets("the slice is more than a point", len(top.vertices) > 1):
        assert {worth(u, vertex) - worth(u, corner) for corner in top.vertices} == {0, depth}
        corners = combinations(map(flatten, top.vertices), 2)
        assert all(squared_distance(*pair) <= epsilon**2 for pair in corners)


@exact("lem-C.3", cases=["some vertex is far", LARGE], share=0.7)
def nearby_directions_have_nearby_maximisers(draw: Draw) -> None:
    menu, epsilon = draw(menus(game := draw(slim_games()))), draw(EPSILONS)
    u, vertex = unique_maximiser(menu, draw)
    optimizer = solver.AnyOptimizer(game.shape, paper.box_of_nearby_maximisers(menu, u, epsilon))
    picks, centre = optimizer.picks(menu), flatten(vertex)
    far = [wins for other, wins in picks if squared_distance(flatten(other), centre) > epsilon**2]
    if meets("some vertex is far", bool(far)):
        assert not optimizer.can(z3.Or(far))


@exact("lem-C.4", cases=[A_TIE, LARGE], share=0.7)
def no_nearby_payoff_raises_the_value(draw: Draw) -> None:
    game = draw(slim_games())
    menu = draw(menus(game))
    u = draw(tying_payoffs(menu))
    box = paper.box_of_no_gain(menu, u)
    optimizer = solver.AnyOptimizer(game.shape, box)
    assert box.centre == u
    assert not optimizer.can(optimizer.learner_value(menu) > real(learner_value(menu, u)))
    meets(A_TIE, len(maximisers(u, menu.vertices)) > 1)


@exact("lem-C.5", cases=[A_TIE, LARGE], share=0.7)
def a_nearby_box_keeps_nearly_all_of_the_value(draw: Draw) -> None:
    game = draw(slim_games())
    menu, epsilon = draw(menus(game)), draw(EPSILONS)
    u = draw(tying_payoffs(menu))
    box = paper.box_of_little_loss(menu, u, epsilon)
    optimizer = solver.AnyOptimizer(game.shape, box)
    assert reach(box, u) <= epsilon
    assert not optimizer.can(optimizer.learner_value(menu) < real(learner_value(menu, u) - epsilon))
    meets(A_TIE, len(maximisers(u, menu.vertices)) > 1)


@exact("thm-C.6", cases=["one menu is better", A_TIE, LARGE], share=0.7)
def a_strict_gain_spreads_to_a_box(draw: Draw) -> None:
    game = draw(slim_regular_games())
    pair = [draw(menus(game)), draw(minimal_menus(game))]
    u = draw(tying_payoffs(pair[0]))
    second, first = sorted(pair, key=lambda menu: learner_value(menu, u))
    if meets("one menu is better", is_better_at(first, second, u)):
        assert solver.is_always_better(first, second, paper.box_of_strict_gain(first, second, u))
        meets(A_TIE, len(maximisers(u, first.vertices)) > 1)
