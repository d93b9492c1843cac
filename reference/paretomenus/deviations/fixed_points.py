"""Fixed points of linear maps from Q to Q, and expected fixed points of any maps."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from paretomenus.exact.linear import Table
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.trees.arrays import Numbers, is_exact
from paretomenus.trees.mixtures import Mixture, uniform_mixture
from paretomenus.trees.problem import TreeProblem
from paretomenus.trees.programs import flow_variables

RESTART = 1e-6
RESIDUAL = 1e-12
REFINEMENTS = 8


def exact_fixed_point(problem: TreeProblem, matrix: Table[Fraction]) -> Numbers:
    """An x in Q with Mx = x, from that linear program. M must map Q into Q."""
    program = LinearProgram()
    x = flow_variables(program, problem)
    program.require(*(weighted_sum(row, x).equals(own) for row, own in zip(matrix, x, strict=True)))
    return np.array(program.optimum().values(x))


def linear_fixed_point(problem: TreeProblem, matrix: Numbers) -> Numbers:
    """A fixed point in floats, for an M ≥ 0 that maps Q into Q.

    Power iteration can cycle, but an average of iterates cannot.
    With δ = RESTART, the average y = δ Σ_k (1 − δ)^k M^k x lies in Q, solves one linear system,
    and has |My − y| ≤ δ/(1 − δ). Averaging again shrinks that about δ-fold, if M mixes at all.
    """
    from scipy.linalg import lu_factor, lu_solve

    system = (RESTART - 1) * matrix
    system.flat[:: problem.size + 1] += 1
    factors = lu_factor(system.T, overwrite_a=True, check_finite=False)
    x = problem.uniform()
    for _ in range(REFINEMENTS):
        x = lu_solve(factors, x, trans=1, check_finite=False)
        x = problem.flow(problem.local(x))  # Undo the rounding, and apply δ.
        if abs(matrix @ x - x).max() <= RESIDUAL:
            break
    return x


def expected_fixed_point(
    step: Callable[[Numbers], Numbers], start: Numbers, length: int
) -> Mixture:
    """The average of β(x_0) … β(x_{L−1}), where x_{l+1} = step(x_l) is E φ(x) under β(x_l).

    Its error E[φ(x) − x] telescopes to (x_L − x_0)/L. An iterate that is fixed is played alone.
    """
    orbit = [start]
    while len(orbit) < length:
        following = step(orbit[-1])
        if abs(following - orbit[-1]).max() <= (0 if is_exact(start) else RESIDUAL):
            return uniform_mixture(orbit[-1][np.newaxis])
        orbit.append(following)
    return uniform_mixture(np.array(orbit))
