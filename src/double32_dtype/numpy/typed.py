"""NumPy's functions, typed for device arrays. NumPy's own types know only its arrays."""

from collections.abc import Callable
from typing import cast

import numpy as np

from .. import _core
from ..device.array import Array

OneResult = Callable[..., Array]
TwoResults = Callable[[Array], tuple[Array, Array]]


def on_arrays(function: Callable[..., object]) -> OneResult:
    """For a function of NumPy's that is given a device array, and so gives one."""
    return cast(OneResult, function)


def two_results(ufunc: np.ufunc) -> TwoResults:
    return ufunc


square, sqrt, hypot = map(on_arrays, (np.square, np.sqrt, np.hypot))
fma, ldexp = map(on_arrays, (_core.fma, np.ldexp))
exp, exp2, expm1, log1p = map(on_arrays, (np.exp, np.exp2, np.expm1, np.log1p))
sin, sinh, cosh, arcsinh, arctan2 = map(
    on_arrays, (np.sin, np.sinh, np.cosh, np.arcsinh, np.arctan2)
)
maximum, minimum, copysign, rint = map(on_arrays, (np.maximum, np.minimum, np.copysign, np.rint))
isnan, isinf, isfinite = map(on_arrays, (np.isnan, np.isinf, np.isfinite))
sincos, frexp = map(two_results, (_core.sincos, np.frexp))
