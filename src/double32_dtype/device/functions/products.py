"""The products that are not ufuncs."""

import numpy as np
from numpy.typing import DTypeLike

from ... import _einsum
from ..array import Array, published
from ..dispatch import handles
from ..kernel.launch import PAIR
from ..lower import joining, methods, reductions, views
from ..lower.operands import Operand, is_small, queue_of, require, result_type
from ..lower.products import by_parts, conjugate, factors, vecdot
from ..lower.strided import COMPLEX, Strided, held_as
from .primitives import as_array, as_arrays, count, on_arrays, select

handles("dot")(methods.dot)


@handles("inner")
def inner(a: Operand, b: Operand, /) -> Strided:
    x, y = as_arrays(a, b)
    return methods.dot(x, y.mT if y.ndim > 1 and x.ndim else y)


@handles("vdot")
def vdot(a: Operand, b: Operand, /) -> Strided:
    return vecdot(*map(views.ravel, joining.as_arrays(a, b)))


def as_vectors(*operands: Operand) -> list[Array]:
    return [x if x.ndim else x[None] for x in as_arrays(*operands)]


@handles("correlate")
def correlate(a: Operand, v: Operand, mode: str = "valid") -> Strided:
    """Each element is the product of the parts that overlap, filled up with zeros at its end."""
    signal, window = map(published, factors(*as_vectors(a, v)))
    if signal.imag_cell or window.imag_cell:
        real = on_arrays(np.correlate)
        return by_parts(lambda *x: real(*map(published, x), mode), signal, conjugate(window))
    require(signal.ndim == window.ndim == 1 and signal.size and window.size)
    require(not is_small(signal, window))
    require(mode in ("valid", "same", "full"))
    if is_swapped := signal.size < window.size:
        signal, window = window, signal
    n, m = signal.size, window.size
    if mode == "valid":
        result = vecdot(np.lib.stride_tricks.sliding_window_view(signal, m), window)
    else:
        length, lead = (n, m // 2) if mode == "same" else (n + m - 1, m - 1)
        lags, terms = count(signal.queue, length, -lead)[:, None], count(signal.queue, m)
        places = lags.clip(0) + terms, (-lags).clip(0) + terms
        overlaps = (places[0] < n) & (places[1] < m)
        pairs = zip((signal, window), places, strict=True)
        result = vecdot(*(select(overlaps, part.take(i, mode="clip"), 0) for part, i in pairs))
    found = published(result).astype(signal.dtype, copy=False)
    return found[::-1].copy() if is_swapped else found


@handles("convolve")
def convolve(a: Operand, v: Operand, mode: str = "full") -> Strided:
    signal, window = sorted(as_vectors(a, v), key=lambda x: -x.size)
    require(signal.size and window.size)
    return correlate(signal, window[::-1].conj(), mode)


@handles("einsum")
def einsum(
    *arguments: _einsum.Argument,
    out: Operand | None = None,
    dtype: DTypeLike | None = None,
    order: str = "K",
    casting: "np._CastingKind" = "safe",
    optimize: _einsum.Optimize = False,
) -> Strided:
    queue, call = queue_of(arguments, out), _einsum.EinsumCall(arguments)
    arrays = [as_array(queue, x) for x in call.operands]
    needed = result_type(*arrays) if dtype is None else np.dtype(dtype)
    require(held_as(needed) in (PAIR, COMPLEX) and order in "KC")
    arrays = [x.astype(needed, casting=casting, copy=False) for x in arrays]
    result = on_arrays(call.evaluate)(arrays, optimize)
    return reductions.into(out, result.copy() if order == "C" or not result.ndim else result)
