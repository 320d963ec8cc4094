"""NumPy programs on a GPU, with the bits that they give on the host."""

from .._patches import device_arrays as _device_arrays  # noqa: F401 (its patches of other libraries)
from . import functions as _functions  # noqa: F401 (the handlers of NumPy's functions)
from .array import Array
from .device import Device
from .ops.faults import FallbackWarning
from .repeat import repeat

__all__ = ["Array", "Device", "FallbackWarning", "repeat"]
