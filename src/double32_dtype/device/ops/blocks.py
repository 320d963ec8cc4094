"""Long sums and scans in the parallel order of docs/order.md.

Blocks of 256 terms are taken in turn, all at once, and then the blocks' totals in the same way.
"""

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..kernel.language import Value
from ..kernel.launch import PAIR, KernelBuilder, Slot
from .formula import Formula, Job, Read, Rows
from .op import Host, Pass, Step
from .reductions import Blocks, InTurn, Scan, parts
from .sums import Index
from .view import HostArray, Places, View

LONGEST_IN_TURN = 512  # a sum or scan of up to this many terms keeps NumPy's order
BLOCK = 256
LEAST_TRANSPOSED = 32  # blocks


def in_blocks(x: HostArray, length: int) -> HostArray:
    """Returns a view in which the first axis is cut into blocks. Requires: they are all full."""
    return x.reshape(len(x) // length, length, *x.shape[1:])


@dataclass(frozen=True)
class BlockSum(InTurn):
    """A sum of pairs over outer axes. Requires: it has at least two results."""

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        # NumPy adds in turn only along an axis that is not the innermost, hence the layout.
        x = step.views[0].of(operands[0]).transpose(self.reduced + self.kept)
        terms = np.ascontiguousarray(x, PAIR).reshape(-1, step.size)
        while len(terms) > BLOCK:
            full = (len(terms) - 1) // BLOCK
            totals = np.empty((full + 1, step.size), PAIR)
            np.add.reduce(in_blocks(terms[: full * BLOCK], BLOCK), 1, out=totals[:full])
            np.add.reduce(terms[full * BLOCK :], 0, out=totals[full])
            terms = totals
        result: HostArray = np.add.reduce(terms, 0)
        return result

    def passes(self, job: Job) -> list[Pass]:
        rows, passes = self.rows(job), []
        while rows.length > BLOCK:
            shape = parts(rows.length, BLOCK), rows.count
            totals = job.scratch(PAIR, math.prod(shape))
            passes += self.in_turn(job, Blocks(rows, BLOCK, totals))
            rows = Rows(Formula.of(totals, shape), [1], [0])
        return passes + self.in_turn(job, Blocks(rows, BLOCK, job.output))


@dataclass(frozen=True)
class TransposedScan(Scan):
    """The scan of each block alone, stored with a row for each place and a column for each block.

    Adjacent threads then write adjacent elements, which a shader device's cache serves faster.
    Requires: `inner` is 1.
    """

    @staticmethod
    def columns(rows: Rows) -> int:
        return rows.count * parts(rows.length, BLOCK)

    def address(self, k: KernelBuilder, rows: Rows, number: Value) -> Callable[[Value], Value]:
        columns = k.parameter(self.columns(rows))
        return lambda place: (place & BLOCK - 1) * columns + k.thread

    def addresses_on_host(self, rows: Rows, threads: Places, places: Places) -> Places:
        return places % BLOCK * self.columns(rows) + threads


def untransposed(thread: Index, count: Index, columns: Index) -> tuple[Index, ...]:
    """Returns a thread's row, its place in that row, and the address of its transposed element.

    Each 32 threads take 4 adjacent places of 8 adjacent columns, so that both their loads and their
    stores fill whole parts of cache lines.
    """
    within: Index = (thread & 3) + (thread // 32 & BLOCK // 4 - 1) * 4
    column: Index = (thread // 4 & 7) + thread // (8 * BLOCK) * 8
    block: Index = column // count
    return column - block * count, block * BLOCK + within, within * columns + column


@dataclass(frozen=True)
class BlockScan(Scan):
    """A cumsum of pairs, or a scan whose order does not matter.

    The first level is the scan of each block alone. Each further level scans, in the same way, the
    totals of those blocks below it that have a successor. The last pass adds to each element what
    comes before its block on each level, from the lowest level up.
    """

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        if self.ufunc is not np.add or self.dtype != PAIR:
            return super().run_on_host(step, operands)
        result, axis = np.empty(step.size, PAIR), self.reduced[0]
        x = step.views[0].of(operands[0])
        add_up(x.swapaxes(0, axis), result.reshape(step.shape).swapaxes(0, axis))
        return result

    def passes(self, job: Job) -> list[Pass]:
        rows = self.rows(job)
        first, columns = job.output, TransposedScan.columns(rows)
        scan: Scan = self
        fits = LEAST_TRANSPOSED <= columns <= job.target.piece // BLOCK
        if job.target.has_doubt and self.inner == 1 and fits:
            scan = TransposedScan(self.ufunc, self.dtype, self.kept, self.reduced, self.inner)
            first = job.scratch(self.dtype, BLOCK * columns)
        passes = scan.in_turn(job, Blocks(rows, BLOCK, first))
        levels, length = [first], rows.length
        count = (length - 1) // BLOCK
        while count:
            shape = rows.count // self.inner, count, self.inner
            strides = length * self.inner, BLOCK * self.inner, 1
            totals = View(shape, strides, (BLOCK - 1) * self.inner)
            if scan is not self and len(levels) == 1:
                totals = View(shape, (1, rows.count, 1), (BLOCK - 1) * columns)
            formula = Formula(totals.shape, [Read(levels[-1], totals)], {})
            levels.append(job.scratch(self.dtype, totals.size))
            passes += self.in_turn(job, Blocks(Rows(formula, [0, 2], [1]), BLOCK, levels[-1]))
            length, count = count, count // BLOCK
        return [*passes, self.add_levels(job, rows, first, levels[1:])]

    def add_levels(self, job: Job, rows: Rows, first: Slot, levels: list[Slot]) -> Pass:
        k, is_transposed = KernelBuilder(job.target), first is not job.output
        inner, length = k.parameter(self.inner), k.parameter(rows.length)
        count, columns = job.output.size, TransposedScan.columns(rows)
        with contextlib.ExitStack() as branch:
            if is_transposed:
                count, sizes = (
                    parts(columns, 8) * 8 * BLOCK,
                    map(k.parameter, (rows.count, columns)),
                )
                outer, block, source = map(k.let, untransposed(k.thread, *sizes))
                element = line = k.let(outer * length + block)
                branch.enter_context(k.when(block < length))
            else:
                element = source = k.thread
                line = k.let(k.thread // inner)
                outer = k.let(line // length)
                block = k.let(line - outer * length)
            total = k.variable(k.load(first, source))
            for level in levels:
                block = k.let(block // BLOCK)
                with k.when((block & BLOCK - 1).differs(0)):
                    line_before = outer * k.parameter(level.size // rows.count) + block - 1
                    before = k.load(level, element + (line_before - line) * inner)
                    k.assign(total, self.join.value(k, job.errors, before, total))
            with k.unless_in_doubt():
                k.store(job.output, element, total)

        def redo(host: Host, threads: Places) -> None:
            elements = sources = threads
            if is_transposed:
                outers, places, sources = untransposed(
                    threads, *map(np.array, (rows.count, columns))
                )
                elements = outers * rows.length + places
            lines = elements // self.inner
            outers, blocks = np.divmod(lines, rows.length)
            totals = host.take(first, sources)
            for level in levels:
                blocks = blocks // BLOCK
                lines_before = outers * (level.size // rows.count) + blocks - 1
                addresses = elements + (lines_before - lines) * self.inner
                if len(chosen := np.flatnonzero(blocks % BLOCK)):
                    before = host.take(level, addresses[chosen])
                    with host.as_recorded(self.name, job.errors):
                        totals[chosen] = self.ufunc(before, totals[chosen])
            host.put(job.output, elements, totals)

        return Pass(k.finish(), count, 1, len(levels) * (1 + self.join.cost), redo)


def add_up(x: HostArray, out: HostArray) -> None:
    """The cumsum along the first axis."""
    if len(x) <= BLOCK:
        np.add.accumulate(x, 0, PAIR, out)
        return
    span = BLOCK
    while span * BLOCK < len(x):
        span *= BLOCK
    last = (len(x) - 1) // span * span  # where the last span starts
    add_up(*(in_blocks(y[:last], span).swapaxes(0, 1) for y in (x, out)))
    add_up(x[last:], out[last:])
    before = np.add.accumulate(out[span - 1 : last : span])
    middle, tail = in_blocks(out[span:last], span), out[last:]
    np.add(before[:-1, None], middle, middle)
    np.add(before[-1], tail, tail)
