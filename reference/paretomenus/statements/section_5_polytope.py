"""Section 5.2: M_MB is a polytope.

A decomposition lists (weight, part), and the weighted profiles of its parts add up to the whole's.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, product

import numpy as np

from paretomenus.exact.cones import extreme_rays
from paretomenus.exact.linear import Matrix, N, Table, Vector, primitive, reshape
from paretomenus.games.game import Game
from paretomenus.mean_based import rewrites
from paretomenus.mean_based.fingerprints import cone_normals
from paretomenus.mean_based.rewrites import Decomposition
from paretomenus.mean_based.states import A, B, C, tying_mix
from paretomenus.mean_based.trajectories import Trajectory, growth, profile, segment_along
from paretomenus.menus.menu import Hull
from paretomenus.statements.registry import statement

MAX_PRIMITIVE_SEGMENTS = 3


@statement("lem-5.4")
def alternating_form(trajectory: Trajectory[N]) -> Trajectory[N]:
    """The same profile, with no response repeated in consecutive segments."""
    return rewrites.merged(trajectory)


@statement("lem-5.5")
def form_with_short_runs(trajectory: Trajectory[N]) -> Trajectory[N]:
    """The same profile, with no more segments in a row along a ray than actions tie on it."""
    return rewrites.with_short_runs(trajectory)


@statement("lem-5.6")
def parts_ending_on_boundaries(u_learner: Table[N], trajectory: Trajectory[N]) -> Decomposition[N]:
    """Parts that have one segment, or end where two actions tie."""
    return rewrites.split_at_boundary(u_learner, trajectory)


@statement("lem-5.7")
def trajectory_near_spiral(spiral: Trajectory[N], turns: int) -> tuple[Trajectory[N], N]:
    """A trajectory from the origin, and a bound 2/λ^turns on its ℓ₁ distance from the spiral."""
    factor = growth(spiral)
    distance = (factor + factor) / factor
    for _ in range(turns):
        distance = distance / factor
    return rewrites.unrolled(spiral, turns), distance


@statement("lem-5.8")
def primitive_trajectory_and_spirals(proper: Trajectory[N]) -> Decomposition[N]:
    """One primitive trajectory, and the primitive spirals that were peeled off its end."""
    return rewrites.peel_spirals(proper)


@statement("lem-5.9")
def short_parts(u_learner: Matrix, trajectory: Trajectory[Fraction]) -> Decomposition[Fraction]:
    """Proper, primitive parts. In a 2 × 3 game none has more than three segments."""
    return rewrites.primitive_parts(u_learner, trajectory)


@statement("lem-5.10")
def corner_trajectories(
    game: Game, fingerprint: Sequence[int], ray: Vector | None = None
) -> list[Trajectory[Fraction]]:
    """Finitely many, whose profiles span those of all trajectories with this fingerprint.

    Given a ray, they span the closure for the spirals that start on it. The unknowns are s, with
    X₀ = s·ray, and the displacements. Up to scale they form a cone, and these are its edges.
    """
    direction = np.array(primitive(ray or [0] * game.m), object)
    unknowns = np.identity(1 + len(fingerprint) * game.m, object)
    steps = unknowns[1:].reshape(len(fingerprint), game.m, -1)
    states = np.cumsum([np.outer(direction, unknowns[0]), *steps], axis=0)
    off_ray = states[-1] * direction.sum() - np.outer(direction, states[-1].sum(axis=0))
    cuts = [*off_ray, *-off_ray] + [
        np.array(lead, object) @ state
        for response, ends in zip(fingerprint, pairwise(states), strict=True)
        for lead, state in product(cone_normals(game, response), ends)
    ]
    corners = []
    for edge in extreme_rays(len(unknowns), [cut.tolist() for cut in cuts]).vectors.tolist():
        offset, *moved = map(Fraction, edge)
        taken = zip(reshape(moved, game.m), fingerprint, strict=True)
        if segments := tuple(segment_along(step, b) for step, b in taken if any(step)):
            corners.append(Trajectory(segments, tuple(offset * direction) if offset else None))
    return corners


@statement("thm-5.11")
@statement("thm-E.4")
def vertices_with_trajectories(game: Game) -> dict[Matrix, Trajectory[Fraction]]:
    """The vertices of M_MB in game (4) or family (5), each with a shortest way to reach it."""
    rays = None, tying_mix(game.learner, A, B), tying_mix(game.learner, B, C)
    corners = [
        corner
        for fingerprint in product((A, B, C), repeat=MAX_PRIMITIVE_SEGMENTS)
        if all(abs(first - second) == 1 for first, second in pairwise(fingerprint))
        for ray in rays
        for corner in corner_trajectories(game, fingerprint, ray)
    ]
    # Shorter fingerprints are among these, as a segment may have no duration.
    corners.sort(key=lambda corner: (bool(corner.start), len(corner.segments)), reverse=True)
    reached = {profile(corner, game.n): corner for corner in corners}
    return {vertex: reached[vertex] for vertex in Hull(game, list(reached)).vertices}
