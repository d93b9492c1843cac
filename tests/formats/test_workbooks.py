"""Workbooks as spreadsheets and programs save them."""

from fractions import Fraction
from zipfile import ZipFile

import pytest
from openpyxl import Workbook, load_workbook

import paretomenus as pm


@pytest.fixture
def sheet(tmp_path):
    """It writes these rows, and then replaces pieces of the sheet's XML."""

    def write(rows, *replacements):
        book, path = Workbook(), tmp_path / "g.xlsx"
        for row in rows:
            book.active.append(row)
        book.save(path)
        with ZipFile(path) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        for old, new in replacements:
            assert any(old in text for text in parts.values())
            parts = {name: text.replace(old, new) for name, text in parts.items()}
        with ZipFile(path, "w") as archive:
            for name, text in parts.items():
                archive.writestr(name, text)
        return path

    return write


def test_the_noise_of_floats_breaks_no_tie(sheet):
    cells = [(0.3 - 0.1) / 2, 100.1 - 100, -1 / 6, 22 / 7, 0.7182818284590452, 1e-7 / 3, 1.5e20]
    meant = ["1/10", "1/10", "-1/6", "22/7", "0.7182818284590452", f"{1e-7 / 3:.16g}", "1.5e20"]
    assert pm.read_game(sheet([cells])).learner == (tuple(map(Fraction, meant)),)


def test_a_comma_in_a_text_does_not_change_a_number(sheet):
    assert pm.read_game(sheet([["0,5", 1.125], [2, 2.375]])) == pm.Game([[0.5, 1.125], [2, 2.375]])


def saved_as(value):
    return "</f>", f"</f><v>{value}</v>"


def test_a_formula_is_read_only_if_it_was_computed(sheet):
    rows, by_a_spreadsheet = [[7, 1, "=A1*0"], [2, 6, "=A2*0"]], (' fullCalcOnLoad="1"', "")
    assert pm.read_game(sheet(rows, saved_as(0), by_a_spreadsheet)).learner[1] == (2, 6, 0)
    assert pm.read_game(sheet(rows, saved_as(3))).learner[1] == (2, 6, 3)
    with pytest.raises(pm.InputError, match="line 1, column 3: this formula was never computed"):
        pm.read_game(sheet(rows, saved_as(0)))


def test_a_formula_may_give_an_empty_text(sheet):
    rows = [[7, 1, '=IFERROR(1/0,"")'], [2, 6, None]]
    assert pm.read_game(sheet(rows, ('r="C1"', 'r="C1" t="str"'))).shape == (2, 2)
    with pytest.raises(pm.InputError, match="never computed"):
        pm.read_game(sheet(rows))


@pytest.mark.parametrize(
    ("hidden", "cause"), [(3, "line 3 is hidden"), ("B", "column 2 is hidden"), ("F", ""), (9, "")]
)
def test_a_hidden_action_is_refused(sheet, hidden, cause):
    book = load_workbook(path := sheet([[7, 1], [2, 6], [4, 4]]))
    lines = book.active.row_dimensions if isinstance(hidden, int) else book.active.column_dimensions
    lines[hidden].hidden = True
    book.save(path)
    if cause:
        with pytest.raises(pm.InputError, match=cause):
            pm.read_game(path)
    else:
        assert pm.read_game(path).shape == (3, 2)
