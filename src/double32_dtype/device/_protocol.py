"""How NumPy's calls reach the tracer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from ._ufuncs import cannot

# _functions fills this in: by NumPy's function, or by the name of a method of ufuncs.
HANDLERS: dict[Any, Callable[..., Any]] = {}


def handle(key: Any, name: str, *arguments: Any, **keywords: Any) -> Any:
    if key not in HANDLERS:
        raise cannot(name, "do it outside the function, or build it from what docs/jit.md lists")
    if any(keywords.get(keyword) is not None for keyword in ("out", "where", "initial")):
        raise cannot(
            f"{name} with out=, where= or initial=, or in place as in `x += y`,",
            "write `x = x + y`, and use np.where",
        )
    return HANDLERS[key](*arguments, **keywords)


class Traced(NDArrayOperatorsMixin):
    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **keywords: Any) -> Any:
        name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
        if ufunc in HANDLERS and method == "__call__":
            return handle(ufunc, name, *operands, **keywords)
        return handle(method, name, ufunc, *operands, **keywords)

    def __array_function__(self, function: Any, _: Any, arguments: Any, keywords: Any) -> Any:
        return handle(
            function, f"{function.__module__}.{function.__name__}", *arguments, **keywords
        )
