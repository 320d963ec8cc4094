"""NumPy functions on a GPU, with the bits that they give on the host. docs/jit.md is the manual."""

from ._array import Array
from ._device import Device
from ._functions import repeat

__all__ = ["Array", "Device", "repeat"]
