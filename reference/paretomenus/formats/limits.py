"""Limits on a file's size, and the guard around a library that opens one."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from paretomenus.support.errors import InputError, TooLargeError
from paretomenus.support.files import MAX_FILE_BYTES


@contextmanager
def opening(path: Path, kind: str) -> Iterator[None]:
    """A damaged file can make a library raise anything."""
    try:
        require_within(path.stat().st_size, MAX_FILE_BYTES, "bytes")
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        cause = getattr(error, "strerror", None)
        raise InputError(cause or f"it cannot be read as {kind}: {error}") from None


def require_within(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise TooLargeError(f"it is past the limit of {limit:,} {unit}")
