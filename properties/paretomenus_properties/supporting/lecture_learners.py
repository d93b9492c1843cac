"""The lecture's learners on trees, at sizes and settings that its statements leave out."""

from functools import partial

import numpy as np
from hypothesis import strategies as st

from paretomenus import TreeProblem, play
from paretomenus.learners import (
    TreeSwap,
)
from paretomenus.statements.bridge import play_by_digit
from paretomenus.statements.lecture_runs import play_against
from paretomenus.statements.registry import ROUNDING
from paretomenus.trees.cfr import CFR
from paretomenus_properties.harness import Draw, meets, simulated
from paretomenus_properties.oracles.adversaries import Adversary, cfr_regret
from paretomenus_properties.strategies.games import payoff_matrices


@simulated("phi-cfr", supporting=True)
def in_a_long_run_cfr_forgets_nothing() -> None:
    """The best strategy changes once, after local regrets have grown to thousands."""
    problem, horizon = TreeProblem([0, 1], [2, 3]), 12_000
    utilities = np.array([[0, 0, -1, 1, -1, 0], [0, 0, 1, -1, 0.5, -1]])
    adversary = Adversary(utilities, horizon // 3, np.ones(2)).watching(lambda cfr: cfr.regrets)
    run = play_against(CFR(problem), adversary, horizon)
    best = (run.payoffs.sum(axis=0) @ problem.pure_strategies.T).max()
    assert abs(best - run.earned - cfr_regret(problem, *adversary.notes())) <= horizon * ROUNDING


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
