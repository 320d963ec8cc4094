"""Buffers on a device, and their reuse."""

import time
import weakref
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..kernel.launch import DType, check_size, stored_type
from ..ops.view import HostArray
from .driver import Driver, Transfer

ALWAYS_KEPT = 2**26  # this many bytes of idle buffers are never freed
# Beyond that, a buffer is freed once it has been idle for both this many waits and this long.
LONGEST_IDLE_WAITS, LONGEST_IDLE_SECONDS = 64, 10.0
MOST_UNSETTLED = 2**28  # the most bytes of new buffers and uploads between two waits
LEAST_COUNTED = 2**18  # each of those counts as at least this many bytes, which bounds their number


@dataclass(eq=False, slots=True)
class Buffer:
    handle: object
    capacity: int
    # The number of the wait at which it became idle, and the time.
    idle_since: tuple[int, float] = 0, 0.0


class Pool:
    """Keeps idle buffers for reuse.

    A kernel may take any idle buffer, since kernels run in order. An upload may take only a settled
    one, which has been idle since the last wait. A kernel that was skipped after a doubt will run
    again, and needs the others unchanged.
    """

    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self.lent: dict[weakref.ref[Memory], list[Buffer]] = {}
        self.released: deque[weakref.ref[Memory]] = deque()  # by any thread, at any time
        self.recent: dict[int, list[Buffer]] = defaultdict(list)
        self.settled: dict[int, list[Buffer]] = defaultdict(list)
        self.allocated = self.in_use = self.most_in_use = self.unsettled = 0  # bytes
        self.waits = 0

    def lend_to(self, owner: "Memory") -> list[Buffer]:
        """Returns a list whose buffers go back to the pool when the owner is collected.

        This uses no finalizer. A finalizer runs Python code, and an exception from a signal handler
        would be lost there.
        """
        buffers = self.lent[weakref.ref(owner, self.released.append)] = []
        return buffers

    def collect(self) -> None:
        while self.released:
            self.take_back(self.lent.pop(self.released.popleft()))

    def take_back(self, buffers: list[Buffer]) -> None:
        for buffer in buffers:
            self.recent[buffer.capacity].append(buffer)
            self.in_use -= buffer.capacity

    def take(self, size: int, for_upload: bool) -> Buffer:
        grain = max(256, 1 << max(0, size.bit_length() - 4))  # so under an eighth is wasted
        capacity = min(-(-size // grain) * grain, max(size, 8 * self.driver.target.piece))
        self.collect()
        idle = (not for_upload and self.recent[capacity]) or self.settled[capacity]
        if for_upload or not idle:
            self.unsettled += max(capacity, LEAST_COUNTED)
        if not idle:
            idle.append(Buffer(self.driver.allocate(capacity), capacity))
            self.allocated += capacity
        self.in_use += capacity
        self.most_in_use = max(self.most_in_use, self.in_use)
        return idle.pop()

    def settle(self) -> None:
        """Makes every idle buffer available for uploads, and frees those that have long been idle.

        Requires: the device is idle.
        """
        self.collect()
        self.waits, self.unsettled, now = self.waits + 1, 0, time.monotonic()
        for capacity, buffers in self.recent.items():
            for buffer in buffers:
                buffer.idle_since = self.waits, now
            self.settled[capacity] += buffers
        self.recent.clear()
        while (idle := self.allocated - self.in_use) > ALWAYS_KEPT:
            oldest = min(filter(None, self.settled.values()), key=lambda x: x[0].idle_since)
            wait, moment = oldest[0].idle_since
            is_stale = (
                self.waits - wait > LONGEST_IDLE_WAITS and now - moment > LONGEST_IDLE_SECONDS
            )
            if not is_stale and (idle <= 2 * self.most_in_use or wait == self.waits):
                break
            self.free(oldest.pop(0))

    def free(self, buffer: Buffer) -> None:
        self.allocated -= buffer.capacity
        self.driver.free(buffer.handle)

    def free_all_idle(self) -> None:
        self.settle()
        for buffers in self.settled.values():
            while buffers:
                self.free(buffers.pop())


class Storage(NamedTuple):
    """The buffers that hold an array, none larger than a binding allows. This does not own them."""

    dtype: DType
    size: int
    piece: int
    pieces: list[Buffer]

    def transfers(self, start: int, stored: HostArray) -> Iterator[Transfer]:
        """Yields the transfers between the elements from `start` on and a flat array on the host.

        That array has the stored type.
        """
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

    __slots__ = ("__weakref__", "dtype", "initial", "pool", "size", "storage")

    def __init__(
        self, pool: Pool, dtype: DType, size: int, initial: HostArray | None = None
    ) -> None:
        self.pool, self.dtype, self.size, self.initial = pool, dtype, size, initial
        self.storage: Storage | None = None

    def place(self, on_settled_buffers: bool = False) -> Storage:
        if self.storage is None:
            check_size(self.size)
            piece, width = self.pool.driver.target.piece, stored_type(self.dtype).itemsize
            storage = Storage(self.dtype, self.size, piece, self.pool.lend_to(self))
            for_upload = on_settled_buffers or self.initial is not None
            try:
                for start in range(0, self.size, piece):
                    size = min(piece, self.size - start) * width
                    storage.pieces.append(self.pool.take(size, for_upload))
                if self.initial is not None:
                    storage.upload(self.pool.driver, self.initial)
            except MemoryError:
                self.pool.take_back(storage.pieces)
                storage.pieces.clear()
                raise
            self.storage, self.initial = storage, None
        return self.storage


class ExternalMemory(Memory):
    """A buffer that another library owns, and keeps until the work on it is done."""

    __slots__ = ()

    def __init__(self, pool: Pool, dtype: DType, size: int, handle: object) -> None:
        super().__init__(pool, dtype, size)
        self.storage = Storage(dtype, size, pool.driver.target.piece, [Buffer(handle, 0)])
