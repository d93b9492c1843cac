"""Properties of Appendix H."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import permutations, product
from math import log, sqrt

import numpy as np
import z3
from hypothesis import strategies as st

from paretomenus import Game, Menu, handshake_moves, hull, informed, no_swap_regret_menu, play_game
from paretomenus.exact.linear import Matrix, combine_matrices, reshape, unit
from paretomenus.games.assumptions import best_cells
from paretomenus.games.examples import CONTRACT, MAX_PERTURBATION, perturbed_payoffs
from paretomenus.learners import ENTROPY, FTRL, QUADRATIC, Hedge, blum_mansour_bound
from paretomenus.learners.ftrl import Regulariser
from paretomenus.learners.global_algorithms import GlobalAlgorithm, game_agnostic
from paretomenus.learners.informed.handshake import Agreement
from paretomenus.playing.history import History
from paretomenus.statements import appendix_h as paper
from paretomenus.statements.appendix_e import is_in_family
from paretomenus.statements.registry import ROUNDING
from paretomenus.statements.section_4 import with_best_profile
from paretomenus.statements.section_5_ftrl import LURING_PAYOFF
from paretomenus_properties.bounds import bounded
from paretomenus_properties.harness import Draw, control, exact, meets, simulated
from paretomenus_properties.oracles import solver
from paretomenus_properties.oracles.brute_force import (
    is_better_at,
    learner_value,
    maximisers,
    worth,
)
from paretomenus_properties.oracles.limits import assert_regret_vanishes
from paretomenus_properties.oracles.simulation import farthest_constant_play, regret_per_round
from paretomenus_properties.statements.section_2 import assert_is_ftrl, assert_is_mean_based
from paretomenus_properties.statements.section_3 import handshake_error
from paretomenus_properties.strategies import global_algorithms
from paretomenus_properties.strategies.awkward import HAIR
from paretomenus_properties.strategies.games import (
    LARGE,
    SIZES,
    games,
    games_to_six,
    regular_games,
    slim_regular_games,
    stretched,
)
from paretomenus_properties.strategies.global_algorithms import AGNOSTIC, BLUM_MANSOUR, POOL
from paretomenus_properties.strategies.optimizers import LURE, Rota, cycles, rotas

HEDGE = paper.strictly_mean_based(ENTROPY)
SAMPLES = st.lists(regular_games(2, 2) | slim_regular_games(), min_size=1, max_size=2)


def dominates(first: GlobalAlgorithm, second: GlobalAlgorithm, sample: Sequence[Game]) -> bool:
    pairs = [(first.menu(game), second.menu(game)) for game in sample]
    never_worse = not any(solver.is_ever_better(theirs, ours) for ours, theirs in pairs)
    return never_worse and any(solver.is_ever_better(*pair) for pair in pairs)


@exact("def-H.1", cases=[LARGE], share=0.5)
def each_game_gets_a_learner_that_fits_it_and_can_be_replayed(draw: Draw) -> None:
    game, algorithm = draw(slim_regular_games()), draw(st.sampled_from((HEDGE, *POOL)))
    moves, twin = draw(cycles(game, 20)).moves(20), algorithm.algorithm(game, 20)
    run = paper.history_of(algorithm, game, moves)
    assert np.allclose(run.payoffs, moves @ np.array(game.learner, float), rtol=0, atol=ROUNDING)
    for x, played in zip(moves, run.strategies, strict=True):
        y = np.array(twin.strategy(), float)
        assert np.array_equal(y, played) and y.min() >= 0 and abs(y.sum() - 1) <= ROUNDING
        twin.observe(x)


def assert_keeps_its_bound(
    algorithm: GlobalAlgorithm, game: Game, rota: Rota, bound: paper.Bound, swaps: bool
) -> None:
    runs = {T: paper.history_of(algorithm, game, rota.moves(T)) for T in (200, 2000)}
    assert_regret_vanishes(runs, bound, swaps)

    # The verdict turns at the regret itself, and one bad play among good ones is enough.
    verdict = paper.is_no_swap_regret if swaps else paper.is_no_regret
    incurred = 200 * regret_per_round(runs[200].payoffs, runs[200].strategies, swaps)
    plays = [(Game([[0, 0]]), np.ones((1, 1))), (game, rota.moves(200))]

    def allowing(total: float, n: int, horizon: int) -> float:
        return {(2, 1): 0, (game.n, 200): total}[n, horizon]

    for margin, listed in (1e-6, plays), (-1e-6, plays), (-1e-6, plays[::-1]):
        assert verdict(algorithm, listed, partial(allowing, incurred + margin)) == (margin > 0)


def bound_of_hedge(n: int, horizon: int) -> float:
    """At the rate 1/√T."""
    return (log(n) + 1 / 2) * sqrt(horizon)


@simulated("def-H.2", cases=SIZES)
def hedge_keeps_its_regret_bound_in_every_game(draw: Draw) -> None:
    game = stretched(draw(games_to_six()))
    assert_keeps_its_bound(HEDGE, game, draw(rotas(game)), bound_of_hedge, swaps=False)


@control("def-H.2")
def hedge_at_a_rate_that_does_not_vanish_breaks_it() -> None:
    steady = game_agnostic("steady Hedge", partial(Hedge, rate=1 / 10), HEDGE.menu)
    alternating = Rota((unit(2, 0), unit(2, 1)), share=1, power=0)
    assert_keeps_its_bound(steady, Game([[1, -1], [-1, 1]]), alternating, bound_of_hedge, False)


@simulated("def-H.3", cases=SIZES)
@simulated("cor-H.12", share=0.06, supporting=True)
def blum_mansour_keeps_its_swap_regret_bound_in_every_game(draw: Draw) -> None:
    game = stretched(draw(games_to_six()))
    assert_keeps_its_bound(BLUM_MANSOUR, game, draw(rotas(game)), blum_mansour_bound, swaps=True)


@simulated("def-H.3")
def it_keeps_it_against_the_play_that_lures_hedge() -> None:
    assert_keeps_its_bound(BLUM_MANSOUR, stretched(CONTRACT), LURE, blum_mansour_bound, swaps=True)


@control("def-H.3")
def hedge_does_not() -> None:
    assert_keeps_its_bound(HEDGE, stretched(CONTRACT), LURE, blum_mansour_bound, swaps=True)


def check_the_rate_vanishes(
    draw: Draw, build: Callable[[Regulariser, float], GlobalAlgorithm]
) -> None:
    game, scale = stretched(draw(games_to_six())), draw(st.sampled_from([2, 3]))
    regulariser, rota = draw(st.sampled_from([ENTROPY, QUADRATIC])), draw(rotas(game))
    algorithm = build(regulariser, scale)
    runs = {T: paper.history_of(algorithm, game, rota.moves(T)) for T in (150, 2400)}
    for horizon, run in runs.items():
        assert_is_ftrl(run, regulariser, scale / sqrt(horizon))
    assert_is_mean_based(runs, lambda horizon: scale / sqrt(horizon))


@simulated("def-H.4", cases=SIZES)
def in_every_game_it_is_ftrl_with_a_vanishing_rate_and_is_mean_based(draw: Draw) -> None:
    check_the_rate_vanishes(draw, paper.strictly_mean_based)


@control("def-H.4")
def a_rate_that_stops_falling_after_a_thousand_rounds_is_caught(draw: Draw) -> None:
    def build(regulariser: Regulariser, scale: float) -> GlobalAlgorithm:
        def learner(n: int, horizon: int) -> FTRL:
            return FTRL(n, horizon, regulariser, scale / sqrt(min(horizon, 1000)))

        return game_agnostic("FTRL with a least rate", learner, HEDGE.menu)

    check_the_rate_vanishes(draw, build)


@exact("def-H.5", cases=["dominates", "each does better somewhere", *SIZES], share=0.4)
def dominance_agrees_with_its_definition_on_a_sample_of_games(draw: Draw) -> None:
    sample = draw(SAMPLES)
    any_pair = st.sampled_from(list(permutations(POOL, 2)))
    first, second = draw(any_pair | st.sampled_from(list(zip(POOL[4:], POOL, strict=False))))
    gains = paper.gains_without_loss(first, second, sample)
    assert bool(gains) == dominates(first, second, sample)
    is_ever_better = any(solver.is_ever_better(first.menu(g), second.menu(g)) for g in sample)
    meets("dominates" if gains else "each does better somewhere", is_ever_better)
    assert not gains or set(gains) == {
        g for g in sample if solver.is_ever_better(first.menu(g), second.menu(g))
    }
    for game, box in gains.items():
        assert solver.is_always_better(first.menu(game), second.menu(game), box)


@exact("def-H.5")
def a_loss_in_one_game_outweighs_a_gain_in_another() -> None:
    favourable, mirrored = Game([[1, 0], ["1/2", 0]]), Game([[0, 1], [0, "1/2"]])
    first, second = global_algorithms.constant(0), global_algorithms.constant(1)
    assert dominates(first, second, [favourable]) and dominates(second, first, [mirrored])
    assert list(paper.gains_without_loss(first, second, [favourable])) == [favourable]
    # In a long sample each gain is reported, and a loss counts wherever it stands.
    tied = Game([[0, 0], [0, 0]])
    won = [Game([[HAIR**k, 0], [HAIR**k / 2, 0]]) for k in range(8)]
    assert list(paper.gains_without_loss(first, second, [tied, *won, tied])) == won
    for lost in mirrored, Game([[1, 1 + HAIR], [1, 0]]):
        for sample in [lost, favourable], [*won, lost]:
            assert not paper.gains_without_loss(first, second, sample)


@exact("lem-H.6", cases=["patched", "left alone", *SIZES], share=0.4)
def a_patch_dominates_where_it_applies_and_changes_nothing_elsewhere(draw: Draw) -> None:
    """Both players keep to pure strategies, which floats hold exactly."""
    game, base = draw(slim_regular_games()), global_algorithms.constant(0)

    def best_column(game: Game) -> int:
        [(_, column)] = best_cells(game)
        return column

    def improved(game: Game) -> Menu | None:
        return with_best_profile(base.menu(game)) if best_column(game) else None

    better = paper.dominating_algorithm(base, improved, [game])
    assert dominates(better, base, [game]) == (best_column(game) > 0)
    horizon, aim = 400, with_best_profile(base.menu(game)).maximize(game.learner)
    moves = handshake_moves(game, aim, horizon)
    new, old = (play_game(each.algorithm, game, moves) for each in (better, base))
    if meets("patched", best_column(game) > 0):
        signal = Agreement(*game.shape, horizon).signal_length
        assert signal < horizon and (old.strategies[:, 0] == 1).all()
        assert (new.strategies[signal:] == np.eye(game.n)[best_column(game)]).all()
    else:
        meets("left alone")
        assert np.array_equal(new.strategies, old.strategies)


def payoffs_at(position: Sequence[Fraction | int]) -> Matrix:
    """A u_L in the box, from its six coordinates in [−1, 1]."""
    box, shifts = paper.BOX_IN_FAMILY, reshape([*map(Fraction, position)], 3)
    return combine_matrices([Fraction(1), box.radius], [box.centre, shifts])


GAMES_IN_THE_BOX = st.lists(st.fractions(-1, 1, max_denominator=5), min_size=6, max_size=6).map(
    lambda position: Game(payoffs_at(position))
)


def check_the_gain_in_play(
    draw: Draw, improve: Callable[[GlobalAlgorithm, Game], GlobalAlgorithm]
) -> None:
    """Both algorithms meet the optimizer with `LURING_PAYOFF`, who tries three plays."""
    game, u = draw(GAMES_IN_THE_BOX), LURING_PAYOFF
    ftrl = paper.strictly_mean_based(draw(st.sampled_from([ENTROPY, QUADRATIC])), scale=30)
    better, offered = improve(ftrl, game), paper.algorithm_dominating_ftrl(ftrl, game).menu(game)
    [favourite], horizon = maximisers(u, offered.vertices), 4000

    def swap_regret_bound(n: int, rounds: int) -> float:
        """Until it falls back on Blum-Mansour, each round of the signal may be lost."""
        return blum_mansour_bound(n, rounds) + 2 * Agreement(2, n, rounds).signal_length

    def scaled(run: History) -> History:
        return History(run.payoffs / abs(np.array(game.learner, float)).max(), run.strategies)

    # The lure works on FTRL alone, and a request for the point that it leads to is refused.
    lured = play_game(ftrl.algorithm, game, LURE.moves(horizon))
    runs = {T: play_game(better.algorithm, game, LURE.moves(T)) for T in (horizon // 10, horizon)}
    assert_regret_vanishes({T: scaled(run) for T, run in runs.items()}, swap_regret_bound, True)
    [dropped] = set(ftrl.menu(game).vertices) - set(offered.vertices)
    refused = play_game(better.algorithm, game, handshake_moves(game, dropped, horizon))
    assert scaled(refused).swap_regret <= swap_regret_bound(game.n, horizon)

    # So the optimizer does best to ask for its favourite, and the learner gains.
    granted = play_game(better.algorithm, game, handshake_moves(game, favourite, horizon))
    miss = np.linalg.norm(np.array(granted.profile, float) - np.array(favourite, float))
    bounded(
        "distance to the optimizer's choice",
        miss,
        bound=handshake_error(game, horizon),
        largest=farthest_constant_play(hull(game, [favourite]), granted.moves),
    )
    assert all(
        worth(u, run.profile) < worth(u, granted.profile) for run in (runs[horizon], refused)
    )
    assert worth(u, lured.profile) > worth(u, favourite)
    between = (learner_value(ftrl.menu(game), u) + learner_value(offered, u)) / 2
    assert lured.earned < between * horizon < granted.earned


@simulated("cor-H.7", share=0.06)
def in_play_the_patched_algorithm_earns_more_than_ftrl(draw: Draw) -> None:
    check_the_gain_in_play(draw, paper.algorithm_dominating_ftrl)


@control("cor-H.7")
def declaring_the_better_menu_and_playing_as_ftrl_is_caught(draw: Draw) -> None:
    def only_declared(ftrl: GlobalAlgorithm, game: Game) -> GlobalAlgorithm:
        return replace(paper.algorithm_dominating_ftrl(ftrl, game), algorithm=ftrl.algorithm)

    check_the_gain_in_play(draw, only_declared)


@exact("cor-H.7", cases=[LARGE], share=0.1)
def patched_ftrl_dominates_on_a_box_of_games_and_is_ftrl_outside_the_family(draw: Draw) -> None:
    ftrl = paper.strictly_mean_based(draw(st.sampled_from([ENTROPY, QUADRATIC])))
    box = paper.BOX_IN_FAMILY
    # The family is convex, so it holds the box if it holds the corners.
    assert box.radius > 0 and all(is_in_family(payoffs_at(c)) for c in product((-1, 1), repeat=6))
    better = paper.algorithm_dominating_ftrl(ftrl, inside := draw(GAMES_IN_THE_BOX))
    assert ftrl.menu(inside).complete and dominates(better, ftrl, [inside])
    assert is_in_family(perturbed_payoffs([MAX_PERTURBATION * k for k in (1, 0, 1, 0, 1, 0)]))
    for shift in (-1, 0, 2):  # Too low, the same in cells that must differ, and too high.
        moved = Game([[u + shift * MAX_PERTURBATION for u in row] for row in CONTRACT.learner])
        assert not ftrl.menu(moved).complete and better.menu(moved) == ftrl.menu(moved)

    for outside in draw(st.just(CONTRACT) | games(n=(2, 3))), draw(games_to_six(n=(5, 6))):
        moves = draw(cycles(outside, 20)).moves(20)
        new, old = (play_game(each.algorithm, outside, moves) for each in (better, ftrl))
        assert np.array_equal(new.strategies, old.strategies)


def assert_loses_unless_its_menu_is_nsr(
    rival: GlobalAlgorithm, game: Game, u: Matrix | None
) -> None:
    menu, least = rival.menu(game), no_swap_regret_menu(game)
    if meets("the rival's menu differs", set(menu.vertices) != set(least.vertices)):
        assert u is not None and is_better_at(least, menu, u)
    else:
        assert u is None


@exact("cor-H.8", cases=["the rival's menu differs", *SIZES], share=0.6)
def any_other_global_algorithm_loses_somewhere_to_a_no_swap_regret_one(draw: Draw) -> None:
    game, rival = draw(slim_regular_games()), draw(st.sampled_from(POOL))
    assert_loses_unless_its_menu_is_nsr(rival, game, paper.payoff_at_which_rival_loses(rival, game))


@exact("def-H.9", cases=["the reader is caught"], share=0.5)
@exact("cor-H.12", cases=["the reader is caught"], share=0.2, supporting=True)
def agnostic_algorithms_cannot_see_a_row_that_is_never_played(draw: Draw) -> None:
    drawn = draw(games(n=(2, 6)))
    game = Game([[u / 2 for u in row] for row in drawn.learner])
    taller = Game([[1] * game.n, *game.learner])
    rows = draw(st.lists(st.integers(0, game.m - 1), min_size=2, max_size=8))
    plays = (game, np.eye(game.m)[rows]), (taller, np.eye(taller.m)[1:][rows])
    for algorithm in (HEDGE, *AGNOSTIC):
        assert paper.round_revealing_the_game(algorithm, *plays) is None
        assert algorithm.is_game_agnostic
    # Scaling the payoffs by the largest entry of u_L is already too much.
    reader = replace(HEDGE, algorithm=informed(Hedge))
    if meets("the reader is caught", len(set(game.learner[rows[0]])) > 1):
        assert paper.round_revealing_the_game(reader, *plays) == 1


@exact("def-H.10", cases=["optimal in its class", "dominated in it", *SIZES], share=0.3)
def optimality_in_the_class_agrees_with_a_table_of_dominance(draw: Draw) -> None:
    sample, algorithm = draw(SAMPLES), draw(st.sampled_from(AGNOSTIC))
    rivals = paper.dominating_agnostic_rivals(algorithm, POOL, sample)
    assert rivals == [rival for rival in AGNOSTIC if dominates(rival, algorithm, sample)]
    meets("dominated in it" if rivals else "optimal in its class")


@exact("lem-H.11", cases=["optimal in the whole pool", *SIZES], share=0.2)
def an_algorithm_that_none_dominates_is_optimal_in_its_class(draw: Draw) -> None:
    sample, algorithm = draw(SAMPLES), draw(st.sampled_from(AGNOSTIC[::-1]))
    rivals = paper.dominating_rivals(algorithm, POOL, sample)
    meets("optimal in the whole pool", not rivals)
    assert rivals == [rival for rival in POOL if dominates(rival, algorithm, sample)]


@exact("lem-H.11")
def that_holds_for_any_relation_and_any_class_and_the_converse_does_not() -> None:
    algorithms = z3.DeclareSort("algorithm")
    beats_it, in_class = (z3.Function(name, algorithms, z3.BoolSort()) for name in ("beats", "in"))
    rival = z3.Const("rival", algorithms)
    optimal = z3.ForAll(rival, ~beats_it(rival))
    optimal_in_class = z3.ForAll(rival, ~(in_class(rival) & beats_it(rival)))
    assert not solver.satisfiable(optimal, ~optimal_in_class)
    assert solver.satisfiable(optimal_in_class, ~optimal)


@exact("cor-H.12", cases=["the rival's menu differs", *SIZES], share=0.5)
def any_other_agnostic_algorithm_loses_somewhere_to_blum_mansour(draw: Draw) -> None:
    game, rival = draw(slim_regular_games()), draw(st.sampled_from(AGNOSTIC))
    u = paper.payoff_at_which_agnostic_rival_loses(rival, game)
    assert_loses_unless_its_menu_is_nsr(rival, game, u)
