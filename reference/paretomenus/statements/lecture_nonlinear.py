"""The lecture: beyond linear deviations, with expected fixed points."""

from collections.abc import Callable, Sequence
from math import ceil, sqrt

from paretomenus.deviations.mediators import Mediators
from paretomenus.deviations.nonlinear import NonlinearDeviations
from paretomenus.exact.linear import N, T, Table, combine, difference
from paretomenus.learners.ggm import GordonGreenwaldMarks
from paretomenus.statements.lecture_linear import TreeGGM
from paretomenus.statements.lecture_swap import Promise
from paretomenus.statements.registry import statement
from paretomenus.trees.problem import TreeProblem


@statement("phi-count-maps")
def count_maps_of_the_cube(n: int) -> int:
    """The number of maps from {0, 1}ⁿ to itself: n bits to choose at each of 2ⁿ points."""
    return 1 << (n << n)


@statement("phi-expected-fixed-point")
def orbit(deviation: Callable[[T], T], start: T, length: int) -> list[T]:
    """x, φ(x) … φ^(L−1)(x), repeats included. Uniform on these, the error is (φ^L(x) − x)/L."""
    points = [start]
    while len(points) < length:
        points.append(deviation(points[-1]))
    return points


@statement("phi-expected-fixed-point")
def final_cycle(deviation: Callable[[T], T], start: T) -> list[T]:
    """The cycle in which an orbit in a finite set ends. Uniform on it, the error is 0."""
    points = [start]
    while (following := deviation(points[-1])) not in points:
        points.append(following)
    return points[points.index(following) :]


@statement("phi-expected-fixed-point")
def fixed_point_error(
    deviation: Callable[[Sequence[N]], Sequence[N]], weights: Sequence[N], points: Table[N]
) -> tuple[N, ...]:
    """E[φ(x) − x]."""
    return combine(weights, [difference(deviation(x), x) for x in points])


@statement("phi-ggm-expected")
def learner_with_expected_fixed_points(
    deviations: NonlinearDeviations, horizon: int
) -> Promise[TreeGGM]:
    """With L iterates a round, its regret is at most the inner learner's, plus 2T/L."""
    return Promise(GordonGreenwaldMarks(deviations, horizon), deviations.regret_bound(horizon))


@statement("phi-degree-k")
def mediators_for_degree(problem: TreeProblem, degree: int, horizon: int) -> Mediators:
    """Mediators that cover every map X → X of this degree, with L = ⌈√T⌉ iterates.

    The lecture gives no constant for its O(kd log b)³. One mediator covers degree 1, and one for
    each decision point covers all maps.
    """
    count = 1 if degree == 1 else len(problem.widths)
    return Mediators(problem, count, iterates=ceil(sqrt(horizon)))
