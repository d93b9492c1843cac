from fractions import Fraction as F
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus.games.examples import CONTRACT
from paretomenus.learners import FollowTheLeader
from paretomenus.mean_based.trajectories import Segment, Trajectory, growth, profile
from paretomenus.support.errors import TooLargeError
from paretomenus_properties.strategies.games import contested_games, games
from paretomenus_properties.strategies.trajectories import spirals, trajectories

N, TIE = (F(1), F(0)), (F(1, 3), F(2, 3))
THEOREM_5_3 = Trajectory((Segment(TIE, F(1, 2), 2), Segment(N, F(1, 2), 1)))


@settings(max_examples=40)
@given(st.data(), contested_games() | games(), st.sampled_from([1, 7, 100_000]))
def test_a_schedule_has_its_rounds_and_keeps_within_its_slack(data, game, horizon):
    trajectory = data.draw(trajectories(game, max_segments=5) | spirals(game, max_moves=2))
    plan = pm.schedule(game, trajectory, horizon, slack="1/10")
    assert sum(phase.duration for phase in plan.phases) == horizon
    gap = np.array(plan.profile) - np.array(profile(trajectory, game.n))
    # A spiral is unrolled until its offset is an eighth of the slack.
    turns = next(r for r in count(1) if growth(trajectory) ** r > 81) if trajectory.start else 1
    assert abs(gap).sum() <= F(1, 10) + F(2 * turns * len(trajectory.segments), horizon)


def test_the_lead_on_a_boundary_grows_with_the_horizon():
    short, long = (pm.schedule(CONTRACT, THEOREM_5_3, T, "1/20").leads for T in (10**4, 10**5))
    assert 0 < 9 * np.quantile(short, 0.1) < np.quantile(long, 0.1)


def test_follow_the_leader_obeys_wherever_the_lead_is_positive():
    plan = pm.schedule(CONTRACT, THEOREM_5_3, 5000, "1/20")
    played, ahead = pm.play(FollowTheLeader, plan.payoffs).strategies, plan.leads > 1e-9
    assert (played.argmax(axis=1) == plan.responses)[ahead].all()
    assert ahead.mean() >= 1 - 1 / 20


@pytest.mark.parametrize(
    ("trajectory", "horizon", "slack", "message"),
    [
        (THEOREM_5_3, 0, None, "at least one round"),
        (THEOREM_5_3, 10, 0, "slack"),
        (Trajectory((Segment(N, F(1), 2),)), 10, None, "valid"),
        (Trajectory(THEOREM_5_3.segments[1:], start=TIE), 10, None, "valid spiral"),
    ],
)
def test_bad_requests(trajectory, horizon, slack, message):
    with pytest.raises(pm.InputError, match=message):
        pm.schedule(CONTRACT, trajectory, horizon, slack)


def test_a_spiral_that_barely_grows_is_refused():
    with pytest.raises(TooLargeError):
        pm.schedule(CONTRACT, Trajectory((Segment(N, F(1, 10**6), 0),), start=N), 100)


def test_a_tie_that_a_lead_would_break_for_good_costs_no_response_its_lead():
    """Only the last row parts the first two actions, and the second never makes up for it."""
    game = pm.Game([[1, 1, 0], [0, 0, 1], [1, 0, 0]])
    plays = ((1, 0, 0), 1), ((F(1, 3), F(2, 3), 0), 3), ((F(1, 2), F(1, 2), 0), 4)
    segments = (Segment(tuple(map(F, x)), F(time), b) for b, (x, time) in enumerate(plays))
    plan = pm.schedule(game, Trajectory(tuple(segments)), 8000, "1/10")
    assert (plan.leads[plan.responses != 1] <= 0).sum() <= 800


def test_a_trajectory_may_be_written_in_integers():
    plan = pm.schedule(CONTRACT, Trajectory((Segment((1, 0), 2, 0),)), 10)
    assert plan.profile == ((1, 0, 0), (0, 0, 0))


def test_a_constant_in_the_payoffs_changes_no_lead():
    games = CONTRACT, pm.Game(np.array(CONTRACT.learner) + 10**15)
    plain, shifted = (pm.schedule(game, THEOREM_5_3, 1000).leads for game in games)
    assert plain.max() > 1 and (plain == shifted).all()
