"""Each set of deviations on a tree holds the maps of its definition, and no others."""

from collections.abc import Sequence
from functools import reduce
from itertools import cycle, permutations
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.random import Generator

from paretomenus import Mixture, TreeProblem, phi_regret
from paretomenus.deviations.base import TreeDeviations
from paretomenus.deviations.linear_regret import LINEAR_SETS, best_deviation, best_map_on
from paretomenus.deviations.mediators import LinearMaps, Mediators
from paretomenus.deviations.named import deviations_named, surely_holds
from paretomenus.deviations.regret import measure
from paretomenus.deviations.swap import AllMaps
from paretomenus.deviations.trigger import Triggers
from paretomenus.statements import lecture_nonlinear
from paretomenus.statements.lecture_summary import HIERARCHY
from paretomenus.trees.arrays import Indices, Numbers
from paretomenus.trees.mixtures import Play, as_floats, as_mixture, mean
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import Draw, exact, generator, in_turn, meets, simulated
from paretomenus_properties.oracles.linear_maps import utc_imbalances
from paretomenus_properties.oracles.maps import cube, fractions, probabilities
from paretomenus_properties.oracles.trees import accepts, agree, misses, regret_by_definition
from paretomenus_properties.strategies.awkward import PAYOFFS
from paretomenus_properties.strategies.tree_inputs import (
    any_flow,
    diagonals,
    grown,
    long_trees,
    small_trees,
)


def sets_on(problem: TreeProblem, most: int) -> list[tuple[str, TreeDeviations]]:
    """The linear sets, and the others that have at most so many options."""
    others = [(f"degree-{k}", Mediators(problem, k)) for k in range(1, 5)]
    linear = [(name, kind(problem)) for name, kind in LINEAR_SETS.items()]
    return linear + [each for each in (*others, ("swap", AllMaps(problem))) if each[1].size <= most]


def any_plays(rng: Generator, problem: TreeProblem, exact: bool) -> list[Play]:
    """Many of the plans one by one, and then each kind of random play. Two share a mean."""
    kind, pure = object if exact else float, problem.pure_strategies
    points = np.array([any_flow(rng, problem, exact) for _ in range(3)])
    odds = fractions(rng.integers(1, 9, len(pure)))
    ends = Mixture((fractions([1, 1]) / 2).astype(kind), pure[[0, -1]])
    return [
        *fractions(rng.permutation(pure)[:16]).astype(kind),
        points[0],
        mean(ends),
        ends,
        Mixture((fractions([1, 0, 6]) / 7).astype(kind), points),
        *[Mixture((odds / odds.sum()).astype(kind), rng.permutation(pure))] * (len(pure) < 20),
    ]


def is_plan(problem: TreeProblem, rows: Numbers) -> bool:
    return {*rows.flat} <= {0, 1} and not any(
        any(misses(problem, x)) for x in rows[:16].astype(int)
    )


def check_regrets(
    problem: TreeProblem,
    plays: Sequence[Play],
    shown: Numbers,
    pure: Indices,
    told: Numbers,
    most: int,
) -> dict[str, Any]:
    """The regret against each set, and the deviation that gains it."""
    size, regrets, moment = float(abs(shown).sum()), {}, told.T @ pure
    drawn = told.any(axis=1)
    pure, told = pure[drawn | ~drawn.any()], told[drawn | ~drawn.any()]
    for name, deviations in in_turn(sets_on(problem, most)):
        regrets[name] = regret = regret_by_definition(problem, name, pure, told)
        meter = measure(deviations, iter(plays[:-1]), iter(shown[:-1]))
        assert agree(meter.best_deviation @ meter.total_gains, meter.regret, size)
        meter.record(plays[-1], shown[-1])
        assert agree(meter.regret, regret, size) and deviations.size == deviations.dag.size
        best, plans = (
            meter.best_deviation,
            (fractions(pure) if shown.dtype == object else 1.0 * pure),
        )
        images = np.array([deviations.apply(best, x) for x in plans])
        assert is_plan(problem, images) and agree((told * (images - pure)).sum(), regret, size)
        if name in LINEAR_SETS:
            matrix = deviations.best_linear_map(moment)
            assert is_plan(problem, pure @ matrix.T)
            assert agree((matrix * moment).sum() - moment.trace(), regret, size)
            gain, found = best_deviation(problem, name, moment.astype(float))
            assert agree(gain, float(regret), size) and is_plan(problem, pure @ found.T)
    return regrets


@exact("phi-hierarchy", share=0.02, supporting=True)
def each_exact_regret_is_that_of_its_definition(draw: Draw) -> None:
    """One float anywhere makes the answer a float."""
    rng = generator(draw)
    problems = [problem for problem in small_trees(rng) if 2 < problem.size < 8]
    for problem, kind in in_turn(zip(cycle(problems), PAYOFFS.values())):
        plays = any_plays(rng, problem, exact=True)[-6:]
        shown = kind(rng, (len(plays), problem.size))
        told, size = probabilities(problem, plays).T @ shown, float(abs(shown).sum())
        regrets = check_regrets(problem, plays, shown, problem.pure_strategies, told, most=260)
        name = rng.choice(["external", "trigger", "linear", "swap"])
        assert phi_regret(problem, name, plays, shown.astype(str).tolist()) == regrets[name]
        twice = [play for play in plays for _ in range(2)], shown.repeat(2, axis=0)
        assert phi_regret(problem, name, twice[0] + plays, [*twice[1], *shown]) == 3 * regrets[name]
        weights, points = as_mixture(plays[-1])
        doubled = Mixture(np.tile(weights, 2) / 2, np.tile(points, (2, 1)))
        assert phi_regret(problem, name, [*plays[:-1], doubled], shown) == regrets[name]
        for history in (
            ([*plays[:-1], as_floats(plays[-1])], shown),
            ([as_floats(plays[0]), *plays[1:]], shown),
            ([*plays[:-1], Mixture(weights.astype(float), points)], shown),
            ([*plays[:-1], Mixture(weights, points.astype(float))], shown),
            (plays, [*shown[:-1], [*shown[-1, :-1], float(shown[-1, -1])]]),
        ):
            found = phi_regret(problem, name, *history)
            assert isinstance(found, float) and agree(found, float(regrets[name]), size)
        assert phi_regret(problem, name, [], []) == 0
        assert not accepts(phi_regret, problem, name, plays[1:], shown)
        assert not accepts(phi_regret, problem, name, plays, shown[1:])

    # The mean never changes, but the plan that is drawn tells which round it is.
    plays, shown = list(diagonals()), fractions([[0, 3, 0, 1, 0], [0, 0, 2, 0, 1]])
    told = probabilities(cube(2), plays).T @ shown
    for name in in_turn(HIERARCHY):
        regret = regret_by_definition(cube(2), name, cube(2).pure_strategies, told)
        assert phi_regret(cube(2), name, plays, shown) == regret


@simulated("phi-hierarchy", cases=["a third mediator pays"], share=0.02, supporting=True)
def so_it_is_in_floats_on_larger_trees_and_longer_histories(draw: Draw) -> None:
    """A learner with foresight plays what is about to pay, and has negative external regret."""
    rng = generator(draw)
    problems = [cube(4), *long_trees(), *small_trees(rng)]
    for problem, unit, foresight in in_turn(
        zip(problems, cycle([1, 1e-30, 1e30]), cycle([0] * 4 + [9]))
    ):
        plays = any_plays(rng, problem, exact=False)
        plays = plays[:16] if problem.count_pure_strategies() > 99 else plays
        shown = unit * rng.normal(foresight * np.array([*map(mean, plays)]))
        told = probabilities(problem, plays).T @ shown
        found = check_regrets(problem, plays, shown, problem.pure_strategies, told, most=13_000)
        meets("a third mediator pays", found.get("degree-3", 0) > 1.001 * found.get("degree-2", 0))
    problem = grown(rng, 40)
    pure = np.array([problem.best_response(u)[1] for u in rng.normal(size=(9, problem.size))], int)
    shown = rng.normal(size=pure.shape)
    check_regrets(problem, list(1.0 * pure), shown, pure, shown, most=0)

    plays, shown = [*1.0 * cube(2).pure_strategies], rng.normal(size=(1100, 5))
    regret = regret_by_definition(cube(2), "trigger", np.array(plays * 275), shown)
    assert agree(phi_regret(cube(2), "trigger", plays * 275, shown), regret, len(shown))
    assert phi_regret(cube(2), "external", *[cube(2).pure_strategies] * 2) == -4


@simulated("phi-degree-k", share=0.02, supporting=True)
def a_mixture_of_deviations_acts_on_each_plan_that_is_drawn(draw: Draw) -> None:
    rng = generator(draw)
    for problem in in_turn([*small_trees(rng), *long_trees()]):
        pure, plays = problem.pure_strategies, any_plays(rng, problem, exact=False)[-4:]
        many = np.array([any_flow(rng, problem, exact=False) for _ in range(70)])
        plays[0] = Mixture(rng.dirichlet(np.ones(len(many))), many)
        chances, u = probabilities(problem, plays), rng.normal(size=problem.size)
        for name, deviations in in_turn(sets_on(problem, 99_000 // len(pure) + 10_000)):
            factors = [pure] * max(1, deviations.arity)
            read = reduce(lambda a, b: (a[..., None] * b[:, None]).reshape(len(pure), -1), factors)
            read = np.eye(len(pure), dtype=np.int8) if name == "swap" else read
            for feature in rng.permutation(read.shape[1])[:30].tolist():
                assert agree(deviations.strategies_with(feature), np.flatnonzero(read[:, feature]))
            flow, (option, sequence, features, sign) = (
                any_flow(rng, deviations.dag, False),
                deviations.terms,
            )
            for play, chance in zip(plays, chances, strict=True):
                expected = chance @ read
                assert agree(deviations.features(play), expected)
                image = np.bincount(sequence, sign * flow[option] * expected[features], len(u))
                assert (
                    agree(deviations.apply(flow, play), image)
                    and max(misses(problem, image)) < 1e-9
                )
                assert agree(deviations.gains(play, u) @ flow, u @ (image - chance @ pure))
            if isinstance(deviations, LinearMaps):
                acting, queries = deviations.matrix(flow), deviations.queries(flow)
                assert agree(acting @ (chances[-1] @ pure), image)
                assert max(map(abs, utc_imbalances(problem, acting, queries))) < 1e-9


@exact("phi-linear-regret", share=0.02, supporting=True)
def the_moment_over_the_terminal_sequences_gives_the_best_linear_deviation(draw: Draw) -> None:
    """On the simplex every map is linear, and a stack of moments gives a stack of answers."""
    rng = generator(draw)
    for problem, kind in in_turn(zip(small_trees(rng), cycle(PAYOFFS.values()))):
        space, pure = StrategyPolytope.of(problem), rng.permutation(problem.pure_strategies)[:5]
        ends, told = space.terminals, fractions(0 * pure)
        told[:, ends] = kind(rng, (len(pure), space.size))
        moment, size = told[:, ends].T @ pure[:, ends], float(abs(told).sum())
        for name, deviations in in_turn(sets_on(problem, 0)[:3]):
            regret = regret_by_definition(problem, name, pure, told)
            exact_map = best_map_on(space, deviations, moment)
            gain, matrix = best_deviation(space, name, moment.astype(float))
            assert (exact_map * moment).sum() - moment.trace() == regret
            assert agree(
                [gain, np.vdot(matrix - np.eye(space.size), moment.astype(float))],
                [float(regret)] * 2,
                size,
            )
            for images in np.array(space.pure_strategies) @ np.array([exact_map.T, matrix.T], int):
                assert {*map(tuple, images)} <= {*map(tuple, space.pure_strategies)}
        assert accepts(best_deviation, space, "swap", moment) == isinstance(space, Simplex)
        assert not any(accepts(best_deviation, problem, name, moment) for name in HIERARCHY[3:])
        assert isinstance(space, Simplex) or not accepts(best_deviation, space, "degree-2", moment)
    for n in 1, 2, 3, 40:
        moments = rng.integers(-2, 2, (3, n, n)) + rng.integers(2, size=(3, n, n)) / 2**30
        by_column = moments.max(axis=1).sum(axis=1)
        for name, best in (
            ("external", moments.sum(2).max(1)),
            ("linear", by_column),
            ("swap", by_column),
        ):
            gains, matrices = best_deviation(Simplex(n), name, moments)
            assert agree(gains, best - moments.trace(0, 1, 2)) and {*matrices.flat} <= {0, 1}
            assert agree((matrices * moments).sum((1, 2)), best) and (matrices.sum(1) == 1).all()
            assert name != "external" or (matrices == matrices[..., :1]).all()


@exact("phi-hierarchy", supporting=True)
def each_name_gives_its_set_and_each_set_holds_those_before_it() -> None:
    """With a mediator for each decision point, the deviations are all maps."""
    for problem in cube(1), cube(2), cube(12), TreeProblem([0, 1, 1, 3], [2, 2, 1, 9]):
        points = len(problem.widths)
        names = ["external", "trigger", "linear", *(f"degree-{k}" for k in range(1, 14)), "swap"]
        sets = [deviations_named(name, problem) for name in names]
        ranks = [-1, 0, *(min(k, points) for k in (1, *range(1, 14))), points]
        for found, k in zip(sets, ranks, strict=True):
            kind = dict(enumerate(LINEAR_SETS.values(), -1)).get(k, Mediators)
            assert type(found) is (AllMaps if k == points else kind) and found.problem is problem
            assert not 1 < k < points or (found.arity == k and f" {k} mediators" in found.covers)
        for (larger, i), (smaller, j) in permutations(zip(sets, ranks, strict=True), 2):
            assert surely_holds(larger, smaller) == (i >= j)
    assert AllMaps(cube(70)).size == 1 + 140 * 2**70
    unknown = type("Unknown", (Triggers,), {})(problem)
    assert [surely_holds(unknown, each) for each in sets] == [k == -1 for k in ranks]
    assert [surely_holds(each, unknown) for each in sets] == [k == points for k in ranks]
    assert not any(accepts(deviations_named, name, problem) for name in ("degree-0", "degree-2.5"))


@exact("phi-degree-k", supporting=True)
def each_further_mediator_reads_one_more_bit() -> None:
    """Play each strategy once, and pay 1 for a first bit that is the parity of k later ones."""
    pure = (problem := cube(5)).pure_strategies
    for k in range(1, 5):
        shown = np.eye(problem.size)[1 + pure[:, 4::2][:, :k].sum(axis=1) % 2]
        assert phi_regret(problem, f"degree-{k}", pure.astype(float), shown) == len(pure) / 2


@exact("phi-degree-k", supporting=True)
def a_cubic_function_of_six_bits_is_given_six_mediators() -> None:
    """At 0, each bit changes its value, so a deviation must read them all.

    The DAG would be too large, so the mediators are only counted.
    """
    triples = "023", "014", "034", "123", "124", "015", "025", "135", "245", "345"
    bits = (problem := cube(6)).pure_strategies[:, 2::2].astype(int)
    ones = bits.sum(axis=1)
    cubic = sum(bits[:, list(map(int, triple))].prod(axis=1) for triple in triples)
    values = ones - ones * (ones - 1) // 2 + cubic
    assert set(values) == {0, 1} and all(values[ones <= 1] == ones[ones <= 1])
    with patch.object(lecture_nonlinear, "Mediators", return_value=AllMaps(problem, 1)) as built:
        lecture_nonlinear.low_degree_regret(problem, 3, 1, lambda *_: np.zeros(problem.size))
    assert Mediators(*built.call_args.args).arity >= 6
