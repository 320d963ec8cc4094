"""Names what `d32_self_check` finds."""

import warnings

import numpy as np
from numpy.typing import ArrayLike

from ._core import arithmetic_faults

# The D32_FAULT bits of self_check.h: the name, the cause, what still holds, and the cure.
FAULTS = {
    1: "deleted error term (the compiler reassociated sums. Only float32's accuracy holds. Build "
    "without fast-math flags; in WGSL and Metal, give d32_init a zero that is read at run time)",
    2: "unfused fma (the product is rounded before the sum. Sums still hold. In a shader, leave "
    "D32_FMA_IS_FUSED unset; on a CPU, compile with -mfma or link a correct fmaf)",
    4: "flushed subnormals (by a compiler flag, a driver, or a library built with -ffast-math. The "
    "bits still hold in the range of docs/shaders.md, and wherever d32_in_doubt() is false. "
    "device_source(..., exact=True) gives them for every operand)",
    8: "changed rounding mode (it must be round-to-nearest. Only float32's accuracy holds. Restore "
    "the mode; in WGSL and Metal, call d32_init first; on any device, use exact=True)",
    16: "approximate division (division or the square root is not correctly rounded. Sums, "
    "products, exp, log, sin and cos still hold. In GLSL and OpenCL, define D32_CORRECT_DIVISION; "
    "in WGSL and Metal, leave D32_DIVISION_IS_EXACT unset)",
    32: "contraction (the compiler fused a product into a later sum. Only float32's accuracy "
    "holds. Compile with -ffp-contract=off, or leave D32_CONTRACTION_IS_OFF unset; on any device, "
    "use exact=True)",
}


def self_check(device_result: ArrayLike | None = None) -> bool:
    """Return True if this thread's float32 arithmetic is strict IEEE 754.

    Otherwise raise FloatingPointError, naming each fault, what still holds and the cure. Given the
    integer that `d32_self_check` returned on a device, or an array of them, judge that device.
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
