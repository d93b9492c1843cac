"""What the statements of Section 3 and Appendices D, F and G return."""

from fractions import Fraction
from functools import partial
from itertools import cycle, product
from math import isclose, sqrt

import numpy as np

import paretomenus as pm
from paretomenus import Game, Menu
from paretomenus.exact.linear import Matrix, Vector, combine_matrices, flatten, unit
from paretomenus.games.assumptions import best_incentive
from paretomenus.games.examples import CONTRACT
from paretomenus.learners import FollowTheLeader, Hedge
from paretomenus.learners.informed.appendix_a import AlwaysQ, GrimTrigger
from paretomenus.learners.informed.blackwell import Blackwell
from paretomenus.learners.informed.handshake import Handshake
from paretomenus.menus.menu import Hull
from paretomenus.statements import appendix_d, appendix_f, appendix_g
from paretomenus.statements import section_3 as paper
from paretomenus.trees.arrays import Numbers
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles.brute_force import regret_by_maps, worth
from paretomenus_properties.oracles.simulation import run_against
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, awkward_games, distribution
from paretomenus_properties.strategies.games import made_regular
from paretomenus_properties.strategies.optimizers import LURE


def table(cells: Numbers, game: Game) -> Matrix:
    return tuple(map(tuple, cells.reshape(game.shape)))


def best_within(menu: Menu, u: Matrix, slack: Fraction) -> Fraction:
    """The best profile within the slack is a vertex, or lies on a segment between two."""
    points = {(worth(u, v), worth(menu.game.learner, v)) for v in menu.vertices}
    enough = max(points)[0] - slack
    return max(
        max(b, b + (d - b) * (a - enough) / (a - c)) if c < enough else b
        for (a, b), (c, d) in product(points, points)
        if a >= enough
    )


@exact("lem-3.1", share=0.02, supporting=True)
def the_finite_value_is_the_best_within_twice_the_distance(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(awkward_games(rng, 4)):
        u, size = game.optimizer_payoffs(), game.m * game.n
        points = np.array([distribution(rng, size) for _ in range(5)])
        limit, spread = Hull(game, [table(p, game) for p in points]), np.ptp(points @ flatten(u))
        menus = limit, pm.no_swap_regret_menu(game)
        for menu, slack in product(menus, (0 * spread, HAIR * spread, spread / 3, 2 * spread)):
            assert paper.value_with_slack(menu, u, slack) == best_within(menu, u, slack)
        if abs(np.array([u, game.learner])).max() <= 1:
            gap = Fraction(1, int(rng.choice([30, 10**9])))
            finite = Hull(game, [table(p + gap * (points[0] - p), game) for p in points])
            assert paper.finite_value(finite, limit, u, 2 * gap) == best_within(finite, u, 4 * gap)


@exact("lem-3.7", share=0.02, supporting=True)
def a_profile_averages_its_rounds_and_splits_into_columns_or_vertices(draw: Draw) -> None:
    """Rounds repeat, and one has a hair's weight on each action."""
    rng = generator(draw)
    for game, length in in_turn(zip(awkward_games(rng, 3), cycle([30, 1, 4]))):
        u, faint = game.learner, np.full(game.n, HAIR / game.n)
        xs, ys = (np.array([distribution(rng, size) for _ in range(3)]) for size in game.shape)
        ys[0] = (1 - HAIR) * np.array(unit(game.n, 0)) + faint
        turns = rng.integers(3, size=length)
        rounds: list[tuple[Vector, Vector]] = [(tuple(xs[k]), tuple(ys[k])) for k in turns]
        average = xs[turns].T @ ys[turns] / len(turns)
        assert paper.profile_of_play(u, rounds) == table(average, game)
        assert paper.squared_miss(table(average, game), u) == ((average - u) ** 2).sum()
        vertex = np.array(pm.no_regret_menu(game).vertex(game.optimizer_payoffs()))
        for cells in average, (1 - HAIR) * vertex + HAIR * average:
            profile = table(cells, game)
            columns = [(sum(c), tuple(c / sum(c)), j) for j, c in enumerate(cells.T) if any(c)]
            assert paper.best_response_parts(u, profile) == columns
            parts = appendix_f.zero_regret_parts(game, profile)
            assert (parts is None) == (regret_by_maps(u, profile) > 0)
            if parts is not None:
                weights, vertices = zip(*parts, strict=True)
                assert min(weights) > 0 and combine_matrices(weights, vertices) == profile
                assert not any(regret_by_maps(u, each) for each in vertices)


def assert_is_the_tour(tour: paper.Tour, game: Game, bound: float, horizon: int) -> None:
    """A step of √(regret/lead), within [10⁻⁹, 1], towards where the vertex's action leads most."""
    for way, reached in tour.items():
        target = np.array(way.target)
        incentive = best_incentive(game, int(target.sum(axis=0).argmax()))
        step = min(1, max(1e-9, sqrt(bound / incentive.lead)))
        x = ((1 - step) * target.sum(axis=1) + step * np.array(incentive.x)).astype(float)
        assert sum(way.x) == 1 and abs(x - way.x).max() <= 1e-14
        assert isclose(way.radius, 2 * step + 2 * bound / (step * incentive.lead))
        run = run_against(Hedge, game, np.tile(x, (horizon, 1)))
        assert np.allclose(reached, np.array(run.profile, float), atol=1e-12)
        even = np.resize([1.0, -1.0], game.shape) * way.radius / target.size
        assert [way.is_met_by(target + k * even) for k in (0.999, 1.001)] == [True, False]


@simulated("lem-3.8", share=0.02, supporting=True)
def a_tour_steers_the_learner_to_each_vertex_by_the_step_of_the_proof(draw: Draw) -> None:
    rng = generator(draw)
    for shape in in_turn([(1, 3), (3, 1), (2, 6), (5, 4)]):
        game = made_regular(Game(PAYOFFS["contested"](rng, shape).tolist()))
        vertices, bounds = list(pm.no_swap_regret_menu(game).vertices), {900: 0.3, 300: 2, 9: 1}
        tours = appendix_d.tour_at_every_horizon(game, Hedge, bounds)
        checks = [(tours[horizon], 2.0, horizon) for horizon in bounds]
        checks += [(paper.tour_of_nsr(game, Hedge, 0.06, 3000), 0.06, 3000)]
        for bound in 0, 1e-6:
            ways = paper.tour_of_vertices(game, bound)
            checks += [({w: w.profile_after(w.run(Hedge, game, 2)) for w in ways}, bound, 2)]
        for tour, bound, horizon in checks:
            assert sorted(way.target for way in tour) == sorted(vertices)
            assert_is_the_tour(tour, game, bound, horizon)
        tour = paper.steered_to_vertex(game, Hedge, vertices[-1], 0.06, 3000)
        assert_is_the_tour(tour, game, 0.06, 3000)
        assert [way.target for way in tour] == vertices[-1:]


@simulated("lem-3.5", share=0.02, supporting=True)
def each_statement_returns_the_run_of_the_algorithm_that_it_names(draw: Draw) -> None:
    rng, horizon = generator(draw), 60
    game = Game(PAYOFFS["contested"](rng, (2, 2)).tolist())
    menu, larger = AlwaysQ.asymptotic_menu(game), GrimTrigger.asymptotic_menu(game)
    request = combine_matrices([Fraction(k, 7) for k in (4, 2, 1)], larger.points)
    moves = pm.handshake_moves(game, request, horizon)
    strays = np.vstack([moves[:30], rng.dirichlet([1, 1], 30)])
    blackwell = partial(Blackwell, menu=menu)
    handshake = partial(Handshake, menu=larger, fallback=blackwell)
    runs = [
        paper.play_on_request(larger, request, horizon),
        paper.play_near_polytope(menu, lambda t, _: strays[t], horizon),
        paper.play_in_larger_set(menu, larger, request, lambda t, _: strays[t], horizon),
    ]
    named = (pm.learner_for(larger), moves), (blackwell, strays), (handshake, strays)
    assert [run.profile for run in runs] == [pm.play_game(a, game, xs).profile for a, xs in named]
    whole: Numbers = np.eye(2, dtype=np.int8)[[0] * 200 + [1]]
    for xs in strays, whole:
        assert paper.play_near_nsr(game, Hedge, 2, xs) == run_against(Hedge, game, xs / 1).profile


@exact("thm-D.1", supporting=True)
def any_horizons_are_spliced_longest_first_and_watched_as_closely_as_each_needs() -> None:
    assert appendix_d.greedy_parts(131, (3, 30, 9)) == [30] * 4 + [9, 2]
    game, horizons = Game([[1, 0], [0, 1]]), range(1, 9)
    chosen = appendix_d.by_horizon([partial(lambda k, _, t: (k, t), k) for k in range(3)])
    assert [chosen(game, t) for t in horizons] == [(t % 3, t) for t in horizons]
    mixed = appendix_d.by_horizon([GrimTrigger, pm.informed(Hedge)])
    for parts in [2, 4], [2, 3, 4], [3]:
        assert appendix_d.Spliced(mixed, game, parts).reacts_to_support_only == (3 not in parts)


@simulated("lem-G.1", supporting=True)
def the_bound_on_the_height_falls_with_the_regret_of_the_run() -> None:
    """The optimizer plays N whenever the leader is not A, and the leader keeps coming too late."""
    leader = pm.informed(FollowTheLeader)
    run = pm.play_game(leader, CONTRACT, lambda _, y: [1, 0] if y[0] < 1 else [0, 1], 300)
    for moves in run.moves, np.vstack([run.moves, LURE.moves(900)]):
        profile = run_against(FollowTheLeader, CONTRACT, moves).profile
        regret, excess = regret_by_maps(CONTRACT.learner, profile), 15e-6 + 2 / len(moves)
        assert 6 * regret > excess
        assert isclose(
            appendix_g.bound_on_height(FollowTheLeader, moves, 1e-6), -6 * regret - excess
        )
