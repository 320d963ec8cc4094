"""Calls of ufuncs on real operands: NumPy's choice of a loop, and its options."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from ..kernel.launch import BOOL, INT, LONG, PAIR, WORD, DType
from ..ops.op import Step
from ..ops.pointwise import Part
from ..ops.ufuncs import TwoResults, Ufunc, has_kernel
from ..ops.view import View, dense
from ..runtime.queue import Queue
from .array import Array, array_or_scalar
from .complex import COMPLEX
from .elementwise import (
    Casting,
    apply,
    as_type,
    assign,
    broadcast_shape,
    note_written,
    pointwise_step,
    select,
    snapshot,
    write,
)
from .operands import (
    WEAK,
    NoKernel,
    as_array,
    number,
    on_device,
    queue_of,
    requested,
    require,
    require_kernels,
    require_resident,
)

SCALAR = dense(())
COMPARISONS = {np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal}

Kind = tuple[DType, View] | type  # of an operand: an array, or one of Python's numbers


def quick_power(x: Array, exponent: object) -> np.ufunc | None:
    """What NumPy's `**` calls in place of np.power, or what has the same bits and is cheaper."""
    if exponent == 2 and (
        x.dtype in (PAIR, WORD, COMPLEX) or (type(exponent) is int and x.dtype != BOOL)
    ):
        return np.square
    if exponent == -1 and type(exponent) is int and x.dtype == COMPLEX:
        return np.reciprocal
    return np.sqrt if exponent == 0.5 and x.dtype in (WORD, COMPLEX) else None


@functools.lru_cache(1024)
def resolve(ufunc: np.ufunc, given: tuple[DType | type, ...], dtype: DType | None) -> Ufunc:
    """NumPy's choice of a loop, with pairs for float64. A Python number is given as its class."""
    results = (None,) * ufunc.nout
    if dtype is not None and dtype == PAIR:
        given = tuple(PAIR if np.can_cast(np.dtype(x), PAIR) or x is float else x for x in given)
    try:
        signature = (None,) * ufunc.nin + (dtype,) * ufunc.nout
        types = ufunc.resolve_dtypes((*given, *results), signature=signature)
    except TypeError:
        raise NoKernel from None
    loop = tuple(map(on_device, types))
    require(has_kernel(ufunc, loop))
    require_kernels(*(x for x in given if isinstance(x, np.dtype)))
    return Ufunc(ufunc, loop)


class Call(NamedTuple):
    op: Ufunc
    operands: list[Array]


def prepare(ufunc: np.ufunc, given: Sequence[object], dtype: DType | None, queue: Queue) -> Call:
    found = [x if type(x) in WEAK else as_array(queue, x) for x in given]
    types: list[DType | type] = [x.dtype if isinstance(x, Array) else type(x) for x in found]
    op = resolve(ufunc, tuple(types), dtype)
    try:
        return Call(op, [as_array(queue, x, t) for x, t in zip(found, op.types, strict=False)])
    except OverflowError:  # NumPy compares an int32 with any Python int
        require(ufunc in COMPARISONS and op.types[0] == INT)
        return prepare(
            ufunc, [as_type(x, LONG) if isinstance(x, Array) else x for x in found], dtype, queue
        )


@functools.lru_cache(4096)
def plain_step(ufunc: np.ufunc, *given: Kind) -> tuple[Step, View, Ufunc]:
    op = resolve(ufunc, tuple([x[0] if isinstance(x, tuple) else x for x in given]), None)
    views = tuple([x[1] if isinstance(x, tuple) else SCALAR for x in given])
    return *pointwise_step(op, op.types[-1], views), op


def call_plainly(ufunc: np.ufunc, queue: Queue, given: Sequence[Array | float]) -> Array:
    """The usual call, made short: one result, no options, and only arrays and Python's numbers."""
    kinds: list[Kind] = [(x.dtype, x.layout) if isinstance(x, Array) else type(x) for x in given]
    step, view, op = plain_step(ufunc, *kinds)
    nodes = [
        x.cell.node if isinstance(x, Array) else number(queue, x, dtype).node
        for x, dtype in zip(given, op.types, strict=False)
    ]
    return array_or_scalar(queue.record(step, nodes), view)


def require_target(target: Array, result: DType, operands: list[Array], casting: Casting) -> None:
    require(target.writeable and np.can_cast(result, target.dtype, casting))
    require_resident(target.dtype)
    require(broadcast_shape([x.layout for x in (target, *operands)]) == target.shape)


def call(
    ufunc: np.ufunc,
    *given: object,
    out: tuple[object, ...] = (),
    where: object = True,
    casting: Casting = "same_kind",
    order: str = "K",
    dtype: DTypeLike | None = None,
    subok: bool = True,
) -> Array | tuple[Array, ...]:
    queue = queue_of([*given, *out, where])
    require(casting in ("same_kind", "unsafe") and order in ("K", "C", "F"))
    op, operands = prepare(ufunc, given, requested(dtype), queue)
    types = op.types[ufunc.nin :]
    targets = [x for x in out if isinstance(x, Array)]
    require(len(targets) == len(out) and not (queue.is_host and ufunc.nout > 1))
    for target, result in zip(targets, types, strict=False):
        require_target(target, result, operands, casting)
    if where is not True:
        # Nobody is to hear of errors in the elements that are left out.
        harmless = 0 if ufunc is np.arctanh else 1
        operands = [select(where, x, as_array(queue, harmless, x.dtype)) for x in operands]
    elif len(targets) == ufunc.nout == 1 and targets[0].dtype == types[0]:
        write(op, operands, targets[0])
        note_written(targets[0])
        return targets[0]

    ndim = max(x.ndim for x in operands)
    axes = None if order == "K" else tuple(range(ndim))[:: 1 if order == "C" else -1]
    parts = [op] if ufunc.nout == 1 else [Part(TwoResults(op), i) for i in range(ufunc.nout)]
    results = [snapshot(apply(x, t, operands, axes)) for x, t in zip(parts, types, strict=True)]
    for target, result_array in zip(targets, results, strict=False):
        assign(target, result_array, where)
    results = targets or results
    return results[0] if ufunc.nout == 1 else tuple(results)
