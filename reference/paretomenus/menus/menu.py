"""Polytopes of profiles, and those given as a convex hull.

A half-space is an m × n matrix h, and holds the profiles φ with h(φ) ≥ 0. Whether a polytope is
the menu of some algorithm is Theorem 3.3's question: see `feasibility`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress, filterfalse, islice
from random import Random

from paretomenus.exact.cones import MAX_RAYS
from paretomenus.exact.linear import (
    Matrix,
    Vector,
    flatten,
    negated,
    primitive,
    reshape,
    squared_distance,
)
from paretomenus.exact.lp import Linear, LinearProgram, weighted_sum
from paretomenus.exact.nearest import nearest_point
from paretomenus.exact.numbers import MatrixLike
from paretomenus.exact.polytopes import convex_weights, extreme_points, half_spaces_of
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game, PayoffsLike, literal
from paretomenus.games.profile_space import NO_PROFILE, is_profile
from paretomenus.games.profiles import payoff
from paretomenus.games.values import Outcome
from paretomenus.support.budget import in_time
from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.support.notebook import Displayed
from paretomenus.support.progress import progress

FEW_DIRECTIONS, MANY_DIRECTIONS = 12, 400
"""How many random directions are tried before the vertices are listed, and if they cannot be."""
DIRECTION_RANGE = 999
MAX_SHOWN = 20
"""A longer list of profiles is not written out by `repr`."""


class Menu(Displayed, ABC):
    """A non-empty polytope of profiles. `<=` is inclusion, `==` equality, and `in` membership.

    >>> game = pm.read_game("contract")
    >>> pm.no_swap_regret_menu(game) < pm.no_regret_menu(game)
    True
    """

    game: Game
    name: str = "the menu"
    complete: bool = True
    """False if this is only an inner bound of the menu that it stands for."""
    between_regret_menus: bool = False
    """True if M_NSR ⊆ M ⊆ M_NR by construction, which saves checking it."""

    @abstractmethod
    def list_vertices(self, limit: int) -> Sequence[Matrix]:
        """The vertices. It raises `TooLargeError` if they take a list longer than `limit`."""

    @cached_property
    def half_spaces(self) -> Sequence[Matrix]:
        """Half-spaces that cut the menu out of the set of all profiles."""
        return self.list_facets(MAX_RAYS)

    def list_facets(self, limit: int) -> Sequence[Matrix]:
        """The facets, found from the vertices. It raises `TooLargeError` past `limit`."""
        return Hull(self.game, self.vertices).list_facets(limit)

    def maximize(self, *objectives: MatrixLike) -> Matrix:
        """A profile that maximises the first objective; the next ones break ties."""
        return self._maximize(*(self.game.matrix(u, "objective") for u in objectives))

    @abstractmethod
    def _maximize(self, *objectives: Matrix) -> Matrix:
        """`maximize`, for exact matrices of the game's shape."""

    @abstractmethod
    def add_profile(self, program: LinearProgram) -> list[Linear]:
        """Add a profile of this menu to a linear program, and return its cells row by row."""

    def _holds(self, profile: Matrix) -> bool:
        """Whether the menu holds a matrix that is known to be a profile."""
        program = LinearProgram()
        pairs = zip(self.add_profile(program), flatten(profile), strict=True)
        program.require(*(cell.equals(weight) for cell, weight in pairs))
        return program.maximize() is not None

    @cached_property
    def vertices(self) -> Sequence[Matrix]:
        listed = self.list_vertices(MAX_RAYS)
        return tuple(listed) if isinstance(listed, list) else listed

    def vertex(self, *objectives: MatrixLike) -> Matrix:
        """As `maximize`, and sure to be a vertex even where the menu is a projection."""
        return self._vertex(*(self.game.matrix(u, "objective") for u in objectives))

    def _vertex(self, *objectives: Matrix) -> Matrix:
        return self._maximize(*objectives)

    @property
    def is_hard_to_list(self) -> bool:
        """Whether random directions should be tried before the vertices are asked for."""
        return False

    def surely_contains(self, other: "Menu") -> bool:
        """True if the way in which the two menus were built shows it."""
        return self is other

    def point_outside(self, of: "Menu") -> Matrix | None:
        """A profile of the menu `of` that is not in this one, or None if this one contains it."""
        if self.surely_contains(of):
            return None
        directions = random_directions(self.game, MANY_DIRECTIONS if of.is_hard_to_list else 0)
        best = ((u, of._maximize(u)) for u in progress(directions, "trying directions"))
        beyond = (payoff(u, point) > payoff(u, self._maximize(u)) and point for u, point in best)
        if found := next(filter(None, islice(beyond, FEW_DIRECTIONS)), None):
            return found
        try:
            return next(filterfalse(self._holds, in_time(of.vertices)), None)
        except TooLargeError:
            if found := next(filter(None, beyond), None):
                return found
            raise

    def value(self, u_optimizer: "PayoffsLike | None" = None) -> Outcome:
        """The optimizer's choice, with ties to the learner. `.learner` is V_L(M, u_O)."""
        u = self.game.optimizer_payoffs(u_optimizer)
        return Outcome.at(self._maximize(u, self.game.learner), self.game, u, self.complete)

    def searched_for(self, u: Matrix, seconds: float | None = None) -> "Menu":
        """This menu with the best profile for u that a search finds. Only M_MB has one to make."""
        return self

    def is_shown_optimal(self) -> bool:
        """For an inner bound: whether an outer one shows that the whole menu is Pareto-optimal."""
        return False

    @cached_property
    def minimum_value(self) -> Fraction:
        """U⁻(M): the least that the learner can get."""
        return payoff(self.game.learner, self._maximize(negated(self.game.learner)))

    @cached_property
    def maximum_value(self) -> Fraction:
        """U⁺(M): the most that the learner can get."""
        return payoff(self.game.learner, self._maximize(self.game.learner))

    @property
    def minimum_value_set(self) -> "Menu":
        """M⁻: the profiles of the menu that are worst for the learner."""
        return self._face(self.minimum_value)

    @property
    def maximum_value_set(self) -> "Menu":
        """M⁺: the profiles of the menu that are best for the learner."""
        return self._face(self.maximum_value)

    def _face(self, value: Fraction) -> "Menu":
        on_face = [v for v in in_time(self.vertices) if payoff(self.game.learner, v) == value]
        return Hull(self.game, on_face, self.complete, extreme=True)

    def nearest(self, profile: MatrixLike) -> Matrix:
        """The point of the menu nearest to `profile`."""

        def farthest_along(direction: Vector) -> Vector:
            return flatten(self._maximize(reshape(direction, self.game.n)))

        target = flatten(self.game.matrix(profile, "profile"))
        return reshape(nearest_point(target, farthest_along), self.game.n)

    def squared_distance(self, profile: MatrixLike) -> Fraction:
        """The squared Euclidean distance to `profile`, which unlike its root is rational."""
        target = self.game.matrix(profile, "profile")
        return squared_distance(flatten(target), flatten(self.nearest(target)))

    def __contains__(self, profile: MatrixLike) -> bool:
        point = self.game.matrix(profile, "profile")
        return is_profile(self.game, point) and self._holds(point)

    def __le__(self, other: "Menu") -> bool:
        return self.game.spaces == other.game.spaces and other.point_outside(self) is None

    def __lt__(self, other: "Menu") -> bool:
        return self <= other and not other <= self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Menu) and self <= other and other <= self

    def __str__(self) -> str:
        return self.name if self.complete else f"an inner bound of {self.name}"

    def __repr__(self) -> str:
        kind = "" if self.game.is_normal_form else " on a tree"
        return f"<{self}, in a {self.game.m} × {self.game.n} game{kind}>"


class Hull(Menu):
    """A menu that is given as the convex hull of some profiles, its `points`. `hull` builds one.

    >>> menu = pm.hull(pm.Game([[1, 0]]), [[[1, 0]], [[0.5, 0.5]], [[0, 1]]])
    >>> len(menu.points), len(menu.vertices)
    (3, 2)
    """

    def __init__(
        self,
        game: Game,
        points: Sequence[Matrix],
        complete: bool = True,
        extreme: bool = False,
        name: str = Menu.name,
    ) -> None:
        self.game, self.points, self.complete, self.name = game, tuple(points), complete, name
        if extreme:
            self.vertices = self.points

    def list_vertices(self, limit: int) -> Sequence[Matrix]:
        return self.vertices

    @cached_property
    def vertices(self) -> Sequence[Matrix]:
        return tuple(reshape(v, self.game.n) for v in extreme_points(map(flatten, self.points)))

    def list_facets(self, limit: int) -> Sequence[Matrix]:
        normals = half_spaces_of([flatten(point) for point in self.points], limit)
        return tuple(reshape(normal, self.game.n) for normal in normals)

    @cached_property
    def _rays(self) -> list[tuple[list[tuple[int, int]], int]]:
        """Each point as its non-zero cells with integer weights, and the mass of those."""
        rays = [primitive(flatten(point)) for point in in_time(self.points)]
        counted = primitive(flatten(self.game.mass))
        return [
            ([(cell, w) for cell, w in enumerate(ray) if w], sum(compress(ray, counted)))
            for ray in in_time(rays)
        ]

    def _maximize(self, *objectives: Matrix) -> Matrix:
        best = list(range(len(self.points)))
        for objective in in_time(objectives):
            if len(best) > 1:
                u = primitive(flatten(objective))
                rays = [self._rays[index] for index in best]
                scores = [
                    Fraction(sum(u[c] * w for c, w in cells), mass) for cells, mass in in_time(rays)
                ]
                top = max(scores)
                best = [index for index, score in zip(best, scores, strict=True) if score == top]
        return max(self.points[index] for index in best)  # The lexicographic maximum is extreme.

    def add_profile(self, program: LinearProgram) -> list[Linear]:
        weights = program.distribution(len(self.points))
        return [
            weighted_sum(cell, weights) for cell in zip(*map(flatten, self.points), strict=True)
        ]

    def _holds(self, profile: Matrix) -> bool:
        if profile in self._listed:
            return True
        target = flatten(profile)
        usable = [
            flatten(point)
            for point, (cells, _) in zip(self.points, self._rays, strict=True)
            if all(target[cell] for cell, _ in cells)
        ]
        return bool(usable) and convex_weights(target, usable) is not None

    def surely_contains(self, other: Menu) -> bool:
        return isinstance(other, Hull) and other._listed <= self._listed

    def with_vertex(self, profile: MatrixLike) -> "Hull":
        """The hull of this menu and one more profile."""
        [point] = hull(self.game, [profile]).points
        if self._holds(point):
            return self
        cells = [(i, j) for i, row in enumerate(point) for j, weight in enumerate(row) if weight]

        def is_covered(vertex: Matrix) -> bool:
            """Only a vertex with weight on all of the profile's cells can be a mixture of it."""
            return all(vertex[i][j] for i, j in cells) and vertex in Hull(
                self.game, [point, *(other for other in self.vertices if other is not vertex)]
            )

        kept = [vertex for vertex in self.vertices if not is_covered(vertex)]
        return Hull(self.game, [*kept, point], self.complete, extreme=True)

    @cached_property
    def _listed(self) -> frozenset[Matrix]:
        return frozenset(in_time(self.points))

    def __repr__(self) -> str:
        if self.name != Menu.name or len(self.points) > MAX_SHOWN:
            return super().__repr__()
        return f"hull({self.game!r}, [{', '.join(map(literal, self.points))}])"


def hull(
    game: AnyGame,
    profiles: Iterable[MatrixLike],
    complete: bool = True,
    extreme: bool = False,
    name: str = Menu.name,
) -> Hull:
    """The convex hull of `profiles`. `extreme` promises that they are exactly its vertices.

    >>> menu = pm.hull(pm.Game([[1, 0], [0, 2]]), [[[1, 0], [0, 0]], [[0, 0], [0, 1]]])
    >>> [[0.5, 0], [0, 0.5]] in menu
    True
    """
    game, points = as_game(game), []
    fault = "its entries must be non-negative and sum to 1" if game.is_normal_form else NO_PROFILE
    for position, profile in enumerate(progress(profiles, "reading profiles"), start=1):
        points.append(game.matrix(profile, f"profile {position}"))
        if not is_profile(game, points[-1]):
            raise InputError(f"profile {position}: {fault}")
    if not points:
        raise InputError("a menu needs at least one profile")
    return Hull(game, points, complete, extreme, name)


def random_directions(game: Game, count: int = FEW_DIRECTIONS) -> Iterator[Matrix]:
    """Payoff matrices that are the same on every call."""
    draw = Random(0).randint
    for _ in range(count):
        entries = [draw(-DIRECTION_RANGE, DIRECTION_RANGE) for _ in range(game.m * game.n)]
        yield reshape(list(map(Fraction, entries)), game.n)


def squared_hausdorff_distance(first: Menu, second: Menu) -> Fraction:
    """Return the square of the Hausdorff distance between two menus, which is rational.

    The distance to a convex set is convex, so its greatest value is at a vertex.

    >>> game = pm.Game([[1, 0]])
    >>> pm.squared_hausdorff_distance(pm.hull(game, [[[1, 0]]]), pm.hull(game, [[[0, 1]]]))
    Fraction(2, 1)
    """
    pairs = (first, second), (second, first)
    return max(other.squared_distance(v) for menu, other in pairs for v in menu.vertices)
