"""Other views of the same memory. NumPy works each out, on a stand-in."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from ..ops.view import HostArray, Shape, dense
from . import elementwise, fallback, layout
from .array import Array, Scalar
from .complex import Complex
from .operands import as_array, is_resident

Order = Literal["C", "F", "A"]


def from_stand_in(x: Array, result: HostArray) -> Array:
    view = layout.view_from(result, layout.ORIGIN, x.layout.offset)
    return x.viewed(view, result.flags.writeable)


def through_stand_in(x: Array, take_view: Callable[[HostArray], HostArray]) -> Array:
    """Requires: `take_view` never reads an element."""
    return from_stand_in(x, take_view(layout.stand_in(x.layout)))


def broadcast_to(x: Array, shape: Shape) -> Array:
    return through_stand_in(x, lambda stand_in: np.broadcast_to(stand_in, shape))


def reshape(
    x: Array, *shape: int | Sequence[int], order: Order | None = "C", copy: bool | None = None
) -> Array:
    if order == "A":
        order = "F" if layout.copy_order(x.layout, "A") != tuple(range(x.ndim)) else "C"
    reshaped: Callable[..., HostArray] = np.empty(x.shape, []).reshape  # which takes no memory
    lengths = reshaped(*shape).shape

    def take_view(stand_in: HostArray) -> HostArray:
        return stand_in.reshape(lengths, order=order, copy=False)

    if not copy:
        if order == "C" and layout.is_contiguous(x.layout):
            return x.viewed(dense(lengths)._replace(offset=x.layout.offset))
        try:
            return through_stand_in(x, take_view)
        except ValueError:
            if copy is False:
                raise
    return through_stand_in(elementwise.copy(x, order or "C"), take_view)


def ravel(x: Array, order: str | None = "C") -> Array:
    axes = (
        layout.ufunc_order(x.layout) if order == "K" else layout.copy_order(x.layout, order or "C")
    )
    permuted = x.viewed(x.layout.permuted(axes))
    return reshape(permuted, -1, copy=None if layout.is_contiguous(permuted.layout) else True)


def flatten(x: Array, order: str | None = "C") -> Array:
    flat = ravel(x, order)
    return elementwise.copy(flat) if flat.cell is x.cell else flat


def real(x: Array) -> Array:
    if x.dtype.kind == "c" and not isinstance(x, Complex):
        return fallback.array_from(getattr, ".real", x, "real")
    return x.parts[0]


def imag(x: Array) -> Array:
    if isinstance(x, Complex):
        return x.parts[1]
    if not is_resident(x.dtype):
        return fallback.array_from(getattr, ".imag", x, "imag", quiet=x.dtype.kind != "c")
    zeros = elementwise.full(x.shape, as_array(x.queue, 0, x.dtype), x.dtype)
    return (
        elementwise.snapshot(zeros) if isinstance(x, Scalar) else zeros.viewed(zeros.layout, False)
    )


def set_part(x: Array, name: str, values: object) -> None:
    if isinstance(x, Complex) or (name == "real" and x.dtype.kind != "c"):
        getattr(x, name)[...] = values
    else:
        fallback.on_host(setattr, f".{name}", (x, name, values), {}, mutated=[x])


class Flags:
    """Those of np.ndarray. Only `writeable` can be set."""

    def __init__(self, array: Array) -> None:
        self.array = array

    @property
    def writeable(self) -> bool:
        return self.array.writeable

    @writeable.setter
    def writeable(self, writeable: bool) -> None:
        self.array.writeable = bool(writeable)

    @property
    def owndata(self) -> bool:
        return self.array.base is None

    def __getattr__(self, name: str) -> bool:
        return bool(getattr(layout.stand_in(self.array.layout).flags, name))

    def __getitem__(self, name: str) -> bool:
        names = {"C": "c_contiguous", "F": "f_contiguous", "W": "writeable", "O": "owndata"}
        return bool(getattr(self, names.get(name, name.lower())))

    def __setitem__(self, name: str, value: bool) -> None:
        if name not in ("W", "WRITEABLE"):
            raise KeyError(name)
        self.writeable = value
