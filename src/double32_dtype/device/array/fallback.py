"""Whatever has no kernel runs on the host, which has the same type, and comes back.

NumPy is given views of copies, laid out as on the device. They are read-only, since a write would
be lost, unless the call is known to write to them. A result that is a view becomes one again.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..kernel.launch import PAIR, TYPES
from ..ops.faults import FallbackWarning, warn
from ..ops.view import HostArray
from ..runtime.queue import Cell, Queue
from . import layout
from .array import Array, Scalar, scalar
from .operands import (
    FLOAT64,
    arrays_in,
    is_numeric,
    largest_finite,
    leaves,
    mapped,
    queue_of,
    upload,
    warn_of_zero,
)


def to_device(queue: Queue, result: object, copy: bool = True) -> object:
    """One result of NumPy's. What is no plain array of numbers stays as it is."""
    if type(result) is not np.ndarray or not is_numeric(result.dtype):
        return result
    if result.dtype == FLOAT64:
        warn_of_zero(largest_finite(result))
    return upload(queue, result, copy=copy)


def rounded(value: np.generic) -> np.generic:
    if value.dtype != FLOAT64:
        return value
    warn_of_zero(abs(float(value)))
    return PAIR.type(value)


class Visit:
    """The copies on the host for one call."""

    def __init__(self, arrays: list[Array], mutated: Sequence[Array]) -> None:
        self.queue = queue_of(arrays)
        self.arrays, self.mutated = arrays, mutated
        self.changed_cells = {x.cell for x in mutated}
        self.memories = {cell: self.memory(cell) for cell in dict.fromkeys(x.cell for x in arrays)}
        self.originals: list[tuple[object, Array]] = []

    def memory(self, cell: Cell) -> HostArray:
        node, is_changed = cell.node, cell in self.changed_cells
        if node.host is not None:
            may_be_awaited = not self.queue.is_host and node.dtype in TYPES  # by a recorded step
            return node.host.copy() if is_changed and may_be_awaited else node.host
        if is_changed:
            return self.queue.read(node, 0, node.size).copy()
        memory = np.empty(node.size, node.dtype)  # of which only what is touched takes room
        for start, stop in {x.layout.bounds for x in self.arrays if x.cell is cell and x.size}:
            memory[start:stop] = self.queue.read(node, start, stop)
        return memory

    def lend(self, x: object) -> object:
        if not isinstance(x, Array):
            return x
        values = x.layout.of(self.memories[x.cell])
        if isinstance(x, Scalar):
            return values[()]
        values.flags.writeable = x.writeable and any(x is target for target in self.mutated)
        self.originals.append((values, x))
        return values

    def write_back(self) -> None:
        for cell in self.changed_cells:
            cell.node = self.queue.constant(self.memories[cell]).node

    def bring_back(self, result: object, given: list[object]) -> object:
        if isinstance(result, np.generic) and is_numeric(result.dtype):
            return scalar(self.queue.constant(np.array([rounded(result)])))
        if type(result) is not np.ndarray:
            return (
                result.copy() if isinstance(result, np.ndarray) and self.is_lent(result) else result
            )
        for values, original in self.originals:
            if result is values:
                return original
        for x in self.arrays:
            memory = self.memories[x.cell]
            if np.may_share_memory(result, memory):
                if result.dtype == x.dtype:
                    view = layout.view_from(result, memory)
                    repeats = any(n > 1 and not step for n, step in zip(*view[:2], strict=True))
                    return x.viewed(view, not repeats)
                other = to_device(self.queue, result.copy())
                if isinstance(other, Array | np.ndarray):
                    other.flags.writeable = False  # it can be no view, so a write would be lost
                return other
        is_shared = any(isinstance(x, np.ndarray) and np.may_share_memory(x, result) for x in given)
        return to_device(self.queue, result, is_shared or not result.flags.writeable)

    def is_lent(self, result: HostArray) -> bool:
        return any(np.may_share_memory(result, memory) for memory in self.memories.values())


def on_host(
    function: Callable[..., object],
    name: str,
    given: Sequence[object],
    named: Mapping[str, object],
    mutated: Sequence[object] = (),
    quiet: bool = False,
) -> object:
    arguments = tuple(given), dict(named)
    targets = [*leaves([mutated, named.get("out")])]
    visit = Visit(arrays_in(arguments), arrays_in(targets))
    lent = mapped(visit.lend, arguments)
    assert isinstance(lent, tuple)
    result = function(*lent[0], **lent[1])
    visit.write_back()
    others = [*leaves(arguments)]
    result = mapped(
        lambda x: x if any(x is y for y in targets) else visit.bring_back(x, others), result
    )
    if not (quiet or visit.queue.is_host):
        warn(f"{name} ran on the host: it has no kernel for these operands", FallbackWarning)
    return result


def array_from(
    function: Callable[..., object], name: str, *given: object, quiet: bool = False
) -> Array:
    result = on_host(function, name, given, {}, quiet=quiet)
    assert isinstance(result, Array)
    return result


def attribute(x: Array, name: str) -> Array:
    return array_from(getattr, f".{name}", x, name, quiet=x.dtype.kind != "c")


def set_attribute(x: Array, name: str, values: object) -> None:
    on_host(setattr, f".{name}", (x, name, values), {}, mutated=[x])
