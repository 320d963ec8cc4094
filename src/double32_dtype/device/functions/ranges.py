"""Evenly spaced numbers, which a formula makes on the device."""

import math
import operator
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..._core import double32, fma
from ..array import Array, published
from ..dispatch import handles
from ..kernel.launch import INT, LONG, PAIR
from ..lower import elementwise
from ..lower.foresight import estimate_of
from ..lower.joining import as_operands
from ..lower.operands import (
    Operand,
    OutOfRange,
    arrays_in,
    is_numeric,
    is_out_of_range,
    require,
    result_type,
    upload,
    with_scale,
)
from ..lower.strided import FLOAT64, Strided, held_as
from ..ops import scale
from ..ops.view import HostArray
from .conversion import Made, Where, queue_for
from .primitives import as_array, as_type, count, on_arrays, select


def steps(first: float, last: float, by: float) -> int:
    """float64 rounds 1 / 0.1 to 10. A pair would keep the excess, and so take a step too many."""
    ratio = (last - first) / by
    if isinstance(ratio, double32) and ratio > 1:
        ratio -= min(2.0**-10, 2.0**-46 * (abs(first) + abs(last)) / abs(by))
    return max(0, math.ceil(ratio))


def as_grid(x: Strided, ends: ArrayLike) -> Array:
    """Its ends tell its scale better than the steps that made it do. Its small end is no tail."""
    if x.dtype == FLOAT64 and not x.is_wide:
        with_scale(x, scale.measured(np.asarray(ends, FLOAT64)).taken_whole().unless_ordinary())
    return published(x)


@handles("arange", creates=True)
def arange(
    start: float | None = None,
    stop: float | None = None,
    step: float | None = None,
    dtype: DTypeLike | None = None,
    *,
    device: Where = None,
    like: Operand | None = None,
) -> Made:
    """The length is that of float64, and the values are those of double32."""
    queue = queue_for(device, start, stop, step, like)
    if stop is None:
        start, stop = None, start
    if stop is None:
        raise TypeError("arange() requires stop to be specified.")
    args = [0 if start is None else start, stop, 1 if step is None else step]
    types = [x.dtype if isinstance(x, Array) else np.asarray(x).dtype for x in args]
    needed = result_type(LONG, *types) if dtype is None else np.dtype(dtype)
    first, last, by = (
        elementwise.fetch_exactly(x)[()] if isinstance(x, Array) else x for x in args
    )
    if needed == FLOAT64 and any(map(is_out_of_range, (first, last, by))):
        raise OutOfRange
    ends = first, last
    is_whole, held = all(x.kind in "iu" for x in types), held_as(needed)
    has_kernel = by and (held == PAIR or (is_whole and held in (INT, LONG)))
    if not has_kernel or (last - first) / by <= queue.small:
        values = np.arange(first, last, by, dtype=held if is_numeric(held) else needed)
        if any(isinstance(x, double32) for x in (first, last, by)):
            values = values[: steps(first, last, by)]
        return as_grid(upload(queue, values, needed, False), ends) if is_numeric(held) else values
    length = len(range(int(first), int(last), int(by))) if is_whole else steps(first, last, by)
    places = count(queue, length)
    if held != PAIR:
        return as_type(places.astype(held) * int(by) + int(first), needed)
    if (first, by) == (0, 1):
        return as_grid(places.astype(needed), ends)
    zeroth, next_one = (as_array(queue, PAIR.type(x)) for x in (first, first + by))
    later = on_arrays(fma)(places.astype(PAIR), next_one - zeroth, zeroth)
    every = select(places < 2, select(places, next_one, zeroth), later)
    return as_grid(as_type(every, needed), ends)


@handles("linspace", creates=True)
def linspace(
    start: Operand,
    stop: Operand,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: Where = None,
) -> Array | tuple[Array, Array | float]:
    """NumPy's formula, in pairs."""
    if (num := operator.index(num)) < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    queue = queue_for(device, start, stop)
    *ends, _ = operands = as_operands(queue, [start, stop, 1.0])
    first, last = (as_type(x, result_type(*operands)) for x in ends)
    span, steps = last - first, num - bool(endpoint)
    places = count(queue, num).reshape(-1, *[1] * span.ndim)
    step = span / steps if steps > 0 else span
    values = places.astype(span.dtype) * step + first
    if endpoint and num > 1:
        values = select(places == num - 1, last, values)
    if not any(x.is_wide for x in (first, last, values)):  # as in `as_grid`
        estimate = scale.hull([*map(estimate_of, (first, last))])
        with_scale(values, estimate.taken_whole().unless_ordinary())
    values = on_arrays(np.moveaxis)(values, 0, axis) if axis else values
    if dtype is not None:
        values = on_arrays(np.floor)(values) if np.dtype(dtype).kind in "iu" else values
        values = values.astype(dtype, copy=False)
    return (values, step if steps > 0 else math.nan) if retstep else values


def by_numpy(space: Callable[..., HostArray]) -> Callable[..., Made]:
    """A handler that only gives NumPy's own result the estimate of a grid."""

    def handler(*args: Operand, **kwargs: Operand) -> Made:
        require(not arrays_in((args, kwargs)))
        values = space(*args, **kwargs)
        return as_grid(as_array(queue_for(None), values), values.real)

    return handler


handles("logspace", creates=True)(by_numpy(np.logspace))
handles("geomspace", creates=True)(by_numpy(np.geomspace))


@handles("fromfunction", creates=True)
def fromfunction(
    function: Callable[..., object],
    shape: Sequence[int],
    *,
    dtype: DTypeLike = float,
    like: Operand | None = None,
    **options: object,
) -> object:
    grids = np.meshgrid(*(arange(n, dtype=dtype, like=like) for n in shape), indexing="ij")
    return function(*grids, **options)
