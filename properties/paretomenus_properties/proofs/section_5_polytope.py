"""Proofs for Section 5.2. Each runs its statement on every trajectory of the stated sizes."""

from fractions import Fraction
from functools import cache, reduce
from typing import TypeAlias

from paretomenus import regret, swap_regret
from paretomenus.exact.linear import (
    ONE,
    ZERO,
    Matrix,
    Vector,
    combine_matrices,
    flatten,
    normalized,
    total,
)
from paretomenus.games.examples import CONTRACT
from paretomenus.games.profiles import optimizer_marginal, payoff
from paretomenus.mean_based.menu import mean_based_menu
from paretomenus.mean_based.rewrites import merged, runs, unrolled
from paretomenus.mean_based.trajectories import Trajectory, is_valid, moved, profile, segment_along
from paretomenus.prover.indices import (
    Indices,
)
from paretomenus.prover.symbolic import assume, either, unknown
from paretomenus.statements import section_5_polytope as paper
from paretomenus_properties.proofs import any_length, unknowns
from paretomenus_properties.proofs.section_5 import BY_HALF_SPACES
from paretomenus_properties.proving import (
    ANY,
    OWN_FUNCTION,
    FalseVariant,
    Unbounded,
    proved,
    proved_in_part,
)

ALL_TRAJECTORIES = "all real u_L and all valid trajectories with positive durations"

State: TypeAlias = tuple[Matrix, Matrix, Vector, Fraction]
"""What a trajectory has played; what its merged form has, before its last segment; and that
segment's displacement and response.
"""


@proved("lem-5.4", ALL_TRAJECTORIES, m=2, n=(2, 3), segments=Unbounded(1))
def each_segment_joins_the_last_or_follows_it(m: int, n: int, segments: Indices) -> FalseVariant:
    u = unknowns.matrix("u_L", m, n)

    def last_of(state: State) -> Trajectory[Fraction]:
        _, before, move, response = state
        segment = segment_along(move, range(n).index(response))  # type: ignore[arg-type]
        return Trajectory((segment,), optimizer_marginal(before))

    def invariant(state: State) -> bool:
        played, before, move, response = state
        if response not in range(n) or total(move) <= 0 or not is_valid(u, last := last_of(state)):
            return False
        return played == any_length.with_segment(before, last.segments[0])

    def step(state: State) -> State:
        (played, before, _, _), last = state, last_of(state)
        new = any_length.next_segment(u, last.states[-1])
        both = merged(Trajectory((*last.segments, new), last.start))
        *closed, latest = both.segments
        assert is_valid(u, both) and both.start == last.start
        assert (
            both.fingerprint[0] == last.fingerprint[0]
        )  # So it still differs from the one before.
        assert len(set(both.fingerprint)) == len(both.fingerprint) <= 2
        before = reduce(any_length.with_segment, closed, before)
        played = any_length.with_segment(played, new)
        return played, before, latest.displacement, Fraction(latest.response)

    nothing, first = any_length.nothing_played(u), any_length.next_segment(u, (ZERO,) * m)
    played = any_length.with_segment(nothing, first)
    start = played, nothing, first.displacement, Fraction(first.response)
    _, before, _, _ = segments.induction(start, step, invariant)
    return lambda: before == nothing


@proved("lem-5.4", OWN_FUNCTION, m=2, n=(2, 3), segments=(1, 3))
def merging_keeps_the_profile(m: int, n: int, segments: int) -> FalseVariant:
    u = unknowns.matrix("u_L", m, n)
    merged = paper.alternating_form(u, unknowns.trajectory(u, segments))
    assert merged.start is None
    return lambda: len(set(merged.fingerprint)) == len(merged.fingerprint)


@proved(
    "lem-5.5",
    f"one segment for each tied action, and so two where at most two tie, for {ALL_TRAJECTORIES}",
    m=2,
    n=(2, 3),
    segments=(1, 3),
)
def a_run_needs_one_segment_for_each_tied_action(m: int, n: int, segments: int) -> FalseVariant:
    u = unknowns.matrix("u_L", m, n)
    shortened = paper.form_with_short_runs(u, unknowns.trajectory(u, segments))
    assert shortened.start is None
    return lambda: all(len(run) <= 2 for is_along_a_ray, run in runs(shortened) if is_along_a_ray)


@proved("lem-5.6", "the same", m=2, n=3, segments=(1, 2))
@proved("lem-5.6", ALL_TRAJECTORIES, m=2, n=2, segments=(1, 3))
def each_part_is_one_segment_or_ends_on_a_tie(m: int, n: int, segments: int) -> FalseVariant:
    u = unknowns.matrix("u_L", m, n)
    parts = paper.parts_ending_on_boundaries(u, unknowns.trajectory(u, segments))
    return lambda: all(len(part.segments) == 1 for _, part in parts)


@proved(
    "lem-5.7",
    "all real u_L and all valid spirals",
    trusting=("the number of turns can exceed any bound", "M_MB is closed"),
    m=2,
    n=3,
    segments=Unbounded(1),
    turns=Unbounded(1),
)
def enough_turns_come_as_near_to_the_spiral_as_we_like(
    m: int, n: int, segments: Indices, turns: Indices
) -> FalseVariant:
    """A spiral that plays `once` takes X₀ to λX₀. Each turn is it, stretched by λ once more."""
    u, once = unknowns.matrix("u_L", m, n), unknowns.matrix("spiral", m, n)
    start, factor = unknowns.masses("X₀", m), unknown("λ")
    nothing = any_length.nothing_played(u)
    assume(factor > 1 and any_length.is_play(once))
    assume(moved(start, optimizer_marginal(once)) == tuple(factor * mass for mass in start))
    opening = any_length.next_segment(u, start)
    lead_in = unrolled(Trajectory((opening,), start), 0)
    assert lead_in.start is None and is_valid(u, lead_in) and lead_in.states[-1] == start
    led = any_length.with_segment(nothing, lead_in.segments[0])

    def after_turns(scale: Fraction) -> Matrix:
        return combine_matrices([ONE, (scale - 1) / (factor - 1)], [led, once])

    def turn(state: tuple[Fraction, Fraction]) -> tuple[Fraction, Fraction]:
        scale, count = state

        def so_far(part: Matrix) -> Matrix:
            return combine_matrices([ONE, scale], [after_turns(scale), part])

        def step(part: Matrix) -> Matrix:
            segment = any_length.next_segment(u, moved(start, optimizer_marginal(part)))
            copy, longer = segment.stretched(scale), any_length.with_segment(part, segment)
            assert is_valid(u, Trajectory((copy,), optimizer_marginal(so_far(part))))
            assert any_length.with_segment(so_far(part), copy) == so_far(longer)
            return longer

        assume(segments.induction(nothing, step, any_length.is_play) == once)
        assert so_far(once) == after_turns(scale * factor)
        return scale * factor, count + 1

    def has_grown(state: tuple[Fraction, Fraction]) -> bool:
        scale, count = state
        return count >= 0 and scale >= 1 and scale >= 1 + count * (factor - 1)

    scale, count = turns.induction((ONE, ZERO), turn, has_grown)
    epsilon, played = unknown("ε"), after_turns(scale)
    assume(epsilon > 0 and count * (factor - 1) * epsilon >= 1)  # Enough turns are taken.
    pairs = zip(*(normalized(flatten(each)) for each in (played, once)), strict=True)
    errors = [near - target for near, target in pairs]
    assert all(-1 <= scale * error <= 1 for error in errors) and 1 / scale <= epsilon
    return lambda: not any(errors)


@proved_in_part("lem-5.7", OWN_FUNCTION, m=2, n=2, segments=(1, 2), turns=(1, 2))
def only_the_lead_in_differs_from_the_spiral(
    m: int, n: int, segments: int, turns: int
) -> FalseVariant:
    u = unknowns.matrix("u_L", m, n)
    unrolled, _ = paper.trajectory_near_spiral(u, spiral := unknowns.spiral(u, segments), turns)
    return lambda: profile(unrolled, n) == profile(spiral, n)


@proved("lem-5.8", ALL_TRAJECTORIES, m=2, n=(2, 3), segments=(1, 3))
def peeling_leaves_primitive_parts(m: int, n: int, segments: int) -> FalseVariant:
    u = unknowns.matrix("u_L", m, n)
    _, *spirals = paper.primitive_decomposition(u, unknowns.trajectory(u, segments))
    return lambda: all(len(spiral.segments) == 1 for _, spiral in spirals)


@cache
def polytope_of_game_4() -> tuple[dict[Matrix, Trajectory[Fraction]], list[Matrix]]:
    """The vertices with their trajectories, and the facets. The proof takes neither on trust."""
    return paper.mean_based_polytope(), list(mean_based_menu(CONTRACT).half_spaces)


def played_within_the_facets(segments: Indices) -> Matrix:
    """What any valid trajectory of game (4) has played. It has no regret, and breaks no facet."""
    u, (_, facets) = CONTRACT.learner, polytope_of_game_4()

    def invariant(played: Matrix) -> bool:
        is_within = all(payoff(facet, played) >= 0 for facet in facets)
        return is_within and any_length.is_play(played) and regret(u, played) == 0

    return any_length.played(u, segments, invariant)


@proved(
    "thm-5.11",
    "game (4)",
    trusting=(BY_HALF_SPACES, "it holds any polytope whose vertices they reach"),
    segments=ANY,
)
def no_trajectory_leaves_the_polytope_and_each_vertex_is_reached(segments: Indices) -> FalseVariant:
    u, (vertices, facets) = CONTRACT.learner, polytope_of_game_4()
    if either(["M_MB is within the facets", "it has all their vertices"]).startswith("M_MB"):
        point = played_within_the_facets(segments)
        assert all(payoff(facet, point) >= 0 for facet in facets)
    else:
        point = unknowns.profile("φ", *CONTRACT.shape)
        assume(all(payoff(facet, point) >= 0 for facet in facets))
        tight = [facet for facet in facets if payoff(facet, point) == 0]
        empty = [cell for cell, weight in enumerate(flatten(point)) if weight == 0]
        # The least face that holds the point has a listed vertex. So no vertex is missing.
        on_face = (v for v in vertices if not any(payoff(facet, v) for facet in tight))
        vertex = next(v for v in on_face if not any(flatten(v)[cell] for cell in empty))
        way = vertices[vertex]
        assert way.start is None and is_valid(u, way) and profile(way, CONTRACT.n) == vertex
    return lambda: swap_regret(u, point) == 0
