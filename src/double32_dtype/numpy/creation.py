"""New arrays. Where there is a formula, they are made by it on the device, and may never be stored."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from .._core import fma, iscanonical
from ..device import Array, Device
from ..device.array import Scalar, elementwise, fallback, layout
from ..device.array.operands import (
    NoKernel,
    arrays_in,
    as_array,
    as_operands,
    common_type,
    is_numeric,
    is_resident,
    leaves,
    mapped,
    moved,
    on_device,
    refuse_own_meaning,
)
from ..device.array.protocols import handles
from ..device.device import current
from ..device.kernel.launch import INT, LONG, PAIR, DType
from ..device.ops.view import HostArray, Shape
from ..device.runtime.queue import Queue

ShapeLike = SupportsIndex | Iterable[SupportsIndex]
Made = Array | HostArray  # only an array of numbers is on a device


def queue_for(device: object, *operands: object) -> Queue:
    if isinstance(device, Device):
        return device.queue
    if device not in (None, "cpu"):
        raise ValueError(f"{device!r} is not a device")
    return arrays[0].queue if (arrays := arrays_in(operands)) else current().queue


def as_shape(shape: ShapeLike) -> Shape:
    lengths = shape if np.iterable(shape) else [shape]
    return np.empty(tuple(map(operator.index, lengths)), []).shape  # with NumPy's errors


def placed(queue: Queue, values: HostArray) -> Made:
    found = fallback.to_device(queue, values, copy=False)
    assert isinstance(found, Array | np.ndarray)
    return found


def asnumpy(x: object, dtype: DTypeLike | None = None) -> HostArray:
    """Return a NumPy array with the values of a device array, or of anything else."""
    return np.asarray(mapped(lambda y: y.fetch() if isinstance(y, Array) else y, x), dtype)


def array(
    object: object,
    dtype: DTypeLike | None = None,
    *,
    copy: bool | None = True,
    order: str | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    like: object = None,
    device: object = None,
) -> Made:
    queue, needed = queue_for(device, object), None if dtype is None else on_device(dtype)
    for part in leaves(object):
        if hasattr(part, "mask") and isinstance(part, np.ndarray):
            refuse_own_meaning(part)
    if isinstance(object, Array) and object.queue is not queue and copy is not False:
        object, copy = moved(queue, object), None
    if isinstance(object, Array) and object.queue is queue:
        x, is_new = (
            (object.viewed(object.layout), True) if isinstance(object, Scalar) else (object, False)
        )
    elif isinstance(object, list | tuple | int | float) and (needed is None or is_numeric(needed)):
        try:
            x, is_new = as_array(queue, object, needed), True
        except NoKernel:
            return placed(queue, np.array(asnumpy(object, needed), order=order, ndmin=ndmin))
    else:
        values = (
            asnumpy(object)
            if needed is None or hasattr(object, "__array__")
            else asnumpy(object, needed)
        )
        if not is_numeric(values.dtype if needed is None else needed) or not is_numeric(
            values.dtype
        ):
            return placed(queue, np.array(values, needed, order=order, ndmin=ndmin))
        x, is_new = as_array(queue, values, needed), True
    if is_new and copy is False:
        raise ValueError("an array cannot reach a device without a copy")
    result = x.astype(
        x.dtype if needed is None else needed, order or "K", copy=bool(copy) and not is_new
    )
    if copy is False and result is not x:
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    return result[(None,) * (ndmin - x.ndim)] if ndmin > x.ndim else result


def asarray(
    a: object,
    dtype: DTypeLike | None = None,
    order: str | None = None,
    *,
    device: object = None,
    copy: bool | None = None,
    like: object = None,
) -> Made:
    return array(a, dtype, copy=copy, order=order, device=device)


def asanyarray(
    a: object, dtype: DTypeLike | None = None, order: str | None = None, **options: bool | None
) -> Made:
    if isinstance(a, np.ndarray) and type(a) not in (np.ndarray, np.memmap):
        return np.asanyarray(a, dtype, order)
    return asarray(a, dtype, order, **options)


def ascontiguousarray(a: object, dtype: DTypeLike | None = None, *, like: object = None) -> Made:
    return array(a, dtype, copy=None, order="C", ndmin=1)


def asfortranarray(a: object, dtype: DTypeLike | None = None, *, like: object = None) -> Made:
    return array(a, dtype, copy=None, order="F", ndmin=1)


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


def axes_for(shape: Shape, order: str | None) -> Shape:
    if order not in ("C", "F", None):
        raise ValueError("only 'C' or 'F' order is permitted")
    return tuple(range(len(shape)))[:: -1 if order == "F" else 1]


def full(
    shape: ShapeLike,
    fill_value: object,
    dtype: DTypeLike | None = None,
    order: str | None = "C",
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
        order: str | None = "C",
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


def arange(
    start: float | None = None,
    stop: float | None = None,
    step: float | None = None,
    dtype: DTypeLike | None = None,
    *,
    device: object = None,
    like: object = None,
) -> Made:
    """The length is NumPy's, and so are the values of double32."""
    queue = queue_for(device, start, stop, step, like)
    if stop is None:
        start, stop = None, start
    given = [0 if start is None else start, stop, 1 if step is None else step]
    first, last, by = (x.fetch()[()] if isinstance(x, Array) else x for x in given)
    needed = on_device(
        np.result_type(LONG, *map(np.asarray, (first, last, by))) if dtype is None else dtype
    )
    is_whole = all(isinstance(x, int | np.integer) for x in (first, last, by))
    if queue.is_host or not by or not (needed == PAIR or (is_whole and needed in (INT, LONG))):
        return placed(queue, np.arange(first, last, by, needed))
    length = len(range(first, last, by)) if is_whole else max(0, math.ceil((last - first) / by))
    places = elementwise.count(queue, length)
    if needed != PAIR:
        return places.astype(needed) * int(by) + int(first)
    if (first, by) == (0, 1):
        return places.astype(PAIR)
    zeroth, next_one = (as_array(queue, PAIR.type(x)) for x in (first, first + by))
    values = fma(places.astype(PAIR), next_one - zeroth, zeroth)
    return elementwise.select(places < 2, elementwise.select(places, next_one, zeroth), values)


@handles(np.linspace)
def linspace(
    start: object,
    stop: object,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: object = None,
) -> Array | tuple[Array, object]:
    """NumPy's formula, in pairs."""
    if (num := operator.index(num)) < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    queue = queue_for(device, start, stop)
    *ends, _ = operands = as_operands([start, stop, 1.0], queue)
    first, last = (x.astype(common_type(operands), copy=False) for x in ends)
    span, steps = last - first, num - bool(endpoint)
    places = elementwise.count(queue, num).reshape(-1, *[1] * span.ndim)
    step = span / steps if steps > 0 else span
    values = places.astype(span.dtype) * step + first
    if endpoint and num > 1:
        values = np.where(places == num - 1, last, values)
    values = np.moveaxis(values, 0, axis)
    if dtype is not None:
        values = (np.floor(values) if on_device(dtype).kind in "iu" else values).astype(
            dtype, copy=False
        )
    return (values, step if steps > 0 else math.nan) if retstep else values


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


def fromfunction(
    function: Callable[..., object],
    shape: Sequence[int],
    *,
    dtype: DTypeLike = float,
    like: object = None,
    **options: object,
) -> object:
    grids = np.meshgrid(*(arange(n, dtype=dtype, like=like) for n in shape), indexing="ij")
    return function(*grids, **options)


def from_bytes(read: Callable[..., HostArray]) -> Callable[..., Made]:
    def create(source: object, dtype: DTypeLike = float, *rest: object, **options: object) -> Made:
        is_float64 = isinstance(dtype, str) and dtype in ("<f8", ">f8")
        values = read(source, dtype if is_float64 else on_device(dtype), *rest, **options)
        if values.dtype == PAIR and not iscanonical(values).all():
            raise ValueError('these bytes are not double32: if they are float64, pass dtype="<f8"')
        return array(values)

    return create


frombuffer, fromfile = from_bytes(np.frombuffer), from_bytes(np.fromfile)
