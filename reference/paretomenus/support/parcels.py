"""The user's objects on their way to another process, where they must act as they do here.

That process imports the user's modules for itself, so their locks, files and compiled code need not
travel. But a value may have been set since the import, or a file edited. So the process compares
digests, and asks for whatever differs. That is then sent by value, and put into its modules.
"""

import marshal
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib import import_module
from io import BytesIO
from random import Random
from threading import Lock, RLock
from types import CodeType, ModuleType
from typing import Any
from uuid import uuid4

import cloudpickle  # type: ignore[import-untyped, unused-ignore]
import numpy as np

from paretomenus.support.digests import Digests
from paretomenus.support.own_code import GLOBAL_GENERATORS, Address, Reader, is_users, value_at

LOCKS: dict[type, Callable[[], object]] = {type(Lock()): Lock, type(RLock()): RLock}
CACHE = type(cache(len))

_registry_lock = Lock()
_last_opened: dict[str, list[Any]] = {}
_patched: set[str] = set()
"""The modules that the last parcel may have changed."""


class StaleError(Exception):
    """The other process has something else at these addresses. Send a parcel that holds them."""

    def __init__(self, addresses: frozenset[Address]) -> None:
        super().__init__(addresses)
        self.addresses = addresses


class Parcel:
    """Some objects, and the values at the `stale` addresses. Both ends may raise PicklingError."""

    def __init__(self, objects: Sequence[object], stale: frozenset[Address] = frozenset()) -> None:
        self._key, self._path = uuid4().hex, list(sys.path)
        with _as_pickling_error():
            (digests := Digests(reader := Reader())).of(list(filter(callable, objects)))
            self.holds_a_generator = any(map(_is_own_generator, digests.seen))
            """Every process that opens it would then draw the same numbers."""
            self._modules, self._packages = list(reader.modules), reader.packages
            self._addresses = list(reader.reached)
            self._digests = self._digests_here()
            self._kept = [address for address in self._addresses if address not in stale]
            self._sent = stale
            sent = {address: value for address, value in reader.reached.items() if address in stale}
            with _by_value(reader.modules[module] for module, _ in sent):
                pickler = _Pickler(file := BytesIO(), self._held_by_both(), bool(sent))
                pickler.dump((list(objects), sent))
            self._content = np.frombuffer(file.getvalue(), np.uint8)
            """An array, because joblib then sends a large one only once."""

    def opened(self) -> list[Any]:
        """The objects. A process opens a parcel once, since running them may change its modules."""
        if self._key not in _last_opened:
            _last_opened.clear()
            while _patched:  # Their caches may hold answers that rest on what was sent.
                sys.modules.pop(_patched.pop(), None)
            with _as_pickling_error():
                _last_opened[self._key] = self._unpacked()
        return _last_opened[self._key]

    def _unpacked(self) -> list[Any]:
        sys.path += [entry for entry in self._path if entry not in sys.path]  # It may have grown.
        for name in self._modules:
            try:
                import_module(name)
            except (Exception, SystemExit):  # Then all that is used of it will be sent.
                sys.modules[name] = ModuleType(name)
        compared = zip(self._addresses, self._digests, self._digests_here(), strict=True)
        stale = frozenset(address for address, theirs, ours in compared if theirs != ours)
        if not stale <= self._sent:
            raise StaleError(stale | self._sent)
        held = self._held_by_both()

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, number: int) -> object:
                return held[number]

        objects, sent = Unpickler(BytesIO(self._content.data)).load()
        _patched.update(self._modules if sent else ())
        for (module, name), value in sent.items():
            if "." not in name:  # A member of a class comes with its class.
                setattr(sys.modules[module], name, value)
        return list(objects)

    def _digests_here(self) -> list[bytes]:
        return Digests(Reader(self._packages)).of_each(list(map(value_at, self._addresses)))

    def _held_by_both(self) -> list[object]:
        modules = [sys.modules[name] for name in self._modules]
        return [*GLOBAL_GENERATORS, *modules, *map(vars, modules), *map(value_at, self._kept)]


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: BytesIO, held: list[object], renews_locks: bool) -> None:
        super().__init__(file)
        self._renews_locks = renews_locks
        self._numbers = {id(value): number for number, value in enumerate(held)}
        # A function that is sent gets the globals of its module, and not a copy.
        self.globals_ref |= {id(scope): scope for scope in held if type(scope) is dict and scope}

    def persistent_id(self, value: object) -> int | None:
        return self._numbers.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # It keeps its file's name, for error messages.
            return marshal.loads, (marshal.dumps(value),)
        is_own = isinstance(value, ModuleType) and is_users(value.__name__)
        if is_own and sys.modules.get(value.__name__) is not value:  # Another has taken its name.
            members = {name: each for name, each in vars(value).items() if name != "__builtins__"}
            return ModuleType, (value.__name__,), members
        if isinstance(value, CACHE) and is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if self._renews_locks and type(value) in LOCKS:
            return LOCKS[type(value)], ()
        return super().reducer_override(value)


def _is_own_generator(value: object) -> bool:
    is_generator = isinstance(value, Random | np.random.Generator | np.random.RandomState)
    return is_generator and id(value) not in map(id, GLOBAL_GENERATORS)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)


@contextmanager
def _by_value(modules: Iterable[ModuleType]) -> Iterator[None]:
    """cloudpickle has one registry for the whole process, which is left as it was found."""
    with _registry_lock:
        before = cloudpickle.list_registry_pickle_by_value()
        added = {module for module in modules if module.__name__ not in before}
        try:
            for module in added:
                cloudpickle.register_pickle_by_value(module)
            yield
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)


@contextmanager
def _as_pickling_error() -> Iterator[None]:
    try:
        yield
    except StaleError:
        raise
    except Exception as error:  # Any object may refuse in its own way.
        raise pickle.PicklingError(str(error)) from None
