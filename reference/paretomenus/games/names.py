"""The names of actions, and how two lists of them are matched."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from reprlib import repr as abridged
from typing import Any, TypeAlias

from paretomenus.exact.numbers import as_fraction, is_data_frame
from paretomenus.support.errors import InputError

Names: TypeAlias = tuple[str, ...]


class Unnamed(Names):
    """The numbers that stand for actions which were given no names."""


def numbered(count: int, first: int = 0) -> Unnamed:
    return Unnamed(map(str, range(first, first + count)))


def labels_of(matrix: object) -> tuple[Names | None, Names | None]:
    """A DataFrame's labels. Those that pandas gives by default are no names."""
    if not is_data_frame(matrix):
        return None, None
    rows, columns = map(_axis_names, (getattr(matrix, "index", range(0)), matrix.columns))
    return rows or numbered(len(matrix.to_numpy())), columns


def _axis_names(axis: Any) -> Names:
    is_default = type(axis).__name__ == "RangeIndex" and list(axis) == list(range(len(axis)))
    return numbered(len(axis)) if is_default else tuple(map(str, axis))


def unwrapped(given: Any, place: str) -> Any:
    """A Series, or a DataFrame by rows, is a dictionary if it has labels, and otherwise a list."""
    if isinstance(given, set | frozenset):
        raise InputError(f"{place}: a set has no order; give a list, not {abridged(given)}")
    if not hasattr(given, "to_numpy"):
        return given
    entries = list(given.to_numpy())
    if is_data_frame(given):
        entries = [_keyed(given.columns, row, place) for row in entries]
    return _keyed(given.index, entries, place) if hasattr(given, "index") else entries


def _keyed(axis: Any, entries: Iterable[object], place: str) -> Any:
    if isinstance(names := _axis_names(axis), Unnamed):
        return list(entries)
    if len(set(names)) < len(names):
        raise InputError(f"{place}: a name appears twice in {abridged(names)}")
    return dict(zip(axis, entries, strict=True))


def in_order(given: Any, names: Names, place: str) -> Any:
    """Entries that come by name are listed in the order of these names. A list stays as it is."""
    if not isinstance(given := unwrapped(given, place), Mapping):
        return given
    entries = list(given.values())
    return [entries[k] for k in matching(tuple(map(str, given)), names, f"names in {place}")]


def names_learner_first(players: Names) -> bool:
    roles = [who.strip().casefold() for who in players]
    return roles in (["learner", "optimizer"], ["learner", "optimiser"])


def require_seated(players: Names, learner: str) -> None:
    """The second player is the learner by default, which must not go against their names."""
    if learner == "column" and names_learner_first(players):
        raise InputError(
            f"the learner is the second player, but the first is named {players[0]!r}; "
            'give --learner row (in Python, learner="row"), or list the optimizer first'
        )


def matching(names: Names, wanted: Names, kind: str) -> Sequence[int]:
    """Where each wanted action stands among `names`. Without names, the order is kept."""
    if names == wanted or isinstance(names, Unnamed):
        return range(len(names))
    for key in (str, _meaning):
        places = {key(name): place for place, name in enumerate(names)}
        if len(places) == len(names) and places.keys() == set(map(key, wanted)):
            order = [places[key(name)] for name in wanted]
            if order != sorted(order) and isinstance(wanted, Unnamed):
                cause = "and the game's have no names; name those too, or put these in order"
                raise InputError(f"its {kind} are {abridged(names)}, {cause}")
            return order
    if isinstance(wanted, Unnamed):
        return range(len(names))
    raise InputError(f"its {kind} are {abridged(names)}, but the game's are {abridged(wanted)}")


def _meaning(name: str) -> str | Fraction:
    """10 and 10.0 are one price, and High and high one action."""
    with suppress(InputError):
        return as_fraction(name)
    return name.casefold()
