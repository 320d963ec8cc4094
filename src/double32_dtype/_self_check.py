"""Names what `d32_self_check` finds."""

import warnings

from ._core import arithmetic_faults

# The D32_FAULT bits of self_check.h.
FAULTS = {
    1: "deleted error term (the compiler reassociated sums; build without fast-math flags)",
    2: "unfused fma (the product is rounded before the sum)",
    4: "flushed subnormals (a library built with -ffast-math can switch that on for the process)",
    8: "changed rounding mode (it must be round-to-nearest)",
    16: "approximate division (division and square root must be correctly rounded)",
}


def self_check() -> bool:
    """Return True if this thread's float32 arithmetic is strict IEEE 754.

    Otherwise raise FloatingPointError, naming each fault.
    """
    faults = arithmetic_faults()
    if faults:
        found = "; ".join(name for bit, name in FAULTS.items() if faults & bit)
        raise FloatingPointError(f"double32 results would be wrong: {found}")
    return True


def warn_unless_strict() -> None:
    try:
        self_check()
    except FloatingPointError as error:
        warnings.warn(str(error), RuntimeWarning, stacklevel=3)
