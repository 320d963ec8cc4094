"""The rows for operations that take or give complex128, the FFT among them."""

import functools
from collections.abc import Callable, Sequence

import numpy as np
import torch

from ...device.array import Array
from ...device.functions import primitives
from ...device.kernel.launch import BOOL, DType
from ...device.lower.strided import COMPLEX
from ..complex_array import Complex
from ..limits import checked_parts, sum_of_products
from . import elementwise, reductions, views
from .products import matrix_product
from .rows import COMPLEX_TABLE, TABLE, Kind, Option, call, overloads, real, row

Operand = Complex | Array | complex

complex_row = functools.partial(row, table=COMPLEX_TABLE)

# These treat each part alone. The keys say which of their arguments hold values.
PART_BY_PART = {
    (0,): """
        alias view _unsafe_view permute expand unsqueeze squeeze.dims select.int slice.Tensor
        split_with_sizes diagonal unfold clone _to_copy cat flip repeat new_empty_strided
        scalar_tensor index.Tensor _unsafe_index.Tensor index_select gather neg sum sum.dim_IntList
        mean mean.dim cumsum
    """,
    (1,): "full",
    (0, 1): "copy full_like fill.Scalar slice_scatter select_scatter diagonal_scatter",
    (0, 2): "constant_pad_nd index_put _unsafe_index_put",
    (0, 3): "scatter.src scatter.value scatter_add",
    (1, 2): "where.self",
}
# None of these has a tiny result unless its operand is tiny, or next to one of its zeros.
FUNCTIONS = "cos cosh expm1 log log1p sin sinh sqrt tan tanh"
# By PyTorch's number for dividing by 1, by the root of the length, or by the length.
FORWARD_NORMS = ("backward", "ortho", "forward")
INVERSE_NORMS = FORWARD_NORMS[::-1]


def is_complex(x: Operand) -> bool:
    return isinstance(x, Complex | complex)


def as_complex(x: Operand) -> Complex:
    if isinstance(x, Complex):
        return x
    return Complex.of(x, 0.0) if isinstance(x, Array) else Complex.of(x.real, x.imag)


def part_of(x: Operand | list[Operand], name: str) -> object:
    return [part_of(y, name) for y in x] if isinstance(x, list) else getattr(as_complex(x), name)


def part_by_part(
    function: Callable[..., Array | list[Array]], places: Sequence[int]
) -> Callable[..., Complex | list[Complex]]:
    def on_parts(*args: Operand, **kwargs: Option) -> Complex | list[Complex]:
        first, second = (
            function(
                *(part_of(x, name) if i in places else x for i, x in enumerate(args)), **kwargs
            )
            for name in ("real", "imag")
        )
        if isinstance(first, list):
            return [*map(Complex.of, first, second)]
        assert isinstance(second, Array)
        return Complex.of(first, second)

    return on_parts


for places, names in PART_BY_PART.items():
    for overload in overloads(names):
        real_row = TABLE[overload]
        function = part_by_part(real_row.function, places)  # type: ignore[arg-type]
        COMPLEX_TABLE[overload] = real_row._replace(function=function)
complex_row("empty.memory_format empty_permuted empty_strided", Kind.FILL)(views.empty)
complex_row("view_as_complex", Kind.VIEW)(Complex.from_last_axis)
complex_row("view_as_real", Kind.VIEW)(Complex.along_last_axis)
complex_row("complex", Kind.COPY)(Complex.of)


def joined(z: Operand) -> Array:
    """As the device's own complex array, whose parts have one layout and a cell each."""
    z = as_complex(z)
    return primitives.from_parts(primitives.copy(z.real), primitives.copy(z.imag))


def parted(z: Array) -> Complex:
    return Complex.of(z.real, z.imag)


def by_ufunc(ufunc: np.ufunc, *operands: Operand) -> Complex:
    return parted(call(ufunc, *map(joined, operands)))


def size_of(z: Operand) -> Array:
    """Within a factor of two of the modulus, and far cheaper."""
    z = as_complex(z)
    return call(np.maximum, abs(z.real), abs(z.imag))


def like_a_product(ufunc: np.ufunc, *operands: Operand) -> Complex:
    result = by_ufunc(ufunc, *operands)
    return Complex(checked_parts(result.real, result.imag, *map(size_of, operands)), result.imag)


for name in FUNCTIONS.split():
    complex_row(name)(functools.partial(by_ufunc, getattr(np, name)))
complex_row("reciprocal")(functools.partial(like_a_product, np.reciprocal))


@complex_row("_conj", Kind.VIEW)
@complex_row("_conj_physical", Kind.COPY)
def conjugate(x: Operand) -> Complex:
    z = as_complex(x)
    return Complex(z.real, -z.imag)


@complex_row("abs")
def modulus(z: Complex) -> Array:
    return call(np.hypot, z.real, z.imag)


@complex_row("angle")
def angle(z: Complex) -> Array:
    return elementwise.like_a_product(np.arctan2, z.imag, z.real)


@complex_row("polar")
def polar(length: Array, turn: Array) -> Complex:
    return multiply(Complex.of(call(np.cos, turn), call(np.sin, turn)), length)


@complex_row("exp")
def exp(z: Complex) -> Complex:
    result = by_ufunc(np.exp, z)
    cause = elementwise.unless_far_tail(z.real)
    return Complex(checked_parts(result.real, result.imag, cause), result.imag)


@complex_row("mul.Tensor mul.Scalar")
def multiply(x: Operand, y: Operand) -> Complex:
    x, y = (x, y) if is_complex(x) else (y, x)
    z, w = as_complex(x), as_complex(y)
    if not is_complex(y):  # the products with its zero decide the signs of zeros, and so angles
        first, second = (elementwise.multiply(part, w.real) for part in (z.real, z.imag))
        return Complex(first - z.imag * 0.0, second + z.real * 0.0)
    return Complex(
        sum_of_products(z.real, w.real, z.imag, -w.imag),
        sum_of_products(z.real, w.imag, z.imag, w.real),
    )


def scaled(x: Operand, factor: complex) -> Complex:
    return as_complex(x) if factor == 1 else multiply(x, factor)


@complex_row("add.Tensor add.Scalar")
def add(x: Operand, y: Operand, alpha: complex = 1) -> Complex:
    z, w = as_complex(x), scaled(y, alpha)
    return Complex(z.real + w.real, z.imag + w.imag)


@complex_row("sub.Tensor sub.Scalar")
def subtract(x: Operand, y: Operand, alpha: complex = 1) -> Complex:
    z, w = as_complex(x), scaled(y, alpha)
    return Complex(z.real - w.real, z.imag - w.imag)


@complex_row("div.Tensor div.Scalar")
def divide(x: Operand, y: Operand) -> Complex:
    if is_complex(y):
        return like_a_product(np.divide, x, y)
    z, divisor = as_complex(x), as_complex(y).real
    return Complex(elementwise.divide(z.real, divisor), elementwise.divide(z.imag, divisor))


@complex_row("pow.Tensor_Tensor pow.Tensor_Scalar pow.Scalar")
def power(x: Operand, exponent: Operand) -> Complex:
    if isinstance(exponent, Array | Complex):
        return like_a_product(np.power, x, exponent)
    result = parted(joined(x) ** exponent)  # which multiplies, if the number is small and whole
    return Complex(checked_parts(result.real, result.imag, size_of(x)), result.imag)


@complex_row("eq.Tensor eq.Scalar", Kind.SELECTION)
def equal(x: Operand, y: Operand) -> Array:
    z, w = as_complex(x), as_complex(y)
    return (z.real == w.real) & (z.imag == w.imag)


@complex_row("ne.Tensor ne.Scalar", Kind.SELECTION)
def not_equal(x: Operand, y: Operand) -> Array:
    return ~equal(x, y)


@complex_row("linalg_vector_norm")
def norm(
    z: Complex,
    ord: float = 2,
    dim: reductions.Dims = None,
    keepdim: bool = False,
    *,
    dtype: torch.dtype | None = None,
) -> Array:
    return reductions.norm(modulus(z), ord, dim, keepdim)


@complex_row("mm bmm")
def complex_product(a: Complex, b: Complex) -> Complex:
    return Complex(
        matrix_product(a.real, b.real) - matrix_product(a.imag, b.imag),
        matrix_product(a.real, b.imag) + matrix_product(a.imag, b.real),
    )


@complex_row("addmm")
def add_product(
    bias: Complex, a: Complex, b: Complex, *, beta: complex = 1, alpha: complex = 1
) -> Complex:
    return add(scaled(bias, beta) if beta else 0.0, complex_product(a, b), alpha)


def along_each(z: Array, dims: Sequence[int], normalization: int, is_forward: bool) -> Array:
    transform = primitives.on_arrays(np.fft.fft if is_forward else np.fft.ifft)
    for dim in reversed(dims):
        z = transform(z, None, dim, (FORWARD_NORMS if is_forward else INVERSE_NORMS)[normalization])
    return z


@complex_row("_fft_c2c")
def fft(z: Complex, dims: Sequence[int], normalization: int, is_forward: bool) -> Complex:
    return parted(along_each(joined(z), dims, normalization, is_forward))


@complex_row("_fft_r2c")
def real_fft(x: Array, dims: Sequence[int], normalization: int, is_half: bool) -> Complex:
    transform = primitives.on_arrays(np.fft.rfft if is_half else np.fft.fft)
    z = transform(real(x), None, dims[-1], FORWARD_NORMS[normalization])
    return parted(along_each(z, dims[:-1], normalization, True))


@complex_row("_fft_c2r")
def inverse_real_fft(z: Complex, dims: Sequence[int], normalization: int, length: int) -> Array:
    halves = along_each(joined(z), dims[:-1], normalization, False)
    return primitives.on_arrays(np.fft.irfft)(
        halves, length, dims[-1], INVERSE_NORMS[normalization]
    )


def as_traced(x: Array | Complex, dtype: DType) -> Array | Complex:
    """Casts a row's result. Only a copy ever casts from complex to real."""
    if dtype is COMPLEX:
        return as_complex(x)
    if isinstance(x, Complex):
        x = not_equal(x, 0.0) if dtype == BOOL else x.real
    if type(x) is not Array:  # a scalar, which NumPy's rules would treat otherwise
        x = Array(x.cell, x.layout, x.dtype)
    return x if x.dtype is dtype else primitives.as_type(x, dtype)
