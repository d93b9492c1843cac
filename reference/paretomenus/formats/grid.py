"""Find a table among what surrounds it: titles, margins, notes and empty lines."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile, zip_longest
from reprlib import repr as abridged
from typing import NamedTuple

from paretomenus.formats.cells import HEADING, halves, is_formula, is_number, is_word
from paretomenus.formats.csv_rows import Rows
from paretomenus.formats.gambit import MAX_PAYOFFS
from paretomenus.support.errors import InputError, TooLargeError

Words = Sequence[str]
_NOTES = re.compile(r"(?i)(note|remark|comment|description|source|reason|explanation)s?:?|why")
_FOOTNOTE = re.compile(r"[#*] |\D+: |\D+ \S+ \S")


class Grid(NamedTuple):
    """A rectangle of cells, with their lines and columns in the file and its usual decimal mark."""

    cells: list[list[str]]
    lines: list[int]
    columns: list[int]
    mark: str
    has_header: bool = False

    def fault(self, i: int, j: int, cause: object) -> str:
        cure = "" if i and j else "; for names, give --layout row-names, column-names or both-names"
        return f"line {self.lines[i]}, column {self.columns[j] + 1}: {cause}{cure}"

    def is_payoff(self, x: str) -> bool:
        """Whether it is of the same kind as one of the last two cells: a number, or a pair."""
        return any(kind(x) and any(map(kind, self.cells[-1][-2:])) for kind in (is_number, halves))

    def are_names(self, cells: Sequence[str], at_least: int = 2) -> bool:
        """Whether all are words, or numbers beside pairs, or pairs beside numbers."""
        are_sound = all(is_word(x) or x[:1] == "'" or is_number(x) or halves(x) for x in cells)
        are_symbols = any(map(is_formula, cells)) and all(
            len(x) < 2 or is_formula(x) for x in cells
        )
        are_payoffs = are_symbols or any(map(self.is_payoff, cells))
        return len(cells) >= at_least and are_sound and not are_payoffs


def settle(layout: Words, doubt: str, readings: Mapping[str, str]) -> str:
    """Return the reading that a word of the layout chooses. Without one, the table is refused."""
    if chosen := [word for word in layout if word in readings]:
        return chosen[0]
    shown = [f"--layout {','.join([*layout, word])} ({text})" for word, text in readings.items()]
    raise InputError(f"ambiguous: {doubt}. Give {' or '.join(shown)}; in Python, layout='…'")


def find_grid(rows: Rows, mark: str, layout: Words) -> Grid:
    filled = {line: [cell for cell in row if cell] for line, row in rows.items() if any(row)}
    titles = list(takewhile(lambda line: all(map(is_word, filled[line])), filled))
    lines = list(filled)[len(titles) :]
    while lines and len(filled[lines[-1]]) == 1 and _FOOTNOTE.match(filled[lines[-1]][0]):
        lines.pop()
    if not lines:
        raise InputError("it holds no numbers")
    last = [j for j, cell in enumerate(rows[lines[-1]]) if cell and not is_word(cell)] or [0]
    if titles and (len(filled[titles[-1]]) > 1 or any(rows[titles[-1]][max(last[-1], 1) :])):
        lines.insert(0, titles.pop())
    for line in titles:  # A title is dropped, so it must not be a damaged row or a second header.
        numbers = takewhile(is_number, reversed(re.split(r"[\s;|,]+", " ".join(filled[line]))))
        is_wide = any(rows[line][max(last[-1], 1) :]) and len(filled[line]) >= len(last) - 1
        if is_wide or len([*numbers]) >= len(last):
            raise InputError(f"line {line}: this is neither a title nor a row like those below it")
    if len(lines) * (width := max(len(rows[line]) for line in lines)) > MAX_PAYOFFS:
        raise TooLargeError(f"it is past the limit of {MAX_PAYOFFS:,} cells")
    first, *body = (rows[line] for line in lines)
    if {len(row) for row in body} == {len(first) + 1} and body[0][-1] and not is_word(body[0][-1]):
        first = [" ", *first]  # R leaves out the corner, which is not the same as an empty one.
    columns = list(zip_longest(first, *body, fillvalue=""))
    start = next(j for j in range(width) if not _is_margin(*columns[j : j + 2]))
    end = width - len([*takewhile(_is_aside, columns[:start:-1])])
    kept = [*_names_on_the_right(columns, start, end, layout), *range(start, end)]
    return Grid([[columns[j][i] for j in kept] for i in range(len(lines))], lines, kept, mark)


def _names_on_the_right(columns: Sequence[Words], start: int, end: int, layout: Words) -> list[int]:
    """The words from `end` on are the rows' names or notes, unless they may be payoffs."""
    (corner, *down), last, names = columns[start], columns[end - 1][0], []
    is_marked = not corner or HEADING.fullmatch(corner)
    has_header = is_marked or not (is_number(last) or halves(last))
    for j in range(end, len(columns)):
        top, *words = column = columns[j]
        if "drop-notes" in layout or _NOTES.fullmatch(top):
            continue
        readings = {"drop-notes": "if it holds notes"}
        is_first = j == end and not is_marked and not any(map(is_word, down))
        if is_first and 0 < len({*words} - {""}) == len(words) and (top or is_word(corner)):
            names.append(j)
            if HEADING.fullmatch(top):
                continue
            readings["both-names" if has_header else "row-names"] = "if it names the rows"
        if (has_header and top) or any(
            is_formula(x) or re.fullmatch("[a-zα-ω]", x) for x in column
        ):
            doubt = f"column {j + 1} holds {abridged(column)}; if it is an action, it needs numbers"
            settle(layout, doubt, readings)
    return names


def _is_margin(column: Sequence[str], beside: Sequence[str] = ()) -> bool:
    """Whether it is empty or, beside the rows' names, holds a player's name or pandas' count."""
    filled, names = list(filter(None, column)), beside[1:]
    if len(names) < 2 or not (all(map(is_word, names)) or HEADING.fullmatch(beside[0])):
        return not filled
    is_count = tuple(column) == ("", *map(str, range(len(names))))
    return is_count or (len(filled) < 2 and all(map(is_word, filled)))


def _is_aside(column: Sequence[str]) -> bool:
    """Whether it holds words alone. A heading above nothing, or "3 pts" throughout, is payoffs."""
    top, *below = column
    if not any(column) or (_NOTES.fullmatch(top) and not all(map(is_number, below))):
        return True
    has_words = any(cell and not re.search(r"\b\d", cell) for cell in below)
    return has_words and all(is_word(cell) for cell in column if cell)
