"""Properties of Appendix E.4.1."""

from itertools import pairwise
from math import ceil, isclose, log, log2, sqrt

import numpy as np
from hypothesis import strategies as st

from paretomenus.games.examples import CONTRACT
from paretomenus.games.game import Game
from paretomenus.learners.ftrl import ENTROPY
from paretomenus.learners.play import play
from paretomenus.learners.protocol import Array
from paretomenus.mean_based.states import A, B, C, Stretch, split_play
from paretomenus.statements.appendix_e_surgery import (
    DRIFT,
    SETTLED,
    Surgery,
    most_segments,
    play_with_clear_leaders,
    replaced_segments,
    soft_margin,
)
from paretomenus.statements.section_5_ftrl import TunedFTRL
from paretomenus_properties.harness import Draw, counterexample, meets, simulated
from paretomenus_properties.oracles.brute_force import l1_distance
from paretomenus_properties.oracles.simulation import ROUNDING
from paretomenus_properties.statements.section_5 import profile_against
from paretomenus_properties.strategies.boundaries import fastest_zigzag, tours, tuned_ftrls
from paretomenus_properties.strategies.games import perturbed_contracts

HORIZON = 150_000
LINGERED = "it lingered for twice the bound"
GAMES = st.just(CONTRACT) | perturbed_contracts()


def scores_before(game: Game, moves: Array) -> Array:
    """3 × T: the total payoff of each action before each round."""
    payoffs = np.array(game.learner, float).T @ moves.T
    return np.asarray(payoffs.cumsum(axis=1) - payoffs)


def rounds_without_clear_leader(game: Game, moves: Array, margin: float, rounds: slice) -> int:
    scores = scores_before(game, moves)[:, rounds]
    return int(((scores > scores.max(axis=0) - margin).sum(axis=0) > 1).sum())


def assert_is_a_faithful_rewrite(
    game: Game, learner: TunedFTRL, moves: Array, surgery: Surgery, rounds: slice
) -> None:
    new = surgery.moves
    assert new.shape == moves.shape and new.min() >= 0
    assert abs(new @ np.ones(2) - 1).max() <= ROUNDING
    assert abs((new - moves)[rounds, 0].sum()) <= ROUNDING * HORIZON
    margin = soft_margin(game, learner, HORIZON)
    before, after = (rounds_without_clear_leader(game, x, margin, rounds) for x in (moves, new))
    assert after <= surgery.lingering
    profiles = (profile_against(learner, game, x) for x in (moves, new))
    assert l1_distance(*profiles) <= surgery.drift / HORIZON + ROUNDING
    meets(LINGERED, before > 2 * surgery.lingering)


@simulated("lem-E.9", cases=[LINGERED])
def the_rewritten_play_seldom_lingers_and_has_nearly_the_same_profile(draw: Draw) -> None:
    game, learner = draw(GAMES), draw(tuned_ftrls())
    moves = draw(tours(game, HORIZON)).moves()
    surgery = play_with_clear_leaders(game, learner, moves)
    assert_is_a_faithful_rewrite(game, learner, moves, surgery, slice(None))
    # Lemma E.13 makes both bounds O(√(f(T)·T)).
    margin = soft_margin(game, learner, HORIZON)
    start = ceil(max(sqrt(margin * HORIZON), SETTLED * margin))
    assert surgery.drift <= DRIFT * margin * most_segments(game, margin, start, HORIZON) / 2
    count = sum(s.kind == "non-crossing" for s in split_play(game, moves, margin, start))
    assert isclose(surgery.lingering, start + 33 * count * margin)
    assert isclose(surgery.drift, 82 * count * margin)
    assert np.array_equal(surgery.moves[:start], moves[:start])


@simulated("lem-E.9", supporting=True)
def the_margin_is_the_greatest_of_the_tolerances() -> None:
    """In game (4), A and C differ from B by at most 1/3 a round."""
    for scale, horizon in (1, 10**6), (100, 10**6), (24, 100):
        rate = scale / sqrt(horizon)
        zeta, regret = 2 * log(rate * horizon) / rate, log(2) / rate + rate * horizon / 72
        margin = soft_margin(CONTRACT, TunedFTRL(ENTROPY, scale), horizon)
        assert isclose(margin, max(zeta, regret, 30))


def crossings(game: Game, moves: Array, margin: float, start: int) -> int:
    """How often, from round `start` on, the action that is close to B changes."""
    scores = scores_before(game, np.vstack([moves, moves[-1]]))[:, start:]
    close = scores[[A, C]] > scores[B] - margin
    return int(np.count_nonzero(np.diff(close[0, close[0] != close[1]])))


def assert_each_is_of_its_kind(
    game: Game, moves: Array, margin: float, start: int, stretches: list[Stretch]
) -> None:
    scores = scores_before(game, np.vstack([moves, moves[-1]]))
    close, kinds = scores > scores[B] - margin, [stretch.kind for stretch in stretches]
    assert kinds[0] == "initial" and kinds[1:][-1:] in ([], ["final"])
    assert set(kinds[1:-1:2]) <= {"non-crossing"} and set(kinds[2:-1:2]) <= {"crossing"}
    on_a_side = close[A] | close[C]
    for stretch in stretches[1:-1:2]:
        rounds = slice(stretch.start, stretch.stop + 1)
        assert close[stretch.side, [stretch.start, stretch.stop]].all() and stretch.start >= start
        assert not close[A + C - stretch.side, rounds].any()
        on_a_side[rounds] = False
    assert not on_a_side[start:].any()


@simulated("lem-E.13", cases=["it crosses twice", "the fastest zigzag"], share=0.6)
def segments_after_round_24_f_are_few(draw: Draw) -> None:
    game, horizon = draw(GAMES), 20_000
    margin = draw(st.sampled_from([1, 10, 50])) + np.pi / 100  # No state is exactly on a boundary.
    start = ceil(SETTLED * margin) * draw(st.sampled_from([1, 2, 8]))
    if meets("the fastest zigzag", draw(st.booleans())):
        moves = fastest_zigzag(game, margin, start, horizon)
    else:
        moves = draw(tours(game, horizon)).moves()
    stretches = split_play(game, moves, margin, start)
    assert stretches[0].start == 0 and stretches[-1].stop == horizon
    assert all(first.stop == second.start for first, second in pairwise(stretches))
    assert_each_is_of_its_kind(game, moves, margin, start, stretches)
    early, scores = split_play(game, moves, margin), scores_before(game, moves)
    parted = int(np.flatnonzero(scores[[A, C]].min(axis=0) > scores[B] - margin)[-1]) + 1
    assert_each_is_of_its_kind(game, moves, margin, parted, early)
    crossed = crossings(game, moves, margin, start)
    assert sum(stretch.kind == "crossing" for stretch in stretches) == crossed
    assert len(stretches) <= most_segments(game, margin, start, horizon)
    assert most_segments(game, margin, start, horizon) <= 3 + 5 * log2(horizon / start)
    meets("it crosses twice", crossed > 1)


@counterexample("lem-E.13")
def from_round_12_f_the_crossings_grow_while_t_over_phi_stays_at_two() -> None:
    """The soft boundaries meet in round 12·f(T), and each crossing only doubles the time since."""
    for doublings in (6, 10, 14):
        margin = 2**doublings
        start = 12 * margin
        moves = fastest_zigzag(CONTRACT, margin, start, 2 * start)
        assert crossings(CONTRACT, moves, margin, start) >= doublings


def assert_the_spell_is_as_long_as_the_weight(
    game: Game, learner: TunedFTRL, old: Array, new: Array, stretch: Stretch
) -> None:
    """The contender leads by f + 1 for as long as its weight was, if there is time."""
    margin, side = soft_margin(game, learner, HORIZON), stretch.side
    scores = (scores_before(game, np.vstack([moves, moves[-1]])) for moves in (old, new))
    before, after = (each[side] - each[B] for each in scores)
    near = stretch.start + np.flatnonzero(abs(before[stretch.start : stretch.stop + 1]) < margin)
    if near.size and near[-1] - near[0] > 33 * margin:
        rounds = slice(near[0], near[-1])
        weight = play(learner, old @ np.array(game.learner, float)).strategies[rounds, side].sum()
        ahead, behind = (np.isclose(after[rounds], sign * (margin + 1)).sum() for sign in (1, -1))
        assert min(ahead, behind) > 0 and (behind == 1 or abs(ahead - 1 - weight) <= 1 / 2)


@simulated("lem-E.14", cases=[LINGERED])
def the_replacement_keeps_the_ends_and_nearly_the_profile(draw: Draw) -> None:
    game, learner = draw(GAMES), draw(tuned_ftrls())
    moves, margin = draw(tours(game, HORIZON)).moves(), soft_margin(game, learner, HORIZON)
    stretches = split_play(game, moves, margin, ceil(SETTLED * margin))
    non_crossing = [s for s in stretches if s.kind == "non-crossing"]
    if non_crossing:
        longest = max(non_crossing, key=lambda stretch: stretch.stop - stretch.start)
        surgery = replaced_segments(game, learner, moves, [longest])
        rounds = slice(longest.start, longest.stop)
        assert np.array_equal(surgery.moves[: longest.start], moves[: longest.start])
        assert np.array_equal(surgery.moves[longest.stop :], moves[longest.stop :])
        assert_is_a_faithful_rewrite(game, learner, moves, surgery, rounds)
        assert surgery.drift < HORIZON / 3
        assert_the_spell_is_as_long_as_the_weight(game, learner, moves, surgery.moves, longest)
