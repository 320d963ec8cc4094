"""Which elements a key with arrays in it selects."""

import operator
from collections.abc import Sequence
from types import EllipsisType
from typing import NamedTuple, SupportsIndex

import numpy as np

from .._recorder import view_for
from ..kernel.launch import BOOL, INT, LONG
from ..ops.pointwise import checked_index
from ..ops.view import Shape, View
from ..runtime.queue import Queue
from . import elementwise, layout
from .counting import nonzero
from .joining import as_array, to_host
from .operands import NoKernel, arrays_in, is_resident, queue_of, require, upload
from .strided import Strided

Item = int | slice | EllipsisType | None | Strided
Items = tuple[Item, ...]


class Selection(NamedTuple):
    """The array indices of a key, on the view that its slices and integers have already given."""

    source: Strided
    axes: Shape  # of that view
    indices: tuple[Strided, ...]  # one for each of those axes
    named_axes: Shape  # the same axes' numbers in the user's array
    place: int  # where the indices' axes go among the others
    is_by_masks: bool = False  # if so, no index is out of bounds, and none repeats

    @property
    def indexed(self) -> View:
        """The source's axes that have an index."""
        return self.source.layout.permuted(self.axes)

    @property
    def rest(self) -> View:
        return self.source.layout.permuted(
            [a for a in range(self.source.ndim) if a not in self.axes]
        )

    @property
    def parts(self) -> list["Selection"]:
        return [self._replace(source=part) for part in self.source.parts]

    @property
    def index_shape(self) -> Shape:
        try:
            return layout.broadcast_shape([x.shape for x in self.indices])
        except ValueError:
            raise NoKernel from None

    @property
    def shape(self) -> Shape:
        rest = self.rest.shape
        return rest[: self.place] + self.index_shape + rest[self.place :]


def as_item(queue: Queue, key: object) -> Item:
    if key is None or isinstance(key, slice | EllipsisType):
        return key
    if isinstance(key, Strided) and key.held in (INT, LONG, BOOL):
        return key
    if isinstance(key, Strided) and key.held.kind in "iu" and is_resident(key.held):
        return elementwise.as_type(key, LONG)
    if isinstance(key, list | tuple) and arrays_in(key):
        return as_item(queue, as_array(queue, key))
    if isinstance(key, SupportsIndex) and not isinstance(key, Strided | np.ndarray | bool):
        return operator.index(key)
    values = to_host(key)
    require(values.dtype.kind in "biu" or (isinstance(key, list | tuple) and not values.size))
    return upload(queue, values, BOOL if values.dtype == BOOL else LONG)


def items_of(x: Strided, key: object, to_read: bool) -> Items:
    """Returns the items of a key.

    An index that is a device scalar is fetched, unless the key reads a single element.
    """
    if isinstance(key, Strided) and key.frame.shape and key.cell.queue is x.cell.queue:
        return (as_item(x.cell.queue, key),)
    items = [as_item(x.queue, item) for item in (key if isinstance(key, tuple) else (key,))]
    queue_of(x, items)
    scalars = [y for y in items if isinstance(y, Strided) and not y.shape and y.held != BOOL]
    if to_read and x.ndim == len(items) == len(scalars) + sum(type(y) is int for y in items):
        return tuple(items)
    return tuple([int(to_host(y)) if any(y is z for z in scalars) else y for y in items])


def axes_taken(item: Item) -> int:
    if item is None or item is ...:
        return 0
    return item.ndim if isinstance(item, Strided) and item.held == BOOL else 1


def select(x: Strided, items: Sequence[Item]) -> Selection:
    """Splits a key into a view, in which each array index keeps its whole axes, and the indices."""
    match items:
        case [Strided() as index] if index.held != BOOL and x.frame.shape:  # the usual key
            return Selection(Strided.of(x), (0,), (index,), (0,), 0)
    left_out = x.ndim - sum(map(axes_taken, items))
    basic: list[Item] = []
    indices: dict[int, Strided] = {}
    named_axes: list[int] = []
    advanced: list[tuple[int, int]] = []  # the number of each such item, and its axis in the view
    axis = made = 0
    for number, item in enumerate(items):
        count = left_out if item is ... else axes_taken(item)
        if isinstance(item, int | Strided):
            advanced.append((number, made))
        if isinstance(item, Strided):
            is_mask = item.held == BOOL
            require(not is_mask or (count and item.shape == x.shape[axis : axis + count]))
            indices.update(enumerate(nonzero(item) if is_mask else [item], made))
            named_axes += range(axis, axis + count)
        basic += [slice(None)] * count if isinstance(item, Strided) else [item]
        axis, made = axis + count, made + (1 if item is None else count * (type(item) is not int))
    if (view := view_for(x, tuple(basic), Strided)) is None:
        raise NoKernel
    are_adjacent = advanced and advanced[-1][0] - advanced[0][0] < len(advanced)
    is_by_masks = all(item.held == BOOL for item in items if isinstance(item, Strided))
    place = advanced[0][1] if are_adjacent else 0
    return Selection(view, (*indices,), (*indices.values(),), (*named_axes,), place, is_by_masks)


def check_known(selection: Selection) -> bool:
    """Checks the indices that the host has, and returns whether that was all of them."""
    has_all = True
    source, axes, indices, named_axes, _, _ = selection
    for axis, index, named_axis in zip(axes, indices, named_axes, strict=True):
        node, length = index.cell.node, source.shape[axis]
        if node.host is None and length:
            has_all = False
        elif node.recall(key := ("checked", index.layout, length)) is None:
            checked_index(elementwise.fetch_held(index), named_axis, length)
            node.remember(key, True)
    return has_all
