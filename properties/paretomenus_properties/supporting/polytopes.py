"""Exact arithmetic on vectors, cones and polytopes."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations
from math import gcd
from unittest.mock import patch

import numpy as np
from numpy.random import Generator

from paretomenus.exact import cones, linear
from paretomenus.exact.linear import ONE, Vector
from paretomenus.exact.nearest import nearest_point
from paretomenus.exact.polytopes import convex_weights, extreme_points, half_spaces_of, on_simplex
from paretomenus.exact.simplex import Integers
from paretomenus.support.errors import TooLargeError
from paretomenus.trees.arrays import Numbers
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.polyhedra import rays
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, awkward_payoffs, distribution


@exact("lem-3.5", share=0.02, supporting=True)
def arithmetic_on_tuples_is_that_on_arrays(draw: Draw) -> None:
    rng = generator(draw)
    for table in in_turn([*awkward_payoffs(rng, (3, 4)), PAYOFFS["distinct"](rng, (2, 70))]):
        rows, (a, *_, b), weights = table.tolist(), table, table[:, 0]
        assert linear.dot(a, b) == a @ b and linear.mean(list(a)) == a.sum() / len(a)
        assert linear.squared_distance(a, b) == (a - b) @ (a - b)
        assert linear.combine(list(weights), rows) == tuple(weights @ table)
        both = linear.combine_matrices(list(weights[:2]), [rows, linear.negated(rows)])
        assert np.array_equal(both, (weights[0] - weights[1]) * table)
        assert np.array_equal(linear.reshape(linear.flatten(rows), len(a)), table)
        assert (table / (abs(table).max() or 1) == linear.rescaled(rows)).all()
        assert not sum(a) or linear.normalized(list(a)) == tuple(a / sum(a))
        whole = np.array(linear.primitive(a), object)
        assert gcd(*whole) == any(a) and (whole * max(abs(a)) == a * max(abs(whole))).all()


def some_cuts(rng: Generator) -> Iterator[Integers]:
    """Few cuts in many dimensions and many in few, with entries near a machine word's size."""
    for kind in PAYOFFS.values():
        table = kind(rng, (6, int(rng.integers(4, 8))))
        table -= np.sort(table)[:, [table.shape[1] // 3]]
        yield np.array(list(map(linear.primitive, table)), object)
    for bits in 15, 31, 62:
        yield rng.integers(-(2**bits) // 2, 2**bits, (5, 5)).astype(object)
    ties = rng.integers(-1, 3, (7, 9)).clip(max=1).astype(object)
    yield from (ties, np.vstack([ties[:3], -ties[:2], ties[:4]]), -abs(ties) - 1, ties[:, :1])
    yield np.array([[1, -2 * k, k * k] for k in rng.permutation(70).tolist()], object)
    yield np.vstack([np.zeros((55, 6), object), ties[:, :6]])
    yield np.hstack([ties[:3, :5], np.zeros((3, 60), object)])


def first_broken(cuts: Integers, ray: Integers) -> Integers | None:
    return next(iter(cuts[cuts @ ray < 0]), None)


@exact("thm-3.9", share=0.02, supporting=True)
def the_rays_of_a_cone_are_those_of_the_textbook_rule(draw: Draw) -> None:
    """So they are if the cuts come only when asked for, and in batches. No list is cut short."""
    for cuts in in_turn(some_cuts(rng := generator(draw))):
        expected = rays(dimension := cuts.shape[1], cuts.tolist())
        found = cones.extreme_rays(dimension, cuts.tolist())
        assert sorted(zip(found.tight, found.vectors.tolist(), strict=True)) == sorted(
            expected.items()
        )
        known = list(cuts[: rng.integers(4)])
        by_cutting = partial(cones.rays_by_cutting, dimension, known, partial(first_broken, cuts))
        with patch.multiple(cones, RAYS_AT_ONCE=3, PAIRS_AT_ONCE=8):
            asked = by_cutting(10**5)
        assert refuses(TooLargeError, by_cutting, len(expected) - 1)
        assert sorted(asked.tolist()) == sorted(expected.values())
        assert refuses(TooLargeError, cones.extreme_rays, dimension, cuts, len(expected) - 1)


def some_points(rng: Generator) -> Iterator[Numbers]:
    """Points of a simplex, in flats of several dimensions. Some are averages, or nearly so."""
    for size, count in (1, 1), (3, 1), (4, 2), (3, 9), (5, 3), (4, 7), (7, 6), (6, 9):
        points = np.array([distribution(rng, size) for _ in range(count)])
        middle = (points[0] + points[-1]) / 2
        beside = middle + HAIR * (distribution(rng, size) - middle)
        yield rng.permutation(np.vstack([points, points[0], middle, points.sum(0) / count, beside]))
    yield np.array([[0, 1], [Fraction(1, 3), Fraction(2, 3)], [1, 0]]) * Fraction(1)
    curve = [HAIR, *map(Fraction, range(40))]
    yield rng.permutation(np.array([linear.normalized([ONE, k, k * k]) for k in curve]))


def farthest(points: Numbers, direction: Vector) -> Vector:
    return tuple(points[np.argmax(points @ direction)])


@exact("lem-3.5", share=0.02, supporting=True)
def a_hull_has_the_same_points_by_facets_by_vertices_and_by_weights(draw: Draw) -> None:
    for points in in_turn(some_points(rng := generator(draw))):
        listed, size = list(map(tuple, points)), points.shape[1]
        facets = np.array(half_spaces_of(listed))
        # Vertices are sought in a larger simplex, which supplies no facet that the list lacks.
        larger = 2 * size * np.identity(size, object) - 1
        vertices = {on_simplex(larger @ ray) for ray in rays(size, facets @ larger).values()}
        assert (facets @ points.T >= 0).all() and vertices <= set(listed)
        assert extreme_points(listed) == [
            point for point in dict.fromkeys(listed) if point in vertices
        ]
        # Each half-space is a facet: no other that is not an equation touches all that it does.
        touched = [set(np.flatnonzero(h == 0)) for h in facets @ points.T if any(h)]
        assert not any(a <= b for a, b in permutations(touched, 2))
        assert refuses(TooLargeError, half_spaces_of, listed, len(touched) - 1)
        corner, centre = np.array(max(vertices)), points.sum(axis=0) / len(points)
        assert convex_weights(list(centre / 2), listed) is None
        for target in centre, corner + HAIR * (corner - centre), distribution(rng, size):
            weights = convex_weights(list(target), listed)
            assert (weights is not None) == (facets @ target >= 0).all()
            assert not weights or (min(weights) >= 0 and (weights @ points == target).all())


@exact("lem-3.5", share=0.02, supporting=True)
def no_point_of_a_hull_lies_beyond_the_plane_through_the_nearest(draw: Draw) -> None:
    rng = generator(draw)
    tables = [*awkward_payoffs(rng, (8, 3)), *(PAYOFFS["tied"](rng, (25, n)) for n in (5, 12))]
    for points in in_turn(tables):
        centre = points.sum(axis=0) / len(points)
        assert nearest_point(list(centre), partial(farthest, points)) == tuple(centre)
        target = centre + (abs(points - centre).max() or 1) * distribution(rng, len(centre)) * 2
        nearest = nearest_point(list(target), partial(farthest, points))
        assert max((points - nearest) @ (target - nearest)) == 0
        assert convex_weights(nearest, points.tolist()) is not None


@exact("lem-3.5", supporting=True)
def the_nearest_point_is_found_after_many_steps_and_among_many_vertices() -> None:
    """On the points (k, k²) each step only halves the range of k. A simplex needs every vertex."""
    last, corners = 2**300, np.identity(40, object) * ONE

    def on_parabola(direction: Vector) -> Vector:
        a, b = direction
        k = min(max(round(-a / (2 * b)), 0), last) if b < 0 else last * (a + b * last > 0)
        return k * ONE, k * k * ONE

    k = last // 3 * ONE
    assert nearest_point((3 * k, k * k - 1), on_parabola) == (k, k * k)
    inner = linear.normalized([j * ONE for j in range(1, 41)])
    assert nearest_point(inner, lambda d: tuple(corners[np.argmax(np.array(d))])) == inner
