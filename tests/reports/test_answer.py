"""The sentences that a game's page opens with, against figures that are found by other means."""

import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import paretomenus as pm
from paretomenus.games.profiles import payoff
from paretomenus.games.values import Outcome
from paretomenus.reports.answer import MB, NR, NSR, Findings, describe_answer
from paretomenus.reports.menu_sections import menu_sections

NUMBER = r"(−?\d+(?:/\d+)?)"


def in_words(found):
    return " ".join(block.text for block in describe_answer(found))


def answer(game):
    list(menu_sections(found := Findings(game)))
    return in_words(found)


def number_after(words, text):
    return Fraction(re.search(f"{words} {NUMBER}", text)[1].replace("−", "-"))


def earned(menu):
    """By a scan of the vertices, and no linear program."""
    game = menu.game
    return max((payoff(game.optimizer, v), payoff(game.learner, v)) for v in menu.vertices)[1]


def test_game_4():
    text = answer(pm.read_game("contract"))
    assert "unknown, a no-swap-regret learner. It is Pareto-optimal here" in text
    assert "A mean-based learner that concedes only M_MB is not Pareto-optimal" in text
    assert "Against this game's optimizer, 1/6 a round." in text
    assert "earns 5/12, more than its Stackelberg value of 1/3." in text


def test_the_figures_are_those_of_the_vertices():
    signs = set()
    drawn = np.random.default_rng(0).integers(-4, 5, (5, 2, 3))
    for u in [*drawn, [[0, 1, 2], [0, 0, 0]], [[3, 0, 0], [2, 4, 0]]]:
        game = pm.read_game("contract").against(u)
        safe, steered = earned(pm.no_swap_regret_menu(game)), earned(pm.mean_based_menu(game))
        loss = answer(game).split("stand to lose?")[1]
        assert number_after("only M_MB it earns", loss) == steered
        assert number_after("no-swap-regret learner earns", loss) == safe
        amount = f"{safe - steered} a round" if safe > steered else "nothing"
        assert f"Against this game's optimizer, {amount}." in loss
        signs.add(np.sign(safe - steered))
    assert signs == {-1, 0, 1}


def test_payoffs_that_round_alike_are_told_apart():
    game = pm.read_game("contract")
    text = answer(pm.Game(np.array(game.learner) + 10**9, game.optimizer))
    assert "earns 1000000000, where a no-swap-regret learner earns ≈1000000000.17" in text


def test_with_two_actions_the_kind_does_not_matter():
    text = answer(pm.read_game("chicken"))
    assert "any no-regret learner, with or without swap regret" in text
    assert "stand to lose? Nothing" in text


def test_with_equal_actions_no_claim_is_about_every_learner():
    text = answer(pm.Game([[2, 0, 0], [-1, 1, 1]], [[0, 1, 2], [1, 0, 0]]))
    assert "None of the kinds on this page" in text
    assert not re.search("no-swap-regret learner (?!that concedes all of M_NSR)", text)
    assert "ties go the optimizer's way" in text


def test_one_table_gets_an_optimizer_that_shows_the_loss():
    text = answer(pm.Game(pm.read_game("rock-paper-scissors").learner))
    assert "payoffs were not given" in text
    assert "undecided for a mean-based learner" in text
    steered = number_after("steering a mean-based learner to earn", text)
    assert 0 <= steered < number_after("where a no-swap-regret learner earns", text)


@pytest.mark.parametrize(
    ("upper", "outer", "expected"),
    [
        (4, (5, 0), "that is not settled. The best schedule found leaves a mean-based learner 1,"),
        (3, (5, 0), "at most 1 a round. If it concedes only M_MB it earns at least 1,"),
        (3, (3, 1), "optimizer, 1 a round. If it concedes only M_MB it earns 1,"),
    ],
    ids=["open", "closed", "best in M_NR"],
)
def test_a_search_is_quoted_for_no_more_than_it_shows(contract, upper, outer, expected):
    def choice(optimizer, learner, complete):
        anywhere = Outcome.at(contract.learner, contract, contract.optimizer, complete)
        return replace(anywhere, optimizer=Fraction(optimizer), learner=Fraction(learner))

    choices = {NSR: choice(2, 2, True), MB: choice(3, 1, False), NR: choice(*outer, True)}
    text = in_words(Findings(contract, choices=choices, mean_based_upper=Fraction(upper)))
    assert expected in text
    assert ("concedes only M_MB earns" in text or "So does" in text) == (outer == (3, 1))
