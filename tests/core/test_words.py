"""The words of a pair, and the exact tools that read them."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from oracle import (
    FLT_MAX,
    assert_canonical,
    assert_same,
    everything,
    exact,
    nearest,
    operands,
    raw,
    with_exceptions,
    words,
)
from programs import python

import double32_dtype as d32
from double32_dtype import double32


def test_words_are_stored_high_first():
    assert np.array([1 + 2.0**-30], dtype=double32).view(np.float32).tolist() == [1, 2.0**-30]


def test_to_words_and_back():
    x = everything(1, 1000)
    hi, lo = d32.to_words(x)
    assert raw(hi, lo).tobytes() == x.tobytes()
    assert_same(d32.from_words(hi, lo), x)


@pytest.mark.parametrize("exponents", [(-149, 127), (-5, 5), (100, 127)])
def test_from_words_gives_the_canonical_sum(exponents):
    a, b = (words(operands(seed, 1500, *exponents))[0] for seed in (1, 2))
    with np.errstate(over="ignore"):
        assert_same(d32.from_words(a, b), np.array([nearest(v) for v in exact(raw(a, b))]))


def test_from_words_at_the_edges():
    assert exact(d32.from_words(-1.5 * 2.0**104, FLT_MAX)) == int(FLT_MAX) - 3 * 2**103
    assert with_exceptions(d32.from_words, FLT_MAX, 2.0**103) == (np.inf, {"overflow"})
    assert with_exceptions(d32.from_words, np.inf, 1) == (np.inf, set())
    assert with_exceptions(d32.from_words, np.inf, -np.inf)[1] == {"invalid value"}
    assert_same(d32.from_words([-0.0, 0.0, 1], [0.0, -0.0, -1]), raw([-0.0, 0.0, 0.0]))


def test_iscanonical():
    assert d32.iscanonical(everything(2, 5000)).all()
    assert d32.iscanonical(raw([1, 1, np.inf], [2.0**-24, -0.0, -0.0])).all()
    hi = [1 + 2.0**-23, 1, 0, np.inf, np.nan, 1, FLT_MAX]
    lo = [2.0**-24, -(2.0**-24), 1e-40, 1, 1, np.nan, 2.0**103]
    assert not d32.iscanonical(raw(hi, lo)).any()


def test_canonicalize_mends_any_bytes():
    x = np.frombuffer(np.random.default_rng(3).bytes(8 * 20_000), double32)
    with np.errstate(all="ignore"):
        canonical = d32.canonicalize(x)
    assert_canonical(canonical)
    finite = np.isfinite(canonical)
    assert exact(canonical[finite]) == exact(x[finite])


def test_to_odd_hi_rounds_to_odd():
    x = operands(4, 4000)
    odd = d32.to_odd_hi(x)
    with np.errstate(over="ignore"):
        below, above = np.nextafter(odd, -np.inf), np.nextafter(odd, np.inf)
    for v, word, low, high in zip(exact(x), odd, below.tolist(), above.tolist(), strict=True):
        assert v == Fraction(float(word)) or (word.view(np.uint32) % 2 and low < v < high)


def test_to_odd_hi_at_the_ends():
    assert d32.to_odd_hi(np.finfo(double32).max) == FLT_MAX
    specials = np.float32([0, -0.0, np.inf, -np.inf, np.nan])
    assert d32.to_odd_hi(raw(specials, -0.0)).tobytes() == specials.tobytes()


def test_reference_is_exact_at_any_working_precision():
    x = operands(5, 300)
    with mpmath.workprec(10):
        values = d32.reference(x.reshape(3, 100))
        assert mpmath.mp.prec == 10
    assert (values.shape, values.dtype) == ((3, 100), object)
    with mpmath.workprec(400):
        assert [int(v * 2**149) for v in values.flat] == [v * 2**149 for v in exact(x)]
    assert_same(double32(values).ravel(), x)


def test_reference_of_scalars():
    assert isinstance(d32.reference(double32(1)), mpmath.mpf)
    assert d32.reference(raw(-0.0, -0.0)) == d32.reference(raw(-0.0, 0.0)) == 0
    assert d32.reference(raw(-np.inf)) == -mpmath.inf
    assert mpmath.isnan(d32.reference(raw(np.nan)))


def test_ulp_error():
    with mpmath.workprec(10):
        assert d32.ulp_error(raw(1, 3 * 2.0**-48), mpmath.mpf(1)) == 1.5
        assert d32.ulp_error(raw(1, 2.0**-100), 1) == 2.0**-53
        assert d32.ulp_error(double32(1) / 3, Fraction(1, 3)) == pytest.approx(1 / 6)
    errors = d32.ulp_error(
        raw([2.0**-148, np.inf, np.nan, np.inf, 1]), [0, np.inf, np.nan, 1, np.nan]
    )
    assert errors.dtype == np.float64
    assert errors.tolist() == [2, 0, 0, np.inf, np.inf]
    with pytest.raises(TypeError, match="'one'"):
        d32.ulp_error(raw(1), "one")


def test_ulp_error_never_rounds_the_exact_values():
    x = raw(1, 2.0**-60)
    assert d32.ulp_error(raw(1), [1, x]).tolist() == [0, 2.0**-13]
    assert d32.ulp_error(double32(2**60 + 1), [2**60 + 1, 1.5])[0] == 0
    assert d32.ulp_error(x, np.array([x], x.dtype.newbyteorder())) == 0
    assert d32.ulp_error(raw(np.inf), Decimal("inf")) == 0


def test_mpmath_sees_the_low_word():
    x = raw(1, 2.0**-80)
    assert x == d32.reference(x) == x
    assert mpmath.mpf(1) < x > mpmath.mpf(1)
    with mpmath.workprec(100):
        assert mpmath.mpf(x) - 1 == 2.0**-80


def test_mpmath_is_imported_on_first_use():
    python("import sys, double32_dtype; assert 'mpmath' not in sys.modules")
