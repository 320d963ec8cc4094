"""Operations that only move elements, or change their type."""

from collections.abc import Sequence

import numpy as np

from ...device.array import Array
from ...device.functions import primitives
from ...device.kernel.launch import PAIR
from ...device.lower.layout import fitted
from . import views
from .rows import Kind, Option, array, has_floats, places_along, real, row


@row("clone _to_copy", Kind.COPY)
def clone(x: Array, **options: Option) -> Array:
    """No row writes to an operand, so it need not be copied."""
    return x


@row("copy", Kind.COPY)
def copy(x: Array, source: Array, non_blocking: bool = False) -> Array:
    return primitives.viewed(source, fitted(source.layout, x.shape))


@row("full_like fill.Scalar", Kind.COPY)
def full_like(x: Array, value: float, **options: Option) -> Array:
    return views.full(x.shape, value)


@row("new_empty_strided", Kind.COPY)
def new_empty(x: Array, size: Sequence[int], strides: Sequence[int], **options: Option) -> Array:
    return views.empty(size)


@row("cat", Kind.COPY)
def concatenate(parts: Sequence[Array], dim: int = 0) -> Array:
    """An empty vector may stand beside any shape."""
    parts = [real(x) for x in parts] if has_floats(*parts) else parts
    others = [x for x in parts if x.shape != (0,)]
    if not others:
        return parts[0]
    return primitives.on_arrays(np.concatenate)(others, dim)


@row("flip", Kind.COPY)
def flip(x: Array, dims: Sequence[int]) -> Array:
    for dim in dims if x.ndim else ():
        x = views.sliced(x, dim, step=-1)
    return x


@row("repeat", Kind.COPY)
def repeat(x: Array, repeats: Sequence[int]) -> Array:
    pairs = [*zip(repeats, (1,) * (len(repeats) - x.ndim) + x.shape, strict=True)]
    apart = x.reshape([n for _, length in pairs for n in (1, length)])
    tiles = views.expand(apart, [n for pair in pairs for n in pair])
    return tiles.reshape([count * length for count, length in pairs])


@row("constant_pad_nd", Kind.COPY)
def pad(x: Array, widths: Sequence[int], value: float = 0) -> Array:
    """The widths are for the last axis first. A negative one cuts."""
    shape, inside = list(x.shape), [slice(None)] * x.ndim
    for axis, before, after in zip(
        range(-1, -x.ndim - 1, -1), widths[::2], widths[1::2], strict=False
    ):
        shape[axis] += before + after
        x = views.sliced(x, axis, max(-before, 0), x.shape[axis] + min(after, 0))
        inside[axis] = slice(max(before, 0), max(before, 0) + x.shape[axis])
    result = primitives.full(tuple(shape), real(value) if x.held == PAIR else array(value), x.dtype)
    result[(*inside, ...)] = x
    return result


@row("slice_scatter", Kind.COPY)
def slice_scatter(
    x: Array,
    source: Array,
    dim: int = 0,
    start: int | None = None,
    end: int | None = None,
    step: int = 1,
) -> Array:
    result = primitives.copy(x, "K")
    views.sliced(result, dim, start, end, step)[...] = source
    return result


@row("select_scatter", Kind.COPY)
def select_scatter(x: Array, source: Array, dim: int, index: int) -> Array:
    """As a choice, which unlike a write is fused."""
    chosen = places_along(x.shape, dim) == range(x.shape[dim])[index]
    return primitives.select(chosen, views.unsqueeze(primitives.as_type(source, x.dtype), dim), x)


@row("diagonal_scatter", Kind.COPY)
def diagonal_scatter(
    x: Array, source: Array, offset: int = 0, dim1: int = 0, dim2: int = 1
) -> Array:
    result = primitives.copy(x, "K")
    views.diagonal(result, offset, dim1, dim2)[...] = source
    return result
