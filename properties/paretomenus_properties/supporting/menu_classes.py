"""Every class of menu, in normal form and on trees, is the polytope that its definition gives."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.deviations.swap import AllMaps
from paretomenus.exact.linear import Matrix, flatten, negated, unit
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.games.examples import CONTRACT
from paretomenus.menus.deviation_menu import DeviationMenu
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import WithActions, least_menu
from paretomenus.menus.payoff_plane import frontier, tilted
from paretomenus.support.errors import TooLargeError
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.brute_force import worth
from paretomenus_properties.oracles.menus import Plays, Polytope, as_rows
from paretomenus_properties.strategies import known_menus
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, awkward_games, integers
from paretomenus_properties.strategies.known_menus import (
    TWO_TYPES,
    Known,
    any_payoffs,
    between,
    disguised,
    menus_of_every_class,
    small_tree_games,
    some,
)


def assert_lists(menu: Menu, polytope: Polytope) -> None:
    assert sorted(menu.vertices) == sorted(polytope.vertices)
    assert len(menu.vertices) == len(polytope.vertices) and not isinstance(menu.vertices, list)


def assert_chooses(rng: Generator, menu: Menu, polytope: Polytope) -> None:
    """Avoiding one cell leaves many ties. The last objective breaks some by a hair."""
    game, cells = menu.game, menu.game.m * menu.game.n
    first, second = (
        as_rows(-np.reshape(np.array(unit(cells, k)), game.shape))
        for k in rng.integers(cells, size=2).tolist()
    )
    goals = first, second, as_rows(PAYOFFS["tied but for a hair"](rng, game.shape))
    u = any_payoffs(rng, game) if rng.integers(2) else first
    outcome, best = menu.value(u), polytope.best(u, game.learner)[0]
    assert (outcome.optimizer, outcome.learner) == (worth(u, best), worth(game.learner, best))
    assert polytope.holds(outcome.profile) and worth(u, outcome.profile) == outcome.optimizer
    assert outcome.complete == menu.complete
    for objectives in goals, [game.mass]:
        tied = polytope.best(*objectives)  # A projection breaks the last ties cell by cell.
        assert menu.vertex(*objectives) in ([max(tied)] if type(menu) is DeviationMenu else tied)
    program, u = LinearProgram(), as_rows(integers(rng, game.shape, 9))
    program.variables(2)
    most = program.optimum(weighted_sum(flatten(u), menu.add_profile(program))).objective
    assert most == worth(u, polytope.best(u)[0])


def assert_holds(rng: Generator, menu: Menu, polytope: Polytope, pure: list[Matrix]) -> None:
    """The way to a pure profile is followed to the boundary, and a hair further."""
    outside = (point for point in some(rng, pure, len(pure)) if point not in polytope.vertices)
    if target := next(outside, None):
        last = as_rows(polytope.last_towards(target))
        assert last in menu and between(last, target, HAIR**2) not in menu
    assert some(rng, polytope.vertices, 1)[0] in menu
    assert as_rows(2 * polytope.centre) not in menu


def assert_is_described(rng: Generator, menu: Menu, polytope: Polytope, plays: Plays) -> None:
    """Its faces, its half-spaces and its nearest points."""
    game, u = menu.game, as_rows(integers(rng, menu.game.shape, 9))
    for value, face, goal in (
        (menu.maximum_value, menu.maximum_value_set, game.learner),
        (menu.minimum_value, menu.minimum_value_set, negated(game.learner)),
    ):
        assert sorted(face.vertices) == sorted(polytope.best(goal))
        assert value == worth(game.learner, face.vertices[0]) and face.complete == menu.complete
        assert face.game == game and face.minimum_value == face.maximum_value == value
        assert not face.between_regret_menus or menu.minimum_value == menu.maximum_value
    assert polytope.holds(menu.maximize())
    if len(polytope.vertices) <= 14 and len(plays.pure) <= 9:
        assert sorted(plays.cut_out(menu.half_spaces).vertices) == sorted(polytope.vertices)
    with suppress(TooLargeError):
        assert sorted(menu.list_vertices(2)) == sorted(polytope.vertices)
    assert list(menu.vertices[1::2]) == list(menu.vertices)[1::2]
    assert menu.vertices[-1] == list(menu.vertices)[-1]
    assert_is_nearest(menu, polytope, some(rng, [*plays.pure, u], 1)[0])


def assert_is_nearest(menu: Menu, polytope: Polytope, point: Matrix) -> Fraction:
    """No vertex lies beyond the plane through the nearest point. Return the squared distance."""
    nearest = menu.nearest(point)
    outwards = as_rows(np.array(point) - np.array(nearest))
    assert worth(outwards, polytope.best(outwards)[0]) == worth(outwards, nearest)
    assert polytope.holds(nearest) and menu.squared_distance(point) == worth(outwards, outwards)
    return worth(outwards, outwards)


def assert_has_its_frontier(menu: Menu, polytope: Polytope, u: Matrix) -> None:
    """The corners are points of the menu, and no vertex lies beyond the line through two."""
    game, found = menu.game, frontier(menu, u)
    points = {v: (worth(u, v), worth(game.learner, v)) for v in polytope.vertices}
    ends = [points[polytope.best(goal, u)[0]] for goal in (negated(game.learner), game.learner)]
    assert [found.corners[0], found.corners[-1]] == ends
    edges = [(a, b) for a, b in pairwise(found.corners) if ends[0] != ends[1]]
    assert len(found.tilts) == len(edges) and all(a[1] < b[1] for a, b in edges)
    for t, (low, high) in zip(found.tilts, edges, strict=True):
        top, kindest = max((x + t * y, y) for x, y in points.values())
        assert low[0] + t * low[1] == high[0] + t * high[1] == top
        assert found.learner_value(t) == kindest
    for vertex, (x, y) in points.items():
        assert worth(tilted(game, u, HAIR), vertex) == x + HAIR * y


def assert_is(rng: Generator, known: list[Known], plays: Plays, in_full: int) -> None:
    """The methods that all classes share are tried on one of the menus, that in this place."""
    for place, (menu, polytope) in enumerate(in_turn(known)):
        assert_chooses(rng, menu, polytope)
        assert_holds(rng, menu, polytope, plays.pure)
        assert_lists(menu, polytope)
        if place == in_full % len(known):
            assert_is_described(rng, menu, polytope, plays)
            assert_has_its_frontier(menu, polytope, any_payoffs(rng, menu.game))


def assert_are_defined(rng: Generator, games: list[Game]) -> None:
    for turn, game in enumerate(in_turn(games), start=int(rng.integers(99))):
        plays = Plays(game)
        known = menus_of_every_class(rng, plays, slice(turn % 3, None, 3))
        if turn % 7 == 0:  # M_NSR again, from the program that any set of nonlinear maps has.
            program = DeviationMenu(game, AllMaps(plays.problem), "M_NSR")
            known.append(Known(program, known[1].polytope))
        assert_is(rng, known, plays, turn)
        (_, widest), (_, narrowest), *_ = known
        for menu, polytope in known[2:]:
            if menu.between_regret_menus:
                assert widest.includes(polytope) and polytope.includes(narrowest)
        assert least_menu(game).is_unique == all(len(equal) == 1 for equal in plays.needed())


@exact("lem-3.1", share=0.02, supporting=True)
def in_normal_form_each_menu_is_the_polytope_of_its_definition(draw: Draw) -> None:
    rng = generator(draw)
    assert_are_defined(rng, list(awkward_games(rng, most=3)))


@exact("own-chain", share=0.02, supporting=True)
def so_is_each_menu_on_a_tree(draw: Draw) -> None:
    rng = generator(draw)
    assert_are_defined(rng, list(small_tree_games(rng)))


@exact("own-chain", share=0.02, supporting=True)
def and_where_both_players_have_a_tree(draw: Draw) -> None:
    """Several distributions over pure pairs then have one profile."""
    rng = generator(draw)
    plays = Plays(disguised(rng, "tied", TWO_TYPES, TWO_TYPES))
    named = [Known(pm.deviation_menu(plays.game, s), plays.menu(s)) for s in ("external", "swap")]
    others = known_menus.least(plays), known_menus.hull(rng, plays)
    larger = known_menus.extended(rng, named[1], named[0].polytope)
    assert_is(rng, [*named, *others, larger], plays, in_full=3)


@exact("lem-3.1", share=0.02, supporting=True)
def and_where_one_player_has_many_actions(draw: Draw) -> None:
    rng = generator(draw)
    seatings = [
        ("contested", Simplex(2), Simplex(18), 3),
        ("averaged", Simplex(3), Simplex(9), 1),
        ("distinct", Simplex(9), Simplex(2), 1),
        ("distinct", TWO_TYPES, Simplex(6), 2),
    ]
    for game in in_turn(disguised(rng, *seating) for seating in seatings):
        plays, (least, is_unique) = Plays(game), least_menu(game)
        known = [Known(pm.no_swap_regret_menu(game), plays.menu("swap")), known_menus.least(plays)]
        assert_is(rng, known, plays, in_full=game.n % 2)
        assert is_unique == all(len(equal) == 1 for equal in plays.needed())
        if isinstance(least, WithActions):
            for vertex in known[0].polytope.vertices:
                assert worth(least.on_other_actions, vertex) == (vertex not in least.vertices)
    twins = Plays(Game([[0, 2, 2, 1, 0, 0], [0, 0, 0, 1, 2, 2]]))  # Two actions have copies.
    assert_lists(*known_menus.least(twins))
    for m, n in in_turn([(2, 7), (7, 2)]):
        plays = Plays(disguised(rng, "contested", Simplex(m), Simplex(n)))
        widest, narrowest = known_menus.regret_menus(plays)
        assert_lists(*widest)
        assert_lists(*known_menus.extended(rng, narrowest, widest.polytope, most=9))


@exact("lem-3.5", supporting=True)
def a_profile_added_between_two_others_is_no_vertex() -> None:
    (_, widest), (_, narrowest) = known_menus.regret_menus(Plays(CONTRACT))
    hurt = negated(CONTRACT.learner)
    for start, end in product(narrowest.best(hurt), widest.best(hurt)):
        menu = Extended(CONTRACT, [between(start, end), end])
        assert {menu.vertex(hurt), menu.vertex(CONTRACT.mass)} <= {*narrowest.vertices, end}
