"""The text of a .csv as rows of cells, each of which knows its place in the file."""

import csv
import io
import re
from typing import NamedTuple

from paretomenus.support.errors import InputError

SEPARATORS = "\t;|,"
"""In order of precedence: a comma beside any of the others is part of a number or a name."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    margin: int = 0
    """The number of columns that were cut off on the left."""

    def without(self, columns: int) -> "Row":
        return Row(self.line, self.cells[columns:], self.margin + columns)

    def fault(self, index: int, cause: object) -> str:
        return f"line {self.line}, column {self.margin + index + 1}: {cause}"


def find_separator(text: str) -> str:
    """The one that most lines put beside a digit."""
    if declared := re.match(r'"?sep=(.)', text):
        return declared[1]
    lines = re.sub(r'"[^"]*"', "0", text).strip().rsplit("\n", 50)[-50:]
    votes = [
        next((s for s in SEPARATORS if re.search(rf"[{s}][^\w{s}]{{0,9}}\d|\d[{s}]", line)), None)
        for line in lines
    ]
    if any(votes):
        return max(SEPARATORS, key=votes.count)
    return " " if re.search(r"\d +[-−+.]?\d", lines[-1]) else ","


def split_rows(text: str, separator: str) -> list[Row]:
    """The rows that hold anything, without their trailing empty cells."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: not valid CSV ({error}); check its quotes") from None
    return rows
