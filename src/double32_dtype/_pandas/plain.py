"""Columns of the NumPy dtype, where pandas would hand them to its loops for the builtin floats."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pandas._libs import parsers
from pandas.core.dtypes import missing
from pandas.core.groupby.ops import WrappedCythonOp
from pandas.core.reshape.reshape import _Unstacker

from .._core import double32
from .._mending import wraps
from .column import Column, Double32Array

parsers.na_values[np.dtype(double32)] = np.nan  # read_csv would raise at an empty field


def is_plain(values: Column) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.type is double32


@wraps(WrappedCythonOp.cython_operation)
def by_group(
    original: Callable[..., Column],
    operation: WrappedCythonOp,
    *,
    values: Column,
    axis: int,
    **options: object,
) -> Column:
    if not is_plain(values):
        return original(operation, values=values, axis=axis, **options)
    results = [
        np.asarray(original(operation, values=Double32Array(column), axis=0, **options))
        for column in np.atleast_2d(values)
    ]
    return results[0] if values.ndim == 1 else np.stack(results)


@wraps(missing._array_equivalent_float)
def are_equal(original: Callable[..., bool], left: Column, right: Column) -> bool:
    return np.array_equal(left, right, equal_nan=True) if is_plain(left) else original(left, right)


@wraps(_Unstacker.get_new_values)
def unstacked(
    original: Callable[..., NDArray[np.intp]],
    unstacker: _Unstacker,
    values: Column,
    fill_value: float | None = None,
) -> object:
    if not is_plain(values):
        return original(unstacker, values, fill_value)
    places = original(unstacker, np.arange(values.size).reshape(values.shape), -1)
    return np.append(values, double32(fill_value))[places]
