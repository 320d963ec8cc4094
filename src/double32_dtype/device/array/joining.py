"""Arrays made of others, by writing each to its place."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..kernel.launch import PAIR, DType
from ..ops.view import Shape
from ..runtime.queue import Queue
from . import elementwise, layout, views
from .array import Array
from .complex import COMPLEX, Complex
from .operands import (
    arrays_in,
    as_array,
    common_type,
    mapped,
    on_device,
    queue_of,
    require,
    require_resident,
)


def concatenate(
    given: Sequence[object],
    axis: int | None = 0,
    out: object = None,
    *,
    dtype: DTypeLike | None = None,
    casting: elementwise.Casting = "same_kind",
) -> Array:
    queue = queue_of([given, out])
    arrays = [as_array(queue, x) for x in given]
    require(arrays and (out is None or dtype is None))
    if axis is None:
        arrays, axis = [views.ravel(x) for x in arrays], 0
    require(arrays[0].ndim)
    axis = normalize_axis_index(axis, arrays[0].ndim)
    sides = {(x.ndim, x.shape[:axis], x.shape[axis + 1 :]) for x in arrays}
    require(len(sides) == 1)
    ((_, before, after),) = sides
    shape = (*before, sum(x.shape[axis] for x in arrays), *after)

    needed = out.dtype if isinstance(out, Array) else on_device(dtype or common_type(arrays))
    require_resident(needed, *(x.dtype for x in arrays))
    require(all(np.can_cast(x.dtype, needed, casting) for x in arrays))
    require(out is None or (isinstance(out, Array) and out.shape == shape))
    result, start = elementwise.empty(queue, shape, needed, joined_order(arrays, axis)), 0
    for x in arrays:
        result[(slice(None),) * axis + (slice(start, start := start + x.shape[axis]),)] = x
    if isinstance(out, Array):
        elementwise.assign(out, result)
        return out
    return result


def joined_order(arrays: list[Array], axis: int) -> Shape | None:
    if all(layout.is_contiguous(x.layout) for x in arrays):
        return None
    samples = map(layout.sample, dict.fromkeys(layout.small(x.layout) for x in arrays))
    joined = np.concatenate([*samples] * 2, axis)
    return layout.order_in(joined.strides)


def pieces_of(nested: object, index: Shape = ()) -> Iterator[tuple[Shape, object]]:
    """Each device array, and each largest piece that has none in it, with its place."""
    if isinstance(nested, list | tuple) and arrays_in(nested):
        for i, item in enumerate(nested):
            yield from pieces_of(item, (*index, i))
    else:
        yield index, nested


def one_part(queue: Queue, nested: Sequence[object], part: int) -> list[object]:
    """The same lists, with the real or the imaginary part of each item."""
    return [
        one_part(queue, x, part)
        if isinstance(x, list | tuple) and arrays_in(x)
        else elementwise.as_type(as_array(queue, x, COMPLEX), COMPLEX).parts[part]
        for x in nested
    ]


def from_nested(queue: Queue, nested: Sequence[object], dtype: DType | None) -> Array:
    """np.array of lists or tuples with device arrays in them."""
    if dtype is None:
        dtype = common_type([as_array(queue, x) for _, x in pieces_of(nested)])
    if dtype == COMPLEX:
        return Complex(*(from_nested(queue, one_part(queue, nested, i), PAIR) for i in (0, 1)))
    if all(x.cell.node.host is not None and x.dtype != COMPLEX for x in arrays_in(nested)):
        fetched = mapped(lambda x: x.on_host() if isinstance(x, Array) else x, nested)
        return as_array(queue, fetched, dtype)
    pieces = [(index, as_array(queue, x, dtype)) for index, x in pieces_of(nested)]
    queue_of([x for _, x in pieces])
    lengths: list[int] = []
    first: object = nested
    for _ in pieces[0][0]:
        assert isinstance(first, list | tuple)
        lengths, first = [*lengths, len(first)], first[0]
    shape = (*lengths, *pieces[0][1].shape)
    is_regular = sum(x.size for _, x in pieces) == np.prod(shape) and all(
        x.shape == shape[len(index) :] and all(map(int.__lt__, index, shape)) for index, x in pieces
    )
    if not is_regular:
        raise ValueError("setting an array element with a sequence: the shape is inhomogeneous")
    result = elementwise.empty(queue, shape, dtype)
    for index, x in pieces:
        result[index] = x
    return result
