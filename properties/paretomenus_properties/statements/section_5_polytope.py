"""Properties of Section 5.2."""

from fractions import Fraction

import z3
from hypothesis import strategies as st

from paretomenus import Game, broken_assumptions, mean_based_menu, no_swap_regret_menu
from paretomenus.exact.linear import ZERO, Matrix, combine, difference, normalized, uniform, unit
from paretomenus.exact.numbers import as_matrix
from paretomenus.exact.smt import real
from paretomenus.games.examples import CONTRACT
from paretomenus.mean_based import rewrites
from paretomenus.mean_based.states import A, B, C
from paretomenus.mean_based.trajectories import Segment, Trajectory, segment_along
from paretomenus.menus.menu import Hull
from paretomenus.statements import section_5_polytope as paper
from paretomenus.statements.section_5 import WORST_POINT
from paretomenus_properties.harness import Draw, counterexample, exact, meets
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import l1_distance, worth
from paretomenus_properties.oracles.trajectories import (
    Path,
    alternates,
    averages,
    is_primitive,
    is_proper,
    is_spiral,
    is_valid,
    leaders,
    longest_run,
    mixed_profile,
    profile_of,
)
from paretomenus_properties.oracles.unknowns import AnyTrajectory
from paretomenus_properties.strategies.games import (
    LARGE,
    SIZES,
    contested_games,
    games,
    games_to_six,
    perturbed_contracts,
    regular_games,
)
from paretomenus_properties.strategies.trajectories import crowded_games, spirals, trajectories

SMALL_GAMES = perturbed_contracts() | contested_games() | games()
ANY_GAMES = st.one_of(
    games_to_six(), crowded_games(), games_to_six(2), perturbed_contracts(), games()
)
TWO_BY_THREE = perturbed_contracts() | contested_games(2)
BOUNDARIES = (Fraction(2, 3), Fraction(1, 3)), (Fraction(1, 3), Fraction(2, 3))
"""The rays of game (4) on which A ties with B, and B with C."""


def with_a_full_tie(game: Game) -> Game:
    """Each column is shifted, so that all actions tie against the uniform strategy."""
    means = combine(uniform(game.m), game.learner)
    return Game([difference(row, means) for row in game.learner])


@exact("lem-5.4", cases=["a response is repeated", "several segments remain", *SIZES])
def merging_keeps_the_profile(draw: Draw) -> None:
    game = draw(ANY_GAMES)
    original = draw(trajectories(game))
    merged = paper.alternating_form(game.learner, original)
    assert is_valid(game.learner, merged) and alternates(merged)
    assert profile_of(merged, game.n) == profile_of(original, game.n)
    meets("a response is repeated", not alternates(original))
    meets("several segments remain", len(merged.segments) > 1)


@exact("lem-5.5", cases=["a long run alternates on a boundary", "three actions tie", LARGE])
def a_run_along_a_ray_needs_one_segment_for_each_tied_action(draw: Draw) -> None:
    game = draw(TWO_BY_THREE | games_to_six() | games_to_six((2, 3), (3, 6)).map(with_a_full_tie))
    before = draw(trajectories(game, max_segments=4))
    ray = normalized(before.states[-1])
    tied = sorted(leaders(game.learner, ray)) * 3
    run = [Segment(ray, Fraction(draw(st.integers(1, 3))), response) for response in tied]
    original = Trajectory((*before.segments, *run))
    shortened = paper.form_with_short_runs(game.learner, original)
    assert is_valid(game.learner, shortened) and alternates(shortened)
    assert profile_of(shortened, game.n) == profile_of(original, game.n)
    most_tied = max(len(leaders(game.learner, x)) for x in averages(original)[1:])
    assert longest_run(shortened) <= most_tied
    if game.m == 2 and not broken_assumptions(game):
        assert most_tied <= 2
    meets("a long run alternates on a boundary", len(set(tied)) == most_tied == 2)
    meets("three actions tie", most_tied > 2)


@counterexample("lem-5.5", of="the remark that it holds for any game")
def three_actions_that_tie_at_a_pure_strategy_need_three_segments() -> None:
    """Every trajectory with this profile plays the first row only, so it keeps to one ray."""
    game = Game([[0, 0, 0], [1, "1/2", -1], [-1, "1/2", "3/4"]])
    assert broken_assumptions(game) == []
    run = Trajectory(tuple(Segment(unit(3, 0), Fraction(1), response) for response in range(3)))
    assert is_valid(game.learner, run) and longest_run(run) == 3
    reached = profile_of(run, game.n)
    assert all(reached[0]) and sum(reached[0]) == 1
    shorter = AnyTrajectory(game, 2)
    assert not shorter.can(shorter.has_profile(reached))


@exact("lem-5.5")
def only_runs_along_a_ray_are_reordered() -> None:
    """Play alternates on the ray where B ties with C, and then N takes it through B to A."""
    u, tie = CONTRACT.learner, (Fraction(1, 3), Fraction(2, 3))
    run = tuple(Segment(tie, Fraction(1), response) for response in (C, B, C))
    crossing = Segment(unit(2, 0), Fraction(3), B), Segment(unit(2, 0), Fraction(1), A)
    path = Trajectory(run + crossing)
    shortened = rewrites.with_short_runs(path)
    assert is_valid(u, path) and is_valid(u, shortened)
    assert shortened.fingerprint == (B, C, B, A)
    assert rewrites.is_proper(u, Trajectory(run[:2])) and not rewrites.is_proper(u, Trajectory(run))


@exact("lem-5.6", cases=["it is split", *SIZES], share=0.6)
def the_parts_end_on_boundaries_and_add_up(draw: Draw) -> None:
    game = draw(ANY_GAMES)
    whole = draw(trajectories(game))
    parts = paper.parts_ending_on_boundaries(game.learner, whole)
    assert mixed_profile(parts, game.n) == profile_of(whole, game.n)
    for _, part in parts:
        assert part.start is None and is_valid(game.learner, part)
        assert len(part.segments) == 1 or len(leaders(game.learner, averages(part)[-1])) > 1
    meets("it is split", len(parts) > 1)


@exact("lem-5.6", cases=["it is split"], share=0.5)
def segments_of_no_duration_change_no_decomposition(draw: Draw) -> None:
    game = draw(perturbed_contracts() | contested_games(2))
    path = draw(trajectories(game, 3))
    first, last = (path.segments[end].stretched(Fraction(0)) for end in (0, -1))
    parts = rewrites.split_at_boundary(game.learner, Trajectory((first, *path.segments, last)))
    assert mixed_profile(parts, game.n) == profile_of(path, game.n)
    meets("it is split", len(parts) > 1)


@exact("lem-5.7", cases=["the response changes", "M_MB is known", *SIZES], share=0.6)
def an_unrolled_spiral_is_a_trajectory_with_nearly_its_profile(draw: Draw) -> None:
    game = draw(ANY_GAMES)
    spiral = draw(spirals(game))
    assert is_valid(game.learner, spiral) and is_spiral(spiral)
    aim, turns = profile_of(spiral, game.n), draw(st.integers(1, 5))
    unrolled, distance = paper.trajectory_near_spiral(game.learner, spiral, turns)
    assert unrolled.start is None and is_valid(game.learner, unrolled)
    assert distance == 2 / (1 + spiral.duration / sum(spiral.states[0])) ** turns
    assert l1_distance(profile_of(unrolled, game.n), aim) <= distance
    meets("the response changes", len(set(spiral.fingerprint)) > 1)
    if meets("M_MB is known", game.m <= 2):
        assert aim in mean_based_menu(game)


@exact("lem-5.8", cases=["a spiral is peeled off", *SIZES], share=0.6)
def the_primitive_parts_add_up(draw: Draw) -> None:
    game = draw(games_to_six() | crowded_games() | TWO_BY_THREE)
    shortened = rewrites.with_short_runs(draw(trajectories(game)))
    for _, whole in rewrites.split_at_boundary(game.learner, shortened):
        parts = paper.primitive_decomposition(game.learner, whole)
        assert mixed_profile(parts, game.n) == profile_of(whole, game.n)
        assert all(is_valid(game.learner, part) and is_primitive(part) for _, part in parts)
        assert parts[0][1].start is None and all(is_spiral(part) for _, part in parts[1:])
        assert [s for _, part in parts for s in part.segments] == list(whole.segments)
        meets("a spiral is peeled off", is_proper(game.learner, whole) and len(parts) > 1)


@exact("lem-5.9", cases=["over three changes of response"])
def no_proper_primitive_part_has_over_three_segments(draw: Draw) -> None:
    game = draw(TWO_BY_THREE | regular_games(2, 3))
    whole = draw(trajectories(game, max_segments=12))
    parts = rewrites.primitive_parts(game.learner, whole)
    assert mixed_profile(parts, game.n) == profile_of(whole, game.n)
    for _, part in parts:
        assert is_valid(game.learner, part) and is_proper(game.learner, part)
        assert is_primitive(part)
        paper.has_at_most_three_segments(game, part)
    meets("over three changes of response", len(rewrites.merged(whole).segments) > 4)


@exact("lem-5.9")
def in_game_4_there_is_one_with_three_segments_and_none_with_four_to_seven() -> None:
    def exists(length: int, spiral: bool) -> bool:
        path = AnyTrajectory(CONTRACT, length, offset=spiral)

        def share_a_boundary(*indices: int) -> z3.BoolRef:
            return z3.Or([path.lie_on(ray, *indices) for ray in BOUNDARIES])

        return path.can(
            path.alternates(),
            (z3.Sum(path.states[0]) > 0) == spiral,
            share_a_boundary(0, length),
            *(~share_a_boundary(*range(i, i + 4)) for i in range(length - 2)),
            *(~share_a_boundary(i, length) for i in range(1, length)),
        )

    for spiral in (False, True):
        assert [length for length in range(3, 8) if exists(length, spiral)] == [3]


@counterexample("lem-5.9", of="a reading that admits improper trajectories")
def an_improper_primitive_trajectory_has_four_segments() -> None:
    mostly_n = Segment((Fraction(3, 4), Fraction(1, 4)), Fraction(1), A)
    path = Trajectory((Segment(unit(2, 0), Fraction(1), A), *[mostly_n] * 3))
    assert is_valid(CONTRACT.learner, path) and is_primitive(path)
    assert len(path.segments) > 3


def assert_corners_span_the_fingerprint(game: Game, drawn: Path, draw: Draw) -> None:
    ray, (polytope, corners) = (averages(drawn)[0], paper.polytope_of_fingerprint(game, drawn))
    for corner in corners:
        responses = iter(drawn.fingerprint)
        assert is_valid(game.learner, corner) and all(b in responses for b in corner.fingerprint)
        assert averages(corner)[0] in (None, ray) and ray in (None, averages(corner)[-1])
    assert set(polytope.points) == {profile_of(corner, game.n) for corner in corners}

    path = AnyTrajectory(game, len(drawn.segments), offset=ray is not None)
    known = path.has_fingerprint(drawn.fingerprint), path.lie_on(ray or (), 0, -1)
    assert not path.can(*known, z3.Or([path.worth(h) < 0 for h in polytope.half_spaces]))
    assert path.can(*known, path.has_profile(draw(st.sampled_from(polytope.points))))


@exact("lem-5.10", cases=["a trajectory of several segments", LARGE], share=0.6)
def the_corners_span_the_trajectories_of_a_fingerprint(draw: Draw) -> None:
    """The corners grow too many to list with more than three rows."""
    game = draw(crowded_games(most_rows=2) | games_to_six(2) | SMALL_GAMES)
    drawn = rewrites.merged(draw(trajectories(game, max_segments=4)))
    assert_corners_span_the_fingerprint(game, drawn, draw)
    meets("a trajectory of several segments", len(drawn.segments) > 1)


@exact("lem-5.10", cases=["a spiral of several segments"], share=0.6)
def and_the_spirals_that_start_on_one_ray(draw: Draw) -> None:
    game = draw(crowded_games(most_rows=2) | TWO_BY_THREE | contested_games())
    drawn = rewrites.merged(draw(spirals(game, max_moves=4 if game.m == 2 else 2)))
    assert_corners_span_the_fingerprint(game, drawn, draw)
    meets("a spiral of several segments", len(drawn.segments) > 1)


@counterexample("lem-5.10")
def spirals_approach_a_vertex_that_none_attains() -> None:
    """A vertex of M_MB is no average of other points, so the hull of these spirals lacks it."""
    assert WORST_POINT in mean_based_menu(CONTRACT).vertices
    for size in map(Fraction, (10, 1000, 10**6)):
        steps = (Fraction(0), Fraction(3)), (size - 2, 2 * size - 4), (3 * size, Fraction(0))
        spiral = Trajectory(tuple(map(segment_along, steps, (B, C, B))), (Fraction(2), Fraction(1)))
        assert is_valid(CONTRACT.learner, spiral) and is_spiral(spiral)
        assert l1_distance(profile_of(spiral, 3), WORST_POINT) <= 2 / size
    # A spiral starts on the ray of its profile's marginal.
    path, ray = AnyTrajectory(CONTRACT, 3, offset=True), [sum(row, ZERO) for row in WORST_POINT]
    known = path.has_fingerprint((B, C, B)), path.lie_on(ray, 0), path.has_profile(WORST_POINT)
    assert path.can(*known) and not path.can(*known, z3.Sum(path.states[0]) > real(0))


def assert_spans_every_trajectory(game: Game, reached: dict[Matrix, Path], longest: int) -> Hull:
    for vertex, trajectory in reached.items():
        assert trajectory.start is None and is_valid(game.learner, trajectory)
        assert profile_of(trajectory, game.n) == vertex
        assert len(trajectory.segments) == sum(map(any, zip(*vertex, strict=True)))  # The fewest.
    polytope, path = Hull(game, list(reached)), AnyTrajectory(game, longest)
    assert not path.can(z3.Or([path.worth(h) < 0 for h in polytope.half_spaces]))
    return polytope


@exact("thm-5.11")
def no_trajectory_of_seven_segments_leaves_the_hull_of_the_primitive_ones() -> None:
    polytope = assert_spans_every_trajectory(CONTRACT, paper.mean_based_polytope(), longest=7)
    mirrored = as_matrix([["1/3", 0, 0], ["1/6", "1/2", 0]], "NA/3 + YA/6 + YB/2")
    least = no_swap_regret_menu(CONTRACT)
    assert set(polytope.points) == {*least.vertices, WORST_POINT, mirrored}
    assert sum(worth(CONTRACT.learner, vertex) == 0 for vertex in polytope.points) == 4
    assert not solver.holds(least, mirrored)
