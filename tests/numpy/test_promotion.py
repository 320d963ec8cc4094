"""Mixed types: the result's dtype, and exact comparison."""

import operator
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from oracle import assert_same, close_to, exact, operands, raw
from programs import python
from ufunc_table import UFUNCS

import double32_dtype as d32
from double32_dtype import double32
from double32_dtype._operations import OPERATIONS

WEAKER = [np.dtype(code) for code in "?" + np.typecodes["AllInteger"] + "ef"]
STRONGER = [np.dtype(code) for code in "dgDG"]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


@pytest.mark.parametrize("other", WEAKER + STRONGER)
def test_result_type(other):
    weaker = other in WEAKER
    want, x, y = double32 if weaker else other, raw([1, 2]), np.ones(2, other)
    assert np.result_type(double32, other) == np.promote_types(other, double32) == want
    for result in (x + y, y - x, x * y[0], y / x[0], x[0] * y[0], y[0] + x[0], np.append(x, y)):
        assert result.dtype == want
    assert np.can_cast(other, double32) == weaker
    assert np.can_cast(double32, other) != weaker
    if other.kind == "f":
        assert np.can_cast(other, double32, "same_kind")
        assert np.can_cast(double32, other, "same_kind")


@pytest.mark.parametrize("number", [True, 3, 2**100 + 1, 0.1, float("nan")])
def test_python_numbers_become_the_nearest_pair(number):
    x = operands(1, 50, -3, 3)
    assert np.result_type(x, number) == double32
    assert_same(x * number, x * double32(number))
    assert_same(number - x[0], double32(number) - x[0])


def test_complex_numbers_give_complex128():
    assert (raw([1]) * 1j).dtype == (raw([1]) * np.complex64(1)).dtype == np.complex128


def test_dtype_and_out_arguments():
    x, singles = raw([1, 2], 2.0**-40), np.float32([1, 2])
    assert np.add(x, x, dtype=np.float64).tolist() == [2 + 2.0**-39, 4 + 2.0**-39]
    assert_same(np.add(singles, 2.0**-40, dtype=double32), x)
    assert np.multiply(x, 2, out=np.empty(2)).tolist() == [2 + 2.0**-39, 4 + 2.0**-39]
    with pytest.raises(TypeError):
        np.add(x, x, out=np.empty(2, int))


def test_own_ufuncs_take_any_real_operands():
    assert_same(d32.fma(np.int8([2]), np.float32(3), 2.0**-40), raw([6], 2.0**-40))
    with pytest.raises(TypeError):
        d32.fma(1j, 1, 1)
    with pytest.raises(TypeError):
        d32.to_words("1")


@pytest.mark.parametrize("compare", COMPARISONS)
def test_pairs_compare_by_exact_value(compare):
    x = operands(2, 1500)
    y = np.where(np.arange(1500) % 3, close_to(3, x), x)
    want = list(map(compare, exact(x), exact(y)))
    assert compare(x, y).tolist() == want
    assert list(map(compare, x, y)) == want
    assert compare(raw([1], 0.0), raw([1], -0.0)) == compare(1, 1)


@pytest.mark.parametrize("compare", COMPARISONS)
@pytest.mark.parametrize("dtype", [np.float64, np.longdouble])
def test_comparison_with_wide_floats_is_exact(compare, dtype):
    x = operands(4, 1000)
    wide = x.astype(dtype)
    values = [Fraction(*v.as_integer_ratio()) for v in wide]
    assert compare(x, wide).tolist() == list(map(compare, exact(x), values))
    assert compare(wide, x).tolist() == list(map(compare, values, exact(x)))
    assert list(map(compare, x, wide)) == list(map(compare, exact(x), values))
    assert list(map(compare, wide, x)) == list(map(compare, values, exact(x)))
    ends = np.array([np.inf, -np.inf, np.nan, 0, -0.0], dtype)
    assert np.array_equal(compare(raw(ends)[:, None], ends), compare(ends[:, None], ends))


def test_a_python_float_is_rounded_to_a_pair_first():
    assert double32(0.1) == 0.1
    assert (double32([0.1]) == 0.1).all()
    assert double32(0.1) != np.float64(0.1)
    assert double32(np.float32(0.1)) != 0.1


def test_scalars_compare_exactly_with_exact_numbers():
    assert raw(1, 2.0**-100) > 1.0
    assert raw(1, -(2.0**-100)) < 1
    assert not raw(1) < Fraction(1, 10)
    assert double32(Fraction(1, 3)) != Fraction(1, 3)
    assert double32(3**60) != 3**60
    assert raw(2.0**100, 1) == 2**100 + 1
    assert raw(1) < 10**400 < raw(np.inf)
    assert Decimal("0.5") == raw(0.5) < Decimal("1e999999999")
    assert not raw(np.nan) <= Fraction(1)


def test_comparison_with_other_things():
    assert not (raw([1, 2]) == "x").any()
    assert raw(1) != "1"
    assert raw(1) != None  # noqa: E711
    with pytest.raises(TypeError):
        operator.lt(raw(1), None)


def test_import_changes_nothing_for_builtin_types():
    script = """
import itertools, warnings
import numpy as np
warnings.simplefilter("ignore")
{}
for ufunc in sorted({{u for u in vars(np).values() if isinstance(u, np.ufunc)}}, key=str):
    for codes in itertools.product("?bLefdFUO", repeat=ufunc.nin):
        for call in (ufunc, lambda first, *_: ufunc.reduce(first)):
            try:
                print(ufunc, codes, repr(call(*(np.ones(2, code) for code in codes))))
            except Exception as error:
                print(ufunc, codes, type(error))
"""
    assert python(script.format("import double32_dtype")).stdout == python(script.format("")).stdout


def test_dtype_argument_with_no_double32_operand():
    singles = np.float32([0.3, 0.7, 5])
    ufuncs = [u for u in UFUNCS if u in OPERATIONS and u.nin < 3 and u.nout == 1]
    ufuncs = [u for u in ufuncs if {*OPERATIONS[u].inputs, *OPERATIONS[u].outputs} == {"P"}]
    assert {np.sqrt, np.reciprocal, np.divide, np.hypot} < set(ufuncs)
    unary = [[singles], [singles.astype("f2")], [np.arange(3)], [3], [0.3], [singles > 1]]
    binary = [[singles, singles[::-1]], [singles, 0.1], [3, singles]]
    for ufunc in ufuncs:
        for inputs in unary if ufunc.nin == 1 else binary:
            with np.errstate(all="ignore"):
                assert_same(ufunc(*inputs, dtype=double32), ufunc(*map(double32, inputs)))


@pytest.mark.parametrize("unit", ["m8[s]", ">m8[25ns]"])
def test_durations_scale_as_by_float64(unit):
    durations = np.array([4, -(10**15), "NaT"], unit)[:, None]
    x = np.append(operands(1, 200, -9, 9), raw([1.5, 0, np.inf, np.nan]))
    for operation in (operator.mul, operator.truediv, operator.floordiv, lambda a, b: b * a):
        with np.errstate(all="ignore"):
            got, want = operation(durations, x), operation(durations, x.astype(float))
        assert (got.dtype, got.tobytes()) == (want.dtype, want.tobytes())
    assert (
        np.timedelta64(4, "s") * raw(1.5)
        == raw(1.5) * np.timedelta64(4, "s")
        == np.timedelta64(6, "s")
    )
