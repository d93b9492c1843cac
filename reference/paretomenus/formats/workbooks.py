"""A sheet of an .xlsx workbook, with the numbers that its author meant."""

import re
from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from paretomenus.formats.cells import Numeric, halves, is_number
from paretomenus.formats.csv_rows import Rows
from paretomenus.formats.gambit import MAX_PAYOFFS
from paretomenus.formats.grid import Grid, Words, find_grid
from paretomenus.formats.limits import opening, require_within
from paretomenus.support.errors import InputError
from paretomenus.support.files import MAX_FILE_BYTES

NOISE = 1e-13
"""A formula's value may be off by this share of it."""
SIMPLE = 10**7
"""While |p| · q is below this, only about one float in a million is that near p/q by chance."""
_HIDDEN = re.compile(r'<(?:row|col) (?=[^>]*\bhidden="(?:1|true)")[^>]*>')


class _Sheet(NamedTuple):
    rows: Rows
    without_value: set[tuple[int, int]]
    """The line and column of each cell for which nothing is saved, not even an empty text."""
    part: str
    """The name of its XML in the archive."""


def sheet_grid(path: Path, name: str | None, layout: Words) -> Grid:
    """The table on the sheet of this name, or else on the one visible sheet that has numbers."""
    with opening(path, "a workbook"), ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        require_within(unpacked, MAX_FILE_BYTES, "bytes, once unpacked")
        sheets = dict(_sheets(path, name, computed=True))
        sheet = sheets[title := _title(path, name, sheets)]
        [(_, typed)] = _sheets(path, title, computed=False)
        is_stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        hidden = _HIDDEN.findall(archive.read(sheet.part).decode(errors="replace"))
    _require_computed(sheet, typed.rows, is_stale)
    grid = find_grid(sheet.rows, ".", layout)
    for element in hidden:
        _require_outside(grid, element)
    return grid


def _title(path: Path, name: str | None, sheets: dict[str, _Sheet]) -> str:
    if not sheets:
        raise InputError(f"it has no sheet {name!r}" if name else "it has no visible sheet")
    with_digits = [title for title, sheet in sheets.items() if _has_numbers(sheet.rows)]
    if len(with_digits) > 1:
        choices = " or ".join(f"{path}:{title}" for title in with_digits)
        raise InputError(f"ambiguous: several sheets hold numbers; write {choices}")
    return next(iter(with_digits or sheets))


def _has_numbers(rows: Rows) -> bool:
    return any(is_number(cell) or halves(cell) for row in rows.values() for cell in row)


def _require_computed(sheet: _Sheet, typed: Rows, is_stale: bool) -> None:
    """A program that writes formulas saves no value for them, or 0 with a request to compute."""
    saved = {
        (line, column): value
        for line, row in typed.items()
        for column, (entry, value) in enumerate(zip(row, sheet.rows[line], strict=True), start=1)
        if entry != value
    }
    are_zeros = is_stale and set(saved.values()) == {"0"}
    if missing := saved.keys() if are_zeros else saved.keys() & sheet.without_value:
        cause = "this formula was never computed; open the workbook, recalculate it and save it"
        raise InputError("line {}, column {}: {}".format(*min(missing), cause))


def _require_outside(grid: Grid, hidden: str) -> None:
    """A hidden row or column may be an action that was struck out, or one that was folded away."""
    ends = [int(end) for end in re.findall(r'\b(?:r|min|max)="(\d+)"', hidden)]
    is_row = hidden.startswith("<row")
    for place in grid.lines if is_row else (j + 1 for j in grid.columns):
        if ends and min(ends) <= place <= max(ends):
            kind = "line" if is_row else "column"
            raise InputError(f"ambiguous: {kind} {place} is hidden; show it, or delete it")


def _sheets(path: Path, name: str | None, computed: bool) -> Iterator[tuple[str, _Sheet]]:
    from openpyxl import load_workbook

    count = 0
    with closing(load_workbook(path, read_only=True, data_only=computed)) as book:
        for sheet in book.worksheets:
            if sheet.title == name or (name is None and sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # The size that a sheet states may be wrong.
                found = _Sheet({}, set(), sheet._worksheet_path)
                for line, cells in enumerate(sheet.rows, start=1):
                    require_within(count := count + len(cells) + 1, MAX_PAYOFFS, "cells")
                    if cells:
                        found.rows[line] = [_text(cell.value) for cell in cells]
                    found.without_value.update(
                        (line, cell.column) for cell in cells if _lacks_value(cell)
                    )
                yield sheet.title, found


def _lacks_value(cell: Any) -> bool:
    """The padding of a row has no column."""
    return cell.value is None and cell.data_type != "str" and hasattr(cell, "column")


def _text(value: object) -> str:
    """A sheet holds =1/3 and =0.3-0.1 as floats, whose last digits would break exact ties."""
    if not isinstance(value, float):
        return "" if value is None else str(value).strip()
    if len(f"{value:.15g}") < 12:
        return Numeric(f"{value:.15g}")
    near = Fraction(value).limit_denominator(SIMPLE // 1000)
    is_simple = abs(near.numerator) * near.denominator < SIMPLE
    return Numeric(near if is_simple and abs(near - value) <= NOISE * abs(value) else value)
