"""The Arrow extension type, and so the Parquet format: a struct of the two words."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .._core import double32
from .column import Double32Dtype

NAME = "double32_dtype.double32"
STORAGE = pa.struct([("hi", pa.float32()), ("lo", pa.float32())])


class Double32Type(pa.ExtensionType):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(STORAGE, NAME)

    def __arrow_ext_serialize__(self) -> bytes:
        return b""

    @classmethod
    def __arrow_ext_deserialize__(
        cls, storage_type: pa.DataType, serialized: bytes
    ) -> "Double32Type":
        if storage_type != STORAGE or serialized:
            raise ValueError(
                f"{NAME} is stored as {STORAGE} with no metadata, "
                f"not as {storage_type} with {serialized!r}"
            )
        return cls()

    def __hash__(self) -> int:
        return hash(NAME)

    def to_pandas_dtype(self) -> Double32Dtype:
        return Double32Dtype()


def to_arrow(pairs: NDArray[double32]) -> pa.ExtensionArray:
    """NaN becomes null, as it does in a float64 column."""
    hi, lo = pairs[:, None].view(np.float32).T
    words = pa.StructArray.from_arrays([hi, lo], fields=list(STORAGE), mask=pa.array(np.isnan(hi)))
    return pa.ExtensionArray.from_storage(Double32Type(), words)


def from_arrow(array: pa.Array | pa.ChunkedArray) -> NDArray[double32]:
    """Also takes the bare struct, which a program that does not know the type may write back."""
    if array.type not in (Double32Type(), STORAGE):
        raise TypeError(f"a double32 column is stored as {STORAGE}, not as {array.type}")
    hi, lo = (np.asarray(word) for word in array.cast(STORAGE).flatten())
    missing = np.isnan(hi) | np.isnan(lo)
    words = np.stack([np.where(missing, np.nan, hi), np.where(missing, 0, lo)], axis=1)
    return words.view(double32)[:, 0]


pa.register_extension_type(Double32Type())
