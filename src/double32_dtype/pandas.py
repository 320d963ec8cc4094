"""A pandas extension type. Once this is imported, `dtype="double32"` makes columns of it.

They keep both words wherever pandas moves values about. NaN is their missing value.
"""

import importlib
from collections.abc import Callable, Hashable, Sequence
from typing import Concatenate

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from ._core import double32
from ._pandas import csv  # noqa: F401 (it patches read_csv and to_csv)
from ._pandas.column import Double32Array, Double32Dtype
from ._patches import Function, P, R, has_pairs, on_import, patch

__all__ = ["Double32Array", "Double32Dtype"]

pd.api.extensions.register_extension_dtype(Double32Dtype)


@on_import("pyarrow", "Parquet")
def _register_arrow_type() -> None:
    importlib.import_module("._pandas.arrow", __package__)


def _categoricals_of_pairs(df: object) -> list[Hashable]:
    dtypes = df.dtypes.items() if isinstance(df, pd.DataFrame) else ()
    return [k for k, v in dtypes if isinstance(v, pd.CategoricalDtype) and has_pairs(v.categories)]


@patch("pandas", "io.parquet.to_parquet", when=_categoricals_of_pairs)
@patch("pandas", "io.feather_format.to_feather", when=_categoricals_of_pairs)
def _write_decoded(
    original: Callable[Concatenate[pd.DataFrame, P], R],
    df: pd.DataFrame,
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> R:
    """Arrow cannot store a dictionary of an extension type, and would leave a broken file."""
    decoded = df.astype(dict.fromkeys(_categoricals_of_pairs(df), Double32Dtype()))
    return original(decoded, *args, **kwargs)


def _is_extension_dtype(x: object) -> bool:
    return isinstance(x, Double32Dtype)


@patch("pandas", "core.internals.construction.convert_object_array", when=_is_extension_dtype)
def _convert_rows(
    original: Function, content: Sequence[NDArray[np.object_]], /, *args: object, **kwargs: object
) -> list[Double32Array]:
    """For a DataFrame made of rows, pandas would make float64 of each column first."""
    return [Double32Array(column) for column in content]


@patch("pandas", "core.computation.common.result_type_many", when=_is_extension_dtype)
def _result_type(original: Callable[..., R], *types: DTypeLike | Double32Dtype) -> R:
    """DataFrame.eval would refuse arithmetic with a float, since no type can store both."""
    return original(*(double32 if _is_extension_dtype(t) else t for t in types))


@on_import("dask.dataframe", "dask.dataframe")
def _register_dask_samples() -> None:
    """Dask plans on a sample of each type."""
    extensions = importlib.import_module("dask.dataframe.extensions")
    extensions.make_array_nonempty.register(Double32Dtype, lambda _: Double32Array([1, np.nan]))
    extensions.make_scalar.register(double32, lambda _: double32(1))
