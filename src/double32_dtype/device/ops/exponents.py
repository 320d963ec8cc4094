"""The exponents of pairs, from which a device finds how large an array's elements are."""

from dataclasses import dataclass

import numpy as np

from ..kernel.language import Type, Value
from ..kernel.launch import KernelBuilder
from .faults import ErrorState
from .op import Pointwise, filled
from .pointwise import high_word
from .view import HostArray

NO_EXPONENT = -1000  # for zero, infinity and NaN. Any other element wins a maximum against it.
MAGNITUDE, INFINITY, FRACTION_BITS, BIAS = 0x7FFFFFFF, 0x7F800000, 23, 127


@dataclass(frozen=True)
class SignedExponent(Pointwise):
    """The exponent of a pair's high word, times 1 or -1, so that a maximum finds either end."""

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        x, sign = operands
        bits = x[..., None].view(np.int32)[..., 0] & MAGNITUDE
        exponent = ((bits >> FRACTION_BITS) - BIAS) * sign
        return filled(out, np.where((bits > 0) & (bits < INFINITY), exponent, NO_EXPONENT))

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        x, sign = operands
        bits = k.let(k.move("d32w_bits", Type.INT, high_word(k, x)) & MAGNITUDE)
        exponent = ((bits >> FRACTION_BITS) - BIAS) * sign
        return k.select(bits.differs(0) & (bits < INFINITY), exponent, NO_EXPONENT)
