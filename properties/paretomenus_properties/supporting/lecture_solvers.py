"""`solve` and `equilibrium_gaps`, held to the lecture's definition of an equilibrium."""

from fractions import Fraction
from itertools import cycle, islice, pairwise, product
from typing import Any
from unittest.mock import patch

import numpy as np

import paretomenus as pm
from paretomenus import Mixture, NormalFormGame, TreeProblem, sequence_form
from paretomenus.deviations.named import deviations_named
from paretomenus.equilibria import solve
from paretomenus.equilibria.gaps import nash_gap
from paretomenus.equilibria.ruled_out import possible_profiles
from paretomenus.games.extensive_form import AnyGame
from paretomenus.games.tree_examples import keen, opt_out
from paretomenus.statements.lecture_summary import HIERARCHY
from paretomenus.trees.arrays import Indices
from paretomenus.trees.mixtures import as_floats
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.joint_play import (
    average_joint,
    gaps_in_joint,
    greatest_welfare,
    payoff_tensor,
)
from paretomenus_properties.oracles.maps import cube, fractions
from paretomenus_properties.oracles.trees import accepts, agree
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, integers
from paretomenus_properties.strategies.related import related_games
from paretomenus_properties.strategies.tree_inputs import (
    NO_DECISION,
    any_flow,
    any_games,
    diagonals,
    game_on,
    in_a_row,
)

LOSS = [-9]
"""The utilities of a sequence that is bad in every state."""


def check_solved(game: AnyGame, name: str, time_limit: float | None = None) -> Fraction:
    form, solved = sequence_form(game), pm.solve(game, name, time_limit)
    tensors = np.array([payoff_tensor(form, player) for player in range(len(form.players))])
    joint, lists = fractions(0 * tensors[0]), [p.pure_strategies.tolist() for p in form.problems]
    for chance, profile in solved.distribution:
        assert chance > 0
        joint[*map(list.index, lists, map(list, profile))] += chance
    assert joint.sum() == 1 and max(gaps_in_joint(form, name, joint)) <= 0
    assert solved.payoffs == tuple((own * joint).sum() for own in tensors)
    assert solved.welfare == (
        sum(solved.payoffs) if np.ptp(sum(tensors)) == 0 else greatest_welfare(form, name)
    )
    assert solved.covers == tuple(deviations_named(name, p).covers for p in form.problems)
    assert solved.actions(solved.distribution[-1]) == [
        *map(TreeProblem.actions, form.problems, profile)
    ]
    return solved.welfare


@exact("phi-special-cases", share=0.02, supporting=True)
def solve_finds_an_equilibrium_of_the_greatest_welfare(draw: Draw) -> None:
    rng = generator(draw)
    games = [
        *any_games(rng),
        *islice(any_games(rng, constant_sum=True), 12),
        opt_out(),
        keen().as_game(),
    ]
    for game, name in in_turn(zip(games, cycle(rng.permutation(HIERARCHY).tolist()))):
        check_solved(game, name)
    for game, name in in_turn(zip(related_games(rng, (3, 3)), cycle(HIERARCHY[:2]))):
        check_solved(game, name)

    # The sum is 0 but for a hair, or with three players; a profile is hardly ever played;
    # the only equilibrium costs everybody much; the rivals differ only on whether to take a risk.
    own, third = integers(rng, (2, 4, 3), 9), integers(rng, (2, 2, 3, 2), 9)
    pennies, dilemma = fractions([[1, 0], [0, HAIR]]), fractions([[1, -3], [2, -2]]) / HAIR
    risk = fractions([[0, 9, 5], [9, 0, 5]])
    tables = [
        (0 * own[0], HAIR * own[1]),
        (*third, -third.sum(axis=0)),
        *((pennies, -k * pennies) for k in (1, 2)),
        (dilemma, dilemma.T),
        (risk, -(risk**3)),
    ]
    for table, name in in_turn(product(tables, HIERARCHY[:2])):
        check_solved(NormalFormGame.from_arrays(*table), name, time_limit=9999)
    with patch.multiple(solve, BRIEF_UP_TO=0, in_own_process=lambda work: work()):
        check_solved(NormalFormGame.from_arrays(*integers(rng, (2, 9, 12), 99)), "swap")
        check_solved(pm.read_game("kuhn"), "external")


def sensible_plans(problem: TreeProblem, utilities: dict[int, list[int]]) -> Indices:
    """One for each state. They avoid the sequences that always lose much."""
    pure, losing = problem.pure_strategies, [k for k, u in utilities.items() if u == LOSS]
    return pure[~pure[:, losing].any(axis=1)][: max(map(len, utilities.values()))]


def persuasion(problem: TreeProblem, utilities: dict[int, list[int]]) -> AnyGame:
    """Two players match pennies, which draws a state. It sets the utilities of a third's sequences.

    A fourth is paid so that the welfare is 1 just when the third plays plan s in each state s.
    """
    states = len(told := sensible_plans(problem, utilities))
    payoffs = np.zeros((4, states + 1, states + 1, problem.size, 1), int)
    for sequence, by_state in utilities.items():
        payoffs[2, 1:, :, sequence, 0] = np.c_[by_state]
    payoffs[3, 1:] = told[:, np.newaxis, :, np.newaxis] - payoffs[2, 1:]
    payoffs[0] = np.eye(states + 1)[..., np.newaxis, np.newaxis]
    payoffs[1] = -payoffs[0]
    if len(problem.widths) == 1:
        return NormalFormGame.from_arrays(*payoffs[:, 1:, 1:, 1:])
    return game_on([*[TreeProblem.simplex(states)] * 2, problem, NO_DECISION], payoffs)


def behind_a_way_out(
    problem: TreeProblem, utilities: dict[int, list[int]]
) -> tuple[TreeProblem, dict[int, list[int]]]:
    """The player first goes in, or stays out at a great loss."""
    parents = [0, *(parent + 2 if parent else 1 for parent in problem.parents.tolist())]
    moved = {sequence + 2: by_state for sequence, by_state in utilities.items()}
    return TreeProblem(parents, [2, *problem.widths.tolist()]), moved | {2: LOSS}


def check_gaps_separate(
    problem: TreeProblem, name: str, stronger: str, utilities: dict[int, list[int]]
) -> None:
    """Plan s is played in state s. A rival picks the state, at constant sum."""
    states = TreeProblem.simplex(count := len(told := sensible_plans(problem, utilities)))
    own = np.zeros((states.size, problem.size), int)
    for sequence, by_state in utilities.items():
        own[1:, sequence] = by_state
    entries = [(Fraction(1, count), xs) for xs in zip(states.pure_strategies, told, strict=True)]
    game = game_on([states, problem], np.array([7 - own, own]))
    gaps = [pm.equilibrium_gaps(game, each, entries)[1] for each in (name, stronger)]
    assert gaps[0] <= 0 < gaps[1]


@exact("phi-hierarchy", supporting=True)
def each_set_allows_an_equilibrium_that_the_next_forbids() -> None:
    """Three use a dominated plan. In the last three, the best bit depends on the parity."""
    unlike, bits = TreeProblem([0, 0], [2, 3]), cube(3).pure_strategies[:, 1::2].astype(int)
    tilted = (-1) ** bits.sum(axis=1) + 3 * bits.T
    separations = [
        (TreeProblem.simplex(3), "external", "trigger", {1: [2, 0, 1], 2: [0, 2, 0]}),
        (in_a_row(2), "trigger", "linear", {1: [0, 1, -1]}),
        (cube(2), "trigger", "linear", {1: [3, 1, -1, -3]}),
        (unlike, "linear", "swap", {1: [-1, -1, 1, -1], 3: [-1, 1, -1, -1], 5: LOSS}),
        (cube(3), "linear", "degree-2", {1: [3, -3, -1, 1]}),
        (cube(3), "degree-2", "swap", {1: [3, -3, -1, 1, -1, 1, 3, -3]}),
        (cube(3), "degree-2", "swap", dict(zip((1, 3, 5), tilted.tolist(), strict=True))),
    ]
    for problem, name, stronger, utilities in in_turn(separations):
        tree, moved = behind_a_way_out(problem, utilities)
        check_gaps_separate(tree, name, stronger, moved)
        game = persuasion(problem, utilities)
        assert pm.solve(game, name).welfare == 1
        if len(utilities[1]) < 8:  # With more states, the oracle's program is slow.
            assert check_solved(game, stronger) < 1
        if len(problem.widths) < 3:
            game = persuasion(tree, moved)
            assert pm.solve(game, name).welfare == 1 > pm.solve(game, stronger).welfare

    # Two players are enough. The first picks a state, and wants plan s to be played in state s.
    payoffs = np.zeros((2, 5, 5), int)
    payoffs[0, 1:] = np.c_[[9, 9, 3, 3]] * cube(2).pure_strategies
    payoffs[1, 1:, 1::2] = [[1, -3], [2, 2], [-2, 1], [0, -3]]
    game = game_on([TreeProblem.simplex(4), cube(2)], payoffs)
    welfares = [check_solved(game, name) for name in ("external", "trigger", "linear", "swap")]
    assert all(weaker > stronger for weaker, stronger in pairwise(welfares))


@exact("phi-regret-to-equilibrium", share=0.02, supporting=True)
def each_player_s_gap_in_any_distribution_is_that_of_its_definition(draw: Draw) -> None:
    rng = generator(draw)
    odds = fractions(["1/2", 0, 0, "1/6", "1/3"]) + HAIR * np.array([-1, 1, 0, 0, 0], object)
    for game, name in in_turn(zip(any_games(rng), 2 * HIERARCHY, strict=False)):
        form = sequence_form(game)
        profiles: list[list[Any]] = [[any_flow(rng, p) for p in form.problems] for _ in odds]
        profiles[0] = [
            Mixture(fractions([1, 2]) / 3, np.array(pair))
            for pair in zip(*profiles[:2], strict=True)
        ]
        profiles[-1] = profiles[-2]
        joint = sum(
            p * average_joint(form, [[x] for x in xs]) for p, xs in zip(odds, profiles, strict=True)
        )
        gaps, sizes = gaps_in_joint(form, name, joint), [float(scale) for _, scale in form.units]
        assert agree(pm.equilibrium_gaps(game, name, zip(odds, profiles, strict=True)), gaps)
        rounded = zip(map(float, odds), ([*map(as_floats, xs)] for xs in profiles), strict=True)
        for given in rounded, zip(map(float, odds), profiles, strict=True):
            assert all(map(agree, pm.equilibrium_gaps(game, name, given), map(float, gaps), sizes))
        gains = gaps_in_joint(form, "external", average_joint(form, [[x] for x in profiles[1]]))
        found = nash_gap(form, [x.astype(float) for x in profiles[1]])
        assert agree(found, float(sum(gains)), max(sizes))
        for entry in (1 - HAIR, profiles[1]), (1, profiles[1] * 2), (1, profiles[1][:-1]):
            assert not accepts(pm.equilibrium_gaps, game, name, [entry])

    for game, name in in_turn(zip(related_games(rng, (3, 3)), cycle(["swap", "swap", "external"]))):
        form = sequence_form(game)
        joint = fractions(np.diag([3, 2, 1])[rng.permutation(3)]) / 6
        pairs = product(*(problem.pure_strategies for problem in form.problems))
        listed = [entry for entry in zip(joint.flat, pairs, strict=True) if entry[0]]
        assert agree(pm.equilibrium_gaps(game, name, listed), gaps_in_joint(form, name, joint))

    # Entries with the same means may draw different plans, and so tell different things.
    own = np.zeros((2, 3, 5), int)
    own[1, 1:, 1::2] = [[2, 1], [-3, -1]]
    form = sequence_form(game := game_on([cube(1), cube(2)], own))
    profiles = [*map(list, product(fractions(cube(1).pure_strategies), diagonals()))][:3]
    joint = average_joint(form, list(zip(*profiles, strict=True)))
    for name in in_turn(HIERARCHY):
        found_gaps = pm.equilibrium_gaps(game, name, [("1/3", xs) for xs in profiles])
        assert agree(found_gaps, gaps_in_joint(form, name, joint))

    # Each profile is listed very often. A constant, however large, changes no gap.
    own, places = integers(rng, (2, 2, 2), 99), [*product(1.0 * cube(1).pure_strategies, repeat=2)]
    game, raised = (NormalFormGame.from_arrays(*own + shift) for shift in (0, 1 / HAIR))
    entries = [(1 / 1100, places[k // 275]) for k in range(1100)]
    gaps = gaps_in_joint(sequence_form(game), "swap", np.full((2, 2), 1 / 4))
    assert agree(pm.equilibrium_gaps(raised, "swap", entries), gaps, 99)


@exact("phi-special-cases", share=0.02, supporting=True)
def a_profile_is_ruled_out_just_when_a_harmless_swap_gains_there(draw: Draw) -> None:
    rng, prices = generator(draw), np.arange(14)
    undercutting = prices[:, None] * (1 + np.sign(prices - prices[:, None]))
    games = [np.array([kind(rng, (4, 3)), kind(rng, (3, 4)).T]) for kind in PAYOFFS.values()]
    for payoffs in in_turn(
        [
            *games,
            np.array([undercutting, undercutting.T]),
            rng.integers(-3, 3, (3, 3, 2, 2)),
            rng.integers(999, size=(2, 3, 99)),
        ]
    ):
        numbers = np.arange(payoffs[0].size).reshape(payoffs[0].shape)
        earned = [np.moveaxis(own, i, 0).reshape(own.shape[i], -1) for i, own in enumerate(payoffs)]
        seen = [np.moveaxis(numbers, i, 0).reshape(own.shape) for i, own in enumerate(earned)]
        possible, before = np.ones(numbers.size, bool), None
        while before != (before := possible.tolist()):
            for own, cells in zip(earned, seen, strict=True):
                for told, gains in ((told, own - u) for told, u in zip(cells, own, strict=True)):
                    possible[told[(gains[(gains[:, possible[told]] >= 0).all(1)] > 0).any(0)]] = (
                        False
                    )
        assert possible_profiles([*map(fractions, earned)], seen).tolist() == before
