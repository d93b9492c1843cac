"""Turn what users write into Fractions, without loss, and Fractions into what users read."""

import re
from collections.abc import Iterable, Mapping, Set
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational, Real
from reprlib import repr as abridged
from typing import Any, SupportsFloat, TypeAlias, TypeGuard

from paretomenus.exact.linear import Matrix, Vector
from paretomenus.support.errors import InputError, TooLargeError

NumberLike: TypeAlias = SupportsFloat | str
VectorLike: TypeAlias = Iterable[NumberLike]
MatrixLike: TypeAlias = Iterable[VectorLike]

MAX_DIGITS = 4000
MAX_EXPONENT = 1000
SHOWN_DIGITS = 6
BRIEF = 10**5
"""A fraction p/q is taken in at a glance while |p| · q is below this."""
LEGIBLE = 10**30
"""Once |p| · q reaches this, a person is shown only the decimal."""

_whole = lru_cache(maxsize=2**12)(Fraction)
"""A table tends to repeat a few integers, and making a Fraction is slow."""
_USUAL = re.compile(r"(-?\d+)(?:\.(\d*))?(?:e([-+]?\d\d?))?")
_EXPONENT = re.compile(r"e([-+]?\d+)$", re.IGNORECASE)


def as_fraction(value: object) -> Fraction:
    """An integer, a decimal or `p/q`. A float means its shortest decimal: 0.1 is 1/10."""
    if type(value) is int:
        return _whole(value)
    if isinstance(value, str):
        return _parse(value)
    if type(value) is Fraction:
        if type(value.numerator) is type(value.denominator) is int:
            return value
    elif isinstance(value, Fraction):  # One of the prover's unknowns has no numerator.
        return value
    if isinstance(value, Rational) and not isinstance(value, bool):
        # A NumPy integer would survive inside the Fraction, and overflow there.
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        return _parse(str(value))
    raise InputError(f"{abridged(value)} is not a number")


def _parse(text: str) -> Fraction:
    if len(text) > MAX_DIGITS:
        raise TooLargeError(f"{abridged(text)} is longer than the limit of {MAX_DIGITS} digits")
    if usual := _USUAL.fullmatch(text):  # Most numbers, and much faster this way.
        whole, places, power = usual.groups("")
        digits, shift = int(whole + places), int(power or 0) - len(places)
        return Fraction(digits, 10**-shift) if shift < 0 else _whole(digits * 10**shift)
    text = text.strip().replace("−", "-")
    if (exponent := _EXPONENT.search(text)) and abs(int(exponent[1])) > MAX_EXPONENT:
        raise TooLargeError(f"{abridged(text)} has an exponent past the limit of {MAX_EXPONENT}")
    try:
        if "_" not in text:
            return Fraction(text)
    except ZeroDivisionError:
        raise InputError(f"{abridged(text)} divides by zero") from None
    except ValueError:
        pass
    raise InputError(f"{abridged(text)} is not a finite number")


def as_vector(values: object, name: str) -> Vector:
    """A list of numbers; `name` says in errors which one."""
    listed, entries = _as_list(values, name, "numbers"), list[Fraction]()
    try:
        entries.extend(map(as_fraction, listed))
    except InputError as error:
        raise type(error)(f"{name}, entry {len(entries) + 1}: {error}") from None
    return tuple(entries)


def as_matrix(rows: MatrixLike, name: str, shape: tuple[int, int] | None = None) -> Matrix:
    """A rectangular table of numbers, of the given shape if there is one."""
    if is_data_frame(rows):  # Column by column, so that no integer is rounded to a float.
        rows = list(zip(*(column.to_numpy() for column in _columns(rows)), strict=True))
    matrix = tuple(
        as_vector(row, f"{name}, row {position}")
        for position, row in enumerate(_as_list(rows, name, "rows"), start=1)
    )
    width = len(matrix[0])
    for position, row in enumerate(matrix, start=1):
        if len(row) != width:
            raise InputError(f"{name}, row {position}: {len(row)} entries, but row 1 has {width}")
    if shape and shape != (len(matrix), width):
        raise InputError(f"{name} is {len(matrix)} × {width}, not {shape[0]} × {shape[1]}")
    return matrix


def is_data_frame(value: object) -> TypeGuard[Any]:
    """Recognise a DataFrame without importing pandas, which is not required."""
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def _columns(frame: Any) -> list[Any]:
    return [column for _, column in frame.items()] if hasattr(frame, "items") else list(frame)


def _as_list(values: Any, name: str, of: str) -> list[Any]:
    try:
        items = [] if isinstance(values, str | bytes | Mapping | Set) else list(values)
    except TypeError:
        items = []
    if not items:
        raise InputError(f"{name}: expected a list of {of}, found {abridged(values)}")
    return items


def readable(number: Fraction, shortened: bool = False) -> str:
    """For a person: -1/6, 0.6986, or 20011/3407 (≈5.8735), which is shortened to ≈5.8735."""
    size = abs(number.numerator) * number.denominator
    if size < (LEGIBLE if number.denominator == 1 else BRIEF):
        return str(number)
    if not (in_full := decimal_text(number, 2 * SHOWN_DIGITS)).startswith("≈"):
        return in_full
    decimal = decimal_text(number, SHOWN_DIGITS)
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
    """So many digits, and at least two decimals, so that a large offset hides no difference."""
    whole = len(f"{abs(number):.0f}")
    return f"{number + 0:.{max(digits, whole + 2) if whole < 2 * SHOWN_DIGITS else digits}g}"
