"""Calls of ufuncs on real operands: NumPy's choice of a loop, and its options."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import DTypeLike

from ..kernel.launch import LONG, PAIR, WORD, DType
from ..ops.comparison import Float64Comparison
from ..ops.faults import error_state, numpys_state, state_for
from ..ops.op import Step
from ..ops.pointwise import Part
from ..ops.ufuncs import TwoResults, Ufunc, has_kernel, is_ours
from ..ops.view import HostArray, View, dense
from ..runtime.queue import Cell, Node, Queue
from . import elementwise, layout
from .foresight import foresee, of_op
from .joining import as_array
from .operands import (
    WEAK,
    NoKernel,
    Operand,
    OutOfRange,
    can_cast,
    is_out_of_range,
    is_small,
    queue_of,
    require,
    require_kernels,
    require_resident,
    upload,
)
from .strided import FLOAT64, Kind, Strided, held_as, snapshot

COMPARISONS = {np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal}
NUMBERS = frozenset({int, float, np.float64, np.int64})  # that the quick route takes
MOST_PLANS = 4096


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


@dataclass(frozen=True, slots=True)
class Plan:
    """All that a call takes besides its operands' values."""

    op: Ufunc
    step: Step
    view: View
    dtype: DType
    on_host: Callable[..., HostArray] | None  # if NumPy's own result would lie in C order


PlanKey = tuple[
    np.ufunc, DType, View, DType, View, int
]  # the first operand, the last, and how many
PLANS: dict[PlanKey, Plan] = {}


def plan_for(key: PlanKey) -> Plan | None:
    ufunc, a_type, a_frame, b_type, b_frame, count = key
    types, frames = (a_type, b_type)[:count], (a_frame, b_frame)[:count]
    try:
        require(ufunc.nout == 1 and not ufunc.signature and ufunc.nin == count <= 2)
        op, (dtype,) = resolve(ufunc, types, None)
    except NoKernel:
        return None
    step, view = elementwise.pointwise_step(op, op.types[-1], frames)
    is_plain = type(op) is Ufunc and {*map(held_as, types)} == {*op.types}
    on_host = (
        ufunc if is_plain and view.shape else functools.partial(op.on_host, out=cast(None, ...))
    )
    if len(PLANS) >= MOST_PLANS:
        PLANS.clear()
    plan = PLANS[key] = Plan(op, step, view, dtype, on_host if view == dense(view.shape) else None)
    return plan


@functools.lru_cache(1024, typed=True)
def number_beside(queue: Queue, held: DType, value: float, _signed: float | str) -> Strided | None:
    """It has the type that NumPy would give it, and is kept from turn to turn of a loop.

    The last argument only tells -0.0 from 0.0, which are equal as keys.
    """
    dtype = FLOAT64 if held == PAIR else np.result_type(held, value)
    is_held = held != WORD and not is_out_of_range(value)
    with contextlib.suppress(OverflowError):
        return elementwise.constant(queue, value, dtype) if is_held else None
    return None


def call_quickly(
    ufunc: np.ufunc, operands: Sequence[object], kind: type[Kind], out: Kind | None = None
) -> Kind | None:
    """The usual call: one result, from one or two real arrays or numbers. None for any other.

    This is the hot path of every program, so it has no loop, and makes few calls.
    """
    a, b = operands[0], operands[-1]
    if type(a) is not kind and not (isinstance(a, Strided) and not a.is_lazy):
        if type(a) not in NUMBERS or not isinstance(b, Strided) or b.is_lazy:
            return None
        a = number_beside(b.cell.queue, b.cell.node.dtype, a, a or repr(a))
    elif type(b) is not kind and not (isinstance(b, Strided) and not b.is_lazy):
        if type(b) not in NUMBERS:
            return None
        b = number_beside(a.cell.queue, a.cell.node.dtype, b, b or repr(b))
    if a is None or b is None:
        return None
    a_cell, b_cell, count = a.cell, b.cell, len(operands)
    key = ufunc, a.element_type, a.frame, b.element_type, b.frame, count
    plan, queue = PLANS.get(key) or plan_for(key), a_cell.queue
    if plan is None or b_cell.queue is not queue:
        return None
    step = plan.step
    if out is not None:
        if not out.writeable or out.shape != plan.view.shape or out.cell.node.dtype != step.dtype:
            return None
        try:
            elementwise.write(plan.op, (a, b)[:count], out)
        except OutOfRange:
            return None
        return out
    estimate = None
    if a_cell.node.scale or b_cell.node.scale or step.is_steep:
        try:
            estimate = foresee(step, (a, b)[:count])
        except OutOfRange:
            return None
    if step.work <= queue.small and plan.on_host:
        x = a.host_view if a.host_memory is a_cell.node.host else a.on_host()
        y = b.host_view if b.host_memory is b_cell.node.host else b.on_host()
        if x is not None and y is not None:
            run = state_for(numpys_state()).context.copy().run
            made = run(plan.on_host, x, y) if count == 2 else run(plan.on_host, x)
            flat = made.ravel()
            node = Node(step.dtype, step.size, flat, estimate)
            result = kind(Cell(queue, node), plan.view, plan.dtype)
            if flat.base is made:
                result.host_view, result.host_memory = made, flat
            return result
    offsets = (a.start, b.start)[:count] if a.start or b.start else ()
    cell = queue.record(step, (a_cell, b_cell) if count == 2 else (a_cell,), offsets)
    cell.node.scale = estimate
    return kind(cell, plan.view, plan.dtype)


def prepare(
    ufunc: np.ufunc, operands: Sequence[object], dtype: DType | None, queue: Queue
) -> tuple[Loop, list[Strided]]:
    found = [x if type(x) in WEAK else as_array(queue, x) for x in operands]
    types: list[DType | type] = [x.dtype if isinstance(x, Strided) else type(x) for x in found]
    loop = resolve(ufunc, tuple(types), dtype)
    is_double32 = any(x is PAIR for x in (*types, *loop.results))
    labels = [FLOAT64 if x == PAIR and not is_double32 else x for x in loop.op.types]
    try:
        return loop, [as_array(queue, x, t) for x, t in zip(found, labels, strict=False)]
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
        of_op(op, operands, mask.size)  # now, since the harmless values would mislead a measurement
        operands = [elementwise.masked(mask, x, 0 if ufunc is np.arctanh else 1) for x in operands]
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
