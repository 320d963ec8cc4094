"""The bare kernels as ufuncs, for study and for checking a port.

They have no guards and raise no warnings: infinities, signed zeros and the ends of the range are
the caller's business. docs/accuracy.md gives the range and the bound of each.
"""

from typing import TYPE_CHECKING

from ._operations import ufuncs_with as _ufuncs_with

_UFUNCS = _ufuncs_with("IN_KERNELS")
globals().update(_UFUNCS)
__all__ = sorted(_UFUNCS)

if TYPE_CHECKING:
    import numpy as np

    def __getattr__(name: str) -> np.ufunc: ...
