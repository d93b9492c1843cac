"""A description of a result is a sequence of these blocks. It does not know where it is shown.

Text is plain, and every renderer escapes it. Where it can, a renderer gives the paper's symbols,
such as M_NSR, their subscripts, and a `command` its font. Numbers in cells stay numbers, so that
LaTeX gets exact fractions where a terminal rounds.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Protocol, TypeAlias, runtime_checkable

from paretomenus.exact.spelling import (
    LEGIBLE,
    SHOWN_DIGITS,
    decimal_text,
    float_text,
    readable,
    rounded,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SYMBOL = re.compile(r"\b([MUVu])_(NSR|NR|MB|linear|trigger|least|ZS|L|O)\b")
POWER = re.compile(r"\bT\^(-?\d+(?:\.\d+)?)")
COMMAND = re.compile(r"`([\w -]+)`")
DIGITS = 2 * SHOWN_DIGITS
"""A decimal is written in full if it has no more digits than this."""
BEARABLE = 10**7
"""Beside brief fractions, a longer p/q stays a fraction while |p| · q is below this."""


@dataclass(frozen=True)
class Text:
    """A paragraph."""

    text: str


class Note(Text):
    """A caveat, or what was left out."""


class Heading(Text):
    """The title of the paragraphs that follow."""


@dataclass(frozen=True)
class Banner(Text):
    """The verdict that a page opens with."""

    status: str


@dataclass(frozen=True)
class Code:
    """A command or a listing, which is never wrapped or typeset."""

    text: str


@dataclass(frozen=True)
class Table:
    """The first cell of each row is its heading. A table without headers is a list of facts."""

    headers: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""
    matrix: bool = False
    """It holds payoffs, and its headings are the names of actions, to be shown as they are."""
    sentences: bool = False
    """Its last column holds sentences, which are wrapped."""
    decimals: bool = False
    """Its numbers are all short decimals, and a page shows them as a spreadsheet would."""


@dataclass(frozen=True)
class Picture:
    """It is drawn only where it can be shown: on a page, in a notebook, or for `--plot`."""

    draw: Callable[[], "Figure"]
    caption: str = ""


class Name(str):
    """A cell that holds the user's own words. It is never typeset."""


class Status(str):
    """A cell that holds a verdict: passes, fails or inconclusive."""


@dataclass(frozen=True)
class Mixture:
    """A cell that holds a weight for each of some actions, such as N: 1/3, Y: 2/3."""

    terms: Sequence[tuple[str, Fraction]]

    def spelt(self) -> list[tuple[str, str]]:
        spell = speller(weight for _, weight in self.terms)
        return [(name, spell(weight)) for name, weight in self.terms]

    def __str__(self) -> str:
        return ", ".join(f"{name}: {weight}" for name, weight in self.spelt())


@dataclass(frozen=True)
class WeightedPairs:
    """A cell that holds a distribution over pairs of actions, such as 1/2 N⊗B + 1/2 Y⊗C."""

    terms: Sequence[tuple[Fraction, str, str]]

    def spelt(self) -> list[tuple[str, str, str]]:
        """A weight of 1 goes without saying."""
        spell = speller(weight for weight, _, _ in self.terms)
        return [("" if p == 1 else spell(p), row, column) for p, row, column in self.terms]

    def __str__(self) -> str:
        return " + ".join(f"{p}{' ' * bool(p)}{row}⊗{column}" for p, row, column in self.spelt())


Block: TypeAlias = Text | Code | Table | Picture


@runtime_checkable
class Described(Protocol):
    """A result that gives its own description. `reports.results` holds those of the others."""

    def describe(self) -> Iterable[Block]: ...


def cell_text(cell: object, shortened: bool = True) -> str:
    """A long fraction gives way to its decimal, or, if not `shortened`, stands beside it."""
    if isinstance(cell, Fraction):
        return readable(cell, shortened)
    return float_text(cell) if isinstance(cell, float) else str(cell)


def speller(neighbours: Iterable[object]) -> Callable[[object], str]:
    """How to spell cells that are read together: all as fractions, or all as decimals.

    Different numbers always look different.
    """
    numbers = {cell for cell in neighbours if isinstance(cell, Fraction)}
    fractions = [cell for cell in numbers if cell.denominator > 1]
    is_rounded = any(cell_text(cell).startswith("≈") for cell in numbers)
    if is_rounded and _look_alike(numbers, SHOWN_DIGITS):
        return _in_full if _look_alike(numbers, DIGITS) else partial(_in_decimals, digits=DIGITS)
    if len({"/" in cell_text(cell) for cell in fractions}) < 2:
        return cell_text
    are_bearable = all(abs(cell.numerator) * cell.denominator < BEARABLE for cell in fractions)
    return (
        _in_fractions
        if are_bearable and not all(map(is_short_decimal, fractions))
        else _in_decimals
    )


def _look_alike(numbers: set[Fraction], digits: int) -> bool:
    return len({rounded(number, digits) for number in numbers}) < len(numbers)


def is_short_decimal(number: Fraction) -> bool:
    return not decimal_text(number, DIGITS).startswith("≈")


def _in_fractions(cell: object) -> str:
    return str(cell) if isinstance(cell, Fraction) and cell.denominator > 1 else cell_text(cell)


def _in_full(cell: object) -> str:
    return str(cell) if isinstance(cell, Fraction) else cell_text(cell)


def _in_decimals(cell: object, digits: int = SHOWN_DIGITS) -> str:
    if not isinstance(cell, Fraction) or (cell.denominator == 1 and abs(cell) < LEGIBLE):
        return cell_text(cell)
    return decimal_text(cell, DIGITS if is_short_decimal(cell) else digits)
