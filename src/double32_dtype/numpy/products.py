"""The products that are not ufuncs."""

import numpy as np
from numpy.typing import DTypeLike

from .. import _einsum
from ..device.array import Array, elementwise, reductions
from ..device.array.complex import COMPLEX
from ..device.array.operands import as_array, common_type, on_device, queue_of, require, shape_of
from ..device.array.products import by_parts, factors, matmul, vecdot
from ..device.array.protocols import handles
from ..device.kernel.launch import PAIR
from .composed import operands
from .methods import outs
from .typed import on_arrays


@handles(np.dot, np.ndarray.dot)
def dot(a: object, b: object, out: object = None) -> object:
    if not (shape_of(a) and shape_of(b)):
        return on_arrays(np.multiply)(*operands(a, b), out=out)
    x, y = factors(a, b)
    if x.ndim > 1 and y.ndim > 2:
        rows = x[(..., *[None] * (y.ndim - 1), slice(None))]
        return reductions.into(outs(out), matmul(rows, y).squeeze(-2))
    return matmul(x, y, out=outs(out))


@handles(np.inner)
def inner(a: object, b: object, /) -> object:
    x, y = operands(a, b)
    return dot(x, y.mT if y.ndim > 1 and x.ndim else y)


@handles(np.vdot)
def vdot(a: object, b: object, /) -> Array:
    x, y = operands(a, b)
    return vecdot(x.ravel(), y.ravel())


@handles(np.correlate)
def correlate(a: object, v: object, mode: str = "valid") -> Array:
    """Each element is the product of the parts that overlap, filled up with zeros at its end."""
    signal, window = factors(*(np.atleast_1d(x) for x in operands(a, v)))
    if COMPLEX in (signal.dtype, window.dtype):
        return by_parts(lambda x, y: on_arrays(np.correlate)(x, y, mode), signal, window.conj())
    require(
        not signal.queue.is_host and signal.ndim == window.ndim == 1 and signal.size and window.size
    )
    require(mode in ("valid", "same", "full"))
    if is_swapped := signal.size < window.size:
        signal, window = window, signal
    n, m = signal.size, window.size
    if mode == "valid":
        result = vecdot(np.lib.stride_tricks.sliding_window_view(signal, m), window)
    else:
        length, lead = (n, m // 2) if mode == "same" else (n + m - 1, m - 1)
        lags, terms = (
            elementwise.count(signal.queue, length, -lead)[:, None],
            elementwise.count(signal.queue, m),
        )
        places = np.maximum(lags, 0) + terms, np.maximum(-lags, 0) + terms
        overlaps = (places[0] < n) & (places[1] < m)
        x, y = (
            np.where(overlaps, part.take(i, mode="clip"), 0)
            for part, i in zip((signal, window), places, strict=True)
        )
        result = vecdot(x, y).astype(signal.dtype, copy=False)
    return result[::-1].copy() if is_swapped else result


@handles(np.convolve)
def convolve(a: object, v: object, mode: str = "full") -> object:
    signal, window = sorted((np.atleast_1d(x) for x in operands(a, v)), key=lambda x: -x.size)
    require(signal.size and window.size)
    return on_arrays(np.correlate)(signal, window[::-1].conj(), mode)


@handles(np.einsum)
def einsum(
    *arguments: object,
    out: object = None,
    dtype: DTypeLike | None = None,
    order: str = "K",
    casting: str = "safe",
    optimize: object = False,
) -> Array:
    queue, call = queue_of([arguments, out]), _einsum.Call(arguments)
    arrays = [as_array(queue, x) for x in call.operands]
    needed = common_type(arrays) if dtype is None else on_device(dtype)
    require(needed in (PAIR, COMPLEX) and order in "KC")
    result = on_arrays(call.evaluate)(
        [x.astype(needed, casting=casting, copy=False) for x in arrays], optimize
    )
    if order == "C" or not result.ndim:
        result = elementwise.copy(result)
    return reductions.into(outs(out), result)
