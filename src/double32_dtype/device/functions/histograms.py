"""Counts, and sums of weights, in bins."""

import math
import operator
from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from ..array import Array, published
from ..dispatch import Function, declare, handles
from ..kernel.launch import BOOL, INT, LONG, MOST_ELEMENTS, PAIR, DType
from ..lower import counting, elementwise, fallback, joining, runs, sorting, views
from ..lower.elementwise import fetch_held
from ..lower.operands import (
    Operand,
    can_cast,
    is_small,
    mapped,
    queue_of,
    require,
    require_all_in_range,
    require_kernels,
    result_type,
    shape_of,
)
from ..lower.strided import FLOAT64, Strided, held_as
from ..ops.blocks import LONGEST_IN_TURN
from ..ops.ufuncs import Ufunc
from .borrowed import borrowed
from .primitives import as_array, as_arrays, count, full, on_arrays, select
from .ranges import as_grid

Range = Sequence[float] | None


def counts_in_bins(keys: Strided, bins: int) -> Array:
    """Requires: the keys are a whole flat int32 array, all in range."""
    return published(counting.counts_by_tile(keys, bins)).sum(1)


def sums_in_bins(keys: Strided, bins: int, weights: Strided, dtype: DType) -> Array:
    """The weights are added in that type: for double32 in turn, and otherwise as a long sum is."""
    sums = full((bins,), elementwise.constant(keys.queue, 0, dtype), dtype)
    terms = elementwise.as_type(weights, dtype)
    if is_small(keys, terms, sums):
        is_short = np.bincount(fetch_held(keys)).max() <= LONGEST_IN_TURN
        if is_short or dtype != FLOAT64:
            on_arrays(np.add.at)(sums, published(keys), published(terms))
            return sums
    join_runs = runs.join_in_turn if dtype == PAIR else runs.join_in_blocks
    add = Ufunc(np.add, (held_as(dtype),) * 3)
    join_runs(add, views.indexed(sums, 0), 1, terms, runs.runs_of(keys, count(keys.queue, bins)))
    return sums


@handles("bincount")
def bincount(x: Operand, /, weights: Operand | None = None, minlength: int = 0) -> Array:
    require(weights is not None or not is_small(x))
    numbers, terms = as_arrays(x, 0 if weights is None else weights)
    require_kernels(numbers.dtype, terms.dtype)
    require(numbers.ndim == 1 and numbers.size and can_cast(numbers.dtype, LONG, "safe"))
    require(operator.index(minlength) >= 0 and (weights is None or terms.shape == numbers.shape))
    wide = numbers.astype(LONG, copy=False)
    keys = select((wide < 0) | (wide > MOST_ELEMENTS), MOST_ELEMENTS, wide).astype(INT)
    del wide  # so that it need not be stored
    bins = max(int(keys.max()) + 1, operator.index(minlength))
    require(bins <= MOST_ELEMENTS)  # or NumPy will raise, as for a negative number
    if weights is None:
        return counts_in_bins(keys, bins)
    return sums_in_bins(keys, bins, terms, result_type(terms, FLOAT64))


def estimated_bins(x: Array, estimator: str, limits: Range) -> int:
    """By NumPy's own code for "auto" and its kin, which asks only for a few statistics."""
    require(x.dtype.kind == "f")
    return cast(Array, borrowed(np.histogram_bin_edges)(x, estimator, limits)).size - 1


def edges_for(x: Array, bins: Operand, limits: Range) -> Array:
    """NumPy checks the options and makes the edges, from a sample that has the same extremes."""
    require_kernels(x.dtype)
    require(x.size and x.dtype != BOOL)
    if isinstance(bins, str):
        bins = estimated_bins(x, bins, limits)

    def on_host(option: object) -> object:
        values = mapped(lambda y: fetch_held(y)[()] if isinstance(y, Strided) else y, option)
        return fallback.as_pairs(values) if x.held == PAIR else values

    sample = np.empty(0, x.held)
    if limits is None and not np.ndim(cast(Array, bins)):
        sample = fetch_held(joining.from_nested(x.queue, [x.min(), x.max()], None))
    edges = cast(Function, np.histogram_bin_edges)(sample, on_host(bins), on_host(limits))
    assert isinstance(edges, np.ndarray)
    require(edges.size > 1)
    require_all_in_range(edges)
    if held_as(edges.dtype) != PAIR:
        return as_array(x.queue, edges)
    typed = [y for y in (x, bins) if isinstance(y, Strided | np.ndarray)]
    result = as_array(x.queue, edges, result_type(FLOAT64, *(y.dtype for y in typed)))
    return as_grid(result, edges)


def totals_in_bins(keys: Strided, bins: int, weights: Array | None) -> Array:
    if weights is None:
        return counts_in_bins(keys, bins)
    require_kernels(weights.dtype)
    dtype = result_type(weights, FLOAT64) if weights.dtype.kind == "f" else LONG
    return sums_in_bins(keys, bins, weights, dtype)


def widths(edges: Array) -> Array:
    return (edges[1:] - edges[:-1]).astype(result_type(edges, FLOAT64))


@handles("histogram_bin_edges")
def histogram_bin_edges(
    a: Operand, bins: Operand = 10, range: Range = None, weights: None = None
) -> Array:
    require(weights is None)
    return edges_for(as_array(queue_of(a, bins), a), bins, range)


@handles("histogram")
def histogram(
    a: Operand,
    bins: Operand = 10,
    range: Range = None,
    density: bool | None = None,
    weights: Operand | None = None,
) -> tuple[Array, Array]:
    """There is an extra bin at each end, for the values outside the edges. NaN goes in the last."""
    queue = queue_of(a, bins, weights)
    x, terms = as_array(queue, a), None if weights is None else as_array(queue, weights)
    require(terms is None or (terms.shape == x.shape and not isinstance(bins, str)))
    edges = edges_for(x, bins, range)
    keys = views.ravel(sorting.search(edges, x, "bins"))
    totals = totals_in_bins(keys, edges.size + 1, None if terms is None else terms.ravel())
    totals = totals[1:-1].astype(LONG if terms is None else terms.dtype)
    if density:
        totals = totals.astype(result_type(totals, FLOAT64))
        totals = totals / widths(edges) / totals.sum()
    return totals, edges


@handles("histogramdd")
def histogramdd(
    sample: Operand,
    bins: int | Sequence[Operand] = 10,
    range: Sequence[Range] | None = None,
    density: bool | None = None,
    weights: Operand | None = None,
) -> tuple[Array, list[Array]]:
    queue = queue_of(sample, bins, weights)
    require(isinstance(sample, list | tuple) or len(shape_of(sample)) == 2)
    by_axis = sample if isinstance(sample, list | tuple) else as_array(queue, sample).T
    columns = [as_array(queue, x) for x in by_axis]
    terms = None if weights is None else as_array(queue, weights)
    counts = [*bins] if isinstance(bins, Iterable) else [bins] * len(columns)
    limits = [None] * len(columns) if range is None else range
    require(len(counts) == len(limits) == len(columns) > 0)
    require(all(x.shape == (columns[0].size,) for x in (*columns, terms) if x is not None))
    require(not any(isinstance(x, str) for x in counts))

    edges = [*map(edges_for, columns, counts, limits)]
    shape = [x.size + 1 for x in edges]
    require(math.prod(shape) <= MOST_ELEMENTS)
    keys, *others = (
        published(sorting.search(*x, "bins")) for x in zip(edges, columns, strict=True)
    )
    for length, places in zip(shape[1:], others, strict=True):
        keys = keys * length + places
    totals = totals_in_bins(keys, math.prod(shape), terms).reshape(shape)
    totals = totals[(slice(1, -1),) * len(shape)].astype(result_type(totals, FLOAT64))
    if density:
        whole = totals.sum()
        for axis, along in enumerate(edges):
            totals = totals / widths(along).reshape(-1, *[1] * (len(edges) - 1 - axis))
        totals = totals / whole
    return totals, edges


declare("histogram2d", handler=borrowed(np.histogram2d))
