"""Numbers as spreadsheets show them: −0,5 and 1,250.00 and 1 1/2 and 25% and ($3)."""

import re
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cache
from reprlib import repr as abridged

from paretomenus.exact.numbers import as_fraction
from paretomenus.support.errors import InputError

_TIDY = str.maketrans("−–‐‑", "----", "$€£¥")
_PLAIN = re.compile(r"[-+]?(\d++/\d+|(\d++\.?\d*+|\.\d+)(e[-+]?\d+)?)", re.IGNORECASE)
_MIXED = re.compile(r"(-?)(\d+) +(\d+/\d+)")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{between}'’\xa0\u202f]\d{{3}})+([{mark}]\d*)?")
    for mark, between in (".,", ",.")
}
_PAIR = re.compile(r"\(?-?[\d./]+ *[,;] *-?[\d./]+\)?")
_HALF_A_PAIR = re.compile(r"\(-?[\d./]+")
_DATE = re.compile(r"\d\d?[-. ]+[^\W\d]{3}\.?|[^\W\d]{3}-\d\d|\d+[-/.]\d+[-/.]\d+")
_MEANT_AS_NUMBER = re.compile(
    r"[\W_]*+[OolI]?[\W_]*+\d(?!.*[^\W\dOolI]{2}).*"  # Digits first, and no word after them.
    r"|(?i:[-+]?(nan|inf|infinity|∞)|n/a|null|true|false)|#[A-Z/0]+[!?]?|#{2,}|[-–—?]",
    re.DOTALL,
)


def is_name(cell: str) -> bool:
    """Whether the cell is text, and neither a number nor a damaged one."""
    return bool(cell) and not (_MEANT_AS_NUMBER.fullmatch(cell) or _DATE.fullmatch(cell))


def is_number(cell: str) -> bool:
    return any(_PLAIN.fullmatch(_plain(cell, mark)) for mark in ".,")


def number_reader(cells: Collection[str], separator: str) -> Callable[[str], Fraction]:
    """Reads the cells of one table. Where 1,250 or 1.250 has two meanings, the others decide."""
    marks = {
        fitting[0]
        for cell in cells
        if "," in cell or "." in cell
        if len(fitting := [mark for mark in ".," if _PLAIN.fullmatch(_plain(cell, mark))]) == 1
    }
    usual_mark = "," if separator == ";" else "."
    all_pairs = separator == "," and all(map(_PAIR.fullmatch, cells))

    @cache
    def read(cell: str) -> Fraction:
        readings = {mark: text for mark in ".," if _PLAIN.fullmatch(text := _plain(cell, mark))}
        if mixed := _MIXED.fullmatch(cell.translate(_TIDY)):
            return as_fraction(mixed[1] + mixed[2]) + as_fraction(mixed[1] + mixed[3])
        if not readings or all_pairs:
            raise InputError(_complaint(cell))
        if len(set(readings.values())) > 1:
            if len(marks) != 1 and usual_mark not in cell:
                meanings = " or ".join(readings.values())
                raise InputError(f"{cell} may be {meanings}; drop the mark or add a decimal place")
            readings = {mark: readings[mark] for mark in (marks if len(marks) == 1 else usual_mark)}
        number = as_fraction(readings.popitem()[1])
        return number / 100 if cell.endswith("%") else number

    return read


def _plain(cell: str, mark: str) -> str:
    """The cell without its decoration, if `mark` is its decimal mark."""
    text = cell.translate(_TIDY).removesuffix("%").strip()
    if mark == "." and text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1].strip()  # Accountants' negative.
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(rf"[^-\d{mark}]", "", text)
    elif mark == "," and "." in text:
        return ""
    return text.replace(mark, ".")


def _complaint(cell: str) -> str:
    if not cell:
        return "it is empty, where a number is expected"
    if _PAIR.fullmatch(cell) or _HALF_A_PAIR.fullmatch(cell):
        return (
            f"{abridged(cell)} looks like two payoffs; give each player's matrix its own file, "
            "and write decimals with a point"
        )
    if _DATE.fullmatch(cell):
        return f"{abridged(cell)} is not a number; a spreadsheet may have made a fraction a date"
    return f"{abridged(cell)} is not a number"
