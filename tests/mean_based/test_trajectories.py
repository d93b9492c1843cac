from fractions import Fraction as F
from itertools import pairwise

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from paretomenus.exact.linear import combine_matrices, difference, flatten
from paretomenus.games.examples import CONTRACT
from paretomenus.games.profiles import payoff
from paretomenus.mean_based import rewrites
from paretomenus.mean_based.fingerprints import best_trajectory
from paretomenus.mean_based.trajectories import (
    Segment,
    Trajectory,
    growth,
    is_spiral,
    is_valid,
    on_one_ray,
    profile,
)
from paretomenus.statements import section_5_polytope as paper
from paretomenus.support.errors import AssumptionError
from paretomenus_properties.strategies.games import contested_games, games, payoff_matrices
from paretomenus_properties.strategies.trajectories import (
    offset_trajectories,
    spirals,
    trajectories,
)

A, B, C = range(3)
N, Y, TIE = (F(1), F(0)), (F(0), F(1)), (F(1, 3), F(2, 3))
THEOREM_5_3 = Trajectory((Segment(TIE, F(1, 2), C), Segment(N, F(1, 2), B)))
any_games = contested_games(n=(3, 4)) | games()
few = settings(max_examples=40)


def test_the_trajectory_of_theorem_5_3():
    assert is_valid(CONTRACT.learner, THEOREM_5_3)
    assert profile(THEOREM_5_3, 3) == ((0, F(1, 2), F(1, 6)), (0, 0, F(1, 3)))


@pytest.mark.parametrize(
    "trajectory",
    [
        Trajectory((Segment(TIE, F(1), C), Segment(N, F(2), B))),  # It ends past the cone.
        Trajectory((Segment(Y, F(1), C), Segment(N, F(1), B))),  # It starts before the cone.
        Trajectory((Segment(N, F(2), A), Segment(N, F(-1), A))),
        Trajectory((Segment((F(2), F(0)), F(1), A),)),
        Trajectory((Segment((F(2), F(-1)), F(1), A),)),
        Trajectory((Segment(N, F(0), A),)),
        Trajectory((Segment(N, F(1), A),), start=(F(1), F(-1))),
    ],
)
def test_invalid_trajectories(trajectory):
    assert not is_valid(CONTRACT.learner, trajectory)


@few
@given(st.data(), any_games)
def test_the_strategies_build_what_they_promise(data, game):
    spiral = data.draw(spirals(game))
    drawn = spiral, data.draw(trajectories(game)), data.draw(offset_trajectories(game))
    assert all(is_valid(game.learner, trajectory) for trajectory in drawn)
    assert spiral.states[-1] == tuple(growth(spiral) * mass for mass in spiral.start)
    assert growth(spiral) > 1


def test_the_strategies_reach_long_fingerprints_and_runs_along_a_ray():
    first_found = settings(phases=[Phase.generate], max_examples=500)
    for wanted in (
        lambda found: len(rewrites.merged(found).segments) >= 5,
        lambda found: any(along and len(run) >= 3 for along, run in rewrites.runs(found)),
    ):
        assert wanted(find(trajectories(CONTRACT), wanted, settings=first_found))


@few
@given(st.data(), any_games)
def test_the_parts_are_valid_and_add_up(data, game):
    whole = data.draw(trajectories(game))
    for parts in (
        [(F(1), rewrites.with_short_runs(whole))],
        rewrites.split_at_boundary(game.learner, whole),
        rewrites.primitive_parts(game.learner, whole),
    ):
        weights = [weight for weight, _ in parts]
        assert min(weights) > 0 and sum(weights) == 1
        assert all(is_valid(game.learner, part) for _, part in parts)
        profiles = [profile(part, game.n) for _, part in parts]
        assert combine_matrices(weights, profiles) == profile(whole, game.n)


@few
@given(trajectories(CONTRACT, max_segments=12))
def test_primitive_parts_of_game_4_are_short(whole):
    for _, part in rewrites.primitive_parts(CONTRACT.learner, whole):
        assert len(part.segments) <= 3
        assert all(first != second for first, second in pairwise(part.fingerprint))
        assert not any(on_one_ray(state, part.states[-1]) for state in part.states[1:-1])


@few
@given(st.data(), any_games, st.integers(1, 4))
def test_an_unrolled_spiral_approaches_its_profile(data, game, turns):
    spiral = data.draw(spirals(game))
    long = rewrites.unrolled(spiral, turns)
    assert long.start is None and is_valid(game.learner, long)
    gap = difference(flatten(profile(long, game.n)), flatten(profile(spiral, game.n)))
    assert sum(map(abs, gap)) <= 2 / growth(spiral) ** turns


@few
@given(st.data(), any_games)
def test_a_fingerprints_program_does_as_well_as_any_of_its_trajectories(data, game):
    u = data.draw(payoff_matrices(game.shape))
    drawn = data.draw(trajectories(game) | spirals(game))
    best = best_trajectory(game, u, drawn.fingerprint, drawn.start)
    assert is_valid(game.learner, best) and (best.start is None or is_spiral(best))
    assert payoff(u, profile(best, game.n)) >= payoff(u, profile(drawn, game.n))


def test_fingerprints_that_no_trajectory_has():
    assert best_trajectory(CONTRACT, CONTRACT.learner, [A], ray=Y) is None
    assert best_trajectory(CONTRACT, CONTRACT.learner, [A, C], ray=N) is None


def test_an_input_outside_a_lemma_is_no_counterexample_to_it():
    spiral = Trajectory((Segment(N, F(1), A),), start=N)
    for lemma in paper.parts_ending_on_boundaries, paper.primitive_decomposition:
        with pytest.raises(AssumptionError, match="origin"):
            lemma(CONTRACT.learner, spiral)
    with pytest.raises(AssumptionError, match="at least once"):
        paper.trajectory_near_spiral(CONTRACT.learner, spiral, 0)


@pytest.mark.parametrize(("x", "response"), [(Y, -1), (Y, 3), (N[:1], A), ((*N, F(0)), A)])
def test_a_segment_of_another_game_is_not_valid(x, response):
    assert not is_valid(CONTRACT.learner, Trajectory((Segment(x, F(1), response),)))


def test_an_offset_trajectory_keeps_its_start_when_it_is_split():
    path = Trajectory((Segment(N, F(1), B), Segment(N, F(1), A)), (F(1), F(1)))
    parts = rewrites.split_at_boundary(CONTRACT.learner, path)
    assert [part.start for _, part in parts] == [path.start, None]
    assert all(is_valid(CONTRACT.learner, part) for _, part in parts)
