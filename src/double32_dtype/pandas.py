"""A pandas extension type. Once this is imported, `dtype="double32"` makes columns of it.

They keep both words wherever pandas moves values about. NaN is their missing value.
"""

import importlib
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._core import double32
from ._mending import holds_pairs, mend, wraps
from ._pandas.column import Double32Array, Double32Dtype

__all__ = ["Double32Array", "Double32Dtype"]

pd.api.extensions.register_extension_dtype(Double32Dtype)


@mend("pyarrow", "Parquet")
def _register_arrow_type() -> None:
    importlib.import_module("._pandas.arrow", __package__)


@mend("pandas", "A categorical in Parquet or Feather")
def _wrap_arrow_writers() -> None:
    """Arrow cannot store a dictionary of an extension type, and would leave a broken file."""

    def decoded(
        original: Callable[..., object], df: pd.DataFrame, *arguments: object, **options: object
    ) -> object:
        def is_coded(dtype: object) -> bool:
            return isinstance(dtype, pd.CategoricalDtype) and holds_pairs(dtype.categories)

        dtypes = df.dtypes.items() if isinstance(df, pd.DataFrame) else ()
        if columns := [name for name, dtype in dtypes if is_coded(dtype)]:
            df = df.astype(dict.fromkeys(columns, Double32Dtype()))
        return original(df, *arguments, **options)

    wraps(importlib.import_module("pandas.io.parquet").to_parquet)(decoded)
    wraps(importlib.import_module("pandas.io.feather_format").to_feather)(decoded)


@mend("pandas", "read_csv and to_csv")
def _wrap_csv() -> None:
    importlib.import_module("._pandas.csv", __package__)


@mend("pandas", "A DataFrame made of rows")
def _wrap_rows() -> None:
    """pandas would make float64 of each column before it asks the extension type."""

    @wraps(importlib.import_module("pandas.core.internals.construction").convert_object_array)
    def convert(
        original: Callable[..., object],
        content: Sequence[NDArray[np.object_]],
        dtype: object,
        *arguments: object,
        **options: object,
    ) -> object:
        if isinstance(dtype, Double32Dtype):
            return [Double32Array(column) for column in content]
        return original(content, dtype, *arguments, **options)


@mend("pandas", "DataFrame.eval")
def _wrap_eval() -> None:
    """It would refuse arithmetic with a float, since the two have no common type for storage."""

    @wraps(importlib.import_module("pandas.core.computation.common").result_type_many)
    def result_type(original: Callable[..., object], *types: object) -> object:
        return original(*(double32 if isinstance(t, Double32Dtype) else t for t in types))


@mend("dask.dataframe", "dask.dataframe")
def _register_dask_samples() -> None:
    """Dask plans on a sample of each type."""
    extensions = importlib.import_module("dask.dataframe.extensions")
    extensions.make_array_nonempty.register(Double32Dtype, lambda _: Double32Array([1, np.nan]))
    extensions.make_scalar.register(double32, lambda _: double32(1))
