"""Which code is the user's own, and what that code is made of.

`pickle` writes a function, a class or a module as its name alone. That will do for a library. The
user's own may have been edited or tuned since it was imported, or may hold a learner's memory.
"""

import random
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dis import get_instructions
from functools import cache, cached_property, lru_cache, partial
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import resolve_name
from logging import Logger
from operator import attrgetter
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, TypeAlias, TypeVar

import numpy as np

Address: TypeAlias = tuple[str, str]
"""The name of a module, and a name in it."""

PROJECT = "paretomenus", "paretomenus_properties"
BOOKKEEPING = {
    *("__dict__", "__weakref__", "__module__", "__firstlineno__", "__annotate_func__"),
    *("__slotnames__", "_abc_impl", "__builtins__", "__cached__", "__file__", "__loader__"),
    *("__path__", "__spec__", "__warningregistry__"),
}
"""What Python keeps in a class or a module for itself."""
GLOBAL_GENERATORS = tuple(map(attrgetter("random.__self__"), (random, np.random)))
"""Each process has its own. `from random import choice` names a method of the first."""


@cache
def is_library_file(file: str) -> bool:
    """Whether it is installed or compiled. An editable install is the user's own."""
    return (
        not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
        or Path(file).is_relative_to(sysconfig.get_path("stdlib"))
        or file.endswith(tuple(EXTENSION_SUFFIXES))
    )


def is_users(module: str) -> bool:
    """Whether the module of this name is neither a library's nor this project's."""
    if module in sys.builtin_module_names or module.partition(".")[0] in PROJECT:
        return False
    names = getattr(sys.modules.get(module), "__dict__", {})
    file = names.get("__file__") or next(iter(names.get("__path__") or ()), None)
    if file and module != "__main__":
        return not is_library_file(str(file))
    return "." not in module or is_users(module.rpartition(".")[0])


def value_at(address: Address) -> object:
    """What stands there in this process, or `NotImplemented`."""
    try:
        return attrgetter(address[1])(sys.modules[address[0]])
    except Exception:  # A module may compute its attributes.
        return NotImplemented


class Reader:
    """It takes code apart, and notes what that code needs of the user's modules."""

    def __init__(self, packages: Iterable[str] = (), *, follows_imports: bool = True) -> None:
        self.packages = set(packages)
        """A package that defines a learner counts as the user's, even if it is installed."""
        self.modules: dict[str, ModuleType] = {}
        self.reached: dict[Address, object] = {}
        self._follows_imports = follows_imports
        """Whether to read a module that a function imports as it runs, if that is loaded."""

    def parts(self, value: object) -> list[object] | None:
        """All that decides what a piece of code does, or None if this is data."""
        match value:
            case CodeType():
                arguments = value.co_argcount, value.co_kwonlyargcount, value.co_flags
                names = value.co_names, value.co_varnames, value.co_freevars
                return [value.co_code, value.co_exceptiontable, value.co_consts, names, arguments]
            case FunctionType():
                return self._function_parts(value)
            case type():
                return self._class_parts(value)
            case ModuleType() if self._owns(value.__name__):
                return [value.__name__, *self._members(vars(value))]
            case ModuleType() | TypeVar():
                return [value.__name__]
        if (held := _held_by(value)) is not None:
            return held
        wrapped = getattr(value, "__dict__", {}).get("__wrapped__")
        if wrapped is None or isinstance(value, partial) or self._owns(type(value).__module__):
            return None
        return [wrapped]  # A cache or a compiler around a function changes no answer.

    def _owns(self, module: object) -> bool:
        return str(module).partition(".")[0] in self.packages or is_users(str(module))

    def _class_parts(self, kind: type) -> list[object]:
        package = str(kind.__module__).partition(".")[0]
        is_learner = hasattr(kind, "observe") and any(hasattr(kind, m) for m in ("strategy", "act"))
        if is_learner and package != PROJECT[0] and not self._owns(kind.__module__):
            self.packages.add(package)
        if not self._owns(kind.__module__):
            return [kind.__module__, kind.__qualname__]
        self._note((kind.__module__, kind.__qualname__), kind)
        members = [item for item in vars(kind).items() if item[0] not in BOOKKEEPING]
        return [kind.__qualname__, type(kind), kind.__bases__, *members]

    def _function_parts(self, function: FunctionType) -> list[object]:
        """Even a library's function may wrap one of the user's, in its closure."""
        address = function.__module__, function.__qualname__
        if self._owns(function.__module__):
            self._note(address, function)
        elif value_at(address) is function:
            return [address]
        parts: list[object] = [function.__name__, function.__code__, vars(function)]
        parts += function.__defaults__, function.__kwdefaults__
        for cell in function.__closure__ or ():
            try:
                parts.append(cell.cell_contents)
            except ValueError:  # The variable has no value yet.
                parts.append(None)
        if self._owns(function.__globals__.get("__name__")):
            parts += self._used(function.__code__, function.__globals__)
        return parts

    def _used(self, code: CodeType, scope: Mapping[str, Any]) -> Iterator[object]:
        """Of a module, `config.rate` uses one value. Any other mention may use them all."""
        chains, imports = _mentions(code)
        for chain in chains:
            names = scope
            if chain[0] in ("globals", "eval", "exec"):
                yield from self._members(scope)
            for name, following in zip(chain, (*chain[1:], None), strict=True):
                if name not in names:
                    break
                self._note((names.get("__name__", ""), name), value := names[name])
                is_own = isinstance(value, ModuleType) and self._owns(value.__name__)
                if not (is_own and following in vars(value)):
                    yield from (chain, value)
                    break
                names = vars(value)
        for name in imports if self._follows_imports else ():
            with suppress(ImportError, KeyError):
                module = sys.modules[resolve_name(name, scope.get("__package__"))]
                if self._owns(module.__name__):
                    yield module

    def _members(self, scope: Mapping[str, Any]) -> Iterator[object]:
        for name in sorted(scope.keys() - BOOKKEEPING):
            self._note((scope.get("__name__", ""), name), scope[name])
            yield from (name, scope[name])

    def _note(self, address: Address, value: object) -> None:
        """No other process can import the main program."""
        if address[0] != "__main__" and value_at(address) is value is not NotImplemented:
            self.modules[address[0]], self.reached[address] = sys.modules[address[0]], value


def _held_by(value: object) -> list[object] | None:
    """The contents of Python's own holders, which `pickle` refuses or writes by name."""
    match value:
        case MethodType():
            return [value.__func__, value.__self__]
        case staticmethod() | classmethod():
            return [type(value), value.__func__]
        case property():
            return [type(value), value.fget, value.fset, value.fdel]
        case cached_property():
            return [type(value), value.func]
        case MappingProxyType():
            return list(value.items())
        case Logger():
            return ["a logger"]
    return [type(value)] if id(value) in map(id, GLOBAL_GENERATORS) else None


@lru_cache(maxsize=4096)
def _mentions(code: CodeType) -> tuple[list[tuple[str, ...]], list[str]]:
    """The global names that it reads, each with the attributes that follow; and its imports."""
    steps = [step for step in get_instructions(code) if step.opname != "EXTENDED_ARG"]
    chains, imports, is_open = list[tuple[str, ...]](), list[str](), False
    for number, step in enumerate(steps):
        if is_open and step.opname in ("LOAD_ATTR", "LOAD_METHOD") and not step.is_jump_target:
            chains[-1] += (step.argval,)
        elif is_open := step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            chains.append((step.argval,))
        elif step.opname == "IMPORT_NAME":
            imports.append("." * steps[number - 2].argval + step.argval)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            chains += _mentions(inner)[0]
            imports += _mentions(inner)[1]
    return sorted(set(chains)), imports
