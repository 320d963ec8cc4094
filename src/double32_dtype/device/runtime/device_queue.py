"""The queue of a real device: it schedules each batch, and waits only when a value is wanted."""

import atexit
import functools
import itertools
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable
from typing import NoReturn, cast

import numpy as np

from ..kernel.launch import DType, stored_type
from ..ops.faults import Failure, FallbackWarning, warn
from ..ops.op import Instruction
from ..ops.view import HostArray
from ..schedule import Form, Launches, Plan, Plans, Program, Templates
from .batch import STATUS, Batch, ReadyPlan, ReadyTask
from .driver import Driver
from .interrupts import Deferred
from .memory import MOST_UNSETTLED, ExternalMemory, Memory, Pool
from .queue import Cell, Node, Tally, read_only
from .recording import KEPT, RecordingQueue
from .stream import MOST_IN_FLIGHT, Stream
from .tape import Tape

MOST_FORMS = 256
MUCH_REDONE = 2**16
# We warn if doubts cause more waits than this between two reads. So many take a tenth of a second
# on Metal.
MANY_WAITS = 100
SMALL = 4096  # elements, unless DOUBLE32_SMALL says otherwise

FORKED = (
    "a device cannot be used after a fork, since its driver's threads are gone: start processes "
    'with multiprocessing.get_context("spawn")'
)

AllowInterrupt = Callable[[], None]


class ForkedLock:
    def acquire(self) -> NoReturn:
        raise RuntimeError(FORKED)

    __enter__ = acquire

    def __exit__(self, *_: object) -> None: ...


def threshold() -> int:
    setting = os.environ.get("DOUBLE32_SMALL", "").strip() or str(SMALL)
    if not setting.isdecimal():
        raise ValueError(f"DOUBLE32_SMALL is {setting!r}, but should be a number of elements")
    return int(setting)


class DeviceQueue(RecordingQueue):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.target, threshold())
        self.driver, self.name = driver, driver.name
        self.pool = Pool(driver)
        self.stream = Stream(self.pool)
        self.plans = Plans(self.target)
        self.templates = Templates(self.target)
        self.built = functools.lru_cache(MOST_FORMS)(self.build)
        self.compiled = weakref.WeakKeyDictionary[Plan, ReadyPlan]()
        self.waiting: deque[tuple[Batch, ReadyTask]] = deque()
        # At exit, the only thread that may still use the driver.
        self.last_thread: threading.Thread | None = None
        atexit.register(self.close)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.forbid)

    def forbid(self) -> None:
        self.lock, self.small = ForkedLock(), -1
        atexit.unregister(self.close)

    def close(self) -> None:
        """Finishes all work at exit, so that Python prints any error that was never read.

        A daemon thread that is inside a driver when the process ends could abort it. So from now
        on, any other thread exits when it tries to use the driver.
        """
        with self.lock:
            self.last_thread = threading.current_thread()
        self.synchronize()

    def external(self, handle: object, size: int, dtype: DType) -> Cell:
        """Wraps a buffer that another library owns.

        For CUDA, the handle is its address. Only a `Write` stores into it.
        """
        node = Node(dtype, size)
        node.memory = ExternalMemory(self.pool, dtype, size, handle)
        return Cell(self, node)

    def memory_of(self, node: Node) -> Memory:
        if node.memory is None:
            node.memory = Memory(self.pool, node.dtype, node.size, node.host)
            # The host keeps its copy of an integer array, which may be an index that it has to
            # check.
            if node.size > max(KEPT, self.small) and node.dtype.kind not in "i":
                node.host = None
        return node.memory

    def schedule_tape(self) -> None:
        tape = self.tape
        if not tape.entries:
            return
        self.tape = tape.next = self.new_tape()
        self.last_tape = tape
        self.changes += 1
        program, nodes = tape.program()
        tape.inputs.clear()
        if tape.failures:
            tape.spread_failures()
        try:
            batch = self.batch_for(tape, program, nodes)
        except Exception as error:  # any error fails this batch alone
            steps = [i for i, entry in enumerate(program.entries) if isinstance(entry, Instruction)]
            self.stream.fail_at(tape, steps, Failure.of(error))
        else:
            self.waiting.extend(zip(itertools.repeat(batch), batch.plan.tasks))

    def batch_for(self, tape: Tape, program: Program, nodes: list[Node | None]) -> Batch:
        starts, kept = list(tape.starts), cast(list[Node], nodes)
        plan = self.plans.find(program, starts)
        if (ready := self.compiled.get(plan)) is None:
            ready = self.compiled[plan] = ReadyPlan(plan, tape.entries, program.kept)
        # These are equal. The tape's own are quicker to free now, while they are in the cache.
        tape.entries = ready.entries
        batch = Batch(tape, ready, starts, self.tally, {}, {}, {}, {STATUS: self.stream.status})
        for place in ready.scalars:
            batch.scalars[place] = kept[place].host.tobytes()  # type: ignore[union-attr]
        for place, dtype, size, _ in ready.lasting:
            node = nodes[place]
            batch.memories[place] = self.memory_of(node) if node else Memory(self.pool, dtype, size)
        for place, home in ready.outputs:
            kept[place].memory = batch.memories[home]
        return batch

    def start(self, allow_interrupt: AllowInterrupt) -> None:
        """Sends all that has been recorded. All use of the driver begins with this.

        Requires: the lock is held, and signals are deferred.
        """
        if self.last_thread and self.last_thread is not threading.current_thread():
            raise SystemExit
        self.schedule_tape()
        waiting, stream = self.waiting, self.stream
        while waiting:
            batch, ready = waiting.popleft()
            failures = batch.tape.failures
            try:
                if not (failures and all(place in failures for place in ready.task.outputs)):
                    self.queue_task(batch, ready)
            except Exception as error:  # each driver has its own class for a compiler's errors
                stream.fail(batch.tape, ready.task, Failure.of(error))
            for number in ready.last_used:
                if not batch.memories.pop(number, None) and number in batch.buffers:
                    self.pool.take_back(batch.buffers[number])
            allow_interrupt()
            if self.pool.unsettled > MOST_UNSETTLED and waiting:
                stream.finish(allow_interrupt)
            elif len(stream.unsent) >= MOST_IN_FLIGHT // 4:
                stream.send(allow_interrupt)
        stream.send(allow_interrupt)

    def build(self, form: Form) -> Launches:
        return self.templates.launches(form, self.driver.compile)

    def queue_task(self, batch: Batch, ready: ReadyTask) -> None:
        if ready.dispatches is None:
            launches = self.built(ready.task.general.form)
            ready.dispatches = batch.plan.prepare(ready, launches, self.target.piece)
        try:
            self.find_buffers(batch, ready)
        except MemoryError:
            self.stream.finish(lambda: None)
            self.pool.free_all_idle()
            if self.driver.empty_other_cache:
                self.driver.empty_other_cache()
            self.find_buffers(batch, ready)
        self.stream.unsent.extend(zip(itertools.repeat(batch), ready.dispatches))
        batch.tally.work += ready.terms
        self.stream.since_report.work += ready.terms

    def find_buffers(self, batch: Batch, ready: ReadyTask) -> None:
        for number, sizes in ready.stored:
            if number not in batch.buffers:
                memory = batch.memories.get(number)
                pieces = batch.buffers[number] = memory.place() if memory else self.pool.take(sizes)
                batch.handles[number] = pieces[0].handle
                if pieces[1:]:
                    batch.handles |= {(number, i): x.handle for i, x in enumerate(pieces)}

    def submit(self) -> None:
        with self.lock, Deferred() as allow_interrupt:
            self.start(allow_interrupt)
            if self.pool.unsettled > MOST_UNSETTLED:
                self.stream.finish(allow_interrupt)

    def synchronize(self) -> None:
        with self.lock, Deferred() as allow_interrupt:
            self.start(allow_interrupt)
            self.stream.finish(allow_interrupt)
            failures, self.stream.failures = self.stream.failures, {}
        self.report()
        for failure in failures:
            failure.report()

    def download(self, cell: Cell, start: int, stop: int) -> tuple[Node, HostArray]:
        """Returns the cell's node and those elements, which mean nothing if the node has failed."""
        with self.lock, Deferred() as allow_interrupt:
            self.start(allow_interrupt)
            node = cell.node
            while node.tape == self.tape.number:  # a signal handler has recorded more
                self.start(allow_interrupt)
                node = cell.node
            # Settle any doubt first, or a large array would be fetched twice.
            if stop - start > KEPT:
                self.stream.finish(allow_interrupt)
            stored = np.empty(0 if node.failure else stop - start, stored_type(node.dtype))
            if stored.size:
                reads = (node.memory or self.memory_of(node)).storage().transfers(start, stored)
                self.stream.finish(allow_interrupt, reads)
            if node.failure:
                self.stream.failures.pop(node.failure, None)
        return node, stored.astype(node.dtype, copy=False)

    def keep_on_host(self, cell: Cell) -> bool:
        if cell.node.host is None and not cell.node.failure:
            node, values = self.download(cell, 0, cell.node.size)
            node.host = None if node.failure else values
        return cell.node.host is not None

    def read(self, cell: Cell, start: int, stop: int) -> HostArray:
        if (values := cell.node.host) is not None:
            return read_only(values[start:stop])
        is_kept = cell.node.size <= KEPT
        node, values = self.download(cell, *((0, cell.node.size) if is_kept else (start, stop)))
        if is_kept and not node.failure:
            node.host, values = values, read_only(values[start:stop])
        self.report()
        if node.failure:
            node.failure.report()
        return values

    def report(self) -> None:
        stream = self.stream
        with self.lock:
            if not (stream.faults or stream.since_report.waits):
                stream.since_report.work = 0
                return
            faults, stream.faults = stream.faults, {}
            tally, stream.since_report = stream.since_report, Tally()
        if tally.redone > max(MUCH_REDONE, tally.work / 2) or tally.waits > MANY_WAITS:
            warn(
                f"{min(1, tally.redone / (tally.work or 1)):.1%} of the work was in doubt, and ran "
                f"again on the host, which took {tally.waits} waits: {self.name} cannot be trusted "
                "with some of these values",
                FallbackWarning,
            )
        for fault in faults:
            fault.report()
