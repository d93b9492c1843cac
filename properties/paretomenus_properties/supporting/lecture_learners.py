"""The lecture's learners on trees, at sizes and settings that its statements leave out."""

from functools import partial
from itertools import product
from math import ceil, inf, isclose, sqrt

import numpy as np
from hypothesis import strategies as st

from paretomenus import TreeProblem, phi_learner, phi_regret, play
from paretomenus.deviations.base import Proposal
from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.swap import AllMaps
from paretomenus.learners import (
    TreeSwap,
)
from paretomenus.statements.bridge import play_by_digit
from paretomenus.statements.lecture_runs import play_against
from paretomenus.statements.registry import ROUNDING
from paretomenus.trees.cfr import CFR, PLUS, VARIANTS, Variant
from paretomenus.trees.mixtures import as_mixture, mean
from paretomenus_properties.harness import Draw, meets, simulated
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.adversaries import Adversary, adversaries, cfr_regret
from paretomenus_properties.oracles.linear_maps import SMALL_PROBLEMS
from paretomenus_properties.statements.lecture_nonlinear import watchful
from paretomenus_properties.strategies import trees
from paretomenus_properties.strategies.games import payoff_matrices

NAMED_VARIANTS = {
    "cfr": (inf, inf, False),
    "cfr+": (inf, -inf, False),
    "discounted": (1.5, 0, False),
    "predictive": (inf, -inf, True),
}
OWN_VARIANTS = (
    Variant(2.0, -0.5),
    Variant(-1.0, 3.0, True),
    Variant(0.5, inf),
    Variant(inf, inf, True),
)


@simulated("phi-cfr", share=0.2, supporting=True)
def each_variant_of_cfr_matches_its_own_regrets_at_every_point(draw: Draw) -> None:
    """Regret matching has no scale of its own, so tiny utilities must be followed as closely."""
    problem = draw(trees.tree_problems() | trees.LARGE_PROBLEMS)
    shown = 6 * [draw(trees.utilities(problem)).astype(float) for _ in range(3)]
    assert VARIANTS == NAMED_VARIANTS
    for variant, unit in *product(VARIANTS.values(), (1, 2.0**-50)), *product(OWN_VARIANTS, [1]):
        cfr = CFR(problem, len(shown), variant)
        assert all(cfr.local[1:] == 1 / problem.widths.repeat(problem.widths))
        for t, u in enumerate(shown, start=1):
            values, local, before = u.copy(), cfr.local.copy(), cfr.regrets / unit
            cfr.observe(unit * u)
            kept = [p > 0 if abs(p) == inf else t**p / (t**p + 1) for p in variant[:2]]
            for point in reversed(range(len(problem.widths))):
                own = problem.options(point)
                values[problem.parents[point]] += (earned := local[own] @ values[own])
                grown, regrets = before[own] + values[own] - earned, cfr.regrets[own] / unit
                assert abs(regrets - grown * np.where(grown > 0, *kept)).max() <= ROUNDING
                expected = (values[own] - earned) * variant.predictive
                positive = np.maximum(regrets + expected, 0)
                assert abs(cfr.local[own] * positive.sum() - positive).max() <= ROUNDING
                assert abs(cfr.local[own].sum() - 1) <= ROUNDING


@simulated("phi-cfr", supporting=True)
def in_a_long_run_cfr_forgets_nothing() -> None:
    """The best strategy changes once, after local regrets have grown to thousands."""
    problem, horizon = TreeProblem([0, 1], [2, 3]), 12_000
    utilities = np.array([[0, 0, -1, 1, -1, 0], [0, 0, 1, -1, 0.5, -1]])
    adversary = Adversary(utilities, horizon // 3, np.ones(2)).watching(lambda cfr: cfr.regrets)
    run = play_against(CFR(problem), adversary, horizon)
    best = (run.payoffs.sum(axis=0) @ problem.pure_strategies.T).max()
    assert abs(best - run.earned - cfr_regret(problem, *adversary.notes())) <= horizon * ROUNDING


@simulated("phi-table-rates", cases=["a trigger below the top", "there is regret"], supporting=True)
def ggm_over_cfr_plays_fixed_points_of_constants_and_of_triggers(draw: Draw) -> None:
    problem, horizon = draw(trees.tree_problems() | trees.LARGE_PROBLEMS), 30
    adversary = draw(adversaries(problem.pure_strategies, horizon))
    of_cfr = 2 * sum(sqrt(width * horizon) for width in problem.widths)
    for name, bound in ("external", of_cfr), ("trigger", of_cfr + 2 * sqrt(problem.size * horizon)):
        ggm, deviations = phi_learner(problem, horizon, name), deviations_named(name, problem)
        watcher = adversary.watching(lambda learner: learner.minimiser.regrets)
        run = play_against(ggm, watcher, horizon)
        gains = oracle.gains_in_history(problem, run.plays, run.payoffs)
        regret = oracle.best_listed_gain(problem, name, gains)
        assert abs(regret - cfr_regret(deviations.dag, *watcher.notes())) <= ROUNDING
        assert abs(regret - phi_regret(problem, name, run.plays, run.payoffs)) <= ROUNDING
        assert isclose(deviations.regret_bound(horizon), bound)
        meets("there is regret", regret > ROUNDING)
    meets("a trigger below the top", bool(problem.parents.any()))


@simulated("phi-ggm-expected", cases=["an orbit of full length"], share=0.2, supporting=True)
def by_default_round_t_averages_root_t_iterates(draw: Draw) -> None:
    problem, horizon = draw(SMALL_PROBLEMS), 20
    ggm, maps = phi_learner(problem, horizon, "swap", PLUS), deviations_named("swap", problem)
    adversary = watchful(draw(adversaries(problem.pure_strategies, horizon)))
    run = play_against(ggm, adversary, horizon)
    for t, (played, image) in enumerate(zip(run.plays, adversary.notes()[1], strict=False), 1):
        length, error = len(as_mixture(played).points), abs(image - mean(played)).max()
        assert error <= (1 / length if length == ceil(sqrt(t)) else 0) + ROUNDING
        meets("an orbit of full length", length > 2)
    regret = oracle.best_swap_gain(oracle.gains_in_history(problem, run.plays, run.payoffs))
    assert abs(regret - phi_regret(problem, "swap", run.plays, run.payoffs)) <= ROUNDING
    assert ggm.minimiser.regrets.min() >= 0
    # Σ 2/⌈√t⌉ ≤ 4√T, and each of the |X| copies of the problem has CFR's bound.
    inner = problem.count_pure_strategies() * 2 * np.sqrt(problem.widths * horizon).sum()
    assert isclose(maps.regret_bound(horizon), inner + 4 * sqrt(horizon))


@simulated("phi-ggm-expected", supporting=True)
def late_in_a_run_the_orbit_of_a_flip_is_still_followed_to_its_end() -> None:
    problem, flip = TreeProblem.simplex(2), np.array([1.0, 0, 1, 1, 0])
    for iterates, round_number, length in (None, 10**6 + 1, 1001), (2001, 1, 2001):
        maps = AllMaps(problem, iterates)
        played = maps.fixed_point(Proposal(flip, round_number, np.array([1.0, 1, 0])))
        assert isclose(abs(maps.apply(flip, played) - mean(played)).max(), 1 / length)


@simulated("phi-treeswap-bound", share=0.1, supporting=True)
@simulated("thm-3.9", cases=["levels on both sides of the digit"], supporting=True)
def the_shortcut_gives_what_tree_swap_plays(draw: Draw) -> None:
    """The bridge and the limit rely on it, as TreeSwap's bound is small only at a huge horizon."""
    branching, depth = draw(st.sampled_from([(5, 3), (3, 4), (12, 2), (7, 1)]))
    payoffs = np.array(draw(payoff_matrices((3, draw(st.integers(2, 4))))), float)
    turns = np.array(draw(st.lists(st.integers(0, 2), min_size=branching, max_size=branching)))
    for level in range(1, depth + 1):
        digits = np.arange(branching**depth) // branching ** (depth - level) % branching
        played = play(partial(TreeSwap, depth=depth), payoffs[turns[digits]]).strategies
        in_full = np.array([played[digits == k].mean(axis=0) for k in range(branching)])
        assert abs(play_by_digit(payoffs, turns, depth, level) - in_full).max() <= ROUNDING
    meets("levels on both sides of the digit", depth > 2 and len(set(turns)) > 1)
