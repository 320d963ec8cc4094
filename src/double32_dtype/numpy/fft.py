"""numpy.fft, on the current device. Its other transforms are borrowed, and call these four."""

import operator

import numpy as np

from ..device.array import Array, elementwise, layout, reductions
from ..device.array.complex import COMPLEX, Complex, each_part
from ..device.array.joining import concatenate
from ..device.array.operands import as_array, queue_of, require, require_resident
from ..device.array.protocols import Function, handles
from ..device.kernel.launch import PAIR, WORD
from .conversion import queue_for
from .namespace import adapter
from .transform import padded, transform


def _with_real_ends(half: Array, n: int) -> Array:
    """The first term of a real signal's spectrum is real, as is the middle one if there is one."""
    places = elementwise.count(half.queue, half.shape[1])
    imag = elementwise.select((places == 0) | (2 * places == n), 0, half.imag)
    return Complex(elementwise.copy(half.real), elementwise.copy(imag))


def _of_rows(rows: Array, n: int, is_real: bool, is_inverse: bool) -> Array:
    if not is_real:
        return transform(rows, n, is_inverse)
    if not is_inverse:
        return _with_real_ends(transform(rows, n, False)[:, : n // 2 + 1], n)
    half = _with_real_ends(padded(rows, n // 2 + 1), n)
    whole = concatenate([half, half[:, (n - 1) // 2 : 0 : -1].conj()], axis=1)
    return transform(whole, n, True).real


def _along_an_axis(is_real: bool, is_inverse: bool) -> Function:
    def handler(
        a: object, n: int | None = None, axis: int = -1, norm: str | None = None, out: object = None
    ) -> Array:
        """A bad argument is left to NumPy, for its error. So is float32, which gives complex64."""
        x = as_array(queue_of([a, out]), a)
        require_resident(x.dtype)
        require(x.dtype != WORD and not (is_real and not is_inverse and x.dtype == COMPLEX))
        require(norm in (None, "backward", "ortho", "forward"))
        require(-x.ndim <= (axis := operator.index(axis)) < x.ndim)
        if n is None:
            n = 2 * (x.shape[axis] - 1) if is_real and is_inverse else x.shape[axis]
        require((n := operator.index(n)) > 0 and x.size)

        moved = x.swapaxes(axis, -1)
        rows = _of_rows(moved.reshape(-1, x.shape[axis]), n, is_real, is_inverse)
        if norm == "ortho" or (norm == "forward") != is_inverse:
            divisor = np.sqrt(PAIR.type(n)) if norm == "ortho" else n
            rows = each_part(lambda part: part / divisor, rows)
        result = rows.reshape(*moved.shape[:-1], -1).swapaxes(axis, -1)
        result = elementwise.full(result.shape, result, result.dtype, layout.copy_order(x.layout))
        return reductions.into(() if out is None else (out,), result)

    return handler


handles(np.fft.fft)(_along_an_axis(is_real=False, is_inverse=False))
handles(np.fft.ifft)(_along_an_axis(is_real=False, is_inverse=True))
handles(np.fft.rfft)(_along_an_axis(is_real=True, is_inverse=False))
handles(np.fft.irfft)(_along_an_axis(is_real=True, is_inverse=True))


def _places(n: int, d: object, device: object, is_half: bool) -> Array:
    if not isinstance(n, int | np.integer):
        raise ValueError("n should be an integer")
    if n <= 0:
        np.fft.fftfreq(int(n))  # for its error
    return elementwise.count(queue_for(device, d), int(n) // 2 + 1 if is_half else int(n))


def fftfreq(n: int, d: float | Array = 1.0, device: object = None) -> Array:
    """Return the frequencies of the terms of `fft`, for n samples that are d apart."""
    places, length = _places(n, d, device, is_half=False), int(n)
    signed = elementwise.select(places < (length + 1) // 2, places, places - length)
    return signed.astype(PAIR) / (length * d)


def rfftfreq(n: int, d: float | Array = 1.0, device: object = None) -> Array:
    """Return the frequencies of the terms of `rfft`, for n samples that are d apart."""
    return _places(n, d, device, is_half=True).astype(PAIR) / (int(n) * d)


__all__ = list(np.fft.__all__)
__getattr__, __dir__ = adapter(np.fft, globals())
