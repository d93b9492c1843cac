"""Turn numbers into what users read."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from paretomenus.exact.numbers import as_fraction

SHOWN_DIGITS = 6
MODERATE = 10**10
"""A smaller number is shown with two decimals at least."""
BRIEF = 10**5
"""A fraction p/q is taken in at a glance while |p| · q is below this."""
LEGIBLE = 10**30
"""Once |p| · q reaches this, a person is shown only the decimal."""


def readable(number: Fraction, shortened: bool = False) -> str:
    """For a person: -1/6, 0.6986, or 20011/3407 (≈5.8735), which is shortened to ≈5.8735."""
    size = abs(number.numerator) * number.denominator
    if size < (LEGIBLE if number.denominator == 1 else BRIEF):
        return str(number)
    if not (in_full := decimal_text(number, 2 * SHOWN_DIGITS)).startswith("≈"):
        return in_full
    decimal = decimal_text(number, with_two_decimals(number, SHOWN_DIGITS))
    return decimal if shortened or size >= LEGIBLE else f"{number} ({decimal})"


def decimal_text(number: Fraction, digits: int) -> str:
    """Such as 0.37 or 1e400. If it had to be rounded, it follows ≈."""
    near = rounded(number, digits)
    text = format(near, "f" if -5 < near.adjusted() < digits else "e")
    return ("" if Fraction(near) == number else "≈") + text.replace("+", "")


def rounded(number: Fraction, digits: int) -> Decimal:
    context = Context(prec=digits)
    return context.normalize(context.divide(number.numerator, number.denominator))


def at_least(bound: Fraction | float, digits: int = 2) -> str:
    """A lower bound, rounded down so that it stays one."""
    return _outwards(bound, Context(digits, ROUND_FLOOR))


def at_most(bound: Fraction | float, digits: int = 2) -> str:
    """An upper bound, rounded up so that it stays one."""
    return _outwards(bound, Context(digits, ROUND_CEILING))


def _outwards(bound: Fraction | float, context: Context) -> str:
    near = context.normalize(context.divide(*as_fraction(bound).as_integer_ratio()))
    return format(near, "f" if -5 < near.adjusted() < 2 * SHOWN_DIGITS else "e")


def float_text(number: float, digits: int = 4) -> str:
    return f"{number + 0:.{with_two_decimals(number, digits)}g}"


def with_two_decimals(number: Fraction | float, digits: int) -> int:
    """So many digits or more, so that a large offset hides no difference between payoffs."""
    is_moderate = -MODERATE < number < MODERATE
    return max(digits, len(f"{abs(float(number)):.0f}") + 2) if is_moderate else digits
