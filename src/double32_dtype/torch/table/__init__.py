"""ATen's operations as array code. A row takes the operation's arguments, with arrays for tensors.

It never writes to an operand, and its results are cast to the types that PyTorch traced.
"""

from . import copies, elementwise, indexing, products, reductions, sorting, views  # noqa: F401 (add rows)
from .complex_rows import as_traced
from .rows import COMPLEX_TABLE, TABLE, Kind, Row

__all__ = ["COMPLEX_TABLE", "TABLE", "Kind", "Row", "as_traced"]
