"""NumPy programs on a GPU, with the bits that they give on the host."""

from .array import Array
from .device import Device
from .ops.faults import FallbackWarning
from .repeat import repeat

__all__ = ["Array", "Device", "FallbackWarning", "repeat"]
