"""NumPy's normal numbers, drawn in parallel. ziggurat.py describes the method, and its terms.

An attempt takes a varying count of words, so a number's place in the stream is not known ahead.
`Survey` finds the words at which numbers begin, and `Normal` then works out and packs the numbers.
In between, the host works out those of the tail, whose last bits depend on its C library. The
survey stops a little short, and the host also draws the rest, which leaves it with NumPy's state.

The first three operands of both are the jump table, the `seed_of` the draw, and the `layer_table`.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..kernel.language import Type, Value, as_value
from ..kernel.launch import INT, LONG, PAIR, KernelBuilder, Slot
from .counting import clear, each
from .formula import Job, Stored
from .op import ARITHMETIC, Pass, Renumber, Step
from .random import (
    MULTIPLIER,
    first_difference,
    generator_at,
    halves,
    joined,
    load_whole,
    plus_product,
    state_at,
)
from .view import HostArray
from .ziggurat import LAYERS, POINTS, TAIL_SIGN_BIT, Ziggurat

CHUNK_BITS = 5
CHUNK = 2**CHUNK_BITS  # words, for each of which a mask has a bit
RUN_UP = 16  # words. Fewer than one chunk in 10^11 needs more.
MOST_TRIES = 12  # in the tail. Each fails with a chance of 1/16.
# Our heights and NumPy's are within 2^-44 of the true ones, so a wider gap decides a test for both.
# A shader's doubt can be ignored in these tests, since it is only about words far smaller still.
LEAST_GAP = 2.0**-40

STATE, DIFFERENCE, INCREMENT, FACTOR = range(4)  # the 128-bit numbers of a seed
LOC, SCALE = 8, 9  # the elements that follow them
SUMMARY = 2  # elements at the start of a survey
NUMBERS, TAILS, FAILURES = range(3)  # the counters of a survey


def seed_of(state: int, increment: int, loc: float, scale: float) -> HostArray:
    numbers = halves([state, first_difference(state, increment), increment, MULTIPLIER])
    return np.concatenate([numbers, np.array([loc, scale]).view(LONG)])


def layer_table(ziggurat: Ziggurat) -> HostArray:
    """The limits, and then the bits of the steps."""
    return np.concatenate([ziggurat.limits, np.array(ziggurat.steps).view(LONG)], dtype=LONG)


def wedge_table(ziggurat: Ziggurat) -> HostArray:
    """For each layer, what turns two fractions into a point and a height: a factor for the first,
    and a term and a factor for the second. In the tail, the first is a fraction's logarithm."""
    rows = [(2 * POINTS * ziggurat.steps[i], *ziggurat.heights(i)) for i in range(1, LAYERS)]
    return np.array([(1 / ziggurat.edge, 1, -1), *rows]).astype(PAIR).ravel()


def word_state(k: KernelBuilder, table: Slot, seed: Slot, place: Value) -> Value:
    return state_at(k, table, load_whole(k, seed, STATE), load_whole(k, seed, DIFFERENCE), place)


def two_ints(k: KernelBuilder, low: Value | int, high: Value | int) -> Value:
    return k.call("d32l_words", Type.LONG, low, high)


def ints_of(both: Value) -> tuple[Value, Value]:
    return both.field("low", Type.INT), both.field("high", Type.INT)


class Walker:
    """Emits the code with which one thread follows the stream, an attempt at a time."""

    def __init__(self, k: KernelBuilder, job: Job, place: Value) -> None:
        table, seed, self.layers, self.wedges = (read.slot for read in job.formula.results)
        self.k, self.place = k, k.variable(place)
        self.state = k.variable(word_state(k, table, seed, place))
        self.increment, self.factor = (load_whole(k, seed, i) for i in (INCREMENT, FACTOR))
        self.is_unsure = k.variable(False)

    def take(self, function: str) -> Value:
        k = self.k
        taken = k.call(function, Type.LONG, self.state)
        k.assign(self.state, plus_product(k, self.increment, self.state, self.factor))
        k.assign(self.place, self.place + 1)
        return taken

    def attempt(self, in_tail: Callable[[Value], None]) -> Value:
        """Returns whether the attempt gives a number. For one of the tail, `in_tail` gets the 53
        digits of the fraction that chose it, with its sign in the top bit."""
        k, word = self.k, self.take("d32_pcg64_word")
        layer = k.let(ints_of(word)[0] & LAYERS - 1)
        digits = k.variable(k.call("d32_ziggurat_digits", Type.LONG, word))
        is_accepted = k.variable(k.call("d32l_lt", Type.BOOL, digits, k.load(self.layers, layer)))
        with k.when(~is_accepted):
            is_tail = k.let(layer.equals(0))
            with k.range(0, k.select(is_tail, MOST_TRIES, 1), unrolled=1), k.when(~is_accepted):
                k.assign(is_accepted, self.is_under_curve(layer, digits))
            with k.when(is_tail):
                k.assign(self.is_unsure, self.is_unsure | ~is_accepted)
                low, high = ints_of(digits)
                sign = ints_of(word)[0] >> TAIL_SIGN_BIT << 31
                in_tail(two_ints(k, low, high | sign))
        return is_accepted

    def is_under_curve(self, layer: Value, digits: Value) -> Value:
        """Chooses a height for the point. In the tail, it first chooses new digits too."""
        k = self.k

        def pair(function: str, *operands: Value) -> Value:
            return k.call(f"d32_{function}", Type.PAIR, *operands)

        along = k.variable(pair("from_53_bits", digits))
        with k.when(layer.equals(0)):
            k.assign(digits, self.take("d32_pcg64_digits"))
            rest = k.call("d32l_sub", Type.LONG, k.constant(2**53, LONG), digits)
            k.assign(along, pair("log", pair("from_53_bits", rest)))
        width, bottom, rise = (k.load(self.wedges, layer * 3 + i) for i in range(3))
        x, up = pair("mul", along, width), pair("from_53_bits", self.take("d32_pcg64_digits"))
        curve = pair("exp", pair("mul", pair("mul", x, x), k.constant(-0.5, PAIR)))
        gap = pair("sub", curve, pair("add", bottom, pair("mul", rise, up))).field("hi", Type.WORD)
        is_close = k.call("d32w_lt", Type.BOOL, k.call("d32w_abs", Type.WORD, gap), LEAST_GAP)
        k.assign(self.is_unsure, self.is_unsure | is_close)
        return k.call("d32w_lt", Type.BOOL, 0.0, gap)


@dataclass(frozen=True)
class OverChunks(Stored):
    chunks: int
    most_tails: int

    def with_lengths(self, new: Renumber) -> Self:
        return replace(self, chunks=new(self.chunks), most_tails=new(self.most_tails))

    @property
    def first_place(self) -> int:
        return SUMMARY + self.most_tails

    @property
    def first_chunk(self) -> int:
        return SUMMARY + 2 * self.most_tails


@dataclass(frozen=True)
class Survey(OverChunks):
    """Finds the words at which numbers begin. The last operand is the `wedge_table`.

    The result is int64, and most of its elements are two int32. It has, in this order:

    - the count of numbers and that of tails, and then the count of failures and of words used;
    - the digits of each tail, in any order, and then the place of each;
    - for each chunk, the count of numbers that begin in it, and a mask of their first words.

    Each thread guesses that an attempt begins RUN_UP words before its chunk. Nearly every word does
    begin one, so a wrong guess soon falls into step. The first chunk needs no guess, so all are
    right if each chunk's first attempt begins where the attempts of the chunk before it end. Any
    other seam is a failure, and so is a test that is too close to call. The host then draws all the
    numbers itself, as it must for about one number in 10^11.
    """

    @property
    def address_operands(self) -> int:
        return 4

    def passes(self, job: Job) -> list[Pass]:
        counters, spans = job.scratch(INT, 3), job.scratch(LONG, self.chunks)
        checkers = (self.chunks + CHUNK - 1) // CHUNK

        def check_seams(k: KernelBuilder) -> None:
            total, chunks = k.variable(0), k.parameter(self.chunks)
            with k.range(k.thread, chunks, k.parameter(checkers)) as i:
                record = k.load(job.output, i + k.parameter(self.first_chunk))
                k.assign(total, total + ints_of(record)[0])
                _, end = ints_of(k.load(spans, i))
                start, _ = ints_of(k.load(spans, k.least(i + 1, chunks - 1)))
                with k.when((end < 0) | ((i + 1 < chunks) & end.differs(start))):
                    k.atomic("add", counters, as_value(FAILURES), 1)
            k.atomic("add", counters, as_value(NUMBERS), total)

        def summarize(k: KernelBuilder) -> None:
            numbers, tails, failures = (k.load(counters, as_value(i)) for i in range(3))
            _, end = ints_of(k.load(spans, k.parameter(self.chunks - 1)))
            k.store(job.output, as_value(0), two_ints(k, numbers, tails))
            k.store(job.output, as_value(1), two_ints(k, failures, end))

        return [
            clear(job, counters),
            self.walk(job, counters, spans),
            each(job, checkers, check_seams)._replace(terms=CHUNK),
            each(job, 1, summarize),
        ]

    def walk(self, job: Job, counters: Slot, spans: Slot) -> Pass:
        """A span is where a chunk's attempts start and end. An end of -1 says it is unsure."""
        k = KernelBuilder(job.target)
        first = k.let(k.thread * CHUNK)
        walker = Walker(k, job, k.let(first - k.least(first, RUN_UP)))
        start, mask = k.variable(first), k.variable(0)

        def note_tail(place: Value, digits: Value) -> None:
            with k.when(first <= place):
                number = k.atomic("add", counters, as_value(TAILS), 1)
                with k.when(number < k.parameter(self.most_tails)):
                    k.store(job.output, number + SUMMARY, digits)
                    address = number + k.parameter(self.first_place)
                    k.store(job.output, address, two_ints(k, place, 0))

        with k.range(0, RUN_UP + CHUNK, unrolled=1), k.when(walker.place < first + CHUNK):
            place = k.let(walker.place)
            is_accepted = walker.attempt(functools.partial(note_tail, place))
            k.assign(start, k.select(place < first, walker.place, start))
            with k.when(is_accepted & (first <= place)):
                k.assign(mask, mask | as_value(1) << place - first)
        end = k.select(walker.is_unsure, -1, walker.place)
        k.store(spans, k.thread, two_ints(k, start, end))
        record = two_ints(k, k.call("d32i_count_ones", Type.INT, mask), mask)
        k.store(job.output, k.thread + k.parameter(self.first_chunk), record)
        return Pass(k.finish(), self.chunks, RUN_UP + CHUNK, 8 * ARITHMETIC)


@dataclass(frozen=True)
class Normal(OverChunks):
    """`Generator.normal`, or `standard_normal`.

    The last operands are the survey, the Offsets of its counts, and the bits of the standard normal
    numbers that the host has made: first the tails, in the survey's order, and then the rest.
    """

    is_standard: bool
    is_fused: bool

    @property
    def address_operands(self) -> int:
        return 6

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        seed = operands[1]
        state, difference = joined([*seed[:4].reshape(4, 1)])
        generator = generator_at(state, difference, 0)
        if self.is_standard:
            return generator.standard_normal(step.size).astype(PAIR)
        loc, scale = seed[LOC:].view(np.float64).tolist()
        return generator.normal(loc, scale, step.size).astype(PAIR)

    def passes(self, job: Job) -> list[Pass]:
        table, seed, layers, survey, offsets, from_host = (x.slot for x in job.formula.results)

        def rank_at(k: KernelBuilder, place: Value) -> tuple[Value, Value]:
            """How many numbers begin before that word, and whether one begins there."""
            chunk, bit = k.let(place >> CHUNK_BITS), k.let(place & CHUNK - 1)
            _, mask = ints_of(k.load(survey, chunk + k.parameter(self.first_chunk)))
            earlier = mask & k.call("d32i_low_ones", Type.INT, bit)
            rank = k.load(offsets, chunk) + k.call("d32i_count_ones", Type.INT, earlier)
            return k.let(rank), k.let((mask >> bit & 1).equals(1))

        def store_from_word(k: KernelBuilder) -> None:
            """What it stores for a tail is replaced by the next pass."""
            rank, is_number = rank_at(k, k.thread)
            with k.when(is_number):
                word = k.call("d32_pcg64_word", Type.LONG, word_state(k, table, seed, k.thread))
                step = k.load(layers, (ints_of(word)[0] & LAYERS - 1) + LAYERS)
                self.store(k, job, rank, k.call("d32_ziggurat_point", Type.LONG, word, step))

        def store_from_host(k: KernelBuilder) -> None:
            numbers, tails = ints_of(k.load(survey, as_value(0)))
            rank = k.variable(k.thread - tails + numbers)
            with k.when(k.thread < tails):
                place, _ = ints_of(k.load(survey, k.thread + k.parameter(self.first_place)))
                k.assign(rank, rank_at(k, place)[0])
            with k.when(rank < k.parameter(job.output.size)):
                self.store(k, job, rank, k.load(from_host, k.thread))

        cost = (8 if self.is_standard else 24) * ARITHMETIC
        return [
            each(job, self.chunks * CHUNK, store_from_word)._replace(cost=cost),
            each(job, from_host.size, store_from_host)._replace(cost=cost),
        ]

    def store(self, k: KernelBuilder, job: Job, rank: Value, x: Value) -> None:
        """Shifts and scales a standard normal float64, and stores it as a pair."""
        if not self.is_standard:
            loc, scale = (k.load(job.formula.results[1].slot, as_value(i)) for i in (LOC, SCALE))
            if not self.is_fused:
                x = k.call("d32_float64_mul", Type.LONG, x, scale)
                scale = k.constant(np.float64(1).view(LONG), LONG)
            x = k.call("d32_float64_fma", Type.LONG, x, scale, loc)
        k.doubt_if(k.call("d32_float64_is_tiny", Type.BOOL, x))
        value = k.call("d32_from_float64", Type.PAIR, x)
        with k.unless_in_doubt():
            k.store(job.output, rank, value)
