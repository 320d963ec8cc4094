"""Reductions whose order does not matter: max, min, argmax, argmin, and any of integers."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..kernel.language import Type, Value, as_value
from ..kernel.launch import LONG, PAIR, ULONG, WORD, KernelBuilder, Slot
from .formula import Formula, Job, Read, Rows
from .op import ARITHMETIC, QUOTIENT, Host, Pass, Step
from .pointwise import cast
from .reductions import Reduction, parts
from .sums import ROW, Index, mirrored
from .view import HostArray, Places, dense
from .walks import Walk, each_term

MOST_TERMS = 256  # the most terms that one thread takes
# Fewer in the first of several passes, which needs enough threads to fill the device.
FIRST_TERMS, ENOUGH_THREADS = 32, 2**17
MAGNITUDE = 2**31 - 1  # the bits of a word, without its sign
LEAST_RANK = 0x0C000000  # the bits of 2^-103, the least word that no device doubts


@dataclass(frozen=True)
class Shares:
    """How one pass divides the terms of each row among `width` threads.

    Thread j of a row takes the terms at j, j + width, and so on. Adjacent threads share a row if
    its terms are adjacent in memory, and otherwise they take adjacent rows.
    """

    rows: Rows
    terms_are_adjacent: bool
    width: int

    @classmethod
    def first(cls, rows: Rows, terms_are_adjacent: bool) -> "Shares":
        is_one_pass = rows.length <= MOST_TERMS and rows.cost <= 2 * QUOTIENT
        terms = min(MOST_TERMS, max(FIRST_TERMS, rows.count * rows.length // ENOUGH_THREADS))
        return cls(rows, terms_are_adjacent, 1 if is_one_pass else parts(rows.length, terms))

    @property
    def threads(self) -> int:
        return self.rows.count * self.width

    @property
    def terms(self) -> int:
        return parts(self.rows.length, self.width)

    @contextlib.contextmanager
    def each_term(self, k: KernelBuilder) -> Iterator[tuple[Value, Value, list[Value]]]:
        """Loops over the thread's terms.

        Yields whether a term is the first, its place and its results.
        """
        width = k.parameter(self.width)
        inner = width if self.terms_are_adjacent else k.parameter(self.rows.count)
        major = k.let(k.thread // inner)
        minor = k.let(k.thread - major * inner)
        number, first = (major, minor) if self.terms_are_adjacent else (minor, major)
        count = k.let((k.parameter(self.rows.length - 1) - first) // width + 1)
        with each_term(k, self.rows, Walk(number, first, count, width), self.terms) as (i, results):
            yield i.equals(0), k.let(first + i * width), results

    def on_host(self, host: Host, threads: Places) -> tuple[Places, list[HostArray]]:
        """Returns each thread's places and results. Its first term fills in past the row's end."""
        if self.terms_are_adjacent:
            numbers, firsts = np.divmod(threads[:, None], self.width)
        else:
            firsts, numbers = np.divmod(threads[:, None], self.rows.count)
        places = firsts + np.arange(0, self.rows.length, self.width)
        places = np.where(places < self.rows.length, places, firsts)
        return places, self.rows.on_host(host, numbers, places)

    def next(self, partial: Slot) -> "Shares":
        """Returns the shares of the next pass, which reads what this one stored in `partial`.

        If each thread stores several results, the first results of all threads come first. The
        remaining passes are as few as possible, and their threads take equally many terms.
        """
        order = (0, 1) if self.terms_are_adjacent else (1, 0)
        view = dense((self.rows.count, self.width), order)
        starts = [i * self.threads for i in range(partial.size // self.threads)]
        reads = [Read(partial, view._replace(offset=start)) for start in starts]
        passes = 1
        while MOST_TERMS**passes < self.width:
            passes += 1
        terms = min(MOST_TERMS, math.ceil(self.width ** (1 / passes)))
        rows = Rows(Formula(view.shape, reads, {}), [0], [1])
        return Shares(rows, self.terms_are_adjacent, parts(self.width, terms))


@dataclass(frozen=True)
class InAnyOrder(Reduction):
    """A reduction in which each pass leaves one value for each thread, until a row has only one.

    Order does matter in one case: the host's maximum or minimum chooses between +0 and -0 by their
    places. So between the passes, a zero's low word holds the rank of its place.
    """

    terms_are_adjacent: bool

    @property
    def can_store_operands(self) -> bool:
        return True

    def passes(self, job: Job) -> list[Pass]:
        shares = Shares.first(self.rows(job), self.terms_are_adjacent)
        passes: list[Pass] = []
        while shares.width > 1:
            partial = job.scratch(self.dtype, shares.threads)
            passes.append(self.narrow(job, shares, partial, is_first=not passes))
            shares = shares.next(partial)
        return [*passes, self.narrow(job, shares, job.output, is_first=not passes)]

    def rank_bits(self, place: Index, stride: Index | int, is_later: Index) -> Index:
        """Returns a place's rank, as the bits of a positive word. Of tied zeros, the lowest wins.

        Along an outer axis the host prefers the first place. Along the innermost it takes the first
        term, and then joins the others in the tree of docs/order.md, where the earlier of two equal
        terms wins. `is_later` is 0 at the first place, and 1 at the others.
        """
        if self.terms_are_adjacent:
            shifted = place + (ROW - 1)
            place = (mirrored(shifted & ROW - 1) * stride + shifted // ROW) * is_later
        return place + LEAST_RANK

    def ranks_on_host(self, places: Places, length: int) -> HostArray:
        bits = self.rank_bits(places, parts(length, ROW) + 1, np.sign(places))
        return bits.astype(np.int32).view(WORD)

    def narrow(self, job: Job, shares: Shares, output: Slot, is_first: bool) -> Pass:
        k, rows = KernelBuilder(job.target), shares.rows
        ranks_zeros = self.dtype == PAIR and is_first
        clears_ranks = self.dtype == PAIR and shares.width == 1
        sign = -1 if self.ufunc in (np.maximum, np.fmax) else 1

        def with_low_word_if_zero(x: Value, low: Callable[[], Value]) -> Value:
            result = k.variable(x)
            with k.when(k.move("d32_iszero", Type.BOOL, x)):
                k.assign(result, k.call("d32_pair", Type.PAIR, x.field("hi", Type.WORD), low()))
            return result

        def rank(place: Value) -> Value:
            stride = k.parameter(parts(rows.length, ROW) + 1)
            bits = self.rank_bits(place, stride, k.least(place, 1))
            return k.call("d32w_from_bits", Type.WORD, bits | -(2**31) * (sign < 0))

        total = k.variable(k.constant(0, self.dtype))
        with shares.each_term(k) as (is_first_term, place, (value,)):
            term = cast(k, value, self.dtype)
            if ranks_zeros:
                term = with_low_word_if_zero(term, lambda: rank(place))
            joined = self.join.value(k, job.errors, total, term)
            k.assign(total, k.select(is_first_term, term, joined))
        if clears_ranks:
            total = with_low_word_if_zero(total, lambda: as_value(0.0))
        with k.unless_in_doubt():
            k.store(output, k.thread, total)

        def redo(host: Host, threads: Places) -> None:
            places, (values,) = shares.on_host(host, threads)
            terms = values.astype(self.dtype)
            if ranks_zeros:
                ranks = self.ranks_on_host(places, rows.length)
                np.copyto(terms.view(WORD)[:, 1::2], sign * ranks, where=terms == 0)
            last = places.argmax(axis=1)
            totals = self.ufunc.accumulate(terms, 1, self.dtype)[np.arange(len(last)), last]
            if clears_ranks:
                words = totals.view(WORD)
                words[1::2][words[::2] == 0] = 0
            host.put(output, threads, totals)

        return Pass(k.finish(), shares.threads, shares.terms, rows.cost + self.join.cost, redo)


@dataclass(frozen=True)
class ArgExtreme(Reduction):
    """argmax, if the ufunc is np.maximum, or argmin: the first place of the extreme, or of a NaN.

    Places count along the reduced axes in the order given. The first pass turns each term into an
    int64 key, of which the largest wins. Each pass leaves a key and a place for each thread.
    """

    terms_are_adjacent: bool

    @property
    def can_store_operands(self) -> bool:
        return True

    def find(self, x: HostArray) -> Places:
        places: Places = x.argmax(-1) if self.ufunc is np.maximum else x.argmin(-1)
        return places

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        x = step.views[0].of(operands[0]).transpose(self.kept + self.reduced)
        return self.find(x.reshape(step.size, -1)).astype(LONG, copy=False)

    def key(self, k: KernelBuilder, x: Value) -> Value:
        """Returns an int64 key for a term. Pairs are ordered by high word, and then by low word."""

        def ordered(word: Value) -> Value:
            bits = k.move("d32w_bits", Type.INT, word)
            return k.select(bits < 0, as_value(0) - (bits & MAGNITUDE), bits)

        is_float = self.dtype in (PAIR, WORD)
        key = x = cast(k, x, PAIR if is_float else LONG)
        if self.dtype == ULONG:
            key = k.call("d32l_xor", Type.LONG, key, k.constant(-(2**63), LONG))
        if is_float:
            high, low = (ordered(x.field(name, Type.WORD)) for name in ("hi", "lo"))
            key = k.call("d32l_words", Type.LONG, low ^ -(2**31), high)
        if self.ufunc is np.minimum:
            key = k.call("d32l_not", Type.LONG, key)
        if is_float:
            key = k.select(k.move("d32_isnan", Type.BOOL, x), k.constant(2**63 - 1, LONG), key)
        return key

    def keys_on_host(self, x: HostArray) -> HostArray:
        if self.dtype not in (PAIR, WORD):
            keys = np.bitwise_xor(x.astype(LONG), -(2**63) * (self.dtype == ULONG))
        else:
            bits = x.astype(PAIR).view(np.int32).astype(np.int64)
            words = np.where(bits < 0, -(bits & MAGNITUDE), bits)
            keys = (words[::2] << 32) + words[1::2] + 2**31
        return np.where(
            np.isnan(x), 2**63 - 1, np.invert(keys) if self.ufunc is np.minimum else keys
        )

    def passes(self, job: Job) -> list[Pass]:
        shares = Shares.first(self.rows(job), self.terms_are_adjacent)
        passes: list[Pass] = []
        while shares.width > 1:
            partial = job.scratch(LONG, 2 * shares.threads)
            passes.append(self.narrow(job, shares, partial))
            shares = shares.next(partial)
        return [*passes, self.narrow(job, shares, job.output)]

    def narrow(self, job: Job, shares: Shares, output: Slot) -> Pass:
        """Builds one pass.

        It stores places in `output`, and then their keys if another pass follows.
        """
        k = KernelBuilder(job.target)
        best, best_place = k.variable(k.constant(-(2**63), LONG)), k.variable(MAGNITUDE)
        with shares.each_term(k) as (_, place, results):
            if len(results) == 1:
                key = self.key(k, results[0])
            else:
                place, key = results[0].field("low", Type.INT), results[1]
            is_tied = k.call("d32l_eq", Type.BOOL, key, best)
            wins = k.let(k.call("d32l_gt", Type.BOOL, key, best) | (is_tied & (place < best_place)))
            k.assign(best, k.select(wins, key, best))
            k.assign(best_place, k.select(wins, place, best_place))
        with k.unless_in_doubt():
            k.store(output, k.thread, cast(k, best_place, LONG))
            if shares.width > 1:
                k.store(output, k.thread + k.parameter(shares.threads), best)

        def redo(host: Host, threads: Places) -> None:
            places, (terms,) = shares.on_host(host, threads)  # only a first pass can be in doubt
            winners = np.arange(len(threads)), self.find(terms)
            host.put(output, threads, places[winners])
            if shares.width > 1:
                host.put(output, threads + shares.threads, self.keys_on_host(terms[winners]))

        return Pass(k.finish(), shares.threads, shares.terms, shares.rows.cost + ARITHMETIC, redo)
