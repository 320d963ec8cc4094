"""Buffers on a device, and their reuse."""

import functools
import time
import weakref
from collections import defaultdict, deque
from dataclasses import dataclass

import numpy as np

from ..kernel.launch import DType, check_size, stored_type
from ..ops.view import HostArray
from .driver import Driver, Transfer

ALWAYS_KEPT = 2**26  # this many bytes of idle buffers are never freed
# Beyond that, a buffer is freed once it has been idle for both this many waits and this long.
LONGEST_IDLE_WAITS, LONGEST_IDLE_SECONDS = 64, 10.0
WAITS_PER_SEARCH = 8  # for such buffers
MOST_UNSETTLED = 2**28  # the most bytes of new buffers and uploads between two waits
LEAST_COUNTED = 2**18  # each of those counts as at least this many bytes, which bounds their number

Wait = tuple[int, float]  # its number and its time


@dataclass(eq=False, slots=True)
class Buffer:
    handle: object
    capacity: int
    idle_after: Wait = 0, 0.0  # the last wait before it became idle


class Pool:
    """Keeps idle buffers for reuse.

    A kernel may take any idle buffer, since kernels run in order. An upload may take only a settled
    one, which has been idle since the last wait. A kernel that was skipped after a doubt will run
    again, and needs the others unchanged.
    """

    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        # The buffers of each Memory, which come back once that is collected. This uses no
        # finalizer, in whose Python code an exception from a signal handler would be lost.
        self.lent: dict[weakref.ref[Memory], list[Buffer]] = {}
        self.released: deque[weakref.ref[Memory]] = deque()  # by any thread, at any time
        self.idle: dict[int, deque[Buffer]] = defaultdict(deque)  # by capacity, the oldest first
        self.allocated = self.in_use = self.most_in_use = self.unsettled = 0  # bytes
        self.last_wait: Wait = 0, time.monotonic()

    def collect(self) -> None:
        while self.released:
            self.take_back(self.lent.pop(self.released.popleft()))

    def take_back(self, buffers: list[Buffer]) -> None:
        for buffer in buffers:
            buffer.idle_after = self.last_wait
            self.idle[buffer.capacity].append(buffer)
            self.in_use -= buffer.capacity

    def take(self, capacities: list[int], for_upload: bool = False) -> list[Buffer]:
        if self.released:
            self.collect()
        taken: list[Buffer] = []
        for capacity in capacities:
            idle = self.idle[capacity]
            if idle and not for_upload:
                taken.append(idle.pop())
            else:
                self.unsettled += max(capacity, LEAST_COUNTED)
                is_settled = idle and idle[0].idle_after is not self.last_wait
                try:
                    taken.append(idle.popleft() if is_settled else self.allocate(capacity))
                except MemoryError:
                    self.take_back(taken)
                    raise
            self.in_use += capacity
        if self.in_use > self.most_in_use:
            self.most_in_use = self.in_use
        return taken

    def allocate(self, capacity: int) -> Buffer:
        buffer = Buffer(self.driver.allocate(capacity), capacity)
        self.allocated += capacity
        return buffer

    def settle(self) -> None:
        """Makes every idle buffer available for uploads, and frees those that have long been idle.

        Requires: the device is idle.
        """
        if self.released:
            self.collect()
        self.last_wait, self.unsettled = (self.last_wait[0] + 1, time.monotonic()), 0
        if self.allocated - self.in_use > ALWAYS_KEPT:
            self.free_stale()

    def free_stale(self) -> None:
        waits, now = self.last_wait
        if waits % WAITS_PER_SEARCH and self.allocated - self.in_use <= 2 * self.most_in_use:
            return
        while (idle := self.allocated - self.in_use) > ALWAYS_KEPT:
            oldest = min(filter(None, self.idle.values()), key=lambda x: x[0].idle_after)
            wait, moment = oldest[0].idle_after
            is_stale = waits - wait > LONGEST_IDLE_WAITS and now - moment > LONGEST_IDLE_SECONDS
            if not is_stale and (idle <= 2 * self.most_in_use or wait + 1 == waits):
                break
            self.free(oldest.popleft())

    def free(self, buffer: Buffer) -> None:
        self.allocated -= buffer.capacity
        self.driver.free(buffer.handle)

    def free_all_idle(self) -> None:
        self.settle()
        for buffers in self.idle.values():
            while buffers:
                self.free(buffers.pop())


@functools.lru_cache(1024)
def capacities(dtype: DType, size: int, piece: int) -> list[int]:
    """The bytes in each buffer of an array. They are rounded up, by under an eighth, for reuse."""
    check_size(size)
    width, found = stored_type(dtype).itemsize, []
    for start in range(0, size, piece):
        needed = min(piece, size - start) * width
        grain = max(256, 1 << max(0, needed.bit_length() - 4))
        found.append(min(-(-needed // grain) * grain, max(needed, 8 * piece)))
    return found


@dataclass(eq=False, slots=True)
class Storage:
    """The buffers that hold an array, none larger than a binding allows. This does not own them."""

    dtype: DType
    size: int
    piece: int
    pieces: list[Buffer]

    def transfers(self, start: int, stored: HostArray) -> list[Transfer]:
        """Returns the transfers between the elements from `start` on and a flat array on the host.

        That array has the stored type.
        """
        data, width, transfers = stored.view(np.uint8), stored.itemsize, []
        number, first = divmod(start, self.piece)
        while data.size:
            room = (self.piece - first) * width
            transfers.append(Transfer(self.pieces[number].handle, first * width, data[:room]))
            data, number, first = data[room:], number + 1, 0
        return transfers

    def upload(self, driver: Driver, values: HostArray) -> None:
        for transfer in self.transfers(0, values.astype(stored_type(self.dtype), copy=False)):
            driver.upload(transfer)

    def download(self, driver: Driver) -> HostArray:
        stored = np.empty(self.size, stored_type(self.dtype))
        driver.download(self.transfers(0, stored))
        return stored.astype(self.dtype, copy=False)


class Memory:
    """Owns an array's buffers, from when a kernel first needs them."""

    __slots__ = ("__weakref__", "dtype", "initial", "pieces", "pool", "size")

    def __init__(
        self, pool: Pool, dtype: DType, size: int, initial: HostArray | None = None
    ) -> None:
        self.pool, self.dtype, self.size, self.initial = pool, dtype, size, initial
        self.pieces: list[Buffer] | None = None

    def place(self, on_settled_buffers: bool = False) -> list[Buffer]:
        if self.pieces is not None:
            return self.pieces
        pool, initial, piece = self.pool, self.initial, self.pool.driver.target.piece
        sizes = capacities(self.dtype, self.size, piece)
        pieces = pool.take(sizes, on_settled_buffers or initial is not None)
        if initial is not None:
            try:
                Storage(self.dtype, self.size, piece, pieces).upload(pool.driver, initial)
            except BaseException:
                pool.take_back(pieces)
                raise
        pool.lent[weakref.ref(self, pool.released.append)] = pieces
        self.pieces, self.initial = pieces, None
        return pieces

    def storage(self, on_settled_buffers: bool = False) -> Storage:
        pieces = self.place(on_settled_buffers)
        return Storage(self.dtype, self.size, self.pool.driver.target.piece, pieces)


class ExternalMemory(Memory):
    """A buffer that another library owns, and keeps until the work on it is done."""

    __slots__ = ()

    def __init__(self, pool: Pool, dtype: DType, size: int, handle: object) -> None:
        super().__init__(pool, dtype, size)
        self.pieces = [Buffer(handle, 0)]
