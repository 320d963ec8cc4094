"""Whatever has no kernel runs on the host, which has the same type, and comes back.

NumPy is given views of copies, laid out as on the device. They are read-only, since a write would
be lost, unless the call is known to write to them. A result that is a view becomes one again.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ..kernel.launch import LONG, PAIR, TYPES
from ..ops.faults import FallbackWarning, warn
from ..ops.pointwise import Cast
from ..ops.view import HostArray
from ..runtime.queue import Cell, Queue
from . import elementwise, for_scipy, layout
from .array import Array, Scalar
from .operands import (
    FLOAT64,
    arrays_in,
    is_double,
    is_numeric,
    largest_finite,
    leaves,
    mapped,
    queue_of,
    upload,
    warn_of_zero,
)

Cells = tuple[Cell, ...]


def to_device(queue: Queue, result: object, copy: bool = True) -> object:
    """One result of NumPy's. What is no plain array of numbers stays as it is."""
    if type(result) is not np.ndarray or not is_numeric(result.dtype):
        return result
    if is_double(result.dtype):
        warn_of_zero(largest_finite(result))
    return upload(queue, result, copy=copy)


def rounded(value: np.generic) -> np.generic:
    if value.dtype != FLOAT64:
        return value
    warn_of_zero(abs(float(value)))
    return PAIR.type(value)


def cells_of(x: Array) -> Cells:
    return tuple(part.cell for part in x.parts)


class Visit:
    """The copies on the host for one call."""

    def __init__(self, arrays: list[Array], mutated: Sequence[Array]) -> None:
        self.queue = queue_of(arrays)
        self.arrays, self.mutated = arrays, mutated
        self.changed = set(map(cells_of, mutated))
        self.in_part: set[Cell] = set()  # of which the host has only what the call can see
        self.memories = {
            cells: self.memory(cells) for cells in dict.fromkeys(map(cells_of, arrays))
        }
        self.originals: list[tuple[object, Array]] = []

    def memory(self, cells: Cells) -> HostArray:
        if len(cells) == 1:
            return self.real_memory(cells[0])
        memory = np.empty(cells[0].node.size, np.complex128)
        for cell, part in zip(cells, (memory.real, memory.imag), strict=True):
            for start, stop in self.spans(cells):
                part[start:stop] = self.queue.read(cell.node, start, stop)
        return memory

    def spans(self, cells: Cells) -> set[tuple[int, int]]:
        return {x.layout.bounds for x in self.arrays if x.size and cells_of(x) == cells}

    def real_memory(self, cell: Cell) -> HostArray:
        node, is_changed = cell.node, (cell,) in self.changed
        if node.host is not None:
            may_be_awaited = not self.queue.is_host and node.dtype in TYPES  # by a recorded step
            return node.host.copy() if is_changed and may_be_awaited else node.host
        self.in_part.add(cell)
        memory = np.empty(node.size, node.dtype)  # of which only what is touched takes room
        for view in {x.layout for x in self.arrays if x.size and cells_of(x) == (cell,)}:
            start, stop = view.bounds
            if view.size < stop - start:
                view.of(memory)[...] = Array(cell, view).fetch()
            else:
                memory[start:stop] = self.queue.read(node, start, stop)
        return memory

    def lend(self, x: object) -> object:
        if not isinstance(x, Array):
            return x
        values = x.layout.of(self.memories[cells_of(x)])
        if isinstance(x, Scalar):
            return values[()]
        values.flags.writeable = x.writeable and any(x is target for target in self.mutated)
        self.originals.append((values, x))
        return values

    def write_back(self) -> None:
        for cells in self.changed:
            memory = self.memories[cells]
            if len(cells) > 1:
                for cell, part in zip(cells, (memory.real, memory.imag), strict=True):
                    self.write_part_back(cell, part, self.spans(cells))
            elif cells[0] in self.in_part:
                for x in (x for x in self.mutated if x.cell is cells[0]):
                    values = upload(self.queue, x.layout.of(memory))
                    elementwise.write(Cast(x.dtype, x.dtype), [values], x)
            else:
                cells[0].node = self.queue.constant(memory).node

    def write_part_back(self, cell: Cell, part: HostArray, spans: set[tuple[int, int]]) -> None:
        """Only what has changed, since a pair may have more bits than its copy in float64."""
        pairs = self.queue.read(cell.node, 0, cell.node.size).copy()
        for start, stop in spans:
            old, new = pairs[start:stop], part[start:stop]
            with np.errstate(under="ignore"):
                np.copyto(old, new, "unsafe", old.astype(FLOAT64).view(LONG) != new.view(LONG))
        cell.node = self.queue.constant(pairs).node

    def bring_back(self, result: object, given: list[object]) -> object:
        if isinstance(result, np.generic) and is_numeric(result.dtype):
            return elementwise.snapshot(upload(self.queue, np.array(rounded(result))))
        if type(result) is not np.ndarray:
            return (
                result.copy() if isinstance(result, np.ndarray) and self.is_lent(result) else result
            )
        for values, original in self.originals:
            if result is values:
                return original
        for x in self.arrays:
            memory = self.memories[cells_of(x)]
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
        is_spread = 0 in result.strides  # NumPy warns if such a view is asked if it is writeable
        return to_device(self.queue, result, is_shared or is_spread or not result.flags.writeable)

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


def as_scipy_asks(
    function: Callable[..., object], given: Sequence[object], named: Mapping[str, object]
) -> object:
    """In float64, and with a result that stays on the host."""

    def fetched(x: object) -> object:
        if not isinstance(x, Array):
            return x
        values = for_scipy.handed_over(x.fetch())
        return values[()] if isinstance(x, Scalar) else values

    arguments = mapped(fetched, (tuple(given), dict(named)))
    assert isinstance(arguments, tuple)
    return function(*arguments[0], **arguments[1])


def array_from(
    function: Callable[..., object], name: str, *given: object, quiet: bool = False
) -> Array:
    result = on_host(function, name, given, {}, quiet=quiet)
    assert isinstance(result, Array)
    return result
