"""All that touches NumPy's private names from Python, where no public call will do.

An entry in a table adds a key for our type. A wrapper hands every other dtype's call on as it is.
"""

import importlib
import inspect
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._core import double32
from ._cutoffs import default_cutoff, matrix_among
from ._einsum import einsum
from ._mending import holds_pairs, mend, wraps

DTYPE = np.dtype(double32)


class SwappedDouble32:
    """Names the other byte order in np.sctypeDict, whose readers expect only classes."""

    dtype = DTYPE.newbyteorder()


def private(module: str) -> ModuleType:
    return importlib.import_module(module)


@mend("numpy", "np.finfo")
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


@mend("numpy.ma", "masked arrays")
def add_masked_fill_values() -> None:
    """Masked max and min would raise, and filled() would give an object array holding '?'."""
    masked = private("numpy.ma.core")
    masked.max_filler[double32] = -np.inf
    masked.min_filler[double32] = np.inf
    masked.default_filler[str(DTYPE.kind)] = 1e20


@mend("numpy", "np.load and the name 'double32'")
def add_type_names() -> None:
    """np.load, the array interface and np.vectorize find a dtype again by one of its names."""
    names: dict[str, type] = private("numpy").sctypeDict
    names["double32"] = names[DTYPE.char] = double32
    for dtype, name in [(DTYPE, double32), (SwappedDouble32.dtype, SwappedDouble32)]:
        names[dtype.str] = names[f"{dtype.str[0]}{DTYPE.kind}8"] = name


@mend("numpy", "np.isdtype")
def add_to_real_floating() -> None:
    """np.isdtype would raise or say no, and much of SciPy and xarray asks it."""
    types = private("numpy._core.numerictypes")
    types.allTypes["double32"] = double32
    types.sctypes["float"].append(double32)
    if np.lib.NumpyVersion(np.__version__) >= "2.6.0.dev0":  # from then it asks isinstance
        for kind in ("real floating", "numeric"):
            types._kind_to_dtype[kind] = (types._kind_to_dtype[kind], type(DTYPE))


@mend("numpy", "np.asarray_chkfinite")
def add_type_code() -> None:
    """It would let NaN through, and so would SciPy's `check_finite`."""
    private("numpy").typecodes["AllFloat"] += DTYPE.char


@mend("numpy", "np.polynomial")
def add_array_precision() -> None:
    """np.polynomial goes through np.common_type, which can name only builtin types."""
    precision = private("numpy.lib._type_check_impl").array_precision
    precision[double32] = precision[np.float64]


@mend("numpy", "np.genfromtxt")
def add_string_converter() -> None:
    """np.genfromtxt would read each field with float(), and so round it twice."""
    converters = private("numpy.lib._iotools").StringConverter._mapper
    before = [row[0] for row in converters].index(np.floating)
    converters.insert(before, (double32, double32, np.nan))


@mend("numpy", "np.linalg")
def add_linalg_type() -> None:
    """np.linalg would refuse the type. Naming double32 here would make it compute in float32."""
    private("numpy.linalg._linalg")._real_types_map[double32] = np.float64


def with_our_cutoff(
    original: Callable[..., object], *arguments: ArrayLike, **keywords: ArrayLike
) -> object:
    matrix = matrix_among(arguments, keywords)
    if not holds_pairs(matrix):
        return original(*arguments, **keywords)
    call = inspect.signature(original).bind(*arguments, **keywords)
    call.arguments |= default_cutoff(original.__name__, matrix, call.arguments)
    return original(*call.args, **call.kwargs)


@mend("numpy", "np.linalg's matrix_rank, pinv and lstsq")
def wrap_cutoffs() -> None:
    """By float64's eps, the rounding of a matrix to pairs would count as rank."""
    for function in (np.linalg.matrix_rank, np.linalg.pinv, np.linalg.lstsq):
        wraps(function)(with_our_cutoff)


def einsum_gives_pairs(arguments: tuple[object, ...], out: object, dtype: object) -> bool:
    if dtype is not None:
        return np.dtype(cast(DTypeLike, dtype)).type is double32
    by_string = arguments and isinstance(arguments[0], str | bytes)
    operands = (arguments[1:] if by_string else arguments[:-1:2]) + (() if out is None else (out,))
    return any(map(holds_pairs, operands)) and np.result_type(*map(np.asarray, operands)) == DTYPE


@mend("numpy", "np.einsum")
def wrap_einsum() -> None:
    """Its loops are for the builtin types only."""

    @wraps(np.einsum)
    def choose(original: Callable[..., object], *arguments: object, **keywords: object) -> object:
        ours: Callable[..., object] = einsum
        is_ours = einsum_gives_pairs(arguments, keywords.get("out"), keywords.get("dtype"))
        return (ours if is_ours else original)(*arguments, **keywords)


def ulps_apart(
    original: Callable[..., ArrayLike], x: ArrayLike, y: ArrayLike, dtype: DTypeLike | None = None
) -> object:
    a, b = np.asarray(x, dtype), np.asarray(y, dtype)
    in_float64 = original(a, b)
    if np.result_type(a, b) != DTYPE:
        return in_float64
    with np.errstate(all="ignore"):
        a, b = a.astype(DTYPE), b.astype(DTYPE)
        steps = abs(a - b).astype(float) / np.spacing(np.minimum(abs(a), abs(b)))
    return np.where(np.isfinite(a) & np.isfinite(b), steps, in_float64)


@mend("numpy.testing", "np.testing.assert_array_max_ulp")
def wrap_ulp_distance() -> None:
    """It would count in float64's ulps."""
    wraps(private("numpy.testing._private.utils").nulp_diff)(ulps_apart)


@mend("numpy", "np.set_printoptions")
def wrap_printing() -> None:
    """From 2.5, NumPy prints another package's elements with str, whatever the options say."""
    printing = private("numpy._core.arrayprint")

    @wraps(printing._get_format_function)
    def choose(original: Callable[..., object], data: object, **options: object) -> object:
        if holds_pairs(data) and options["floatmode"] != "unique":  # str has every digit
            return printing._get_formatdict(data, **options)["float"]()
        return original(data, **options)
