"""An exact Φ-equilibrium of greatest welfare, by one linear program.

Its variables are the probabilities μ of the pure profiles. What a deviation gains is linear in μ,
and the best deviation is a best response on a DAG. So "no deviation gains" is that recursion with
≥ in place of max: a value for each point, and a constraint for each option.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from paretomenus.deviations.base import TreeDeviations
from paretomenus.deviations.named import deviations_named
from paretomenus.equilibria.reach import require_small
from paretomenus.exact.linear import Vector, primitive
from paretomenus.exact.lp import Linear, LinearProgram, summed, weighted_sum
from paretomenus.trees.arrays import Indices, Numbers
from paretomenus.trees.sequence_form import AnyGame, SequenceForm, sequence_form

MAX_COEFFICIENTS = 10_000_000
ROW_COST = 100
"""A constraint costs about as much as this many coefficients."""


class Recommendation(NamedTuple):
    """A pure profile of an equilibrium."""

    probability: Fraction
    strategies: tuple[Indices, ...]
    """Each player's, in sequence form."""


@dataclass(frozen=True, repr=False)
class Solved:
    payoffs: Vector
    distribution: tuple[Recommendation, ...] = field(compare=False)
    """The profiles of positive probability, as `equilibrium_gaps` takes them."""
    covers: tuple[str, ...]
    """Each player's deviations, in words."""
    form: SequenceForm = field(compare=False)

    @property
    def welfare(self) -> Fraction:
        return sum(self.payoffs, Fraction(0))

    def actions(self, recommendation: Recommendation) -> list[tuple[int | None, ...]]:
        """For each player, the action at each information set: None where they never get to it."""
        pairs = zip(self.form.problems, recommendation.strategies, strict=True)
        return [problem.actions(strategy) for problem, strategy in pairs]

    def __repr__(self) -> str:
        payoffs = ", ".join(map(str, self.payoffs))
        return f"<Solved: payoffs {payoffs} from {len(self.distribution)} profiles>"


def solve(game: AnyGame, deviations: str) -> Solved:
    """The equilibrium against this set of deviations with the greatest sum of payoffs."""
    form = sequence_form(game)
    advice = "; `learn` finds an approximate equilibrium"
    size = partial(_coefficients, form)
    require_small(deviations, size, MAX_COEFFICIENTS, "coefficients", advice)
    sets = [deviations_named(deviations, problem) for problem in form.problems]
    pure = [problem.pure_strategies for problem in form.problems]

    program = LinearProgram()
    mu = program.distribution(prod(map(len, pure)))
    by_profile = np.array(mu, object).reshape([len(own) for own in pure])
    payoffs = []
    for player, own in enumerate(sets):
        by_own_strategy = np.moveaxis(by_profile, player, 0).reshape(len(pure[player]), -1)
        utilities, unit = _utilities(form, player)
        obeying = _no_gain(program, own, by_own_strategy, utilities)
        payoffs.append(form.units[player].origin + unit * obeying)
    solution = program.optimum(summed(payoffs))

    distribution = tuple(
        Recommendation(probability, strategies)
        for probability, strategies in zip(solution.values(mu), product(*pure), strict=True)
        if probability
    )
    return Solved(solution.values(payoffs), distribution, tuple(s.covers for s in sets), form)


def _coefficients(form: SequenceForm, deviations: str) -> int:
    """About how many the program has, found without listing anything."""
    profiles = prod(problem.count_pure_strategies() for problem in form.problems)
    total = 0
    for problem in form.problems:
        own = deviations_named(deviations, problem)
        longest = problem.best_response(np.ones(problem.size, object))[0]
        total += profiles * problem.size * longest**own.arity + ROW_COST * own.size
    return total


def _utilities(form: SequenceForm, player: int) -> tuple[Numbers, Fraction]:
    """A row of integer utilities for each pure profile of the others, and their unit."""
    origin = form.units[player].origin
    shifted = [p * (u - origin) for p, u in zip(form.chance, form.payoffs[player], strict=True)]
    *weights, one = primitive([*shifted, 1])
    others = [(i, p.pure_strategies) for i, p in enumerate(form.problems) if i != player]
    rows = np.zeros((prod(len(pure) for _, pure in others), form.problems[player].size), object)
    for leaf, weight in zip(form.leaves, weights, strict=True):
        reached = reduce(np.outer, (pure[:, leaf[i]] for i, pure in others), np.ones(1, np.int8))
        rows[np.flatnonzero(reached), leaf[player]] += weight
    return rows, Fraction(1, one)


def _no_gain(
    program: LinearProgram, deviations: TreeDeviations, mu: Numbers, utilities: Numbers
) -> Linear:
    """Require that no deviation earns more than obeying does, and return what that earns.

    `mu[s, r]` is the probability of the player's pure strategy s with the others' profile r.
    """
    dag, holders = deviations.dag, cache(deviations.strategies_with)
    scale = abs(utilities).max() or 1  # So that all coefficients are of like size.
    worth: list[list[Linear]] = [[] for _ in range(dag.size)]
    for option, sequence, feature, sign in zip(
        *(t.tolist() for t in deviations.terms), strict=True
    ):
        paying = np.flatnonzero(utilities[:, sequence])
        drawn = mu[np.ix_(holders(feature), paying)]
        weights = (sign * utilities[paying, sequence]).tolist() * len(drawn)
        worth[option].append(weighted_sum(weights, drawn.flat))
    values = [scale * value for value in program.variables(len(dag.widths), free=True)]
    for point, value in enumerate(values):
        for option in dag.leading_to(point):
            worth[option].append(value)
    for point, value in enumerate(values):
        program.require(*(summed(worth[option]) <= value for option in dag.options(point)))
    rewards = [utilities[:, pure == 1].sum(axis=1) for pure in deviations.problem.pure_strategies]
    obeying = weighted_sum(np.concatenate(rewards), mu.flat)
    program.require(summed(worth[0]) <= obeying)
    return obeying
