"""Indexing, to read and to write: by slices, which give views, and by arrays."""

import functools
import operator
from typing import cast

import numpy as np

from .._recorder import recall_with_number, view_for
from ..kernel.launch import INT, LONG, PAIR
from ..ops.pointwise import Gather, Offset
from ..ops.view import Places, Shape, View
from ..runtime import interrupts
from . import elementwise, fallback, layout, masks, scatter, small, ufuncs
from .joining import as_array, to_host
from .operands import (
    Operand,
    is_small,
    queue_of,
    require,
    require_kernels,
    require_no_own_meaning,
    shape_of,
)
from .recipes import memoized
from .selection import Items, Selection, check_known, items_of, select
from .strided import Strided, from_parts, snapshot

# The most index arrays in one gather. Metal gives a kernel only 8 buffers.
MOST_INDICES = 4


def is_element(view: Strided, key: object) -> bool:
    items = key if isinstance(key, tuple) else (key,)
    return not view.frame.shape and not any(item is ... for item in items)


def get(x: Strided, key: object) -> Strided:
    if is_small(x, key):
        if (found := small.get(x, key)) is not None:
            return found
        require(x.imag_cell)
    items = items_of(x, key, to_read=True)
    if (view := view_for(x, items, Strided)) is not None:
        return snapshot(elementwise.copy(view)) if is_element(view, items) else view
    if (lazy := masks.get(x, items)) is not None:
        return lazy
    result = gather(select(x, items))
    return snapshot(result) if is_element(result, items) else result


@memoized
def gather(selection: Selection, order: Shape | None = None) -> Strided:
    x, axes, by_axis, named_axes, place, _ = selection
    if x.imag_cell:
        return from_parts(*[gather(part, order) for part in selection.parts])
    require_kernels(x.dtype)
    rest, index_shape, shape = selection.rest, selection.index_shape, selection.shape
    if 0 not in index_shape:
        check_known(selection)
    if order is None and len(shape) > 1:
        layouts = tuple(zip(axes, [layout.small(index.frame) for index in by_axis], strict=True))
        order = gathered_order(layout.small(x.frame), layouts, place)
    after, indices = len(rest.shape) - place, []
    for index in by_axis:
        _, strides, offset = index.layout.broadcast(index_shape)
        indices.append(
            index.viewed(View(index_shape + (1,) * after, strides + (0,) * after, offset))
        )
    taken = selection.indexed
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
    return gather(Selection(x, (axis,), (index,), (axis,), axis), order)


def assign_number(target: Strided, number: Strided | float) -> None:
    elementwise.assign(target, as_array(target.queue, number, target.dtype))


def put(x: Strided, key: object, value: Operand) -> None:
    if not x.writeable:
        elementwise.check_writeable(x)
    items, view = key, view_for(x, key, Strided)
    if view is not None:
        if not view.frame.shape and x.is_wide and not shape_of(value):
            # A fallback would copy the whole array for each element.
            fallback.write_back(view, to_host(value).astype(x.dtype), None, has_tails=False)
            return
        if (type(value) is float or type(value) is int) and x.cell.node.dtype is PAIR:
            recall_with_number(assign_number, view, value)
            return
        if isinstance(value, Strided) and value.cell.queue is x.cell.queue:
            if not view.frame.shape and value.frame.shape:
                require(not is_element(view, items))
            elementwise.assign(view, value)
            return
    if small.write(operator.setitem, x, key, value):
        return
    require_no_own_meaning([key, value])
    if view is None:
        require(x.imag_cell or not is_small(x, key, value))
        items = items_of(x, key, to_read=False)
        view = view_for(x, items, Strided)
    if view is not None and is_element(view, items):
        require(not shape_of(value))
    source = as_array(x.queue, value, x.dtype)
    if source.cell.queue is not x.cell.queue:
        queue_of(x, source)  # raises
    if view is not None:
        elementwise.assign(view, source)
    else:
        put_by_arrays(x, cast(Items, items), source)


def put_by_arrays(x: Strided, items: Items, source: Strided) -> None:
    if masks.put(x, items, source):
        return
    parts = zip(select(x, items).parts, elementwise.parts_for(source, x.dtype), strict=True)
    with interrupts.Deferred():  # so that both parts are written, or neither
        for part, values in parts:
            scatter.assign(part, values)


def at(ufunc: np.ufunc, x: Strided, key: object, values: Operand = 0) -> None:
    require(x.writeable and ufunc.nin == 2)
    if small.write(ufunc.at, x, key, values):
        return
    require(not is_small(x, key, values))
    selection = select(x, items_of(x, key, to_read=False))
    if selection.indices:
        scatter.at(ufunc, selection, values)
    else:
        ufuncs.call(ufunc, selection.source, values, out=(selection.source,), casting="unsafe")
