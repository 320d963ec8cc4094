"""The array on a device, and the snapshot that stands where NumPy would give a scalar."""

import functools
import importlib
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from types import GenericAlias, ModuleType
from typing import IO, Concatenate, NoReturn, ParamSpec, SupportsIndex, cast

import numpy as np
from numpy.typing import DTypeLike

from . import dispatch
from ._recorder import recall, view_for
from .dispatch import Arguments, Function, Keywords
from .kernel.launch import BOOL, PAIR, WORD
from .lower import (
    counting,
    elementwise,
    fetches,
    indexing,
    methods,
    products,
    selected,
    small,
    sorting,
    views,
)
from .lower.joining import as_array
from .lower.operands import (
    WEAK,
    NoKernel,
    Operand,
    arrays_in,
    has_own_meaning,
    is_resident,
    mapped,
    require,
    shape_of,
)
from .lower.reductions import Axes, into, place_of
from .lower.strided import COMPLEX, FLOAT64, Snapshot, Strided, snapshot
from .lower.ufunc_methods import accumulate, reduce
from .lower.ufuncs import recall_for
from .ops.view import HostArray, Shape, View
from .runtime.queue import Owner

inside_jit = ContextVar("inside_jit", default=False)
inside_numpy = ContextVar("inside_numpy", default=False)  # in its own code, run as a handler

# SciPy's optimizers pass what a user's function returns through these, and then to compiled code.
CONVERSIONS = {np.atleast_1d, np.atleast_2d}
# For other libraries' operands. Each gives an operator's result, or None to leave it to the ufunc.
OPERATOR_HOOKS: list[Callable[[np.ufunc, Sequence[object]], object]] = []

P = ParamSpec("P")
Operator = Callable[["Array", Operand], "Array"]


def published(x: Strided) -> "Array":
    """A result of lowering, as the user is to see it."""
    if isinstance(x, Array):
        return x
    if type(x) is selected.Selected:
        x.__class__ = SelectedArray  # it is new, so nothing else has it
        return cast(Array, x)
    if isinstance(x.owner, Snapshot):  # NumPy makes an array of a scalar before it takes a view
        x = elementwise.copy(x, "K")
    result = (Scalar if isinstance(x, Snapshot) else Array).of(x)
    if x.owner is not None and not isinstance(x.owner, Array):
        result.owner = None
    return result


def as_scalar(x: Strided) -> "Scalar":
    scalar = Scalar.of(x)
    scalar.writeable = False
    return scalar


def all_published(results: object) -> object:
    if isinstance(results, Strided):
        return published(results)
    return mapped(lambda x: published(x) if isinstance(x, Strided) else x, results)


def fetched(x: Strided) -> HostArray | np.generic:
    """What NumPy would have had in its place."""
    values = elementwise.fetch(x)
    return cast(np.generic, values[()]) if isinstance(x, Snapshot) else values


def method(
    lowering: Callable[Concatenate["Array", P], Strided],
) -> Callable[Concatenate["Array", P], "Array"]:
    """Makes a method of a function. Where that has no kernel, NumPy's of the same name runs."""

    numpys = getattr(np.ndarray, lowering.__name__)
    is_exact = dispatch.TABLE.get(numpys, dispatch.UNKNOWN).is_exact

    def lower(self: "Array", /, *args: P.args, **kwargs: P.kwargs) -> "Array":
        if is_exact and (result := small.call(numpys, (self, *args), kwargs)):
            return published(result)
        try:
            return published(lowering(self, *args, **kwargs))
        except NoKernel:
            pass
        return cast(Array, self._on_host(lowering.__name__, *args, **kwargs))

    @functools.wraps(lowering)
    def run(self: "Array", /, *args: P.args, **kwargs: P.kwargs) -> "Array":
        return recall(lower, self, *args, **kwargs)

    run.__qualname__ = f"Array.{lowering.__name__}"
    return run


def wants_operators(x: object) -> bool:
    """As a sparse matrix does, by the older of NumPy's two signs."""
    if hasattr(type(x), "__array_ufunc__"):
        return getattr(type(x), "__array_ufunc__", None) is None
    return getattr(x, "__array_priority__", 0) > 0


def lower_operator(ufunc: np.ufunc, *operands: Operand) -> "Array":
    """Any other kind of array gets its turn, through NumPy."""
    if all([isinstance(x, Array) or type(x) in WEAK for x in operands]):  # noqa: C419 (for speed)
        if (result := small.call_ufunc(ufunc, operands)) is not None:
            return published(result)
        return cast(Array, all_published(dispatch.call_ufunc(ufunc, "__call__", operands, {})))
    for hook in OPERATOR_HOOKS:
        if (foreign := hook(ufunc, operands)) is not None:
            return cast(Array, foreign)
    if any(map(wants_operators, operands)):
        return cast(Array, NotImplemented)
    return cast(Array, cast(Function, ufunc)(*operands))


def lower_in_place(ufunc: np.ufunc, x: "Array", other: Operand) -> "Array":
    if isinstance(x, Scalar):
        return lower_operator(ufunc, x, other)
    dispatch.call_ufunc(ufunc, "__call__", (x, other), {"out": (x,)})
    return x


def operate(ufunc: np.ufunc, *operands: Operand) -> "Array":
    """Python's operator."""
    return recall_for(ufunc)(lower_operator, ufunc, *operands)


def binary(ufunc: np.ufunc) -> tuple[Operator, Operator, Operator]:
    """The operator, its reflection, and its form in place."""
    by_recipe = recall_for(ufunc)
    return (
        lambda self, other: by_recipe(lower_operator, ufunc, self, other),
        lambda self, other: by_recipe(lower_operator, ufunc, other, self),
        lambda self, other: by_recipe(lower_in_place, ufunc, self, other),
    )


def copy_of_element(view: Strided) -> "Scalar":
    return as_scalar(elementwise.copy(view))


def equality(ufunc: np.ufunc, on_host: Function) -> Operator:
    """Unlike the ufunc, the operator compares numbers with text or None, and finds them unequal."""

    def compare(self: "Array", other: Operand | None) -> "Array":
        if other is None or isinstance(other, str | bytes):
            return self._run(on_host, "", other)
        return operate(ufunc, self, other)

    return compare


class Array(Strided):
    """An array on a device, with the indexing, views and methods of np.ndarray."""

    __slots__ = ()

    def __class_getitem__(cls, parameters: object) -> GenericAlias:
        return GenericAlias(cls, parameters)

    def _on_host(self, name: str, /, *args: object, **kwargs: object) -> object:
        """Has NumPy run its method of that name."""
        function = getattr(np.ndarray, name)
        return all_published(dispatch.fall_back(function, (self, *args), kwargs, self.queue))

    def _run(self, function: Function, name: str, *args: object, writes: bool = False) -> "Array":
        """Runs any function of this array on the host. It warns by that name, if there is one."""
        result = dispatch.run_on_host(
            function, (self, *args), {}, self.queue, name, [self] * writes
        )
        return cast(Array, all_published(result))

    # Attributes

    @property
    def device(self) -> Owner:
        return self.cell.queue.owner

    @property
    def shape(self) -> Shape:
        return self.frame.shape

    @shape.setter
    def shape(self, shape: int | Sequence[int]) -> None:
        view = views.reshape(self, shape, copy=False)
        self.frame, self.start = view.frame, view.start

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def strides(self) -> Shape:
        return views.strides_in_bytes(self)

    @property
    def flags(self) -> views.Flags:
        return views.Flags(self)

    @property
    def base(self) -> "Array | None":
        return self.owner if isinstance(self.owner, Array) else None

    @property
    def flat(self) -> "Flat":
        return Flat(self)

    @flat.setter
    def flat(self, values: Operand) -> None:
        self.flat[:] = values

    @property
    def T(self) -> "Array":
        return self.transpose()

    @property
    def mT(self) -> "Array":
        return published(views.matrix_transposed(self))

    def _part(self, name: str) -> "Array":
        if self.imag_cell:
            part = published(self.parts[name == "imag"])
            part.is_part = True
            return part
        if self.dtype.kind == "c" or (name == "imag" and not is_resident(self.dtype)):
            return self._run(getattr, f".{name}" * (self.dtype.kind == "c"), name)
        if name == "real":
            return self
        zeros = elementwise.full(self.shape, as_array(self.queue, 0, self.dtype), self.dtype)
        zeros.writeable = False
        return published(snapshot(zeros) if isinstance(self, Scalar) else zeros)

    def _set_part(self, name: str, values: Operand) -> None:
        elementwise.check_writeable(self)
        if self.imag_cell or (name == "real" and self.dtype.kind != "c"):
            self._part(name)[...] = values
        else:
            self._run(setattr, f".{name}", name, values, writes=True)

    @property
    def real(self) -> "Array":
        return self._part("real")

    @real.setter
    def real(self, values: Operand) -> None:
        self._set_part("real", values)

    @property
    def imag(self) -> "Array":
        return self._part("imag")

    @imag.setter
    def imag(self, values: Operand) -> None:
        self._set_part("imag", values)

    # Indexing

    def __len__(self) -> int:
        if not self.frame.shape:
            raise TypeError("len() of unsized object")
        return self.frame.shape[0]

    def __iter__(self) -> Iterator["Array"]:
        if not self.frame.shape:
            raise TypeError("iteration over a 0-d array")
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Operand) -> bool:
        return bool((self == value).any())

    def __getitem__(self, key: object) -> "Array":
        if (view := view_for(self, key, Array)) is not None:
            if view.frame.shape or not indexing.is_element(view, key):
                return view
            return self._element(recall(copy_of_element, view))
        try:
            found = indexing.get(self, key)
        except NoKernel:
            if self._is_masked_whole(key):
                return self[None][cast(Array, key)[None]]
            found = self._run(operator.getitem, "indexing", key)
        return self._element(as_scalar(found)) if isinstance(found, Snapshot) else published(found)

    def _is_masked_whole(self, key: object) -> bool:
        """By a mask with no axes, as array API libraries do with a result that has none."""
        return isinstance(key, Array) and key.dtype == BOOL and not (key.ndim or self.ndim)

    def _element(self, value: "Scalar") -> "Scalar":
        value.is_element = bool(self.frame.shape)
        return value

    def __setitem__(self, key: object, value: Operand) -> None:
        try:
            return indexing.put(self, key, value)
        except NoKernel:
            if self._is_masked_whole(key):
                return self[None].__setitem__(cast(Array, key)[None], value)
        self._run(operator.setitem, "assignment", key, value, writes=True)

    # Views and copies

    reshape, ravel = method(views.reshape), method(views.ravel)
    astype, view = method(methods.astype), method(methods.view)

    @method
    def transpose(self, *axes: int | Sequence[int] | None) -> Strided:
        if not axes:
            return views.transposed(self, range(self.ndim - 1, -1, -1))
        return views.through_stand_in(self, operator.methodcaller("transpose", *axes))

    @method
    def swapaxes(self, axis1: int, axis2: int, /) -> Strided:
        return views.through_stand_in(self, lambda x: x.swapaxes(axis1, axis2))

    @method
    def squeeze(self, axis: int | Shape | None = None) -> Strided:
        return views.through_stand_in(self, lambda x: x.squeeze(axis))

    @method
    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Strided:
        return views.through_stand_in(self, lambda x: x.diagonal(offset, axis1, axis2))

    @method
    def copy(self, order: str = "C") -> Strided:
        return snapshot(self) if isinstance(self, Scalar) else elementwise.copy(self, order)

    @method
    def flatten(self, order: str | None = "C") -> Strided:
        flat = views.ravel(self, order)
        return elementwise.copy(flat) if flat.cell is self.cell else flat

    @method
    def conjugate(self) -> Strided:
        require(self.imag_cell or self.dtype.kind != "c")
        return snapshot(products.conjugate(self)) if self.imag_cell else self

    def conj(self) -> "Array":
        return self.conjugate()

    def to_device(self, device: Owner | str, /, *, stream: None = None) -> "Array":
        if isinstance(device, str) and device != "cpu":
            raise ValueError(f"{device!r} is not a device")
        return self if isinstance(device, str) else published(fetches.moved(self, device.queue))

    def setflags(self, write: bool | None = None) -> None:
        self.writeable = self.writeable if write is None else bool(write)

    def resize(self, *shape: int | Sequence[int], refcheck: bool = True) -> NoReturn:
        raise ValueError("a device array cannot be resized in place: use np.resize")

    def fill(self, value: Operand) -> None:
        if shape_of(value):
            raise ValueError("setting an array element with a sequence.")
        self[...] = value

    # Arithmetic and reductions

    clip, round, dot = method(methods.clip), method(methods.round), method(methods.dot)
    mean, var, std = method(methods.mean), method(methods.var), method(methods.std)

    @method
    def sum(
        self,
        /,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: Operand | None = None,
        keepdims: bool = False,
        **options: Operand,
    ) -> Strided:
        return reduce(np.add, self, axis, dtype=dtype, out=out, keepdims=keepdims, **options)

    @method
    def prod(
        self,
        /,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: Operand | None = None,
        keepdims: bool = False,
        **options: Operand,
    ) -> Strided:
        return reduce(np.multiply, self, axis, dtype=dtype, out=out, keepdims=keepdims, **options)

    @method
    def max(self, /, axis: Axes = None, out: Operand | None = None, **options: Operand) -> Strided:
        return reduce(np.maximum, self, axis, out=out, **options)

    @method
    def min(self, /, axis: Axes = None, out: Operand | None = None, **options: Operand) -> Strided:
        return reduce(np.minimum, self, axis, out=out, **options)

    @method
    def any(self, /, axis: Axes = None, out: Operand | None = None, **options: Operand) -> Strided:
        return reduce(np.logical_or, self, axis, out=out, **options)

    @method
    def all(self, /, axis: Axes = None, out: Operand | None = None, **options: Operand) -> Strided:
        return reduce(np.logical_and, self, axis, out=out, **options)

    @method
    def argmax(
        self, axis: int | None = None, out: Operand | None = None, *, keepdims: bool = False
    ) -> Strided:
        return into(out, place_of(np.maximum, self, axis, keepdims))

    @method
    def argmin(
        self, axis: int | None = None, out: Operand | None = None, *, keepdims: bool = False
    ) -> Strided:
        return into(out, place_of(np.minimum, self, axis, keepdims))

    @method
    def cumsum(
        self, axis: int | None = None, dtype: DTypeLike | None = None, out: Operand | None = None
    ) -> Strided:
        x = self if self.ndim == 1 or (self.ndim and axis is not None) else views.ravel(self)
        return accumulate(np.add, x, axis or 0, dtype=dtype, out=out)

    @method
    def cumprod(
        self, axis: int | None = None, dtype: DTypeLike | None = None, out: Operand | None = None
    ) -> Strided:
        x = self if self.ndim == 1 or (self.ndim and axis is not None) else views.ravel(self)
        return accumulate(np.multiply, x, axis or 0, dtype=dtype, out=out)

    def trace(
        self,
        offset: int = 0,
        axis1: int = 0,
        axis2: int = 1,
        dtype: DTypeLike | None = None,
        out: Operand | None = None,
    ) -> "Array":
        return self.diagonal(offset, axis1, axis2).sum(-1, dtype, out)

    # Selecting and ordering

    take, compress = method(methods.take), method(methods.compress)
    repeat, searchsorted = method(methods.repeat), method(sorting.searchsorted)
    argsort, argpartition = method(sorting.argsort), method(sorting.argpartition)

    def nonzero(self) -> tuple["Array", ...]:
        try:
            return tuple(map(published, counting.nonzero(self)))
        except NoKernel:
            pass
        return cast(tuple[Array, ...], self._on_host("nonzero"))

    def sort(
        self, axis: int = -1, kind: str | None = None, order: None = None, **options: bool | None
    ) -> None:
        try:
            require(axis is not None and self.writeable)
            return elementwise.assign(self, sorting.sort(self, axis, kind, order, **options))
        except NoKernel:
            pass
        self._on_host("sort", axis, kind, order, **options)

    def partition(
        self, kth: Operand, axis: int = -1, kind: str = "introselect", order: None = None
    ) -> None:
        try:
            require(axis is not None and self.writeable)
            return elementwise.assign(self, sorting.partition(self, kth, axis, kind, order))
        except NoKernel:
            pass
        self._on_host("partition", kth, axis, kind, order)

    def choose(self, *args: object, **kwargs: object) -> "Array":
        return cast(Array, self._on_host("choose", *args, **kwargs))

    def put(self, indices: Operand, values: Operand, mode: str = "raise") -> None:
        self._on_host("put", indices, values, mode)

    # Leaving the device

    def byteswap(self, inplace: bool = False) -> HostArray:
        """The result stays on the host, since pairs could not hold the swapped bytes."""
        if inplace:
            raise ValueError("a device array cannot be byte-swapped in place")
        return elementwise.fetch(self).byteswap()

    def getfield(self, dtype: DTypeLike, offset: int = 0) -> "Array":
        return cast(Array, self._on_host("getfield", dtype, offset))

    def setfield(self, val: Operand, dtype: DTypeLike, offset: int = 0) -> None:
        self._on_host("setfield", val, dtype, offset)

    def item(self, *index: int) -> complex:
        return cast(complex, elementwise.fetch(self).item(*index))

    def tolist(self) -> list[object] | complex:
        return cast(list[object], elementwise.fetch(self).tolist())

    def tobytes(self, order: "np._OrderKACF" = "C") -> bytes:
        return elementwise.fetch(self).tobytes(order)

    def tofile(self, fid: str | IO[bytes], /, sep: str = "", format: str = "%s") -> None:
        elementwise.fetch(self).tofile(fid, sep, format)

    def dump(self, file: str | IO[bytes]) -> None:
        elementwise.fetch(self).dump(file)

    def dumps(self) -> bytes:
        return elementwise.fetch(self).dumps()

    def __repr__(self) -> str:
        return repr(fetched(self))

    def __str__(self) -> str:
        return str(fetched(self))

    def __format__(self, specification: str) -> str:
        return format(elementwise.fetch(self)[()], specification)

    def __bool__(self) -> bool:
        if self.frame.shape and self.size != 1:
            return bool(np.empty(min(self.size, 2)))  # for NumPy's error
        return bool(elementwise.fetch_held(self) if self.dtype is BOOL else elementwise.fetch(self))

    def __float__(self) -> float:
        return float(fetched(self))

    def __int__(self) -> int:
        return int(fetched(self))

    def __complex__(self) -> complex:
        return complex(elementwise.fetch(self))

    def __index__(self) -> int:
        if self.shape or self.dtype.kind not in "iu":
            raise TypeError("only integer scalar arrays can be converted to a scalar index")
        return int(self)

    def __copy__(self) -> "Array":
        return self.copy("K")

    def __deepcopy__(self, _: object) -> "Array":
        return self.copy("K")

    def __reduce__(self) -> tuple[object, ...]:
        parts = [elementwise.fetch_exactly(part) for part in self.parts]
        return self.device.pickled(parts, self.dtype, isinstance(self, Scalar))

    # NumPy's protocols

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> HostArray:
        if copy is False:
            raise ValueError("an array cannot leave its device without a copy")
        require(not (self.shape and inside_numpy.get()))  # which makes that handler a fallback
        values = elementwise.fetch(self, None if dtype is None else np.dtype(dtype))
        if not copy and values.dtype == self.dtype and not isinstance(self, Scalar):
            fetches.note_implicit(values, self)
        return values

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, /, *inputs: object, **kwargs: object
    ) -> object:
        for x in inputs:  # those of pandas refuse any array that they do not know
            if (
                has_own_meaning(x)
                and not isinstance(x, np.ndarray)
                and not dispatch.is_of_pandas(x)
            ):
                return NotImplemented
        return all_published(dispatch.call_ufunc(ufunc, method, inputs, kwargs))

    def __array_function__(
        self, function: Function, types: Iterable[type], args: Arguments, kwargs: Keywords
    ) -> object:
        for kind in types:
            if not issubclass(kind, Array | np.ndarray):
                return NotImplemented
        if function in CONVERSIONS and not (inside_jit.get() or inside_numpy.get()):
            return function(*map(np.asanyarray, args))
        if args and args[0] is self:
            return all_published(dispatch.call(function, args, kwargs, self.cell.queue))
        if not (
            arrays_in((args, kwargs)) or dispatch.TABLE.get(function, dispatch.UNKNOWN).creates
        ):
            raise TypeError(f"{function.__name__} needs its device arrays in a tuple or a list")
        with self.device:  # which is where `like=` asks for the result
            return all_published(dispatch.call(function, args, kwargs, self.cell.queue))

    # The protocols of the array API standard

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None:
            np.empty(0).__array_namespace__(api_version=api_version)  # type: ignore[arg-type]
        return importlib.import_module("double32_dtype.numpy")

    def __dlpack_device__(self) -> tuple[int, int]:
        """The host, since no other library could read the pairs on a device as float64."""
        return np.empty(0).__dlpack_device__()

    def __dlpack__(
        self,
        /,
        *,
        stream: None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy is False:
            raise BufferError("an array cannot leave its device without a copy")
        can_be_read_only = max_version is not None and max_version >= (1, 0)
        values = self.__array__(copy=copy if can_be_read_only else True)
        return values.__dlpack__(stream=stream, max_version=max_version, dl_device=dl_device)  # type: ignore[misc]

    # Operators

    def __pow__(self, exponent: Operand) -> "Array":
        """As NumPy's does, it calls another ufunc where that has the same bits and is cheaper."""
        if type(exponent) in (int, float):
            held, is_whole = self.held, type(exponent) is int
            if exponent == 2 and (held in (PAIR, WORD, COMPLEX) or (is_whole and held != BOOL)):
                return operate(np.square, self)
            if exponent == -1 and is_whole and held == COMPLEX:
                return operate(np.reciprocal, self)
            if exponent == 0.5 and held in (WORD, COMPLEX):
                return operate(np.sqrt, self)
        return operate(np.power, self, exponent)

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
    __lt__, __le__ = binary(np.less)[0], binary(np.less_equal)[0]
    __gt__, __ge__ = binary(np.greater)[0], binary(np.greater_equal)[0]
    __eq__ = equality(np.equal, operator.eq)  # type: ignore[assignment]
    __ne__ = equality(np.not_equal, operator.ne)  # type: ignore[assignment]
    del _

    def __neg__(self) -> "Array":
        return operate(np.negative, self)

    def __pos__(self) -> "Array":
        return operate(np.positive, self)

    def __abs__(self) -> "Array":
        return operate(np.absolute, self)

    def __invert__(self) -> "Array":
        return operate(np.invert, self)


class SelectedArray(Array, selected.Selected):
    """`x[mask]`, until something needs its length. It then becomes a plain Array."""

    __slots__ = ()

    def __getattr__(self, name: str) -> View:
        frame = selected.Selected.__getattr__(self, name)
        self.__class__ = Array  # type: ignore[assignment]
        return frame

    def _part(self, name: str) -> Array:
        if not (self.imag_cell and self.is_lazy):
            return Array._part(self, name)
        part = SelectedArray(FLOAT64, self.imag_cell if name == "imag" else self.cell)
        part.writeable, part.is_part = self.writeable, True
        return part

    def copy(self, order: str = "C") -> Array:
        return self.astype(self.dtype, order)

    def conjugate(self) -> Array:
        return operate(np.conjugate, self) if self.imag_cell else self


class HasNoLength(AttributeError, TypeError):
    """`hasattr` expects the first, and the caller of `len` the second."""


class Scalar(Array, Snapshot):
    """One value, which no write to an array changes. It stays on its device until it is read."""

    __slots__ = ("is_element",)
    is_element: bool  # of an array, which a write to it would not reach. Only indexing sets this.

    def __new__(cls, value: float) -> np.float64:  # type: ignore[misc]
        """`statistics` and others convert their results with `type(x)(value)`."""
        return np.float64(value)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance(x, float)` says what it would of NumPy's scalar."""
        return self.element_type.type

    def __getattr__(self, name: str) -> Function:
        """What only NumPy's scalar has, such as `is_integer`."""
        if name.startswith("__") or hasattr(np.ndarray, name) or not hasattr(self.dtype.type, name):
            raise AttributeError(f"a scalar has no attribute {name!r}")
        return cast(Function, getattr(fetched(self), name))

    # Programs ask for these two to tell a number from a sequence.
    __iter__ = None  # type: ignore[assignment]

    @property
    def __len__(self) -> NoReturn:
        raise HasNoLength("a scalar has no len()")

    def __hash__(self) -> int:
        return hash(fetched(self))

    def __getitem__(self, key: object) -> Array:
        return published(elementwise.copy(self))[key]

    def __setitem__(self, key: object, value: Operand) -> None:
        """The standard has only arrays, so libraries write to a result through `...` or a mask."""
        is_mask = isinstance(key, bool) or getattr(key, "dtype", None) == BOOL
        is_whole = key is ... or (isinstance(key, tuple) and key in ((), (...,)))
        if getattr(self, "is_element", False) or not (is_mask or is_whole):
            raise TypeError("a scalar does not support item assignment")
        changed = published(elementwise.copy(self))
        changed[key] = value
        self.cell, self.imag_cell = changed.cell, changed.imag_cell
        self.frame, self.start = changed.frame, changed.start

    def __mul__(self, other: Operand) -> Array:
        return NotImplemented if self._repeats(other) else Array.__mul__(self, other)

    def __rmul__(self, other: Operand) -> Array:
        return NotImplemented if self._repeats(other) else Array.__rmul__(self, other)

    def _repeats(self, other: Operand) -> bool:
        return self.element_type.kind in "iu" and isinstance(other, list | tuple | str)

    def __round__(self, digits: SupportsIndex | None = None) -> float:
        return cast(float, round(fetched(self), digits))  # type: ignore[call-overload]

    def __trunc__(self) -> int:
        return int(self)

    def __floor__(self) -> int:
        return int(np.floor(fetched(self)))

    def __ceil__(self) -> int:
        return int(np.ceil(fetched(self)))


def on_flat(compare: Operator) -> Callable[["Flat", Operand], Array]:
    return lambda flat, other: compare(flat.base.ravel(), other)


def set_flat(x: HostArray, key: int, values: HostArray) -> None:
    x.flat[key] = values


class Flat:
    """ndarray.flat"""

    def __init__(self, base: Array) -> None:
        self.base, self.index = base, 0

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Iterator[Array]:
        return self

    def __next__(self) -> Array:
        if self.index == self.base.size:
            raise StopIteration
        self.index += 1
        return self.base[np.unravel_index(self.index - 1, self.base.shape)]

    def copy(self) -> Array:
        return self.base.flatten()

    __eq__, __ne__ = on_flat(operator.eq), on_flat(operator.ne)  # type: ignore[assignment]
    __lt__, __le__ = on_flat(Array.__lt__), on_flat(Array.__le__)
    __gt__, __ge__ = on_flat(Array.__gt__), on_flat(Array.__ge__)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> HostArray:
        return self.base.ravel().__array__(dtype, copy)

    def __getitem__(self, key: object) -> Array:
        return self.base.ravel()[key].copy()

    def __setitem__(self, key: object, values: Operand) -> None:
        """Too few values would be used over and over."""
        flat = self.base.reshape(-1)
        if flat.cell is self.base.cell and shape_of(values) in ((), flat[key].shape):
            flat[key] = values
        else:
            self.base._run(set_flat, "assignment to .flat", key, values, writes=True)
