"""The verdict on menus without regret, in every form, and the search for a spare worst vertex."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, islice, permutations
from unittest.mock import patch

import numpy as np
from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, combine_matrices, negated, uniform, unit
from paretomenus.games.examples import CONTRACT
from paretomenus.games.profile_space import marginals
from paretomenus.games.profiles import product
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import WithActions, least_menu
from paretomenus.menus.menu import Hull
from paretomenus.menus.optimality import spare_vertex, worst_vertex_with_swap_regret
from paretomenus.menus.worst_points import WorstPoints
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import Draw, exact, generator, in_turn, meets
from paretomenus_properties.oracles.brute_force import (
    maximisers,
    regret_by_maps,
    swap_regret_by_maps,
    worth,
)
from paretomenus_properties.oracles.verdicts import (
    assert_is_certified,
    pure_profiles,
    worst_vertices,
)
from paretomenus_properties.strategies.awkward import (
    HAIR,
    TREES,
    awkward_games,
    awkward_tree_games,
    integers,
)

SEATS = (0,), (1,), (0, 1)
PLATEAU = (2, 0, -4), (-4, 0, 2)
"""The second action is worth U_ZS on a stretch of x, so there are several minimax strategies."""


def matrix(entries: Numbers) -> Matrix:
    return tuple(tuple(map(Fraction, row)) for row in entries.tolist())


def in_other_units(rng: Generator, payoffs: Numbers) -> Game:
    """The payoffs are shifted, and then made tiny or huge, or moved far from zero."""
    scale, origin = [(1, 0), (HAIR, 0), (1 / HAIR, 0), (1, 1 / HAIR)][rng.integers(4)]
    return Game(((payoffs + int(rng.integers(-9, 10))) * scale + origin).tolist())


def on_a_tree(menu: Menu, seats: Sequence[int]) -> Hull:
    """These players get a second decision, with one action that pays nothing."""
    spaces, lifts = list(menu.game.spaces), [np.identity(k, int) for k in menu.game.shape]
    for seat in seats:
        size = menu.game.shape[seat]
        spaces[seat] = StrategyPolytope((0, 0), (size, 1))
        lifts[seat] = np.vstack([lifts[seat], np.ones(size, int)])
    payoffs = np.zeros(tuple(map(len, lifts)), object)
    payoffs[: menu.game.m, : menu.game.n] = menu.game.learner
    points = [matrix(lifts[0] @ np.array(vertex) @ lifts[1].T) for vertex in menu.vertices]
    return Hull(Game(payoffs.tolist(), spaces=(spaces[0], spaces[1])), points, extreme=True)


def with_averages(payoffs: Sequence[Sequence[Fraction | int]], *pairs: tuple[int, int]) -> Numbers:
    """Each pair of actions gives one more. It ties with them or loses, or is a copy."""
    return np.array([[*row, *(Fraction(row[j] + row[k], 2) for j, k in pairs)] for row in payoffs])


def games_with_needless_actions(rng: Generator) -> Iterator[Game]:
    """They tie at a worst point or above it, or at one minimax strategy of several."""
    for pairs in [(0, 1), (1, 2)], [(1, 2), (0, 1)], [(1, 1)] * 2, [(2, 2)]:
        yield in_other_units(rng, with_averages(CONTRACT.learner, *pairs))
    for pair in (0, 1), (1, 2):
        yield Game(with_averages(PLATEAU, pair).tolist())


def stalemates() -> Iterator[Game]:
    """Six rows are minimax. The second action ties in the first of them, the last, or none."""
    for tied in 0, 5, None:
        yield Game([*([0, -(i != tied)] for i in range(6)), [1, 0]])


def extensions(rng: Generator, game: Game) -> Iterator[Menu]:
    """M_NSR and M_least gain points that are no worst ones, if barely, and then a worst one."""
    nsr, nr, least = pm.no_swap_regret_menu(game), pm.no_regret_menu(game), least_menu(game)
    best, u = maximisers(game.learner, pure_profiles(game)), matrix(integers(rng, game.shape, 9))
    low, floor = nr.vertex(negated(game.learner), u), sorted(worst_vertices(least.menu))
    above = nr.vertex(u), combine_matrices([1 - HAIR, HAIR], [low, best[0]])
    added = [*best, *(p for p in above if worth(game.learner, p) > worth(game.learner, low))]
    low = spare_vertex(nr) or low
    middle = combine_matrices(uniform(len(floor)), floor)
    for points in added, [*added, combine_matrices([1 - HAIR, HAIR], [middle, low])]:
        yield Extended(game, points) if rng.integers(2) else Hull(game, [*nsr.vertices, *points])
        if len(least.menu.vertices) == len(nsr.vertices):
            continue
        if isinstance(least.menu, WithActions) and rng.integers(2):
            yield Extended(game, points, least=least.menu)
        elif least.is_unique or game.is_normal_form:  # On a tree, copies may leave it undecided.
            yield Hull(game, [*least.menu.vertices, *points])


def assert_is_decided(menu: Menu) -> bool:
    verdict = pm.pareto_optimality(menu)
    assert_is_certified(menu, verdict)
    assert verdict.optimal is not None and verdict.optimizers == "bilinear"
    assert verdict.label == ("Pareto-optimal" if verdict.optimal else "not Pareto-optimal")
    has_caveat = not menu.game.is_tree and bool(pm.broken_assumptions(menu.game))
    assert ("assumptions fail" in verdict.reason) == has_caveat
    if "one of its worst points has swap regret" in verdict.reason:
        assert verdict.spare_vertex not in pm.no_swap_regret_menu(menu.game).vertices
    if "uses a weakly dominated" in verdict.reason:
        assert verdict.spare_vertex in pm.no_swap_regret_menu(menu.game).vertices
    assert ("this is about bilinear" in verdict.reason) == menu.game.is_tree
    assert ("Result T.9" if menu.game.is_normal_form else "Theorem 4.1)") not in verdict.reason
    meets("optimal" if verdict.optimal else "dominated")
    return verdict.optimal


@exact("thm-4.1", cases=["optimal", "dominated"], share=0.02, supporting=True)
def in_any_game_a_menu_without_regret_gets_a_certified_verdict(draw: Draw) -> None:
    rng = generator(draw)
    games = chain(awkward_games(rng, 3), islice(games_with_needless_actions(rng), 1, 5))
    for game in in_turn(games):
        name = str(rng.choice(["nr", "nr", "linear", "nsr"]))
        named: Menu = pm.deviation_menu(game, name)
        if rng.integers(3) == 0:
            named = pm.cut_out(game, named.half_spaces)
        for menu in in_turn([named, *extensions(rng, game)]):
            assert_is_decided(menu)


@exact("lem-4.4", cases=["optimal", "dominated"], share=0.02, supporting=True)
def a_needless_action_matters_only_at_a_worst_point(draw: Draw) -> None:
    """The menus are M_NSR, M_least, and M_least with one more worst vertex of M_NSR."""
    rng = generator(draw)
    for game in in_turn(chain(games_with_needless_actions(rng), stalemates())):
        nsr, (least, is_unique) = pm.no_swap_regret_menu(game), least_menu(game)
        assert isinstance(least, WithActions)
        needless = sorted(worst_vertices(nsr) - worst_vertices(least))
        listed = Hull(game, nsr.vertices, extreme=True)
        extended = Extended(game, needless[:1], least=least)
        for menu in in_turn([listed, extended] if is_unique else [listed, extended, least]):
            assert_is_decided(menu)
        for menu in (listed, extended) if is_unique and needless else (listed,):
            assert_is_decided(on_a_tree(menu, SEATS[rng.integers(3)]))


def assert_the_searches_are_right(menu: Menu) -> None:
    """For a menu on a tree that lies between M_NSR and M_NR."""
    game, search, worst = menu.game, WorstPoints(menu), worst_vertices(menu)
    with_regret = worst - set(pm.no_swap_regret_menu(game).vertices)
    assert not (with_regret and search.are_those_of_no_swap_regret)
    with patch("paretomenus.menus.worst_points.random_directions", return_value=[]):
        by_facets = search.with_swap_regret()
    for found in by_facets, worst_vertex_with_swap_regret(menu):
        assert found in (with_regret or [None])
    assert search.with_linear_regret() in (None, *with_regret)
    meets("a worst vertex has swap regret", bool(with_regret))


@exact("own-optimal", cases=["optimal", "dominated"], share=0.02, supporting=True)
def on_any_tree_a_menu_without_regret_gets_a_certified_verdict(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(awkward_tree_games(rng, 4)):
        for menu in in_turn([*extensions(rng, game)][rng.integers(2) :: 2]):
            assert_is_decided(menu)
        if game.m * game.n <= 8:
            menu = pm.deviation_menu(game, str(rng.choice(["nr", "trigger", "linear", "nsr"])))
            assert_is_decided(menu)
            assert_the_searches_are_right(menu)
    # This game has one minimax strategy, and a worst point with swap regret that no trigger shows.
    game = Game(
        [[0, 0, 2, 0], [1, 0, 0, 0], [-1, 0, 1, 0]], spaces=(Simplex(3), TREES["two types"])
    )
    assert_the_searches_are_right(pm.deviation_menu(game, "trigger"))
    # Here the minimax strategies form a square. The types split its middle along unlike diagonals.
    for rows in (square := [[0, 1, 0, -1], [0, -1, 0, 1], [0, -1, 0, -1]]), square[::-1]:
        menu = pm.deviation_menu(Game(rows, spaces=game.spaces), "linear")
        assert_the_searches_are_right(menu)
        assert spare_vertex(menu)


@exact("own-optimal", supporting=True)
def a_worst_point_may_have_swap_regret_that_too_few_mediators_miss() -> None:
    """Each row meets one plan, and pays for the parity of its bits.

    Many x are then minimax, and K mediators cannot tell the parity of K + 1 bits.
    """
    for bits, name in in_turn([(2, "trigger"), (2, "linear"), (3, "degree-2")]):
        space = StrategyPolytope((0,) * bits, (2,) * bits)
        pure = np.array(space.pure_strategies, object)
        rows = [[(-1) ** sum(x[::2]), 0] * bits for x in pure]
        game = Game(rows, spaces=(Simplex(space.count), space))
        worst = matrix(pure * Fraction(1, space.count))
        menu = pm.deviation_menu(game, name)
        assert worth(game.learner, worst) == pm.zero_sum(game).value
        assert worst in menu and pm.profile_swap_regret(game, worst) > 0
        assert not WorstPoints(menu).are_those_of_no_swap_regret


def one_swap_gains(
    rng: Generator, n: int, j: int, k: int, hedge: int | None
) -> tuple[Game, Matrix]:
    """A game, and a worst point of M_NR at which only the swap of guess j for guess k gains.

    The learner has a useless first action, or guesses the row. Against the uniform x, a little
    weight in row k moves from one wrong guess to j. That x may be a row of its own, at `hedge`.
    """
    payoffs, profile = np.identity(n, object), np.full((n, n), Fraction(1, n * n))
    step = Fraction(1, n * n) * HAIR ** int(rng.integers(2))
    profile[k, j] += step
    profile[k, min({0, 1, 2} - {j, k})] -= step
    if hedge is not None:
        payoffs = np.insert(payoffs, hedge, np.array(uniform(n)), axis=0)
        profile = np.insert(profile, hedge, 0, axis=0)
    game = in_other_units(rng, np.insert(payoffs, 0, -1, axis=1))
    return game, matrix(np.insert(profile, 0, 0, axis=1))


@exact("thm-4.1", cases=["a worst vertex has swap regret"], share=0.02, supporting=True)
def a_worst_vertex_is_found_though_only_one_swap_gains_there(draw: Draw) -> None:
    """The other profiles that are added are worst points too, but are no vertices."""
    rng = generator(draw)
    swaps = [*((3, *swap) for swap in permutations(range(3), 2)), (14, 13, 12), (14, 0, 13)]
    for turn, (n, j, k) in in_turn(enumerate(swaps)):
        game, spare = one_swap_gains(rng, n, j, k, hedge=[None, 0, None, n][turn % 4])
        replies = [product(marginals(game, spare)[0], unit(game.n, 1 + y)) for y in range(n)]
        added = [spare, *(combine_matrices(uniform(2), [spare, other]) for other in replies[::2])]
        menu = Extended(game, added) if n == 3 else Hull(game, [*replies, *added])
        assert worst_vertex_with_swap_regret(menu) == spare
        for points in ([*replies, spare], [spare, *replies]) if n == 3 else ():
            assert worst_vertex_with_swap_regret(Hull(game, points)) == spare
        if turn in (0, 1, 3):
            assert_the_searches_are_right(tree := on_a_tree(menu, SEATS[min(turn, 2)]))
            assert not assert_is_decided(menu) and not assert_is_decided(tree)
            assert spare_vertex(widest := pm.no_regret_menu(tree.game))
            assert WorstPoints(widest).with_linear_regret()


@exact("thm-4.1", supporting=True)
def a_menu_that_is_too_large_to_list_still_gets_its_verdict() -> None:
    """Rock-paper-scissors on 21 actions, with one payoff raised to make the best one unique."""
    rows = [[(j - i + 10) % 21 - 10 for j in range(21)] for i in range(21)]
    rows[0][10] += 1
    game = Game(rows)
    verdict = pm.pareto_optimality(pm.no_regret_menu(game))
    spare = verdict.spare_vertex
    assert verdict.optimal is False and verdict.dominated_by is None and spare is not None
    assert regret_by_maps(game.learner, spare) <= 0 < swap_regret_by_maps(game.learner, spare)
    assert worth(game.learner, spare) == pm.zero_sum(game).value
    assert pm.pareto_optimality(pm.no_swap_regret_menu(game)).optimal is True
