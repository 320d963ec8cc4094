"""Sorting. It is always stable, and NaN counts as the largest value."""

from ...device.array import Array
from . import copies, views
from .indexing import gather
from .rows import Kind, at_least_1d, row


def order_of(x: Array, dim: int, descending: bool) -> Array:
    if not descending:
        return x.argsort(dim)
    # The reverse of a stable sort of the reverse keeps equal values in their order, and NaN first.
    return x.shape[dim] - 1 - copies.flip(copies.flip(x, [dim]).argsort(dim), [dim])


@row("sort sort.stable", Kind.SELECTION)
def sort(
    x: Array, dim: int = -1, descending: bool = False, *, stable: bool | None = None
) -> tuple[Array, Array]:
    if not x.size:
        return x, x
    order = order_of(at_least_1d(x), dim, descending).reshape(x.shape)
    return gather(x, dim, order), order


@row("topk", Kind.SELECTION)
def top(
    x: Array, count: int, dim: int = -1, largest: bool = True, is_sorted: bool = True
) -> tuple[Array, Array]:
    if not x.size or not x.ndim:
        values, order = sort(x)
        return (values, order) if not x.ndim else (views.sliced(x, dim, 0, count),) * 2
    order = views.sliced(order_of(x, dim, largest), dim, 0, count)
    return gather(x, dim, order), order
