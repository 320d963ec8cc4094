"""Gather and scatter. Only indexing proper counts a negative index from the end."""

from collections.abc import Sequence

import numpy as np

from ...device.array import Array
from ...device.functions import primitives
from ...device.functions.primitives import select
from ...device.kernel.launch import INT
from .elementwise import divide
from .rows import Key, Kind, Operand, along, array, at_least_1d, places_along, real, row

Indices = Sequence[Array | None]

JOINS: dict[str, tuple[np.ufunc, float]] = {
    "sum": (np.add, 0),
    "mean": (np.add, 0),
    "amax": (np.maximum, -np.inf),
    "amin": (np.minimum, np.inf),
}


def key_of(indices: Indices) -> Key:
    return tuple(slice(None) if index is None else index for index in indices)


def join_at(ufunc: np.ufunc, x: Array, key: Key, values: Operand) -> None:
    x.__array_ufunc__(ufunc, "at", x, key, values)  # as `ufunc.at` is typed for ndarray alone


def refusing_negatives(index: Array, length: int) -> Array:
    return select(index < 0, length, index)


@row("index.Tensor _unsafe_index.Tensor", Kind.COPY)
def index(x: Array, indices: Indices) -> Array:
    return x[key_of(indices)]


@row("index_select", Kind.COPY)
def index_select(x: Array, dim: int, index: Array) -> Array:
    source = at_least_1d(x)
    result = source[along(dim, source, refusing_negatives(index, source.shape[dim]).reshape(-1))]
    return result if x.ndim else result.reshape(())


@row("embedding", Kind.COPY)
def embedding(weight: Array, index: Array, *options_for_the_gradient: int | bool) -> Array:
    return weight[refusing_negatives(index, len(weight))]


@row("gather", Kind.COPY)
def gather(x: Array, dim: int, index: Array, *, sparse_grad: bool = False) -> Array:
    if not index.size:
        return primitives.empty(x.queue, index.shape, x.dtype)
    x, places = at_least_1d(x), at_least_1d(index)
    key = [places_along(places.shape, axis) for axis in range(x.ndim)]
    key[dim] = refusing_negatives(places, x.shape[dim])
    return x[tuple(key)].reshape(index.shape)


@row("searchsorted.Tensor searchsorted.Scalar", Kind.SELECTION)
def searchsorted(
    edges: Array,
    x: Operand,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Array | None = None,
) -> Array:
    """It has a row so that the edges are rounded as the values that were clamped to them are."""
    edges = real(edges if sorter is None else gather(edges, -1, sorter))
    keys, length = real(x), edges.shape[-1]
    start, stop = (primitives.full(keys.shape, array(end), INT) for end in (0, length))
    for _ in range(length.bit_length()):  # PyTorch's bisection, whose probes decide beside a NaN
        middle = (start + ((stop - start) >> 1)).clip(max=length - 1)
        edge = edges[middle] if edges.ndim == 1 else gather(edges, -1, middle)
        is_past = edge > keys if right or side == "right" else edge >= keys
        start = select(is_past | (start == stop), start, middle + 1)
        stop = select(is_past, middle.clip(min=start), stop)
    return start


@row("bucketize.Tensor bucketize.Scalar", Kind.SELECTION)
def bucketize(x: Operand, edges: Array, *, out_int32: bool = False, right: bool = False) -> Array:
    return searchsorted(edges, x, right=right)


@row("index_put _unsafe_index_put")
def index_put(x: Array, indices: Indices, values: Array, accumulate: bool = False) -> Array:
    result = primitives.copy(x, "K")
    if accumulate:
        join_at(np.add, result, key_of(indices), values)
    else:
        result[key_of(indices)] = values
    return result


class ScatterWriter:
    """Writes to a copy of `x`."""

    def __init__(self, x: Array, dim: int, index: Array) -> None:
        self.result = primitives.copy(x, "K")
        self.target, places = at_least_1d(self.result), at_least_1d(index)
        self.shape = places.shape
        key = [*map(array, np.indices(places.shape, sparse=True))]
        key[dim] = refusing_negatives(places, self.target.shape[dim])
        self.key = tuple(key)

    def write(self, source: Operand, join: np.ufunc | None = None) -> Array:
        if 0 in self.shape:
            return self.result
        if isinstance(source, Array):
            source = at_least_1d(source)[tuple(map(slice, self.shape))]
        if join is None:
            self.target[self.key] = source
        else:
            join_at(join, self.target, self.key, source)
        return self.result


@row("scatter.src scatter.value", Kind.COPY)
def scatter(x: Array, dim: int, index: Array, source: Operand) -> Array:
    return ScatterWriter(x, dim, index).write(source)


@row("scatter_add")
def scatter_add(x: Array, dim: int, index: Array, source: Array) -> Array:
    return ScatterWriter(x, dim, index).write(source, np.add)


# Its partial products are never stored, and so could underflow unseen.
@row("scatter_reduce.two", unless="prod")
def scatter_reduce(
    x: Array, dim: int, index: Array, source: Array, reduce: str, *, include_self: bool = True
) -> Array:
    (join, neutral), writer = JOINS[reduce], ScatterWriter(x, dim, index)
    if not include_self:
        writer.write(neutral)
    result = writer.write(source, join)
    if reduce != "mean":
        return result
    own = primitives.full(x.shape, real(include_self), x.dtype)
    counts = ScatterWriter(own, dim, index).write(1.0, np.add)
    return divide(result, select(counts == 0, 1, counts))
