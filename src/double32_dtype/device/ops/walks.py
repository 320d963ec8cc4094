"""The loop in which one thread takes many terms of a row, one after another.

A GPU takes hundreds of cycles to answer a load, and a serial sum has few threads to fill that time.
So the loop loads the next batch of terms before it starts on the batch that it already has.
"""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from ..kernel.language import Value
from ..kernel.launch import KernelBuilder, Target
from .formula import Read, Rows
from .op import ARITHMETIC

LEAST_TERMS = 32  # a thread with fewer terms does not load ahead
MOST_LOADS = 16  # in a batch
# The most cost of a batch. That much work already takes as long as a load.
MOST_COST = 48 * ARITHMETIC
# For terms this cheap, a shader would spend much of its time on moving the batch along.
MOST_WRITTEN_OUT = ARITHMETIC


@dataclass(frozen=True)
class Walk:
    """The `count` places first, first + step, and so on, in row `number`."""

    number: Value
    first: Value
    count: Value
    step: Value | int = 1


def batch_length(target: Target, rows: Rows, loads: int, terms: int) -> int:
    """Returns how many terms to load ahead, which may be none. A CPU does that by itself."""
    if target.interleaves or terms < LEAST_TERMS or not 0 < loads <= MOST_LOADS // 2:
        return 0
    # A loop that is not unrolled must move the whole batch along at each term.
    most_loads = MOST_LOADS if target.dialect.unroll else MOST_LOADS // 2
    return max(1, min(most_loads // loads, MOST_COST // (rows.cost + ARITHMETIC)))


def is_read_in_twos(target: Target, rows: Rows, walk: Walk, read: Read) -> bool:
    """Whether a load should take two terms.

    If a thread's terms are adjacent, no two threads share a cache line. The number of loads then
    limits a shader's speed.
    """
    is_adjacent = walk.step == 1 and rows.inner.strides[read.view.strides] == (1,)
    is_sole_use = [x.slot for x in rows.formula.loads].count(read.slot) == 1
    is_allowed = is_sole_use and read.slot.dtype.itemsize == 8 and read.slot.size < target.piece
    return target.has_doubt and is_adjacent and is_allowed


@contextlib.contextmanager
def each_term(
    k: KernelBuilder, rows: Rows, walk: Walk, most_terms: int
) -> Iterator[tuple[Value, list[Value]]]:
    """A loop over a walk, which yields the term's number in the walk and the formula's results.

    Requires: the walk's count is from 1 to `most_terms`.
    """
    formula, addresses = rows.formula, rows.addresses(k, walk.number)
    loads = [read for read in formula.loads if not read.is_address]
    moving = [read for read in loads if any(rows.inner.strides[read.view.strides])]
    ahead = batch_length(k.target, rows, len(moving), most_terms)

    def place(turn: Value) -> Value:
        return k.let(walk.first + turn * walk.step)

    def load(reads: list[Read], at: Value) -> dict[Read, Value]:
        address = addresses(at)
        return {read: k.load(read.slot, address(read)) for read in reads}

    fixed = load([read for read in loads if read not in moving], walk.first)
    if not ahead:
        with k.range(0, walk.count) as turn:
            yield turn, formula.values(k, addresses(place(turn)), fixed)
        return

    def room(read: Read) -> Value:
        return k.holder(k.from_outside(k.constant(0, read.slot.dtype)))

    in_twos = [x for x in moving if ahead > 2 and is_read_in_twos(k.target, rows, walk, x)]
    coming = {read: [room(read) for _ in range(ahead)] for read in moving}
    with k.range(-ahead, walk.count, ahead) as start:  # the first turn only loads
        batch = {read: [k.holder(x) for x in held] for read, held in coming.items()}
        with k.when(start + ahead < walk.count):
            for read in in_twos:
                first = k.let(addresses(place(start + ahead))(read))
                values = k.load_adjacent(read.slot, first, ahead)
                for holder, value in zip(coming[read], values, strict=True):
                    k.assign(holder, value)
            for i in range(ahead):
                at = place(k.least(start + (ahead + i), walk.count - 1))
                for read, value in load([x for x in moving if x not in in_twos], at).items():
                    k.assign(coming[read][i], value)
        is_written_out = not k.target.dialect.unroll and rows.cost <= MOST_WRITTEN_OUT
        loop = k.written_out(ahead) if is_written_out else k.range(0, ahead, unrolled=ahead)
        with k.when(start.differs(-ahead)), loop as within:
            loaded = {read: k.holder(held[0]) for read, held in batch.items()}
            for held in batch.values():
                for earlier, later in itertools.pairwise(held):
                    k.assign(earlier, later)
            turn = k.let(start + within)
            with k.when(turn < walk.count):
                yield turn, formula.values(k, addresses(place(turn)), fixed | loaded)
