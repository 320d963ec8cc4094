"""The host's side of a doubt: it fetches what some threads read, and stores their results."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from .._recorder import run_on_host
from ..kernel import status
from ..kernel.launch import INT, LONG, KernelBuilder, Slot, stored_type
from ..ops.faults import WORDS, ErrorState, FloatingPointFault
from ..ops.op import Pass
from ..ops.view import HostArray, Places
from ..schedule import Task
from .driver import KernelCall, Transfer
from .memory import Memory, Pool, Storage

TERMS_AT_A_TIME = 2**18  # so that the host's memory stays small
KINDS = {words: kind for kind, words in WORDS.items()}

Arrays = Mapping[int, Storage | HostArray]  # by the number of each slot in the task's form


class Redo:
    """Redoes on the host the threads of a task that are in doubt.

    Requires: the device is idle, and its status is clear.
    """

    def __init__(
        self, pool: Pool, status_buffer: object, task: Task, arrays: Arrays, starts: Sequence[int]
    ) -> None:
        self.pool, self.driver, self.status_buffer = pool, pool.driver, status_buffer
        self.task, self.arrays, self.starts = task, arrays, starts
        self.offsets: Sequence[int] = task.general.offsets_at(starts)
        self.fetched: dict[int, HostArray] = {}
        self.faults: list[status.Fault] = []
        self.has_met_nonfinite = False

    def threads(self, work: Pass, threads: Places) -> None:
        assert work.redo
        batch = max(1, TERMS_AT_A_TIME // work.terms)
        with np.errstate(all="ignore"):
            for start in range(0, len(threads), batch):
                work.redo(self, threads[start : start + batch])

    def whole(self, homes: list[Slot]) -> None:
        task, slots = self.task, self.task.general.slots
        values: dict[int, HostArray] = {}
        for place, (step, operands, errors) in reversed(task.instructions.items()):
            flat = [values[i] if i in values else self.fetch(slots[homes[i]]) for i in operands]
            self.note_nonfinite(flat)
            with self.as_recorded(step.op.name, errors):
                values[place] = run_on_host(step, flat, [self.starts[i] for i in step.starts])
        for place in task.outputs:
            self.storage(slots[homes[place]]).upload(self.driver, values[place])

    @contextlib.contextmanager
    def as_recorded(self, operation: str, errors: ErrorState) -> Iterator[None]:
        def note(words: str, _: int) -> None:
            self.faults.append(FloatingPointFault(KINDS[words], operation, errors))
            self.has_met_nonfinite |= KINDS[words] != "under"

        with np.errstate(all="call", call=note):
            yield

    def note_nonfinite(self, operands: Sequence[HostArray]) -> None:
        self.has_met_nonfinite |= not all(np.isfinite(x).all() for x in operands)

    def storage(self, slot: Slot) -> Storage:
        storage = self.arrays[slot.number]
        assert isinstance(storage, Storage)
        return storage

    def fetch(self, slot: Slot) -> HostArray:
        if slot.number not in self.fetched:
            array = self.arrays[slot.number]
            is_stored = isinstance(array, Storage)
            self.fetched[slot.number] = (
                self.storage(slot).download(self.driver) if is_stored else np.asarray(array)
            )
        return self.fetched[slot.number]

    def take(self, slot: Slot, addresses: Places) -> HostArray:
        return self.take_all([(slot, addresses)])[0]

    def take_all(self, wanted: Sequence[tuple[Slot, Places]]) -> list[HostArray]:
        found: list[HostArray] = []
        packed: list[Memory] = []  # which must live until they have been read
        transfers: list[Transfer] = []
        for slot, addresses in wanted:
            if slot.number in self.fetched or slot.size <= max(2**13, 4 * addresses.size):
                found.append(np.asarray(self.fetch(slot)[addresses]))
                continue
            packed.append(Memory(self.pool, slot.dtype, addresses.size))
            self.move(slot, addresses, packed[-1].storage(on_settled_buffers=True), to_array=False)
            found.append(np.empty(addresses.shape, stored_type(slot.dtype)))
            transfers += packed[-1].storage().transfers(0, found[-1].reshape(-1))
        if transfers:
            self.driver.download(transfers)
        self.note_nonfinite(found)
        return [
            x.astype(slot.dtype, copy=False) for x, (slot, _) in zip(found, wanted, strict=True)
        ]

    def put(self, slot: Slot, addresses: Places, values: HostArray) -> None:
        packed = Memory(self.pool, slot.dtype, addresses.size, values.astype(slot.dtype).ravel())
        self.move(slot, addresses, packed.storage(), to_array=True)

    def move(self, slot: Slot, addresses: Places, packed: Storage, to_array: bool) -> None:
        """Copies the bits of an array's elements at those addresses to `packed`, or back from
        it."""
        listed = Memory(self.pool, INT, addresses.size, addresses.astype(INT).ravel())
        bits = LONG if stored_type(slot.dtype).itemsize == 8 else INT
        storages = [self.storage(slot), packed, listed.storage()]
        array, few = Slot(0, bits, slot.size), Slot(1, bits, packed.size)
        k = KernelBuilder(self.driver.target)
        address = k.load(Slot(2, INT, packed.size), k.thread)
        if to_array:
            k.store(array, address, k.load(few, k.thread))
        else:
            k.store(few, k.thread, k.load(array, address))
        launch = k.finish()
        buffers = [storages[slot.number].pieces[i].handle for slot, i in launch.buffers]
        parameters = status.HEADER.pack(1, 0, packed.size, 0) + launch.parameters_at([])
        program = self.driver.compile(launch.kernel)
        self.driver.launch(
            [KernelCall(program, [self.status_buffer, *buffers], parameters, packed.size)]
        )
