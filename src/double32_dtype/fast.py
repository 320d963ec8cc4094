"""The fast policy: cheaper kernels behind the same guards. It is used only where you call it.

`add` and `subtract` have an error relative to |x| + |y|, so a sum that cancels can lose all its
digits. `multiply` is within 5u^2 in place of 4u^2.
"""

from typing import TYPE_CHECKING

from ._operations import ufuncs_with as _ufuncs_with

_UFUNCS = _ufuncs_with("IN_FAST", prefix="fast_")
globals().update(_UFUNCS)
__all__ = sorted(_UFUNCS)

if TYPE_CHECKING:
    import numpy as np

    def __getattr__(name: str) -> np.ufunc: ...
