import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

import paretomenus as pm
from paretomenus.formats import table_files, workbooks
from paretomenus.support.errors import TooLargeError

NAMED = pm.Game([[7, "1/10"], [2, -6]], rows="UD", columns="AB")
CELLS = [[None, "A", "B"], ["U", 7, 0.1], ["D", 2, -6]]


def workbook(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_and_its_sheets(tmp_path):
    path = workbook(tmp_path / "g.xlsx", About=[["A survey"]], Buyer=[["Payoffs"], [], *CELLS])
    assert pm.read_game(path) == NAMED
    workbook(path, Buyer=CELLS, Seller=[[None, "B", "A"], ["D", 4, 3], ["U", 2, 1]])
    with pytest.raises(pm.InputError, match=r"g\.xlsx:Buyer or .*g\.xlsx:Seller"):
        pm.read_game(path)
    assert pm.read_game(f"{path}:Buyer", f"{path}:Seller") == NAMED.against([[1, 2], [3, 4]])
    with pytest.raises(pm.InputError, match="no sheet 'Broker'"):
        pm.read_game(f"{path}:Broker")


def test_a_formula_without_a_value_is_no_empty_margin(tmp_path):
    path = workbook(tmp_path / "g.xlsx", S=[[7, 1, "=A1*2"], [2, 6, "=A2*2"]])
    with pytest.raises(pm.InputError, match="line 1, column 3: this formula was never computed"):
        pm.read_game(path)


def test_an_array_has_no_names_and_is_never_unpickled(tmp_path):
    np.save(path := tmp_path / "g.npy", np.array([[0, 1], [0.1, 2], [3, 5]], np.float32))
    assert pm.read_game(path) == pm.Game([[0, 1], ["1/10", 2], [3, 5]])
    with pytest.raises(pm.InputError, match="payoffs alone"):
        pm.read_game(path, layout="column-names")
    np.save(path, np.array([[F(1), F(2)]], object))
    with pytest.raises(pm.InputError, match="cannot be read as an array of numbers"):
        pm.read_game(path)
    np.save(path, np.zeros((2, 2, 2)))
    with pytest.raises(pm.InputError, match="expected a matrix"):
        pm.read_game(path)


@pytest.mark.parametrize("name", ["g.xlsx", "g.npy"])
def test_a_damaged_binary_file_is_refused(refusal, name):
    assert "cannot be read" in refusal(name, "7,1\n2,6")


def test_the_limits_hold_in_every_format(tmp_path, file, monkeypatch):
    np.save(tmp_path / "g.npy", np.zeros((3, 3)))
    book = workbook(tmp_path / "g.xlsx", S=CELLS)
    monkeypatch.setattr(table_files, "MAX_PAYOFFS", 8)
    monkeypatch.setattr(workbooks, "MAX_PAYOFFS", 8)
    for path in tmp_path / "g.npy", book, file("g.md", "x" * (2**20 + 1)):
        with pytest.raises(TooLargeError):
            pm.read_game(path)
    monkeypatch.setattr(workbooks, "MAX_FILE_BYTES", book.stat().st_size)
    with pytest.raises(TooLargeError, match="once unpacked"):
        pm.read_game(book)


def test_markdown(file, refusal):
    table = "|  | A | B |\n|---|--:|:-:|\n| **U** | 7 | 0.1 |\n| D | `2` | $-6$ |\n"
    assert pm.read_game(file("g.md", f"# Game 4\n\nSee 1, 2.\n\n{table}\nThe end.")) == NAMED
    assert "2 tables" in refusal("g.md", f"{table}\n{table}")
    assert "line 5: this row has more cells" in refusal("g.md", table + "| E | 1 | 2 | 3 |")
    assert "--layout column-names" in refusal("g.md", "| 8 | 3 |\n|-|-|\n| 7 | 1 |\n| 2 | 6 |")


def test_markup_never_joins_two_numbers(file, refusal):
    table = "| | A | B<sub>1</sub> |\n|-|-|-|\n| U | {} | (0, <u>2</u>) |"
    for cell in "3<br>3", "10<sup>2</sup>", "2*3*4", "1 <br> 1/2", "`1`.5":
        assert f"line 3, column 2: {cell!r}" in refusal("g.md", table.format(cell))
    game = pm.read_game(file("g.md", table.format("**3**, *1*")))
    assert game == pm.Game([[1, 2]], [[3, 0]], "U", ["A", "B1"])


def test_a_file_that_opens_as_ours_do_obeys_the_layout(file, refusal):
    text = '\ufeff"","A","B","All"\n"U",7,1,8\n"D",2,6,8\n"All",9,7,16\n'
    assert pm.read_game(file("g.csv", text), layout="drop-totals").shape == (2, 2)
    assert "may hold totals" in refusal("g.csv", text.replace("All", "Total"))


def test_the_layout_may_be_about_one_of_two_files(file):
    totals = file("o.csv", ",A,B,Total\nU,1,2,3\nD,3,4,7")
    pairs = file("g.tsv", "\tA\tB\nU\t0,7\t5,1\nD\t3,2\t1,6")
    game = pm.read_game(pairs, totals, layout="pairs")
    assert game == pm.Game([[7, 1], [2, 6]], [[1, 2], [3, 4]], "UD", "AB")


def test_a_data_frame_is_matched_by_its_labels():
    learner = pd.DataFrame({"A": [7, 2], "B": [0.1, -6]}, ["U", "D"])
    optimizer = pd.DataFrame({"B": [4, 2], "A": [3, 1]}, ["D", "U"])
    expected = NAMED.against([[1, 2], [3, 4]])
    assert pm.Game(learner, optimizer) == NAMED.against(optimizer) == expected
    assert pm.Game(learner, optimizer, rows="NY").optimizer == expected.optimizer
    assert pm.NormalFormGame.from_arrays(optimizer, learner).payoffs[1] == (-6, 2, F(1, 10), 7)
    menu = pm.no_swap_regret_menu(NAMED)
    assert menu.value(optimizer) == menu.value(expected.optimizer)
    assert NAMED.against(pd.DataFrame([[1, 2], [3, 4]])) == expected
    assert pm.Game(pd.DataFrame({"A": [2**62 + 1], "B": [0.5]})).learner[0][0] == 2**62 + 1
    with pytest.raises(pm.InputError, match="its rows are"):
        NAMED.against(optimizer.T)
    with pytest.raises(pm.InputError, match=r"pm\.Game"):
        pm.read_game(learner)


def test_numbers_are_matched_as_names(file):
    game, descending = file("l.csv", ",0,1\n0,7,1\n1,2,6"), file("o.csv", ",1.0,0.0\n1,4,3\n0,2,1")
    assert pm.read_game(game, descending).optimizer == ((1, 2), (3, 4))
    with pytest.raises(pm.InputError, match="the game's have no names"):
        pm.read_game(file("plain.csv", "7,1\n2,6"), descending)
    with pytest.raises(pm.InputError, match="but the game's are"):
        pm.read_game(game, file("o.csv", ",1,2\n1,4,3\n2,2,1"))


def test_the_layout_serves_both_files(file):
    game = file("l.csv", "0,1\n7,1\n2,6")
    for text in "1,0\n2,1\n5,3", "1,2\n3,5":
        read = pm.read_game(game, file("o.csv", text), layout="column-names")
        assert read.optimizer == ((1, 2), (3, 5))


def test_what_convert_writes_is_never_in_doubt(tmp_path):
    game = pm.Game([[1, 2, 3], [4, 5, 9], [5, 7, 12]], None, ["A", "A", "All"], ["1", "1", "All"])
    pm.write_game(game, tmp_path / "g.csv")
    assert pm.read_game(tmp_path / "g.csv") == game


def test_gambits_numbers_and_labels(file, tmp_path):
    game = pm.read_game(file("g.nfg", 'NFG 1 R "" { "" "" } { 2 1 } 1 2 3 4'))
    assert (game.rows, game.columns) == (("1", "2"), ("1",))
    pm.write_game(pm.Game([[1]], [[2]], [" go  on\n"], ["a\tb"]), tmp_path / "g.nfg")
    assert '{ { "go on" } { "a b" } }' in (tmp_path / "g.nfg").read_text()


def test_reading_a_csv_imports_no_other_formats_library(file):
    code = "import sys, paretomenus as pm; pm.read_game(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, file("g.csv", "1,2")], text=True)
    assert not {"pandas", "openpyxl", "markdown_it"} & set(loaded.split())


def test_an_answer_opens_with_what_was_read(file, run, run_json):
    path = file("g.csv", ",A,B,C\nU,7,1,0\nD,2,6,5")
    lines = run("info", path, "--learner", "row").stdout.splitlines()
    assert (
        lines[0]
        == f"Read {path}: 2 × 3, the learner's payoffs; the rows are the learner's actions."
    )
    assert lines[2].split()[-3:] == ["A", "B", "C"] and lines[4].split() == ["U", "7", "1", "0"]
    assert run_json("info", path)["rows"] == ["U", "D"]
    assert run_json("value", path, "nsr", "--zero-sum")["optimizer"] == "-4"
    assert run("value", path, "nsr").stdout == ""
    assert "would replace" in run("value", "chicken", "nsr", "--zero-sum").stderr


def test_nash_takes_one_table_and_shows_the_strategies(file, run, run_json):
    path = file("g.csv", ",Left,Right\nUp,3,0\nDown,1,2")
    result = run_json("nash", path, "--learner", "row", "--gap", 1e-7)
    assert result["payoffs"] == pytest.approx([1.5, -1.5], abs=1e-6)
    assert "Up: 0.25, Down: 0.75" in run("nash", path, "--learner", "row", "--gap", 1e-7).stdout


def test_nash_allows_for_float_rounding_and_no_more():
    wins = np.array([[0.5, 0.7], [0.1, 1 / 3]])
    assert pm.nash(pm.Game(wins, 1 - wins)).payoffs == pytest.approx((2 / 3, 1 / 3), abs=1e-3)
    large = 10**20 + np.array([[3, 0], [5, 1]], object)
    for game in pm.Game(wins, 1 - wins + 1e-10 * np.eye(2)), pm.Game(large, large.T):
        with pytest.raises(pm.InputError, match="constant-sum"):
            pm.nash(game)
