"""The methods of ufuncs that reduce: which order NumPy takes, and so which kernel has its bits."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import DTypeLike

from ..kernel.launch import BOOL, INT, LONG, PAIR, WORD, DType
from ..ops.any_order import ArgExtreme, InAnyOrder
from ..ops.blocks import BLOCK, LONGEST_IN_TURN, BlockScan, BlockSum
from ..ops.faults import error_state
from ..ops.op import Step
from ..ops.reductions import InTurn, Reduction, Scan
from ..ops.segments import LONGEST_RUN, ReduceAt
from ..ops.sums import ROW, GatheredSum, LongProduct, ShortSum, Sum
from ..ops.ufuncs import has_kernel, ufuncs_named
from ..ops.view import Shape, View, dense, merged
from ..runtime.queue import Cell
from . import elementwise, foresight, layout, ufuncs
from .joining import as_array, select, to_host
from .operands import Operand, is_small, queue_of, require, require_kernels, upload
from .strided import FLOAT64, Strided, held_as, snapshot

Axes = int | Sequence[int] | None

EXTREMES = ufuncs_named("maximum minimum fmax fmin")
IN_ANY_ORDER = ufuncs_named(
    "add multiply logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor"
)
FEW_TERMS = 4  # up to here, a reduction along an axis is a pointwise step
MOST_CHUNKS = 2**15

# A few threads with so many terms each in turn would be slower than the host.
SERIAL_TERMS, SERIAL_THREADS = 2**16, 32


def is_serial(threads: int, terms: int) -> bool:
    return terms > SERIAL_TERMS and threads < SERIAL_THREADS


def is_in_any_order(ufunc: np.ufunc, dtype: DType) -> bool:
    return ufunc in EXTREMES or (ufunc in IN_ANY_ORDER and dtype.kind in "biu")


def is_float64_sum(ufunc: np.ufunc, total: DType) -> bool:
    """Whether this is a float64 sum, which need not follow NumPy's order: see docs/order.md."""
    return ufunc is np.add and total.type is np.float64


@functools.lru_cache(256)
def total_type(ufunc: np.ufunc, input_dtype: DType, needed: DType | None) -> DType:
    asked = None if needed is None else held_as(needed)
    total = held_as(
        ufunc.reduce(np.ones(1, held_as(input_dtype)), dtype=asked, keepdims=True).dtype
    )
    require_kernels(input_dtype)
    require(has_kernel(ufunc, (total,) * 3))
    is_double32 = (input_dtype if needed is None else needed).type is PAIR.type
    return FLOAT64 if total == PAIR and not is_double32 else total


def requested(dtype: DTypeLike | None) -> DType | None:
    return None if dtype is None else np.dtype(dtype)


def into(out: object, result: Strided) -> Strided:
    """Returns the result, or assigns it to `out`: None, an array, or a tuple of at most one."""
    (target,) = (out or (None,)) if isinstance(out, tuple) else (out,)
    if target is None:
        return snapshot(result)
    require(isinstance(target, Strided))
    assert isinstance(target, Strided)
    require((target.shape, target.held) == (result.shape, result.held))
    elementwise.assign(target, result)
    return target


def long_axes(view: View) -> list[int]:
    """Returns the axes that are longer than 1, from the outermost in memory to the innermost."""
    return [axis for axis in layout.ufunc_order(view) if view.shape[axis] > 1]


def regular_chunks(
    view: View, input_dtype: DType, reduced: Shape, buffer_size: int
) -> tuple[tuple[int, int], ...] | None:
    """How NumPy cuts up a sum that takes in the innermost axis, if a kernel can follow that."""
    terms, is_reduced = view.permuted(reduced), [axis in reduced for axis in long_axes(view)]
    is_one_run = len(merged(terms.shape, [terms.strides])[0]) == 1
    if is_reduced != sorted(is_reduced) or not (is_one_run or all(is_reduced)):
        return None
    chunks = layout.chunks_of_sum(terms, input_dtype, buffer_size)
    return chunks if len(chunks) <= 2 and chunks[0][1] <= MOST_CHUNKS else None


def choose(
    ufunc: np.ufunc, view: View, input_dtype: DType, total: DType, axes: Shape, buffer_size: int
) -> Reduction:
    order, dtype = layout.ufunc_order(view), held_as(total)
    kept, reduced = (tuple(a for a in order if (a in axes) == side) for side in (False, True))
    count, terms = view.permuted(kept).size, view.permuted(reduced)
    is_reduced = [axis in axes for axis in long_axes(view)]
    is_innermost = any(is_reduced[-1:])
    if is_in_any_order(ufunc, dtype):
        return InAnyOrder(ufunc, dtype, kept, reduced, is_innermost)
    require(ufunc is np.add or sum(is_reduced) <= 1 or ufunc is np.multiply)
    if is_innermost and ufunc is np.add:
        require(dtype == PAIR)
        if chunks := regular_chunks(view, input_dtype, reduced, buffer_size):
            return Sum(ufunc, dtype, kept, reduced, chunks)
        require(is_float64_sum(ufunc, total))
        return GatheredSum(ufunc, dtype, kept, reduced, ((terms.size, 1),))
    if is_innermost and ufunc is np.multiply:
        require(dtype == PAIR and is_reduced == sorted(is_reduced))
        if terms.size >= 2 * ROW:
            is_one_run = len(merged(terms.shape, [terms.strides])[0]) == 1
            require(is_one_run and input_dtype == PAIR and terms.size <= LONGEST_RUN)
            return LongProduct(ufunc, dtype, kept, reduced)
    if is_float64_sum(ufunc, total) and terms.size > LONGEST_IN_TURN:
        return BlockSum(ufunc, dtype, kept, reduced)
    require(not is_serial(count, terms.size) and ufunc.__name__ != "fast_add")
    return InTurn(ufunc, dtype, kept, reduced)


def of_few_terms(op: Reduction, x: Strided) -> Strided:
    """Reduces a few terms as a pointwise step. The result's axes are in the order of memory."""
    rest, terms = x.layout.permuted(op.kept), x.layout.permuted(op.reduced)
    addresses = np.broadcast_to(terms.addresses(), terms.shape).ravel()
    if isinstance(op, InAnyOrder):
        addresses = addresses[op.ranks_on_host(np.arange(terms.size), terms.size).argsort()]
    operands = [x.viewed(rest._replace(offset=address)) for address in addresses.tolist()]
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


class ReductionPlan(NamedTuple):
    op: Reduction
    step: Step
    view: View  # of the result
    has_few_terms: bool


@functools.lru_cache(1024)
def plan_for(
    ufunc: np.ufunc,
    frame: View,
    input_dtype: DType,
    total: DType,
    axes: Shape,
    keepdims: bool,
    buffer_size: int,
) -> ReductionPlan:
    terms, order = frame.permuted(axes).size, layout.ufunc_order(frame)
    require(len(axes) <= 1 or ufunc in EXTREMES | IN_ANY_ORDER)
    op = choose(ufunc, frame._replace(offset=0), held_as(input_dtype), total, axes, buffer_size)
    step = Step(op, frame.permuted(op.kept).shape, op.dtype, (frame.broadcast(frame.shape),))
    view = dense(tuple([1 if a in axes else n for a, n in enumerate(frame.shape)]), order)
    has_few_terms = 1 < terms <= FEW_TERMS and frame.size > terms
    return ReductionPlan(
        op, step, view if keepdims else view.permuted(sorted(op.kept)), has_few_terms
    )


def axes_of(x: Strided, axis: Axes) -> Shape:
    if axis is None:
        return tuple(range(len(x.frame.shape)))
    require(x.ndim or axis == ())
    return normalize_axis_tuple(axis, x.ndim)


def record_reduction(x: Strided, plan: ReductionPlan) -> Cell:
    if not plan.has_few_terms or is_small(x):
        return elementwise.record(plan.step, [x])
    estimate, cell = foresight.foresee(plan.step, [x]), of_few_terms(plan.op, x).cell
    cell.node.scale = estimate
    return cell


def reduce(
    ufunc: np.ufunc,
    x: Strided,
    axis: Axes = 0,
    dtype: DTypeLike | None = None,
    out: object = None,
    keepdims: bool = False,
    initial: Operand | None = None,
    where: Operand = True,
) -> Strided:
    total, axes = total_type(ufunc, x.element_type, requested(dtype)), axes_of(x, axis)
    start = ufunc.identity if initial is None else initial
    if initial is not None or where is not True:
        require(is_in_any_order(ufunc, total) or is_float64_sum(ufunc, total))
        require(start is not None)
    if where is not True:
        neutral = as_array(x.queue, start if ufunc.identity is None else np.array(ufunc.identity))
        mask = as_array(queue_of(x, where), where)
        require(mask.dtype == BOOL)
        mask = mask.viewed(layout.fitted(mask.layout, x.shape))
        x = select(mask, *(elementwise.as_type(y, total) for y in (x, neutral)))

    if 0 not in x.frame.shape:
        state = error_state()
        plan = plan_for(
            ufunc, x.frame, x.element_type, total, axes, bool(keepdims), state.buffer_size
        )
        if ufunc is np.multiply and total == FLOAT64 and state.heeds("over") > state.heeds("under"):
            with np.errstate(under="warn"):  # no estimate foresees this underflow
                cell = record_reduction(x, plan)
        else:
            cell = record_reduction(x, plan)
        result = Strided(cell, plan.view, total)
        if initial is not None:
            ufuncs.call(ufunc, result, as_array(x.queue, initial, total), out=(result,))
    else:
        require(x.frame.permuted(axes).size or start is not None)
        shape = [1 if a in axes else n for a, n in enumerate(x.shape) if keepdims or a not in axes]
        value = as_array(x.queue, np.array(0) if start is None else start)
        result = elementwise.full(tuple(shape), value, total)
    return into(out, result)


@functools.lru_cache(1024)
def search_for(
    extreme: np.ufunc, frame: View, held: DType, axes: Shape, keepdims: bool
) -> tuple[Step, View]:
    """Returns the step and the result's view for argmax or argmin.

    Both use C order, as in NumPy.
    """
    kept = tuple(a for a in range(len(frame.shape)) if a not in axes)
    op = ArgExtreme(extreme, held, kept, axes, any(a in axes for a in long_axes(frame)[-1:]))
    step = Step(op, frame.permuted(kept).shape, LONG, (frame.broadcast(frame.shape),))
    with_ones = tuple([1 if a in axes else n for a, n in enumerate(frame.shape)])
    return step, dense(with_ones if keepdims else step.shape)


def place_of(extreme: np.ufunc, x: Strided, axis: int | None, keepdims: bool) -> Strided:
    """argmax or argmin, for np.maximum or np.minimum."""
    require(x.size and x.ndim)
    require_kernels(x.dtype)
    axes = tuple(range(x.ndim)) if axis is None else (normalize_axis_index(axis, x.ndim),)
    step, view = search_for(extreme, x.frame, x.held, axes, bool(keepdims))
    return Strided(elementwise.record(step, [x]), view, LONG)


@functools.lru_cache(1024)
def scan_for(ufunc: np.ufunc, frame: View, total: DType, axis: int) -> tuple[Step, View]:
    order, held = layout.ufunc_order(frame), held_as(total)
    view, place = frame.broadcast(frame.shape).permuted(order), order.index(axis)
    kept, length = tuple(a for a in range(len(order)) if a != place), view.shape[place]
    is_in_blocks = (is_in_any_order(ufunc, held) and length > BLOCK) or (
        is_float64_sum(ufunc, total) and length > LONGEST_IN_TURN
    )
    require(is_in_blocks or not is_serial(view.permuted(kept).size, length))
    inner = math.prod(view.shape[place + 1 :])
    op = (BlockScan if is_in_blocks else Scan)(ufunc, held, kept, (place,), inner)
    return Step(op, view.shape, held, (view,)), dense(frame.shape, order)


def accumulate(
    ufunc: np.ufunc, x: Strided, axis: int = 0, dtype: DTypeLike | None = None, out: object = None
) -> Strided:
    total = total_type(ufunc, x.dtype, requested(dtype))
    require(x.ndim and isinstance(axis, int | np.integer))
    step, view = scan_for(ufunc, x.frame, total, normalize_axis_index(axis, x.ndim))
    return into(out, Strided(elementwise.record(step, [x]), view, total))


def reduceat(
    ufunc: np.ufunc,
    x: Strided,
    indices: Operand,
    axis: int = 0,
    dtype: DTypeLike | None = None,
    out: object = None,
) -> Strided:
    total = total_type(ufunc, x.dtype, requested(dtype))
    starts, held = to_host(indices), held_as(total)
    require(not is_small(x) and x.size and starts.ndim == 1 and starts.size)
    axis = normalize_axis_index(axis, x.ndim)
    require(starts.dtype.kind == "i" and 0 <= starts.min() <= starts.max() < x.shape[axis])
    counts = np.maximum(1, np.diff(starts, append=x.shape[axis]))
    longest = int(counts.max())
    has_tree = ufunc.__name__ in ("multiply", "fast_add") and held == PAIR
    require(longest <= (LONGEST_RUN if not has_tree else 2 * ROW if ufunc is np.multiply else 2))
    require(held != WORD or ufunc is not np.add)

    shape = (*x.shape[:axis], len(starts), *x.shape[axis + 1 :])
    along = [int(a == axis) for a in range(x.ndim)]
    corners = tuple([0 if a == axis else stride for a, stride in enumerate(x.frame.strides)])
    views = [View(shape, corners, x.layout.offset), *[View(shape, tuple(along))] * 2]
    order = layout.ufunc_order(*views)  # the operand does not affect where the reduced axis goes
    permuted = tuple([view.broadcast(shape).permuted(order) for view in views])
    op = ReduceAt(ufunc, held, x.frame.strides[axis], longest)
    cells = [x.cell, *(upload(x.queue, numbers, INT).cell for numbers in (starts, counts))]
    require(x.is_near_one or ufunc is not np.multiply)
    estimate = foresight.passed_on(x)
    cell = x.queue.record(Step(op, permuted[0].shape, held, permuted), cells)
    cell.node.scale = estimate
    return into(out, Strided(cell, dense(shape, order), total))
