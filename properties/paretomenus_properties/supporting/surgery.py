"""Appendix E.4's segments and their replacements, on play that is followed round by round."""

from itertools import pairwise
from math import ceil

import numpy as np

from paretomenus import Game
from paretomenus.games.examples import CONTRACT
from paretomenus.mean_based.states import A, B, C, split_play
from paretomenus.mean_based.surgery import without_lingering
from paretomenus.statements.appendix_e_surgery import is_within_soft_boundaries
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus_properties.harness import Draw, generator, in_turn, simulated
from paretomenus_properties.statements.appendix_e_surgery import assert_each_is_of_its_kind

WHOLE = Game(6 * np.array(CONTRACT.learner))
"""Game (4) in whole numbers, so that play may stop exactly on a soft boundary."""


def gaps_of(moves: Floats) -> Floats:
    scores = np.vstack([np.zeros(3), (moves @ np.array(WHOLE.learner, float)).cumsum(axis=0)])
    return np.asarray(scores - scores[:, [B]])


@simulated("lem-E.14", share=0.4, supporting=True)
def each_segment_however_short_gets_two_spells_if_they_fit(draw: Draw) -> None:
    """The play turns back soon after it meets a boundary, and now and then goes on to the other."""
    rng = generator(draw)
    aims, played = (
        rng.choice([1 / 3, 1 / 2, 2 / 3], 8).repeat(rng.integers(1, 4 + 3 ** np.arange(8) // 9)),
        [0],
    )
    for t, aim in enumerate(aims):
        played.append(played[-1] + (played[-1] < aim * t + rng.integers(-4, 5)))
    moves, margin = np.eye(2)[1 - np.diff(played)], int(rng.integers(1, 5))
    gaps, responses = gaps_of(moves), rng.dirichlet(np.ones(3), len(moves))
    second, best = np.sort(gaps[:-1], axis=1).T[1:]
    assert (is_within_soft_boundaries(WHOLE, moves, margin) == (best - second < margin)).all()
    parted = int(np.flatnonzero(gaps[:, [A, C]].min(axis=1) > -margin)[-1]) + 1
    start = int(rng.integers(len(moves))) * int(rng.integers(2))
    stretches = split_play(WHOLE, moves, margin, start)
    assert stretches[0].start == 0 and stretches[-1].stop == len(moves)
    assert all(first.stop == second.start for first, second in pairwise(stretches))
    assert_each_is_of_its_kind(WHOLE, moves, margin, max(start, parted), stretches)

    new = without_lingering(WHOLE, moves, responses, stretches[1:-1:2], margin)
    after, kept, height = gaps_of(new), np.ones(len(moves), bool), margin + 1
    for stretch in in_turn(stretches[1:-1:2]):
        gap, up, down = gaps[:, stretch.side], 1, 2  # How fast either gap can rise, and fall.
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
