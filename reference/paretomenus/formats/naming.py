"""Say where an error arose."""

from collections.abc import Iterator
from contextlib import contextmanager

from paretomenus.support.errors import InputError


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the place, such as a file's name, before any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
