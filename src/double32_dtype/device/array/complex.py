"""A complex array is two real ones, with one view of two cells, so that each part fuses alone."""

from collections.abc import Callable

import numpy as np

from ..kernel.launch import DType
from ..ops.view import HostArray, View
from ..runtime.queue import Cell
from .array import Array, Scalar

COMPLEX: DType = np.dtype(np.complex128)


class Complex(Array):
    """`cell` is that of the real part. Its dtype has no kernels, which keeps real code off it."""

    __slots__ = ("imag_cell",)

    def __init__(self, real: Array, imag: Array) -> None:
        """Requires: the parts have one layout, and each a cell of its own."""
        Array.__init__(self, real.cell, real.layout, real.writeable)
        self.imag_cell, self.dtype = imag.cell, COMPLEX

    def part(self, cell: Cell) -> Array:
        return Array(cell, self.layout, self.writeable)

    @property
    def parts(self) -> tuple[Array, ...]:
        return self.part(self.cell), self.part(self.imag_cell)

    def viewed(self, view: View, writeable: bool = True) -> Array:
        return each_part(lambda part: part.viewed(view, writeable), self)

    def fetch(self) -> HostArray:
        real, imag = (part.fetch() for part in self.parts)
        values = np.empty_like(real, np.complex128)
        values.real, values.imag = real, imag
        return values

    def __reduce__(self) -> tuple[object, ...]:
        return from_parts, self.parts  # since a pair may have more bits than a float64


class ComplexScalar(Complex, Scalar):
    __slots__ = ()

    def part(self, cell: Cell) -> Array:
        return Scalar(cell)


def from_parts(real: Array, imag: Array | None = None) -> Array:
    """The inverse of `Array.parts`. Pickles name it, so it stays where it is."""
    if imag is None:
        return real
    return (ComplexScalar if isinstance(real, Scalar) else Complex)(real, imag)


def each_part(function: Callable[[Array], Array], x: Array) -> Array:
    """Requires: the function treats both parts alike, as one that moves or adds elements does."""
    return from_parts(*map(function, x.parts))
