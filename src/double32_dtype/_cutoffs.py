"""Singular values below double32's own rounding are noise, so default cutoffs follow its eps."""

import inspect
from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike

EPSILON = 2.0**-47
PINV_CUTOFF = 1e-15 * EPSILON / np.finfo(float).eps  # NumPy's constant, scaled

# NumPy's and SciPy's names for the parameter. Where a function has two, the later is relative.
CUTOFF_NAMES = ("tol", "cond", "rcond", "rtol")

P = ParamSpec("P")
Result = TypeVar("Result")


def default_cutoff(shape: Sequence[int]) -> float:
    """Relative to the largest singular value of a matrix, or of each in a stack."""
    return EPSILON * max(shape[-2:], default=0)


def with_default_cutoff(function: Callable[P, Result], *args: P.args, **kwargs: P.kwargs) -> Result:
    """Calls a function of NumPy's or SciPy's `linalg` with our cutoff, unless the call has one."""
    call = inspect.signature(function).bind(*args, **kwargs)
    names = [name for name in CUTOFF_NAMES if name in call.signature.parameters]
    if not names:
        raise TypeError(f"this release of {function.__name__} has no cutoff that double32 knows")
    if all(call.arguments.get(name) is None for name in names):
        if names == ["rcond", "rtol"] and "rtol" not in call.arguments:  # as np.linalg.pinv does
            call.arguments["rcond"] = PINV_CUTOFF
        else:
            call.arguments[names[-1]] = default_cutoff(np.shape(call.args[0]))
    return function(*call.args, **call.kwargs)


def with_cutoff_if(
    is_rounded: Callable[[ArrayLike], bool],
    function: Callable[Concatenate[ArrayLike, P], Result],
    a: ArrayLike,
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Result:
    """By float64's eps, the rounding of the matrix `a` to pairs would count as rank."""
    if is_rounded(a):
        return with_default_cutoff(function, a, *args, **kwargs)
    return function(a, *args, **kwargs)
