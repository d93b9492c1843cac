"""What it takes to believe a comparison of menus, or a verdict on one, whatever route led to it."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product as pairs

import numpy as np

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, Vector, combine, flatten, negated, transpose, uniform
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.exact.polytopes import convex_weights
from paretomenus.games.profile_space import marginals
from paretomenus.games.profiles import product
from paretomenus.games.tree_game import TreeGame
from paretomenus.menus.leaves import Optimizers
from paretomenus.menus.menu import Hull
from paretomenus.menus.optimality import Optimality
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import is_better_at, maximisers, worth

SLACK = Fraction(1, 10**70)
"""It is far below any difference between the payoffs of a drawn game."""
FINEST_CUT = Fraction(1, 4096)
FEW_VERTICES = 4
"""Up to this many, z3 is asked about dominance too."""
RELATIONS = {
    (True, False): "dominates",
    (False, True): "dominated",
    (False, False): "equal",
    (True, True): "incomparable",
}
"""By whether the first menu is ever better, and whether the second is."""


def pure_strategies(game: Game, seat: int) -> list[Vector]:
    return [tuple(map(Fraction, pure)) for pure in game.spaces[seat].pure_strategies]


def pure_profiles(game: Game) -> list[Matrix]:
    return [product(x, y) for x, y in pairs(pure_strategies(game, 0), pure_strategies(game, 1))]


def worst_vertices(menu: Menu) -> set[Matrix]:
    return set(maximisers(negated(menu.game.learner), menu.vertices))


def outside(menu: Menu, points: Sequence[Matrix]) -> list[Matrix]:
    """Those of the points that are no average of the menu's vertices."""
    listed = set(menu.vertices)
    corners = list(map(flatten, menu.vertices))
    return [p for p in points if p not in listed and convex_weights(flatten(p), corners) is None]


class View:
    """Profiles as a class of optimizers sees them: whole, or as distributions over leaves."""

    def __init__(self, game: Game, optimizers: Optimizers) -> None:
        self.game = game
        self.leaves = game.leaves if optimizers == "leaf" and isinstance(game, TreeGame) else ()

    def point(self, profile: Matrix) -> Matrix:
        reached = (end.chance * sum(profile[i][j] for i, j in end.cells) for end in self.leaves)
        return (tuple(reached),) if self.leaves else profile

    def menu(self, menu: Menu) -> Menu:
        if not self.leaves:
            return menu
        return Hull(Game([[end.learner for end in self.leaves]]), [*map(self.point, menu.vertices)])

    def can_want(self, u: Matrix) -> bool:
        """Whether some optimizer of the class has this payoff."""
        program, pure = LinearProgram(), pure_profiles(self.game)
        own = program.variables(len(flatten(self.point(pure[0]))), free=True)
        program.require(
            *(weighted_sum(flatten(self.point(p)), own).equals(worth(u, p)) for p in pure)
        )
        return program.maximize() is not None

    def leeway(self, seen: Menu, vertex: Matrix, x: Vector) -> Fraction:
        """The most weight that an answer to x can put on the other vertices."""
        program, ys = LinearProgram(), pure_strategies(self.game, 1)
        y, weights = program.distribution(len(ys)), program.distribution(len(seen.vertices))
        played = transpose([flatten(self.point(product(x, pure))) for pure in ys])
        offered = transpose([flatten(v) for v in seen.vertices])
        for by_reply, by_vertex in zip(played, offered, strict=True):
            program.require(weighted_sum(by_reply, y).equals(weighted_sum(by_vertex, weights)))
        others = [v != vertex for v in seen.vertices]
        return program.optimum(weighted_sum(others, weights)).objective

    def is_forced(self, menu: Menu, seen: Menu, vertex: Matrix) -> bool:
        """Whether some x has no answer but at the vertex, to within `SLACK`.

        That x is sought at the vertex, and a hair's breadth into the set that its y answers.
        """
        plays = [(self.point(v), *marginals(self.game, v)) for v in menu.vertices]
        for _, x, y in (play for play in plays if play[0] == vertex):
            answered = [other for _, other, reply in plays if reply == y]
            middle = combine(uniform(len(answered)), answered)
            for nearby in combine([1 - SLACK**2, SLACK**2], [x, middle]), x:
                if self.leeway(seen, vertex, nearby) < SLACK:
                    return True
        return False


def assert_is_a_witness_if_any(first: Menu, second: Menu, u: Matrix | None) -> None:
    """The first menu is better at u. If there is no u, it is better at no payoff."""
    assert is_better_at(first, second, u) if u else not solver.is_ever_better(first, second)


def assert_dominates(better: Menu, menu: Menu, best: Sequence[Matrix]) -> None:
    """To gain best profiles and lose worst ones never hurts, whatever the optimizer picks."""
    gained, lost = outside(menu, better.vertices), outside(better, menu.vertices)
    assert gained or lost
    is_ideal = set(better.vertices) <= set(best) and not set(menu.vertices) <= set(best)
    assert is_ideal or (set(gained) <= set(best) and set(lost) <= worst_vertices(menu))
    assert len(menu.vertices) > FEW_VERTICES or solver.dominates(better, menu)


def assert_is_a_menu(menu: Menu, lost: Sequence[Matrix]) -> None:
    """Its vertices meet Theorem 3.3's condition. In particular each lost x still has an answer."""
    game, view = menu.game, View(menu.game, "bilinear")
    listed = Hull(game, menu.vertices, extreme=True)
    assert pm.feasibility(listed).feasible
    for vertex in lost:
        assert view.leeway(listed, vertex, marginals(game, vertex)[0]) == 1
    assert not menu.between_regret_menus or pm.no_swap_regret_menu(game) <= listed


def assert_is_certified(menu: Menu, verdict: Optimality) -> None:
    """Result P.1, for a polytope that is a menu. Only a verdict that is hard may be withheld."""
    game, view = menu.game, View(menu.game, verdict.optimizers)
    seen, better, spare = view.menu(menu), verdict.dominated_by, verdict.spare_vertex
    best = list(map(view.point, maximisers(game.learner, pure_profiles(game))))
    worst = sorted(worst_vertices(seen))
    if worth(seen.game.learner, worst[0]) == worth(seen.game.learner, best[0]):
        assert verdict.optimal is True and not (better or spare)
    elif verdict.optimal is False:
        assert better is not None and better.complete and better.game == game
        assert_is_a_menu(better, lost := outside(better, menu.vertices))
        assert_dominates(view.menu(better), seen, best)
        assert spare is None or spare in lost
        if game.spaces[0].count == 1:
            assert len(better.vertices) == 1  # Every algorithm's menu is then one point.
        elif not view.leaves:
            assert lost == ([spare] if spare else [])
    else:
        assert not (better or spare) and not outside(seen, best) and game.spaces[0].count > 1
        if verdict.optimal:
            assert all(view.is_forced(menu, seen, vertex) for vertex in worst)
        elif not view.leaves:
            assert any(view.leeway(menu, v, marginals(game, v)[0]) for v in worst)
            assert not any(pm.feasibility(cut_off(menu, v)).feasible for v in worst)


def cut_off(menu: Menu, vertex: Matrix) -> Menu:
    others = [np.array(other) for other in menu.vertices if other != vertex]
    near = [vertex + FINEST_CUT * (other - vertex) for other in others]
    return Hull(menu.game, [tuple(map(tuple, point)) for point in (*others, *near)])
