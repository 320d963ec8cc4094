"""Assignment and ufunc.at through arrays of indices.

The indices first become keys, which number the elements that they name. The host waits to learn
that all are in bounds before it records the write, so a bad index leaves the array unchanged. The
keys are cached on the indices, since a loop often uses the same ones in every turn.
"""

import math
import weakref
from collections.abc import Callable
from typing import TypeVar, cast

import numpy as np

from ..kernel.launch import BOOL, INT
from ..ops.counting import IsLast
from ..ops.op import Step
from ..ops.pointwise import Offset
from ..ops.view import View, dense
from . import counting, elementwise, layout, runs, ufuncs, views
from .operands import NoKernel, Operand, arrays_in, queue_of, require, require_kernels
from .recipes import memoized
from .reductions import is_in_any_order
from .selection import Selection, check_known
from .strided import Strided

Derived = TypeVar("Derived")


class Bins:
    """The elements that the indexed axes can reach, numbered in equal steps from the lowest
    address."""

    def __init__(self, selection: Selection) -> None:
        self.selection, self.axes = selection, selection.indexed
        if not self.axes.size:
            check_known(selection)  # which raises, since no index is in bounds
        self.stride = math.gcd(*self.axes.strides) or 1
        lowest, stop = self.axes.bounds
        self.count = (stop - 1 - lowest) // self.stride + 1
        self.first_key = (self.axes.offset - lowest) // self.stride
        self.window = selection.source.viewed(selection.rest._replace(offset=lowest))

    def keys(self) -> Strided:
        """Returns the keys, as a whole flat int32 array.

        Reading it raises IndexError for a bad index.
        """
        _, _, indices, named_axes, _, _ = self.selection
        keys = elementwise.constant(self.window.queue, self.first_key, INT)
        axes = zip(named_axes, self.axes.shape, self.axes.strides, indices, strict=True)
        for axis, length, stride, index in axes:
            op = Offset((axis,), (length,), (stride // self.stride,))
            keys = elementwise.apply(
                op, INT, [keys, index], tuple(range(max(keys.ndim, index.ndim)))
            )
        return Strided(keys.cell, dense((keys.size,)), INT)


def remembered(make: Callable[[Selection], Derived], selection: Selection) -> Derived:
    (shape, strides, _), node = selection.source.frame, selection.indices[0].cell.node
    axes = [(shape[axis], strides[axis]) for axis in selection.axes]
    key = make, axes, [(weakref.ref(x.cell.node), x.frame, x.start) for x in selection.indices]
    made = node.recall(key)
    # A cached result that failed for lack of memory is made again.
    if made is None or any(x.cell.node.failure for x in arrays_in(made)):
        node.remember(key, made := make(selection))
    return cast(Derived, made)


def last_writes(selection: Selection) -> tuple[Strided, Strided]:
    """The keys, and whether each is the last of its bin, whose value is the one that stays."""
    bins = Bins(selection)
    is_checked, keys = check_known(selection), bins.keys()
    step = Step(IsLast(bins.count), keys.shape, BOOL, (keys.frame,))
    is_last = Strided(elementwise.record(step, [keys]), keys.frame, BOOL)
    if not is_checked:
        keys.queue.read(keys.cell, 0, 1)
    return keys, is_last


@memoized
def keys_and_bins(selection: Selection) -> tuple[Strided, Strided]:
    bins = Bins(selection)
    check_known(selection)
    return bins.keys(), elementwise.count(selection.source.queue, bins.count)


def sorted_runs(selection: Selection) -> runs.Runs:
    return runs.runs_of(*keys_and_bins(selection))


def by_key(selection: Selection, values: Strided) -> Strided:
    """The values with one axis for all the keys, and then the axes that are not indexed."""
    values = elementwise.copy(values) if values.cell is selection.source.cell else values
    try:
        spread = values.viewed(layout.fitted(values.layout, selection.shape))
    except ValueError:
        raise NoKernel from None
    start, stop = selection.place, selection.place + len(selection.index_shape)
    moved = views.transposed(
        spread, [*range(start, stop), *range(start), *range(stop, spread.ndim)]
    )
    return views.reshape(moved, math.prod(selection.index_shape), *selection.rest.shape)


def assign(selection: Selection, source: Strided) -> None:
    x = selection.source
    require_kernels(x.dtype)
    values = by_key(selection, elementwise.as_type(source, x.dtype))
    if not values.size:
        return
    bins = Bins(selection)
    if selection.is_by_masks:
        keys, is_last = bins.keys(), elementwise.constant(x.queue, True, BOOL)
    else:
        keys, is_last = remembered(last_writes, selection)
    shape, strides, offset = bins.window.layout
    window = x.viewed(View((keys.size, *shape), (0, *strides), offset))
    with elementwise.writing(x, writes_all=False):
        counting.put(window, bins.stride, keys, values, is_last)


@memoized
def terms_for(ufunc: np.ufunc, selection: Selection, operand: Operand) -> Strided:
    x = selection.source
    require_kernels(x.dtype)
    (join, _), (_, source) = ufuncs.prepare(ufunc, [x, operand], None, queue_of(x, operand))
    require(ufunc.nout == 1 and join.types[0] == join.types[-1] == x.held)
    is_exact = is_in_any_order(ufunc, x.held)
    return by_key(selection, elementwise.as_type(source, x.dtype) if is_exact else source)


@memoized
def join_at(ufunc: np.ufunc, selection: Selection, terms: Strided, found: runs.Runs) -> None:
    x, bins = selection.source, Bins(selection)
    join = ufuncs.resolve(ufunc, (x.dtype, terms.dtype), None).op
    # Where the order cannot matter, adding in blocks gives NumPy's result.
    join_runs = runs.join_in_blocks if is_in_any_order(ufunc, x.held) else runs.join_in_turn
    with elementwise.writing(x, writes_all=False):
        join_runs(join, bins.window, bins.stride, terms, found)


def at(ufunc: np.ufunc, selection: Selection, operand: Operand) -> None:
    if (terms := terms_for(ufunc, selection, operand)).size:
        join_at(ufunc, selection, terms, remembered(sorted_runs, selection))
