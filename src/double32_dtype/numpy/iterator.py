"""np.nditer, whose items are views of the device's arrays, so that a write to one is kept."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from ..device.array import Array
from ..device.functions.primitives import viewed
from ..device.lower import layout
from ..device.lower.operands import mapped
from ..device.ops.view import HostArray

FLAGS_THAT_COPY = {"buffered", "common_dtype", "copy_if_overlap"}


class nditer:
    """NumPy's iterator walks over memory that nothing reads, and each address becomes a view.

    One that buffers or casts must read. It gets read-only copies, and so refuses to write.
    """

    __slots__ = ("iterator", "lent")

    def __init__(
        self,
        op: object,
        flags: Sequence[str] | None = None,
        op_flags: object = None,
        op_dtypes: object = None,
        *rest: object,
        **options: object,
    ) -> None:
        self.lent: list[tuple[HostArray, Array]] = []
        reads = op_dtypes is not None or FLAGS_THAT_COPY.intersection(flags or ())
        ops = op if isinstance(op, list | tuple) else [op]
        lend = np.asarray if reads else self.stand_in
        operands = [lend(x) if isinstance(x, Array) else x for x in ops]
        self.iterator: np.nditer = np.nditer(operands, flags, op_flags, op_dtypes, *rest, **options)  # type: ignore[call-overload]

    def stand_in(self, x: Array) -> HostArray:
        memory = np.empty(x.cell.node.size, x.dtype)
        self.lent.append((memory, x))
        values = x.layout.of(memory)
        values.flags.writeable = x.writeable
        return values

    def on_device(self, item: object) -> object:
        for memory, x in self.lent:
            if isinstance(item, np.ndarray) and np.may_share_memory(item, memory):
                return viewed(x, layout.view_from(item, memory), item.flags.writeable)
        return item

    def __getattr__(self, name: str) -> object:
        if name == "copy":  # which would give out the memory that holds nothing
            raise AttributeError("an iterator over device arrays cannot be copied")
        return mapped(self.on_device, getattr(self.iterator, name))

    def __getitem__(self, index: int) -> object:
        return mapped(self.on_device, self.iterator[index])

    def __setitem__(self, index: int, value: HostArray) -> None:
        target = self[index]
        if isinstance(target, Array | np.ndarray):
            target[...] = value
        else:
            raise TypeError("assign to the operands of an iterator one at a time")

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> object:
        return mapped(self.on_device, next(self.iterator))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.iterator.close()
