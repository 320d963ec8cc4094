"""The functions of scipy.special that stay on a device. They need SciPy.

With SCIPY_ARRAY_API set, SciPy looks here first, and has its own way for any name that is missing.
"""

import importlib as _importlib

import numpy as _numpy
from numpy.typing import ArrayLike as _ArrayLike

from ..device.array import Array as _Array
from ..device.lower.special import FUNCTIONS as _FUNCTIONS
from .namespace import AdaptedUfunc as _Ufunc

__all__ = [*_FUNCTIONS, "entr"]


def __getattr__(name: str) -> _Ufunc:
    if name not in _FUNCTIONS:
        raise AttributeError(f"{__name__} has no {name!r}: take it from scipy.special")
    return _Ufunc(getattr(_importlib.import_module("scipy.special._ufuncs"), name))


def __dir__() -> list[str]:
    return sorted(__all__)


def entr(x: _Array, /) -> _ArrayLike:
    """The entropy -x log(x), which is 0 at 0, and -inf below that."""
    size: _Array = _Ufunc(_numpy.absolute)(x)  # type: ignore[assignment]
    product: _Array = __getattr__("xlogy")(size, size)  # type: ignore[assignment]
    return _numpy.where(_numpy.less(x, 0), -_numpy.inf, 0 - product)[()]
