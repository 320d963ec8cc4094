"""The array, and the snapshot that stands where NumPy would give a scalar."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from types import GenericAlias
from typing import NoReturn, SupportsIndex, cast

import numpy as np
from numpy.typing import DTypeLike

from ..kernel.launch import DType
from ..ops.view import HostArray, Shape, View, dense
from ..runtime.queue import Cell, Owner, Queue
from . import for_scipy

inside_jit = ContextVar("inside_jit", default=False)

Operator = Callable[["Array", object], "Array"]


def binary(ufunc: np.ufunc) -> tuple[Operator, Operator, Operator]:
    """The operator, its reflection, and its form in place."""

    def forward(self: "Array", other: object) -> "Array":
        if not self.shape and for_scipy.is_calling():
            return cast(Array, fallback.as_scipy_asks(ufunc, (self, other), {}))
        return protocols.operate(ufunc, self, other)

    def reflected(self: "Array", other: object) -> "Array":
        if not self.shape and for_scipy.is_calling():
            return cast(Array, fallback.as_scipy_asks(ufunc, (other, self), {}))
        return protocols.operate(ufunc, other, self)

    def in_place(self: "Array", other: object) -> "Array":
        if isinstance(self, Scalar):
            return forward(self, other)
        protocols.call_ufunc(ufunc, "__call__", (self, other), {"out": (self,)})
        return self

    return forward, reflected, in_place


def equality(ufunc: np.ufunc, on_host: Callable[[object, object], object]) -> Operator:
    """Unlike the ufunc, the operator compares numbers with text or None, and finds them unequal."""

    def compare(self: "Array", other: object) -> "Array":
        if isinstance(other, str | bytes | None):
            return fallback.array_from(on_host, ufunc.__name__, self, other, quiet=True)
        return protocols.operate(ufunc, self, other)

    return compare


def unary(ufunc: np.ufunc) -> Callable[["Array"], "Array"]:
    return lambda self: protocols.operate(ufunc, self)


class Array:
    """An array on a device, with the indexing, views and methods of np.ndarray."""

    __slots__ = ("__weakref__", "cell", "dtype", "layout", "writeable")

    def __init__(self, cell: Cell, layout: View, writeable: bool = True) -> None:
        self.cell, self.layout, self.writeable = cell, layout, writeable
        self.dtype: DType = cell.node.dtype

    def __class_getitem__(cls, parameters: object) -> GenericAlias:
        return GenericAlias(cls, parameters)

    def viewed(self, view: View, writeable: bool = True) -> "Array":
        return Array(self.cell, view, self.writeable and writeable)

    @property
    def queue(self) -> Queue:
        return self.cell.queue

    @property
    def device(self) -> Owner:
        return self.cell.queue.owner

    @property
    def shape(self) -> Shape:
        return self.layout.shape

    @shape.setter
    def shape(self, shape: int | Sequence[int]) -> None:
        self.layout = views.reshape(self, shape, copy=False).layout

    @property
    def ndim(self) -> int:
        return len(self.layout.shape)

    @property
    def size(self) -> int:
        return self.layout.size

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def strides(self) -> Shape:
        return tuple([stride * self.itemsize for stride in self.layout.strides])

    @property
    def flags(self) -> "views.Flags":
        return views.Flags(self)

    @property
    def base(self) -> "Array | None":
        whole = dense((self.cell.node.size,))
        return None if self.size == whole.size else self.viewed(whole)

    @property
    def flat(self) -> "indexing.Flat":
        return indexing.Flat(self)

    @flat.setter
    def flat(self, values: object) -> None:
        self.flat[:] = values

    @property
    def T(self) -> "Array":
        return self.viewed(self.layout.permuted(range(self.ndim - 1, -1, -1)))

    @property
    def mT(self) -> "Array":
        return views.through_stand_in(self, operator.attrgetter("mT"))

    @property
    def parts(self) -> tuple["Array", ...]:
        """The real and imaginary parts of complex pairs. Any other array is its one part."""
        return (self,)

    @property
    def real(self) -> "Array":
        return views.real(self)

    @real.setter
    def real(self, values: object) -> None:
        views.set_part(self, "real", values)

    @property
    def imag(self) -> "Array":
        return views.imag(self)

    @imag.setter
    def imag(self, values: object) -> None:
        views.set_part(self, "imag", values)

    def __getattr__(self, name: str) -> Callable[..., "Array"]:
        """The methods of np.ndarray. Those with no handler run on the host."""
        method = getattr(np.ndarray, name, None)
        if name.startswith("_") or not callable(method):
            advice = ", but `asnumpy` gives an array that has" if hasattr(np.ndarray, name) else ""
            raise AttributeError(f"a device array has no attribute {name!r}{advice}")
        return lambda *given, **named: protocols.call_method(method, self, given, named)

    def __dir__(self) -> list[str]:
        methods = [name for name, x in vars(np.ndarray).items() if callable(x) and name[0] != "_"]
        return sorted({*super().__dir__(), *methods})

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len() of unsized object")
        return self.shape[0]

    def __iter__(self) -> Iterator["Array"]:
        if not self.shape:
            raise TypeError("iteration over a 0-d array")
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: object) -> bool:
        return bool((self == value).any())

    def __getitem__(self, key: object) -> "Array":
        return indexing.get(self, key)

    def __setitem__(self, key: object, value: object) -> None:
        indexing.put(self, key, value)

    def fetch(self) -> HostArray:
        """A copy on the host, with its axes in the same order."""
        if not self.size:
            return np.empty(self.shape, self.dtype)
        node, view = self.cell.node, self.layout
        start, stop = view.bounds
        if node.host is None and stop - start > max(4096, 2 * view.size):
            return elementwise.copy(self, "K").fetch()
        values = self.queue.read(node, start, stop)
        values = view._replace(offset=view.offset - start).of(values)
        is_own = node.host is None and (values.flags.c_contiguous or values.flags.f_contiguous)
        return values if is_own else values.copy("K")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> HostArray:
        if copy is False:
            raise ValueError("an array cannot leave its device without a copy")
        if for_scipy.is_calling():
            return np.array(for_scipy.handed_over(self.fetch()), dtype, copy=copy)
        values: HostArray = np.asarray(self.fetch(), dtype)
        if inside_jit.get() and not copy and values.dtype == self.dtype:
            values.flags.writeable = False  # NumPy would have given a view, so a write is lost
        return values

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, /, *given: object, **named: object
    ) -> object:
        if any(map(protocols.has_own_ufuncs, given)):
            return NotImplemented
        return protocols.call_ufunc(ufunc, method, given, named)

    def __array_function__(
        self,
        function: Callable[..., object],
        types: Iterable[type],
        given: Sequence[object],
        named: Mapping[str, object],
    ) -> object:
        if not all(issubclass(kind, Array | np.ndarray) for kind in types):
            return NotImplemented
        if for_scipy.is_calling() and not protocols.writes(function, given, named):
            return fallback.as_scipy_asks(function, given, named)
        return protocols.call_function(function, given, named, self.device)

    def on_host(self) -> HostArray | np.generic:
        """What NumPy would have had in its place."""
        return self.fetch()

    def __repr__(self) -> str:
        return repr(self.on_host())

    def __str__(self) -> str:
        return str(self.on_host())

    def __format__(self, specification: str) -> str:
        return format(self.fetch()[()], specification)

    def __bool__(self) -> bool:
        return bool(self.fetch() if self.size == 1 else np.empty(min(self.size, 2)))

    def __float__(self) -> float:
        return float(self.on_host())

    def __int__(self) -> int:
        return int(self.on_host())

    def __complex__(self) -> complex:
        return complex(self.fetch())

    def __index__(self) -> int:
        if self.shape or self.dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return int(self)

    def __copy__(self) -> "Array":
        return self if isinstance(self, Scalar) else elementwise.copy(self, "K")

    def __deepcopy__(self, _: object) -> "Array":
        return self.__copy__()

    def __reduce__(self) -> tuple[object, ...]:
        return self.device.pickled(self.on_host())

    def __pow__(self, exponent: object) -> "Array":
        if type(exponent) in (int, float) and (root := ufuncs.quick_power(self, exponent)):
            return protocols.operate(root, self)
        return protocols.operate(np.power, self, exponent)

    _, __rpow__, __ipow__ = binary(np.power)
    __add__, __radd__, __iadd__ = binary(np.add)
    __sub__, __rsub__, __isub__ = binary(np.subtract)
    __mul__, __rmul__, __imul__ = binary(np.multiply)
    __truediv__, __rtruediv__, __itruediv__ = binary(np.divide)
    __floordiv__, __rfloordiv__, __ifloordiv__ = binary(np.floor_divide)
    __mod__, __rmod__, __imod__ = binary(np.remainder)
    __matmul__, __rmatmul__, __imatmul__ = binary(np.matmul)
    __divmod__, __rdivmod__, _ = binary(np.divmod)
    __and__, __rand__, __iand__ = binary(np.bitwise_and)
    __or__, __ror__, __ior__ = binary(np.bitwise_or)
    __xor__, __rxor__, __ixor__ = binary(np.bitwise_xor)
    __lshift__, __rlshift__, __ilshift__ = binary(np.left_shift)
    __rshift__, __rrshift__, __irshift__ = binary(np.right_shift)
    __eq__ = equality(np.equal, operator.eq)  # type: ignore[assignment]
    __ne__ = equality(np.not_equal, operator.ne)  # type: ignore[assignment]
    __lt__ = binary(np.less)[0]
    __le__ = binary(np.less_equal)[0]
    __gt__ = binary(np.greater)[0]
    __ge__ = binary(np.greater_equal)[0]
    __neg__ = unary(np.negative)
    __pos__ = unary(np.positive)
    __abs__ = unary(np.absolute)
    __invert__ = unary(np.invert)
    del _


class HasNoLength(AttributeError, TypeError):
    """`hasattr` expects the first, and the caller of `len` the second."""


class Scalar(Array):
    """One value that never changes. It stays on its device until Python needs it."""

    __slots__ = ()

    def __init__(self, cell: Cell) -> None:
        super().__init__(cell, dense(()), writeable=False)

    def viewed(self, view: View, writeable: bool = True) -> Array:
        return elementwise.copy(Array(self.cell, self.layout)).viewed(view, writeable)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance(x, np.floating)` says what it would of NumPy's scalar."""
        return self.dtype.type

    def on_host(self) -> np.generic:
        value: np.generic = self.fetch().flat[0]
        return value

    def __getattr__(self, name: str) -> Callable[..., Array]:
        """Also what only NumPy's scalar has, such as `is_integer`."""
        if hasattr(self.dtype.type, name) and not hasattr(np.ndarray, name) and name[:2] != "__":
            found: Callable[..., Array] = getattr(self.on_host(), name)
            return found
        return super().__getattr__(name)

    # Programs ask for these two to tell a number from a sequence.
    __iter__ = None  # type: ignore[assignment]

    @property
    def __len__(self) -> NoReturn:
        raise HasNoLength("a scalar has no len()")

    def __hash__(self) -> int:
        return hash(self.on_host())

    def __setitem__(self, key: object, value: object) -> NoReturn:
        raise TypeError("a scalar does not support item assignment")

    def __mul__(self, other: object) -> Array:
        return NotImplemented if self.repeats(other) else super().__mul__(other)

    def __rmul__(self, other: object) -> Array:
        return NotImplemented if self.repeats(other) else super().__rmul__(other)

    def repeats(self, other: object) -> bool:
        return isinstance(other, list | tuple | str) and self.dtype.kind in "iu"

    def __round__(self, digits: SupportsIndex | None = None) -> object:
        return round(self.on_host(), digits)  # type: ignore[call-overload]

    def __trunc__(self) -> int:
        return int(self)

    def __floor__(self) -> int:
        return int(np.floor(self.on_host()))

    def __ceil__(self) -> int:
        return int(np.ceil(self.on_host()))


def array_or_scalar(cell: Cell, view: View) -> Array:
    """A new result, which like a ufunc's is a scalar if it has no axes."""
    return Array(cell, view) if view.shape else Scalar(cell)


# These take and make arrays, so they come after them.
from . import elementwise, fallback, indexing, protocols, ufuncs, views  # noqa: E402
