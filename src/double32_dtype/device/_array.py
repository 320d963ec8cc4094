"""The array that a traced function sees. Outside a trace it is an array on a device."""

from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _layout, _ufuncs
from ._graph import TYPE_NAMES, Constant, DType, Node, Scalar, Shape, View
from ._memory import Buffer
from ._numbers import Number, as_function
from ._protocol import HANDLERS, Traced
from ._ufuncs import cannot

PYTHON_NUMBERS = (bool, int, float)


class Array(Traced):
    """An immutable array. `device` is None while its values are not known."""

    def __init__(self, node: Node, strides: Shape | None = None, device: Any = None) -> None:
        self.node, self.device = node, device
        self.layout = node.shape, _layout.dense_strides(node.shape) if strides is None else strides

    @property
    def shape(self) -> Shape:
        return self.node.shape

    @property
    def dtype(self) -> DType:
        return self.node.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return self.node.size

    @property
    def T(self) -> Any:
        return self.transpose()

    def __repr__(self) -> str:
        where = f"on {self.device.name}" if self.device else "being traced"
        return f"<array of shape {self.shape} and dtype {self.dtype}, {where}>"

    def __len__(self) -> int:
        return len(_layout.stand_in(*self.layout))

    def __iter__(self) -> Iterator["Array"]:
        return (self[i] for i in range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self.device is None:
            raise cannot(
                "the value of a traced array, as in `if`, float() or np.array(),",
                "use np.where to choose, device.repeat to loop, and a tuple to return several",
            )
        if copy is False:
            raise ValueError("an array cannot leave its device without a copy")
        (stored,) = self.device._evaluate([self.node])
        return np.array(stored.buffer.on_host().reshape(self.shape), dtype)

    def __bool__(self) -> bool:
        return bool(self.__array__())

    def __float__(self) -> float:
        return float(self.__array__())

    def __int__(self) -> int:
        return int(self.__array__())

    def __setitem__(self, *_: Any) -> NoReturn:
        raise cannot("assignment to an array", "build a new one with np.where or np.roll")

    def __pow__(self, exponent: Any) -> Any:
        return (
            np.square(self) if type(exponent) is int and exponent == 2 else np.power(self, exponent)
        )

    def __getitem__(self, key: Any) -> "Array":
        keys = list(key) if isinstance(key, tuple) else [key]
        if not all(k is None or k is ... or type(k) is slice or is_integer(k) for k in keys):
            raise cannot("indexing by an array or a traced value", "use slices, or np.where")
        if not any(k is ... for k in keys):
            keys.append(...)
        view = _layout.stand_in(*self.layout)[tuple(keys)]  # and NumPy's errors
        place = keys.index(...)
        keys[place : place + 1] = [slice(None)] * (self.ndim + 1 - sum(k is not None for k in keys))
        axes: list[tuple[int | None, int, int]] = []
        for axis, k in zip(np.cumsum([not is_integer(k) for k in keys]) - 1, keys, strict=True):
            if k is not None:
                chosen = range(self.shape[len(axes)])[k]
                axes.append(
                    (None, chosen, 1) if is_integer(k) else (int(axis), chosen.start, chosen.step)
                )
        return Array(
            View(view.shape, self.dtype, (self.node,), tuple(axes)), view.strides, self.device
        )

    def reshape(self, *shape: Any, **keywords: Any) -> Any:
        return np.reshape(self, shape[0] if len(shape) == 1 else shape, **keywords)

    def transpose(self, *axes: Any) -> Any:
        return np.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def astype(self, dtype: DTypeLike, copy: bool = True) -> Any:
        return HANDLERS[np.astype](self, dtype, copy=copy)

    def copy(self) -> "Array":
        return Array(self.node, None, self.device)

    def __getattr__(self, name: str) -> Any:
        """Any other method is NumPy's function of that name, which may then refuse."""
        if name.startswith("_") or not callable(getattr(np.ndarray, name, None)):
            raise AttributeError(f"a device array has no attribute {name!r}")
        function = getattr(np, "ravel" if name == "flatten" else name, None)
        if function is None:
            raise cannot(f".{name}()", "call it on np.asarray(x), outside the function")
        return lambda *arguments, **keywords: function(self, *arguments, **keywords)


def is_integer(key: Any) -> bool:
    return isinstance(key, int | np.integer) and not isinstance(key, bool)


def check_type(dtype: DType) -> DType:
    if dtype not in TYPE_NAMES:
        instead = "np.sqrt(double32(2)) for np.sqrt(2), or .astype(double32)"
        if dtype.kind in "iu":
            instead = ".astype(np.int32) or .astype(double32)"
        raise cannot(f"an operand or result of type {dtype}", f"write {instead}")
    return dtype


def type_of(x: Any) -> Any:
    """A dtype, or the class of a Python int or float, which gives way to any array's."""
    kind = x.kind if isinstance(x, Number) else type(x)
    if kind in PYTHON_NUMBERS:
        return np.dtype(bool) if kind is bool else kind
    dtype = x.dtype if isinstance(x, Array) else np.asarray(x).dtype
    return (
        dtype if dtype.kind in "iu" or dtype == np.float16 else check_type(dtype.newbyteorder("="))
    )


def as_array(x: Any, dtype: DType | None = None) -> Array:
    """Any operand, cast if asked. What the function closes over is copied, as it is now."""
    if isinstance(x, Array):
        return x if dtype is None else Array(_ufuncs.cast(x.node, dtype), x.layout[1], x.device)
    dtype = check_type(np.dtype(type_of(x)) if dtype is None else dtype)
    if isinstance(x, Number) or np.ndim(x) == 0:
        value = as_function(x if isinstance(x, Number) else np.array(x, dtype))
        return Array(Scalar((), dtype, (), value, not isinstance(x, Number)))
    x = np.asarray(x)
    node = Constant(x.shape, dtype, (), Buffer.of(np.array(x, dtype, order="C")))
    return Array(node, tuple(stride // x.itemsize for stride in x.strides))


def device_of(operands: Any) -> Any:
    """None if some operand is not known yet."""
    devices = {getattr(x, "device", None) for x in operands if isinstance(x, Traced)}
    if len(devices - {None}) > 1:
        raise ValueError("the operands are on different devices: move one with gpu.array")
    return None if None in devices else next(iter(devices), None)


def result(node: Node, order: list[int] | None, operands: Any) -> Array:
    """A new array, with its axes in memory in that order. It is worked out now if it can be."""
    device = device_of(operands)
    return Array(
        device._evaluate([node])[0] if device else node,
        _layout.dense_strides(node.shape, order),
        device,
    )
