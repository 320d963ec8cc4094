"""Writes through `asarray` of a host array.

In NumPy that is the array itself, so they must reach it.
"""

import contextlib
import weakref
from collections.abc import Callable, Iterator

import numpy as np

from ..ops.faults import FallbackWarning, warn
from ..ops.view import HostArray, View, dense
from ..runtime.queue import Cell
from . import elementwise, fallback, layout
from .operands import upload
from .strided import Strided

# A write checks the whole host array for changes only if it has at most this many elements, beyond
# four times those that are written.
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


class WriteThrough:
    """Keeps a host array in step with its copy on the device.

    A write to the copy first takes in any change on the host, and then sends its elements back.
    """

    def __init__(self, host: HostArray) -> None:
        """Requires: its elements in C order are those of the cell."""
        self.find_host = while_it_lives(host)

    @contextlib.contextmanager
    def writing(self, cell: Cell, view: View, writes_all: bool) -> Iterator[None]:
        with cell.queue.lock:
            host, cell.loan = self.find_host(), None
            if host is None or not host.flags.writeable:
                yield
                return
            try:
                # To look at the whole array for each element that is written would be quadratic.
                is_near = host.size <= MOST_RECHECKED + 4 * view.size
                self.take_in(
                    Strided(cell, dense((host.size,)) if is_near else view, host.dtype), host
                )
                written = Strided(cell, view, host.dtype)
                before = elementwise.fetch(written)
                yield
                after = elementwise.fetch(written)
                chosen = fallback.differs(before, after) | writes_all
                host.flat[np.broadcast_to(view.addresses(), view.shape)[chosen]] = after[chosen]
            finally:
                cell.loan = self
        if view.size > max(MOST_RECHECKED, cell.queue.small):
            message = "a write was copied back to the host array that `asarray` was given"
            warn(f"{message}: use `array`, or delete that one", FallbackWarning)

    def take_in(self, x: Strided, host: HostArray) -> None:
        theirs = np.asarray(host.flat[np.broadcast_to(x.layout.addresses(), x.shape)], host.dtype)
        there = upload(x.queue, theirs)
        changed = fallback.differs(elementwise.fetch(there), elementwise.fetch(x))
        if changed.any():
            fallback.write_back(x, theirs, changed)


def lend(x: Strided, host: HostArray) -> None:
    """Makes writes to `x` reach the host array too. Requires: `x` is a new copy of that array."""
    ordered = host.transpose(layout.order_in(x.frame.strides))
    parts = (ordered.real, ordered.imag) if x.imag_cell else (ordered,)
    for part, values in zip(x.parts, parts, strict=True):
        part.cell.loan = WriteThrough(values)
