"""The methods of np.ndarray that take several steps. Each has NumPy's name and parameters."""

from typing import cast

import numpy as np
from numpy._core import umath
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..kernel.launch import INT, LONG, MOST_ELEMENTS, PAIR
from ..ops.view import Places
from . import counting, elementwise, indexing, joining, masks, products, sorting, views
from .joining import as_array, as_arrays, to_host
from .operands import (
    Operand,
    can_cast,
    is_small,
    require,
    shape_of,
)
from .reductions import Axes, axes_of, into
from .strided import COMPLEX, FLOAT64, Snapshot, Strided, each_part, from_parts, snapshot
from .terms import Term, function, maximum, minimum, rint, select, sqrt
from .ufunc_methods import call, reduce

CLIP: np.ufunc = vars(umath)["clip"]


def astype(
    x: Strided,
    dtype: DTypeLike,
    order: str = "K",
    casting: "np._CastingKind" = "unsafe",
    subok: bool = True,
    copy: bool = True,
) -> Strided:
    needed = np.dtype(dtype)
    if not copy and x.dtype == needed and (order in "KA" or x.is_contiguous(order.upper())):
        return x
    require(casting in ("unsafe", "safe", "same_kind") and can_cast(x.dtype, needed, casting))
    if x.is_lazy and order in ("K", "C") and (lazy := masks.astype(x, needed)) is not None:
        return lazy
    result = elementwise.copy(x, order, None if x.dtype == needed else needed)
    return snapshot(result) if isinstance(x, Snapshot) else result


def view(x: Strided, dtype: DTypeLike | None = None, type: type | None = None) -> Strided:
    """ndarray.view.

    Complex pairs are not interleaved, so a view between real and complex is a copy.
    """
    require(type is None)
    if dtype is None or (needed := np.dtype(dtype)) == x.dtype:
        return x.viewed(x.layout)
    require({x.dtype, needed} == {FLOAT64, COMPLEX})
    if not x.ndim or (needed == COMPLEX and x.shape[-1] % 2):
        raise ValueError(f"an array of shape {x.shape} has no view as {needed}")
    if needed == COMPLEX:
        halves = (views.indexed(x, ..., slice(start, None, 2)) for start in range(2))
        return views.standing_for_view(from_parts(*map(elementwise.copy, halves)), x)
    both = joining.concatenate([views.indexed(part, ..., None) for part in x.parts], -1, FLOAT64)
    return views.standing_for_view(views.reshape(both, *x.shape[:-1], 2 * x.shape[-1]), x)


def sum_over(
    x: Strided,
    axis: Axes,
    dtype: DTypeLike | None,
    keepdims: bool,
    where: Operand,
    fewer: float = 0,
) -> Strided:
    """The sum, divided by the number of terms less `fewer`. NumPy warns if that is not positive."""
    size = x.frame.permuted(axes_of(x, axis)).size - fewer
    require(size > 0)
    dtype = FLOAT64 if dtype is None and x.dtype.kind in "biu" else dtype
    total = reduce(np.add, x, axis, dtype=dtype, keepdims=keepdims, where=where)
    count: Operand = np.asarray(size)[()]
    if where is not True:
        mask = views.broadcast_to(as_array(x.queue, where), x.shape)
        count = maximum(Term.of(reduce(np.add, mask, axis, keepdims=keepdims)) - fewer, 0)
    return elementwise.as_type(call(np.divide, total, count), total.dtype)


def mean(
    x: Strided,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: object = None,
    keepdims: bool = False,
    *,
    where: Operand = True,
) -> Strided:
    return into(out, sum_over(x, axis, dtype, keepdims, where))


def var(
    x: Strided,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: object = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Operand = True,
    mean: Operand | None = None,
) -> Strided:
    """ndarray.var. The variance of complex numbers is the sum of the variances of their parts."""
    require(not x.imag_cell or dtype is None)
    centre = sum_over(x, axis, dtype, True, where) if mean is None else as_array(x.queue, mean)
    first, *others = (
        sum_over(function(np.square)(part), axis, dtype, keepdims, where, ddof)
        for part in call(np.subtract, x, centre).parts
    )
    return into(out, Term.of(first) + others[0] if others else first)


def std(
    x: Strided,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    out: object = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Operand = True,
    mean: Operand | None = None,
) -> Strided:
    return into(out, sqrt(var(x, axis, dtype, None, ddof, keepdims, where=where, mean=mean)))


def clip(
    x: Strided,
    /,
    min: Operand | None = None,
    max: Operand | None = None,
    out: object = None,
    **options: object,
) -> Strided:
    if x.dtype.kind in "iu":  # a bound outside the type's range has no effect
        limits = np.iinfo(x.dtype.name)
        min = None if type(min) is int and min <= limits.min else min
        max = None if type(max) is int and max >= limits.max else max
    options |= {} if out is None else {"out": (out,)}
    if min is None or max is None:
        bounded = np.positive if min is max else np.maximum if max is None else np.minimum
        return call(bounded, x, *(bound for bound in (min, max) if bound is not None), **options)
    if x.held == PAIR:
        return call(CLIP, x, min, max, **options)
    return call(np.minimum, call(np.maximum, x, min), max, **options)


def round(x: Strided, decimals: int = 0, out: object = None) -> Strided:
    if x.is_lazy and out is None:
        lazy = masks.pointwise(lambda where, y: round(elementwise.masked(where, y, 0), decimals), x)
        if lazy is not None:
            return lazy
    if x.imag_cell:
        return into(out, each_part(lambda part: round(part, decimals), x))
    require(x.dtype.kind in "iuf" and abs(decimals) < 23)
    if x.dtype.kind in "iu":
        require(decimals >= 0)
        return into(out, call(np.positive, x))
    scale, term = 10.0 ** abs(decimals), Term.of(x)
    if decimals > 0:
        return into(out, rint(term * scale) / scale)
    return into(out, rint(term / scale) * scale if decimals else rint(term))


def take(
    x: Strided, indices: Operand, axis: int | None = None, out: object = None, mode: str = "raise"
) -> Strided:
    require(x.ndim and x.size and (x.imag_cell or not is_small(x, indices)))
    source = views.ravel(x) if axis is None else x
    along, index = normalize_axis_index(axis or 0, source.ndim), Term.of(as_arrays(x, indices)[1])
    require(np.can_cast(index.dtype, LONG) and mode in ("raise", "wrap", "clip"))
    index = index if index.held == INT else Term.of(elementwise.as_type(index, LONG))
    if mode != "raise":
        length = source.shape[along]
        index = index % length if mode == "wrap" else minimum(maximum(index, 0), length - 1)
    order = tuple(range(source.ndim - 1 + index.ndim))
    return into(out, indexing.take_along(source, along, Strided.of(index), order))


def compress(
    x: Strided, condition: Operand, axis: int | None = None, out: object = None
) -> Strided:
    require(len(shape_of(condition)) == 1)
    return take(x, counting.nonzero(as_array(x.queue, condition))[0], axis, out)


def repeated_places(counts: Strided) -> Strided:
    """np.arange(len(counts)).repeat(counts), for which only the total is fetched."""
    require(np.can_cast(counts.dtype, LONG))
    counts = elementwise.as_type(counts, LONG)
    is_wrong = (Term.of(counts) < 0) | (Term.of(counts) > MOST_ELEMENTS)
    total = int(to_host(reduce(np.add, select(is_wrong, MOST_ELEMENTS, counts), None)))
    require(total < MOST_ELEMENTS)  # or NumPy will raise, as for a negative count
    ends = views.indexed(counting.offsets(counts), slice(1, None))
    return sorting.search(ends, elementwise.count(counts.queue, total), "right")


def repeat(x: Strided, repeats: Operand, axis: int | None = None) -> Strided:
    require(x.size)
    source = views.ravel(x) if axis is None or not x.ndim else x
    along = normalize_axis_index(axis or 0, source.ndim)
    before, (length, *after) = source.shape[:along], source.shape[along:]
    if isinstance(repeats, Strided) and repeats.shape == (length,) and not is_small(repeats):
        return take(source, repeated_places(repeats), along)
    counts = to_host(repeats)
    if counts.ndim or counts.dtype.kind != "i" or int(counts) < 0:
        return take(source, np.arange(length).repeat(cast(Places, counts)), along)
    apart = views.indexed(source, *[slice(None)] * (along + 1), None)
    spread = views.broadcast_to(apart, (*before, length, int(counts), *after))
    return views.reshape(elementwise.copy(spread), *before, length * int(counts), *after)


def dot(a: Operand, b: Operand, out: object = None) -> Strided:
    x, y = as_arrays(a, b)
    if not (x.shape and y.shape):
        return into(out, call(np.multiply, x, y))
    if x.ndim > 1 and y.ndim > 2:
        rows = views.indexed(x, ..., *[None] * (y.ndim - 1), slice(None))
        return into(out, views.indexed(products.matmul(rows, y), ..., 0, slice(None)))
    return products.matmul(x, y, out=out)
