"""Sorting and searching. The functions with NumPy's names have its parameters."""

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..kernel.launch import INT, LONG, PAIR, WORD, DType
from ..ops.op import Step
from ..ops.sorting import Search, Side, Sort, Ties
from ..ops.view import View, dense
from . import elementwise, layout, views
from .joining import as_arrays, to_host
from .operands import Operand, require, require_kernels, result_type
from .strided import Strided, snapshot
from .terms import function

NO_ELEMENTS = np.empty(0)


def ties_in_comparisons(dtype: DType) -> Ties:
    return Ties.FLOAT64 if dtype.type is np.float64 else Ties.VALUES


def sorted_along(x: Strided, axis: int, op: Sort) -> Strided:
    """Sorts along an axis, which becomes the innermost in memory. The others keep their order."""
    order = (*[other for other in layout.copy_order(x.frame) if other != axis], axis)
    rows, dtype = x.frame.permuted(order), INT if op.gives_places else x.dtype
    step = Step(op, rows.shape, INT if op.gives_places else x.held, (rows,))
    return Strided(elementwise.record(step, [x]), dense(x.shape, order), dtype)


def places_in_order(x: Strided, axis: int = 0) -> Strided:
    """The stable argsort, in int32."""
    return sorted_along(x, axis, Sort(ties_in_comparisons(x.dtype), gives_places=True))


def search(ordered: Strided, values: Strided, side: Side) -> Strided:
    """np.searchsorted, in int32 and in C order. Requires: `ordered` is flat, and not empty."""
    dtype = result_type(ordered, values)
    require_kernels(dtype)
    ordered, values = (elementwise.as_type(x, dtype) for x in (ordered, values))
    (length,), (stride,), first = ordered.frame
    op = Search(length, stride, side, ties_in_comparisons(dtype))
    frames = View((), (), first).broadcast(values.shape), values.frame
    step = Step(op, values.shape, INT, frames)
    return Strided(elementwise.record(step, [ordered, values]), dense(values.shape), INT)


def rows_of(a: Strided, axis: int | None) -> tuple[Strided, int]:
    require(a.size and (a.ndim or axis is None))
    require_kernels(a.dtype)
    return (views.ravel(a), 0) if axis is None else (a, normalize_axis_index(axis, a.ndim))


def asks_for_stable(kind: str | None, order: None, stable: bool | None) -> bool:
    if kind is not None or order is not None:  # NumPy raises its own error if they are wrong
        NO_ELEMENTS.sort(kind=kind, order=order, stable=stable)  # type: ignore[arg-type]
    return bool(stable) or (kind is not None and str(kind)[0].lower() in "sm")


def order_reversed(x: Strided) -> Strided:
    """Values in the opposite order, in which NaN is still last. It is its own inverse."""
    return function(np.negative if x.held in (PAIR, WORD) else np.invert)(x)


def sort(
    a: Strided,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool | None = None,
) -> Strided:
    if descending:
        return order_reversed(sort(order_reversed(a), axis, kind, order, stable=stable))
    x, along = rows_of(a, axis)
    # NumPy's default order of zeros and NaNs is the same on every machine only for pairs.
    is_stable = asks_for_stable(kind, order, stable) or x.held != PAIR
    result = sorted_along(x, along, Sort(Ties.VALUES if is_stable else Ties.BITS, False))
    axes = layout.copy_order(x.frame)
    return result if axes[-1] == along else elementwise.full(x.shape, result, x.dtype, axes)


def argsort(
    a: Strided,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool | None = None,
) -> Strided:
    """np.argsort, which here is always stable."""
    asks_for_stable(kind, order, stable)
    x, along = rows_of(a, axis)
    return elementwise.copy(
        places_in_order(order_reversed(x) if descending else x, along), "C", LONG
    )


def check_partition(a: Strided, kth: Operand, axis: int | None, kind: str, order: None) -> None:
    """Raises NoKernel for a call that is wrong, so that NumPy gives its own error."""
    x, along = rows_of(a, axis)
    places, length = to_host(kth), x.shape[along]
    require(kind == "introselect" and order is None)
    require(places.ndim <= 1 and places.dtype.kind in "iu")
    require(all(-length <= int(place) < length for place in places.flat))


def partition(
    a: Strided, kth: Operand, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Strided:
    """np.partition, by a full sort, since a sorted array is partitioned at every place."""
    check_partition(a, kth, axis, kind, order)
    return sort(a, axis)


def argpartition(
    a: Strided, kth: Operand, axis: int | None = -1, kind: str = "introselect", order: None = None
) -> Strided:
    check_partition(a, kth, axis, kind, order)
    return argsort(a, axis)


def searchsorted(
    a: Strided, v: Operand, side: str = "left", sorter: Operand | None = None
) -> Strided:
    require(a.ndim == 1 and a.size and side in ("left", "right") and sorter is None)
    places = search(a, as_arrays(a, v)[1], "left" if side == "left" else "right")
    return snapshot(elementwise.copy(places, "C", LONG))
