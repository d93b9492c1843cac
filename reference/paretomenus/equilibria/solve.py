"""An exact Φ-equilibrium of greatest welfare, by one linear program.

Its variables are the probabilities μ of the pure profiles. What a deviation gains is linear in μ,
so `deviation_ceiling` can say that none gains.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial
from itertools import compress, pairwise, product
from math import inf, prod
from typing import NamedTuple, TypeAlias

import numpy as np

from paretomenus.deviations.base import TreeDeviations
from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.programs import deviation_ceiling
from paretomenus.deviations.swap import AllMaps
from paretomenus.equilibria.ruled_out import possible_profiles
from paretomenus.equilibria.size_limits import require_small
from paretomenus.equilibria.stopping import require_positive
from paretomenus.exact.linear import Vector, primitive
from paretomenus.exact.lp import Linear, LinearProgram, summed, weighted_sum
from paretomenus.exact.simplex import Mask
from paretomenus.games.extensive_form import AnyGame
from paretomenus.games.sequence_form import SequenceForm, sequence_form
from paretomenus.support.budget import Budget
from paretomenus.support.notebook import Displayed
from paretomenus.support.own_process import in_own_process
from paretomenus.support.progress import running_clock
from paretomenus.trees.arrays import Indices, Numbers
from paretomenus.trees.mixtures import pure_parts
from paretomenus.trees.problem import TreeProblem
from paretomenus.trees.programs import flow_variables, minimax_flows

MAX_COEFFICIENTS = 12_000_000
BRIEF_UP_TO = 250_000
"""A program with more coefficients is solved in a process that can be stopped."""
ROW_COST = 20
"""A constraint costs about as much as this many coefficients."""


class Recommendation(NamedTuple):
    """A pure profile of an equilibrium."""

    probability: Fraction
    strategies: tuple[Indices, ...]
    """These are the players' pure strategies, in sequence form."""


Distribution: TypeAlias = tuple[Recommendation, ...]


@dataclass(frozen=True, repr=False)
class Solved(Displayed):
    """The result of `solve`: an exact equilibrium, and each player's payoff in it.

    >>> solved = pm.solve(pm.read_game("kuhn"), "swap")
    >>> solved.payoffs
    (Fraction(-1, 18), Fraction(1, 18))
    """

    payoffs: Vector
    distribution: Distribution = field(compare=False)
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


def solve(game: AnyGame, deviations: str, time_limit: float | None = None) -> Solved:
    """The equilibrium against this set of deviations with the greatest sum of payoffs.

    Past `time_limit` seconds, it raises `OutOfTimeError`, which is a `TooLargeError`.

    >>> pm.solve(pm.read_game("chicken"), "swap").welfare
    Fraction(1, 1)
    """
    require_positive("time limit", time_limit)
    with Budget(time_limit or inf).enforced(), running_clock("solving exactly"):
        return _solve(game, deviations)


def _solve(game: AnyGame, deviations: str) -> Solved:
    form = sequence_form(game)
    covers = tuple(deviations_named(deviations, problem).covers for problem in form.problems)
    if len(form.players) == 2 and len(form.welfares) == 1 and _profiles(form) <= MAX_COEFFICIENTS:
        work, size = partial(_minimax, form), len(form.leaves)
    else:
        advice = "; `learn` finds an approximate equilibrium"
        count = partial(_coefficients, form)
        size = require_small(deviations, count, MAX_COEFFICIENTS, "coefficients", advice)
        work = partial(_best_equilibrium, form, deviations)
    return Solved(*(work() if size <= BRIEF_UP_TO else in_own_process(work)), covers, form)


def _profiles(form: SequenceForm) -> int:
    return prod(problem.count_pure_strategies() for problem in form.problems)


def _minimax(form: SequenceForm) -> tuple[Vector, Distribution]:
    """At constant sum all equilibria have one welfare, and minimax play is one for every Φ."""
    strategies = [_minimax_strategy(form, player) for player in (0, 1)]
    payoffs = tuple(
        x.dot(form.utilities(player, strategies)) for player, x in enumerate(strategies)
    )
    pairs = product(*map(pure_parts, form.problems, strategies))
    return payoffs, tuple(Recommendation(p * q, (x, y)) for (p, x), (q, y) in pairs)


def _minimax_strategy(form: SequenceForm, player: int) -> Numbers:
    program = LinearProgram()
    x = flow_variables(program, form.problems[player])
    others, starts, columns, weights = form.exact_payoffs[1 - player]
    met = np.array(x, object)[others[columns, 0] - form.starts[player]]
    utilities = [[weighted_sum(weights[a:b], met[a:b])] for a, b in pairwise(starts)]
    scale = max(map(abs, weights), default=1)
    return np.array(minimax_flows(program, x, form.problems[1 - player], utilities, scale)[0])


def _best_equilibrium(form: SequenceForm, deviations: str) -> tuple[Vector, Distribution]:
    shape = [problem.count_pure_strategies() for problem in form.problems]
    sets = [_binding(deviations, problem) for problem in form.problems]
    utilities, units = zip(*(_utilities(form, player) for player in range(len(shape))), strict=True)
    earned = list(map(_by_pure_strategy, form.problems, utilities))
    numbers = np.arange(prod(shape)).reshape(shape)
    seen = [np.moveaxis(numbers, player, 0).reshape(own, -1) for player, own in enumerate(shape)]
    is_correlated = all(map(_are_swaps, sets))
    possible = possible_profiles(earned, seen) if is_correlated else np.ones(numbers.size, bool)

    program, mu = LinearProgram(), np.full(numbers.size, None)
    mu[possible] = weights = program.variables(mass := int(possible.sum()))
    # Weights near 1 solve faster than probabilities. Each unit earns a bonus, so all are used.
    program.require(summed(weights) <= mass)
    payoffs = []
    for player, own in enumerate(sets):
        drawn, used = mu[seen[player]], possible[seen[player]]
        obeying = weighted_sum(earned[player][used], drawn[used])
        if _are_swaps(own):
            _require_no_swap_gains(program, drawn, used, earned[player])
        else:
            program.require(_most_by_deviating(program, own, drawn, utilities[player]) <= obeying)
        payoffs.append(form.units[player].origin + units[player] / mass * obeying)
    welfare = summed(payoffs)
    gains = [welfare.terms.get(index, 0) for index in range(mass)]
    bonus = (max(gains) - min(gains) or 1) - min(gains)
    solution = program.optimum(welfare + bonus * summed(weights))
    profiles = compress(product(*(problem.pure_strategies for problem in form.problems)), possible)
    chosen = zip(solution.values(weights), profiles, strict=True)
    return solution.values(payoffs), tuple(Recommendation(p / mass, x) for p, x in chosen if p)


def _are_swaps(deviations: TreeDeviations) -> bool:
    return isinstance(deviations, AllMaps) and len(deviations.problem.widths) == 1


def _binding(deviations: str, problem: TreeProblem) -> TreeDeviations:
    """With one decision, no trigger gains exactly when no swap does, and swaps take fewer rows."""
    one_decision = deviations == "trigger" and len(problem.widths) == 1
    return deviations_named("swap" if one_decision else deviations, problem)


def _coefficients(form: SequenceForm, deviations: str) -> int:
    """About how many there are in the program, and in the exact basis, which is dense."""
    sets, total = [_binding(deviations, problem) for problem in form.problems], 0
    for own, problem in zip(sets, form.problems, strict=True):
        longest = int(problem.best_response(np.ones(problem.size, int))[0])
        total += _profiles(form) * problem.size * longest**own.arity + ROW_COST * own.size
    if total > MAX_COEFFICIENTS:  # pragma: no cover (it is refused, and no DAG need be built)
        return total
    return total + 2 * sum(len(own.dag.widths) for own in sets) ** 2


def _utilities(form: SequenceForm, player: int) -> tuple[Numbers, Fraction]:
    """A row of utilities for each pure profile of the others, in whole units, and that unit."""
    origin = form.units[player].origin
    shifted = [p * (u - origin) for p, u in zip(form.chance, form.payoffs[player], strict=True)]
    *weights, one = primitive([*shifted, 1])
    others = [(i, p.pure_strategies) for i, p in enumerate(form.problems) if i != player]
    rows = np.zeros((prod(len(pure) for _, pure in others), form.problems[player].size), object)
    for leaf, weight in zip(form.leaves, weights, strict=True):
        reached: Indices = np.ones(1, np.int8)
        for other, pure in others:
            reached = np.outer(reached, pure[:, leaf[other]])
        rows[np.flatnonzero(reached), leaf[player]] += weight
    return rows, Fraction(1, one)


def _by_pure_strategy(problem: TreeProblem, utilities: Numbers) -> Numbers:
    """What each pure strategy earns against each pure profile of the others."""
    return np.array([utilities[:, pure == 1].sum(axis=1) for pure in problem.pure_strategies])


def _require_no_swap_gains(
    program: LinearProgram, mu: Numbers, used: Mask, earned: Numbers
) -> None:
    """A row for each swap needs no further variables, which suits the interior-point method."""
    for action, others in enumerate(used):
        leads, drawn = earned[action, others] - earned[:, others], mu[action, others].tolist()
        binding = leads[(leads < 0).any(axis=1)].tolist()
        program.require(*(weighted_sum(lead, drawn) >= 0 for lead in binding))


def _most_by_deviating(
    program: LinearProgram, deviations: TreeDeviations, mu: Numbers, utilities: Numbers
) -> Linear:
    """`mu[s, r]` is the probability of the player's pure strategy s with the others' profile r."""
    holders = cache(deviations.strategies_with)

    def utility(feature: int, sequence: int) -> Linear:
        paying = np.flatnonzero(utilities[:, sequence])
        drawn = mu[np.ix_(holders(feature), paying)]
        return weighted_sum(utilities[paying, sequence].tolist() * len(drawn), drawn.flat)

    return deviation_ceiling(program, deviations, utility, abs(utilities).max() or 1)
