"""Arrays that hold either floats or Fractions, and loops that run on both."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paretomenus.exact.numbers import as_fraction
from paretomenus.support.arrays import Indices as Indices
from paretomenus.support.errors import InputError

Numbers: TypeAlias = NDArray[Any]
"""Floats, or Fractions under the dtype `object`."""

Amount: TypeAlias = Fraction | float
"""One entry of such an array."""

TOLERANCE = 1e-6
"""How far floats that a user supplies may miss an equation. Fractions may not miss it at all."""


def as_numbers(values: object, name: str) -> Numbers:
    """Fractions if every entry is an integer, a Fraction or text; otherwise floats."""
    entries = values if isinstance(values, np.ndarray) else np.array(values, object)
    try:
        if entries.dtype.kind != "f":
            listed = entries.ravel().tolist()
            exact = np.array(list(map(as_fraction, listed)), object).reshape(entries.shape)
            if not any(isinstance(entry, float | np.floating) for entry in listed):
                return exact
            entries = exact
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if not np.isfinite(floats := entries.astype(float)).all():
        raise InputError(f"{name}: every entry must be a finite number")
    return floats


def widened(values: ArrayLike) -> Numbers:
    """An array whose sums cannot overflow: of 64-bit floats, or of Python's own numbers."""
    entries = values if isinstance(values, np.ndarray) else np.array(values, object)
    return entries.astype(float if entries.dtype.kind == "f" else object, copy=False)


def read_only(array: Numbers) -> Numbers:
    """For an array that is kept, and that every caller shares."""
    array.flags.writeable = False
    return array


def is_exact(numbers: Numbers) -> bool:
    return bool(numbers.dtype == object)


def zeros(shape: int | tuple[int, ...], exact: bool) -> Numbers:
    return np.full(shape, Fraction(0)) if exact else np.zeros(shape)


def unsigned(indices: ArrayLike) -> Indices:
    """Compiled loops index fastest by numbers that cannot be negative."""
    return np.ascontiguousarray(indices, np.uint32)


def offsets(counts: Indices, start: int = 0) -> Indices:
    """Where each of a row of runs begins, and where the last ends."""
    return np.concatenate([[start], start + np.cumsum(counts, dtype=np.int64)])


class Loop:
    """A function that fills its last argument: compiled for floats, interpreted for Fractions."""

    def __init__(self, function: Callable[..., None]) -> None:
        self.function = function

    @cached_property
    def _machine_code(self) -> Callable[..., None]:
        from paretomenus.kernels.compiler import compilable, compiled  # Exact work never loads it.

        return compiled(compilable(self.function))

    def __call__(self, *arrays: Numbers) -> Numbers:
        (self.function if is_exact(arrays[-1]) else self._machine_code)(*arrays)
        return arrays[-1]
