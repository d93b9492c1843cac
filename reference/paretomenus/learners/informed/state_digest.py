"""Whether two learners are in the same state, wherever they keep it.

A learner's memory may lie in a function, a class or a module of the user's, so these are written
with their contents. Unlike the digest of a question, this one tells a shared list from two equal
lists, and passes over nothing that it cannot write. The bytes are never read back.
"""

import pickle
import random
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from typing import Any

import numpy as np

from paretomenus.support.own_code import Reader


@dataclass(frozen=True, eq=False)
class Unwritten:
    """A state that cannot be written equals no other."""

    cause: str


def state_digest(learner: object) -> bytes | Unwritten:
    """Learners with equal digests play alike.

    A library's globals and classes hold no learner's memory, but for the two global generators.
    """
    try:
        generators = random.getstate(), np.random.get_state()  # noqa: NPY002
        _Writer(written := BytesIO()).dump((learner, generators))
    except Exception as error:  # Any object may refuse in its own way.
        return Unwritten(str(error))
    return sha256(written.getvalue()).digest()


class _Writer(pickle.Pickler):
    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self._reader = Reader()

    def reducer_override(self, value: Any) -> Any:
        """Contents are given as the state of a blank, so that they may refer to their owner."""
        parts = None if value is str else self._reader.parts(value)
        return NotImplemented if parts is None else (str, (), parts)
