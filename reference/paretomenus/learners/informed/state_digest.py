"""Whether two learners are in the same state, wherever they keep it.

`pickle` writes a function, a class or a module as its name alone. A learner's memory may lie in any
of them, so here they are written with their contents. The bytes are never read back.
"""

import marshal
import pickle
import random
import sys
from collections.abc import Mapping
from functools import cache, cached_property
from hashlib import sha256
from io import BytesIO
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

LIBRARIES = sys.stdlib_module_names - {"__main__"} | {"paretomenus", "numpy", "scipy", "numba"}
"""Their globals and classes hold no learner's memory, but for the two global generators."""


def state_digest(learner: object) -> object:
    """Learners with equal digests play alike. One that cannot be written equals no other."""
    try:
        generators = random.getstate(), np.random.get_state()  # noqa: NPY002
        _Writer(written := BytesIO()).dump((learner, generators))
    except Exception:  # Any object may refuse in its own way.
        return object()
    return sha256(written.getvalue()).digest()


class _Writer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Contents are given as the state of a name, so that they may refer to their owner."""
        if isinstance(value, FunctionType):
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            names = _names(value.__code__) if _is_foreign(value.__globals__["__name__"]) else []
            used = {name: value.__globals__.get(name) for name in names}
            own = cells, used, value.__defaults__, value.__kwdefaults__, vars(value)
            return str, (marshal.dumps(value.__code__, 2),), own
        if isinstance(value, type) and _is_foreign(value.__module__):
            return str, (value.__qualname__,), (value.__bases__, _members(vars(value)))
        if isinstance(value, ModuleType):
            return str, (value.__name__,), _is_foreign(value.__name__) and _members(vars(value))
        if isinstance(value, property):
            return str, (), (value.fget, value.fset)
        if isinstance(value, cached_property):
            return str, (), value.func
        if isinstance(value, staticmethod | classmethod):
            return str, (), value.__func__
        return NotImplemented


def _is_foreign(module: str) -> bool:
    return module.partition(".")[0] not in LIBRARIES


def _members(namespace: Mapping[str, object]) -> dict[str, object]:
    """All but Python's own records."""
    return {
        name: member
        for name, member in namespace.items()
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
    }


@cache
def _names(code: CodeType) -> list[str]:
    """The names that this code may look up, with those of the functions inside it."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return sorted(set(code.co_names).union(*map(_names, inner)))
