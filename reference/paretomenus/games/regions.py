"""Best-response regions: for each action j, the optimizer's strategies x with j in BR_L(x).

All regions are faces of one polyhedron, {(x, v) : v ≥ u_L(x, j) for every j}. Region j is the face
on which the j-th inequality is tight.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import fmpz_mat

from paretomenus.exact.cones import MAX_RAYS, extreme_rays
from paretomenus.exact.highs import Floats, float_program
from paretomenus.exact.linear import Matrix, Vector, dot, flatten, primitive
from paretomenus.exact.lp import LinearProgram, weighted_sum
from paretomenus.exact.simplex import Integers
from paretomenus.support.progress import progress

PENALTY = 2**10
PRECISION = 2**40


def integer_payoffs(u: Matrix) -> Integers:
    """The least positive multiple of u in integers. It has the same best responses."""
    return np.array(primitive(flatten(u)), object).reshape(len(u), -1)


def region_corners(u_learner: Matrix, limit: int = MAX_RAYS) -> list[Integers]:
    """For each action, the vertices of its region, as rows of integer weights."""
    u = integer_payoffs(u_learner)
    m, n = u.shape
    positive = u - u.min() + 1  # Now v > 0, and the polyhedron's cone lies in the orthant.
    rays = extreme_rays(m + 1, [[*-column, 1] for column in positive.T], limit)
    return [
        rays.vectors[[bool(tight >> (m + 1 + j) & 1) for tight in rays.tight], :m] for j in range(n)
    ]


def best_in_region(u: Integers, j: int, objectives: Sequence[Vector]) -> Vector | None:
    """The x in region j that maximises the objectives in turn, or None if the region is empty."""
    program = LinearProgram()
    x = program.distribution(len(u))
    program.require(*(weighted_sum(lead, x) >= 0 for lead in (u[:, [j]] - u).T.tolist()))
    solution = program.maximize(*(weighted_sum(objective, x) for objective in objectives))
    return None if solution is None else solution.values(x)


def best_commitment(u_learner: Matrix, objectives: Sequence[Matrix]) -> tuple[Vector, int]:
    """The x and j in BR_L(x) that maximise the objectives in turn.

    There is one small LP for each action, but only those that might win are solved exactly.
    """
    u, goals = integer_payoffs(u_learner), [integer_payoffs(each) for each in objectives]
    ceilings = _ceilings(u, goals[0])
    found: list[tuple[list[Fraction], Vector, int]] = []
    for j in sorted(range(len(ceilings)), key=lambda j: -ceilings[j]):
        if found and ceilings[j] < max(found)[0][0]:
            break
        columns = [goal[:, j].tolist() for goal in goals]
        if (x := best_in_region(u, j, columns)) is not None:
            found.append(([dot(column, x) for column in columns], x, j))
    _, x, j = max(found)
    return x, j


def _ceilings(u: Integers, goal: Integers) -> list[Fraction]:
    """For each action, an exact upper bound on `goal` in its region.

    In region j every lead u(x, j) − u(x, k) is non-negative. So, whatever prices p ≥ 0 floats
    propose, goal(x, j) ≤ max over i of goal(i, j) + Σ p[j, k] · (u(i, j) − u(i, k)).
    """
    u_scale, goal_scale = abs(u).max() or 1, abs(goal).max() or 1
    proposed = _prices((u / u_scale).astype(float), (goal / goal_scale).astype(float))
    prices = np.rint(proposed.clip(0, PENALTY) * PRECISION).astype(np.int64).astype(object)
    leads = u * prices.sum(axis=1) - np.array(
        (fmpz_mat(u.tolist()) * fmpz_mat(prices.T.tolist())).tolist()
    )
    scaled = goal * (u_scale * PRECISION) + leads * goal_scale
    return [Fraction(int(top), u_scale * PRECISION) for top in scaled.max(axis=0)]


def _prices(u: Floats, goal: Floats) -> Floats:
    """Dual solutions of "maximise goal(x, j) − PENALTY · (v − u(x, j))" over the polyhedron."""
    m, n = u.shape
    matrix = np.block([[u.T, -np.ones((n, 1))], [np.ones(m), 0]])
    highs = float_program(
        cost=np.zeros(m + 1),
        bounds=(np.append(np.zeros(m), -np.inf), np.full(m + 1, np.inf)),
        places=matrix.nonzero(),
        entries=matrix[matrix != 0],
        row_bounds=(np.append(np.full(n, -np.inf), 1), np.append(np.zeros(n), 1)),
    )
    highs.setOptionValue("simplex_strategy", 4)  # Primal: only the objective changes.
    prices = np.zeros((n, n))
    for j in progress(range(n), "bounding regions"):
        cost = np.append(goal[:, j] + PENALTY * u[:, j], -PENALTY)
        highs.changeColsCost(m + 1, np.arange(m + 1, dtype=np.int32), cost)
        highs.run()
        prices[j] = highs.getSolution().row_dual[:n] or 0
    return np.nan_to_num(prices)
