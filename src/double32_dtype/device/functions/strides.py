"""Views with strides of the user's choice, and whether two arrays share memory."""

import operator
from collections.abc import Iterable

import numpy as np

from ..dispatch import TABLE, Function, functions, handles
from ..lower import fetches, views
from ..lower.operands import Operand, require
from ..lower.strided import Strided
from ..ops.view import View, dense


def view_by(function: Function) -> Function:
    def take_view(x: Operand, *args: object, **kwargs: object) -> Strided:
        require(isinstance(x, Strided))
        assert isinstance(x, Strided)
        return views.through_stand_in(x, lambda y: np.asarray(function(y, *args, **kwargs)))

    return take_view


for function in functions("broadcast_to lib.stride_tricks.sliding_window_view"):
    TABLE[function].handler = view_by(function)


@handles("shares_memory may_share_memory")
def shares_memory(a: Operand, b: Operand, /, max_work: int | None = None) -> bool:
    """An implicit fetch counts, so that a library which asks makes a copy before it writes."""
    if not isinstance(a, Strided):
        a, b = b, a
    assert isinstance(a, Strided)
    if not isinstance(b, Strided):
        return isinstance(b, np.ndarray) and fetches.is_implicit(b, of=a)
    if not any(x.cell is y.cell for x in a.parts for y in b.parts):
        return False
    memory = np.empty(a.cell.node.size, np.uint8)  # which is never touched
    return np.shares_memory(a.layout.of(memory), b.layout.of(memory))


def may_overlap(view: View) -> bool:
    reach = 0
    for stride, length in sorted(zip(map(abs, view.strides), view.shape, strict=True)):
        if length > 1 and stride <= reach:
            return True
        reach += stride * (length - 1)
    return False


@handles("lib.stride_tricks.as_strided")
def as_strided(
    x: Strided,
    shape: Iterable[int] | None = None,
    strides: Iterable[int] | None = None,
    subok: bool = False,
    writeable: bool = True,
) -> Strided:
    """A view whose elements may overlap is read-only, since threads would race to write them."""
    lengths = x.shape if shape is None else np.empty(tuple(shape), []).shape
    if strides is None:
        steps = dense(lengths).strides if x.is_contiguous() else x.frame.strides
    else:
        unit = x.dtype.itemsize * (2 if x.is_part else 1)
        in_bytes = [operator.index(stride) for stride in strides]
        if any(stride % unit for stride in in_bytes):
            raise ValueError("the strides of a device array must be whole elements")
        steps = tuple(stride // unit for stride in in_bytes)
    if len(steps) != len(lengths):
        raise ValueError("mismatch in length of strides and shape")
    if 0 in lengths:
        return x.viewed(dense(lengths), writeable)
    layout = View(lengths, steps, x.layout.offset).broadcast(lengths)
    start, stop = layout.bounds
    if start < 0 or stop > x.cell.node.size:
        raise ValueError("these strides reach outside the array's memory")
    return x.viewed(layout, writeable and not may_overlap(layout))
