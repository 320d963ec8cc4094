"""The methods of np.ndarray. NumPy's functions of the same names call them."""

import numpy as np
from numpy._core import _methods
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import DTypeLike

from ..device.array import (
    Array,
    Scalar,
    elementwise,
    fallback,
    indexing,
    protocols,
    reductions,
    views,
)
from ..device.array.complex import COMPLEX, Complex, each_part
from ..device.array.operands import (
    as_array,
    on_device,
    require,
    require_kernels,
    require_resident,
    shape_of,
)
from ..device.array.protocols import Function, handles
from ..device.array.reductions import Axes
from ..device.kernel.launch import INT, LONG, PAIR
from .borrowed import borrow
from .composed import optional_parts
from .conversion import asarray, decoded
from .typed import maximum, minimum, on_arrays, rint, sqrt

method = np.ndarray

handles(method.reshape)(views.reshape)
handles(method.ravel)(views.ravel)
handles(method.flatten)(views.flatten)
handles(method.astype)(elementwise.astype)
handles(method.nonzero)(indexing.nonzero)


def outs(out: object) -> tuple[object, ...]:
    return () if out is None else (out,)


def view_by(function: Function) -> Function:
    def take_view(x: Array, *given: object, **named: object) -> Array:
        require(isinstance(x, Array))
        return views.through_stand_in(
            x, lambda stand_in: np.asarray(function(stand_in, *given, **named))
        )

    return take_view


VIEWS: list[Function] = [method.transpose, method.swapaxes, method.squeeze, method.diagonal]
VIEWS += [np.broadcast_to, np.lib.stride_tricks.sliding_window_view]
for function in VIEWS:
    handles(function)(view_by(function))


@handles(method.view)
def view(x: Array, dtype: DTypeLike | None = None) -> Array:
    """The parts of complex pairs are not interleaved, so such a view is a read-only copy."""
    require(not (isinstance(dtype, type) and issubclass(dtype, np.ndarray)))
    needed = x.dtype if dtype is None else on_device(dtype)
    if needed == x.dtype:
        return x.viewed(x.layout)
    if needed == PAIR and x.dtype != COMPLEX:
        return fallback.array_from(decoded, "view", lambda a, kind: a.view(kind), x, dtype)
    require({x.dtype, needed} == {PAIR, COMPLEX})
    if not x.ndim or (needed == COMPLEX and x.shape[-1] % 2):
        raise ValueError(f"an array of shape {x.shape} has no view as {needed}")
    if needed == COMPLEX:
        result: Array = Complex(x[..., ::2].copy(), x[..., 1::2].copy())
    else:
        result = on_arrays(np.stack)(x.parts, -1).reshape(*x.shape[:-1], 2 * x.shape[-1])
    return result.viewed(result.layout, writeable=False)


@handles(method.copy)
def copy(x: Array, order: str = "C") -> Array:
    return x if isinstance(x, Scalar) else elementwise.copy(x, order)


@handles(method.conj, method.conjugate)
def conjugate(x: Array) -> Array:
    return protocols.operate(np.conjugate, x) if x.dtype.kind == "c" else x


@handles(method.fill)
def fill(x: Array, value: object) -> None:
    require(not shape_of(value))
    elementwise.assign(x, value)


@handles(method.setflags)
def setflags(x: Array, write: bool | None = None) -> None:
    x.writeable = x.writeable if write is None else bool(write)


@handles(method.resize)
def resize(x: Array, *shape: object, refcheck: bool = True) -> None:
    raise ValueError("a device array cannot be resized in place: use np.resize")


@handles(method.to_device)
def to_device(x: Array, device: object, *, stream: None = None) -> object:
    return asarray(x, device=device)


def reducer(ufunc: np.ufunc) -> Function:
    def reduce(
        x: Array,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: object = None,
        keepdims: bool = False,
        **options: object,
    ) -> object:
        return on_arrays(ufunc.reduce)(x, axis, dtype, out, keepdims, **options)

    return reduce


def reducer_without_dtype(ufunc: np.ufunc) -> Function:
    def reduce(
        x: Array, axis: Axes = None, out: object = None, keepdims: bool = False, **options: object
    ) -> object:
        return on_arrays(ufunc.reduce)(x, axis, out=out, keepdims=keepdims, **options)

    return reduce


def accumulator(ufunc: np.ufunc) -> Function:
    def accumulate(
        x: Array, axis: int | None = None, dtype: DTypeLike | None = None, out: object = None
    ) -> object:
        return on_arrays(ufunc.accumulate)(
            x.ravel() if axis is None or not x.ndim else x, axis or 0, dtype, out
        )

    return accumulate


handles(method.sum)(reducer(np.add))
handles(method.prod)(reducer(np.multiply))
handles(method.max)(reducer_without_dtype(np.maximum))
handles(method.min)(reducer_without_dtype(np.minimum))
handles(method.any)(reducer_without_dtype(np.logical_or))
handles(method.all)(reducer_without_dtype(np.logical_and))
handles(method.cumsum)(accumulator(np.add))
handles(method.cumprod)(accumulator(np.multiply))


def without_axes(kept: Array, axis: Axes, keepdims: bool, out: object) -> Array:
    axes = tuple(range(kept.ndim)) if axis is None else normalize_axis_tuple(axis, kept.ndim)
    result = kept if keepdims else kept.squeeze(axes)
    return reductions.into(outs(out), result)


def statistic(function: Function) -> Function:
    """NumPy's own code, but with the axes kept, since it would fetch a scalar to give it a type."""

    def compute(
        x: Array,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: object = None,
        *rest: object,
        keepdims: bool = False,
        **options: object,
    ) -> Array:
        require_resident(x.dtype)
        require(x.ndim or axis is None)
        kept = function(np.atleast_1d(x), axis, dtype, None, *rest, keepdims=True, **options)
        assert isinstance(kept, Array)
        return without_axes(kept, axis, keepdims and bool(x.ndim), out)

    return compute


def variance(
    x: Array, axis: Axes, dtype: DTypeLike | None, *rest: object, **options: object
) -> object:
    """That of complex numbers is the sum of their parts'."""
    if not isinstance(x, Complex):
        return borrow(vars(_methods)["_var"])(x, axis, dtype, *rest, **options)
    require(dtype is None)
    pairs = zip(x.parts, optional_parts(options.pop("mean", None)), strict=True)
    return on_arrays(np.add)(
        *(variance(part, axis, None, *rest, mean=m, **options) for part, m in pairs)
    )


handles(method.mean)(statistic(borrow(vars(_methods)["_mean"])))
handles(method.var)(statistic(variance))
handles(method.std)(statistic(lambda *given, **named: sqrt(variance(*given, **named))))


def finder(extreme: np.ufunc) -> Function:
    def find(
        x: Array, axis: int | None = None, out: object = None, *, keepdims: bool = False
    ) -> Array:
        """The first place that holds the extreme, which is NaN if any term is."""
        require(not x.queue.is_host and x.size and x.ndim)
        require_kernels(x.dtype)
        axes = range(x.ndim) if axis is None else [normalize_axis_index(axis, x.ndim)]
        shape = [n if a in axes else 1 for a, n in enumerate(x.shape)]
        places = elementwise.count(x.queue, int(np.prod(shape))).reshape(shape)
        is_extreme = x == extreme.reduce(x, axis, keepdims=True)
        is_extreme = is_extreme | np.isnan(x) if x.dtype.kind == "f" else is_extreme
        first = elementwise.select(is_extreme, places, places.size).min(axis, keepdims=True)
        return without_axes(first.astype(LONG, "C"), axis, keepdims, out)

    return find


handles(method.argmax)(finder(np.maximum))
handles(method.argmin)(finder(np.minimum))


@handles(method.clip)
def clip(x: Array, min: object = None, max: object = None, out: object = None) -> object:
    if x.dtype.kind == "i":  # a bound that the type cannot hold bounds nothing
        limits = np.iinfo(x.dtype.name)
        min = None if type(min) is int and min <= limits.min else min
        max = None if type(max) is int and max >= limits.max else max
    if min is None or max is None:
        bounded = on_arrays(np.positive) if min is max else maximum if max is None else minimum
        return bounded(x, *(bound for bound in (min, max) if bound is not None), out=out)
    if x.dtype == PAIR:
        return on_arrays(vars(np._core.umath)["clip"])(x, min, max, out=out)
    return minimum(maximum(x, min), max, out=out)


@handles(method.round)
def round_(x: Array, decimals: int = 0, out: object = None) -> object:
    if isinstance(x, Complex):
        return reductions.into(outs(out), each_part(lambda part: part.round(decimals), x))
    require(x.dtype.kind in "if" or x.dtype == PAIR)
    if x.dtype.kind == "i":
        require(decimals >= 0)
        return on_arrays(np.positive)(x, out=out)
    if not decimals:
        return rint(x, out=out)
    require(abs(decimals) < 23)
    there, back = map(on_arrays, (np.multiply, np.divide)[:: 1 if decimals > 0 else -1])
    scale = 10.0 ** abs(decimals)
    return back(rint(there(x, scale)), scale, out=out)


@handles(method.trace)
def trace(
    x: Array,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    dtype: DTypeLike | None = None,
    out: object = None,
) -> Array:
    return x.diagonal(offset, axis1, axis2).sum(-1, dtype, out)


@handles(method.take)
def take(
    x: Array, indices: object, axis: int | None = None, out: object = None, mode: str = "raise"
) -> Array:
    if isinstance(x, Complex):
        return reductions.into(outs(out), each_part(lambda p: p.take(indices, axis, mode=mode), x))
    require(not x.queue.is_host and x.ndim and x.size)
    source = x.ravel() if axis is None else x
    along, index = normalize_axis_index(axis or 0, source.ndim), as_array(x.queue, indices)
    require(index.dtype.kind == "i" and mode in ("raise", "wrap", "clip"))
    length = source.shape[along]
    index = (
        index % length if mode == "wrap" else index.clip(0, length - 1) if mode == "clip" else index
    )
    require_kernels(index.dtype)
    order = tuple(range(source.ndim - 1 + index.ndim))
    return reductions.into(outs(out), indexing.take_along(source, along, index, order))


@handles(method.compress)
def compress(x: Array, condition: object, axis: int | None = None, out: object = None) -> Array:
    require(len(shape_of(condition)) == 1)
    return x.take(as_array(x.queue, condition).nonzero()[0], axis, out)


@handles(method.repeat)
def repeat(x: Array, repeats: object, axis: int | None = None) -> Array:
    if isinstance(x, Complex):
        return each_part(lambda part: part.repeat(repeats, axis), x)
    require(not x.queue.is_host and x.size)
    source = x.ravel() if axis is None or not x.ndim else x
    along, counts = normalize_axis_index(axis or 0, source.ndim), np.asarray(repeats)
    before, (length, *after) = source.shape[:along], source.shape[along:]
    if counts.ndim or counts.dtype.kind != "i" or counts < 0:
        return source.take(np.arange(length).repeat(counts), along)
    spread = views.broadcast_to(
        on_arrays(np.expand_dims)(source, along + 1), (*before, length, int(counts), *after)
    )
    return elementwise.copy(spread).reshape(*before, length * int(counts), *after)


@handles(method.searchsorted)
def searchsorted(x: Array, v: object, side: str = "left", sorter: None = None) -> Array:
    """A binary search, with a step for each bit of the length. NaN sorts last."""
    require(
        not x.queue.is_host
        and x.ndim == 1
        and x.size
        and side in ("left", "right")
        and sorter is None
    )
    keys = as_array(x.queue, v)
    require_kernels(x.dtype, keys.dtype)

    def is_less(a: Array, b: Array) -> Array:
        return (a < b) | ((b != b) & (a == a))

    found = elementwise.full(keys.shape, as_array(x.queue, 0, INT), INT)
    for bit in reversed(range(x.size.bit_length())):
        further = found + 2**bit
        last = x.take(np.minimum(further, x.size) - 1)
        is_before = is_less(last, keys) if side == "left" else ~is_less(keys, last)
        found = elementwise.select(is_before & (further <= x.size), further, found)
    return elementwise.snapshot(found.astype(LONG, "C"))
