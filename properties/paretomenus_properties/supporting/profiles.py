"""Profiles: their payoffs and regrets, the polytope P that they form, and what a learner sees."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, cycle

import numpy as np
from numpy.random import Generator

from paretomenus import Game
from paretomenus.exact.linear import flatten, primitive, reshape
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.exact.polytopes import half_spaces_of
from paretomenus.exact.simplex import Integers
from paretomenus.games import profile_space, profiles
from paretomenus.games.regions import quick_swap_regret
from paretomenus.games.rewards import learner_rewards, learner_unit
from paretomenus.games.values import Outcome
from paretomenus.support.errors import TooLargeError
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.polyhedra import pure, rays
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import (
    HAIR,
    PAYOFFS,
    TREES,
    awkward_games,
    distribution,
    integers,
)
from paretomenus_properties.strategies.seated_games import (
    NO_MOVE,
    TWO_TYPES,
    games_on_trees,
    matrix,
    seated,
)

SEATINGS = [
    (Simplex(3), Simplex(2)),
    (TREES["two decisions in a row"], Simplex(2)),
    (TWO_TYPES, NO_MOVE),
    (TWO_TYPES, Simplex(2)),
    (TWO_TYPES, TWO_TYPES),
    (TREES["a type with no choice"], TWO_TYPES),
    (TREES["two types and one with no choice"], Simplex(2)),
    (TREES["out, or two decisions"], Simplex(2)),
    (TREES["out, or two decisions"], TWO_TYPES),
    (TREES["three types"], Simplex(2)),
    (TREES["three types"], TWO_TYPES),
    (TREES["a type that moves twice"], TREES["out, or two decisions"]),
]
"""Each is also turned round. Either player is listed, with or without equations of their own."""


def blank_games(most_pairs: int) -> Iterator[Game]:
    for x, y in dict.fromkeys([*SEATINGS, *((y, x) for x, y in SEATINGS)]):
        if x.count * y.count <= most_pairs:
            yield Game(np.zeros((x.size, y.size), int), spaces=(x, y))


def pure_profiles(game: Game) -> Numbers:
    """One a row, flattened."""
    return np.kron(*map(pure, game.spaces))


@exact("lem-D.2", share=0.02, supporting=True)
def payoffs_and_regrets_are_their_sums(draw: Draw) -> None:
    rng = generator(draw)
    large = [seated(rng, (Simplex(m), Simplex(n)), "distinct") for m, n in ((2, 21), (21, 2))]
    for game in in_turn([*awkward_games(rng, 7), *large]):
        u, given, n = np.array(game.learner), np.array(game.optimizer), game.n
        phi = distribution(rng, u.size).reshape(u.shape)
        phi[:, 0] *= HAIR  # The first action is all but unused.
        x, y = (phi := phi / phi.sum()).sum(axis=1), phi.sum(axis=0)
        profile, earned, swapped = matrix(phi), (u * phi).sum(), (phi.T @ u).max(axis=1).sum()
        assert profiles.optimizer_marginal(profile) == tuple(x)
        assert profiles.learner_marginal(profile) == tuple(y)
        assert profiles.product(x, y) == matrix(np.outer(x, y))
        assert profiles.payoff(game.learner, profile) == earned
        assert profiles.regret(game.learner, profile) == max(x @ u) - earned
        assert profiles.swap_regret(game.learner, profile) == swapped - earned
        assert quick_swap_regret(game.learner, profile) == swapped - earned
        expected = Outcome((given * phi).sum(), earned, profile, complete=False)
        assert Outcome.at(profile, game, matrix(given), complete=False) == expected
        for z in x, 3 * np.identity(game.m, object)[-1]:
            assert profiles.action_payoffs(game.learner, z) == tuple(paid := z @ u)
            assert profiles.best_responses(game.learner, z) == tuple(
                np.arange(n)[paid == max(paid)]
            )


@exact("def-2.1", share=0.02, supporting=True)
def rewards_are_the_payoffs_moved_towards_zero_and_scaled(draw: Draw) -> None:
    """A learner who gets the same at every profile sees nothing, whatever the single cells hold."""
    rng, spaces = generator(draw), (Simplex(2), TREES["three types"])
    flat = Game(
        [np.repeat([Fraction(3, 10), Fraction(1, 2), Fraction(1, 5)], 2)] * 2, spaces=spaces
    )
    signed = [Game([[unit * 3, unit * 5]]) for unit in (1, -1, HAIR**20, -(HAIR**-20))]
    for game in in_turn([*awkward_games(rng, 4), *games_on_trees(rng), *signed, flat]):
        xs, ys = map(pure, game.spaces)
        assert (xs @ np.array(game.mass, int) @ ys.T == 1).all()
        earned = xs @ game.learner @ ys.T
        origin = 0 if earned.min() <= 0 <= earned.max() else min(earned.flat, key=abs)
        scale = abs(earned - origin).max()
        assert learner_unit(game) == (origin, scale)
        rewards, expected = learner_rewards(game), (earned - origin) * (scale and 1 / scale)
        assert abs(xs @ rewards @ ys.T - expected).max() <= 1e-13
        cells = (game.learner - origin * np.array(game.mass)) * (scale and 1 / scale)
        assert abs(cells).max() > 1 or rewards.tolist() == cells.astype(float).tolist()


def square(space: StrategyPolytope) -> Numbers | None:
    """Four pure strategies that differ at two decisions, as their centre and two half-sides."""
    for (a, d), (b, c) in combinations(combinations(pure(space), 2), 2):
        if (a + d == b + c).all():
            return np.array([Fraction(1, 2) * side for side in (a + d, b - a, c - a)])
    return None


def nearly_profiles(rng: Generator, game: Game) -> Iterator[Numbers]:
    """Mixtures of products, and matrices that break one condition on them by a hair."""
    xs, ys = map(pure, game.spaces)
    x, y = xs.sum(axis=0) * Fraction(1, len(xs)), ys.sum(axis=0) * Fraction(1, len(ys))
    mixture = xs.T @ distribution(rng, len(xs) * len(ys)).reshape(len(xs), -1) @ ys
    yield from (mixture, np.outer(x, ys[-1]), np.outer(xs[-1], y), np.outer(x, y))
    yield from (mixture * (1 + HAIR), mixture * (1 - HAIR), 0 * mixture)
    yield np.outer(xs[0], ys[0]) * (1 + HAIR) - np.outer(xs[-1], ys[-1]) * HAIR
    # One row or column leaves its space, and another makes up for it in the marginals.
    for k in 0, -1:
        yield np.outer(x, y) + HAIR * np.outer(np.identity(game.m, object)[k], ys[0] - ys[-1])
        yield np.outer(x, y) + HAIR * np.outer(xs[0] - xs[-1], np.identity(game.n, object)[k])
    # A product of mass 1, in which one player's weights may break a flow equation.
    a_little, much = HAIR * np.arange(game.m).astype(object), np.arange(game.n)
    for skewed in np.outer(x + a_little, y), np.outer(x, y + much):
        yield skewed / (skewed * game.mass).sum()
    # Bell's inequality holds up to 1/2. The flow equations allow as much as 1.
    if (a := square(game.spaces[0])) is not None and (b := square(game.spaces[1])) is not None:
        for t in Fraction(1, 2), Fraction(1, 2) + HAIR, 1:
            yield a.T @ np.array([[1, 0, 0], [0, t, t], [0, t, -t]], object) @ b


@exact("own-profiles", share=0.02, supporting=True)
def the_profiles_are_the_mixtures_of_pure_pairs(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(blank_games(most_pairs=32)):
        (xs, ys), listed = map(pure, game.spaces), pure_profiles(game)
        facets = np.array(half_spaces_of(listed.tolist()), int).astype(object)
        mass, u = np.array(game.mass, int), integers(rng, game.shape, 9)
        for phi in in_turn(nearly_profiles(rng, game)):
            is_mixture = (phi * mass).sum() == 1 and min(facets @ primitive(phi.flat)) >= 0
            profile = matrix(phi)
            assert profile_space.is_profile(game, profile) == is_mixture
            if is_mixture:
                pairs = profile_space.pure_pairs(game, profile)
                assert all(p > 0 and a in xs.tolist() and b in ys.tolist() for p, a, b in pairs)
                weights, rows, columns = (
                    np.array(each, object) for each in zip(*pairs, strict=True)
                )
                assert (rows.T * weights @ columns == phi).all()
                averages = tuple(weights @ rows), tuple(weights @ columns)
                assert profile_space.marginals(game, profile) == averages
        cells = profile_space.profile_variables(program := LinearProgram(), game)
        program.require(weighted_sum(flatten(game.mass), cells).equals(3))
        assert program.optimum(weighted_sum(u.flat, cells)).objective == 3 * max(listed @ u.ravel())


@exact("own-profiles", share=0.02, supporting=True)
def a_part_of_the_profiles_has_the_vertices_of_its_inequalities(draw: Draw) -> None:
    """Two half-spaces are given, and one is named only when a point breaks it."""
    rng, kinds = generator(draw), cycle(["tied", "tied", "distinct", "tied but for a hair"])
    for game, kind in in_turn(zip(blank_games(most_pairs=16), kinds, strict=False)):
        listed, drawn = pure_profiles(game), PAYOFFS[kind](rng, (3, game.m * game.n))
        drawn[:, listed[0] > 0] = Fraction(1)  # One pure pair is inside.
        given = [reshape(h, game.n) for h in drawn[1:].tolist()]
        cut = np.array(primitive(drawn[0]), object).reshape(game.shape)

        def violated(phi: Integers, cut: Integers = cut) -> Integers | None:
            return cut if (cut * phi).sum() < 0 else None

        found = profile_space.profile_corners(game, given, 10**4, violated)
        x, y = (np.array(space.equations, int).reshape(-1, space.size) for space in game.spaces)
        flows = [*np.kron(x, np.identity(game.n, int)), *np.kron(np.identity(game.m, int), y)]
        equations = [(side * h).tolist() for h in flows for side in (1, -1)]
        facets = half_spaces_of(listed.tolist())
        expected = rays(cut.size, [*equations, *facets, *drawn])
        assert sorted(primitive(flatten(phi)) for phi in found) == sorted(expected.values())
        assert all(profiles.payoff(game.mass, phi) == 1 for phi in found)
        assert refuses(TooLargeError, profile_space.profile_corners, game, [], len(listed) - 1)
