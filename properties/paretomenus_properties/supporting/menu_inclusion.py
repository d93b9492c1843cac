"""Menus beside one another: inclusion, distance, growth, and the corners of their payoffs."""

from fractions import Fraction
from itertools import pairwise, permutations, product
from unittest.mock import patch

import numpy as np

import paretomenus as pm
from paretomenus import Game
from paretomenus.exact.linear import ZERO, Matrix, negated
from paretomenus.games.examples import CONTRACT
from paretomenus.games.tree_examples import opt_out
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import WithActions
from paretomenus.menus.menu import Hull
from paretomenus.menus.payoff_plane import arc, frontier
from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.trees.spaces import StrategyPolytope
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.menus import Plays, Polytope, as_rows
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies import known_menus
from paretomenus_properties.strategies.awkward import awkward_games
from paretomenus_properties.strategies.known_menus import (
    Known,
    between,
    menus_of_every_class,
    small_tree_games,
    some,
)
from paretomenus_properties.supporting.menu_classes import (
    assert_chooses,
    assert_has_its_frontier,
    assert_holds,
    assert_is_nearest,
    assert_lists,
)

STEPS = {*(Fraction(k, 36) for k in range(37)), *(Fraction(1, 9**k) for k in range(24))}
PARABOLA = [as_rows([[s * s, 2 * s * (1 - s), (1 - s) ** 2]]) for s in sorted(STEPS)]
"""Many profiles that are all extreme. They crowd towards one end."""


def chord(start: Matrix, end: Matrix) -> Matrix:
    """The half-space that holds the parabola, except from one of these points on to the other."""
    return as_rows(np.cross(np.array(end), np.array(start)))


@exact("lem-3.5", share=0.02, supporting=True)
def a_polygon_keeps_each_of_its_many_corners(draw: Draw) -> None:
    rng, game = generator(draw), Game([[2, 1, 0]])
    chords = [chord(a, b) for a, b in pairwise([*PARABOLA, PARABOLA[0]])]
    plays, polygon = Plays(game), Polytope(PARABOLA, listed=True)
    shuffled = some(rng, [*PARABOLA, *map(between, PARABOLA[::9], PARABOLA[5::9])], 99)
    for menu in in_turn([pm.hull(game, shuffled), pm.cut_out(game, some(rng, chords, 99))]):
        assert_lists(menu, polygon)
        assert_chooses(rng, menu, polygon)
        assert_holds(rng, menu, polygon, [as_rows([[0, 1, 0]])])
    whole = pm.hull(game, PARABOLA, extreme=True)
    assert sorted(plays.cut_out(whole.half_spaces).vertices) == sorted(PARABOLA)
    for k in 1, len(PARABOLA) - 2:
        fewer = pm.hull(game, [*PARABOLA[:k], *PARABOLA[k + 1 :]], extreme=True)
        bridging = chord(PARABOLA[k - 1], PARABOLA[k + 1])
        for smaller in fewer, pm.cut_out(game, [*chords, bridging]):
            assert smaller.point_outside(whole) == PARABOLA[k] and fewer <= whole
    assert pm.squared_hausdorff_distance(fewer, whole) == fewer.squared_distance(PARABOLA[k])


@exact("lem-4.4", supporting=True)
def a_walk_round_the_payoffs_passes_over_no_more_than_its_slack() -> None:
    hull, u = pm.hull(Game([[2, 1, 0]]), PARABOLA, extreme=True), as_rows([[0, 1, 0]])
    assert_has_its_frontier(hull, Polytope(PARABOLA, listed=True), u)
    corners, across, up = frontier(hull, u).corners, Fraction(1, 300), Fraction(1, 50)
    for slack in (across, ZERO), (ZERO, up), (across, up):
        walk = [corners[0], *arc(hull, u, corners[0], corners[-1], slack), corners[-1]]
        assert walk == [corner for corner in corners if corner in walk] and len(walk) < len(corners)
        for (a, b), (c, d) in pairwise(walk):
            bulge = max((x - a) * (d - b) - (y - b) * (c - a) for x, y in corners)
            assert bulge <= max((d - b) * slack[0], abs(c - a) * slack[1])
    mirrored = [(-x, y) for x, y in reversed(corners)]
    assert arc(hull, negated(u), mirrored[0], mirrored[-1]) == mirrored[1:-1]
    for own in [0, 0, 0, 1, 1, 1], [1] * 6:  # The learner's worst profiles tie, and so do its best.
        plays, u = Plays(Game([own])), as_rows([[0, 2, 1, 1, 3, 0]])
        assert_has_its_frontier(pm.hull(plays.game, plays.pure), plays.cut_out([]), u)


@exact("lem-3.5", share=0.02, supporting=True)
def a_hull_takes_just_profiles_and_grows_by_one(draw: Draw) -> None:
    """The new profile is pure, or lies beyond a vertex or two, which it makes needless."""
    rng = generator(draw)
    for game in in_turn([*awkward_games(rng, most=4), *small_tree_games(rng)][::4]):
        menu, polytope = known_menus.hull(rng, plays := Plays(game))
        assert isinstance(menu, Hull)
        for point in some(rng, plays.pure, 2):
            near = [between(vertex, point) for vertex in polytope.vertices[:2]]
            inner = pm.hull(game, [*menu.points, *near], menu.complete)
            if not polytope.holds(point):
                larger = Polytope([*polytope.vertices, point])
                assert_lists(grown := inner.with_vertex(point), larger)
                farthest = assert_is_nearest(menu, polytope, point)
                for pair in (menu, grown), (grown, menu):
                    assert pm.squared_hausdorff_distance(*pair) == farthest
                assert grown.complete == menu.complete
        assert refuses(InputError, pm.hull, game, [])
        assert refuses(InputError, pm.cut_out, game, [negated(game.mass)])


def assert_are_compared(outer: Known, inner: Known) -> None:
    point = outer.menu.point_outside(inner.menu)
    if point is None:
        assert outer.polytope.includes(inner.polytope)
    else:
        assert inner.polytope.holds(point) and not outer.polytope.holds(point)


@exact("lem-3.5", share=0.02, supporting=True)
@patch("paretomenus.menus.menu.FEW_DIRECTIONS", 1)
def of_any_two_menus_one_includes_the_other_just_when_its_polytope_does(draw: Draw) -> None:
    """The regret menus differ in these games. Some menus are for payoffs that differ in one row."""
    rng = generator(draw)
    for game in Game([(*row, row[1]) for row in CONTRACT.learner]), opt_out().as_game():
        changed = Game([*game.learner[:-1], negated(game.learner)[-1]], spaces=game.spaces)
        known, foreign = (menus_of_every_class(rng, Plays(each)) for each in (game, changed))
        listed = Known(pm.hull(changed, known[1].polytope.vertices), known[1].polytope)
        for more in [menu for menu, _ in known if isinstance(menu, Extended)]:
            fewer = Extended(game, more.added[:1], least=more.least)
            known.append(Known(fewer, Polytope([*more.base.vertices, *fewer.added])))
        for actions in ([0, 2, 3], [0, 1, 2, 3]) if game.is_normal_form else ():
            polytope = Plays(game).with_replies(np.identity(game.n, int)[actions])
            known.append(Known(WithActions(game, actions), polytope))
        bases = [(m.least, m.base.vertices) for m, _ in known if isinstance(m, Extended)][:2]
        for added in [], [v for v in known[0].polytope.vertices if v not in known[1].menu][:1]:
            alike = (
                Known(Extended(game, added, least=b), Polytope([*v, *added])) for b, v in bases
            )
            for outer, inner in in_turn(permutations(alike, 2)):
                assert_are_compared(outer, inner)
        for outer, inner in in_turn(product(known, [*known, *foreign])):
            if inner.menu.game is game or outer.menu.surely_contains(inner.menu):
                assert_are_compared(outer, inner)
        for menu, polytope in in_turn([*known, *foreign[:2]]):
            inside, around = polytope.includes(listed.polytope), listed.polytope.includes(polytope)
            assert (listed.menu <= menu, menu <= listed.menu) == (inside, around)
            assert (listed.menu < menu) == (inside and not around)
            assert (listed.menu == menu) == (inside and around)

        # The same payoffs on another tree are another game.
        spaces = game.spaces[0], StrategyPolytope((0, 0), (game.n - 2, 2))
        for menu, polytope in known_menus.regret_menus(Plays(Game(game.learner, spaces=spaces)))[
            :2
        ]:
            assert_lists(menu, polytope)
            assert not menu.surely_contains(known[1].menu) and not listed.menu <= menu
            assert refuses(InputError, pm.compare, menu, known[1].menu)
        assert refuses(InputError, pm.compare, listed.menu, known[1].menu)


@exact("lem-3.5", supporting=True)
def a_menu_too_large_to_list_is_never_taken_to_be_inside_another() -> None:
    """Random directions may show a point outside. If they do not, the question is refused."""
    plays = Plays(game := opt_out().as_game())
    inner, linear = plays.menu("swap"), plays.menu("linear")
    with patch("paretomenus.menus.menu.FEW_DIRECTIONS", 0):
        for limit in 2, 999:
            with patch("paretomenus.menus.menu.MAX_RAYS", limit):
                listed, unlisted = Hull(game, inner.vertices), pm.deviation_menu(game, "linear")
                point = listed.point_outside(unlisted)
                assert point and linear.holds(point) and not inner.holds(point)
        with patch.multiple("paretomenus.menus.menu", MAX_RAYS=2, MANY_DIRECTIONS=20):
            unlisted = pm.deviation_menu(game, "linear")
            assert refuses(TooLargeError, Hull(game, linear.vertices).point_outside, unlisted)
