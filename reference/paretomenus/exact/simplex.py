"""The simplex method on integers: floats propose a basis, and exact arithmetic decides.

A problem is "maximise c·x subject to Ax + s = b". The unknowns are x followed by the slacks s, and
each is non-negative, free, or fixed at 0. HiGHS only chooses where the exact pivoting starts, so
its tolerances can cost time but cannot change an answer.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import inf
from typing import Any, TypeAlias

import numpy as np
from flint import fmpz_mat
from numpy.typing import NDArray

from paretomenus.exact.highs import finishes_within, float_program, run_in_time
from paretomenus.support.budget import check_time, time_left
from paretomenus.support.errors import ParetoMenusError

Integers: TypeAlias = NDArray[Any]
"""An object array of Python integers, which cannot overflow."""
Mask: TypeAlias = NDArray[np.bool_]

REFINEMENTS = 4
USUAL_PIVOTS = 0.35
"""For each unknown. Most programs take far fewer, and later pivots cost more and more."""
INTERIOR_WIDTHS = range(600, 10_001)
"""With fewer unknowns HiGHS is soon done anyway. With more, a dense factor needs gigabytes."""
PRICE_PRECISION = 2**40
BRIEF_SOLVE = 4 * 10**8
"""FLINT solves a system in well under a second if its size cubed, times its bits, is below this."""
LONG_DIVISION_FROM = 600
"""FLINT is as fast on smaller systems."""
FAR = 10**6
"""In floats no bound is much further off than this, even once a violation is magnified."""


class UnboundedError(ParetoMenusError):
    """The objective has no maximum."""


def compact(integers: Sequence[Any] | Integers, bits: int = 62) -> Integers:
    """As machine integers if each has at most this many bits, and else as Python's.

    The same code then runs on both. Its caller says how many bits leave its arithmetic exact.
    """
    with suppress(OverflowError):
        machine = np.asarray(integers, np.int64)
        if not machine.size or -(2**bits) < machine.min() <= machine.max() < 2**bits:
            return machine
    return np.asarray(integers, object)


@dataclass
class Problem:
    """A is given by its non-zero `entries`, row by row, with their `rows` and `columns`."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    entries: Integers
    """These may be `compact`."""
    b: Integers
    free: Mask
    fixed: Mask

    @property
    def width(self) -> int:
        """The number of unknowns that are not slacks."""
        return len(self.free) - len(self.b)


@dataclass(frozen=True)
class Scaled:
    """A rational vector over one positive denominator."""

    numerators: Integers
    denominator: int


@dataclass(frozen=True)
class Optimum:
    values: Scaled
    reduced_costs: Scaled
    is_unique: bool
    """True when every other unknown has a cost, so that no tie is left to break."""


def optimize(problem: Problem, cost: Integers) -> Optimum | None:
    """An optimal vertex, or None if nothing is feasible. `cost` covers the slacks too."""
    floats = _Floats(problem, cost)
    highs = floats.solver()
    try:
        if _stalls(highs, problem) and (optimum := _from_centre(floats, cost)):
            return optimum
        return _pivot_from(*_proposal(highs, floats), cost)
    except ZeroDivisionError:  # The proposed basis is singular in exact arithmetic.
        basis = _Basis(problem, _slack_basis(problem))
        return _pivot_from(basis, basis.solve(problem.b), cost)


def _slack_basis(problem: Problem) -> Mask:
    return np.arange(len(problem.free)) >= problem.width


class _Floats:
    """A problem in floats, with the cost and each row scaled to size 1."""

    def __init__(self, problem: Problem, cost: Integers) -> None:
        largest = np.ones(len(problem.b), problem.entries.dtype)
        np.maximum.at(largest, problem.rows, abs(problem.entries))
        self.scales = np.maximum(abs(problem.b) // FAR, largest)
        self.cost_scale = abs(cost).max() or 1
        self.problem, self.b = problem, (problem.b / self.scales).astype(float)
        self.cost = (cost[: problem.width] / self.cost_scale).astype(float)
        self.entries = (problem.entries / compact(self.scales)[problem.rows]).astype(float)

    def solver(self) -> Any:
        problem, width = self.problem, self.problem.width
        return float_program(
            cost=self.cost,
            bounds=(
                np.where(problem.free[:width], -np.inf, 0.0),
                np.where(problem.fixed[:width], 0.0, np.inf),
            ),
            places=(problem.rows, problem.columns),
            entries=self.entries,
            row_bounds=(np.where(problem.fixed[width:], self.b, -np.inf), self.b),
        )


def _stalls(highs: Any, problem: Problem) -> bool:
    """Whether the problem suits the interior-point method, and takes unusually many pivots."""
    if problem.free.any() or problem.fixed.any() or problem.width not in INTERIOR_WIDTHS:
        return False
    return not finishes_within(highs, int(USUAL_PIVOTS * problem.width))


def _from_centre(floats: _Floats, cost: Integers) -> Optimum | None:
    """The optimum at the interior-point method's vertex. None if that cannot be shown to be one.

    More rows may be tight there than a basis holds. They keep their proposed prices, and the basis
    finds the other prices exactly. The vertex is optimal if no unknown then has a gain.
    """
    from paretomenus.exact.interior import centre  # It loads SciPy.

    problem, width = floats.problem, floats.problem.width
    found = centre(floats.cost, (problem.rows, problem.columns), floats.entries, floats.b)
    if found is None:
        return None
    basis = _Basis(problem, found.basic)
    values = basis.solve(problem.b)
    if _violation(problem, values.numerators).any():
        return None
    unit = PRICE_PRECISION * floats.scales.max()
    prices = np.array([round(price * PRICE_PRECISION) for price in found.prices.tolist()], object)
    charges = np.zeros(len(cost), object)
    charges[width:] = prices * floats.cost_scale * floats.scales.max() // floats.scales
    charges[values.numerators != 0] = 0
    reduced = basis.reduced_costs(cost * unit + charges)
    gains = reduced.numerators - charges * reduced.denominator
    if (gains > 0).any():
        return None
    is_unique = bool((found.basic | (gains != 0)).all())
    return Optimum(values, Scaled(gains, reduced.denominator * unit), is_unique)


def _proposal(highs: Any, floats: _Floats) -> tuple["_Basis", Scaled]:
    """Ask HiGHS for a basis. If its exact vertex breaks a bound, retry with the error magnified."""
    problem, width, scales = floats.problem, floats.problem.width, floats.scales
    for _ in range(1 + REFINEMENTS):
        basis = _Basis(problem, _optimal_basis(highs, problem))
        values = basis.solve(problem.b)
        x = values.numerators
        missed = _violation(problem, x) != 0
        if not missed.any() or highs.getModelStatus().name != "kOptimal":
            break
        x = np.concatenate([x[:width], x[width:] * Fraction(1) / scales])
        miss = abs(x[missed]).max() or 1
        room = (np.clip(x, -FAR * miss, FAR * miss) / miss).astype(float)
        _recentre(highs, problem, room)
    return basis, values


def _recentre(highs: Any, problem: Problem, room: NDArray[np.float64]) -> None:
    """Move the origin to the current vertex. `room` is how far each unknown lies above 0 there."""
    width = problem.width
    lower = np.where(problem.free, -np.inf, -room)
    upper = np.where(problem.fixed, -room, np.inf)
    highs.changeColsBounds(width, np.arange(width), lower[:width], upper[:width])
    for row, (low, high) in enumerate(zip(lower[width:], upper[width:], strict=True)):
        highs.changeRowBounds(row, -high, -low)


def _violation(problem: Problem, x: Integers) -> NDArray[np.int64]:
    """1 for an unknown below its bound, and −1 for one above it."""
    return np.asarray((~problem.free & (x < 0)).astype(int) - (problem.fixed & (x > 0)))


def _optimal_basis(highs: Any, problem: Problem) -> Mask:
    width, height = problem.width, len(problem.b)
    run_in_time(highs)
    if not highs.getBasis().valid or not highs.getNumNz():
        return _slack_basis(problem)
    _, unknowns = highs.getBasicVariables()  # HiGHS numbers the slack of row r as −1 − r.
    basic = np.zeros(width + height, bool)
    basic[np.where(unknowns < 0, width - 1 - unknowns, unknowns)] = True
    return basic if basic.sum() == height else _slack_basis(problem)


def _pivot_from(basis: "_Basis", values: Scaled, cost: Integers) -> Optimum | None:
    """While a bound is broken, reduce the total violation; after that, raise the objective."""
    problem, basic = basis.problem, basis.basic
    free, fixed = problem.free, problem.fixed
    stalled = False
    while True:
        x = values.numerators
        violation = _violation(problem, x)
        reduced = basis.reduced_costs(violation.astype(object) if violation.any() else cost)
        gains = reduced.numerators
        improving = np.flatnonzero(~fixed & ((gains > 0) | (free & (gains < 0))))
        if not len(improving):
            is_unique = bool((basic | fixed | (gains != 0)).all())
            return None if violation.any() else Optimum(values, reduced, is_unique)

        # Bland's rule on a degenerate vertex, where it prevents cycling; elsewhere Dantzig's.
        entering = improving[0 if stalled else np.argmax(abs(gains[improving]))]
        rates = basis.solve(_column(problem, entering)).numerators
        rates = -rates if gains[entering] > 0 else rates
        falls_to_zero = (rates < 0) & (x >= 0)
        rises_to_zero = (rates > 0) & ((x < 0) | (fixed & (x == 0)))
        blocking = np.flatnonzero(~free & (falls_to_zero | rises_to_zero))
        if not len(blocking):
            raise UnboundedError("the linear program is unbounded")
        leaving = min(blocking, key=lambda k: Fraction(-x.item(k), rates.item(k)))
        stalled = x[leaving] == 0
        basic[entering], basic[leaving] = True, False
        basis = _Basis(problem, basic)
        values = basis.solve(problem.b)


def _column(problem: Problem, unknown: int) -> Integers:
    column = np.zeros(len(problem.b), object)
    if unknown >= problem.width:
        column[unknown - problem.width] = 1
    else:
        inside = problem.columns == unknown
        column[problem.rows[inside]] = problem.entries[inside]
    return column


class _Basis:
    """Solves with a basis through its square core: the basic columns of A, on the tight rows."""

    def __init__(self, problem: Problem, basic: Mask) -> None:
        self.problem, self.basic = problem, basic
        self.used, self.tight = basic[: problem.width], ~basic[problem.width :]
        rows, columns = problem.rows, problem.columns
        inside = self.tight[rows] & self.used[columns]
        self.rows = (self.tight.cumsum()[rows[inside]] - 1).tolist()
        self.columns = (self.used.cumsum()[columns[inside]] - 1).tolist()
        self.entries = problem.entries[inside].tolist()

    def solve(self, b: Integers) -> Scaled:
        """The solution of Ax + s = b that is 0 outside the basis."""
        problem = self.problem
        solution = _solve(self.rows, self.columns, self.entries, b[self.tight])
        x = np.zeros(problem.width, object)
        x[self.used] = solution.numerators
        slacks = _minus_product(b * solution.denominator, problem, x, transposed=False)
        return Scaled(np.concatenate([x, slacks]), solution.denominator)

    def reduced_costs(self, cost: Integers) -> Scaled:
        """What raising each unknown would gain; 0 inside the basis."""
        problem = self.problem
        direct, of_slacks = cost[: problem.width], cost[problem.width :]
        direct = _minus_product(direct, problem, of_slacks, transposed=True)
        solution = _solve(self.columns, self.rows, self.entries, direct[self.used])
        prices = np.zeros(len(problem.b), object)
        prices[self.tight] = solution.numerators
        reduced = _minus_product(direct * solution.denominator, problem, prices, transposed=True)
        return Scaled(np.concatenate([reduced, -prices]), solution.denominator)


def _solve(rows: list[int], columns: list[int], entries: list[int], b: Integers) -> Scaled:
    """A square system, by its non-zero entries. FLINT heeds no clock, so a long one runs apart."""
    check_time()
    if len(b) >= LONG_DIVISION_FROM and entries:
        from paretomenus.exact.long_division import divide  # It loads SciPy.

        if found := divide(rows, columns, entries, b.tolist()):
            return Scaled(np.array(found[0], object), found[1])
    work = partial(_solve_by_flint, rows, columns, entries, b)
    if (
        time_left() < inf
        and len(b) ** 3 * max(map(abs, entries), default=0).bit_length() > BRIEF_SOLVE
    ):  # pragma: no cover (the same work, in a process that can be stopped)
        from paretomenus.support.own_process import in_own_process

        return in_own_process(work)
    return work()


def _solve_by_flint(rows: list[int], columns: list[int], entries: list[int], b: Integers) -> Scaled:
    matrix = fmpz_mat(len(b), len(b))
    for row, column, entry in zip(rows, columns, entries, strict=True):
        matrix[row, column] = entry
    solution: Any = matrix.solve(fmpz_mat(len(b), 1, b.tolist()))
    numerators, denominator = solution.numer_denom()
    return Scaled(np.array(list(map(int, numerators.entries())), object), int(denominator))


def _minus_product(start: Integers, problem: Problem, x: Integers, transposed: bool) -> Integers:
    """start − Ax, or start − Aᵀx."""
    to, source = (problem.columns, problem.rows) if transposed else (problem.rows, problem.columns)
    matters = (x != 0)[source]
    result = start.copy()
    np.subtract.at(result, to[matters], problem.entries[matters] * x[source[matters]])
    return result
