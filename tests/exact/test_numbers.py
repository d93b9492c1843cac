from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import paretomenus as pm
from paretomenus.exact.linear import dot
from paretomenus.exact.numbers import as_fraction
from paretomenus.exact.spelling import readable


@pytest.mark.parametrize(
    "tenth", [0.1, np.float32(0.1), np.float64(0.1), Decimal("0.1"), "1/10", " 1e-1 "]
)
def test_a_float_means_its_shortest_decimal(tenth):
    assert as_fraction(tenth) == Fraction(1, 10)


def test_numpy_integers_do_not_overflow():
    assert as_fraction(np.int64(2**62)) * 4 == as_fraction(Fraction(np.int64(2**62))) * 4 == 2**64
    small = Fraction(1, np.int64(2**40))
    assert as_fraction(small) ** 2 == dot([small], [small]) == Fraction(1, 2**80)


@pytest.mark.parametrize("dtype", [np.int8, np.uint64, np.float16, np.longdouble, object])
def test_arrays_of_any_number_type_make_a_game(dtype):
    assert pm.Game(np.array([[1, 0]], dtype)) == pm.Game([[1, 0]])


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, float("nan")]], "row 1, entry 2: 'nan' is not a finite number"),
        ([[1, 2], [3]], "row 2: 1 entries, but row 1 has 2"),
        ([["1e999999999"]], "exponent past the limit"),
        ([[".-5"]], "not a finite number"),
        ([["-."]], "not a finite number"),
        ([["1" * 4001]], "longer than the limit"),
        ([["1/0"]], "divides by zero"),
        ([[1j]], "not a number"),
        ([[True]], "not a number"),
        ([1, 2], "expected a list of numbers"),
        ([], "expected a list of rows"),
    ],
)
def test_bad_matrices_name_the_place(matrix, message):
    with pytest.raises(pm.InputError, match=message):
        pm.Game(matrix)


@pytest.mark.parametrize(
    ("number", "in_full", "shortened"),
    [
        ("-115/29", "-115/29", "-115/29"),
        ("123456789", "123456789", "123456789"),
        ("0.6986069", "0.6986069", "0.6986069"),
        ("-20011/3407", "-20011/3407 (≈-5.8735)", "≈-5.8735"),
        (f"{10**40 + 1}/{3 * 10**40}", "≈0.333333", "≈0.333333"),
        ("1e400", "1e400", "1e400"),
    ],
)
def test_a_long_fraction_is_shown_with_its_decimal(number, in_full, shortened):
    assert readable(as_fraction(number)) == in_full
    assert readable(as_fraction(number), shortened=True) == shortened
