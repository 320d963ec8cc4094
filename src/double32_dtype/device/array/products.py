"""matmul and the ufuncs like it."""

from collections.abc import Callable

import numpy as np

from ..kernel.launch import PAIR, WORD
from ..ops.op import Step
from ..ops.products import Dots, Product, Tiles
from ..ops.sums import ROW
from ..ops.view import Shape, View, dense
from . import elementwise, reductions
from .array import Array
from .complex import COMPLEX, Complex, each_part, from_parts
from .operands import NoKernel, as_array, common_type, queue_of, require, require_resident

LEAST_TILED = 8  # rows, and columns


def factors(*given: object) -> list[Array]:
    queue = queue_of(given)
    arrays = [as_array(queue, x) for x in given]
    dtype = common_type(arrays)
    require_resident(dtype, *(x.dtype for x in arrays))
    require(dtype != WORD and all(x.ndim for x in arrays))  # the bits of float32's are BLAS's
    needed = elementwise.part_type(dtype)
    return [x if x.dtype == COMPLEX else elementwise.as_type(x, needed) for x in arrays]


def by_parts(product: Callable[[Array, Array], Array], a: Array, b: Array) -> Array:
    """A product that is linear in each factor, from one, two or four real ones."""
    if not isinstance(b, Complex):
        return each_part(lambda part: product(part, b), a)
    if not isinstance(a, Complex):
        return each_part(lambda part: product(a, part), b)
    return from_parts(
        product(a.real, b.real) - product(a.imag, b.imag),
        product(a.real, b.imag) + product(a.imag, b.real),
    )


def of_matrices(a: Array, b: Array, shape: Shape) -> Array:
    """`shape` is that of the stack, with the rows and columns that are wanted as axes."""
    (rows, length), columns = a.shape[-2:], b.shape[-1]
    require(length == b.shape[-2])
    whole = (*stack_of(a, b), rows, columns, length)
    if not length:
        return elementwise.full(shape, as_array(a.queue, 0, a.dtype), a.dtype)
    if a.dtype != PAIR:
        require(not a.queue.is_host)
        sums = reductions.reduce(np.add, a[..., None, :] * b.mT[..., None, :, :], -1, a.dtype)
        return sums.reshape(shape)

    is_tiled = min(rows, columns) >= LEAST_TILED
    if is_tiled and b.layout.strides[-1] != 1 and not a.queue.is_host:
        b = elementwise.copy(b)  # so that adjacent threads read adjacent factors
    views = a[..., None, :].layout.broadcast(whole), b.mT[..., None, :, :].layout.broadcast(whole)
    op: Product = Tiles() if is_tiled else Dots(are_adjacent(views[rows < columns]))
    cell = a.queue.record(Step(op, whole[:-1], PAIR, views), [a.cell.node, b.cell.node])
    return Array(cell, dense(shape))


def are_adjacent(view: View) -> bool:
    """Whether the terms of the larger operand lie closer together than its elements do."""
    *others, terms = map(abs, view.strides)
    return view.shape[-1] >= ROW and all(terms <= stride for stride in others if stride)


def stack_of(a: Array, b: Array) -> Shape:
    try:
        return np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    except ValueError:
        raise NoKernel from None


def multiply(
    a: Array, b: Array, left_is_vector: bool, right_is_vector: bool, out: tuple[object, ...]
) -> Array:
    require(a.ndim > 1 - left_is_vector and b.ndim > 1 - right_is_vector)
    left, right = a[..., None, :] if left_is_vector else a, b[..., None] if right_is_vector else b
    rows, columns = (
        () if left_is_vector else a.shape[-2:-1],
        () if right_is_vector else b.shape[-1:],
    )
    shape = stack_of(left, right) + rows + columns
    return reductions.into(out, by_parts(lambda x, y: of_matrices(x, y, shape), left, right))


def matmul(x: object, y: object, *, out: tuple[object, ...] = ()) -> Array:
    a, b = factors(x, y)
    return multiply(a, b, a.ndim == 1, b.ndim == 1, out)


def vecdot(x: object, y: object, *, out: tuple[object, ...] = (), axis: int = -1) -> Array:
    a, b = (v if axis == -1 else v.transpose(moved_last(v.ndim, axis)) for v in factors(x, y))
    return multiply(a.conj(), b, True, True, out)


def moved_last(ndim: int, axis: int) -> list[int]:
    require(-ndim <= axis < ndim)
    return sorted(range(ndim), key=lambda other: other == axis % ndim)


def matvec(x: object, y: object, *, out: tuple[object, ...] = ()) -> Array:
    a, b = factors(x, y)
    return multiply(a, b, False, True, out)


def vecmat(x: object, y: object, *, out: tuple[object, ...] = ()) -> Array:
    a, b = factors(x, y)
    return multiply(a.conj(), b, True, False, out)
