"""np.finfo. A float64 array is held as pairs, so its limits are double32's."""

from typing import cast

import numpy as np
from numpy.typing import DTypeLike

from .._core import double32
from ..device.array import Array

NUMBERS = "eps epsneg max min resolution smallest_normal smallest_subnormal tiny"
COUNTS = "bits iexp machep maxexp minexp negep nexp nmant precision"


class finfo:
    """For float64, it has Python's floats, so that `x + eps` does not turn x into double32."""

    def __new__(cls, dtype: DTypeLike | Array) -> "finfo | np.finfo[np.floating]":  # type: ignore[misc]
        found = np.finfo(cast(str, dtype.dtype if isinstance(dtype, Array) else dtype))
        return super().__new__(cls) if found.dtype == np.float64 else found

    def __init__(self, dtype: DTypeLike | Array) -> None:
        self.dtype, pairs = np.dtype(np.float64), np.finfo(double32)
        vars(self).update({name: float(getattr(pairs, name)) for name in NUMBERS.split()})
        vars(self).update({name: getattr(pairs, name) for name in COUNTS.split()})

    def __repr__(self) -> str:
        return repr(np.finfo(double32)).replace("double32", "float64")
