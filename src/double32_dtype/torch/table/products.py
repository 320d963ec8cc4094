"""Products of matrices."""

import numpy as np

from ...device.array import Array
from ...device.functions.primitives import select
from ..limits import heeds_underflow
from .elementwise import add, multiply, scaled
from .rows import row


def least_nonzero(x: Array, axis: int) -> Array:
    """Of the magnitudes, with infinity for none."""
    return select(abs(x) > 0, abs(x), np.inf).min(axis)


@row("mm bmm")
def matrix_product(a: Array, b: Array) -> Array:
    if heeds_underflow.get() and a.size and b.size:
        # Each element of a column of `a` meets each of that row of `b`, so no term is less.
        multiply(least_nonzero(a, -2), least_nonzero(b, -1))
    return a @ b


@row("addmm")
def add_matrix_product(
    bias: Array, a: Array, b: Array, *, beta: float = 1, alpha: float = 1
) -> Array:
    """With a `beta` of zero, NaN in the bias is ignored."""
    return add(scaled(bias, beta) if beta else 0.0, matrix_product(a, b), alpha)
