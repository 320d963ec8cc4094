"""Entries for double32 in NumPy's private tables, where no public call makes them.

Each adds a key for our type and changes nothing else. A table that a later NumPy drops or
changes costs only the feature that needed it, and the import warns of that.
"""

import importlib
import warnings
from types import SimpleNamespace
from typing import Any

import numpy as np

from ._core import double32

DTYPE = np.dtype(double32)


class SwappedDouble32:
    """Names the other byte order in np.sctypeDict, whose readers expect only classes."""

    dtype = DTYPE.newbyteorder()


def private(module: str) -> Any:
    return importlib.import_module(module)


def add_finfo() -> None:
    """Before 2.4, np.finfo asks no dtype; without this, even `import numpy.ma` would fail."""
    if np.lib.NumpyVersion(np.__version__) >= "2.4.0":
        vars(np.finfo(double32))["resolution"] = double32("1e-14")  # not a rounded power
        return
    info = object.__new__(np.finfo)
    largest = double32(2**128 - 2**103 - 2**79)
    vars(info).update(
        dtype=DTYPE, bits=64, precision=14, nmant=47, nexp=8, iexp=8,
        machep=-47, negep=-48, minexp=-126, maxexp=128,
        eps=double32(2.0**-47), epsneg=double32(2.0**-48), resolution=double32("1e-14"),
        max=largest, min=-largest, smallest_subnormal=double32(2.0**-149),
    )  # fmt: skip
    for name in ("eps", "epsneg", "resolution", "max", "smallest_subnormal"):
        vars(info)[f"_str_{name}"] = str(getattr(info, name))
    normal = double32(2.0**-126)
    vars(info).update(
        _machar=SimpleNamespace(smallest_normal=normal),
        _str_tiny=str(normal),
        _str_smallest_normal=str(normal),
    )
    private("numpy").finfo._finfo_cache.update({DTYPE: info, double32: info})


def add_masked_fill_values() -> None:
    """Masked max and min would raise, and filled() would give an object array holding '?'."""
    masked = private("numpy.ma.core")
    masked.max_filler[double32] = -np.inf
    masked.min_filler[double32] = np.inf
    masked.default_filler[str(DTYPE.kind)] = 1e20


def add_type_names() -> None:
    """np.load, the array interface and np.vectorize find a dtype again by one of its names."""
    names: dict[str, Any] = private("numpy").sctypeDict
    names["double32"] = names[DTYPE.char] = double32
    for dtype, name in [(DTYPE, double32), (SwappedDouble32.dtype, SwappedDouble32)]:
        names[dtype.str] = names[f"{dtype.str[0]}{DTYPE.kind}8"] = name


def add_to_real_floating() -> None:
    """np.isdtype would raise, and with it much of SciPy and xarray."""
    types = private("numpy._core.numerictypes")
    types.allTypes["double32"] = double32
    types.sctypes["float"].append(double32)


def add_array_precision() -> None:
    """np.polynomial goes through np.common_type, which can name only builtin types."""
    precision = private("numpy.lib._type_check_impl").array_precision
    precision[double32] = precision[np.float64]


def add_string_converter() -> None:
    """np.genfromtxt would read each field with float(), and so round it twice."""
    converters = private("numpy.lib._iotools").StringConverter._mapper
    before = [row[0] for row in converters].index(np.floating)
    converters.insert(before, (double32, double32, np.nan))


def add_linalg_type() -> None:
    """np.linalg would refuse the type. Naming double32 here would make it compute in float32."""
    private("numpy.linalg._linalg")._real_types_map[double32] = np.float64


ENTRIES = {
    add_finfo: "np.finfo",
    add_masked_fill_values: "masked arrays",
    add_type_names: "np.load and the name 'double32'",
    add_to_real_floating: "np.isdtype",
    add_array_precision: "np.polynomial",
    add_string_converter: "np.genfromtxt",
    add_linalg_type: "np.linalg",
}


def register() -> None:
    for add, feature in ENTRIES.items():
        try:
            add()
        except Exception as error:  # a private table can change in any way
            warnings.warn(
                f"{feature} may fail or be inexact with double32: a private table of NumPy "
                f"{np.__version__} is not as expected ({error!r})",
                RuntimeWarning,
                stacklevel=2,
            )
