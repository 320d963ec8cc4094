"""`numpy.linalg` for double32, with its signatures and its errors.

Each function widens to float64, calls NumPy and rounds the results to double32: LAPACK in float64
is both faster and more accurate than anything in pairs. Operands that do not promote to double32
give NumPy's own result.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ._core import double32

__all__ = [
    "LinAlgError",
    "cholesky",
    "det",
    "eigh",
    "inv",
    "lstsq",
    "norm",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
]

LinAlgError = np.linalg.LinAlgError

_OPERANDS = ("a", "b", "x")
_EPSILON = 2.0**-47


def _rounded(result: Any) -> Any:
    if isinstance(result, tuple):
        return getattr(result, "_make", tuple)(map(_rounded, result))
    return result.astype(double32) if result.dtype == np.float64 else result


def _scale_cutoff(name: str, given: dict[str, Any]) -> None:
    """Singular values below double32's own rounding are noise, so the defaults follow its eps."""
    by_size = _EPSILON * max(given["a"].shape[-2:], default=0)
    if name == "pinv" and given.get("rtol", 0) is None:
        given["rtol"] = by_size
    elif given.get("rcond") is None and "rtol" not in given:
        given["rcond"] = by_size if name == "lstsq" else 1e-15 * _EPSILON / np.finfo(float).eps


def _through_float64(function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)

    @functools.wraps(function, assigned=("__name__", "__qualname__"), updated=())
    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        call = signature.bind(*arguments, **keywords)
        arrays = {k: np.asanyarray(v) for k, v in call.arguments.items() if k in _OPERANDS}
        gives_pairs = np.result_type(*arrays.values()) == double32
        for name, array in arrays.items():
            if gives_pairs or array.dtype.type is double32:
                call.arguments[name] = array.astype(float)
        if not gives_pairs:
            return function(*call.args, **call.kwargs)
        if "rcond" in signature.parameters:
            _scale_cutoff(function.__name__, call.arguments)
        return _rounded(function(*call.args, **call.kwargs))

    wrapper.__doc__ = f"`numpy.linalg.{function.__name__}` in float64, rounded to double32."
    return wrapper


cholesky = _through_float64(np.linalg.cholesky)
det = _through_float64(np.linalg.det)
eigh = _through_float64(np.linalg.eigh)
inv = _through_float64(np.linalg.inv)
lstsq = _through_float64(np.linalg.lstsq)
norm = _through_float64(np.linalg.norm)
pinv = _through_float64(np.linalg.pinv)
qr = _through_float64(np.linalg.qr)
slogdet = _through_float64(np.linalg.slogdet)
solve = _through_float64(np.linalg.solve)
svd = _through_float64(np.linalg.svd)
