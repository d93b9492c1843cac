from fractions import Fraction as F

import pytest

import paretomenus as pm
from paretomenus.formats.table_files import parse_csv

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
            if not (named or cells[0][0]):
                continue  # An empty corner says that the edges are names.
            if named:
                cells = [["", "A", "B", "C"], *([f"R{k}", *cells[k]] for k in range(3))]
            place = f"line {i + 1 + named}, column {j + 1 + named}:"
            with pytest.raises(pm.InputError, match=place):
                parse_csv("\n".join(map(separator.join, cells)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no numbers"),
        ("1,2,3\n4,5", "line 2, column 3: it is empty"),
        ("5,2\n4,9,6\n7,8,1", "line 1, column 1: it is empty, or this row is one cell short"),
        ("NaN,NaN\n1,2", "'NaN' is not a number"),
        ("N 1 2\nY,3,4\nZ,5,6", "line 1: this is neither a title"),
        (",A,B\nN,x,y\nY,3,4\nZ,5,6", "line 1: this is neither a title"),
        (",A\nN,\nY,4\nZ,7", "line 1: this is neither a title"),
        ("Payoffs, 2024\n1,2\n3,4", "line 1, column 1: 'Payoffs' is not a number"),
        pytest.param("1" * 100_000 + "x,1\n1,2", "line 1, column 1", id="a very long cell"),
        ("x,2,3", "line 1, column 1: 'x' is not a number"),
        ("A,B\n1,2,3\n4,5,6", "one cell short"),
        ("1,250\t3\n4\t5", "1,250 may be 1250 or 1.250"),
        ("A,B,C\n,2,1\n,4,1", "line 2, column 1: it is empty"),
        ("A,B,C\n2,1,\n4,1,", "line 2, column 3: it is empty"),
        ("A,B,C\n2,1,USD 3\n4,1,USD 5", "line 2, column 3: 'USD 3' is not a number"),
        (",A,B,\nN,1,2,3\nY,3,4,7", "may hold totals"),
        ("3,0,,3,5\n5,1,,0,1", "line 1, column 3: it is empty"),
        ("(1,2),(3,4),(0,0)\n(5,-6),7,(1,1)", "line 2, column 2: '7' is not a pair"),
        (",A,B\nU,7,1\n\n,A,B\nU,2,6", "two tables"),
        (",A,B,A,B\nU,7,1,3,5\nD,2,6,0,1", "two tables"),
        ("(1,2),(3,4)\n(5,6),7", "line 2, column 2: '7' is not a pair"),
        (",A,B,row_mean\nU,7,1,4\nD,2,6,4", "may hold totals"),
        ("[7, 1]\n[2, 6]", "[7, 1] may be a row of a matrix"),
        ("ε,-1,0\n-ε,1,0", "line 1, column 1: 'ε' is not a number"),
        ("v,-c\n1,5\n3,4", "line 1, column 1: 'v' is not a number"),
        ("Up,v,-c\nMid,1,5\nDown,3,4", "line 1, column 2: 'v' is not a number"),
        ("Left,Mid,Right\nV/2,1,5\n-C,3,4", "line 2, column 1: 'V/2' is not a number"),
        ("²,1,5\n³,3,4", "line 1, column 1: '²' is not a number"),
        ("1.5½,1\n3,4", "'1.5½' is not a number"),
        ('1,2\n3,"4', "line 2: not valid CSV"),
    ],
)
def test_what_is_wrong_is_refused(refusal, text, cause):
    assert cause in refusal("g.csv", text)


@pytest.mark.parametrize(
    "text",
    [
        "0,1\n1,0",
        "0,1\n0.5,0.5",
        "1,2\n3,4\n5,6",
        "1,2,3\n4,5,6\n7,8,9",
        "0,-1,1\n1,0,-1\n-1,1,0",
        "8,14,18\n7,12,15\n6,10,12",
        "3,0\n\n5,1\n2,2",
        "7,1,8\n2,6,8",
        "0,1,2\n2,0,1\n1,2,0",
        "0,2,1\n1,0,2\n2,1,0",
        "0,0,0,0\n5,4,3,2\n8,6,4,2\n9,6,3,0",
        "6,5,4\n10,8,6\n12,9,6",
        "0,0,0,0\n0,1,2,2\n0,0,2,4\n0,0,0,3",
        "0,35;0,6\n0,65;0,4",
    ],
)
def test_a_plain_matrix_needs_no_layout(text):
    assert parse_csv(text).m == len(text.split())


@pytest.mark.parametrize("labels", ["-1,0,1", "2,3,4", "1,2,5", "45,30,10", "1.99,2.49,3.99"])
def test_what_reads_like_a_list_of_prices_is_never_taken_for_payoffs(labels):
    rows = ["7,1,4", "2,6,9", "8,8,3"]
    with pytest.raises(pm.InputError, match="--layout column-names"):
        parse_csv("\n".join([labels, *rows]))
    with pytest.raises(pm.InputError, match="--layout row-names"):
        parse_csv("\n".join(map(",".join, zip(labels.split(","), rows, strict=True))))


@pytest.mark.parametrize(
    "names", ["A,B,Both", "None,Some,All", "Min,Mid,Max", "R1,R2,R3", "Fold,Bet,Check"]
)
def test_words_for_names_need_no_layout(names):
    game = parse_csv(f"{names}\n5,2,7\n2,0,2\n3,0,3\n4,5,9")
    assert (game.m, game.columns) == (4, tuple(names.split(",")))


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        (",15,40\n2,7,1\n9,2,6", ("2", "9"), ("15", "40")),
        ("Wage,15,40\n15,7,1\n40,2,6", ("15", "40"), ("15", "40")),
        ("Price,Out,40\nOut,7,1\n40,2,6", ("Out", "40"), ("Out", "40")),
        ("Hold,Sell\nUp,7,1\nDown,2,6", ("Up", "Down"), ("Hold", "Sell")),
        (",name,Hold,Sell\n0,Up,7,1\n1,Down,2,6", ("Up", "Down"), ("Hold", "Sell")),
        ("Region,NA,EU\nU,7,1\nD,2,6", "UD", ("NA", "EU")),
        ("a,7,1,checked\nb,2,6,guessed", "ab", "01"),
        ("一般,特別\n7,1\n2,6", "01", ("一般", "特別")),
        ("Hold,Sell,\n7,1,Up\n2,6,Down", ("Up", "Down"), ("Hold", "Sell")),
        ("7,1,Up\n2,6,Down", ("Up", "Down"), "01"),
        (",A,B,Why\nU,7,1,see above\nD,2,6,", "UD", "AB"),
        ("A,B,Notes\n7,1,checked\n2,6,guessed", "01", "AB"),
        ("7,1,\n2,6,checked\nSource: a survey", "01", "01"),
        ("High price,Low price\n7,1\n2,6", "01", ("High price", "Low price")),
        (",None,All\nU,7,1\nD,2,6", "UD", ("None", "All")),
        ('"(2,0)","(1,1)"\n7,1\n2,6', "01", ("(2,0)", "(1,1)")),
        ("# saved by NumPy\n7 1\n2 6", "01", "01"),
        ("The payoffs of the buyer\n   A  B\nU  7  1\nD  2  6", "UD", "AB"),
        ("```csv\n,A,B\nU,7,1\nD,2,6\n```", "UD", "AB"),
    ],
)
def test_one_reading_is_plausible(text, rows, columns):
    assert parse_csv(text) == pm.Game([[7, 1], [2, 6]], None, rows, columns)


@pytest.mark.parametrize(
    ("text", "word", "other"),
    [
        ("0,1\n7,1\n2,6", "column-names", "no-names"),
        ("0,7,1\n1,2,6", "row-names", "no-names"),
        ("15,40\n7,1\n2,6", "column-names", "no-names"),
        ("9,4\n7.0,1.0\n2.0,6.0", "column-names", "no-names"),
        ("0,15,30\n5,7,1\n10,2,6", "both-names", "no-names"),
        ("offer,Take,Leave\n3,7,1\n8,2,6", "both-names", "column-names"),
        ("Wage,12,17\nUp,7,1\nDown,2,6", "both-names", "row-names"),
        ("3,8,name\n7,1,Up\n2,6,Down", "both-names", "row-names"),
        (",A,B,All\nU,7,1,4\nD,2,6,4\nAll,4.5,3.5,4", "drop-totals", "keep-totals"),
        ("U,7,1\nD,2,6\nMean,4.5,3.5", "drop-totals", "keep-totals"),
        (",A,B,Row min\nU,7,1,1\nD,2,6,2\nCol max,7,6,3", "drop-totals", "keep-totals"),
        ("A,B,price\n7,1,10\n2,6,20", "drop-totals", "keep-totals"),
        (",A,B,Max\nU,7,1,7\nD,2,6,6", "drop-totals", "keep-totals"),
        (",A,B\nU,7,1\nD,2,6\nExpected payoff,4.5,3.5", "drop-totals", "keep-totals"),
        (",A,B,Difference\nU,7,1,6\nD,2,6,-4\nE[u],4.5,3.5,1", "drop-totals", "keep-totals"),
        (",A,B\nU,7,1\nD,2,6\n,,\nIf he mixes,4.5,3.5", "drop-totals", "keep-totals"),
        (",A,B\nU,7,1\nD,2,6\n\nq,0.5,0.5\nEV,4.5,3.5", "drop-totals", "keep-totals"),
        ("7,1\n2,6\n\n4.5,3.5", "drop-totals", "keep-totals"),
        (",A,B,Min,p\nU,7,1,1,0.4\nD,2,6,2,0.6", "drop-totals", "keep-totals"),
        (",A,B,q\nU,7,1,0.4\nD,2,6,0.6", "drop-totals", "keep-totals"),
        (",A,B\nProbability,0.4,0.6\nU,7,1\nD,2,6", "drop-totals", "keep-totals"),
        (",A,B\nU,7,1\nD,2,6\nExpected payoff,4,3\nx,0,1", "drop-totals", "keep-totals"),
        (",A,B\nGo up,7,1\nStay,2,6\n\nIf he mixes,4,3", "drop-totals", "keep-totals"),
        (",A,B\nU,7,1\n\nD,2,6\nTotal,9,7", "drop-totals", "keep-totals"),
        (",A,B,Maximin,Savage\nU,7,1,1,5\nD,2,6,2,5", "drop-totals", "keep-totals"),
        (",A,B,Security level\nU,7,1,1\nD,2,6,2", "drop-totals", "keep-totals"),
        (",A,B\nU,7,1\nD,2,6\nMean,4.5,3.5\nSD,2.5,2.5", "drop-totals", "keep-totals"),
        (",A,B\nU,7,1\nD,2,6\nPrior,0.4,0.6", "drop-totals", "keep-totals"),
        ("dose,A,B\n3,7,1\n8,2,6", "both-names", "column-names"),
        ("$3,$8\n7,1\n2,6", "column-names", "no-names"),
        ("7,0;1,0\n2,0;6,0", "decimals", "pairs"),
        ("0,7 3,1\n5,2 4,6", "pairs", "decimals"),
    ],
)
def test_two_readings_are_shown_and_either_can_be_chosen(file, refusal, text, word, other):
    message = refusal("g.csv", text)
    assert "ambiguous" in message and all(f"--layout {w} (" in message for w in (word, other))
    game = pm.read_game(file("g.csv", text), layout=word)
    assert game.learner == ((7, 1), (2, 6))
    assert pm.read_game(file("g.csv", text), layout=other).learner != game.learner


@pytest.mark.parametrize(
    "name",
    ["Max payoff", "Max regret", "Row minima", "Col. max", "Max:", "EMV", "EU(row)", "Weights"],
)
def test_a_calculation_is_named_in_the_question(refusal, name):
    assert f"2 × 2, without '{name}')" in refusal("g.csv", f",A,B,{name}\nU,7,1,7\nD,2,6,6")
    assert f"2 × 2, without '{name}')" in refusal("g.csv", f",A,B\nU,7,1\nD,2,6\n{name},7,6")


def test_the_question_names_the_last_of_many_calculations(refusal):
    plans = "".join(f"\nPlan {k},1,2" for k in range(12))
    assert "'Plan 10', 'Plan 11')" in refusal("g.csv", f",A,B\nU,7,1\nD,2,6\n{plans}")


def test_all_that_stands_apart_is_dropped(file, refusal):
    text = ",A,B,,x\nU,7,1,,0.4\nD,2,6,,0.6\n,,\ny,0.5,\nPayoff,4,4"
    assert "without 'y', 'Payoff', 'column 4', 'x')" in refusal("g.csv", text)
    assert pm.read_game(file("g.csv", text), layout="drop-totals").learner == ((7, 1), (2, 6))


def test_an_action_after_an_empty_line_is_not_dropped_with_the_totals(file):
    path = file("g.csv", ",A,B\nU,7,1\nM,3,3\n,,\nD,2,6\nTotal,12,10")
    assert pm.read_game(path, layout="drop-totals").rows == ("U", "M", "D")


def test_an_empty_line_takes_no_row_from_the_optimizers_file(file):
    optimizer = file("o.csv", ",A,B\nU,1,1\nM,2,2\n\nGo down,3,3")
    game = pm.read_game(file("g.csv", ",A,B\nU,7,1\nM,3,3\nGo down,2,6"), optimizer=optimizer)
    assert game.optimizer == ((1, 1), (2, 2), (3, 3))
    with pytest.raises(pm.InputError):
        pm.read_game(file("two.csv", ",A,B\nU,7,1\nM,3,3"), optimizer=optimizer)


@pytest.mark.parametrize(
    "names", ["Up Middle Down", "Go_up Stay Go_down", "Min Mid Max", "Sumo Probe Differ"]
)
def test_an_empty_line_among_names_of_one_kind_parts_nothing(file, names):
    first, second, third = (name.replace("_", " ") for name in names.split())
    game = pm.read_game(file("g.csv", f",A,B\n{first},7,1\n{second},2,6\n\n{third},4,3"))
    assert game.learner == ((7, 1), (2, 6), (4, 3))


@pytest.mark.parametrize(
    "text",
    ["7,1\n2,6\n\n7,2\n1,5", "U,7,1\nD,2,6\nU,7,2\nD,1,5", "i,j,u\n0,0,7\n0,1,1\n1,0,2\n1,1,6"],
)
def test_what_may_be_no_single_table_is_refused(file, refusal, text):
    assert "--layout one-table" in refusal("g.csv", text)
    assert pm.read_game(file("g.csv", text), layout="one-table").m == 4


@pytest.mark.parametrize(
    "text",
    [
        "(4, -1),(0, 5)\n(2.5, 0),(1, 1/2)",
        "(4,-1) (0,5)\n(2.5,0) (1,1/2)",
        '"4, -1","0, 5"\n"2.5, 0","1, 0.5"',
        "4, -1   0, 5\n2.5, 0  1, 0.5",
        "4,-1\t0,5\n2.5,0\t1,0.5",
        "(4; -1);(0; 5)\n(2,5; 0);(1; 0,5)",
        "10,20\n[4, -1],[0, 5]\n[2.5, 0],[1, 0.5]",
    ],
)
def test_a_bimatrix_has_the_row_players_payoff_first(file, text):
    first, second = ((4, 0), (F(5, 2), 1)), ((-1, 5), (0, F(1, 2)))
    game = pm.read_game(file("g.txt", text))
    assert (game.optimizer, game.learner) == (first, second)
    turned = pm.read_game(file("g.txt", text), learner="row")
    assert turned.learner == tuple(zip(*first, strict=True))


@pytest.mark.parametrize("layout", ["names", "row-names,no-names"])
def test_a_layout_that_makes_no_sense_is_refused(layout):
    with pytest.raises(pm.InputError, match="one word from each"):
        pm.read_game("contract", layout=layout)


def test_a_fraction_may_be_one_character():
    game = parse_csv(",L,M,R\nU,1,−1½,½\nD,-1,2 ⅓,-¼")
    assert game.learner == ((1, F(-3, 2), F(1, 2)), (-1, F(7, 3), F(-1, 4)))


@pytest.mark.parametrize("last", ["ε -ε", "v -c", "v w", "sqrt(2) pi", "NA NA", r"\frac{a}{b} b"])
@pytest.mark.parametrize(
    "table",
    [",L,M,R\nU,7,1,{}\nD,2,6,{}", "L,M,R\n7,1,{}\n2,6,{}", "U,7,1,{}\nD,2,6,{}", "7,1,{}\n2,6,{}"],
)
def test_a_column_of_symbols_is_dropped_only_on_request(refusal, table, last):
    text = table.format(*last.split())
    assert "--layout drop-notes" in refusal("g.csv", text)
    assert parse_csv(text, ["drop-notes"]).learner == ((7, 1), (2, 6))


def test_words_under_an_actions_heading_may_name_the_rows(refusal):
    text = "L,R,Move\n7,1,Up\n2,6,Down"
    assert "--layout both-names" in refusal("g.csv", text)
    assert parse_csv(text, ["both-names"]) == pm.Game([[7, 1], [2, 6]], None, ["Up", "Down"], "LR")


@pytest.mark.parametrize(
    ("text", "first", "second", "single"),
    [
        ("(10,100) (20,150)\n(5,300) (40,120)", 10, 100, -10100),
        ("(1,100);(2,150)\n(5,300);(4,120)", 1, 100, -1100),
        ("\tL\tR\nU\t5,10\t2,20\nD\t1,30\t4,15", 5, 10, F(51, 10)),
        ("\tL\nU\t3,1\nD\t2,5", 3, 1, F(31, 10)),
    ],
)
def test_pairs_are_never_taken_for_single_numbers(refusal, text, first, second, single):
    assert "two payoffs or one" in refusal("g.txt", text)
    pairs = parse_csv(text, ["pairs"])
    assert (pairs.optimizer[0][0], pairs.learner[0][0]) == (first, second)
    assert parse_csv(text, ["decimals"]).learner[0][0] == single


def test_one_column_may_hold_pairs():
    assert parse_csv(",L\nU,(3, 1)\nD,(2, 5)") == pm.Game([[1], [5]], [[3], [2]], "UD", "L")


@pytest.mark.parametrize(
    ("text", "word", "cause"),
    [
        ("3,3\t0\n5,0\t1,1", "pairs", "'0' is not a pair"),
        ("7,1\n2,6", "pairs", "'7' is not a pair"),
        ("(7, 1),(0, 2)\n(2, 6),(1, 1)", "decimals", "is not a number"),
        ("7,1,8\n2,6,8", "drop-totals", "no name is like Total"),
        ("7,1", "column-names", "leaves no payoffs"),
    ],
)
def test_a_layout_that_cannot_be_obeyed_is_refused(text, word, cause):
    with pytest.raises(pm.InputError, match=cause):
        parse_csv(text, [word])


@pytest.mark.parametrize("names", ["Ⅰ,Ⅱ", "一,二", r"$\pi_1$,$\pi_2$"])
def test_numerals_and_indexed_symbols_may_be_names(names):
    assert parse_csv(f"{names}\n7,1\n2,6").columns == tuple(names.split(","))
