"""Functions that NumPy has in C, or begins in a way that borrowing cannot follow, as array code."""

import functools
import operator
from collections.abc import Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..device.array import Array, elementwise, indexing, joining, layout, views
from ..device.array.complex import Complex, each_part, from_parts
from ..device.array.elementwise import select
from ..device.array.operands import (
    WEAK,
    arrays_in,
    as_array,
    queue_of,
    require,
    require_kernels,
    require_resident,
    shape_of,
    type_of,
)
from ..device.array.protocols import handles
from ..device.array.reductions import Axes
from ..device.kernel.launch import BOOL, PAIR, DType
from ..device.ops.op import Step
from ..device.ops.pointwise import Roll
from ..device.ops.view import View
from .conversion import asnumpy
from .typed import isnan, on_arrays

handles(np.concatenate)(joining.concatenate)


def operands(*given: object) -> list[Array]:
    queue = queue_of(given)
    return [as_array(queue, x) for x in given]


def optional_parts(z: object) -> tuple[object, object]:
    return (None, None) if z is None else (on_arrays(np.real)(z), on_arrays(np.imag)(z))


@handles(np.where)
def where(condition: object, *choices: object) -> Array | tuple[Array, ...]:
    if not choices:
        return indexing.nonzero(*operands(condition))
    require(len(choices) == 2)
    return select(condition, *choices)


@handles(np.copy)
def copy(a: Array, order: str = "K", subok: bool = False) -> Array:
    return elementwise.copy(operands(a)[0], order)


@handles(np.astype)
def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: None = None) -> Array:
    return x.astype(dtype, copy=copy)


@handles(np.copyto)
def copyto(
    dst: object, src: object, casting: elementwise.Casting = "same_kind", where: object = True
) -> None:
    require(isinstance(dst, Array))
    assert isinstance(dst, Array)
    source = src if type(src) in WEAK else as_array(dst.queue, src)
    given = (
        source.dtype if isinstance(source, Array) else np.result_type(dst.dtype, type_of(source))
    )
    require(np.can_cast(given, dst.dtype, casting))
    elementwise.assign(dst, source, where)


@handles(np.putmask)
def putmask(a: object, mask: object, values: object) -> None:
    require(shape_of(mask) == shape_of(a) and shape_of(values) in ((), shape_of(a)))
    copyto(a, values, "unsafe", operands(a, mask)[1].astype(BOOL, copy=False))


@handles(np.broadcast_arrays)
def broadcast_arrays(*given: object, subok: bool = False) -> tuple[Array, ...]:
    arrays = operands(*given)
    shape = np.broadcast_shapes(*(x.shape for x in arrays))
    return tuple(x if x.shape == shape else views.broadcast_to(x, shape) for x in arrays)


@handles(np.shares_memory, np.may_share_memory)
def shares_memory(a: object, b: object, /, max_work: int | None = None) -> bool:
    if not (isinstance(a, Array) and isinstance(b, Array)):
        return False
    if not any(x.cell is y.cell for x in a.parts for y in b.parts):
        return False
    memory = np.empty(a.cell.node.size, np.uint8)  # which is never touched
    return np.shares_memory(a.layout.of(memory), b.layout.of(memory))


@handles(np.roll)
def roll(a: Array, shift: int | Sequence[int], axis: Axes = None) -> Array:
    if isinstance(a, Complex):
        return each_part(lambda part: on_arrays(np.roll)(part, shift, axis), a)
    require(isinstance(a, Array) and not a.queue.is_host and a.size)
    if axis is None:
        return roll(a.ravel(), shift, 0).reshape(a.shape)
    if type(shift) is type(axis) is int:
        moves = [(shift, axis)]
    else:
        pairs = np.broadcast(np.asarray(shift), np.asarray(axis))
        require(pairs.ndim <= 1 and pairs.size)
        moves = [(operator.index(by), operator.index(along)) for by, along in pairs]
    for by, along in moves:
        step, view = roll_step(a.layout, a.dtype, by, normalize_axis_index(along, a.ndim))
        a = Array(a.queue.record(step, [a.cell.node] * 2), view)
    return a


@functools.lru_cache(1024)
def roll_step(source: View, dtype: DType, shift: int, axis: int) -> tuple[Step, View]:
    require_kernels(dtype)
    shape, strides, offset = source
    along = [int(other == axis) for other in range(len(shape))]
    rest = View(shape, (*strides[:axis], 0, *strides[axis + 1 :]), offset)
    index = View(shape, tuple(along), -(shift % shape[axis]))
    op = Roll((axis,), (shape[axis],), (strides[axis],))
    return elementwise.pointwise_step(op, dtype, (rest, index), layout.copy_order(source))


@handles(np.delete)
def delete(arr: object, obj: object, axis: int | None = None) -> Array:
    """The host works out what is left. The two ways to take it give NumPy's layouts."""
    x = as_array(queue_of([arr, obj]), arr)
    require(not x.queue.is_host and x.size)
    require_resident(x.dtype)
    source = x.ravel() if axis is None else x
    along = normalize_axis_index(axis or 0, source.ndim)
    gone = asnumpy(obj) if arrays_in(obj) else obj
    kept = on_arrays(np.delete)(np.arange(source.shape[along]), gone)
    if np.asarray(gone).size == 1 and np.asarray(gone).dtype != BOOL:  # a slice is one object
        return source.take(kept, along).copy("F" if source.flags.fnc else "C")
    return source[(slice(None),) * along + (kept,)]


@handles(np.append)
def append(arr: object, values: object, axis: int | None = None) -> Array:
    """From 2.6, NumPy's own code converts its operands in C."""
    return joining.concatenate([arr, values], axis)


@handles(np.argwhere)
def argwhere(a: Array) -> Array:
    require(a.ndim)
    return on_arrays(np.stack)(a.nonzero()).T


@handles(np.searchsorted)
def searchsorted(a: object, v: object, side: str = "left", sorter: object = None) -> Array:
    return as_array(queue_of([a, v, sorter]), a).searchsorted(v, side, sorter)


@handles(np.digitize)
def digitize(x: object, bins: object, right: bool = False) -> Array:
    values, edges = operands(x, bins)
    require_kernels(values.dtype, edges.dtype)
    require(edges.ndim == 1 and (edges[:-1] <= edges[1:]).all())
    return edges.searchsorted(values, "left" if right else "right")


@handles(np.count_nonzero)
def count_nonzero(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    require_resident(a.dtype)
    return a.astype(BOOL, copy=False).sum(axis, keepdims=keepdims)


@handles(np.fix)
def fix(x: Array, out: object = None) -> object:
    return on_arrays(np.trunc)(x, out=out)


@handles(np.bincount)
def bincount(x: object, /, weights: object = None, minlength: int = 0) -> Array:
    """Counting is work on indices, and so the host's. Weights are added in turn, as NumPy does."""
    bins, terms = operands(x, 0 if weights is None else weights)
    counts = np.bincount(bins.fetch(), minlength=minlength)
    if weights is None:
        return as_array(bins.queue, counts)
    require(terms.shape == bins.shape and bins.dtype != BOOL)
    sums = elementwise.full(counts.shape, as_array(bins.queue, 0, PAIR), PAIR)
    on_arrays(np.add.at)(sums, bins, terms.astype(PAIR, casting="safe", copy=False))
    return sums


@handles(np.interp)
def interp(x: object, xp: object, fp: object, left: object = None, right: object = None) -> Array:
    """NumPy's formula, in pairs."""
    arrays = operands(x, xp, fp)
    if isinstance(arrays[2], Complex):
        ends = [optional_parts(end) for end in (left, right)]
        return from_parts(
            *(interp(x, xp, *part) for part in zip(arrays[2].parts, *ends, strict=True))
        )
    require_kernels(*(a.dtype for a in arrays))
    at, knots, values = (a.astype(PAIR, copy=False) for a in arrays)
    require(knots.ndim == 1 and knots.shape == values.shape and knots.size > 1)
    before = (knots.searchsorted(at, "right") - 1).clip(0, knots.size - 2)
    (x0, x1), (y0, y1) = ((a[before], a[1:][before]) for a in (knots, values))
    with np.errstate(all="ignore"):
        slope = (y1 - y0) / (x1 - x0)
        result = slope * (at - x0) + y0
        result = select(isnan(result), select(y0 == y1, y0, slope * (at - x1) + y1), result)
    result = select(at == knots[-1], values[-1], select(at == x0, y0, result))
    result = select(at < knots[0], values[0] if left is None else left, result)
    result = select(at > knots[-1], values[-1] if right is None else right, result)
    return elementwise.snapshot(select(isnan(at), at, result))
