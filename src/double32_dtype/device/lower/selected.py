"""`x[mask]`, which stays at the mask's full size until something needs its length."""

import weakref
from typing import Self

from ..kernel.launch import DType
from ..ops.view import Shape, View, dense
from ..runtime.equality import are_equal
from ..runtime.queue import Cell, Node, Queue
from . import counting, elementwise
from .strided import Strided, from_parts, labelled

# A lazy selection may hold far more memory than its own elements need. So a device keeps from
# FEW_LAZY to MOST_LAZY of them: as many as fit in MOST_ELEMENTS at full size.
FEW_LAZY, MOST_LAZY, MOST_ELEMENTS = 8, 32, 2**26

LAZY: weakref.WeakKeyDictionary[Queue, list[weakref.ref["LazyCell"]]] = weakref.WeakKeyDictionary()


class Frozen:
    """A real array's present values.

    They are copied only when something is about to write to it.
    """

    def __init__(self, x: Strided) -> None:
        self.values = Strided(x.cell, x.frame, x.dtype, x.start)

    @classmethod
    def watching(cls, x: Strided) -> Self:
        """Freezes an array that the user can write to, and asks its cell for notice of a write."""
        frozen = cls(x)
        x.cell.copies = x.cell.copies or weakref.WeakSet()
        x.cell.copies.add(frozen)
        return frozen

    def detach(self, cell: Cell) -> None:
        if self.values.cell is cell:
            self.values = elementwise.copy(self.values, "K")


class Mask:
    """The selections by one mask share this, and are compacted together, with one wait."""

    def __init__(self, truth: Strided) -> None:
        self.queue, self.size = truth.queue, truth.size
        self.truth: Frozen | None = Frozen.watching(truth)
        self.count = 0  # known once `truth` is None

    @property
    def can_compact(self) -> bool:
        return self.truth is not None and not self.truth.values.cell.node.failure

    def equals(self, truth: Strided) -> bool:
        return self.truth is not None and (
            (own := self.truth.values).layout == truth.layout
            and are_equal(self.queue, own.cell.node, truth.cell.node)
        )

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
        LAZY.setdefault(self.queue, []).append(weakref.ref(self))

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
        super().__init__(cell, elementwise.SCALAR, dtype)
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


def cells_of(x: Selected) -> list[LazyCell]:
    return [x.cell, x.imag_cell] if x.imag_cell else [x.cell]


def lazy_cells(queue: Queue) -> list[LazyCell]:
    """Returns the cells that are still lazy, the oldest first.

    Requires: the queue's lock is held.
    """
    cells = [cell for find in LAZY.get(queue, ()) if (cell := find()) and cell.mask.can_compact]
    LAZY[queue] = [*map(weakref.ref, cells)]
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
    parts = [cell.full.values for cell in cells_of(x)]
    if not x.imag_cell:
        return parts[0]
    if parts[0].layout != parts[1].layout:  # since only one of them has had to be copied
        parts = [*map(elementwise.copy, parts)]
    return labelled(from_parts(*parts), x.dtype)
