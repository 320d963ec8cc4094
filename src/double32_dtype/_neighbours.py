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
from ._cutoffs import EPSILON, cutoff_by_size, matrix_among
from ._mending import holds_pairs, mend, wraps
from .device import Array
from .device.array.for_scipy import handed_over, was_pairs
from .device.array.operands import arrays_in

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
    if not (holds_pairs(matrix) or was_pairs(matrix)):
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


def writing_back(original: Callable[..., object], *given: object, **named: object) -> object:
    if not arrays_in([given[1:], named]):
        return original(*given, **named)
    call = inspect.signature(original).bind(*given, **named)
    if not isinstance(output := call.arguments.get("output"), Array):
        return original(*given, **named)
    copy = call.arguments["output"] = handed_over(output.fetch()).copy()
    result = original(*call.args, **call.kwargs)
    output[...] = copy
    return output if result is copy else result


@mend("scipy.ndimage", "A device array as an output")
def wrap_ndimage() -> None:
    for function in vars(importlib.import_module("scipy.ndimage")).values():
        if inspect.isfunction(function) and "output" in inspect.signature(function).parameters:
            wraps(function)(writing_back)


@mend("scipy.integrate", "A device array as t_eval")
def wrap_solve_ivp() -> None:
    """A time that was rounded to a pair could lie just outside the span that it was to end."""

    @wraps(importlib.import_module("scipy.integrate").solve_ivp)
    def solve(original: Callable[..., object], *given: object, **named: object) -> object:
        call = inspect.signature(original).bind(*given, **named)
        if arrays_in(call.arguments.get("t_eval")):
            times = call.arguments["t_eval"] = np.array(call.arguments["t_eval"], float)
            for end in map(float, call.arguments["t_span"]):
                times[np.isclose(times, end, EPSILON, 0)] = end
        return original(*call.args, **call.kwargs)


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


@mend("pandas", "A device array as a key")
def wrap_pandas_keys() -> None:
    """pandas passes every key through this function, and knows only NumPy's masks and integers."""

    @wraps(importlib.import_module("pandas.core.common").apply_if_callable)
    def fetched(original: Callable[..., object], *given: object, **named: object) -> object:
        key = original(*given, **named)
        return key.on_host() if isinstance(key, Array) else key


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
