"""Adapts NumPy's names, so that what they make is on the current device."""

import functools
import importlib
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from types import ModuleType

import numpy as np

from ..device import Array, Device
from ..device.array import Scalar, fallback, protocols
from ..device.array.operands import (
    WEAK,
    NoKernel,
    arrays_in,
    as_array,
    has_own_meaning,
    is_numeric,
    leaves,
    mapped,
)
from ..device.array.options import options_by_name
from ..device.device import current

Function = Callable[..., object]


def made_on_host(result: object, given: object = ()) -> object:
    """New arrays go to the current device. Scalars stay where they are, as pairs."""
    operands = [x for x in leaves(given) if isinstance(x, np.ndarray)]

    def place(x: object) -> object:
        if isinstance(x, np.generic):
            return fallback.rounded(x)
        is_view = isinstance(x, np.ndarray) and any(
            x is y or (x.flags.writeable and np.may_share_memory(x, y)) for y in operands
        )
        return x if is_view else fallback.to_device(current().queue, x)

    return mapped(place, result)


def moved(x: object) -> object:
    is_movable = isinstance(x, np.ndarray) and is_numeric(x.dtype)
    return as_array(current().queue, x) if is_movable else x


def without_scalars(result: object) -> object:
    """As `out=...` asks."""
    return mapped(lambda x: x[...] if isinstance(x, Scalar) else x, result)


def call(function: Function, given: Sequence[object], named: Mapping[str, object]) -> object:
    if any(map(has_own_meaning, leaves([given, named]))):
        return function(*given, **named)
    given, named = options_by_name(function, given, named)
    targets = [named.get("out"), *protocols.mutated_by(function, given, named)]
    writes_to_host = any(isinstance(x, np.ndarray) for x in leaves(targets))
    arrays = arrays_in([given, named])
    if arrays:
        return protocols.call_function(function, given, named, arrays[0].device)
    if function in protocols.HANDLERS and not writes_to_host:
        operands = [mapped(moved, x) for x in given]
        if copies := arrays_in(operands):
            result = protocols.call_function(function, operands, named, copies[0].device)
            # A view is to be of the host's own array, or what is written to it would be lost.
            if {x.cell for x in arrays_in(result) if x.writeable}.isdisjoint(
                x.cell for x in copies
            ):
                return result
    return made_on_host(function(*given, **protocols.with_pairs(named)), [given, named])


class Ufunc:
    """One of NumPy's ufuncs, which first moves its operands to the current device."""

    def __init__(self, ufunc: np.ufunc) -> None:
        self.ufunc, self.__name__, self.__doc__ = ufunc, ufunc.__name__, ufunc.__doc__

    def __repr__(self) -> str:
        return repr(self.ufunc)

    def __reduce__(self) -> tuple[object, ...]:
        return Ufunc, (self.ufunc,)

    def __call__(self, *given: object, **named: object) -> object:
        if not named and (result := protocols.plainly(self.ufunc, given)) is not None:
            return result
        return self.apply("__call__", *given, **named)

    def __getattr__(self, name: str) -> object:
        if name in protocols.METHODS:
            return functools.partial(self.apply, name)
        return getattr(self.ufunc, name)

    def apply(self, method: str, /, *given: object, **named: object) -> object:
        function: Function = getattr(self.ufunc, method)
        count = self.ufunc.nin if method in ("__call__", "outer") else 1
        operands, rest = given[:count], given[count:]
        targets = [named.get("out"), rest if method == "__call__" else operands * (method == "at")]
        stays = any(isinstance(x, np.ndarray) for x in leaves(targets))
        if stays or any(map(has_own_meaning, operands)):
            return function(*given, **named)
        arrays = arrays_in([given, named])
        are_scalars = not arrays and all(isinstance(x, (*WEAK, np.generic)) for x in operands)
        queue = arrays[0].queue if arrays else (Device("numpy") if are_scalars else current()).queue
        has_type = any(type(x) not in WEAK for x in operands)
        try:
            operands = tuple(
                x if has_type and type(x) in WEAK else as_array(queue, x) for x in operands
            )
        except NoKernel:
            return function(*given, **named)
        result = function(*operands, *rest, **named)
        if named.get("out") is ...:
            result = without_scalars(result)
        if are_scalars:
            return mapped(lambda x: x.on_host() if isinstance(x, Array) else x, result)
        return result


def adapted(value: object) -> object:
    if isinstance(value, np.ufunc):
        return Ufunc(value)
    if not callable(value) or isinstance(value, type) or not hasattr(value, "__name__"):
        return value

    @functools.wraps(value, updated=())
    def function(*given: object, **named: object) -> object:
        return call(value, given, named)

    return function


def adapter(
    module: ModuleType, names: MutableMapping[str, object]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """`__getattr__` and `__dir__` for our form of a NumPy module. `names` are its globals."""

    def find(name: str) -> object:
        if name.startswith("__") and name not in getattr(module, "__all__", ()):
            raise AttributeError(name)
        if module is np and name == "random":
            return importlib.import_module(f"{names['__name__']}.random")
        original = getattr(module, name)
        found = names[name] = adapted(original)
        if found is not original and not isinstance(found, Ufunc):  # so that pickle finds it here
            found.__module__ = str(names["__name__"])
        return found

    return find, lambda: sorted({*names, *dir(module)})
