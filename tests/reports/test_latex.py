import html
import re
import shutil
import subprocess
from fractions import Fraction

import pytest

import paretomenus as pm
from paretomenus.display import latex
from paretomenus.display.blocks import Text
from paretomenus.formats import menus
from paretomenus.statements.spec import entries, plain
from paretomenus.support.errors import TooLargeError


def test_each_vertex_has_a_row(run, saved, contract, tmp_path):
    assert run("menu", saved(contract), "mb", "-o", tmp_path / "menu.tex").exit_code == 0
    table = (tmp_path / "menu.tex").read_text()
    assert table.count(r"\tabularnewline") == 8
    assert r"$0$ & $\frac{7}{3}$ & $\frac{1}{12}$ & \raggedright $\frac{1}{2}\,\mbox{N}" in table


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("info contract", r"N & $0$ & $-\frac{1}{6}$"),
        ("value contract nr", r"optimizer & $\frac{5}{12}$"),
        ("compare contract nsr nr", r"$M_{\mathrm{NSR}}$ and $M_{\mathrm{NR}}$ are incomparable."),
        ("exploit contract", r"N:~$\frac{1}{3}$, Y:~$\frac{2}{3}$ & C"),
        ("solve chicken --deviations swap", "probability & "),
        ("verify claim-E.7 --examples 5 --jobs 1", r"holds & proved & \raggedright all of family"),
    ],
)
def test_a_command_prints_its_tables_as_latex(run, command, expected):
    result = run(*command.split(), "--latex")
    assert result.exit_code == 0
    assert expected in result.stdout and r"\begin{tabular}" in result.stdout
    assert "Read " not in result.stdout


@pytest.mark.parametrize("flags", [("--json", "--latex"), ("--latex", "--json")])
def test_latex_and_json_exclude_each_other(run, flags):
    result = run("info", "contract", *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "just one of --json and --latex" in result.stderr


def test_an_inner_bound_says_so():
    assert "inner bound" in menus.latex_table(
        pm.mean_based_menu(pm.read_game("rock-paper-scissors"))
    )


def test_powers_of_ten_stay_short():
    assert latex.number(Fraction(-3 * 10**400, 7)) == r"-\frac{3 \cdot 10^{400}}{7}"
    assert latex.number(Fraction(1, 10**14)) == r"\frac{1}{10^{14}}"
    assert latex.number(Fraction(0)) == "0"


def test_too_many_rows_are_refused(contract, monkeypatch):
    monkeypatch.setattr(menus, "MAX_LATEX_ROWS", 5)
    with pytest.raises(TooLargeError, match="6 vertices"):
        menus.latex_table(pm.no_swap_regret_menu(contract))


def test_json_is_read_back(run, saved, contract, tmp_path):
    assert run("menu", saved(contract), "nr", "--output", tmp_path / "menu.json").exit_code == 0
    assert pm.read_menu(contract, tmp_path / "menu.json") == pm.no_regret_menu(contract)


def test_commands_in_names_are_escaped():
    assert latex.escaped("\\def\n$_%") == r"\textbackslash{}def \$\_\%"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_tables_compile(contract, checked, tmp_path):
    names = [r"\undefined{", "}$&#^_~%<>|`\"'--é\n\n[1]", "^^5cundefined −1"]
    game = pm.Game(contract.learner, None, names[:2], names)
    pm.write_menu(pm.no_swap_regret_menu(game), tmp_path / "short.tex")
    pm.write_menu(pm.no_regret_menu(pm.read_game("rock-paper-scissors")), tmp_path / "long.tex")
    assert "longtable" in (tmp_path / "long.tex").read_text()
    game = pm.Game(contract.learner, contract.optimizer, ["[N]", "*Y"], names)
    three = pm.no_swap_regret_menu(game), pm.no_regret_menu(game), pm.mean_based_menu(game)
    results = [game, *three, *map(pm.pareto_optimality, three), pm.compare(*three[:2])]
    results += [pm.exploit(game), pm.design(game, [(1, game.optimizer)]), pm.solve(game, "swap")]
    results += [pm.nash(pm.read_game("kuhn"), 9), pm.learn(game, "swap", 9)]
    results.append(pm.sweep("dominated", (2, 2), 3, jobs=1))
    pm.write_report(game, tmp_path / "game.html")
    pm.write_check_report(checked, tmp_path / "check.html")
    pages = "".join(path.read_text("utf-8") for path in tmp_path.glob("*.html"))
    on_pages = re.findall(r"(?s)<summary>LaTeX</summary><pre>(.*?)</pre>", pages)
    assert len(on_pages) == pages.count("<table>")
    pieces = [*map(pm.as_latex, [*results, checked]), *map(html.unescape, on_pages)]
    pieces.append(latex.render(Text(plain(e.fields.get("Proved", ""))) for e in entries().values()))
    (tmp_path / "results.tex").write_text("\n".join(pieces), "utf-8")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{longtable}"
        r"\begin{document}\input{short}\par\input{long}\input{results}\end{document}"
    )
    command = [
        "pdflatex",
        "-no-shell-escape",
        "-halt-on-error",
        "-interaction=nonstopmode",
        "paper",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout


def test_python_shows_the_names_that_the_command_does():
    game = pm.read_game("contract")
    named = pm.Game(game.learner, game.optimizer, ["no", "yes"], ["shirk", "low", "high"])
    nsr, nr = pm.no_swap_regret_menu(named), pm.no_regret_menu(named)
    for result in pm.exploit(named), pm.compare(nsr, nr), nr.value():
        assert "high" in pm.as_latex(result)
    arrays = [[[1, 0], [0, 2]], [[-1, 0], [0, -2]]]
    players = pm.NormalFormGame.from_arrays(*arrays, players=["u_L", "Bob"])
    for result in pm.solve(players, "swap"), pm.nash(players, 9), pm.learn(players, "swap", 9):
        assert r"u\_L" in pm.as_latex(result) and "Bob" in pm.as_latex(result)


def test_any_game_has_a_table():
    assert all("tabular" in pm.as_latex(pm.read_game(name)) for name in ("kuhn", "chicken"))
    assert "Player 3" in pm.as_latex(pm.NormalFormGame.from_arrays(*[[[[0]]]] * 3))


def test_rows_that_wrap_count_towards_a_page():
    game = pm.read_game("contract")
    worded = pm.Game(game.learner, None, ["no contract", "full contract"], ["a", "b", "c"])
    assert "longtable" in pm.as_latex(pm.no_regret_menu(worded))
