"""The integer scan, and the operations that count with atomics.

Integer results do not depend on the order in which threads run. Every operand is stored, so these
kernels meet no float and are never in doubt. A key is the number of a bin, in a flat int32 array
that is used whole.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..kernel.language import Type, Value
from ..kernel.launch import BOOL, INT, LONG, KernelBuilder, Slot
from .formula import Job, Rows, Stored
from .op import ARITHMETIC, MOVE, Pass, Renumber, Step
from .pointwise import cast
from .view import HostArray

BLOCK_BITS = 7  # a thread of the scan takes 2^7 terms
# In a shader, a thread takes only 2^3 terms of a long level, so that threads share cache lines.
SHORT_BLOCK_BITS, LEAST_LONG_LEVEL = 3, 2**18
LONGEST_COUNTED_RUN = 512  # beyond which the merge sort is quicker than CountingSort


def each(job: Job, count: int, body: Callable[[KernelBuilder], Value | None]) -> Pass:
    """Builds a cheap pass of `count` threads, each of which runs `body`."""
    k = KernelBuilder(job.target)
    body(k)
    return Pass(k.finish(), count, 1, ARITHMETIC)


def clear(job: Job, slot: Slot) -> Pass:
    return each(job, slot.size, lambda k: k.store(slot, k.thread, k.constant(0, INT)))


@dataclass(frozen=True)
class Offsets(Stored):
    """The exclusive prefix sum of the terms in C order, followed by their total, in int32.

    Each pass scans blocks of one level, whose totals are the terms of the next level. The last pass
    adds up, for each place, what precedes it in its block on every level.
    """

    @property
    def address_operands(self) -> int:
        return 1

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        result = np.zeros(step.size, INT)
        step.views[0].of(operands[0]).cumsum(dtype=INT, out=result[1:])
        return result

    def passes(self, job: Job) -> list[Pass]:
        sizes, bits = [job.output.size], []
        while sizes[-1] > 1:
            is_long = job.target.has_doubt and sizes[-1] >= LEAST_LONG_LEVEL
            bits.append(SHORT_BLOCK_BITS if is_long else BLOCK_BITS)
            sizes.append(((sizes[-1] - 1) >> bits[-1]) + 1)
        levels = job.scratch(INT, sum(sizes))  # all the levels, end to end
        scans = [
            self.scan_blocks(job, levels, sum(sizes[:i]), sizes[i], bits[i])
            for i in range(len(sizes) - 1)
        ]

        def add_levels(k: KernelBuilder) -> None:
            total, start, place = k.variable(0), k.variable(0), k.variable(k.thread)
            last = k.variable(k.parameter(sizes[0] - 1))
            long_levels = k.parameter(bits.count(SHORT_BLOCK_BITS))
            with k.range(0, k.parameter(len(scans))) as level:
                shift = k.select(level < long_levels, SHORT_BLOCK_BITS, BLOCK_BITS)
                k.assign(total, total + k.load(levels, start + place))
                k.assign(start, start + last + 1)
                k.assign(place, place >> shift)
                k.assign(last, last >> shift)
            k.store(job.output, k.thread, total)

        return [*scans, each(job, job.output.size, add_levels)]

    def scan_blocks(self, job: Job, levels: Slot, start: int, size: int, bits: int) -> Pass:
        k, rows = KernelBuilder(job.target), Rows(job.formula)
        level, count = k.parameter(start), k.parameter(size)
        first, total = k.let(k.thread << bits), k.variable(0)
        with k.range(first, k.least(first + 2**bits, count)) as i:
            if start:
                term = k.load(levels, level + i)
            else:  # the first level has one place more than the operand
                (address,) = rows.element(k, k.least(i, count - 2))
                term = cast(k, k.load(job.formula.results[0].slot, address), INT)
                term = k.select(i < count - 1, term, 0)
            k.store(levels, level + i, total)
            k.assign(total, total + term)
        k.store(levels, level + count + k.thread, total)
        return Pass(k.finish(), ((size - 1) >> bits) + 1, min(size, 2**bits), 2 * MOVE)


@dataclass(frozen=True)
class OverTiles(Stored):
    """An operation with a counter for each bin in each tile of 2^tile_bits adjacent keys.

    A bin's counters are adjacent. Tiles keep the threads from queueing at the counters of a few
    bins. They also cut a large bin into short runs, which are already in the right order.
    """

    tile_bits: int

    def tiles(self, count: int) -> int:
        return ((count - 1) >> self.tile_bits) + 1

    def counter(self, k: KernelBuilder, keys: Slot) -> Value:
        """The counter of this thread's key."""
        first = k.load(keys, k.thread) * k.parameter(self.tiles(keys.size))
        return k.let(first + (k.thread >> k.parameter(self.tile_bits)))


@dataclass(frozen=True)
class Count(OverTiles):
    """np.bincount of each tile of the keys, in int32. The result's shape is (bins, tiles)."""

    @property
    def address_operands(self) -> int:
        return 1

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        counters, tiles = operands[0].astype(np.intp), step.shape[1]
        if tiles > 1:
            counters = counters * tiles + (np.arange(counters.size) >> self.tile_bits)
        return np.bincount(counters, minlength=step.size).astype(INT)

    def passes(self, job: Job) -> list[Pass]:
        keys = job.formula.results[0].slot
        return [
            clear(job, job.output),
            each(job, keys.size, lambda k: k.atomic("add", job.output, self.counter(k, keys), 1)),
        ]


@dataclass(frozen=True)
class CountingSort(OverTiles):
    """The stable np.argsort of the keys, in int32. The second operand is their counts' Offsets.

    Atomics hand out the slots of each counter's run in any order. Then each slot's thread finds its
    true rank by reading the whole run. Requires: no count is over LONGEST_COUNTED_RUN.
    """

    @property
    def address_operands(self) -> int:
        return 2

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        return operands[0].argsort(stable=True).astype(INT)

    def passes(self, job: Job) -> list[Pass]:
        keys, offsets = (read.slot for read in job.formula.results)
        free, slots = job.scratch(INT, offsets.size - 1), job.scratch(LONG, keys.size)

        def take_a_slot(k: KernelBuilder) -> None:
            counter = self.counter(k, keys)
            slot = k.atomic("add", free, counter, 1)
            k.store(slots, slot, k.call("d32l_words", Type.LONG, k.thread, counter))

        def put_in_order(k: KernelBuilder) -> None:
            own = k.load(slots, k.thread)
            place, counter = own.field("low", Type.INT), own.field("high", Type.INT)
            start = k.load(offsets, counter)
            rank = k.variable(start)
            with k.range(start, k.load(offsets, counter + 1)) as i:
                is_earlier = k.load(slots, i).field("low", Type.INT) < place
                k.assign(rank, rank + k.select(is_earlier, 1, 0))
            k.store(job.output, rank, place)

        usual_run = -(-keys.size // free.size)
        return [
            each(job, free.size, lambda k: k.store(free, k.thread, k.load(offsets, k.thread))),
            each(job, keys.size, take_a_slot),
            each(job, keys.size, put_in_order)._replace(terms=usual_run),
        ]


@dataclass(frozen=True)
class IsLast(Stored):
    """For each key, whether no later key equals it.

    The work does not grow with the number of bins.
    """

    bins: int

    def with_lengths(self, new: Renumber) -> Self:
        return replace(self, bins=new(self.bins))

    @property
    def address_operands(self) -> int:
        return 1

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        keys, places = operands[0].astype(np.intp), np.arange(step.size, dtype=np.int32)
        last = np.empty(self.bins, INT)
        last[keys] = places
        return np.equal(last[keys], places, dtype=BOOL)

    def passes(self, job: Job) -> list[Pass]:
        keys, last = job.formula.results[0].slot, job.scratch(INT, self.bins)

        def claim(operation: str) -> Callable[[KernelBuilder], Value]:
            return lambda k: k.atomic(operation, last, k.load(keys, k.thread), k.thread)

        def compare(k: KernelBuilder) -> None:
            k.store(job.output, k.thread, k.load(last, k.load(keys, k.thread)).equals(k.thread))

        # The exchange replaces whatever the scratch array held with the place of one of the keys.
        return [each(job, keys.size, body) for body in (claim("exchange"), claim("max"), compare)]
