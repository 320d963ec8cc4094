"""Writing through an array of indices.

NumPy takes the values in turn, so where an index repeats, their order is part of the result. The
host sorts them by element, once for each index, and a thread then takes each element's in turn.
"""

import weakref
from typing import NamedTuple

import numpy as np

from ..kernel.launch import INT
from ..ops.op import Step
from ..ops.pointwise import checked_index
from ..ops.segments import LONGEST_RUN, Scatter
from ..ops.view import Places, Shape, View
from . import elementwise, layout, ufuncs
from .joining import as_array
from .operands import NoKernel, Operand, queue_of, require, require_kernels, upload
from .selection import Selection
from .strided import Strided


class Runs(NamedTuple):
    sources: Strided
    places: Strided
    starts: Strided
    counts: Strided
    longest: int


def sort_into_runs(selection: Selection, value_strides: Shape) -> Runs:
    source, indices, named_axes, _ = selection
    shape = selection.index_shape
    addresses: Places = np.zeros((), np.intp)
    for named, (axis, index) in zip(named_axes, indices.items(), strict=True):
        places = checked_index(elementwise.fetch_held(index), named, source.shape[axis])
        addresses = addresses + places * source.strides[axis]
    addresses = np.broadcast_to(addresses, shape).ravel()
    order = np.argsort(addresses, kind="stable")
    places, starts, counts = np.unique(addresses[order], return_index=True, return_counts=True)
    sources = np.broadcast_to(View(shape, value_strides).addresses(), shape).ravel()[order]
    queue = queue_of(indices)
    first, second, third, fourth = (
        upload(queue, x, INT) for x in (sources, places, starts, counts)
    )
    return Runs(first, second, third, fourth, int(counts.max()))


def runs_of(selection: Selection, value_strides: Shape) -> Runs:
    """They are kept with the first index, since a loop uses the same ones in every turn."""
    indices = [(weakref.ref(x.cell.node), x.layout) for x in selection.indices.values()]
    node = next(iter(selection.indices.values())).cell.node
    taken = selection.source.permuted(list(selection.indices))
    key = taken.shape, taken.strides, value_strides, indices
    if not (derived := node.derived) or derived[0] != key:
        derived = node.derived = key, sort_into_runs(selection, value_strides)
    assert isinstance(derived[1], Runs)
    return derived[1]


def write(x: Strided, selection: Selection, given: Operand, ufunc: np.ufunc | None = None) -> None:
    queue = queue_of(x, given)
    require_kernels(x.dtype)
    if ufunc is None:
        join, values = None, elementwise.as_type(as_array(queue, given, x.dtype), x.dtype)
    else:
        (join, _), (_, values) = ufuncs.prepare(ufunc, [x, given], None, queue)
        require(ufunc.nout == 1 and join.types[0] == join.types[-1] == x.held)
    if values.cell is x.cell:
        values = elementwise.copy(values)
    try:
        spread = layout.fitted(values.layout, selection.shape)
    except ValueError:
        raise NoKernel from None
    if not spread.size:
        return
    start, stop = selection.place, selection.place + len(selection.index_shape)
    runs, rest = runs_of(selection, spread.strides[start:stop]), selection.rest
    require(join is None or runs.longest <= LONGEST_RUN)

    shape, nowhere = (runs.places.size, *rest.shape), (0,) * len(rest.shape)
    views = (
        View(shape, (0, *rest.strides), rest.offset),
        View(shape, (0, *spread.strides[:start], *spread.strides[stop:]), spread.offset),
        View(shape, (0, *nowhere)),
        *[View(shape, (1, *nowhere))] * 3,
    )
    op = Scatter(join, runs.longest if join else 1)
    step = Step(op, (x.cell.node.size,), x.held, tuple(view.broadcast(shape) for view in views))
    operands = [x, values, runs.sources, runs.places, runs.starts, runs.counts]
    with elementwise.writing(x, writes_all=False):
        queue.record(step, [operand.cell for operand in operands], into=x.cell)
