"""The real or imaginary part of a complex product, as one operation, which is quick to record."""

from dataclasses import dataclass

import numpy as np

from ..._core import fma
from ..kernel.language import Value
from ..kernel.launch import BOOL, PAIR, KernelBuilder
from .faults import ErrorState
from .op import ARITHMETIC, Pointwise
from .ufuncs import Ufunc
from .view import HostArray

ABS, AT_LEAST = Ufunc(np.absolute, (PAIR,) * 2), Ufunc(np.greater_equal, (PAIR, PAIR, BOOL))
MULTIPLY, FMA = Ufunc(np.multiply, (PAIR,) * 3), Ufunc(fma, (PAIR,) * 4)


@dataclass(frozen=True)
class SumOfProducts(Pointwise):
    """a * p + b * q. The larger of a and b goes into the fma, since only its products can exceed
    the modulus of a complex product.

    Error: for z = a + ib, both parts of zw together are within 6u^2 |zw|, to first order. The
    smaller of a and b times w is within 4u^2, and has a modulus of at most |zw| / sqrt(2), so it
    contributes 2.83u^2. The two fma contribute at most as much again.
    """

    @property
    def name(self) -> str:
        return "multiply"

    @property
    def cost(self) -> int:
        return 3 * ARITHMETIC

    @property
    def can_fault(self) -> bool:
        return True

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        a, p, b, q = operands
        is_first = np.abs(a) >= np.abs(b)
        small = np.where(is_first, b, a) * np.where(is_first, q, p)
        result: HostArray = fma(np.where(is_first, a, b), np.where(is_first, p, q), small, out=out)
        return result

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        a, p, b, q = operands
        is_first = AT_LEAST.value(k, errors, ABS.value(k, errors, a), ABS.value(k, errors, b))
        small = MULTIPLY.value(k, errors, k.select(is_first, b, a), k.select(is_first, q, p))
        return FMA.value(k, errors, k.select(is_first, a, b), k.select(is_first, p, q), small)
