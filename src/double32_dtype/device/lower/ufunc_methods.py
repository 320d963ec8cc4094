"""A ufunc's call and its methods, on real or complex operands."""

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from ..kernel.launch import BOOL
from ..ops.ufuncs import LOGICAL
from ..runtime import interrupts
from . import (
    complex_ufuncs,
    elementwise,
    indexing,
    masks,
    products,
    reductions,
    special,
    stand_ins,
    ufuncs,
    views,
)
from .joining import as_array, as_arrays
from .operands import NoKernel, Operand, OutOfRange, queue_of, require
from .strided import COMPLEX, Strided, from_parts

Method = Callable[..., Strided]

PRODUCTS: dict[np.ufunc, Method] = {
    np.matmul: products.matmul,
    np.vecdot: products.vecdot,
    np.matvec: products.matvec,
    np.vecmat: products.vecmat,
}
OPTIONS = {"out", "where", "casting", "order", "dtype", "subok"}


def call(ufunc: np.ufunc, *inputs: Operand, **options: object) -> Strided:
    """Calls a ufunc. The few ufuncs that have two results return a tuple."""
    return ufuncs.recall_for(ufunc)(lower_call, ufunc, *inputs, **options)


def lower_call(ufunc: np.ufunc, *inputs: Operand, **options: object) -> Strided:
    if ufunc.signature:
        require(
            ufunc in PRODUCTS and options.keys() <= {"out", "axis" if ufunc is np.vecdot else ""}
        )
        return PRODUCTS[ufunc](*inputs, **options)
    if ufunc in special.OF_SCIPY:
        lazy = masks.call(special.call, ufunc, inputs, options)
        return special.call(ufunc, *inputs, **options) if lazy is None else lazy
    require(options.keys() <= OPTIONS)
    if (result := masks.call(call, ufunc, inputs, options)) is not None:
        return result
    if not any(isinstance(x, Strided) and x.imag_cell for x in inputs):
        try:
            return ufuncs.call(ufunc, *inputs, **options)
        except OutOfRange:
            return stand_ins.call(ufunc, inputs, **options)
        except NoKernel:
            pass
    return complex_ufuncs.call(ufunc, *inputs, **options)


def on_each_part(method: Method) -> Method:
    """Extends a method of np.add or np.subtract to complex arrays, by applying it to each part."""

    def run(
        ufunc: np.ufunc,
        array: Operand,
        *args: object,
        dtype: DTypeLike | None = None,
        out: object = None,
        **options: object,
    ) -> Strided:
        x = array if isinstance(array, Strided) else as_array(queue_of(args, out, options), array)
        if ufunc in LOGICAL and x.imag_cell:
            x = elementwise.as_type(x, BOOL)
        if not x.imag_cell and (dtype is None or dtype != COMPLEX):
            return method(ufunc, x, *args, dtype=dtype, out=out, **options)
        require(ufunc in (np.add, np.subtract) and (dtype is None or dtype == COMPLEX))
        starts: list[dict[str, Strided]] = [{}, {}]
        if (initial := options.pop("initial", None)) is not None:
            starts = [{"initial": y} for y in complex_ufuncs.parts_of([as_array(x.queue, initial)])]
        pairs = zip(elementwise.as_type(x, COMPLEX).parts, starts, strict=True)
        sums = [method(ufunc, part, *args, **start, **options) for part, start in pairs]
        return reductions.into(out, from_parts(*sums))

    return run


reduce = on_each_part(reductions.reduce)
accumulate = on_each_part(reductions.accumulate)
reduceat = on_each_part(reductions.reduceat)


def outer(ufunc: np.ufunc, a: Operand, b: Operand, **options: object) -> Strided:
    x, y = as_arrays(a, b)
    return call(ufunc, views.indexed(x, ..., *[None] * y.ndim), y, **options)


def at(ufunc: np.ufunc, x: Operand, key: object, values: Operand = 0) -> None:
    require(isinstance(x, Strided))
    assert isinstance(x, Strided)
    if not x.imag_cell:
        indexing.at(ufunc, x, key, values)
        return
    require(ufunc in (np.add, np.subtract))
    terms = complex_ufuncs.parts_of([as_array(x.queue, values, COMPLEX)])
    with interrupts.Deferred():  # so that both parts are written, or neither
        for part, values_of_part in zip(x.parts, terms, strict=True):
            indexing.at(ufunc, part, key, values_of_part)


METHODS: dict[str, Callable[..., Strided | None]] = {
    "__call__": call,
    "reduce": reduce,
    "accumulate": accumulate,
    "reduceat": reduceat,
    "outer": outer,
    "at": at,
}
