"""Indexing, to read and to write: by slices, which give views, and by arrays."""

import functools
import operator
from collections.abc import Callable, Iterator, Sequence
from types import EllipsisType
from typing import NamedTuple, SupportsIndex, cast

import numpy as np

from ..kernel.launch import BOOL, INT, LONG
from ..ops.pointwise import Gather, checked_index
from ..ops.view import HostArray, Places, Shape, View
from ..runtime.queue import Queue
from . import elementwise, fallback, layout, scatter, ufuncs, views
from .array import Array, Scalar
from .complex import COMPLEX, Complex, each_part
from .operands import (
    NoKernel,
    arrays_in,
    as_array,
    is_resident,
    queue_of,
    require,
    require_kernels,
    require_no_own_meaning,
    shape_of,
    upload,
)

Item = int | slice | EllipsisType | None | Array


class Selection(NamedTuple):
    """A key, less what slices and integers have done already."""

    source: View
    indices: dict[int, Array]  # by the axes of that view
    named_axes: Shape  # the same axes, as the user counts them
    place: int  # among the other axes, where those of the indices go
    is_element: bool

    @property
    def rest(self) -> View:
        return self.source.permuted(
            [a for a in range(len(self.source.shape)) if a not in self.indices]
        )

    @property
    def index_shape(self) -> Shape:
        try:
            return np.broadcast_shapes(*(x.shape for x in self.indices.values()))
        except ValueError:
            raise NoKernel from None

    @property
    def shape(self) -> Shape:
        rest = self.rest.shape
        return rest[: self.place] + self.index_shape + rest[self.place :]


def as_item(queue: Queue, key: object) -> Item:
    if key is None or isinstance(key, slice | EllipsisType):
        return key
    if isinstance(key, Array) and key.dtype in (INT, LONG, BOOL):
        return key
    if isinstance(key, int | np.integer) and not isinstance(key, bool):
        return int(key)
    if isinstance(key, list | tuple) and arrays_in(key):
        return as_item(queue, as_array(queue, key))
    if isinstance(key, SupportsIndex) and not isinstance(key, Array | np.ndarray | bool):
        return operator.index(key)
    values = np.asarray(key)
    require(values.dtype.kind in "biu" or (isinstance(key, list | tuple) and not values.size))
    return upload(queue, values, BOOL if values.dtype == BOOL else LONG)


def nonzero(mask: Array) -> tuple[Array, ...]:
    """How many there are decides a shape, so the host works them out."""
    truth = elementwise.as_type(mask, BOOL) if is_resident(mask.dtype) else mask
    return tuple(upload(mask.queue, x, copy=False) for x in truth.fetch().nonzero())


def axes_taken(item: Item) -> int:
    if item is None or item is ...:
        return 0
    return item.ndim if isinstance(item, Array) and item.dtype == BOOL else 1


def select(x: Array, items: Sequence[Item]) -> Selection:
    (lengths, steps, offset), shape, strides = x.layout, [], []
    left_out = len(lengths) - sum(map(axes_taken, items))
    ellipses = sum(item is ... for item in items)
    require(left_out >= 0 and ellipses <= 1)
    indices: dict[int, Array] = {}
    named_axes: list[int] = []
    advanced: list[int] = []
    first_place = axis = 0
    for number, item in enumerate(items if ellipses else [*items, ...]):
        if item is None:
            shape.append(1)
            strides.append(0)
            continue
        if isinstance(item, slice):
            chosen = range(lengths[axis])[item]
            shape.append(len(chosen))
            strides.append(steps[axis] * chosen.step if len(chosen) > 1 else 0)
            offset, axis = offset + (chosen.start * steps[axis] if chosen else 0), axis + 1
            continue
        count = left_out if item is ... else axes_taken(item)
        if item is not ...:
            first_place = first_place if advanced else len(shape)
            advanced.append(number)
        if isinstance(item, int):
            if not -lengths[axis] <= item < lengths[axis]:
                raise IndexError(
                    f"index {item} is out of bounds for axis {axis} with size {lengths[axis]}"
                )
            offset += item % lengths[axis] * steps[axis]
        else:
            if item is not ...:
                require(
                    item.dtype != BOOL or (count and item.shape == lengths[axis : axis + count])
                )
                indices.update(
                    enumerate(nonzero(item) if item.dtype == BOOL else [item], len(shape))
                )
                named_axes += range(axis, axis + count)
            shape += lengths[axis : axis + count]
            strides += steps[axis : axis + count]
        axis += count
    are_adjacent = not advanced or advanced[-1] - advanced[0] < len(advanced)
    view = View(tuple(shape), tuple(strides), offset)
    is_element = not ellipses and len(shape) == len(indices)
    return Selection(view, indices, tuple(named_axes), first_place * are_adjacent, is_element)


def items_of(x: Array, key: object, to_read: bool) -> list[Item]:
    """A scalar that is still on the device stays there if only one element is to be read."""
    items = [as_item(x.queue, item) for item in (key if isinstance(key, tuple) else (key,))]
    if not any(isinstance(item, Array) for item in items):
        return items
    queue_of([x, *items])

    def is_integer(item: Item) -> bool:
        return isinstance(item, int) or (
            isinstance(item, Array) and not item.shape and item.dtype != BOOL
        )

    if to_read and len(items) == x.ndim and all(map(is_integer, items)):
        return items
    return [
        operator.index(item) if isinstance(item, Array) and is_integer(item) else item
        for item in items
    ]


def is_basic(key: object) -> bool:
    items = key if isinstance(key, tuple) else (key,)
    return not any(isinstance(x, list | tuple) or getattr(x, "ndim", 0) for x in items)


def get(x: Array, key: object) -> Array:
    if isinstance(x, Complex):
        return each_part(lambda part: get(part, key), x)
    try:
        require(not x.queue.is_host or is_basic(key))
        selection = select(x, items_of(x, key, to_read=True))
        if selection.indices:
            return elementwise.snapshot(gather(x, selection))
        if not selection.is_element:
            return x.viewed(selection.source)
        x.queue.note_pick(x.cell.node)
        return elementwise.snapshot(elementwise.copy(Array(x.cell, selection.source)))
    except NoKernel:
        pass
    return fallback.array_from(operator.getitem, "indexing", x, key, quiet=is_basic(key))


def check_known(selection: Selection) -> None:
    """An index that the host has is checked at once. Any other is checked by the kernel."""
    for named, (axis, index) in zip(selection.named_axes, selection.indices.items(), strict=True):
        node, length = index.cell.node, selection.source.shape[axis]
        if index.size and (node.host is not None or not length):
            checked = "checked", index.layout, length
            if index.queue.is_host or not node.derived or node.derived[0] != checked:
                checked_index(index.fetch(), named, length)
                node.derived = node.derived or (checked, None)


def gather(x: Array, selection: Selection, order: Shape | None = None) -> Array:
    require_kernels(x.dtype)
    source, indices, named_axes, place, _ = selection
    rest, index_shape, shape = selection.rest, selection.index_shape, selection.shape
    if 0 not in index_shape:
        check_known(selection)
    strides = rest.strides[:place] + (0,) * len(index_shape) + rest.strides[place:]
    after = len(rest.shape) - place
    operands = [Array(x.cell, View(shape, strides, rest.offset))]
    for index in indices.values():
        spread = index.layout.broadcast(index_shape)
        view = View(index_shape + (1,) * after, spread.strides + (0,) * after, spread.offset)
        operands.append(Array(index.cell, view))
    taken = source.permuted(list(indices))
    if order is None:
        layouts = tuple((axis, layout.small(index.layout)) for axis, index in indices.items())
        order = gathered_order(layout.small(source), layouts, place) if len(shape) > 1 else None
    return elementwise.apply(
        Gather(named_axes, taken.shape, taken.strides), x.dtype, operands, order
    )


@functools.lru_cache(256)
def gathered_order(source: View, indices: tuple[tuple[int, View], ...], place: int) -> Shape:
    """NumPy's, for a source whose indexed axes are moved to where the result has theirs."""
    indexed = [axis for axis, _ in indices]
    rest = [axis for axis in range(len(source.shape)) if axis not in indexed]
    moved = layout.sample(source).transpose(rest[:place] + indexed + rest[place:])
    key = (slice(None),) * place + tuple(
        cast(Places, layout.sample(view, LONG)) for _, view in indices
    )
    return layout.order_in(moved[key].strides)


def take_along(x: Array, axis: int, index: Array, order: Shape) -> Array:
    selection = Selection(x.layout, {axis: index}, (axis,), axis, False)
    return each_part(lambda part: gather(part, selection, order), x)


def put(x: Array, key: object, value: object) -> None:
    elementwise.check_writeable(x)
    try:
        require_no_own_meaning([key, value])
        if isinstance(x, Complex) or isinstance(value, Complex):
            source = as_array(queue_of([x, value]), value, COMPLEX)
            values = elementwise.parts_for(source, x.dtype)
            for part, part_of_values in zip(x.parts, values, strict=True):
                put(part, key, part_of_values)
            return
        require(not x.queue.is_host or is_basic(key))
        items = items_of(x, key, to_read=False)
        if not put_under_mask(x, items, value):
            selection = select(x, items)
            if selection.indices:
                scatter.write(x, selection, value)
            else:
                require(not (selection.is_element and shape_of(value)))
                elementwise.assign(x.viewed(selection.source), value)
        return
    except NoKernel:
        pass
    fallback.on_host(operator.setitem, "assignment", (x, key, value), {}, mutated=[x])


def put_under_mask(x: Array, items: list[Item], value: object) -> bool:
    """One value under a mask of the leading axes needs no count, and so no wait."""
    mask = items[0] if items else None
    if not (
        len(items) == 1 and isinstance(mask, Array) and mask.dtype == BOOL and not shape_of(value)
    ):
        return False
    require(mask.shape == x.shape[: mask.ndim])
    elementwise.assign(x, value, mask[(..., *[None] * (x.ndim - mask.ndim))])
    return True


def at(ufunc: np.ufunc, x: object, key: object, values: object = None) -> None:
    require(isinstance(x, Array) and not x.queue.is_host and x.writeable and ufunc.nin == 2)
    assert isinstance(x, Array)
    selection = select(x, items_of(x, key, to_read=False))
    if selection.indices:
        scatter.write(x, selection, values, ufunc)
    else:
        target = x.viewed(selection.source)
        ufuncs.call(ufunc, target, values, out=(target,), casting="unsafe")


def on_flat(compare: Callable[[Array, Array], Array]) -> Callable[["Flat", Array], Array]:
    return lambda flat, other: compare(views.ravel(flat.base), other)


class Flat:
    """ndarray.flat"""

    def __init__(self, base: Array) -> None:
        self.base, self.index = base, 0

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Iterator[Array]:
        return self

    def __next__(self) -> Array:
        if self.index == self.base.size:
            raise StopIteration
        self.index += 1
        return self.base[np.unravel_index(self.index - 1, self.base.shape)]

    def copy(self) -> Array:
        return self.base.flatten()

    __eq__ = on_flat(operator.eq)  # type: ignore[assignment]
    __ne__ = on_flat(operator.ne)  # type: ignore[assignment]
    __lt__, __le__ = on_flat(operator.lt), on_flat(operator.le)
    __gt__, __ge__ = on_flat(operator.gt), on_flat(operator.ge)

    def __array__(self, dtype: None = None, copy: bool | None = None) -> HostArray:
        return np.asarray(self.base.fetch().ravel(), dtype)

    def __getitem__(self, key: object) -> Array:
        found = views.ravel(self.base)[key]
        return found if isinstance(found, Scalar) else found.copy()

    def __setitem__(self, key: object, values: object) -> None:
        """Too few values would be used over and over."""
        flat = views.reshape(self.base, -1)
        fits = not shape_of(values) or shape_of(values) == flat[key].shape
        if fits and flat.cell is self.base.cell:
            flat[key] = values
        else:
            given = self.base, key, values
            fallback.on_host(set_flat, "assignment to .flat", given, {}, mutated=[self.base])


def set_flat(x: HostArray, key: int, values: HostArray) -> None:
    x.flat[key] = values
