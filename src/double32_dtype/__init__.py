"""A float-float NumPy dtype: each value is the exact sum of two float32 words, about 48 bits."""

from typing import TYPE_CHECKING

from . import _neighbours, _numpy_internals, _operations, device, fast, kernels, linalg, numpy  # noqa: F401
from ._core import double32, simd_level
from ._einsum import einsum
from ._reference import reference, ulp_error
from ._self_check import self_check, warn_unless_strict
from .device.library import device_source, get_include

__version__ = "0.1.0"

__all__ = [
    "device",
    "device_source",
    "double32",
    "einsum",
    "fast",
    "get_include",
    "kernels",
    "linalg",
    "reference",
    "self_check",
    "simd_level",
    "ulp_error",
]

_UFUNCS = _operations.ufuncs_with("IN_PACKAGE")
globals().update(_UFUNCS)
__all__ += _UFUNCS

if TYPE_CHECKING:
    import numpy as np

    def __getattr__(name: str) -> np.ufunc: ...


warn_unless_strict()
del warn_unless_strict
