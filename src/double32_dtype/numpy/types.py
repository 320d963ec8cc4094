"""NumPy's questions about types, answered with double32 for float64."""

import numpy as np
from numpy.typing import DTypeLike

from ..device.array import Array
from ..device.array.operands import FLOAT64, on_device
from ..device.array.protocols import handles
from ..device.kernel.launch import PAIR, DType


def named(x: object) -> object:
    """A device array stands for its type, and any name of float64 for double32."""
    if isinstance(x, Array):
        return x.dtype
    is_name = isinstance(x, str | np.dtype) or x is float or x is np.float64
    return PAIR if is_name and np.dtype(x) == FLOAT64 else x  # type: ignore[call-overload]


class StandsFor(type):
    """A class that makes, and recognizes, the instances of one of NumPy's."""

    original: type

    def __call__(cls, x: object, *rest: object, **options: object) -> object:
        found = cls.original(named(x), *rest, **options)
        is_of_parts = isinstance(found, np.finfo) and found.dtype == FLOAT64  # of complex128
        return cls.original(PAIR) if is_of_parts else found

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, cls.original)

    def __getitem__(cls, _: object) -> type:
        return cls


class dtype(metaclass=StandsFor):
    original = np.dtype


class finfo(metaclass=StandsFor):
    original = np.finfo


@handles(np.result_type)
def result_type(*given: object) -> DType:
    return on_device(np.result_type(*map(named, given)))  # type: ignore[arg-type]


# These never read an element, and never dispatch.
handles(np.isscalar)(np.isscalar)
handles(np.iterable)(np.iterable)


def promote_types(first: DTypeLike, second: DTypeLike) -> DType:
    return on_device(np.promote_types(on_device(first), on_device(second)))


@handles(np.can_cast)
def can_cast(source: object, to: object, casting: str = "safe") -> bool:
    return np.can_cast(named(source), named(to), casting)  # type: ignore[arg-type]


def issubdtype(first: object, second: object) -> bool:
    return np.issubdtype(named(first), named(second))  # type: ignore[arg-type]
