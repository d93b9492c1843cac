import html
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import paretomenus as pm
from paretomenus.checks.report import Report, Verdict
from paretomenus.games.building import Decision, build_tree
from paretomenus.games.normal_form import NormalFormGame
from paretomenus.menus.intersection import Intersection
from paretomenus.reports import menu_sections


def words(markup):
    """What a reader sees, with the cells of a table apart."""
    spaced = re.sub(
        r"</t[dh]>", " ", re.sub(r"(?s)<style>.*</style>|<details.*?</details>", "", markup)
    )
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())


@pytest.fixture
def report(tmp_path):
    def text_of(game):
        pm.write_report(game, tmp_path / "page.html")
        return words((tmp_path / "page.html").read_text("utf-8"))

    return text_of


def test_the_page_of_game_4(report, contract):
    page = report(contract)
    assert re.search("MNSR 2 1/2 Y⊗C MMB 7/3 0 .* MNR 25/9 0", page)
    assert "MNSR: Pareto-optimal" in page
    assert "MMB: not Pareto-optimal" in page
    assert "MNSR and MNR are incomparable" in page
    assert "1/2 N: 1/3, Y: 2/3 C 1/2 N: 1 B" in page
    assert "Left out" not in page


def test_a_spreadsheet_becomes_a_page(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "prices.csv").write_text(";Low;High\r\nCalm;0,1;1234,56\r\nStorm;0,37;-2\r\n")
    assert run("report", "prices.csv").stdout.endswith("\nWrote prices-report.html\n")
    page = words((tmp_path / "prices-report.html").read_text("utf-8"))
    assert "Low High Calm 0.1 1234.56 Storm 0.37 −2" in page
    for part in "the optimizer's choice", "the optimizer's best schedule", "this section":
        assert f"Left out: {part}, which needs uO" in page


def test_a_large_game_lists_no_vertices_and_says_so(report, monkeypatch):
    monkeypatch.setattr(menu_sections, "CELLS_JUDGED", 100)
    monkeypatch.delattr(Intersection, "list_vertices")
    monkeypatch.setattr(menu_sections, "mean_based_menu", None)
    game = pm.Game(*np.random.default_rng(0).integers(-99, 99, (2, 35, 15)))
    page = report(game)
    assert "the first 30 × 15 of 35 × 15" in page
    for part in ["the picture", "MMB", "the vertices of MNSR", "the vertices of MNR"]:
        assert f"Left out: {part}" in page


@pytest.mark.parametrize("payoffs", [[[0]], [[0, 0]] * 3, [[10**400, 0], [0, 10**400]]], ids=len)
def test_degenerate_and_huge_payoffs(report, payoffs):
    assert "MNSR: Pareto-optimal" in report(pm.Game(payoffs, payoffs))


def test_guesses_compare_menus_of_many_vertices(report, monkeypatch):
    monkeypatch.setattr(menu_sections, "PAIRS_COMPARED", 0)
    game = pm.Game(np.random.default_rng(1).integers(-99, 99, (5, 5)))
    assert "MNSR and MNR are incomparable" in report(game)
    assert "Left out: MNSR against MNR" in report(pm.Game([[0, 0], [0, 0]]))


def test_a_tree(report):
    page = report(pm.read_game("signals"))
    assert "coarse correlated (external) 61/12" in page
    assert "correlated (swap) 9/2" in page
    assert "Payoffs at the end" in page
    assert "Left out: linear and swap deviations" in page
    assert "The learner is “" in page


def test_three_players_with_payoffs_beyond_floats(report):
    match = np.zeros((2, 2, 2), object)
    match[0, 0, 0] = Fraction(10**400)
    page = report(NormalFormGame.from_arrays(match, match, match))
    assert "correlated (swap) 3e400 1e400 1e400 1e400" in page
    assert "beyond the range of floats" in page


def test_a_tree_without_perfect_recall(report):
    forgets = Decision(0, "lost", {"on": [1], "off": [0]})
    page = report(build_tree(Decision(0, "start", {"a": forgets, "b": forgets}), players=1))
    assert "uniform payoffs 1/2 nodes 7 leaves 4 information sets 2" in page
    assert "needs perfect recall" in page


def test_an_inner_bound_is_not_passed_over_in_silence(report):
    page = report(pm.read_game("rock-paper-scissors"))
    assert "Left out: MMB against the others" in page


def test_every_symbol_is_typeset_and_explained(tmp_path, contract, checked):
    pm.write_report(contract, tmp_path / "game.html")
    pm.write_check_report(checked, tmp_path / "check.html")
    for path in tmp_path.glob("*.html"):
        page = re.sub(r'(?s)<details.*?</details>|"data:[^"]*"', "", path.read_text("utf-8"))
        assert not re.search(r"\b[A-Za-z]_[A-Za-z]|\^|`", page)
        body, glossary = page.split('<section id="terms-and-symbols">')
        symbols = set(re.findall(r"<i>\w</i><sub>\w+</sub>|⊗", body))
        assert len(symbols) > 1 or path.stem == "check"
        assert all(f'<th scope="row">{symbol}</th>' in glossary for symbol in symbols)


@pytest.mark.parametrize(
    ("claimed", "verdicts", "banner"),
    [
        (["no-regret"], "passes passes fails", "✓ It passes what was claimed: no-regret."),
        (["no-swap-regret"], "passes passes fails", "✗ It fails no-swap-regret."),
        ([], "passes fails inconclusive", "✗ It fails no-regret. No guarantee was claimed."),
        (["no-regret"], "inconclusive passes fails", "? Inconclusive: protocol."),
        (["no-regret"], "fails inconclusive inconclusive", "✗ It breaks the protocol"),
    ],
)
def test_a_check_opens_with_its_verdict_its_command_and_its_seed(
    tmp_path, claimed, verdicts, banner
):
    protocol, *others = (Verdict(word, "why") for word in verdicts.split())
    claims = dict(zip(["no-regret", "no-swap-regret"], others, strict=True))
    command = ["paretomenus", "check", "my file.py:Mine", "--seed", "7"]
    report = Report("Mine", protocol, claims, claimed, command=command, seed=7)
    pm.write_check_report(report, tmp_path / "page.html")
    page = words((tmp_path / "page.html").read_text("utf-8"))
    assert f"The answer {banner}" in page
    assert "with seed 7: paretomenus check 'my file.py:Mine' --seed 7" in page
    assert "Left out: the curves" in page and "Left out: its play on a game" in page


def test_notebooks_show_results(oddly_named):
    nsr, mb = pm.no_swap_regret_menu(oddly_named), pm.mean_based_menu(oddly_named)
    for result, expected in [
        (oddly_named, oddly_named.rows[1]),
        (mb, f"{oddly_named.rows[1]}⊗{oddly_named.columns[2]}"),
        (pm.compare(nsr, mb), "The first menu and the second menu are incomparable"),
        (pm.pareto_optimality(mb), "A menu that dominates it learner swap regret vertex"),
        (pm.exploit(oddly_named), "lower 7/3 what the schedule below earns"),
        (pm.learn(oddly_named, "external", rounds=30), "after 30 rounds"),
        (pm.nash(pm.Game(oddly_named.learner), rounds=30), "player strategy optimizer"),
        (pm.solve(oddly_named, "swap"), "probability optimizer learner"),
        (pm.design(oddly_named, [(1, oddly_named.optimizer)]), "The learner expects"),
        (pm.sweep("dominated", (2, 2), 3, jobs=1), "3 random 2 × 2 games, seed 0"),
    ]:
        markup = result._repr_html_()
        assert expected in words(markup)
        assert "<script" not in markup
        assert "<img src=x" not in markup


def test_a_notebook_does_not_list_a_large_menu():
    game = pm.Game(np.random.default_rng(0).integers(-99, 99, (30, 30)))
    assert "Left out: the vertices" in words(pm.no_regret_menu(game)._repr_html_())


def test_each_game_of_a_family_has_its_own_page(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pm, "write_report", lambda _, output, __: Path(output).touch())
    for cost in "0.25", "0.5", "1/4":
        assert run("report", f"bertrand:2,cost1={cost}").exit_code == 0
    assert len(list(tmp_path.glob("bertrand-2-*-report.html"))) == 3
