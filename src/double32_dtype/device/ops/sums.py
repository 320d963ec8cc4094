"""Sums and long products of pairs, in the orders of docs/order.md.

Adding zero changes no bit of a sum, so every leaf is padded with zeros to 512 terms.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from ..kernel.language import Type, Value, as_value
from ..kernel.launch import PAIR, KernelBuilder, Slot
from .faults import ErrorState
from .formula import Job, Rows
from .op import (
    ARITHMETIC,
    QUOTIENT,
    CannotRedoInPart,
    Host,
    Pass,
    Pointwise,
    Renumber,
    Step,
    filled,
)
from .pointwise import cast
from .reductions import Reduction, parts
from .view import HostArray, Places
from .walks import Walk, each_term

ROW, LEAF = 32, 512
SPAN = 16 * LEAF
GROUP = 16  # how many terms a thread loads at once, to share one wait for memory
QUARTERS = 2 * ROW // GROUP  # the groups in two rows
MANY_SUMS = 2**13  # enough short sums to be worth a second launch
MANY_TERMS = 2**20  # enough to be worth a long kernel, where a dialect cannot ask for unrolling

TermAt = Callable[[Value], Value]
Index = TypeVar("Index", Value, Places)


def power_of_two_from(count: int) -> int:
    return 1 << (count - 1).bit_length()


def mirrored(lane: Index) -> Index:
    """The lane whose number has the same five bits in reverse."""
    result: Index = (lane & 1) * 16 + (lane & 2) * 4 + (lane & 4) + (lane & 8) // 4 + lane // 16
    return result


def zero_triple(k: KernelBuilder) -> Value:
    return k.call("d32t_of", Type.TRIPLE, k.constant(0, PAIR))


def padded(k: KernelBuilder, term: TermAt, length: Value) -> TermAt:
    def padded_term(place: Value) -> Value:
        value = k.variable(k.constant(0, PAIR))
        with k.when(place < length):
            k.assign(value, term(place))
        return value

    return padded_term


def load_group(k: KernelBuilder, term: TermAt, places: list[Value], length: int) -> list[Value]:
    """Returns the terms at those places, and zeros past the end. Requires: the first is the least.

    The branch keeps the loads together. Without it, NVIDIA's compiler saves registers by moving
    each load down to its use, and the thread then waits for memory many times.
    """
    last, zero = k.parameter(length - 1), k.constant(0, PAIR)
    terms = [k.holder(k.from_outside(zero)) for _ in places]
    with k.when(places[0] <= last):
        for held, place in zip(terms, places, strict=True):
            k.assign(held, term(k.least(place, last)))
    return [k.select(place <= last, x, zero) for x, place in zip(terms, places, strict=True)]


def join_group(k: KernelBuilder, join: str, values: list[Value]) -> Value:
    """Joins values pairwise, with no loop in the kernel. Their number is a power of two."""
    while len(values) > 1:
        pairs = zip(values[::2], values[1::2], strict=True)
        values = [k.call(join, x.type, x, y) for x, y in pairs]
    return values[0]


class NaNs:
    """Watches for NaN among the terms, which makes the sum NaN.

    Any other sum that is not finite is left to the host.
    """

    def __init__(self, k: KernelBuilder) -> None:
        self.k, self.seen = k, k.variable(False)

    def note(self, term: Value) -> Value:
        self.k.assign(self.seen, self.seen | self.k.move("d32_isnan", Type.BOOL, term))
        return term

    def settle(self, total: Value) -> Value:
        k = self.k
        k.doubt_if(k.move("d32_isnonfinite", Type.BOOL, total) & ~self.seen)
        return k.select(self.seen, k.constant(np.nan, PAIR), total)


def add_in_turn(k: KernelBuilder, term: TermAt, length: Value) -> Value:
    """Adds up to 32 terms, one after another."""
    total = k.variable(zero_triple(k))
    with k.range(0, length) as i:
        triple = k.call("d32t_of", Type.TRIPLE, term(i))
        k.assign(total, k.call("d32t_add", Type.TRIPLE, total, triple))
    return k.call("d32_finish_sum", Type.PAIR, total)


def fold(k: KernelBuilder, term: TermAt, first: Value, length: Value | None) -> Value:
    """Adds up one lane of a leaf, which is 16 terms that lie a row apart.

    If `length` is given, the loop stops at the first power of two past the end. Otherwise it is
    unrolled.
    """

    def triple(i: Value) -> list[Value]:
        return [k.call("d32t_of", Type.TRIPLE, term(k.let(first + i * ROW)))]

    count = None
    if length is not None:
        count = as_value(16)
        for fewer in (8, 4, 2, 1):
            count = k.select(length <= first + fewer * ROW, fewer, count)
    (total,) = k.by_neighbours(
        [zero_triple(k)], "d32_continue_sum", 4, triple, count, count is None
    )
    return k.call("d32_finish_sum", Type.PAIR, total)


def fold_group(k: KernelBuilder, pairs: list[Value]) -> Value:
    """Like `fold`, for 16 terms that are all at hand."""
    triples = [k.call("d32t_of", Type.TRIPLE, x) for x in pairs]
    return k.call("d32_finish_sum", Type.PAIR, join_group(k, "d32_continue_sum", triples))


def by_halves(k: KernelBuilder, join: str, lane: TermAt) -> Value:
    """Joins the lanes by halves, which is the same as by neighbours in bit-reversed order."""
    return k.by_neighbours([k.constant(0, PAIR)], join, 5, lambda i: [lane(k.let(mirrored(i)))])[0]


def without_sign_if_zero(k: KernelBuilder, x: Value) -> Value:
    return k.select(k.move("d32_iszero", Type.BOOL, x), k.constant(0, PAIR), x)


def add_chunk(k: KernelBuilder, total: Value, chunk: Value) -> Value:
    """A triple plus a pair, as add_with_carry does it in C. Requires: the result is finite."""
    first, second, third = (total.field(x, Type.WORD) for x in ("first", "second", "third"))
    chunk = k.let(k.admitted(chunk))
    high, low = (chunk.field(x, Type.WORD) for x in ("hi", "lo"))
    before = k.call("d32_terms", Type.TRIPLE, first, second, 0.0)
    carried = k.call("d32_terms", Type.TRIPLE, high, low, third)
    after = k.call("d32t_add", Type.TRIPLE, before, carried)
    after = k.call("d32t_tighten", Type.TRIPLE, k.call("d32t_tighten", Type.TRIPLE, after))
    after = k.select(k.call("d32w_iszero", Type.BOOL, first), carried, after)
    is_zero = k.call("d32w_iszero", Type.BOOL, after.field("first", Type.WORD))
    return k.select(is_zero, zero_triple(k), after)


def first_two_words(k: KernelBuilder, x: Value) -> Value:
    return k.call("d32_pair", Type.PAIR, x.field("first", Type.WORD), x.field("second", Type.WORD))


def refuse_overflow(terms: HostArray) -> None:
    """Raises CannotRedoInPart if a step may overflow, since the whole sum then takes another
    order."""
    sizes = np.abs(terms.astype(np.float32))
    if (np.isfinite(sizes).all(axis=-1) & (sizes.max(axis=-1) >= 2.0**120)).any():
        raise CannotRedoInPart


@dataclass(frozen=True)
class Stretches:
    """`count` stretches of `length` terms in each row, from `start` on. Each is summed alone."""

    rows: Rows
    length: int
    start: int = 0
    count: int = 1

    @property
    def total(self) -> int:
        return self.rows.count * self.count

    def terms(self, k: KernelBuilder, number: Value) -> TermAt:
        if self.length == self.rows.length:
            whole_row = self.rows.row(k, number)
            return lambda place: cast(k, whole_row(place)[0], PAIR)
        outer = k.let(number // (count := k.parameter(self.count)))
        first = k.let((number - outer * count) * k.parameter(self.length) + k.parameter(self.start))
        row = self.rows.row(k, outer)
        return lambda place: cast(k, row(k.let(first + place))[0], PAIR)

    def on_host(self, host: Host, numbers: Places, places: Places) -> HostArray:
        """A row of terms for each stretch, with zeros past its end."""
        outer, stretch = np.divmod(numbers[:, None], self.count)
        inside = np.minimum(places, self.length - 1)
        (terms,) = self.rows.on_host(host, outer, self.start + stretch * self.length + inside)
        return np.where(places < self.length, terms.astype(PAIR), 0)

    def spaced_on_host(
        self, host: Host, numbers: Places, firsts: Places, step: int, span: int
    ) -> HostArray:
        """For each stretch, a span that has the terms from its first on that lie `step` apart, with
        zeros between them."""
        spans = np.zeros((len(numbers), span), PAIR)
        spans[:, ::step] = self.on_host(host, numbers, firsts[:, None] + np.arange(0, span, step))
        refuse_overflow(spans[:, ::step])
        return spans


def fold_leaf(k: KernelBuilder, terms: Stretches, term: TermAt, first: Value) -> Value:
    length, total = k.parameter(terms.length), k.variable(k.constant(np.nan, PAIR))
    # Cheap terms are first folded with no tests. If the result is not finite, a second fold finds
    # out why.
    if terms.rows.cost <= 2 * QUOTIENT and k.target.dialect.unroll:
        with k.when(first + (LEAF - ROW) < length):
            k.assign(total, fold(k, term, first, None))
    elif terms.rows.cost <= 2 * ARITHMETIC and terms.total * terms.length >= MANY_TERMS:
        with k.when(first + (LEAF - ROW) < length):
            k.assign(total, fold_group(k, [term(k.let(first + i)) for i in range(0, LEAF, ROW)]))
    with k.when(k.move("d32_isnonfinite", Type.BOOL, total)):
        nans, padded_term = NaNs(k), padded(k, term, length)
        k.assign(total, nans.settle(fold(k, lambda i: nans.note(padded_term(i)), first, length)))
    return total


def fold_two_tiers(k: KernelBuilder, terms: Stretches, term: TermAt, first: Value) -> Value:
    """Folds one lane of up to 16 leaves, and then the results. Requires: the terms are stored."""
    nans = NaNs(k)

    def leaf(number: Value) -> list[Value]:
        places = [first + number * LEAF + i for i in range(0, LEAF, ROW)]
        pairs = load_group(k, term, places, terms.length)
        return [k.call("d32t_of", Type.TRIPLE, fold_group(k, [nans.note(x) for x in pairs]))]

    leaves = k.parameter(power_of_two_from(parts(min(terms.length, SPAN), LEAF)))
    (total,) = k.by_neighbours([zero_triple(k)], "d32_continue_sum", 4, leaf, leaves)
    return nans.settle(k.call("d32_finish_sum", Type.PAIR, total))


def add_spaced(
    k: KernelBuilder,
    term: TermAt,
    first: Value,
    step: Value | int,
    count: int,
    length: int,
    nans: NaNs,
) -> Value:
    """Adds `count` terms that lie `step` apart by halves. The count is a power of two."""
    places = [first + step * i for i in (mirrored(np.arange(count)) * count // ROW).tolist()]
    return join_group(k, "d32_add_dd", [nans.note(x) for x in load_group(k, term, places, length)])


def add_by_halves(k: KernelBuilder, term: TermAt, length: int, nans: NaNs) -> Value:
    """Adds up to two rows of terms by halves.

    The terms are loaded in groups: every second term of one row, or every fourth term of two.
    """
    if length == QUARTERS:
        return without_sign_if_zero(k, add_spaced(k, term, as_value(0), 1, QUARTERS, length, nans))
    groups = k.parameter(2 * parts(length, ROW))

    def group(number: Value) -> list[Value]:
        first = k.let(mirrored(number) * groups // ROW)
        return [add_spaced(k, term, first, groups, GROUP, length, nans)]

    (total,) = k.by_neighbours([k.constant(0, PAIR)], "d32_add_dd", 2, group, groups)
    return without_sign_if_zero(k, total)


@dataclass(frozen=True)
class Sum(Reduction):
    """A sum over the innermost axes.

    NumPy adds the terms in chunks. `chunks` has each length of chunk, and how often it repeats.
    """

    chunks: tuple[tuple[int, int], ...]

    @property
    def can_store_operands(self) -> bool:
        return True

    def with_lengths(self, new: Renumber) -> Self:
        return replace(self, chunks=tuple([(new(x), new(count)) for x, count in self.chunks]))

    def passes(self, job: Job) -> list[Pass]:
        rows = self.rows(job)
        if self.chunks == ((rows.length, 1),):
            return self.tree(job, Stretches(rows, rows.length), job.output)
        passes, sums, start = [], [], 0
        for length, count in self.chunks:
            partial = job.scratch(PAIR, rows.count * count)
            passes += self.tree(job, Stretches(rows, length, start, count), partial)
            sums.append(Rows.of(partial, count))
            start += length * count
        return [*passes, self.add_chunks(job, sums)]

    def tree(self, job: Job, terms: Stretches, output: Slot) -> list[Pass]:
        """The first pass folds leaves. Each later one folds two tiers, until two rows are left."""
        if terms.length <= ROW:
            return [self.last_pass(job, terms, output, in_turn=True)]
        passes: list[Pass] = []
        while terms.length > 2 * ROW or terms.rows.cost > 2 * ARITHMETIC:
            span = SPAN if passes else LEAF
            width = parts(terms.length, span) * ROW
            lanes = job.scratch(PAIR, terms.total * width)
            passes.append(self.fold_spans(job, terms, span, lanes))
            terms = Stretches(Rows.of(lanes, width), width)
        # Past a row's end, the threads of `add_quarters` all work out its last term.
        is_many = terms.total >= MANY_SUMS and not terms.rows.formula.stores
        if not passes and job.target.has_doubt and is_many:
            lanes = job.scratch(PAIR, terms.total * QUARTERS)
            passes.append(self.add_quarters(job, terms, lanes))
            terms = Stretches(Rows.of(lanes, QUARTERS), QUARTERS)
        return [*passes, self.last_pass(job, terms, output, in_turn=False)]

    def add_quarters(self, job: Job, terms: Stretches, lanes: Slot) -> Pass:
        """Builds a pass in which each thread adds every fourth term by halves.

        Adjacent threads then read adjacent terms, which a shader device's cache serves faster.
        """
        k = KernelBuilder(job.target)
        term, nans = terms.terms(k, k.let(k.thread // QUARTERS)), NaNs(k)
        first = k.let(k.thread & QUARTERS - 1)
        total = nans.settle(add_spaced(k, term, first, QUARTERS, GROUP, terms.length, nans))
        with k.unless_in_doubt():
            k.store(lanes, k.thread, total)

        def redo(host: Host, threads: Places) -> None:
            numbers, firsts = np.divmod(threads, QUARTERS)
            spaced = terms.spaced_on_host(host, numbers, firsts, QUARTERS, 2 * ROW)
            with host.as_recorded(self.name, job.errors):
                host.put(lanes, threads, spaced.sum(axis=1))

        return Pass(k.finish(), lanes.size, GROUP, terms.rows.cost + ARITHMETIC, redo)

    def fold_spans(self, job: Job, terms: Stretches, span: int, lanes: Slot) -> Pass:
        """Builds a pass with a thread for each lane of each span. A span is one leaf, or 16."""
        k, width = KernelBuilder(job.target), lanes.size // terms.total
        number = k.let(k.thread // (divisor := k.parameter(width)))
        place = k.let(k.thread - number * divisor)
        term, first = terms.terms(k, number), k.let(place // ROW * span + (place & ROW - 1))
        total = (fold_leaf if span == LEAF else fold_two_tiers)(k, terms, term, first)
        with k.unless_in_doubt():
            k.store(lanes, k.thread, total)

        def redo(host: Host, threads: Places) -> None:
            numbers, places = np.divmod(threads, width)
            firsts = places // ROW * span + places % ROW
            spans = terms.spaced_on_host(host, numbers, firsts, ROW, span)
            with host.as_recorded(self.name, job.errors):
                host.put(lanes, threads, spans.sum(axis=1))

        return Pass(k.finish(), lanes.size, span // ROW, terms.rows.cost + ARITHMETIC, redo)

    def last_pass(self, job: Job, terms: Stretches, output: Slot, in_turn: bool) -> Pass:
        k = KernelBuilder(job.target)
        term, nans = terms.terms(k, k.thread), NaNs(k)
        if in_turn:
            total = add_in_turn(k, lambda i: nans.note(term(i)), k.parameter(terms.length))
        else:
            total = add_by_halves(k, term, terms.length, nans)
        total = nans.settle(total)
        with k.unless_in_doubt():
            k.store(output, k.thread, total)

        def redo(host: Host, threads: Places) -> None:
            # NumPy adds by halves only if it has more terms than a row.
            values = terms.on_host(host, threads, np.arange(terms.length if in_turn else 2 * ROW))
            if not (in_turn and output == job.output):
                refuse_overflow(values)
            with host.as_recorded(self.name, job.errors):
                host.put(output, threads, values.sum(axis=1))

        return Pass(k.finish(), output.size, terms.length, terms.rows.cost + ARITHMETIC, redo)

    def add_chunks(self, job: Job, sums: list[Rows]) -> Pass:
        k = KernelBuilder(job.target)
        total, nans = k.variable(zero_triple(k)), NaNs(k)
        for rows in sums:
            walk = Walk(k.thread, as_value(0), k.parameter(rows.length))
            with each_term(k, rows, walk, rows.length) as (_, (chunk,)):
                k.assign(total, add_chunk(k, total, nans.note(chunk)))
        result = nans.settle(first_two_words(k, total))
        with k.unless_in_doubt():
            k.store(job.output, k.thread, result)
        return Pass(k.finish(), job.output.size, sum(x.length for x in sums), 2 * ARITHMETIC)


@dataclass(frozen=True)
class GatheredSum(Sum):
    """A sum over any axes, in the order that a contiguous copy of each result's terms would
    have."""

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        x = step.views[0].of(operands[0]).transpose(self.kept + self.reduced)
        result: HostArray = np.ascontiguousarray(x, PAIR).reshape(step.size, -1).sum(1)
        return result


@dataclass(frozen=True)
class ShortSum(Pointwise):
    """The sum of a few operands, in the order of a short vector.

    It is pointwise, so it can be fused.
    """

    count: int

    @property
    def name(self) -> str:
        return "reduce"

    @property
    def cost(self) -> int:
        return self.count * ARITHMETIC

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        terms = np.ascontiguousarray(np.stack(np.broadcast_arrays(*operands), axis=-1))
        return filled(out, terms.sum(axis=-1))

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        total, nans = zero_triple(k), NaNs(k)
        for term in map(nans.note, operands):
            total = k.call("d32t_add", Type.TRIPLE, total, k.call("d32t_of", Type.TRIPLE, term))
        return nans.settle(k.call("d32_finish_sum", Type.PAIR, total))


@dataclass(frozen=True)
class LongProduct(Reduction):
    """A product of 64 factors or more. The exponents are summed separately, as in C's `product`."""

    def passes(self, job: Job) -> list[Pass]:
        rows, k = self.rows(job), KernelBuilder(job.target)
        length, exponent = k.parameter(rows.length), k.variable(0)

        def significand(x: Value) -> Value:
            size = k.call("d32w_abs", Type.WORD, k.call("d32_to_float", Type.WORD, x))
            own = k.call("d32w_normal_exponent", Type.INT, size)
            k.assign(exponent, exponent + own)
            return k.call("d32_times_pow2", Type.PAIR, x, k.call("d32w_pow2", Type.WORD, own * -1))

        def lane(first: Value) -> Value:
            product = k.variable(k.constant(1, PAIR))
            walk = Walk(k.thread, first, k.let((length + (ROW - 1) - first) // ROW), ROW)
            with each_term(k, rows, walk, parts(rows.length, ROW)) as (_, (factor,)):
                further = k.call("d32_mul", Type.PAIR, product, significand(factor))
                k.assign(product, significand(further))
            return product

        product = by_halves(k, "d32_mul", lane)
        result = k.call("d32_ldexp", Type.PAIR, product, exponent)
        is_tiny = k.call("d32w_below", Type.BOOL, result.field("hi", Type.WORD), 2.0**-125)
        is_zero = k.call("d32_iszero", Type.BOOL, product)
        k.doubt_if(k.call("d32_isnonfinite", Type.BOOL, result) | (is_tiny & ~is_zero))
        with k.unless_in_doubt():
            k.store(job.output, k.thread, result)

        def redo(host: Host, threads: Places) -> None:
            (factors,) = rows.on_host(host, threads[:, None], np.arange(rows.length))
            with host.as_recorded(self.name, job.errors):
                host.put(job.output, threads, factors.prod(axis=1))

        return [Pass(k.finish(), rows.count, rows.length, rows.cost + 2 * ARITHMETIC, redo)]
