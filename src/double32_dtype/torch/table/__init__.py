"""ATen's operations as array code. A row takes the operation's arguments, with arrays for tensors.

It never writes to an operand, and its results are cast to the types that PyTorch traced.
"""

from . import copies, elementwise, indexing, products, reductions, views  # noqa: F401 (add rows)
from .rows import TABLE, Kind, Row

__all__ = ["TABLE", "Kind", "Row"]
