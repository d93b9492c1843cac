"""Nash equilibria of two-player constant-sum games, by the CFR family.

The players update in turn, and their strategies are averaged with the weight t^γ on round t.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from time import perf_counter
from typing import Any

import numpy as np

from paretomenus.equilibria.gaps import nash_gap
from paretomenus.equilibria.stopping import Goal, Run
from paretomenus.exact.spelling import readable
from paretomenus.games.extensive_form import AnyGame
from paretomenus.games.game import Game
from paretomenus.games.sequence_form import (
    PointNames,
    SequenceForm,
    sequence_form,
    write_utilities,
)
from paretomenus.kernels.compiler import compilable, compiled
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import AssumptionError, InputError
from paretomenus.trees.cfr import VARIANTS, Variant, cfr_step
from paretomenus.trees.dag import push_flow

AVERAGING = {"cfr": 0.0, "cfr+": 1.0, "discounted": 2.0, "predictive": 4.0}
"""Each variant's γ."""
LARGE_TREE = 100
"""Past this many information sets, as in Leduc poker, discounting tends to beat predicting."""
ROUNDING = Fraction(2, 10**14)
"""Relative to the largest payoff, for the 15 digits that a spreadsheet keeps of a float."""
NEGLIGIBLE = Fraction(1, 10**6)

_push_flow = compilable(push_flow.function)
_write_utilities = compilable(write_utilities.function)


@dataclass(frozen=True, repr=False)
class Nash(Run):
    """The result of `nash`. Its `gap` is the sum of what the two players gain by best responses.

    >>> run = pm.nash(pm.Game([[2, 0], [0, 1]]), gap=1e-6)
    >>> np.round(run.behaviour[1], 3)
    array([[0.333, 0.667]])
    """

    algorithm: str
    strategies: tuple[Floats, ...] = field(compare=False)
    """The average strategies, in sequence form."""
    behaviour: tuple[list[list[float]], ...]
    """The same, as the probabilities of the actions at each of a player's information sets."""
    names: tuple[PointNames, ...]


def nash(
    game: AnyGame,
    rounds: int | None = None,
    gap: float | None = None,
    time_limit: float | None = None,
    algorithm: str | None = None,
) -> Nash:
    """Find a Nash equilibrium of a two-player constant-sum game, by a variant of CFR.

    It stops at the first of `rounds`, `gap` and `time_limit`, which is in seconds. A `Game` without
    the optimizer's payoffs is taken as zero-sum.

    >>> round(pm.nash(pm.read_game("kuhn"), gap=1e-6).payoffs[0], 4)
    -0.0556
    """
    goal, form = Goal(rounds, gap, time_limit), sequence_form(with_opponent(game))
    large = any(len(problem.widths) > LARGE_TREE for problem in form.problems)
    algorithm = algorithm or ("discounted" if large else "predictive")
    if algorithm not in VARIANTS:
        raise InputError(f"algorithm: {algorithm!r} is none of {', '.join(VARIANTS)}")
    _require_constant_sum(form)
    goal.require_within_reach(form, len(form.leaves) + int(form.starts[-1]))
    play = _Alternation(form, VARIANTS[algorithm], AVERAGING[algorithm])
    checkpoints, stopped_by = goal.pursue(play.until, lambda: nash_gap(form, play.averages))
    strategies = play.averages
    rewards = (float(form.reward_vector(i, strategies) @ x) for i, x in enumerate(strategies))
    behaviour = tuple(p.behaviour(x) for p, x in zip(form.problems, strategies, strict=True))
    payoffs = form.in_game_units(rewards)
    return Nash(
        checkpoints,
        stopped_by,
        form.players,
        payoffs,
        play.seconds,
        algorithm,
        strategies,
        behaviour,
        form.names,
    )


def with_opponent(game: AnyGame) -> AnyGame:
    return game.as_zero_sum() if isinstance(game, Game) and game.optimizer is None else game


def _require_constant_sum(form: SequenceForm) -> None:
    advice = "`learn` and `solve` take any game"
    if len(form.players) != 2:
        raise AssumptionError(f"this needs two players, not {len(form.players)}; {advice}")
    low, high = min(form.welfares), max(form.welfares)
    if low < high and high - low > _rounding(form):
        raise AssumptionError(
            f"this needs a constant-sum game, but the payoffs sum to {readable(low)} in one "
            f"play and to {readable(high - low)} more in another; {advice}"
        )


def _rounding(form: SequenceForm) -> Fraction:
    """How far floats can have moved a sum. It is never enough to matter to a player."""
    size = max(abs(payoff) for own in form.payoffs for payoff in own)
    stakes = min(max(own) - min(own) for own in form.payoffs)
    return min(size * ROUNDING, stakes * NEGLIGIBLE)


class _Alternation:
    def __init__(self, form: SequenceForm, variant: Variant, gamma: float) -> None:
        self.rounds, self.seconds = 0, 0.0
        profile = np.concatenate([problem.uniform() for problem in form.problems])
        self._totals = [np.zeros(problem.size) for problem in form.problems]
        players = tuple(
            (problem.arrays, tuple(rewards), np.zeros(problem.size), problem.local(x), x, total)
            for problem, rewards, x, total in zip(
                form.problems,
                form.rewards,
                np.split(profile, form.starts[1:-1]),
                self._totals,
                strict=True,
            )
        )
        self._arguments = players, profile, *variant, gamma
        self.until(0)  # Compiling is no part of `seconds`.
        self.seconds = 0.0

    def until(self, rounds: int) -> None:
        began = perf_counter()
        compiled(_alternate)(*self._arguments, self.rounds, rounds)
        self.seconds += perf_counter() - began
        self.rounds = rounds

    @property
    def averages(self) -> tuple[Floats, ...]:
        return tuple(total / total[0] for total in self._totals)


@compilable
def _alternate(
    players: Any,
    profile: Floats,
    alpha: float,
    beta: float,
    predictive: bool,
    gamma: float,
    done: int,
    rounds: int,
) -> None:
    """Each player's `x` is their part of `profile`."""
    for t in range(done + 1, rounds + 1):
        weight = float(t) ** gamma
        for (first, inlets, sources), rewards, regrets, local, x, total in players:
            (others, starts, columns, weights), values = rewards, np.empty(len(x))
            _write_utilities(others, starts, columns, weights, profile, values)
            cfr_step(first, inlets, sources, regrets, local, values, alpha, beta, predictive, t)
            _push_flow(first, inlets, sources, local, x)
            for sequence in range(len(x)):
                total[sequence] += weight * x[sequence]
