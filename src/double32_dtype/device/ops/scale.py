"""Estimates of how large a float64 array's elements are, and whether pairs can hold them.

An estimate costs no kernel and no wait, since it follows from those of the operands.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .view import HostArray

# Binary exponents. Below the least, a pair's low word is subnormal and has lost bits.
LEAST, MOST = -102, 127
TAIL = 48  # an element this far below its array's largest would vanish in a sum, and may be lost
FEW = 16  # elements. So short an array is more often a list of constants, and has no tails.
ORDINARY = 12  # anything this near to 1 counts as 1, so that the estimates of a loop do not drift
GUARD = 40  # a number this far below an array is added to it for the sake of its zeros
RESIDUE = 64  # rounding leaves values such as sin(pi) up to this far below an array's largest
MILD = 36  # within this of 1, no product of two operands needs to be measured
MARGIN = 18  # for what an estimate cannot know


class Scale(NamedTuple):
    """The exponents of the smallest and largest elements, of those neither zero nor infinite."""

    low: float
    high: float
    may_vanish: bool = False  # as the whole result of `exp` may, whatever the estimate says
    has_tails: bool = True  # if not, its smallest elements may be the ones that matter

    @property
    def is_mild(self) -> bool:
        """Whether no sum of products of two such comes near the edge."""
        return not self.may_vanish and self.low >= -MILD and self.high <= MILD

    def taken_whole(self) -> "Scale":
        """The estimate for an array whose small elements are not to pass for tails."""
        return self._replace(has_tails=False)

    def of_selection(self) -> "Scale":
        """A mask, an index or a bound may leave out all the large elements, such as fill values."""
        return self.taken_whole() if self.high - self.low > RESIDUE else self

    def fits(self, has_tails: bool, margin: int = 0) -> bool:
        low = max(self.low, self.high - TAIL) if has_tails and self.has_tails else self.low
        return low >= LEAST + margin and self.high <= MOST - margin

    def without_tails(self) -> "Scale":
        """An array that reaches below the range has tails, of which nobody needs to hear."""
        return self._replace(low=self.high) if self.low < LEAST else self

    def unless_ordinary(self) -> "Scale | None":
        """Nodes keep None for the usual estimate, which is the quickest to test for."""
        if self.low > self.high:
            return ZERO
        if self.high - self.low > GUARD or (self.low < -2 * ORDINARY and not self.has_tails):
            return self
        if abs(self.high) > ORDINARY:  # to keep a narrow spread would make each quotient widen it
            return self._replace(low=self.high)
        return VANISHING if self.may_vanish else None


ONE, VANISHING, ZERO = Scale(0, 0), Scale(0, 0, True), Scale(math.inf, -math.inf)
DECADES = Scale(-64, 64, may_vanish=True, has_tails=False)  # of 10**x: any product measures it
UNSET = Scale(*ZERO)  # of np.empty, whose leftovers must decide nothing


def exponent_of(size: float) -> int:
    return math.frexp(size)[1] - 1


def is_ordinary_number(x: object) -> bool:
    """Whether it is one of Python's real numbers, and so near to 1 that it needs no estimate."""
    return (type(x) is float or type(x) is int) and 2.0**-ORDINARY < abs(x) < 2.0**ORDINARY


def of_number(value: complex) -> Scale:
    """Like zero, NaN and infinity say nothing of the size of the other elements."""
    exponent = exponent_of(size := max(abs(value.real), abs(value.imag)))
    return Scale(exponent, exponent) if 0 < size < math.inf else ZERO


def measured(values: HostArray) -> Scale:
    if values.dtype.kind == "c":
        sizes = np.maximum(np.abs(values.real), np.abs(values.imag))
    else:
        sizes = np.abs(values.astype(np.float64, copy=False))
    if values.size <= FEW:  # for which Python is quicker than NumPy's reductions
        few = [x for x in sizes.ravel().tolist() if 0 < x < math.inf]
        return Scale(exponent_of(min(few)), exponent_of(max(few))) if few else ZERO
    if not math.isfinite(largest := sizes.max()):
        sizes = sizes[np.isfinite(sizes)]
        largest = sizes.max(initial=0)
    if not largest:
        return ZERO
    return Scale(exponent_of(sizes.min() or sizes[sizes > 0].min()), exponent_of(largest))


def hull(scales: Sequence[Scale]) -> Scale:
    """Of an array whose elements are taken from those."""
    lows, highs, may_vanish, has_tails = zip(*scales, strict=True)
    return Scale(min(lows), max(highs), all(may_vanish), all(has_tails))


def of_sum(scales: Sequence[Scale], are_numbers: Sequence[bool]) -> Scale:
    terms = [x for x in scales if x != ZERO] or [ZERO]
    high = max(x.high for x in terms)
    numbers = [x.high for x, is_number in zip(scales, are_numbers, strict=True) if is_number]
    guards = [x for x in numbers if -math.inf < x < high - GUARD and not all(are_numbers)]
    low = min(guards, default=max(x.low for x in terms))
    return Scale(low, high, has_tails=all(x.has_tails for x in terms))


def of_product(
    scales: Sequence[Scale], degrees: Sequence[float], are_numbers: Sequence[bool]
) -> Scale:
    """Each factor is raised to its degree. Another array might be zero in truth, so only numbers
    leave it as it was that the result may vanish."""
    factors = [(x, degree) for x, degree in zip(scales, degrees, strict=True) if degree]
    if any(x == ZERO for x, _ in factors):
        return ZERO if all(degree > 0 for x, degree in factors if x == ZERO) else ONE
    ends = [sorted((x.low * degree, x.high * degree)) for x, degree in factors]
    arrays = [x for x, is_number in zip(scales, are_numbers, strict=True) if not is_number]
    may_vanish = all(x.may_vanish for x in arrays or scales[:1]) and degrees[0] > 0
    low, high = round(sum(x for x, _ in ends)), round(sum(x for _, x in ends))
    return Scale(low, high, may_vanish, all(x.has_tails for x in scales))
