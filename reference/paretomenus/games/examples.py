"""The games that the paper names."""

from collections.abc import Sequence
from fractions import Fraction

from paretomenus.exact.linear import Matrix, combine_matrices, reshape
from paretomenus.games.game import Game

CONTRACT = Game([[0, "-1/6", "-1/2"], [0, "1/3", "1/2"]], rows="NY", columns="ABC")
"""Game (4), transposed so that the learner picks the column."""

ROCK_PAPER_SCISSORS = Game(
    learner=[[0, 1, -1], [-1, 0, 1], [1, -1, 0]],
    optimizer=[[0, -1, 1], [1, 0, -1], [-1, 1, 0]],
    rows=["Rock", "Paper", "Scissors"],
    columns=["Rock", "Paper", "Scissors"],
)

MAX_PERTURBATION = Fraction(1, 100)


def perturbed_payoffs(epsilons: Sequence[Fraction]) -> Matrix:
    """Family (5): ε₁ … ε₆ lie in [0, 1/100], with ε₁ > ε₂, in the order NA, YA, NB, YB, NC, YC."""
    shifts = tuple(zip(*reshape(epsilons, 2), strict=True))
    return combine_matrices([Fraction(1)] * 2, [CONTRACT.learner, shifts])


def perturbed_contract(epsilons: Sequence[Fraction]) -> Game:
    """The game of family (5) with these six ε."""
    return Game(perturbed_payoffs(epsilons), rows=CONTRACT.rows, columns=CONTRACT.columns)
