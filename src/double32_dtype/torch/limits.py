"""Tells when a value leaves the range in which a pair has all of its 48 bits.

Each test is part of an operation, or passes a value on, so that it needs no kernel of its own.
"""

import contextlib
import functools
import math
import operator
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..device.array import Array
from ..device.functions import primitives
from ..device.kernel.language import Type, Value, as_value
from ..device.kernel.launch import PAIR, WORD, KernelBuilder
from ..device.lower.operands import OVERFLOW
from ..device.ops.complex_product import SumOfProducts
from ..device.ops.faults import ErrorState, Failure
from ..device.ops.op import Pointwise, filled
from ..device.ops.pointwise import high_word
from ..device.ops.ufuncs import Ufunc, any_of
from ..device.ops.view import HostArray

LEAST_EXPONENT = -102  # below this, the low word runs out of exponent
LEAST = 2.0**LEAST_EXPONENT
LEAST_FACTOR = 2.0**-74  # the product of two of these is not rounded to zero

heeds_underflow = ContextVar("heeds_underflow", default=True)


class RangeError(ValueError):
    """A ValueError, which a device keeps for its next read if redone work raises it."""


TOO_SMALL = Failure(RangeError, "a nonzero value is under 2^-102")
SMALL_FACTOR = Failure(RangeError, "a nonzero factor of a matrix product is under 2^-74")
TOO_LARGE = Failure(RangeError, "a value is over 3.4e38")


def on_overflow(kind: str, flag: int) -> None:
    TOO_LARGE.report()


@contextlib.contextmanager
def watching(underflow: bool) -> Iterator[None]:
    """PyTorch is silent about NaN and poles. The mode "raise" would wait after each operation."""
    token = heeds_underflow.set(underflow)
    try:
        with np.errstate(all="ignore", over="call", call=on_overflow):
            yield
    finally:
        heeds_underflow.reset(token)


def is_below(k: KernelBuilder, x: Value, limit: float = LEAST) -> Value:
    return k.move("d32w_below", Type.BOOL, high_word(k, x), as_value(limit))


def fault_if_unexplained(k: KernelBuilder, is_tiny: Value, causes: Sequence[Value]) -> None:
    """A result may be tiny only if one of its causes is zero or not finite."""
    if causes:
        is_tiny &= ~(any_of(k, "d32w_iszero", causes) | any_of(k, "d32w_isnonfinite", causes))
    k.fault_if(is_tiny, TOO_SMALL)


def are_below(x: HostArray, limit: float = LEAST) -> NDArray[np.bool]:
    return np.abs(x.astype(np.float32)) < limit


def report_if_unexplained(is_tiny: NDArray[np.bool], causes: Sequence[HostArray]) -> None:
    """The same on the host."""
    if is_tiny.any():
        for cause in causes:
            is_tiny = is_tiny & np.isfinite(cause) & (cause != 0)
        if is_tiny.any():
            TOO_SMALL.report()


@dataclass(frozen=True)
class CheckedUfunc(Ufunc):
    """If its operand's magnitude is past `reach`, a tiny result is zero in float64 too."""

    reach: float | None = None

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        result = super().on_host(*operands, out=out)
        is_tiny = are_below(result)
        if self.reach and is_tiny.any():
            is_tiny &= are_below(operands[0], self.reach)
        report_if_unexplained(is_tiny, operands)
        return result

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        result = super().value(k, errors, *operands)
        is_tiny = is_below(k, result)
        if self.reach:
            is_tiny &= is_below(k, operands[0], self.reach)
        fault_if_unexplained(k, is_tiny, operands)
        return result


@dataclass(frozen=True)
class CheckedSumOfProducts(SumOfProducts):
    """A tiny term does no harm unless the sum is tiny too."""

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        result = super().on_host(*operands, out=out)
        if (is_tiny := are_below(result)).any():
            for x, y in operands[:2], operands[2:]:
                term = np.multiply(x.astype(WORD), y.astype(WORD))
                report_if_unexplained(is_tiny & are_below(term), [x, y])
        return result

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        result = super().value(k, errors, *operands)
        for factors in operands[:2], operands[2:]:
            term = k.call("d32w_mul", Type.WORD, *(high_word(k, x) for x in factors))
            fault_if_unexplained(k, is_below(k, result) & is_below(k, term), factors)
        return result


@dataclass(frozen=True)
class UnderflowCheck(Pointwise):
    """Passes its first operand on. The first `parts` are a result, and the others its causes."""

    parts: int = 1

    @property
    def can_fault(self) -> bool:
        return True

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        is_tiny = are_below(operands[0]) & are_below(operands[self.parts - 1])
        report_if_unexplained(is_tiny, operands[self.parts :])
        return filled(out, operands[0])

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        is_tiny = functools.reduce(operator.and_, (is_below(k, x) for x in operands[: self.parts]))
        fault_if_unexplained(k, is_tiny, operands[self.parts :])
        return operands[0]


@dataclass(frozen=True)
class SizeCheck(Pointwise):
    """Passes its operand on, which must be zero or at least that large."""

    least: float
    failure: Failure

    @property
    def can_fault(self) -> bool:
        return True

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        if (are_below(operands[0], self.least) & (operands[0] != 0)).any():
            self.failure.report()
        return filled(out, operands[0])

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        is_small = is_below(k, operands[0], self.least) & ~any_of(k, "d32w_iszero", operands)
        k.fault_if(is_small, self.failure)
        return operands[0]


@functools.cache
def ufunc_op(ufunc: np.ufunc, reach: float | None, is_checked: bool) -> Ufunc:
    types = (PAIR,) * (ufunc.nin + 1)
    return CheckedUfunc(ufunc, types, reach=reach) if is_checked else Ufunc(ufunc, types)


def checked_call(ufunc: np.ufunc, *operands: Array, reach: float | None = None) -> Array:
    """For a ufunc that is not zero if its operands are finite and not zero, as a product is."""
    return primitives.apply(ufunc_op(ufunc, reach, heeds_underflow.get()), PAIR, operands)


def sum_of_products(a: Array, p: Array, b: Array, q: Array) -> Array:
    op = CheckedSumOfProducts() if heeds_underflow.get() else SumOfProducts()
    return primitives.apply(op, PAIR, [a, p, b, q])


def passed_through(check: Pointwise, *operands: Array) -> Array:
    return primitives.apply(check, PAIR, operands) if heeds_underflow.get() else operands[0]


def checked(result: Array, *causes: Array) -> Array:
    """For a result that is not zero if its causes are finite and not zero."""
    return passed_through(UnderflowCheck(), result, *causes)


def checked_parts(real: Array, imag: Array, *causes: Array) -> Array:
    """The same for a complex result. It returns the real part."""
    return passed_through(UnderflowCheck(2), real, imag, *causes)


def check_factor(x: Array) -> None:
    """The result is dropped, or the product would need it stored. The test joins another kernel."""
    passed_through(SizeCheck(LEAST_FACTOR, SMALL_FACTOR), x)


def checked_size(x: Array) -> Array:
    return passed_through(SizeCheck(LEAST, TOO_SMALL), x)


def failure_of(number: complex, heeds_tiny: bool) -> Failure | None:
    sizes = abs(number.real), abs(number.imag)
    if any(OVERFLOW <= size < math.inf for size in sizes):
        return TOO_LARGE
    return TOO_SMALL if heeds_tiny and any(0 < size < LEAST for size in sizes) else None


def checked_number(number: complex, may_be_guard: bool = False) -> complex:
    if failure := failure_of(number, heeds_underflow.get() and not may_be_guard):
        failure.report()
    if may_be_guard or not failure_of(number, heeds_tiny=True):
        return number
    # It is rounded here, so that it becomes 0 with no warning.
    real, imag = (float(PAIR.type(x)) for x in (number.real, number.imag))
    return complex(real, imag) if isinstance(number, complex) else real
