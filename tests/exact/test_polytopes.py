from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus.exact.cones import extreme_rays
from paretomenus.exact.linear import difference, dot, flatten, normalized, primitive
from paretomenus.exact.nearest import nearest_point
from paretomenus.exact.polytopes import convex_weights, extreme_points, half_spaces_of, on_simplex
from paretomenus.support.errors import TooLargeError
from paretomenus_properties.strategies.games import distributions

POINT_SETS = st.integers(1, 5).flatmap(lambda d: st.lists(distributions(d), min_size=1, max_size=9))


def vertices_by_ppl(dimension, cuts):
    ppl = pytest.importorskip("ppl")
    polytope = ppl.C_Polyhedron(dimension, "universe")
    polytope.add_constraint(ppl.Linear_Expression([1] * dimension, -1) == 0)
    for axis in range(dimension):
        polytope.add_constraint(ppl.Variable(axis) >= 0)
    for cut in cuts:
        polytope.add_constraint(ppl.Linear_Expression(cut, 0) >= 0)
    return sorted(
        normalized([Fraction(int(entry)) for entry in vertex.coefficients()])
        for vertex in polytope.minimized_generators()
    )


@pytest.mark.parametrize("spread", [1, 2, 100])
def test_rays_agree_with_ppl(spread):
    random = Random(spread)
    for _ in range(300):
        size = random.randint(1, 7)
        cuts = [
            [random.randint(-spread, spread + 1) for _ in range(size)]
            for _ in range(random.randint(0, 7))
        ]
        cuts += [[-entry for entry in cut] for cut in cuts[: random.random() < 0.3]]
        found = sorted(on_simplex(ray) for ray in extreme_rays(size, cuts).vectors.tolist())
        assert found == vertices_by_ppl(size, cuts)


@pytest.mark.parametrize("spread", [0, 1, 2, 100])
@pytest.mark.parametrize("shape", [(1, 4), (4, 1), (2, 5), (5, 2), (3, 3), (4, 4)])
def test_menus_agree_with_ppl(shape, spread):
    random, (m, n) = Random(spread), shape
    for _ in range(5):
        u = [[random.randint(-spread, spread) for _ in range(n)] for _ in range(m)]
        cells = [(i, j) for i in range(m) for j in range(n)]
        external = [[u[i][j] - u[i][k] for i, j in cells] for k in range(n)]
        swaps = [
            [(u[i][j] - u[i][k]) * (j == a) for i, j in cells] for a in range(n) for k in range(n)
        ]
        for build, cuts in ((pm.no_regret_menu, external), (pm.no_swap_regret_menu, swaps)):
            assert sorted(map(flatten, build(pm.Game(u)).vertices)) == vertices_by_ppl(m * n, cuts)


@given(POINT_SETS)
def test_half_spaces_lead_back_to_the_extreme_points(points):
    cuts = [primitive(normal) for normal in half_spaces_of(points)]
    assert vertices_by_ppl(len(points[0]), cuts) == sorted(extreme_points(points))


@given(POINT_SETS)
def test_no_point_of_the_hull_is_nearer_than_the_nearest(points):
    target, *others = points + points[-1:]
    nearest = nearest_point(target, lambda direction: max(others, key=lambda p: dot(p, direction)))
    assert convex_weights(nearest, others) is not None
    assert all(dot(difference(target, nearest), difference(p, nearest)) <= 0 for p in others)


def test_a_corner_that_floats_would_lose_is_kept():
    corners = [(0, 0), (0, 1), (1, 0), (1, 1), (Fraction(1, 2), 1 + Fraction(1, 10**16))]
    points = [normalized([Fraction(x), Fraction(y), 4 - Fraction(x + y)]) for x, y in corners]
    assert len(extreme_points(points)) == 5


def test_too_many_rays_are_refused():
    with pytest.raises(TooLargeError, match="limit of 50"):
        extreme_rays(40, [[1, -1] * 20], limit=100)
