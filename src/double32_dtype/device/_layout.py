"""How NumPy would lay each traced array out in memory, since that decides the order of its sums.

Strides count elements.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from ._graph import PAIR, DType, Shape


def dense_strides(shape: Shape, order: Sequence[int] | None = None) -> Shape:
    """`order` has the axes from the outermost in, and is C's by default."""
    axes = list(range(len(shape)) if order is None else order)
    return tuple(math.prod(shape[a] for a in axes[axes.index(axis) + 1 :]) for axis in sorted(axes))


def stand_in(shape: Shape, strides: Shape) -> NDArray[np.uint8]:
    """An array to take views of. It has no memory behind it, so nothing may read it."""
    return as_strided(np.empty(1, np.uint8), shape, strides, writeable=False)


def axis_order(*layouts: tuple[Shape, Shape]) -> list[int]:
    """The axes of a ufunc's result, outermost first, for operands of these shapes and strides."""
    small = [
        stand_in(tuple(2 if n > 1 else 1 for n in shape), strides) for shape, strides in layouts
    ]
    operands: Any = [*small, None]
    strides = np.nditer(operands).operands[-1].strides
    return sorted(range(len(strides)), key=lambda axis: -strides[axis])


def runs(shape: Sequence[int], strides: Sequence[int]) -> list[tuple[int, int]]:
    """The length and stride of each group of adjacent axes that memory lets be taken as one."""
    found: list[tuple[int, int]] = []
    for length, stride in zip(shape, strides, strict=True):
        if length != 1 and found and found[-1][1] == length * stride:
            found[-1] = (found[-1][0] * length, stride)
        elif length != 1:
            found.append((length, stride))
    return found


def strides_after_reshape(shape: Shape, strides: Shape, new_shape: Shape) -> Shape:
    """Those of a view if there can be one, and otherwise those of a copy."""
    left, found = runs(shape, strides), []
    for length in new_shape:
        if length == 1:
            found.append(0)
            continue
        if 0 in shape or left[0][0] % length:
            return dense_strides(new_shape)
        left[0] = (left[0][0] // length, left[0][1])
        found.append(left[0][0] * left[0][1])
        left = left[1:] if left[0][0] == 1 else left
    return tuple(found)


def chunks_of_sum(lengths: list[int], dtype: DType) -> list[tuple[int, int]]:
    """How NumPy hands over terms that it must cast, or that lie in runs within runs of these
    lengths: the length of a chunk, and how many such follow each other."""
    if len(lengths) == 1 and dtype == PAIR:
        return [(lengths[0], 1)]
    with_gaps = np.zeros([2 * n if axis else n for axis, n in enumerate(lengths)], dtype)
    chunks = np.nditer(
        [np.zeros((), PAIR), with_gaps[tuple(map(slice, lengths))]],
        ["buffered", "external_loop", "grow_inner", "reduce_ok"],
        [["readwrite"], ["readonly"]],
        [PAIR, PAIR],
        buffersize=np.getbufsize(),
    )
    return [(n, len(list(same))) for n, same in itertools.groupby(len(x) for _, x in chunks)]
