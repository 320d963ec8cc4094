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
from .reductions import is_in_any_order
from .selection import Selection, check_known
from .strided import Strided

Made = TypeVar("Made")


class Bins:
    """The elements that the indexed axes can reach, numbered in equal steps from the lowest
    address."""

    def __init__(self, x: Strided, selection: Selection) -> None:
        self.selection = selection
        self.axes = selection.source.permuted(list(selection.indices))
        if not self.axes.size:
            check_known(selection)  # which raises, since no index is in bounds
        self.stride = math.gcd(*self.axes.strides) or 1
        lowest, stop = self.axes.bounds
        self.count = (stop - 1 - lowest) // self.stride + 1
        self.first_key = (self.axes.offset - lowest) // self.stride
        self.window = x.viewed(selection.rest._replace(offset=lowest))

    def keys(self) -> Strided:
        """Returns the keys, as a whole flat int32 array.

        Reading it raises IndexError for a bad index.
        """
        _, indices, named_axes, _, _ = self.selection
        keys = elementwise.constant(self.window.queue, self.first_key, INT)
        axes = zip(named_axes, self.axes.shape, self.axes.strides, indices.values(), strict=True)
        for named, length, stride, index in axes:
            op = Offset((named,), (length,), (stride // self.stride,))
            keys = elementwise.apply(
                op, INT, [keys, index], tuple(range(max(keys.ndim, index.ndim)))
            )
        return Strided(keys.cell, dense((keys.size,)), INT)

    def remembered(self, make: Callable[["Bins"], Made]) -> Made:
        indices = self.selection.indices.values()
        nodes = [(weakref.ref(x.cell.node), x.layout) for x in indices]
        key = make, self.axes.shape, self.axes.strides, nodes
        node = next(iter(indices)).cell.node
        made = node.recall(key)
        # A cached result that failed for lack of memory is made again.
        if made is None or any(x.cell.node.failure for x in arrays_in(made)):
            node.remember(key, made := make(self))
        return cast(Made, made)


def last_writes(bins: Bins) -> tuple[Strided, Strided]:
    """The keys, and whether each is the last of its bin, whose value is the one that stays."""
    is_checked, keys = check_known(bins.selection), bins.keys()
    step = Step(IsLast(bins.count), keys.shape, BOOL, (keys.frame,))
    is_last = Strided(elementwise.record(step, [keys]), keys.frame, BOOL)
    if not is_checked:
        keys.queue.read(keys.cell, 0, 1)
    return keys, is_last


def sorted_runs(bins: Bins) -> runs.Runs:
    check_known(bins.selection)
    return runs.runs_of(bins.keys(), bins.count)


def by_key(x: Strided, selection: Selection, values: Strided) -> Strided:
    """The values with one axis for all the keys, and then the axes that are not indexed."""
    values = elementwise.copy(values) if values.cell is x.cell else values
    try:
        spread = values.viewed(layout.fitted(values.layout, selection.shape))
    except ValueError:
        raise NoKernel from None
    start, stop = selection.place, selection.place + len(selection.index_shape)
    moved = views.transposed(
        spread, [*range(start, stop), *range(start), *range(stop, spread.ndim)]
    )
    return views.reshape(moved, math.prod(selection.index_shape), *selection.rest.shape)


def assign(x: Strided, selection: Selection, source: Strided) -> None:
    require_kernels(x.dtype)
    values = by_key(x, selection, elementwise.as_type(source, x.dtype))
    if not values.size:
        return
    bins = Bins(x, selection)
    if selection.is_by_masks:
        keys, is_last = bins.keys(), elementwise.constant(x.queue, True, BOOL)
    else:
        keys, is_last = bins.remembered(last_writes)
    shape, strides, offset = bins.window.layout
    window = x.viewed(View((keys.size, *shape), (0, *strides), offset))
    with elementwise.writing(x, writes_all=False):
        counting.put(window, bins.stride, keys, values, is_last)


def at(ufunc: np.ufunc, x: Strided, selection: Selection, given: Operand) -> None:
    require_kernels(x.dtype)
    (join, _), (_, source) = ufuncs.prepare(ufunc, [x, given], None, queue_of(x, given))
    require(ufunc.nout == 1 and join.types[0] == join.types[-1] == x.held)
    is_exact = is_in_any_order(ufunc, x.held)  # if so, adding in blocks gives NumPy's result
    values = by_key(x, selection, elementwise.as_type(source, x.dtype) if is_exact else source)
    if not values.size:
        return
    bins = Bins(x, selection)
    found = bins.remembered(sorted_runs)
    join_runs = runs.join_in_blocks if is_exact else runs.join_in_turn
    with elementwise.writing(x, writes_all=False):
        join_runs(join, bins.window, bins.stride, values, found)
