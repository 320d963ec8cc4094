"""Views, which say which elements of a flat array are meant.

Strides and offsets are in elements.
"""

import functools
import math
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._recorder import bind, elements_of

Shape = tuple[int, ...]
HostArray = NDArray[np.generic]
Places = NDArray[np.intp]


@bind
class View(NamedTuple):
    shape: Shape
    strides: Shape
    offset: int = 0

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def bounds(self) -> tuple[int, int]:
        """The first address, and the one after the last. Requires: it is not empty."""
        spans = [(n - 1) * stride for n, stride in zip(self.shape, self.strides, strict=True)]
        below, above = sum(x for x in spans if x < 0), sum(x for x in spans if x > 0)
        return self.offset + below, self.offset + above + 1

    @property
    def long_axes(self) -> list[tuple[int, int]]:
        """The stride and the length of each axis of several elements, in order of the strides."""
        return sorted(x for x in zip(self.strides, self.shape, strict=True) if x[1] != 1)

    def split(self, shape: Shape) -> "View":
        """Returns the view with axes of that shape in place of its last."""
        strides = [self.strides[-1] * stride for stride in dense(shape).strides]
        return View(self.shape[:-1] + shape, (*self.strides[:-1], *strides), self.offset)

    def permuted(self, axes: Sequence[int]) -> "View":
        shape, strides = self.shape, self.strides
        return View(tuple([shape[a] for a in axes]), tuple([strides[a] for a in axes]), self.offset)

    def broadcast(self, shape: Shape) -> "View":
        """Broadcasts the view.

        Axes of length 1 get a stride of 0, so that equal views compare equal.
        """
        strides = [0 if n == 1 else s for n, s in zip(self.shape, self.strides, strict=True)]
        return View(shape, (0,) * (len(shape) - len(strides)) + tuple(strides), self.offset)

    def with_lengths(self, new: Callable[[int], int]) -> "View":
        return View(tuple(map(new, self.shape)), tuple(map(new, self.strides)), new(self.offset))

    def shifted(self, distance: int) -> "View":
        return View(self.shape, self.strides, self.offset + distance) if distance else self

    def of(self, flat: HostArray, start: int = 0) -> HostArray:
        """NumPy's view of a flat array, whose addresses count from `start`."""
        return elements_of(self, flat, start)

    def addresses(self) -> Places:
        """Returns the address of every element, in an array that broadcasts to the shape."""
        grids = np.indices(self.shape, sparse=True)
        steps = (grid * stride for grid, stride in zip(grids, self.strides, strict=True) if stride)
        return np.asarray(sum(steps, self.offset), np.intp)


@functools.lru_cache(4096)
def scaled(strides: Shape, factor: int) -> Shape:
    return tuple([stride * factor for stride in strides])


@functools.lru_cache(4096)
def dense(shape: Shape, order: Shape | None = None) -> View:
    """Returns a contiguous view.

    `order` lists the axes from the outermost in, by default as in C.
    """
    strides, step = [0] * len(shape), 1
    for axis in reversed(range(len(shape)) if order is None else order):
        strides[axis] = step if shape[axis] != 1 else 0
        step *= shape[axis] or 1
    return View(shape, tuple(strides))


def merged(shape: Shape, strides: Sequence[Shape]) -> tuple[Shape, list[Shape]]:
    """Merges adjacent axes wherever that keeps the addresses, for every one of the sets of
    strides."""
    lengths: list[int] = []
    columns: list[Shape] = []
    for axis, length in enumerate(shape):
        if length == 1:
            continue
        column = tuple([one[axis] for one in strides])
        if columns and columns[-1] == tuple([length * stride for stride in column]):
            lengths[-1] *= length
            columns[-1] = column
        else:
            lengths.append(length)
            columns.append(column)
    return tuple(lengths), [tuple([x[i] for x in columns]) for i in range(len(strides))]


@functools.lru_cache(4096)
def share_elements(a: View, b: View, distance: int = 0) -> bool:
    """Whether two views overlap, once `b` is shifted by that distance.

    Views that are too intricate to decide count as overlapping.
    """
    (a_start, a_stop), (b_start, b_stop) = a.bounds, b.bounds
    if a_start >= b_stop + distance or b_start + distance >= a_stop:
        return False
    return np.may_share_memory(without_memory(a), without_memory(b.shifted(distance)), 1000)  # type: ignore[arg-type]


def without_memory(view: View) -> HostArray:
    """An array of bytes with those addresses, for NumPy to compare. Nothing may read it."""
    data = 2**32 + view.offset, True
    interface = {"shape": view.shape, "strides": view.strides, "typestr": "u1", "data": data}
    return np.asarray(SimpleNamespace(__array_interface__=interface | {"version": 3}))


def unravel(address: int, shape: Shape) -> list[int]:
    index = []
    for length in reversed(shape):
        index.append(address % length)
        address //= length
    return index[::-1]


def compose(outer: View, shape: Shape, inner: Sequence[View]) -> list[View] | None:
    """Returns the views of the operands that a view of an elementwise result reads.

    The result has that shape, and reads its operands through `inner`. `outer` is the view of it.
    Returns None if strides cannot express the answer, as when `outer` flattens a broadcast.
    """
    if outer == dense(shape):
        return list(inner)
    shape, strides = merged(shape, [view.strides for view in inner])
    first = unravel(outer.offset, shape)
    moves = [
        [b - a for a, b in zip(first, unravel(outer.offset + stride, shape), strict=True)]
        for stride in outer.strides
    ]
    for axis, length in enumerate(shape):
        low, high = View(outer.shape, tuple([move[axis] for move in moves]), first[axis]).bounds
        if low < 0 or high > length:
            return None

    def along(index: Sequence[int], steps: Shape) -> int:
        return sum([i * step for i, step in zip(index, steps, strict=True)])

    return [
        View(
            outer.shape, tuple([along(x, steps) for x in moves]), view.offset + along(first, steps)
        )
        for view, steps in zip(inner, strides, strict=True)
    ]
