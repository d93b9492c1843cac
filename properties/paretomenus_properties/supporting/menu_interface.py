"""What all menus share: their operators, the menus made from them, and the arguments they take."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, product
from types import SimpleNamespace
from typing import Any

import numpy as np

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, negated
from paretomenus.games.examples import CONTRACT
from paretomenus.games.extensive_form import with_players
from paretomenus.games.tree_examples import opt_out, outside_option
from paretomenus.menus import curved
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import least_menu
from paretomenus.menus.menu import Hull
from paretomenus.support.errors import InputError
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.brute_force import worth
from paretomenus_properties.oracles.menus import Plays, Polytope, as_rows
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import HAIR
from paretomenus_properties.strategies.known_menus import (
    TWO_TYPES,
    Known,
    between,
    menus_of_every_class,
    some,
)
from paretomenus_properties.supporting.menu_classes import (
    assert_is_described,
    assert_is_nearest,
    assert_lists,
)


def assert_stand_as_their_polytopes(first: Known, second: Known) -> None:
    """Each operator, and the distance, from both sides."""
    sides = (first, second), (second, first)
    gaps = [max(assert_is_nearest(*b, v) for v in a.polytope.vertices) for a, b in sides]
    for ((a, _), (b, _)), (out, short) in zip(sides, (gaps, gaps[::-1]), strict=True):
        assert (a <= b, a < b, a == b) == (not out, out == 0 < short, out == 0 == short)
        assert (b >= a, b > a, a != b) == (not out, out == 0 < short, out + short > 0)
        assert pm.squared_hausdorff_distance(a, b) == max(gaps) and a != a.vertices


@exact("lem-3.5", share=0.02, supporting=True)
def menus_that_are_nested_cross_or_lie_apart_are_ordered_and_measured(draw: Draw) -> None:
    """At first the learner gets the same everywhere, so its payoffs tell no two menus apart."""
    rng, plays = generator(draw), Plays(game := Game([[0, 0, 0]]))
    a, b, c = some(rng, plays.pure, 3)
    lists = [[a, b], [b, between(a, b), a], [a, between(b, c, HAIR)], [c, between(a, c)], [c]]
    known = [Known(pm.hull(game, points), Polytope(points)) for points in lists]
    known.append(Known(pm.cut_out(game, [negated(a)]), Polytope([b, c])))
    known.append(Known(pm.no_regret_menu(game), Polytope([a, b, c])))
    for first, second in in_turn(combinations(known, 2)):
        assert_stand_as_their_polytopes(first, second)
    # Of two corners above the edge from a to b, the higher is the nearer to its middle.
    roof = [a, b, between(a, c, Fraction(1, 9)), between(between(a, b), c, Fraction(1, 4))]
    assert_stand_as_their_polytopes(known[0], Known(pm.hull(game, roof), Polytope(roof)))
    # Here the farthest point of a menu may be a pure profile with regret.
    plays = Plays(game := Game([[1, 0], [0, 2]]))
    whole = Known(pm.cut_out(game, []), Polytope(plays.pure))
    for each in in_turn(menus_of_every_class(rng, plays)):
        assert_stand_as_their_polytopes(whole, each)


@exact("lem-3.5", share=0.02, supporting=True)
def a_menu_made_from_another_takes_over_nothing_that_is_false_of_it(draw: Draw) -> None:
    """The first menu has answered every question by then, and it stays as it was."""
    rng = generator(draw)
    for game in CONTRACT, opt_out().as_game():
        known = menus_of_every_class(rng, plays := Plays(game))
        widest, worst = known[0].polytope, Polytope(plays.pure).best(negated(game.learner))[0]
        if game.is_normal_form:
            walks = pm.mean_based_menu(game)
            known.append(Known(walks, Polytope(walks.vertices)))
        for menu, polytope in in_turn(known):
            assert_is_described(rng, menu, polytope, plays)
            assert menu.game == game and ("inner bound" in str(menu)) == (not menu.complete)
            if not isinstance(menu, Hull | Extended):
                continue
            inside, edge = as_rows(polytope.centre), as_rows(widest.last_towards(worst))
            for point in inside, edge, between(edge, worst, HAIR):
                if isinstance(menu, Extended) and not widest.holds(point):
                    assert refuses(InputError, menu.with_vertex, point)
                    continue
                grown, larger = menu.with_vertex(point), Polytope([*polytope.vertices, point])
                assert_lists(grown, larger)
                assert grown.minimum_value == min(worth(game.learner, v) for v in larger.vertices)
                assert point in grown and (grown.game, grown.complete) == (game, menu.complete)
                assert not grown.between_regret_menus or widest.holds(point)
                assert (point in menu) == polytope.holds(point)


@exact("lem-3.1", supporting=True)
def what_is_no_profile_is_in_no_menu() -> None:
    """Without payoffs each menu here is the set of all profiles.

    The last matrix meets the flow equations, but it wins the parity game for sure.
    """
    for x, y in in_turn(product([Simplex(4), TWO_TYPES], repeat=2)):
        plays = Plays(game := Game([[0] * 4] * 4, spaces=(x, y)))
        first, last = plays.pure[0], plays.pure[-1]
        strays = [np.array(first) * size for size in (0, 1 - HAIR, 1 + HAIR)]
        strays.append(np.array(between(first, last, -HAIR)))
        strays.append(np.array([[1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]]) / 2)
        regrets = [pm.deviation_menu(game, name) for name in ("nr", "trigger", "nsr")]
        growing = pm.hull(game, plays.pure), Extended(game, [])
        for stray in in_turn(strays):
            assert not any(stray in menu for menu in (*regrets, *growing, pm.cut_out(game, [])))
            assert refuses(InputError, pm.hull, game, [first, stray, last])
            assert all(refuses(InputError, menu.with_vertex, stray) for menu in growing)
            is_rounding = abs(stray.sum() - 1) <= HAIR and not game.is_tree
            for menu in regrets[:2] if is_rounding else regrets:
                assert refuses(InputError, menu.regret, stray)


class Table:
    """A DataFrame, as far as it is read. Its rows and columns are game (4)'s, in another order."""

    index, columns = CONTRACT.rows[::-1], (*CONTRACT.columns[1:], CONTRACT.columns[0])

    def __init__(self, matrix: Any) -> None:
        self.entries = np.roll(np.array(matrix)[::-1], -1, axis=1)

    def to_numpy(self) -> Any:
        return self.entries

    def __iter__(self) -> Iterator[Any]:
        return (SimpleNamespace(to_numpy=column.copy) for column in self.entries.T)


def in_one_buffer(matrices: Iterable[Matrix]) -> Iterator[Any]:
    buffer = np.zeros(CONTRACT.shape, object)
    for buffer[:] in matrices:
        yield buffer
    buffer[:] = 0


def as_decimals(matrix: Matrix) -> list[list[Decimal]]:
    return [[Decimal(x.numerator) / x.denominator for x in row] for row in matrix]


@exact("lem-3.1", supporting=True)
def every_form_of_a_matrix_gets_the_same_answers() -> None:
    """The first profile lies on a facet of M_NSR. Each matrix serves as a payoff too."""
    game = CONTRACT
    tenths = [[3, 2, 1], [0, 1, 3]], [[0, 1, 3], [3, 3, 0]]
    matrices = [as_rows(np.array(each, object) * Fraction(1, 10)) for each in tenths]
    nr, nsr = pm.no_regret_menu(game), pm.no_swap_regret_menu(game)
    listed, arc = pm.hull(game, nsr.vertices), curved.CurvedMenu()
    menus: list[Menu | curved.CurvedMenu] = [nr, nsr, listed, least_menu(game).menu, arc]
    questions: list[Callable[[Any], object]] = [
        *(question for menu in menus for question in (menu.value, menu.maximize)),
        *(menu.__contains__ for menu in menus),
        *(nr.vertex, nr.regret, nsr.regret, partial(pm.profile_swap_regret, game), arc.support),
        *(listed.nearest, listed.squared_distance, lambda p: listed.with_vertex(p).vertices),
    ]

    def answers(form: Callable[[list[Matrix]], Iterable[Any]]) -> list[object]:
        designed = pm.design(game, zip([0.1, "3/10"], form(matrices), strict=True))
        return [
            *(pm.hull(game, form(matrices)).points, pm.cut_out(game, form(matrices)).half_spaces),
            *(designed.belief, designed.outcomes, designed.learner),
            *(question(each) for question in questions for each in form(matrices)),
        ]

    expected = answers(list)
    assert expected[2] == pm.Belief((Fraction(1, 4), Fraction(3, 4)), tuple(matrices))
    arrays = [partial(np.array, dtype=kind) for kind in (float, np.float32, str)]
    for form in in_turn([*arrays, as_decimals, Table]):
        assert answers(partial(map, form)) == expected
    assert answers(in_one_buffer) == expected


@exact("lem-3.1", supporting=True)
def every_form_of_a_game_gets_the_same_menus() -> None:
    """A menu keeps the game's names, and its optimizer for when none is given."""
    trees = [replace(outside_option(), learner=seat) for seat in ("row", "column")]
    plain = CONTRACT.against([[0, 1, -3], [0, -2, 1]])
    for given in in_turn([with_players(plain, "row"), with_players(plain), *trees]):
        game = given.as_game()
        own, pure = game.optimizer_payoffs(), Plays(game).pure
        menus: list[Menu] = [pm.no_regret_menu(given), pm.no_swap_regret_menu(given)]
        menus += [pm.deviation_menu(given, "linear"), pm.design(given, [(1, own)]).menu]
        for menu in *menus, pm.hull(given, pure), pm.cut_out(given, []):
            assert menu.game == game and menu.complete and menu.value() == menu.value(own)
            assert menu.value(0 * np.array(own)).learner == menu.maximum_value
        for profile in pure:
            assert pm.profile_swap_regret(given, profile) == pm.profile_swap_regret(game, profile)


@exact("conj-4.7", supporting=True)
def the_curved_menu_is_told_from_its_outside_on_every_face_of_the_simplex() -> None:
    """Each piece of the arc lies in the triangle of its ends and the meeting of their tangents."""
    cuts = combinations(range(11), 5)
    grid = [as_rows((np.diff([-1, *at, 11]) - 1).reshape(2, 3) * Fraction(1, 6)) for at in cuts]
    p, q, end = curved.CONTROL_POINTS
    for menu in in_turn(map(curved.CurvedMenu, (Fraction(0), Fraction(1, 3)))):
        steps = [menu.start + (1 - menu.start) * Fraction(k, 4) for k in range(5)]
        apexes = [between(between(p, q, s), between(q, end, s), t) for s, t in pairwise(steps)]
        around = Hull(CONTRACT, [*curved.flat_corners(), curved.arc(menu.start), *apexes])
        for point in in_turn(filter(pm.no_regret_menu(CONTRACT).__contains__, grid)):
            u = menu.separating_payoff(point)
            assert worth(u, point) > 0 >= menu.support(u) if u else point in around

        # Avoiding a cell may leave the whole arc tied, so any later objective may place the point.
        avoiding = [as_rows(-cell) for cell in np.identity(6, object).reshape(6, 2, 3)]
        known = [*curved.flat_corners(), *map(curved.arc, steps)]
        for goals in in_turn(product(avoiding, [*avoiding[::3], CONTRACT.mass], [curved.W])):
            best = menu.maximize(*goals)
            own, *others = ([worth(u, point) for u in goals] for point in (best, *known))
            assert best in around and own >= max(others)
