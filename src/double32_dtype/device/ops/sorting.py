"""A stable merge sort, and the binary search of a sorted array.

These kernels move and compare bits as integers. They do no arithmetic on floats, so they are never
in doubt.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Literal, NamedTuple, Self

import numpy as np

from ..kernel.dialects import GROUP
from ..kernel.language import Type, Value, as_value
from ..kernel.launch import BOOL, INT, LONG, PAIR, ULONG, WORD, DType, KernelBuilder, Slot
from .formula import Job, Rows, Stored
from .op import ARITHMETIC, Pass, Renumber, Step
from .view import HostArray

FIRST_RUN = 16  # the length of the runs that the first pass sorts
MERGED_BY_A_THREAD = 16  # a power of two, and at most 2 * FIRST_RUN
MERGED_BY_A_GROUP = GROUP * MERGED_BY_A_THREAD

SIGN, MAGNITUDE, INFINITY = -(2**31), 2**31 - 1, 0x7F800000

Side = Literal["left", "right", "bins"]
Key = list[Value]
"""Signed words, the most significant first."""


class Ties(Enum):
    """Which floats count as equal."""

    BITS = auto()  # none. This is the dtype's default sort, in which -0 comes before +0.
    VALUES = auto()  # both zeros, and all NaNs
    FLOAT64 = auto()  # those, and pairs that round to the same float64


def as_bits(slot: Slot) -> Slot:
    """The same array, read and written as integers."""
    return slot._replace(dtype={PAIR: LONG, WORD: INT, BOOL: INT}.get(slot.dtype, slot.dtype))


def rounded_low_word(k: KernelBuilder, high: Value, low: Value) -> Value:
    """The magnitude of the low word of d32_round_to_53_bits, worked out in integers."""
    size, is_below_high = k.let(low & MAGNITUDE), k.select((high ^ low) < 0, 1, 0)
    last_place = (((high & MAGNITUDE) - is_below_high) >> 23) - 29  # as a word's exponent
    exponent = k.call("d32i_clamp", Type.INT, size >> 23, 1, 255)
    dropped = k.call("d32i_clamp", Type.INT, last_place - exponent, 0, 25)
    base = k.let((exponent - 1) << 23)
    digits = k.let(size - base)
    # Doubling makes room for the half, even if no digit is dropped. A tie goes to the even side.
    half = (as_value(1) << dropped) - 1 + ((digits >> dropped) & 1)
    kept = k.let((digits * 2 + half) >> (dropped + 1))
    return k.select(kept.equals(0), 0, base + (kept << dropped))


def key_of(k: KernelBuilder, bits: Value, dtype: DType, ties: Ties = Ties.VALUES) -> Key:
    """Returns words that compare as csrc/numpy/dtype/order.c orders the values, with NaN last."""
    words = [bits]
    if bits.type is not Type.INT:
        words = [bits.field("low", Type.INT), bits.field("high", Type.INT)]
    if dtype in (LONG, ULONG):
        return [k.let(words[1] ^ SIGN * (dtype == ULONG)), k.let(words[0] ^ SIGN)]
    if dtype not in (PAIR, WORD):
        return words
    if ties is Ties.BITS:
        first, *rest = (k.let(word ^ ((word >> 31) & MAGNITUDE)) for word in words)
        # This makes -inf the least key, so that negative NaNs wrap around to follow the others.
        return [k.call("d32i_sub", Type.INT, first, MAGNITUDE - INFINITY), *rest]
    sizes = [k.let(word & MAGNITUDE) for word in words]
    if ties is Ties.FLOAT64:
        sizes[1] = rounded_low_word(k, *words)
    is_nan = k.let(as_value(INFINITY) < sizes[0])
    return [
        k.select(is_nan, MAGNITUDE, k.select(word < 0, as_value(0) - size, size))
        for word, size in zip(words, sizes, strict=True)
    ]


def as_integer(k: KernelBuilder, key: Key) -> Value:
    """Packs a key into an int32 or an int64 that has the same order."""
    return key[0] if len(key) == 1 else k.call("d32l_words", Type.LONG, key[1] ^ SIGN, key[0])


def as_compared(x: HostArray, ties: Ties) -> HostArray:
    return x.astype(np.float64) if ties is Ties.FLOAT64 else x


def is_less(a: Key, b: Key) -> Value:
    first = a[0] < b[0]
    return first if len(a) == 1 else first | (a[0].equals(b[0]) & is_less(a[1:], b[1:]))


class Arrays(NamedTuple):
    """What a pass leaves: the values, or for argsort their keys and their places in the row."""

    values: Slot
    places: Slot | None


@dataclass(frozen=True)
class Sort(Stored):
    """np.sort along the last axis, or with `gives_places` np.argsort, in int32.

    The first pass sorts short runs, and each later one merges pairs of runs. Equal elements keep
    their order.
    """

    ties: Ties
    gives_places: bool

    @property
    def address_operands(self) -> int:
        return 1

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        x = step.views[0].of(operands[0])
        if self.gives_places:
            return as_compared(x, self.ties).argsort(stable=True).astype(INT).ravel()
        result = x.copy()
        # Equal integers cannot be told apart, and NumPy's default sort is the quicker.
        result.sort(stable=self.ties is not Ties.BITS and step.dtype in (PAIR, WORD))
        return result.ravel()

    def passes(self, job: Job) -> list[Pass]:
        *outer, last = range(len(job.formula.shape))
        rows, size = Rows(job.formula, outer, [last]), job.output.size
        widths = [FIRST_RUN << i for i in range(((rows.length - 1) // FIRST_RUN).bit_length())]
        # The passes write these in turn, and the last writes the output.
        if self.gives_places:
            keys = LONG if job.formula.results[0].slot.dtype.itemsize == 8 else INT
            turns = [
                Arrays(job.scratch(keys, size), x) for x in (job.output, job.scratch(INT, size))
            ]
        else:
            turns = [Arrays(x, None) for x in (job.output, job.scratch(job.output.dtype, size))]
        written = [turns[i % 2] for i in range(len(widths), -1, -1)]
        return [
            self.sort_runs(job, rows, written[0]),
            *(self.merge(job, rows, x, written[i], written[i + 1]) for i, x in enumerate(widths)),
        ]

    def sort_runs(self, job: Job, rows: Rows, output: Arrays) -> Pass:
        """Builds the first pass.

        Each thread counts the elements of its run that precede its own.
        """
        k, source = KernelBuilder(job.target), job.formula.results[0].slot
        length = k.parameter(rows.length)
        number = k.let(k.thread // length)
        row, place = rows.row(k, number), k.let(k.thread - number * length)
        own = k.load(as_bits(source), row(place)[0])
        own_key, first = key_of(k, own, source.dtype, self.ties), k.let(place & -FIRST_RUN)
        address = k.variable(number * length + first)
        with k.range(first, k.least(first + FIRST_RUN, length)) as i:
            key = key_of(k, k.load(as_bits(source), row(i)[0]), source.dtype, self.ties)
            is_before = k.select(i < place, ~is_less(own_key, key), is_less(key, own_key))
            k.assign(address, address + k.select(is_before, 1, 0))
        k.store(as_bits(output.values), address, as_integer(k, own_key) if output.places else own)
        if output.places:
            k.store(output.places, address, place)
        return Pass(k.finish(), job.output.size, min(FIRST_RUN, rows.length), ARITHMETIC)

    def merge(self, job: Job, rows: Rows, width: int, source: Arrays, output: Arrays) -> Pass:
        """Merges neighbouring runs of that width. Each thread makes a stretch of the result.

        A binary search tells it how many of the elements before its stretch come from the left run.
        """
        k, stretches = KernelBuilder(job.target), -(-rows.length // MERGED_BY_A_THREAD)
        length, per_row, run = map(k.parameter, (rows.length, stretches, width))
        number = k.let(k.thread // per_row)
        place = k.let((k.thread - number * per_row) * MERGED_BY_A_THREAD)
        before = k.let(place & (run | (run - 1)))  # the elements of both runs that precede it
        remaining = k.let(length - (place - before))
        left_count = k.least(run, remaining)
        right_count = k.least(run, remaining - left_count)
        left = k.let(number * length + (place - before))
        right = k.let(left + left_count)
        end = k.let(right + right_count)

        def load(address: Value) -> Value:
            return k.load(as_bits(source.values), address)

        def key(bits: Value) -> Key:
            return key_of(k, bits, source.values.dtype, self.ties)

        # All the threads of a group first search for the start of the group's stretch. They read
        # the same addresses, and then each searches only the part that the group will read anyway.
        from_left, reached = k.variable(0), k.variable(0)
        steps = k.variable(k.parameter(width.bit_length() if width >= MERGED_BY_A_GROUP else 0))
        with k.range(0, 2) as stage:
            goal = k.select(stage.equals(0), before & -MERGED_BY_A_GROUP, before)
            most = k.variable(k.least(from_left + (goal - reached), left_count))
            k.assign(from_left, goal - k.least(goal - from_left, right_count))
            with k.range(0, steps), k.when(from_left < most):
                middle = k.let((from_left + most) >> 1)
                rival = key(load(right + (goal - 1 - middle)))
                is_too_many = k.let(is_less(rival, key(load(left + middle))))
                k.assign(most, k.select(is_too_many, middle, most))
                k.assign(from_left, k.select(is_too_many, from_left, middle + 1))
            k.assign(reached, goal)
            k.assign(steps, k.parameter(min(width, MERGED_BY_A_GROUP - 1).bit_length()))

        i, j = k.variable(left + from_left), k.variable(right + (before - from_left))
        a, b = (k.variable(load(k.least(x, end - 1))) for x in (i, j))
        first = k.let(left + before)
        with k.range(first, k.least(first + MERGED_BY_A_THREAD, end)) as address:
            is_right = k.let((j < end) & ((right <= i) | is_less(key(b), key(a))))
            taken = k.select(is_right, j, i)
            k.store(as_bits(output.values), address, k.select(is_right, b, a))
            if source.places and output.places:
                k.store(output.places, address, k.load(source.places, taken))
            following = load(k.least(taken + 1, end - 1))
            k.assign(a, k.select(is_right, a, following))
            k.assign(b, k.select(is_right, following, b))
            k.assign(i, k.select(is_right, i, taken + 1))
            k.assign(j, k.select(is_right, taken + 1, j))
        return Pass(k.finish(), rows.count * stretches, MERGED_BY_A_THREAD, 4 * ARITHMETIC)


@dataclass(frozen=True)
class Search(Stored):
    """np.searchsorted, in int32. The operands are the sorted array's first element, and the values.

    The side "bins" is "right", except that a value equal to the last element goes before it, as in
    the last bin of a histogram. Requires: both have one dtype, and the sorted array is not empty.
    """

    length: int
    stride: int
    side: Side
    ties: Ties

    def with_lengths(self, new: Renumber) -> Self:
        return replace(self, length=new(self.length), stride=new(self.stride))

    @property
    def address_operands(self) -> int:
        return 2

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        row = step.views[0]._replace(shape=(self.length,), strides=(self.stride,))
        ordered = as_compared(row.of(operands[0]), self.ties)
        values = as_compared(step.views[1].of(operands[1]), self.ties).ravel()
        places = ordered.searchsorted(values, "left" if self.side == "left" else "right")
        if self.side == "bins":
            places -= values == ordered[-1]
        return places.astype(INT)

    def passes(self, job: Job) -> list[Pass]:
        rows, k = Rows(job.formula), KernelBuilder(job.target)
        ordered, values = (read.slot for read in job.formula.results)
        first, address = rows.element(k, k.thread)
        own = key_of(k, k.load(as_bits(values), address), values.dtype, self.ties)
        low, high = k.variable(0), k.variable(k.parameter(self.length))
        steps = self.length.bit_length()
        with k.range(0, k.parameter(steps)), k.when(low < high):
            middle = k.let(low + ((high - low) >> 1))
            bits = k.load(as_bits(ordered), first + middle * k.parameter(self.stride))
            key = key_of(k, bits, values.dtype, self.ties)
            is_strict = as_value(self.side == "left")
            if self.side == "bins":
                is_strict = middle.equals(k.parameter(self.length - 1))
            is_before = k.select(is_strict, is_less(key, own), ~is_less(own, key))
            k.assign(low, k.select(is_before, middle + 1, low))
            k.assign(high, k.select(is_before, high, middle))
        k.store(job.output, k.thread, low)
        return [Pass(k.finish(), rows.count, steps, ARITHMETIC)]
