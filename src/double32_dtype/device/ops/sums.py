"""Sums and long products of pairs, in the orders of docs/order.md.

A zero term changes no bit of a tree, so every leaf is filled up to its 512.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..kernel.language import Type, Value, as_value
from ..kernel.launch import PAIR, KernelBuilder, Slot
from .faults import ErrorState
from .formula import Job, Rows
from .op import ARITHMETIC, QUOTIENT, CannotRedoInPart, Host, Pass, Pointwise, filled
from .pointwise import cast
from .reductions import Reduction
from .view import HostArray, Places

ROW, LEAF = 32, 512

TermAt = Callable[[Value], Value]


def parts(count: int, size: int) -> int:
    return -(-count // size)


def zero_triple(k: KernelBuilder) -> Value:
    return k.call("d32t_of", Type.TRIPLE, k.constant(0, PAIR))


def padded(k: KernelBuilder, term: TermAt, length: Value, filling: int = 0) -> TermAt:
    def padded_term(place: Value) -> Value:
        value = k.variable(k.constant(filling, PAIR))
        with k.when(place < length):
            k.assign(value, term(place))
        return value

    return padded_term


class NaNs:
    """A NaN among the terms decides a sum. For any other that is not finite, the host is needed."""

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
    """Up to a row of terms."""
    total = k.variable(zero_triple(k))
    with k.range(0, length) as i:
        triple = k.call("d32t_of", Type.TRIPLE, term(i))
        k.assign(total, k.call("d32t_add", Type.TRIPLE, total, triple))
    return k.call("d32_finish_sum", Type.PAIR, total)


def fold(k: KernelBuilder, term: TermAt, first: Value, length: Value | None) -> Value:
    """One lane of a leaf: 16 terms that lie a row apart.

    Given the length, it stops at the first power of two past the end. Otherwise it is unrolled.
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


def by_halves(k: KernelBuilder, join: str, lane: TermAt) -> Value:
    """Which is by neighbours, with the five bits of each lane's number reversed."""

    def mirrored(i: Value) -> list[Value]:
        return [lane(k.let((i & 1) * 16 + (i & 2) * 4 + (i & 4) + (i & 8) // 4 + i // 16))]

    return k.by_neighbours([k.constant(0, PAIR)], join, 5, mirrored)[0]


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
    """A sum whose steps may overflow takes another order, from its first term on."""
    sizes = np.abs(terms.astype(np.float32))
    if (np.isfinite(sizes).all(axis=-1) & (sizes.max(axis=-1) >= 2.0**120)).any():
        raise CannotRedoInPart


@dataclass(frozen=True)
class Stretches:
    """Of each row, `count` stretches of `length` terms from `start` on. Each is summed alone."""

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


@dataclass(frozen=True)
class Sum(Reduction):
    """Over the innermost axes. NumPy hands the terms over in chunks: each length, and how often."""

    chunks: tuple[tuple[int, int], ...]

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
        if terms.length <= ROW:
            return [self.last_pass(job, terms, output, in_turn=True)]
        passes = []
        while terms.length > ROW:
            width = parts(terms.length, LEAF) * ROW
            lanes = job.scratch(PAIR, terms.total * width)
            passes.append(self.fold_leaves(job, terms, lanes, width))
            terms = Stretches(Rows.of(lanes, width), width)
        return [*passes, self.last_pass(job, terms, output, in_turn=False)]

    def fold_leaves(self, job: Job, terms: Stretches, lanes: Slot, width: int) -> Pass:
        k = KernelBuilder(job.target)
        number = k.let(k.thread // (divisor := k.parameter(width)))
        place = k.let(k.thread - number * divisor)
        length = k.parameter(terms.length)
        term, first = terms.terms(k, number), k.let(place // ROW * LEAF + (place & ROW - 1))
        total = k.variable(k.constant(np.nan, PAIR))
        # Cheap terms are first tried with no tests. If that fails, the second fold finds out why.
        if terms.rows.cost <= 2 * QUOTIENT and job.target.dialect.unroll:
            with k.when(first + (LEAF - ROW) < length):
                k.assign(total, fold(k, term, first, None))
        with k.when(k.move("d32_isnonfinite", Type.BOOL, total)):
            nans, padded_term = NaNs(k), padded(k, term, length)
            k.assign(
                total, nans.settle(fold(k, lambda i: nans.note(padded_term(i)), first, length))
            )
        with k.unless_in_doubt():
            k.store(lanes, k.thread, total)

        def redo(host: Host, threads: Places) -> None:
            numbers, places = np.divmod(threads, width)
            firsts = places // ROW * LEAF + places % ROW
            leaves = np.zeros((len(threads), LEAF), PAIR)  # in which no other lane has a term
            leaves[:, ::ROW] = terms.on_host(
                host, numbers, firsts[:, None] + np.arange(0, LEAF, ROW)
            )
            refuse_overflow(leaves[:, ::ROW])
            with host.as_recorded(self.name, job.errors):
                host.put(lanes, threads, leaves.sum(axis=1))

        return Pass(k.finish(), lanes.size, LEAF // ROW, terms.rows.cost + ARITHMETIC, redo)

    def last_pass(self, job: Job, terms: Stretches, output: Slot, in_turn: bool) -> Pass:
        k = KernelBuilder(job.target)
        term, nans = terms.terms(k, k.thread), NaNs(k)
        if in_turn:
            total = add_in_turn(k, lambda i: nans.note(term(i)), k.parameter(terms.length))
        else:
            total = without_sign_if_zero(
                k, by_halves(k, "d32_add_dd", lambda i: nans.note(term(i)))
            )
        total = nans.settle(total)
        with k.unless_in_doubt():
            k.store(output, k.thread, total)

        def redo(host: Host, threads: Places) -> None:
            # NumPy adds a row by halves once it has one more term.
            values = terms.on_host(host, threads, np.arange(terms.length + (not in_turn)))
            if not (in_turn and output == job.output):
                refuse_overflow(values)
            with host.as_recorded(self.name, job.errors):
                host.put(output, threads, values.sum(axis=1))

        return Pass(k.finish(), output.size, terms.length, terms.rows.cost + ARITHMETIC, redo)

    def add_chunks(self, job: Job, sums: list[Rows]) -> Pass:
        k = KernelBuilder(job.target)
        total, nans = k.variable(zero_triple(k)), NaNs(k)
        for rows in sums:
            row = rows.row(k, k.thread)
            with k.range(0, k.parameter(rows.length)) as i:
                k.assign(total, add_chunk(k, total, nans.note(row(i)[0])))
        result = nans.settle(first_two_words(k, total))
        with k.unless_in_doubt():
            k.store(job.output, k.thread, result)
        return Pass(k.finish(), job.output.size, sum(x.length for x in sums), 2 * ARITHMETIC)


@dataclass(frozen=True)
class ShortSum(Pointwise):
    """Its few operands, added as a row is. Being pointwise, it fuses with what reads it."""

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
    """Two rows of factors or more, whose exponents are summed apart, as `product` does in C."""

    def passes(self, job: Job) -> list[Pass]:
        rows, k = self.rows(job), KernelBuilder(job.target)
        factor = padded(
            k, Stretches(rows, rows.length).terms(k, k.thread), k.parameter(rows.length), 1
        )
        exponent = k.variable(0)

        def significand(x: Value) -> Value:
            size = k.call("d32w_abs", Type.WORD, k.call("d32_to_float", Type.WORD, x))
            own = k.call("d32w_normal_exponent", Type.INT, size)
            k.assign(exponent, exponent + own)
            return k.call("d32_times_pow2", Type.PAIR, x, k.call("d32w_pow2", Type.WORD, own * -1))

        def lane(first: Value) -> Value:
            product = k.variable(k.constant(1, PAIR))
            with k.range(first, k.parameter(parts(rows.length + 1, ROW) * ROW), ROW) as i:
                further = k.call("d32_mul", Type.PAIR, product, significand(factor(i)))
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
