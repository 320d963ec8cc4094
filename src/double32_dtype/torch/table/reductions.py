"""Reductions, scans and softmax."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from ...device.array import Array
from ...device.functions.primitives import as_type, select
from ...device.kernel.launch import BOOL, LONG, PAIR
from ...device.lower.layout import order_in
from ...device.lower.reductions import SERIAL_THREADS
from ..limits import checked
from .copies import pad
from .elementwise import divide, exp, multiply, power
from .rows import Kind, along, at_least_1d, call, real, row

Dims = int | Sequence[int] | None
BLOCK = 1024  # the terms of a running sum that one thread takes


def axes_of(x: Array, dim: Dims) -> tuple[int, ...]:
    """No dimensions means all of them."""
    dims = [dim] if isinstance(dim, int) else dim
    return tuple(sorted(d % x.ndim for d in dims)) if dims and x.ndim else tuple(range(x.ndim))


def count_of(x: Array, dim: Dims) -> int:
    return math.prod(x.shape[axis] for axis in axes_of(x, dim))


def shaped(result: Array, x: Array, dim: Dims, keepdim: bool) -> Array:
    """As the reduction of `x` is."""
    axes = axes_of(x, dim)
    lengths = [1 if a in axes else n for a, n in enumerate(x.shape) if keepdim or a not in axes]
    return result.reshape(lengths)


@row("sum sum.dim_IntList", takes_integers=True)
def total(
    x: Array, dim: Dims = None, keepdim: bool = False, *, dtype: torch.dtype | None = None
) -> Array:
    axes = axes_of(x, dim)
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    if len(axes) == 1 and x.size >= SERIAL_THREADS * count_of(x, dim):
        return x.sum(axes, keepdims=keepdim)
    # With its terms in one run, any sum has a kernel of many threads. The copy is fused into it.
    terms = x.transpose(kept + [axis for axis in order_in(x.strides) if axis in axes])
    terms = terms.astype(x.dtype, "C", copy=False)
    return shaped(terms.sum(tuple(range(len(kept), x.ndim))), x, dim, keepdim)


@row("mean mean.dim")
def mean(
    x: Array, dim: Dims = None, keepdim: bool = False, *, dtype: torch.dtype | None = None
) -> Array:
    return divide(total(real(x), dim, keepdim), count_of(x, dim))


@row("var.correction")
def variance(
    x: Array, dim: Dims = None, *, correction: float | None = None, keepdim: bool = False
) -> Array:
    # From one of the terms, so that equal terms have a variance of exactly zero.
    first = tuple(slice(1) if a in axes_of(x, dim) else slice(None) for a in range(x.ndim))
    shifted = x - x[(*first, ...)]
    squares = power(shifted - mean(shifted, dim, True), 2)
    freedom = count_of(x, dim) - (1 if correction is None else correction)
    return divide(total(squares, dim, keepdim), max(freedom, 0))


@row("var_mean.correction")
def variance_and_mean(
    x: Array, dim: Dims = None, *, correction: float | None = None, keepdim: bool = False
) -> tuple[Array, Array]:
    return variance(x, dim, correction=correction, keepdim=keepdim), mean(x, dim, keepdim)


@row("linalg_vector_norm")
def norm(
    x: Array,
    ord: float = 2,
    dim: Dims = None,
    keepdim: bool = False,
    *,
    dtype: torch.dtype | None = None,
) -> Array:
    if math.isinf(ord):
        return (largest if ord > 0 else least)(abs(x), dim, keepdim)
    if ord == 0:
        return total(x != 0, dim, keepdim)
    return power(total(power(abs(x), ord), dim, keepdim), 1 / ord)


@row("amax max", Kind.SELECTION, takes_integers=True)
def largest(x: Array, dim: Dims = None, keepdim: bool = False) -> Array:
    return x.max(axes_of(x, dim), keepdims=keepdim)


@row("amin min", Kind.SELECTION, takes_integers=True)
def least(x: Array, dim: Dims = None, keepdim: bool = False) -> Array:
    return x.min(axes_of(x, dim), keepdims=keepdim)


@row("argmax", Kind.SELECTION)
def place_of_largest(x: Array, dim: int | None = None, keepdim: bool = False) -> Array:
    return shaped(at_least_1d(x).argmax(dim), x, dim, keepdim)


@row("argmin", Kind.SELECTION)
def place_of_least(x: Array, dim: int | None = None, keepdim: bool = False) -> Array:
    return shaped(at_least_1d(x).argmin(dim), x, dim, keepdim)


@row("max.dim", Kind.SELECTION)
def largest_and_place(x: Array, dim: int, keepdim: bool = False) -> tuple[Array, Array]:
    return largest(x, dim, keepdim), place_of_largest(x, dim, keepdim)


@row("min.dim", Kind.SELECTION)
def least_and_place(x: Array, dim: int, keepdim: bool = False) -> tuple[Array, Array]:
    return least(x, dim, keepdim), place_of_least(x, dim, keepdim)


@row("any any.dim any.dims", Kind.SELECTION, takes_integers=True)
def any_true(x: Array, dim: Dims = None, keepdim: bool = False) -> Array:
    """Here alone, an empty list of dimensions means none."""
    return as_type(x, BOOL).any(() if dim == [] else axes_of(x, dim), keepdims=keepdim)


@row("cumsum", takes_integers=True)
def running_sum(x: Array, dim: int, *, dtype: torch.dtype | None = None) -> Array:
    terms = at_least_1d(as_type(x, PAIR if x.held == PAIR else LONG)).swapaxes(dim, -1)
    *others, length = terms.shape
    if length <= 4 * BLOCK or not x.size:
        return terms.cumsum(-1).swapaxes(dim, -1).reshape(x.shape)
    blocks = pad(terms, [0, -length % BLOCK]).reshape(*others, -1, BLOCK).cumsum(-1)
    before = pad(running_sum(blocks[..., :-1, -1], -1), [1, 0])
    return (blocks + before[..., None]).reshape(*others, -1)[..., :length].swapaxes(dim, -1)


@row("cumprod")
def running_product(x: Array, dim: int, *, dtype: torch.dtype | None = None) -> Array:
    factors = at_least_1d(real(x))
    products = factors.cumprod(dim)
    later, earlier = along(dim, factors, slice(1, None)), along(dim, factors, slice(-1))
    checked(products[later], products[earlier], factors[later])
    return products.reshape(x.shape)


@row("prod prod.dim_int")
def product(
    x: Array, dim: int | None = None, keepdim: bool = False, *, dtype: torch.dtype | None = None
) -> Array:
    axes = axes_of(x, dim)
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    lengths = [*(x.shape[axis] for axis in kept), count_of(x, dim)]
    factors = real(x).transpose([*kept, *axes]).reshape(lengths)
    while factors.shape[-1] > BLOCK:
        even = pad(factors, [0, factors.shape[-1] % 2], 1)
        factors = multiply(even[..., ::2], even[..., 1::2])
    factors = factors if factors.shape[-1] else pad(factors, [0, 1], 1)
    return shaped(running_product(factors, -1)[..., -1], x, dim, keepdim)


def from_largest(x: Array, dim: int) -> Array:
    return x - largest(x, dim, True) if x.size else x


@row("_softmax")
def softmax(x: Array, dim: int, half_to_float: bool) -> Array:
    weights = exp(from_largest(x, dim))
    return divide(weights, total(weights, dim, True))


def log_of_sum(shifted: Array, dim: Dims) -> Array:
    """One term is exp(0), so those that underflow do not matter."""
    return call(np.log, total(call(np.exp, shifted), dim, True))


@row("_log_softmax")
def log_softmax(x: Array, dim: int, half_to_float: bool) -> Array:
    shifted = from_largest(x, dim)
    return shifted - log_of_sum(shifted, dim)


@row("logsumexp")
def log_sum_exp(x: Array, dim: Dims, keepdim: bool = False) -> Array:
    x = real(x)
    top = largest(x, dim, True) if x.size else real(0)
    shift = select(call(np.isinf, top), 0, top)
    return shaped(log_of_sum(x - shift, dim) + shift, x, dim, keepdim)
