"""A float-float NumPy dtype: each value is the exact sum of two float32 words, about 48 bits."""

import importlib as _importlib
import os as _os
from typing import TYPE_CHECKING

from . import _operations
from ._core import double32, simd_level
from ._patches import libraries as _libraries  # noqa: F401
from ._patches import numpy_internals as _numpy_internals  # noqa: F401
from ._self_check import self_check, warn_unless_strict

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

# These load on first use, so that the dtype depends on none of them.
_SUBMODULES = "device", "fast", "kernels", "linalg", "numpy"
_MODULES_OF_FUNCTIONS = {
    "device_source": ".device.library",
    "einsum": "._einsum",
    "reference": "._reference",
    "ulp_error": "._reference",
}

if TYPE_CHECKING:
    import numpy as np

    from . import device, fast, kernels, linalg
    from . import numpy as numpy
    from ._einsum import einsum
    from ._reference import reference, ulp_error
    from .device.library import device_source

    def __getattr__(name: str) -> np.ufunc: ...

else:

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return _importlib.import_module(f".{name}", __name__)
        if name not in _MODULES_OF_FUNCTIONS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = _importlib.import_module(_MODULES_OF_FUNCTIONS[name], __name__)
        return globals().setdefault(name, getattr(module, name))


def __dir__() -> list[str]:
    return sorted({*globals(), *_SUBMODULES, *_MODULES_OF_FUNCTIONS})


def get_include() -> str:
    """Return the folder that holds `double32.h`, for a C, C++ or CUDA compiler's `-I`."""
    return _os.path.join(_os.path.dirname(__file__), "include")


warn_unless_strict()
del warn_unless_strict
