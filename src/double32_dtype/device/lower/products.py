"""matmul and the products like it."""

import functools
import math
from collections.abc import Callable

import numpy as np

from ..kernel.launch import PAIR, WORD
from ..ops.op import Step
from ..ops.products import MOST_SHORT, Dots, Product, ShortProduct, Tiles
from ..ops.sums import ROW
from ..ops.view import Shape, View, dense
from . import elementwise, layout, reductions
from .joining import as_arrays
from .operands import NoKernel, Operand, is_small, require, require_resident, result_type
from .strided import COMPLEX, Strided, each_part, from_parts
from .terms import Term
from .views import indexed, matrix_transposed, reshape, transposed

LEAST_TILED = 8  # rows, and columns
ALL = slice(None)


def factors(*operands: Operand) -> list[Strided]:
    match operands:  # the usual case, in which nothing is to be converted
        case [Strided() as a, Strided() as b] if a.queue is b.queue and a.ndim and b.ndim:
            if a.dtype is b.dtype and a.held is PAIR:
                return [a, b]
    arrays = as_arrays(*operands)
    dtype = result_type(*arrays)
    require_resident(dtype, *(x.dtype for x in arrays))
    # The bits of a float32 product depend on BLAS.
    require(dtype != WORD and all(x.ndim for x in arrays))
    needed = PAIR if dtype == COMPLEX else dtype
    return [x if x.imag_cell else elementwise.as_type(x, needed) for x in arrays]


def conjugate(x: Strided) -> Strided:
    if not x.imag_cell:
        return x
    real, imag = x.parts
    order = layout.ufunc_order(x.frame)
    return from_parts(elementwise.full(x.shape, real, real.dtype, order), -Term.of(imag))


def by_parts(product: Callable[[Strided, Strided], Strided], a: Strided, b: Strided) -> Strided:
    """Computes a real or complex product from one, two or four real ones."""
    if not a.imag_cell and not b.imag_cell:
        return product(a, b)
    if not b.imag_cell:
        return each_part(lambda part: product(part, b), a)
    if not a.imag_cell:
        return each_part(lambda part: product(a, part), b)
    ac, ad, bc, bd = (Term.of(product(x, y)) for x in a.parts for y in b.parts)
    return from_parts(ac - bd, ad + bc)


@functools.lru_cache(1024)
def stack_of(a: Shape, b: Shape) -> Shape:
    try:
        return layout.broadcast_shape([a[:-2], b[:-2]])
    except ValueError:
        raise NoKernel from None


def are_adjacent(view: View) -> bool:
    """Whether the terms of the larger operand lie closer together than its elements do."""
    *others, terms = map(abs, view.strides)
    return view.shape[-1] >= ROW and all(terms <= stride for stride in others if stride)


@functools.lru_cache(1024)
def product_step(a: View, b: View) -> Step:
    """Returns the step that multiplies two stacks of matrices.

    Its views have the stack's axes, and then rows, columns and terms.
    """
    (rows, length), columns = a.shape[-2:], b.shape[-1]
    whole = (*stack_of(a.shape, b.shape), rows, columns, length)
    left = View((*a.shape[:-1], 1, length), (*a.strides[:-1], 0, a.strides[-1]), a.offset)
    right = View((*b.shape[:-2], 1, columns, length), (*b.strides[:-2], 0, *b.strides[:-3:-1]))
    views = left.broadcast(whole), right.shifted(b.offset).broadcast(whole)
    op: Product = Dots(are_adjacent(views[rows < columns]))
    if min(rows, columns) >= LEAST_TILED:
        op = Tiles.for_size(math.prod(whole[:-1]), whole[-1])
    return Step(op, whole[:-1], PAIR, views)


@functools.lru_cache(1024)
def short_product_step(a: View, b: View) -> Step:
    """Returns the same product as a pointwise step, with an operand for each term of each
    factor."""
    step, length = product_step(a, b), a.shape[-1]
    terms = [
        View(step.shape, strides[:-1], offset + i * strides[-1])
        for _, strides, offset in step.views
        for i in range(length)
    ]
    return Step(ShortProduct(length), step.shape, PAIR, tuple(terms))


def of_matrices(a: Strided, b: Strided, shape: Shape) -> Strided:
    """Multiplies stacks of matrices.

    `shape` is the result's, which may omit its rows or columns.
    """
    (rows, length), columns = a.shape[-2:], b.shape[-1]
    require(length == b.shape[-2])
    if not length:
        return elementwise.full(shape, elementwise.constant(a.queue, 0, a.dtype), a.dtype)
    is_on_host = is_small(a, b)
    if a.held != PAIR:
        require(not is_on_host)
        left, right = indexed(a, ..., None, ALL), indexed(matrix_transposed(b), ..., None, ALL, ALL)
        return reshape(reductions.reduce(np.add, Term.of(left) * right, -1, a.dtype), shape)
    if not is_on_host and min(rows, columns) >= LEAST_TILED and b.frame.strides[-1] != 1:
        b = elementwise.copy(b)  # so that adjacent threads read adjacent factors
    if not is_on_host and length <= MOST_SHORT:
        cell = elementwise.record(short_product_step(a.frame, b.frame), [a] * length + [b] * length)
    else:
        cell = elementwise.record(product_step(a.frame, b.frame), [a, b])
    return Strided(cell, dense(shape), a.dtype)


def multiply(
    a: Strided, b: Strided, left_is_vector: bool, right_is_vector: bool, out: object
) -> Strided:
    require(a.ndim > 1 - left_is_vector and b.ndim > 1 - right_is_vector)
    left = indexed(a, ..., None, ALL) if left_is_vector else a
    right = indexed(b, ..., None) if right_is_vector else b
    rows, columns = a.shape[-2:-1] * (not left_is_vector), b.shape[-1:] * (not right_is_vector)
    shape = stack_of(left.shape, right.shape) + rows + columns
    return reductions.into(out, by_parts(lambda x, y: of_matrices(x, y, shape), left, right))


def matmul(x: Operand, y: Operand, *, out: object = None) -> Strided:
    a, b = factors(x, y)
    return multiply(a, b, a.ndim == 1, b.ndim == 1, out)


def moved_last(x: Strided, axis: int) -> Strided:
    require(-x.ndim <= axis < x.ndim)
    return transposed(x, sorted(range(x.ndim), key=lambda other: other == axis % x.ndim))


def vecdot(x: Operand, y: Operand, *, out: object = None, axis: int = -1) -> Strided:
    a, b = (v if axis == -1 else moved_last(v, axis) for v in factors(x, y))
    return multiply(conjugate(a), b, True, True, out)


def matvec(x: Operand, y: Operand, *, out: object = None) -> Strided:
    a, b = factors(x, y)
    return multiply(a, b, False, True, out)


def vecmat(x: Operand, y: Operand, *, out: object = None) -> Strided:
    a, b = factors(x, y)
    return multiply(conjugate(a), b, True, False, out)
