"""Whatever has no kernel runs on the host, and comes back.

NumPy is lent arrays that are laid out as on the device. They are read-only, since a write would be
lost, unless the call is known to write to them. A result that is a view becomes one again.
"""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from ..._core import to_decimal
from ..kernel.launch import PAIR, DType
from ..ops import scale
from ..ops.faults import FallbackWarning, refuse_tracing, warn
from ..ops.view import HostArray, dense
from ..runtime.queue import Cell, Queue, WideNode
from . import elementwise, layout, views
from .operands import (
    OutOfRange,
    arrays_in,
    is_double,
    is_numeric,
    is_out_of_range,
    is_resident,
    is_small,
    leaves,
    mapped,
    queue_of,
    upload,
    with_scale,
)
from .strided import FLOAT64, Snapshot, Strided, snapshot

SAFE_MARGIN = 40  # bits. With an operand nearer to the edge, NumPy is given real float64.
QUIET = 4096  # elements. Work in real float64 on so few gives no warning.
NEEDS_RESCALING = "its values leave the range of double32, 2e-31 to 3e38. Rescale them"

observer: Callable[[], None] | None = None  # a profile, which counts the fallbacks that warn


class Floats(Enum):
    """What NumPy is given for float64."""

    PAIRS = auto()  # for the device's arrays, with both words
    ALL_PAIRS = auto()  # for the host's operands too, as a kernel would round them
    COMPARED = auto()  # likewise, and rounded to 53 bits, so that each equals its own fetch
    FETCHED = auto()  # real float64, since the values are leaving


def differs(a: HostArray, b: HostArray) -> NDArray[np.bool_]:
    """In any bit."""
    return np.asarray(a.view(f"V{a.itemsize}") != b.view(f"V{b.itemsize}"))


def as_pairs(x: object) -> object:
    """Rounds the floats in a host's operand, as a device would. One out of range stays as it is."""
    if isinstance(x, list | tuple):
        return (list if isinstance(x, list) else tuple)(map(as_pairs, x))
    if type(x) in (float, np.float64) and isinstance(x, float):
        return x if is_out_of_range(x) else PAIR.type(x)
    if type(x) is not np.ndarray or x.dtype != FLOAT64:
        return x
    with np.errstate(under="ignore", over="ignore"):
        pairs = x.astype(PAIR)
    if scale.measured(x).fits(has_tails=True):
        return pairs
    return np.where(np.isinf(pairs) | (pairs == 0), x, pairs)


def write_back(
    x: Strided, values: HostArray, changed: NDArray[np.bool_] | None, has_tails: bool = True
) -> None:
    """Only the elements of that view, since other threads may be writing to the rest."""
    if is_resident(x.dtype) and not x.is_wide:
        with contextlib.suppress(OutOfRange):
            mask = None if changed is None else upload(x.queue, changed)
            return elementwise.assign(x, upload(x.queue, values, has_tails=has_tails), mask)
    with x.queue.lock, contextlib.ExitStack() as writes:
        for part in x.parts:
            writes.enter_context(elementwise.writing(part, writes_all=False))
        node, chosen = x.cell.node, True if changed is None else changed
        if isinstance(node, WideNode) and not x.imag_cell and 2 * x.size < node.size:
            # To copy the whole array for each element that is written would be quadratic.
            np.copyto(x.layout.of(node.values), values, "unsafe", chosen)
            return
        memory = elementwise.fetch(x.view_at(dense((node.size,)), 0, Strided))
        np.copyto(x.layout.of(memory), values, "unsafe", chosen)
        written = upload(x.queue, memory, copy=False, has_tails=has_tails)
        for part, new in zip(x.parts, written.parts, strict=True):
            part.cell.node = new.cell.node


def fits_pairs(x: object, margin: int = 0) -> bool:
    """Whether pairs can hold this operand's float64 values, with so many bits to spare."""
    if isinstance(x, Strided):
        return x.is_near_one if margin else not x.is_wide
    if isinstance(x, list | tuple):
        return all(fits_pairs(item, margin) for item in x)
    if isinstance(x, float | complex):
        return scale.of_number(x).fits(False, margin)
    if type(x) is np.ndarray and is_double(x.dtype):
        return scale.measured(x).fits(x.size > scale.FEW, margin)
    return not is_out_of_range(x)


class Visit:
    """The arrays on the host for one call."""

    def __init__(
        self, queue: Queue, floats: Floats, label: DType | None, targets: list[Strided]
    ) -> None:
        self.queue, self.floats, self.targets = queue, floats, targets
        self.label = label  # of results that are pairs or float64. None if it lends no array.
        self.written = {x.cell for x in targets}
        # What a wide operand brings in may be a guard, as in `x / (norm + 1e-300)`, and no tail.
        self.has_tails = True
        self.memories: dict[tuple[Cell, Cell | None], HostArray] = {}
        self.lent: list[tuple[Strided, HostArray, HostArray]] = []  # with its values and memory

    def lend(self, x: object) -> object:
        if not isinstance(x, Strided):
            return x
        dtype, node = x.dtype if self.floats is Floats.FETCHED or x.is_wide else x.held, x.cell.node
        is_rounded = self.floats is Floats.COMPARED and self.label is FLOAT64 and x.held == PAIR
        is_free = x.cell not in self.written or node.tape < 0  # no recorded step needs its values
        if (memory := node.host) is None or dtype != node.dtype or is_rounded or not is_free:
            if (key := (x.cell, x.imag_cell)) not in self.memories:
                self.memories[key] = np.empty(node.size, dtype)  # only what is touched takes room
            memory, values = self.memories[key], elementwise.fetch(x, dtype)
            x.frame.of(memory, x.start)[...] = values.astype(FLOAT64) if is_rounded else values
        values = x.frame.of(memory, x.start)
        if isinstance(x, Snapshot):
            return values[()]
        values.setflags(write=x.writeable and any(x is target for target in self.targets))
        self.lent.append((x, values, memory))
        return values

    def write_back(self) -> None:
        for x, values, memory in self.lent:
            if not values.flags.writeable:
                continue
            if memory is x.cell.node.host:
                x.cell.node = self.queue.constant(memory, self.estimate_for(memory)).node
            elif values.dtype == x.cell.node.dtype:
                write_back(x, values, None)
            else:  # only what has changed, since a pair may have more bits than its float64
                changed = differs(values, elementwise.fetch(x, values.dtype))
                write_back(x, values, changed, self.has_tails)

    def estimate_for(self, values: HostArray) -> scale.Scale | None:
        is_float64 = self.label is FLOAT64 and values.dtype == PAIR
        return scale.measured(values).without_tails().unless_ordinary() if is_float64 else None

    def bring_back(self, result: object, operands: list[object]) -> object:
        if isinstance(result, Strided) or not isinstance(result, np.ndarray | np.generic):
            return result
        if type(result) is not np.ndarray or not is_numeric(result.dtype):
            return self.bring_back_other(result)
        for x, values, _ in self.lent:
            if result is values:
                return x
        for x, _, memory in self.lent if result.base is not None else ():
            if not np.may_share_memory(result, memory):
                continue
            if result.dtype != memory.dtype:
                return views.standing_for_view(self.placed(result, True, result.dtype), x)
            view = layout.view_from(result, memory)
            repeats = any(n > 1 and not stride for n, stride in zip(*view[:2], strict=True))
            return x.viewed(view, not repeats)
        shared = [
            x for x in operands if isinstance(x, np.ndarray) and np.may_share_memory(x, result)
        ]
        if any(x is result or x.flags.writeable for x in shared):
            return result  # a view of the host's own array, to which a write must go
        return self.placed(result, bool(shared) or result.base is not None)

    def bring_back_other(self, result: HostArray | np.generic) -> object:
        """A scalar goes to the device too. What is no plain array of numbers stays on the host."""
        if isinstance(result, np.generic):
            is_ours = is_numeric(result.dtype) and self.label is not None
            return snapshot(self.placed(np.array(result), False)) if is_ours else result
        if result.dtype == PAIR and self.label is FLOAT64:
            return to_decimal(result)
        is_lent = any(np.may_share_memory(result, memory) for *_, memory in self.lent)
        return result.copy() if is_lent else result

    def placed(self, values: HostArray, copy: bool, dtype: DType | None = None) -> Strided:
        if dtype is None and values.dtype in (PAIR, FLOAT64):
            dtype = self.label
        result = upload(self.queue, values, dtype, copy, self.has_tails)
        return with_scale(result, self.estimate_for(values)) if values.dtype == PAIR else result


def call(
    function: Callable[..., object],
    args: Sequence[object],
    kwargs: Mapping[str, object],
    queue: Queue,
    *,
    name: str = "",
    targets: Sequence[object] = (),
    floats: Floats = Floats.PAIRS,
) -> object:
    """The function may write to `targets`. Given its name, this warns unless the work is small."""
    refuse_tracing()
    operands, targets = leaves((args, kwargs)), leaves(targets)
    arrays = [x for x in operands if isinstance(x, Strided)]
    if any(x.cell.queue is not queue for x in arrays):
        queue_of(arrays)
    asked = kwargs.get("dtype")
    asked = np.dtype(asked) if isinstance(asked, type | np.dtype | str) else None
    typed = [x.dtype for x in operands if isinstance(x, Strided | np.ndarray | np.generic)]
    typed += [PAIR for x in operands if x is PAIR or x is PAIR.type]
    is_double32 = PAIR in ([asked] if asked is not None and asked in (PAIR, FLOAT64) else typed)
    arguments = [*args, *kwargs.values()]
    is_far = not is_double32 and not fits_pairs(arguments, SAFE_MARGIN)
    has_wide = is_far and not fits_pairs(arguments)
    floats = Floats.FETCHED if is_far else floats
    if floats in (Floats.ALL_PAIRS, Floats.COMPARED) and any(x.held == PAIR for x in arrays):
        args, kwargs = [*map(as_pairs, args)], {key: as_pairs(x) for key, x in kwargs.items()}
    if arrays and floats is not Floats.FETCHED and asked is not None and asked == FLOAT64:
        kwargs = {**kwargs, "dtype": PAIR}
    is_quiet = not name or is_small(arrays)
    if is_far or not all(x.is_near_one for x in arrays):
        is_quiet |= all(x.size <= max(queue.small, QUIET) for x in arrays)

    written = [x for x in targets if isinstance(x, Strided)]
    visit = Visit(queue, floats, (PAIR if is_double32 else FLOAT64) if arrays else None, written)
    visit.has_tails = not has_wide and all(
        (x.cell.node.scale or scale.ONE).has_tails for x in arrays
    )
    with contextlib.ExitStack() as writes:
        for part in (part for x in written for part in x.parts):
            writes.enter_context(queue.lock)
            writes.enter_context(elementwise.writing(part, writes_all=False))
        lent = mapped(visit.lend, (tuple(args), dict(kwargs)))
        assert isinstance(lent, tuple)
        result = function(*lent[0], **lent[1])
        visit.write_back()
    result = mapped(lambda x: visit.bring_back(x, operands), result)
    if not is_quiet:
        if observer:
            observer()
        has_wide |= any(x.is_wide for x in (*written, *arrays_in(result)))
        cause = NEEDS_RESCALING if has_wide else "it has no kernel for these operands"
        warn(f"{name} ran on the host: {cause}", FallbackWarning)
    return result
