"""Normal numbers from NumPy's default generator. ops/normal.py describes how they are drawn."""

import functools
import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import DTypeLike

from ..kernel.launch import INT, LONG, MOST_ELEMENTS, PAIR, DType
from ..ops.normal import CHUNK, SUMMARY, Normal, Survey, layer_table, seed_of, wedge_table
from ..ops.op import Op, Step
from ..ops.random import first_difference, generator_at, numpy_fuses
from ..ops.scale import of_number
from ..ops.view import HostArray, Shape, View, dense
from ..ops.ziggurat import Ziggurat, numpy_ziggurat
from ..runtime.queue import Cell, Queue
from .counting import offsets
from .operands import is_out_of_range, require, with_scale
from .random import REAL, checked_shape, delivered, table_for
from .strided import FLOAT64, Strided

LEAST_SIZE = 2**17  # for fewer numbers, the host's millisecond is cheaper than a wait can be
# Within these, a result is seldom too small for the kernel, and is never too large.
LEAST_SCALE, LARGEST = 2.0**-40, 2.0**64

# These follow from the areas of the ziggurat's parts. They decide only how much room we leave.
WORDS_PER_NUMBER, WORDS_VARIANCE, TAILS_PER_NUMBER = 1.02203483, 0.0362, 2.5803e-4
DEVIATIONS = 5  # the room that we leave, in standard deviations


@functools.lru_cache(8)
def tables(queue: Queue) -> tuple[Ziggurat, Cell, Cell]:
    require(ziggurat := numpy_ziggurat())
    assert ziggurat
    return ziggurat, queue.constant(layer_table(ziggurat)), queue.constant(wedge_table(ziggurat))


def room_for(size: int) -> tuple[int, int, int]:
    """Returns how many chunks to survey, the most tails in them, and the most numbers left over."""
    spare, tails = DEVIATIONS * math.sqrt(size * WORDS_VARIANCE), size * TAILS_PER_NUMBER
    chunks = int(size * WORDS_PER_NUMBER - spare) // CHUNK
    return chunks, int(tails + DEVIATIONS * (math.sqrt(tails) + 1)), int(2 * spare) + CHUNK


def record(op: Op, size: int, dtype: DType, words: int, operands: Sequence[Cell]) -> Cell:
    views = (View((words,), (0,), 0),) * len(operands)
    return operands[0].queue.record(Step(op, (size,), dtype, views), operands)


def tail_values(ziggurat: Ziggurat, signed_digits: HostArray) -> HostArray:
    digits = signed_digits.astype(np.int64)
    return np.copysign(ziggurat.in_tail((digits & 2**53 - 1) * 2.0**-53), digits)


def draw(
    queue: Queue, bits: np.random.PCG64, shape: Shape, moments: tuple[float, float] | None = None
) -> Strided:
    """Takes one wait. If it raises, it leaves the generator as it was."""
    size = math.prod(shape)
    require(LEAST_SIZE <= size < MOST_ELEMENTS / 1.1)
    chunks, most_tails, most_left = room_for(size)
    words = chunks * CHUNK
    require(words > queue.small)
    ziggurat, layers, wedges = tables(queue)

    before = bits.state
    state, increment = before["state"]["state"], before["state"]["inc"]
    seed = queue.constant(seed_of(state, increment, *moments or (0.0, 1.0)))
    shared, plan = [table_for(queue, words), seed, layers], Survey(chunks, most_tails)
    survey = record(plan, plan.first_chunk + chunks, LONG, words, [*shared, wedges])
    found = queue.read(survey, 0, plan.first_place)
    numbers, tails, failures, used = found[:SUMMARY].view(INT).tolist()
    require(not failures and tails <= most_tails and 0 <= size - numbers <= most_left)

    generator = generator_at(state, first_difference(state, increment), used)
    from_host = np.zeros(most_tails + most_left)  # of one length, so that the steps recur
    from_host[:tails] = tail_values(ziggurat, found[SUMMARY : SUMMARY + tails])
    generator.standard_normal(out=from_host[tails : tails + size - numbers])
    # The scan is in int32, so it takes each chunk's count and drops its mask.
    ranks = offsets(Strided(survey, View((chunks,), (1,), plan.first_chunk), LONG))
    op = Normal(chunks, most_tails, moments is None, numpy_fuses())
    operands = [*shared, survey, ranks.cell, queue.constant(from_host.view(LONG))]
    result = record(op, size, PAIR, words, operands)
    with bits.lock:
        require(bits.state == before)  # or else another thread has drawn during the wait
        bits.state = {**before, "state": generator.bit_generator.state["state"]}
    return Strided(result, dense(shape), FLOAT64)


def standard_normal(
    queue: Queue,
    bits: np.random.PCG64,
    size: object = None,
    dtype: DTypeLike = np.float64,
    out: object = None,
) -> Strided:
    return delivered(queue, functools.partial(draw, queue, bits), size, dtype, out)


def normal(
    queue: Queue,
    bits: np.random.PCG64,
    loc: float = 0.0,
    scale: float = 1.0,
    size: object = None,
) -> Strided:
    shape = checked_shape(queue, size)
    require(isinstance(loc, REAL) and isinstance(scale, REAL))
    loc, scale = float(loc), float(scale)
    require(abs(loc) < LARGEST and not is_out_of_range(loc) and LEAST_SCALE < scale < LARGEST)
    drawn = draw(queue, bits, shape, (loc, scale))
    return with_scale(drawn, of_number(abs(loc) + 4 * scale).unless_ordinary())


DRAWS: dict[object, Callable[..., Strided]] = {
    np.random.Generator.standard_normal: standard_normal,
    np.random.Generator.normal: normal,
}
