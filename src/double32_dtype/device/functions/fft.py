"""numpy.fft, on the current device. Its other transforms are borrowed, and call these four."""

import operator

import numpy as np

from ..array import Array, published
from ..dispatch import Function, handles
from ..kernel.launch import PAIR, WORD
from ..lower import joining, layout, reductions
from ..lower.operands import Operand, queue_of, require, require_resident
from ..lower.strided import COMPLEX, FLOAT64, Strided
from .conversion import Where, queue_for
from .primitives import as_array, copy, count, from_parts, full, select
from .transform import padded, transform


def _with_real_ends(half: Array, n: int) -> Array:
    """The first term of a real signal's spectrum is real, as is the middle one if there is one."""
    places = count(half.queue, half.shape[1])
    imag = select((places == 0) | (2 * places == n), 0, half.imag)
    return from_parts(copy(half.real), copy(imag))


def _of_rows(rows: Array, n: int, is_real: bool, is_inverse: bool) -> Array:
    if not is_real:
        return transform(rows, n, is_inverse)
    if not is_inverse:
        return _with_real_ends(transform(rows, n, False)[:, : n // 2 + 1], n)
    half = _with_real_ends(padded(rows, n // 2 + 1), n)
    whole = published(
        joining.concatenate([half, half[:, (n - 1) // 2 : 0 : -1].conj()], 1, COMPLEX)
    )
    return transform(whole, n, True).real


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

        moved = x.swapaxes(axis, -1)
        rows = _of_rows(moved.reshape(-1, x.shape[axis]), n, is_real, is_inverse)
        if norm == "ortho" or (norm == "forward") != is_inverse:
            divisor = np.sqrt(PAIR.type(n)) if norm == "ortho" else n
            rows = (
                from_parts(rows.real / divisor, rows.imag / divisor)
                if rows.imag_cell
                else rows / divisor
            )
        result = rows.reshape(*moved.shape[:-1], -1).swapaxes(axis, -1)
        dtype = COMPLEX if result.imag_cell else FLOAT64
        return reductions.into(out, full(result.shape, result, dtype, layout.copy_order(x.frame)))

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
def fftfreq(n: int, d: float | Array = 1.0, device: Where = None) -> Array:
    places, length = _places(n, d, device, is_half=False), int(n)
    return select(places < (length + 1) // 2, places, places - length).astype(FLOAT64) / (
        length * d
    )


@handles("fft.rfftfreq", creates=True)
def rfftfreq(n: int, d: float | Array = 1.0, device: Where = None) -> Array:
    return _places(n, d, device, is_half=True).astype(FLOAT64) / (int(n) * d)
