"""Indexing, to read and to write: by slices, which give views, and by arrays."""

import functools
import operator
from collections.abc import Sequence
from typing import cast

import numpy as np

from ..kernel.launch import INT, LONG, PAIR
from ..ops.pointwise import Gather, Offset
from ..ops.view import Places, Shape, View
from ..runtime import interrupts
from ..runtime.queue import Node
from . import elementwise, fallback, layout, masks, scatter, ufuncs, views
from .elementwise import SCALAR
from .foresight import passed_on
from .joining import as_array, to_host
from .operands import (
    Operand,
    is_small,
    queue_of,
    require,
    require_kernels,
    require_no_own_meaning,
    shape_of,
    small_values,
    upload,
)
from .selection import Item, Selection, check_known, items_of, select
from .strided import Kind, Strided, each_part, from_parts, snapshot

# The usual types of a slice's start, stop and step.
ENDS = frozenset({int, np.int64, np.int32, type(None)})
# The most index arrays in one gather. Metal gives a kernel only 8 buffers.
MOST_INDICES = 4
MOST_COPIED = 4096  # the largest array that the host copies for the sake of one small write


@functools.lru_cache(4096)
def frame_for(frame: View, key: tuple[object, ...]) -> tuple[View, int] | None:
    """Returns the frame and the start of a basic index.

    Slices come as tuples, which are hashable.
    """
    view = views.sliced(frame, [slice(*x) if type(x) is tuple else x for x in key])
    start = view.bounds[0] if view and view.size else 0
    return view and (view.shifted(-start), start)


def view_for(x: Strided, items: Sequence[object], kind: type[Kind]) -> Kind | None:
    """Returns the view that basic indexing gives, or None if some item is not basic."""
    key: tuple[object, ...] = ()
    for item in items:
        if type(item) is slice:
            ends = item.start, item.stop, item.step
            is_plain = type(ends[0]) in ENDS and type(ends[1]) in ENDS and type(ends[2]) in ENDS
            key += (
                ends if is_plain else tuple(y if y is None else operator.index(y) for y in ends),
            )
        elif type(item) in ENDS or item is ...:
            key += (item,)
        else:
            return None
    if (found := frame_for(x.frame, key)) is None:
        return None
    view = x.view_at(found[0], x.start + found[1], kind)
    if (memory := x.cell.node.host) is not None and found[0].shape:  # NumPy's way is the quickest
        values = x.host_view if x.host_memory is memory else x.on_host()
        if values is not None:
            view.host_view, view.host_memory = values[cast(Shape, (*items,))], memory
    return view


def is_element(view: Strided, items: Sequence[object]) -> bool:
    return not view.frame.shape and not any(item is ... for item in items)


def element(view: Strided) -> Strided:
    if not view.imag_cell and (memory := view.cell.node.host) is not None:
        values = memory[view.start : view.start + 1].copy()
        return Strided(view.cell.queue.constant(values, passed_on(view)), SCALAR, view.element_type)
    return elementwise.copy(view)


def get(x: Strided, key: object) -> Strided:
    if (found := small_values(x.cell.queue, *x.parts, key)) and (index := found.pop()).ndim:
        parts = [upload(x.cell.queue, part[cast(Places, index)], copy=False) for part in found]
        result = from_parts(*parts)
        result.element_type = x.element_type
        return result
    require(x.imag_cell or not is_small(x, key))
    items = items_of(x, key, to_read=True)
    if (view := view_for(x, items, Strided)) is not None:
        return snapshot(element(view)) if is_element(view, items) else view
    if (lazy := masks.get(x, items)) is not None:
        return lazy
    selection = select(x, items)
    result = each_part(lambda part: gather(part, selection), x)
    return snapshot(result) if is_element(result, items) else result


def gather(x: Strided, selection: Selection, order: Shape | None = None) -> Strided:
    require_kernels(x.dtype)
    source, by_axis, named_axes, place, _ = selection
    rest, index_shape, shape = selection.rest, selection.index_shape, selection.shape
    if 0 not in index_shape:
        check_known(selection)
    if order is None and len(shape) > 1:
        layouts = tuple((axis, layout.small(index.frame)) for axis, index in by_axis.items())
        order = gathered_order(layout.small(source), layouts, place)
    after, indices = len(rest.shape) - place, []
    for index in by_axis.values():
        _, strides, offset = index.layout.broadcast(index_shape)
        indices.append(
            index.viewed(View(index_shape + (1,) * after, strides + (0,) * after, offset))
        )
    taken = source.permuted(list(by_axis))
    op, offset = Gather(named_axes, taken.shape, taken.strides), rest.offset
    # Too many indices are first combined into one, an axis at a time.
    if len(indices) > MOST_INDICES and taken.size:
        offset, stop = taken.bounds
        address = elementwise.constant(x.queue, taken.offset - offset, INT)
        for *axis, index in zip(named_axes, taken.shape, taken.strides, indices, strict=True):
            address = elementwise.apply(Offset(*((n,) for n in axis)), INT, [address, index])
        op, indices = Gather((0,), (stop - offset,), (1,)), [address]
    strides = rest.strides[:place] + (0,) * len(index_shape) + rest.strides[place:]
    window = Strided(x.cell, View(shape, strides, offset), x.dtype)
    return elementwise.apply(op, x.dtype, [window, *indices], order)


@functools.lru_cache(256)
def gathered_order(source: View, indices: tuple[tuple[int, View], ...], place: int) -> Shape:
    """Returns the order in memory of the axes of NumPy's result for these index arrays."""
    indexed = [axis for axis, _ in indices]
    rest = [axis for axis in range(len(source.shape)) if axis not in indexed]
    moved = layout.sample(source).transpose(rest[:place] + indexed + rest[place:])
    samples = (cast(Places, layout.sample(view, LONG)) for _, view in indices)
    key: tuple[slice | Places, ...] = (*[slice(None)] * place, *samples)
    return layout.order_in(moved[key].strides)


def take_along(x: Strided, axis: int, index: Strided, order: Shape) -> Strided:
    selection = Selection(x.layout, {axis: index}, (axis,), axis)
    return each_part(lambda part: gather(part, selection, order), x)


def put(x: Strided, key: object, value: Operand) -> None:
    elementwise.check_writeable(x)
    items: Sequence[object] = key if isinstance(key, tuple) else (key,)
    view = view_for(x, items, Strided)
    if view is not None and not view.frame.shape and x.is_wide and not shape_of(value):
        # A fallback would copy the whole array for each element.
        fallback.write_back(view, to_host(value).astype(x.dtype), None, has_tails=False)
        return
    if view is not None and type(value) in (int, float) and x.cell.node.dtype is PAIR:
        number = cast(float, value)
        value = ufuncs.number_beside(x.cell.queue, PAIR, number, number or repr(number)) or value
    if view is not None and isinstance(value, Strided) and value.cell.queue is x.cell.queue:
        require(not (value.frame.shape and is_element(view, items)))
        elementwise.assign(view, value)
        return
    if put_on_host(x, key, value):
        return
    require_no_own_meaning([key, value])
    if view is None:
        require(x.imag_cell or not is_small(x, key, value))
        items = items_of(x, key, to_read=False)
        view = view_for(x, items, Strided)
    if view is not None and is_element(view, items):
        require(not shape_of(value))
    source = as_array(x.queue, value, x.dtype)
    queue_of(x, source)
    if view is not None:
        elementwise.assign(view, source)
    else:
        put_by_arrays(x, cast(list[Item], items), source)


def put_on_host(x: Strided, key: object, value: Operand) -> bool:
    """The fast path for a small write through an index array. Returns whether it applied.

    It writes to copies, so that both parts of a complex array change, or neither.
    """
    queue, size, parts = x.cell.queue, x.cell.node.size, x.parts
    if size > MOST_COPIED or not (found := small_values(queue, *parts, key)) or not found[-1].ndim:
        return False
    if type(value) in (int, float) and x.held is PAIR:
        value = as_array(queue, value, x.dtype)
    if not isinstance(value, Strided) or value.held != x.held:
        return False
    with queue.lock:
        nodes = []
        for part, source in zip(parts, value.parts, strict=True):
            memory, values = part.cell.node.host, small_values(queue, source)
            if memory is None or values is None or part.cell.loan or part.cell.copies:
                return False
            memory = memory.copy()
            x.frame.of(memory, x.start)[cast(Places, found[-1])] = values[0]
            nodes.append(Node(memory.dtype, size, memory))
        x.cell.node = nodes[0]
        if x.imag_cell:
            x.imag_cell.node = nodes[1]
    return True


def put_by_arrays(x: Strided, items: list[Item], source: Strided) -> None:
    if masks.put(x, items, source):
        return
    selection = select(x, items)
    with interrupts.deferred():  # so that both parts are written, or neither
        for part, values in zip(x.parts, elementwise.parts_for(source, x.dtype), strict=True):
            scatter.assign(part, selection, values)


def at_on_host(ufunc: np.ufunc, x: Strided, key: object, values: Operand) -> bool:
    """The fast path for a small ufunc.at that needs no cast. Returns whether it applied."""
    cell = x.cell
    with cell.queue.lock:
        found = small_values(cell.queue, x, key, values)
        if not (found and cell.is_unwatched() and found[0].dtype == found[2].dtype):
            return False
        ufunc.at(found[0], cast(Places, found[1]), found[2])
        cell.node = Node(cell.node.dtype, cell.node.size, x.host_memory)
    return True


def at(ufunc: np.ufunc, x: Strided, key: object, values: Operand = 0) -> None:
    require(x.writeable and ufunc.nin == 2)
    if at_on_host(ufunc, x, key, values):
        return
    require(not is_small(x, key, values))
    selection = select(x, items_of(x, key, to_read=False))
    if selection.indices:
        scatter.at(ufunc, x, selection, values)
    else:
        target = x.viewed(selection.source)
        ufuncs.call(ufunc, target, values, out=(target,), casting="unsafe")
