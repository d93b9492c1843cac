"""Compile plain array functions with numba, and keep the result on disk where that is possible.

Rules are composed by closure, never passed as arguments: numba caches the former, not the latter.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast
from zlib import crc32

from numba import njit, types
from numba.core.caching import FunctionCache
from numba.core.typing.templates import infer_global

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
# A call on small slices is costly, so the parts of a loop are inlined.
_PART_OPTIONS: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
_compilable: dict[Callable[..., Any], tuple[set[str], object]] = {}
"""Each function's liberties with floats, and the one compiled part that all its callers share."""


def compilable(function: Function) -> Function:
    """Leave a function as it is, and let compiled code call it.

    Its arithmetic may be reordered, so that it vectorises. NaN and infinity keep their meaning.
    """
    return _register(function, {"reassoc", "contract"})


def compilable_in_order(function: Function) -> Function:
    """The same, where another order of products and quotients could underflow."""
    return _register(function, {"contract"})


def _register(function: Function, fastmath: set[str]) -> Function:
    if function not in _compilable:
        part = njit(fastmath=fastmath, **_PART_OPTIONS)(function)
        _compilable[function] = fastmath, part
        infer_global(function, types.Dispatcher(part))  # type: ignore[no-untyped-call]
    return function


def is_compilable(function: Callable[..., Any]) -> bool:
    return function in _compilable


def composed(function: Function, *parts: Callable[..., Any]) -> Function:
    """A closure over `parts`, which is compilable when they all are."""
    return compilable(function) if all(map(is_compilable, parts)) else function


def compiled(function: Function) -> Function:
    """The machine code of a compilable function. Any other function comes back as it is."""
    return cast(Function, _machine_code(function)) if function in _compilable else function


@cache
def _machine_code(function: FunctionType) -> Callable[..., Any]:
    # numba names a cache file after the function, and watches the function's own source only.
    # The name therefore takes in everything that it calls.
    sources = {part.__qualname__: Path(inspect.getfile(part)) for part in _call_tree(function)}
    digest = crc32(b"".join(name.encode() + path.read_bytes() for name, path in sources.items()))
    twin = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    twin.__qualname__ = f"{function.__name__}_{digest:08x}"
    fastmath, _ = _compilable[function]
    dispatcher = njit(fastmath=fastmath, **_OPTIONS)(twin)
    with suppress(RuntimeError):  # No folder can be written, so each process compiles afresh.
        dispatcher._cache = _OptionalCache(twin)  # type: ignore[no-untyped-call]
    return cast(Callable[..., Any], dispatcher)


class _OptionalCache(FunctionCache):
    """With `cache=True`, a full disk would raise from inside the compiled function's first call."""

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def _call_tree(function: FunctionType) -> Iterator[FunctionType]:
    yield function
    names = inspect.getclosurevars(function)
    for _, value in sorted({**names.nonlocals, **names.globals}.items()):
        if isinstance(value, FunctionType) and value in _compilable:
            yield from _call_tree(value)
