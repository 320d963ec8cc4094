"""New arrays, which a formula makes on the device, so that they may never be stored."""

import operator
from collections.abc import Callable, Iterable
from typing import SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from ..device import Array
from ..device.array import elementwise, layout
from ..device.array.operands import (
    NoKernel,
    as_array,
    is_resident,
    on_device,
)
from ..device.array.protocols import handles
from ..device.kernel.launch import PAIR, DType
from ..device.ops.view import Shape
from ..device.runtime.queue import Queue
from .conversion import Made, Order, asnumpy, placed, queue_for

ShapeLike = SupportsIndex | Iterable[SupportsIndex]


def as_shape(shape: ShapeLike) -> Shape:
    lengths = shape if np.iterable(shape) else [shape]
    return np.empty(tuple(map(operator.index, lengths)), []).shape  # with NumPy's errors


def filled(queue: Queue, shape: Shape, value: object, dtype: DType, axes: Shape) -> Made:
    """With nothing, if the value is `...`."""
    try:
        if value is ...:
            return elementwise.empty(queue, shape, dtype, axes)
        if is_resident(dtype):
            return elementwise.full(shape, as_array(queue, value, dtype), dtype, axes)
    except NoKernel:
        pass
    values = np.zeros([shape[axis] for axis in axes], dtype).transpose(np.argsort(axes))
    if value is not ... and value is not False:
        np.copyto(values, asnumpy(value), "unsafe")
    return placed(queue, values)


def axes_for(shape: Shape, order: Order | None) -> Shape:
    if order not in ("C", "F", None):
        raise ValueError("only 'C' or 'F' order is permitted")
    return tuple(range(len(shape)))[:: -1 if order == "F" else 1]


def full(
    shape: ShapeLike,
    fill_value: object,
    dtype: DTypeLike | None = None,
    order: Order | None = "C",
    *,
    device: object = None,
    like: object = None,
) -> Made:
    if dtype is None:
        dtype = (fill_value if isinstance(fill_value, Array) else np.asarray(fill_value)).dtype
    lengths = as_shape(shape)
    queue = queue_for(device, fill_value, like)
    return filled(queue, lengths, fill_value, on_device(dtype), axes_for(lengths, order))


def filler(value: object) -> Callable[..., Made]:
    def create(
        shape: ShapeLike,
        dtype: DTypeLike | None = None,
        order: Order | None = "C",
        *,
        device: object = None,
        like: object = None,
    ) -> Made:
        return full(shape, value, PAIR if dtype is None else dtype, order, device=device, like=like)

    return create


empty, zeros, ones = filler(...), filler(False), filler(1)


@handles(np.full_like)
def full_like(
    a: object,
    fill_value: object,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: object = None,
) -> Made:
    x = as_array(queue_for(None, a, fill_value), a)
    lengths = x.shape if shape is None else as_shape(shape)
    is_alike = len(lengths) == x.ndim
    axes = (
        layout.copy_order(x.layout, order)
        if is_alike
        else axes_for(lengths, "F" if order == "F" else "C")
    )
    return filled(
        queue_for(device, x),
        lengths,
        fill_value,
        x.dtype if dtype is None else on_device(dtype),
        axes,
    )


def like_filler(value: object) -> Callable[..., Made]:
    def create(
        a: object,
        dtype: DTypeLike | None = None,
        order: str = "K",
        subok: bool = True,
        shape: ShapeLike | None = None,
        *,
        device: object = None,
    ) -> Made:
        return full_like(a, value, dtype, order, subok, shape, device=device)

    return create


for function, value in [(np.empty_like, ...), (np.zeros_like, False), (np.ones_like, 1)]:
    handles(function)(like_filler(value))


def by_diagonal(
    compare: np.ufunc, rows: int, columns: int | None, k: int, dtype: DTypeLike, queue: Queue
) -> Array:
    shape = as_shape((rows, rows if columns is None else columns))
    k = max(-shape[0], min(operator.index(k), shape[1]))
    truths: Array = compare(
        elementwise.count(queue, shape[0], k)[:, None], elementwise.count(queue, shape[1])
    )
    needed = on_device(dtype)
    return (
        truths.astype(needed)
        if is_resident(needed)
        else as_array(queue, truths.fetch().astype(needed))
    )


def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = float,
    order: str = "C",
    *,
    device: object = None,
    like: object = None,
) -> Array:
    matrix = by_diagonal(np.equal, N, M, k, dtype, queue_for(device, like))
    return matrix if order == "C" else matrix.copy(order)


def identity(n: int, dtype: DTypeLike | None = None, *, like: object = None) -> Array:
    return eye(n, dtype=float if dtype is None else dtype, like=like)


def tri(
    N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = float, *, like: object = None
) -> Array:
    return by_diagonal(np.greater_equal, N, M, k, dtype, queue_for(None, like))
