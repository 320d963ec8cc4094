"""NumPy's functions that sort, and those that find equal elements by sorting."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..array import Array, published
from ..dispatch import Function, accepts, declare, handles
from ..kernel.launch import BOOL, LONG
from ..lower import counting, elementwise, joining, sorting
from ..lower.operands import (
    Operand,
    arrays_in,
    is_small,
    queue_of,
    require,
    require_all_in_range,
    require_kernels,
)
from ..lower.strided import Strided
from .borrowed import borrowed
from .primitives import as_arrays, count, empty, on_arrays


def of_any_operand(lowering: Function) -> Function:
    """A method's lowering, as a handler whose first operand may also be a list."""

    def handler(a: Operand, *args: object, **kwargs: object) -> object:
        x = a if isinstance(a, Strided) else as_arrays(a)[0]
        require(accepts(lowering, 1 + len(args), tuple(kwargs)))
        return lowering(x, *args, **kwargs)

    return handler


for lowering in sorting.sort, sorting.argsort, sorting.partition, sorting.argpartition:
    declare(lowering.__name__, handler=of_any_operand(lowering))


@handles("lexsort")
def lexsort(keys: Sequence[Operand], axis: int = -1) -> Array:
    """One stable sort for each key, from the least significant."""
    require(not is_small(keys) and (not isinstance(keys, Strided) or keys.ndim > 1))
    first, *others = as_arrays(*keys)
    require(first.ndim and all(x.shape == first.shape for x in others))
    order = published(sorting.argsort(first, axis))
    take = on_arrays(np.take_along_axis)
    for key in others:
        order = take(order, published(sorting.argsort(take(key, order, axis), axis)), axis)
    return order


@handles("unique")
def unique(
    ar: Operand,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
    sorted: bool = True,
) -> Array | tuple[Array, ...]:
    """The values are sorted even if that is not asked for."""
    (x,) = as_arrays(ar)
    require_kernels(x.dtype)
    # Which zero stands for both is NumPy's own choice, so floats are not left to it even if few.
    require(x.size and (x.dtype.kind == "f" or not (sorted and is_small(x))))
    along = 0 if axis is None else normalize_axis_index(axis, x.ndim)
    items = x.ravel() if axis is None else on_arrays(np.moveaxis)(x, along, 0)
    if items.ndim > 1:
        order = on_arrays(np.lexsort)(items.reshape(len(items), -1).T[::-1])
        ordered = items[order]
    elif return_index or return_inverse:
        order = items.argsort()
        ordered = items[order]
    else:
        ordered = published(sorting.sort(items))

    is_new = empty(x.queue, items.shape[:1], BOOL)
    is_new[0], differs = True, ordered[1:] != ordered[:-1]
    if items.ndim > 1:
        differs = differs.any(tuple(range(1, items.ndim)))
    elif equal_nan and x.dtype.kind == "f":
        differs &= ordered[:-1] == ordered[:-1]  # only NaN can follow a NaN
    is_new[1:] = differs
    numbers = published(counting.offsets(is_new))
    total = counting.total_of(numbers)

    def firsts_of(y: Array) -> Array:
        return published(counting.compacted(y, is_new, numbers, total))

    values = firsts_of(ordered)
    results = [on_arrays(np.moveaxis)(values, 0, along) if along else values]
    if return_index:
        results.append(firsts_of(order))
    if return_inverse:
        inverse = empty(x.queue, x.shape if axis is None else items.shape[:1], LONG)
        window = Strided(inverse.cell, elementwise.SCALAR.broadcast(order.shape), LONG)
        everywhere = elementwise.constant(x.queue, True, BOOL)
        counting.put(window, 1, order, numbers[1:].astype(LONG) - 1, everywhere)
        results.append(inverse)
    if return_counts:
        starts = firsts_of(count(x.queue, len(items)))
        results.append(on_arrays(np.diff)(starts.astype(LONG), append=len(items)))
    return tuple(results) if results[1:] else results[0]


@handles("isin")
def isin(
    element: Operand,
    test_elements: Operand,
    assume_unique: bool = False,
    invert: bool = False,
    *,
    kind: None = None,
) -> Array:
    require(kind is None and not is_small(element, test_elements))
    require_all_in_range(element, test_elements)
    values, tests = as_arrays(element, test_elements)
    require(values.ndim)
    ordered = published(sorting.sort(tests, None))
    places = published(sorting.search(ordered, values, "left"))
    nearest = ordered[on_arrays(np.minimum)(places, ordered.size - 1)]
    return (nearest != values if invert else nearest == values).copy()


def with_levels_on_host(function: Function) -> Function:
    """The quantiles that are asked for decide which elements are read, which is the host's work."""
    code = borrowed(function)

    def handler(a: Operand, q: Operand, *args: object, **kwargs: object) -> object:
        x = published(joining.as_array(queue_of(a, q, args, kwargs), a))
        require_kernels(x.dtype)
        require(x.size and kwargs.get("weights") is None)
        return code(x, joining.to_host(q) if arrays_in(q) else q, *args, **kwargs)

    return handler


def without_nan(function: Function) -> Function:
    """For a call on all of the elements. Along an axis, each row would have its own length."""

    def handler(a: Operand, *args: object, axis: None = None, **kwargs: object) -> object:
        require(isinstance(a, Array) and axis is None and kwargs.keys() <= {"q", "method"})
        assert isinstance(a, Array)
        require_kernels(a.dtype)
        require(a.ndim and len(args) <= (function is not np.median))
        numbers = a[a == a]
        require(numbers.size)  # or NumPy will warn
        return function(numbers, *args, **kwargs)

    return handler


declare("nanmedian", handler=without_nan(np.median))
declare("nanquantile", handler=without_nan(np.quantile))
declare("nanpercentile", handler=without_nan(np.percentile))
declare("quantile", handler=with_levels_on_host(np.quantile))
declare("percentile", handler=with_levels_on_host(np.percentile))
