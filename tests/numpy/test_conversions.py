"""Into and out of the dtype: each conversion rounds once."""

import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import (
    EDGE,
    FLT_MAX,
    LARGEST,
    SPECIAL_WORDS,
    assert_same,
    exact,
    nearest,
    operands,
    raw,
    round_to,
    with_exceptions,
    words,
)

from double32_dtype import double32

INTEGERS = [np.dtype(code).type for code in np.typecodes["AllInteger"]]
FLOATS = [np.float16, np.float32, np.float64, np.longdouble]
COMPLEXES = [np.complex64, np.complex128, np.clongdouble]


def ratio(v):
    return Fraction(*v.as_integer_ratio())


def nearest_array(values):
    return np.array([nearest(v) for v in values])


@pytest.mark.parametrize("dtype", [np.float64, np.longdouble])
def test_wide_floats_give_the_nearest_pair(dtype):
    rng = np.random.default_rng(1)
    hi, lo = words(operands(1, 4000))
    nudge = np.ldexp(rng.integers(-3, 4, 4000), np.frexp(hi)[1] - rng.integers(47, 65, 4000))
    values = hi.astype(dtype) + lo + nudge
    values = values[abs(values) < float(EDGE)]
    assert_same(values.astype(double32), nearest_array(map(ratio, values)))
    assert_same(np.array([double32(v) for v in values[:500]]), values[:500].astype(double32))


@pytest.mark.parametrize("convert", [double32, lambda v: np.full(40, v).astype(double32)[0]])
def test_float64_at_ties_and_at_the_edge(convert):
    assert_same(convert(float.fromhex("0x1.000002fffffffp+0")), raw("0x1.000004p0", -(2.0**-24)))
    with np.errstate(all="raise"):
        assert_same(convert(float(EDGE - 2**75)), raw("0x1.fffffep127", "0x1.fffffep102"))
    assert with_exceptions(convert, -float(EDGE)) == (-np.inf, {"overflow"})
    assert with_exceptions(convert, 1e300) == (np.inf, {"overflow"})
    assert with_exceptions(convert, 1e-300) == (0, {"underflow"})
    assert with_exceptions(convert, 1e-35)[1] == set()
    assert_same(convert(-1e-300), raw(-0.0))


@pytest.mark.parametrize("dtype", FLOATS)
def test_special_values_cross_quietly(dtype):
    specials = np.tile(SPECIAL_WORDS[:10], 5)
    with np.errstate(all="raise"):
        assert specials.astype(dtype).astype(double32).tobytes() == raw(specials).tobytes()
        back = raw(specials).astype(dtype)
    np.testing.assert_array_equal(back, specials.astype(dtype), strict=True)
    assert np.array_equal(np.signbit(back), np.signbit(specials))


@pytest.mark.parametrize("dtype", FLOATS)
def test_floats_out_are_correctly_rounded(dtype):
    info = np.finfo(dtype)
    x = operands(2, 4000, *((-28, 14) if dtype is np.float16 else (-149, 127)))
    want = [round_to(v, info.nmant + 1, info.minexp) for v in exact(x)]
    assert list(map(ratio, x.astype(dtype))) == want


def test_every_float16_widens_exactly():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[~np.isnan(halves)]
    assert_same(halves.astype(double32), raw(halves.astype(np.float32)))
    assert halves.astype(double32).astype(np.float16).tobytes() == halves.tobytes()


@pytest.mark.parametrize("sign", [1, -1])
def test_every_float16_tie_is_broken_by_the_low_word(sign):
    below = np.arange(0x7C00, dtype=np.uint16)
    grid = np.append(below.view(np.float16).astype(np.float32), np.float32(65536))
    ties = sign * (grid[:-1] + grid[1:]) / 2
    for lo, want in [(2.0**-149, below + 1), (-(2.0**-149), below), (0, below + below % 2)]:
        with np.errstate(over="ignore"):
            got = raw(ties, sign * lo).astype(np.float16)
        assert np.array_equal(got, sign * want.view(np.float16))


def test_float16_overflow_and_underflow_are_reported():
    assert with_exceptions(raw([65520]).astype, np.float16)[1] == {"overflow"}
    assert with_exceptions(raw([1e-7]).astype, np.float16)[1] == {"underflow"}
    assert with_exceptions(raw([65520], -1e-9).astype, np.float16) == (65504, set())


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers_in_and_out(dtype):
    info, rng = np.iinfo(dtype), np.random.default_rng(3)
    values = rng.integers(info.min, info.max, 1000, dtype, True) >> rng.integers(0, 8, 1000, dtype)
    values = np.append(values, np.array([info.min, info.max, 0], dtype)).astype(dtype)
    assert_same(values.astype(double32), nearest_array(values.tolist()))
    x = operands(4, 2000, -3, info.bits, info.min < 0)
    x = x[[info.min <= int(v) <= info.max for v in exact(x)]]
    assert x.astype(dtype).tolist() == [int(v) for v in exact(x)]


def test_integers_truncate_the_exact_value():
    x = raw([1, -1, 2.0**63, 2.0**30, -(2.0**63)], [-1e-30, 1e-30, -1, -1e-9, -0.5])
    assert x.astype(np.int64).tolist() == [0, 0, 2**63 - 1, 2**30 - 1, -(2**63)]
    assert raw([2.0**64], -1).astype(np.uint64).tolist() == [2**64 - 1]


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 2.0**64, -1e30])
@pytest.mark.parametrize("dtype", INTEGERS)
def test_what_no_integer_holds_is_invalid(dtype, value):
    assert with_exceptions(raw([value]).astype, dtype)[1] == {"invalid value"}


def test_bools():
    assert raw([0, -0.0, 2.0**-149, np.nan]).astype(bool).tolist() == [False, False, True, True]
    assert_same(np.array([True, False]).astype(double32), raw([1, 0]))


@pytest.mark.parametrize("dtype", COMPLEXES)
def test_complex(dtype):
    x = operands(5, 100, -20, 20)
    real = x.astype(np.finfo(dtype).dtype)
    np.testing.assert_array_equal(x.astype(dtype), real.astype(dtype), strict=True)
    with pytest.warns(np.exceptions.ComplexWarning):
        assert_same((real + 1j).astype(double32), real.astype(double32))


def test_wide_integers_keep_their_low_bits():
    assert_same(double32(2**40 + 1), raw(2.0**40, 1))
    assert_same(np.int64(2**62 + 1).astype(double32), raw(2.0**62, 1))
    assert_same(double32(2**100 + 1), raw(2.0**100, 1))
    assert_same(double32(-(2**100) + 1), raw(-(2.0**100), 1))
    assert_same(double32(EDGE - 1), raw(FLT_MAX, LARGEST - int(FLT_MAX)))
    for huge in (EDGE, 10**400, 1 << 10**7, Fraction(10**400, 3), mpmath.mpf("1e999999999999")):
        assert with_exceptions(double32, huge) == (np.inf, {"overflow"})


@given(st.integers(-(2**200), 2**200), st.integers(1, 2**200), st.integers(-170, 100))
def test_exact_numbers_give_the_nearest_pair(numerator, denominator, power):
    fraction = Fraction(numerator, denominator) * Fraction(2) ** power
    decimal = Decimal(f"{numerator}e{power // 3 - 40}")
    with np.errstate(over="ignore"), mpmath.workprec(300):
        assert_same(double32(numerator), nearest(numerator))
        assert_same(double32(fraction), nearest(fraction))
        assert_same(double32(decimal), nearest(Fraction(decimal)))
        assert_same(
            double32(mpmath.ldexp(numerator, power)), nearest(numerator * Fraction(2) ** power)
        )


@pytest.mark.parametrize("kind", [Decimal, mpmath.mpf, float, np.float32, str])
def test_non_finite_objects(kind):
    got = np.array([kind(text) for text in ("inf", "-inf", "nan")], dtype=double32)
    assert_same(got, raw([np.inf, -np.inf, np.nan]))


def test_constructor_forms():
    assert_same(double32(), raw(0))
    assert_same(double32(True), raw(1))
    assert_same(double32(None), raw(np.nan))
    assert_same(double32(np.array(0.5)), raw(0.5))
    assert_same(double32([[1, "0.5"], [Fraction(1, 4), 2.0]]), raw([[1, 0.5], [0.25, 2]]))
    assert_same(double32(1, 1), raw(2))
    assert_same(double32(2.0**-30, 1), raw(1, 2.0**-30))
    assert_same(double32(-0.0, 0.0), raw(-0.0))
    x = double32(1, 2.0**-100)
    assert (type(x), type(x.hi), x.hi, x.lo) == (double32, np.float32, 1, 2.0**-100)
    assert_same(double32(x), x)


@pytest.mark.parametrize(
    ("value", "error", "named"),
    [
        ("one", ValueError, "'one'"),
        (b"1.2.3", ValueError, "b'1.2.3'"),
        (1 + 2j, TypeError, r"\(1\+2j\)"),
        ({"a": 1}, TypeError, "{'a': 1}"),
        (Ellipsis, TypeError, "Ellipsis"),
    ],
)
def test_what_cannot_be_converted_is_named(value, error, named):
    with pytest.raises(error, match=named):
        double32(value)
    with pytest.raises(error, match=named):
        np.array([1, value], dtype=object).astype(double32)


def test_python_objects_out_are_floats():
    x = raw([1, 0.5], [2.0**-100, 2.0**-40])
    for values in (x.tolist(), list(x.astype(object)), [x[0].item(), x.item(1)]):
        assert values == [1, 0.5 + 2.0**-40]
        assert {type(v) for v in values} == {float}
    assert math.copysign(1, float(raw(-0.0))) == -1
