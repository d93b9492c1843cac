"""Exact numbers of any size, and names of any spelling, made fit to be read and drawn."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from paretomenus.display.blocks import SYMBOL
from paretomenus.exact.linear import ZERO
from paretomenus.exact.spelling import decimal_text, rounded, with_two_decimals

LONGEST_NAME, LONGEST_WORD = 36, 18
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def short(number: Fraction, digits: int = 6) -> str:
    """A fraction if that is brief, such as −1/6, and otherwise a decimal."""
    if abs(number.numerator) * number.denominator < 10**digits:
        return str(number).replace("-", "−")
    return decimal_text(number, with_two_decimals(number, digits)).replace("-", "−")


@dataclass(frozen=True)
class Scale:
    """Turns exact numbers into floats of a moderate size, which can be told apart."""

    origin: Fraction
    exponent: int

    @classmethod
    def fitting(cls, numbers: Iterable[Fraction]) -> "Scale":
        listed = list(numbers)
        low, high = min(listed), max(listed)
        origin = low if 0 < 1000 * (high - low) < abs(low) else ZERO
        exponent = rounded(max(high - origin, origin - low), 6).adjusted()
        return cls(origin, exponent if abs(exponent) > 3 else 0)

    def __call__(self, number: Fraction) -> float:
        return float((number - self.origin) / Fraction(10) ** self.exponent)

    def label(self, quantity: str) -> str:
        if self.origin:
            quantity += f", above {short(self.origin)}"
        power = str(self.exponent).translate(SUPERSCRIPTS)
        return f"{quantity} (× 10{power})" if self.exponent else quantity


def drawable(name: str, otherwise: str) -> str:
    """A user's name as literal text in a figure; `otherwise` if the font lacks one of its letters.

    Do not join it to mathematics: matplotlib would then read its backslashes.
    """
    name = _abridged(" ".join(name.split()), LONGEST_NAME)
    name = " ".join(_abridged(word, LONGEST_WORD) for word in name.split())  # It can be wrapped.
    if not name or not set(map(ord, name)) <= _letters():
        return otherwise
    return name.replace("$", r"\$")


def typeset(words: str) -> str:
    """Our own words for a figure, with the paper's symbols as mathematics."""
    return SYMBOL.sub(r"$\1_\\mathrm{\2}$", words)


def _abridged(name: str, length: int) -> str:
    return name if len(name) <= length else f"{name[: length // 2 - 1]}…{name[-length // 2 :]}"


def spoken(name: str) -> str:
    """Write "action 3" for the name "3", which alone would read as a quantity."""
    return f"action {name}" if name.isdigit() else name


def action_labels(names: Iterable[str]) -> list[str]:
    return [drawable(name, f"#{index}") for index, name in enumerate(names)]


@cache
def _letters() -> set[int]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    return set(get_font(findfont(FontProperties())).get_charmap())
