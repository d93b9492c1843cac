"""Appendix E.4's segments and their replacements, on play that is followed round by round."""

from fractions import Fraction
from itertools import pairwise
from math import ceil

import numpy as np

from paretomenus import Game
from paretomenus.games.examples import CONTRACT
from paretomenus.mean_based.states import (
    A,
    B,
    C,
    learner_state,
    separation_rate,
    split_play,
    tying_mix,
)
from paretomenus.mean_based.surgery import without_lingering
from paretomenus.statements.appendix_e_surgery import is_within_soft_boundaries
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus_properties.harness import Draw, exact, generator, in_turn, simulated
from paretomenus_properties.statements.appendix_e_surgery import assert_each_is_of_its_kind

WHOLE = Game(6 * np.array(CONTRACT.learner))
"""Game (4) in whole numbers, so that play may stop exactly on a soft boundary."""
UNEVEN = Game([[6, 5, 2], [-11, -7, -5]])
"""Each gap rises and falls at its own rates, and B's score moves."""


def gaps_of(game: Game, moves: Floats) -> Floats:
    scores = np.vstack([np.zeros(3), (moves @ np.array(game.learner, float)).cumsum(axis=0)])
    return np.asarray(scores - scores[:, [B]])


@exact("lem-E.14", supporting=True)
def the_states_and_rates_of_an_uneven_game_are_as_worked_out() -> None:
    u = UNEVEN.learner
    assert learner_state(u, (Fraction(7), Fraction(2))) == (Fraction(16), Fraction(17))
    assert tying_mix(u, A, B) == tying_mix(u, B, A) == (Fraction(4, 5), Fraction(1, 5))
    for rows in u, ((1, 0, -3), (-4, 0, 1)), ((1, 0, -4), (-4, 0, 2)):
        assert separation_rate(Game(rows)) == 2


@simulated("lem-E.14", share=0.8, supporting=True)
def each_segment_however_short_gets_two_spells_if_they_fit(draw: Draw) -> None:
    """The play turns back soon after it meets a boundary, and now and then goes on to the other."""
    rng = generator(draw)
    game, played = (WHOLE, UNEVEN)[rng.integers(2)], [0]
    q, p = (float(tying_mix(game.learner, B, side)[0]) for side in (C, A))
    aims = rng.choice([q, (q + p) / 2, p], 8).repeat(rng.integers(1, 4 + 3 ** np.arange(8) // 9))
    for t, aim in enumerate(aims):
        played.append(played[-1] + (played[-1] < aim * t + rng.integers(-4, 5)))
    rows, margin = 1 - np.diff(played), int(rng.integers(1, 5))
    moves = np.eye(2, dtype=(float, np.int8, np.float16)[rng.integers(3)])[rows]
    gaps, responses = gaps_of(game, moves), rng.dirichlet(np.ones(3), len(moves))
    second, best = np.sort(gaps[:-1], axis=1).T[1:]
    assert (is_within_soft_boundaries(game, moves, margin) == (best - second < margin)).all()
    parted = int(np.flatnonzero(gaps[:, [A, C]].min(axis=1) > -margin)[-1]) + 1
    start = int(rng.integers(len(moves))) * int(rng.integers(2))
    stretches = split_play(game, moves, margin, start)
    assert stretches[0].start == 0 and stretches[-1].stop == len(moves)
    assert all(first.stop == second.start for first, second in pairwise(stretches))
    assert_each_is_of_its_kind(game, moves, margin, max(start, parted), stretches)

    new = without_lingering(game, moves, responses, stretches[1:-1:2], margin)
    assert (moves == np.eye(2)[rows]).all() and not np.shares_memory(moves, new)
    after, kept, height = gaps_of(game, new), np.ones(len(moves), bool), margin + 1
    for stretch in in_turn(stretches[1:-1:2]):
        gap, rates = gaps[:, stretch.side], [row[stretch.side] - row[B] for row in game.learner]
        up, down = float(max(rates)), -float(min(rates))
        near = [t for t in range(stretch.start, stretch.stop + 1) if abs(gap[t]) < margin]
        first, last = min(near, default=0), max(near, default=0)
        rise, fall = ceil((height - gap[first]) / up), ceil(2 * height / down)
        if (spare := last - first - rise - fall - ceil((gap[last] + height) / up)) >= 0:
            ahead = min(spare, round(responses[first:last, stretch.side].sum()))
            spells = first + np.cumsum([rise, ahead, fall, spare - ahead])
            assert np.allclose(
                after[[*spells, last], stretch.side], [height, height, -height, -height, gap[last]]
            )
            kept[first:last] = False
    assert abs(new - moves)[kept].max(initial=0) <= ROUNDING
    assert new.min() >= 0 and np.allclose(new.sum(axis=1), 1)
