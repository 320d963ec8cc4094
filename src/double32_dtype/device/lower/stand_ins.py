"""Numbers that no pair can hold, in calls that can stay on the device with the same result."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from ..._core import double32
from ..ops import scale
from . import elementwise, reductions, ufuncs
from .foresight import NEUTRAL
from .operands import Operand, OutOfRange, is_out_of_range
from .strided import FLOAT64, Strided

LARGEST, SMALLEST = np.finfo(double32).max, 2.0**-149
# Whether `x < number` and its kin mean the same of the next pair up, or else of the next one down.
ROUNDS_UP = {np.less: True, np.greater_equal: True, np.greater: False, np.less_equal: False}
KEEP_THE_LARGER = {"add", "subtract", "hypot", *NEUTRAL}


def wide_number(x: object) -> float | None:
    """Its value, if it is one real number outside the range."""
    if isinstance(x, Strided) and not x.shape and not x.imag_cell and x.is_wide:
        x = float(elementwise.fetch(x))
    return cast(float, x) if is_out_of_range(x) else None


def next_pair(number: float, is_up: bool) -> float:
    """Requires: the number is beyond all pairs, or nearer to zero than any."""
    is_outward = is_up == (number > 0)
    sizes = (LARGEST, math.inf) if abs(number) > 1 else (0.0, double32(SMALLEST))
    return cast(float, sizes[is_outward] if number > 0 else -sizes[is_outward])


def in_comparison(ufunc: np.ufunc, number: float, is_first: bool) -> Operand:
    if SMALLEST <= abs(number) < 1:
        return double32(number)
    return next_pair(number, ROUNDS_UP[ufunc] != is_first) if ufunc in ROUNDS_UP else math.nan


def beside(ufunc: np.ufunc, number: float, place: int, x: Strided) -> float:
    """Returns what may stand in for a guard or a sentinel. It takes a wait to see that it may.

    A guard counts only beside a zero or, if it is a bound, beside a value that it cuts off. A
    sentinel counts only beside an infinity.
    """
    sign = math.copysign(1, number)
    if abs(number) < 1:
        side = NEUTRAL[ufunc.__name__][place] if ufunc.__name__ in NEUTRAL else None
        if side == 0:
            raise OutOfRange
        distance = np.absolute if side is None else np.negative if side > 0 else np.positive
        nearest = double32(max(SMALLEST, abs(number) * 2.0**scale.TAIL))
        counts = ufuncs.call(np.less, ufuncs.call(distance, x), nearest)
    elif ufunc.__name__ in NEUTRAL and NEUTRAL[ufunc.__name__][place] == sign:
        counts = ufuncs.call(np.isinf, x)
    else:
        raise OutOfRange
    if elementwise.fetch(reductions.reduce(np.logical_or, counts, None)):
        raise OutOfRange
    return sign * (math.inf if abs(number) > 1 else 0.0)


def call(ufunc: np.ufunc, inputs: Sequence[Operand], **options: object) -> Strided:
    """Raises OutOfRange if the call is for the host."""
    numbers = [*map(wide_number, inputs)]
    arrays = [x for x in inputs if isinstance(x, Strided) and x.shape]
    if not any(numbers) or len(arrays) != 1 or arrays[0].dtype != FLOAT64 or arrays[0].is_wide:
        raise OutOfRange
    operands = [*inputs]
    for place, number in enumerate(numbers):
        if number is None:
            continue
        if ufunc in ufuncs.COMPARISONS:
            operands[place] = in_comparison(ufunc, number, place == 0)
        elif ufunc.__name__ in KEEP_THE_LARGER:
            operands[place] = beside(ufunc, number, place, arrays[0])
        elif ufunc in (np.multiply, np.divide):  # by two factors, of which the first is exact
            exact = 2.0 ** (scale.exponent_of(number) // 2)
            operands[place] = exact
            half = ufuncs.call(ufunc, *operands)
            return ufuncs.call(ufunc if place else np.multiply, half, number / exact, **options)
        else:
            raise OutOfRange
    return ufuncs.call(ufunc, *operands, **options)
