"""Views, and tensors that are made from numbers alone."""

import itertools
import math
from collections.abc import Sequence

from ...device.array import Array
from ...device.device import current
from ...device.functions import primitives
from ...device.kernel.launch import LONG
from ...device.ops.view import View
from .rows import Kind, Option, along, array, at_least_1d, real, row


@row("alias", Kind.VIEW)
def alias(x: Array) -> Array:
    return x


@row("_neg_view", Kind.VIEW)
def negated(x: Array) -> Array:
    """As the imaginary part of a conjugate is."""
    return -x


@row("view _unsafe_view", Kind.VIEW)
def reshape(x: Array, size: Sequence[int]) -> Array:
    return x.reshape(size)


@row("permute", Kind.VIEW)
def permute(x: Array, dims: Sequence[int]) -> Array:
    return x.transpose(dims)


@row("expand", Kind.VIEW)
def expand(x: Array, size: Sequence[int], *, implicit: bool = False) -> Array:
    shape = tuple(x.shape[axis - len(size)] if n == -1 else n for axis, n in enumerate(size))
    return primitives.viewed(x, x.layout.broadcast(shape))


@row("unsqueeze", Kind.VIEW)
def unsqueeze(x: Array, dim: int) -> Array:
    return x[(*[slice(None)] * (dim % (x.ndim + 1)), None, ...)]


@row("squeeze.dims", Kind.VIEW)
def squeeze(x: Array, dims: Sequence[int]) -> Array:
    """A longer axis is left as it is."""
    return x.squeeze(tuple(dim for dim in dims if x.ndim and x.shape[dim] == 1))


@row("select.int", Kind.VIEW)
def select(x: Array, dim: int, index: int) -> Array:
    return x[along(dim, x, index)]


@row("slice.Tensor", Kind.VIEW)
def sliced(
    x: Array, dim: int = 0, start: int | None = None, end: int | None = None, step: int = 1
) -> Array:
    return x[along(dim, x, slice(start, end, step))]


@row("split_with_sizes", Kind.VIEW)
def split(x: Array, sizes: Sequence[int], dim: int = 0) -> list[Array]:
    return [sliced(x, dim, *ends) for ends in itertools.pairwise([0, *itertools.accumulate(sizes)])]


@row("diagonal", Kind.VIEW)
def diagonal(x: Array, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Array:
    return Array(x.cell, x.diagonal(offset, dim1, dim2).layout, x.dtype)  # NumPy's is read-only


@row("unfold", Kind.VIEW)
def unfold(x: Array, dim: int, size: int, step: int) -> Array:
    if not x.ndim:
        return at_least_1d(x)[:size]
    starts = sliced(x, dim, 0, x.shape[dim] - size + 1, step).layout
    view = View((*starts.shape, size), (*starts.strides, x.layout.strides[dim]), starts.offset)
    return primitives.viewed(x, view.broadcast(view.shape))


@row("sym_size.int", Kind.COPY)
def length(x: Array, dim: int) -> int:
    return x.shape[dim]


@row("full", Kind.FILL)
def full(size: Sequence[int], value: float, **options: Option) -> Array:
    return expand(array(value), size)


@row("scalar_tensor", Kind.FILL)
def scalar(value: float, **options: Option) -> Array:
    return array(value)


@row("empty.memory_format empty_permuted empty_strided", Kind.FILL)
def empty(size: Sequence[int], *layout: Sequence[int], **options: Option) -> Array:
    """Zeros, since what was in the memory might be out of range."""
    return full(size, 0)


@row("arange.start_step", Kind.FILL)
def arange(start: float, end: float, step: float = 1, **options: Option) -> Array:
    if isinstance(start, int) and isinstance(end, int) and isinstance(step, int):
        places = primitives.count(current().queue, len(range(start, end, step)))
        return places.astype(LONG) * step + start
    places = primitives.count(current().queue, math.ceil((end - start) / step))
    return real(places) * step + start
