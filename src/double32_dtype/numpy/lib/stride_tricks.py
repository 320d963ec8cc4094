"""numpy.lib.stride_tricks. NumPy's own `as_strided` would stride over a fetched copy."""

import operator
from collections.abc import Iterable

import numpy as np

from ..._patches import Function, patch
from ...device.array import Array
from ...device.ops.view import View, dense
from ..namespace import adapter, made_on_host


def _may_overlap(view: View) -> bool:
    reach = 0
    for stride, length in sorted(zip(map(abs, view.strides), view.shape, strict=True)):
        if length > 1 and stride <= reach:
            return True
        reach += stride * (length - 1)
    return False


def as_strided(
    x: object,
    shape: Iterable[int] | None = None,
    strides: Iterable[int] | None = None,
    subok: bool = False,
    writeable: bool = True,
) -> object:
    """A view whose elements may overlap is read-only, since threads would race to write them."""
    if not isinstance(x, Array):
        view = np.lib.stride_tricks.as_strided(np.asanyarray(x), shape, strides, subok, writeable)
        return view if isinstance(x, np.ndarray) else made_on_host(view)
    lengths = x.shape if shape is None else np.empty(tuple(shape), []).shape
    if strides is None:
        steps = dense(lengths).strides if x.flags.c_contiguous else x.layout.strides
    else:
        in_bytes = [operator.index(stride) for stride in strides]
        if any(stride % x.itemsize for stride in in_bytes):
            raise ValueError("the strides of a device array must be whole elements")
        steps = tuple(stride // x.itemsize for stride in in_bytes)
    if len(steps) != len(lengths):
        raise ValueError("mismatch in length of strides and shape")
    if 0 in lengths:
        return x.viewed(dense(lengths), writeable)
    layout = View(lengths, steps, x.layout.offset).broadcast(lengths)
    start, stop = layout.bounds
    if start < 0 or stop > x.cell.node.size:
        raise ValueError("these strides reach outside the array's memory")
    return x.viewed(layout, writeable and not _may_overlap(layout))


@patch("numpy", "lib.stride_tricks.as_strided", when=lambda x: isinstance(x, Array))
def _dispatch(original: Function, x: object, /, *args: object, **kwargs: object) -> object:
    """Programs import NumPy's by name, and it asks no array type for its own version."""
    function: Function = as_strided if isinstance(x, Array) else original
    return function(x, *args, **kwargs)


__all__ = ["as_strided", "sliding_window_view"]  # noqa: F822 (it is adapted on first use)
__getattr__, __dir__ = adapter(np.lib.stride_tricks, globals())
