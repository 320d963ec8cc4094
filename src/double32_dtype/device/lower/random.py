"""The draws of NumPy's default generator that have a kernel."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
from numpy.typing import DTypeLike

from ..kernel.launch import LONG, PAIR, check_size
from ..ops import random, scale
from ..ops.op import Step
from ..ops.view import Shape, View, dense
from ..runtime.queue import Cell, Queue
from . import elementwise, layout
from .operands import require, with_scale
from .strided import FLOAT64, Strided, labelled

LEAST_BLOCKS = 256  # in a table, so that every draw of up to a million numbers shares one
WHOLE = int, np.integer
REAL = *WHOLE, float, np.float32


@functools.lru_cache(8)
def jump_table(queue: Queue, blocks: int) -> Cell:
    return queue.constant(random.jump_table(blocks))


def table_for(queue: Queue, words: int) -> Cell:
    return jump_table(queue, max(LEAST_BLOCKS, 1 << ((words - 1) // random.BLOCK).bit_length()))


@functools.lru_cache(1024)
def draw_step(op: random.Random, size: int, numbers: int) -> Step:
    repeated, counting = View((size,), (0,), 0), dense((size,))
    return Step(op, (size,), PAIR, (repeated, counting, *[repeated] * numbers))


@functools.lru_cache(256)
def words_of(bounds: random.Bounds) -> list[int]:
    return random.halves(bounds).tolist()  # type: ignore[no-any-return]


def checked_shape(queue: Queue, size: object) -> Shape:
    """Returns the shape of a draw. Raises NoKernel if it is small, or if NumPy might refuse it."""
    require(size is not None and (type(size) is not int or size > queue.small))  # the quick answer
    lengths = cast(Sequence[int], size if isinstance(size, tuple | list) else [size])
    require(
        lengths and all(type(n) is not bool and isinstance(n, WHOLE) and n > 0 for n in lengths)
    )
    shape = tuple(map(int, lengths))
    require(math.prod(shape) > queue.small)
    return shape


def record(
    queue: Queue, bits: np.random.PCG64, op: random.Random, shape: Shape, words: Sequence[int] = ()
) -> Strided:
    """Records a draw, and advances the generator to where NumPy's own draw would have left it."""
    check_size(size := math.prod(shape))
    table = table_for(queue, size)
    with bits.lock:
        before = bits.state
        bits.advance(size)
        # `advance` drops a buffered 32-bit half, which NumPy's draw would keep.
        if before["uinteger"] or before["has_uint32"]:
            bits.state = {**before, "state": bits.state["state"]}
    state, increment = before["state"]["state"], before["state"]["inc"]
    start = random.halves([state, random.first_difference(state, increment)])
    numbers = [queue.constant(x) for x in start.reshape(4, 1)]
    numbers += [elementwise.constant(queue, word, LONG).cell for word in words]
    operands = [table, elementwise.placeholder(queue).cell, *numbers]
    cell = queue.record(draw_step(op, size, len(numbers)), operands)
    return Strided(cell, dense(shape), FLOAT64)


def delivered(
    queue: Queue, draw: Callable[[Shape], Strided], size: object, dtype: DTypeLike, out: object
) -> Strided:
    """Makes a draw for one of the methods that take `size`, `dtype` and `out`."""
    require(dtype in (np.float64, float, PAIR.type))
    if out is None:
        return labelled(draw(checked_shape(queue, size)), np.dtype(dtype))
    require(isinstance(out, Strided) and out.held == PAIR and out.writeable)
    assert isinstance(out, Strided)
    shape = checked_shape(queue, out.shape if size is None else size)
    require(shape == out.shape and layout.is_contiguous(out.frame))
    elementwise.assign(out, draw(shape))
    return out


def fractions(
    queue: Queue,
    bits: np.random.PCG64,
    size: object = None,
    dtype: DTypeLike = np.float64,
    out: object = None,
) -> Strided:
    draw = functools.partial(record, queue, bits, random.Random())
    return delivered(queue, draw, size, dtype, out)


def uniform(
    queue: Queue,
    bits: np.random.PCG64,
    low: float = 0.0,
    high: float = 1.0,
    size: object = None,
) -> Strided:
    shape = checked_shape(queue, size)
    require(isinstance(low, REAL) and isinstance(high, REAL))
    if (low, high) == (0, 1):
        return record(queue, bits, random.Random(), shape)
    require(bounds := random.bounds_of(float(low), float(high)))
    drawn = record(queue, bits, random.Uniform(random.numpy_fuses()), shape, words_of(bounds))
    ends = [scale.of_number(float(end)) for end in (low, high)]
    return with_scale(drawn, scale.hull(ends).unless_ordinary())


DRAWS: dict[object, Callable[..., Strided]] = {
    np.random.Generator.random: fractions,
    np.random.Generator.uniform: uniform,
}
