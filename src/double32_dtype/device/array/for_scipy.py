"""SciPy is given float64 on the host, as it was before the program changed its import.

Its compiled code takes nothing else. It has no hook for other arrays, so we ask who is calling.
"""

import itertools
import sys
import traceback
import weakref
from types import FrameType

import numpy as np

from ..kernel.launch import PAIR
from ..ops.view import HostArray

OWNERS = "scipy.sparse._", "scipy.spatial.transform"
WIDENED = weakref.WeakValueDictionary[int, HostArray]()  # by id


def module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def is_calling() -> bool:
    """Whether it is SciPy that has called our caller, perhaps through NumPy."""
    frame = sys._getframe(1).f_back
    while frame and module_of(frame).startswith("numpy."):
        frame = frame.f_back
    return frame is not None and module_of(frame).startswith("scipy.")


def needs_its_own() -> bool:
    """A sparse matrix keeps its operands as its storage, and a rotation refuses read-only ones."""
    frames = itertools.islice(traceback.walk_stack(sys._getframe()), 10)
    return any(module_of(frame).startswith(OWNERS) for frame, _ in frames)


def handed_over(values: HostArray) -> HostArray:
    """Read-only, since a write to a fetched copy would be lost."""
    if values.dtype == PAIR:
        values = values.astype(np.float64)
        WIDENED[id(values)] = values
    values.flags.writeable = needs_its_own()
    return values


def was_pairs(x: object) -> bool:
    return id(x) in WIDENED or id(getattr(x, "base", None)) in WIDENED
