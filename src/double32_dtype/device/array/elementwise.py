"""Recording pointwise operations: as new arrays, or through a view of an old one."""

import functools
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from ..kernel.launch import BOOL, INT, PAIR, TYPES, DType, check_size
from ..ops.faults import warn
from ..ops.op import Pointwise, Step
from ..ops.pointwise import Address, Cast, Where
from ..ops.view import Shape, View, dense
from ..ops.writes import Empty, Write
from ..runtime.queue import Queue
from . import layout
from .array import Array, Scalar
from .complex import COMPLEX, Complex, each_part, from_parts
from .operands import (
    as_array,
    as_operands,
    common_type,
    number,
    on_device,
    queue_of,
    require,
    require_kernels,
    require_resident,
)

Casting = Literal["no", "equiv", "safe", "same_kind", "unsafe"]


def broadcast_shape(views: Sequence[View]) -> Shape:
    try:
        return np.broadcast_shapes(*{view.shape for view in views})
    except ValueError:
        shapes = " ".join(str(view.shape).replace(" ", "") for view in views)
        raise ValueError(f"operands could not be broadcast together with shapes {shapes}") from None


@functools.lru_cache(4096)
def pointwise_step(
    op: Pointwise, dtype: DType, views: tuple[View, ...], order: Shape | None = None
) -> tuple[Step, View]:
    """The step runs in the order of the result's memory. The view puts its axes back."""
    shape = broadcast_shape(views)
    order = layout.ufunc_order(*views) if order is None else order
    permuted = tuple([view.broadcast(shape).permuted(order) for view in views])
    return Step(op, permuted[0].shape, dtype, permuted), dense(shape, order)


def apply(
    op: Pointwise, dtype: DType, operands: Sequence[Array], order: Shape | None = None
) -> Array:
    step, view = pointwise_step(op, dtype, tuple([x.layout for x in operands]), order)
    return Array(operands[0].cell.queue.record(step, [x.cell.node for x in operands]), view)


def snapshot(x: Array) -> Array:
    """For a new result: a scalar, if it has no axes."""
    return x if x.shape else each_part(lambda part: Scalar(part.cell), x)


def copy(x: Array, order: str | None = "C", dtype: DType | None = None) -> Array:
    dtype = x.dtype if dtype is None else dtype
    axes = layout.copy_order(x.layout, order)
    if x.dtype == dtype and dtype not in TYPES and dtype != COMPLEX:  # so it lies on the host
        step, view = pointwise_step(Cast(dtype, dtype), dtype, (x.layout,), axes)
        values = x.queue.read(x.cell.node, 0, x.cell.node.size)
        return Array(x.queue.constant(step.op.run_on_host(step, [values])), view)
    return full(x.shape, x, dtype, axes)


def parts_for(x: Array, dtype: DType) -> tuple[Array, ...]:
    """What is cast to each part of an array of that type."""
    require_resident(x.dtype, dtype)
    if dtype == COMPLEX:
        return x.parts if isinstance(x, Complex) else (x, as_array(x.queue, 0, PAIR))
    if not isinstance(x, Complex):
        return (x,)
    if dtype == BOOL:
        return (x.real.astype(BOOL) | x.imag.astype(BOOL),)
    warn("Casting complex values to real discards the imaginary part", np.exceptions.ComplexWarning)
    return (x.real,)


def part_type(dtype: DType) -> DType:
    return PAIR if dtype == COMPLEX else dtype


def as_type(x: Array, dtype: DType) -> Array:
    return x if x.dtype == dtype else copy(x, "K", dtype)


def empty(queue: Queue, shape: Shape, dtype: DType, order: Shape | None = None) -> Array:
    if dtype == COMPLEX:
        return Complex(empty(queue, shape, PAIR, order), empty(queue, shape, PAIR, order))
    view = dense(shape, order)
    require_kernels(dtype)
    return Array(queue.record(Step(Empty(), (view.size,), dtype, ()), ()), view)


def full(shape: Shape, value: Array, dtype: DType, order: Shape | None = None) -> Array:
    needed, axes = part_type(dtype), order or tuple(range(len(shape)))
    spread = [Array(x.cell, fitted(x.layout, shape)) for x in parts_for(value, dtype)]
    return from_parts(*[apply(Cast(x.dtype, needed), needed, [x], axes) for x in spread])


def count(queue: Queue, length: int, start: int = 0) -> Array:
    """The int32 numbers from `start` on. They cost a kernel nothing, so they are seldom stored."""
    check_size(abs(start) + length)
    placeholder = Array(number(queue, 0, INT), View((length,), (1,), start))
    return apply(Address(), INT, [placeholder])


def fitted(view: View, shape: Shape) -> View:
    """Broadcast as a value is in assignment, where it may have more axes of length 1."""
    extra = max(0, len(view.shape) - len(shape))
    pairs = zip(reversed(view.shape), reversed(shape), strict=False)
    if any(n != 1 for n in view.shape[:extra]) or any(n not in (1, m) for n, m in pairs):
        shapes = [str(x).replace(" ", "") for x in (view.shape, shape)]
        raise ValueError(
            "could not broadcast input array from shape {} into shape {}".format(*shapes)
        )
    return view.permuted(range(extra, len(view.shape))).broadcast(shape)


def check_writeable(target: Array) -> None:
    if isinstance(target, Scalar):
        raise TypeError("a scalar cannot be written to")
    if not target.writeable:
        raise ValueError("assignment destination is read-only")


@functools.lru_cache(4096)
def write_step(
    op: Pointwise, dtype: DType, size: int, target: View, views: tuple[View, ...], may_replace: bool
) -> Step:
    order = layout.order_in(target.strides)
    place, *others = (fitted(view, target.shape).permuted(order) for view in (target, *views))
    if may_replace and place == dense(place.shape) and place.size == size:
        return Step(op, place.shape, dtype, tuple(others))
    return Step(Write(op), (size,), dtype, (place, *others))


def overlaps(a: View, b: View) -> bool:
    """Whether a kernel that writes one might read an element of the other that it has written."""
    (a_start, a_stop), (b_start, b_stop) = a.bounds, b.bounds
    return a_start < b_stop and b_start < a_stop and fitted(a, a.shape) != fitted(b, a.shape)


def write(op: Pointwise, operands: Sequence[Array], target: Array) -> None:
    """On a device, a write to the whole of an array makes a new one, and so can be fused."""
    cell, is_lazy = target.cell, not target.cell.queue.is_host
    views = tuple([x.layout for x in operands])
    step = write_step(op, target.dtype, cell.node.size, target.layout, views, is_lazy)
    if not target.size:
        return
    if isinstance(step.op, Write):
        shared = [
            is_lazy and x.cell is cell and overlaps(target.layout, x.layout) for x in operands
        ]
        if any(shared):
            apart = [
                copy(x, "K") if is_shared else x
                for x, is_shared in zip(operands, shared, strict=True)
            ]
            write(op, apart, target)
            return
        operands = [target, *operands]
    cell.queue.record(step, [x.cell.node for x in operands], cell)


def note_written(target: Array) -> None:
    if target.cell.written is not None:
        target.cell.written.add(target.layout)


def assign(target: Array, value: object, mask: object = True) -> None:
    check_writeable(target)
    require_resident(target.dtype)
    source = as_array(queue_of([target, value, mask]), value, target.dtype)
    for part, values in zip(target.parts, parts_for(source, target.dtype), strict=True):
        assign_part(part, values, mask)


def assign_part(target: Array, source: Array, mask: object) -> None:
    if (source.cell, source.layout) == (target.cell, target.layout):
        return  # as the end of `a[i:] += 1` asks
    if mask is True:
        write(Cast(source.dtype, target.dtype), [source], target)
        note_written(target)
    else:
        condition = as_array(target.queue, mask)
        require(condition.dtype == BOOL)
        write(Where(), [condition, as_type(source, target.dtype), target], target)


def select(condition: object, x: object, y: object) -> Array:
    queue = queue_of([condition, x, y])
    choices = as_operands([x, y], queue)
    dtype, truth = common_type(choices), as_array(queue, condition)
    require_resident(dtype, truth.dtype, *(choice.dtype for choice in choices))
    truth, sides = as_type(truth, BOOL), [as_type(choice, dtype).parts for choice in choices]
    return from_parts(
        *[apply(Where(), a.dtype, [truth, a, b]) for a, b in zip(*sides, strict=True)]
    )


def astype(
    x: Array,
    dtype: DTypeLike,
    order: str = "K",
    casting: Casting = "unsafe",
    subok: bool = True,
    copy: bool = True,
) -> Array:
    needed = on_device(dtype)
    if x.dtype == needed and not copy and order == "K":
        return x
    require_resident(x.dtype, needed)
    require(casting in ("unsafe", "safe", "same_kind") and np.can_cast(x.dtype, needed, casting))
    axes = layout.copy_order(x.layout, order)
    if not copy and x.dtype == needed and (order in "KA" or layout.is_contiguous(x.layout, order)):
        return x
    result = full(x.shape, x, needed, axes)
    return snapshot(result) if isinstance(x, Scalar) else result
