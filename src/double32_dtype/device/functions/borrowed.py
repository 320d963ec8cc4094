"""NumPy's own Python code, run on device arrays.

Much of NumPy is array code already, and its order of operations is what decides the bits. Some of
it runs as it is. The rest begins with np.asarray, or makes new arrays, and is *borrowed*: it is run
with other globals, in which a device array passes for an ndarray, and new arrays are on its device.
"""

import functools
import inspect
import warnings
from collections.abc import Callable
from types import FunctionType, ModuleType, SimpleNamespace
from typing import cast

import numpy as np

from ..._core import double32
from ..array import Array, inside_numpy, published
from ..dispatch import TABLE, Function, functions, handles
from ..kernel.launch import PAIR
from ..lower import elementwise, joining
from ..lower.operands import Operand, arrays_in, mapped, queue_of, require, shape_of
from ..lower.strided import Snapshot
from ..ops.faults import warn
from ..randomness import names_in
from . import conversion, creation, promotion

# These only call a method of their first operand, or other functions that dispatch.
AS_THEY_ARE = """
    all amax amin any argmax argmin around clip compress cumprod cumsum max mean min ndim nonzero
    prod ptp repeat reshape round shape size squeeze std sum swapaxes take transpose var
    cumulative_prod cumulative_sum array_split dsplit hsplit moveaxis resize rollaxis split unstack
    vsplit fill_diagonal flatnonzero imag iscomplexobj isreal isrealobj real corrcoef
    linalg.diagonal linalg.matrix_transpose linalg.trace
    unique_all unique_counts unique_inverse unique_values union1d
"""
BORROWED = """
    diagonal ravel trace matrix_transpose atleast_1d atleast_2d atleast_3d block expand_dims flip
    fliplr flipud kron meshgrid pad rot90 tile

    diag extract piecewise select take_along_axis tril triu vander

    allclose angle array_equal average cov cross diff gradient isclose iscomplex isneginf isposinf
    outer polyval sinc tensordot trapezoid unwrap

    median intersect1d setdiff1d setxor1d

    nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmin nanprod nanstd nansum nanvar

    fft.fft2 fft.fftn fft.fftshift fft.hfft fft.ifft2 fft.ifftn fft.ifftshift fft.ihfft fft.irfft2
    fft.irfftn fft.rfft2 fft.rfftn

    linalg.cross linalg.matmul linalg.matrix_norm linalg.matrix_power linalg.multi_dot linalg.norm
    linalg.outer linalg.tensordot linalg.vecdot linalg.vector_norm
"""


class AnyArray(type):
    def __instancecheck__(cls, x: object) -> bool:
        if cls is not ndarray:  # but a user's subclass
            return super().__instancecheck__(x)
        return isinstance(x, np.ndarray | Array) and not isinstance(x, Snapshot)

    def __subclasscheck__(cls, kind: type) -> bool:
        is_ours = cls is ndarray and (kind is Array or issubclass(kind, np.ndarray))
        return is_ours or super().__subclasscheck__(kind)


class ndarray(np.ndarray, metaclass=AnyArray):
    """Any array, on a device or on the host. To call it makes an empty one."""

    def __new__(cls, *args: object, **kwargs: object) -> conversion.Made:  # type: ignore[misc]
        make: Callable[..., conversion.Made] = np.ndarray.__new__
        if cls is not ndarray:
            return make(cls, *args, **kwargs)
        values = make(np.ndarray, *args, **kwargs)
        if values.base is None:
            return creation.empty(values.shape, values.dtype, "F" if values.flags.fnc else "C")
        return conversion.asarray(values)


def letting_through(original: Function, ours: Function) -> Function:
    """What has no device array in it stays on the host, as a list of axes or widths should."""
    return lambda x, *args, **kwargs: (ours if arrays_in(x) else original)(x, *args, **kwargs)


def broadcast(*operands: Operand) -> np.broadcast:
    """Borrowed code asks this only for a shape."""
    return np.broadcast(*(np.empty(shape_of(x), []) for x in operands))


def warn_as_we_do(message: str, category: type[Warning] = UserWarning, stacklevel: int = 1) -> None:
    """A call that warns must get no recipe, which would be silent."""
    warn(message, category)


CONVERSIONS = "array", "asarray", "asanyarray", "ascontiguousarray"
CREATIONS = "empty", "zeros", "ones", "eye", "tri"
REPLACEMENTS: dict[int, object] = {
    id(np.ndarray): ndarray,
    id(np.broadcast): broadcast,
    id(warnings): SimpleNamespace(**vars(warnings) | {"warn": warn_as_we_do}),
    id(np.result_type): promotion.result_type,
    id(np.promote_types): promotion.result_type,
    id(inspect.unwrap(np.concatenate)): np.concatenate,  # `block` goes round the dispatch
    **{id(vars(np)[x]): letting_through(vars(np)[x], vars(conversion)[x]) for x in CONVERSIONS},
    **{id(vars(np)[x]): vars(creation)[x] for x in CREATIONS},
}


class Module:
    """One of NumPy's, as borrowed code sees it."""

    def __init__(self, original: ModuleType) -> None:
        self.original_module = original

    def __getattr__(self, name: str) -> object:
        found = vars(self)[name] = replaced(getattr(self.original_module, name))
        return found


def without_scalars(results: object) -> object:
    """As `out=...` asks. NumPy does not pass that on to a device array."""
    return mapped(
        lambda x: published(elementwise.copy(x)) if isinstance(x, Snapshot) else x, results
    )


class BorrowedUfunc:
    """One of NumPy's, as borrowed code sees it."""

    def __init__(self, original: np.ufunc) -> None:
        self.original: Function = original

    def __call__(self, *args: object, **kwargs: object) -> object:
        if isinstance(kind := kwargs.get("dtype"), type) and issubclass(kind, np.dtype):
            kwargs["dtype"] = kind.type  # the quantiles name a dtype by its class
        result = self.original(*args, **kwargs)
        return without_scalars(result) if kwargs.get("out") is ... else result

    def __getattr__(self, name: str) -> object:
        return getattr(self.original, name)


def replaced(value: object) -> object:
    """A public function of NumPy's is no plain function: it dispatches, and so needs no change."""
    if isinstance(value, ModuleType) and value.__name__.partition(".")[0] == "numpy":
        return Module(value)
    if isinstance(value, np.ufunc):
        return BorrowedUfunc(value)
    if id(value) not in REPLACEMENTS and isinstance(value, FunctionType):
        is_numpy_code = value.__globals__["__name__"].partition(".")[0] == "numpy"
        return borrow(value) if is_numpy_code else value
    return REPLACEMENTS.get(id(value), value)


@functools.cache
def rebound(function: FunctionType) -> Function:
    scope = function.__globals__
    names = {"__name__", "__builtins__", "__package__", *names_in(function.__code__)}
    copy = FunctionType(
        function.__code__,
        {name: replaced(scope[name]) for name in names if name in scope},
        function.__name__,
        function.__defaults__,
        function.__closure__,
    )
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def borrow(function: FunctionType) -> Function:
    """Nothing is done until its first call, so an import costs little and code may recurse."""
    return lambda *args, **kwargs: rebound(function)(*args, **kwargs)


def run_strictly(code: Function, *args: object, **kwargs: object) -> object:
    """If the code fetches an operand after all, the call becomes a fallback."""
    token = inside_numpy.set(True)
    try:
        return code(*args, **kwargs)
    finally:
        inside_numpy.reset(token)


def as_it_is(function: Function) -> Function:
    body, writes = inspect.unwrap(function), TABLE[function].writes

    def handler(a: Operand, *args: object, **kwargs: object) -> object:
        if not isinstance(a, Array):
            require(not writes)
            a = published(joining.as_array(queue_of(a, args, kwargs), a))
        return run_strictly(body, a, *args, **kwargs)

    return handler


def by_method(function: Function, method: Function) -> Function:
    """For the commonest calls, which NumPy's own code would only pass on to the method."""
    lowering, slowly = inspect.unwrap(method), as_it_is(function)

    def handler(a: Operand, *args: object, **kwargs: object) -> object:
        is_usual = type(a) is Array and len(args) < 2 and kwargs.keys() <= {"axis"}
        return cast(Function, lowering if is_usual else slowly)(a, *args, **kwargs)

    return handler


def borrowed(function: Function) -> Function:
    body = borrow(inspect.unwrap(function))

    def handler(*args: object, **kwargs: object) -> object:
        with queue_of(args, kwargs).owner:
            return run_strictly(body, *args, **kwargs)

    return handler


for names, adapt in (AS_THEY_ARE, as_it_is), (BORROWED, borrowed):
    for function in functions(names):
        TABLE[function].handler = adapt(function)

for function in functions("sum max min any all mean"):
    TABLE[function].handler = by_method(function, getattr(Array, function.__name__))


@handles("nan_to_num")
def nan_to_num(x: Operand, *args: Operand, **kwargs: Operand) -> object:
    """An infinity becomes the largest number that a pair can hold."""
    options = dict(zip(("copy", "nan", "posinf", "neginf"), args, strict=False)) | kwargs
    if joining.as_array(queue_of(x, options), x).parts[0].held == PAIR:
        limits = {"posinf": float(np.finfo(double32).max), "neginf": float(np.finfo(double32).min)}
        options |= {name: limit for name, limit in limits.items() if options.get(name) is None}
    return borrowed(np.nan_to_num)(x, **options)


@handles("put_along_axis")
def put_along_axis(arr: Operand, indices: Operand, values: Operand, axis: int | None) -> None:
    """With no axis, NumPy's own code counts on a flat iterator's array being a view."""
    if axis is None and isinstance(arr, Array):
        arr.flat[indices] = values
    else:
        borrowed(np.put_along_axis)(arr, indices, values, axis)
