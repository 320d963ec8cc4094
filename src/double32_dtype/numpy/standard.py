"""What the array API standard asks for, where NumPy lacks it or knows only its own device."""

from collections.abc import Callable, Mapping
from typing import cast

import numpy as np
from numpy.typing import DTypeLike

from ..device.array import Array
from ..device.device import Device, current, opened
from ..device.functions.conversion import Made, Where, asarray, queue_for
from ..device.lower.operands import Operand
from .namespace import Option, adapted

numpys_info = np.__array_namespace_info__()
numpys_argsort, numpys_sort, flip, unique = (
    cast(Callable[..., Made], adapted(x)) for x in (np.argsort, np.sort, np.flip, np.unique)
)


class Info:
    """The standard's inspection functions. Every device has the same dtypes, which are NumPy's."""

    def capabilities(self) -> Mapping[str, object]:
        return numpys_info.capabilities()

    def default_device(self) -> Device:
        return current()

    def devices(self) -> list[Device]:
        """The current device, the host, and any other that the program has opened."""
        return list(dict.fromkeys([current(), Device("numpy"), *opened.values()]))

    def default_dtypes(self, *, device: Where = None) -> Mapping[str, object]:
        queue_for(device)  # for its error
        return numpys_info.default_dtypes()

    def dtypes(self, *, device: Where = None, kind: None = None) -> Mapping[str, object]:
        queue_for(device)
        return numpys_info.dtypes(kind=kind)


def from_dlpack(x: Operand, /, *, device: Where = None, copy: bool | None = None) -> Made:
    """Another library's array comes by way of the host, since its float64 must become pairs."""
    if isinstance(x, Array):
        return asarray(x, device=device, copy=copy)
    if copy is False:
        raise BufferError("an array cannot move to a device without a copy")
    is_on_host = x.__dlpack_device__()[0] == 1  # type: ignore[union-attr]
    values = np.from_dlpack(x, device=None if is_on_host else "cpu")  # type: ignore[arg-type]
    return asarray(values, device=device, copy=copy)


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: Where = None) -> Made:
    if not isinstance(x, Array | np.ndarray | np.generic):
        raise TypeError(f"astype needs an array or a NumPy scalar, not {type(x).__name__}")
    return (x if device is None else asarray(x, device=device)).astype(dtype, copy=copy)


def sort(
    a: Operand, axis: int | None = -1, *args: Option, descending: bool = False, **kwargs: Option
) -> Made:
    """NumPy's, with the standard's `descending`."""
    if not descending:
        return numpys_sort(a, axis, *args, **kwargs)
    # Flipping twice keeps equal elements in their order.
    return flip(numpys_sort(flip(a, axis), axis, *args, **kwargs), axis)


def argsort(
    a: Operand, axis: int | None = -1, *args: Option, descending: bool = False, **kwargs: Option
) -> Made:
    """NumPy's, with the standard's `descending`."""
    if not descending:
        return numpys_argsort(a, axis, *args, **kwargs)
    places = flip(numpys_argsort(flip(a, axis), axis, *args, **kwargs), axis)
    return places.shape[axis or 0] - 1 - places


def unique_values(x: Operand, /) -> Made:
    """Sorted, unlike NumPy's, because scikit-learn takes the order for that of the classes."""
    return unique(x, equal_nan=False)
