"""What may meet a device array, and how it gets to the device. There, float64 means double32."""

from collections.abc import Callable, Iterable, Iterator
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..kernel.launch import BOOL, PAIR, TYPES, DType
from ..ops.faults import warn
from ..ops.view import HostArray, Shape, dense
from ..runtime.queue import Cell, Queue
from . import layout
from .array import Array
from .complex import COMPLEX, Complex, each_part

FLOAT64: DType = np.dtype(np.float64)
SMALLEST_NORMAL, OVERFLOW = 2.0**-126, 2.0**128 - 2.0**103
WEAK = (int, float, complex)  # Python's numbers, whose type gives way to an array's


class NoKernel(Exception):
    """The call is left to NumPy, on the host. So it is too if NumPy is to raise its own error."""


def require(condition: object) -> None:
    if not condition:
        raise NoKernel


def on_device(dtype: DTypeLike) -> DType:
    found: DType = np.dtype(dtype)
    found = found if found.isnative else found.newbyteorder("=")
    return PAIR if found == FLOAT64 else found


def requested(dtype: DTypeLike | None) -> DType | None:
    return None if dtype is None else on_device(dtype)


def is_double(dtype: DType) -> bool:
    """Whether it is float64 or complex128, whose range a device does not have."""
    return dtype.type in (np.float64, np.complex128)


def is_numeric(dtype: DType) -> bool:
    """Text, dates, records and objects stay NumPy's arrays."""
    return issubclass(dtype.type, np.number | np.bool_) and dtype.kind != "m"


def leaves(tree: object) -> Iterator[object]:
    if isinstance(tree, dict):
        tree = list(tree.values())
    if isinstance(tree, list | tuple):
        for item in tree:
            if type(item) not in WEAK:
                yield from leaves(item)
    else:
        yield tree


def mapped(change: Callable[[object], object], tree: object) -> object:
    """The same tuples, lists and dicts with each leaf changed. One with no change is not copied."""
    if not isinstance(tree, dict | list | tuple):
        return change(tree)
    old = list(tree.values() if isinstance(tree, dict) else tree)
    new = [item if type(item) in WEAK else mapped(change, item) for item in old]
    if all(a is b for a, b in zip(old, new, strict=True)):
        return tree
    if isinstance(tree, dict):
        changed = tree.copy()
        changed.update(zip(tree, new, strict=True))
        return changed
    return getattr(tree, "_make", type(tree))(new)


def arrays_in(tree: object) -> list[Array]:
    return [x for x in leaves(tree) if isinstance(x, Array)]


def queue_of(operands: Iterable[object]) -> Queue:
    queue, *others = (x.cell.queue for x in arrays_in(list(operands)))
    if any(other is not queue for other in others):
        raise ValueError("the operands are on different devices: move one with gpu.array")
    return queue


def has_own_meaning(x: object) -> bool:
    """A masked array, a matrix, a Series and their like."""
    if isinstance(x, np.ndarray):
        return type(x) not in (np.ndarray, np.memmap)
    return not isinstance(x, Array) and getattr(type(x), "__array_ufunc__", None) is not None


def refuse_own_meaning(x: object) -> None:
    if has_own_meaning(x):
        raise TypeError(
            f"a {type(x).__name__} would lose its meaning on a device: pass numpy.asarray of it, "
            "once its missing values are filled in"
        )


def require_no_own_meaning(operands: Iterable[object]) -> None:
    """NumPy on the host gives a Series its due, but would drop a mask in silence."""
    others = [x for x in operands if has_own_meaning(x)]
    for x in others:
        if isinstance(x, np.ndarray):
            refuse_own_meaning(x)
    require(not others)


def has_pairs(tree: object) -> bool:
    return any(x.dtype == PAIR for x in arrays_in(tree))


def as_pairs(x: object) -> object:
    """Rounds the floats in a host's operand, as a device would. One out of range stays as it is."""
    if isinstance(x, list | tuple):
        return (list if isinstance(x, list) else tuple)(map(as_pairs, x))
    if isinstance(x, float):
        return PAIR.type(x) if is_in_range(abs(x)) or not np.isfinite(x) else x
    if type(x) is not np.ndarray or x.dtype != FLOAT64:
        return x
    with np.errstate(under="ignore", over="ignore"):
        pairs = x.astype(PAIR)
    if is_in_range(largest_finite(x)):
        return pairs
    return np.where(np.isinf(pairs) | (pairs == 0), x, pairs)


def is_in_range(size: float) -> bool:
    return not size or SMALLEST_NORMAL <= size < OVERFLOW


def largest_finite(values: HostArray) -> float:
    if values.dtype.kind == "c":
        return max(largest_finite(values.real), largest_finite(values.imag))
    sizes = np.abs(values)
    largest = sizes.max(initial=0)
    return float(
        largest if np.isfinite(largest) else sizes.max(initial=0, where=np.isfinite(sizes))
    )


def check_range(values: HostArray) -> None:
    largest = largest_finite(values)
    if not is_in_range(largest):
        raise ValueError(
            f"a {values.dtype.name} operand of size {largest:.3g} is outside the range of "
            "double32, 1.2e-38 to 3.4e38: choose other units, or scale it"
        )


def warn_of_zero(size: float) -> None:
    if 0 < size <= 2.0**-150:
        warn(f"{size!r} is too small for double32, and has become 0", RuntimeWarning)


def number(queue: Queue, value: complex, dtype: DType) -> Cell:
    if type(value) is float and dtype == PAIR:
        warn_of_zero(abs(value))
    return queue.constant(np.array([value], dtype))


def upload(queue: Queue, values: HostArray, dtype: DType | None = None, copy: bool = True) -> Array:
    """With its axes in the same order. Without `copy`, nobody else may hold the values."""
    dtype = on_device(values.dtype) if dtype is None else dtype
    if dtype == COMPLEX:
        imag = values.imag if values.dtype.kind == "c" else np.zeros_like(values, BOOL)
        return Complex(upload(queue, values.real, PAIR), upload(queue, imag, PAIR))
    with np.errstate(under="ignore"):
        values = values.astype(dtype, "K", copy=copy)
    order = layout.order_in(values.strides)
    flat = np.ascontiguousarray(values.transpose(order)).reshape(-1)
    return Array(queue.constant(flat), dense(values.shape, order))


def as_array(queue: Queue, x: object, dtype: DType | None = None) -> Array:
    """Any operand. What is not yet on the device is copied, as it is now, and cast if asked."""
    if isinstance(x, Array):
        return x
    if type(x) in WEAK and dtype is not None and dtype != COMPLEX:
        return Array(number(queue, cast(complex, x), dtype), dense(()))
    refuse_own_meaning(x)
    if isinstance(x, list | tuple) and arrays_in(x):
        from .joining import from_nested  # which needs this for each part

        return from_nested(queue, x, dtype)
    if isinstance(x, np.ndarray | np.generic):
        values = np.asarray(x)
        require(is_numeric(values.dtype))
        if is_double(values.dtype) and (dtype is None or dtype in (PAIR, COMPLEX)):
            check_range(values)
        return upload(queue, values, dtype)
    values = np.asarray(x)
    if dtype is None:
        require(is_numeric(values.dtype))
        dtype = on_device(values.dtype)
    if is_double(values.dtype) and dtype in (PAIR, COMPLEX):
        warn_of_zero(largest_finite(values))
    if dtype == COMPLEX and is_numeric(values.dtype):  # without a stop at complex128
        return upload(queue, values, dtype)
    return upload(queue, np.array(x, dtype), copy=False)


def moved(queue: Queue, x: Array) -> Array:
    """From any device, by parts, since a pair may have more bits than complex128 keeps."""
    return x if x.queue is queue else each_part(lambda part: upload(queue, part.fetch()), x)


def shape_of(x: object) -> Shape:
    return x.shape if isinstance(x, Array) else np.shape(cast(ArrayLike, x))


def type_of(x: object) -> DType | complex:
    """For np.result_type."""
    return x.dtype if isinstance(x, Array) else cast(complex, x)


def as_operands(given: Iterable[object], queue: Queue) -> list[Array]:
    """Python's numbers take the type that they would have beside the others."""
    found = [x if type(x) in WEAK else as_array(queue, x) for x in given]
    dtype = on_device(np.result_type(*map(type_of, found)))
    return [as_array(queue, x, dtype) for x in found]


def common_type(arrays: Iterable[Array]) -> DType:
    return on_device(np.result_type(*{x.dtype for x in arrays}))


def require_kernels(*dtypes: DType) -> None:
    require(all(dtype in TYPES for dtype in dtypes))


def is_resident(dtype: DType) -> bool:
    """Whether its parts have kernels. An array of any other type is kept on the host."""
    return dtype in TYPES or dtype == COMPLEX


def require_resident(*dtypes: DType) -> None:
    require(all(map(is_resident, dtypes)))
