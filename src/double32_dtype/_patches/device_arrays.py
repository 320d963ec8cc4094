"""What only device arrays need of other libraries. The device layer imports this."""

import inspect
import itertools
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module

import numpy as np
from numpy.typing import ArrayLike

from .._cutoffs import EPSILON, with_cutoff_if
from ..device.array import Array, all_published, fetched, published
from ..device.dispatch import run_on_host
from ..device.functions.strides import as_strided
from ..device.lower import special
from ..device.lower.fallback import Floats
from ..device.lower.fetches import is_implicit
from ..device.lower.operands import arrays_in, from_host, mapped, queue_of
from . import Function, P, R, has_pairs, on_import, patch
from .libraries import FFTPACK_TRANSFORMS, SCIPY_RANK_FUNCTIONS, scipy_follows_array_api

# These keep an operand as their storage, or write to it, or refuse one that is read-only or that
# is no ndarray. pandas would also store a list of our scalars as objects.
NEED_COPIES = {
    "pandas": """Series.__init__ DataFrame.__init__ Index.__new__ Series.groupby DataFrame.groupby
        DataFrame.set_index factorize unique""",
    "scipy.fftpack": FFTPACK_TRANSFORMS,
    "scipy.sparse": """_compressed._cs_matrix.__init__ _coo._coo_base.__init__
        _bsr._bsr_base.__init__ _dia._dia_base.__init__
        csr_array.__add__ csr_array.__sub__ csr_array.__rsub__""",
    "scipy.sparse.linalg": "aslinearoperator",
}
# The same, unless SciPy follows the array API, in which case they take device arrays as they are.
NEED_COPIES_OR_ARRAY_API = {
    "scipy.interpolate": "RegularGridInterpolator.__init__",
    "scipy.spatial.transform": """Rotation.from_rotvec Rotation.from_mrp Rotation.apply
        RigidTransform.from_exp_coords""",
}
ALWAYS_WRITE = "axpy", "copy", "scal", "swap"  # of BLAS
FIRST_OVERWRITE = 7  # no BLAS routine takes such an option at an earlier position
MOST_FIELDS = 32


def is_on_device(x: object) -> bool:
    return isinstance(x, Array)


def holds_device_arrays(x: object) -> bool:
    """Every call pays for this, so it sees only the ends of a list, and the start of a record."""
    if isinstance(x, list):
        return bool(x) and (holds_device_arrays(x[-1]) or (len(x) > 1 and is_on_device(x[0])))
    if isinstance(x, tuple | dict):
        fields = x.values() if isinstance(x, dict) else x
        return any(map(holds_device_arrays, itertools.islice(fields, MOST_FIELDS)))
    return isinstance(x, Array)


def are_foreign_to_scipy(x: object) -> bool:
    return holds_device_arrays(x) and not scipy_follows_array_api()


def with_copies(original: Callable[..., R], /, *args: object, **kwargs: object) -> R:
    def copied(x: object) -> object:
        return mapped(lambda y: fetched(y) if isinstance(y, Array) else y, x)

    return original(*map(copied, args), **{name: copied(x) for name, x in kwargs.items()})


for module, names in (NEED_COPIES | NEED_COPIES_OR_ARRAY_API).items():
    when = holds_device_arrays if module in NEED_COPIES else are_foreign_to_scipy
    for name in names.split():
        patch(module, name, when)(with_copies)


@patch("scipy.signal", "sosfilt", when=is_on_device)
@patch("scipy.signal", "sosfiltfilt", when=is_on_device)
def with_copies_and_back(original: Function, /, *args: object, **kwargs: object) -> object:
    """These refuse read-only sections even if SciPy follows the array API."""
    result = with_copies(original, *args, **kwargs)
    if not scipy_follows_array_api():
        return result
    queue = queue_of(args, kwargs)
    return mapped(lambda x: published(from_host(queue, x)), result)


@patch("scipy.signal", "detrend", when=is_on_device)
def without_overwriting(original: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    """Such an option only permits a write, which the read-only copy would refuse."""
    call = inspect.signature(original).bind(*args, **kwargs)
    call.arguments.update({name: False for name in call.arguments if name.startswith("overwrite")})
    return original(*call.args, **call.kwargs)


class NeverOverwritingBackend:
    __ua_domain__ = "numpy.scipy.fft"

    @staticmethod
    def __ua_function__(fft: Function, args: tuple[object], kwargs: dict[str, object]) -> object:
        is_ours = is_on_device(args[0] if args else kwargs.get("x"))
        if is_ours and inspect.signature(fft).bind(*args, **kwargs).arguments.get("overwrite_x"):
            return without_overwriting(fft, *args, **kwargs)
        return NotImplemented


@on_import("scipy.fft", "overwrite_x")
def add_fft_backend() -> None:
    import_module("scipy.fft").register_backend(NeverOverwritingBackend)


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
    """Such a matrix is float64 to SciPy, but it has only a pair's precision."""
    if isinstance(x, Array) or (isinstance(x, np.ndarray) and is_implicit(x)):
        return x.dtype == np.float64
    return False


for name in SCIPY_RANK_FUNCTIONS:
    patch("scipy.linalg", name, when=was_pairs)(partial(with_cutoff_if, was_pairs))


@on_import("scipy.special", "scipy.special on a device")
def find_special_ufuncs() -> None:
    """With SCIPY_ARRAY_API set, the public names are functions that call these ufuncs."""
    ufuncs = import_module("scipy.special._ufuncs")
    special.OF_SCIPY.update({getattr(ufuncs, name): x for name, x in special.FUNCTIONS.items()})


def writing_back(original: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R | Array:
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


class WritingRoutine:
    """A BLAS routine that can work in place. It would write to a fetched copy, read-only or not."""

    def __init__(self, routine: Function) -> None:
        self.routine, self.__doc__ = routine, routine.__doc__

    def __getattr__(self, name: str) -> object:
        return getattr(vars(self).get("routine"), name)

    def __call__(self, *args: object, **kwargs: object) -> object:
        arrays = [*filter(is_on_device, (*args, *kwargs.values()))]
        may_write = self.routine.__name__.endswith(ALWAYS_WRITE) or len(args) >= FIRST_OVERWRITE
        if not (arrays and (may_write or any(name.startswith("overwrite") for name in kwargs))):
            return self.routine(*args, **kwargs)
        queue = queue_of(arrays)
        result = run_on_host(self.routine, args, kwargs, queue, "", arrays, Floats.FETCHED)
        return all_published(result)


@on_import("scipy.linalg", "BLAS on a device array")
def wrap_blas() -> None:
    """The routines are compiled, so it is their public names that are replaced."""
    blas = import_module("scipy.linalg.blas")
    for name, routine in [*vars(blas).items()]:
        is_routine = type(routine).__name__ == "fortran"
        if is_routine and (name.endswith(ALWAYS_WRITE) or "overwrite_" in routine.__doc__):
            setattr(blas, name, WritingRoutine(routine))


@patch("scipy.integrate", "solve_ivp", when=arrays_in)
def solve_ivp(original: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
    """If rounding to pairs puts an end of `t_eval` just outside `t_span`, it is moved back."""
    call = inspect.signature(original).bind(*args, **kwargs)
    if arrays_in(call.arguments.get("t_eval")):
        times = call.arguments["t_eval"] = np.array(call.arguments["t_eval"], float)
        for end in map(float, call.arguments["t_span"]):
            times[np.isclose(times, end, EPSILON, 0)] = end
    return original(*call.args, **call.kwargs)


@patch("scipy.integrate", "tanhsinh", when=lambda x: callable(x) and not scipy_follows_array_api())
def tanhsinh(original: Callable[..., R], /, f: Function, *args: object, **kwargs: object) -> R:
    """It writes to what the integrand returns."""
    return original(lambda *x: with_copies(lambda y: y, f(*x)), *args, **kwargs)


@patch("pandas", "core.common.apply_if_callable", lambda x: isinstance(x, Array) or callable(x))
def fetched_key(original: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R | ArrayLike:
    """pandas passes every key through this function, and knows only NumPy's masks and integers."""
    key = original(*args, **kwargs)
    return fetched(key) if isinstance(key, Array) else key
