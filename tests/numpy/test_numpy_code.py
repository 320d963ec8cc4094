"""Ordinary NumPy code, and the entries in NumPy's private tables that it needs."""

import tracemalloc
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from oracle import LARGEST, assert_same, exact, nearest, operands, raw, with_exceptions
from programs import python

import double32_dtype as d32
from double32_dtype import double32

LOW = 2.0**-40
X = raw([3, 1, 4, 1.5, 9, 2.5], LOW)
WITH_NAN = np.append(X, raw(np.nan))


def test_finfo():
    info = np.finfo(double32)
    assert (info.dtype, info.bits, info.nmant, info.precision) == (double32, 64, 47, 14)
    assert (info.eps, info.epsneg, info.tiny, info.smallest_subnormal) == (
        2.0**-47,
        2.0**-48,
        2.0**-126,
        2.0**-149,
    )
    assert (info.minexp, info.maxexp, info.machep, info.negep, info.iexp) == (
        -126,
        128,
        -47,
        -48,
        8,
    )
    assert_same(info.max, raw("0x1.fffffep+127", "0x1.fffffep+102"))
    assert info.min == -info.max
    assert_same(info.resolution, nearest(Fraction(1, 10**14)))
    assert "double32" in repr(info)
    assert "eps" in str(info)


def test_ranges():
    assert_same(np.arange(100, dtype=double32), raw(np.arange(100)))
    assert_same(np.arange(raw(1, LOW), 4), raw([1, 2, 3], LOW))
    assert exact(np.arange(2**40, 2**40 + 70, dtype=double32)) == list(range(2**40, 2**40 + 70))
    assert_same(np.linspace(X[1], X[0], 3), raw([1, 2, 3], LOW))
    assert_same(np.linspace(0, 1, 5, dtype=double32), raw([0, 0.25, 0.5, 0.75, 1]))


@pytest.mark.parametrize(
    "name", ["sum", "prod", "mean", "std", "var", "max", "min", "median", "argmax", "argmin"]
)
def test_nan_functions(name):
    assert getattr(np, "nan" + name)(WITH_NAN) == getattr(np, name)(X)


def test_nan_to_num_and_place():
    assert_same(np.nan_to_num(raw([np.nan, np.inf])), np.array([raw(0), nearest(LARGEST)]))
    zeros = np.zeros(4, double32)
    np.place(zeros, [0, 1, 1, 0], [7, 8])
    assert_same(zeros, raw([0, 7, 8, 0]))


@pytest.mark.parametrize("first", ["import numpy.ma", ""])
def test_masked_arrays_in_either_import_order(first):
    python(f"""{first}
import numpy as np
from double32_dtype import double32
x = np.ma.array(double32([5, 1, 3, 0]), mask=[1, 0, 0, 1])
assert (x.max(), x.min(), x.mean(), x.argmax()) == (3, 1, 2, 2)
assert x.filled().dtype == double32 and x.filled()[0] == 1e20
""")


def test_type_names():
    assert np.dtype("double32") == np.dtype(np.dtype(double32).str) == double32
    assert all(isinstance(value, type) for value in np.sctypeDict.values())
    assert np.dtype(">double32") == np.dtype("<double32").newbyteorder()
    assert repr(np.dtype(double32)) == "dtype('double32')"
    assert_same(np.lib.stride_tricks.sliding_window_view(X, 2)[1], X[1:3])
    assert np.vectorize(double32)([1.0, 2.0]).dtype == double32


def test_isdtype():
    assert np.isdtype(X.dtype, "real floating")
    assert np.isdtype(X.dtype, ("bool", "numeric"))
    assert np.isdtype(np.float32, "real floating")
    assert np.issubdtype(X.dtype, np.floating)
    assert not np.isdtype(X.dtype, "integral")


def test_code_that_tests_the_kind_or_the_letter():
    assert_same(np.unique(np.tile(WITH_NAN, 2)), np.sort(WITH_NAN))
    assert np.asarray_chkfinite(X) is X
    with pytest.raises(ValueError, match="NaN"):
        np.asarray_chkfinite(WITH_NAN)


def test_polynomials():
    assert_same(np.polyval(raw([1, 0, 1]), raw(2.0**-20)), raw(1, LOW))
    assert_same(np.polynomial.polynomial.polyval(raw(2.0**-20), raw([1, 0, 1])), raw(1, LOW))
    assert np.polynomial.Polynomial(X).deriv()(0) == X[1]


def test_a_missing_or_changed_private_table_costs_only_its_feature():
    python("""
import warnings
import numpy as np, numpy.ma
del numpy.ma.core.max_filler
np.lib._type_check_impl.array_precision = ()
np.lib._iotools.StringConverter._mapper = tuple(np.lib._iotools.StringConverter._mapper)
with warnings.catch_warnings(record=True, action="always") as caught:
    from double32_dtype import double32
assert [str(w.message).split()[0] for w in caught] == ["masked", "np.polynomial", "np.genfromtxt"]
assert np.isdtype(np.dtype("double32"), "real floating")
""")


def test_printing():
    assert repr(raw([0.5, 1.5])) == "array([0.5, 1.5], dtype=double32)"
    assert str(raw([[0.5], [1.5]])) == "[[0.5]\n [1.5]]"
    assert str(raw([1, 10, np.nan]) / 3) == str(np.array([1, 10, np.nan]) / 3)
    assert np.array2string(raw([2.5]) / 3, precision=2) == "[0.83]"
    assert np.array2string(raw([2.5]), formatter={"float_kind": "{:e}".format}) == "[2.500000e+00]"
    assert "..." in repr(np.ones(2000, double32))


def test_numpy_testing():
    np.testing.assert_allclose(WITH_NAN, WITH_NAN.astype(float))
    np.testing.assert_array_equal(X, X.copy())
    with pytest.raises(AssertionError):
        np.testing.assert_array_equal(raw([1], 2.0**-100), raw([1]))
    with pytest.raises(AssertionError):
        np.testing.assert_allclose(X, X + 1e-6)


def test_functions_made_of_other_functions_keep_the_low_word():
    assert_same(np.median(X), raw(2.75, LOW))
    assert_same(np.unique(np.tile(X, 2)), np.sort(X))
    assert_same(np.round(raw([2.5, 3.5], [LOW, -LOW])), raw([3, 3]))
    assert_same(np.diff(raw([0, 1], [0, LOW])), raw([1], LOW))
    assert_same(np.where(X > 8, X, 0.5)[4:], np.array([X[4], raw(0.5)]))
    assert_same(np.linalg.norm(raw([3, 4])), raw(5))
    assert X.any()
    assert not np.logical_and.reduce(np.append(X, raw(0)))


def test_every_public_name_has_a_docstring():
    for module in (d32, d32.fast, d32.kernels, d32.linalg):
        assert module.__doc__
        for name in module.__all__:
            thing = getattr(module, name)
            own_text = (
                thing.__doc__.partition("\n\n")[2] if isinstance(thing, np.ufunc) else thing.__doc__
            )
            assert own_text.strip(), name


def test_the_spacing_of_the_largest_value_overflows():
    ends = np.tile([nearest(LARGEST), nearest(-LARGEST)], 20)
    result, exceptions = with_exceptions(np.spacing, ends)
    assert_same(result, raw([np.inf, -np.inf] * 20))
    assert exceptions == {"overflow"}
    assert np.spacing(np.nextafter(ends[0], 0)) == 2.0**80


@pytest.mark.parametrize("norm", ["backward", "ortho", "forward"])
@pytest.mark.parametrize(
    "name", [name for name in np.fft.__all__ if name.rstrip("2n")[-3:] == "fft"]
)
def test_every_fft(name, norm):
    x, transform = operands(1, 30 * 42, -2, 2).reshape(30, 42), getattr(np.fft, name)
    want = transform(x.astype(float), norm=norm)
    assert abs(transform(x, norm=norm) - want).max() < 2.0**-46 * abs(want).max()


def test_polyfit_roots_and_norms():
    x = np.arange(1, 200, dtype=double32) / 70
    np.testing.assert_allclose(np.polyfit(x, 3 * x * x - x + 2, 2), [3, -1, 2], rtol=1e-12)
    np.testing.assert_allclose(np.sort(np.roots(raw([1, -6, 11, -6]))), [1, 2, 3], rtol=1e-12)
    assert d32.ulp_error(np.linalg.norm(raw([3, 4, 5]), 3), 6) < 2


def test_einsum_needs_little_more_memory_than_its_operands():
    whole = np.random.default_rng(1).integers(-9, 10, (6, 64, 64))
    ab, cd, ac, ad, bc, bd = whole
    want = [ab[a] @ ((bc * ac[a]) @ cd * bd) @ ad[a] for a in range(64)]
    tracemalloc.start()
    total = d32.einsum("ab,cd,ac,ad,bc,bd->", *double32(whole))
    parts = d32.einsum("ab,cd,ac,ad,bc,bd->a", *double32(whole))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (exact(total), exact(parts)) == (sum(want), want)
    assert peak < 8 * 64**4 / 4


def test_einsum_takes_bytes():
    assert_same(d32.einsum(b"i,i", X, X), X @ X)


def test_ulp_error_of_decimals():
    texts = ["1", "0.5", "-12e1", "1e-999999999", "inf", "1e999999999"]
    errors = d32.ulp_error(raw(1), list(map(Decimal, texts)))
    assert errors[:5].tolist() == [0, 2.0**47, 121 * 2.0**41, 2.0**149, np.inf]
    assert 2.0**47 <= errors[5] < 2.0**48
