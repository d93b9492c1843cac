"""Trees and DAGs: their plans, flows and best responses."""

from fractions import Fraction
from itertools import cycle
from typing import Any

import numpy as np

from paretomenus import Mixture, TreeProblem
from paretomenus.deviations.mediators import LinearMaps
from paretomenus.statements.registry import ROUNDING
from paretomenus.trees import mixtures
from paretomenus.trees.arrays import as_numbers
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.maps import cube, fractions, independent_chances
from paretomenus_properties.oracles.trees import accepts, agree, best_value, misses, plans
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, TREES
from paretomenus_properties.strategies.tree_inputs import (
    any_flow,
    grown,
    in_a_row,
    long_trees,
    small_trees,
)


@exact("phi-dag-regret", share=0.02, supporting=True)
def flows_and_best_responses_on_any_dag_are_those_of_their_definitions(draw: Draw) -> None:
    rng = generator(draw)
    merging = [LinearMaps(grown(rng, count)).dag for count in (2, 4)]
    dags = [*small_trees(rng), *merging, grown(rng, 150), in_a_row(70), TreeProblem.simplex(300)]
    for dag, kind in in_turn(zip(dags, cycle(PAYOFFS.values()))):
        u, (coarse, fine) = kind(rng, (dag.size, 1))[:, 0], rng.integers(-1, 2, (2, dag.size))
        tied = fractions(coarse) + HAIR * fractions(fine)
        for shown in u, tied, (coarse + fine / 2**30) / 2**70:
            given = shown.copy()
            value, plan = dag.best_response(given)
            assert value == best_value(dag, shown) == shown @ plan and all(given == shown)
            assert set(plan) <= {0, 1} and not any(misses(dag, plan))

        weights = np.array([Fraction(1), *abs(tied[1:])])
        local = dag.local(weights)
        flow, even = dag.flow(local), dag.uniform(exact=True)
        for point, width in enumerate(dag.widths.tolist()):
            own, before = dag.options(point), dag.leading_to(point)
            shares = weights[own] if any(weights[own]) else np.full(width, Fraction(1))
            assert all(local[own] == shares / sum(shares))
            assert all(flow[own] == sum(flow[before]) * local[own])
            assert all(even[own] == sum(even[before]) / width)
        assert flow[0] == even[0] == 1 and agree(dag.uniform(), even.astype(float))
        rounded = dag.flow(dag.local(weights.astype(float)))
        assert all(abs(rounded - flow.astype(float)) <= ROUNDING * rounded)
        for vector in flow, 2 * flow, flow + HAIR * (flow - even), flow + HAIR * tied:
            assert dag.imbalance(vector) == max(misses(dag, vector))
        assert list(dag.surpluses(tied)) == [
            sum(tied[dag.options(j)]) - sum(tied[dag.leading_to(j)]) for j in range(len(dag.widths))
        ]
        assert all(dag.local(weights - fractions(weights == 0) * HAIR) == local)


@exact("phi-nonlinear-kuhn", share=0.02, supporting=True)
def a_strategy_is_the_mean_of_independent_choices_among_the_plans(draw: Draw) -> None:
    rng = generator(draw)
    for problem in in_turn([*small_trees(rng), *long_trees(), TreeProblem.simplex(300)]):
        pure, points = problem.pure_strategies, range(len(problem.widths))
        assert sorted(pure.tolist(), reverse=True) == plans(problem).tolist()
        assert problem.count_pure_strategies() == len(pure)
        for j in points:
            own, parent = problem.options(j), problem.parents[j]
            assert {*problem.point_of[own]} == {j} and {*problem.previous[own]} == {parent}
            assert problem.leading_to(j) == [parent] and own[0] == 1 + sum(problem.widths[:j])
        for plan in rng.permutation(pure)[:4]:
            chosen = (plan[problem.options(j)] for j in points)
            assert problem.actions(plan) == tuple(a.argmax() if any(a) else None for a in chosen)

        x, y = (any_flow(rng, problem) for _ in range(2))
        assert problem.behaviour(x) == [list(problem.local(x)[problem.options(j)]) for j in points]
        for vector in x, 2 * plan, 0 * plan, plan | pure[0], plan & pure[0], np.r_[plan, 0]:
            assert accepts(problem.actions, vector) == (list(vector) in pure.tolist())
        weights, parts = map(np.array, zip(*mixtures.pure_parts(problem, x), strict=True))
        assert min(weights) > 0 and all(weights @ parts == x) and len(parts) <= problem.size
        assert {*map(tuple, parts)} <= {*map(tuple, pure)}

        # A mixture may repeat a point, and may list the plans in any order.
        for kind in (object, float) if len(pure) < 20 else (float,):
            three, order = np.array([x, y, x], kind), rng.permutation(len(pure))
            odds = np.array([HAIR, Fraction(1, 3), Fraction(2, 3) - HAIR], kind)
            chances = independent_chances(problem, three)
            for play, expected in (
                (three[0], chances[0]),
                (Mixture(odds, three), odds @ chances),
                (mixtures.uniform_mixture(three), chances.sum(axis=0) / 3),
                (Mixture(chances[1], pure), chances[1]),
                (Mixture(chances[1][order], pure[order]), chances[1]),
            ):
                assert agree(mixtures.distribution(problem, play), expected)
                assert agree(mixtures.mean(play), expected @ pure)
    assert TreeProblem([0] + [2] * 99, [3] * 100).count_pure_strategies() == 3**99 + 2
    assert len(np.unique(cube(13).pure_strategies @ 2 ** np.arange(27))) == 2**13


@exact("phi-nonlinear-kuhn", share=0.02, supporting=True)
def a_play_is_accepted_if_it_is_one_exactly_or_in_floats_to_six_digits(draw: Draw) -> None:
    problem, x = TREES["a type that moves twice"].problem, fractions([1, 1, 0, 1, 0, 0, 1])
    moves = [*np.eye(7, dtype=int), x, [0, 0, 0, 1, -1, 0, 0], [0, 0, 0, 0, 0, -1, 1]]
    steps: list[Any] = [0, HAIR, 9e-7, -11e-7, 11e-7]
    for step in in_turn(steps):
        kind = float if isinstance(step, float) else object
        for move in in_turn(moves):
            near = (x + step * np.array(move, object)).astype(kind)
            is_near = max(misses(problem, near)) <= 1e-6 * (kind is float)
            for play in near, Mixture(fractions([0, 1]), np.array([near, x], object)):
                assert accepts(mixtures.as_play, problem, play, "play") == is_near
        for weights in [1 + step, 0], [1, 0, -step], [1 + abs(step), -abs(step)]:
            assert accepts(mixtures.as_weights, weights, "weights") == (step in (0, 9e-7))
    for odds in [1], [0, 0, 1], [2, -1], [1, 1], [[1, 0]]:
        assert not accepts(mixtures.as_play, problem, Mixture(np.array(odds), np.array([x, x])), "")
    numbers = generator(draw).integers(-(2**62), 2**62, 3)
    assert agree(as_numbers(numbers, "u") * 2**9, [int(k) * 2**9 for k in numbers])
    assert agree(as_numbers(["1/3", "0.1", HAIR], "u"), [Fraction(1, 3), Fraction(1, 10), HAIR])
    assert agree(as_numbers(["1/3", 1 / 7, 2], "u"), [1 / 3, 1 / 7, 2])
    assert not any(accepts(problem.vector, u, "u") for u in (x[1:], [x], np.full(7, np.inf)))
    shapes = ([1], [2]), ([0, 3], [2, 2]), ([0, -1], [2, 2]), ([0], [0]), ([0, 0], [2])
    assert not any(accepts(TreeProblem, *each) for each in (*shapes, ([0], [2.5]), ([0.5], [2])))
