"""Numbers on their way in and out: none is changed, unless it is marked as rounded."""

from decimal import Decimal
from fractions import Fraction
from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np
import z3

from paretomenus.exact import smt
from paretomenus.exact.linear import dot, mean, primitive
from paretomenus.exact.numbers import as_fraction, as_matrix, as_vector
from paretomenus.exact.spelling import decimal_text, readable
from paretomenus.support.errors import InputError
from paretomenus_properties.harness import Draw, exact, generator, in_turn
from paretomenus_properties.oracles.refusals import refuses
from paretomenus_properties.strategies.awkward import HAIR, awkward_payoffs

LONG = 2**62 + 1
"""No float holds it, and no machine integer its square."""


def machine_fractions() -> list[Fraction]:
    """Fractions keep NumPy's integers, above the line, below it, or both."""
    kinds: tuple[Any, ...] = int, np.int64
    return [Fraction(above(-LONG), below(LONG + 2)) for above, below in product(kinds, repeat=2)]


@exact("lem-3.5", supporting=True)
def every_form_of_a_number_is_read_as_its_value_in_python_integers() -> None:
    digits, longs = "-1234567890.123456789012345678901234567891", (int, np.int64, np.uint64, str)
    decimals = 0.1, -1e-30, 1.5e22, 2.0**70, 0.1 + 0.2, 5e-324, -0.0, np.float64(1 / 3)
    texts = digits, "-0.050", "12.5e-3", "1.25e1", "1.5e-120", "1e+400", "-.5", " +2E3 ", "-6/4"
    forms: list[Any] = [
        *((each, Fraction(str(each))) for each in (*decimals, *texts)),
        *((Decimal(text), Fraction(text)) for text in texts if "/" not in text),
        *((kind("0.3"), Fraction(3, 10)) for kind in (np.float16, np.float32, np.longdouble)),
        *((kind(LONG), LONG) for kind in longs),
        # Python takes these to equal some of the floats above.
        *((each, each) for each in (2**70, Fraction(0.1))),
        (float(np.float32(0.3)), Fraction("0.30000001192092896")),
        *((each, Fraction(-LONG, LONG + 2)) for each in machine_fractions()),
        *[(np.int8(-128), -128), ("−1/3", Fraction(-1, 3)), (0, 0), (10**400 + 1, 10**400 + 1)],
    ]
    for form, value in in_turn(forms):
        for read in as_fraction(form), as_vector([0, form], "")[1], as_matrix([[form]], "")[0][0]:
            assert read == value and {*map(type, read.as_integer_ratio())} == {int}
    for bad in True, None, 1j, np.nan, np.inf, Decimal("NaN"), "", "1_0", "1,5", "1/0", "2x", "1 2":
        assert refuses(InputError, as_fraction, bad)


@exact("lem-3.5", supporting=True)
def a_table_keeps_each_entry_in_its_place_and_its_own_precision() -> None:
    columns = np.array([LONG, 3]), np.array([0.1, 0.7], np.float32)
    expected: Any = (LONG, Fraction(1, 10)), (3, Fraction(7, 10))
    named = {-k: SimpleNamespace(to_numpy=column.copy) for k, column in enumerate(columns)}
    frame: Any = SimpleNamespace(
        columns=list(named), items=named.items, to_numpy=lambda: np.column_stack(columns)
    )
    for table in frame, zip(*columns, strict=True), np.array(expected):
        assert as_matrix(table, "", (2, 2)) == expected
    for column, entries in zip(columns, zip(*expected, strict=True), strict=True):
        assert as_vector(column, "") == as_matrix(column[None], "")[0] == entries
    for row in "12", b"12", {2, 1}, {0: 5, 1: 7}, [1], [1, 2, 3], 1:
        assert refuses(InputError, as_matrix, [[1, 2], [1, 2], row], "")
    for shape in (2, 1), (1, 1), (2, 2):
        assert refuses(InputError, as_matrix, [[1, 2]], "", shape)


@exact("lem-3.5", supporting=True)
def sums_of_products_are_exact_whatever_integers_they_hold() -> None:
    third, plain = Fraction(1, 3), Fraction(-LONG, LONG + 2)
    for a, b in product(machine_fractions(), repeat=2):
        assert dot([third, a], [third, b]) == third**2 + plain**2
        assert primitive([a, third]) == [-3 * LONG, LONG + 2]
        assert mean([a, b, third]) == (2 * plain + third) / 3
    others: list[Any] = [LONG, LONG]
    assert dot(iter(others), iter(others)) == 2 * LONG**2
    assert dot(others, [third, HAIR]) == dot([third, HAIR], others) == LONG * (third + HAIR)


@exact("lem-3.5", share=0.02, supporting=True)
def a_number_is_shown_exactly_or_marked_and_reaches_the_solver_whole(draw: Draw) -> None:
    drawn = np.ravel(awkward_payoffs(generator(draw), (2, 2))).tolist()
    fixed = LONG, 10**40 + 1, 10**400, "-20011/3407", "0.6986069", "999999.96", "1e-7", "2/300003"
    for x in in_turn(map(Fraction, [*drawn, *fixed])):
        for text in readable(x), readable(x, shortened=True), decimal_text(x, 6):
            for part in text.replace("(", "").replace(")", "").split():
                error = abs(Fraction(part.lstrip("≈")) - x)
                assert (error > 0) == part.startswith("≈") and error <= abs(x) / 200_000
        solver, y = z3.SimpleSolver(), smt.reals("y", 2)
        solver.add(smt.linear_form([x, 0 * x], y) == smt.real(x * x))
        assert as_fraction(str(x)) == x and solver.check() == z3.sat
        assert smt.rational_values(solver.model(), y[:1]) == (x,)
