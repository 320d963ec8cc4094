"""Dot and matrix products of pairs, in the order of docs/order.md."""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ... import kernels
from ..kernel.language import Call, Do, Type, Value, as_value
from ..kernel.launch import PAIR, KernelBuilder, Slot, Target
from .faults import ErrorState
from .formula import Job, Rows, Stored
from .op import ARITHMETIC, CannotRedoInPart, Host, Pass, Pointwise, Step, filled
from .reductions import parts
from .sums import (
    GROUP,
    LEAF,
    ROW,
    SPAN,
    Index,
    NaNs,
    join_group,
    load_group,
    power_of_two_from,
    refuse_overflow,
)
from .view import HostArray, Places

SPANS_PER_THREAD = 128  # how many spans' sums one thread adds
# In tiles. A group of threads then covers a block that is nearly square.
WIDEST_STRIP = 16
# Enough to fill a large GPU. A product with fewer gives each thread less to do.
ENOUGH_THREADS = 2**16
SMALL_TILE = 2, 2
RUNS_IN_SPAN = 4 * ROW  # of a product with a thread for each run
MOST_SHORT = 16  # terms


def no_run(k: KernelBuilder) -> Value:
    zero = k.constant(0, PAIR)
    return k.call("d32_start_run", Type.RUN, zero, zero)


class Factors:
    """Factors whose products share their tests for doubt: see tiles.h."""

    def __init__(self, k: KernelBuilder, xs: Sequence[Value], ys: Sequence[Value]) -> None:
        # New names make the builder skip its own test of each factor.
        self.k, self.xs, self.ys = k, [*map(k.let, xs)], [*map(k.let, ys)]
        if k.target.has_doubt:
            self.before = k.call("d32_in_doubt", Type.BOOL)
            self.sizes = self.least_sizes(self.xs), self.least_sizes(self.ys)

    def least_sizes(self, pairs: list[Value]) -> Value:
        sizes = (self.k.call("d32_sizes_of", Type.SIZES, x) for x in pairs)
        least = functools.partial(self.k.call, "d32_least_sizes", Type.SIZES)
        return functools.reduce(least, sizes)

    def has_cross_term_under(self, limit: int) -> Value:
        return self.k.call("d32_has_cross_term_under", Type.BOOL, *self.sizes, limit)

    def raise_doubt(self, has_small_cross_terms: Value) -> None:
        arguments = self.before, *self.sizes, has_small_cross_terms
        self.k.block.append(Do(Call(Type.BOOL, "d32_doubt_runs", arguments)))


def continue_tile(k: KernelBuilder, tile: list[Value], xs: list[Value], ys: list[Value]) -> None:
    """Adds each x times each y to its run."""
    factors = Factors(k, xs, ys)
    for run, (x, y) in zip(tile, itertools.product(factors.xs, factors.ys), strict=True):
        k.assign(run, k.call("d32_continue_run", Type.RUN, run, x, y))
    if k.target.has_doubt:
        is_small = k.variable(False)
        with k.when(factors.has_cross_term_under(79)):  # or else it has no bit that could flush
            words = (run.field(name, Type.WORD) for run in tile for name in ("left", "right"))
            tests = (k.call("d32w_is_small", Type.BOOL, word) for word in words)
            k.assign(is_small, functools.reduce(operator.or_, tests))
        factors.raise_doubt(is_small)


@dataclass(frozen=True)
class ShortProduct(Pointwise):
    """A product of so few terms that each run has one. It is pointwise, so it can be fused.

    The operands are the terms of one factor, and then those of the other.
    """

    length: int

    @property
    def name(self) -> str:
        return "matmul"

    @property
    def cost(self) -> int:
        return self.length * ARITHMETIC

    @property
    def can_fault(self) -> bool:
        return True

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        terms = np.stack(np.broadcast_arrays(*operands), axis=-1)[..., None]
        product = terms[..., : self.length, :].mT @ terms[..., self.length :, :]
        return filled(out, product[..., 0, 0])

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        factors = Factors(k, operands[: self.length], operands[self.length :])
        terms = zip(factors.xs, factors.ys, strict=True)
        runs = [k.call("d32_start_run", Type.RUN, x, y) for x, y in terms]
        if k.target.has_doubt:
            factors.raise_doubt(factors.has_cross_term_under(103))
        sums = [k.call("d32_finish_run", Type.PAIR, run) for run in runs]
        while len(sums) > 1:  # an odd last sum moves up as it is, since adding zero changes no bit
            pairs = zip(sums[::2], sums[1::2], strict=False)
            joined = [k.call("d32_join_runs", Type.PAIR, x, y) for x, y in pairs]
            sums = joined + sums[2 * len(joined) :]
        total = k.call("d32_finish_leaf", Type.PAIR, sums[0])
        k.doubt_if(k.call("d32_isnonfinite", Type.BOOL, total))
        return total


@dataclass(frozen=True)
class Product(Stored):
    """A matrix product. Both views have the stack's axes, and then rows, columns and terms."""

    term_axes: int = field(default=1, kw_only=True)  # the scheduler may split the terms' axis

    @property
    def name(self) -> str:
        return "matmul"

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        a, b = (view.of(flat) for view, flat in zip(step.views, operands, strict=True))
        result = np.empty(step.size, PAIR)
        np.matmul(a[..., 0, :], b[..., 0, :, :].mT, result.reshape(step.shape), dtype=PAIR)
        return result

    def first_passes(self, job: Job, rows: Rows, sums: Slot) -> list[Pass]:
        """Builds the passes that store, for each element, the sum of each span of terms."""
        raise NotImplementedError

    @property
    def span(self) -> int:
        raise NotImplementedError

    def passes(self, job: Job) -> list[Pass]:
        axes = range(len(job.formula.shape))
        rows = Rows(job.formula, axes[: -self.term_axes], axes[-self.term_axes :])

        def room(width: int) -> Slot:
            return job.output if width == 1 else job.scratch(PAIR, rows.count * width)

        width = parts(rows.length, self.span)
        passes = self.first_passes(job, rows, sums := room(width))
        while width > 1:
            terms, width = Rows.of(sums, width), parts(width, SPANS_PER_THREAD)
            passes.append(self.add_spans(job, terms, sums := room(width)))
        return passes

    def factors(self, host: Host, rows: Rows, elements: Places, places: Places) -> list[HostArray]:
        return rows.on_host(host, elements[:, None], places)

    def redo_spans(self, host: Host, job: Job, rows: Rows, sums: Slot, addresses: Places) -> None:
        elements, spans = np.divmod(addresses, sums.size // rows.count)
        places = spans[:, None] * self.span + np.arange(min(self.span, rows.length))
        factors = self.factors(host, rows, elements, places)
        x, y = (np.where(places < rows.length, factor.astype(PAIR), 0) for factor in factors)
        if sums != job.output:
            is_finite = np.isfinite(x).all(axis=1) & np.isfinite(y).all(axis=1)
            if (is_finite & ~(np.vecdot(abs(x), abs(y)) < 2.0**126)).any():
                raise CannotRedoInPart  # a product whose steps overflow is scaled as a whole
        with host.as_recorded(self.name, job.errors):
            host.put(sums, addresses, np.vecdot(x, y))

    def add_spans(self, job: Job, rows: Rows, sums: Slot) -> Pass:
        """Adds the spans' sums pairwise, up to 128 to a thread."""
        k, width = KernelBuilder(job.target), sums.size // rows.count
        number = k.let(k.thread // (divisor := k.parameter(width)))
        first = k.let((k.thread - number * divisor) * SPANS_PER_THREAD)
        row, nans = rows.row(k, number), NaNs(k)
        count = min(SPANS_PER_THREAD, power_of_two_from(rows.length))

        def group(place: Value) -> list[Value]:
            places = [first + place * GROUP + i for i in range(GROUP)]
            terms = load_group(k, lambda i: row(i)[0], places, rows.length)
            return [join_group(k, "d32_add_dd", [nans.note(x) for x in terms])]

        groups = k.parameter(parts(count, GROUP))
        (total,) = k.by_neighbours([k.constant(0, PAIR)], "d32_add_dd", 3, group, groups)
        total = nans.settle(total)
        with k.unless_in_doubt():
            k.store(sums, k.thread, total)

        def redo(host: Host, threads: Places) -> None:
            numbers, groups = np.divmod(threads[:, None], width)
            places = groups * SPANS_PER_THREAD + np.arange(count)
            totals = terms = np.where(
                places < rows.length, rows.on_host(host, numbers, places)[0], 0
            )
            refuse_overflow(terms)
            while totals.shape[1] > 1:
                totals = kernels.add_dd(totals[:, ::2], totals[:, 1::2])
            with host.as_recorded(self.name, job.errors):
                host.put(
                    sums, threads, np.where(np.isfinite(totals[:, 0]), totals[:, 0], terms.sum(1))
                )

        return Pass(k.finish(), sums.size, count, ARITHMETIC, redo)


def strides_of_runs(target: Target, runs: Slot, sums: Slot) -> tuple[int, int]:
    """Returns the distance between the runs of a span, and that between spans.

    One thread reads each span. A GPU is quickest if adjacent threads read adjacent runs.
    """
    return (1, runs.size // sums.size) if target.interleaves else (sums.size, 1)


def address_of_run(element: Index, place: Index, spans: Index, *strides: Index) -> Index:
    span: Index = element * spans + place // RUNS_IN_SPAN
    address: Index = (place & RUNS_IN_SPAN - 1) * strides[0] + span * strides[1]
    return address


@dataclass(frozen=True)
class Dots(Product):
    """A product with a thread for each run, and then one for each span.

    Its factors may be fused.
    """

    terms_are_adjacent: bool

    @property
    def can_store_operands(self) -> bool:
        return True

    @property
    def span(self) -> int:
        return RUNS_IN_SPAN // ROW * LEAF

    def first_passes(self, job: Job, rows: Rows, sums: Slot) -> list[Pass]:
        width = parts(rows.length, LEAF) * min(ROW, power_of_two_from(rows.length))
        runs = job.scratch(PAIR, min(width, RUNS_IN_SPAN) * sums.size)
        return [self.runs(job, rows, width, runs, sums), self.leaves(job, rows, width, runs, sums)]

    def runs(self, job: Job, rows: Rows, width: int, runs: Slot, sums: Slot) -> Pass:
        """Builds the pass that computes the runs, of which each element has `width`.

        The host can redo only whole spans, and it does so when one of a span's runs is not finite.
        So a run in doubt is stored as NaN, unless the device can retry it.
        """
        k = KernelBuilder(job.target)
        sizes = sums.size // rows.count, *strides_of_runs(job.target, runs, sums)
        divisor = k.parameter(width if self.terms_are_adjacent else rows.count)
        major = k.let(k.thread // divisor)
        minor = k.let(k.thread - major * divisor)
        number, place = (major, minor) if self.terms_are_adjacent else (minor, major)
        start, row, run = k.let(place // ROW * LEAF), rows.row(k, number), k.variable(no_run(k))
        stop = k.least(start + LEAF, k.parameter(rows.length))
        with k.range(start + (place & ROW - 1), stop, ROW) as i:
            k.assign(run, k.call("d32_continue_run", Type.RUN, run, *row(i)))
        finished = k.call("d32_finish_run", Type.PAIR, run)
        address = k.let(address_of_run(number, place, *map(k.parameter, sizes)))
        with k.when(k.move("d32_isnonfinite", Type.BOOL, finished)):
            k.store(runs, address, finished)
        with k.otherwise(), k.unless_in_doubt():
            k.store(runs, address, finished)

        def redo(host: Host, threads: Places) -> None:
            major, minor = np.divmod(threads, width if self.terms_are_adjacent else rows.count)
            numbers, places = (major, minor) if self.terms_are_adjacent else (minor, major)
            addresses = address_of_run(numbers, places, *map(np.array, sizes))
            host.put(runs, addresses, np.full(len(threads), np.nan, PAIR))

        terms = parts(min(rows.length, LEAF), ROW)
        return Pass(k.finish(), rows.count * width, terms, rows.cost + 4, redo)

    def leaves(self, job: Job, rows: Rows, width: int, runs: Slot, sums: Slot) -> Pass:
        """Joins the runs of each leaf, and then the leaves of a span."""
        k = KernelBuilder(job.target)
        zero, leaves = k.constant(0, PAIR), self.span // LEAF
        number = k.let(k.thread // (spans := k.parameter(sums.size // rows.count)))
        first = k.let((k.thread - number * spans) * leaves)
        along, across = map(k.parameter, strides_of_runs(job.target, runs, sums))

        def run(place: Value) -> Value:
            return k.load(runs, (place & RUNS_IN_SPAN - 1) * along + k.thread * across)

        def leaf(place: Value) -> list[Value]:
            places = [(first + place) * ROW + i for i in range(ROW)]
            words = load_group(k, run, places, width)
            return [k.call("d32_finish_leaf", Type.PAIR, join_group(k, "d32_join_runs", words))]

        if width < ROW:
            (joined,) = k.by_neighbours(
                [zero], "d32_join_runs", 4, lambda i: [run(i)], k.parameter(width)
            )
            total = k.call("d32_finish_leaf", Type.PAIR, joined)
        else:
            count = k.parameter(min(leaves, power_of_two_from(width // ROW)))
            (total,) = k.by_neighbours([zero], "d32_add_dd", 2, leaf, count)
        k.doubt_if(k.call("d32_isnonfinite", Type.BOOL, total))
        with k.unless_in_doubt():
            k.store(sums, k.thread, total)

        def redo(host: Host, threads: Places) -> None:
            self.redo_spans(host, job, rows, sums, threads)

        return Pass(k.finish(), sums.size, min(self.span, rows.length), 1, redo)


class Tiling:
    """Which elements of a matrix product each thread computes.

    Threads go down one strip of the result after another, so that a group needs few factors. A
    tile's columns lie `across` apart, so that adjacent threads read adjacent factors.

    A matrix times its own transpose is symmetric in every bit, so half of its tiles are enough. Its
    rows are divided into the same sets as its columns. Each set of columns meets itself and the
    half of the sets that follow it, in a circle, and every element is stored on both sides.
    """

    def __init__(self, height: int, width: int, tall: int, wide: int, is_symmetric: bool) -> None:
        self.tall, self.wide, self.is_symmetric = tall, wide, is_symmetric
        self.strips = parts(parts(width, wide), WIDEST_STRIP)
        self.across = parts(parts(width, wide), self.strips)
        self.sets = self.strips * self.across
        down = self.sets // 2 + 1 if is_symmetric else parts(height, tall)
        self.tiles_in_strip = down * self.across
        # Of an even number of sets, opposite ones meet twice. Only the first time counts.
        self.pairs_of_sets = self.sets * (self.sets + 1) // 2
        if is_symmetric and self.strips == 1:
            self.tiles_in_strip = self.pairs_of_sets

    def places(
        self, strip: Index, number: Index, given: Callable[[int], Index]
    ) -> tuple[list[Index], list[Index]]:
        """Returns a tile's rows and columns. `given` passes a length to the kernel or to NumPy."""
        across, sets = given(self.across), given(self.sets)

        def members(strip: Index, first: Index) -> list[Index]:
            return [first + across * (strip * self.wide + i) for i in range(self.wide)]

        down = number // across
        first = number - down * across
        lines = [down * self.tall + i for i in range(self.tall)]
        if self.is_symmetric:
            other = strip * across + first + down
            other = other - other // sets * sets
            lines = members(other // across, other - other // across * across)
        return lines, members(strip, first)

    def is_needed(self, k: KernelBuilder, strip: Value, number: Value) -> Value:
        if not self.is_symmetric:
            return as_value(True)
        across, sets, pairs = map(k.parameter, (self.across, self.sets, self.pairs_of_sets))
        return k.let(number // across * (sets - across) + strip * across + number < pairs)

    def copies(self, line: Index, column: Index) -> list[tuple[Index, Index]]:
        return [(line, column), (column, line)] if self.is_symmetric else [(line, column)]


@dataclass(frozen=True)
class Tiles(Product):
    """A product in which each thread computes a tile of elements, and loads each factor only
    once."""

    leaves: int  # in a span

    @classmethod
    def for_size(cls, elements: int, length: int) -> "Tiles":
        """Chooses shorter spans, and so more threads, for a small result. That changes no bit."""
        leaves = SPAN // LEAF
        while leaves > 1 and elements * parts(length, leaves * LEAF) < 16 * ENOUGH_THREADS:
            leaves //= 2
        return cls(leaves)

    @property
    def address_operands(self) -> int:
        return 2

    @property
    def span(self) -> int:
        return self.leaves * LEAF

    def factors(self, host: Host, rows: Rows, elements: Places, places: Places) -> list[HostArray]:
        found = zip(
            rows.formula.results, rows.on_host(host, elements[:, None], places), strict=True
        )
        return [host.take(read.slot, addresses.astype(np.intp)) for read, addresses in found]

    def first_passes(self, job: Job, rows: Rows, sums: Slot) -> list[Pass]:
        (a, b), (*stack, height, width, length) = job.formula.results, job.formula.shape
        # A large tile gains more in a shader, since its terms share their tests for doubt.
        least_threads = ENOUGH_THREADS // (8 if job.target.has_doubt else 2)
        is_large = sums.size >= least_threads * math.prod(job.target.tile)
        tall, wide = job.target.tile if is_large else SMALL_TILE
        *outer, down, along, last = range(len(job.formula.shape))
        mirrored = b._replace(view=b.view.permuted([*outer, along, down, last]))
        tiling = Tiling(height, width, tall, wide, is_symmetric=a == mirrored and tall == wide)
        spans = sums.size // rows.count
        grid = rows.count // (height * width), spans, tiling.strips, tiling.tiles_in_strip
        k = KernelBuilder(job.target)

        rest = k.thread
        index: list[Value] = []
        for count in map(k.parameter, grid[:0:-1]):
            quotient = k.let(rest // count)
            index.append(k.let(rest - quotient * count))
            rest = quotient
        (number, strip, span), matrix = index, rest
        lines, columns = ([*map(k.let, x)] for x in tiling.places(strip, number, k.parameter))

        corners = Rows(job.formula, range(len(stack))).element(k, matrix)
        starts = [
            [k.let(corner + k.least(i, k.parameter(n - 1)) * k.parameter(stride)) for i in places]
            for corner, places, n, stride in [
                (corners[0], lines, height, a.view.strides[-3]),
                (corners[1], columns, width, b.view.strides[-2]),
            ]
        ]
        totals = self.sum_span(k, job, starts, k.let(span * k.parameter(self.span)))
        for total in totals:
            k.doubt_if(k.call("d32_isnonfinite", Type.BOOL, total))
        with k.unless_in_doubt(), k.when(tiling.is_needed(k, strip, number)):
            sizes = [k.parameter(n) for n in (height, width, spans)]
            for (line, column), total in zip(
                itertools.product(lines, columns), totals, strict=True
            ):
                with k.when((line < sizes[0]) & (column < sizes[1])):
                    for i, j in tiling.copies(line, column):
                        element = (matrix * sizes[0] + i) * sizes[1] + j
                        k.store(sums, element * sizes[2] + span, total)

        def redo(host: Host, threads: Places) -> None:
            matrix, span, strip, number = np.unravel_index(threads, grid)
            addresses = [
                (((matrix * height + i) * width + j) * spans + span)[(i < height) & (j < width)]
                for line, column in itertools.product(*tiling.places(strip, number, np.array))
                for i, j in tiling.copies(line, column)
            ]
            self.redo_spans(host, job, rows, sums, np.unique(np.concatenate(addresses)))

        threads, terms = math.prod(grid), tall * wide * min(self.span, length)
        return [Pass(k.finish(caps_registers=True), threads, terms, 4, redo)]

    def sum_span(
        self, k: KernelBuilder, job: Job, starts: list[list[Value]], start: Value
    ) -> list[Value]:
        """Sums one span for each element of the tile.

        `starts` has the address of each of the tile's rows, and of each of its columns.
        """
        reads, length = job.formula.results, job.formula.shape[-1]
        strides = [read.view.strides[-1] for read in reads]
        steps = [1 if stride == 1 else k.parameter(stride) for stride in strides]
        zeros = [k.constant(0, PAIR)] * (len(starts[0]) * len(starts[1]))

        def runs(first: Value, stop: Value) -> list[Value]:
            tile = [k.variable(no_run(k)) for _ in zeros]
            with k.range(first, stop, ROW, unrolled=4) as term:
                xs, ys = (
                    [k.load(read.slot, at + term * step) for at in addresses]
                    for read, addresses, step in zip(reads, starts, steps, strict=True)
                )
                continue_tile(k, tile, xs, ys)
            return [k.call("d32_finish_run", Type.PAIR, run) for run in tile]

        def leaves(leaf: Value) -> list[Value]:
            first = k.let(start + leaf * LEAF)
            stop = k.least(first + LEAF, k.parameter(length))
            lanes = k.parameter(min(ROW, power_of_two_from(length)))
            joined = k.by_neighbours_in_memory(
                zeros, "d32_join_runs", 5, lambda i: runs(first + i, stop), lanes
            )
            return [k.call("d32_finish_leaf", Type.PAIR, x) for x in joined]

        count = k.parameter(power_of_two_from(parts(min(length, self.span), LEAF)))
        return k.by_neighbours_in_memory(zeros, "d32_add_dd", 4, leaves, count)
