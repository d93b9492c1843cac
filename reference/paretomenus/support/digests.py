"""Digests of code and data that are the same in the next process.

A function is its code and all that the code can reach: defaults, closures, attributes, global
values, and the user's other functions, classes and modules. Installed libraries go by name.
Comments, line numbers and addresses play no part.
"""

import marshal
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from hashlib import sha256
from typing import Any

import numpy as np

from paretomenus.support.own_code import Reader

PICKLE_PROTOCOL = 4
MARSHAL_VERSION = 2
"""The last that writes equal values alike, whether or not they are one object."""
LONG = 1000


class Digests:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._known: dict[int, tuple[object, bytes]] = {}
        """Each object is held, so that no other takes its address."""
        self._left_out: dict[int, set[int]] = {}
        """The objects that a digest lacks, because it was made as a part of theirs."""

    def of(self, value: object) -> bytes:
        if (plain := _plain(value)) is not None:
            return sha256(f"{type(value).__name__} {plain}".encode(errors="replace")).digest()
        if (key := id(value)) not in self._known and (table := _plain_table(value)):
            self._known[key] = value, sha256(table).digest()
        if key not in self._known:
            self._known[key], self._left_out[key] = (value, b"a cycle"), {key}
            parts = self._reader.parts(value)
            parts = _data_parts(value) if parts is None else parts
            digests = list(map(self.of, parts))
            whole = b"".join(sorted(digests) if type(value) in (set, frozenset) else digests)
            self._known[key] = value, sha256(whole).digest()
            lacking = {each for part in parts for each in self._left_out.get(id(part), ())}
            self._left_out[key] = lacking - {key}
        return self._known[key][1]

    @property
    def seen(self) -> list[object]:
        """All that has gone into a digest, apart from plain data."""
        return [value for value, _ in self._known.values()]

    def of_each(self, values: Sequence[object]) -> list[bytes]:
        """Each changes with anything that its value can reach, even by way of a cycle."""
        whole = self.of(values)
        return [whole if self._left_out.get(id(value)) else self.of(value) for value in values]


def _plain(value: object) -> str | None:
    if type(value) is Fraction:
        return f"{value.numerator:x}/{value.denominator:x}"
    if type(value) is int:
        return f"{value:x}"  # Python refuses to print a very long integer in decimal.
    return repr(value) if type(value) in (str, bytes, float, complex, bool, type(None)) else None


def _plain_table(value: Any) -> bytes | None:
    """A long list or dictionary of Python's own data, in one pass."""
    if type(value) in (tuple, list, dict) and len(value) >= LONG:
        with suppress(ValueError):
            return marshal.dumps(value, MARSHAL_VERSION)
    return None


def _data_parts(value: Any) -> list[object]:
    """What a pickle would hold. An object that has none, such as a lock, goes by its type."""
    kind = type(value)
    if kind in (tuple, list, set, frozenset, dict):
        return [kind.__name__, *(value.items() if kind is dict else value)]
    if kind is np.ndarray and not value.dtype.hasobject:
        return [str(value.dtype), value.shape, sha256(value.tobytes()).hexdigest()]
    try:
        reduced = value.__reduce_ex__(PICKLE_PROTOCOL)
    except Exception:
        reduced = ()
    if isinstance(value, set | frozenset):  # Its pickle lists the members in no fixed order.
        reduced = frozenset(value), *reduced[2:]
    parts = [reduced] if isinstance(reduced, str) else reduced
    # The pickle of a defaultdict, a Counter or an array leaves out the attributes of a subclass.
    is_extended = isinstance(value, dict | np.ndarray | Fraction)
    attributes = getattr(value, "__dict__", None) if is_extended else None
    return [kind, attributes, *(list(p) if isinstance(p, Iterator) else p for p in parts)]
