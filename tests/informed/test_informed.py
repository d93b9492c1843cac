from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas
import pytest

import paretomenus as pm
from paretomenus.games.examples import CONTRACT
from paretomenus.learners import RegretMatching
from paretomenus.learners.informed import blackwell
from paretomenus.learners.informed.appendix_a import APPENDIX_A, Alternate, AlwaysQ, GrimTrigger
from paretomenus.learners.informed.handshake import Agreement
from paretomenus.statements.appendix_d import play_near_regret_menu
from paretomenus.statements.section_3 import play_in_larger_set, play_near_nsr

SQUARE = pm.Game([[0, 1], [1, 0]])


@pytest.mark.parametrize("algorithm", APPENDIX_A)
def test_finite_menus_hold_every_transcript(algorithm):
    menu = pm.finite_horizon_menu(algorithm, SQUARE, 4)
    assert menu.complete
    for moves in product([(1, 0), (0, 1), (0.25, 0.75)], repeat=4):
        assert pm.play_game(algorithm, SQUARE, moves).profile in menu


def test_the_closure_has_a_point_that_pure_play_misses():
    """A tiny weight on A pulls the trigger at no cost."""
    point = [[0, "2/3"], ["1/3", 0]]
    assert point in pm.finite_horizon_menu(GrimTrigger, SQUARE, 3)
    pure = pm.finite_horizon_menu(GrimTrigger, SQUARE, 3, moves=[(1, 0), (0, 1)])
    assert point not in pure and not pure.complete


def test_alternation_reaches_its_limit_at_even_horizons():
    assert pm.finite_horizon_menu(Alternate, SQUARE, 6) == Alternate.asymptotic_menu(SQUARE)


def test_a_general_learner_gets_an_inner_bound():
    menu = pm.finite_horizon_menu(pm.informed(RegretMatching), SQUARE, 2)
    assert not menu.complete
    assert [[Fraction(1, 4), Fraction(3, 4)], [0, 0]] in menu


@pytest.mark.parametrize("horizon", [1, 5, 99, 10_000])
def test_a_request_survives_its_code(horizon):
    agreement = Agreement(3, 2, horizon)
    counts = [agreement.period, 0, 1, 0, 0, agreement.period - 1]
    assert agreement.decode(agreement.encode(counts)) == counts
    assert pm.handshake_moves(CONTRACT, [[1, 0, 0], [0, 0, 0]], horizon).shape == (horizon, 2)


def test_a_request_with_regret_is_refused():
    algorithm = pm.learner_for(pm.no_regret_menu(CONTRACT))
    moves = pm.handshake_moves(CONTRACT, [[0, 0, 1], [0, 0, 0]], 4000)
    assert pm.regret(CONTRACT.learner, pm.play_game(algorithm, CONTRACT, moves).profile) < 0.03


def test_only_a_menu_has_a_learner():
    with pytest.raises(pm.InputError, match="no y has"):
        pm.learner_for(pm.hull(CONTRACT, [[[1, 0, 0], [0, 0, 0]]]))


def test_the_optimizer_must_play_probabilities():
    with pytest.raises(pm.InputError, match="round 1"):
        pm.play_game(GrimTrigger, SQUARE, np.ones((3, 2)))


def test_a_users_game_agnostic_learner_is_told_how_to_get_a_finite_menu():
    with pytest.raises(pm.InputError, match=r"pm\.informed"):
        pm.finite_horizon_menu(lambda n, _: [0] * n, pm.read_game("contract"), 2)
    with pytest.raises(pm.InputError, match=r"pm\.informed"):
        pm.play_game(lambda n, _: [0] * n, SQUARE, [[1, 0]])


@pytest.mark.parametrize(
    "payoffs", [(10**20, 10**20 + 1), (0, 10**400), (1, "1.00000000000000000001")]
)
def test_profile_swap_tells_payoffs_apart_where_floats_do_not(payoffs):
    game = pm.Game([payoffs, payoffs[::-1]])
    history = pm.play_game(pm.learners.ProfileSwap, game, [[1, 0]] * 200)
    assert history.profile[0][1] > 0.98


def test_an_algorithm_for_one_point_refuses_another_game():
    algorithm = pm.learner_for(pm.hull(pm.Game([[1, 0]]), [[[1, 0]]]))
    with pytest.raises(pm.AssumptionError, match="another game"):
        algorithm(pm.Game([[0, 1]]), 9)


def test_lemma_3_5_says_nothing_of_a_set_that_holds_no_menu():
    point = pm.hull(SQUARE, [[[1, 0], [0, 0]]])
    with pytest.raises(pm.AssumptionError, match="for every x"):
        play_in_larger_set(point, point, point.points[0], lambda *_: [0, 1], 400)


def test_blackwell_is_not_misled_by_a_solver_that_stops_too_soon(monkeypatch):
    """No profile of the menu has weight on P, so P is dropped at once."""
    monkeypatch.setattr(blackwell, "nnls", lambda a, b, **_: (np.ones(a.shape[1]), 0.0))
    learner = blackwell.Blackwell(SQUARE, 9, AlwaysQ.asymptotic_menu(SQUARE))
    learner.observe([1, 0])
    assert learner.strategy() == pytest.approx([0, 1])


def test_rounding_is_no_counterexample_to_a_bound_that_is_met_exactly():
    for moves in np.random.default_rng(0).dirichlet([1, 1], (30, 8)):
        run = pm.play_game(pm.informed(pm.learners.Hedge), SQUARE, moves)
        play_near_regret_menu(SQUARE, run, run.regret / 8, swaps=False)
        reached = play_near_nsr(SQUARE, pm.learners.Hedge, run.swap_regret / 8, moves)
        assert reached == run.profile


def test_a_learner_may_keep_its_state_in_a_closure_or_a_view():
    def repeating(game, horizon):
        table = np.array([[1.0, 0.0]])
        row = table[0]
        return SimpleNamespace(
            strategy=row.tolist, observe=lambda x: np.copyto(table, [x], "unsafe")
        )

    menu = pm.finite_horizon_menu(repeating, SQUARE, 2)
    moves = product([(1, 0), (0, 1)], repeat=2)
    assert menu == pm.hull(SQUARE, [pm.play_game(repeating, SQUARE, xs).profile for xs in moves])
    assert len(menu.vertices) == 4


def test_the_rows_of_a_data_frame_are_the_moves():
    game = pm.Game([[0, 0], [0, 0]], rows=["up", "down"])
    named = pandas.DataFrame({"down": [1, 1], "up": [0, 0]})
    for moves in named, pandas.DataFrame([[0, 1], [0, 1]]):
        assert pm.play_game(GrimTrigger, game, moves).profile == ((0, 0), (1, 0))
