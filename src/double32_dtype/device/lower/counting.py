"""Counting and compaction. A count decides a shape, so it is all that the host fetches."""

import functools

import numpy as np

from ..kernel.launch import BOOL, INT, LONG, DType, check_size
from ..ops.counting import Count, Offsets
from ..ops.op import Step
from ..ops.scatters import Put
from ..ops.view import View, dense
from . import elementwise, layout
from .operands import is_resident, is_small, require, upload
from .recipes import memoized
from .strided import Strided

LEAST_TILE_BITS = 8
KEYS_PER_COUNTER_BITS = 4  # a tile has at least 2^4 keys for each bin


@memoized
def offsets(terms: Strided) -> Strided:
    """Returns the exclusive prefix sum of the terms in C order, and then their total, in int32."""
    step = Step(Offsets(), (terms.size + 1,), INT, (terms.frame,))
    return Strided(elementwise.record(step, [terms]), dense(step.shape), INT)


def total_of(sums: Strided) -> int:
    """Fetches the total at the end of the result of `offsets`, which takes a wait."""
    return int(sums.queue.read(sums.cell, sums.size - 1, sums.size)[0])


def tile_bits(bins: int) -> int:
    return min(30, max(LEAST_TILE_BITS, (bins - 1).bit_length() + KEYS_PER_COUNTER_BITS))


def counts_by_tile(keys: Strided, bins: int) -> Strided:
    """Counts the keys of each tile, in an array of shape (bins, tiles).

    Requires: the keys are a whole flat int32 array, and all are in range.
    """
    op = Count(tile_bits(bins))
    step = Step(op, (bins, op.tiles(keys.size)), INT, (keys.frame,))
    check_size(step.size)
    return Strided(elementwise.record(step, [keys]), dense(step.shape), INT)


@functools.lru_cache(1024)
def put_step(
    stride: int, held: DType, size: int, window: View, places: View, values: View, where: View
) -> Step:
    leading = len(places.shape)
    ones = (1,) * (len(values.shape) - leading)
    places, where = (View(x.shape + ones, x.strides + ones, x.offset) for x in (places, where))
    # Neighbouring threads should write neighbouring elements.
    order = layout.order_in([*[stride] * leading, *window.strides[leading:]])
    frames = [x.broadcast(values.shape).permuted(order) for x in (window, places, values, where)]
    return Step(Put(stride), (size,), held, tuple(frames))


def put(window: Strided, stride: int, places: Strided, values: Strided, where: Strided) -> None:
    """Records a Put. `places` and `where` have only the leading axes of `window` and `values`."""
    operands = [window, elementwise.as_type(places, INT), values, where]
    step = put_step(stride, window.held, window.cell.node.size, *[x.frame for x in operands])
    elementwise.record(step, operands, window.cell)


@memoized
def compacted(x: Strided, mask: Strided, places: Strided, count: int) -> Strided:
    """x[mask], in C order, given the mask's offsets."""
    result = elementwise.empty(x.queue, (count, *x.shape[mask.ndim :]), x.dtype)
    if result.size:
        strides = result.frame.strides
        window = result.viewed(View(x.shape, (0,) * mask.ndim + strides[1:]))
        put(window, result.size // count, places.viewed(dense(mask.shape)), x, mask)
    return result


def nonzero(x: Strided) -> tuple[Strided, ...]:
    require(x.ndim)
    mask = elementwise.as_type(x, BOOL) if is_resident(x.dtype) else x
    # Each of these is worked out on the host.
    if is_small(mask) or not mask.size or mask.held != BOOL:
        return tuple(upload(x.queue, y, copy=False) for y in elementwise.fetch_held(mask).nonzero())
    count, found = total_of(places := offsets(mask)), []
    for strides in np.eye(x.ndim, dtype=int).tolist():
        index = elementwise.addresses(x.queue, View(x.shape, tuple(strides)))
        found.append(compacted(elementwise.as_type(index, LONG), mask, places, count))
    return tuple(found)
