"""The modules beside a learner's file, kept apart from others of the same name.

Python knows a module by its name alone, and two learners may each have their own `config.py`. So
each file is loaded as if it were the only one. Afterwards an import of that name could mean either
module, and is refused.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder
from os.path import realpath
from types import ModuleType

from paretomenus.support.own_code import is_library_file, is_users

_added: dict[str, list[str]] = {}
"""For each learner's folder, what loading from it has added to `sys.path`."""
_loading: list[str] = []


@contextmanager
def importing_from(folder: str) -> Iterator[None]:
    """Inside this block, this folder's modules come before any others of the user's."""
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder)
    loaded = _users_modules()
    others = [entry for key, entries in _added.items() if key != folder for entry in entries]
    for entry in others:
        with suppress(ValueError):
            del sys.path[-1 - sys.path[::-1].index(entry)]
    before = list(sys.path)
    own = _added.setdefault(folder, [])
    if folder not in own or folder not in sys.path:
        own.append(folder)
        sys.path.append(folder)
    aside = {
        name: sys.modules.pop(name)
        for name, top, place in loaded
        if place != _place(top, [folder])
        and (len(_places(top)) > 1 or place == _place(top, others) != _place(top, before))
    }
    _loading.append(folder)
    try:
        yield
    finally:
        _loading.pop()
        own += [entry for entry in sys.path if entry not in (*before, *own)]
        sys.path += others
        sys.modules.update(aside)
        for name, top, _ in _users_modules():
            if len(_places(top)) > 1:
                del sys.modules[name]


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None or len(places := _places(name)) < 2:
            return None
        if not _loading:
            raise ImportError(
                f"{name!r} could be {' or '.join(sorted(places))}; import it at the top of the "
                "learner's file, or rename one"
            )
        spec = PathFinder.find_spec(name, _loading[-1:])
        return spec if spec and spec.origin else None


def _users_modules() -> list[tuple[str, str, str | None]]:
    """Each one's name, the name of its top package, and where that lies."""
    tops = {name: name.partition(".")[0] for name in list(sys.modules) if not name.endswith(".py")}
    return [
        (name, top, _place_of(getattr(sys.modules.get(top), "__spec__", None)))
        for name, top in tops.items()
        if top != "__main__" and is_users(top)
    ]


def _places(name: str) -> set[str]:
    """All that an import of this name could mean. A library always comes first."""
    added = [[entry] for entries in _added.values() for entry in entries]
    specs = [spec for path in (*added, None) if (spec := PathFinder.find_spec(name, path))]
    if not specs or is_library_file(_place_of(specs[-1]) or ""):
        return set()
    files = [spec for spec in specs if spec.origin]  # A bare folder gives way to any of these.
    return set(filter(None, map(_place_of, files or specs)))


def _place(name: str, path: list[str]) -> str | None:
    return _place_of(PathFinder.find_spec(name, path))


def _place_of(spec: ModuleSpec | None) -> str | None:
    found = spec and (spec.origin or next(iter(spec.submodule_search_locations or ()), None))
    return realpath(found) if found else None
