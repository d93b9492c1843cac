"""A learner depends on the numbers that it is given and on nothing else, and refuses the rest."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any
from unittest.mock import Mock, patch

import numpy as np

import paretomenus as pm
from paretomenus import Game, InputError, learners
from paretomenus.games.tree_examples import opt_out
from paretomenus.learners import BlumMansour, Hedge, ProfileSwap, TreeSwap, solver
from paretomenus.learners.global_algorithms import game_agnostic, patched
from paretomenus.learners.informed import handshake
from paretomenus.learners.informed.appendix_a import GrimTrigger
from paretomenus.learners.informed.blackwell import Blackwell
from paretomenus.learners.informed.response_based import ResponseBased
from paretomenus.support.arrays import Floats
from paretomenus.trees.spaces import Simplex, StrategyPolytope
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.oracles.update_rules import assert_close, forms_of, stepped
from paretomenus_properties.strategies.awkward import TREES

WITH_A_RATE: list[Callable[..., Any]] = [
    *(Hedge, learners.LazyGradientDescent, learners.OptimisticHedge, learners.AgileGradientDescent)
]
FULL_FEEDBACK: list[Any] = [
    *(*WITH_A_RATE, learners.AnytimeHedge, learners.RegretMatching, learners.RegretMatchingPlus),
    learners.FollowTheLeader,
    BlumMansour,
    learners.InternalRegret,
    TreeSwap,
    lambda n, horizon: learners.GordonGreenwaldMarks(learners.Swaps(n), horizon),
]


def assert_play_alike(twins: Sequence[Any], shown: Floats, is_random: bool = False) -> None:
    """They take turns, each with its own form of the numbers. What they hand out stays as it was.

    Unless each question draws afresh, some are asked twice a round, and one only at the end.
    """
    answers: list[tuple[Any, Floats]] = []
    for rows in zip(*forms_of(shown), strict=True):
        for k, (twin, row) in enumerate(zip(twins, rows, strict=True)):
            if k % 2 and not is_random:
                np.asarray(twin.strategy())[:] = -1
            if k != 2 or is_random:
                returned = twin.strategy()
                answers.append((returned, np.array(returned if k == 0 else answers[-1][1])))
            twin.observe(row)
    last = [twin.strategy() for twin in twins]
    for returned, expected in *answers, *product(last, last[:1]):
        assert_close(np.array(returned), expected, 1e-12)


@simulated("def-2.3", share=0.02, supporting=True)
def every_form_of_the_same_numbers_gives_the_same_play(draw: Draw) -> None:
    """The counts and the totals are too large for the narrowest integers to multiply or add."""
    payoffs = generator(draw).choice([0.0, 1, -1, 100, 127, -128], (8, 12))
    counts: list[Any] = [(kind(12), kind(120)) for kind in (int, np.int8, np.uint8, np.int64) * 2]
    for factory, scale in in_turn(product(FULL_FEEDBACK, (np.sign, np.array))):
        assert_play_alike([factory(*each) for each in counts], scale(payoffs))
    perturbed = partial(learners.FollowThePerturbedLeader, seed=3)
    assert_play_alike([perturbed(*each) for each in counts], payoffs, is_random=True)
    assert_close(pm.play(perturbed, payoffs).strategies, stepped(perturbed(12, 8), payoffs))
    rates = 0.125, Fraction(1, 8), Decimal("0.125"), np.float32(0.125)
    for factory in in_turn(WITH_A_RATE):
        assert_play_alike([factory(12, 120, rate) for rate in rates * 2], payoffs)
    names = "ftrl hedge regret_matching blum_mansour internal_regret exp3 bandit_blum_mansour"
    for name in in_turn(names.split()):
        assert len({getattr(learners, f"{name}_bound")(*each) for each in counts}) == 1
    assert {learners.tree_swap_bound(horizon, depth, 0) for depth, horizon in counts} == {20}


@simulated("thm-3.3", share=0.02, supporting=True)
def one_algorithm_builds_learners_that_share_nothing(draw: Draw) -> None:
    rng, horizon = generator(draw), 100
    for game in in_turn([Game(rng.permutation(6).reshape(2, 3).tolist()), opt_out().as_game()]):
        menu, pure = pm.no_swap_regret_menu(game), np.array(game.spaces[0].pure_strategies, float)
        offering = patched(game_agnostic("Hedge", Hedge, pm.no_regret_menu), {game: menu}.get)
        asking = pm.handshake_moves(game, menu.vertices[-1], horizon)
        twins = [each(game, horizon) for each in (pm.learner_for(menu), offering.algorithm) * 2]
        twins += [algorithm(game, horizon) for algorithm in [pm.learner_for(menu)] * 4]
        assert_play_alike(twins, np.vstack([asking[:50], rng.choice(pure, 3)]))
        assert offering.menu(game) is menu
        approaching = partial(Blackwell if game.is_normal_form else ResponseBased, menu=menu)
        for algorithm in ProfileSwap, approaching:
            assert_play_alike([algorithm(game, horizon) for _ in twins], rng.choice(pure, 3))


@exact("def-2.3", supporting=True)
def a_learner_refuses_what_its_rule_does_not_cover() -> None:
    for factory in in_turn([*FULL_FEEDBACK, learners.FollowThePerturbedLeader]):
        for wrong in 1, [1], [1, 0, 0], [[1, 0]], [0, np.nan], [np.inf, 0], [0, None]:
            assert refuses(InputError, factory(2, 9).observe, wrong)
        assert refuses(InputError, factory, 0, 9) and refuses(InputError, factory, 2.5, 9)
    for function, rate in product([*WITH_A_RATE, learners.hedge_bound], (0, -1, np.inf, np.nan)):
        assert refuses(InputError, function, 2, 9, rate)
    assert refuses(InputError, TreeSwap, 2, 9, Hedge, 0) and refuses(InputError, Hedge, 2, 0.5)
    assert refuses(InputError, learners.Regulariser, sum, 1, np.inf)
    with patch.object(solver, "_trade", return_value=True), patch.object(solver, "MOST_PASSES", 2):
        assert refuses(InputError, learners.Regulariser(sum).spread, 2)

    bandit = learners.Exp3(2, 9)
    assert refuses(InputError, bandit.observe, 0, 0) and refuses(
        InputError, type(bandit), 2, 9, 0.5
    )
    assert refuses(InputError, bandit.observe, 1 - (action := bandit.act()), 0)
    for payoff, is_refused in (np.nan, True), (0, False), (0, True):  # An action is paid once.
        assert refuses(InputError, bandit.observe, action, payoff) == is_refused

    nearly = [[Fraction(1, 10**9), 1], [1, 0]]
    for chain in [[1, 1], [0, 0]], [[2, -1], [0, 1]], [[0, 1], [0.5, 0.499]], [[0, 1]], nearly:
        assert refuses(InputError, learners.stationary_distribution, chain)


@exact("thm-3.3", supporting=True)
def no_algorithm_is_given_for_a_set_or_a_game_that_it_does_not_fit() -> None:
    types, zeros = TREES["two types"], [[0, 0]] * 4
    table, tree, alone = Game(zeros), Game(zeros, spaces=(types, Simplex(2))), Game([[0, 0]])
    other, forced = (
        Game([[0, 1]] * 4),
        Game(zeros[:2], spaces=(StrategyPolytope((0, 0), (1, 1)), Simplex(2))),
    )
    many = Game([[0] * 80] * 4, spaces=(types, StrategyPolytope((0,) * 40, (2,) * 40)))
    point, offering = pm.hull(table, [[[1, 0], *zeros[1:]]]), pm.learner_for(pm.cut_out(table, []))
    calls: list[tuple[Any, ...]] = [
        (pm.learner_for, point),
        (pm.learner_for, pm.cut_out(alone, [])),
        (ResponseBased, table, 9, point),
        *((offering, game, 9) for game in (tree, other)),
        *(
            (pm.handshake_moves, game, [[1, 0]] * game.m, 9)
            for game in (table, tree, alone, forced)
        ),
        (learners.profile_swap_bound, many, 9),
        (GrimTrigger, Game([[0, 0]] * 3), 9),
    ]
    for function, *arguments in in_turn(calls):
        assert refuses(InputError, function, *arguments)
    with patch.object(handshake, "feasibility", return_value=Mock(feasible=None)):  # Undecided.
        assert refuses(InputError, pm.learner_for, pm.cut_out(table, []))
