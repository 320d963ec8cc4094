"""Arrays from what already has values, and back to the host."""

from typing import Literal, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..array import Array, fetched, published
from ..device import Device, current
from ..dispatch import Function, handles
from ..lower import elementwise, fetches, loans, small
from ..lower.joining import from_nested
from ..lower.operands import (
    NoKernel,
    Operand,
    arrays_in,
    from_host,
    has_own_meaning,
    is_numeric,
    leaves,
    mapped,
    refuse_own_meaning,
    require,
    upload,
)
from ..lower.strided import Snapshot, Strided
from ..ops.view import HostArray
from ..runtime.queue import Queue

Order = Literal["K", "A", "C", "F"]
Where = Device | str | None
Made = Array | HostArray  # only an array of numbers is on a device


def queue_for(device: Where, *operands: object) -> Queue:
    if isinstance(device, Device):
        return device.queue
    if device not in (None, "cpu"):
        raise ValueError(f"{device!r} is not a device")
    return arrays[0].queue if (arrays := arrays_in(operands)) else current().queue


def placed(queue: Queue, values: HostArray) -> Made:
    """Takes over a new array."""
    return published(upload(queue, values, copy=False)) if is_numeric(values.dtype) else values


def asnumpy(x: Operand, dtype: DTypeLike | None = None) -> HostArray:
    """Return a NumPy array with the values of a device array, or of anything else."""
    needed = None if dtype is None else np.dtype(dtype)
    on_host = mapped(lambda y: elementwise.fetch(y, needed) if isinstance(y, Strided) else y, x)
    return np.asarray(on_host, dtype)


def on_queue(queue: Queue, x: Operand, dtype: "np.dtype[np.generic] | None") -> Strided:
    """The array itself if it is on that device, and otherwise a new one."""
    if isinstance(x, Strided):
        return fetches.moved(elementwise.copy(x) if isinstance(x, Snapshot) else x, queue)
    require(dtype is None or is_numeric(dtype))
    if isinstance(x, list | tuple) and arrays_in(x):
        return from_nested(queue, x, dtype)
    return from_host(queue, x, dtype)


@handles("array", creates=True)
def array(
    object: Operand,
    dtype: DTypeLike | None = None,
    *,
    copy: bool | None = True,
    order: Order | None = "K",
    subok: bool = False,
    ndmin: int = 0,
    like: Operand | None = None,
    device: Where = None,
) -> Made:
    is_usual = (
        dtype is like is device is None
        and copy is not False
        and order in ("K", "C", None)
        and not ndmin
    )
    if is_usual and type(object) in (list, tuple) and (made := small.array_of(object)):  # type: ignore[arg-type]
        return published(made)
    queue, needed = queue_for(device, object, like), None if dtype is None else np.dtype(dtype)
    for part in leaves(object):
        if isinstance(part, np.ndarray) and hasattr(part, "mask"):
            refuse_own_meaning(part)
    is_listed = isinstance(object, Strided | list | tuple | int | float)
    source = (
        object
        if is_listed
        else np.asarray(object, None if hasattr(object, "__array__") else needed)
    )
    try:
        x = published(on_queue(queue, source, needed))
    except NoKernel:
        kind = Snapshot if needed == np.object_ else Strided  # which may hold arrays as they are
        parts = mapped(lambda y: fetched(y) if isinstance(y, kind) else y, object)
        values: HostArray = np.array(parts, needed, order=order, ndmin=ndmin, copy=copy)
        return placed(queue, values.copy("K") if is_numeric(values.dtype) else values)
    must_copy = bool(copy) and x is object
    result = x.astype(x.dtype if needed is None else needed, order or "K", copy=must_copy)
    if copy is False and result is not object:
        raise ValueError("Unable to avoid copy while creating an array on a device as requested.")
    if not copy and isinstance(source, np.ndarray) and not fetches.is_implicit(source):
        is_in_order = (order or "K").upper() in "KA" or source.flags[cast(Literal["C"], order)]
        if result is x and source.dtype == x.dtype and is_in_order:
            loans.lend(x, source)
    return result[(None,) * (ndmin - x.ndim)] if ndmin > x.ndim else result


@handles("asarray", creates=True)
def asarray(
    a: Operand,
    dtype: DTypeLike | None = None,
    order: Order | None = None,
    *,
    device: Where = None,
    copy: bool | None = None,
    like: Operand | None = None,
) -> Made:
    if type(a) is Array and dtype is None and (order, device, copy) == (None,) * 3:
        return a
    return array(a, dtype, copy=copy, order=order, device=device, like=like)


@handles("asanyarray", creates=True)
def asanyarray(
    a: Operand, dtype: DTypeLike | None = None, order: Order | None = None, **options: None
) -> Made:
    if isinstance(a, np.ndarray) and has_own_meaning(a):
        return cast(HostArray, np.asanyarray(a, dtype, order))
    return asarray(a, dtype, order, **options)


@handles("ascontiguousarray", creates=True)
def ascontiguousarray(a: Operand, dtype: DTypeLike | None = None, *, like: None = None) -> Made:
    return array(a, dtype, copy=None, order="C", ndmin=1, like=like)


@handles("asfortranarray", creates=True)
def asfortranarray(a: Operand, dtype: DTypeLike | None = None, *, like: None = None) -> Made:
    return array(a, dtype, copy=None, order="F", ndmin=1, like=like)


@handles("frombuffer", creates=True)
def frombuffer(buffer: bytes, *args: object, **kwargs: object) -> Made:
    source = fetched(buffer) if isinstance(buffer, Strided) else buffer
    return asarray(cast(ArrayLike, cast(Function, np.frombuffer)(source, *args, **kwargs)))


def noting_the_write(method: Function) -> Function:
    def change(self: "Matrix", *args: object, **kwargs: object) -> object:
        result = method(self, *args, **kwargs)
        # A ufunc has written to the matrix only if that is what it returns.
        if self.mirror and (result is None or result is self):
            self.mirror.seen = b""  # since its sample may miss the change
        return result

    return change


class Matrix(np.matrix):
    """A matrix lives on the host. This one tells the array that it was made of about each write."""

    mirror: loans.Mirror | None = None

    def __array_finalize__(self, parent: HostArray | None) -> None:
        super().__array_finalize__(parent)
        if isinstance(parent, Matrix) and np.may_share_memory(self, parent):
            self.mirror = parent.mirror

    for name in ("__setitem__", "__array_wrap__", "fill", "partition", "put", "sort"):
        locals()[name] = noting_the_write(getattr(np.matrix, name))


@handles("asmatrix")
def asmatrix(data: Operand, dtype: DTypeLike | None = None) -> HostArray:
    if type(data) is not Array or not (dtype is None or dtype == data.dtype):
        return np.asmatrix(asnumpy(data, dtype))
    values, mirror = loans.mirror_for(data)
    result = np.asmatrix(values).view(Matrix)
    result.mirror = mirror
    result.flags.writeable &= data.writeable
    return result
