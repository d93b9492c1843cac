"""Lemma 5.2's schedules: rounds of play that stay near a trajectory, with clear leaders."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import count, groupby, pairwise
from typing import Any

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from paretomenus import Game, informed, play_game, schedule
from paretomenus.exact.linear import Matrix, unit
from paretomenus.games.examples import CONTRACT
from paretomenus.learners import FollowTheLeader
from paretomenus.mean_based.schedules import Schedule
from paretomenus.mean_based.states import A, B, C
from paretomenus.mean_based.trajectories import Segment, Trajectory, segment_along
from paretomenus.playing.history import History, average_profile_of
from paretomenus.statements.registry import ROUNDING
from paretomenus.statements.section_2 import mean_based_violation
from paretomenus.statements.section_5 import route_along, trajectory_to_a_worst_point
from paretomenus.support.errors import InputError
from paretomenus.trees.spaces import Simplex
from paretomenus_properties.harness import Draw, exact, generator, in_turn, meets, simulated
from paretomenus_properties.oracles import trajectories as by_definition
from paretomenus_properties.oracles.brute_force import l1_distance, worth
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.oracles.simulation import totals_before
from paretomenus_properties.oracles.trajectories import Path, profile_of
from paretomenus_properties.strategies.awkward import HAIR, TREES, integers
from paretomenus_properties.strategies.games import (
    perturbed_contracts,
    regular_games_to_six,
)
from paretomenus_properties.strategies.trajectories import (
    cones,
    roaming,
    steerable_games,
    trajectories,
)


@simulated("lem-5.2", cases=["some rounds are clear, and some are not"], share=0.4, supporting=True)
def the_radius_covers_the_worst_mean_based_learner(draw: Draw) -> None:
    """It gives γ to each action that trails, and everything to any other that does not."""
    game, horizon = draw(perturbed_contracts() | regular_games_to_six()), 2000
    trajectory, root = draw(trajectories(game, 3)), 1 / draw(st.sampled_from([8, 16, 32]))
    gamma = root**2 * (1 + np.pi / 10**6)  # No lead is exactly γT.
    route = route_along(game, trajectory, horizon, gamma)
    payoffs, intended = route.schedule.payoffs, np.eye(game.n)[route.schedule.responses]
    scores = totals_before(payoffs)
    rivals = np.where(intended, -np.inf, scores)
    clear = (scores * intended).sum(axis=1) - rivals.max(axis=1) >= gamma * horizon
    wavering = gamma + intended * (1 - game.n * gamma)
    worst = np.where(clear[:, np.newaxis], wavering, np.eye(game.n)[rivals.argmax(axis=1)])
    assert mean_based_violation(History(payoffs, worst), gamma) is None

    reached = average_profile_of(route.schedule.strategies, worst)
    assert l1_distance(reached, profile_of(trajectory, game.n)) <= route.radius
    # The radius must cover the schedule's error and this learner's loss. Ours is hardly larger.
    error = 2 * root + 2 * len(trajectory.segments) / horizon
    spare = route.radius - error - abs(worst - intended).sum() / horizon
    assert -ROUNDING <= spare <= 2 * (game.n - 1) * gamma * (1 - clear.mean()) + ROUNDING
    meets("some rounds are clear, and some are not", 0 < clear.mean() < 1)


def some_plays(rng: Generator, u: Matrix) -> Iterator[Path]:
    """A spiral, one on a face of the simplex, and a trajectory whose last segment may be brief."""
    yield roaming(rng, u, 1, spiral=True)
    if len(u) > 1:
        k = int(rng.integers(len(u)))
        spiral = roaming(rng, u[:k] + u[k + 1 :], 1, spiral=True)
        points = (spiral.states[0], *(segment.x for segment in spiral.segments))
        start, *xs = ((*x[:k], Fraction(0), *x[k:]) for x in points)
        steps = zip(xs, spiral.segments, strict=True)
        yield Trajectory(tuple(Segment(x, own.duration, own.response) for x, own in steps), start)
    *before, last = roaming(rng, u, int(rng.choice([2, 7]))).segments
    yield Trajectory((*before, last.stretched(Fraction(1, int(rng.choice([1, 9, 99]))))))


def assert_is_near_and_clear(game: Game, path: Path, slack: Fraction) -> Path:
    """A lead is concave along a phase, so it is enough to look at both ends. Return the phases."""
    inside, horizon = by_definition.inner_leaders(game.learner), 10**600
    played = Trajectory(schedule(game, path, horizon, slack).phases)
    allowed = slack + Fraction(2 * len(played.segments), horizon)
    assert played.duration == horizon
    assert all(s.duration > 0 and min(s.x) >= 0 and sum(s.x) == 1 for s in played.segments)
    assert l1_distance(*(profile_of(each, game.n) for each in (played, path))) <= allowed
    ends = pairwise(by_definition.leaders(game.learner, x) for x in played.states)
    unclear = (
        phase.duration
        for phase, (before, after) in zip(played.segments, ends, strict=True)
        if {phase.response} in inside and not before == after == {phase.response}
    )
    assert sum(unclear) <= allowed * horizon
    return played


@exact("lem-5.2", share=0.02, supporting=True)
def outside_the_slack_each_response_that_can_lead_strictly_does(draw: Draw) -> None:
    rng = generator(draw)
    for game in in_turn(steerable_games(rng, (1, 3), (3, 1), (2, 6), (3, 5), (4, 4), (5, 3))):
        for path in in_turn(some_plays(rng, game.learner)):
            assert_is_near_and_clear(game, path, Fraction(1, int(rng.choice([1, 3, 10, 100]))))


@exact("lem-5.2", supporting=True)
def a_weakly_dominated_response_stays_level_unless_that_denies_another_its_lead() -> None:
    """Only the last row parts A from B, and B never makes up for it."""
    game, one = Game([[1, 1, 0], [0, 0, 1], [1, 0, 0]]), Fraction(1)
    for first in A, B:
        steps = (one, 0, 0), (one, 2, 0), (2 * one, 2, 0)
        path = Trajectory(tuple(map(segment_along, np.array(steps) * one, (first, B, C))))
        played = assert_is_near_and_clear(game, path, Fraction(1, 10))
        assert (played.states[-1][2] > 0) == (first == A)
    on_the_tie = Trajectory(tuple(segment_along((one, one, 0 * one), b) for b in (C, B)))
    assert (schedule(game, on_the_tie, 3000, "1/10").leads < -2).mean() <= 1 / 10


def assert_has_the_rounds_of_its_phases(planned: Schedule, plain: Game) -> None:
    """The schedule's game is `plain` with a constant added to each row, which changes no lead."""
    lengths, phases = [int(phase.duration) for phase in planned.phases], planned.phases
    for array in planned.strategies, planned.responses, planned.payoffs, planned.leads:
        if array.flags.writeable:
            array[:] = 0
    x, responses = np.array([own.x for own in phases]), [own.response for own in phases]
    assert planned.profile == profile_of(Trajectory(phases), plain.n)
    assert np.array_equal(planned.responses, np.repeat(responses, lengths))
    assert np.array_equal(planned.strategies, x.astype(float).repeat(lengths, axis=0))
    earned, plainly = (
        (x @ game.learner).astype(float).repeat(lengths, axis=0) for game in (planned.game, plain)
    )
    assert abs(planned.payoffs - earned).max() <= 1e-13 * abs(np.array(planned.game.learner)).max()
    scores, intended = totals_before(plainly), np.eye(plain.n, dtype=bool)[planned.responses]
    leads = scores[intended] - np.where(intended, -np.inf, scores).max(axis=1)
    assert np.allclose(planned.leads, leads, rtol=1e-10, atol=ROUNDING)


@simulated("lem-5.2", share=0.02, supporting=True)
def the_rounds_of_a_schedule_are_those_of_its_phases(draw: Draw) -> None:
    rng = generator(draw)
    for shape, horizon in in_turn([((2, 3), 1), ((3, 3), 7), ((3, 6), 1000), ((5, 2), 5000)]):
        game = Game(cones(rng, shape))
        for path in some_plays(rng, game.learner):
            planned = schedule(game, path, horizon, "1/5")
            assert len(planned.responses) == horizon and planned.game == game
            assert all(phase.duration > 0 for phase in planned.phases)
            assert_has_the_rounds_of_its_phases(planned, game)
    for n, length in in_turn([(1, 3), (2, 70_000), (300, 3)]):
        u, shifts = integers(rng, (2, n), 999), (integers(rng, (2, 1), 9) + 10) / HAIR
        phases = tuple(Segment(unit(2, i), Fraction(length), i * (n - 1)) for i in (0, 1, 0))
        assert_has_the_rounds_of_its_phases(Schedule(Game(u + shifts), phases), Game(u))


@exact("lem-5.2", supporting=True)
def only_a_valid_play_is_scheduled_and_in_any_numbers_alike() -> None:
    def along_n(number: Any, response: int = A, start: tuple[int, int] | None = None) -> Path:
        segment = Segment((number(1), number(0)), number(100), response)
        return Trajectory((segment, segment), start and tuple(map(number, start)))

    rounds: Any = np.int16(1000)
    for start in None, (100, 0):
        planned = schedule(CONTRACT, along_n(Fraction, A, start), 1000, Fraction(1, 10))
        for number, slack in (int, 0.1), (float, Decimal("0.1")), (np.int8, np.float32(0.1)):
            assert schedule(CONTRACT, along_n(number, A, start), rounds, slack) == planned
    path = along_n(Fraction)
    for false in along_n(Fraction, B), along_n(Fraction, A - 3), along_n(Fraction, A, (100, 1)):
        assert refuses(InputError, schedule, CONTRACT, false, 1000)
    for horizon, share in (0, None), (9, 0), (9, 1 + HAIR):
        assert refuses(InputError, schedule, CONTRACT, path, horizon, share)
    tree = TREES["two types"]
    on_a_tree = Game(np.zeros((2, tree.size), int), spaces=(Simplex(2), tree))
    assert refuses(InputError, schedule, on_a_tree, path, 1000)


@exact("lem-5.2", supporting=True)
def a_spiral_is_gone_round_until_its_offset_is_an_eighth_of_the_slack() -> None:
    """Each row meets its own copy of one action. The offset is 1/(λ^turns − 1) of the play."""
    game, one = Game([[2, 2, 0], [0, 0, 2]]), Fraction(1)
    turn = Segment(unit(2, 0), one, A), Segment(unit(2, 1), one, B)
    for size, slack in (12 * one, one / 2), (one / 2, one / 100), (HAIR, one):
        played = assert_is_near_and_clear(game, Trajectory(turn, (size, size)), slack)
        turns = next(k for k in count(1) if (1 + 1 / size) ** k >= 1 + 8 / slack)
        seen = [b for b, _ in groupby(played.fingerprint)].count(B)
        assert turns / 2 <= seen <= turns


@exact("lem-5.2", supporting=True)
def a_segment_that_is_dropped_counts_against_the_slack() -> None:
    """Every other change goes into C's lead, so the whole slack is used."""
    on_the_tie, brief = trajectory_to_a_worst_point(CONTRACT.learner).segments
    path, slack = Trajectory((on_the_tie, brief.stretched(Fraction(1, 99)))), Fraction(1, 10)
    planned = schedule(CONTRACT, path, 3000, slack)
    assert {phase.response for phase in planned.phases} == {C}
    assert l1_distance(planned.profile, profile_of(path, 3)) == slack


@simulated("lem-5.2", supporting=True)
def the_default_slack_vanishes_and_the_leader_is_led_to_the_worst_point() -> None:
    game = CONTRACT.against([[0, 1, 0], [0, 0, 1]])
    path = trajectory_to_a_worst_point(game.learner)
    aim, u = profile_of(path, 3), game.optimizer_payoffs()
    for horizon, usual in (99, "1/2"), (10**4, "1/3"), (10**8, "1/33"):  # About 3/T^(1/4).
        assert schedule(game, path, horizon) == schedule(game, path, horizon, usual)
    assert route_along(game, path, 99, gamma=1 / 2).schedule == schedule(game, path, 99, 1)
    slack = Fraction(1, 12)
    played = play_game(
        informed(FollowTheLeader), game, schedule(game, path, 1000, slack).strategies
    )
    assert abs(worth(u, played.profile) - worth(u, aim)) <= slack
