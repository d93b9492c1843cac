"""Find a learner by name: `FILE.py:NAME`, `module:NAME`, or one of ours such as `Hedge`."""

import sys
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import cast

from paretomenus.blackbox.siblings import importing_from
from paretomenus.playing.setting import Factory
from paretomenus.support.errors import InputError
from paretomenus.support.own_code import is_library_file

_PACKAGE = Path(__file__).parents[1]


def load_learner(name: str) -> Factory:
    """The class or function of that name. Loading a file runs it, as importing does."""
    place, _, attribute = name.rpartition(":")
    if name.endswith(".py"):
        raise InputError(f"{name}: say which learner in it, as {name}:NAME")
    module = _module(place, Path.cwd()) if place else import_module("paretomenus.learners")
    try:
        factory = attrgetter(attribute)(module)
    except AttributeError:
        known = [key for key in dir(module) if hasattr(getattr(module, key), "observe")]
        hint = f"; it has {', '.join(known)}" if known else ""
        raise InputError(f"{module.__name__}: no learner is named {attribute!r}{hint}") from None
    if not callable(factory):
        raise InputError(f"{name}: expected a class or a function that builds a learner")
    return cast(Factory, factory)


@cache
def _module(place: str, folder: Path) -> ModuleType:
    is_file = place.endswith(".py")
    if is_file and not Path(place).is_file():
        raise InputError(f"{place}: no such file")
    home = Path(place).resolve().parent if is_file else folder
    try:
        with redirect_stdout(sys.stderr), importing_from(str(home)):
            return _run_file(place) if is_file else import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(f"{place}: loading it raised {describe(error)}") from None


def _run_file(path: str) -> ModuleType:
    spec = spec_from_file_location(path, path)
    assert spec and spec.loader
    module = sys.modules[path] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def describe(error: BaseException) -> str:
    """An exception, and the last line of the user's code that it passed through."""
    paths = [(Path(frame.filename), frame.lineno) for frame in extract_tb(error.__traceback__)]
    own = [
        f" ({path.name}, line {line})"
        for path, line in paths
        if _PACKAGE not in path.parents and not is_library_file(str(path)) and path.is_file()
    ]
    return f"{type(error).__name__}: {error}{own[-1] if own else ''}"
