"""numpy.fft, on the current device. Its other transforms are borrowed, and call these four."""

import functools
import operator
from fractions import Fraction
from typing import cast

import numpy as np
from numpy.typing import DTypeLike

from ..._core import double32, rsqrt
from ..array import Array
from ..dispatch import Function, handles
from ..kernel.launch import WORD
from ..lower import fourier, reductions
from ..lower.operands import Operand, queue_of, require, require_resident
from ..lower.strided import COMPLEX, FLOAT64, Strided
from .conversion import Where, queue_for
from .primitives import as_array, count, select


@functools.lru_cache(256)
def _scale(n: int, norm: str | None, is_inverse: bool) -> double32:
    if norm == "ortho":
        return cast(double32, rsqrt(double32(n)))
    return double32(Fraction(1, n) if (norm == "forward") != is_inverse else 1)


def _along_an_axis(is_real: bool, is_inverse: bool) -> Function:
    def handler(
        a: Operand, n: int | None = None, axis: int = -1, norm: str | None = None, out: None = None
    ) -> Strided:
        """A bad argument is left to NumPy, for its error. So is float32, which gives complex64."""
        x = as_array(queue_of(a, out), a)
        require_resident(x.dtype)
        require(x.dtype != WORD and not (is_real and not is_inverse and x.dtype == COMPLEX))
        require(norm in (None, "backward", "ortho", "forward"))
        require(-x.ndim <= (axis := operator.index(axis)) < x.ndim)
        if n is None:
            n = 2 * (x.shape[axis] - 1) if is_real and is_inverse else x.shape[axis]
        require((n := operator.index(n)) > 0 and x.size)
        scale = _scale(n, norm, is_inverse)
        result = fourier.transform(x, n, axis % x.ndim, scale, is_real, is_inverse)
        return reductions.into(out, result)

    return handler


handles("fft.fft")(_along_an_axis(is_real=False, is_inverse=False))
handles("fft.ifft")(_along_an_axis(is_real=False, is_inverse=True))
handles("fft.rfft")(_along_an_axis(is_real=True, is_inverse=False))
handles("fft.irfft")(_along_an_axis(is_real=True, is_inverse=True))


def _places(n: int, d: float | Array, device: Where, is_half: bool) -> Array:
    if not isinstance(n, int | np.integer):
        raise ValueError("n should be an integer")
    if n <= 0:
        np.fft.fftfreq(int(n))  # for its error
    return count(queue_for(device, d), int(n) // 2 + 1 if is_half else int(n))


@handles("fft.fftfreq", creates=True)
def fftfreq(
    n: int, d: float | Array = 1.0, device: Where = None, *, dtype: DTypeLike | None = None
) -> Array:
    places, length = _places(n, d, device, is_half=False), int(n)
    signed = select(places < (length + 1) // 2, places, places - length)
    result = signed.astype(FLOAT64) / (length * d)
    return result if dtype is None else result.astype(dtype, copy=False)


@handles("fft.rfftfreq", creates=True)
def rfftfreq(
    n: int, d: float | Array = 1.0, device: Where = None, *, dtype: DTypeLike | None = None
) -> Array:
    result = _places(n, d, device, is_half=True).astype(FLOAT64) / (int(n) * d)
    return result if dtype is None else result.astype(dtype, copy=False)
