"""NumPy's functions on traced arrays."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .._operations import OPERATIONS
from . import _layout, _products, _sums, _ufuncs
from ._array import Array, as_array, check_type, device_of, result, type_of
from ._graph import (
    BOOL,
    PAIR,
    Loop,
    LoopResult,
    Node,
    Parameter,
    Roll,
    Scalar,
    behind_views,
    broadcast,
    in_order,
    reshaped,
    transposed,
)
from ._numbers import Number, as_function
from ._protocol import HANDLERS, Traced
from ._terms import Terms
from ._ufuncs import cannot


def handles(*keys: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def register(handler: Callable[..., Any]) -> Callable[..., Any]:
        HANDLERS.update(dict.fromkeys(keys, handler))
        return handler

    return register


def order_of(arrays: Sequence[Array]) -> list[int]:
    return _layout.axis_order(*(x.layout for x in arrays))


@handles("__call__")
def call_ufunc(ufunc: np.ufunc, *operands: Any, dtype: Any = None) -> Any:
    row = OPERATIONS.get(ufunc)
    if dtype is not None and not (
        row and set(row.inputs + row.outputs) == {"P"} and np.dtype(dtype) == PAIR
    ):
        raise cannot(f"{ufunc.__name__} with this dtype=", "cast the operands, with .astype")
    given = [type_of(x) if dtype is None else np.dtype(dtype) for x in operands]
    types = _ufuncs.operand_types(ufunc, given)
    arrays = [as_array(x, needed) for x, needed in zip(operands, types, strict=True)]
    nodes = _ufuncs.apply(ufunc, [x.node for x in arrays])
    results = tuple(result(node, order_of(arrays), operands) for node in nodes)
    return results if ufunc.nout > 1 else results[0]


@handles(np.where)
def where(condition: Any, *choices: Any) -> Array:
    if len(choices) != 2:
        raise cannot("np.where with one argument", "give it the two values to choose between")
    dtype = np.result_type(
        *(kind() if kind in (int, float) else kind for kind in map(type_of, choices))
    )
    arrays = [as_array(condition, BOOL), *(as_array(x, check_type(dtype)) for x in choices)]
    return result(
        _ufuncs.select(*(x.node for x in arrays)), order_of(arrays), [condition, *choices]
    )


@handles(np.clip)
def clip(x: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    least, most = min if a_min is None else a_min, max if a_max is None else a_max
    x = x if least is None else np.maximum(x, least)
    return x if most is None else np.minimum(x, most)


@handles(np.astype)
def astype(x: Array, dtype: Any, *, copy: bool = True) -> Array:
    if x.dtype == dtype and not copy:
        return x
    return result(_ufuncs.cast(x.node, check_type(np.dtype(dtype))), order_of([x]), [x])


def filled_like(x: Array, fill_value: Any, dtype: Any = None) -> Array:
    value = as_array(fill_value, x.dtype if dtype is None else np.dtype(dtype))
    return result(broadcast(value.node, x.shape), order_of([x]), [x, fill_value])


HANDLERS[np.full_like] = filled_like
HANDLERS[np.zeros_like] = functools.partial(filled_like, fill_value=0)
HANDLERS[np.ones_like] = functools.partial(filled_like, fill_value=1)
HANDLERS[np.shape] = operator.attrgetter("shape")
HANDLERS[np.ndim] = operator.attrgetter("ndim")
HANDLERS[np.ravel] = lambda x: reshape(x.copy(), -1)
HANDLERS[np.copy] = lambda x: astype(x, x.dtype)


@handles(np.reshape)
def reshape(x: Array, shape: Any, order: str = "C") -> Array:
    if order != "C":
        raise cannot(f"reshape with order={order!r}", "transpose, reshape and transpose back")
    shape = np.empty(x.shape, []).reshape(shape).shape  # its elements take no memory
    return Array(reshaped(x.node, shape), _layout.strides_after_reshape(*x.layout, shape), x.device)


@handles(np.transpose)
def transpose(x: Array, axes: Any = None) -> Array:
    strides = _layout.stand_in(*x.layout).transpose(axes).strides
    order = range(x.ndim)[::-1] if axes is None else normalize_axis_tuple(axes, x.ndim)
    return Array(transposed(x.node, order), strides, x.device)


@handles(np.swapaxes)
def swapaxes(x: Array, axis1: int, axis2: int) -> Any:
    order = list(range(x.ndim))
    a, b = (normalize_axis_index(axis, x.ndim) for axis in (axis1, axis2))
    order[a], order[b] = b, a
    return transpose(x, order)


@handles(np.broadcast_to)
def broadcast_to(x: Array, shape: Any) -> Array:
    view = np.broadcast_to(_layout.stand_in(*x.layout), shape)
    return Array(broadcast(x.node, view.shape), view.strides, x.device)


@handles(np.roll)
def roll(x: Array, shift: Any, axis: Any = None) -> Any:
    if axis is None:
        return roll(np.ravel(x), shift, 0).reshape(x.shape)
    node = x.node
    for step, along in np.broadcast(
        np.array(shift, object), normalize_axis_tuple(axis, x.ndim, allow_duplicate=True)
    ):
        node = Roll(x.shape, x.dtype, (node,), int(along), operator.index(step))
    return Array(node, _layout.dense_strides(x.shape, order_of([x])), x.device)


def total(x: Array, terms: Terms, reduced: list[int], order: list[int]) -> Node:
    """NumPy's order: a tree where the terms are innermost in memory, and otherwise one by one."""
    long_axes = [axis for axis in order if x.shape[axis] > 1]
    lengths = [n for n, _ in _layout.runs(*([part[a] for a in reduced] for part in x.layout))]
    if terms.length <= 1 or long_axes[-1] not in reduced:
        return _sums.sum_in_turn(terms)
    innermost = [axis for axis in long_axes if axis in reduced]
    chunks = _layout.chunks_of_sum(lengths, x.dtype)
    if (
        long_axes[-len(innermost) :] != innermost
        or len(chunks) > 2
        or (len(lengths) > 1 and terms.series > 1)
    ):
        raise cannot(
            "a sum over these axes, which NumPy would cut into irregular chunks,",
            "sum one axis at a time, or .copy() the array first",
        )
    return _sums.sum_in_chunks(terms, chunks)


@handles("reduce")
def reduce(
    ufunc: np.ufunc,
    x: Array,
    axis: Any = 0,
    dtype: Any = None,
    out: None = None,
    keepdims: bool = False,
) -> Array:
    if ufunc not in (np.add, np.maximum, np.minimum, np.fmax, np.fmin):
        raise cannot(f"{ufunc.__name__}.reduce", "only sums and extremes can")
    if np.dtype(x.dtype if dtype is None else dtype) != PAIR:
        raise cannot(
            f"a reduction in {dtype or x.dtype}", "use dtype=double32 or .astype(double32)"
        )
    axes = range(x.ndim) if axis is None else normalize_axis_tuple(axis, x.ndim)
    order = order_of([x])
    reduced, kept = [a for a in order if a in axes], [a for a in range(x.ndim) if a not in axes]
    node = transposed(_ufuncs.cast(x.node, PAIR), kept + reduced)
    terms = Terms(node, len(kept), math.prod(x.shape[a] for a in reduced))
    if ufunc is np.add:
        node = total(x, terms, reduced, order)
    elif terms.length:
        node = _sums.extreme(ufunc, terms)
    else:
        raise ValueError(
            f"zero-size array to reduction operation {ufunc.__name__} which has no identity"
        )
    shape = tuple(1 if a in axes else n for a, n in enumerate(x.shape) if keepdims or a in kept)
    return result(
        reshaped(node, shape),
        order if keepdims else [kept.index(a) for a in order if a in kept],
        [x],
    )


@handles(np.sum)
def sum_(
    x: Array, axis: Any = None, dtype: Any = None, out: None = None, keepdims: bool = False
) -> Any:
    return reduce(np.add, x, axis, dtype, out, keepdims)


@handles(np.mean)
def mean(
    x: Array, axis: Any = None, dtype: Any = None, out: None = None, keepdims: bool = False
) -> Any:
    axes = range(x.ndim) if axis is None else normalize_axis_tuple(axis, x.ndim)
    return sum_(x, axis, dtype, out, keepdims) / math.prod(x.shape[a] for a in axes)


def extreme(
    ufunc: np.ufunc, x: Array, axis: Any = None, out: None = None, keepdims: bool = False
) -> Any:
    return reduce(ufunc, x, axis, None, out, keepdims)


handles(np.max, np.amax)(functools.partial(extreme, np.maximum))
handles(np.min, np.amin)(functools.partial(extreme, np.minimum))


@handles(np.matmul)
def matmul(x: Any, y: Any) -> Array:
    if np.result_type(type_of(x), type_of(y)) != PAIR:
        raise cannot(
            "a product outside double32", "make an operand double32, with .astype(double32)"
        )
    a, b = as_array(x, PAIR), as_array(y, PAIR)
    if not (a.ndim and b.ndim) or a.shape[-1] != b.shape[-min(b.ndim, 2)]:
        raise ValueError(f"matmul: shapes {a.shape} and {b.shape} do not fit")
    node = _products.matmul(
        (a if a.ndim > 1 else a[None]).node, (b if b.ndim > 1 else b[:, None]).node
    )
    shape = node.shape[:-2] + node.shape[-2:-1] * (a.ndim > 1) + node.shape[-1:] * (b.ndim > 1)
    return result(reshaped(node, shape), None, [x, y])


@handles(np.vecdot)
def vecdot(x: Any, y: Any) -> Any:
    return matmul(x[..., None, :], y[..., None])[..., 0, 0]


@handles(np.dot)
def dot(x: Any, y: Any) -> Any:
    if 0 in (np.ndim(x), np.ndim(y)):
        raise cannot("np.dot with a scalar", "write x * y")
    if x.ndim > 1 and y.ndim > 2:
        return matmul(x[(..., *[None] * (y.ndim - 1), slice(None))], y)[..., 0, :]
    return matmul(x, y)


def repeat(n: int, step: Callable[..., Sequence[Any]], state: Sequence[Any]) -> tuple[Any, ...]:
    """Return the state, a tuple of arrays, after `state = step(*state)` n times.

    On a device, an elementwise step becomes one loop in one kernel. The step must keep each shape
    and dtype, and always sees C-contiguous arrays.
    """
    if not isinstance(state, tuple | list):
        raise TypeError("the state of device.repeat must be a tuple, such as (x,)")
    if not any(isinstance(x, Traced) for x in (n, *state)):
        for turn in range(n):
            state = step(
                *(np.asarray(x, order="C") if isinstance(x, np.ndarray) else x for x in state)
            )
            if any(isinstance(x, Traced) for x in state):  # the step closes over a traced array
                return repeat(n - turn - 1, step, state)
        return tuple(state)

    first = [as_array(x).node for x in state]
    before = tuple(Parameter(x.shape, x.dtype, ()) for x in first)
    after = tuple(as_array(x).node for x in step(*map(Array, before)))
    if [(x.shape, x.dtype) for x in after] != [(x.shape, x.dtype) for x in before]:
        raise cannot(
            "a step that changes a shape or dtype of its state",
            "start from arrays like its results",
        )
    outside = reads_from_outside(before, after)
    count = as_function(n if isinstance(n, Number) else operator.index(n))
    loop = Loop((), PAIR, (*first, *outside), count, not isinstance(n, Number), before, after)
    nodes: list[Node] = [LoopResult(x.shape, x.dtype, (loop,), i) for i, x in enumerate(first)]
    is_known = not any(
        isinstance(x, Parameter) or (isinstance(x, Scalar) and not x.is_constant)
        for x in in_order(nodes)
    )
    device = device_of([n, *state]) if is_known else None
    return tuple(
        Array(node, None, device) for node in (device._evaluate(nodes) if device else nodes)
    )


def reads_from_outside(state: Sequence[Node], results: Sequence[Node]) -> list[Node]:
    """The arrays that a step reads but that no turn changes. Views of them stay in the step."""
    changing = set(state)
    for node in in_order(results):
        if changing.intersection(node.operands):
            changing.add(node)
    read = [*results, *(x for node in in_order(results) if node in changing for x in node.operands)]
    found = dict.fromkeys(behind_views(node) for node in read if node not in changing)
    return [node for node in found if not isinstance(node, Scalar)]
