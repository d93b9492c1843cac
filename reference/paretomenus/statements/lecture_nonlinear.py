"""The lecture: beyond linear deviations, with expected fixed points."""

from collections.abc import Callable
from math import ceil, sqrt

from paretomenus.deviations.mediators import Mediators
from paretomenus.deviations.named import deviations_named
from paretomenus.deviations.nonlinear import NonlinearDeviations
from paretomenus.exact.linear import Vector, combine, difference, uniform
from paretomenus.learners.ggm import GordonGreenwaldMarks
from paretomenus.statements.lecture_linear import orbit
from paretomenus.statements.lecture_runs import (
    Adversary,
    BoundedRun,
    largest_reward,
    play_against,
    regret_against,
)
from paretomenus.statements.registry import ROUNDING, conclude, statement, suppose
from paretomenus.trees.problem import TreeProblem


@statement("phi-count-maps")
def count_maps_of_the_cube(n: int) -> int:
    """Slide 41. There are exactly 2^(n·2ⁿ) maps from X = {0, 1}ⁿ to itself.

    Return their number.

    Repaired: the slide has the sign >, a typo.
    """
    n = int(n)  # A machine integer would overflow.
    points = 1 << n
    maps: int = points**points  # A map chooses one point of X as its value at each point of X.
    conclude(maps == 2 ** (n * 2**n), "there are 2^(n·2ⁿ) maps")
    return maps


@statement("phi-expected-fixed-point")
def nearly_fixed_orbit(phi: Callable[[Vector], Vector], start: Vector, length: int) -> list[Vector]:
    """Slide 42. The uniform distribution on L iterates of a map is nearly an expected fixed point.

    An expected fixed point of φ is a distribution with E[φ(x) − x] = 0. On x, φ(x), …, φ^(L−1)(x),
    with repeats, that error telescopes to (φ^L(x) − x)/L. Return those L points.
    """
    *points, last = orbit(phi, start, length + 1)
    error = combine(uniform(length), [difference(phi(x), x) for x in points])
    change = difference(last, start)
    conclude(tuple(length * entry for entry in error) == change, "the error is (φ^L(x) − x)/L")
    return points


@statement("phi-expected-fixed-point")
def expected_fixed_cycle(phi: Callable[[Vector], Vector], start: Vector) -> list[Vector]:
    """Slide 42. Every map φ from a finite set X to itself has an expected fixed point.

    That is a distribution with E[φ(x) − x] = 0, although φ may fix no point. The iterates of
    `start` end in a cycle, and the uniform distribution on the cycle is one. Return the cycle.
    """
    points = [start]
    while (following := phi(points[-1])) not in points:
        points.append(following)
    cycle = points[points.index(following) :]
    error = combine(uniform(len(cycle)), [difference(phi(x), x) for x in cycle])
    conclude(not any(error), "E[φ(x) − x] = 0")
    return cycle


@statement("phi-ggm-expected")
def ggm_with_expected_fixed_points(
    deviations: NonlinearDeviations, horizon: int, adversary: Adversary
) -> BoundedRun:
    """Slide 42. Expected fixed points can replace fixed points in Gordon, Greenwald and Marks.

    An inner learner proposes a mixture of the nonlinear maps in Φ, and the learner plays the
    uniform distribution on L of its iterates. Then Φ-regret is at most the inner learner's regret
    plus 2T/L. Here the inner learner is CFR on the DAG of Φ, whose state s has w_s options, so
    Φ-regret is at most 2 Σ_s √(w_s T) + 2T/L.
    """
    suppose(deviations.iterates, "the number L of iterates is the same in every round")
    learner, length = GordonGreenwaldMarks(deviations, horizon), deviations.length(horizon)
    run = play_against(learner, adversary, horizon, deviations.problem)
    suppose(largest_reward(run) <= 1, "the rewards lie in [−1, 1]")
    regret, inner = regret_against(run, deviations), deviations.regret(learner.minimiser.regrets)
    conclude(regret <= inner + 2 * horizon / length + ROUNDING, "Φ-regret ≤ inner regret + 2T/L")
    bound = 2 * sum(sqrt(w * horizon) for w in deviations.dag.widths) + 2 * horizon / length
    conclude(regret <= bound, "Φ-regret is at most 2 Σ_s √(w_s T) + 2T/L")
    return BoundedRun(run, regret, bound)


@statement("phi-degree-k")
def low_degree_regret(
    problem: TreeProblem, degree: int, horizon: int, adversary: Adversary
) -> BoundedRun:
    """Slide 42. Regret of order √T is possible against the maps X → X of degree k on a tree.

    The learner minimises regret against a player who queries several mediators, and each expected
    fixed point averages L = ⌈√T⌉ iterates. On the mediators' DAG, whose state s has w_s options,
    the bound is 2 Σ_s √(w_s T) + 2T/L.

    Narrowed: the slide's factor exp(poly(k, log n)) rests on O(kd log b)³ mediators, with no
    constant, and is not checked. Here one mediator serves for k = 1, where the maps are linear.
    Otherwise k would be too few, so there is one for each decision point, and regret is measured
    against all maps, of any degree.
    """
    suppose(degree >= 1, "the degree is at least 1")
    count, covered = (1, "linear") if degree == 1 else (len(problem.widths), "swap")
    mediators = Mediators(problem, count, iterates=ceil(sqrt(horizon)))
    run, _, bound = ggm_with_expected_fixed_points(mediators, horizon, adversary)
    regret = regret_against(run, deviations_named(covered, problem))
    conclude(regret <= bound, "no map of degree k gains more than 2 Σ_s √(w_s T) + 2T/L")
    return BoundedRun(run, regret, bound)
