"""A stable merge sort, and the binary search of a sorted array.

These kernels move and compare bits as integers. They do no arithmetic on floats, so they are never
in doubt.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Literal, NamedTuple, Self

import numpy as np

from ..kernel.language import Type, Value, as_value
from ..kernel.launch import BOOL, INT, LONG, PAIR, ULONG, WORD, DType, KernelBuilder, Slot
from .formula import Job, Rows, Stored
from .op import ARITHMETIC, Pass, Renumber, Step
from .view import HostArray

FIRST_RUN = 16  # the length of the runs that the first pass sorts
SEARCHES = 4  # how many elements one thread merges
WARP = 32  # how many adjacent threads run in step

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


def float_bits_of(k: KernelBuilder, key: Key) -> Value:
    """The inverse of key_of, for floats with Ties.BITS."""
    first = k.call("d32i_add", Type.INT, key[0], MAGNITUDE - INFINITY)
    words = [k.let(word ^ ((word >> 31) & MAGNITUDE)) for word in (first, *key[1:])]
    return words[0] if len(key) == 1 else k.call("d32l_words", Type.LONG, *words)


def as_compared(x: HostArray, ties: Ties) -> HostArray:
    return x.astype(np.float64) if ties is Ties.FLOAT64 else x


def is_less(a: Key, b: Key, if_equal: Value | None = None) -> Value:
    later = is_less(a[1:], b[1:], if_equal) if len(a) > 1 else if_equal
    return a[0] < b[0] if later is None else (a[0] < b[0]) | (a[0].equals(b[0]) & later)


class Merging(NamedTuple):
    """An element of one of two runs that are being merged."""

    bits: Value
    key: Key
    wins_ties: Value  # whether it is in the left run
    passed: Value  # a variable: the address up to which the other run is known to precede it
    last_other: Value  # the address of the other run's last element
    shift: Value  # from `passed` to its address in the result


class Arrays(NamedTuple):
    """What a pass leaves: the values or their keys, and for argsort their places in the row."""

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
        if self.ties is Ties.BITS and job.output.dtype in (PAIR, WORD):
            # Keys are quicker to compare, and the last pass can turn these back into floats.
            written[:-1] = [Arrays(as_bits(x.values), None) for x in written[:-1]]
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
            is_before = is_less(key, own_key, i < place)
            k.assign(address, address + k.select(is_before, 1, 0))
        stores_keys = output.places or output.values.dtype != source.dtype
        k.store(as_bits(output.values), address, as_integer(k, own_key) if stores_keys else own)
        if output.places:
            k.store(output.places, address, place)
        return Pass(k.finish(), job.output.size, min(FIRST_RUN, rows.length), ARITHMETIC)

    def merge(self, job: Job, rows: Rows, width: int, source: Arrays, output: Arrays) -> Pass:
        """Merges neighbouring runs of that width.

        A binary search counts the elements of the other run that precede an element. Adjacent
        threads have adjacent elements, so they read and write nearly the same addresses. Each
        thread makes several searches in step, which share their waits for memory.
        """
        k, size = KernelBuilder(job.target), job.output.size
        length, run, last = map(k.parameter, (rows.length, width, size - 1))
        first = k.let((k.thread & -WARP) * SEARCHES + (k.thread & WARP - 1))
        addresses = [k.let(first + i * WARP) for i in range(SEARCHES)]

        def load(address: Value) -> tuple[Value, Key]:
            bits = k.load(as_bits(source.values), address)
            return bits, key_of(k, bits, source.values.dtype, self.ties)

        def element_at(address: Value) -> Merging:
            row = k.let(address // length * length)
            place = k.let(address - row)
            other, skipped = k.least((place & run * -1) ^ run, length), k.let(place & run)
            before_other = k.let(row + other - 1)
            return Merging(
                *load(address),
                wins_ties=k.let(skipped.equals(0)),
                passed=k.variable(before_other),
                last_other=k.let(before_other + k.least(run, length - other)),
                shift=k.let(address - skipped - before_other),
            )

        elements = [element_at(k.least(address, last)) for address in addresses]
        with k.range(0, k.parameter(width.bit_length())) as halvings:
            for x in elements:
                tried = k.let(x.passed + k.least(run >> halvings, x.last_other - x.passed))
                is_ahead = is_less(x.key, load(tried)[1], x.wins_ties)
                k.assign(x.passed, k.select(is_ahead, x.passed, tried))
        is_stored_alike = output.values.dtype == source.values.dtype
        for x, address in zip(elements, addresses, strict=True):
            with k.when(address <= last):
                bits = x.bits if is_stored_alike else float_bits_of(k, x.key)
                k.store(as_bits(output.values), x.passed + x.shift, bits)
                if source.places and output.places:
                    k.store(output.places, x.passed + x.shift, k.load(source.places, address))
        threads = -(-size // (SEARCHES * WARP)) * WARP
        return Pass(k.finish(), threads, SEARCHES, width.bit_length() * ARITHMETIC // 2)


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
