"""Small calls that NumPy makes directly on the host's pairs, with no steps.

A call that recurs gets a recipe. These serve the rest, such as those whose shapes keep changing.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import cast

import numpy as np

from ..kernel.launch import PAIR
from ..ops.blocks import LONGEST_IN_TURN
from ..ops.faults import error_state
from ..ops.scale import is_ordinary_number
from ..ops.ufuncs import ON_PAIRS, STEEP
from ..ops.view import HostArray, Places
from ..runtime.queue import Node, Queue
from .joining import as_array
from .operands import Operand, upload
from .strided import FLOAT64, Strided, from_parts, labelled, snapshot
from .ufuncs import COMPARISONS

MOST_COPIED = 4096  # the largest array that is copied for the sake of one small write
# The ufuncs whose results need no estimate if their operands have none.
TAME = {x for x in ON_PAIRS if x.nout == 1 and x not in COMPARISONS and x.__name__ not in STEEP}


def values_of(x: object, queue: Queue) -> HostArray | None:
    """NumPy's view of a small real array on that queue's host, if its values are near 1."""
    if not isinstance(x, Strided) or x.is_lazy or x.imag_cell or x.cell.queue is not queue:
        return None
    return x.on_host() if x.frame.size <= queue.small and x.is_near_one else None


def is_option(x: object) -> bool:
    return x is None or type(x) in (int, bool)


def lent(
    items: Iterable[object], is_plain: Callable[[object], bool], arrays: list[Strided]
) -> list[object] | None:
    """The items with NumPy's views in place of pairs, which are added to `arrays`.

    Returns None if there is any other item that is not plain.
    """
    found: list[object] = []
    for x in items:
        if isinstance(x, Strided):
            arrays.append(x)
            values = values_of(x, arrays[0].cell.queue)
            if values is None or x.cell.node.dtype is not PAIR or x.cell.node.scale:
                return None
            found.append(values)
        elif is_plain(x):
            found.append(x)
        # A tuple of ints may be the axes of a sum, whose order would then not be NumPy's.
        elif type(x) in (tuple, list) and x and type(cast(Sequence[object], x)[0]) is not int:
            if (inner := lent(cast(Sequence[object], x), is_plain, arrays)) is None:
                return None
            found.append(inner)
        else:
            return None
    return found


def result_of(
    function: Callable[..., object], arrays: list[Strided], *args: object, **kwargs: object
) -> Strided:
    result = np.asarray(error_state().run(function, *args, **kwargs))
    label = PAIR if any([x.element_type is PAIR for x in arrays]) else FLOAT64  # noqa: C419
    is_float = result.dtype in (PAIR, FLOAT64)
    return snapshot(upload(arrays[0].queue, result, label if is_float else None, False))


def call(
    function: Callable[..., object], args: Iterable[object], kwargs: Mapping[str, object]
) -> Strided | None:
    """Requires: the function gives a new array, and has a device's bits for short sums."""
    arrays: list[Strided] = []
    if not (values := lent(args, is_option, arrays)) or not all(map(is_option, kwargs.values())):
        return None
    if not arrays or max([x.size for x in arrays]) > LONGEST_IN_TURN:
        return None
    # A float64 array's sum adds `initial` last.
    return None if "initial" in kwargs else result_of(function, arrays, *values, **kwargs)


def call_ufunc(ufunc: np.ufunc, inputs: Sequence[object]) -> Strided | None:
    """Requires: the inputs are arrays and numbers."""
    if ufunc is np.matmul:
        return call(ufunc, inputs, {})
    arrays: list[Strided] = []
    if ufunc not in TAME or not (values := lent(inputs, is_ordinary_number, arrays)):
        return None
    # Broadcasting could make the result large.
    is_small = len({x.frame.shape for x in arrays} - {()}) <= 1
    return result_of(ufunc, arrays, *values) if arrays and is_small else None


def array_of(items: Iterable[object]) -> Strided | None:
    """np.array of a list."""
    arrays: list[Strided] = []
    values = lent(items, is_ordinary_number, arrays)
    return result_of(np.array, arrays, values, PAIR) if values and arrays else None


def get(x: Strided, key: object) -> Strided | None:
    """For an index array or a mask."""
    index, parts = values_of(key, x.queue), []
    for part in x.parts:
        if index is None or not index.ndim or (values := values_of(part, x.queue)) is None:
            return None
        parts.append(upload(x.queue, values[cast(Places, index)], copy=False))
    return labelled(from_parts(*parts), x.dtype)


def write(function: Callable[..., None], x: Strided, key: object, value: Operand) -> bool:
    """Calls `function(x, key, value)` for an index array or a mask. Returns whether it could.

    It writes to copies, so that both parts of a complex array change, or neither.
    """
    queue, size = x.cell.queue, x.cell.node.size
    if size > MOST_COPIED or (index := values_of(key, queue)) is None or not index.ndim:
        return False
    if type(value) in (int, float) and x.held is PAIR:
        value = as_array(queue, value, x.dtype)
    if not isinstance(value, Strided) or value.held != x.held:
        return False
    with queue.lock:
        nodes = []
        for part, source in zip(x.parts, value.parts, strict=True):
            memory, values = part.cell.node.host, values_of(source, queue)
            is_watched = part.cell.loan or part.cell.copies
            if is_watched or memory is None or values is None or values_of(part, queue) is None:
                return False
            memory = memory.copy()
            function(x.frame.of(memory, x.start), index, values)
            nodes.append(Node(memory.dtype, size, memory))
        x.cell.node = nodes[0]
        if x.imag_cell:
            x.imag_cell.node = nodes[1]
    return True
