"""Products of matrices."""

from ...device.array import Array
from ..limits import check_factor, checked_size
from .elementwise import add, scaled
from .rows import row


@row("mm bmm")
def matrix_product(a: Array, b: Array) -> Array:
    """No term of factors that pass can vanish, and a tiny term matters only to a tiny sum."""
    check_factor(a)
    check_factor(b)
    return checked_size(a @ b)


@row("addmm")
def add_matrix_product(
    bias: Array, a: Array, b: Array, *, beta: float = 1, alpha: float = 1
) -> Array:
    """With a `beta` of zero, NaN in the bias is ignored."""
    return add(scaled(bias, beta) if beta else 0.0, matrix_product(a, b), alpha)
