"""The table, and what its rows are written with."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from types import EllipsisType
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import ArrayLike

from ...device.array import Array
from ...device.device import current
from ...device.functions import primitives
from ...device.functions.primitives import as_array
from ...device.kernel.launch import PAIR

Operand = Array | float
Option = torch.dtype | torch.device | torch.layout | torch.memory_format | bool | None
Key = tuple[Array | int | slice | EllipsisType, ...]
Function = TypeVar("Function", bound=Callable[..., object])


class Kind(Enum):
    VIEW = auto()
    FILL = auto()  # makes a tensor from numbers alone
    COPY = auto()  # only moves elements, so that it is not worth a region of its own
    SELECTION = auto()  # compares elements or picks among them, which is not worth one either
    ARITHMETIC = auto()


class Row(NamedTuple):
    function: Callable[..., object]
    kind: Kind
    takes_integers: bool  # its arithmetic is also right where there are only masks and indices
    takes_guards: bool  # it sees to tiny numbers among its positional arguments itself
    unless: str | None  # an argument with which it does not apply


TABLE: dict[str, Row] = {}
COMPLEX_TABLE: dict[str, Row] = {}  # for calls with a complex operand or result


def overloads(names: str, library: str = "aten") -> list[str]:
    """From words such as "add.Tensor", or "neg" for the default overload."""
    return [f"{library}.{name}" + ("" if "." in name else ".default") for name in names.split()]


def row(
    names: str,
    kind: Kind = Kind.ARITHMETIC,
    *,
    takes_integers: bool = False,
    takes_guards: bool = False,
    unless: str | None = None,
    library: str = "aten",
    table: dict[str, Row] = TABLE,
) -> Callable[[Function], Function]:
    def add(function: Function) -> Function:
        for overload in overloads(names, library):
            table[overload] = Row(function, kind, takes_integers, takes_guards, unless)
        return function

    return add


def call(ufunc: np.ufunc, *operands: Operand) -> Array:
    result: Array = ufunc(*operands)
    return result


def array(x: Array | ArrayLike) -> Array:
    return as_array(current().queue, x)


def real(x: Operand) -> Array:
    if isinstance(x, Array) and x.dtype is PAIR:
        return x
    return primitives.as_type(as_array(current().queue, x, PAIR), PAIR)


def has_floats(*operands: Operand) -> bool:
    return any(x.held == PAIR if isinstance(x, Array) else isinstance(x, float) for x in operands)


def along(dim: int, x: Array, key: Array | int | slice) -> Key:
    """An index of that one axis."""
    return (*[slice(None)] * (dim % x.ndim), key, ...)


def places_along(shape: Sequence[int], dim: int) -> Array:
    """The index on one axis, to be broadcast against the others."""
    later_axes = len(shape) - 1 - dim % len(shape)
    return primitives.count(current().queue, shape[dim]).reshape(shape[dim], *[1] * later_axes)


def at_least_1d(x: Array) -> Array:
    """PyTorch lets a tensor with no axes have the dimension 0 or -1."""
    return x if x.ndim else x[None]
