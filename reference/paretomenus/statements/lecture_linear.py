"""The lecture: linear deviations, and untimed communication (UTC).

X is the set of pure strategies of a tree, and Q its hull. Φ_LIN holds the matrices that map Q into
Q. Different matrices can be the same map on Q.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, TypeAlias

from paretomenus.deviations.base import Proposal
from paretomenus.deviations.fixed_points import exact_fixed_point
from paretomenus.deviations.mediators import LinearMaps
from paretomenus.deviations.regret import measure
from paretomenus.exact.linear import N, Table, Vector, combine, total, uniform
from paretomenus.learners.ggm import GordonGreenwaldMarks
from paretomenus.statements.lecture_swap import Promise, image
from paretomenus.statements.registry import statement
from paretomenus.trees.arrays import Numbers
from paretomenus.trees.cfr import CFR, cfr_bound
from paretomenus.trees.mixtures import Play, distribution
from paretomenus.trees.problem import TreeProblem

TreeGGM: TypeAlias = GordonGreenwaldMarks[CFR, Proposal, Play]


@statement("phi-nonlinear-kuhn")
def expected_image(problem: TreeProblem, images: Numbers, play: Play) -> Numbers:
    """E φ(x), for the map that sends each of `problem.pure_strategies` to its row of `images`."""
    return distribution(problem, play) @ images


@statement("phi-fixed-point-lp")
def fixed_point_by_program(problem: TreeProblem, matrix: Table[Fraction]) -> Numbers:
    """An x in Q with Mx = x."""
    return exact_fixed_point(problem, matrix)


@statement("phi-power-iteration")
def average_of_iterates(matrix: Table[Fraction], start: Vector, length: int) -> Vector:
    """The average y of x, Mx … M^(L−1) x. My − y is (M^L x − x)/L, even if the iterates cycle."""
    iterates = [start]
    while len(iterates) < length:
        iterates.append(image(matrix, iterates[-1]))
    return combine(uniform(length), iterates)


@dataclass(frozen=True)
class OneQuery(Generic[N]):
    """The weights on the maps 1, x_i and 1 − x_i. What is left over is on the map 0."""

    one: N
    copy: tuple[N, ...]
    flip: tuple[N, ...]


@statement("phi-affine-cube")
def as_one_query(constant: N, slopes: Sequence[N]) -> OneQuery[N]:
    """f(x) = constant + ⟨slopes, x⟩ as a mixture. The map 1 gets min f, and the map 0 1 − max f."""
    zero = constant - constant
    copy = tuple(max(slope, zero) for slope in slopes)
    flip = tuple(max(-slope, zero) for slope in slopes)
    return OneQuery(constant - total(flip), copy, flip)


@statement("phi-utc-equals-linear")
def best_utc_deviation(
    problem: TreeProblem, plays: Sequence[Play], utilities: Sequence[Numbers]
) -> tuple[Numbers, Numbers]:
    """Its acting flow A and its query flow B. No linear map gains more than x ↦ Ax does."""
    maps = LinearMaps(problem)
    flow = measure(maps, plays, utilities).best_deviation
    return maps.matrix(flow), maps.queries(flow)


@statement("phi-dag-regret")
def minimiser_over_utc_deviations(maps: LinearMaps, horizon: int) -> Promise[CFR]:
    """Regret matching at each state of the DAG: regret at most 2 Σ_states √(options · T)."""
    return Promise(CFR(maps.dag, horizon), cfr_bound(maps.dag, horizon))


@statement("phi-linear-regret")
def linear_swap_learner(maps: LinearMaps, horizon: int) -> Promise[TreeGGM]:
    """GGM over that minimiser. It has the same bound, which is at most 4n²√T."""
    return Promise(GordonGreenwaldMarks(maps, horizon), maps.regret_bound(horizon))
