"""Rounding, remainders and the other ufuncs that take a value apart, on the exact value."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from oracle import (
    EDGE,
    LARGEST,
    QUANTUM,
    SPECIAL_WORDS,
    assert_canonical,
    assert_same,
    exact,
    exponent,
    nearest,
    operands,
    raw,
    ulp48,
    with_exceptions,
    with_low_words,
    words,
)
from ufunc_table import UFUNCS, ufuncs_of

from double32_dtype import double32


def around_halves():
    rng = np.random.default_rng(1)
    hi = np.float32(
        rng.integers(-(2 ** rng.integers(1, 40, 3000)), 2 ** rng.integers(1, 40, 3000)) / 2
    )
    lo = rng.integers(-9, 9, 3000) / 2
    halves = raw(hi, np.where(hi + np.float32(lo) == hi, lo, 0))
    return np.concatenate([with_low_words(rng, hi), halves, operands(2, 2000), [nearest(LARGEST)]])


@pytest.mark.parametrize(
    ("ufunc", "function"),
    [(np.floor, math.floor), (np.ceil, math.ceil), (np.trunc, math.trunc), (np.rint, round)],
)
def test_rounding_to_integers(ufunc, function):
    x = around_halves()
    want = list(map(function, exact(x)))
    assert_canonical(ufunc(x))
    assert exact(ufunc(x)) == want
    assert list(map(function, x)) == want
    assert np.array_equal(np.signbit(ufunc(x)), np.signbit(x))


def test_modf():
    x = around_halves()
    fraction, whole = np.modf(x)
    assert_canonical(fraction)
    assert exact(whole) == list(map(math.trunc, exact(x)))
    assert exact(fraction) == [v - math.trunc(v) for v in exact(x)]
    assert np.modf(raw(2.5, 2.0**-40)) == (raw(0.5, 2.0**-40), 2)


def test_frexp():
    x = np.concatenate([operands(3, 3000, -149, 0), raw([1, 4, -4], [-(2.0**-149), -1e-20, 1e-20])])
    fraction, power = np.frexp(x)
    assert power.dtype == np.intc
    assert power.tolist() == [exponent(v) + 1 for v in exact(x)]
    assert_same(np.ldexp(fraction, power), x)
    assert np.frexp(raw(2.0**100, -(2.0**-149))) == (0.5, 101)


def test_ldexp_gives_the_nearest_pair():
    x, n = operands(4, 4000), np.random.default_rng(4).integers(-280, 280, 4000)
    n[::2] = np.random.default_rng(5).integers(-152, -100, 2000) - np.frexp(x[::2])[1]
    with np.errstate(over="ignore"):
        want = [nearest(v * Fraction(2) ** k) for v, k in zip(exact(x), n.tolist(), strict=True)]
        assert_same(np.ldexp(x, n), np.array(want))
        assert np.ldexp(raw(1), [2**32, -(2**62)]).tolist() == [np.inf, 0]
        assert_same(np.ldexp(x, n, signature=(None, "i4", None)), np.array(want))
    for not_an_int64 in (x, 2.7, np.uint64(2**64 - 1)):
        with pytest.raises(TypeError, match="must fit in int64"):
            np.ldexp(x, not_an_int64)


def step_up(v):
    size = max(ulp48(v if v >= 0 else v + QUANTUM / 2), QUANTUM)
    return (v // size + 1) * size


def test_spacing_and_nextafter():
    x = np.concatenate(
        [operands(6, 5000, -149, 126), raw([1, -1, 0, 2.0**100], [0, 0, 0, -(2.0**-149)])]
    )
    assert exact(abs(np.spacing(x))) == [max(ulp48(v), QUANTUM) for v in exact(x)]
    assert exact(np.nextafter(x, np.inf)) == list(map(step_up, exact(x)))
    assert exact(np.nextafter(x, -np.inf)) == [-step_up(-v) for v in exact(x)]
    assert_canonical(np.nextafter(x, 0))
    assert np.spacing(double32(1)) == np.finfo(double32).eps == 2.0**-47


def test_nextafter_at_the_ends():
    largest = nearest(LARGEST)
    assert_same(np.nextafter(raw(1), raw(1, 2.0**-100)), raw(1, 2.0**-100))
    assert_same(np.nextafter(raw([np.inf, -np.inf]), 0), np.array([largest, -largest]))
    assert exact(np.nextafter(largest, 0)) == EDGE - 2**80
    assert np.nextafter(np.nextafter(largest, 0), np.inf) == largest
    assert with_exceptions(np.nextafter, largest, np.inf) == (np.inf, {"overflow"})
    assert_same(np.nextafter(raw([-(2.0**-149), 0.0]), raw([1, -0.0])), raw([-0.0, -0.0]))


@pytest.mark.parametrize("exponents", [(-149, 127), (-8, 8), (-30, 30)])
def test_remainders_are_the_nearest_pairs(exponents):
    x, y = operands(7, 1500, *exponents), operands(8, 1500, *exponents)
    with np.errstate(over="ignore"):
        x[::3] = np.nan_to_num(y[::3] * np.arange(500))
        quotient, rest = np.divmod(x, y)
        assert_same(x // y, quotient)
    pairs = list(zip(exact(x), exact(y), strict=True))
    assert (quotient == np.array([nearest(a // b) for a, b in pairs])).all()
    assert (rest == np.array([nearest(a % b) for a, b in pairs])).all()
    assert (np.fmod(x, y) == np.array([nearest(a - math.trunc(a / b) * b) for a, b in pairs])).all()
    assert_same(x % y, rest)


@pytest.mark.parametrize("quotient_bits", [1, 20, 47])
def test_remainders_of_float64_values_next_to_a_multiple(quotient_bits):
    """The product of quotient and divisor takes up to 95 bits, and nearly all of them cancel."""
    rng = np.random.default_rng(quotient_bits)
    y = double32(rng.integers(2**47, 2**48, 1500) * 2.0**-47)
    x = double32(y.astype(float) * rng.integers(1, 2**quotient_bits + 1, 1500))
    quotient, rest = np.divmod(x, y)
    pairs = list(zip(exact(x), exact(y), strict=True))
    assert exact(quotient) == [a // b for a, b in pairs]
    assert_same(rest, np.array([nearest(a % b) for a, b in pairs]))


def test_a_remainder_far_down_in_the_low_word():
    assert raw(2.0**100, 1) % 2 == 1
    assert divmod(raw(3, -(2.0**-100)), 1) == (2, raw(1, -(2.0**-100)))


LIKE_FLOAT32 = (
    "floor ceil trunc rint modf frexp sign copysign fabs conjugate heaviside fmod remainder"
)
LIKE_FLOAT32 += " floor_divide divmod logical_and logical_or logical_xor logical_not"


@pytest.mark.parametrize("name", LIKE_FLOAT32.split())
def test_special_values_and_exceptions(name):
    ufunc = getattr(np, name)
    for arguments in itertools.product(SPECIAL_WORDS[:10], repeat=ufunc.nin):
        want, expected = with_exceptions(ufunc, *arguments)
        if name == "frexp" and not np.isfinite(arguments[0]):
            want = (want[0], np.intc(0))  # C leaves this exponent open, and Windows gives -1
        got, seen = with_exceptions(ufunc, *map(raw, arguments))
        for ours, theirs in zip(
            *((v if ufunc.nout > 1 else [v]) for v in (got, want)), strict=True
        ):
            assert repr(ours.astype(theirs.dtype)) == repr(theirs), arguments
            assert ours.dtype == (double32 if theirs.dtype == np.float32 else theirs.dtype)
        assert seen == expected or np.isnan(arguments).any(), arguments
        assert not (seen and np.isnan(arguments).any()), arguments


def test_the_sign_of_nan_can_be_set():
    assert np.signbit([-raw(np.nan), np.copysign(raw(np.nan), -1)]).all()
    assert words(-raw(np.inf))[1].tobytes() == bytes(4)


def test_no_float_ufunc_falls_to_float64():
    floats = [
        u for u in ufuncs_of(np._core.umath) if any(types.startswith("d") for types in u.types)
    ]
    public = {u for u in floats if not u.__name__.startswith("_")}
    assert len(public) > 75
    assert public <= set(UFUNCS)
