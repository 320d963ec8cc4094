"""Arrays made of others, by writing each to its place; and so any operand as an array."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..kernel.launch import DType
from ..ops.view import HostArray, Shape, View
from ..runtime.queue import Queue
from . import elementwise, layout
from .operands import (
    WEAK,
    Operand,
    arrays_in,
    from_host,
    mapped,
    queue_of,
    require,
    require_resident,
    result_type,
    upload,
)
from .strided import COMPLEX, Strided, held_as, on_host_all


def as_array(queue: Queue, x: object, dtype: DType | None = None) -> Strided:
    """Any operand, to be read. What is not yet on the device is copied there, and cast if asked."""
    if isinstance(x, Strided):
        return x
    if type(x) in WEAK and dtype is not None and held_as(dtype) != COMPLEX:
        return elementwise.constant(queue, cast(complex, x), dtype)
    if isinstance(x, list | tuple) and arrays_in(x):
        return from_nested(queue, x, dtype)
    return from_host(queue, x, dtype)


def as_arrays(*operands: object) -> list[Strided]:
    queue = queue_of(operands)
    return [as_array(queue, x) for x in operands]


def as_operands(queue: Queue, operands: Iterable[object]) -> list[Strided]:
    """Python's numbers take the type that they would have beside the others."""
    found = [cast(complex, x) if type(x) in WEAK else as_array(queue, x) for x in operands]
    dtype = result_type(*found)
    return [as_array(queue, x, dtype) for x in found]


def to_host(x: object) -> HostArray:
    """An operand whose values decide a shape or an order."""
    return np.asarray(mapped(lambda y: elementwise.fetch(y) if isinstance(y, Strided) else y, x))


def select(condition: Operand, x: Operand, y: Operand) -> Strided:
    queue = queue_of(condition, x, y)
    a, b = as_operands(queue, [x, y])
    return elementwise.choose(as_array(queue, condition), a, b, result_type(a, b))


def concatenate(arrays: Sequence[Strided], axis: int, dtype: DType) -> Strided:
    require(arrays and arrays[0].ndim)
    queue, axis = arrays[0].queue, normalize_axis_index(axis, arrays[0].ndim)
    sides = {(x.ndim, x.shape[:axis], x.shape[axis + 1 :]) for x in arrays}
    require(len(sides) == 1)
    require_resident(dtype)
    ((_, before, after),) = sides
    shape = (*before, sum(x.shape[axis] for x in arrays), *after)
    result = elementwise.empty(queue, shape, dtype, joined_order(arrays, axis))
    strides, start = result.frame.strides, 0
    for x in arrays:
        elementwise.assign(result.view_at(View(x.shape, strides), start, Strided), x)
        start += x.shape[axis] * strides[axis]
    return result


def joined_order(arrays: Sequence[Strided], axis: int) -> Shape | None:
    if all(layout.is_contiguous(x.frame) for x in arrays):
        return None
    samples = map(layout.sample, dict.fromkeys(layout.small(x.frame) for x in arrays))
    return layout.order_in(np.concatenate([*samples] * 2, axis).strides)


def pieces_of(nested: object, index: Shape = ()) -> Iterator[tuple[Shape, object]]:
    """Each device array, and each largest piece that has none in it, with its place."""
    if isinstance(nested, list | tuple) and arrays_in(nested):
        for i, item in enumerate(nested):
            yield from pieces_of(item, (*index, i))
    else:
        yield index, nested


def from_nested(queue: Queue, nested: Sequence[object], dtype: DType | None) -> Strided:
    """np.array of lists or tuples with device arrays in them."""
    pieces = [(index, as_array(queue, x, dtype)) for index, x in pieces_of(nested)]
    arrays = [x for _, x in pieces]
    dtype = result_type(*{x.dtype for x in arrays}) if dtype is None else dtype
    queue_of(arrays)
    lengths: list[int] = []
    first: object = nested
    for _ in pieces[0][0]:
        assert isinstance(first, list | tuple)
        lengths, first = [*lengths, len(first)], first[0]
    shape = (*lengths, *arrays[0].shape)
    is_regular = sum(x.size for x in arrays) == math.prod(shape) and all(
        x.shape == shape[len(index) :] and all(map(int.__lt__, index, shape)) for index, x in pieces
    )
    if not is_regular:
        raise ValueError("setting an array element with a sequence: the shape is inhomogeneous")
    is_real = held_as(dtype) != COMPLEX and not any(x.imag_cell for x in arrays)
    if is_real and (found := on_host_all(arrays)):
        joined = np.concatenate(found, None, dtype=held_as(dtype), casting="unsafe")
        return upload(queue, joined.reshape(shape), dtype, copy=False)
    result = elementwise.empty(queue, shape, dtype)
    strides = result.frame.strides
    for index, x in pieces:
        start = sum(map(int.__mul__, index, strides))
        elementwise.assign(result.view_at(View(x.shape, strides[len(index) :]), start, Strided), x)
    return result
