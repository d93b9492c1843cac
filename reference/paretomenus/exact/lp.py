"""Exact linear programs, written as they are on paper.

>>> program = LinearProgram()
>>> x, y = program.distribution(2)
>>> program.require(3 * x <= y)
>>> program.optimum(x).values([x, y])
(Fraction(1, 4), Fraction(3, 4))

Any coefficients give the right answer. Coefficients of like size give it fastest.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, compress
from math import lcm
from operator import attrgetter
from typing import Any, TypeAlias

import numpy as np

from paretomenus.exact.highs import float_program
from paretomenus.exact.linear import ZERO, Vector
from paretomenus.exact.simplex import Integers, Optimum, Problem, Scaled, compact, optimize
from paretomenus.support.budget import check_time, in_time
from paretomenus.support.errors import ParetoMenusError

Scalar: TypeAlias = Fraction | int
_UNIT = 1


class InfeasibleError(ParetoMenusError):
    """No point meets the constraints."""


@dataclass(slots=True, eq=False)
class Linear:
    """An affine expression: a coefficient for each variable's index, and a constant."""

    terms: dict[int, Scalar]
    constant: Scalar = 0

    def __add__(self, other: "Linear | Scalar") -> "Linear":
        return weighted_sum((1, 1), (self, other))

    __radd__ = __add__

    def __sub__(self, other: "Linear | Scalar") -> "Linear":
        return weighted_sum((1, -1), (self, other))

    def __rsub__(self, other: "Linear | Scalar") -> "Linear":
        return weighted_sum((-1, 1), (self, other))

    def __mul__(self, factor: Scalar) -> "Linear":
        return weighted_sum((factor,), (self,))

    __rmul__ = __mul__

    def __neg__(self) -> "Linear":
        return self * -1

    def __ge__(self, other: "Linear | Scalar") -> "Constraint":
        return Constraint(self - other)

    def __le__(self, other: "Linear | Scalar") -> "Constraint":
        return Constraint(self.__rsub__(other))

    def equals(self, other: "Linear | Scalar") -> "Constraint":
        return Constraint(self - other, is_equation=True)


@dataclass(slots=True, eq=False)
class _Variable(Linear):
    """One variable alone. A weighted sum of distinct ones takes no arithmetic."""

    index: int = 0


@dataclass(frozen=True, slots=True)
class Constraint:
    """expression ≥ 0, or expression = 0."""

    expression: Linear
    is_equation: bool = False


def weighted_sum(weights: Iterable[Scalar], expressions: Iterable[Linear | Scalar]) -> Linear:
    """Σ weight · expression, in linear time."""
    check_time()
    # NumPy's integers would overflow in the arithmetic to come.
    weights = weights.tolist() if isinstance(weights, np.ndarray) else list(weights)
    expressions = list(expressions)
    with suppress(AttributeError):
        pairs = zip(map(attrgetter("index"), expressions), weights, strict=True)
        if len(plain := dict(pairs)) == len(weights):
            return Linear(plain if all(weights) else dict(compress(plain.items(), weights)))
    terms: dict[int, Scalar] = {}
    constant: Scalar = 0
    for weight, expression in zip(weights, expressions, strict=True):
        if not weight:
            continue
        if not isinstance(expression, Linear):
            constant += weight * expression
            continue
        if expression.constant:
            constant += weight * expression.constant
        own = expression.terms
        if len(own) > 1 and not terms:  # Most of a long row is copied, or only changes its sign.
            terms = own.copy() if weight == 1 else {k: weight * c for k, c in own.items()}
            continue
        for index, coefficient in own.items():
            # Most coefficients are the integer 1, and multiplying Fractions is slow.
            term = weight if coefficient is _UNIT else weight * coefficient
            terms[index] = terms[index] + term if index in terms else term
    return Linear(terms, constant)


def summed(expressions: Iterable[Linear]) -> Linear:
    listed = list(expressions)
    return weighted_sum([1] * len(listed), listed)


class Solution:
    """An optimal vertex. Index it with a variable or an expression."""

    def __init__(self, values: Scaled, objective: Linear, prices: Scaled) -> None:
        self._numerators, self._unit, self._prices = (
            values.numerators.tolist(),
            values.denominator,
            prices,
        )
        self.objective = self[objective]

    @cached_property
    def multipliers(self) -> Vector:
        """One for each constraint, in order, and ≥ 0 for an inequality.

        They certify the optimum: objective + Σ multiplier · (greater side − lesser side) never
        exceeds it.
        """
        unit = self._prices.denominator
        return tuple(Fraction(price, unit) if price else ZERO for price in self._prices.numerators)

    def __getitem__(self, expression: Linear) -> Fraction:
        x = self._numerators
        terms = [weight * x[index] for index, weight in expression.terms.items() if x[index]]
        value = Fraction(sum(terms), self._unit) if terms else ZERO
        return value + expression.constant if expression.constant else value

    def values(self, expressions: Iterable[Linear]) -> Vector:
        return tuple(self[expression] for expression in expressions)


class LinearProgram:
    """Variables and constraints. One program can be solved for many objectives, and extended."""

    def __init__(self) -> None:
        self._free: list[bool] = []
        self._rows: list[_IntegerRow] = []
        self._is_equation: list[bool] = []

    def variables(self, count: int, free: bool = False) -> list[Linear]:
        """New variables: non-negative, unless `free`."""
        first = len(self._free)
        self._free += [free] * count
        return [_Variable({index: _UNIT}, 0, index) for index in range(first, first + count)]

    def distribution(self, count: int) -> list[Linear]:
        """New non-negative variables that sum to 1."""
        weights = self.variables(count)
        self.require(summed(weights).equals(1))
        return weights

    def require(self, *constraints: Constraint) -> None:
        for constraint in in_time(constraints):
            self._rows.append(_IntegerRow(constraint.expression))
            self._is_equation.append(constraint.is_equation)

    def maximize(self, *objectives: Linear) -> Solution | None:
        """Maximise the first objective, and break ties by the next. None if nothing is feasible."""
        problem = self._problem()
        objectives = objectives or (Linear({}),)
        optima: list[Optimum] = []
        for objective in objectives:
            optimum = optimize(problem, self._cost(objective))
            if optimum is None:
                return None
            optima.append(optimum)
            if optimum.is_unique:
                break
            # By complementary slackness, this leaves exactly the optimal face.
            problem.fixed |= optimum.reduced_costs.numerators != 0
        prices = self._prices(optima[0].reduced_costs, objectives[0])
        return Solution(optima[-1].values, objectives[0], prices)

    def optimum(self, *objectives: Linear) -> Solution:
        """`maximize`, for a program that must be feasible."""
        solution = self.maximize(*objectives)
        if solution is None:
            raise InfeasibleError("the linear program is infeasible")
        return solution

    def in_floats(self, objective: Linear) -> Any:
        """HiGHS, holding this program. Each row is minus an expression, scaled into [−1, 1]."""
        problem, count = self._problem(), len(self._free)
        sizes = np.array([max(map(abs, row.weights), default=0) or 1 for row in self._rows], object)
        highest = (problem.b / sizes).astype(float)
        return float_program(
            cost=np.array([objective.terms.get(index, 0) for index in range(count)], float),
            bounds=(np.where(self._free, -np.inf, 0), np.full(count, np.inf)),
            places=(problem.rows, problem.columns),
            entries=(problem.entries / sizes[problem.rows]).astype(float),
            row_bounds=(np.where(self._is_equation, highest, -np.inf), highest),
        )

    def _problem(self) -> Problem:
        rows = self._rows
        return Problem(
            rows=np.repeat(np.arange(len(rows), dtype=np.int32), [len(r.indices) for r in rows]),
            columns=np.fromiter(chain.from_iterable(row.indices for row in rows), np.int32),
            entries=-compact(list(chain.from_iterable(row.weights for row in rows))),
            b=np.array([row.constant for row in rows], object),
            free=np.array(self._free + [False] * len(rows), bool),
            fixed=np.array([False] * len(self._free) + self._is_equation, bool),
        )

    def _cost(self, objective: Linear) -> Integers:
        row = _IntegerRow(objective)
        cost = np.zeros(len(self._free) + len(self._rows), object)
        cost[row.indices] = row.weights
        return cost

    def _prices(self, reduced_costs: Scaled, objective: Linear) -> Scaled:
        scales = np.array([-row.scale for row in self._rows], object)
        return Scaled(
            reduced_costs.numerators[len(self._free) :] * scales,
            reduced_costs.denominator * _IntegerRow(objective).scale,
        )


class _IntegerRow:
    """An expression, multiplied by the `scale` that clears its denominators."""

    def __init__(self, expression: Linear) -> None:
        numbers: list[Any] = [*expression.terms.values(), expression.constant]
        self.indices, self.scale = list(expression.terms), 1
        if set(map(type, numbers)) != {int}:
            self.scale = lcm(*{number.denominator for number in numbers})
            numbers = [int(k.numerator) * (self.scale // int(k.denominator)) for k in numbers]
        *self.weights, self.constant = numbers
