"""Reading, working and writing through a mask, with no count and so no wait.

Pointwise work on selections by one mask runs over every element, with `where=` that mask. Their
assignment through it is a `where` too. So `x[m] = f(x[m], y[m])` fuses like any other line.
"""

import contextlib
import functools
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import cast

import numpy as np

from .._recorder import sliced
from ..kernel.launch import BOOL, DType
from ..ops.view import Shape
from . import elementwise, layout, views
from .joining import as_array, select
from .operands import WEAK, NoKernel, can_cast, is_resident, is_small, require, shape_of
from .recipes import memoized
from .selected import Frozen, LazyCell, Mask, Selected, full_size, lazy_cells, make_room
from .selection import Item
from .strided import Strided

Function = Callable[..., Strided]

# How much broadcasting may enlarge a lazy selection. A table of all pairs is better made from the
# selected elements alone.
MOST_GROWTH = 4
# A mask that is written out twice is compared with only so many of the latest, to save time.
MOST_SEARCHED = 2


def spread(truth: Strided, rest: Shape) -> Strided:
    return views.indexed(truth, ..., *[None] * len(rest)) if rest else truth


def converted(where: Strided, x: Strided, dtype: DType) -> Strided:
    return elementwise.as_type(elementwise.masked(where, x, 0), dtype)


def split(x: Strided, items: Sequence[Item]) -> tuple[Strided, Strided] | None:
    """The mask of a key, and the view whose leading axes it selects from.

    None unless only integers come before the mask, and only basic indices after it.
    """
    place = 0
    while type(items[place]) is int and place + 1 < len(items):
        place += 1
    truth = items[place]
    if not isinstance(truth, Strided) or truth.element_type != BOOL:
        return None
    if not is_resident(x.element_type) or x.is_wide:
        return None
    if len(items) > 1:
        view = sliced(x.layout, (*items[:place], *[slice(None)] * truth.ndim, *items[place + 1 :]))
        if view is None or not truth.ndim:
            return None
        x = x.viewed(view)
    return (truth, x) if x.shape[: truth.ndim] == truth.shape else None


def is_in_c_order(x: Strided, first_axis: int = 0) -> bool:
    """Whether NumPy would lay out a result from those axes in C order, as a lazy selection
    needs."""
    if x.ndim - first_axis < 2:
        return True
    shape, strides, _ = x.frame.permuted(range(first_axis, x.ndim))
    steps = [abs(stride) for length, stride in zip(shape, strides, strict=True) if length > 1]
    return all(a > b > 0 for a, b in itertools.pairwise(steps))


@memoized
def to_freeze(x: Strided, items: Sequence[Item]) -> tuple[Strided, ...]:
    """New objects for the mask and for each part of the source, or none if it cannot be lazy."""
    if (found := split(x, items)) is None:
        return ()
    truth, source = found
    if not (truth.ndim and source.size and is_in_c_order(source, truth.ndim)) or is_small(found):
        return ()
    return tuple(
        [Strided(y.cell, y.frame, y.element_type, y.start) for y in (truth, *source.parts)]
    )


def get(x: Strided, items: Sequence[Item]) -> Selected | None:
    if not (found := to_freeze(x, items)):
        return None
    (truth, *parts), queue = found, x.cell.queue
    with queue.lock:
        make_room(queue, parts[0].size)
        for age, mask in enumerate({cell.mask: None for cell in reversed(lazy_cells(queue))}):
            if mask.equals(truth, may_search=age < MOST_SEARCHED):
                break
        else:
            mask = Mask(truth)
        rest = parts[0].frame.shape[len(truth.frame.shape) :]
        return Selected(x.element_type, *[LazyCell(mask, Frozen(part), rest) for part in parts])


def put(x: Strided, items: Sequence[Item], source: Strided) -> bool:
    """Assigns through a mask without counting it, if that is possible, and returns whether it
    was."""
    if (found := split(x, items)) is None:
        return False
    truth, target = found
    rest = target.shape[truth.ndim :]
    with x.queue.lock:
        if isinstance(source, Selected) and source.cell.mask.equals(truth):
            if len(source.cell.rest) != len(rest) or not fits(source.cell.rest, rest):
                return False
            source = full_size(source)
            if source.held != target.held:
                source = converted(spread(truth, rest), source, target.dtype)
        elif not fits(source.shape, rest):
            return False
        elementwise.assign(target, source, spread(truth, rest))
    return True


def fits(shape: Shape, rest: Shape) -> bool:
    pairs = zip(reversed(shape), reversed(rest), strict=False)
    return len(shape) <= len(rest) and all(n in (1, m) for n, m in pairs)


def at_full_size(x: object, mask: Mask, axes: int) -> object:
    """Returns an operand for work at the mask's full size.

    The selections have `axes` axes after their first. Any other operand may have at most that many,
    so that it does not broadcast against the first axis, whose length is unknown.
    """
    if isinstance(x, Selected) and x.cell.mask is mask:
        require(len(x.cell.rest) == axes)
        return full_size(x)
    if type(x) in WEAK or isinstance(x, np.generic):
        return x
    array = as_array(mask.queue, x)
    require(array.ndim <= axes and is_in_c_order(array))
    return array


def first_lazy(operands: Sequence[object]) -> Selected | None:
    for x in operands:
        if isinstance(x, Strided) and x.is_lazy:
            return cast(Selected, x)
    return None


def pointwise(function: Function, *operands: object) -> Strided | None:
    """Calls `function(where, *operands)` at the mask's full size, and returns lazy selections.

    Returns None if no operand is lazy, or if they must be compacted. Requires: the function returns
    new arrays.
    """
    if (first := first_lazy(operands)) is None:
        return None
    mask, rest = first.cell.mask, first.cell.rest
    with mask.queue.lock, contextlib.suppress(NoKernel):
        make_room(mask.queue, mask.size * math.prod(rest))
        if mask.truth is None:
            return None
        truth = mask.truth.values
        full = [at_full_size(x, mask, len(rest)) for x in operands]
        require(not rest or can_broadcast(full))

        def selected(x: Strided) -> Selected:
            shape = x.frame.shape[len(truth.frame.shape) :]
            cells = [LazyCell(mask, Frozen(part, may_change=False), shape) for part in x.parts]
            return Selected(x.element_type, *cells)

        results = function(spread(truth, rest), *full)
        lazy = tuple(map(selected, results)) if isinstance(results, tuple) else selected(results)
        # A handler of a signal or a warning may have compacted the operands meanwhile.
        require(mask.truth)
        return lazy
    return None


def can_broadcast(operands: Sequence[object]) -> bool:
    """Whether the operands broadcast without growing much.

    If their shapes do not match, they must be compacted, since NumPy's error states the count.
    """
    shapes = [*map(shape_of, operands)]
    with contextlib.suppress(ValueError):
        size = math.prod(layout.broadcast_shape(shapes))
        return 0 < size <= MOST_GROWTH * max(map(math.prod, shapes))
    return False


def astype(x: Strided, dtype: DType) -> Strided | None:
    return pointwise(functools.partial(converted, dtype=dtype), x)


def choose(*operands: object) -> Strided | None:
    return pointwise(lambda _, *full: select(*full), *operands)


def call(
    function: Function, ufunc: np.ufunc, inputs: Sequence[object], options: Mapping[str, object]
) -> Strided | None:
    """Calls a ufunc on lazy selections, through `function`, or returns None if it cannot."""
    if first_lazy(inputs) is None or not options.keys() <= {"dtype", "out"}:
        return None
    others = {name: x for name, x in options.items() if name != "out"}

    def work(where: Strided, *full: object) -> Strided:
        return function(ufunc, *full, where=where, **others)

    match options.get("out"):
        case None:
            return pointwise(work, *inputs)
        case (Selected(is_lazy=True, writeable=True) as target,):
            return in_place(work, target, inputs)
    return None


def in_place(work: Function, target: Selected, inputs: Sequence[object]) -> Selected | None:
    def replacement(where: Strided, old: Strided, *full: object) -> Strided:
        new = work(where, *full)
        require(new.shape == old.shape and can_cast(new.dtype, old.dtype, "same_kind"))
        return elementwise.as_type(new, old.dtype)

    with target.queue.lock:
        if not isinstance(result := pointwise(replacement, target, *inputs), Selected):
            return None
        target.cell.full = result.cell.full
        if target.imag_cell and result.imag_cell:
            target.imag_cell.full = result.imag_cell.full
    return target
