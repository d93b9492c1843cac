"""The files that hold a table. A library turns each into rows of cells, or into a matrix."""

import re
from codecs import BOM_UTF8
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from paretomenus.formats.cells import is_word
from paretomenus.formats.csv_rows import Rows, split_rows
from paretomenus.formats.gambit import MAX_PAYOFFS
from paretomenus.formats.grid import Words, find_grid
from paretomenus.formats.limits import opening, require_within
from paretomenus.formats.table import CHOICES, read_table
from paretomenus.formats.workbooks import sheet_grid
from paretomenus.games.game import Game
from paretomenus.support.errors import InputError, naming
from paretomenus.support.files import FilePath, read_text

if TYPE_CHECKING:
    from markdown_it.token import Token

TABLE_ENDINGS = ".csv", ".tsv", ".txt", ".md", ".xlsx", ".npy"
MAX_MARKDOWN_CHARACTERS = 2**20
OUR_OPENING, OUR_LAYOUT = BOM_UTF8 + b'"","', ("both-names", "keep-totals", "one-table")
"""How `convert` begins a .csv, and how that is laid out."""
_NOT_OURS = re.compile(r'(?i)(?<!")"((grand )?totals?|sum|average|mean)"')
"""`convert` puts an apostrophe before these names."""


def layout_words(layout: str | None) -> Words:
    words = str(layout or "").replace(",", " ").split()
    if sum(any(word in choice for word in words) for choice in CHOICES) < len(words):
        known = "; ".join(", ".join(choice) for choice in CHOICES)
        raise InputError(f"layout {layout!r}: take at most one word from each of: {known}")
    return words


def file_and_sheet(source: FilePath) -> tuple[Path, str | None]:
    """A sheet is named as in `book.xlsx:Sheet`."""
    named = re.fullmatch(r"(?is)(.*\.xlsx):([^/\\]+)", str(source))
    return (Path(named[1]), named[2]) if named else (Path(source), None)


def read_table_file(source: FilePath, layout: Words, shape: tuple[int, int] | None = None) -> Game:
    path, sheet = file_and_sheet(source)
    ending = path.suffix.lower()
    text = "" if ending in (".xlsx", ".npy") else read_text(path)
    with naming(source):
        if ending == ".npy":
            if not shape and (unmet := {*layout} - {"no-names", "keep-totals", "one-table"}):
                raise InputError(f"the layout says {min(unmet)}, but an array holds payoffs alone")
            return _array(path)
        if ending == ".xlsx":
            return read_table(sheet_grid(path, sheet, layout), layout, shape)
        if ending == ".md":
            rows, has_header = _markdown(text)
            grid = find_grid(rows, ".", layout)._replace(has_header=has_header)
            return read_table(grid, layout, shape)
        if text.startswith('"","') and not _NOT_OURS.search(text):
            with path.open("rb") as file:
                if file.read(len(OUR_OPENING)) == OUR_OPENING:
                    unsaid = {word for each in CHOICES if not {*each} & {*layout} for word in each}
                    layout = [*layout, *(word for word in OUR_LAYOUT if word in unsaid)]
        return parse_csv(text, layout, shape)


def parse_csv(text: str, layout: Words = (), shape: tuple[int, int] | None = None) -> Game:
    return read_table(find_grid(*split_rows(text), layout), layout, shape)


def _array(path: Path) -> Game:
    """Mapping the file checks its size before anything is read, and never loads a pickle."""
    from numpy.lib.format import open_memmap

    with opening(path, "an array of numbers"):
        array = open_memmap(path, mode="r")
    if array.ndim != 2 or array.dtype.kind not in "iuf":
        raise InputError(f"expected a matrix, found {array.dtype} of shape {array.shape}")
    require_within(max(array.size, len(array)), MAX_PAYOFFS, "cells")
    return Game(array)


def _markdown(text: str) -> tuple[Rows, bool]:
    """The cells of the page's table, without their emphasis, and whether it has a header."""
    from markdown_it import MarkdownIt

    require_within(len(text), MAX_MARKDOWN_CHARACTERS, "characters")
    lines, tokens = text.split("\n"), MarkdownIt().enable("table").parse(text)
    if (count := sum(token.type == "table_open" for token in tokens)) > 1:
        raise InputError(f"ambiguous: it holds {count} tables; give each its own file")
    if not count:  # Without a header and its rule, or inside a fence, it is plain text.
        return split_rows(text)[0], False
    rows: Rows = {}
    for before, token in pairwise(tokens):
        if before.type == "tr_open" and before.map:
            row = rows[line := before.map[0] + 1] = []
            written = re.split(r"(?<!\\)\|", lines[line - 1].strip(" >").strip("|"))
        elif before.type in ("th_open", "td_open"):
            with naming(f"line {line}, column {len(row) + 1}"):
                row.append(_plain(token))
        elif before.type == "tr_close" and len(written) > len(row):
            raise InputError(f"line {line}: this row has more cells than the header")
    return rows, any(next(iter(rows.values())))


def _plain(inline: "Token") -> str:
    """A cell without its markup, unless that would make one number of two, as in 10<sup>2</sup>."""
    parts = ["" if part.type == "html_inline" else part.content for part in inline.children or ()]
    text = "".join(parts).strip()
    if not is_word(text) and re.search(r"\d[\s.]*\0[\s.\0]*\d", "\0".join(parts)):
        raise InputError(f"{inline.content[:40]!r} is not a number: markup parts its digits")
    return text
