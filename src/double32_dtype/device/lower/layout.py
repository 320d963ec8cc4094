"""How NumPy would lay each array out in memory, since that decides the order of its sums."""

import functools
import itertools
from collections.abc import Collection, Sequence

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..kernel.launch import PAIR, DType
from ..ops.view import HostArray, Shape, View, dense, merged

ORIGIN = np.empty(1, np.uint8)


class StandIn(np.ndarray):
    """An array to take views of. It has no memory behind it, so nothing may read it."""

    def __repr__(self) -> str:
        return f"<stand-in of shape {self.shape}>"


def stand_in(view: View) -> HostArray:
    return as_strided(ORIGIN, view.shape, view.strides).view(StandIn)


def address_of(x: HostArray) -> int:
    return int(x.__array_interface__["data"][0])


def owner_of(x: HostArray) -> HostArray:
    """The array whose memory x is a view of."""
    while isinstance(x.base, np.ndarray):
        x = x.base
    return x


def view_from(x: HostArray, origin: HostArray, offset: int = 0) -> View:
    """Returns the view that describes `x`, within the memory that starts at `origin`."""
    if not x.size:
        return dense(x.shape)
    start = offset + (address_of(x) - address_of(origin)) // x.itemsize
    return View(x.shape, tuple([n // x.itemsize for n in x.strides]), start).broadcast(x.shape)


def small(view: View) -> View:
    """Returns a view whose axes are in the same order in memory, but are no longer than 2."""
    return View(tuple([2 if n > 1 else 1 for n in view.shape]), view.strides)


def sample(view: View, dtype: DType = ORIGIN.dtype) -> HostArray:
    """A small array of zeros with its axes in that order, to ask NumPy about layouts."""
    shape = small(view).shape
    strides = dense(shape, copy_order(view)).strides
    kept = [stride if old else 0 for stride, old in zip(strides, view.strides, strict=True)]
    return View(shape, tuple(kept)).of(np.zeros(2 ** sum(n > 1 for n in shape), dtype))


def broadcast_shape(shapes: Collection[Shape]) -> Shape:
    """Like np.broadcast_shapes, which takes only 32 of the 64 axes that an array may have."""
    columns = itertools.zip_longest(*(shape[::-1] for shape in shapes), fillvalue=1)
    lengths = [set(column) - {1} or {1} for column in columns][::-1]
    if any(len(choices) > 1 for choices in lengths):
        listed = " ".join(str(shape).replace(" ", "") for shape in shapes)
        raise ValueError(f"operands could not be broadcast together with shapes {listed}")
    return tuple(map(min, lengths))


def fitted(view: View, shape: Shape) -> View:
    """Broadcasts a value for assignment, in which it may have extra leading axes of length 1."""
    extra = max(0, len(view.shape) - len(shape))
    pairs = zip(reversed(view.shape), reversed(shape), strict=False)
    if any(n != 1 for n in view.shape[:extra]) or any(n not in (1, m) for n, m in pairs):
        actual, needed = (str(x).replace(" ", "") for x in (view.shape, shape))
        raise ValueError(f"could not broadcast input array from shape {actual} into shape {needed}")
    return view.permuted(range(extra, len(view.shape))).broadcast(shape)


def order_in(strides: Sequence[int]) -> Shape:
    return tuple(sorted(range(len(strides)), key=lambda axis: -abs(strides[axis])))


def ufunc_order(*views: View) -> Shape:
    """The axes of a ufunc's result, outermost first."""
    ndim = max(len(view.shape) for view in views)
    return tuple(range(ndim)) if ndim < 2 else iterator_order(*map(small, views))


@functools.lru_cache(1024)
def iterator_order(*views: View) -> Shape:
    return order_in(np.nditer([*map(stand_in, views), None]).operands[-1].strides)


@functools.lru_cache(4096)
def is_contiguous(view: View, order: str = "C") -> bool:
    axes = None if order == "C" else tuple(reversed(range(len(view.shape))))
    return 0 in view.shape or view.broadcast(view.shape).strides == dense(view.shape, axes).strides


@functools.lru_cache(4096)
def copy_order(view: View, order: str | None = "K") -> Shape:
    """The axes of a copy, outermost first, for NumPy's `order=`."""
    axes, letter = tuple(range(len(view.shape))), (order or "K").upper()
    if letter not in ("C", "F", "A", "K"):
        raise ValueError(f"order must be one of 'C', 'F', 'A', or 'K' (got {order!r})")
    if letter != "F" and (letter == "C" or is_contiguous(view)):
        return axes
    if letter == "F" or is_contiguous(view, "F"):
        return axes[::-1]
    return axes if letter == "A" else order_in(view.strides)


@functools.lru_cache(256)
def chunks_of_sum(terms: View, dtype: DType, buffer_size: int) -> tuple[tuple[int, int], ...]:
    """Returns the chunks in which NumPy sums terms that need a cast, or that are not evenly spaced.

    Each item is the length of a chunk, and how many such chunks follow each other.
    """
    lengths, _ = merged(terms.shape, [terms.strides])
    if len(lengths) == 1 and dtype == PAIR:
        return ((lengths[0], 1),)
    # Any strides will do if no two axes can merge, and these need hardly any memory.
    gapped = View(lengths, tuple(range(2 * len(lengths) - 1, 0, -2)) if lengths[1:] else (0,))
    chunks = np.nditer(
        [np.zeros((), PAIR), gapped.of(np.zeros(gapped.bounds[1], dtype))],
        ["buffered", "external_loop", "grow_inner", "reduce_ok"],
        [["readwrite"], ["readonly"]],
        [PAIR, PAIR],
        order="C",
        buffersize=buffer_size,
    )
    return tuple((n, len(list(same))) for n, same in itertools.groupby(len(x) for _, x in chunks))
