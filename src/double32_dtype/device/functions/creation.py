"""New arrays, which a formula makes on the device, so that they may never be stored."""

import operator
from collections.abc import Callable, Iterable
from types import EllipsisType
from typing import SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ..array import Array
from ..dispatch import handles
from ..kernel.launch import DType
from ..lower import layout
from ..lower.operands import NoKernel, Operand, is_resident
from ..ops.view import Shape
from ..runtime.queue import Queue
from . import primitives
from .conversion import Made, Order, Where, asnumpy, placed, queue_for
from .primitives import as_array, count

ShapeLike = SupportsIndex | Iterable[SupportsIndex]
Filling: TypeAlias = Operand | EllipsisType  # an ellipsis for none


def as_shape(shape: ShapeLike) -> Shape:
    lengths = shape if np.iterable(shape) else [shape]
    return np.empty(tuple(map(operator.index, lengths)), []).shape  # with NumPy's errors


def filled(queue: Queue, shape: Shape, value: Filling, dtype: DType, axes: Shape) -> Made:
    try:
        if value is ...:
            return primitives.empty(queue, shape, dtype, axes)
        if is_resident(dtype):
            return primitives.full(shape, as_array(queue, value, dtype), dtype, axes)
    except NoKernel:
        pass
    values = np.zeros([shape[axis] for axis in axes], dtype).transpose(np.argsort(axes))
    if value is not ... and value is not False:
        np.copyto(values, asnumpy(value), "unsafe")
    return placed(queue, values)


def axes_for(shape: Shape, order: str | None) -> Shape:
    if order not in ("C", "F", "c", "f", None):
        raise ValueError("only 'C' or 'F' order is permitted")
    return tuple(range(len(shape)))[:: -1 if order in ("F", "f") else 1]


@handles("full", creates=True)
def full(
    shape: ShapeLike,
    fill_value: Filling,
    dtype: DTypeLike | None = None,
    order: Order | None = "C",
    *,
    device: Where = None,
    like: Operand | None = None,
) -> Made:
    if dtype is None:
        dtype = (fill_value if isinstance(fill_value, Array) else np.asarray(fill_value)).dtype
    lengths, queue = as_shape(shape), queue_for(device, fill_value, like)
    return filled(queue, lengths, fill_value, np.dtype(dtype), axes_for(lengths, order))


@handles("full_like")
def full_like(
    a: Operand,
    fill_value: Filling,
    dtype: DTypeLike | None = None,
    order: str = "K",
    subok: bool = True,
    shape: ShapeLike | None = None,
    *,
    device: Where = None,
) -> Made:
    x = as_array(queue_for(None, a, fill_value), a)
    lengths = x.shape if shape is None else as_shape(shape)
    if len(lengths) == x.ndim:
        axes = layout.copy_order(x.frame, order)
    else:
        axes = axes_for(lengths, "F" if order == "F" else "C")
    needed = x.dtype if dtype is None else np.dtype(dtype)
    return filled(queue_for(device, x), lengths, fill_value, needed, axes)


def filler(name: str, value: Filling) -> Callable[..., Made]:
    """Returns the function of that name, and also handles its kin, such as `zeros_like`."""

    @handles(f"{name}_like")
    def create_like(a: Operand, *args: None, **kwargs: None) -> Made:
        return full_like(a, value, *args, **kwargs)  # type: ignore[arg-type]

    def create(
        shape: ShapeLike, dtype: DTypeLike | None = None, *args: None, **kwargs: None
    ) -> Made:
        return full(shape, value, np.dtype(dtype), *args, **kwargs)

    return handles(name, creates=True)(create)


empty, zeros, ones = filler("empty", ...), filler("zeros", False), filler("ones", 1)


def by_diagonal(
    compare: np.ufunc, rows: int, columns: int | None, k: int, dtype: DTypeLike, queue: Queue
) -> Array:
    shape = as_shape((rows, rows if columns is None else columns))
    k = max(-shape[0], min(operator.index(k), shape[1]))
    truths: Array = compare(count(queue, shape[0], k)[:, None], count(queue, shape[1]))
    if is_resident(np.dtype(dtype)):
        return truths.astype(dtype)
    return as_array(queue, asnumpy(truths, dtype))


@handles("eye", creates=True)
def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike = float,
    order: str = "C",
    *,
    device: Where = None,
    like: Operand | None = None,
) -> Array:
    matrix = by_diagonal(np.equal, N, M, k, dtype, queue_for(device, like))
    return matrix if order == "C" else matrix.copy(order)


@handles("identity", creates=True)
def identity(n: int, dtype: DTypeLike | None = None, *, like: Operand | None = None) -> Array:
    return eye(n, dtype=np.dtype(dtype), like=like)


@handles("tri", creates=True)
def tri(
    N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = float, *, like: None = None
) -> Array:
    return by_diagonal(np.greater_equal, N, M, k, dtype, queue_for(None, like))
