"""Indexing, to read and to write: by slices, which give views, and by arrays."""

import functools
from collections.abc import Sequence
from typing import cast

import numpy as np

from ..kernel.launch import BOOL, INT, LONG
from ..ops.pointwise import Gather, Offset
from ..ops.view import Places, Shape, View
from ..runtime import interrupts
from . import counting, elementwise, layout, scatter, ufuncs, views
from .elementwise import SCALAR
from .joining import as_array
from .operands import (
    Operand,
    is_small,
    queue_of,
    require,
    require_kernels,
    require_no_own_meaning,
    shape_of,
)
from .selection import Item, Selection, check_known, items_of, select
from .strided import Kind, Strided, each_part, snapshot

MOST_INDICES = 4  # of one gather. Metal gives a kernel only 8 buffers.


def view_for(x: Strided, items: Sequence[object], kind: type[Kind]) -> Kind | None:
    """None unless the items are those of basic indexing."""
    if (view := views.sliced(x.frame, items)) is None:
        return None
    shape, strides, offset = view
    start = view.bounds[0] if shape and min(strides) < 0 and view.size else offset
    return x.view_at(View(shape, strides, offset - start), x.start + start, kind)


def is_element(view: Strided, items: Sequence[object]) -> bool:
    return not view.frame.shape and not any(item is ... for item in items)


def element(view: Strided) -> Strided:
    if not view.imag_cell and (values := view.on_host()) is not None:
        return snapshot(Strided(view.queue.constant(values.flatten()), SCALAR, view.dtype))
    return snapshot(elementwise.copy(view))


def get(x: Strided, key: object) -> Strided:
    require(x.imag_cell or not is_small(x, key))
    items = items_of(x, key, to_read=True)
    if (view := view_for(x, items, Strided)) is not None:
        return element(view) if is_element(view, items) else view
    mask = items[0]
    if len(items) == 1 and isinstance(mask, Strided) and mask.held == BOOL:
        require(mask.ndim and mask.shape == x.shape[: mask.ndim])
        if mask.ndim == x.ndim or x.is_contiguous():  # so that NumPy's result is in C order
            return counting.selected(x, mask)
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
    if len(indices) > MOST_INDICES and taken.size:  # they first become one, an axis at a time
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
    """NumPy's, for a source whose indexed axes are moved to where the result has theirs."""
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
    if not isinstance(value, Strided) or view is None:
        require_no_own_meaning([key, value])
    if view is None:
        require(x.imag_cell or not is_small(x, key, value))
        items = items_of(x, key, to_read=False)
        view = view_for(x, items, Strided)
    if view is not None and is_element(view, items):
        require(not shape_of(value))
    source = as_array(x.queue, value, x.dtype)
    if source.cell.queue is not x.cell.queue:
        queue_of(x, source)
    if view is not None:
        elementwise.assign(view, source)
    else:
        put_by_arrays(x, cast(list[Item], items), source)


def put_by_arrays(x: Strided, items: list[Item], source: Strided) -> None:
    mask = items[0]
    if len(items) == 1 and isinstance(mask, Strided) and mask.held == BOOL and not source.shape:
        # One value under a mask of the leading axes needs no count, and so no wait.
        require(mask.shape == x.shape[: mask.ndim])
        elementwise.assign(x, source, views.indexed(mask, ..., *[None] * (x.ndim - mask.ndim)))
        return
    selection = select(x, items)
    with interrupts.deferred():  # so that both parts are written, or neither
        for part, values in zip(x.parts, elementwise.parts_for(source, x.dtype), strict=True):
            scatter.assign(part, selection, values)


def at(ufunc: np.ufunc, x: Strided, key: object, values: Operand = 0) -> None:
    require(x.writeable and ufunc.nin == 2 and not is_small(x, key, values))
    selection = select(x, items_of(x, key, to_read=False))
    if selection.indices:
        scatter.at(ufunc, x, selection, values)
    else:
        target = x.viewed(selection.source)
        ufuncs.call(ufunc, target, values, out=(target,), casting="unsafe")
