"""A host array and the copy that `asarray` makes of it, which NumPy would have kept as one array.

Each write to the copy is sent back. Each use of the copy first looks for changes on the host.
"""

import contextlib
import weakref
from collections.abc import Callable, Iterator

import numpy as np

from ..ops.faults import FallbackWarning, warn
from ..ops.view import HostArray, View, dense
from ..runtime.queue import Cell, Node
from . import elementwise, fallback, layout
from .operands import upload
from .strided import Strided

# A use looks at every element of an array of up to this size, and at a sample of a larger one.
MOST_WATCHED, SAMPLE = 2**12, 2**8
# A write looks at every element if there are at most this many, beyond four times those written.
MOST_RECHECKED = 2**16


def while_it_lives(x: HostArray) -> Callable[[], HostArray | None]:
    """Returns a weak reference to the view, which is valid while the owner of its memory exists."""
    owner = layout.owner_of(x)
    if not owner.flags.owndata or owner.dtype.hasobject:  # a file's memory, say, may outlive it
        return lambda: x
    find, offset = weakref.ref(owner), layout.address_of(x) - layout.address_of(owner)
    shape, dtype, strides = x.shape, x.dtype, x.strides

    def found() -> HostArray | None:
        owner = find()
        return (
            None if owner is None else np.ndarray(shape, dtype, owner.ravel("K"), offset, strides)
        )

    return found


def sample_of(x: HostArray) -> bytes:
    return (x if x.size <= MOST_WATCHED else x.flat[:: x.size // SAMPLE | 1]).tobytes()


class LentCell(Cell):
    """A cell that has a Mirror. All code reads its node, so that is where a use is noticed."""

    __slots__ = ()

    @property
    def node(self) -> Node:
        if isinstance(self.loan, Mirror):
            self.loan.look_for_changes()
        return Cell.node.__get__(self)  # type: ignore[attr-defined, no-any-return, misc]

    @node.setter
    def node(self, node: Node) -> None:
        Cell.node.__set__(self, node)  # type: ignore[attr-defined, misc]


class Mirror:
    """Keeps a host array in step with the cells of its copy, until nobody else holds that array."""

    def __init__(self, x: Strided, host: HostArray) -> None:
        """Requires: the host array's elements in C order are those of the cells."""
        self.host: HostArray | None = host
        self.find_host, self.seen = while_it_lives(host), sample_of(host)
        self.queue, self.cells = x.queue, [weakref.ref(part.cell) for part in x.parts]
        for part in x.parts:
            part.cell.loan, part.cell.__class__ = self, LentCell

    def parts(self) -> dict[Cell, HostArray]:
        host, cells = self.host, [find() for find in self.cells]
        parts = () if host is None else (host.real, host.imag) if cells[1:] else (host,)
        return {cell: part for cell, part in zip(cells, parts, strict=False) if cell}

    def look_for_changes(self) -> None:
        with self.queue.lock:
            if self.host is not None and sample_of(self.host) != self.seen:
                self.take_in_all()
            # It is held between uses, or a change just before its end would be lost.
            self.host = None
            self.host = self.find_host()
            if self.host is None:
                for cell in filter(None, [find() for find in self.cells]):
                    cell.loan, cell.__class__ = None, Cell

    @contextlib.contextmanager
    def paused(self) -> Iterator[dict[Cell, HostArray]]:
        """For work on the cells that is neither a use nor a write of the user's."""
        with self.queue.lock:
            parts = self.parts()
            try:
                for cell in parts:
                    cell.loan = None
                yield parts
                self.seen = b"" if self.host is None else sample_of(self.host)
            finally:
                for cell in parts:
                    cell.loan = self

    def take_in_all(self) -> None:
        with self.paused() as parts:
            for cell, host in parts.items():
                take_in(Strided(cell, dense((host.size,)), host.dtype), host)

    @contextlib.contextmanager
    def writing(self, cell: Cell, view: View, writes_all: bool) -> Iterator[None]:
        self.look_for_changes()
        with self.paused() as parts:
            if (host := parts.get(cell)) is None or not host.flags.writeable:
                yield
                return
            # To look at the whole array for each element that is written would be quadratic.
            is_near = host.size <= MOST_RECHECKED + 4 * view.size
            take_in(Strided(cell, dense((host.size,)) if is_near else view, host.dtype), host)
            written = Strided(cell, view, host.dtype)
            before = elementwise.fetch(written)
            yield
            after = elementwise.fetch(written)
            chosen = fallback.differs(before, after) | writes_all
            host.flat[np.broadcast_to(view.addresses(), view.shape)[chosen]] = after[chosen]
        if view.size > max(MOST_RECHECKED, cell.queue.small):
            message = "a write was copied back to the host array of an `asarray` or an `asmatrix`"
            warn(f"{message}: use `array` or `matrix`, or delete that one", FallbackWarning)


def take_in(x: Strided, host: HostArray) -> None:
    """Writes only the elements that have changed, since the others may have more bits."""
    theirs = np.asarray(host.flat[np.broadcast_to(x.layout.addresses(), x.shape)], host.dtype)
    there = upload(x.queue, theirs)
    changed = fallback.differs(elementwise.fetch(there), elementwise.fetch(x))
    if changed.any():
        fallback.write_back(x, theirs, changed)


def lend(x: Strided, host: HostArray) -> None:
    """Requires: `x` is a new copy of the host array."""
    Mirror(x, host.transpose(layout.order_in(x.frame.strides)))


def mirrored(x: Strided) -> tuple[HostArray, Mirror]:
    """Returns a host array that stays in step with `x`."""
    whole = x.view_at(dense((x.cell.node.size,)), 0, Strided)
    if all(part.cell.loan is None for part in x.parts):
        host = elementwise.fetch(whole)
        return x.layout.of(host), Mirror(whole, host)
    mirror = x.cell.loan
    if isinstance(mirror, Mirror) and (found := mirror.host) is not None:  # noqa: SIM102
        if found.dtype == x.dtype and found.flags.c_contiguous:
            return x.layout.of(found), mirror
    raise ValueError("no matrix can share this array's memory: use np.matrix, which makes a copy")
