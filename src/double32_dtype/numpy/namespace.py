"""Adapts NumPy's names, so that what they make is on the current device."""

import functools
import importlib
import importlib.util
from collections.abc import Callable, MutableMapping
from types import EllipsisType, ModuleType
from typing import ParamSpec, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike

from ..device import dispatch
from ..device._recorder import recall
from ..device.array import Array, Scalar, all_published, operate, published
from ..device.device import current
from ..device.dispatch import Arguments, Function, Keywords
from ..device.functions.borrowed import without_scalars
from ..device.functions.primitives import as_array
from ..device.lower import small, ufunc_methods
from ..device.lower.operands import (
    WEAK,
    NoKernel,
    Operand,
    arrays_in,
    has_own_meaning,
    is_numeric,
    leaves,
    mapped,
)

P = ParamSpec("P")
Result = TypeVar("Result")
Value = TypeVar("Value")
Option: TypeAlias = Operand | DTypeLike | tuple[Operand | None, ...] | EllipsisType | None
UfuncResult: TypeAlias = Operand | tuple[Operand, ...] | None

SCALARS = {*WEAK, np.float64, np.int64}  # the commonest
ARRAYS = {*WEAK, Array, Scalar}


def moved(x: Value) -> Value | Array:
    is_movable = isinstance(x, np.ndarray) and is_numeric(x.dtype)
    return as_array(current().queue, x) if is_movable else x


def call(function: Function, args: Arguments, kwargs: Keywords) -> object:
    queue = None
    for x in leaves([*args, *kwargs.values()] if kwargs else args):
        if isinstance(x, Array):
            queue = queue or x.cell.queue
        elif has_own_meaning(x):
            return function(*args, **kwargs)
    if queue:
        return all_published(dispatch.call(function, args, kwargs, queue, is_checked=True))
    args, kwargs = dispatch.options_by_name(function, args, kwargs)
    targets, queue = dispatch.targets_of(function, args, kwargs), current().queue
    has_handler = dispatch.TABLE.get(function, dispatch.UNKNOWN).handler
    if has_handler and not any(isinstance(x, np.ndarray) for x in targets):
        on_device = [mapped(moved, x) for x in args]
        if copies := {x.cell for x in arrays_in(on_device)}:
            result = dispatch.call(function, on_device, kwargs, queue)
            # A view is to be of the host's own array, or what is written to it would be lost.
            if not any(x.writeable and x.cell in copies for x in arrays_in(result)):
                return all_published(result)
    return all_published(dispatch.run_on_host(function, args, kwargs, queue, ""))


class AdaptedUfunc:
    """One of NumPy's ufuncs, which first moves its operands to the current device."""

    def __init__(self, ufunc: np.ufunc) -> None:
        self.ufunc, self.__name__, self.__doc__ = ufunc, ufunc.__name__, ufunc.__doc__

    def __repr__(self) -> str:
        return repr(self.ufunc)

    def __reduce__(self) -> tuple[type["AdaptedUfunc"], tuple[np.ufunc]]:
        return AdaptedUfunc, (self.ufunc,)

    def __call__(self, *args: Operand, **kwargs: Option) -> UfuncResult:
        if not kwargs and SCALARS.issuperset(map(type, args)):
            return cast(Callable[..., UfuncResult], self.ufunc)(*args)
        if not kwargs and len(args) == self.ufunc.nin and ARRAYS.issuperset(map(type, args)):
            return operate(self.ufunc, *args)
        return self.apply("__call__", *args, **kwargs)

    def __getattr__(self, name: str) -> object:
        if name in ufunc_methods.METHODS:
            return functools.partial(self.apply, name)
        return getattr(self.ufunc, name)

    def apply(self, method: str, /, *args: Option, **kwargs: Option) -> UfuncResult:
        function: Callable[..., UfuncResult] = getattr(self.ufunc, method)
        if not kwargs and args and type(args[0]) is Array and ARRAYS.issuperset(map(type, args)):
            return function(*args)  # the usual call, with nothing to move
        count = self.ufunc.nin if method in ("__call__", "outer") else 1
        operands, rest = args[:count], args[count:]
        targets = [kwargs.get("out"), rest if method == "__call__" else operands * (method == "at")]
        arrays = arrays_in([args, kwargs])
        stays = any(isinstance(x, np.ndarray) for x in leaves(targets))
        stays = stays or (not arrays and all(map(np.isscalar, operands)))
        if stays or any(map(has_own_meaning, operands)):
            return function(*args, **kwargs)
        queue = arrays[0].queue if arrays else current().queue
        try:
            on_device = [x if type(x) in WEAK else as_array(queue, x) for x in operands]
        except NoKernel:
            return function(*args, **kwargs)
        result = function(*on_device, *rest, **kwargs)
        return cast(UfuncResult, without_scalars(result)) if kwargs.get("out") is ... else result


Ufunc = AdaptedUfunc  # its name in the pickles of 0.1.0


def adapted_function(original: Callable[P, Result]) -> Callable[P, Result]:
    """To a type checker, a device array passes for the ndarray that NumPy would have returned."""
    record = dispatch.TABLE.get(original, dispatch.UNKNOWN)
    creator = record.handler if record.creates else None

    def lower(*args: P.args, **kwargs: P.kwargs) -> object:
        if record.is_exact and (result := small.call(original, args, kwargs)):
            return published(result)
        if not creator:
            return call(original, args, kwargs)
        try:
            return creator(*args, **kwargs)
        except NoKernel:
            pass
        return all_published(dispatch.fall_back(original, args, kwargs, current().queue))

    @functools.wraps(original, updated=())
    def function(*args: P.args, **kwargs: P.kwargs) -> Result:
        return recall(lower, *args, **kwargs)  # type: ignore[return-value]

    return function


def adapted(value: Value) -> Value | Function:
    if isinstance(value, np.ufunc):
        return AdaptedUfunc(value)
    if not callable(value) or isinstance(value, type) or not hasattr(value, "__name__"):
        return value
    return adapted_function(value)


def adapter(
    module: ModuleType,
    names: MutableMapping[str, object],
    adapt: Callable[[object], object] = adapted,
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """`__getattr__` and `__dir__` for our form of a NumPy module. `names` are its globals."""
    names.setdefault("__all__", list(getattr(module, "__all__", ())))

    def find(name: str) -> object:
        if name.startswith("__") and name not in getattr(module, "__all__", ()):
            raise AttributeError(name)
        original, path = getattr(module, name), f"{names['__name__']}.{name}"
        is_submodule = isinstance(original, ModuleType) and "__path__" in names
        if is_submodule and importlib.util.find_spec(path):
            return importlib.import_module(path)
        found = names[name] = adapt(original)
        # So that pickle finds a function here.
        if found is not original and not isinstance(found, AdaptedUfunc):
            found.__module__, found.__qualname__ = str(names["__name__"]), name  # type: ignore[attr-defined]
        return found

    return find, lambda: sorted({*names, *dir(module)})
