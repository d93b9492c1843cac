"""Fixed points and learners on trees, each held to its published rule round by round."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import cycle, pairwise, product
from math import ceil, inf, isclose, sqrt
from typing import Any
from unittest.mock import Mock, call

import numpy as np

from paretomenus import TreeProblem, phi_learner
from paretomenus.deviations.base import Proposal
from paretomenus.deviations.fixed_points import (
    exact_fixed_point,
    expected_fixed_point,
    linear_fixed_point,
)
from paretomenus.deviations.learners import OverPureStrategies, TreeSwapOnTree
from paretomenus.deviations.linear_regret import LINEAR_SETS
from paretomenus.deviations.mediators import LinearMaps, Mediators
from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.swap import AllMaps
from paretomenus.learners import BlumMansour, Hedge, TreeSwap
from paretomenus.statements.registry import ROUNDING
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.cfr import CFR, PLAIN, VARIANTS, Variant, cfr_bound
from paretomenus.trees.mixtures import Mixture, as_mixture
from paretomenus_properties.harness import Draw, generator, in_turn, simulated
from paretomenus_properties.oracles.maps import cube, fractions
from paretomenus_properties.oracles.regret_steps import NEARLY_FIXED
from paretomenus_properties.oracles.trees import agree, misses
from paretomenus_properties.strategies.awkward import HAIR
from paretomenus_properties.strategies.tree_inputs import any_flow, grown, long_trees, small_trees

PUBLISHED = {
    "cfr": (inf, inf, False),
    "cfr+": (inf, -inf, False),
    "discounted": (1.5, 0, False),
    "predictive": (inf, -inf, True),
}
OTHERS = Variant(2.0, -0.5), Variant(-1.0, 3.0, True), Variant(0.5, inf), Variant(inf, inf, True)
EXPONENTS = -inf, 0.0, 1.0, inf


@simulated("phi-cfr", share=0.02, supporting=True)
def each_variant_of_cfr_matches_its_regrets_at_every_point_of_any_dag(draw: Draw) -> None:
    """Regret matching has no scale of its own. A round may be late, and its utilities all 0."""
    rng = generator(draw)
    assert VARIANTS == PUBLISHED and CFR(cube(1)).variant == PLAIN
    assert [*map(str, VARIANTS.values())] == [*PUBLISHED] and not {*map(str, OTHERS)} & {*PUBLISHED}
    larger = [*long_trees(), LinearMaps(grown(rng, 3)).dag]
    runs = [*product([*VARIANTS.values(), *OTHERS], [1, 1e-30, 1e30])]
    runs += [(Variant(*each), 2) for each in product(EXPONENTS, EXPONENTS, (False, True))]
    for variant, unit in in_turn(runs):
        for dag in in_turn(small_trees(rng)[:3] + larger * (unit == 1)):
            cfr, points = CFR(dag, rng.choice([1, 7, 10**9]), variant), range(len(dag.widths))
            assert agree(cfr.strategy(), dag.uniform()) and not cfr.regrets.any()
            for t in 1, 2, 3, 4, 5, 1000, 10**7:
                if (size := t - cfr.rounds) > 1:
                    cfr.rounds, cfr.regrets = t - 1, size * cfr.regrets
                u = unit * (rng.normal(size=dag.size) - 2 * (t == 3)) * (t != 4)
                values, local, before = u.copy(), cfr.local.copy(), cfr.regrets.copy()
                cfr.observe(given := u.copy())
                kept = [p > 0 if abs(p) == inf else t**p / (t**p + 1) for p in variant[:2]]
                steps, shares = np.zeros(dag.size), np.ones(dag.size)
                for point in reversed(points):
                    own = slice(*dag.first[point : point + 2])
                    values[dag.leading_to(point)] += (earned := local[own] @ values[own])
                    steps[own] = values[own] - earned
                    positive = np.maximum(cfr.regrets[own] + variant.predictive * steps[own], 0)
                    is_clear = positive.sum() > ROUNDING * unit or not variant.predictive
                    positive += not positive.any()
                    shares[own] = positive / positive.sum() if is_clear else cfr.local[own]
                grown_to = before + steps
                assert agree(
                    cfr.regrets, grown_to * np.where(grown_to > 0, *kept), 1000 * size * unit
                )
                assert agree(cfr.strategy(), dag.flow(shares), 1e4) and all(given == u)
            assert isclose(cfr_bound(dag, 7), 2 * sum(sqrt(7 * width) for width in dag.widths))


@simulated("phi-fixed-point-lp", share=0.02, supporting=True)
def even_linear_maps_that_barely_move_have_their_fixed_points_found(draw: Draw) -> None:
    """The weights at a state may be 0, or a million times one another."""
    rng = generator(draw)
    for problem in in_turn([*small_trees(rng), *long_trees(), grown(rng, 60)]):
        for name, allowed in ("external", 0), ("trigger", ROUNDING), ("linear", NEARLY_FIXED):
            deviations = LINEAR_SETS[name](problem)
            for weights in [1, 2, 3], [0, 0, 1], [0, 1e-6, 1e-3, 1], [0] * 9 + [1]:
                chosen = np.append(1.0, rng.choice(weights, deviations.size - 1))
                flow = deviations.dag.flow(deviations.dag.local(chosen))
                x = np.asarray(deviations.fixed_point(Proposal(flow.copy())))
                error = abs(deviations.apply(flow, x) - x).max()
                assert max(misses(problem, x)) <= ROUNDING and x.min() >= 0
                assert error <= (allowed if 0 in weights else min(allowed, ROUNDING))

        # The slower a map drifts towards a constant, the less its iterates help.
        identity, target = np.eye(problem.size, dtype=int), any_flow(rng, problem)
        drift = np.outer(target, identity[0]) - identity
        for speed in np.logspace(-9, 0, 19 if problem.size < 6 else 4):
            x = linear_fixed_point(problem, matrix := identity + speed * drift.astype(float))
            assert abs(matrix @ x - x).max() <= 2e-12 + speed / (1 + 1e6 * speed) ** 8
        if problem.size < 20:
            assert all(exact_fixed_point(problem, (identity + HAIR * drift).tolist()) == target)


def average_of_the_orbit(
    step: Callable[[Numbers], Numbers], x: Numbers, length: int, at_rest: float
) -> Mixture:
    orbit = [x, *(x := step(x) for _ in range(length - 1))]
    orbit = [x for x, y in pairwise(orbit) if abs(y - x).max() <= at_rest][:1] or orbit
    return Mixture(np.full(len(orbit), Fraction(1, len(orbit)), x.dtype), np.array(orbit))


@simulated("phi-expected-fixed-point", supporting=True)
def an_orbit_is_followed_to_its_length_unless_it_comes_to_rest() -> None:
    """Only the last two of many sequences move."""
    start, end = fractions([[1, *[1, 0] * 4, 1, 0], [1, *[1, 0] * 4, 0, 1]])
    speeds = fractions([0, HAIR, "1e-11", "0.99999", 1])
    for (kind, at_rest), speed, length in product([(object, 0), (float, 1e-12)], speeds, (1, 2, 6)):
        identity = np.eye(len(start), dtype=int)
        matrix = ((1 - speed) * identity + speed * np.outer(end, identity[0])).astype(kind)
        orbit = matrix.dot, start.astype(kind), length
        assert all(map(agree, expected_fixed_point(*orbit), average_of_the_orbit(*orbit, at_rest)))
    start, end = fractions([[1, 1, 0], [1, 0, 1]])
    flip = np.array([1.0, 0, 1, 1, 0])
    for iterates, round_number, length in (
        (None, 10**6, 1000),
        (None, 10**6 + 1, 1001),
        (2001, 1, 2001),
    ):
        maps = AllMaps(TreeProblem.simplex(2), iterates)
        points = maps.fixed_point(Proposal(flip, round_number, start.astype(float))).points
        assert agree(points, np.resize([end, start], (length, 3)).astype(float))


@simulated("phi-ggm-expected", share=0.02, supporting=True)
def ggm_shows_cfr_the_gains_and_plays_a_fixed_point_of_its_proposal(draw: Draw) -> None:
    """A nonlinear set plays ⌈√t⌉ iterates, and goes on from the last one in the next round."""
    rng, horizon = generator(draw), 11
    names = "external", "trigger", "linear", "degree-2", "swap"
    problems = [cube(3), *[problem for problem in small_trees(rng) if problem.size < 10][:5]]
    for (problem, name), chosen in in_turn(
        zip(product(problems, names), cycle([(), *zip(VARIANTS.values()), ()]))
    ):
        ggm, deviations = (
            phi_learner(problem, horizon, name, *chosen),
            deviations_named(name, problem),
        )
        twin, last = CFR(deviations.dag, horizon, *chosen), problem.uniform()
        is_linear = type(deviations) in LINEAR_SETS.values()
        utilities = rng.uniform(-3, 3, (horizon, problem.size))
        utilities[3] = 0  # A round that pays nothing still discounts, and is the next prediction.
        for u in utilities:
            play, step = ggm.strategy(), partial(deviations.apply, twin.strategy())
            if is_linear:
                assert (
                    abs(step(play) - play).max() <= NEARLY_FIXED
                    and max(misses(problem, np.asarray(play))) < ROUNDING
                )
            else:
                expected = average_of_the_orbit(
                    step, step(last), ceil(sqrt(twin.rounds + 1)), 1e-12
                )
                assert all(map(agree, play, expected))
                last = expected.points[-1]
            if twin.rounds == horizon - 2:
                twin.rounds = ggm.minimiser.rounds = 10_000
            twin.observe(deviations.gains(play, u))
            ggm.observe(u)
            assert agree(ggm.deviation.flow, twin.strategy())
        # The errors of the expected fixed points add up to Σ 2/⌈√t⌉ ≤ 4√T.
        bound = cfr_bound(deviations.dag, horizon) + (0 if is_linear else 4 * sqrt(horizon))
        by_trigger = 2 * sqrt(problem.size * horizon) + cfr_bound(problem, horizon)
        assert isclose(deviations.regret_bound(horizon), by_trigger if name == "trigger" else bound)
    for maps in Mediators(cube(2), 2, iterates=3), AllMaps(cube(2), iterates=3):
        assert isclose(maps.regret_bound(100), cfr_bound(maps.dag, 100) + 200 / 3)
        assert maps.length(1) == maps.length(100) == 3


@simulated("phi-tree-blum-mansour", share=0.02, supporting=True)
def a_learner_is_carried_to_a_tree_by_its_plans_or_by_its_levels(draw: Draw) -> None:
    rng, horizon = generator(draw), 27
    own: dict[str, Any] = {"depth": 4, "inner": partial(CFR, variant=OTHERS[0])}
    problems = [*small_trees(rng)[:5], cube(6)]
    for problem, options in in_turn(zip(problems, cycle([own, {}, own | {"depth": 1}]))):
        pure, inner = problem.pure_strategies, Hedge if options else BlumMansour
        listed = OverPureStrategies(problem, horizon, *[inner] * bool(options))
        plain, on_tree = inner(len(pure), horizon), TreeSwapOnTree(problem, horizon, **options)
        level = partial(lambda kind, tree, _, k: kind(tree, k), options.get("inner", CFR), problem)
        levels = TreeSwap(problem.size, horizon, level, options.get("depth"))
        for u in rng.uniform(-2, 2, (horizon, problem.size)):
            assert all(map(agree, listed.strategy(), Mixture(plain.strategy(), pure)))
            even = np.full(levels.depth, 1 / levels.depth)
            assert all(map(agree, as_mixture(on_tree.strategy()), (even, levels.points())))
            for learner, shown in (listed, u), (plain, pure @ u), (on_tree, u), (levels, u):
                learner.observe(shown)
    built = Mock(wraps=CFR)
    TreeSwapOnTree(problem, 125, built, depth=3)
    assert built.call_args_list == [call(problem, 5)] * 3
