"""Cells as people write them: −0,5 and 1,250.00 and 1 1/2 and 25% and ($3) and (3, 0)."""

import re
from collections.abc import Callable, Collection
from fractions import Fraction
from reprlib import repr as abridged
from unicodedata import category, normalize

from paretomenus.exact.numbers import as_fraction
from paretomenus.support.errors import InputError

_TIDY = str.maketrans("−–‐‑－．", "-----.", "$€£¥")
_PLAIN = re.compile(r"[-+]?(\d++/\d+|(\d++\.?\d*+|\.\d+)(e[-+]?\d+)?)", re.IGNORECASE)
_LONG_DECIMAL = re.compile(r"-?\d+\.\d{4,}(e[-+]?\d+)?")
"""This is how programs write floats, and it has only one reading."""
_VULGAR = re.compile(r"(-?)(\d*+) ?([¼-¾⅐-⅞])")
_MIXED = re.compile(r"(-?)(\d{1,99}) +(\d{1,99})[/⁄](\d{1,99})")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{between}'’\xa0\u202f]\d{{3}})+([{mark}]\d*)?")
    for mark, between in (".,", ",.")
}
_MEANT_AS_NUMBER = re.compile(
    r"(?s)[\W_]*+[OolI]?[\W_]*+\d(?!.*[^\W\dOolI]{2}).*"  # Digits first, and no word after them.
    r"|\d\d?[-. ]+[^\W\d]{3}\.?|[^\W\d]{3}-\d\d"  # A fraction that a spreadsheet made a date.
    r"|(?i:[-+]?(nan|inf|infinity|∞)|n/a|null|true|false)|#[A-Z/0]+[!?]?|#{2,}|[-–—?]|\s*"
)
_FORMULA = re.compile(
    r"NA|pi|[εϵπ]|.*(√|(sqrt|log|ln|exp)\(|\\([dt]?frac|sqrt|pi|(var)?epsilon)(?![a-z_])).*"
    r"|(?!.*[^\W\d]{2})(\W*[-−]|.*/\d|.*[a-zα-ω] ?[-−+*/^]).*"  # -c, V/2 and v - c, but no word.
)
HEADING = re.compile(
    r"#|[^\d/']+/[^\d/]+|(?=.*[^\W\d])[^\\]+\\[^\\]+|.+ vs\.? .+"  # Seller/Buyer, P1\P2.
    r"|(\w+_)?(bid|offer|claim|(?i:unnamed: \d|index|id|row|action|name|label|strateg(y|ie)|player"
    r"|learner|optimi[sz]er|payoff|price|cost|quantit(y|ie)|level|effort|amount|value|wage|preis"
    r"|prix|buyer|seller|firm|agent|bidder))s?([ _]?\(.*)?"
)
"""This matches a heading for the names of actions, such as "Price", which is seldom an action."""
TOTAL = re.compile(r"(?i)((grand|row|col\w*|sub)[ _]?)?(totals?|summe|sum|average|avg|mean|σ)\W*")


class Numeric(str):
    """A cell that its file holds as a number. A point in it is the decimal mark."""


def is_word(cell: str) -> bool:
    """Whether the cell is text, and neither a number nor a damaged one."""
    if not cell.isascii():  # ½ and ² count as digits, but the letters Ⅱ and 二 do not.
        cell = "".join("0" if category(letter) == "No" else letter for letter in cell)
    return not _MEANT_AS_NUMBER.fullmatch(cell)


def is_formula(cell: str) -> bool:
    """Whether it is text that more often stands for a payoff than for a name: ε, -c, sqrt(2)."""
    return is_word(cell) and bool(_FORMULA.fullmatch(cell.strip("$")))


def is_number(cell: str) -> bool:
    return bool(_readings(cell))


def halves(cell: str) -> list[str]:
    """The two payoffs in (3, 0) or 3,0 or [0,5; 1]; nothing if the cell is no pair."""
    inside = cell[1:-1] if cell[:1] + cell[-1:] in ("()", "[]") else cell
    parts = [part.strip() for part in inside.split(";" if ";" in inside else ",")]
    is_pair = len(parts) == 2 and all(map(is_number, parts)) and not re.match(r"0\d", parts[1])
    return parts if is_pair else []


def number_reader(cells: Collection[str], usual_mark: str) -> Callable[[str], Fraction]:
    """Reads the cells of one table. Where 1,250 or 1.250 has two meanings, the others decide."""
    table = {cell: _readings(cell) for cell in cells}
    marks = {mark for cell, own in table.items() for mark in own if len(own) == 1 and mark in cell}

    def read(cell: str) -> Fraction:
        if not (readings := table[cell]):
            blank = "it is empty, or this row is one cell short"
            raise InputError(f"{abridged(cell)} is not a number" if cell.strip() else blank)
        if len(set(readings.values())) > 1:
            if len(marks) != 1 and usual_mark not in cell:
                meanings = " or ".join(readings.values())
                raise InputError(f"{cell} may be {meanings}; drop the mark or add a decimal place")
            readings = {mark: readings[mark] for mark in (marks if len(marks) == 1 else usual_mark)}
        number = as_fraction(min(readings.values()))
        return number / 100 if cell.endswith("%") else number

    return read


def _readings(cell: str) -> dict[str, str]:
    """For each decimal mark that makes the cell a number, that number without its decoration."""
    if isinstance(cell, Numeric) or _LONG_DECIMAL.fullmatch(cell):
        return {".": cell}
    text, readings = cell.translate(_TIDY).removesuffix("%").strip(), {}
    if vulgar := _VULGAR.fullmatch(text):
        text = f"{vulgar[1]}{vulgar[2] or 0} {normalize('NFKC', vulgar[3])}"
    if mixed := _MIXED.fullmatch(text):
        text = f"{mixed[1]}{int(mixed[2]) * int(mixed[4]) + int(mixed[3])}/{mixed[4]}"
    for mark in ".,":
        is_bracketed = mark == "." and text.startswith("(") and text.endswith(")")
        plain = "-" + text[1:-1].strip() if is_bracketed else text  # The accountants' negative.
        if _GROUPED[mark].fullmatch(plain):
            plain = re.sub(rf"[^-\d{mark}]", "", plain)
        if (mark == "." or "." not in plain) and _PLAIN.fullmatch(plain.replace(mark, ".")):
            readings[mark] = plain.replace(mark, ".")
    return readings
