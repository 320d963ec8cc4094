"""What only device arrays need of other libraries. The device layer imports this."""

import inspect
from importlib import import_module

import numpy as np

from .._cutoffs import EPSILON, with_default_cutoff
from ..device.array import Array
from ..device.array.for_scipy import handed_over, was_pairs
from ..device.array.operands import arrays_in
from . import Function, on_import, patch
from .libraries import SCIPY_RANK_FUNCTIONS


def with_cutoff(original: Function, a: object, /, *args: object, **kwargs: object) -> object:
    """SciPy has fetched the matrix as float64 by now, but it has only a pair's precision."""
    if was_pairs(a):
        return with_default_cutoff(original, a, *args, **kwargs)
    return original(a, *args, **kwargs)


for name in SCIPY_RANK_FUNCTIONS:
    patch("scipy.linalg", name, when=was_pairs)(with_cutoff)


def writing_back(original: Function, /, *args: object, **kwargs: object) -> object:
    call = inspect.signature(original).bind(*args, **kwargs)
    if not isinstance(output := call.arguments.get("output"), Array):
        return original(*args, **kwargs)
    copy = call.arguments["output"] = handed_over(output.fetch()).copy()
    result = original(*call.args, **call.kwargs)
    output[...] = copy
    return output if result is copy else result


@on_import("scipy.ndimage", "A device array as an output")
def patch_ndimage() -> None:
    for name, function in vars(import_module("scipy.ndimage")).items():
        if inspect.isfunction(function) and "output" in inspect.signature(function).parameters:
            patch("scipy.ndimage", name, when=lambda x: isinstance(x, Array))(writing_back)


@patch("scipy.integrate", "solve_ivp", when=arrays_in)
def solve_ivp(original: Function, /, *args: object, **kwargs: object) -> object:
    """If rounding to pairs puts an end of `t_eval` just outside `t_span`, it is moved back."""
    call = inspect.signature(original).bind(*args, **kwargs)
    if arrays_in(call.arguments.get("t_eval")):
        times = call.arguments["t_eval"] = np.array(call.arguments["t_eval"], float)
        for end in map(float, call.arguments["t_span"]):
            times[np.isclose(times, end, EPSILON, 0)] = end
    return original(*call.args, **call.kwargs)


@patch("pandas", "core.common.apply_if_callable", lambda x: isinstance(x, Array) or callable(x))
def fetched_key(original: Function, /, *args: object, **kwargs: object) -> object:
    """pandas passes every key through this function, and knows only NumPy's masks and integers."""
    key = original(*args, **kwargs)
    return key.on_host() if isinstance(key, Array) else key
