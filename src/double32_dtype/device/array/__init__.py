"""The array on a device: its views, its operators, and NumPy's protocols."""

from .array import Array, Scalar

__all__ = ["Array", "Scalar"]
