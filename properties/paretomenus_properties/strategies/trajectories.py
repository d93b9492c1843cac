"""Valid trajectories and spirals of a given game, built move by move.

A move heads for the cone of some action, plays a drawn strategy, or runs along the current ray.
Most moves stop exactly on a boundary, where the next one may change the response.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce
from math import ceil
from operator import truediv

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from paretomenus.exact.linear import Matrix, Vector, normalized, unit
from paretomenus.games.game import Game
from paretomenus.games.profiles import action_payoffs, best_responses
from paretomenus.mean_based.trajectories import (
    Segment,
    Trajectory,
    moved,
    segment_along,
    time_in_cone,
    time_in_lead,
)
from paretomenus.trees.arrays import Numbers
from paretomenus_properties.harness import meets
from paretomenus_properties.strategies.awkward import HAIR, PAYOFFS, Shape, distribution
from paretomenus_properties.strategies.games import LARGE, contested_games

_DURATIONS = st.sampled_from([Fraction(1), Fraction(1, 3), Fraction(2), Fraction(5)])
_SHARES = st.sampled_from([Fraction(1)] * 4 + [Fraction(1, 2), Fraction(1, 3)])
_MOVES = st.sampled_from(["overtake"] * 3 + ["mixed", "along"])


@st.composite
def crowded_games(draw: st.DrawFn, most_rows: int = 6) -> Game:
    """Five or six actions that each lead somewhere, so that trajectories change their response."""
    meets(LARGE)
    return draw(contested_games((2, most_rows), (5, 6)))


@st.composite
def trajectories(draw: st.DrawFn, game: Game, max_segments: int = 8) -> Trajectory[Fraction]:
    """Valid trajectories from the origin. Every segment has a positive duration."""
    first = segment_along(draw(states(game)), 0)
    response = draw(st.sampled_from(best_responses(game.learner, first.x)))
    count = draw(st.sampled_from(range(max_segments, 0, -1)))
    rest = _moves(draw, game.learner, first.displacement, count - 1, range(game.m))
    return Trajectory((Segment(first.x, first.duration, response), *rest))


@st.composite
def offset_trajectories(draw: st.DrawFn, game: Game, max_segments: int = 8) -> Trajectory[Fraction]:
    """Valid trajectories from a state other than the origin."""
    start = draw(states(game))
    count = draw(st.sampled_from(range(max_segments, 0, -1)))
    return Trajectory(tuple(_moves(draw, game.learner, start, count, range(game.m))), start)


@st.composite
def spirals(draw: st.DrawFn, game: Game, max_moves: int = 4) -> Trajectory[Fraction]:
    """Valid spirals: up to `max_moves` moves, then straight back to the starting ray."""
    start = draw(states(game))
    support = tuple(i for i, mass in enumerate(start) if mass)
    count = draw(st.sampled_from(range(max_moves, 0, -1)))
    outward = Trajectory(tuple(_moves(draw, game.learner, start, count, support)), start)
    far = outward.states[-1]
    factor = ceil(max(far[i] / start[i] for i in support)) + draw(st.integers(0, 1))
    way_back = tuple(factor * home - away for home, away in zip(start, far, strict=True))
    return Trajectory((*outward.segments, *_followed(game.learner, far, way_back)), start)


@st.composite
def states(draw: st.DrawFn, game: Game) -> Vector:
    """States other than the origin, often on a best-response boundary."""
    state = draw(_strategies(game.m, range(game.m)))
    for segment in _moves(draw, game.learner, state, draw(st.integers(0, 2)), range(game.m)):
        state = moved(state, segment.displacement)
    return state


@cache
def _strategies(m: int, rows: Sequence[int]) -> st.SearchStrategy[Vector]:
    """Mixed strategies on `rows`: one number in base 4 holds the weights."""
    return st.integers(1, 4 ** len(rows) - 1).map(
        lambda digits: normalized(
            [Fraction(digits // 4 ** rows.index(i) % 4 if i in rows else 0) for i in range(m)]
        )
    )


def _moves(
    draw: st.DrawFn, u_learner: Matrix, state: Vector, count: int, rows: Sequence[int]
) -> list[Segment[Fraction]]:
    segments: list[Segment[Fraction]] = []
    for _ in range(count):
        previous = segments[-1].response if segments else None
        scores = action_payoffs(u_learner, state)
        leaders = [j for j, score in enumerate(scores) if score == max(scores)]
        x = _direction(draw, u_learner, state, rows, leaders[0] if previous is None else previous)
        rates = action_payoffs(u_learner, x)
        times = {j: time_in_lead(scores, rates, j) for j in leaders}
        possible = [j for j, time in times.items() if time != 0]
        response = draw(st.sampled_from(sorted(possible, key=lambda j: j == previous)))
        longest = times[response]
        duration = draw(_DURATIONS) if longest is None else draw(_SHARES) * longest
        segments.append(Segment(x, duration, response))
        state = moved(state, segments[-1].displacement)
    return segments


def _direction(
    draw: st.DrawFn, u_learner: Matrix, state: Vector, rows: Sequence[int], leader: int
) -> Vector:
    move = draw(_MOVES)
    if move == "along":
        return normalized(state)
    if move == "mixed":
        return draw(_strategies(len(state), rows))
    upsetting = [i for i in rows if u_learner[i][leader] < max(u_learner[i])]
    return unit(len(state), draw(st.sampled_from(upsetting or rows)))


def _followed(u_learner: Matrix, state: Vector, displacement: Vector) -> list[Segment[Fraction]]:
    """A straight line from `state`, cut wherever the best response changes."""
    segments = []
    left = sum(displacement, Fraction(0))
    while left:
        x = normalized(displacement)
        response = max(
            best_responses(u_learner, state), key=action_payoffs(u_learner, x).__getitem__
        )
        duration = min(time_in_cone(u_learner, state, x, response) or left, left)
        segments.append(Segment(x, duration, response))
        state, left = moved(state, segments[-1].displacement), left - duration
    return segments


def roaming(
    rng: Generator, u_learner: Matrix, moves: int, spiral: bool = False
) -> Trajectory[Fraction]:
    """A valid trajectory or spiral of any length, which costs no draw for each move.

    A move crosses some cones and mostly stops on a wall. Some go on along the ray, with responses
    that tie there in any order, and some return to the ray of the start.
    """
    m = len(u_learner)
    start = state = tuple(distribution(rng, m) + int(spiral or rng.random() < 0.5))
    segments = [segment_along(start, int(rng.choice(best_responses(u_learner, start))))]
    for move in range(moves + spiral):
        if all(start) and (move == moves or rng.random() < 0.15):
            factor = ceil(max(map(truediv, state, start))) + 1
            leg = _followed(u_learner, state, tuple(factor * np.array(start) - state))
        else:
            ahead = distribution(rng, m) if rng.random() < 0.5 else unit(m, int(rng.integers(m)))
            leg = _followed(u_learner, state, tuple(4 * ceil(sum(state)) * p for p in ahead))
            leg = leg[:-1] if len(leg) > 1 and rng.random() < 0.7 else leg
        state = reduce(moved, (segment.displacement for segment in leg), state)
        if rng.random() < 0.25:
            tied = rng.choice(best_responses(u_learner, state), 4).tolist()
            leg += [segment_along(state, response) for response in tied]
            state = tuple(5 * mass for mass in state)
        segments += leg
    return Trajectory(tuple(segments[1:]), start) if spiral else Trajectory(tuple(segments))


def cones(rng: Generator, shape: Shape) -> Numbers:
    """Tangents of ‖x‖² at points that are all different, so that each action has its own cone."""
    weights = rng.integers(1, 9, shape).astype(object) * Fraction(1)
    weights[0] = weights[1:].sum(axis=0) * (1 + rng.permutation(shape[1])) / 4
    points = weights / weights.sum(axis=0)
    return np.asarray(2 * points - (points * points).sum(axis=0))


def steerable_games(rng: Generator, *shapes: tuple[int, int]) -> Iterator[Game]:
    """A game for each kind of payoff, in those shapes where both players have a choice. Then one
    more in each shape, with `cones` if they have, and one with hairline ties in the last.
    """
    wide = [shape for shape in shapes if min(shape) > 1]
    dealt = (wide[k % len(wide)] for k in rng.permutation(len(PAYOFFS)))
    for kind, shape in (
        *zip(PAYOFFS.values(), dealt, strict=True),
        *((cones if shape in wide else PAYOFFS["tied"], shape) for shape in shapes),
        (PAYOFFS["tied but for a hair"], shapes[-1]),
    ):
        other = list(PAYOFFS.values())[rng.integers(len(PAYOFFS))]
        yield Game(kind(rng, shape).tolist(), other(rng, shape).tolist())


def with_useless_columns(rng: Generator, game: Game) -> Game:
    """Two more actions that are never best, if only by a hair. All are put in a random order."""
    useless = np.array(game.learner)[:, rng.integers(game.n, size=2)] - [HAIR, 1]
    return Game(rng.permutation(np.hstack([np.array(game.learner), useless]), axis=1))
