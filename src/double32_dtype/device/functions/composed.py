"""Functions that NumPy has in C, or begins in a way that borrowing cannot follow, as array code."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..array import Array, published
from ..dispatch import handles
from ..kernel.launch import BOOL, DType
from ..lower import counting, elementwise, joining, layout, masks, sorting, views
from ..lower.foresight import passed_on
from ..lower.operands import (
    WEAK,
    Operand,
    arrays_in,
    can_cast,
    is_small,
    queue_of,
    require,
    require_kernels,
    require_resident,
    result_type,
    shape_of,
    with_scale,
)
from ..lower.recipes import memoized
from ..lower.reductions import Axes, into
from ..lower.runs import taken
from ..lower.strided import FLOAT64, Strided, each_part, from_parts, held_as, snapshot
from ..lower.ufunc_methods import call
from ..ops.op import Step
from ..ops.pointwise import Roll
from ..ops.view import Shape, View
from .primitives import as_arrays, on_arrays, select

Moves = tuple[tuple[int, int], ...]  # of a roll: each shift, and its axis


def pieces_of(operands: Sequence[Operand], out: Operand | None = None) -> list[Strided]:
    require(isinstance(operands, list | tuple | Array) and len(operands))
    pieces = [*operands]
    if all([isinstance(x, Strided) for x in pieces]):  # noqa: C419 (a generator is a call a piece)
        return cast(list[Strided], pieces)
    queue = queue_of(pieces, out)
    return [joining.as_array(queue, x) for x in pieces]


def join(
    arrays: list[Strided],
    axis: int,
    with_axes: joining.WithAxes,
    out: Operand | None = None,
    dtype: DTypeLike | None = None,
    casting: "np._CastingKind" = "same_kind",
) -> Strided:
    require(out is None or dtype is None)
    if isinstance(out, Strided):
        queue_of(arrays[0], out)
        dtype = out.dtype
    asked = None if dtype is None else np.dtype(dtype)
    needed = joined_type(frozenset([x.element_type for x in arrays]), asked, casting)
    return into(out, joining.concatenate(arrays, operator.index(axis), needed, with_axes))


@functools.lru_cache(256)
def joined_type(dtypes: frozenset[DType], asked: DType | None, casting: "np._CastingKind") -> DType:
    needed = result_type(*dtypes) if asked is None else asked
    require(all(can_cast(x, needed, casting) for x in dtypes))
    return needed


@handles("concatenate")
def concatenate(
    pieces: Sequence[Operand],
    /,
    axis: int | None = 0,
    out: Operand | None = None,
    *,
    dtype: DTypeLike | None = None,
    casting: "np._CastingKind" = "same_kind",
) -> Strided:
    arrays = pieces_of(pieces, out)
    if axis is None:
        arrays, axis = [*map(views.ravel, arrays)], 0
    return join(arrays, axis, joining.unchanged, out, dtype, casting)


@handles("stack")
def stack(
    arrays: Sequence[Operand],
    axis: int = 0,
    out: Operand | None = None,
    *,
    dtype: DTypeLike | None = None,
    casting: "np._CastingKind" = "same_kind",
) -> Strided:
    with_axis = joining.adding_axis(operator.index(axis))
    return join(pieces_of(arrays, out), axis, with_axis, out, dtype, casting)


def stacking(axis: int, *added: Shape) -> Callable[..., Strided]:
    """A handler that joins along that axis. A piece with n axes first gets those in `added[n]`."""

    @functools.lru_cache(256)
    def with_axes(frame: View) -> View:
        for new_axis in added[len(frame.shape)] if len(frame.shape) < len(added) else ():
            frame = joining.adding_axis(new_axis)(frame)
        return frame

    def handler(
        tup: Sequence[Operand],
        *,
        dtype: DTypeLike | None = None,
        casting: "np._CastingKind" = "same_kind",
    ) -> Strided:
        arrays = pieces_of(tup)
        last_axis = len(with_axes(arrays[0].frame).shape) - 1
        return join(arrays, min(axis, last_axis), with_axes, None, dtype, casting)

    return handler


handles("vstack")(stacking(0, (0, 0), (0,)))
handles("hstack")(stacking(1, (0,)))
handles("column_stack")(stacking(1, (0, 0), (1,)))
handles("dstack")(stacking(2, (0, 0, 0), (0, 2), (2,)))


@handles("append")
def append(arr: Operand, values: Operand, axis: int | None = None) -> Strided:
    return concatenate([arr, values], axis)


@handles("where")
def where(condition: Operand, /, *choices: Operand) -> Strided | tuple[Strided, ...]:
    require(len(choices) in (0, 2))
    if choices and (lazy := masks.choose(condition, *choices)) is not None:
        return lazy
    return (
        joining.select(condition, *choices) if choices else counting.nonzero(*as_arrays(condition))
    )


@handles("copy")
def copy(a: Operand, order: str = "K", subok: bool = False) -> Strided:
    return elementwise.copy(as_arrays(a)[0], order)


@handles("astype")
def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: None = None) -> Array:
    return x.astype(dtype, copy=copy)


@handles("copyto")
def copyto(
    dst: Operand, src: Operand, casting: "np._CastingKind" = "same_kind", where: Operand = True
) -> None:
    require(isinstance(dst, Strided))
    assert isinstance(dst, Strided)
    queue = queue_of(dst, src, where)
    source = (
        joining.as_operands(queue, [dst, src])[1] if type(src) in WEAK else as_arrays(dst, src)[1]
    )
    require(can_cast(source.dtype, dst.dtype, casting))
    elementwise.assign(dst, source, None if where is True else joining.as_array(queue, where))


@handles("putmask")
def putmask(a: Operand, /, mask: Operand, values: Operand) -> None:
    require(shape_of(mask) == shape_of(a) and shape_of(values) in ((), shape_of(a)))
    copyto(a, values, "unsafe", elementwise.as_type(as_arrays(a, mask)[1], BOOL))


@handles("broadcast_arrays")
def broadcast_arrays(*operands: Operand, subok: bool = False) -> tuple[Strided, ...]:
    arrays = as_arrays(*operands)
    shape = layout.broadcast_shape([x.shape for x in arrays])
    return tuple(x if x.shape == shape else views.broadcast_to(x, shape) for x in arrays)


@handles("minmax")
def minmax(a: Operand, axis: Axes = None, *, keepdims: bool = False) -> tuple[Array, Array]:
    (x,) = as_arrays(a)
    return x.min(axis, keepdims=keepdims), x.max(axis, keepdims=keepdims)


@handles("roll")
def roll(a: Operand, shift: int | Sequence[int], axis: Axes = None) -> Strided:
    require(isinstance(a, Strided) and a.size)
    assert isinstance(a, Strided)
    if a.imag_cell:
        return each_part(lambda part: roll(part, shift, axis), a)
    if axis is None:
        return views.reshape(roll(views.ravel(a), shift, 0), a.shape)
    moves = moves_of(shift, axis, a.ndim)
    step, view = roll_step(a.frame, a.dtype, moves)
    indices = [elementwise.placeholder(a.queue)] * (len(step.views) - 1)
    return Strided(elementwise.record(step, [a, *indices]), view, a.dtype)


def moves_of(shift: Operand, axis: Axes, ndim: int) -> Moves:
    pairs = np.broadcast(joining.to_host(shift), np.asarray(axis))
    require(pairs.ndim <= 1 and pairs.size)
    return tuple((operator.index(by), normalize_axis_index(along, ndim)) for by, along in pairs)


@functools.lru_cache(1024)
def roll_step(source: View, dtype: DType, moves: Moves) -> tuple[Step, View]:
    require_kernels(dtype)
    (shape, strides, offset), order = source, layout.copy_order(source)
    axes, indices = sorted({axis for _, axis in moves}), []
    for axis in axes:
        shift = sum(by for by, along in moves if along == axis) % shape[axis]
        indices.append(View(shape, tuple([int(i == axis) for i in range(len(shape))]), -shift))
    rest = View(shape, tuple([0 if i in axes else x for i, x in enumerate(strides)]), offset)
    rolled_axes = source.permuted(axes)
    op = Roll(tuple(map(order.index, axes)), rolled_axes.shape, rolled_axes.strides)
    return elementwise.pointwise_step(op, held_as(dtype), (rest, *indices), order)


@handles("delete")
def delete(arr: Operand, obj: Operand | slice, axis: int | None = None) -> Array:
    """The host works out what is left. The two ways to take it give NumPy's layouts."""
    x = published(joining.as_array(queue_of(arr, obj), arr))
    require(x.size and not is_small(x))
    require_resident(x.dtype)
    source = x.ravel() if axis is None else x
    along = normalize_axis_index(axis or 0, source.ndim)
    gone = joining.to_host(obj) if arrays_in(obj) else obj
    kept = on_arrays(np.delete)(np.arange(source.shape[along]), gone)
    if np.asarray(gone).size == 1 and np.asarray(gone).dtype != BOOL:  # a slice is one object
        return source.take(kept, along).copy("F" if source.flags.fnc else "C")
    return source[(slice(None),) * along + (kept,)]


@handles("argwhere")
def argwhere(a: Array) -> Array:
    require(a.ndim)
    return published(stack(a.nonzero())).T


@handles("searchsorted")
def searchsorted(a: Operand, v: Operand, side: str = "left", sorter: None = None) -> Array:
    return published(joining.as_array(queue_of(a, v, sorter), a)).searchsorted(v, side, sorter)


@handles("digitize")
def digitize(x: Operand, bins: Operand, right: bool = False) -> Array:
    values, edges = as_arrays(x, bins)
    require_kernels(values.dtype, edges.dtype)
    require(edges.ndim == 1 and (edges[:-1] <= edges[1:]).all())
    return edges.searchsorted(values, "left" if right else "right")


@handles("count_nonzero")
def count_nonzero(a: Array, axis: Axes = None, *, keepdims: bool = False) -> Array:
    require_resident(a.dtype)
    return a.astype(BOOL, copy=False).sum(axis, keepdims=keepdims)


@handles("fix")
def fix(x: Operand, out: Operand | None = None) -> Strided:
    return into(out, call(np.trunc, x))


@handles("interp")
def interp(
    x: Operand, xp: Operand, fp: Operand, left: Operand | None = None, right: Operand | None = None
) -> Strided:
    at, knots, values = as_arrays(x, xp, fp)
    if values.imag_cell:
        ends = [(None, None) if z is None else (np.real(z), np.imag(z)) for z in (left, right)]  # type: ignore[arg-type]
        parts = zip((values.real, values.imag), *ends, strict=True)
        return from_parts(*(interp(x, xp, *part) for part in parts))
    return interpolated(at, knots, values, left, right)


@memoized
def interpolated(
    x: Array, xp: Array, fp: Array, left: Operand | None, right: Operand | None
) -> Strided:
    """NumPy's formula, in pairs."""
    require_kernels(x.dtype, xp.dtype, fp.dtype)
    at, knots, values = (a.astype(result_type(a, FLOAT64), copy=False) for a in (x.ravel(), xp, fp))
    require(knots.ndim == 1 and knots.shape == values.shape and knots.size > 1)
    before = (published(sorting.search(knots, at, "right")) - 1).clip(0, knots.size - 2)
    x0, x1, y0, y1 = (published(taken(a, before)) for a in (knots, knots[1:], values, values[1:]))
    with np.errstate(all="ignore"):
        slope = (y1 - y0) / (x1 - x0)
        result = slope * (at - x0) + y0
        result = select(result != result, select(y0 == y1, y0, slope * (at - x1) + y1), result)
    result = select(at == knots[-1], values[-1], select(at == x0, y0, result))
    result = select(at < knots[0], values[0] if left is None else left, result)
    result = select(at > knots[-1], values[-1] if right is None else right, result)
    estimate, result = passed_on(result), select(at != at, at, result)
    return snapshot(with_scale(views.reshape(result, x.shape), estimate))
