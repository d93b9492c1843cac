"""The algorithms that approach a menu, against the steps of their proofs in every round."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import cycle, islice, product
from math import isclose, isqrt, sqrt
from unittest.mock import patch

import numpy as np
from numpy.random import Generator
from scipy.optimize import nnls

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.highs import run_in_time
from paretomenus.exact.linear import Matrix, combine_matrices, negated, uniform
from paretomenus.games import profiles
from paretomenus.learners import BlumMansour, ProfileSwap, profile_swap_bound
from paretomenus.learners.informed import blackwell, response_based, saddles
from paretomenus.learners.informed.blackwell import Blackwell, blackwell_bound
from paretomenus.learners.informed.protocol import Algorithm, InformedLearner
from paretomenus.learners.informed.response_based import ResponseBased, approach_bound
from paretomenus.learners.informed.tree_handshake import Code
from paretomenus.menus.extended import Extended
from paretomenus.menus.least import least_menu
from paretomenus.menus.menu import Hull
from paretomenus.support.arrays import Floats
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus.trees.strategies import flow_constraints
from paretomenus_properties.harness import Draw, generator, in_turn, meets, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.requests import (
    in_cells,
    is_granted,
    rounded,
    script,
    spelled_out,
)
from paretomenus_properties.strategies.awkward import (
    HAIR,
    PAYOFFS,
    TREES,
    awkward_games,
    awkward_payoffs,
    awkward_tree_games,
    awkward_trees,
    distribution,
)
from paretomenus_properties.supporting.handshakes import SIMPLICES_ON_TREES, TYPES
from paretomenus_properties.supporting.optimality import games_with_needless_actions


def contested(rng: Generator, x: StrategyPolytope, y: StrategyPolytope) -> Game:
    own, other = (PAYOFFS["contested"](rng, (x.size, y.size)).tolist() for _ in range(2))
    return Game(own, other, spaces=(x, y))


def pure(space: StrategyPolytope) -> Floats:
    return np.array(space.pure_strategies, float)


def any_moves(rng: Generator, game: Game, rounds: int) -> Floats:
    """Pure and mixed ones, in spells of one round to five."""
    xs = pure(game.spaces[0])
    weights = rng.random((rounds, len(xs))) ** rng.choice([1, 99], (rounds, 1)) + 1e-300
    spells = rng.integers(1, 6, rounds)
    return np.repeat(weights / weights.sum(axis=1, keepdims=True) @ xs, spells, axis=0)[:rounds]


def rounds_of(learner: InformedLearner, moves: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each x and y, once x is observed. Whatever the learner returned or was shown is erased."""
    for x in moves:
        returned, shown = np.asarray(learner.strategy(), float), x.copy()
        y, returned[:] = returned.copy(), 0
        learner.observe(shown)
        shown[:] = 0
        yield x, y


def plays_of(learner: InformedLearner, moves: Floats) -> Floats:
    return np.array([y for _, y in rounds_of(learner, moves)])


def outwards_from(menu: Menu) -> Callable[[Floats], tuple[Floats, float]]:
    """For a profile: the way to it from the menu's nearest point, and that point's height."""
    vertices = np.array(list(menu.vertices), float).reshape(len(menu.vertices), -1)

    def outwards(profile: Floats) -> tuple[Floats, float]:
        system = np.vstack([(vertices - profile.ravel()).T, np.ones(len(vertices))])
        weights = nnls(system, np.eye(len(system))[-1], maxiter=10**5)[0]
        way = profile.ravel() - (nearest := weights @ vertices / weights.sum())
        if (vertices @ way).max() > nearest @ way + 1e-12:  # Floats missed the nearest point.
            way = profile.ravel() - (nearest := np.array(menu.nearest(profile), float).ravel())
        return way.reshape(profile.shape), float(nearest @ way)

    return outwards


def answering_with(game: Game, y: list[Fraction]) -> list[Matrix]:
    xs = game.spaces[0].pure_strategies
    return [profiles.product(list(map(Fraction, x)), y) for x in xs]


def minimal_menus(rng: Generator, game: Game) -> list[Menu]:
    """That of one y, some of whose weights are faint, and M_NSR of other payoffs."""
    ys = np.array(game.spaces[1].pure_strategies, object)
    pretended = pm.no_swap_regret_menu(contested(rng, *game.spaces))
    weights = distribution(rng, len(ys)) * 10**6 + 1
    constant = answering_with(game, list(weights @ ys / weights.sum()))
    return [Hull(game, points, extreme=True) for points in (constant, pretended.vertices)]


def extensions_of_the_least(rng: Generator) -> list[Menu]:
    """They lack a part of M_NSR: where the learner plays an average of two actions, or a copy."""
    games = islice(games_with_needless_actions(rng), 1, 3)
    return [pm.design(game, [(1, PAYOFFS["distinct"](rng, game.shape))]).menu for game in games]


@simulated("lem-3.4", cases=["outside by under 10⁻⁶"], share=0.02, supporting=True)
def blackwell_keeps_every_move_behind_the_supporting_plane(draw: Draw) -> None:
    """Some sets are stretched until they all but hold the profile of the first round.

    In the first rounds of some other runs, the fast solver stops short.
    """
    rng = generator(draw)
    runs = [(m, 25) for game in awkward_games(rng, 5) for m in minimal_menus(rng, game)]
    for m, n, rounds in (2, 3, 1500), (2, 24, 40), (14, 2, 40), (7, 7, 40):
        runs += [(pm.no_swap_regret_menu(contested(rng, Simplex(m), Simplex(n))), rounds)]
    runs += [(pm.no_regret_menu(contested(rng, Simplex(3), Simplex(6))), 12)]
    for (menu, rounds), digits in in_turn(zip(runs, cycle([0, 7, 0, 4, 9]))):
        game, moves = menu.game, any_moves(rng, menu.game, rounds)
        if digits and isinstance(menu, Hull):
            first = profiles.product(list(map(Fraction, moves[0])), uniform(game.n))
            gap = Fraction(1, 10**digits)
            nearly = combine_matrices([1 - gap, gap], [first, menu.points[0]])
            menu = Hull(game, [*menu.points, nearly])
        outwards, total = outwards_from(menu), np.zeros(game.shape)
        learner = Blackwell(game, rounds, menu)
        early = 2 if not digits and len(menu.vertices) < 50 else 0
        with patch.object(blackwell, "nnls", lambda a, b, **_: (np.ones(a.shape[1]), 0)):
            played = list(rounds_of(learner, moves[:early]))
        for t, (x, y) in enumerate([*played, *rounds_of(learner, moves[early:])]):
            assert y.min() >= 0 and isclose(y.sum(), 1) and (t or np.allclose(y, 1 / game.n))
            way, height = outwards(total / max(t, 1))
            if t and (distance := float(np.linalg.norm(way))) > 1e-11:
                assert (way @ y).max() - height <= 1e-9 * distance + 1e-14, f"round {t + 1}"
                assert distance <= blackwell_bound(t) == sqrt(2 / t)
                meets("outside by under 10⁻⁶", distance < 1e-6)
            total += np.outer(x, y)

    # Where no y gets behind the plane, the slack columns stay out of the mixture.
    heights = rng.random((3, 3)) + 3 * np.eye(3)
    with_slack = blackwell.least_mixture(np.hstack([heights, np.eye(3)]), 3)
    assert np.allclose(with_slack, blackwell.least_mixture(heights, 3))


def assert_is_a_saddle(game: Game, matrix: Floats, x: Floats, y: Floats) -> None:
    for space, z in zip(game.spaces, (x, y), strict=True):
        flows = flow_constraints(space) @ z
        assert z.min() >= -1e-9 and abs(flows - np.eye(1, len(flows))).max() <= 1e-9
    xs, ys = map(pure, game.spaces)
    assert (xs @ matrix @ y).max() - (x @ matrix @ ys.T).min() <= 1e-7 * abs(matrix).max()


@simulated("own-learner", share=0.02, supporting=True)
def one_solver_finds_the_saddle_of_each_matrix_in_turn(draw: Draw) -> None:
    """Each matrix is followed by a slight drift. Now and then the last basis fails."""
    rng, fails = generator(draw), cycle([False] * 6 + [True])
    spaces = [*awkward_trees(rng, 30), Simplex(1), Simplex(3), Simplex(20)]
    with patch.object(saddles, "run_in_time", lambda highs: not next(fails) and run_in_time(highs)):
        for x, y in in_turn(zip(spaces, spaces[-2:] + spaces[:-2], strict=True)):
            game = contested(rng, x, y)
            finder = saddles.FloatSaddles(flow_constraints(x), flow_constraints(y))
            for matrix in np.array(awkward_payoffs(rng, game.shape), float):
                for drift in 0, 1e-5 * abs(matrix).max() * rng.random(game.shape):
                    assert_is_a_saddle(game, matrix + drift, *finder.of(matrix + drift))


def assert_responds(game: Game, menu: Menu | None, moves: Floats) -> None:
    """Each round aims at some x* ⊗ b of the menu, where (x*, y) is a saddle point of W."""
    learner, excess = ResponseBased(game, len(moves), menu), np.zeros(game.shape)
    outwards = outwards_from(menu or pm.no_swap_regret_menu(game))
    rows, columns = (space.parts[0] for space in game.spaces)
    for x, y in rounds_of(learner, moves):
        aim = excess + np.outer(x, y) - learner.excess
        rival, answer = aim[:, columns].sum(axis=1), aim[rows].sum(axis=0)
        assert abs(aim - np.outer(rival, answer)).max() + abs(outwards(aim)[0]).max() <= 1e-6
        assert_is_a_saddle(game, excess, rival, y)
        excess = learner.excess.copy()


@simulated("own-learner", share=0.02, supporting=True)
def the_response_based_learner_aims_at_the_menu_s_answer_to_a_saddle(draw: Draw) -> None:
    rng = generator(draw)
    for k, game in enumerate(in_turn([*awkward_games(rng, 4), *awkward_tree_games(rng, 8)])):
        assert_responds(game, None, any_moves(rng, game, 15))
        assert_responds(game, minimal_menus(rng, game)[k % 2], any_moves(rng, game, 3))
    bushy = TREES["several decisions at two depths"]
    for x, y in (Simplex(2), bushy), (bushy, Simplex(2)), (Simplex(2), Simplex(24)):
        assert_responds(game := contested(rng, x, y), None, any_moves(rng, game, 30))
    assert_responds(game := contested(rng, TYPES, Simplex(3)), None, any_moves(rng, game, 1100))
    assert_responds(game, minimal_menus(rng, game)[1], any_moves(rng, game, 60))
    for menu in in_turn(extensions_of_the_least(rng)):
        assert_responds(menu.game, menu, any_moves(rng, menu.game, 15))


@simulated("own-learner", share=0.02, supporting=True)
def between_two_trees_profile_swap_plays_among_its_pure_strategies(draw: Draw) -> None:
    """It does so just while they are few enough to list."""
    rng = generator(draw)
    large = contested(rng, TYPES, StrategyPolytope((0,) * 8, (2,) * 8))
    for game in in_turn([*awkward_games(rng, 4), *awkward_tree_games(rng, 9), large]):
        (x, y), moves = game.spaces, any_moves(rng, game, 8)
        xs, ys = (np.array(space.pure_strategies, object) for space in game.spaces)
        u, is_lifted = np.array(game.learner), bool(x.equations and y.equations)
        played = Game((u @ ys.T).tolist(), spaces=(x, Simplex(len(ys)))) if is_lifted else game
        plain, listed = (plays_of(ResponseBased(each, 8), moves) for each in (game, played))
        expected = listed @ pure(y) if is_lifted else plain
        assert np.allclose(plays_of(ProfileSwap(game, 8), moves), expected)
        for limit, plays in [(len(ys), expected), (len(ys) - 1, plain)] * is_lifted:
            with patch.object(response_based, "MAX_PURE_STRATEGIES", limit):
                assert np.allclose(plays_of(ProfileSwap(game, 8), moves), plays)
        horizon, ones = int(rng.integers(1, 10**9)), [max(map(sum, each)) for each in (xs, ys)]
        assert isclose(approach_bound(game, horizon), sqrt(2 * ones[0] * ones[1] / horizon))
        square = 2 * ones[0] * (1 if is_lifted else ones[1]) * played.m * played.n * horizon
        assert isclose(profile_swap_bound(game, horizon), 2 * np.ptp(xs @ u @ ys.T) * sqrt(square))


def menus_of(rng: Generator, game: Game) -> list[Callable[[], Menu]]:
    """Some hold M_NSR by construction, some in fact, and some all but a hair of it, or less."""
    *rest, last = pm.no_swap_regret_menu(game).vertices
    constant = answering_with(game, list(map(Fraction, game.spaces[1].pure_strategies[0])))
    shaved = combine_matrices([1 - HAIR, HAIR], [last, constant[0]])
    return [
        *(partial(Hull, game, constant + kept) for kept in ([*rest, shaved], [*rest, last], [])),
        lambda: least_menu(game).menu,
        lambda: Extended(game, [pm.no_regret_menu(game).vertex(game.optimizer_payoffs())]),
        partial(pm.deviation_menu, game, str(rng.choice(["nr", "trigger", "linear", "nsr"]))),
    ]


@simulated("thm-3.3", ["it holds M_NSR", "it does not", "refused"], share=0.02, supporting=True)
def a_menu_s_algorithm_offers_it_and_falls_back_on_a_smaller_one(draw: Draw) -> None:
    """One request is for a vertex, and is broken off. Another is a little way off the vertex."""
    rng, horizon = generator(draw), 10**5
    seatings = [(Simplex(2), Simplex(3), 6), (TYPES, Simplex(2), 3), (Simplex(2), TYPES, 6)]
    seatings += [(Simplex(3), Simplex(7), 2), (TYPES, TYPES, 2)]
    menus = [menu() for x, y, k in seatings for menu in menus_of(rng, contested(rng, x, y))[:k]]
    games = [game for game in (*awkward_games(rng, 3), *awkward_tree_games(rng, 3)) if game.m > 1]
    menus += [menus_of(rng, game)[rng.integers(6)]() for game in games[rng.integers(5) :: 5]]
    menus += [menus_of(rng, game)[k]() for k, game in enumerate(SIMPLICES_ON_TREES)]
    for menu in in_turn(menus + extensions_of_the_least(rng)):
        game, algorithm, period = menu.game, pm.learner_for(menu), isqrt(horizon) + 1
        is_table, holds = game.is_normal_form, solver.includes(menu, pm.no_swap_regret_menu(game))
        meets("it holds M_NSR" if holds else "it does not")
        fallback: Algorithm = partial(Blackwell if is_table else ResponseBased, menu=menu)
        if holds:
            fallback = pm.informed(BlumMansour) if is_table else ProfileSwap
        ends = menu.vertices[-1], pm.cut_out(game, []).maximize(negated(game.learner))
        for step in Fraction(0), Fraction(1, 50):
            target = combine_matrices([1 - step, step], ends)
            if is_table:
                words = in_cells(game, rounded(target, period))
            else:
                words = Code(game, horizon).request(target)
            signal = len(spelled_out(game, words, period))
            xs, ys = script(game, words, horizon, signal + 3)
            moves = np.vstack([xs[:-1], game.spaces[0].uniform(), any_moves(rng, game, 3)])
            kept = signal if meets("refused", not is_granted(menu, words, period)) else len(xs)
            played = plays_of(algorithm(game.against(game.learner), horizon), moves)
            later = plays_of(fallback(game, horizon - kept), moves[kept:])
            assert np.array_equal(played, np.vstack([ys[:kept], later]))


@simulated("thm-3.3", share=0.02, supporting=True)
def an_optimizer_with_one_strategy_is_led_to_the_menu_s_one_point(draw: Draw) -> None:
    rng, forced = generator(draw), StrategyPolytope((0, 0), (1, 1))
    for x, y in in_turn(product([Simplex(1), forced], [Simplex(3), TYPES])):
        menu, moves = minimal_menus(rng, game := contested(rng, x, y))[0], np.ones((5, x.size))
        fallback = Blackwell if game.is_normal_form else ResponseBased
        expected = plays_of(fallback(game, 5, menu), moves)
        assert np.array_equal(plays_of(pm.learner_for(menu)(game, 5), moves), expected)
