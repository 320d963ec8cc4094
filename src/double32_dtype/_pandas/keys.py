"""Pairs as pandas' keys: in indexes, merges and tables, whatever type they meet there.

Its compiled code knows only the builtin floats, and takes the NumPy dtype for one by its kind. So
we lend it the extension type, or objects.
"""

from collections.abc import Callable, Collection, Hashable
from typing import TYPE_CHECKING, Concatenate

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray
from pandas.api.extensions import ExtensionDtype
from pandas.api.types import is_integer_dtype

from .._core import double32
from .._patches import P, R, has_pairs, on_import, patch
from .column import Column, Double32Array, Double32Dtype, is_in_range
from .plain import is_plain

if TYPE_CHECKING:
    from pandas.core.reshape.merge import _MergeOperation


def as_extension(values: Column) -> Column:
    return Double32Array(values) if is_plain(values) and values.ndim == 1 else values


def as_objects(values: Column | pd.Index) -> NDArray[np.object_]:
    """Floats, but for the pairs that no float equals.

    A scalar equals each float that rounds to it, whose hash differs. A table would find it by luck.
    """
    pairs = np.asarray(values)
    floats = pairs.astype(float)
    objects, is_finer = floats.astype(object), (floats != pairs) & ~np.isnan(floats)
    objects[is_finer] = np.fromiter(pairs[is_finer], object)
    return objects


@on_import("pandas", "A label in an index")
def add_engine() -> None:
    from pandas._libs.index import ObjectEngine

    class Double32Engine(ObjectEngine):  # type: ignore[misc]
        """Rounds a label to a pair, as an index of float32 rounds it to that."""

        def get_loc(self, key: Hashable) -> object:
            if not isinstance(key, float | int | double32):
                return super().get_loc(key)
            if not is_in_range(key):
                raise KeyError(key)
            return super().get_loc(double32(key) if key == key else np.nan)

    pd.Index._engine_types[Double32Dtype()] = Double32Engine


@patch("pandas", "Index._ensure_array")
def index_values(
    original: Callable[..., Column],
    cls: type,
    data: Column,
    dtype: DTypeLike | ExtensionDtype | None,
    copy: bool,
) -> Column:
    return as_extension(original(cls, data, dtype, copy))


@patch("pandas", "Index.astype")
def index_astype(
    original: Callable[..., pd.Index],
    index: pd.Index,
    dtype: DTypeLike | ExtensionDtype | None,
    copy: bool = True,
) -> pd.Index:
    """Beside float64, pandas compares labels as objects."""
    if has_pairs(index) and pd.api.types.is_object_dtype(dtype):
        return pd.Index(as_objects(index), dtype, name=index.name)
    return original(index, dtype, copy)


@patch("pandas", "core.algorithms._ensure_data")
def table_keys(original: Callable[..., Column], values: Column) -> Column:
    """Behind unique, factorize and their kin."""
    return as_objects(values)


@patch("pandas", "core.algorithms.isin")
def isin(original: Callable[..., Column], comps: Column, values: Collection[Hashable]) -> Column:
    if has_pairs(comps) and np.ndim(comps) == 1:
        return Double32Array(comps).isin(values)
    return original(comps, as_objects(values) if has_pairs(values) else values)


def merges_on_pairs(operation: "_MergeOperation") -> bool:
    return any(map(has_pairs, [*operation.left_join_keys, *operation.right_join_keys]))


@patch("pandas", "core.reshape.merge._MergeOperation._maybe_coerce_merge_keys", merges_on_pairs)
def coerce_keys(original: Callable[..., None], operation: "_MergeOperation") -> None:
    """pandas would cast the pairs to a nullable integer type, and raise at the first fraction."""
    both = operation.left_join_keys, operation.right_join_keys
    for keys, others in (both, both[::-1]):
        for place, (key, other) in enumerate(zip(keys, others, strict=True)):
            if has_pairs(other) and is_integer_dtype(key):
                keys[place] = Double32Array(key)
    original(operation)


@patch("pandas", "core.reshape.merge._factorize_keys")
def factorize_keys(
    original: Callable[Concatenate[Column, Column, P], R],
    left: Column,
    right: Column,
    *args: P.args,
    **kwargs: P.kwargs,
) -> R:
    from pandas.core.dtypes.cast import find_common_type

    left, right = as_extension(left), as_extension(right)
    common = find_common_type([left.dtype, right.dtype])
    left, right = (pd.Index(keys).astype(common)._values for keys in (left, right))
    return original(left, right, *args, **kwargs)


@patch("pandas", "core.reshape.tile._format_labels")
def bin_labels(
    original: Callable[Concatenate[pd.Index, P], R],
    bins: pd.Index,
    *args: P.args,
    **kwargs: P.kwargs,
) -> R:
    """The ends of an interval must have a builtin type. These are rounded for display anyway."""
    return original(bins.astype(float), *args, **kwargs)
