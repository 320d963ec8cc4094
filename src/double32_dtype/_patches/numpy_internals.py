"""What the dtype changes in NumPy: keys for our type in its private tables, and a few wrappers."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._core import double32
from .._cutoffs import with_cutoff_if
from . import Function, R, converts_to_pairs, has_pairs, on_import, patch

DTYPE = np.dtype(double32)


class SwappedDouble32:
    """Names the other byte order in np.sctypeDict, whose readers expect scalar types."""

    dtype = DTYPE.newbyteorder()
    __new__ = staticmethod(lambda cls, *args: double32(*args))  # a scalar has no byte order


@on_import("numpy", "np.finfo")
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
    import_module("numpy").finfo._finfo_cache.update({DTYPE: info, double32: info})


@on_import("numpy.ma", "masked arrays")
def add_masked_fill_values() -> None:
    """Masked max and min would raise, and filled() would give an object array holding '?'."""
    masked = import_module("numpy.ma.core")
    masked.max_filler[double32] = -np.inf
    masked.min_filler[double32] = np.inf
    masked.default_filler[str(DTYPE.kind)] = 1e20


@on_import("numpy", "np.load and the name 'double32'")
def add_type_names() -> None:
    """np.load, the array interface and np.vectorize find a dtype again by one of its names."""
    names: dict[str, type] = import_module("numpy").sctypeDict
    names["double32"] = names[DTYPE.char] = double32
    for dtype, name in [(DTYPE, double32), (SwappedDouble32.dtype, SwappedDouble32)]:
        names[dtype.str] = names[f"{dtype.str[0]}{DTYPE.kind}8"] = name


@on_import("numpy", "np.isdtype")
def add_to_real_floating() -> None:
    """np.isdtype would raise or say no, and much of SciPy and xarray asks it."""
    types = import_module("numpy._core.numerictypes")
    types.allTypes["double32"] = double32
    types.sctypes["float"].append(double32)
    if np.lib.NumpyVersion(np.__version__) >= "2.6.0.dev0":  # from then it asks isinstance
        for kind in ("real floating", "numeric"):
            types._kind_to_dtype[kind] = (types._kind_to_dtype[kind], type(DTYPE))


@on_import("numpy", "np.asarray_chkfinite")
def add_type_code() -> None:
    """It would let NaN through, and so would SciPy's `check_finite`."""
    import_module("numpy").typecodes["AllFloat"] += DTYPE.char


@on_import("numpy", "np.polynomial")
def add_array_precision() -> None:
    """np.polynomial goes through np.common_type, which can name only builtin types."""
    precision = import_module("numpy.lib._type_check_impl").array_precision
    precision[double32] = precision[np.float64]


@on_import("numpy", "np.genfromtxt")
def add_string_converter() -> None:
    """np.genfromtxt would read each field with float(), and so round it twice."""
    converters = import_module("numpy.lib._iotools").StringConverter._mapper
    before = [row[0] for row in converters].index(np.floating)
    converters.insert(before, (double32, double32, np.nan))


@on_import("numpy", "np.linalg")
def add_linalg_type() -> None:
    """np.linalg would refuse the type. Naming double32 here would make it compute in float32."""
    import_module("numpy.linalg._linalg")._real_types_map[double32] = np.float64


for name in ("lstsq", "matrix_rank", "pinv"):
    patch("numpy", f"linalg.{name}", converts_to_pairs)(partial(with_cutoff_if, converts_to_pairs))


def is_operand_or_dtype(x: object) -> bool:
    """Whether `x` converts to pairs, or names their dtype."""
    x = np.sctypeDict.get(x) if isinstance(x, str) else x
    return x is not None and (x is double32 or has_pairs(x) or converts_to_pairs(x))


@patch("numpy", "einsum", when=is_operand_or_dtype)
def einsum(original: Callable[..., R], /, *args: ArrayLike, **kwargs: DTypeLike | None) -> R:
    """Its loops are for the builtin types only."""
    if (dtype := kwargs.get("dtype")) is None:
        operands = args[1:] if isinstance(args[0], str | bytes) else args[:-1:2]
        out = () if kwargs.get("out") is None else (kwargs["out"],)
        dtype = np.result_type(*map(np.asarray, operands + out))
    if has_pairs(np.dtype(dtype)):
        original = import_module(".._einsum", __package__).einsum
    return original(*args, **kwargs)


@patch("numpy.testing", "_private.utils.nulp_diff", when=is_operand_or_dtype)
def ulps(
    original: Callable[..., ArrayLike], x: ArrayLike, y: ArrayLike, dtype: DTypeLike | None = None
) -> ArrayLike:
    """np.testing.assert_array_max_ulp would count in float64's ulps."""
    a, b = np.asarray(x, dtype), np.asarray(y, dtype)
    in_float64 = original(a, b)
    if np.result_type(a, b) != DTYPE:
        return in_float64
    with np.errstate(all="ignore"):
        a, b = a.astype(DTYPE), b.astype(DTYPE)
        steps = abs(a - b).astype(float) / np.spacing(np.minimum(abs(a), abs(b)))
    return np.where(np.isfinite(a) & np.isfinite(b), steps, in_float64)


@patch("numpy", "_core.arrayprint._get_format_function")
def formatter(original: Function, data: NDArray[double32], **options: object) -> object:
    """From 2.5, NumPy prints another package's elements with str, whatever the options say."""
    if options["floatmode"] == "unique":  # str has every digit
        return original(data, **options)
    return import_module("numpy._core.arrayprint")._get_formatdict(data, **options)["float"]()
