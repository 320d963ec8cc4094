"""The methods of ufuncs that reduce: which order NumPy takes, and so which kernel has its bits."""

import functools
import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import DTypeLike

from ..kernel.launch import BOOL, INT, LONG, PAIR, DType
from ..ops.op import Step
from ..ops.reductions import InAnyOrder, InTurn, Reduction, Scan
from ..ops.segments import LONGEST_RUN, ReduceAt
from ..ops.sums import ROW, LongProduct, ShortSum, Sum
from ..ops.ufuncs import has_kernel, named
from ..ops.view import Shape, View, dense, merged
from . import elementwise, layout, ufuncs
from .array import Array
from .operands import as_array, on_device, queue_of, requested, require, require_kernels, upload

Axes = int | Sequence[int] | None

EXTREMES = named("maximum minimum fmax fmin")
IN_ANY_ORDER = named(
    "add multiply logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor"
)
FEW_TERMS = 4  # up to here, a reduction along an axis is a pointwise step
MOST_CHUNKS = 2**15

# A few threads with so many terms each in turn would be slower than the host.
SERIAL_TERMS, SERIAL_THREADS = 2**16, 32


def is_serial(threads: int, terms: int) -> bool:
    return terms > SERIAL_TERMS and threads < SERIAL_THREADS


def is_in_any_order(ufunc: np.ufunc, dtype: DType) -> bool:
    return ufunc in EXTREMES or (ufunc in IN_ANY_ORDER and dtype in (LONG, INT, BOOL))


@functools.lru_cache(256)
def total_type(ufunc: np.ufunc, given: DType, needed: DType | None) -> DType:
    total = on_device(ufunc.reduce(np.ones(1, given), dtype=needed, keepdims=True).dtype)
    require_kernels(given)
    require(has_kernel(ufunc, (total,) * 3))
    return total


def into(out: tuple[object, ...], result: Array) -> Array:
    if not out:
        return elementwise.snapshot(result)
    (target,) = out
    require(
        isinstance(target, Array) and (target.shape, target.dtype) == (result.shape, result.dtype)
    )
    assert isinstance(target, Array)
    elementwise.assign(target, result)
    return target


@functools.lru_cache(1024)
def choose(
    ufunc: np.ufunc, view: View, given: DType, dtype: DType, axes: Shape, buffer_size: int
) -> Reduction:
    order = layout.ufunc_order(view)
    kept, reduced = (tuple(a for a in order if (a in axes) == side) for side in (False, True))
    count, terms = view.permuted(kept).size, view.permuted(reduced)
    long_axes = [axis for axis in order if view.shape[axis] > 1]
    long_reduced = [axis for axis in long_axes if axis in axes]
    is_innermost = bool(long_reduced) and long_axes[-1] in axes
    if is_in_any_order(ufunc, dtype):
        return InAnyOrder(ufunc, dtype, kept, reduced, is_innermost)
    require(ufunc is np.add or len(long_reduced) <= 1 or ufunc is np.multiply)
    if is_innermost and ufunc in (np.add, np.multiply):
        require(dtype == PAIR and long_axes[-len(long_reduced) :] == long_reduced)
        is_one_run = len(merged(terms.shape, [terms.strides])[0]) == 1
        if ufunc is np.add:
            require(is_one_run or count == 1)
            chunks = layout.chunks_of_sum(terms, given, buffer_size)
            require(len(chunks) <= 2 and chunks[0][1] <= MOST_CHUNKS)
            return Sum(ufunc, dtype, kept, reduced, chunks)
        if terms.size >= 2 * ROW:
            require(is_one_run and given == PAIR and terms.size <= LONGEST_RUN)
            return LongProduct(ufunc, dtype, kept, reduced)
    require(not is_serial(count, terms.size) and ufunc.__name__ != "fast_add")
    return InTurn(ufunc, dtype, kept, reduced)


def of_few_terms(op: Reduction, x: Array) -> Array:
    """With the kept axes in the order of memory."""
    rest, terms = x.layout.permuted(op.kept), x.layout.permuted(op.reduced)
    addresses = np.broadcast_to(terms.addresses(), terms.shape).ravel().tolist()
    operands = [Array(x.cell, rest._replace(offset=address)) for address in addresses]
    order = tuple(range(len(op.kept)))
    operands = [elementwise.as_type(term, op.dtype) for term in operands]
    if isinstance(op, Sum):
        return elementwise.apply(ShortSum(len(operands)), PAIR, operands, order)
    if op.ufunc.identity is not None and not isinstance(op, InAnyOrder):
        operands.insert(0, as_array(x.queue, np.array(op.ufunc.identity, op.dtype)))
    total, *others = operands
    for term in others:
        total = elementwise.apply(op.join, op.dtype, [total, term], order)
    return total


def reduce(
    ufunc: np.ufunc,
    array: object,
    axis: Axes = 0,
    dtype: DTypeLike | None = None,
    out: tuple[object, ...] = (),
    keepdims: bool = False,
    initial: object = None,
    where: object = True,
) -> Array:
    x = as_array(queue_of([array, out, where]), array)
    total = total_type(ufunc, x.dtype, requested(dtype))
    require(x.ndim or axis is None or axis == ())
    axes = tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)
    terms = x.layout.permuted(axes).size
    require(len(axes) <= 1 or ufunc in EXTREMES | IN_ANY_ORDER)
    start = ufunc.identity if initial is None else initial
    require(terms or start is not None)
    if initial is not None or where is not True:
        require(is_in_any_order(ufunc, total) and start is not None)
    if where is not True:
        neutral = np.array(start if ufunc.identity is None else ufunc.identity).astype(total)
        mask = Array(
            (truth := as_array(x.queue, where)).cell, elementwise.fitted(truth.layout, x.shape)
        )
        x = elementwise.select(mask, elementwise.as_type(x, total), neutral)

    order = layout.ufunc_order(x.layout)
    kept, reduced = (tuple(a for a in order if (a in axes) == side) for side in (False, True))
    shape = x.layout.permuted(kept).shape
    if not x.size:
        value = as_array(x.queue, np.array(start if start is not None else 0).astype(total))
        cell = elementwise.full(shape, value, total).cell
    else:
        if x.queue.is_host:
            op = Reduction(ufunc, total, kept, reduced)
        else:
            op = choose(ufunc, x.layout._replace(offset=0), x.dtype, total, axes, np.getbufsize())
        if not x.queue.is_host and 1 < terms <= FEW_TERMS and x.size > terms:
            cell = of_few_terms(op, x).cell
        else:
            cell = x.queue.record(
                Step(op, shape, total, (x.layout.broadcast(x.shape),)), [x.cell.node]
            )

    view = dense(tuple([1 if a in axes else n for a, n in enumerate(x.shape)]), order)
    result = Array(cell, view if keepdims else view.permuted(sorted(kept)))
    if initial is not None:
        ufuncs.call(ufunc, result, as_array(x.queue, initial, total), out=(result,))
    return into(out, result)


def accumulate(
    ufunc: np.ufunc,
    array: object,
    axis: int = 0,
    dtype: DTypeLike | None = None,
    out: tuple[object, ...] = (),
) -> Array:
    x = as_array(queue_of([array, out]), array)
    total = total_type(ufunc, x.dtype, requested(dtype))
    require(x.ndim and isinstance(axis, int | np.integer))
    order = layout.ufunc_order(x.layout)
    view = x.layout.broadcast(x.shape).permuted(order)
    place = order.index(normalize_axis_index(axis, x.ndim))
    kept = tuple(a for a in range(x.ndim) if a != place)
    require(x.queue.is_host or not is_serial(view.permuted(kept).size, view.shape[place]))
    op = Scan(ufunc, total, kept, (place,), math.prod(view.shape[place + 1 :]))
    cell = x.queue.record(Step(op, view.shape, total, (view,)), [x.cell.node])
    return into(out, Array(cell, dense(x.shape, order)))


def reduceat(
    ufunc: np.ufunc,
    array: object,
    indices: object,
    axis: int = 0,
    dtype: DTypeLike | None = None,
    out: tuple[object, ...] = (),
) -> Array:
    x = as_array(queue_of([array, indices, out]), array)
    total = total_type(ufunc, x.dtype, requested(dtype))
    starts = np.asarray(indices)
    require(not x.queue.is_host and x.size and starts.ndim == 1 and starts.size)
    axis = normalize_axis_index(axis, x.ndim)
    require(starts.dtype.kind == "i" and 0 <= starts.min() <= starts.max() < x.shape[axis])
    counts = np.maximum(1, np.diff(starts, append=x.shape[axis]))
    longest = int(counts.max())
    has_tree = ufunc.__name__ in ("multiply", "fast_add") and total == PAIR
    require(
        longest
        <= (2 * ROW if ufunc is np.multiply and has_tree else 2 if has_tree else LONGEST_RUN)
    )
    require(total in (PAIR, LONG, INT, BOOL) or ufunc is not np.add)

    shape = (*x.shape[:axis], len(starts), *x.shape[axis + 1 :])
    along = [int(a == axis) for a in range(x.ndim)]
    corners = tuple([0 if a == axis else stride for a, stride in enumerate(x.layout.strides)])
    views = [View(shape, corners, x.layout.offset), *[View(shape, tuple(along))] * 2]
    order = layout.ufunc_order(*views)  # the operand has no say in where the reduced axis goes
    permuted = tuple([view.broadcast(shape).permuted(order) for view in views])
    step = Step(
        ReduceAt(ufunc, total, x.layout.strides[axis], longest), permuted[0].shape, total, permuted
    )
    operands = [x, upload(x.queue, starts, INT), upload(x.queue, counts, INT)]
    cell = x.queue.record(step, [operand.cell.node for operand in operands])
    return into(out, Array(cell, dense(shape, order)))


def outer(ufunc: np.ufunc, a: object, b: object, **options: object) -> object:
    queue = queue_of([a, b])
    x, y = as_array(queue, a), as_array(queue, b)
    return ufunc(x[(..., *[None] * y.ndim)], y, **options)
