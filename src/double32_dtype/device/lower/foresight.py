"""Foreseeing that a float64 result would leave the range of pairs, so that the host takes the call.

Only products can leave it by surprise. When the estimate of one nears the edge, its operands are
measured, and decide. An estimate is the same wherever its array lies, and so the bits are too.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from ... import _core
from ..kernel.launch import INT, PAIR
from ..ops import scale
from ..ops.any_order import InAnyOrder
from ..ops.exponents import NO_EXPONENT, SignedExponent
from ..ops.faults import error_state, warn
from ..ops.op import Op, Step
from ..ops.pointwise import Gather, Where
from ..ops.products import Product, ShortProduct
from ..ops.reductions import Reduction
from ..ops.scale import FEW, MARGIN, ONE, VANISHING, ZERO, Scale
from ..ops.scatters import Put, Scatter
from ..ops.ufuncs import STEEP, Ufunc
from ..ops.view import HostArray, View, dense
from ..ops.writes import Write
from . import layout
from .operands import OutOfRange, is_double
from .strided import Strided

Degrees = tuple[float, ...]

DEGREES: dict[np.ufunc, Degrees] = {
    np.multiply: (1, 1),
    np.divide: (1, -1),
    np.floor_divide: (1, -1),
    np.square: (2,),
    np.reciprocal: (-1,),
    np.sqrt: (1 / 2,),
    np.cbrt: (1 / 3,),
}
SUMS = {np.add, np.subtract, np.hypot}
POWERS = {np.power, np.float_power}
EXPONENTIALS = {"exp", "exp2", "erfc", "ndtr"}
# These are about x where x is small, and near 1 elsewhere.
THROUGH_ZERO: set[np.ufunc] = {_core.erf, np.expm1, np.log1p, np.sin, np.tan, np.sinh, np.tanh}
THROUGH_ZERO |= {np.arcsin, np.arctan, np.arcsinh, np.arctanh}
NEAR_ONE = {np.cos, np.cosh, np.arccos, np.arccosh, np.arctan2, np.log, np.log2, np.log10, np.sign}
AS_THE_FIRST = {np.copysign, np.nextafter}
# For each operand, the sign of the infinity that never changes the result.
NEUTRAL: dict[str, tuple[int, ...]] = {"clip": (0, -1, 1), "minimum": (1, 1), "maximum": (-1, -1)}
NEUTRAL |= {"fmin": NEUTRAL["minimum"], "fmax": NEUTRAL["maximum"]}
MOST_FORESEEN = 8  # the degree up to which a power of ordinary numbers stays in range
MOST_FINDINGS = 4096
MOST_FETCHED = 4096  # elements. A larger operand is measured where it is.

VANISHED = "underflow: a whole result of exp or a power is too small for double32"

KNOWN_ESTIMATES: dict[object, Scale | None] = {}  # those that no values could have changed


@dataclass
class Finding:
    """What the operands of a product were last measured to be, when their estimates were the same.

    A loop near the edge would else wait in each turn. It waits in turns 1, 2, 32, 512 and so on.
    """

    scales: tuple[Scale, ...] = ()
    turns: int = 0
    due: int = 1

    def is_due(self, operands: Sequence[Strided]) -> bool:
        """Counts a turn."""
        self.turns += 1
        is_free = all(x.size <= FEW and x.cell.node.host is not None for x in operands)
        return is_free or self.turns >= self.due

    def measure(self, operands: Sequence[Strided]) -> tuple[Scale, ...]:
        """That an operand is all zeros says nothing of the next turn, so its estimate is kept."""
        found, before = tuple(map(measure, operands)), self.scales
        pairs = zip(found, operands, strict=True)
        self.scales = tuple(estimate_of(x) if y == ZERO else y for y, x in pairs)
        drifts = [abs(a.high - b.high) for a, b in zip(before, self.scales, strict=False)]
        is_steady = before and not any(drift > scale.ORDINARY for drift in drifts)
        self.due = 16 * self.turns if is_steady else self.turns + 1
        return found


def values_of(x: Strided) -> HostArray:
    start, stop = x.layout.bounds
    return x.layout.of(x.queue.read(x.cell, start, stop), -start)


def measure_part(x: Strided) -> Scale:
    if x.size <= MOST_FETCHED:
        return scale.measured(values_of(x))
    queue, (shape, strides, offset) = x.queue, x.frame.permuted(layout.ufunc_order(x.frame))
    shape, signs = (2, *shape), queue.constant(np.array([-1, 1], INT))
    views = View(shape, (0, *strides), offset), View(shape, (1,) + (0,) * x.ndim)
    terms = queue.record(Step(SignedExponent(), shape, INT, views), [x.cell, signs], (x.start, 0))
    greatest = InAnyOrder(np.maximum, INT, (0,), (1,), terms_are_adjacent=True)
    ends = queue.record(Step(greatest, (2,), INT, (dense((2, x.size)),)), [terms])
    del terms  # so that they need not be stored
    minus_low, high = queue.read(ends, 0, 2).tolist()
    return ZERO if high == NO_EXPONENT else Scale(-minus_low, high)


def measure(x: Strided) -> Scale:
    if not x.size or x.cell.node.dtype is not PAIR:
        return ONE
    node, key = x.cell.node, ("measured", x.layout, x.imag_cell and x.imag_cell.node)
    if not isinstance(found := node.recall(key), Scale):
        found = scale.hull([*map(measure_part, x.parts)])
        node.remember(key, found)
    may_vanish, has_tails = estimate_of(x)[2:]
    if found == ZERO:  # which may be an underflow, of which a read must still warn
        return VANISHING if may_vanish else ZERO
    if may_vanish and found.high < scale.LEAST:
        warn(VANISHED, RuntimeWarning)
        return found
    # Values that span so much reach down to about zero, as a grid from 1e-10 to 1 does.
    has_tails |= found.high - found.low > 2 * scale.ORDINARY
    return Scale(found.low, found.high, may_vanish, has_tails)


def estimate_of(x: Strided) -> Scale:
    if x.is_wide:
        raise OutOfRange
    found = x.cell.node.scale or ONE
    if x.imag_cell:
        found = hull((found, x.imag_cell.node.scale or ONE))
    if found is ONE or is_whole(x):
        return found
    found = found._replace(may_vanish=False)
    return found if is_most(x) else found.of_selection()


def passed_on(x: Strided) -> Scale | None:
    """For an array whose elements are taken from these."""
    return x.cell.node.scale and estimate_of(x).unless_ordinary()


def is_whole(x: Strided) -> bool:
    """A slice may hold only tails, and a complex number's part may be zero in truth."""
    return x.size >= x.cell.node.size and not x.is_part


def is_most(x: Strided) -> bool:
    """What would be the tails of a whole array may be all that a lesser slice of it has."""
    return 2 * x.size > x.cell.node.size and not x.is_part


def finding_for(operands: Sequence[Strided], degrees: Degrees) -> Finding:
    findings = operands[0].queue.findings
    if len(findings) > MOST_FINDINGS:
        findings.clear()
    key = degrees, *[(estimate_of(x), x.layout) for x in operands]
    return cast(Finding, findings.setdefault(key, Finding()))


def of_product(operands: Sequence[Strided], degrees: Degrees, size: int, terms: int = 1) -> Scale:
    """Each element is a sum of so many products."""
    highest = scale.MOST - 2 - terms.bit_length()
    scales, are_numbers = tuple(map(estimate_of, operands)), tuple(x.size == 1 for x in operands)
    result = product(scales, degrees, are_numbers)

    def fits(result: Scale, has_tails: bool = size > FEW, margin: int = 0) -> bool:
        return result.fits(has_tails, margin) and result.high <= highest

    has_tails = size > FEW and all(map(is_most, operands))
    # A result of `exp` may have any size, which matters once the other factor is far from 1.
    is_unknown = any(x.may_vanish for x in scales) and scale.MILD < abs(result.high) < math.inf
    if is_unknown or not fits(result, has_tails, MARGIN):
        finding = finding_for(operands, degrees)
        is_due = finding.is_due(operands)
        if is_due or not fits(result := product(finding.scales, degrees, are_numbers)):
            result = product(finding.measure(operands), degrees, are_numbers)
        if not fits(result):
            finding.scales, finding.turns, finding.due = (), 0, 1
            raise OutOfRange
        # Small elements that were in question, and have proved to be tails, are not measured again.
        are_tails = result.has_tails and size > FEW and not all(x.has_tails for x in scales)
        result = result._replace(low=result.high if are_tails else result.low, has_tails=True)
    return result.without_tails()


def vanishing() -> Scale:
    """To lose a whole result is as bad as an overflow, so `np.errstate` treats them alike."""
    return VANISHING if error_state().heeds("over") else ONE


product = functools.lru_cache(4096)(scale.of_product)
hull = functools.lru_cache(4096)(scale.hull)
of_sum = functools.lru_cache(4096)(scale.of_sum)


def of_power(base: Strided, exponent: Strided, size: int) -> Scale:
    is_ordinary = estimate_of(base)[:2] == (0, 0)
    is_number = exponent.size == 1 and not exponent.imag_cell
    if not is_number or (is_ordinary and exponent.cell.node.host is None):
        if estimate_of(base) != ZERO and abs(estimate_of(base).high) > 2 * scale.ORDINARY:
            raise OutOfRange
        if base.size == 1 and base.cell.node.host is not None and values_of(base).item() == 10:
            return scale.DECADES._replace(may_vanish=vanishing().may_vanish)
        return ONE if is_number else vanishing()
    degree = float(values_of(exponent).flat[0])
    if is_ordinary or not math.isfinite(degree):
        may_vanish = abs(degree) > MOST_FORESEEN or (degree > 0 and estimate_of(base).may_vanish)
        return vanishing() if may_vanish else ONE
    return of_product([base], (degree,), size)


def of_bounded(operands: Sequence[Strided], signs: Sequence[int]) -> Scale:
    """Tiny values never reach a far larger bound on their open side, as in `clip(x, 0, 1)`."""
    scales = [*map(estimate_of, operands)]
    high = max((x.high for x, y in zip(scales, operands, strict=True) if y.shape), default=0)
    for place, (x, sign) in enumerate(zip(operands, signs, strict=True)):
        is_far = -math.inf < high < -scale.MILD and scales[place].high > high + scale.ORDINARY
        if is_far and x.cell.node.host is not None and sign * values_of(x).item() > 0:
            scales[place] = ZERO
    return hull(tuple(scales)).of_selection()


def of_ufunc(ufunc: np.ufunc, operands: Sequence[Strided], size: int) -> Scale:
    if ufunc in DEGREES:
        return of_product(operands, DEGREES[ufunc], size)
    scales = tuple(map(estimate_of, operands))
    if ufunc in SUMS:
        # Beside tiny values, what matters about integers is whether they are zeros.
        if any(x.dtype.kind in "biu" for x in operands) and hull(scales).low < -scale.MILD:
            return hull(scales).taken_whole()
        if {x.dtype.kind for x in operands} == {"c", "f"}:
            return hull(scales)  # since the imaginary parts stay as they were
        return of_sum(scales, tuple(x.size == 1 for x in operands))
    if ufunc is _core.fma:
        return of_sum((of_product(operands[:2], (1, 1), size), scales[2]), (False, False))
    if ufunc in POWERS:
        return of_power(operands[0], operands[1], size)
    if ufunc is np.ldexp and scales[0] not in (ONE, VANISHING, ZERO):
        raise OutOfRange
    if ufunc.__name__ in STEEP:
        return vanishing()
    if ufunc.__name__ in NEUTRAL:
        return of_bounded(operands, NEUTRAL[ufunc.__name__])
    if ufunc in (np.remainder, np.fmod):
        return min(scales, key=lambda x: x.high)
    if ufunc is np.arctan2 and scales[0].high < scales[1].high:
        return product(scales, (1, -1), (False, False))
    if ufunc in AS_THE_FIRST:
        return scales[0]
    if ufunc in NEAR_ONE or (ufunc in THROUGH_ZERO and scales[0].high > 0):
        return ONE
    return hull(scales)


def of_op(op: Op, operands: Sequence[Strided], size: int) -> Scale:
    scales = tuple([estimate_of(x) for x in operands if x.cell.node.dtype is PAIR])
    if not scales or any(x.element_type is PAIR for x in operands):  # double32 has its own range
        return ONE
    if isinstance(op, Write):
        target, written = operands[0], of_op(op.inner, operands[1:], operands[0].size)
        if target.size == size:
            return written
        both = hull((scales[0], written))  # of which later writes may leave only the smaller
        return both.taken_whole() if -math.inf < written.high < both.high - scale.RESIDUE else both
    multiplies_often = isinstance(op, Scatter) and op.join.ufunc in {*DEGREES, *POWERS}
    if multiplies_often and set(scales) - {ONE, ZERO}:
        raise OutOfRange
    if isinstance(op, Ufunc) and op.types[-1] == PAIR:
        return of_ufunc(op.ufunc, operands, size)
    if isinstance(op, Product | ShortProduct):
        terms = max(operands[0].shape, default=1)  # at most
        return of_product([operands[0], operands[-1]], (1, 1), size, terms)
    if isinstance(op, Reduction) and op.ufunc in (np.add, np.multiply):
        terms = math.prod(operands[0].shape[axis] for axis in op.reduced)
        if op.ufunc is np.multiply:
            return of_product(operands, (terms,), size)
        if scales[0].high + terms.bit_length() > scale.MOST - MARGIN:
            return of_product(operands, (1,), size, terms)
    return hull(scales).of_selection() if type(op) in (Gather, Put, Where) else hull(scales)


def foresee(step: Step, operands: Sequence[Strided]) -> Scale | None:
    """The estimate for a step's result. Raises OutOfRange if pairs could not hold that."""
    scales = [x.cell.node.scale for x in operands]
    wholes = [is_whole(x) for x in operands] if VANISHING in scales else ()
    key = step, error_state(), *scales, *wholes, *[x.element_type for x in operands]
    if key in KNOWN_ESTIMATES:
        return KNOWN_ESTIMATES[key]
    found = of_op(step.op, operands, step.size)
    estimate = found.unless_ordinary() if step.dtype is PAIR else None
    is_mild = all(x is None or x == VANISHING or x.is_mild for x in scales)
    is_mild &= not step.is_steep or step.op.name in EXPONENTIALS
    if is_mild and len(KNOWN_ESTIMATES) < MOST_FINDINGS:
        KNOWN_ESTIMATES[key] = estimate
    return estimate


def warn_if_vanished(x: Strided, values: HostArray) -> None:
    """Whether `exp` has underflowed as a whole shows only when the values reach the host."""
    node = x.cell.node
    if node.scale and node.scale.may_vanish and is_whole(x):
        node.scale = node.scale._replace(may_vanish=False).unless_ordinary()
        if is_double(x.dtype) and np.all(np.abs(values) < 2.0**scale.LEAST):
            warn(VANISHED, RuntimeWarning)
