"""A menu of every class, each with the polytope that its definition gives."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import WithActions, least_menu
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.oracles.brute_force import worth
from paretomenus_properties.oracles.menus import Plays, Polytope, as_rows
from paretomenus_properties.strategies.awkward import (
    HAIR,
    PAYOFFS,
    TREES,
    awkward_trees,
    distribution,
    integers,
)

TWO_TYPES = TREES["two types"]


class Known(NamedTuple):
    menu: Menu
    polytope: Polytope


def any_payoffs(rng: Generator, game: Game) -> Matrix:
    return as_rows(PAYOFFS[rng.choice(list(PAYOFFS))](rng, game.shape))


def some(rng: Generator, points: Sequence[Matrix], count: int) -> list[Matrix]:
    return [points[k] for k in rng.permutation(len(points))[:count]]


def between(start: Matrix, end: Matrix, share: Fraction = Fraction(1, 3)) -> Matrix:
    return as_rows((1 - share) * np.array(start) + share * np.array(end))


def disguised(
    rng: Generator, kind: str, x: StrategyPolytope, y: StrategyPolytope, copies: int = 1
) -> Game:
    """Multiples of the flow equations are added to the payoffs. No profile can tell."""
    u = np.tile(PAYOFFS[kind](rng, (x.size, y.size // copies)), copies)
    u = u + sum(np.outer(h, rng.permutation(y.size).astype(object)) for h in x.equations)
    u = u + sum(np.outer(integers(rng, (x.size,), 2), h) for h in y.equations)
    return Game(u.tolist(), spaces=(x, y))


def small_tree_games(rng: Generator) -> Iterator[Game]:
    """Each tree whose menus can be listed, in either seat. Every kind of payoff occurs."""
    trees = [tree for tree in TREES.values() if tree.count <= 5]
    seatings = [seats for tree in trees for seats in ((tree, Simplex(2)), (Simplex(2), tree))]
    for kind, place in zip(cycle(PAYOFFS), rng.permutation(len(seatings))):
        yield disguised(rng, kind, *seatings[place])


def large_tree_games(rng: Generator) -> Iterator[Game]:
    """The learner has each tree in turn. The optimizer then has a deep tree, or many actions."""
    seatings = [
        (TWO_TYPES if tree.count < 6 else Simplex(3), tree) for tree in awkward_trees(rng, most=9)
    ]
    seatings += [(TREES["out, or three decisions"], TWO_TYPES), (Simplex(12), TWO_TYPES)]
    for kind, place in zip(cycle(PAYOFFS), rng.permutation(len(seatings))):
        game = disguised(rng, kind, *seatings[place])
        yield game.against(any_payoffs(rng, game))


def regret_menus(plays: Plays) -> list[Known]:
    game, named = plays.game, {"nr": plays.menu("external"), "nsr": plays.menu("swap")}
    if len(plays.problem.widths) > 1:
        named |= {name: plays.menu(name) for name in ("trigger", "linear")}
    return [Known(pm.deviation_menu(game, name), polytope) for name, polytope in named.items()]


def least(plays: Plays) -> Known:
    firsts = np.identity(len(plays.ys), int)[[first for first, *_ in plays.needed()]]
    return Known(least_menu(plays.game).menu, plays.with_replies(firsts))


def extended(rng: Generator, base: Known, widest: Polytope, most: int = 3) -> Known:
    """Of the added profiles, one is barely outside the base, and some are not extreme."""
    inner, outer = some(rng, base.polytope.vertices, 1)[0], some(rng, widest.vertices, 99)
    outer = [point for point in outer if point not in base.polytope.vertices][:most] or [inner]
    added = [
        between(inner, outer[0], HAIR),
        between(inner, outer[-1]),
        *outer[1:],
        inner,
        outer[-1],
    ]
    narrowed = base.menu if isinstance(base.menu, WithActions) else None
    menu = Extended(base.menu.game, added[:1], least=narrowed)
    for profile in added[1:]:
        menu = menu.with_vertex(profile)
    return Known(menu, Polytope([*base.polytope.vertices, *added]))


def hull(rng: Generator, plays: Plays) -> Known:
    """Some points are repeated or not extreme, and one is barely off an edge."""
    first, second, *others = (plays.profile(distribution(rng, plays.u.size)) for _ in range(4))
    edge, [pure] = between(first, second), some(rng, plays.pure, 1)
    points = [first, second, first, pure, edge, between(edge, others[0], HAIR), others[1]]
    points = [edge, *some(rng, points, len(points)), edge]
    return Known(pm.hull(plays.game, points, complete=bool(rng.integers(2))), Polytope(points))


def cut_out(rng: Generator, plays: Plays) -> Known:
    """The cuts all pass through one profile."""
    game, profile = plays.game, plays.profile(distribution(rng, plays.u.size))
    normals = (any_payoffs(rng, game) for _ in range(2))
    cuts = [as_rows(np.array(h) - worth(h, profile) * np.array(game.mass)) for h in normals]
    return Known(pm.cut_out(game, cuts), plays.cut_out(cuts))


def menus_of_every_class(rng: Generator, plays: Plays, chosen: slice = slice(None)) -> list[Known]:
    """M_NR and M_NSR come first. Of the menus that a user builds, only some may be chosen."""
    widest, narrowest, *others = regret_menus(plays)
    smallest = least(plays)
    bases = [narrowest, smallest] if plays.game.is_normal_form else [narrowest]
    built = [partial(extended, rng, base, widest.polytope) for base in bases]
    built += [partial(hull, rng, plays), partial(cut_out, rng, plays)]
    return [widest, narrowest, *others, smallest, *(build() for build in built[chosen])]
