"""The elements of an array, on the host, on a device, or on both."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._graph import BOOL, INT, DType


def stored_type(dtype: DType) -> DType:
    """A shader's buffer cannot hold bools."""
    return INT if dtype == BOOL else dtype


class Buffer:
    """Immutable once written. On a device it is in pieces, none larger than a binding."""

    def __init__(self, dtype: DType, size: int, backend: Any = None) -> None:
        self.dtype, self.size, self.backend = dtype, size, backend
        self.host: NDArray[Any] | None = None if size else np.empty(0, dtype)
        self.pieces: list[Any] = []
        if backend:
            self.pieces = [
                backend.allocate(n * stored_type(dtype).itemsize) for _, n in self.cuts()
            ]

    @classmethod
    def of(cls, array: NDArray[Any]) -> "Buffer":
        buffer = cls(array.dtype, array.size)
        buffer.host = array.reshape(-1)
        return buffer

    def cuts(self) -> list[tuple[int, int]]:
        piece = self.backend.piece
        return [(start, min(piece, self.size - start)) for start in range(0, self.size, piece)]

    def on_host(self) -> NDArray[Any]:
        if self.host is not None:
            return self.host
        flat = np.empty(self.size, stored_type(self.dtype))
        for piece, (start, count) in zip(self.pieces, self.cuts(), strict=True):
            self.backend.download(piece, flat[start : start + count].view(np.uint8))
        return flat.astype(self.dtype, copy=False)

    def on_device(self, backend: Any) -> list[Any]:
        if self.backend is not backend:
            flat = self.on_host().astype(stored_type(self.dtype), copy=False)
            starts = range(0, self.size, backend.piece)
            self.pieces = [
                backend.upload(flat[at : at + backend.piece].view(np.uint8)) for at in starts
            ]
            self.backend = backend
        return self.pieces
