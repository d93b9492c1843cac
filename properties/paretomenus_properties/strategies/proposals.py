"""Floating-point solvers that propose badly. An exact answer may not depend on them."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any
from unittest.mock import patch

from highspy import Highs, ObjSense

PROPOSERS = "sound", "idle", "contrary"
_run, _solution = Highs.run, Highs.getSolution


def _minimise(highs: Any) -> None:
    highs.changeObjectiveSense(ObjSense.kMinimize)
    _run(highs)


def _with_negative_prices(highs: Any) -> Any:
    solution = _solution(highs)
    solution.row_dual = [-1.0] * highs.getNumRow()
    return solution


def proposing(kind: str) -> AbstractContextManager[object]:
    """HiGHS runs as it is, or does nothing, or seeks the worst point and misstates its prices."""
    if kind == "contrary":
        return patch.multiple(Highs, run=_minimise, getSolution=_with_negative_prices)
    return patch.object(Highs, "run", lambda _: None) if kind == "idle" else nullcontext()
