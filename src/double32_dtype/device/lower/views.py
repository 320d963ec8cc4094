"""Other views of the same memory. NumPy works most of them out, on a stand-in."""

from collections.abc import Callable, Sequence
from types import EllipsisType
from typing import Literal

import numpy as np

from .._recorder import sliced
from ..ops.view import HostArray, Shape, View, dense, scaled
from . import elementwise, layout
from .strided import Strided

Order = Literal["C", "F", "A"]


def indexed(x: Strided, *items: int | slice | EllipsisType | None) -> Strided:
    view = sliced(x.layout, items)
    assert view
    return x.viewed(view)


def through_stand_in(x: Strided, take_view: Callable[[HostArray], HostArray]) -> Strided:
    """Takes a view with NumPy's own code. Requires: `take_view` never reads an element."""
    result = take_view(layout.stand_in(x.frame))
    view = layout.view_from(result, layout.ORIGIN, x.layout.offset)
    return x.viewed(view, result.flags.writeable)


def transposed(x: Strided, axes: Sequence[int]) -> Strided:
    return x.view_at(x.frame.permuted(axes), x.start, Strided)


def matrix_transposed(x: Strided) -> Strided:
    if x.ndim < 2:
        raise ValueError("matrix transpose with ndim < 2 is undefined")
    return transposed(x, [*range(x.ndim - 2), -1, -2])


def broadcast_to(x: Strided, shape: Shape) -> Strided:
    return through_stand_in(x, lambda stand_in: np.broadcast_to(stand_in, shape))


def reshape(
    x: Strided, *shape: int | Sequence[int], order: Order | None = "C", copy: bool | None = None
) -> Strided:
    if order == "A":
        order = "F" if layout.copy_order(x.frame, "A") != tuple(range(x.ndim)) else "C"
    reshaped: Callable[..., HostArray] = np.empty(x.shape, []).reshape  # which takes no memory
    lengths = reshaped(*shape).shape

    def take_view(stand_in: HostArray) -> HostArray:
        return stand_in.reshape(lengths, order=order, copy=False)

    if not copy:
        if order == "C" and layout.is_contiguous(x.frame):
            return x.view_at(dense(lengths).shifted(x.frame.offset), x.start, Strided)
        try:
            return through_stand_in(x, take_view)
        except ValueError:
            if copy is False:
                raise
    return through_stand_in(elementwise.copy(x, order or "C"), take_view)


def ravel(x: Strided, order: str | None = "C") -> Strided:
    axes = layout.ufunc_order(x.frame) if order == "K" else layout.copy_order(x.frame, order or "C")
    x = transposed(x, axes)
    return reshape(x if x.is_contiguous() else elementwise.copy(x), -1)


def standing_for_view(copy: Strided, source: Strided) -> Strided:
    """Makes a copy stand in for a view as another dtype, which cannot share the pairs.

    The copy is read-only, and becomes invalid when the source is written to.
    """
    for part in source.parts:
        for x in copy.parts:
            part.cell.add_copy(x.cell)
    copy.writeable = False
    return copy


def strides_in_bytes(x: Strided) -> Shape:
    """Returns NumPy's strides. An axis of length 1 keeps none here, so it gets a contiguous one."""
    strides, step = [], 1
    for length, stride in zip(x.shape[::-1], x.frame.strides[::-1], strict=True):
        strides.append(step if length == 1 else stride)
        step = length * strides[-1]
    return scaled(tuple(strides[::-1]), x.dtype.itemsize * (2 if x.is_part else 1))


class Flags:
    """The flags of np.ndarray. Only `writeable` can be set."""

    def __init__(self, array: Strided) -> None:
        self.array, self.owndata = array, array.owner is None and not array.is_part

    @property
    def writeable(self) -> bool:
        return self.array.writeable

    @writeable.setter
    def writeable(self, writeable: bool) -> None:
        self.array.writeable = bool(writeable)

    def __getattr__(self, name: str) -> bool:
        shape, strides, _ = self.array.frame
        view = View(shape, scaled(strides, 2 if self.array.is_part else 1))
        return bool(getattr(layout.stand_in(view).flags, name))

    def __getitem__(self, name: str) -> bool:
        names = {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable", "O": "owndata"}
        return bool(getattr(self, names.get(name, name.lower())))

    def __setitem__(self, name: str, value: bool) -> None:
        if name not in ("W", "WRITEABLE"):
            raise KeyError(name)
        self.writeable = value
