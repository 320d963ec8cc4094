"""Arrays made of others, by writing each to its place."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from ..kernel.launch import DType
from ..ops.view import Shape
from ..runtime.queue import Queue
from . import elementwise, layout, views
from .array import Array
from .operands import (
    arrays_in,
    as_array,
    common_type,
    mapped,
    on_device,
    queue_of,
    require,
    require_kernels,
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
    require_kernels(needed, *(x.dtype for x in arrays))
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


def parts_of(nested: object, index: Shape = ()) -> Iterator[tuple[Shape, object]]:
    """Each device array, and each largest part that has none in it, with its place."""
    if isinstance(nested, list | tuple) and arrays_in(nested):
        for i, item in enumerate(nested):
            yield from parts_of(item, (*index, i))
    else:
        yield index, nested


def from_nested(queue: Queue, nested: Sequence[object], dtype: DType | None) -> Array:
    """np.array of lists or tuples with device arrays in them."""
    if all(x.cell.node.host is not None for x in arrays_in(nested)):
        fetched = mapped(lambda x: x.on_host() if isinstance(x, Array) else x, nested)
        if dtype is None:  # or a Python float would make float64 of a pair
            dtype = common_type([as_array(queue, x) for _, x in parts_of(nested)])
        return as_array(queue, fetched, dtype)
    parts = [(index, as_array(queue, x, dtype)) for index, x in parts_of(nested)]
    queue_of([x for _, x in parts])
    lengths: list[int] = []
    first: object = nested
    for _ in parts[0][0]:
        assert isinstance(first, list | tuple)
        lengths, first = [*lengths, len(first)], first[0]
    shape = (*lengths, *parts[0][1].shape)
    is_regular = sum(x.size for _, x in parts) == np.prod(shape) and all(
        x.shape == shape[len(index) :] and all(map(int.__lt__, index, shape)) for index, x in parts
    )
    if not is_regular:
        raise ValueError("setting an array element with a sequence: the shape is inhomogeneous")
    result = elementwise.empty(queue, shape, dtype or common_type(x for _, x in parts))
    for index, x in parts:
        result[index] = x
    return result
