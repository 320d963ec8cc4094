"""numpy.linalg, on the current device."""

import numpy.linalg as _module

from .namespace import adapter as _adapter

__getattr__, __dir__ = _adapter(_module, globals())
