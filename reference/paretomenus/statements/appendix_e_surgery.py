"""Appendix E.4.1: play against FTRL in family (5) can be kept away from the boundaries.

The constants hold on the whole family. `spec/paper-E-surgery.md` derives them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log, log1p, sqrt

import numpy as np

from paretomenus.games.game import Game
from paretomenus.learners.play import play
from paretomenus.mean_based.states import Stretch, gap_rates, separation_rate, split_play
from paretomenus.mean_based.surgery import without_lingering
from paretomenus.statements.registry import statement
from paretomenus.statements.section_5_ftrl import TunedFTRL, ftrl_tolerances
from paretomenus.support.arrays import Floats
from paretomenus.support.errors import AssumptionError

SETTLED = 24
"""From round 24·f(T) on, the soft boundaries of A and of C are well apart."""
LINGERING, DRIFT = 33, 82
"""What one replacement may cost, in units of f(T)."""


def soft_margin(game: Game, learner: TunedFTRL, horizon: int) -> float:
    """f(T) = max(γT, ρ, ζ), with the ρ of two contending actions; and at least 30."""
    two = ftrl_tolerances(learner, 2, horizon, float(abs(gap_rates(game)).max()))
    return max(two.gamma * horizon, two.regret, two.zeta, 30)


@dataclass(frozen=True, eq=False)
class Surgery:
    moves: Floats
    """The optimizer's new play."""
    lingering: float
    """At most this many of the rounds in question have no leader that is ahead by f(T)."""
    drift: float
    """The sum of x_t ⊗ y_t changes by at most this, in ℓ₁."""


@statement("lem-E.9")
def play_with_clear_leaders(game: Game, learner: TunedFTRL, moves: Floats) -> Surgery:
    """Replace each non-crossing segment after round √(f(T)·T). By Lemma E.13 they are few."""
    margin = soft_margin(game, learner, len(moves))
    start = ceil(max(sqrt(margin * len(moves)), SETTLED * margin))
    stretches = [s for s in split_play(game, moves, margin, start) if s.kind == "non-crossing"]
    surgery = replaced_segments(game, learner, moves, stretches)
    return Surgery(surgery.moves, start + surgery.lingering, surgery.drift)


@statement("lem-E.13")
def most_segments(game: Game, margin: float, start: int, horizon: int) -> int:
    """A bound of order 1 + log(T/φ), so O(T/φ), on the segments from round φ = `start` on.

    On leaving one soft boundary in round t, the other is st − 2f away, where s is the separation
    rate. So each crossing multiplies t by a constant above 1.
    """
    if start < SETTLED * margin:
        raise AssumptionError(f"Lemma E.13 needs φ ≥ {SETTLED}·f(T)")
    stretching = (separation_rate(game) - 2 * margin / start) / gap_rates(game).max()
    return 2 * floor(log(horizon / start) / log1p(stretching)) + 3


@statement("lem-E.14")
def replaced_segments(
    game: Game, learner: TunedFTRL, moves: Floats, non_crossing: Sequence[Stretch]
) -> Surgery:
    """Each keeps its ends and its duration, lingers for O(f(T)) rounds, and drifts by O(f(T))."""
    margin = soft_margin(game, learner, len(moves))
    if any(stretch.start < SETTLED * margin for stretch in non_crossing):
        raise AssumptionError(f"these constants need segments that start after {SETTLED}·f(T)")
    responses = play(learner, moves @ np.array(game.learner, float)).strategies
    cost = len(non_crossing) * margin
    rewritten = without_lingering(game, moves, responses, non_crossing, margin)
    return Surgery(rewritten, LINGERING * cost, DRIFT * cost)
