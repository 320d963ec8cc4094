"""NumPy programs on a GPU, with the bits that they give on the host."""

import importlib

from .array import Array
from .device import Device
from .ops.faults import FallbackWarning
from .repeat import repeat

__all__ = ["Array", "Device", "FallbackWarning", "repeat"]

importlib.import_module(".._patches.device_arrays", __name__)
importlib.import_module("..numpy", __name__)  # it registers the handlers of NumPy's functions
