"""`x[mask]`, which stays at the mask's full size until something needs its length."""

import weakref

from ..kernel.launch import DType
from ..ops.view import Shape, View, dense
from ..runtime.equality import are_equal
from ..runtime.queue import Cell, Node, Queue
from . import counting, elementwise
from .loans import LentCell
from .strided import Strided

# A lazy selection may hold far more memory than its own elements need. So a device keeps from
# FEW_LAZY to MOST_LAZY of them: as many as fit in MOST_ELEMENTS at full size.
FEW_LAZY, MOST_LAZY, MOST_ELEMENTS = 8, 32, 2**26


class Frozen:
    """A real array's present values.

    They are copied only when something is about to write to it.
    """

    def __init__(self, x: Strided, may_change: bool = True) -> None:
        """Requires: nobody else holds that object."""
        self.values = x
        if isinstance(x.cell, LentCell):  # whose host array may change, or end, with no notice
            self.detach(x.cell)
        elif may_change:
            x.cell.add_copy(self)

    def detach(self, cell: Cell) -> None:
        if self.values.cell is cell:
            self.values = elementwise.copy(self.values, "K")


class Mask:
    """The selections by one mask share this, and are compacted together."""

    def __init__(self, truth: Strided) -> None:
        self.queue, self.size = truth.queue, truth.size
        self.truth: Frozen | None = Frozen(truth)  # None once they are compacted
        # Once it has been counted, these are its prefix sums and their total.
        self.places: Strided | None = None
        self.count = 0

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
            if self.places is None:
                count_all(self.queue)
            if (places := self.places) is None:  # it has failed, and a read will say why
                self.count = counting.total_of(places := counting.offsets(truth.values))
            cells = [cell for cell in lazy_cells(self.queue) if cell.mask is self]
            for cell in cells:
                compacted = counting.compacted(cell.full.values, truth.values, places, self.count)
                cell.node = compacted.cell.node
            self.truth = self.places = None
            for cell in cells:
                del cell.full, self.queue.lazy_cells[weakref.ref(cell)]


def count_all(queue: Queue) -> None:
    """One wait counts every mask that is pending, since a program seldom needs only one of them."""
    masks = {cell.mask: cell.mask.truth for cell in lazy_cells(queue) if not cell.mask.places}
    scans = {mask: counting.offsets(truth.values) for mask, truth in masks.items() if truth}
    totals = queue.peek(*[(places.cell, x.size, x.size + 1) for x, places in scans.items()])
    for (mask, places), total in zip(scans.items(), totals, strict=True):
        if total is not None:
            mask.count, mask.places = int(total[0]), places


class LazyCell(Cell):
    """Holds a real selection, or one part of a complex one. It gets a node on first use."""

    def __init__(self, mask: Mask, full: Frozen, rest: Shape) -> None:
        """`full` has the mask's axes, and then those of `rest`.

        Its unselected elements mean nothing.
        """
        self.queue, self.loan, self.copies = mask.queue, None, None
        self.mask, self.full, self.rest = mask, full, rest
        self.queue.lazy_cells[weakref.ref(self, self.queue.lazy_cells.pop)] = None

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


def lazy_cells(queue: Queue) -> list[LazyCell]:
    """Returns the cells that are still lazy, the oldest first."""
    return [cell for find in [*queue.lazy_cells] if (cell := find())]  # type: ignore[misc]


def make_room(queue: Queue, size: int) -> None:
    """Compacts old selections to allow one more of that size.

    Requires: the queue's lock is held.
    """
    most = min(MOST_LAZY, max(FEW_LAZY, MOST_ELEMENTS // size))
    while len(queue.lazy_cells) >= most and (cells := lazy_cells(queue)):
        try:
            cells[0].mask.compact()
        except Exception:
            # Otherwise the error is raised when that mask's selections are read.
            if cells[0].mask.can_compact:
                raise
        queue.lazy_cells.pop(weakref.ref(cells[0]), None)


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
