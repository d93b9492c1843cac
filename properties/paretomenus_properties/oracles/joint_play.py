"""Games as tensors, with an axis of pure strategies for each player."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from paretomenus.exact.lp import Linear, LinearProgram, weighted_sum
from paretomenus.games.sequence_form import SequenceForm
from paretomenus.trees.arrays import Indices, Numbers
from paretomenus.trees.mixtures import Play
from paretomenus_properties.oracles.maps import gains_from_rewards, probabilities
from paretomenus_properties.oracles.trees import Greatest, regret_by_definition


def payoff_tensor(form: SequenceForm, player: int) -> Numbers:
    """The player's payoff in each pure profile."""
    pure = [problem.pure_strategies for problem in form.problems]
    tensor = np.zeros(list(map(len, pure)), object)
    for leaf, chance, payoff in zip(form.leaves, form.chance, form.payoffs[player], strict=True):
        reaching = (np.flatnonzero(own[:, last]) for own, last in zip(pure, leaf, strict=True))
        tensor[np.ix_(*reaching)] += chance * payoff
    return tensor


def average_joint(form: SequenceForm, plays: Sequence[Sequence[Play]]) -> Numbers:
    """The average of the rounds' product distributions, from each player's list of plays."""
    rounds = zip(*map(probabilities, form.problems, plays), strict=True)
    return np.asarray(np.mean([reduce(np.multiply.outer, played) for played in rounds], axis=0))


def gains_in_joint(payoffs: Numbers, joint: Numbers, player: int) -> Numbers:
    """Entry (s, r) is what the player gains by playing r whenever told s."""
    count = joint.shape[player]
    told, earned = (np.moveaxis(each, player, 0).reshape(count, -1) for each in (joint, payoffs))
    return gains_from_rewards(told @ earned.T)


def best_welfare(payoffs: Numbers, maps: Sequence[Indices]) -> Fraction:
    """The greatest sum of payoffs in a distribution where no player gains by a listed map."""
    program = LinearProgram()
    mu = program.distribution(payoffs[0].size)
    for player, (own, listed) in enumerate(zip(payoffs, maps, strict=True)):
        gains = (own.take(values, player) - own for values in listed)
        program.require(*(weighted_sum(gain.flat, mu) <= 0 for gain in gains))
    return program.optimum(weighted_sum(payoffs.sum(axis=0).flat, mu)).objective


def utility_table(form: SequenceForm, player: int) -> Numbers:
    """What each of the player's sequences earns: a row for each pure profile of the others."""
    others = [i for i in range(len(form.players)) if i != player]
    profiles = list(product(*(form.problems[i].pure_strategies.tolist() for i in others)))
    table = np.full((len(profiles), form.problems[player].size), Fraction(0))
    for leaf, p, u in zip(form.leaves.tolist(), form.chance, form.payoffs[player], strict=True):
        reached = [all(x[leaf[i]] for i, x in zip(others, xs, strict=True)) for xs in profiles]
        table[reached, leaf[player]] += p * u
    return table


def gaps_in_joint(form: SequenceForm, name: str, joint: Any, greatest: Greatest = max) -> list[Any]:
    """What each player gains by their best deviation of this kind."""
    gaps = []
    for player, problem in enumerate(form.problems):
        table = utility_table(form, player).astype(joint.dtype)
        size = abs(table).max() or 1  # A linear program is fastest with coefficients near 1.
        told = np.moveaxis(joint, player, 0).reshape(-1, len(table)) @ (table / size)
        gaps.append(
            size * regret_by_definition(problem, name, problem.pure_strategies, told, greatest)
        )
    return gaps


def greatest_welfare(form: SequenceForm, name: str) -> Fraction:
    """The greatest sum of payoffs in a distribution where no player gains by these deviations."""
    program, players = LinearProgram(), range(len(form.players))
    welfare = np.sum([payoff_tensor(form, player) for player in players], axis=0)
    mu = program.distribution(welfare.size)

    def above(candidates: list[Linear]) -> Linear:
        [ceiling] = program.variables(1, free=True)
        program.require(*(ceiling >= each for each in candidates))
        return ceiling

    gaps = gaps_in_joint(form, name, np.array(mu).reshape(welfare.shape), above)
    program.require(*(gap <= 0 for gap in gaps))
    return program.optimum(weighted_sum(welfare.flat, mu)).objective
