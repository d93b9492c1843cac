"""The verdict where Theorem 4.1 is silent: on menus with regret, and on the leaves."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, permutations, repeat
from unittest.mock import patch

import numpy as np
from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import combine, negated, unit
from paretomenus.games.building import Decision, build_tree
from paretomenus.games.profiles import product
from paretomenus.games.tree_examples import avoidable_choice, opt_out, outside_option
from paretomenus.games.tree_game import TreeGame
from paretomenus.menus import optimality
from paretomenus.menus.feasibility import UNDECIDED
from paretomenus.menus.least import WithActions, least_menu
from paretomenus.menus.leaves import Optimizers
from paretomenus.menus.menu import Hull
from paretomenus.menus.optimality import CUT_DEPTHS
from paretomenus.statements.section_4 import with_best_profile
from paretomenus.support.errors import OutOfTimeError, TooLargeError
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import is_better_at, maximisers
from paretomenus_properties.oracles.verdicts import (
    FINEST_CUT,
    RELATIONS,
    View,
    assert_is_certified,
    pure_profiles,
    worst_vertices,
)
from paretomenus_properties.strategies.awkward import HAIR
from paretomenus_properties.supporting.optimality import SEATS, in_other_units, matrix, on_a_tree

HALF = Fraction(1, 2)
GUESSING_OR_HEDGING = Game([[2, 0, 1], [0, 1, HALF]])
"""The last action is the average of the others, and so is weakly dominated."""


def always(game: Game, *ys: tuple[Fraction | int, ...], cells: str = "") -> Hull:
    """The hull of every x ⊗ y for these y, and of some cells, each written as row and column."""
    points = [product(unit(game.m, i), [*map(Fraction, y)]) for i in range(game.m) for y in ys]
    added = (product(unit(game.m, int(at[0])), unit(game.n, int(at[1]))) for at in cells.split())
    return Hull(game, [*points, *added])


def menus_with_regret() -> Iterator[tuple[Hull, bool | None]]:
    """Each has its verdict. It is None where the cut that would show dominance is too fine."""
    # A worst vertex stays if it alone answers its row. Of several, one may go.
    game = Game([[1, 0], [-1, "-1/2"]])
    yield always(game, (HALF, HALF), cells="00"), True
    yield always(game, (HALF, HALF), cells="00 10"), False
    game = Game([[2, 1, 0], [0, 0, 1], [0, 1, 1]])
    yield always(game, (1, 0, 0)), True
    yield always(game, (1, 0, 0), cells="02"), False
    # A worst vertex that is no product can go, even if its marginals must stay.
    menu = always(Game([[1, 0, 2], [0, 1, 0]]), (HALF, HALF, 0), cells="02")
    yield pm.hull(menu.game, [*menu.points, [[0, HALF, 0], [HALF, 0, 0]]]), False
    # One y answers every x, and lies this far from a worst vertex.
    game = Game([[0, 0], [-1, 1]])
    for gap, verdict in (FINEST_CUT, False), (HAIR, None):
        yield always(game, (1 - gap, gap), cells="10 11"), verdict
    yield always(Game([[0, 0, 0], [-1, 1, -1]]), (1 - HAIR, HAIR, 0), cells="10 11 12"), False
    # Each of several best profiles is needed, and a copy of an action answers as well as it does.
    game = Game([[1, 1, 1], [-1, -1, 0]])
    yield always(game, (1, 0, 0), cells="01 02"), True
    yield always(game, (1, 0, 0), (0, 1, 0), cells="02"), False
    yield always(game, (0, 0, 1), cells="00 01 10"), False
    yield always(game, (1, 0, 0), cells="01"), False
    # Two actions answer the threshold, each alone on its side. A copy may answer further off.
    threshold = pm.no_swap_regret_menu(Game([[1, 0, -2], [-1, 0, -2]])).vertices
    yield Hull(Game([[3, 2, 0], [-9, 0, 0]]), threshold), True
    copied = [[0, 0, 1], [0, 0, 0]], [[0, 0, 0.625], [0, 0, 0.375]]
    yield pm.hull(Game([[3, 2, 3], [-9, 0, -9]]), [*threshold, *copied]), True
    # Of two equal actions, the second will do as well as the first.
    game = Game([[2, 0, 0], [0, 1, 1]])
    yield Hull(game, WithActions(game, [0, 2]).vertices), True


def in_disguise(rng: Generator, menu: Menu) -> Hull:
    order = np.ix_(*map(rng.permutation, menu.game.shape))
    game = in_other_units(rng, np.array(menu.game.learner)[order])
    return Hull(game, [matrix(np.array(v)[order]) for v in menu.vertices], extreme=True)


def with_a_way_out(menu: Menu) -> Hull:
    """The optimizer may end the game at the learner's best payoff. No leaf then shows the reply."""
    u, (m, n) = menu.game.learner, menu.game.shape
    moves = {
        str(i): Decision(1, "nothing", {str(j): [0, u[i][j]] for j in range(n)}) for i in range(m)
    }
    game = TreeGame(build_tree(Decision(0, "start", {**moves, "out": [0, max(map(max, u))]})))
    ways_out = [product(unit(m + 1, m), unit(n, j)) for j in range(n)]
    return Hull(game, [*((*v, (Fraction(0),) * n) for v in menu.vertices), *ways_out], extreme=True)


def certified_verdict(menu: Menu, optimizers: Optimizers, may_be_cut: bool = True) -> bool | None:
    """Where no cut can succeed, only the deepest is tried."""
    with patch.object(optimality, "CUT_DEPTHS", CUT_DEPTHS[: None if may_be_cut else 1]):
        verdict = pm.pareto_optimality(menu, optimizers=optimizers)
    assert_is_certified(menu, verdict)
    assert verdict.optimizers == optimizers
    return verdict.optimal


@exact("own-any-polytope", share=0.02, supporting=True)
def a_menu_with_regret_gets_a_certified_verdict_in_every_form(draw: Draw) -> None:
    """A tree may leave the verdict open if several actions answer at a worst vertex that stays."""
    rng = generator(draw)
    for plain, expected in in_turn(menus_with_regret()):
        menu = in_disguise(rng, plain)
        form = pm.cut_out(menu.game, menu.half_spaces) if rng.integers(3) == 0 else menu
        tree = on_a_tree(Hull(menu.game, form.vertices[::-1]), SEATS[rng.integers(3)])
        for each in in_turn([form, tree]):
            verdict = certified_verdict(each, "bilinear", may_be_cut=expected is False)
            assert verdict is expected or expected is None or (expected and each is tree)


@exact("own-any-polytope", share=0.02, supporting=True)
def a_worst_vertex_need_not_stay_if_a_reply_with_regret_answers_beside_it(draw: Draw) -> None:
    """Two actions tie at the minimax x. A mixture of them answers far off, or just beside it.

    No cut is tried, as these need z3's nonlinear reasoning, whose time is erratic.
    """
    rng = generator(draw)
    for game, step in (GUESSING_OR_HEDGING, Fraction(1)), (Game([[2, 0], [0, 1]]), Fraction(1, 8)):
        beside = combine([1 - step, step], [pm.zero_sum(game).x, unit(2, 0)])
        added = product(beside, (Fraction(3, 4), Fraction(1, 4), Fraction(0))[: game.n])
        menu = in_disguise(rng, Hull(game, [*least_menu(game).menu.vertices, added]))
        view = View(menu.game, "bilinear")
        assert not all(view.is_forced(menu, menu, vertex) for vertex in worst_vertices(menu))
        with patch.object(optimality, "CUT_DEPTHS", []):
            for form in menu, on_a_tree(menu, SEATS[rng.integers(3)]):
                assert pm.pareto_optimality(form).optimal is None
            assert pm.pareto_optimality(with_a_way_out(menu), optimizers="leaf").optimal is None


def trees_that_hide_something(rng: Generator) -> Iterator[TreeGame]:
    """In the last two the optimizer may stay out of a guessing game. Their leaves show its x."""
    yield from map(TreeGame, (outside_option(), opt_out(), avoidable_choice()))
    for plain in Game([[1, 0], [0, 1]]), GUESSING_OR_HEDGING:
        game = with_a_way_out(in_disguise(rng, always(plain, unit(plain.n, 0)))).game
        assert isinstance(game, TreeGame)
        yield game


@exact("own-leaves", share=0.02, supporting=True)
def verdicts_and_comparisons_on_the_leaves_are_certified_there(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(trees_that_hide_something(rng)):
        view, nsr, nr = View(game, "leaf"), pm.no_swap_regret_menu(game), pm.no_regret_menu(game)
        least, lowest = (
            least_menu(game).menu,
            maximisers(negated(game.learner), pure_profiles(game)),
        )
        spoilt = Hull(game, [*least.vertices, lowest[0]])
        for menu in in_turn([nsr, least, spoilt, [nr, Hull(game, nr.vertices)][rng.integers(2)]]):
            assert certified_verdict(menu, "leaf") is not None
        for first, second in (nsr, nr), (spoilt, nsr):
            found = pm.compare(first, second, "leaf")
            assert found.optimizers == "leaf" and found.complete
            ahead, behind = found.first_better_at, found.second_better_at
            for u, better, worse in (ahead, first, second), (behind, second, first):
                if u is None:
                    assert not solver.is_ever_better(view.menu(better), view.menu(worse))
                else:
                    assert is_better_at(better, worse, u) and view.can_want(u)
            assert found.relation == RELATIONS[bool(ahead), bool(behind)]
    for one, other in permutations([nsr, Hull(game, nsr.vertices, complete=False)]):
        assert not pm.compare(one, other, "leaf").complete


@exact("own-leaves", supporting=True)
def the_leaves_count_if_either_game_has_them() -> None:
    """In normal form they show the whole profile."""
    game = TreeGame(avoidable_choice())
    nsr, least = pm.no_swap_regret_menu(game), least_menu(plain := Game(game.learner)).menu
    for first, second in permutations([nsr, least]):
        assert pm.compare(first, second, "leaf").relation == "equal"
        assert pm.compare(first, second).relation != "equal"
    whole = pm.no_swap_regret_menu(plain)
    assert pm.compare(least, whole, "leaf") == replace(pm.compare(least, whole), optimizers="leaf")


@exact("own-leaves", share=0.02, supporting=True)
def a_way_out_for_the_optimizer_reverses_no_verdict_on_the_leaves(draw: Draw) -> None:
    """Any one reply to the way out shows the best leaf."""
    rng = generator(draw)
    for plain, expected in in_turn(menus_with_regret()):
        if plain.game.m == 2:
            menu = Hull(in_other_units(rng, np.array(plain.game.learner)), plain.points)
            verdict = certified_verdict(with_a_way_out(menu), "leaf", may_be_cut=expected is False)
            assert verdict is False or expected is not False
    menu = always(with_a_way_out(always(Game([[1, 0], [0, -1]]), (1, 0))).game, (1, 0))
    assert pm.pareto_optimality(menu, optimizers="leaf").optimal is True
    assert pm.pareto_optimality(menu).optimal is False


@exact("lem-4.2", supporting=True)
def each_of_many_tied_best_profiles_is_needed() -> None:
    game = Game([[1] * 10, [0] + [-1] * 9])
    for lacking in 1, 9:
        cells = " ".join(f"0{j}" for j in range(10) if j != lacking)
        menu = always(game, unit(10, 0), cells=cells)
        assert_is_certified(menu, pm.pareto_optimality(menu))
        assert pm.pareto_optimality(with_best_profile(menu)).optimal is True


@exact("lem-4.2", supporting=True)
def with_one_optimizer_action_only_the_best_points_are_optimal() -> None:
    game = Game([[1, 0, 1, 1 - HAIR]])
    for cells in "00", "02", "00 02", "01", "03", "00 01 02":
        for menu in (plain := always(game, cells=cells)), on_a_tree(plain, [0, 1]):
            assert_is_certified(menu, pm.pareto_optimality(menu))


@exact("own-any-polytope", supporting=True)
def what_is_not_known_gets_no_verdict() -> None:
    game = Game([[1, 0], [-1, "-1/2"]])
    no_menu = pm.pareto_optimality(always(game, cells="00 11"))
    assert (no_menu.optimal, no_menu.dominated_by) == (False, None)
    for menu in always(game, (1, 0)), always(game, (HALF, HALF), cells="00 10"):
        right, bound = pm.pareto_optimality(menu).optimal, Hull(game, menu.points, complete=False)
        assert pm.pareto_optimality(menu, seconds=0).optimal in (None, right)
        assert pm.pareto_optimality(bound).label == "undecided"
        with patch.object(bound, "is_shown_optimal", return_value=True):
            assert pm.pareto_optimality(bound).optimal is True
        with patch.object(optimality, "feasibility", return_value=UNDECIDED):
            assert pm.pareto_optimality(menu).optimal is None
        for error in TooLargeError("too many"), OutOfTimeError():
            with patch.object(optimality, "_is_forced", side_effect=error):
                assert pm.pareto_optimality(menu).optimal is None
    # A cut counts only if it is known to leave a menu.
    answers = chain([pm.feasibility(menu)], repeat(UNDECIDED))
    with patch.object(optimality, "feasibility", side_effect=answers):
        assert pm.pareto_optimality(menu).optimal is None
