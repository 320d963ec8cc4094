"""NumPy on the current device, with double32 for float64: `import double32_dtype.numpy as np`.

Every name of NumPy is here. Those that this module does not define are adapted on first use.
"""

# ruff: noqa: F401 (`__all__` is NumPy's)

import numpy as _numpy

from .._core import double32
from ..device import Array as ndarray
from . import (  # these add handlers
    borrowed,
    complex_ufuncs,
    composed,
    fft,
    lib,
    linalg,
    methods,
    products,
)
from .conversion import (
    array,
    asanyarray,
    asarray,
    ascontiguousarray,
    asfortranarray,
    asnumpy,
    frombuffer,
    fromfile,
)
from .creation import empty, eye, full, identity, ones, tri, zeros
from .index_tricks import c_, mgrid, ogrid, r_
from .iterator import nditer
from .namespace import Ufunc as ufunc
from .namespace import adapter as _adapter
from .ranges import arange, fromfunction, linspace
from .types import can_cast, dtype, finfo, issubdtype, promote_types, result_type

float64 = double = double32

__all__ = [*_numpy.__all__, "asnumpy"]
__getattr__, __dir__ = _adapter(_numpy, globals())
