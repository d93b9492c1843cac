"""Strategies written by their terminal sequences, as in a game, and linear programs over them."""

from fractions import Fraction
from itertools import cycle, islice

import numpy as np

from paretomenus.deviations.mediators import LinearMaps
from paretomenus.exact.lp import LinearProgram, summed, weighted_sum
from paretomenus.trees import programs, strategies
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.maps import cube, fractions
from paretomenus_properties.oracles.trees import agree, best_value, misses, plans
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, awkward_payoffs
from paretomenus_properties.strategies.tree_inputs import (
    any_flow,
    grown,
    long_trees,
    small_trees,
)


@exact("own-profiles", share=0.02, supporting=True)
def the_terminal_sequences_describe_the_same_strategies(draw: Draw) -> None:
    rng = generator(draw)
    for problem in in_turn([*small_trees(rng), *long_trees(), grown(rng, 20)]):
        space, x = StrategyPolytope.of(problem), any_flow(rng, problem)
        ends, full = space.terminals, strategies.expansion(space)
        assert ends == [s for s in range(problem.size) if s not in problem.parents]
        assert isinstance(space, Simplex) == (len(problem.widths) == 1) and space.size == len(ends)
        z, even, flows = x[ends], problem.uniform(True)[ends], strategies.flow_constraints(space)
        assert all(full @ z == x) and all(full @ even == problem.uniform(True))
        assert strategies.uniform_strategy(space) == tuple(even)
        assert agree(space.uniform(), even.astype(float))

        # The equations hold on the strategies, and are as many as the missing dimensions.
        assert list(flows @ even) == list(flows @ z) == [1] + [0] * len(space.equations)
        assert np.linalg.matrix_rank(flows) == space.size - sum(problem.widths - 1)
        assert strategies.mass(space, list(HAIR * z)) == HAIR
        nudge = np.eye(space.size, dtype=int)[rng.integers(space.size)]
        for move in 0 * z, z, -z, z - even, nudge, -nudge:
            for step in 2e-7, 2e-3:
                near = z.astype(float) + step * move.astype(float)
                miss = max(*abs(flows @ near - np.eye(len(flows))[0]), -min(near))
                assert strategies.is_strategy(space, near, 1e-5) == (miss <= 1e-5)
            scaled = full @ (moved := z + HAIR * move)
            is_scaled = not any(misses(problem, scaled)[1:])
            assert strategies.is_scaled_strategy(space, list(moved)) == is_scaled
        mixture = strategies.as_pure_mixture(space, tuple(3 * z))
        shares, parts = map(np.array, zip(*mixture, strict=True))
        assert min(shares) > 0 and sum(shares) == 3 and all(shares @ parts == 3 * z)
        assert all(strategies.is_strategy(space, part) for part in parts) and parts.max() == 1
        assert not strategies.is_strategy(space, 1e-12 * nudge + parts[0])
        assert not strategies.is_strategy(space, [*parts[0], 0])

        # Any weights lead to the strategy that chooses in proportion to them.
        rows = np.array([z, HAIR * z, 0 * z, *fractions(rng.integers(-3, 9, (2, space.size)))])
        positive = np.where(rows > 0, rows, fractions(0))
        balanced = np.array([strategies.balanced(space, list(row)) for row in positive])
        for row, found in zip(positive, balanced, strict=True):
            weights = np.array([Fraction(1), *full[1:] @ row])
            assert all(found == problem.flow(problem.local(weights))[ends])
        nearby = strategies.nearby_strategies(space, rows.astype(float))
        assert agree(nearby, balanced.astype(float))
        grid = strategies.on_grid(space, rows.astype(float))
        assert (grid @ flows.T == np.eye(len(flows))[0] * strategies.GRID).all() and grid.min() >= 0
        assert abs(grid - balanced * strategies.GRID).max() <= len(problem.widths)
        assert {type(entry) for entry in grid.flat} == {int} and not grid[balanced == 0].any()
        assert agree(strategies.on_grid(space, grid.astype(float) * 0.3), grid)


@exact("own-learner", share=0.02, supporting=True)
def the_best_responses_are_the_plans_that_earn_the_most(draw: Draw) -> None:
    rng = generator(draw)
    for problem in in_turn([*small_trees(rng), *long_trees()]):
        space = StrategyPolytope.of(problem)
        pure, ends = plans(problem)[:, space.terminals], space.terminals
        assert space.pure_strategies == problem.pure_strategies[:, ends].tolist()
        assert (space.count, strategies.most_sequences(space)) == (len(pure), max(pure.sum(axis=1)))
        coarse, fine = rng.integers(-1, 2, (2, space.size))
        close = coarse + fine / 2**30
        columns = [0 * coarse, coarse, -abs(fine) - 1, close, close / 2**70]
        for u in *columns, coarse.astype(object) * 10**20 + fine, coarse * 2**55 + fine:
            earned = pure @ u
            best = pure[earned == max(earned)].tolist()
            assert sorted(strategies.best_pure_strategies(space, u)) == sorted(best)
            assert strategies.continuation_values(space, u)[0] == u @ best[0]
            if u.dtype == float or abs(u).max() <= 2:
                value, first = space.best_response(u.astype(float))
                assert value == max(earned) and first.tolist() == best[0]
        values = strategies.continuation_values(space, stack := np.transpose(columns))
        assert agree(values[ends], stack) and agree(values[0], (pure @ stack).max(axis=0))
        for sequence in {*problem.parents}:
            later = (
                problem.options(j) for j in np.flatnonzero(problem.parents == sequence).tolist()
            )
            assert agree(values[sequence], sum(values[own].max(axis=0) for own in later))
    vast = StrategyPolytope.of(cube(70))
    assert vast.count == 2**70 and strategies.most_sequences(vast) == 70
    assert (
        len({*map(tuple, islice(strategies.best_pure_strategies(vast, [0] * 140), 2000))}) == 2000
    )


@exact("phi-regret-to-equilibrium", share=0.02, supporting=True)
def linear_programs_range_over_the_strategies_and_their_products(draw: Draw) -> None:
    rng = generator(draw)
    problems = [problem for problem in small_trees(rng) if problem.count_pure_strategies() < 10]
    problems += [cube(5), grown(rng, 5)]
    for first, second, kind in in_turn(zip(problems, problems[::-1], cycle(PAYOFFS.values()))):
        rows, columns = StrategyPolytope.of(first), StrategyPolytope.of(second)
        u = kind(rng, (rows.size, columns.size))
        xs, ys = np.array(rows.pure_strategies), np.array(columns.pure_strategies)

        program = LinearProgram()
        x = programs.strategy_variables(program, rows)
        worth = [
            [weighted_sum(u[:, columns.terminals.index(s)], x)] if s in columns.terminals else []
            for s in range(second.size)
        ]
        best_x, flow = programs.minimax_flows(program, x, second, worth, abs(u).max() or 1)
        assert not any(
            misses(first, strategies.expansion(rows) @ best_x) + misses(second, np.array(flow))
        )
        assert max(best_x @ u @ ys.T) == min(xs @ u @ np.array(flow)[columns.terminals])

        program = LinearProgram()
        parts, cells = programs.product_variables(program, rows, columns)
        program.require(summed(z[k] for z in parts for k in columns.parts[0]).equals(3))
        solution = program.optimum(weighted_sum(u.flat, np.ravel(np.array(cells))))
        assert solution.objective == 3 * (xs @ u @ ys.T).max()
        assert agree(
            list(map(solution.values, cells)), xs.T @ np.array([*map(solution.values, parts)])
        )

    dag = LinearMaps(grown(rng, 3)).dag
    for u in in_turn(awkward_payoffs(rng, (1, dag.size))):
        program = LinearProgram()
        flows, [one] = programs.flow_variables(program, dag), program.distribution(1)
        ceiling = programs.best_response_ceiling(
            program, dag, [[one * -c] for c in u[0]], abs(u).max() or 1
        )
        found = program.optimum(weighted_sum(u[0], flows) - ceiling)
        assert u[0] @ found.values(flows) == best_value(dag, u[0])
        assert found[ceiling] == best_value(dag, -u[0])
