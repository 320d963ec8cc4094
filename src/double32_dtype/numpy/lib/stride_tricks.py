"""numpy.lib.stride_tricks, on the current device."""

import numpy.lib.stride_tricks as _module

from ..namespace import adapter as _adapter

__all__ = ["as_strided", "sliding_window_view"]  # noqa: F822 (they are adapted on first use)
__getattr__, __dir__ = _adapter(_module, globals())
