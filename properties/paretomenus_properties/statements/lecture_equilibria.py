"""Properties of the lecture's notions of equilibrium."""

from fractions import Fraction
from itertools import product
from math import isclose, log, prod, sqrt
from typing import Any
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st

from paretomenus import NormalFormGame, equilibrium_gaps, phi_regret, sequence_form
from paretomenus.exact.cones import extreme_rays
from paretomenus.exact.linear import ZERO, Matrix, combine, reshape, uniform, unit
from paretomenus.exact.polytopes import convex_weights, on_simplex
from paretomenus.learners import Hedge
from paretomenus.statements import lecture_equilibria as lecture
from paretomenus.statements.registry import ROUNDING
from paretomenus.support.arrays import Floats
from paretomenus.trees.arrays import Indices, Numbers
from paretomenus.trees.mixtures import mean
from paretomenus_properties.harness import Draw, control, exact, meets, simulated
from paretomenus_properties.oracles import maps as oracle
from paretomenus_properties.oracles.joint_play import average_joint, gains_in_joint, payoff_tensor
from paretomenus_properties.oracles.linear_maps import gains_by_set
from paretomenus_properties.oracles.maps import fractions
from paretomenus_properties.oracles.regret_steps import (
    Measured,
    hedge_weights,
    largest_external_regret,
    regret_vanishes,
)
from paretomenus_properties.strategies.games import distributions
from paretomenus_properties.strategies.trees import (
    MANY_ACTIONS,
    large_games,
    mixtures,
    normal_form_games,
    tensors,
    tree_games,
)


def gap(game: NormalFormGame, joint: Numbers | Matrix, player: int, maps: Indices) -> Any:
    return oracle.best_gain(gains_in_joint(tensors(game)[player], np.array(joint), player), maps)


def check_self_play(game: NormalFormGame, horizon: int) -> list[Measured]:
    """Each player's gap, from the payoff tensor, is the regret of Hedge at its rate."""
    form, measured = sequence_form(game), []
    results = lecture.no_regret_play_nears_a_cce(game, horizon)
    joint = average_joint(form, [result.run.plays for result in results])
    for player, (n, (run, regret, bound)) in enumerate(zip(game.shape, results, strict=True)):
        rewards, rate = run.payoffs[:, 1:], sqrt(2 * log(n) / horizon)
        assert abs(run.strategies[:, 1:] - hedge_weights(rewards, rate)).max() <= ROUNDING
        own = horizon * gap(game, joint, player, oracle.constant_maps(n))
        assert abs(own - regret) <= horizon * ROUNDING
        assert isclose(bound, log(n) / rate + rate * horizon / 2)
        measured.append(Measured(own, bound, largest_external_regret(rewards)))
    return measured


@simulated("phi-cce-from-regret", cases=[MANY_ACTIONS], share=0.2)
def the_gap_of_self_play_is_the_average_regret(draw: Draw) -> None:
    game = draw(large_games() | normal_form_games())
    for short, long in zip(check_self_play(game, 60), check_self_play(game, 600), strict=True):
        regret_vanishes("a player's gap", {60: short, 600: long})
    meets(MANY_ACTIONS, max(game.shape) >= 5)


class TremblingHedge(Hedge):
    def strategy(self) -> Floats:
        return 0.98 * self.current + 0.02 / len(self.current)


@control("phi-cce-from-regret")
def hedge_that_plays_at_random_in_one_round_of_fifty(draw: Draw) -> None:
    with patch.object(lecture, "Hedge", TremblingHedge):
        the_gap_of_self_play_is_the_average_regret(draw)


@exact("phi-cce-dominated")
def the_dominated_action_is_played_half_of_the_time() -> None:
    game, table = lecture.dominated_action_in_a_cce()
    (a, _, c), joint = tensors(game)[0], np.array(list(table.values())).reshape(game.shape)
    assert all(a > c) and sum(joint[2]) == Fraction(1, 2) and joint.sum() == 1 and joint.min() >= 0
    assert gap(game, joint, 0, oracle.constant_maps(3)) == Fraction(-1, 2)
    assert gap(game, joint, 1, oracle.constant_maps(2)) == 0
    assert gap(game, joint, 0, oracle.all_maps(3)) == Fraction(1, 2)


@exact("phi-chicken", cases=["an equilibrium", "no equilibrium"])
def one_stops_while_the_other_goes(draw: Draw) -> None:
    taking_turns = ZERO, *draw(st.just(uniform(2)) | distributions(2)), ZERO
    vertices = list(map(on_simplex, lecture.CHICKEN_VERTICES))
    drawn = draw(distributions(4) | distributions(5).map(lambda w: combine(w, vertices)))
    for joint in taking_turns, drawn:
        gains = lecture.gains_in_chicken(joint)
        for player, own in enumerate((gains[:2], gains[2:])):
            expected = sum(gain for gain in own if gain > 0)
            assert gap(lecture.CHICKEN, reshape(joint, 2), player, oracle.all_maps(2)) == expected
    inside = convex_weights(drawn, vertices) is not None
    assert inside == (max(gains) <= 0)
    meets("an equilibrium" if inside else "no equilibrium")


@exact("phi-chicken")
def its_ces_and_its_cces_have_the_same_five_vertices() -> None:
    corners = fractions(np.eye(4).reshape(4, 2, 2))
    for maps in (oracle.all_maps(2), oracle.constant_maps(2)):
        constraints = product(range(2), maps[:, np.newaxis])
        cuts = [[-int(gap(lecture.CHICKEN, x, i, one)) for x in corners] for i, one in constraints]
        assert set(map(tuple, extreme_rays(4, cuts).vectors)) == set(lecture.CHICKEN_VERTICES)
    # The correlation matters: with the same marginals, independent choices are no equilibrium.
    assert gap(lecture.CHICKEN, corners.sum(axis=0) / 4, 0, oracle.all_maps(2)) == 1


def check_both_gaps(draw: Draw, game: NormalFormGame) -> list[tuple[Fraction, Fraction]]:
    """Both gaps of each player, and both verdicts, in a drawn distribution or in a best outcome."""
    cells = prod(game.shape)
    best = unit(cells, int(tensors(game).sum(axis=0).argmax()))
    joint = np.array(draw(distributions(cells) | st.just(best))).reshape(game.shape)
    table, gaps = dict(np.ndenumerate(joint)), []
    for player, n in enumerate(game.shape):
        payoffs = dict(np.ndenumerate(tensors(game)[player]))
        coarse = lecture.coarse_correlated_gap(payoffs, table, player)
        correlated = lecture.correlated_gap(payoffs, table, player)
        assert coarse == gap(game, joint, player, oracle.constant_maps(n))
        assert correlated == gap(game, joint, player, oracle.all_maps(n))
        gaps.append((coarse, correlated))
    both = lecture.constant_maps, lecture.all_maps
    for maps, own in zip(both, zip(*gaps, strict=True), strict=True):
        assert lecture.is_phi_equilibrium(game, table, maps) == (max(own) <= 0)
    return gaps


@exact("phi-special-cases", cases=["the two gaps differ", "a CE", "no CCE"], share=0.6)
def constant_maps_give_the_cce_and_all_maps_the_ce(draw: Draw) -> None:
    gaps = check_both_gaps(draw, draw(normal_form_games()))
    meets("the two gaps differ", any(fine > max(coarse, ZERO) for coarse, fine in gaps))
    meets("a CE", all(fine == 0 for _, fine in gaps))
    meets("no CCE", any(coarse > 0 for coarse, _ in gaps))


@exact("phi-special-cases", cases=["a gap with five actions"], share=0.06)
def so_they_do_with_five_actions(draw: Draw) -> None:
    [(_, correlated), _] = check_both_gaps(draw, draw(normal_form_games([(5, 2)])))
    meets("a gap with five actions", correlated > 0)


@exact(
    "phi-regret-to-equilibrium", cases=["a tree", MANY_ACTIONS, "the sets' gaps differ"], share=0.4
)
def each_gap_is_the_regret_over_the_number_of_rounds(draw: Draw) -> None:
    game = draw(tree_games() | normal_form_games() | large_games())
    form, horizon = sequence_form(game), draw(st.sampled_from([2, 3, 1, 5]))
    rounds = [[draw(mixtures(own, 2)) for own in form.problems] for _ in range(horizon)]
    player = draw(st.integers(0, len(form.players) - 1))
    problem, payoffs = form.problems[player], payoff_tensor(form, player)
    by_player = map(oracle.probabilities, form.problems, zip(*rounds, strict=True))
    mixed = list(zip(*by_player, strict=True))

    joint = np.array(list(lecture.average_profile(mixed).values()))
    gains = gains_in_joint(payoffs, joint.reshape(payoffs.shape), player)
    gaps = gains_by_set(problem, gains)
    plays = [played[player] for played in rounds]
    utilities = [form.utilities(player, list(map(mean, played))) for played in rounds]
    assert gaps == {name: phi_regret(problem, name, plays, utilities) / horizon for name in gaps}

    name, best = draw(st.sampled_from(list(gaps))), gains.argmax(axis=1).tolist()
    weighted = zip(uniform(horizon), rounds, strict=True)
    assert equilibrium_gaps(game, name, weighted)[player] == gaps[name]
    table = dict(np.ndenumerate(payoffs))
    assert lecture.gains_in_the_average_profile(table, mixed, player, [best]) == [gaps["swap"]]
    meets("a tree", not form.is_normal_form)
    meets(MANY_ACTIONS, form.is_normal_form and len(gains) >= 5)
    meets("the sets' gaps differ", len(set(gaps.values())) > 1)
