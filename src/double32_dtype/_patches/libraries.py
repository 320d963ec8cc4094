"""What the dtype changes in libraries other than NumPy. Most of pandas' entries are in _pandas."""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .._core import add_bfloat16_casts, add_row_to_ufunc, double32
from .._cutoffs import with_default_cutoff
from . import SKIPPED_FILE, Function, R, converts_to_pairs, on_import, patch

SCIPY_RANK_FUNCTIONS = "pinv", "pinvh", "lstsq", "orth", "null_space"
SCIPY_UFUNCS = "erf", "erfc", "ndtr", "gammaln"
FFTPACK_TRANSFORMS = """fft ifft fft2 ifft2 fftn ifftn rfft irfft
    dct idct dctn idctn dst idst dstn idstn"""


@on_import("ml_dtypes", "bfloat16")
def add_bfloat16() -> None:
    add_bfloat16_casts(import_module("ml_dtypes").bfloat16)


def add_scipy_loop(name: str) -> None:
    """With SCIPY_ARRAY_API set, the public name is a function that calls this ufunc."""
    add_row_to_ufunc(name, getattr(import_module("scipy.special._ufuncs"), name))


for name in SCIPY_UFUNCS:
    on_import("scipy.special", f"scipy.special.{name}")(partial(add_scipy_loop, name))


@patch("scipy.io", "mmwrite", when=converts_to_pairs)  # it would write 1.5 as 1
def in_float64(function: Callable[..., R], /, *args: object, **kwargs: object) -> R:
    def widened(x: object) -> object:
        return np.asarray(x, float) if converts_to_pairs(x) else x

    return function(*map(widened, args), **{name: widened(x) for name, x in kwargs.items()})


def scipy_follows_array_api() -> bool:
    return bool(os.environ.get("SCIPY_ARRAY_API"))


class WideningBackend:
    """SciPy's transforms hand whatever has the kind of a float to loops for the builtin types."""

    __ua_domain__ = "numpy.scipy.fft"

    @staticmethod
    def __ua_function__(fft: Function, args: tuple[object], kwargs: dict[str, object]) -> object:
        x = args[0] if args else kwargs.get("x")
        has_own_fft = hasattr(x, "__array_namespace__") and not isinstance(x, np.ndarray)
        is_ours = converts_to_pairs(x) and not (has_own_fft and scipy_follows_array_api())
        return in_float64(fft, *args, **kwargs) if is_ours else NotImplemented


@on_import("scipy.fft", "scipy.fft")
def add_fft_backend() -> None:
    import_module("scipy.fft").register_backend(WideningBackend)


def with_cutoff(original: Callable[..., R], a: ArrayLike, /, *args: object, **kwargs: object) -> R:
    """The choice is made before the matrix is widened to float64."""
    function = partial(with_default_cutoff, original) if converts_to_pairs(a) else original
    return in_float64(function, a, *args, **kwargs)


for name in SCIPY_RANK_FUNCTIONS:
    patch("scipy.linalg", name, when=converts_to_pairs)(with_cutoff)
for name in FFTPACK_TRANSFORMS.split():
    patch("scipy.fftpack", name, when=converts_to_pairs)(in_float64)


@patch("xarray", "core.utils.is_allowed_extension_array_dtype")
def is_extension(original: Function, dtype: DTypeLike) -> bool:
    """pandas holds an index of pairs as its extension type. xarray is to see the NumPy dtype."""
    return False


@patch("xarray", "core.utils.get_valid_numpy_dtype")
def numpy_dtype(original: Function, array: ArrayLike) -> np.dtype[double32]:
    return np.dtype(double32)


@patch("xarray", "core.indexes.as_scalar")
def label(original: Function, value: NDArray[double32]) -> ArrayLike:
    """As a float, a label could miss, or find its neighbour."""
    return value[()]


on_import("pandas", "A plain column")(lambda: import_module(".._pandas.plain", __package__))
on_import("pandas", "An index or a merge")(lambda: import_module(".._pandas.keys", __package__))


@patch("pandas", "util._exceptions.find_stack_level", when=None)
def stack_level(original: Function) -> int:
    """pandas blames the first frame that is not its own, which could be one of ours."""
    pandas = sys.modules["pandas"].__path__[0] + os.sep
    inner = (os.path.dirname(os.path.dirname(__file__)) + os.sep, pandas, SKIPPED_FILE)
    level, frame = 1, sys._getframe(1)
    while frame.f_back and (file := frame.f_code.co_filename).startswith(inner):
        if file.startswith(pandas + "tests"):
            break
        level, frame = level + (file != SKIPPED_FILE), frame.f_back
    return level
