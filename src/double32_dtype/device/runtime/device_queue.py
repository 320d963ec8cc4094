"""The queue of a real device: it schedules each batch, and waits only when a value is wanted."""

import atexit
import functools
import os
import threading
from collections import deque
from collections.abc import Callable
from typing import NoReturn

import numpy as np

from .._recorder import bytes_at
from ..kernel.launch import DType, stored_type
from ..ops.faults import Failure, FallbackWarning, warn
from ..ops.op import Instruction
from ..ops.view import HostArray
from ..schedule import Form, Launches, Plans, Program, Task, Templates
from .batch import Batch
from .driver import Driver
from .interrupts import Deferred
from .memory import MOST_UNSETTLED, ExternalMemory, Memory, Pool
from .queue import Cell, Node, Span, Tally, read_only
from .ready import STATUS, Handles, ReadyPlan, Segment, joined
from .recording import KEPT, RecordingQueue
from .stream import MOST_IN_FLIGHT, Stream
from .tape import Tape

MOST_FORMS, MOST_READY_PLANS = 256, 64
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
        self.compiled = functools.lru_cache(MOST_READY_PLANS)(ReadyPlan)
        self.waiting: deque[Batch] = deque()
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
            # The host keeps its copy of an integer array, which may be an index to be checked.
            if node.size > KEPT and node.size > self.small and node.dtype.kind != "i":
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
            if batch.plan.uncompiled or batch.plan.segments:
                self.waiting.append(batch)

    def batch_for(self, tape: Tape, program: Program, nodes: list[Node | None]) -> Batch:
        starts = list(tape.starts)
        ready = self.compiled(self.plans.find(program, starts), program.is_kept, self.target.piece)
        scalars = bytes_at(nodes, ready.fragments.scalars)
        memories = {}
        for place, dtype, size, _ in ready.lasting.values():
            node = nodes[place]
            memories[place] = self.memory_of(node) if node else Memory(self.pool, dtype, size)
        for place, home in ready.outputs:
            nodes[place].memory = memories[home]  # type: ignore[union-attr]
        handles: Handles = {STATUS: self.stream.status}
        return Batch(tape, ready, starts, self.tally, scalars, memories, {}, handles, deque())

    def start(self, allow_interrupt: AllowInterrupt) -> None:
        """Sends all that has been recorded. All use of the driver begins with this.

        Requires: the lock is held, and signals are deferred.
        """
        if self.last_thread and self.last_thread is not threading.current_thread():
            raise SystemExit
        self.schedule_tape()
        waiting, stream = self.waiting, self.stream
        while waiting:
            if (batch := waiting[0]).plan.uncompiled:
                batch.plan.compile_next(self.launches_of)
            else:
                self.queue_segment(batch)
                if not batch.unqueued:
                    waiting.popleft()
            allow_interrupt()
            if self.pool.unsettled > MOST_UNSETTLED and waiting:
                stream.finish(allow_interrupt)
            elif len(stream.unsent) >= MOST_IN_FLIGHT // 4:
                stream.send(allow_interrupt)
        stream.send(allow_interrupt)

    def build(self, form: Form) -> Launches:
        return self.templates.launches(form, self.driver.compile)

    def launches_of(self, task: Task) -> Launches:
        return self.built(task.general.form)

    def begin(self, batch: Batch) -> None:
        batch.begin()
        if batch.plan.failures:
            self.compiled.cache_clear()  # so that the next batch tries again
        for task, failure in batch.plan.failures:
            if not batch.has_failed(task):
                self.stream.fail(batch.tape, task, failure)

    def queue_segment(self, batch: Batch) -> None:
        """Queues the batch's next segment. After any error, its tasks are queued one by one."""
        if not batch.unqueued:
            self.begin(batch)
        segment = batch.unqueued.popleft()
        first, is_alone = segment.tasks[0].task, len(segment.tasks) == 1
        try:
            is_queued = not batch.tape.failures or (is_alone and not batch.has_failed(first))
            if is_queued:
                self.queue_dispatches(batch, segment)
        except Exception as error:  # as for a lack of memory, or an upload that failed
            is_queued = False
            if is_alone:
                self.stream.fail(batch.tape, first, Failure.of(error))
        if is_queued or is_alone:
            batch.give_up_buffers(segment, self.pool)
        else:
            batch.unqueued.extendleft(map(joined, reversed(segment.tasks)))

    def queue_dispatches(self, batch: Batch, segment: Segment) -> None:
        try:
            batch.find_buffers(segment, self.pool)
        except MemoryError:
            self.stream.finish(lambda: None)
            self.pool.free_all_idle()
            if self.driver.empty_other_cache:
                self.driver.empty_other_cache()
            batch.find_buffers(segment, self.pool)
        self.stream.unsent += [(batch, dispatch) for dispatch in segment.dispatches]
        batch.tally.work += segment.terms
        self.stream.since_report.work += segment.terms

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

    def download(self, *spans: Span) -> list[tuple[Node, HostArray]]:
        """Returns each cell's node and those elements, which mean nothing if it has failed."""
        found, reads = [], []
        with self.lock, Deferred() as allow_interrupt:
            self.start(allow_interrupt)
            for cell, start, stop in spans:
                while (node := cell.node).tape == self.tape.number:  # a signal handler's work
                    self.start(allow_interrupt)
                if node.host is not None:
                    found.append((node, node.host[start:stop]))
                    continue
                # Settle any doubt first, or a large array would be fetched twice.
                if stop - start > KEPT:
                    self.stream.finish(allow_interrupt)
                stored = np.empty(0 if node.failure else stop - start, stored_type(node.dtype))
                found.append((node, stored))
                if stored.size:
                    reads += self.memory_of(node).storage().transfers(start, stored)
            if reads:
                self.stream.finish(allow_interrupt, reads)
        return [(node, x if x.dtype is node.dtype else x.astype(node.dtype)) for node, x in found]

    def keep_on_host(self, cell: Cell) -> bool:
        if cell.node.host is None and not cell.node.failure:
            ((node, values),) = self.download((cell, 0, cell.node.size))
            node.host = None if node.failure else values
        return cell.node.host is not None

    def read(self, cell: Cell, start: int, stop: int) -> HostArray:
        if (values := cell.node.host) is not None:
            return read_only(values[start:stop])
        is_kept = cell.node.size <= KEPT
        ((node, values),) = self.download(
            (cell, 0, cell.node.size) if is_kept else (cell, start, stop)
        )
        if is_kept and not node.failure:
            node.host, values = values, read_only(values[start:stop])
        if node.failure:
            self.stream.failures.pop(node.failure, None)
        self.report()
        if node.failure:
            node.failure.report()
        return values

    def peek(self, *spans: Span) -> list[HostArray | None]:
        found = [None if node.failure else values for node, values in self.download(*spans)]
        self.report()
        return found

    def report(self) -> None:
        stream = self.stream
        if not (stream.faults or stream.since_report.waits):
            stream.since_report.work = 0
            return
        with self.lock:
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
