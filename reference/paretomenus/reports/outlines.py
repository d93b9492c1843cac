"""The polygon of all (u(φ), u_L(φ)) over a menu, as finely as a picture can show it.

A large menu has hundreds of corners, most of them too slight to see. `menus.plane.frontier` finds
them all, at several times the cost.
"""

from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from paretomenus.exact.linear import ZERO, Matrix, negated
from paretomenus.games.values import Outcome
from paretomenus.menus.menu import Menu
from paretomenus.menus.plane import tilted

Point: TypeAlias = tuple[Fraction, Fraction]

RESOLUTION = Fraction(1, 250)
"""The menu reaches no further than this share of its width or height beyond the polygon."""


def outline(menu: Menu, u: Matrix) -> list[Point]:
    """Exact points of the boundary, anticlockwise from the optimizer's choice."""
    game, against = menu.game, negated(u)

    def farthest(*objectives: Matrix) -> Point:
        outcome = Outcome.at(menu.maximize(*objectives), game, u)
        return outcome.optimizer, outcome.learner

    right, top = farthest(u, game.learner), farthest(game.learner)
    left, bottom = farthest(against), farthest(negated(game.learner))
    width, height = right[0] - left[0], top[1] - bottom[1]

    def between(start: Point, end: Point) -> list[Point]:
        dx, dy = end[0] - start[0], end[1] - start[1]
        if not (dx and dy):  # Such an edge lies on the bounding box.
            return []
        x, y = point = farthest(tilted(game, u if dy > 0 else against, -dx / abs(dy)))
        bulge = (x - start[0]) * dy - (y - start[1]) * dx
        if bulge <= RESOLUTION * max(abs(dx) * height, abs(dy) * width):
            return [point] if bulge else []
        return [*between(start, point), point, *between(point, end)]

    edges = pairwise([right, top, left, bottom, right])
    return list(dict.fromkeys(p for start, end in edges for p in [start, *between(start, end)]))


def area(corners: list[Point]) -> Fraction:
    return sum((a * d - b * c for (a, b), (c, d) in pairwise([*corners, corners[0]])), ZERO) / 2
