"""What other libraries need of us. Each part waits until the program imports its library."""

import importlib
import inspect
import os
import re
import sys
from collections.abc import Callable, Mapping
from types import FrameType

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import add_bfloat16_casts, double32
from ._cutoffs import cutoff_by_size, matrix_among
from ._mending import holds_pairs, mend, wraps

SCIPY_CUTOFFS = {
    "pinv": "rtol",
    "pinvh": "rtol",
    "lstsq": "cond",
    "orth": "rcond",
    "null_space": "rcond",
}


@mend("ml_dtypes", "bfloat16")
def add_bfloat16() -> None:
    add_bfloat16_casts(importlib.import_module("ml_dtypes").bfloat16)


def in_float64(function: Callable[..., object], *arguments: object, **keywords: object) -> object:
    def widened(x: object) -> object:
        return np.asarray(x, float) if holds_pairs(x) else x

    return function(*map(widened, arguments), **{k: widened(v) for k, v in keywords.items()})


class WideningBackend:
    """SciPy's transforms hand whatever has the kind of a float to loops for the builtin types."""

    __ua_domain__ = "numpy.scipy.fft"

    @staticmethod
    def __ua_function__(
        transform: Callable[..., object],
        arguments: tuple[object, ...],
        keywords: Mapping[str, object],
    ) -> object:
        is_ours = holds_pairs(arguments[0] if arguments else keywords.get("x"))
        return in_float64(transform, *arguments, **keywords) if is_ours else NotImplemented


@mend("scipy.fft", "scipy.fft")
def add_fft_backend() -> None:
    importlib.import_module("scipy.fft").register_backend(WideningBackend)


@mend("scipy.fftpack", "scipy.fftpack")
def wrap_fftpack() -> None:
    for name, function in vars(importlib.import_module("scipy.fftpack")).items():
        if re.fullmatch("i?(r?fft|dct|dst)[2n]?", name):
            wraps(function)(in_float64)


@mend("scipy.io", "scipy.io.mmwrite")
def wrap_matrix_market() -> None:
    """It would write the whole part of each value."""
    wraps(importlib.import_module("scipy.io").mmwrite)(in_float64)


def with_our_cutoff(
    original: Callable[..., object], *arguments: ArrayLike, **keywords: ArrayLike
) -> object:
    matrix = matrix_among(arguments, keywords)
    if not holds_pairs(matrix):
        return original(*arguments, **keywords)
    call = inspect.signature(original).bind(*arguments, **keywords)
    if call.arguments.get(cutoff := SCIPY_CUTOFFS[original.__name__]) is None:
        call.arguments[cutoff] = cutoff_by_size(matrix)
    return in_float64(original, *call.args, **call.kwargs)


@mend("scipy.linalg", "The rank in scipy.linalg")
def wrap_scipy_cutoffs() -> None:
    """By float64's eps, the rounding of a matrix to pairs would count as rank."""
    for name in SCIPY_CUTOFFS:
        wraps(getattr(importlib.import_module("scipy.linalg"), name))(with_our_cutoff)


@mend("xarray.core.utils", "A coordinate")
def wrap_xarray_coordinates() -> None:
    """pandas holds an index of pairs as its extension type. xarray is to see the NumPy dtype."""
    utils = importlib.import_module("xarray.core.utils")

    @wraps(utils.is_allowed_extension_array_dtype)
    def is_extension(original: Callable[..., bool], dtype: object) -> bool:
        return getattr(dtype, "type", None) is not double32 and original(dtype)

    @wraps(utils.get_valid_numpy_dtype)
    def numpy_dtype(original: Callable[..., object], array: object) -> object:
        return np.dtype(double32) if holds_pairs(array) else original(array)


@mend("xarray.core.indexes", "Selection by label")
def wrap_xarray_labels() -> None:
    """As a float, a label could miss, or find its neighbour."""

    @wraps(importlib.import_module("xarray.core.indexes").as_scalar)
    def label(original: Callable[..., object], value: NDArray[np.generic]) -> object:
        return value[()] if holds_pairs(value) else original(value)


@mend("pandas", "An index, a merge or a plain column")
def wrap_pandas() -> None:
    importlib.import_module("._pandas.plain", __package__)
    importlib.import_module("._pandas.keys", __package__)


@mend("pandas", "The place that a warning names")
def wrap_pandas_stack_level() -> None:
    """pandas blames the first frame that is not its own, which could be a wrapper of ours."""
    (theirs,) = importlib.import_module("pandas").__path__
    folders = (os.path.dirname(__file__) + os.sep, theirs + os.sep)

    def is_inner(frame: FrameType) -> bool:
        file = frame.f_code.co_filename
        return file.startswith(folders) and not file.startswith(os.path.join(theirs, "tests"))

    @wraps(importlib.import_module("pandas.util._exceptions").find_stack_level)
    def stack_level(_: object) -> int:
        level, frame = 0, sys._getframe(1)
        while frame.f_back and is_inner(frame):
            level, frame = level + 1, frame.f_back
        return level
