"""A host array and the copy that `asarray` makes of it, which in NumPy would be one array.

Each write to the copy is sent back. Each use of the copy first looks for changes on the host.
"""

import contextlib
import functools
import sys
import weakref
from collections.abc import Iterator

import numpy as np

from ..ops.faults import FallbackWarning, warn
from ..ops.view import HostArray, Places, View, dense
from ..runtime.queue import Cell, Node, read_only
from . import elementwise, fallback, layout
from .operands import upload
from .strided import Strided

# A use looks at every element of an array of up to this size, and at a sample of a larger one.
MOST_WATCHED, SAMPLE = 2**12, 2**8
# A write looks at every element if there are at most this many, beyond four times those written.
MOST_RECHECKED = 2**16
MOST_COPIED_QUIETLY = 2**16
GOLDEN_RATIO = (1 + 5**0.5) / 2


@functools.lru_cache(256)
def scattered(size: int) -> Places:
    """Places that are evenly spread, but that keep to no row or column."""
    return np.append(np.arange(SAMPLE - 1) * GOLDEN_RATIO % 1 * size, size - 1).astype(np.intp)


def sample_of(x: HostArray) -> bytes:
    return (x if x.size <= MOST_WATCHED else x.flat[scattered(x.size)]).tobytes()


class LentCell(Cell):
    """A cell has this class while it has a Mirror. Every use of a cell begins by reading `node`."""

    __slots__ = ()

    @property
    def node(self) -> Node:
        if isinstance(self.loan, Mirror):
            self.loan.look_for_changes()
        return Cell.node.__get__(self)  # type: ignore[attr-defined, no-any-return, misc]

    @node.setter
    def node(self, node: Node) -> None:
        Cell.node.__set__(self, node)  # type: ignore[attr-defined, misc]


class Token:
    """All the mirrors of one array's memory hold one of these, and nothing else does."""


TOKENS = weakref.WeakValueDictionary[int, Token]()  # by the id of that array


class Mirror:
    """Keeps a host array in step with the cells of its copy, until the program drops that array."""

    def __init__(self, x: Strided, host: HostArray) -> None:
        """Requires: the host array's elements in C order are those of the cells."""
        self.host, self.seen, self.is_copying = host.view(), sample_of(host), False
        self.token = TOKENS.setdefault(id(self.host.base), Token())
        self.queue, self.cells = x.queue, [weakref.ref(part.cell) for part in x.parts]
        for part in x.parts:
            part.cell.loan, part.cell.__class__ = self, LentCell

    def parts(self) -> dict[Cell, HostArray]:
        """The cells that still exist, each with its part of the host array."""
        parts = (self.host.real, self.host.imag) if len(self.cells) == 2 else (self.host,)
        return {cell: x for find, x in zip(self.cells, parts, strict=True) if (cell := find())}

    def is_dropped(self) -> bool:
        """Whether only mirrors can reach the memory, each of which holds it and the token once.

        A weak reference would not do, since the program's last changes would be freed unseen.
        """
        is_owned = isinstance(self.host.base, np.ndarray) and self.host.base.flags.owndata
        return is_owned and sys.getrefcount(self.host.base) <= sys.getrefcount(self.token)

    @contextlib.contextmanager
    def copying(self) -> Iterator[None]:
        """Surrounds our own work on the cells. Requires: the queue's lock is held."""
        self.is_copying = True
        try:
            yield
        finally:
            self.is_copying = False

    def look_for_changes(self) -> None:
        with self.queue.lock:
            if self.is_copying:
                return
            is_dropped, sample = self.is_dropped(), sample_of(self.host)
            if sample != self.seen:
                with self.copying():
                    for cell, host in self.parts().items():
                        copy_changes(host, whole_of(cell, host))
                self.seen = sample
            for cell in self.parts() if is_dropped else ():
                cell.loan, cell.__class__ = None, Cell

    @contextlib.contextmanager
    def writing(self, cell: Cell, view: View, writes_all: bool) -> Iterator[None]:
        with self.queue.lock:
            self.look_for_changes()
            if self.is_copying or cell.loan is not self or not self.host.flags.writeable:
                yield
                return
            with self.copying():
                host = self.parts()[cell]
                written = Strided(cell, view, host.dtype)
                # To look at the whole array for each element that is written would be quadratic.
                is_much = host.size <= MOST_RECHECKED + 4 * view.size
                copy_changes(host, whole_of(cell, host) if is_much else written)
                before = elementwise.fetch(written)
                yield
                after = elementwise.fetch(written)
                chosen = fallback.differs(before, after) | writes_all
                host.flat[np.broadcast_to(view.addresses(), view.shape)[chosen]] = after[chosen]
            self.seen = sample_of(self.host)
        if view.size > max(MOST_COPIED_QUIETLY, cell.queue.small):
            message = "a write was copied back to the host array of an `asarray` or an `asmatrix`"
            warn(f"{message}: use `array` or `matrix`, or delete the host array", FallbackWarning)


def whole_of(cell: Cell, host: HostArray) -> Strided:
    return Strided(cell, dense((host.size,)), host.dtype)


def copy_changes(host: HostArray, x: Strided) -> None:
    """Writes to `x` only the elements that differ, since the others may have more bits."""
    values = np.asarray(host.flat[np.broadcast_to(x.layout.addresses(), x.shape)], host.dtype)
    changed = fallback.differs(elementwise.fetch(upload(x.queue, values)), elementwise.fetch(x))
    if changed.any():
        fallback.write_back(x, values, changed)


def lend(x: Strided, host: HostArray) -> None:
    """Requires: `x` is a new copy of the host array."""
    if not isinstance(layout.owner_of(host).base, bytes):  # which can never change
        Mirror(x, host.transpose(layout.order_in(x.frame.strides)))


def mirror_for(x: Strided) -> tuple[HostArray, Mirror | None]:
    """Returns a host array that stays in step with `x` or, failing that, a read-only copy."""
    whole, mirror = x.view_at(dense((x.cell.node.size,)), 0, Strided), x.cell.loan
    if all(part.cell.loan is None for part in x.parts):
        host = elementwise.fetch(whole)
        return x.layout.of(host), Mirror(whole, host)
    if (
        isinstance(mirror, Mirror)
        and mirror.host.dtype == x.dtype
        and mirror.host.flags.c_contiguous
    ):
        return x.layout.of(mirror.host), mirror
    return read_only(elementwise.fetch(x)), None
