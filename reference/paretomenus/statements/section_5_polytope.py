"""Section 5.2: the mean-based menu M_MB is a polytope.

The state of a trajectory is the optimizer's cumulative play. A spiral starts from a state X₀ other
than 0 and ends at λX₀, for some λ > 1. A decomposition lists pairs (weight, part).
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, product
from math import prod
from typing import TypeAlias

import numpy as np

from paretomenus.exact.cones import extreme_rays
from paretomenus.exact.linear import Matrix, Vector, combine_matrices, primitive, reshape, total
from paretomenus.games.assumptions import weakly_dominated_actions
from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.games.profiles import best_responses
from paretomenus.mean_based import rewrites
from paretomenus.mean_based.fingerprints import cone_normals
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.mean_based.rewrites import Decomposition
from paretomenus.mean_based.states import A, B, C, tying_mix
from paretomenus.mean_based.trajectories import (
    Trajectory,
    growth,
    is_spiral,
    is_valid,
    profile,
    segment_along,
)
from paretomenus.menus.menu import Hull
from paretomenus.statements.registry import conclude, statement, suppose

Path: TypeAlias = Trajectory[Fraction]


def is_average_of(u_learner: Matrix, whole: Path, parts: Decomposition[Fraction]) -> bool:
    """Whether the parts are valid, and a convex combination of their profiles is the whole's."""
    n, weights = len(u_learner[0]), [weight for weight, _ in parts]
    is_sound = all(weight > 0 and is_valid(u_learner, part) for weight, part in parts)
    average = combine_matrices(weights, [profile(part, n) for _, part in parts])
    return is_sound and total(weights) == 1 and average == profile(whole, n)


@statement("lem-5.4")
def alternating_form(u_learner: Matrix, trajectory: Path) -> Path:
    """Lemma 5.4. Every valid trajectory has the same profile as one in which the learner's response
    changes from each segment to the next. Return that one.
    """
    suppose(is_valid(u_learner, trajectory), "the trajectory is valid")
    n, merged = len(u_learner[0]), rewrites.merged(trajectory)
    conclude(is_valid(u_learner, merged), "the new trajectory is valid")
    conclude(profile(merged, n) == profile(trajectory, n), "it has the same profile")
    conclude(all(a.response != b.response for a, b in pairwise(merged.segments)), "it alternates")
    return merged


@statement("lem-5.5")
def form_with_short_runs(u_learner: Matrix, trajectory: Path) -> Path:
    """Lemma 5.5. Every valid trajectory has the same profile as one in which no three consecutive
    segments lie along one ray from the origin. Return that one.

    The lemma is about game (4), where at most two actions tie on a ray. In any game, a run along a
    ray needs at most one segment for each best response to it, and that is what is concluded.
    """
    suppose(is_valid(u_learner, trajectory), "the trajectory is valid")
    n, shortened = len(u_learner[0]), rewrites.with_short_runs(trajectory)
    conclude(is_valid(u_learner, shortened), "the new trajectory is valid")
    conclude(profile(shortened, n) == profile(trajectory, n), "it has the same profile")
    for is_along_a_ray, run in rewrites.runs(shortened):
        if is_along_a_ray and len(run) > 1:
            tied = best_responses(u_learner, run[0].x)
            conclude(len(run) <= len(tied), "a run has at most one segment for each tied action")
    return shortened


@statement("lem-5.6")
def parts_ending_on_boundaries(u_learner: Matrix, trajectory: Path) -> Decomposition[Fraction]:
    """Lemma 5.6. The profile of a valid trajectory is a convex combination of profiles of valid
    trajectories that either have one segment, or end where two best responses tie.

    Return those trajectories with their weights.
    """
    suppose(is_valid(u_learner, trajectory), "the trajectory is valid")
    suppose(trajectory.start is None, "it starts at the origin")
    parts = rewrites.split_at_boundary(u_learner, trajectory)
    conclude(is_average_of(u_learner, trajectory, parts), "the parts' profiles average to its own")
    for _, part in parts:
        conclude(part.start is None, "each part starts at the origin")
        ends_well = len(part.segments) == 1 or len(best_responses(u_learner, part.states[-1])) >= 2
        conclude(ends_well, "each part has one segment, or ends on a tie")
    return parts


@statement("lem-5.7")
def trajectory_near_spiral(u_learner: Matrix, spiral: Path, turns: int) -> tuple[Path, Fraction]:
    """Lemma 5.7. The profile of a spiral lies in the mean-based menu M_MB. A spiral is a valid
    trajectory that starts from a state X₀ other than 0, and ends at λX₀ for some λ > 1.

    Return a trajectory that goes from the origin to X₀, and then round the spiral, λ times longer
    at each turn; and the bound 2/λ^turns on the ℓ₁ distance of their profiles. M_MB is closed.
    """
    suppose(is_valid(u_learner, spiral) and is_spiral(spiral), "it is a valid spiral")
    suppose(turns >= 1, "it is gone round at least once")
    unrolled = rewrites.unrolled(spiral, turns)
    conclude(unrolled.start is None and is_valid(u_learner, unrolled), "it is a valid trajectory")
    share = 1 / prod([growth(spiral)] * turns, start=Fraction(1))
    parts = [(share, Trajectory(unrolled.segments[:1])), (1 - share, spiral)]
    conclude(is_average_of(u_learner, unrolled, parts), "all but 1/λ^turns of it is the spiral")
    return unrolled, 2 * share


@statement("lem-5.8")
def primitive_decomposition(u_learner: Matrix, trajectory: Path) -> Decomposition[Fraction]:
    """Lemma 5.8. The profile of a proper trajectory is a convex combination of profiles of a
    primitive trajectory and primitive spirals. A spiral ends on the ray where it starts, and
    "primitive" means that no proper suffix is a spiral.

    This holds for every valid trajectory, proper or not. Return the parts with their weights.
    """
    suppose(is_valid(u_learner, trajectory), "the trajectory is valid")
    suppose(trajectory.start is None, "it starts at the origin")
    parts = rewrites.peel_spirals(trajectory)
    conclude(is_average_of(u_learner, trajectory, parts), "the parts' profiles average to its own")
    first, *rest = (part for _, part in parts)
    conclude(first.start is None and all(map(is_spiral, rest)), "all but the first are spirals")
    conclude(all(map(rewrites.is_primitive, [first, *rest])), "every part is primitive")
    return parts


@statement("lem-5.9")
def has_at_most_three_segments(game: Game, path: Path) -> None:
    """Lemma 5.9. In a game with m = 2 and n = 3, a proper, primitive trajectory or spiral has at
    most three segments. "Primitive" means that no proper suffix is a spiral.

    "Proper" means of the forms of Lemmas 5.4 to 5.6, to which the paper has restricted itself.
    """
    suppose(game.shape == (2, 3), "the optimizer has two actions, and the learner three")
    suppose(not weakly_dominated_actions(game), "no action is weakly dominated")
    suppose(is_valid(game.learner, path), "the path is valid")
    suppose(path.start is None or is_spiral(path), "it starts at the origin, or is a spiral")
    suppose(rewrites.is_proper(game.learner, path), "it is proper")
    suppose(rewrites.is_primitive(path), "it is primitive")
    conclude(len(path.segments) <= 3, "it has at most three segments")


@statement("lem-5.10")
def polytope_of_fingerprint(game: Game, path: Path) -> tuple[Hull, list[Path]]:
    """Lemma 5.10. The profiles of all valid trajectories with one fingerprint, which is the
    sequence of the learner's responses, form a polytope. So do those of the spirals.

    Repaired: for spirals, fix the ray on which they start, and take the closure.
    Return the polytope for the fingerprint of `path`, and the trajectories at its corners.
    """
    suppose(is_valid(game.learner, path), "the path is valid")
    suppose(path.start is None or is_spiral(path), "it starts at the origin, or is a spiral")
    corners = corner_trajectories(game, path.fingerprint, path.start)
    conclude(all(is_valid(game.learner, corner) for corner in corners), "each corner is valid")
    polytope = Hull(game, list(dict.fromkeys(profile(corner, game.n) for corner in corners)))
    conclude(profile(path, game.n) in polytope, "the finitely many corners span the path's profile")
    return polytope, corners


def corner_trajectories(
    game: Game, fingerprint: Sequence[int], ray: Vector | None = None
) -> list[Trajectory[Fraction]]:
    """Finitely many trajectories whose profiles span those of all with this fingerprint.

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
def mean_based_polytope() -> dict[Matrix, Path]:
    """Theorem 5.11. In game (4) the mean-based menu M_MB, the closed convex hull of the profiles of
    all valid trajectories, is a polytope.

    Return each vertex with a trajectory of at most three segments that reaches it. The paper does
    not count the vertices and facets; there are eight of each.
    """
    reached, menu = vertices_with_trajectories(CONTRACT), mean_based_menu(CONTRACT)
    conclude(set(reached) == set(menu.vertices), "M_MB is the hull of these short trajectories")
    conclude(all(len(way.segments) <= 3 for way in reached.values()), "none has over 3 segments")
    conclude(len(reached) == len(menu.half_spaces) == 8, "it has eight vertices and eight facets")
    return reached


def vertices_with_trajectories(game: Game) -> dict[Matrix, Path]:
    """The vertices of M_MB in game (4) or family (5), each with a shortest way to reach it."""
    rays = None, tying_mix(game.learner, A, B), tying_mix(game.learner, B, C)
    # By Lemma 5.9 three segments are enough. That covers fewer, as a segment may last no time.
    corners = [
        corner
        for fingerprint in product((A, B, C), repeat=3)
        if all(abs(first - second) == 1 for first, second in pairwise(fingerprint))
        for ray in rays
        for corner in corner_trajectories(game, fingerprint, ray)
    ]
    corners.sort(key=lambda corner: (bool(corner.start), len(corner.segments)), reverse=True)
    reached = {profile(corner, game.n): corner for corner in corners}
    return {vertex: reached[vertex] for vertex in Hull(game, list(reached)).vertices}
