"""NumPy's own Python code, run on device arrays.

Much of NumPy is array code already, and its order of operations is what decides the bits. All that
keeps it from a device is that it begins with np.asarray. So each function listed here is run again
with other globals: there a device array passes for an ndarray, and new arrays are on its device.
"""

import functools
import inspect
import operator
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType

import numpy as np

from ..device.array import Array, Scalar
from ..device.array.operands import arrays_in
from ..device.array.protocols import Function, handles
from . import conversion, creation
from .namespace import without_scalars

NAMES = """
    all amax amin any argmax argmin around clip compress cumprod cumsum cumulative_prod
    cumulative_sum diagonal max mean min ndim nonzero prod ptp ravel repeat reshape round
    shape size squeeze std sum swapaxes take trace transpose var matrix_transpose

    array_split atleast_1d atleast_2d atleast_3d block column_stack dsplit dstack expand_dims
    flip fliplr flipud hsplit hstack kron meshgrid moveaxis pad resize rollaxis rot90 split stack
    tile unstack vsplit vstack

    diag extract fill_diagonal flatnonzero put_along_axis select take_along_axis tril triu
    vander

    allclose angle array_equal average corrcoef cov cross diff gradient imag isclose
    iscomplex iscomplexobj isneginf isposinf isreal isrealobj nan_to_num outer polyval real sinc
    tensordot trapezoid unwrap

    nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmin nanprod nanstd nansum nanvar

    fft.fft2 fft.fftn fft.fftshift fft.hfft fft.ifft2 fft.ifftn fft.ifftshift fft.ihfft fft.irfft2
    fft.irfftn fft.rfft2 fft.rfftn

    linalg.cross linalg.diagonal linalg.matmul linalg.matrix_norm
    linalg.matrix_power linalg.matrix_transpose linalg.multi_dot linalg.norm linalg.outer
    linalg.tensordot linalg.trace linalg.vecdot linalg.vector_norm
"""


class AnyArray(type):
    def __instancecheck__(cls, x: object) -> bool:
        return isinstance(x, np.ndarray | Array) and not isinstance(x, Scalar)


class ndarray(metaclass=AnyArray):
    pass


def letting_through(original: Function, ours: Function) -> Function:
    """What has no device array in it stays on the host, as a list of axes or widths should."""
    return lambda x, *given, **named: (ours if arrays_in(x) else original)(x, *given, **named)


def call_method(x: object, name: str, *given: object, **named: object) -> object:
    """For an operand that has no methods, such as a list of device arrays."""
    return getattr(conversion.asarray(x), name)(*given, **named)


CONVERSIONS = "array", "asarray", "asanyarray", "ascontiguousarray"
CREATIONS = "empty", "zeros", "ones", "eye", "tri"
REPLACEMENTS: dict[int, object] = {
    id(np.ndarray): ndarray,
    id(vars(np._core.fromnumeric)["_wrapit"]): call_method,
    id(inspect.unwrap(np.concatenate)): np.concatenate,  # `block` goes round the dispatch
    **{
        id(getattr(np, x)): letting_through(getattr(np, x), getattr(conversion, x))
        for x in CONVERSIONS
    },
    **{id(getattr(np, x)): getattr(creation, x) for x in CREATIONS},
}


class Module:
    """One of NumPy's, as borrowed code sees it."""

    def __init__(self, original: ModuleType) -> None:
        self.original_module = original

    def __getattr__(self, name: str) -> object:
        found = vars(self)[name] = replaced(getattr(self.original_module, name))
        return found


class Ufunc:
    """NumPy does not pass `out=...` on to a device array, which would then give a scalar."""

    def __init__(self, original: np.ufunc) -> None:
        self.original: Function = original

    def __call__(self, *given: object, **named: object) -> object:
        result = self.original(*given, **named)
        return without_scalars(result) if named.get("out") is ... else result

    def __getattr__(self, name: str) -> object:
        return getattr(self.original, name)


def replaced(value: object) -> object:
    """A public function of NumPy's is no plain function: it dispatches, and so needs no change."""
    if isinstance(value, ModuleType) and value.__name__.partition(".")[0] == "numpy":
        return Module(value)
    if isinstance(value, np.ufunc):
        return Ufunc(value)
    if id(value) not in REPLACEMENTS and isinstance(value, FunctionType):
        is_numpy_code = value.__globals__["__name__"].partition(".")[0] == "numpy"
        return borrow(value) if is_numpy_code else value
    return REPLACEMENTS.get(id(value), value)


def names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from names_in(inner)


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


def borrow(function: Callable[..., object]) -> Function:
    """Nothing is done until its first call, so an import costs little and code may recurse."""
    body = function if isinstance(function, FunctionType) else inspect.unwrap(function)
    return lambda *given, **named: rebound(body)(*given, **named)


for path in NAMES.split():
    original = operator.attrgetter(path)(np)
    handles(original)(borrow(original))
