import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paretomenus as pm
from paretomenus.formats.json_game import json_game_text, parse_json_game
from paretomenus.formats.nfg import nfg_text, parse_nfg
from paretomenus.formats.table_files import OUR_LAYOUT, parse_csv
from paretomenus.formats.write import csv_text

AWKWARD = ["=1+1", "-2", "0", "1", "a;1", 'say "hi"', "'", "a,b", "NaN", "Total", "x\ny", "é", "{"]
AWKWARD += ["All", "Notes", "Price", "(1, 2)", "Row min", "---"]


@st.composite
def games(draw):
    rows, columns = (draw(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=3)) for _ in "mn")
    matrix = st.tuples(*[st.tuples(*[st.fractions()] * len(columns))] * len(rows))
    return pm.Game(draw(matrix), draw(matrix), rows, columns)


@given(games())
def test_round_trips(game):
    assert parse_json_game(json_game_text(game)) == game
    spaced = ([name.replace("\n", " ") for name in side] for side in (game.rows, game.columns))
    for_gambit = pm.Game(game.learner, game.optimizer, *spaced)
    assert parse_nfg(nfg_text(pm.NormalFormGame.from_game(game))).as_game() == for_gambit
    table = csv_text(game.learner, game.rows, game.columns).removeprefix("\ufeff")
    assert parse_csv(table, OUR_LAYOUT).against(game.optimizer) == game


@pytest.mark.parametrize("name", ["kuhn3", "signals"])
def test_a_tree_comes_back(name, tmp_path):
    pm.write_game(pm.read_game(name), tmp_path / "g.efg")
    assert pm.read_game(tmp_path / "g.efg") == pm.read_game(name)


def test_a_nfg_is_written_in_gambits_order_and_spelling():
    game = pm.NormalFormGame.from_arrays([[1, 4], [2, 5], ["+3", 6]], [[7, 10], [8, 11], [9, 1e22]])
    assert nfg_text(game).split()[-12:] == f"1 7 2 8 3 9 4 10 5 11 6 {10**22}".split()


def test_neither_table_is_written_if_one_cannot_be(tmp_path):
    with pytest.raises(pm.InputError, match="cannot be written"):
        pm.write_game(pm.read_game("contract"), tmp_path / "l.csv", tmp_path / "absent" / "o.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["kuhn", "signals", "opt-out"])
def test_a_tree_is_written_with_the_learner_second(name, run, tmp_path):
    assert run("convert", name, tmp_path / "g.efg", "--learner", "row").exit_code == 0
    assert pm.read_game(tmp_path / "g.efg").as_game() == pm.read_game(name).as_game("row")


def test_names_are_no_formulas():
    names = ["=A1", "+A1", "-A1", "@A1", "\t=A1"]
    header, _ = csv.reader(csv_text([[0] * 5], ["N"], names).splitlines())
    assert header[1:] == [f"'{name}" for name in names]


def test_convert_loses_nothing(run, tmp_path):
    learner, optimizer = tmp_path / "l.csv", tmp_path / "o.csv"
    assert "holds one matrix" in run("convert", "contract", learner).stderr
    assert "only be written as .efg" in run("convert", "kuhn", tmp_path / "g.nfg").stderr
    assert not list(tmp_path.iterdir())
    both = learner, "--optimizer-output", optimizer
    assert run("convert", "contract", *both).exit_code == 0
    assert run("convert", "chicken", *both).exit_code == 2
    assert pm.read_game(learner, optimizer) == pm.read_game("contract")
    assert run("convert", "chicken", *both, "--force").exit_code == 0
    assert pm.read_game(learner, optimizer) == pm.read_game("chicken")
