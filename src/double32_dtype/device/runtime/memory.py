"""Buffers on a device, and their reuse."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..kernel.launch import DType, check_size, stored_type
from ..ops.view import HostArray
from .driver import Driver, Transfer

MOST_IDLE_BYTES = 2**26  # besides those that the last batch used


class Buffer(NamedTuple):
    handle: object
    capacity: int


class Pool:
    """A kernel may have any idle buffer, since kernels run in order. An upload may have only a
    settled one: a kernel that was skipped after a doubt will want the others as they are."""

    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self.released: deque[Buffer] = deque()  # by any thread, at any time
        self.recent: dict[int, list[Buffer]] = defaultdict(list)
        self.settled: dict[int, list[Buffer]] = defaultdict(list)
        self.allocated = 0  # bytes

    def collect(self) -> None:
        while self.released:
            buffer = self.released.popleft()
            self.recent[buffer.capacity].append(buffer)

    def take(self, size: int, for_upload: bool) -> Buffer:
        grain = max(256, 1 << max(0, size.bit_length() - 4))  # so under an eighth is wasted
        capacity = min(-(-size // grain) * grain, max(size, 8 * self.driver.target.piece))
        self.collect()
        for idle in (self.settled,) if for_upload else (self.recent, self.settled):
            if idle.get(capacity):
                return idle[capacity].pop()
        buffer = Buffer(self.driver.allocate(capacity), capacity)
        self.allocated += capacity
        return buffer

    def settle(self, most_idle: int = MOST_IDLE_BYTES) -> None:
        """Frees what has lain idle since the last time. Requires: the device is idle."""
        idle = sum(capacity * len(buffers) for capacity, buffers in self.settled.items())
        if idle > most_idle:
            for buffers in self.settled.values():
                for buffer in buffers:
                    self.driver.free(buffer.handle)
            self.settled.clear()
            self.allocated -= idle
        self.collect()
        for capacity, buffers in self.recent.items():
            self.settled[capacity] += buffers
        self.recent.clear()

    def free_all_idle(self) -> None:
        self.settle()
        self.settle(0)


class Storage(NamedTuple):
    """Where an array lies: in pieces, none larger than a binding. It owns none of them."""

    dtype: DType
    size: int
    piece: int
    pieces: list[Buffer]

    def transfers(self, start: int, stored: HostArray) -> Iterator[Transfer]:
        """Between the elements from `start` on and a flat array of their stored type."""
        stop, data, width = start + stored.size, stored.view(np.uint8), stored.itemsize
        for i in range(start // self.piece, -(-stop // self.piece)):
            first, last = max(start, i * self.piece), min(stop, (i + 1) * self.piece)
            part = data[(first - start) * width : (last - start) * width]
            yield Transfer(self.pieces[i].handle, (first - i * self.piece) * width, part)

    def upload(self, driver: Driver, values: HostArray) -> None:
        for transfer in self.transfers(0, values.astype(stored_type(self.dtype), copy=False)):
            driver.upload(transfer)

    def download(self, driver: Driver) -> HostArray:
        stored = np.empty(self.size, stored_type(self.dtype))
        driver.download(list(self.transfers(0, stored)))
        return stored.astype(self.dtype, copy=False)


class Memory:
    """Owns an array's buffers, from when a kernel first needs them."""

    __slots__ = ("__weakref__", "dtype", "error", "initial", "pool", "size", "storage")

    def __init__(
        self, pool: Pool, dtype: DType, size: int, initial: HostArray | None = None
    ) -> None:
        self.pool, self.dtype, self.size, self.initial = pool, dtype, size, initial
        self.storage: Storage | None = None
        self.error: Exception | None = None  # why it has no values

    def place(self, on_settled_buffers: bool = False) -> Storage:
        if self.storage is None:
            check_size(self.size)
            piece, width = self.pool.driver.target.piece, stored_type(self.dtype).itemsize
            storage = Storage(self.dtype, self.size, piece, [])
            for_upload = on_settled_buffers or self.initial is not None
            try:
                for start in range(0, self.size, piece):
                    size = min(piece, self.size - start) * width
                    storage.pieces.append(self.pool.take(size, for_upload))
                if self.initial is not None:
                    storage.upload(self.pool.driver, self.initial)
            except MemoryError:
                self.pool.released.extend(storage.pieces)
                raise
            self.storage, self.initial = storage, None
        return self.storage

    def __del__(self) -> None:
        if self.storage:
            self.pool.released.extend(self.storage.pieces)


class ExternalMemory(Memory):
    """A buffer that another library owns, and keeps until the work on it is done."""

    __slots__ = ()

    def __init__(self, pool: Pool, dtype: DType, size: int, handle: object) -> None:
        super().__init__(pool, dtype, size)
        self.storage = Storage(dtype, size, pool.driver.target.piece, [Buffer(handle, 0)])

    def __del__(self) -> None: ...
