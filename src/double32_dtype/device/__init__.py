"""NumPy programs on a GPU, with the bits that they give on the host."""

from .._patches import device_arrays as _device_arrays  # noqa: F401 (its patches of other libraries)
from .._patches import hooks as _hooks  # noqa: F401 (what it registers with them)
from . import functions as _functions  # noqa: F401 (the handlers of NumPy's functions)
from .array import Array
from .device import Device
from .ops.faults import FallbackWarning
from .profiling import profile
from .repeat import repeat

__all__ = ["Array", "Device", "FallbackWarning", "profile", "repeat"]
