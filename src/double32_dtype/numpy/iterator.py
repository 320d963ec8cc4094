"""np.nditer, whose items are views of the device's arrays, so that a write to one is kept."""

from collections.abc import Callable, Sequence
from typing import Self, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike

from ..device.array import Array
from ..device.functions.primitives import viewed
from ..device.lower import layout
from ..device.lower.operands import Operand, mapped
from ..device.ops.view import HostArray
from .namespace import Option

Item = TypeVar("Item")
Items: TypeAlias = Array | HostArray | tuple["Items", ...]
FLAGS_THAT_COPY = {"buffered", "common_dtype", "copy_if_overlap"}


class nditer:
    """NumPy's iterator walks over memory that nothing reads, and each address becomes a view.

    One that buffers or casts must read. It gets read-only copies, and so refuses to write.
    """

    __slots__ = ("iterator", "lent")

    def __init__(
        self,
        op: Operand | Sequence[Operand | None],
        flags: Sequence[str] | None = None,
        op_flags: Sequence[str] | Sequence[Sequence[str]] | None = None,
        op_dtypes: DTypeLike | Sequence[DTypeLike | None] | None = None,
        *args: Option,
        **kwargs: Option,
    ) -> None:
        self.lent: list[tuple[HostArray, Array]] = []
        reads = op_dtypes is not None or FLAGS_THAT_COPY.intersection(flags or ())
        ops = op if isinstance(op, list | tuple) else [op]
        lend = np.asarray if reads else self.stand_in
        operands = [lend(x) if isinstance(x, Array) else x for x in ops]
        numpys_nditer: Callable[..., np.nditer] = np.nditer
        self.iterator = numpys_nditer(operands, flags, op_flags, op_dtypes, *args, **kwargs)

    def stand_in(self, x: Array) -> HostArray:
        memory = np.empty(x.cell.node.size, x.dtype)
        self.lent.append((memory, x))
        values = x.layout.of(memory)
        values.flags.writeable = x.writeable
        return values

    def on_device(self, item: Item) -> Item | Array:
        for memory, x in self.lent:
            if isinstance(item, np.ndarray) and np.may_share_memory(item, memory):
                return viewed(x, layout.view_from(item, memory), item.flags.writeable)
        return item

    def __getattr__(self, name: str) -> object:
        if name == "copy":  # which would give out the memory that holds nothing
            raise AttributeError("an iterator over device arrays cannot be copied")
        return mapped(self.on_device, getattr(self.iterator, name))

    def __getitem__(self, index: int) -> Items:
        return cast(Items, mapped(self.on_device, self.iterator[index]))

    def __setitem__(self, index: int, value: HostArray) -> None:
        if not isinstance(target := self[index], Array | np.ndarray):
            raise TypeError("assign to the operands of an iterator one at a time")
        target[...] = value

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Items:
        return cast(Items, mapped(self.on_device, next(self.iterator)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.iterator.close()
