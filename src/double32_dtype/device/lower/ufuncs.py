"""Calls of ufuncs on real operands: NumPy's choice of a loop, and its options."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import DTypeLike

from ..kernel.launch import LONG, PAIR, DType
from ..ops.comparison import Float64Comparison
from ..ops.faults import error_state
from ..ops.op import Step
from ..ops.pointwise import Part
from ..ops.ufuncs import TwoResults, Ufunc, has_kernel, is_ours
from ..ops.view import HostArray, View, dense
from ..runtime.queue import Cell, Node, Queue
from . import elementwise, layout
from .elementwise import SCALAR
from .joining import as_array, select
from .operands import (
    WEAK,
    NoKernel,
    Operand,
    can_cast,
    is_out_of_range,
    is_small,
    number,
    queue_of,
    require,
    require_kernels,
    require_resident,
    upload,
)
from .strided import FLOAT64, Kind, Strided, held_as, snapshot

COMPARISONS = {np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal}
# The numbers that the quick route takes, with their types as NumPy's promotion sees them.
NUMBERS: dict[type, DType | type] = {int: int, float: float, np.float64: FLOAT64, np.int64: LONG}


class Loop(NamedTuple):
    op: Ufunc
    results: tuple[DType, ...]  # their dtypes, which unlike the op's types may be float64


@functools.lru_cache(1024)
def resolve(ufunc: np.ufunc, operands: tuple[DType | type, ...], dtype: DType | None) -> Loop:
    """NumPy's choice of a loop, with pairs for float64. A Python number is given as its class."""
    dtypes = {x.type for x in operands if isinstance(x, np.dtype)}
    held = tuple(x if isinstance(x, type) else held_as(x) for x in operands)
    needed = None if dtype is None else held_as(dtype)
    if needed is not None and needed == PAIR:
        held = tuple(PAIR if np.can_cast(np.dtype(x), PAIR) or x is float else x for x in held)
    try:
        signature = (None,) * ufunc.nin + (needed,) * ufunc.nout
        found = ufunc.resolve_dtypes((*held, *[None] * ufunc.nout), signature=signature)
    except TypeError:
        raise NoKernel from None
    types = tuple(map(held_as, found))
    require(has_kernel(ufunc, types))
    require_kernels(*(x for x in held if isinstance(x, np.dtype)))
    if dtype is not None:
        return Loop(Ufunc(ufunc, types), (dtype,) * ufunc.nout)
    if PAIR.type in dtypes or (is_ours(ufunc) and np.float64 not in dtypes):
        return Loop(Ufunc(ufunc, types), types[ufunc.nin :])
    kind = Float64Comparison if ufunc in COMPARISONS and np.float64 in dtypes else Ufunc
    return Loop(kind(ufunc, types), tuple(FLOAT64 if x == PAIR else x for x in types[ufunc.nin :]))


class Plan(NamedTuple):
    """All that a call takes besides its operands' values."""

    op: Ufunc
    step: Step
    view: View
    dtype: DType
    on_host: Callable[..., HostArray] | None  # if NumPy's own result would lie in C order


@functools.lru_cache(4096)
def plan_for(ufunc: np.ufunc, *types_and_frames: DType | type | View) -> Plan | None:
    types = cast(tuple[DType | type, ...], types_and_frames[::2])
    frames = cast(tuple[View, ...], types_and_frames[1::2])
    try:
        require(ufunc.nout == 1 and not ufunc.signature and len(types) == ufunc.nin)
        op, (dtype,) = resolve(ufunc, types, None)
    except NoKernel:
        return None
    step, view = elementwise.pointwise_step(op, op.types[-1], frames)
    needs_casts = type(op) is not Ufunc or any(
        isinstance(x, np.dtype) and held_as(x) != y for x, y in zip(types, op.types, strict=False)
    )
    is_plain = view.shape and not needs_casts and op.types[0] == op.types[-1]
    on_host = ufunc if is_plain else functools.partial(op.on_host, out=cast(None, ...))
    return Plan(op, step, view, dtype, on_host if view == dense(view.shape) else None)


def call_quickly(
    ufunc: np.ufunc, operands: Sequence[object], kind: type[Kind], out: Kind | None = None
) -> Kind | None:
    """The usual call, which has one result, and only arrays and numbers for operands.

    Returns None for any other. This is the hot path of every program, hence the plain loops.
    """
    queue, key = None, cast(list[DType | type | View], [])
    for x in operands:
        if isinstance(x, Strided):
            if x.cell.queue is not queue and queue is not None:
                return None
            queue = x.cell.queue
            key += x.element_type, x.frame
        elif type(x) in NUMBERS:
            key += NUMBERS[type(x)], SCALAR
        else:
            return None
    if queue is None or (plan := plan_for(ufunc, *key)) is None:
        return None
    op, step, view, dtype, on_host = plan
    arrays = []
    for x, held in zip(operands, op.types, strict=False):
        if not isinstance(x, Strided):
            if is_out_of_range(x):
                return None
            try:
                x = Strided(number(queue, cast(float, x), held), SCALAR, held)
            except OverflowError:
                return None
        arrays.append(x)
    if out is not None:
        if not out.writeable or out.frame.shape != view.shape or out.held != step.dtype:
            return None
        elementwise.write(op, arrays, out)
        return out
    if on_host and step.work <= queue.small:
        values = []
        for array in arrays:
            if (found := array.on_host()) is None:
                break
            values.append(found)
        else:
            flat = error_state().context.copy().run(on_host, *values).ravel()
            return kind(Cell(queue, Node(step.dtype, step.size, flat)), view, dtype)
    return kind(elementwise.record(step, arrays), view, dtype)


def prepare(
    ufunc: np.ufunc, operands: Sequence[object], dtype: DType | None, queue: Queue
) -> tuple[Loop, list[Strided]]:
    found = [x if type(x) in WEAK else as_array(queue, x) for x in operands]
    types: list[DType | type] = [x.dtype if isinstance(x, Strided) else type(x) for x in found]
    loop = resolve(ufunc, tuple(types), dtype)
    try:
        return loop, [as_array(queue, x, t) for x, t in zip(found, loop.op.types, strict=False)]
    except OverflowError:  # NumPy compares a narrower integer with any Python int
        require(ufunc in COMPARISONS and loop.op.types[0].itemsize < LONG.itemsize)
        wider = [elementwise.as_type(x, LONG) if isinstance(x, Strided) else x for x in found]
        return prepare(ufunc, wider, dtype, queue)


def targets_among(
    out: Sequence[object],
    dtypes: Sequence[DType],
    operands: list[Strided],
    casting: "np._CastingKind",
) -> list[Strided]:
    targets = [x for x in out if isinstance(x, Strided)]
    require(len(targets) == len(out))
    for target, dtype in zip(targets, dtypes, strict=False):
        require(target.writeable and can_cast(dtype, target.dtype, casting))
        require_resident(target.dtype)
        require(layout.broadcast_shape([x.shape for x in (target, *operands)]) == target.shape)
    return targets


def call(
    ufunc: np.ufunc,
    *inputs: Operand,
    out: tuple[object, ...] = (),
    where: Operand = True,
    casting: "np._CastingKind" = "same_kind",
    order: str = "K",
    dtype: DTypeLike | None = None,
    subok: bool = True,
) -> Strided | tuple[Strided, ...]:
    queue = queue_of(inputs, out, where)
    require(casting in ("same_kind", "unsafe") and order in ("K", "C", "F"))
    (op, dtypes), operands = prepare(
        ufunc, inputs, None if dtype is None else np.dtype(dtype), queue
    )
    targets = targets_among(out, dtypes, operands, casting)
    mask = None if where is True else as_array(queue, where)
    if mask is not None:
        # Nobody is to hear of errors in the elements that are left out.
        harmless = 0 if ufunc is np.arctanh else 1
        operands = [select(mask, x, as_array(queue, harmless, x.dtype)) for x in operands]
    elif len(targets) == ufunc.nout == 1 and targets[0].held == op.types[-1]:
        elementwise.write(op, operands, targets[0])
        return targets[0]

    ndim = max(x.ndim for x in operands)
    axes = None if order == "K" else tuple(range(ndim))[:: 1 if order == "C" else -1]
    if ufunc.nout == 1:
        results = [elementwise.apply(op, dtypes[0], operands, axes)]
    elif is_small(operands) and axes is None:  # a step for each result would make the call twice
        values = [*map(elementwise.fetch_held, operands)]
        both = error_state().context.copy().run(TwoResults(op).on_host, *values)
        results = [
            upload(queue, np.asarray(x), t, False) for x, t in zip(both, dtypes, strict=True)
        ]
    else:
        parts = [(Part(TwoResults(op), i), t) for i, t in enumerate(dtypes)]
        results = [elementwise.apply(*part, operands, axes) for part in parts]
    for target, result in zip(targets, results, strict=False):
        elementwise.assign(target, result, mask)
    results = targets or [*map(snapshot, results)]
    return results[0] if ufunc.nout == 1 else tuple(results)
