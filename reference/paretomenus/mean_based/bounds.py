"""Exact upper bounds on what M_MB pays the optimizer, each with its certificate."""

from collections.abc import Sequence
from fractions import Fraction

from paretomenus.exact.linear import Matrix, Vector, dot, transpose
from paretomenus.exact.lp import LinearProgram, summed, weighted_sum
from paretomenus.games.game import Game
from paretomenus.mean_based.certificates import (
    PotentialCertificate,
    RegretCertificate,
    lifted_points,
    unpriced_moves,
)
from paretomenus.mean_based.flows import Flow, exact_potential
from paretomenus.mean_based.walls import Mesh
from paretomenus.support.budget import Budget

MAX_EXACT_SPLITS = 30


def regret_bound(game: Game, u: Matrix) -> RegretCertificate:
    """The most that M_NR pays. It is cheap at any size, and often loose."""
    program = LinearProgram()
    weights = program.variables(game.n)
    bound, mass, *baselines = program.variables(2 + game.m, free=True)
    program.require(mass.equals(summed(weights)))
    for own, learners, baseline in zip(u, game.learner, baselines, strict=True):
        program.require(baseline.equals(weighted_sum(learners, weights)))
        program.require(
            *(a + b * mass - baseline <= bound for a, b in zip(own, learners, strict=True))
        )
    solution = program.optimum(-bound)
    return RegretCertificate(solution[bound], solution.values(weights))


def flow_bound(u: Matrix, flow: Flow, budget: Budget) -> PotentialCertificate | None:
    """The bound that a flow suggests. On whole walls it is the *first upper bound*.

    After many splits the exact potential has very long numbers, so a rounded one stands in.
    """
    exact = exact_potential(flow, u) if len(flow.mesh.splits or ()) <= MAX_EXACT_SPLITS else None
    rounded = [Fraction(round(value * 10**12), 10**12) for value in flow.potential]
    return mesh_bound(u, flow.mesh, exact or rounded, budget)


def mesh_bound(
    u: Matrix, mesh: Mesh, guess: Sequence[Fraction], budget: Budget
) -> PotentialCertificate | None:
    """Price every move under a guessed potential, raising it by what the worst move falls short.

    The result is None if the guess is not linear on each piece, or if the budget ends first.
    """
    shortfall = Fraction(0)
    prices: list[list[Vector]] = [[] for _ in mesh.pieces]
    for action, earns in enumerate(transpose(u)):
        starts = (dot(earns, mesh.points[v]) - guess[v] for v in mesh.members[action])
        shortfall = max([shortfall, *starts])
        lifted = lifted_points(mesh, guess, action)
        for source, target in unpriced_moves(mesh, guess, action, prices[action]):
            program = LinearProgram()
            price = program.variables(len(u), free=True)
            [short] = program.variables(1)
            program.require(*(p + short >= a for p, a in zip(price, earns, strict=True)))
            program.require(*(weighted_sum(lifted[v], [*price, 1]) >= 0 for v in source))
            program.require(*(weighted_sum(lifted[v], [*price, 1]) <= 0 for v in target))
            if budget.spent or (solution := program.maximize(-short)) is None:
                return None
            prices[action].append(solution.values(price))
            shortfall = max(shortfall, solution[short])
    unraised = PotentialCertificate(
        max(guess), mesh.splits, tuple(guess), tuple(map(tuple, prices))
    )
    return unraised.in_units(shortfall, Fraction(1))
