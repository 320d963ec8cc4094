"""Mends of other libraries, where they offer no hook. None changes a call on another dtype."""

import functools
import inspect
import warnings
from collections.abc import Callable
from types import FunctionType

import numpy as np

from ._after_import import after_import
from ._core import double32


def mend(module: str, feature: str) -> Callable[[Callable[[], None]], None]:
    """Runs the function once `module` is imported.

    A private name that a later release drops or changes costs only the feature, with a warning.
    """

    def attempt(action: Callable[[], None]) -> None:
        try:
            action()
        except Exception as error:  # a private name can change in any way
            warnings.warn(
                f"{feature} may fail or be inexact with double32: this release of {module} is not "
                f"as expected ({error!r})",
                RuntimeWarning,
                stacklevel=2,
            )

    return lambda action: after_import(module, lambda: attempt(action))


def _forward(*arguments: object, _wrapper: Callable[..., object], **keywords: object) -> object:
    return _wrapper(*arguments, **keywords)


def wraps(function: Callable[..., object]) -> Callable[[Callable[..., object]], None]:
    """Makes `function` run the decorated wrapper, which gets the original code as first argument.

    The function stays the same object, since modules have imported it by name, and other array
    types have it as a key. So it is the code that is replaced, behind any decorators and dispatch.
    """
    body: FunctionType = inspect.unwrap(function)

    def replace(wrapper: Callable[..., object]) -> None:
        # If a later release has other parameters, fail now rather than in everyone's calls.
        code = body.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        by_name = dict.fromkeys(names[code.co_argcount :])
        inspect.signature(wrapper).bind(body, *names[: code.co_argcount], **by_name)

        original = FunctionType(code, body.__globals__, body.__name__, body.__defaults__)
        original.__kwdefaults__ = body.__kwdefaults__
        vars(body)["__signature__"] = inspect.signature(body)
        body.__code__ = _forward.__code__
        body.__kwdefaults__ = {"_wrapper": functools.partial(wrapper, original)}

    return replace


def holds_pairs(operand: object) -> bool:
    """An operand that names its dtype is not converted: it may be on a disk or a device."""
    dtype = operand.dtype if hasattr(operand, "dtype") else np.asarray(operand).dtype
    return getattr(dtype, "type", None) is double32
