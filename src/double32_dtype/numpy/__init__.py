"""NumPy on the current device: `import double32_dtype.numpy as np`.

Every name of NumPy is here. Those that this module does not define are adapted on first use.
"""

# ruff: noqa: F401 (`__all__` is NumPy's)

import numpy as _numpy

from .._core import double32
from ..device.functions.borrowed import ndarray
from ..device.functions.conversion import asnumpy
from . import special
from .index_tricks import c_, mgrid, ogrid, r_
from .iterator import nditer
from .limits import finfo
from .namespace import AdaptedUfunc as ufunc
from .namespace import adapter as _adapter
from .standard import Info as __array_namespace_info__
from .standard import argsort, astype, from_dlpack, sort, unique_values

__array_api_version__ = _numpy.__array_api_version__
__all__ = [*_numpy.__all__, "asnumpy"]
__getattr__, __dir__ = _adapter(_numpy, globals())
