"""Registers device arrays with the libraries that offer a way to. Nothing of theirs is replaced."""

import operator
import uuid
import weakref
from collections.abc import Hashable, Sequence
from importlib import import_module

import numpy as np

from ..device.array import OPERATOR_HOOKS, Array
from ..device.runtime.queue import Node
from . import on_import

tokens = weakref.WeakKeyDictionary[Node, str]()
einops_backends: list[type] = []  # einops knows its back ends only as subclasses, which are weak


def dask_token(x: Array) -> tuple[str, int, str, tuple[Hashable, ...], list[str]]:
    """Equal only for equal values. Those on a device never change, so they need not be fetched."""

    def name_of(node: Node) -> str:
        if node.host is not None:
            return str(import_module("dask.base").tokenize(node.host.view(np.uint8)))
        return tokens.setdefault(node, uuid.uuid4().hex)

    values = [name_of(part.cell.node) for part in x.parts]
    return type(x).__name__, id(x.device), str(x.dtype), tuple(x.layout), values


@on_import("dask.array", "Dask")
def register_with_dask() -> None:
    import_module("dask.array").register_chunk_type(Array)
    import_module("dask.base").normalize_token.register(Array, dask_token)
    import_module("dask.sizeof").sizeof.register(Array, lambda x: x.nbytes)


@on_import("einops", "einops")
def register_with_einops() -> None:
    class Backend(import_module("einops._backends").NumpyBackend):  # type: ignore[misc]
        framework_name = "double32_dtype"

        def __init__(self) -> None:
            self.np = import_module("double32_dtype.numpy")

        def is_appropriate_type(self, x: object) -> bool:
            return isinstance(x, Array)

    einops_backends.append(Backend)


@on_import("pint", "pint")
def defer_to_pint() -> None:
    """Given a ufunc, it would read each element of a device array, to look for a quantity."""
    pint = import_module("pint")

    def by_pints_operator(ufunc: np.ufunc, operands: Sequence[object]) -> object:
        """Only for * and /, since its other operators may choose other units than its ufuncs."""
        other = operands[-1]
        if ufunc is np.divide and isinstance(other, pint.Unit):  # which knows only NumPy's arrays
            return operator.mul(operands[0], operator.pow(other, -1))
        is_theirs = isinstance(other, pint.Quantity | pint.Unit)
        return NotImplemented if is_theirs and ufunc in (np.multiply, np.divide) else None

    OPERATOR_HOOKS.append(by_pints_operator)
