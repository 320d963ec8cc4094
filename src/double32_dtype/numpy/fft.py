"""numpy.fft, on the current device."""

import numpy.fft as _module

from .namespace import adapter as _adapter

__getattr__, __dir__ = _adapter(_module, globals())
