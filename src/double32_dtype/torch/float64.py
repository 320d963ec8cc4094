"""Between pairs and the bits of float64, held as int64, in kernels that have no float64."""

from dataclasses import dataclass

import numpy as np

from ..device.kernel.language import Type, Value
from ..device.kernel.launch import LONG, PAIR, WORD, KernelBuilder
from ..device.ops.faults import ErrorState
from ..device.ops.op import ARITHMETIC, Pointwise, filled
from ..device.ops.pointwise import high_word
from ..device.ops.view import HostArray
from .limits import LEAST, LEAST_EXPONENT, TOO_LARGE, TOO_SMALL

BIAS = 1023
FRACTION_BITS = 20  # of the high word
TAIL_BITS = 29  # those of float64's significand that float32's lacks


@dataclass(frozen=True)
class FromFloat64(Pointwise):
    """The host's cast, for values that are in range."""

    heeds_underflow: bool

    @property
    def cost(self) -> int:
        return 2 * ARITHMETIC

    @property
    def can_fault(self) -> bool:
        return True

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        values = operands[0].view(np.float64)
        if self.heeds_underflow and values[np.abs(values) < LEAST].any():
            TOO_SMALL.report()
        return values.astype(PAIR) if out is None else filled(out, values)

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        low, high = (operands[0].field(name, Type.INT) for name in ("low", "high"))
        exponent = k.let((k.call("d32i_shr", Type.INT, high, FRACTION_BITS) & 0x7FF) - BIAS)
        fraction = k.let(high & 2**FRACTION_BITS - 1)
        is_nonfinite = k.let(exponent.equals(BIAS + 1))
        is_zero = k.let(((high & 2**31 - 1) | low).equals(0))

        is_too_large = k.let(~(exponent <= 127) & ~is_nonfinite)
        k.fault_if(is_too_large, TOO_LARGE)
        least = LEAST_EXPONENT if self.heeds_underflow else -151
        if self.heeds_underflow:
            k.fault_if((exponent < least) & ~is_zero, TOO_SMALL)
        # At the ends of the range a word may overflow, or be rounded twice as it is scaled.
        plain_exponent = k.call("d32i_clamp", Type.INT, exponent, -97, 126)
        is_plain = k.let(exponent.equals(plain_exponent))
        k.doubt_if(~is_plain & ~(exponent < least) & (exponent <= 127))

        significand = nearest_pair(k, fraction | 2**FRACTION_BITS, low)
        size = k.call("d32_scale2", Type.PAIR, significand, plain_exponent - 23)
        zero, infinity, nan = (k.constant(x, PAIR) for x in (0, np.inf, np.nan))
        other = k.select(is_nonfinite, k.select((fraction | low).equals(0), infinity, nan), zero)
        size = k.select(is_plain, size, other)
        return k.select(high < 0, k.move("d32_neg", Type.PAIR, size), size)


def nearest_pair(k: KernelBuilder, high: Value, low: Value) -> Value:
    """To a significand of 53 bits, over 2^29. Each word is rounded to nearest, as on the host."""
    spilled = k.call("d32i_shr_unsigned", Type.INT, low, TAIL_BITS)
    head, tail = k.let((high << 32 - TAIL_BITS) | spilled), k.let(low & 2**TAIL_BITS - 1)
    carry = k.select(tail + (head & 1) <= 2 ** (TAIL_BITS - 1), 0, 1)
    hi, lo = (
        high_word(k, k.call("d32_from_int", Type.PAIR, n))
        for n in (head + carry, tail - (carry << TAIL_BITS))
    )
    lo = k.call("d32w_mul", Type.WORD, lo, k.constant(2.0**-TAIL_BITS, WORD))
    return k.call("d32_fast_two_sum", Type.PAIR, hi, lo)


@dataclass(frozen=True)
class ToFloat64(Pointwise):
    """The nearest float64."""

    @property
    def cost(self) -> int:
        return 4 * ARITHMETIC

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        return filled(out, operands[0].astype(np.float64).view(LONG))

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        (x,) = operands
        is_zero, is_nonfinite, is_nan, is_negative = (
            k.move(f"d32w_{test}", Type.BOOL, high_word(k, x))
            for test in ("iszero", "isnonfinite", "isnan", "signbit")
        )
        is_special = k.let(is_zero | is_nonfinite)
        size = k.select(is_special, k.constant(1, PAIR), k.move("d32_abs", Type.PAIR, x))
        parts = k.call("d32_frexp", Type.FRACTION_AND_EXPONENT, size)
        scaled = k.call("d32_scale2", Type.PAIR, parts.field("fraction", Type.PAIR), 53)
        significand = k.call("d32_to_long", Type.LONG, k.call("d32_rint", Type.PAIR, scaled))

        # The leading bit of the significand adds one to the exponent.
        exponent = parts.field("exponent", Type.INT) + (BIAS - 2)
        plain = significand.field("high", Type.INT) + (exponent << FRACTION_BITS)
        special = k.select(is_zero, 0, k.select(is_nan, 0x7FF80000, 0x7FF00000))
        high = k.select(is_special, special, plain) | (k.select(is_negative, 1, 0) << 31)
        return k.call("d32l_words", Type.LONG, significand.field("low", Type.INT), high)
