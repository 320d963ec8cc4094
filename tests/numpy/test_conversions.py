"""Into and out of the dtype: each conversion rounds once."""

import contextlib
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


@pytest.mark.parametrize("dtype", [*FLOATS, *COMPLEXES, object])
@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
def test_a_nan_keeps_its_sign(dtype):
    nans = np.array([np.nan, -np.nan] * 20)
    assert_same(nans.astype(dtype).astype(double32), raw(nans))
    assert np.array_equal(np.signbit(raw(nans).astype(dtype).astype(float)), np.signbit(nans))


@pytest.mark.parametrize("nan", [-np.nan, "-nan", b"-NaN", Decimal("-NaN"), -np.float32("nan")])
def test_a_single_nan_keeps_its_sign(nan):
    assert_same(double32(nan), -raw(np.nan))
    assert np.copysign(raw([2]), -np.nan) == -2


class Boxed:
    def __init__(self, value):
        self.value = value

    def __array__(self, dtype=None, copy=None):
        return np.array(self.value, dtype)

    def __float__(self):
        return float(self.value)


@pytest.mark.parametrize("box", [np.ma.array, Boxed, lambda v: np.array(v).view(np.recarray)])
@pytest.mark.parametrize("value", [raw(1, 2.0**-100), 2**60 + 1, Fraction(2**100 + 1, 2**100)])
def test_array_likes_of_one_element_are_exact(box, value):
    out = np.zeros(1, double32)
    out[0] = box(value)
    assert_same(out[0], double32(value))


def test_a_masked_element_is_nan_as_for_float64():
    out = np.zeros(1, double32)
    with pytest.warns(UserWarning, match="masked element"):
        out[0] = np.ma.array(raw(1), mask=True)
    assert np.isnan(out[0])


def test_a_decimal_nan_may_have_a_payload():
    assert_same(
        double32([Decimal("NaN7"), Decimal("-NaN12")]), np.array([raw(np.nan), -raw(np.nan)])
    )
    with pytest.raises(ValueError, match="signaling NaN"):
        double32(Decimal("sNaN"))


def test_a_decimal_goes_by_its_value_and_not_its_str():
    class Money(Decimal):
        def __str__(self):
            return f"{self:.2f}"

    assert_same(double32(Money("0.12345")), nearest(Fraction("0.12345")))


@pytest.mark.parametrize(
    "kind", [int, np.int64, np.array, Fraction, Decimal, str, mpmath.mpf, lambda n: b"%d" % n]
)
def test_each_word_is_rounded_once(kind):
    for tie in (2**60 + 2**36, 2**60 + 3 * 2**36, -(2**60) + 2**35):
        for value in (tie - 1, tie, tie + 1):
            with mpmath.workprec(100):
                assert exact(double32(kind(value), 0)) == round_to(Fraction(value))
                assert exact(double32(0, kind(value))) == round_to(Fraction(value))
    for value in 1 + 2.0**-24 + np.array([-1, 0, 1]) * 2.0**-52:
        assert double32(float(value), 0).hi == double32(value, 0).hi == np.float32(value)


needs_same_value = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="no same_value casts"
)


def assert_same_value_casts(values, dtype, value_of):
    """Each value in turn, unaligned and behind many zeros."""
    x = np.zeros(600 * values.itemsize + 1, np.uint8)[1:].view(values.dtype)
    for value in values:
        x[-1] = value
        result, exceptions = with_exceptions(x.astype, dtype)
        is_same = exceptions <= {"underflow"} and value_of(result[-1]) == value_of(value)
        with contextlib.nullcontext() if is_same else pytest.raises(ValueError, match="same_value"):
            assert np.array_equal(x.astype(dtype, casting="same_value"), result)


@needs_same_value
@pytest.mark.parametrize("dtype", INTEGERS + FLOATS)
def test_same_value_casts(dtype):
    def value_of(v):
        return int(v) if isinstance(v, np.integer) else ratio(v)

    edges = [
        sign * 2**k + step for k in (0, 7, 8, 31, 63, 64) for sign in (1, -1) for step in (0, -1)
    ]
    pairs = np.concatenate([operands(1, 40, -30, 70), double32(edges), raw([1, 0.5], 2.0**-100)])
    assert_same_value_casts(pairs, dtype, value_of)
    with np.errstate(all="ignore"):
        others = np.append(pairs.astype(dtype), pairs.astype(dtype) / dtype(3)).astype(dtype)
    assert_same_value_casts(others[np.isfinite(others)], double32, value_of)


@needs_same_value
@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
def test_same_value_casts_of_special_values():
    x = raw([np.nan, np.inf, -0.0, 2])
    for dtype in (double32, x.dtype.newbyteorder(), *FLOATS, *COMPLEXES):
        assert_same(x.astype(dtype, casting="same_value").astype(double32, casting="same_value"), x)
    assert x.astype(bool, casting="same_value").tolist() == [True, True, False, True]
    for values, dtype in [(x[:1], int), (np.array([1 + 1j]), double32), (np.array(0.1), double32)]:
        with pytest.raises(ValueError, match="same_value"):
            values.astype(dtype, casting="same_value")
