"""Joins arrays, as `concatenate` and `np.array` of a list do, and converts any operand to an
array."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..kernel.launch import INT, PAIR, DType
from ..ops.faults import error_state
from ..ops.joins import MOST_PIECES, CopyPieces, Join
from ..ops.op import Step
from ..ops.scale import MILD, ZERO, Scale, hull
from ..ops.view import HostArray, Shape, View, dense
from ..runtime.queue import Cell, Queue
from ..runtime.recording import KEPT, RecordingQueue
from . import elementwise, layout
from .foresight import estimate_of
from .operands import (
    WEAK,
    NoKernel,
    Operand,
    arrays_in,
    from_host,
    is_resident,
    mapped,
    queue_of,
    require,
    require_kernels,
    require_resident,
    result_type,
    with_scale,
)
from .strided import COMPLEX, Strided, held_as

MOST_LENGTHS = 4  # the most different lengths among the pieces of a Join, since each takes a launch
# The most stored arrays among them, since each number of pieces is another kernel to compile.
MOST_STORED = 8

WithAxes = Callable[[View], View]  # gives a piece the axes of length 1 that it lacks


def as_array(queue: Queue, x: object, dtype: DType | None = None) -> Strided:
    """Converts an operand that will only be read.

    Anything that is not yet a device array is copied to the device, and cast to `dtype` if given.
    """
    if isinstance(x, Strided):
        return x
    if type(x) in WEAK and dtype is not None and held_as(dtype) != COMPLEX:
        return elementwise.constant(queue, cast(complex, x), dtype)
    if isinstance(x, list | tuple) and arrays_in(x):
        return from_nested(queue, x, dtype)
    return from_host(queue, x, dtype)


def as_arrays(*operands: object) -> list[Strided]:
    queue = queue_of(operands)
    return [as_array(queue, x) for x in operands]


def as_operands(queue: Queue, operands: Iterable[object]) -> list[Strided]:
    """Converts operands to arrays. A Python number takes the type of the result, as in NumPy."""
    found = [cast(complex, x) if type(x) in WEAK else as_array(queue, x) for x in operands]
    dtype = result_type(*found)
    return [as_array(queue, x, dtype) for x in found]


def to_host(x: object) -> HostArray:
    """Fetches an operand, for a call whose shape or order depends on its values."""
    return np.asarray(mapped(lambda y: elementwise.fetch(y) if isinstance(y, Strided) else y, x))


def select(condition: Operand, x: Operand, y: Operand) -> Strided:
    queue = queue_of(condition, x, y)
    a, b = as_operands(queue, [x, y])
    return elementwise.choose(as_array(queue, condition), a, b, result_type(a, b))


def unchanged(frame: View) -> View:
    return frame


@functools.lru_cache(256)
def adding_axis(axis: int) -> WithAxes:
    @functools.lru_cache(256)
    def with_axis(frame: View) -> View:
        (shape, strides, offset), i = frame, normalize_axis_index(axis, len(frame.shape) + 1)
        return View((*shape[:i], 1, *shape[i:]), (*strides[:i], 0, *strides[i:]), offset)

    return with_axis


class Arrangement(NamedTuple):
    """How pieces are put together."""

    axis: int
    shape: Shape  # of the result
    order: Shape  # its axes, from the outermost in


@functools.lru_cache(256)
def arrangement_of(frames: tuple[View, ...], axis: int) -> Arrangement:
    distinct = dict.fromkeys(frames)
    require(frames[0].shape)
    axis = normalize_axis_index(axis, ndim := len(frames[0].shape))
    sides = {(len(shape), shape[:axis], shape[axis + 1 :]) for shape, _, _ in distinct}
    require(len(sides) == 1)
    ((_, before, after),) = sides
    shape = (*before, sum([frame.shape[axis] for frame in frames]), *after)
    if all(map(layout.is_contiguous, distinct)):
        return Arrangement(axis, shape, tuple(range(ndim)))
    samples = map(layout.sample, dict.fromkeys(map(layout.small, distinct)))
    return Arrangement(axis, shape, layout.order_in(np.concatenate([*samples] * 2, axis).strides))


def concatenate(
    arrays: Sequence[Strided], axis: int, dtype: DType, with_axes: WithAxes = unchanged
) -> Strided:
    require(arrays)
    require_resident(dtype)
    arrangement = arrangement_of(tuple([with_axes(x.frame) for x in arrays]), axis)
    view = dense(arrangement.shape, arrangement.order)
    return joined(arrays, with_axes, arrangement, view, dtype)


def from_nested(queue: Queue, nested: Sequence[object], dtype: DType | None) -> Strided:
    """np.array of lists or tuples with device arrays in them."""
    lengths, items = [len(nested)], nested
    while all(isinstance(x, list | tuple) and arrays_in(x) for x in items):
        rows = cast(Sequence[Sequence[object]], items)
        if len({*map(len, rows)}) > 1:
            break
        lengths.append(len(rows[0]))
        items = [*itertools.chain(*rows)]
    arrays = [x if isinstance(x, Strided) else as_array(queue, x, dtype) for x in items]
    shape, *others = {x.frame.shape for x in arrays}
    if others:
        raise ValueError("setting an array element with a sequence: the shape is inhomogeneous")
    dtype = result_type(*{x.element_type for x in arrays}) if dtype is None else dtype
    arrangement = Arrangement(0, (len(arrays), *shape), tuple(range(len(shape) + 1)))
    return joined(arrays, adding_axis(0), arrangement, dense((*lengths, *shape)), dtype)


def estimate_of_join(arrays: Sequence[Strided]) -> Scale:
    """An integer among tiny floats is usually a zero, as in `append(x, 0)`, and does not count."""
    floats = hull([ZERO, *[estimate_of(x) for x in arrays if x.dtype.kind not in "biu"]])
    return floats if -math.inf < floats.high < -MILD else hull([*map(estimate_of, arrays)])


def joined(
    arrays: Sequence[Strided], with_axes: WithAxes, how: Arrangement, view: View, dtype: DType
) -> Strided:
    """Joins the arrays, and returns that view of the result."""
    queue, *others = {x.cell.queue for x in arrays}
    if others:
        queue_of(arrays)  # raises
    held, dtypes = held_as(dtype), {held_as(x) for x in {x.element_type for x in arrays}}
    has_scales = held in (PAIR, COMPLEX) and {x.cell.node.scale for x in arrays} != {None}
    estimate = estimate_of_join(arrays).unless_ordinary() if has_scales else None
    if held != COMPLEX and COMPLEX not in dtypes:
        cell = join_real(queue, arrays, with_axes, how, held)
        cell.node.scale = estimate
        return Strided(cell, view, dtype)
    parts = zip(*(parts_like(x, dtype) for x in arrays), strict=True)
    held = PAIR if held == COMPLEX else held
    real, *imag = (join_real(queue, part, with_axes, how, held) for part in parts)
    result = Strided(real, view, dtype)
    result.imag_cell = imag[0] if imag else None
    return with_scale(result, estimate)


def parts_like(x: Strided, dtype: DType) -> list[Strided]:
    """Returns a piece's parts. A real piece gets an imaginary part of zeros, in its own shape."""
    parts = elementwise.parts_for(x, dtype)
    return [y if y.shape == x.shape else y.viewed(y.layout.broadcast(x.shape)) for y in parts]


def join_real(
    queue: Queue, arrays: Sequence[Strided], with_axes: WithAxes, how: Arrangement, held: DType
) -> Cell:
    if not math.prod(how.shape):
        return queue.constant(np.empty(0, held))
    if found := small_on_host(arrays, with_axes, queue.small if is_resident(held) else math.inf):
        run = error_state().run
        values = run(np.concatenate, found, how.axis, dtype=held, casting="unsafe")
        return queue.constant(values.transpose(how.order).ravel())
    require_kernels(held, *{x.element_type for x in arrays})
    pieces = [
        x if x.cell.node.dtype is held else elementwise.as_type(x, held)
        for x in arrays
        if 0 not in x.frame.shape
    ]
    frames = tuple([with_axes(x.frame) for x in pieces])
    if is_worth_fusing(pieces) and (step := join_step(frames, how, held)):
        return elementwise.record(step, pieces)
    if not isinstance(queue, RecordingQueue):
        raise NoKernel
    return copy_pieces(queue, pieces, frames, how)


def is_worth_fusing(pieces: Sequence[Strided]) -> bool:
    """Whether to make a Join.

    A list of stored results, which may grow in a loop, is copied instead.
    """
    if not MOST_STORED < len(pieces) <= MOST_PIECES:
        return len(pieces) <= MOST_STORED
    nodes = {x.cell.node for x in pieces}
    return (
        sum([bool(x.memory) or (x.host is not None and x.size > 1) for x in nodes]) <= MOST_STORED
    )


def small_on_host(arrays: Sequence[Strided], with_axes: WithAxes, most: float) -> list[HostArray]:
    """Returns the arrays' values, if each is on the host with at most `most` elements, or else
    []."""
    found = []
    for x in arrays:
        if (values := x.on_host()) is None or values.size > most:
            return []
        found.append(values.reshape(with_axes(x.frame).shape))
    return found


@functools.lru_cache(1024)
def join_step(frames: tuple[View, ...], how: Arrangement, held: DType) -> Step | None:
    axis, shape, order = how
    if len({frame.shape[axis] for frame in frames}) > MOST_LENGTHS:
        return None
    views = tuple([frame.broadcast(frame.shape).permuted(order) for frame in frames])
    return Step(Join(order.index(axis)), dense(shape).permuted(order).shape, held, views)


class Piece(NamedTuple):
    view: View  # with its axes in the order of the result's memory
    start: int  # which is added to the view's offset
    place: int  # where it begins along the result's axis


def copy_pieces(
    queue: RecordingQueue, arrays: Sequence[Strided], frames: Sequence[View], how: Arrangement
) -> Cell:
    """Copies the pieces into a new array.

    Each launch takes as many source arrays as it can bind.
    """
    held, axis = arrays[0].cell.node.dtype, how.order.index(how.axis)
    permuted = {frame: frame.permuted(how.order) for frame in set(frames)}
    sources: dict[Cell, list[Piece]] = {}
    loose: list[tuple[HostArray, int]] = []  # small pieces on the host, which go up as one array
    place = 0
    for x, frame in zip(arrays, frames, strict=True):
        node, view = x.cell.node, permuted[frame]
        if node.host is not None and node.size <= KEPT:
            loose.append((view.of(node.host, x.start), place))
        else:
            sources.setdefault(x.cell, []).append(Piece(view, x.start, place))
        place += view.shape[axis]
    if loose:
        starts = itertools.accumulate([values.size for values, _ in loose], initial=0)
        sources[queue.constant(np.concatenate([values for values, _ in loose], None))] = [
            Piece(dense(values.shape), start, place)
            for (values, place), start in zip(loose, starts, strict=False)
        ]
    target = elementwise.empty(queue, dense(how.shape).permuted(how.order).shape, held)
    for group in groups_that_fit(queue, sources, target.size):
        copy_group(target, axis, {cell: sources[cell] for cell in group})
    return target.cell


def groups_that_fit(
    queue: RecordingQueue, sources: Iterable[Cell], size: int
) -> Iterator[list[Cell]]:
    """Yields groups of sources that one kernel can bind, beside the table and a result of that
    size.

    Each size of group is another kernel to compile, so the last group is cut into powers of two.
    """
    target, group, used = queue.target, list[Cell](), 0
    room = target.buffers - 1 - target.pieces(size)
    for cell in sources:
        buffers = target.pieces(cell.node.size)
        if group and used + buffers > room:
            yield group
            group, used = [], 0
        group.append(cell)
        used += buffers
    while len(group) > MOST_STORED:
        length = 2 ** (len(group).bit_length() - 1)
        yield group[:length]
        del group[:length]
    if group:
        yield group


def copy_group(target: Strided, axis: int, sources: dict[Cell, list[Piece]]) -> None:
    (shape, strides, _), queue = target.frame, target.queue
    rows, length = [], 0
    for number, pieces in enumerate(sources.values()):
        for view, start, place in pieces:
            rows.append((length, number, view.offset + start, place * strides[axis], *view.strides))
            length += view.shape[axis]
    table = queue.constant(np.array(rows, INT).ravel())
    shape = (*shape[:axis], length, *shape[axis + 1 :])
    views = View(shape, strides), *[dense(()).broadcast(shape)] * (1 + len(sources))
    step = Step(CopyPieces(axis, len(sources)), (target.size,), target.held, views)
    queue.record(step, [target.cell, table, *sources], into=target.cell)
