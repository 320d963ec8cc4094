"""Random numbers from NumPy's default generator, PCG64, each worked out from its place alone.

The generator's step is s -> A s + c, modulo 2^128. So after n steps its state is s + G(n) d, where
d is what the first step adds, and G(n) = 1 + A + ... + A^(n - 1). G does not depend on the seed.
A table has G(j + 1) for each place j in a block, and G(i) and A^i for each block's start i. Then
G(i + j + 1) = G(i) + A^i G(j + 1), so a number costs two products.
"""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernel.language import Type, Value, as_value
from ..kernel.launch import LONG, PAIR, KernelBuilder, Slot
from .op import ARITHMETIC, Pointwise, Step, filled
from .view import HostArray, View

MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645  # A
MODULUS = 2**128
BLOCK_BITS = 12
BLOCK = 2**BLOCK_BITS
# The host draws and discards up to this many numbers, rather than jump over them.
LONGEST_GAP = 1024

# What d32_uniform requires, and a limit that keeps its results well inside a pair's range.
MOST_BITS, LEAST_EXPONENT, LARGEST_BOUND = 125, -96, 2.0**64


def halves(numbers: Iterable[int]) -> HostArray:
    """Two int64 for each number, with its low half first."""
    data = b"".join((n % MODULUS).to_bytes(16, "little") for n in numbers)
    return np.frombuffer(data, "<i8").astype(LONG)


def joined(words: Sequence[HostArray]) -> list[int]:
    """The inverse of `halves`, for signed numbers. Each array repeats one element."""
    values = [int(x.flat[0]) for x in words]
    return [low % 2**64 + (high << 64) for low, high in zip(values[::2], values[1::2], strict=True)]


def jump_table(blocks: int) -> HostArray:
    numbers, total = [], 0
    for _ in range(BLOCK):
        total = (total * MULTIPLIER + 1) % MODULUS
        numbers.append(total)
    start, power, growth = 0, 1, pow(MULTIPLIER, BLOCK, MODULUS)
    for _ in range(blocks):
        numbers += start, power
        start, power = (start + power * total) % MODULUS, power * growth % MODULUS
    return halves(numbers)


def first_difference(state: int, increment: int) -> int:
    return (MULTIPLIER - 1) * state + increment


def generator_at(state: int, difference: int, place: int) -> np.random.Generator:
    increment = difference - first_difference(state, 0)
    bits = np.random.PCG64(0)
    bits.state = {**bits.state, "state": {"state": state % MODULUS, "inc": increment % MODULUS}}
    return np.random.Generator(bits.advance(place))


def load_whole(k: KernelBuilder, array: Slot, number: Value | int) -> Value:
    """Loads one of the numbers of an array that `halves` made."""
    low, high = (k.load(array, as_value(number * 2 + i)) for i in (0, 1))
    return k.call("d32q_halves", Type.INT128, low, high)


def plus_product(k: KernelBuilder, term: Value, a: Value, b: Value) -> Value:
    return k.call("d32q_add", Type.INT128, term, k.call("d32q_mul", Type.INT128, a, b))


def state_at(k: KernelBuilder, table: Slot, state: Value, difference: Value, place: Value) -> Value:
    """The state that gives the word at that place in the stream."""
    block = k.let((place >> BLOCK_BITS) * 2 + BLOCK)
    entries = [load_whole(k, table, i) for i in (block, block + 1, k.let(place & BLOCK - 1))]
    return plus_product(k, state, plus_product(k, *entries), difference)


@dataclass(frozen=True)
class Random(Pointwise):
    """`Generator.random`.

    The operands are the table, a placeholder whose address is the place in the stream, and then the
    halves of s and of d.
    """

    @property
    def address_operands(self) -> int:
        return 2

    @property
    def cost(self) -> int:
        return 6 * ARITHMETIC

    def draw(self, generator: np.random.Generator, count: int, *bounds: int) -> NDArray[np.float64]:
        return generator.random(count)

    def from_digits(self, k: KernelBuilder, digits: Value, *bounds: Value) -> Value:
        return k.call("d32_from_53_bits", Type.PAIR, digits)

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        state, difference, *bounds = joined([*map(View.of, step.views[2:], operands[2:])])
        return self.draw(generator_at(state, difference, 0), step.size, *bounds).astype(PAIR)

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        state, difference, *bounds = joined(operands[2:])
        places, inverse = np.unique(operands[1].astype(np.intp), return_inverse=True)
        parts = []
        for run in np.split(places, np.flatnonzero(np.diff(places) > LONGEST_GAP) + 1):
            first, last = int(run[0]), int(run[-1])
            drawn = self.draw(generator_at(state, difference, first), last + 1 - first, *bounds)
            parts.append(drawn[run - first])
        return filled(out, np.concatenate(parts)[inverse].astype(PAIR))

    def value_from(self, k: KernelBuilder, table: Slot, *operands: Value) -> Value:
        """Replaces `value` for this operation, which also needs the table to load from."""
        state, difference, *bounds = (
            k.call("d32q_halves", Type.INT128, *pair)
            for pair in zip(operands[2::2], operands[3::2], strict=True)
        )
        there = state_at(k, table, state, difference, k.let(operands[1]))
        digits = k.call("d32_pcg64_digits", Type.LONG, there)
        return self.from_digits(k, digits, *bounds)


@dataclass(frozen=True)
class Uniform(Random):
    """`Generator.uniform`. Its further operands are the halves of a `Bounds`."""

    is_fused: bool

    @property
    def cost(self) -> int:
        return 14 * ARITHMETIC

    def draw(self, generator: np.random.Generator, count: int, *bounds: int) -> NDArray[np.float64]:
        return generator.uniform(*Bounds(*bounds).as_floats(), count)

    def from_digits(self, k: KernelBuilder, digits: Value, *bounds: Value) -> Value:
        low, width, scale = bounds
        exponent = scale.field("low", Type.LONG).field("low", Type.INT)
        return k.call("d32_uniform", Type.PAIR, digits, low, width, exponent, self.is_fused)


class Bounds(NamedTuple):
    """An interval in fixed point, as d32_uniform takes it."""

    low: int  # in units of 2^(exponent - 53)
    width: int  # in units of 2^exponent
    exponent: int

    def as_floats(self) -> tuple[float, float]:
        low = math.ldexp(self.low, self.exponent - 53)
        return low, low + math.ldexp(self.width, self.exponent)


def lowest_bit(x: float) -> int:
    """The exponent of the lowest bit that is set. Requires: x is not zero."""
    numerator, denominator = x.as_integer_ratio()
    return (numerator & -numerator).bit_length() - denominator.bit_length()


@functools.lru_cache(256)
def bounds_of(low: float, high: float) -> Bounds | None:
    """Returns the interval in fixed point, or None if it does not fit or NumPy would refuse it."""
    if not -LARGEST_BOUND < low < high < LARGEST_BOUND:
        return None
    width = high - low
    exponent = min(lowest_bit(width), lowest_bit(low) + 53) if low else lowest_bit(width)
    if exponent < LEAST_EXPONENT or math.frexp(abs(low) + width)[1] + 53 - exponent > MOST_BITS:
        return None
    bounds = Bounds(
        int(math.ldexp(low, 53 - exponent)), int(math.ldexp(width, -exponent)), exponent
    )
    # The host may have to redo some draws, and NumPy takes an upper end instead of a width. So the
    # upper end must give this width back exactly.
    return bounds if bounds.as_floats()[1] - low == width else None


@functools.cache
def numpy_fuses() -> bool:
    """Whether NumPy's compiler made one fma of `low + width * u`, as is usual on Arm."""
    fractions = np.random.default_rng(0).random(64)
    return not np.array_equal(np.random.default_rng(0).uniform(-1.5, 1.5, 64), fractions * 3 - 1.5)
