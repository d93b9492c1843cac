"""Lemmas E.9 and E.14: rewrite play so that it seldom lingers near a boundary.

Near a boundary FTRL mixes two actions. The rewrite gives each of them a spell of its own, as long
as its total weight was, in which it is the clear leader. The optimizer then plays the mix that ties
the two. The paper plays its average against each instead, and shows that to be almost the same.
"""

from collections.abc import Iterable
from math import ceil

import numpy as np

from paretomenus.games.game import Game
from paretomenus.mean_based.states import Stretch, gap_rates, gaps
from paretomenus.support.arrays import Floats


def without_lingering(
    game: Game, moves: Floats, responses: Floats, stretches: Iterable[Stretch], margin: float
) -> Floats:
    """The optimizer's moves, with each of these non-crossing stretches replaced.

    `responses` is what the learner played. Only the rounds between a stretch's first and last
    states within the soft boundaries change, so that it keeps its ends and its duration.
    """
    before, rewritten = gaps(game, moves), moves.astype(float)
    for stretch in stretches:
        gap = before[:, stretch.side]
        near = stretch.start + np.flatnonzero(abs(gap[stretch.start : stretch.stop + 1]) < margin)
        if near.size:
            first, last = near[0], near[-1]
            weight = responses[first:last, stretch.side].sum()
            at_n, at_y = rates = gap_rates(game)[:, stretch.side]
            detour = _detour(gap[first : last + 1], weight, margin + 1, rates)
            share_of_n = ((np.diff(detour) - at_y) / (at_n - at_y)).clip(0, 1)
            rewritten[first:last] = np.column_stack([share_of_n, 1 - share_of_n])
    return rewritten


def _detour(gap: Floats, weight: float, height: float, rates: Floats) -> Floats:
    """A gap with the same ends: up to `height` for `weight` rounds, and at −`height` for the rest.

    A stretch that is too short for the three transits is left as it is.
    """
    rise = ceil((height - gap[0]) / rates.max())
    fall = ceil(2 * height / -rates.min())
    back = ceil((gap[-1] + height) / rates.max())
    spare = len(gap) - 1 - rise - fall - back
    if spare < 0:
        return gap
    ahead = min(round(weight), spare)
    corners = np.cumsum([0, rise, ahead, fall, spare - ahead, back])
    levels = [gap[0], height, height, -height, -height, gap[-1]]
    return np.asarray(np.interp(np.arange(len(gap)), corners, levels))
