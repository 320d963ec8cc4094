"""Exact values and errors, through mpmath, which is imported on first use."""

import math
from decimal import Decimal
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import double32

if TYPE_CHECKING:
    from collections.abc import Sequence
    from fractions import Fraction

    from mpmath import mpf

    Exact: TypeAlias = mpf | float | Fraction | Decimal | np.integer | np.floating

QUANTUM_EXPONENT = -149


def reference(x: ArrayLike) -> "mpf | NDArray[np.object_]":
    """Return the exact value as `mpmath.mpf`, or an object array of them for an array.

    The result does not depend on `mp.prec`, which is left alone. An mpf has no negative zero.
    """
    from mpmath import mp

    pairs = np.asarray(x, dtype=double32)
    values = np.fromiter((mp.make_mpf(pair._mpf_) for pair in pairs.flat), object, pairs.size)
    return values.reshape(pairs.shape)[()]


def ulp_error(
    x: ArrayLike, exact: "ArrayLike | Exact | Sequence[Exact]"
) -> np.float64 | NDArray[np.float64]:
    """Return |x - exact| in ulp48 of `exact`, as float64. The operands broadcast.

    `exact` holds `mpmath.mpf` values, ints, floats, Fractions or Decimals. Below 2^-102, where
    pairs are a quantum apart, the unit is the quantum, 2^-149. Equal infinities and two NaNs are 0
    apart; any other pair with an infinity or a NaN is infinitely far apart.
    """
    from mpmath import libmp, mp

    def raw(number: "Exact") -> tuple[int, int, int, int]:
        parts: tuple[int, int, int, int]
        if isinstance(number, np.integer):
            number = int(number)
        if hasattr(number, "_mpf_"):
            parts = number._mpf_ if number._mpf_[1] else libmp.from_float(float(number))
        elif isinstance(number, Decimal) and number.is_finite():
            # Its ratio could have a billion digits.
            sign, digits, exponent = number.as_tuple()
            whole = libmp.from_int(int(Decimal((sign, digits, 0))))
            power = libmp.mpf_pow_int(libmp.from_int(10), abs(int(exponent)), 1024)
            parts = (libmp.mpf_div if int(exponent) < 0 else libmp.mpf_mul)(whole, power, 512)
        elif not hasattr(number, "as_integer_ratio"):
            raise TypeError(f"an exact value must be a real number, not {number!r}")
        elif number != number or abs(number) == math.inf:
            parts = libmp.from_float(float(number))
        else:
            parts = libmp.from_rational(*number.as_integer_ratio(), 512)
        return parts

    def error(value: "mpf", target: "Exact") -> float:
        got, want = raw(value), raw(target)
        if not (mp.isfinite(value) and mp.isfinite(mp.make_mpf(want))):
            return 0.0 if got == want else math.inf
        _, mantissa, exponent, bits = want
        unit = max(exponent + bits - 48, QUANTUM_EXPONENT) if mantissa else QUANTUM_EXPONENT
        distance = libmp.mpf_abs(libmp.mpf_sub(got, want, 53, libmp.round_nearest))
        return float(libmp.to_float(libmp.mpf_shift(distance, -unit)))

    if isinstance(exact, np.ndarray | np.generic) and exact.dtype.type is double32:
        exact = reference(exact)
    else:
        exact = np.asarray(exact, dtype=object)
    with np.errstate(all="ignore"):
        return np.asarray(np.frompyfunc(error, 2, 1)(reference(x), exact), dtype=np.float64)[()]
