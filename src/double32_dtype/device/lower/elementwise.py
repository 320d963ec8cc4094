"""Recording pointwise operations: as new arrays, or through a view of an old one."""

import contextlib
import functools
import operator
from collections.abc import Iterator, Sequence

import numpy as np

from ..._core import to_decimal
from ..kernel.launch import BOOL, INT, LONG, PAIR, DType, check_size
from ..ops import scale
from ..ops.faults import Failure, error_state, warn
from ..ops.op import Pointwise, Step
from ..ops.pointwise import Address, Cast, Part, Several, Where
from ..ops.view import HostArray, Shape, View, dense, share_elements
from ..ops.writes import Empty, Write
from ..runtime import interrupts
from ..runtime.queue import Cell, Node, Queue, WideNode, read_only
from . import layout
from .foresight import foresee, passed_on, warn_if_vanished
from .operands import (
    OutOfRange,
    from_host,
    is_out_of_range,
    is_resident,
    is_small,
    require,
    require_kernels,
    require_resident,
    upload,
    with_scale,
)
from .recipes import memoized
from .strided import COMPLEX, FLOAT64, Snapshot, Strided, from_parts, held_as, labelled

STALE = Failure(
    ValueError, "this view as another dtype is stale, since its source has been written"
)
SCALAR = dense(())
NEVER_READ = read_only(np.zeros(1, INT))
FRAME = operator.attrgetter("frame")


def record(step: Step, operands: Sequence[Strided], into: Cell | None = None) -> Cell:
    """For a step that was made from the operands' frames."""
    cells, starts, needs_foresight = [], [], step.is_steep
    for x in operands:
        cells.append(x.cell)
        starts.append(x.start)
        needs_foresight |= x.cell.node.scale is not None
    estimate = foresee(step, operands) if needs_foresight else None
    cell = cells[0].queue.record(step, cells, starts if any(starts) else (), into)
    cell.node.scale = estimate
    return cell


@functools.lru_cache(4096)
def pointwise_step(
    op: Pointwise, held: DType, views: tuple[View, ...], order: Shape | None = None
) -> tuple[Step, View]:
    """The step runs in the order of the result's memory. The view puts its axes back."""
    shape = layout.broadcast_shape([view.shape for view in views])
    order = layout.ufunc_order(*views) if order is None else order
    permuted = tuple([view.broadcast(shape).permuted(order) for view in views])
    return Step(op, permuted[0].shape, held, permuted), dense(shape, order)


def apply(
    op: Pointwise, dtype: DType, operands: Sequence[Strided], order: Shape | None = None
) -> Strided:
    step, view = pointwise_step(op, held_as(dtype), tuple(map(FRAME, operands)), order)
    return Strided(record(step, operands), view, dtype)


def apply_several(
    op: Several, dtypes: Sequence[DType], operands: Sequence[Strided], order: Shape
) -> list[Strided]:
    """On the host, a step for each result would run the operation several times."""
    parts, frames = [Part(op, i) for i in range(len(dtypes))], tuple(map(FRAME, operands))
    if not is_small(*operands) or any(not x.size for x in operands):
        return [apply(part, t, operands, order) for part, t in zip(parts, dtypes, strict=True)]
    found = [
        pointwise_step(x, held_as(t), frames, order) for x, t in zip(parts, dtypes, strict=True)
    ]
    cells = operands[0].queue.record_parts(
        [step for step, _ in found],
        [x.cell for x in operands],
        [x.start for x in operands],
        error_state(),
    )
    return [Strided(cell, found[0][1], t) for cell, t in zip(cells, dtypes, strict=True)]


@functools.lru_cache(256)
def cast_between(source: DType, dtype: DType) -> Cast:
    require_kernels(source, dtype)
    return Cast(held_as(source), held_as(dtype))


def constant(queue: Queue, value: complex, dtype: DType) -> Strided:
    held = held_as(dtype)
    if held is PAIR and scale.is_ordinary_number(value):
        return Strided(Cell(queue, Node(PAIR, 1, np.array([value], PAIR))), SCALAR, dtype)
    if held == PAIR and is_out_of_range(value):
        return from_host(queue, value, dtype)
    cell = queue.constant(error_state().run(np.array, [value], held))  # a float32 may overflow
    if dtype == FLOAT64:
        cell.node.scale = scale.of_number(value).unless_ordinary()
    return Strided(cell, SCALAR, dtype)


def parts_for(x: Strided, dtype: DType) -> tuple[Strided, ...]:
    """What is cast to each part of an array of that type."""
    require_resident(x.dtype, dtype)
    if held_as(dtype) == COMPLEX:
        return x.parts if x.imag_cell else (x, constant(x.queue, 0, FLOAT64))
    if not x.imag_cell:
        return (x,)
    if dtype == BOOL:
        real, imag = (as_type(part, BOOL) for part in x.parts)
        return (apply(Where(), BOOL, [real, real, imag]),)
    warn("Casting complex values to real discards the imaginary part", np.exceptions.ComplexWarning)
    return x.parts[:1]


def full(shape: Shape, value: Strided, dtype: DType, order: Shape | None = None) -> Strided:
    needed = PAIR if held_as(dtype) == COMPLEX else dtype
    order = tuple(range(len(shape))) if order is None else order
    parts = []
    for x in parts_for(value, dtype):
        spread = x if x.shape == shape else x.viewed(layout.fitted(x.layout, shape))
        parts.append(apply(cast_between(x.dtype, needed), needed, [spread], order))
    return labelled(from_parts(*parts), dtype) if parts[1:] else parts[0]


@memoized
def copy(x: Strided, order: str | None = "C", dtype: DType | None = None) -> Strided:
    axes = layout.copy_order(x.frame, order)
    if x.is_wide:
        values = fetch(x, dtype).transpose(axes).copy().transpose(np.argsort(axes))
        return upload(x.queue, values, copy=False, has_tails=False)
    if dtype is None and not is_resident(x.dtype):
        values = fetch_held(x).transpose(axes).flatten()
        return Strided(x.queue.constant(values, passed_on(x)), dense(x.shape, axes), x.dtype)
    return full(x.shape, x, x.dtype if dtype is None else dtype, axes)


def as_type(x: Strided, dtype: DType) -> Strided:
    """For an operand: it may share the cell."""
    if x.held == held_as(dtype) and not (x.is_wide and dtype == PAIR):
        return x if x.dtype == dtype else labelled(x, dtype)
    return copy(x, "K", dtype)


def empty(queue: Queue, shape: Shape, dtype: DType, order: Shape | None = None) -> Strided:
    if held_as(dtype) == COMPLEX:
        return labelled(from_parts(*(empty(queue, shape, FLOAT64, order) for _ in range(2))), dtype)
    require_kernels(dtype)
    view = dense(shape, order)
    cell = queue.record(Step(Empty(), (view.size,), held_as(dtype), ()), ())
    cell.node.scale = scale.UNSET if dtype == FLOAT64 else None
    return Strided(cell, view, dtype)


def placeholder(queue: Queue) -> Strided:
    """The operand of a step that needs only the addresses in a view, and reads no element."""
    return Strided(queue.constant(NEVER_READ), SCALAR, INT)


def addresses(queue: Queue, view: View) -> Strided:
    """The address of each element of the view, in int32 and in C order."""
    operand = Strided(placeholder(queue).cell, view, INT)
    return apply(Address(), INT, [operand], tuple(range(len(view.shape))))


def count(queue: Queue, length: int, start: int = 0) -> Strided:
    """The int32 numbers from `start` on. They cost a kernel nothing, so they are seldom stored."""
    check_size(abs(start) + length)
    return addresses(queue, View((length,), (1,), start))


def choose(condition: Strided, x: Strided, y: Strided, dtype: DType) -> Strided:
    if condition.element_type is BOOL and x.held is y.held is held_as(dtype) is PAIR:
        return apply(Where(), dtype, [condition, x, y])
    require_resident(dtype, condition.dtype, x.dtype, y.dtype)
    truth, sides = as_type(condition, BOOL), [as_type(side, dtype).parts for side in (x, y)]
    return from_parts(
        *[apply(Where(), a.dtype, [truth, a, b]) for a, b in zip(*sides, strict=True)]
    )


def masked(where: Strided, x: Strided, harmless: float) -> Strided:
    """Each part has that value where the mask is false, so that nobody hears of errors there."""
    parts = [choose(where, y, constant(x.queue, harmless, y.dtype), y.dtype) for y in x.parts]
    estimate = passed_on(x)
    return with_scale(from_parts(*parts), estimate and estimate.of_selection())


def fetch_held(x: Strided) -> HostArray:
    """A real array's elements as they are held. The result is read-only if it is no copy."""
    if x.is_wide:
        raise OutOfRange
    if not x.frame.shape:
        start = x.start + x.frame.offset
        return x.cell.queue.read(x.cell, start, start + 1).reshape(())
    if (values := x.on_host()) is not None:
        return read_only(values)
    view = x.layout
    if not view.size:
        return np.empty(view.shape, x.held)
    start, stop = view.bounds
    if is_resident(x.dtype) and stop - start > max(4096, 2 * view.size):
        return fetch_held(copy(x, "K"))
    return view.of(x.queue.read(x.cell, start, stop), -start)


def fetch_part(x: Strided, dtype: DType) -> HostArray:
    if isinstance(node := x.cell.node, WideNode):
        return read_only(x.layout.of(node.values))
    if node.scale is scale.UNSET:
        return np.zeros(x.shape, FLOAT64)
    is_float64 = x.dtype.type is np.float64 and dtype.type is not PAIR.type
    return to_decimal(fetch_held(x), out=...) if is_float64 else fetch_held(x)


def fetch(x: Strided, dtype: DType | None = None) -> HostArray:
    """A copy on the host, with its axes in the same order. Only double32 takes both words."""
    dtype = x.dtype if dtype is None else dtype
    if x.imag_cell:
        real, imag = (fetch_part(part, FLOAT64) for part in x.parts)
        values = np.empty_like(real, COMPLEX)
        values.real, values.imag = real, imag
    else:
        values = fetch_part(x, dtype)
    warn_if_vanished(x, values)
    is_own = values.flags.writeable and (values.flags.c_contiguous or values.flags.f_contiguous)
    return values.astype(dtype, "K", copy=not is_own)


def fetch_exactly(x: Strided) -> HostArray:
    """A real array with all the bits that are held of it."""
    return fetch(x, x.dtype if x.is_wide else x.held)


def check_writeable(target: Strided) -> None:
    if isinstance(target, Snapshot):
        raise TypeError("a scalar cannot be written to")
    if not target.writeable:
        raise ValueError("assignment destination is read-only")


def detach_readers(cell: Cell) -> None:
    with cell.queue.lock:
        for other in cell.living_copies():
            if not isinstance(other, Cell):
                other.detach(cell)


def mark_copies_stale(cell: Cell) -> None:
    with cell.queue.lock:
        detach_readers(cell)  # since another thread may have added some during the write
        copies, cell.copies = cell.living_copies(), None
    for other in copies:
        if isinstance(other, Cell):
            mark_copies_stale(other)
            node = Node(other.node.dtype, other.node.size)
            node.failure, other.node = STALE, node


@contextlib.contextmanager
def writing(target: Strided, writes_all: bool) -> Iterator[None]:
    """Surrounds a write to a real array, for the sake of whatever mirrors its cell."""
    cell = target.cell
    detach_readers(cell)
    with (
        cell.loan.writing(cell, target.layout, writes_all)
        if cell.loan
        else contextlib.nullcontext()
    ):
        yield
    mark_copies_stale(cell)


@functools.lru_cache(4096)
def write_step(
    op: Pointwise, held: DType, size: int, target: View, views: tuple[View, ...], may_replace: bool
) -> Step:
    order = layout.order_in(target.strides)
    place, *others = (layout.fitted(x, target.shape).permuted(order) for x in (target, *views))
    if may_replace and place == dense(place.shape) and place.size == size:
        return Step(op, place.shape, held, tuple(others))
    return Step(Write(op), (size,), held, (place, *others))


def overlaps(target: Strided, x: Strided) -> bool:
    """Whether one thread of a write might read an element of x that another one writes."""
    a, b, distance = target.frame, x.frame, x.start - target.start
    return a != b.shifted(distance) and share_elements(a, b, distance)


def write(
    op: Pointwise, operands: Sequence[Strided], target: Strided, writes_all: bool = True
) -> None:
    cell, node, frames = target.cell, target.cell.node, tuple(map(FRAME, operands))
    # On a device, a write to the whole of an array makes a new one, and so can be fused.
    step = write_step(op, node.dtype, node.size, target.frame, frames, node.size > cell.queue.small)
    if 0 in target.frame.shape:
        return
    if isinstance(step.op, Write):
        shared = [x.cell is cell and overlaps(target, x) for x in operands]
        if any(shared):
            pairs = zip(operands, shared, strict=True)
            write(
                op, [copy(x, "K") if is_shared else x for x, is_shared in pairs], target, writes_all
            )
            return
        operands = [target, *operands]
    if cell.loan or cell.copies:
        with writing(target, writes_all):
            record(step, operands, cell)
    else:
        record(step, operands, cell)


@memoized
def assign(target: Strided, source: Strided, mask: Strided | None = None) -> None:
    if not target.writeable:
        check_writeable(target)
    if target.imag_cell or source.imag_cell:
        with interrupts.Deferred():  # so that both parts are written, or neither
            for part, values in zip(target.parts, parts_for(source, target.dtype), strict=True):
                assign(part, values, mask)
        return
    node = source.cell.node
    if node.size == 1 and node.dtype is LONG and node.host is not None and target.dtype == FLOAT64:
        # Cast on the host, an integer such as the default of np.select gets its estimate.
        source = upload(source.queue, node.host, FLOAT64).view_at(source.frame, 0, Strided)
    op = cast_between(source.element_type, target.element_type)
    if source.cell is target.cell and (source.start, source.frame) == (target.start, target.frame):
        return  # as the end of `a[i:] += 1` asks
    if mask is None:
        write(op, [source], target)
    else:
        require(mask.dtype == BOOL)
        write(Where(), [mask, as_type(source, target.dtype), target], target, writes_all=False)
