"""Names what `d32_self_check` finds."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from ._core import arithmetic_faults

# The D32_FAULT bits of self_check.h.
FAULTS = {
    1: "deleted error term (the compiler reassociated sums; build without fast-math flags)",
    2: "unfused fma (the product is rounded before the sum)",
    4: "flushed subnormals (by a compiler flag, a driver, or a library built with -ffast-math)",
    8: "changed rounding mode (it must be round-to-nearest)",
    16: "approximate division (division and square root must be correctly rounded)",
}


def self_check(device_result: ArrayLike | None = None) -> bool:
    """Return True if this thread's float32 arithmetic is strict IEEE 754.

    Otherwise raise FloatingPointError, naming each fault. Given the integer that `d32_self_check`
    returned on a device, or an array of them, judge that device instead.
    """
    results = np.ravel(arithmetic_faults() if device_result is None else device_result)
    faults = np.bitwise_or.reduce(results) if results.size and results.dtype.kind in "iu" else -1
    if not 0 <= faults <= sum(FAULTS):
        raise ValueError(f"{device_result!r} is not a result of d32_self_check")
    if faults:
        found = "; ".join(name for bit, name in FAULTS.items() if faults & bit)
        raise FloatingPointError(f"double32 results would be wrong: {found}")
    return True


def warn_unless_strict() -> None:
    try:
        self_check()
    except FloatingPointError as error:
        warnings.warn(str(error), RuntimeWarning, stacklevel=3)
