"""Ufuncs on device arrays, under types that say so. NumPy's own types know only its arrays."""

from collections.abc import Callable

import numpy as np

from .. import _core
from ..device.array import Array

OneResult = Callable[..., Array]
TwoResults = Callable[[Array], tuple[Array, Array]]


def one_result(ufunc: np.ufunc) -> OneResult:
    return ufunc


def two_results(ufunc: np.ufunc) -> TwoResults:
    return ufunc


sqrt, hypot, fma, ldexp = map(one_result, (np.sqrt, np.hypot, _core.fma, np.ldexp))
exp, exp2, expm1, log1p = map(one_result, (np.exp, np.exp2, np.expm1, np.log1p))
sin, sinh, cosh, arcsinh, arctan2 = map(
    one_result, (np.sin, np.sinh, np.cosh, np.arcsinh, np.arctan2)
)
maximum, minimum, copysign, rint = map(one_result, (np.maximum, np.minimum, np.copysign, np.rint))
isnan, isinf, isfinite = map(one_result, (np.isnan, np.isinf, np.isfinite))
sincos, frexp = map(two_results, (_core.sincos, np.frexp))
