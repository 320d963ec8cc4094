"""SciPy is given float64 on the host, as it was before the program changed its import.

Its compiled code takes nothing else. It has no hook for other arrays, so we ask who is calling.
"""

import sys
from types import FrameType

import numpy as np

from ..kernel.launch import PAIR
from ..ops.view import HostArray


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_calling() -> bool:
    """Whether it is SciPy that has called our caller, perhaps through NumPy."""
    frame = sys._getframe(1).f_back
    while frame and package_of(frame) == "numpy":
        frame = frame.f_back
    return frame is not None and package_of(frame) == "scipy"


def widened(values: HostArray) -> HostArray:
    return values.astype(np.float64) if values.dtype == PAIR else values
