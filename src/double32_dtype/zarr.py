"""A Zarr data type. Once this is imported, Zarr format 3 stores double32 arrays bit for bit."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal, NoReturn, Self, cast, overload

import numpy as np
from numpy.typing import ArrayLike
from zarr.core.dtype.common import HasEndianness, HasItemSize
from zarr.dtype import ZDType, data_type_registry

from ._core import Double32DType, double32
from ._patches import Function, patch

try:
    from zarr.errors import DataTypeValidationError  # type: ignore[attr-defined, unused-ignore]
except ImportError:  # Zarr 3.1, the last for Python 3.11
    from zarr.dtype import DataTypeValidationError

if TYPE_CHECKING:
    from zarr.core.common import JSON
    from zarr.core.dtype.common import DTypeJSON

__all__ = ["Double32"]

_NAME = "double32_dtype.double32"


def _names_double32(data: object) -> bool:
    """The specification makes an object with only a name equal to that name."""
    optional = {"configuration": {}, "must_understand": True}
    spec = data if isinstance(data, dict) else {"name": data}
    return optional | spec == optional | {"name": _NAME}


@dataclass(frozen=True, kw_only=True)
class Double32(ZDType[np.dtype[double32], double32], HasEndianness, HasItemSize):
    """The data type "double32_dtype.double32". Zarr picks it for `dtype=double32`."""

    dtype_cls = Double32DType
    _zarr_v3_name: ClassVar[str] = _NAME

    @property
    def item_size(self) -> int:
        return 8

    @classmethod
    def from_native_dtype(cls, dtype: np.dtype[np.generic]) -> Self:
        if dtype.type is not double32:
            raise DataTypeValidationError(f"{dtype} is not double32")
        return cls(endianness="little" if dtype.str[0] == "<" else "big")

    def to_native_dtype(self) -> np.dtype[double32]:
        return np.dtype(double32).newbyteorder(">" if self.endianness == "big" else "<")

    @classmethod
    def _from_json_v2(cls, data: "DTypeJSON") -> Self:
        raise DataTypeValidationError("Zarr format 2 has no double32")

    @classmethod
    def _from_json_v3(cls, data: "DTypeJSON") -> Self:
        if not _names_double32(data):
            raise DataTypeValidationError(f"{data!r} is not {cls._zarr_v3_name}")
        return cls()

    @overload
    def to_json(self, zarr_format: Literal[2]) -> NoReturn: ...
    @overload
    def to_json(self, zarr_format: Literal[3]) -> str: ...
    def to_json(self, zarr_format: Literal[2, 3]) -> str:
        if zarr_format != 3:
            raise ValueError(f"double32 needs zarr_format=3, not {zarr_format}")
        return self._zarr_v3_name

    def _check_scalar(self, data: object) -> bool:
        if isinstance(data, str):
            return True
        return np.ndim(cast(ArrayLike, data)) == 0 and hasattr(data, "__float__")

    def cast_scalar(self, data: object) -> double32:
        if not self._check_scalar(data):
            raise TypeError(f"a double32 fill value is a number or its text, not {data!r}")
        scalar: double32 = np.asarray(data, double32)[()]  # type: ignore[assignment]
        return scalar

    def default_scalar(self) -> double32:
        return double32(0)

    def from_json_scalar(self, data: "JSON", *, zarr_format: Literal[2, 3]) -> double32:
        return self.cast_scalar(data)

    def to_json_scalar(self, data: object, *, zarr_format: Literal[2, 3]) -> str:
        """Text, since a JSON number would be read as a float64."""
        return str(self.cast_scalar(data))


data_type_registry.register(Double32._zarr_v3_name, Double32)


@patch("zarr", "core.dtype.common.check_dtype_spec_v3", when=_names_double32)
def _is_data_type(original: Function, data: object) -> bool:
    """Zarr would refuse an object with no configuration before it asks any data type."""
    return True
