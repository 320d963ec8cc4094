"""Calls of ufuncs on real operands: NumPy's choice of a loop, and its options."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike

from .._recorder import bind, recall, recall_with_number
from ..kernel.launch import LONG, PAIR, TYPES, WORD, DType
from ..ops.comparison import Float64Comparison
from ..ops.ufuncs import STEEP, TwoResults, Ufunc, has_kernel, is_ours
from ..ops.view import Shape
from ..runtime.queue import Queue
from . import elementwise, layout
from .foresight import of_op
from .joining import as_array
from .operands import (
    WEAK,
    NoKernel,
    Operand,
    can_cast,
    is_out_of_range,
    queue_of,
    require,
    require_kernels,
    require_resident,
    with_scale,
)
from .strided import FLOAT64, Strided, held_as, snapshot

COMPARISONS = {np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal}
Result = TypeVar("Result", covariant=True)


class Recall(Protocol):
    def __call__(
        self, function: Callable[..., Result], /, *args: object, **kwargs: object
    ) -> Result: ...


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


@bind
@functools.lru_cache(1024, typed=True)
def number_beside(queue: Queue, held: DType, value: float, _is_minus_zero: bool) -> Strided | None:
    """The constant that a number stands for beside an array of that type, if there is one.

    It is kept from turn to turn of a loop. The last argument only tells -0.0 from 0.0 in the cache.
    """
    if held not in TYPES or held == WORD or is_out_of_range(value):
        return None
    if isinstance(value, np.generic):
        dtype: DType = value.dtype
    else:
        dtype = FLOAT64 if held == PAIR else np.result_type(held, value)
    try:
        return elementwise.constant(queue, value, dtype)
    except OverflowError:
        return None


def recall_for(ufunc: np.ufunc) -> Recall:
    """One recipe serves every value of a number, unless the value may decide the steps."""
    return recall if ufunc.__name__ in STEEP else recall_with_number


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


class Options:
    """The keywords of a ufunc's call, which mean the same for any operands."""

    def __init__(
        self,
        inputs: Sequence[Operand],
        out: tuple[object, ...] = (),
        where: Operand = True,
        casting: "np._CastingKind" = "same_kind",
        order: str = "K",
        dtype: DTypeLike | None = None,
        subok: bool = True,
    ) -> None:
        self.queue = queue_of(inputs, out, where)
        self.targets = [x for x in out if isinstance(x, Strided)]
        require(len(self.targets) == len(out))
        require(casting in ("same_kind", "unsafe") and order in ("K", "C", "F"))
        self.mask = None if where is True else as_array(self.queue, where)
        self.casting, self.order = casting, order
        self.dtype = None if dtype is None else np.dtype(dtype)

    def check_targets(self, dtypes: Sequence[DType], operands: Sequence[Strided]) -> None:
        for target, dtype in zip(self.targets, dtypes, strict=False):
            require(target.writeable and can_cast(dtype, target.dtype, self.casting))
            require_resident(target.dtype)
            require(layout.broadcast_shape([x.shape for x in (target, *operands)]) == target.shape)

    def axes_for(self, operands: Sequence[Strided]) -> Shape:
        """Those of the result, from the outermost in."""
        if self.order == "K":
            return layout.ufunc_order(*[x.frame for x in operands])
        return tuple(range(max(x.ndim for x in operands)))[:: 1 if self.order == "C" else -1]

    def masked(self, operands: list[Strided], harmless: float) -> list[Strided]:
        if self.mask is None:
            return operands
        return [elementwise.masked(self.mask, x, harmless) for x in operands]

    def for_foresight(self, operands: list[Strided]) -> list[Strided]:
        """The operands with zeros where the mask is false, so that only the rest is measured."""
        if (mask := self.mask) is None:
            return operands
        return [
            x if x.is_near_one or x.size == 1 else elementwise.masked(mask, x, 0) for x in operands
        ]

    def deliver(self, *results: Strided) -> Strided:
        """Writes the results to `out`, if there is one. Two results are returned as a tuple."""
        for target, result in zip(self.targets, results, strict=False):
            elementwise.assign(target, result, self.mask)
        first, *others = self.targets or map(snapshot, results)
        return cast(Strided, (first, *others)) if others else first


options_of: Callable[..., Options] = Options


def call(ufunc: np.ufunc, *inputs: Operand, **keywords: object) -> Strided:
    options = options_of(inputs, **keywords)
    (op, dtypes), operands = prepare(ufunc, inputs, options.dtype, options.queue)
    options.check_targets(dtypes, operands)
    estimate = None
    if options.mask is not None:
        # The harmless values would mislead a measurement, so the step itself must not make one.
        estimate = of_op(op, options.for_foresight(operands), options.mask.size).unless_ordinary()
        operands = options.masked(operands, 0 if ufunc is np.arctanh else 1)
        operands = [with_scale(x, None) for x in operands]
    elif len(options.targets) == ufunc.nout == 1 and options.targets[0].held == op.types[-1]:
        elementwise.write(op, operands, options.targets[0])
        return options.targets[0]

    axes = options.axes_for(operands)
    if ufunc.nout == 1:
        results = [elementwise.apply(op, dtypes[0], operands, axes)]
    else:
        results = elementwise.apply_several(TwoResults(op), dtypes, operands, axes)
    if options.mask is not None:
        results = [with_scale(x, estimate) if x.held is PAIR else x for x in results]
    return options.deliver(*results)
