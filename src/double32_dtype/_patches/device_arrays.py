"""What only device arrays need of other libraries. The device layer imports this."""

import inspect
from collections.abc import Sequence
from importlib import import_module

import numpy as np

from .._cutoffs import EPSILON, with_default_cutoff
from ..device.array import Array, fetched, published
from ..device.functions.strides import as_strided
from ..device.lower import special
from ..device.lower.fetches import is_implicit
from ..device.lower.operands import arrays_in, mapped
from . import Function, has_pairs, on_import, patch
from .libraries import SCIPY_RANK_FUNCTIONS

# These keep an operand as their storage, or write to it, or refuse one that is read-only.
NEED_COPIES = {
    "pandas": "Series.__init__ Index.__new__",
    "scipy.interpolate": "RegularGridInterpolator.__init__",
    "scipy.sparse": """_compressed._cs_matrix.__init__ _coo._coo_base.__init__
        _bsr._bsr_base.__init__ _dia._dia_base.__init__""",
    "scipy.spatial.transform": """Rotation.__init__ Rotation.from_rotvec Rotation.from_matrix
        Rotation.from_euler Rotation.from_mrp Rotation.apply Rotation.align_vectors""",
    "scipy.fft": "_pocketfft.helper._asfarray",
}


def is_on_device(x: object) -> bool:
    return isinstance(x, Array)


def holds_device_arrays(x: object) -> bool:
    return is_on_device(x) or (isinstance(x, tuple) and any(map(holds_device_arrays, x)))


def with_copies(original: Function, /, *args: object, **kwargs: object) -> object:
    def copied(x: object) -> object:
        return mapped(lambda y: fetched(y) if isinstance(y, Array) else y, x)

    return original(*map(copied, args), **{name: copied(x) for name, x in kwargs.items()})


for module, names in NEED_COPIES.items():
    for name in names.split():
        patch(module, name, when=holds_device_arrays)(with_copies)


@patch("numpy", "lib.stride_tricks.as_strided", when=is_on_device)
def strided(original: Function, x: Array, /, *args: Sequence[int], **kwargs: bool) -> Array:
    """It asks no array type for its own version, and would stride over a fetched copy."""
    return published(as_strided(x, *args, **kwargs))  # type: ignore[arg-type]


class SafeToShuffle(type):
    def __instancecheck__(cls, x: object) -> bool:
        if isinstance(x, Array) and x.ndim > 1:
            raise TypeError("to shuffle a device array, use the `random` of double32_dtype.numpy")
        return isinstance(x, Sequence | Array)


@on_import("numpy.random", "The shuffle of a device array")
def refuse_shuffles() -> None:
    """It would swap views of rows, and so repeat some. It is compiled, but asks this class."""
    for module in ("numpy.random._generator", "numpy.random.mtrand"):
        vars(import_module(module))["Sequence"] = SafeToShuffle("Sequence", (), {})


def was_pairs(x: object) -> bool:
    if isinstance(x, Array) or (isinstance(x, np.ndarray) and is_implicit(x)):
        return x.dtype == np.float64
    return False


def with_cutoff(original: Function, a: object, /, *args: object, **kwargs: object) -> object:
    """The matrix is float64 to SciPy, but it has only a pair's precision."""
    if was_pairs(a):
        return with_default_cutoff(original, a, *args, **kwargs)
    return original(a, *args, **kwargs)


for name in SCIPY_RANK_FUNCTIONS:
    patch("scipy.linalg", name, when=was_pairs)(with_cutoff)


@on_import("scipy.special", "scipy.special on a device")
def find_special_ufuncs() -> None:
    """With SCIPY_ARRAY_API set, the public names are functions that call these ufuncs."""
    ufuncs = import_module("scipy.special._ufuncs")
    special.OF_SCIPY.update({getattr(ufuncs, name): x for name, x in special.FUNCTIONS.items()})


def writing_back(original: Function, /, *args: object, **kwargs: object) -> object:
    call = inspect.signature(original).bind(*args, **kwargs)
    if not isinstance(output := call.arguments.get("output"), Array):
        return original(*args, **kwargs)
    copy = call.arguments["output"] = np.array(output, float if has_pairs(output) else None)
    result = original(*call.args, **call.kwargs)
    output[...] = copy
    return output if result is copy else result


@on_import("scipy.ndimage", "A device array as an output")
def patch_ndimage() -> None:
    for name, function in vars(import_module("scipy.ndimage")).items():
        if inspect.isfunction(function) and "output" in inspect.signature(function).parameters:
            patch("scipy.ndimage", name, when=is_on_device)(writing_back)


@patch("scipy.integrate", "solve_ivp", when=arrays_in)
def solve_ivp(original: Function, /, *args: object, **kwargs: object) -> object:
    """If rounding to pairs puts an end of `t_eval` just outside `t_span`, it is moved back."""
    call = inspect.signature(original).bind(*args, **kwargs)
    if arrays_in(call.arguments.get("t_eval")):
        times = call.arguments["t_eval"] = np.array(call.arguments["t_eval"], float)
        for end in map(float, call.arguments["t_span"]):
            times[np.isclose(times, end, EPSILON, 0)] = end
    return original(*call.args, **call.kwargs)


@patch("scipy.integrate", "tanhsinh", when=callable)
def tanhsinh(original: Function, /, f: Function, *args: object, **kwargs: object) -> object:
    """It writes to what the integrand returns."""
    return original(lambda *x: with_copies(lambda y: y, f(*x)), *args, **kwargs)


@patch("pandas", "core.common.apply_if_callable", lambda x: isinstance(x, Array) or callable(x))
def fetched_key(original: Function, /, *args: object, **kwargs: object) -> object:
    """pandas passes every key through this function, and knows only NumPy's masks and integers."""
    key = original(*args, **kwargs)
    return fetched(key) if isinstance(key, Array) else key
