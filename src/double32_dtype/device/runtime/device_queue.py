"""The queue of a real device: it schedules each batch, and waits only when a value is wanted."""

import functools
import os
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, NoReturn

import numpy as np

from ..kernel import status
from ..kernel.launch import TYPES, DType, Slot, check_size, stored_type
from ..ops.faults import Failure, FallbackWarning, warn
from ..ops.op import Pass
from ..ops.view import HostArray
from ..schedule import Form, Plans, Task
from . import interrupts
from .driver import Driver, Transfer
from .memory import ExternalMemory, Memory, Pool, Storage
from .queue import Cell, Node, Tally
from .stream import MOST_IN_FLIGHT, Run, Stream
from .tape import RecordingQueue, Tape

MOST_FORMS = 256
FEW_PICKS = 32
SMALL = 4096  # elements. The host keeps its copy of an array that has no more.
MOST_UNSETTLED_BYTES = 2**28  # that are allocated between two waits
MUCH_REDONE = 2**16

FORKED = (
    "a device cannot be used after a fork, since its driver's threads are gone: start processes "
    'with multiprocessing.get_context("spawn")'
)


class Waiting(NamedTuple):
    task: Task
    homes: list[Slot]
    arrays: dict[Slot, Memory | HostArray]
    tally: Tally


class ForkedLock:
    def __enter__(self) -> NoReturn:
        raise RuntimeError(FORKED)

    def __exit__(self, *_: object) -> None: ...


class DeviceQueue(RecordingQueue):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.target)
        self.driver, self.name = driver, driver.name
        self.pool = Pool(driver)
        self.stream = Stream(self.pool)
        self.plans = Plans(self.target)
        self.built = functools.lru_cache(MOST_FORMS)(self.build)
        self.compiled = weakref.WeakKeyDictionary[Task, list[tuple[Pass, object, bytes]]]()
        self.waiting: deque[Waiting] = deque()
        self.allocated_at_wait = 0
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: setattr(self, "lock", ForkedLock()))

    def constant(self, values: HostArray) -> Cell:
        cell = super().constant(values)
        # A large index stays on the host too, since a write through it is ordered there.
        if values.size > SMALL and values.dtype in TYPES and values.dtype.kind not in "i":
            self.memory_of(cell.node)
            cell.node.host = None
        return cell

    def external(self, handle: object, size: int, dtype: DType) -> Cell:
        """Another library's buffer; for CUDA, its address. Only a `Write` stores into it."""
        node = Node(dtype, size)
        node.memory = ExternalMemory(self.pool, dtype, size, handle)
        return Cell(self, node)

    def memory_of(self, node: Node) -> Memory:
        if node.memory is None:
            node.memory = Memory(self.pool, node.dtype, node.size, node.host)
        return node.memory

    def schedule_tape(self) -> None:
        if not self.tape.entries:
            return
        program, nodes = self.tape.program()
        tasks, homes = self.plans.find(program)
        self.tape = Tape()
        arrays: dict[Slot, Memory | HostArray] = {}
        for task in tasks:
            for slot in task.slots.difference(arrays):
                node = nodes[slot.number]
                if node is None:
                    arrays[slot] = Memory(self.pool, slot.dtype, slot.size)
                else:
                    is_given = slot.is_given and node.host is not None
                    arrays[slot] = np.asarray(node.host) if is_given else self.memory_of(node)
            self.waiting.append(
                Waiting(task, homes, {x: arrays[x] for x in task.slots}, self.tally)
            )
            for place in task.outputs:
                if (node := nodes[place]) and isinstance(memory := arrays[homes[place]], Memory):
                    node.memory = memory

    def start(self, allow_interrupt: Callable[[], None]) -> None:
        self.schedule_tape()
        while self.waiting:
            if self.pool.allocated - self.allocated_at_wait > MOST_UNSETTLED_BYTES:
                self.finish(allow_interrupt)
            try:
                self.dispatch(self.waiting[0])
            except MemoryError:
                self.finish(allow_interrupt)
                self.pool.free_all_idle()
                self.dispatch_or_fail(self.waiting[0])
            except Exception as error:  # a compiler's, of whatever class its driver has
                self.fail(self.waiting[0], error)
            self.waiting.popleft()
            allow_interrupt()
            if len(self.stream.unsent) >= MOST_IN_FLIGHT // 4:
                self.stream.send(allow_interrupt)
        self.stream.send(allow_interrupt)

    def finish(self, allow_interrupt: Callable[[], None], reads: Sequence[Transfer] = ()) -> None:
        self.stream.finish(allow_interrupt, reads)
        self.allocated_at_wait = self.pool.allocated

    def dispatch_or_fail(self, waiting: Waiting) -> None:
        try:
            self.dispatch(waiting)
        except MemoryError as error:
            self.fail(waiting, error)

    def outputs(self, waiting: Waiting) -> list[Memory]:
        arrays = (waiting.arrays[waiting.homes[place]] for place in waiting.task.outputs)
        return [memory for memory in arrays if isinstance(memory, Memory)]

    def fail(self, waiting: Waiting, error: Exception) -> None:
        error = error.with_traceback(None)  # whose frames would hold arrays
        for memory in self.outputs(waiting):
            memory.error = error
        self.stream.faults[
            Failure(MemoryError if isinstance(error, MemoryError) else RuntimeError, str(error))
        ] = None

    def build(self, form: Form) -> list[tuple[Pass, object]]:
        passes = form.passes(self.target)
        check_size(max((work.threads for work in passes), default=0))
        return [(work, self.driver.compile(work.launch.kernel)) for work in passes]

    def launches(self, task: Task) -> list[tuple[Pass, object, bytes]]:
        """Each with its program and its parameters."""
        if task not in self.compiled:
            built, offsets = self.built(task.general.form), task.general.offsets
            self.compiled[task] = [(x, code, x.launch.parameters_at(offsets)) for x, code in built]
        return self.compiled[task]

    def dispatch(self, waiting: Waiting) -> None:
        task, homes, given, tally = waiting
        for array in given.values():
            if isinstance(array, Memory) and array.error:
                self.fail(waiting, array.error)
                return
        placed = {slot: x.place() if isinstance(x, Memory) else x for slot, x in given.items()}
        passes = self.launches(task)
        arrays = {task.general.slots[slot].number: x for slot, x in placed.items()}

        scratch: list[Memory] = []
        launches = []
        for work, program, words in passes:
            buffers = []
            for slot, piece in work.launch.buffers:
                if slot.number not in arrays:
                    scratch.append(Memory(self.pool, slot.dtype, slot.size))
                    arrays[slot.number] = scratch[-1].place()
                storage = arrays[slot.number]
                assert isinstance(storage, Storage)
                buffers.append(storage.pieces[piece].handle)
            parameters = bytearray(words)
            for slot, start in work.launch.scalars:
                bits, start = np.asarray(arrays[slot.number]).tobytes(), start - status.HEADER.size
                parameters[start : start + len(bits)] = bits
            launches.append((work, program, buffers, bytes(parameters)))

        total = sum(work.threads * work.terms for work, *_ in passes)
        run = Run(task, homes, arrays, list(map(weakref.ref, self.outputs(waiting))), tally, total)
        tally.work += total
        self.stream.since_report.work += total
        for launch in launches:
            self.stream.add(run, *launch)

    def submit(self) -> None:
        with self.lock, interrupts.deferred() as allow_interrupt:
            self.start(allow_interrupt)

    def synchronize(self) -> None:
        with self.lock, interrupts.deferred() as allow_interrupt:
            self.start(allow_interrupt)
            self.finish(allow_interrupt)
        self.report()

    def read(self, node: Node, start: int, stop: int) -> HostArray:
        if node.host is not None:
            return node.host[start:stop]
        is_kept = node.size <= SMALL
        first, last = (0, node.size) if is_kept else (start, stop)
        stored = np.empty(last - first, stored_type(node.dtype))
        with self.lock, interrupts.deferred() as allow_interrupt:
            self.start(allow_interrupt)
            memory = self.memory_of(node)
            reads = [] if memory.error else list(memory.place().transfers(first, stored))
            if not is_kept:  # or a doubt would have it fetched twice
                self.finish(allow_interrupt)
            self.finish(allow_interrupt, reads)
        self.report()
        if memory.error:
            raise memory.error
        values = stored.astype(node.dtype, copy=False)
        if is_kept:
            node.host = values
        return values[start - first : stop - first]

    def note_pick(self, node: Node) -> None:
        """A loop over the elements would wait for each. It gets all, once it has cost as much."""
        node.picks += 1
        is_due = node.picks > FEW_PICKS + node.size // SMALL
        if is_due and node.host is None and not self.is_held:
            node.host = self.read(node, 0, node.size)

    def report(self) -> None:
        with self.lock:
            faults, self.stream.faults = self.stream.faults, {}
            tally, self.stream.since_report = self.stream.since_report, Tally()
        if tally.redone > max(MUCH_REDONE, tally.work / 2):
            warn(
                f"{min(1, tally.redone / tally.work):.0%} of the work was in doubt, and ran again "
                f"on the host: {self.name} cannot be trusted with some of these values",
                FallbackWarning,
            )
        for fault in faults:
            fault.report()
