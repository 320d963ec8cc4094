"""What may meet a device array, how it gets to the device, and the type of the result."""

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from ..kernel.launch import BOOL, PAIR, TYPES, DType
from ..ops import scale
from ..ops.faults import ErrorState, warn
from ..ops.view import HostArray, Shape, View, dense
from ..runtime.queue import Cell, Queue, WideNode
from . import layout
from .strided import COMPLEX, FLOAT64, Strided, from_parts, held_as, labelled

Operand: TypeAlias = Strided | ArrayLike | Sequence["Operand"]

SMALLEST, OVERFLOW = 2.0**scale.LEAST, 2.0**128 - 2.0**103  # of the range of full precision
WEAK = frozenset({int, float, complex})  # Python's numbers, whose type gives way to an array's
NO_UNDERFLOW = ErrorState("warn", "warn", "ignore", "warn")


class NoKernel(Exception):
    """The call is left to NumPy, on the host. So it is too if NumPy is to raise its own error."""


class OutOfRange(NoKernel):
    """An operand or the result is float64 that pairs cannot hold."""


def require(condition: object) -> None:
    if not condition:
        raise NoKernel


def require_kernels(*dtypes: DType) -> None:
    require(all(held_as(dtype) in TYPES for dtype in dtypes))


@functools.lru_cache(256)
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
    for x in operands:
        if isinstance(x, Strided):
            cell = x.cell
            if x.frame.size > cell.queue.small or cell.node.host is None or not x.is_near_one:
                return False
        elif isinstance(x, tuple | list) and not is_small(*x):
            return False
    return True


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
    if isinstance(x, Strided) or type(x) in (np.ndarray, np.memmap):
        return False
    return isinstance(x, np.ndarray) or getattr(type(x), "__array_ufunc__", None) is not None


def refuse_own_meaning(x: object) -> None:
    if has_own_meaning(x):
        raise TypeError(
            f"a {type(x).__name__} would lose its meaning on a device: pass numpy.asarray of it, "
            "once its missing values are filled in"
        )


def require_no_own_meaning(operands: Iterable[object]) -> None:
    """NumPy on the host gives a Series its due, but would drop a mask in silence."""
    if others := [*filter(has_own_meaning, operands)]:
        for x in others:
            if isinstance(x, np.ndarray):
                refuse_own_meaning(x)
        raise NoKernel


def is_out_of_range(x: object) -> bool:
    """Whether it is a real number that a pair cannot stand for."""
    size = abs(cast(float, x)) if type(x) in (float, int, np.float64) else 0
    return 0 < size < SMALLEST or OVERFLOW <= size < math.inf


def is_double(dtype: DType) -> bool:
    """Whether it is float64 or complex128, whose range a device does not have."""
    return dtype.type in (np.float64, np.complex128)


def require_all_in_range(*operands: object) -> None:
    """Where not even a tail may be taken for zero, as in a search or a logarithm."""
    for x in operands:
        is_held = arrays_in(x) or not is_double((values := np.asarray(x)).dtype)
        if not (is_held or scale.measured(values).fits(has_tails=False)):
            raise OutOfRange


def upload(
    queue: Queue,
    values: HostArray,
    dtype: DType | None = None,
    copy: bool = True,
    has_tails: bool = True,
) -> Strided:
    """With its axes in the same order. Without `copy`, nobody else may hold the values."""
    dtype, estimate = values.dtype if dtype is None else dtype, None
    if is_double(dtype) and values.dtype is not PAIR:
        found = scale.measured(values)
        if not found.fits(has_tails and values.size > scale.FEW):
            return keep_wide(queue, values, dtype, found)
        estimate = found.without_tails().unless_ordinary()
    if (held := held_as(dtype)) == COMPLEX:
        imag = values.imag if values.dtype.kind == "c" else np.zeros_like(values, BOOL)
        parts = [upload(queue, x, PAIR) for x in (values.real, imag)]
        return with_scale(labelled(from_parts(*parts), dtype), estimate)
    if values.dtype != held:
        values, copy = NO_UNDERFLOW.run(values.astype, held), False
    flat, view = flattened(values.copy("K") if copy else values)
    return Strided(queue.constant(flat, estimate), view, dtype)


def flattened(values: HostArray) -> tuple[HostArray, View]:
    order = None if values.flags.c_contiguous else layout.order_in(values.strides)
    flat = (values if order is None else values.transpose(order)).ravel()
    return flat, dense(values.shape, order)


def keep_wide(queue: Queue, values: HostArray, dtype: DType, found: scale.Scale) -> Strided:
    parts = []
    for part in (values.real, values.imag)[: 1 + (dtype.kind == "c")]:
        flat, view = flattened(np.array(part, FLOAT64, order="K"))
        parts.append(Strided(Cell(queue, WideNode(flat, found)), view, FLOAT64))
    return labelled(from_parts(*parts), dtype)


def with_scale(x: Strided, estimate: scale.Scale | None) -> Strided:
    """Requires: it is a new array."""
    for part in x.parts:
        part.cell.node.scale = estimate
    return x


def check_range(values: HostArray, is_number: bool) -> None:
    """For float64 that is to become double32. A number is only rounded, as one in a formula is."""
    high = scale.measured(values).high if is_double(values.dtype) else 0
    if is_number and -math.inf < high < -150:
        warn(f"{np.abs(values).max()} is too small for double32, and has become 0", RuntimeWarning)
    elif not is_number and (-math.inf < high < -126 or high > scale.MOST):
        raise ValueError(
            f"a {values.dtype.name} operand of size {2.0**high:.0e} is outside the range of "
            "double32, 1.2e-38 to 3.4e38: choose other units, or scale it"
        )


def from_host(queue: Queue, x: object, dtype: DType | None = None) -> Strided:
    """A copy of an operand that has no device array in it, as it is now, and cast if asked."""
    refuse_own_meaning(x)
    values = np.asarray(x)
    require(is_numeric(values.dtype if dtype is None or isinstance(x, np.ndarray) else dtype))
    dtype = values.dtype if dtype is None else dtype
    if dtype == PAIR:
        check_range(values, is_number=not isinstance(x, np.ndarray))
    is_exact = values.dtype.kind in "biuf" or (dtype == COMPLEX and is_numeric(values.dtype))
    if isinstance(x, np.ndarray | np.generic) or (is_exact and held_as(dtype) in (PAIR, COMPLEX)):
        return upload(queue, values, dtype)
    is_large = is_double(dtype) and values.dtype == object  # a Python int of over 64 bits
    return upload(queue, np.array(x, dtype if is_large else held_as(dtype)), dtype, copy=False)


def shape_of(x: object) -> Shape:
    return x.shape if isinstance(x, Strided) else np.shape(cast(ArrayLike, x))


def result_type(*operands: Strided | DType | complex) -> DType:
    """NumPy's, except that double32 wins over float64."""
    types = [x.element_type if isinstance(x, Strided) else x for x in operands]
    if all([x is FLOAT64 for x in types]):  # noqa: C419 (a list is quicker than a generator)
        return FLOAT64
    found: DType = np.result_type(*types)
    has_double32 = any(isinstance(x, np.dtype) and x.type is PAIR.type for x in types)
    return PAIR if has_double32 and found == FLOAT64 else found


def can_cast(source: DType, dtype: DType, casting: "np._CastingKind") -> bool:
    """Between float64 and double32 nothing is lost, since both are held alike."""
    return np.can_cast(held_as(source), held_as(dtype), casting)
