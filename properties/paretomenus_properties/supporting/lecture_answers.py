"""What the lecture's statements return, at sizes and on inputs that their own checks leave out."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial, reduce
from itertools import product
from math import ceil, isclose, log, sqrt
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from paretomenus import NormalFormGame, TreeProblem
from paretomenus.deviations.mediators import LinearMaps, Mediators
from paretomenus.deviations.swap import AllMaps
from paretomenus.exact.linear import Vector
from paretomenus.learners import BlumMansour, GordonGreenwaldMarks, Hedge, Swaps, TreeSwap
from paretomenus.learners.protocol import Learner
from paretomenus.playing.history import History
from paretomenus.statements import lecture_equilibria as equilibria
from paretomenus.statements import lecture_linear as linear
from paretomenus.statements import lecture_nonlinear as nonlinear
from paretomenus.statements import lecture_summary as summary
from paretomenus.statements import lecture_swap as swap
from paretomenus.statements import lecture_tree_swap as tree_swap
from paretomenus.statements.lecture_runs import BoundedRun, play_against
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.dag import DecisionDag
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.adversaries import Adversary
from paretomenus_properties.oracles.joint_play import gains_in_joint
from paretomenus_properties.oracles.linear_maps import best_linear_map, best_utc_reward
from paretomenus_properties.oracles.maps import cube, fractions
from paretomenus_properties.oracles.regret_steps import hedge_weights
from paretomenus_properties.strategies.awkward import (
    HAIR,
    PAYOFFS,
    awkward_payoffs,
    awkward_trees,
    distribution,
    integers,
)

SHAPES = (1,), (3,), (1, 3), (3, 2), (2, 9), (2, 1, 3), (3, 3, 2), (2, 2, 2, 2), (2, 1, 2, 1, 2)


def independent(strategies: Iterable[ArrayLike]) -> Numbers:
    return np.asarray(reduce(np.multiply.outer, strategies))


@exact("phi-special-cases", share=0.02, supporting=True)
def for_any_players_each_gain_gap_and_verdict_is_that_of_the_tensors(draw: Draw) -> None:
    rng = generator(draw)
    for kind, k in in_turn(zip(PAYOFFS.values(), rng.permutation(12) % len(SHAPES), strict=True)):
        shape = SHAPES[k]
        tensors = [
            kind(rng, (shape[0], np.prod(shape[1:], dtype=int))).reshape(shape) for _ in shape
        ]
        game = NormalFormGame.from_arrays(*(each.tolist() for each in tensors))
        first, second = ([distribution(rng, n).tolist() for n in shape] for _ in range(2))
        rounds = [first, first, second, first] * (20 if len(shape) == 1 else 1)
        joint = (3 * independent(first) + independent(second)) / 4
        table, gains_of = dict(reversed(list(np.ndenumerate(joint)))), []
        assert equilibria.average_profile(rounds) == table
        table = {x: chance for x, chance in table.items() if chance}
        for player, n in enumerate(shape):
            payoffs = dict(np.ndenumerate(tensors[player]))
            gains_of.append(gains := gains_in_joint(tensors[player], joint, player))
            assert equilibria.coarse_correlated_gap(payoffs, table, player) == max(
                gains.sum(axis=0)
            )
            if n <= 3:
                assert equilibria.correlated_gap(payoffs, table, player) == sum(gains.max(axis=1))
            maps = rng.integers(n, size=(2, n)).tolist()
            found = equilibria.gains_in_the_average_profile(payoffs, rounds, player, iter(maps))
            assert found == [gains[np.arange(n), phi].sum() for phi in maps]
        holds = all(max(gains.sum(axis=0)) <= 0 for gains in gains_of)
        assert equilibria.is_phi_equilibrium(game, table, equilibria.constant_maps) == holds
        # A set may be any one map. The first two are rotations, which leave no action in place.
        for values in np.arange(9) + 1, np.arange(9) - 1, *rng.integers(99, size=(2, 9)):
            sets = {n: [(values[:n] % n).tolist()] for n in shape}
            most = max(gains[range(len(gains)), *sets[len(gains)]].sum() for gains in gains_of)
            assert equilibria.is_phi_equilibrium(game, table, sets.__getitem__) == (most <= 0)

    # One player alone gains a hair, by one listed map alone.
    shape, start = (2, 3, 2, 2), (0, 0, 0, 0)
    for player, hair in product(range(4), (HAIR, 0 * HAIR)):
        tensors = list(fractions(np.ones((4, *shape))))
        tensors[player][(*start[:player], -1, *start[player + 1 :])] += hair
        game = NormalFormGame.from_arrays(*(each.tolist() for each in tensors))
        table = {x: Fraction(x == start) for x in game.profiles()}
        assert equilibria.is_phi_equilibrium(game, table, equilibria.constant_maps) == (not hair)
        assert equilibria.is_phi_equilibrium(game, table, lambda n: [[0] * n])
        payoffs = dict(np.ndenumerate(tensors[player]))
        pure = [np.eye(n, dtype=int)[0].tolist() for n in shape]
        for gap in equilibria.coarse_correlated_gap, equilibria.correlated_gap:
            assert gap(payoffs, {start: Fraction(1)}, player) == hair
        last = [[-1 % shape[player]] * shape[player]]
        assert equilibria.gains_in_the_average_profile(payoffs, [pure] * 3, player, last) == [hair]
    assert all(
        equilibria.all_maps(n) == list(map(tuple, oracle.all_maps(n).tolist())) for n in (1, 6)
    )

    for vertex, hair in product(equilibria.CHICKEN_VERTICES, (HAIR * np.eye(4, dtype=int))):
        joint = (vertex + hair) / (sum(vertex) + HAIR)
        tensors = list(np.reshape(np.array(equilibria.CHICKEN.payoffs), (2, 2, 2)))
        by_player = [gains_in_joint(u, joint.reshape(2, 2), i) for i, u in enumerate(tensors)]
        expected = tuple(gains[told, 1 - told] for gains in by_player for told in (0, 1))
        assert equilibria.gains_in_chicken(list(joint)) == expected


@simulated("phi-cce-from-regret", share=0.02, supporting=True)
def in_self_play_all_choose_at_once_and_each_sees_its_payoffs_against_the_rest(draw: Draw) -> None:
    rng = generator(draw)
    for shape, horizon in in_turn(zip(SHAPES, rng.permutation(len(SHAPES)) + 1, strict=True)):
        tensors = rng.integers(-4, rng.choice([0, 5]), (len(shape), *shape)) / 4
        game = NormalFormGame.from_arrays(*tensors.tolist())
        results = equilibria.no_regret_play_nears_a_cce(game, int(horizon))
        ys = [result.run.strategies[:, 1:] for result in results]
        for i, (n, (run, regret, bound)) in enumerate(zip(shape, results, strict=True)):
            others = [part for k, y in enumerate(ys) if k != i for part in (y, [9, k])]
            rewards = np.einsum(
                tensors[i], range(len(shape)), np.ones(horizon), [9], *others, [9, i]
            )
            assert abs(ys[i] - hedge_weights(rewards, sqrt(2 * log(n) / horizon))).max() <= ROUNDING
            own = rewards.sum(axis=0).max() - (rewards * ys[i]).sum()
            assert abs(regret - own) + abs(run.regret - own) <= ROUNDING
            assert isclose(bound**2, 2 * horizon * log(n))


class InPlace:
    """It gives a learner's strategies in one array, which it reuses."""

    def __init__(self, learner: Learner, n: int) -> None:
        self._learner, self._array, self.observe = learner, np.empty(n), learner.observe

    def strategy(self) -> Floats:
        self._array[:] = self._learner.strategy()
        return self._array


def of_cfr(dag: DecisionDag, horizon: int) -> float:
    return float(2 * np.sqrt(dag.widths * horizon).sum())


def linear_regret(problem: TreeProblem, run: History) -> float:
    moment = run.payoffs.T @ run.strategies
    return float(best_utc_reward(problem, fractions(moment)) - moment.trace())


@simulated("phi-table-rates", share=0.02, supporting=True)
def each_bounded_run_returns_the_regret_of_its_set_and_the_printed_bound(draw: Draw) -> None:
    """The rewards reach 1 exactly. The utilities go beyond it, and one pure strategy loses most."""
    rng, shapes = generator(draw), [(2, 3), (3, 2), (1, 2), (5, 1), (2, 1)]
    for k, space in in_turn(enumerate(awkward_trees(rng, 12))):
        (branching, depth), problem = shapes[k % 5], space.problem
        T, pure, count = branching**depth, problem.pure_strategies, space.count
        shown = rng.integers(-4, 5, (T, problem.size)) + 0.5 * np.eye(problem.size)[0]
        shown /= abs(shown @ pure.T).max(axis=1, keepdims=True)
        triggers, length = oracle.trigger_matrices(problem, range(problem.size)), k % 3 + 1
        most = problem.size * 2**problem.size
        listed = triggers[rng.integers(len(triggers), size=most if problem.size == 5 else k + 1)]
        epsilon = sqrt(2 * log(len(listed)) / T) + 1e-9
        maps, of_a_level = AllMaps(problem, length), of_cfr(problem, branching) / branching
        over_pure = partial(swap.blum_mansour_on_a_tree, problem, T)
        over_linear = partial(linear.linear_swap_regret, problem, T)
        over_all = partial(nonlinear.ggm_with_expected_fixed_points, maps, T)
        over_levels = partial(tree_swap.tree_swap_over_cfr, problem, branching, depth)
        over_listed = partial(summary.hedge_over_listed_maps, problem, listed, epsilon, T)
        over_constants = partial(swap.cfr_minimises_regret, problem, T)
        stated: list[tuple[Callable[[Adversary], BoundedRun], str, float]] = [
            (over_pure, "swap", sqrt(2 * T * count * log(count))),
            (over_linear, "linear", of_cfr(LinearMaps(problem).dag, T)),
            (over_all, "swap", of_cfr(maps.dag, T) + 2 * T / length),
            (over_levels, "swap", T * ((depth - 1) * of_a_level + 2) / depth),
            (over_listed, "listed", epsilon * T),
        ]
        if min(problem.widths) >= 2:
            stated.append((over_constants, "external", of_cfr(problem, T)))
        for function, name, printed in in_turn(stated):
            run, regret, bound = function(Adversary(shown, 1, np.ones(T)))
            gains = oracle.gains_in_history(problem, run.plays, shown)
            if name == "listed":
                expected = oracle.best_gain(gains, oracle.as_maps(problem, listed))
            elif name == "linear":
                expected = linear_regret(problem, run)
            else:
                expected = oracle.best_listed_gain(problem, name, gains)
            assert abs(regret - expected) <= ROUNDING and isclose(bound, printed)
            assert (run.payoffs == shown).all()
            assert abs(run.regret - gains.sum(axis=0).max()) <= ROUNDING

    # One mediator serves for degree 1. Any higher degree has one for each decision point.
    chain, fork = TreeProblem([0, 1, 3, 5], [2] * 4), TreeProblem([0, 1, 2], [3, 2, 2])
    for problem, degree, T in in_turn(
        ((cube(5), 2, 1), (cube(4), 1, 4), (chain, 3, 2), (fork, 9, 5))
    ):
        shown = rng.uniform(-1, 1, (T, problem.size)) / problem.size
        run, regret, bound = nonlinear.low_degree_regret(
            problem, degree, T, Adversary(shown, 1, np.ones(T))
        )
        dag = Mediators(problem, len(problem.widths) if degree > 1 else 1).dag
        assert isclose(bound, of_cfr(dag, T) + 2 * T / ceil(sqrt(T)))
        swaps = oracle.best_swap_gain(oracle.gains_in_history(problem, run.plays, shown))
        assert abs(regret - (swaps if degree > 1 else linear_regret(problem, run))) <= ROUNDING

    for n, (branching, depth) in in_turn(zip((2, 1, 30, 7, 12), shapes, strict=True)):
        T, shown = branching**depth, rng.integers(-1, 2, (9, n)).astype(float)
        adversary = partial(Adversary, shown, 1, np.ones(9))
        of_a_level = sqrt(2 * log(n) / branching)
        on_columns = swap.hedge_on_every_column(n, T, adversary())
        on_levels = tree_swap.tree_swap_over_hedge(n, branching, depth, adversary())
        of_columns = GordonGreenwaldMarks(Swaps(n, Hedge), T)
        named: list[tuple[BoundedRun, Learner, float]] = [
            (on_columns, of_columns, (n + 1) * sqrt(T * log(n) / 2)),
            (swap.blum_mansour(n, T, adversary()), BlumMansour(n, T), sqrt(2 * T * n * log(n))),
            (on_levels, TreeSwap(n, T, Hedge, depth), T * ((depth - 1) * of_a_level + 2) / depth),
        ]
        for (run, regret, bound), learner, printed in named:
            played = play_against(InPlace(learner, n), adversary(), T).strategies
            gains = oracle.gains_from_rewards(played.T @ shown[:T])
            assert np.allclose(run.strategies, played) and isclose(bound, printed)
            assert abs(regret - oracle.best_swap_gain(gains)) <= ROUNDING
    dag = LinearMaps(fork).dag
    idle = linear.cfr_on_the_utc_dag(fork, 2, lambda *_: np.zeros(dag.size))
    assert isclose(idle.bound, of_cfr(dag, 2))


@exact("phi-utc-equals-linear", share=0.02, supporting=True)
def on_any_tree_linear_deviations_are_recognised_applied_and_optimised_exactly(draw: Draw) -> None:
    rng = generator(draw)
    for space, kind in in_turn(
        zip(awkward_trees(rng, 9), rng.permutation(list(PAYOFFS)), strict=False)
    ):
        problem, pure = space.problem, space.problem.pure_strategies
        triggers = oracle.trigger_matrices(problem, range(problem.size))
        matrix = fractions(triggers[rng.integers(len(triggers), size=3)].sum(axis=0)) / 3
        x, anything = distribution(rng, len(pure)) @ pure, integers(rng, matrix.shape, 9)
        assert all(linear.expected_linear_image(problem, anything, x) == anything @ x)
        y = linear.nearly_fixed_point(problem, matrix, x, 2)
        assert all(2 * y == x + matrix @ x)
        y = linear.fixed_point_by_program(problem, matrix)
        assert all(matrix @ y == y)
        for place in (0, 0), (-1, -1), tuple(rng.integers(problem.size, size=2)):
            (astray := matrix.copy())[place] += HAIR
            assert not linear.is_linear_deviation(problem, astray)
        shown = PAYOFFS[kind](rng, pure.shape)
        acting, _ = linear.utc_deviation_as_good_as(problem, matrix, shown)
        assert (shown.T @ pure * acting).sum() == best_utc_reward(problem, shown.T @ pure)

    # This map sends one pure strategy of 32, and no other, out of the hull.
    for corner in (0, 0, 0, 0, 0), (1, 1, 1, 1, 1), rng.integers(2, size=5):
        matrix = fractions(np.eye(11))
        matrix[1:3] = 0
        matrix[1, 1 + 2 * np.arange(5) + corner] = Fraction(1, 5) + HAIR
        matrix[2] = matrix[0] - matrix[1]
        assert not linear.is_linear_deviation(cube(5), matrix)


@simulated("phi-hierarchy", share=0.02, supporting=True)
def in_floats_of_any_size_the_regrets_are_still_in_order(draw: Draw) -> None:
    rng = generator(draw)
    for space, size in in_turn(zip(awkward_trees(rng, 5), (1, 1e12, 1e-12) * 2, strict=False)):
        problem, pure = space.problem, space.problem.pure_strategies
        plays, shown = (
            rng.dirichlet([0.5] * len(pure), 3) @ pure,
            rng.uniform(-1, 1, (3, problem.size)),
        )
        regrets = summary.regrets_in_order(problem, list(plays), list(size * shown))
        gains = oracle.gains_in_history(problem, plays, shown)
        for name in "external", "trigger", "swap":
            assert (
                abs(regrets[name] / size - oracle.best_listed_gain(problem, name, gains))
                <= ROUNDING
            )
        assert abs(regrets["linear"] / size - best_linear_map(problem, gains)[0]) <= ROUNDING


@exact("phi-expected-fixed-point", share=0.02, supporting=True)
def long_orbits_and_close_points_are_followed_to_the_end(draw: Draw) -> None:
    rng = generator(draw)
    for tail, period, length in in_turn(((0, 1, 5), (1, 2, 1), (150, 3, 140), (2, 130, 1100))):
        points: list[Vector] = [(Fraction(1), 1 + k * HAIR) for k in range(tail + period)]
        phi = dict(zip(points, [*points[1:], points[tail]], strict=True)).__getitem__
        assert nonlinear.expected_fixed_cycle(phi, points[0]) == points[tail:]
        visited = (points[:tail] + points[tail:] * length)[:length]
        assert nonlinear.nearly_fixed_orbit(phi, points[0], length) == visited
    for n, length in (1, 1), (2, 300), (9, 4):
        matrix, x = integers(rng, (n, n), 2), integers(rng, (n,), 9)
        iterates = [x]
        while len(iterates) < length:
            iterates.append(matrix @ iterates[-1])
        assert linear.average_of_iterates(matrix.tolist(), tuple(x), length) == tuple(
            np.mean(iterates, axis=0)
        )
    counts = [nonlinear.count_maps_of_the_cube(n) for n in cast(list[int], np.arange(12))]
    assert counts == [1 << (n << n) for n in range(12)]


@exact("phi-ggm", share=0.02, supporting=True)
def each_identity_returns_its_own_terms(draw: Draw) -> None:
    rng = generator(draw)
    for n, horizon in (1, 2), (2, 70), (9, 2):
        deviation, proposals = integers(rng, (n, n), 9), integers(rng, (horizon, n, n), 1)
        plays, shown = integers(rng, (horizon, n), 1) * HAIR, integers(rng, (horizon, n), 1)
        proposed = (proposals * plays[:, np.newaxis]).sum(axis=2)
        parts = swap.parts_of_regret(
            *(each.tolist() for each in (deviation, proposals, plays, shown))
        )
        assert parts == (
            (shown * (plays @ deviation.T - proposed)).sum(),
            (shown * (proposed - plays)).sum(),
        )

    for n in 1, 3:
        columns = [(distribution(rng, n) + HAIR) / (1 + n * HAIR) for _ in range(n)]
        chances = independent(columns).ravel()
        assert sorted(swap.stochastic_matrix_as_a_strategy(np.array(columns).tolist())) == sorted(
            chances
        )

    for [slopes] in in_turn([integers(rng, (1, 7), 9), *awkward_payoffs(rng, (1, 3))]):
        scale = 2 * sum(map(abs, slopes)) or Fraction(1)
        up, down = ([max(sign * a / scale, 0) for a in slopes] for sign in (1, -1))
        weights = linear.as_one_query(sum(down) + HAIR, [a / scale for a in slopes])
        assert weights == (1 - HAIR - sum(up + down), HAIR, *up, *down)

    for problem, k, hair in product(
        (TreeProblem.simplex(2), cube(40)), (3, 49, 10**6), (-HAIR, 0 * HAIR, HAIR)
    ):
        epsilon = Fraction(1, k) + hair
        expected = ceil(8 * (problem.size / epsilon) ** 2), 4 * k + (hair < 0)
        assert tree_swap.branching_and_depth(problem, epsilon) == expected

    learner = {
        signs: tuple(distribution(rng, 2)) for t in range(6) for signs in product((1, -1), repeat=t)
    }
    rows = list(product((1, -1), repeat=6))
    earned = (sum(s * (2 * learner[row[:t]][0] - 1) for t, s in enumerate(row)) for row in rows)
    regrets = [abs(sum(row)) - own for row, own in zip(rows, earned, strict=True)]
    assert tree_swap.regrets_against_coin_flips(learner, 6) == regrets
