"""Evenly spaced numbers, which a formula makes on the device."""

import math
import operator
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import DTypeLike

from .._core import double32
from ..device import Array
from ..device.array import elementwise
from ..device.array.operands import (
    as_array,
    as_operands,
    common_type,
    on_device,
)
from ..device.array.protocols import handles
from ..device.kernel.launch import INT, LONG, PAIR
from .conversion import Made, placed, queue_for
from .typed import fma, on_arrays


def steps(first: float, last: float, by: float) -> int:
    """float64 rounds 1 / 0.1 to 10. A pair would keep the excess, and so take a step too many."""
    count = (last - first) / by
    if isinstance(count, double32) and count > 1:
        count -= min(2.0**-10, 2.0**-46 * (abs(first) + abs(last)) / abs(by))
    return max(0, math.ceil(count))


def arange(
    start: float | None = None,
    stop: float | None = None,
    step: float | None = None,
    dtype: DTypeLike | None = None,
    *,
    device: object = None,
    like: object = None,
) -> Made:
    """The length is that of float64, and the values are those of double32."""
    queue = queue_for(device, start, stop, step, like)
    if stop is None:
        start, stop = None, start
    if stop is None:
        raise TypeError("arange() requires stop to be specified.")
    given = [0 if start is None else start, stop, 1 if step is None else step]
    first, last, by = (x.fetch()[()] if isinstance(x, Array) else x for x in given)
    needed = on_device(
        np.result_type(LONG, *map(np.asarray, (first, last, by))) if dtype is None else dtype
    )
    is_whole = all(isinstance(x, int | np.integer) for x in (first, last, by))
    if queue.is_host or not by or not (needed == PAIR or (is_whole and needed in (INT, LONG))):
        on_host = np.arange(first, last, by, dtype=needed)
        has_pairs = any(isinstance(x, double32) for x in (first, last, by))
        return placed(queue, on_host[: steps(first, last, by)] if has_pairs else on_host)
    length = len(range(int(first), int(last), int(by))) if is_whole else steps(first, last, by)
    places = elementwise.count(queue, length)
    if needed != PAIR:
        return places.astype(needed) * int(by) + int(first)
    if (first, by) == (0, 1):
        return places.astype(PAIR)
    zeroth, next_one = (as_array(queue, PAIR.type(x)) for x in (first, first + by))
    values = fma(places.astype(PAIR), next_one - zeroth, zeroth)
    return elementwise.select(places < 2, elementwise.select(places, next_one, zeroth), values)


@handles(np.linspace)
def linspace(
    start: object,
    stop: object,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: object = None,
) -> Array | tuple[Array, object]:
    """NumPy's formula, in pairs."""
    if (num := operator.index(num)) < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    queue = queue_for(device, start, stop)
    *ends, _ = operands = as_operands([start, stop, 1.0], queue)
    first, last = (x.astype(common_type(operands), copy=False) for x in ends)
    span, steps = last - first, num - bool(endpoint)
    places = elementwise.count(queue, num).reshape(-1, *[1] * span.ndim)
    step = span / steps if steps > 0 else span
    values = places.astype(span.dtype) * step + first
    if endpoint and num > 1:
        values = elementwise.select(places == num - 1, last, values)
    values = on_arrays(np.moveaxis)(values, 0, axis)
    if dtype is not None:
        values = (on_arrays(np.floor)(values) if on_device(dtype).kind in "iu" else values).astype(
            dtype, copy=False
        )
    return (values, step if steps > 0 else math.nan) if retstep else values


def fromfunction(
    function: Callable[..., object],
    shape: Sequence[int],
    *,
    dtype: DTypeLike = float,
    like: object = None,
    **options: object,
) -> object:
    grids = np.meshgrid(*(arange(n, dtype=dtype, like=like) for n in shape), indexing="ij")
    return function(*grids, **options)
