"""The zero-sum value and the Stackelberg value."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from paretomenus.exact.linear import (
    Matrix,
    Table,
    Vector,
    flatten,
    primitive,
    reshape,
    total,
    transpose,
)
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.games.extensive_form import AnyGame, as_game
from paretomenus.games.game import Game, PayoffsLike, Spaces
from paretomenus.games.profiles import product
from paretomenus.games.regions import best_commitment
from paretomenus.games.replies import against_reply, best_replies, by_reply
from paretomenus.support.notebook import Displayed
from paretomenus.trees.programs import minimax_flows, strategy_variables
from paretomenus.trees.strategies import continuation_values


@dataclass(frozen=True)
class ZeroSum:
    """U_ZS, with a strategy x that holds the learner to it and a strategy y that secures it.

    >>> saddle = pm.zero_sum(pm.Game([[2, 0], [0, 1]]))
    >>> saddle.y
    (Fraction(1, 3), Fraction(2, 3))
    """

    value: Fraction
    x: Vector
    y: Vector


@dataclass(frozen=True)
class Outcome(Displayed):
    """The profile that the optimizer picks, and what each player gets there.

    >>> outcome = pm.no_regret_menu(pm.read_game("chicken")).value()
    >>> outcome.optimizer, outcome.learner
    (Fraction(1, 1), Fraction(0, 1))
    """

    optimizer: Fraction
    learner: Fraction
    profile: Matrix
    complete: bool = True
    """False if the optimizer chose from only an inner bound of the menu."""
    game: Game | None = field(default=None, compare=False, repr=False)
    """The game, by whose names the actions are shown."""

    @classmethod
    def at(cls, profile: Matrix, game: Game, u: Matrix, complete: bool = True) -> "Outcome":
        played = [(i, j) for i, row in enumerate(profile) for j, weight in enumerate(row) if weight]
        optimizer, learner = (
            total(profile[i][j] * payoffs[i][j] for i, j in played) for payoffs in (u, game.learner)
        )
        return cls(optimizer, learner, profile, complete, game)


def minimax(u: Table[Fraction], spaces: Spaces) -> ZeroSum:
    """The least over x of the greatest over y of u(x, y)."""
    program, learner = LinearProgram(), spaces[1]
    x = strategy_variables(program, spaces[0])
    *entries, unit = primitive([*flatten(u), 1])
    paid = dict(zip(learner.terminals, transpose(reshape(entries, learner.size)), strict=True))
    utilities = [
        [weighted_sum(paid[s], x)] if s in paid else [] for s in range(learner.problem.size)
    ]
    scale = max(map(abs, entries)) or 1
    best_x, flow = minimax_flows(program, x, learner.problem, utilities, scale)
    *weights, x_unit = primitive([*best_x, 1])
    y = tuple(flow[sequence] for sequence in learner.terminals)
    payoffs = np.array(weights, object) @ np.array(entries, object).reshape(len(x), -1)
    return ZeroSum(Fraction(continuation_values(learner, payoffs)[0], unit * x_unit), best_x, y)


def zero_sum(game: AnyGame) -> ZeroSum:
    """Find U_ZS, which is what the learner gets from an optimizer who only wants to hurt it.

    >>> pm.zero_sum(pm.Game([[2, 0], [0, 1]])).value
    Fraction(2, 3)
    """
    game = as_game(game)
    return minimax(game.learner, game.spaces)


def stackelberg_profile(game: Game, objectives: Sequence[Matrix]) -> Matrix:
    """The x ⊗ y with y a pure best response to x that maximises the objectives in turn."""
    if game.is_normal_form and _only_hurt(game.learner, objectives):
        x = zero_sum(game).x  # Every action that it mixes would tie, and need a program of its own.
        return product(x, list(map(Fraction, next(best_replies(game, x)))))
    u, *goals = (by_reply(game, matrix) for matrix in (game.learner, *objectives))
    x, j = best_commitment(u, goals, game.spaces[0])
    return against_reply(game, x, j)


def _only_hurt(u: Matrix, objectives: Sequence[Matrix]) -> bool:
    """Whether each objective is a constant plus a multiple of u, and the first one opposes u."""
    own = flatten(u)
    other = next((cell for cell, entry in enumerate(own) if entry != own[0]), 0)
    for position, goal in enumerate(map(flatten, objectives)):
        slope = other and (goal[other] - goal[0]) / Fraction(own[other] - own[0])
        constant = goal[0] - slope * own[0]
        if (not position and slope >= 0) or any(
            gain != constant + slope * entry for gain, entry in zip(goal, own, strict=True)
        ):
            return False
    return True


def stackelberg(game: AnyGame, u_optimizer: "PayoffsLike | None" = None) -> Outcome:
    """The optimizer's best commitment.

    Among its best responses the learner plays the one that the optimizer prefers. Among the
    optimizer's best commitments the one best for the learner is chosen.

    >>> pm.stackelberg(pm.read_game("contract")).optimizer
    Fraction(1, 3)
    """
    game = as_game(game)
    u = game.optimizer_payoffs(u_optimizer)
    return Outcome.at(stackelberg_profile(game, [u, game.learner]), game, u)
