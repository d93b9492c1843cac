"""Theorem 3.3's condition, on polytopes that barely meet it and on those that barely fail it."""

from collections.abc import Iterator
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import z3
from numpy.random import Generator

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, Vector, negated, unit
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.games.profiles import product
from paretomenus.games.tree_examples import opt_out
from paretomenus.menus.feasibility import CONTAINS_LEAST, CONTAINS_NO_SWAP_REGRET, response
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.maps import fractions
from paretomenus_properties.oracles.menus import Plays, Polytope, as_rows
from paretomenus_properties.strategies import known_menus
from paretomenus_properties.strategies.awkward import (
    HAIR,
    awkward_games,
    awkward_tree_games,
    distribution,
    integers,
)
from paretomenus_properties.strategies.known_menus import TWO_TYPES, between, small_tree_games, some

MODULE = "paretomenus.menus.feasibility"


def answers(plays: Plays, polytope: Polytope, x: Vector) -> bool:
    """Whether some mixture y of pure strategies has x ⊗ y in the polytope."""
    program = LinearProgram()
    weights = program.distribution(len(plays.ys))
    cells = (weighted_sum(x_i * column, weights) for x_i in x for column in plays.ys.T)
    program.require(*(a.equals(b) for a, b in zip(polytope.mixture(program), cells, strict=True)))
    return program.maximize() is not None


def offending(plays: Plays, menu: Menu) -> Vector:
    """The x that shows the menu to fail the condition. It is a strategy."""
    verdict = pm.feasibility(menu)
    assert verdict.feasible is False and verdict.offending_x
    assert Polytope(([x] for x in plays.xs), listed=True).holds((verdict.offending_x,))
    return verdict.offending_x


def minimal_polytopes(plays: Plays) -> Iterator[Polytope]:
    """Each x gets one best response: the first of its equals, or else their average."""
    classes, pure = plays.needed(), fractions(np.identity(len(plays.ys)))
    yield plays.with_replies(pure[[equal[0] for equal in classes]])
    if any(len(equal) > 1 for equal in classes):
        yield plays.with_replies(np.array([pure[equal].mean(axis=0) for equal in classes]))


def assert_barely_meets_it(rng: Generator, plays: Plays, polytope: Polytope, game: Game) -> None:
    """It fails the condition once any vertex is moved by a hair towards each of the others."""
    verdict = pm.feasibility(menu := pm.hull(game, polytope.vertices))
    assert verdict.feasible is True and verdict.offending_x is None
    if verdict == CONTAINS_NO_SWAP_REGRET:
        assert polytope.includes(Plays(game).menu("swap"))
    if verdict == CONTAINS_LEAST:
        assert polytope.includes(next(minimal_polytopes(Plays(game))))
    x = tuple(distribution(rng, len(plays.xs)) @ plays.xs)
    assert (y := response(menu, x)) and polytope.holds(product(x, y))

    lost, *others = some(rng, polytope.vertices, 99)
    if others:
        shaved = Polytope([*others, *(between(lost, other, HAIR) for other in others)], listed=True)
        assert not answers(plays, shaved, offending(plays, pm.hull(game, shaved.vertices)))


@exact("thm-3.3", share=0.02, supporting=True)
def a_minimal_menu_meets_the_condition_and_nothing_smaller_does(draw: Draw) -> None:
    """As a menu of the game with the opposite payoffs it has regret, and the certificates fail."""
    rng = generator(draw)
    games = [*awkward_games(rng, most=3), *small_tree_games(rng)][::2]
    games += [
        known_menus.disguised(rng, "distinct", x, Simplex(6), 2) for x in (Simplex(3), TWO_TYPES)
    ]
    for turn, game in enumerate(in_turn(games), start=int(rng.integers(3))):
        plays, opposite = Plays(game), Game(negated(game.learner), spaces=game.spaces)
        for polytope in minimal_polytopes(plays):
            for judged in [game] if turn % 3 else [game, opposite]:
                assert_barely_meets_it(rng, plays, polytope, judged)


def assert_needs_the_value(plays: Plays, h: Matrix, weaker: int = 0, split: bool = False) -> None:
    """Every x has a y with h(x ⊗ y) ≥ c just when c is at most the zero-sum value of h.

    Some weaker half-spaces may come first. It is the same if each column of h − c is a half-space
    of its own, though the learner can force any one of those by playing another column.
    """
    game = plays.game
    value = -Plays(Game(h, spaces=game.spaces)).values("external", negated(h))[0]
    levels = [*(value - k for k in range(weaker, -1, -1)), value + HAIR**3]
    *met, missed = (as_rows(np.array(h) - c * np.array(game.mass)) for c in levels)
    masks = np.identity(game.n, int) if split else [1]
    enough, too_much = ([as_rows(np.array(g) * k) for k in masks] for g in (met.pop(), missed))
    assert pm.feasibility(pm.cut_out(game, [*met, *enough])).feasible is True
    if plays.payoffs(missed).max() >= 0:
        x = offending(plays, pm.cut_out(game, [*met, *too_much]))
        assert max(np.array(x) @ np.array(missed) @ plays.ys.T) < 0


@exact("thm-3.3", share=0.02, supporting=True)
def a_half_space_meets_it_up_to_its_zero_sum_value(draw: Draw) -> None:
    """The last games are left to the solver for the reals."""
    rng = generator(draw)
    for game in in_turn([*awkward_games(rng, most=7), *awkward_tree_games(rng, most=9)][::3]):
        assert_needs_the_value(Plays(game), game.optimizer_payoffs())
    assert_needs_the_value(Plays(Game([[0, 0]] * 2)), as_rows([[2, -1], [-1, 1]]), weaker=55)
    for m, n in in_turn([(3, 2), (4, 3)]):
        # The optimizer's only minimax strategies are mixed, and far from uniform.
        h = integers(rng, (m, n), 1) + np.eye(m, n, dtype=int) * 4 ** np.arange(2, n + 2)
        h[n:] += 4**n
        assert_needs_the_value(Plays(Game((0 * h).tolist())), as_rows(h), split=True)
    pennies = np.array([[2, -1, 0, 0], [-1, 1, 1, 1]])
    for h, spaces in (pennies, (Simplex(2), TWO_TYPES)), (pennies.T, (TWO_TYPES, Simplex(2))):
        with patch(f"{MODULE}.LINEAR_ROUNDS", 0):
            assert_needs_the_value(Plays(Game((0 * h).tolist(), spaces=spaces)), as_rows(h))


@exact("thm-3.3", supporting=True)
def a_search_that_ends_early_decides_nothing() -> None:
    """Only y = x answers x in a symmetric profile. A cut then asks (x₀ − 1/3)² ≥ 10⁻¹²."""
    plays = Plays(game := Game([[0, 0], [0, 0]]))
    symmetric = [as_rows([[0, side], [-side, 0]]) for side in (1, -1)]
    cut = as_rows(np.outer([2, -1], [2, -1]) / Fraction(9) - Fraction(1, 10**12))
    constant = pm.hull(game, [[[0.5, 0.5], [0, 0]], [[0, 0], [0.5, 0.5]]])
    for limit, size in in_turn(
        [("LINEAR_ROUNDS", 0), ("LINEAR_ROUNDS", 2), ("MAX_DENOMINATOR", 0)]
    ):
        with patch(f"{MODULE}.{limit}", size):
            x = offending(plays, pm.cut_out(game, [*symmetric, cut]))
            assert (x[0] - Fraction(1, 3)) ** 2 < Fraction(1, 10**12)
            for menu in constant, pm.cut_out(game, symmetric):
                assert pm.feasibility(menu).feasible is True
                with patch("paretomenus.support.satisfiability.check", return_value=z3.unknown):
                    assert pm.feasibility(menu).feasible is None
    with patch(f"{MODULE}.MAX_FACETS", 0):
        assert pm.feasibility(constant).feasible is None
        assert pm.feasibility(pm.cut_out(game, symmetric)).feasible is True
    # An x that z3 finds may be irrational. If its rounding has an answer, it shows nothing.
    with patch("paretomenus.exact.smt.rational_values", return_value=unit(2, 0)):
        assert pm.feasibility(pm.cut_out(game, [*symmetric, cut])).feasible is None


@exact("thm-3.3", share=0.02, supporting=True)
def a_menu_that_is_built_to_meet_it_does(draw: Draw) -> None:
    rng = generator(draw)
    for game in Game([[1, 0, 0, 0.5], [0, 1, 1, 0.5]]), opt_out().as_game():
        known = known_menus.menus_of_every_class(rng, Plays(game))
        for menu, polytope in in_turn(known[:-2]):
            verdict = pm.feasibility(menu)
            assert verdict.feasible is True
            assert verdict != CONTAINS_NO_SWAP_REGRET or polytope.includes(known[1].polytope)
