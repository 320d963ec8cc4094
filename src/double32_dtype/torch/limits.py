"""Tells when a value leaves the range in which a pair has all of its 48 bits."""

import contextlib
import math
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass

import numpy as np

from ..device.array import Array
from ..device.functions import primitives
from ..device.kernel.language import Type, Value, as_value
from ..device.kernel.launch import PAIR, WORD, KernelBuilder
from ..device.lower.operands import OVERFLOW
from ..device.ops.faults import ErrorState, Failure
from ..device.ops.op import Pointwise, filled
from ..device.ops.pointwise import high_word
from ..device.ops.ufuncs import any_of
from ..device.ops.view import HostArray

LEAST_EXPONENT = -102  # below this, the low word runs out of exponent
LEAST = 2.0**LEAST_EXPONENT

heeds_underflow = ContextVar("heeds_underflow", default=True)


class OutOfRange(ValueError):
    """A ValueError, which a device keeps for its next read if redone work raises it."""


TOO_SMALL = Failure(OutOfRange, "a nonzero value is under 2^-102")
TOO_LARGE = Failure(OutOfRange, "a value is over 3.4e38")


def on_overflow(*_: object) -> None:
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


@dataclass(frozen=True)
class UnderflowCheck(Pointwise):
    """Passes its first operand on. That may be tiny only if another is zero or not finite."""

    @property
    def can_fault(self) -> bool:
        return True

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        result, *causes = np.broadcast_arrays(*operands)
        is_tiny = np.abs(result.astype(WORD)) < LEAST
        if is_tiny.any():
            suspects = np.array([x[is_tiny] for x in causes])
            if (np.isfinite(suspects) & (suspects != 0)).all(axis=0).any():
                TOO_SMALL.report()
        return filled(out, result)

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        result, *causes = operands
        is_tiny = k.move("d32w_below", Type.BOOL, high_word(k, result), as_value(LEAST))
        is_exact = any_of(k, "d32w_iszero", causes) | any_of(k, "d32w_isnonfinite", causes)
        k.fault_if(is_tiny & ~is_exact, TOO_SMALL)
        return result


def checked(result: Array, *operands: Array) -> Array:
    """For a result that is not zero if the operands are finite and not zero, as a product is."""
    if not heeds_underflow.get():
        return result
    return primitives.apply(UnderflowCheck(), PAIR, [result, *operands])


def checked_number(number: float) -> float:
    if OVERFLOW <= abs(number) < math.inf:
        TOO_LARGE.report()
    if 0 < abs(number) < LEAST:
        if heeds_underflow.get():
            TOO_SMALL.report()
        return float(PAIR.type(number))  # so that it becomes 0 with no warning
    return number
