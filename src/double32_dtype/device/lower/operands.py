"""What may meet a device array, how it gets to the device, and the type of the result."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from ..kernel.launch import BOOL, PAIR, TYPES, DType
from ..ops.faults import ErrorState, warn
from ..ops.view import HostArray, Shape, dense
from ..runtime.queue import Queue
from . import layout
from .strided import COMPLEX, FLOAT64, Strided, from_parts, held_as, labelled

Operand: TypeAlias = Strided | ArrayLike | Sequence["Operand"]

SMALLEST_NORMAL, OVERFLOW = 2.0**-126, 2.0**128 - 2.0**103
WEAK = frozenset({int, float, complex})  # Python's numbers, whose type gives way to an array's
NO_UNDERFLOW = ErrorState("warn", "warn", "ignore", "warn")


class NoKernel(Exception):
    """The call is left to NumPy, on the host. So it is too if NumPy is to raise its own error."""


def require(condition: object) -> None:
    if not condition:
        raise NoKernel


def require_kernels(*dtypes: DType) -> None:
    require(all(held_as(dtype) in TYPES for dtype in dtypes))


def is_resident(dtype: DType) -> bool:
    """Whether its parts have kernels. An array of any other type is kept on the host."""
    return held_as(dtype) in TYPES or held_as(dtype) == COMPLEX


def require_resident(*dtypes: DType) -> None:
    require(all(map(is_resident, dtypes)))


def is_numeric(dtype: DType) -> bool:
    """Text, dates, records and objects stay NumPy's arrays."""
    return issubclass(dtype.type, np.number | np.bool_) and dtype.kind != "m"


def is_small(*operands: object) -> bool:
    """Whether the arrays among them are small and on the host, where NumPy itself is quickest."""
    arrays = arrays_in(operands)
    return all(x.size <= x.cell.queue.small and x.cell.node.host is not None for x in arrays)


def small_values(queue: Queue, *operands: object) -> list[HostArray] | None:
    """NumPy's views of the operands, if each is a small real array of that queue, on the host."""
    found = []
    for x in operands:
        if not isinstance(x, Strided) or x.imag_cell or x.cell.queue is not queue:
            return None
        if x.frame.size > queue.small or (values := x.on_host()) is None:
            return None
        found.append(values)
    return found


def leaves(tree: object) -> list[object]:
    """All that is in nested tuples, lists and dicts, apart from Python's numbers."""
    found: list[object] = []
    waiting = [tree]
    for item in waiting:
        if isinstance(item, Strided):
            found.append(item)
        elif isinstance(item, (tuple, list)):
            waiting += item
        elif isinstance(item, dict):
            waiting += item.values()
        elif type(item) not in WEAK:
            found.append(item)
    return found


def mapped(change: Callable[[object], object], tree: object) -> object:
    """The same tuples, lists and dicts with each leaf changed. One with no change is not copied."""
    if not isinstance(tree, (tuple, list, dict)):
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


def arrays_in(tree: object) -> list[Strided]:
    return [x for x in leaves(tree) if isinstance(x, Strided)]


def queue_of(*operands: object) -> Queue:
    queue, *others = {x.cell.queue for x in arrays_in(operands)}
    if others:
        raise ValueError("the operands are on different devices: move one with gpu.array")
    return queue


def has_own_meaning(x: object) -> bool:
    """A masked array, a matrix, a Series and their like."""
    if isinstance(x, np.ndarray):
        return type(x) not in (np.ndarray, np.memmap)
    return not isinstance(x, Strided) and getattr(type(x), "__array_ufunc__", None) is not None


def refuse_own_meaning(x: object) -> None:
    if has_own_meaning(x):
        raise TypeError(
            f"a {type(x).__name__} would lose its meaning on a device: pass numpy.asarray of it, "
            "once its missing values are filled in"
        )


def require_no_own_meaning(operands: Iterable[object]) -> None:
    """NumPy on the host gives a Series its due, but would drop a mask in silence."""
    others = [*filter(has_own_meaning, operands)]
    for x in others:
        if isinstance(x, np.ndarray):
            refuse_own_meaning(x)
    require(not others)


def is_in_range(size: float) -> bool:
    return not size or SMALLEST_NORMAL <= size < OVERFLOW


def is_out_of_range(x: object) -> bool:
    """Whether it is a float that a pair cannot stand for."""
    size = abs(cast(float, x)) if type(x) in (float, np.float64) else 0
    return 0 < size < SMALLEST_NORMAL or OVERFLOW <= size < math.inf


def largest_finite(values: HostArray) -> float:
    if values.dtype.kind == "c":
        return max(largest_finite(values.real), largest_finite(values.imag))
    sizes = np.abs(values)
    largest = float(np.maximum.reduce(sizes, None, initial=0))
    return largest if math.isfinite(largest) else float(sizes[np.isfinite(sizes)].max(initial=0))


def is_double(dtype: DType) -> bool:
    """Whether it is float64 or complex128, whose range a device does not have."""
    return dtype.type in (np.float64, np.complex128)


def require_all_in_range(*operands: object) -> None:
    """For a search, in which a host's number must not be taken for zero or infinity."""
    for x in operands:
        if not arrays_in(x) and is_double((values := np.asarray(x)).dtype):
            sizes = np.abs(values[np.isfinite(values) & (values != 0)])
            require(not sizes.size or (is_in_range(sizes.min()) and is_in_range(sizes.max())))


def check_range(values: HostArray) -> None:
    if is_double(values.dtype) and not is_in_range(largest := largest_finite(values)):
        raise ValueError(
            f"a {values.dtype.name} operand of size {largest:.3g} is outside the range of "
            "double32, 1.2e-38 to 3.4e38: choose other units, or scale it"
        )


def warn_of_zero(values: HostArray) -> None:
    if is_double(values.dtype) and 0 < (largest := largest_finite(values)) <= 2.0**-150:
        warn(f"{largest!r} is too small for double32, and has become 0", RuntimeWarning)


def upload(
    queue: Queue, values: HostArray, dtype: DType | None = None, copy: bool = True
) -> Strided:
    """With its axes in the same order. Without `copy`, nobody else may hold the values."""
    dtype = values.dtype if dtype is None else dtype
    if (held := held_as(dtype)) == COMPLEX:
        imag = values.imag if values.dtype.kind == "c" else np.zeros_like(values, BOOL)
        return labelled(from_parts(*(upload(queue, x, PAIR) for x in (values.real, imag))), dtype)
    if values.dtype != held:
        values, copy = NO_UNDERFLOW.context.copy().run(values.astype, held), False
    values = values.copy("K") if copy else values
    order = None if values.flags.c_contiguous else layout.order_in(values.strides)
    flat = (values if order is None else values.transpose(order)).ravel()
    return Strided(queue.constant(flat), dense(values.shape, order), dtype)


def from_host(queue: Queue, x: object, dtype: DType | None = None) -> Strided:
    """A copy of an operand that has no device array in it, as it is now, and cast if asked."""
    refuse_own_meaning(x)
    values = np.asarray(x)
    require(is_numeric(values.dtype if dtype is None or isinstance(x, np.ndarray) else dtype))
    dtype = values.dtype if dtype is None else dtype
    if held_as(dtype) in (PAIR, COMPLEX):
        (check_range if isinstance(x, np.ndarray) else warn_of_zero)(values)
    is_exact = values.dtype.kind == "f" or (dtype == COMPLEX and is_numeric(values.dtype))
    if isinstance(x, np.ndarray | np.generic) or (is_exact and held_as(dtype) in (PAIR, COMPLEX)):
        return upload(queue, values, dtype)
    return upload(queue, np.array(x, held_as(dtype)), dtype, copy=False)


def shape_of(x: object) -> Shape:
    return x.shape if isinstance(x, Strided) else np.shape(cast(ArrayLike, x))


def result_type(*operands: Strided | DType | complex) -> DType:
    """NumPy's, except that double32 wins over float64."""
    types = [x.dtype if isinstance(x, Strided) else x for x in operands]
    found: DType = np.result_type(*types)
    has_double32 = any(isinstance(x, np.dtype) and x.type is PAIR.type for x in types)
    return PAIR if has_double32 and found == FLOAT64 else found


def can_cast(source: DType, dtype: DType, casting: "np._CastingKind") -> bool:
    """Between float64 and double32 nothing is lost, since both are held alike."""
    return np.can_cast(held_as(source), held_as(dtype), casting)
