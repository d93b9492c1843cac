"""The lecture: linear deviations, and untimed communication (UTC).

X is the set of pure strategies of a tree, and conv X its hull. Φ_LIN holds the matrices that map
conv X into itself. Different matrices can be the same map on conv X.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product
from math import sqrt

import numpy as np

from paretomenus.deviations.fixed_points import exact_fixed_point
from paretomenus.deviations.mediators import LinearMaps
from paretomenus.deviations.regret import measure
from paretomenus.exact.linear import ZERO, T, Table, Vector, combine, difference, dot, total
from paretomenus.learners.ggm import GordonGreenwaldMarks
from paretomenus.statements.lecture_runs import (
    Adversary,
    BoundedRun,
    largest_reward,
    play_against,
    regret_against,
)
from paretomenus.statements.lecture_swap import image
from paretomenus.statements.registry import ROUNDING, conclude, is_distribution, statement, suppose
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.cfr import CFR
from paretomenus.trees.mixtures import Mixture, Play, distribution, mean
from paretomenus.trees.problem import TreeProblem


@statement("phi-nonlinear-kuhn")
def expected_linear_image(problem: TreeProblem, matrix: Numbers, play: Play) -> Numbers:
    """Slide 28. For a linear map φ(x) = Mx, the expectation E φ(x) depends only on the mean of x.

    `play` is any distribution over the pure strategies of a tree. Return E φ(x).
    """
    expected = distribution(problem, play) @ problem.pure_strategies @ matrix.T
    conclude(list(expected) == list(matrix @ mean(play)), "E[Mx] = M E[x]")
    return np.asarray(expected)


@statement("phi-nonlinear-kuhn")
def two_plays_with_one_mean() -> tuple[Mixture, Mixture]:
    """Slide 28. For a nonlinear map φ, E φ(x) depends on the distribution, and not just its mean.

    Let x be two bits, and φ their exclusive or. The uniform distributions on {00, 11} and on
    {01, 10} have the same mean, but φ averages 0 on the first and 1 on the second. Return both.
    """
    two_bits = TreeProblem(parents=[0, 0], widths=[2, 2])
    pure = two_bits.pure_strategies
    exclusive_or = pure[:, 2] ^ pure[:, 4]  # The sequences 2 and 4 set the two bits to 1.
    equal, unequal = (Mixture((exclusive_or == bit) * Fraction(1, 2), pure) for bit in (0, 1))
    conclude(list(mean(equal)) == list(mean(unequal)), "the two means are equal")
    averages = [distribution(two_bits, play) @ exclusive_or for play in (equal, unequal)]
    conclude(averages == [0, 1], "φ averages 0 on one and 1 on the other")
    return equal, unequal


@statement("phi-fixed-point-lp")
def fixed_point_by_program(problem: TreeProblem, matrix: Numbers) -> Numbers:
    """Slides 29–30. Every linear deviation has a fixed point, and a linear program finds it.

    A linear deviation is a matrix M that maps conv X, the strategies of a tree, into conv X. The
    program asks for an x in conv X with Mx = x. Return that x.
    """
    suppose(is_linear_deviation(problem, matrix), "M maps conv X into conv X")
    x = exact_fixed_point(problem, matrix.tolist())
    conclude(is_in_hull(problem, x) and all(matrix @ x == x), "x lies in conv X, and Mx = x")
    return x


@statement("phi-power-iteration")
def average_of_iterates(matrix: Table[Fraction], start: Vector, length: int) -> Vector:
    """Slide 31. Power iteration nears a fixed point of a matrix M, if its iterates are averaged.

    For any M and x, the average y of the L iterates x, Mx, …, M^(L−1) x has
    My − y = (M^L x − x)/L. Return y.

    Repaired: the slide names plain iteration x ← Mx, which can cycle if M is periodic.
    """
    *iterates, last = orbit(lambda x: image(matrix, x), start, length + 1)
    y = combine([Fraction(1, length)] * length, iterates)
    error, change = difference(image(matrix, y), y), difference(last, start)
    conclude(tuple(length * entry for entry in error) == change, "My − y = (M^L x − x)/L")
    return y


@statement("phi-power-iteration")
def nearly_fixed_point(problem: TreeProblem, matrix: Numbers, x: Numbers, length: int) -> Numbers:
    """Slide 31. For a linear deviation M, the average y of L power iterates is fixed up to 1/L.

    A linear deviation maps conv X, the strategies of a tree, into conv X. Return y, which is a
    strategy too.

    Repaired: the slide names plain iteration x ← Mx, which can cycle if M is periodic.
    """
    suppose(is_linear_deviation(problem, matrix), "M maps conv X into conv X")
    suppose(is_in_hull(problem, x), "the iteration starts in conv X")
    y = np.array(average_of_iterates(matrix.tolist(), tuple(x), length))
    conclude(is_in_hull(problem, y), "y lies in conv X")
    conclude(length * abs(matrix @ y - y).max() <= 1, "no entry of My − y exceeds 1/L in size")
    return y


@statement("phi-affine-cube")
def as_one_query(constant: Fraction, slopes: Sequence[Fraction]) -> Vector:
    """Slide 32. Every affine map from the cube [0, 1]ⁿ to [0, 1] mixes 0, 1, x_i and 1 − x_i.

    So it reads at most one coordinate of x. The map is f(x) = constant + ⟨slopes, x⟩. Return the
    weights on the map 0, on the map 1, on each x_i, and on each 1 − x_i, in that order.
    """
    corners = product((ZERO, Fraction(1)), repeat=len(slopes))
    f = {x: constant + dot(slopes, x) for x in corners}
    suppose(all(0 <= value <= 1 for value in f.values()), "f maps the cube into [0, 1]")
    on_x, on_flipped_x = [max(a, ZERO) for a in slopes], [max(-a, ZERO) for a in slopes]
    least, greatest = constant - total(on_flipped_x), constant + total(on_x)
    weights = 1 - greatest, least, *on_x, *on_flipped_x
    conclude(is_distribution(weights), "the weights form a distribution")
    for x, value in f.items():
        queries = ZERO, Fraction(1), *x, *(1 - x_i for x_i in x)
        conclude(dot(weights, queries) == value, "the mixture is f at each corner, so everywhere")
    return weights


@statement("phi-utc-equals-linear")
def utc_deviation_as_good_as(
    problem: TreeProblem, matrix: Numbers, utilities: Numbers
) -> tuple[Numbers, Numbers]:
    """Slide 38. The untimed communication (UTC) deviations are exactly the linear deviations.

    A UTC deviation learns the recommended strategy x only by querying a mediator. A linear one is a
    matrix that maps conv X into conv X. Two convex sets of maps are equal if every objective has
    the same maximum on both, so let `utilities` have a row u_x for each pure strategy x, and score
    a map φ by Σ_x ⟨u_x, φ(x)⟩. The best UTC deviation is a linear one, x ↦ Ax, and no linear
    deviation M scores more. Return A, which says how it acts, and the flow B of its queries.
    """
    suppose(is_linear_deviation(problem, matrix), "M maps conv X into conv X")
    utc, pure = LinearMaps(problem), problem.pure_strategies
    best = measure(utc, pure, utilities).best_deviation
    acting, objective = utc.matrix(best), utilities.T @ pure
    conclude(is_linear_deviation(problem, acting), "the UTC deviation is a linear deviation")
    conclude((objective * acting).sum() >= (objective * matrix).sum(), "it scores as much as M")
    return acting, utc.queries(best)


@statement("phi-dag-regret")
def cfr_on_the_utc_dag(problem: TreeProblem, horizon: int, adversary: Adversary) -> BoundedRun:
    """Slide 39. On a DAG of size m, CFR has regret O(m √T); for UTC deviations, m is O(n²).

    The untimed communication (UTC) deviations of a tree with n sequences are the plans on a DAG of
    m ≤ 2n² options. CFR runs regret matching at each state s of it, which has w_s options. Its
    external regret is at most 2 Σ_s √(w_s T), and that is at most 2m √T.
    """
    dag = LinearMaps(problem).dag
    run = play_against(CFR(dag, horizon), adversary, horizon)
    for u in np.unique(run.payoffs, axis=0):
        span = dag.best_response(u)[0] + dag.best_response(-u)[0]
        suppose(span <= 2 + ROUNDING, "in each round, the plans' rewards differ by at most 2")
    regret = dag.best_response(run.payoffs.sum(axis=0))[0] - np.vdot(run.payoffs, run.strategies)
    bound = 2 * sum(sqrt(options * horizon) for options in dag.widths)
    conclude(regret <= bound <= 2 * dag.size * sqrt(horizon), "regret ≤ the bound ≤ 2m √T")
    conclude(dag.size <= 2 * problem.size**2, "the DAG has at most 2n² options")
    return BoundedRun(run, regret, bound)


@statement("phi-linear-regret")
def linear_swap_regret(problem: TreeProblem, horizon: int, adversary: Adversary) -> BoundedRun:
    """Slide 39. On a tree with n sequences, regret O(n² √T) against all linear maps is possible.

    The learner plays fixed points (as Gordon, Greenwald and Marks do) of the maps that CFR proposes
    on the DAG of untimed communication deviations. If the state s of that DAG has w_s options, the
    regret is at most 2 Σ_s √(w_s T), and that is at most 4n² √T.
    """
    linear_maps = LinearMaps(problem)
    learner = GordonGreenwaldMarks(linear_maps, horizon)
    run = play_against(learner, adversary, horizon, problem)
    suppose(largest_reward(run) <= 1, "the rewards lie in [−1, 1]")
    regret = regret_against(run, linear_maps)
    bound = 2 * sum(sqrt(options * horizon) for options in linear_maps.dag.widths)
    conclude(regret <= bound <= 4 * problem.size**2 * sqrt(horizon), "regret ≤ the bound ≤ 4n² √T")
    return BoundedRun(run, regret, bound)


def is_in_hull(problem: TreeProblem, x: Numbers) -> bool:
    """Whether the exact vector x lies in conv X."""
    return bool(problem.imbalance(x.astype(object)) == 0)


def is_linear_deviation(problem: TreeProblem, matrix: Numbers) -> bool:
    """Whether the matrix is in Φ_LIN. By linearity, it is enough to try the pure strategies."""
    return all(is_in_hull(problem, y) for y in problem.pure_strategies @ matrix.T)


def orbit(phi: Callable[[T], T], start: T, length: int) -> list[T]:
    """The first L iterates x, φ(x), …, φ^(L−1)(x), repeats included."""
    points = [start]
    while len(points) < length:
        points.append(phi(points[-1]))
    return points
