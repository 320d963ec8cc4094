"""The fast policy: cheaper kernels behind the same guards. It is used only where you call it.

`add` and `subtract` have an error relative to |x| + |y|, so a sum that cancels can lose all its
digits. `multiply` is within 5u^2 in place of 4u^2.
"""

from ._core import fast_add as add
from ._core import fast_multiply as multiply
from ._core import fast_subtract as subtract

__all__ = ["add", "multiply", "subtract"]
