"""`numpy.linalg` for double32, with its signatures and its errors.

Each function that needs LAPACK widens to float64, calls NumPy and rounds the real results to
double32: that is both faster and more accurate than anything in pairs. Operands that do not promote
to double32 give NumPy's own result. The products are NumPy's, which already work in pairs.
"""

import functools
import inspect
from collections.abc import Callable
from typing import SupportsIndex, TypeVar, cast

import numpy as np
from numpy.linalg import (
    LinAlgError,
    cross,
    diagonal,
    matmul,
    matrix_transpose,
    multi_dot,
    outer,
    tensordot,
    trace,
    vecdot,
)
from numpy.typing import ArrayLike, NDArray

from ._core import double32
from ._cutoffs import with_default_cutoff

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]

_OPERANDS = ("a", "b", "x", "A")

_Function = TypeVar("_Function", bound=Callable[..., object])


def _rounded(result: object) -> object:
    if isinstance(result, tuple):
        return getattr(result, "_make", tuple)(map(_rounded, result))
    if hasattr(result, "astype") and getattr(result, "dtype", int) == np.float64:
        return result.astype(double32)
    return result


def _through_float64(function: _Function) -> _Function:
    signature = inspect.signature(function)

    @functools.wraps(function, assigned=("__name__", "__qualname__"), updated=())
    def wrapper(*args: object, **kwargs: object) -> object:
        call = signature.bind(*args, **kwargs)
        arrays = {k: np.asanyarray(v) for k, v in call.arguments.items() if k in _OPERANDS}
        gives_pairs = np.result_type(*arrays.values()) == double32
        for name, array in arrays.items():
            if gives_pairs or array.dtype.type is double32:
                call.arguments[name] = array.astype(float)
        has_pairs = gives_pairs or next(iter(arrays.values())).dtype.type is double32
        if has_pairs and {"rcond", "rtol"} & signature.parameters.keys():
            result = with_default_cutoff(function, *call.args, **call.kwargs)
        else:
            result = function(*call.args, **call.kwargs)
        return _rounded(result) if gives_pairs else result

    wrapper.__doc__ = f"`numpy.linalg.{function.__name__}` in float64, rounded to double32."
    return cast(_Function, wrapper)


def matrix_power(a: ArrayLike, n: SupportsIndex) -> NDArray[np.generic]:
    """`numpy.linalg.matrix_power`: in pairs, or for a negative `n` in float64 and then rounded."""
    matrix = np.asanyarray(a)
    power = np.linalg.matrix_power(matrix, n)
    return power.astype(double32, copy=False) if matrix.dtype.type is double32 else power


cholesky = _through_float64(np.linalg.cholesky)
cond = _through_float64(np.linalg.cond)
det = _through_float64(np.linalg.det)
eig = _through_float64(np.linalg.eig)
eigh = _through_float64(np.linalg.eigh)
eigvals = _through_float64(np.linalg.eigvals)
eigvalsh = _through_float64(np.linalg.eigvalsh)
inv = _through_float64(np.linalg.inv)
lstsq = _through_float64(np.linalg.lstsq)
matrix_norm = _through_float64(np.linalg.matrix_norm)
matrix_rank = _through_float64(np.linalg.matrix_rank)
norm = _through_float64(np.linalg.norm)
pinv = _through_float64(np.linalg.pinv)
qr = _through_float64(np.linalg.qr)
slogdet = _through_float64(np.linalg.slogdet)
solve = _through_float64(np.linalg.solve)
svd = _through_float64(np.linalg.svd)
svdvals = _through_float64(np.linalg.svdvals)
tensorinv = _through_float64(np.linalg.tensorinv)
tensorsolve = _through_float64(np.linalg.tensorsolve)
vector_norm = _through_float64(np.linalg.vector_norm)
