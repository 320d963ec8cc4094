"""A float-float NumPy dtype: each value is the exact sum of two float32 words, about 48 bits."""

from . import _numpy_tables, fast, kernels, linalg
from ._core import (
    canonicalize,
    double32,
    exp10,
    fma,
    from_words,
    iscanonical,
    rsqrt,
    simd_level,
    sincos,
    to_odd_hi,
    to_words,
)
from ._einsum import einsum
from ._reference import reference, ulp_error
from ._self_check import self_check, warn_unless_strict
from ._sources import device_source, get_include

__version__ = "0.1.0"

__all__ = [
    "canonicalize",
    "device_source",
    "double32",
    "einsum",
    "exp10",
    "fast",
    "fma",
    "from_words",
    "get_include",
    "iscanonical",
    "kernels",
    "linalg",
    "reference",
    "rsqrt",
    "self_check",
    "simd_level",
    "sincos",
    "to_odd_hi",
    "to_words",
    "ulp_error",
]

_numpy_tables.register()
warn_unless_strict()
del warn_unless_strict
