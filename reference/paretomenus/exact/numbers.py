"""Turn what users write into Fractions, without loss."""

import re
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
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
