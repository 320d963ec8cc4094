"""Arrays from what already has values, and back to the host."""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import DTypeLike

from .._core import iscanonical
from ..device import Array, Device
from ..device.array import Scalar, fallback
from ..device.array.operands import (
    NoKernel,
    arrays_in,
    as_array,
    has_own_meaning,
    is_numeric,
    leaves,
    mapped,
    moved,
    on_device,
    refuse_own_meaning,
    requested,
    require,
)
from ..device.device import current
from ..device.kernel.launch import PAIR, DType
from ..device.ops.view import HostArray
from ..device.runtime.queue import Queue

Order = Literal["K", "A", "C", "F"]
Made = Array | HostArray  # only an array of numbers is on a device


def queue_for(device: object, *operands: object) -> Queue:
    if isinstance(device, Device):
        return device.queue
    if device not in (None, "cpu"):
        raise ValueError(f"{device!r} is not a device")
    return arrays[0].queue if (arrays := arrays_in(operands)) else current().queue


def placed(queue: Queue, values: HostArray) -> Made:
    found = fallback.to_device(queue, values, copy=False)
    assert isinstance(found, Array | np.ndarray)
    return found


def asnumpy(x: object, dtype: DTypeLike | None = None) -> HostArray:
    """Return a NumPy array with the values of a device array, or of anything else."""
    return np.asarray(mapped(lambda y: y.fetch() if isinstance(y, Array) else y, x), dtype)


def for_host(x: object, dtype: DType | None) -> object:
    """An array of objects holds device arrays as they are."""
    fetched = Scalar if dtype == np.object_ else Array
    return mapped(lambda y: y.on_host() if isinstance(y, fetched) else y, x)


def brought(queue: Queue, x: object, dtype: DType | None) -> Array:
    """The array itself if it is on that device, and otherwise a new one."""
    if isinstance(x, Array):
        return moved(queue, x[...] if isinstance(x, Scalar) else x)
    require(dtype is None or is_numeric(dtype))
    if not isinstance(x, list | tuple | int | float):
        x = asnumpy(x, None if hasattr(x, "__array__") else dtype)
    return as_array(queue, x, dtype)


def array(
    object: object,
    dtype: DTypeLike | None = None,
    *,
    copy: bool | None = True,
    order: Order | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    like: object = None,
    device: object = None,
) -> Made:
    queue, needed = queue_for(device, object), requested(dtype)
    for part in leaves(object):
        if hasattr(part, "mask") and isinstance(part, np.ndarray):
            refuse_own_meaning(part)
    try:
        x = brought(queue, object, needed)
    except NoKernel:
        parts = for_host(object, needed)
        values: HostArray = np.array(parts, needed, order=order, ndmin=ndmin, copy=copy)
        return placed(queue, values.copy("K") if is_numeric(values.dtype) else values)
    if copy is False and x is not object:
        raise ValueError("an array cannot reach a device without a copy")
    must_copy = bool(copy) and x is object
    result = x.astype(x.dtype if needed is None else needed, order or "K", copy=must_copy)
    if copy is False and result is not x:
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    return result[(None,) * (ndmin - x.ndim)] if ndmin > x.ndim else result


def asarray(
    a: object,
    dtype: DTypeLike | None = None,
    order: Order | None = None,
    *,
    device: object = None,
    copy: bool | None = None,
    like: object = None,
) -> Made:
    return array(a, dtype, copy=copy, order=order, device=device)


def asanyarray(
    a: object, dtype: DTypeLike | None = None, order: Order | None = None, **options: bool | None
) -> Made:
    if isinstance(a, np.ndarray) and has_own_meaning(a):
        kept: HostArray = np.asanyarray(a, dtype, order)
        return kept
    return asarray(a, dtype, order, **options)


def ascontiguousarray(a: object, dtype: DTypeLike | None = None, *, like: object = None) -> Made:
    return array(a, dtype, copy=None, order="C", ndmin=1)


def asfortranarray(a: object, dtype: DTypeLike | None = None, *, like: object = None) -> Made:
    return array(a, dtype, copy=None, order="F", ndmin=1)


def decoded(
    read: Callable[..., HostArray],
    source: object,
    dtype: DTypeLike,
    *rest: object,
    **options: object,
) -> HostArray:
    """Raw bytes are pairs, unless the type names float64 with its byte order."""
    is_float64 = isinstance(dtype, str) and dtype in ("<f8", ">f8")
    values = read(source, dtype if is_float64 else on_device(dtype), *rest, **options)
    if values.dtype == PAIR and not iscanonical(values).all():
        raise ValueError('these bytes are not double32: if they are float64, pass dtype="<f8"')
    return values


def from_bytes(read: Callable[..., HostArray]) -> Callable[..., Made]:
    def create(source: object, dtype: DTypeLike = float, *rest: object, **options: object) -> Made:
        return array(decoded(read, source, dtype, *rest, **options))

    return create


frombuffer, fromfile = from_bytes(np.frombuffer), from_bytes(np.fromfile)
