"""Columns of the NumPy dtype, where pandas would hand them to its loops for the builtin floats."""

from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from .._core import double32
from .._patches import Function, on_import, patch
from .column import Column, Double32Array, Ints

if TYPE_CHECKING:
    from pandas.core.groupby.ops import WrappedCythonOp
    from pandas.core.reshape.reshape import _Unstacker


@on_import("pandas", "An empty field in read_csv")
def add_missing_value() -> None:
    import_module("pandas._libs.parsers").na_values[np.dtype(double32)] = np.nan


def is_plain(values: Column) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.type is double32


@patch("pandas", "core.groupby.ops.WrappedCythonOp.cython_operation", when=is_plain)
def by_group(
    original: Function,
    operation: "WrappedCythonOp",
    *,
    values: Column,
    axis: int,
    **options: str | int | Ints,
) -> Column:
    results = [
        np.asarray(original(operation, values=Double32Array(column), axis=0, **options))
        for column in np.atleast_2d(values)
    ]
    return results[0] if values.ndim == 1 else np.stack(results)


@patch("pandas", "core.dtypes.missing._array_equivalent_float", when=is_plain)
def are_equal(original: Function, left: Column, right: Column) -> bool:
    return np.array_equal(left, right, equal_nan=True)


@patch("pandas", "core.reshape.reshape._Unstacker.get_new_values", when=is_plain)
def unstacked(
    original: Function,
    unstacker: "_Unstacker",
    values: Column,
    fill_value: float | None = None,
) -> Column:
    places = original(unstacker, np.arange(values.size).reshape(values.shape), -1)
    return np.append(values, double32(fill_value))[places]
