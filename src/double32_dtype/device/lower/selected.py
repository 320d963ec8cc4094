"""`x[mask]`, which stays at the mask's full size until something needs its length."""

import operator
import weakref
from collections.abc import Iterable
from typing import Self, cast

from ..kernel.launch import DType
from ..ops.view import Shape, View, dense
from ..runtime.equality import are_equal
from ..runtime.queue import Cell, Node, Queue
from . import counting, elementwise
from .strided import FLOAT64, Strided

# A lazy selection may hold far more memory than its own elements need. So a device keeps from
# FEW_LAZY to MOST_LAZY of them: as many as fit in MOST_ELEMENTS at full size.
FEW_LAZY, MOST_LAZY, MOST_ELEMENTS = 8, 32, 2**26


def part_in(cell: Cell, x: Strided) -> Strided:
    return Strided(cell, x.frame, FLOAT64 if x.imag_cell else x.element_type, x.start)


class Frozen:
    """A real array's present values.

    They are copied only when something is about to write to it.
    """

    def __init__(self, x: Strided) -> None:
        """Requires: nobody else changes that object."""
        self.values = x

    @classmethod
    def watching(cls, x: Strided, cell: Cell) -> Self:
        """Freezes the part of an array that is in that cell, and asks for notice of a write."""
        frozen = cls(part_in(cell, x))
        cell.add_copy(frozen)
        return frozen

    def detach(self, cell: Cell) -> None:
        if self.values.cell is cell:
            self.values = elementwise.copy(self.values, "K")


class Mask:
    """The selections by one mask share this, and are compacted together, with one wait."""

    def __init__(self, truth: Strided) -> None:
        self.queue, self.size = truth.queue, truth.size
        self.truth: Frozen | None = Frozen.watching(truth, truth.cell)
        self.count = 0  # known once `truth` is None

    @property
    def can_compact(self) -> bool:
        return self.truth is not None and not self.truth.values.cell.node.failure

    def equals(self, truth: Strided, may_search: bool = True) -> bool:
        """Without a search, two results of the same operations count as different."""
        if self.truth is None:
            return False
        own = self.truth.values
        if own.frame != truth.frame or own.start != truth.start:
            return False
        a, b = own.cell.node, truth.cell.node
        return a is b or (may_search and are_equal(self.queue, a, b))

    def compact(self) -> None:
        with self.queue.lock:
            if (truth := self.truth) is None:
                return
            places = counting.offsets(truth.values)
            count = counting.total_of(places)
            cells = [cell for cell in lazy_cells(self.queue) if cell.mask is self]
            for cell in cells:
                compacted = counting.compacted(cell.full.values, truth.values, places, count)
                cell.node = compacted.cell.node
            self.count, self.truth = count, None
            for cell in cells:
                del cell.full


class LazyCell(Cell):
    """Holds a real selection, or one part of a complex one. It gets a node on first use."""

    def __init__(self, mask: Mask, full: Frozen, rest: Shape) -> None:
        """`full` has the mask's axes, and then those of `rest`.

        Its unselected elements mean nothing.
        """
        self.queue, self.loan, self.copies = mask.queue, None, None
        self.mask, self.full, self.rest = mask, full, rest
        self.queue.lazy_cells.append(weakref.ref(self))

    def __getattr__(self, name: str) -> Node:
        if name != "node":
            raise AttributeError(name)
        self.mask.compact()
        return self.node


class Selected(Strided):
    """A lazy selection.

    It is compacted when its frame is first used, and is then an ordinary array.
    """

    __slots__ = ()
    cell: LazyCell
    imag_cell: LazyCell | None

    def __init__(self, dtype: DType, cell: LazyCell, imag_cell: LazyCell | None = None) -> None:
        Strided.__init__(self, cell, elementwise.SCALAR, dtype)
        self.imag_cell = imag_cell
        del self.frame

    def __getattr__(self, name: str) -> View:
        if name != "frame":
            raise AttributeError(f"'Array' object has no attribute {name!r}")
        self.cell.mask.compact()
        self.frame = dense((self.cell.mask.count, *self.cell.rest))
        return self.frame

    @property
    def is_lazy(self) -> bool:  # type: ignore[override]
        return self.cell.mask.truth is not None

    @property
    def ndim(self) -> int:
        return 1 + len(self.cell.rest)


def cells_of(x: Strided) -> list[Cell]:
    return [x.cell, x.imag_cell] if x.imag_cell else [x.cell]


def lazy_cells(queue: Queue) -> list[LazyCell]:
    """Returns the cells that are still lazy, the oldest first.

    Requires: the queue's lock is held.
    """
    living = cast(Iterable[LazyCell], filter(None, map(operator.call, queue.lazy_cells)))
    cells = [cell for cell in living if cell.mask.can_compact]
    queue.lazy_cells = [weakref.ref(cell) for cell in cells]
    return cells


def make_room(queue: Queue, size: int) -> list[LazyCell]:
    """Compacts old selections to allow one more of that size.

    Returns the cells that are still lazy.
    """
    while len(cells := lazy_cells(queue)) >= min(MOST_LAZY, max(FEW_LAZY, MOST_ELEMENTS // size)):
        try:
            cells[0].mask.compact()
        except Exception:
            # Otherwise the error is raised when that mask's selections are read.
            if cells[0].mask.can_compact:
                raise
    return cells


def full_size(x: Selected) -> Strided:
    real = x.cell.full.values
    if not x.imag_cell:
        return real
    imag = x.imag_cell.full.values
    if (real.frame, real.start) != (imag.frame, imag.start):  # only one of them has been copied
        real, imag = elementwise.copy(real), elementwise.copy(imag)
    result = Strided(real.cell, real.frame, x.element_type, real.start)
    result.imag_cell = imag.cell
    return result
