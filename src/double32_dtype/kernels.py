"""The bare kernels as ufuncs, for study and for checking a port.

They have no guards and raise no warnings: infinities, signed zeros and the ends of the range are
the caller's business. docs/accuracy.md gives the range and the bound of each.
"""

from ._core import (
    add_dd,
    add_dd_fast,
    div_dd,
    div_dd_nearest,
    div_dd_refined,
    fast_two_sum,
    fma_dd,
    inv_dd,
    mul_dd,
    mul_dd_fast,
    scale2,
    split,
    sqrt_dd,
    sqrt_dd_nearest,
    sub_dd,
    sub_dd_fast,
    two_diff,
    two_prod,
    two_prod_dekker,
    two_sum,
)

__all__ = [
    "add_dd",
    "add_dd_fast",
    "div_dd",
    "div_dd_nearest",
    "div_dd_refined",
    "fast_two_sum",
    "fma_dd",
    "inv_dd",
    "mul_dd",
    "mul_dd_fast",
    "scale2",
    "split",
    "sqrt_dd",
    "sqrt_dd_nearest",
    "sub_dd",
    "sub_dd_fast",
    "two_diff",
    "two_prod",
    "two_prod_dekker",
    "two_sum",
]
