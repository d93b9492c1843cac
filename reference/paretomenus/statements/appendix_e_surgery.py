"""Appendix E.4: play against FTRL in family (5) can be kept away from the boundaries.

The learner's state (u, v) is the total payoff of A and of B, less that of C. Play is within the
soft boundaries while no action leads the others by the margin f(T), which is o(T). The constants
hold on the whole family, and `spec/appendix_e_surgery.md` derives them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, log, log1p, log2, sqrt

import numpy as np
from numpy.typing import NDArray

from paretomenus.exact.linear import Matrix, Vector, difference, flatten, total
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION
from paretomenus.games.game import Game
from paretomenus.games.profiles import best_responses
from paretomenus.mean_based.states import (
    A,
    B,
    C,
    Stretch,
    gap_rates,
    gaps,
    learner_state,
    separation_rate,
    split_play,
    tying_mix,
)
from paretomenus.mean_based.surgery import without_lingering
from paretomenus.mean_based.trajectories import moved
from paretomenus.statements.appendix_e import is_in_family
from paretomenus.statements.registry import ROUNDING, conclude, is_distribution, statement, suppose
from paretomenus.statements.section_2 import history_against
from paretomenus.statements.section_5_ftrl import TunedFTRL, tolerances_of_two
from paretomenus.support.arrays import Floats

SETTLED = 24
"""From round 24·f(T) on, the soft boundaries of A and of C are well apart."""


LINGERING, DRIFT = 33, 82
"""Lemma E.14's constants. A replaced segment spends at most 33·f(T) rounds within the soft
boundaries, and changes the sum of x_t ⊗ y_t by at most 82·f(T)."""


def soft_margin(game: Game, learner: TunedFTRL, horizon: int) -> float:
    """f(T) = max(γT, ρ, ζ, 30), by Lemma 5.12, with a ρ that holds for two contending actions."""
    suppose(game == CONTRACT or is_in_family(game.learner), "the game is (4), or of family (5)")
    two = tolerances_of_two(game, learner, horizon)
    return max(two.gamma * horizon, two.regret, two.zeta, 30)


def is_within_soft_boundaries(game: Game, moves: Floats, margin: float) -> NDArray[np.bool_]:
    """For each round, whether no action's total payoff leads both others by the margin."""
    scores = np.ascontiguousarray(gaps(game, moves)[:-1].T)
    return np.asarray((scores > scores.max(axis=0) - margin).sum(axis=0) > 1)


def with_segments_replaced(
    game: Game, learner: TunedFTRL, moves: Floats, segments: Sequence[Stretch]
) -> tuple[Floats, float]:
    """The optimizer's new play, and the ℓ₁ change that it makes to the sum of x_t ⊗ y_t."""
    responses = history_against(learner, game, moves).strategies
    margin = soft_margin(game, learner, len(moves))
    new = without_lingering(game, moves, responses, segments, margin)
    change = new.T @ history_against(learner, game, new).strategies - moves.T @ responses
    return new, float(abs(change).sum())


@dataclass(frozen=True, eq=False)
class Surgery:
    """The play that replaces the optimizer's, and two bounds that it meets."""

    moves: Floats
    """The optimizer's new play."""
    lingering: float
    """At most this many of the rounds in question have no leader that is ahead by f(T)."""
    drift: float
    """The sum of x_t ⊗ y_t changes by at most this, in ℓ₁."""


@statement("lem-E.9")
def play_with_clear_leaders(game: Game, learner: TunedFTRL, moves: Floats) -> Surgery:
    """Lemma E.9. Whatever the optimizer plays for T rounds against FTRL in family (5), some other
    play ends o(1) from the same profile, and spends only o(T) rounds within the soft boundaries,
    where no action of the learner leads by the margin f(T).

    Repaired: the rate must tend to 0, so that f(T) is o(T). Return the other play. It replaces each
    non-crossing segment after round √(f(T)·T), and by Lemma E.13 both bounds are O(√(f(T)·T)).
    """
    horizon, margin = len(moves), soft_margin(game, learner, len(moves))
    start = ceil(max(sqrt(margin * horizon), SETTLED * margin))
    segments = [s for s in split_play(game, moves, margin, start) if s.kind == "non-crossing"]
    new, change = with_segments_replaced(game, learner, moves, segments)
    lingering, drift = start + LINGERING * len(segments) * margin, DRIFT * len(segments) * margin
    conclude(is_within_soft_boundaries(game, new, margin).sum() <= lingering, "it seldom lingers")
    conclude(change <= drift + ROUNDING * horizon, "it ends near the same profile")
    return Surgery(new, lingering, drift)


@statement("obs-E.10")
def state_steps(u_learner: Matrix, epsilon: Fraction = MAX_PERTURBATION) -> list[Vector]:
    """Observation E.10. The learner's state (u, v) is the total payoff of A and of B, less that of
    C. In a game of family (5) whose payoffs are within ε of game (4)'s, a round of N adds
    (1/2, 1/3) to it and a round of Y adds (−1/2, −1/6), to within 2ε. Return the two steps.
    """
    suppose(is_in_family(u_learner, epsilon), "the game is of family (5)")
    steps: list[Vector] = [(row[A] - row[C], row[B] - row[C]) for row in u_learner]
    printed = Fraction(1, 2), Fraction(1, 3), Fraction(-1, 2), Fraction(-1, 6)
    errors = difference(flatten(steps), printed)
    conclude(all(-2 * epsilon <= error <= 2 * epsilon for error in errors), "each is within 2ε")
    return steps


@statement("obs-E.11")
def thresholds(u_learner: Matrix, x: Vector, epsilon: Fraction = MAX_PERTURBATION) -> Vector:
    """Observation E.11. In a game of family (5) whose payoffs are within ε of game (4)'s, there are
    q = 1/3 ± O(ε) and p = 2/3 ± O(ε) such that the only best response to a strategy x is C if x
    plays N with probability below q, B if between q and p, and A if above p. Return (q, p).

    Repaired: the printed intervals have p and q swapped.
    """
    suppose(is_in_family(u_learner, epsilon), "the game is of family (5)")
    suppose(is_distribution(x), "x is a mixed strategy")
    q, p = tying_mix(u_learner, B, C)[0], tying_mix(u_learner, A, B)[0]
    conclude(abs(q - Fraction(1, 3)) <= 2 * epsilon, "q is 1/3 ± 2ε")
    conclude(abs(p - Fraction(2, 3)) <= 2 * epsilon, "p is 2/3 ± 2ε")
    if x[0] not in (q, p):
        only = C if x[0] < q else B if x[0] < p else A
        conclude(best_responses(u_learner, x) == (only,), "the best response is C, then B, then A")
    return q, p


@statement("lem-E.12")
def distance_moved(u_learner: Matrix, before: Vector, played: Vector) -> Fraction:
    """Lemma E.12. In family (5), the length of the path of the learner's state is proportional to
    the number of rounds, and after t rounds the state is Ω(t) from the origin. The state is the
    total payoff of A and of B, less that of C.

    `played` counts N and Y over any stretch of rounds, be it one round or all of them, and `before`
    counts those before it. Return the ℓ₁ distance by which that stretch moves the state. The
    stretch of the first t rounds starts at the origin, which gives the second claim.
    """
    suppose(is_in_family(u_learner), "the game is of family (5)")
    suppose(all(count >= 0 for count in played), "no count of rounds is negative")
    start, end = (learner_state(u_learner, counts) for counts in (before, moved(before, played)))
    rounds, distance = total(played), total(abs(change) for change in difference(end, start))
    conclude(rounds / 24 <= distance <= rounds, "the state moves between 1/24 and 1 per round")
    return distance


def most_segments(game: Game, margin: float, start: int, horizon: int) -> int:
    """A bound on the number of segments from round `start` on.

    On leaving one soft boundary in round t, the other is st − 2f away, where s is the separation
    rate. So each crossing multiplies t by a constant above 1.
    """
    stretching = (separation_rate(game) - 2 * margin / start) / gap_rates(game).max()
    return 2 * floor(log(horizon / start) / log1p(stretching)) + 3


@statement("lem-E.13")
def segments_after(game: Game, moves: Floats, margin: float, start: int) -> list[Stretch]:
    """Lemma E.13. In family (5), split the optimizer's play into segments that keep to one side of
    B's region, and segments that cross it. Only O(T/φ) of them fall between rounds φ and T.

    Repaired: φ = `start` must be at least 24 times the margin f(T) of the soft boundaries. The
    number is then even O(1 + log(T/φ)). Return the segments.
    """
    suppose(game == CONTRACT or is_in_family(game.learner), "the game is (4), or of family (5)")
    suppose(start >= SETTLED * margin > 0, "φ is at least 24·f(T), which is positive")
    suppose(start <= len(moves), "φ is at most T")
    segments = split_play(game, moves, margin, start)
    bound = most_segments(game, margin, start, len(moves))
    conclude(len(segments) <= bound <= 3 + 5 * log2(len(moves) / start), "the segments are few")
    return segments


@statement("lem-E.14")
def replaced_segment(game: Game, learner: TunedFTRL, moves: Floats, segment: Stretch) -> Surgery:
    """Lemma E.14. Against FTRL in family (5), a segment of play that does not cross B's region can
    be replaced by one with the same ends and duration, which spends O(f(T)) rounds within the soft
    boundaries and changes the sum of x_t ⊗ y_t by O(f(T)). Here f(T) is the boundaries' margin.

    Narrowed: the rate must tend to 0, and the segment must start after round 24·f(T).
    Return the play after the replacement.
    """
    margin, rounds = soft_margin(game, learner, len(moves)), slice(segment.start, segment.stop)
    of_other_side = gaps(game, moves)[segment.start : segment.stop + 1, A + C - segment.side]
    keeps_to_its_side = (of_other_side <= -margin).all()
    suppose(segment.kind == "non-crossing" and keeps_to_its_side, "it does not cross B's region")
    suppose(segment.start >= SETTLED * margin, "it starts after round 24·f(T)")
    new, change = with_segments_replaced(game, learner, moves, [segment])
    lingering, drift, rounding = LINGERING * margin, DRIFT * margin, ROUNDING * len(moves)
    conclude(abs((new - moves)[rounds, 0].sum()) <= rounding, "it ends in the same state")
    lingers = is_within_soft_boundaries(game, new, margin)[rounds]
    conclude(lingers.sum() <= lingering, "it spends at most 33·f(T) rounds within the boundaries")
    conclude(change <= drift + rounding, "the sum of x_t ⊗ y_t changes by at most 82·f(T)")
    return Surgery(new, lingering, drift)
