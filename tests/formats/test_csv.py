from fractions import Fraction as F

import pytest

import paretomenus as pm
from paretomenus.formats.csv_table import parse_csv

CLEAN = pm.Game([[0, "-1/4", "5/2"], [3, 1, -7]])
NAMED = pm.Game(CLEAN.learner, rows="NY", columns="ABC")


@pytest.mark.parametrize(
    "text",
    [
        "0,-0.25,2.5\n3,1,-7",
        "\ufeff0,-1/4,2.5\r\n3,1,-7\r\n",
        "0,-0.25,2.5\r3,1,-7\r",
        "0\t-0,25\t2,5\n3\t1\t-7\n",
        "0;-0,25;2,5\n3;1;-7\n",
        "sep=;\n0;-0,250;2,500\n3;1;-7\n",
        '0,"-0,25","2,5"\n3,1,-7\n',
        '"Payoffs, 2024"\n\n0, −0.25, 2.5\n,,\n3, 1, –7\n\n',
        "Game 4,,,,\n,0,-0.25,2.5,\n,3,1,-7,\n",
        "0.0e+00 -2.5e-01 2.5e+00\n3  1  -7\n",
        "$0,-25%,2 1/2\n$3.00,+1,($7)\n",
        ",0,1,2\n0,0,-0.25,2.5\n1,3,1,-7\n",
    ],
)
def test_a_bare_matrix(file, text):
    assert pm.read_game(file("GAME.CSV", text)) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nN,0,-0.25,2.5\nY,3,1,-7\n",
        "A,B,C\nN,0,-0.25,2.5\nY,3,1,-7\n",
        "My game;;;\n;;;\nEffort;A;B;C\nN;0;-0,25;2,5\n\nY;3;1;-7\n",
        ",,Learner,,\n,,A,B,C\nOptimizer,N,0,-0.25,2.5\n,Y,3,1,-7\n",
        "P1\\P2,A,B,C\nN,0,-0.25,2.5\nY,3,1,-7\n",
        ',,Learner,,\n,"",A,B,C\n,"N","0","-0.25","2.5"\n,Y,3,1,-7\n',
    ],
)
def test_a_matrix_with_names(text):
    assert parse_csv(text) == NAMED


def test_names_on_one_side_or_made_of_digits():
    assert parse_csv("A,B\n1,2\n3,4") == pm.Game([[1, 2], [3, 4]], columns="AB")
    assert parse_csv("N,1,2\nY,3,4") == pm.Game([[1, 2], [3, 4]], rows="NY")
    assert parse_csv("'Buy/Hold,Sell\n1,2").columns == ("Buy/Hold", "Sell")
    assert parse_csv("Action,'10,'20\nLow,1,2\nHigh,3,4").columns == ("10", "20")
    prices = ["10", "20"]
    assert parse_csv(",10,20\n10,1,2\n20,3,4") == pm.Game([[1, 2], [3, 4]], None, prices, prices)


@pytest.mark.parametrize("text", ['"1,250",0.5', "1.250;0,5", "1\xa0250;0,5", "1'250.0;0.5"])
def test_the_other_cells_settle_a_thousands_mark(text):
    assert parse_csv(text).learner == ((1250, F(1, 2)),)


@pytest.mark.parametrize("typo", ["1O", "x", "", "1..5", "NaN", "#REF!", "02-Jan", "1e999999999"])
@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_typo_in_any_cell_is_named(typo, named, separator):
    for i in range(3):
        for j in range(3):
            cells = [["5", "2", "3"], ["4", "9", "6"], ["7", "8", "1"]]
            cells[i][j] = typo
            if named:
                cells = [["", "A", "B", "C"], *(["N", *row] for row in cells)]
            place = f"line {i + 1 + named}, column {j + 1 + named}:"
            with pytest.raises(pm.InputError, match=place):
                parse_csv("\n".join(map(separator.join, cells)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no numbers"),
        ("1,2,3\n4,5", "line 2, column 3: this row has 2 numbers"),
        ("NaN,NaN\n1,2", "line 1, column 1"),
        ("N 1 2\nY,3,4\nZ,5,6", "line 1: this is neither a title"),
        (",A,B\nN,x,y\nY,3,4\nZ,5,6", "line 1: this is neither a title"),
        ("Payoffs, 2024\n1,2\n3,4", "line 1, column 1: 'Payoffs' is not a number"),
        pytest.param("1" * 100_000 + "x,1\n1,2", "line 1, column 1", id="a very long cell"),
        ("x,2,3", "a name or a typo"),
        ("x\n2\n3", "a name or a typo"),
        (",5,3\nY,4,6\nZ,1,1", "line 1, column 1: it is empty"),
        ("A,B\n1,2,3\n4,5,6", "2 names stand above 3 columns"),
        ("1,250\t3\n4\t5", "1,250 may be 1250 or 1.250"),
        ('"3,3","0,5"\n"5,0","1,1"', "two payoffs"),
        ("N,1,2\nY,3,4\nTotal,4,6", "line 3, column 1: 'Total' may be no action"),
        ("A,B,C\n,2,1\n,4,1", "line 1, column 1: the column below this name is empty"),
        (",A\nN,\nY,4\nZ,7", "line 2, column 2: it is empty"),
        (",0\n0,1", "line 1, column 1: it is empty"),
        ("1\\2,3,5\n3,0,1\n5,1,0", "line 1, column 1"),
        ("Buy/Hold,Sell\n1,2\n3,4", "may be a corner or an action"),
        ("Action,10,20\nLow,1,2\nHigh,3,4", "may be a corner or an action"),
        (",A,B,\nN,1,2,3\nY,3,4,7", "2 names stand above 3 columns"),
        ("N,1,2\nY,3,4\nSource: my notes", "line 3, column 2: it is empty; if this line is a note"),
        ("(1,2),(3,4)\n(5,6),(7,8)", "two payoffs"),
        ("0,1\n0.5,1.0\n-2.0,0.25", "line 1: this row may number the columns"),
        ("0,1,2\n1,2,3\n4,5,6\n7,8,9", "line 1: this row may number the columns"),
        ('1,2\n3,"4', "line 2: not valid CSV"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused(refusal, text, cause):
    assert cause in refusal("g.csv", text)


@pytest.mark.parametrize(
    "text", ["0,1\n1,0", "0,1\n0.5,0.5", "0,1,2\n2,0,1\n1,2,0", "+0;1\n0,5;1,0\n2,0;0,25"]
)
def test_a_first_row_that_counts_is_otherwise_payoffs(text):
    game = parse_csv(text)
    assert game.m == len(text.splitlines()) and game.learner[0] == tuple(range(game.n))
