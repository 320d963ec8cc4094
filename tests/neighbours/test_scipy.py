"""SciPy computes in float64, with cutoffs that suit pairs, or refuses."""

import numpy as np
import pytest
from oracle import SPECIAL_WORDS, assert_same, operands, raw
from programs import neighbour, python

import double32_dtype as d32
from double32_dtype import double32

fft, fftpack, linalg, signal, special = (
    neighbour(f"scipy.{name}") for name in ("fft", "fftpack", "linalg", "signal", "special")
)

X = operands(1, 48, -2, 2).reshape(6, 8)
TRANSFORMS = [fft.fft, fft.irfft, fft.rfft2, fft.dct, fft.idstn, fftpack.rfft, fftpack.dctn]
TRANSFORMS += [signal.hilbert, lambda x: signal.fftconvolve(x, x), lambda x: fft.ifft(x=x, n=5)]


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_transforms(transform):
    np.testing.assert_array_equal(transform(X), transform(X.astype(float)), strict=True)


@pytest.mark.parametrize("name", ["erf", "erfc", "ndtr", "gammaln"])
def test_special_functions_give_pairs(name):
    theirs = getattr(special, name)
    assert_same(theirs(X.T), getattr(d32, name)(X.T))
    assert type(theirs(X[0, 0])) is double32
    assert theirs(X, dtype=float).dtype == theirs(3).dtype == np.float64
    assert theirs(X.astype(np.float32)).dtype == np.float32
    words = SPECIAL_WORDS[~np.isfinite(SPECIAL_WORDS) | (abs(SPECIAL_WORDS) < 1e30)]
    want = theirs(words.astype(float))
    np.testing.assert_allclose(theirs(raw(words)).astype(float), want, 1e-14, 2e-45)


@pytest.mark.parametrize(
    "modules", ["scipy.special, double32_dtype", "double32_dtype, scipy.stats"]
)
@pytest.mark.parametrize("array_api", ["0", "1"])
def test_special_functions_get_their_loops_in_either_order_of_import(modules, array_api):
    code = f"import {modules}; print(scipy.special.ndtr(double32_dtype.double32([1])).dtype)"
    assert python(code, environment={"SCIPY_ARRAY_API": array_api}).stdout.strip() == "double32"


def test_other_dtypes_keep_their_transforms():
    single = X.astype(np.float32)
    assert fft.dct(single).dtype == fftpack.dct(single).dtype == np.float32


@pytest.mark.filterwarnings("ignore:Calling .* with arguments of dtype")  # from SciPy 1.18
def test_rounding_to_pairs_does_not_raise_the_rank():
    def ranks(a):
        found = [f(a, return_rank=True)[1] for f in (linalg.pinv, linalg.pinvh)]
        found += [linalg.orth(a).shape[1], 4 - linalg.null_space(a).shape[1]]
        return [*found, linalg.lstsq(a, a[0])[2]]

    matrices = [np.outer(v, v) for v in double32(np.random.default_rng(1).normal(size=(200, 4)))]
    assert (np.array([ranks(a) for a in matrices]) == 1).all()
    assert (np.max([ranks(a.astype(float)) for a in matrices], axis=0) > 1).all()
    assert linalg.orth(double32([[1, 0], [0, 2.0**-50]]), 0).shape == (2, 2)


def test_check_finite():
    with pytest.raises(ValueError, match="NaN"):
        linalg.cholesky(double32([[1, 0], [0, np.nan]]))


@pytest.mark.parametrize("imports", ["ml_dtypes, double32_dtype", "double32_dtype, ml_dtypes"])
def test_convolve2d_refuses_beside_other_dtypes(imports):
    neighbour("ml_dtypes")
    script = f"""
import os

import numpy as np, scipy.signal, {imports}
assert np.dtype("double32").num % 32 == 0
scipy.signal.convolve2d(np.ones((3, 3), "double32"), np.ones((2, 2), "double32"))
"""
    assert "ValueError: convolve2d not available" in python(script, check=False).stderr
