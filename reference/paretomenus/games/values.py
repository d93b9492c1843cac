"""The zero-sum value and the Stackelberg value."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from paretomenus.exact.linear import Matrix, Table, Vector, rescaled, transpose, unit
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.exact.numbers import MatrixLike
from paretomenus.games.game import Game
from paretomenus.games.profiles import action_payoffs, payoff, product
from paretomenus.games.regions import best_commitment


@dataclass(frozen=True)
class ZeroSum:
    """U_ZS, with a strategy x that holds the learner to it and a strategy y that secures it."""

    value: Fraction
    x: Vector
    y: Vector


@dataclass(frozen=True)
class Outcome:
    """The profile that the optimizer picks, and what each player gets there."""

    optimizer: Fraction
    learner: Fraction
    profile: Matrix
    complete: bool = True
    """False if the optimizer chose from only an inner bound of the menu."""

    @classmethod
    def at(cls, profile: Matrix, game: Game, u: Matrix, complete: bool = True) -> "Outcome":
        return cls(payoff(u, profile), payoff(game.learner, profile), profile, complete)


def minimax(u: Table[Fraction]) -> ZeroSum:
    """min over x of max over y of u(x, y)."""
    program = LinearProgram()
    x = program.distribution(len(u))
    [ceiling] = program.variables(1, free=True)
    program.require(*(weighted_sum(column, x) <= ceiling for column in transpose(rescaled(u))))
    solution = program.optimum(-ceiling)
    best_x = solution.values(x)
    return ZeroSum(max(action_payoffs(u, best_x)), best_x, y=solution.multipliers[1:])


def zero_sum(game: Game) -> ZeroSum:
    """U_ZS: what the learner gets from an optimizer who only wants to hurt it."""
    return minimax(game.learner)


def stackelberg_profile(game: Game, objectives: Sequence[Matrix]) -> Matrix:
    """The x ⊗ j with j in BR_L(x) that maximises the objectives in turn."""
    x, j = best_commitment(game.learner, objectives)
    return product(x, unit(game.n, j))


def stackelberg(game: Game, u_optimizer: MatrixLike | None = None) -> Outcome:
    """The optimizer's best commitment.

    Among its best responses the learner plays the one that the optimizer prefers. Among the
    optimizer's best commitments the one best for the learner is chosen.
    """
    u = game.optimizer_payoffs(u_optimizer)
    return Outcome.at(stackelberg_profile(game, [u, game.learner]), game, u)
