"""What lowering knows of an array: a view of a cell, and a dtype."""

import functools
import math
from collections.abc import Callable
from typing import Self, TypeVar

import numpy as np

from .._recorder import bind
from ..kernel.launch import PAIR, DType
from ..ops.scale import ZERO
from ..ops.view import HostArray, Shape, View
from ..runtime.queue import Cell, Queue, WideNode
from . import layout

FLOAT64: DType = np.dtype(np.float64)
COMPLEX: DType = np.dtype(np.complex128)

Kind = TypeVar("Kind", bound="Strided")


@functools.lru_cache(256)
def held_as(dtype: DType) -> DType:
    """A device holds float64 as pairs, and every type in its own byte order."""
    native = dtype if dtype.isnative else dtype.newbyteorder("=")
    return PAIR if native == FLOAT64 else native


@bind
class Strided:
    """An array as this layer knows it, whose layout is `frame` shifted by `start`.

    The two are kept apart so that a slice that moves in a loop keeps its frame. The steps that are
    cached for that frame can then be reused.
    """

    __slots__ = (  # which csrc/recorder/objects.h also lists
        "__weakref__",
        "cell",
        "element_type",
        "frame",
        "imag_cell",
        "is_part",
        "owner",
        "start",
        "writeable",
    )

    is_lazy = False  # true for a selection by a mask that has yet to be counted

    def __init__(self, cell: Cell, frame: View, dtype: DType, start: int = 0) -> None:
        self.cell, self.frame, self.element_type = cell, frame, dtype
        self.start, self.writeable = start, True
        # A complex array is two real ones, with one view of two cells, so that each fuses alone.
        self.imag_cell: Cell | None = None
        # True for a part of a complex array, which NumPy would see as every other element.
        self.is_part = False
        self.owner: Strided | None = None  # the array that this is a view of

    @classmethod
    def of(cls, x: "Strided") -> Self:
        """The same array, as an instance of this class."""
        result = object.__new__(cls)
        result.cell, result.frame, result.element_type = x.cell, x.frame, x.element_type
        result.start, result.writeable, result.imag_cell = x.start, x.writeable, x.imag_cell
        result.is_part, result.owner = x.is_part, x.owner
        return result

    @property
    def queue(self) -> Queue:
        return self.cell.queue

    @property
    def dtype(self) -> DType:
        return self.element_type

    @property
    def held(self) -> DType:
        """The dtype in which the device holds it.

        For a complex array this is complex128, which has no kernels, so code for real arrays
        refuses it.
        """
        return held_as(self.element_type)

    @property
    def is_wide(self) -> bool:
        """Whether it is held as real float64, since pairs lack the range."""
        return isinstance(self.cell.node, WideNode) or (
            self.imag_cell is not None and isinstance(self.imag_cell.node, WideNode)
        )

    @property
    def is_near_one(self) -> bool:
        """Whether its values are near 1 or zero, so that a fast path need not estimate their
        range."""
        return (scale := self.cell.node.scale) is None or scale == ZERO

    @property
    def layout(self) -> View:
        return self.frame.shifted(self.start)

    @property
    def shape(self) -> Shape:
        return self.frame.shape

    @property
    def ndim(self) -> int:
        return len(self.frame.shape)

    @property
    def size(self) -> int:
        return math.prod(self.frame.shape)

    @property
    def parts(self) -> tuple["Strided", ...]:
        """The real and imaginary parts of a complex array. Any other array is its one part."""
        if self.imag_cell is None:
            return (self,)
        kind = Snapshot if isinstance(self, Snapshot) else Strided
        real = kind(self.cell, self.frame, FLOAT64, self.start)
        imag = kind(self.imag_cell, self.frame, FLOAT64, self.start)
        real.writeable = imag.writeable = self.writeable
        return real, imag

    def is_contiguous(self, order: str = "C") -> bool:
        return layout.is_contiguous(self.frame, order) and not (self.is_part and self.size > 1)

    def viewed(self, view: View, writeable: bool = True) -> "Strided":
        """Returns another view of its cell.

        Addresses in `view` count from the start of the cell.
        """
        start = view.bounds[0] if self.start and view.size else 0
        result = self.view_at(view.shifted(-start), start, Strided)
        result.writeable &= writeable
        return result

    def view_at(self, frame: View, start: int, kind: type[Kind]) -> Kind:
        result = kind(self.cell, frame, self.element_type, start)
        result.owner = self if self.owner is None else self.owner
        result.writeable, result.imag_cell = self.writeable, self.imag_cell
        result.is_part = self.is_part
        return result

    def on_host(self) -> HostArray | None:
        """NumPy's view of a real array as it is held, if it is on the host."""
        memory = self.cell.node.host
        return self.frame.of(memory, self.start) if isinstance(memory, np.ndarray) else None


class Snapshot(Strided):
    """One value that never changes. It stands where NumPy would give a scalar."""

    __slots__ = ()


def snapshot(x: Strided) -> Strided:
    """Returns a new result as it is, or as a scalar if it has no axes, as a ufunc does."""
    if x.frame.shape:
        return x
    result = Snapshot.of(x)
    result.writeable, result.owner = False, None
    return result


def from_parts(real: Strided, imag: Strided | None = None) -> Strided:
    """The inverse of `parts`. Requires: they have one layout, and each a cell of its own."""
    if imag is None:
        return real
    result = (Snapshot if isinstance(real, Snapshot) else Strided).of(real)
    result.element_type, result.imag_cell, result.owner = COMPLEX, imag.cell, None
    result.is_part = False
    return result


def each_part(function: Callable[[Strided], Strided], x: Strided) -> Strided:
    """Applies a function to each part. Requires: it treats both alike, as moving or adding does."""
    return from_parts(*map(function, x.parts))


def labelled(x: Strided, dtype: DType) -> Strided:
    """Its elements under another dtype that is held in the same way."""
    result = (Snapshot if isinstance(x, Snapshot) else Strided).of(x)
    result.element_type = dtype
    return result
