"""Dispatches on their way through a driver, and what is done when one is in doubt.

A thread in doubt stores nothing, and every later dispatch does nothing. So at the next wait all
operands are as they were: the host does those threads' work, and sends the rest again.

A kernel that keeps meeting tiny values gets a retry: a slower program that follows each of its
dispatches, and works out the threads in doubt with no wait.
"""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..kernel import status
from ..kernel.dialects import GROUP
from ..kernel.launch import Slot
from ..ops.faults import Failure
from ..ops.op import CannotRedoInPart, Pass
from ..ops.view import Places
from ..schedule import Task
from .driver import SUBMISSION_SECONDS, KernelCall, Transfer
from .memory import Pool
from .queue import Tally
from .redo import Arrays, Redo
from .tape import Tape

MOST_IN_FLIGHT = 256  # dispatches
MOST_SECONDS_IN_FLIGHT = 1.0
# Speeds, in units of cost per second. We start by assuming that of a weak GPU.
FIRST_RATE, LEAST_RATE = 2e10, 1e8
LEAST_THREADS = 32 * GROUP
# How much more a retry costs than its dispatch, if every thread is in doubt. The ratio is 14 for
# sums, and 45 for products.
RETRY_COST = 32
MOST_RETRY_SECONDS = 4 * SUBMISSION_SECONDS  # a watchdog might end a longer one


@dataclass(eq=False, slots=True)
class Run:
    """One run of a task, with its arrays in this batch."""

    task: Task
    tape: Tape
    homes: list[Slot]
    arrays: Arrays
    tally: Tally
    work: int


@dataclass(eq=False, slots=True)
class Dispatch:
    run: Run
    work: Pass
    program: object
    buffers: list[object]
    parameters: bytearray
    first_thread: int
    threads: int
    cost: int


class Stream:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.driver = pool, pool.driver
        self.status = self.driver.allocate(4 * status.STATUS_WORDS)
        self.clear_status(0, status.STATUS_WORDS)
        self.unsent: deque[Dispatch] = deque()
        self.in_flight: list[tuple[Dispatch, int]] = []  # each with its first fault word
        # How many dispatches may be in flight. After a doubt it is 1, or a lasting NaN would take
        # quadratic time.
        self.window = MOST_IN_FLIGHT
        self.next_fault_word = status.FAULTS_START
        self.rate, self.cost_in_flight, self.first_sent = FIRST_RATE, 0, 0.0
        self.redone: list[Run] = []  # the runs that the host has redone since the last wait
        self.faults: dict[status.Fault, None] = {}  # floating-point errors, for the next read
        self.failures: dict[Failure, None] = {}  # errors that have not been raised yet
        self.since_report = Tally()

    def clear_status(self, start: int, stop: int) -> None:
        self.driver.upload(Transfer(self.status, 4 * start, np.zeros(4 * (stop - start), np.uint8)))

    def add(
        self, run: Run, work: Pass, program: object, buffers: list[object], given: bytearray
    ) -> None:
        """Queues a pass, cut into dispatches of bounded time. The status buffer comes first."""
        cost = work.terms * work.cost
        affordable = int(self.rate * SUBMISSION_SECONDS / cost)
        most = min(status.MOST_THREADS, max(LEAST_THREADS, affordable // GROUP * GROUP))
        for first in range(0, work.threads, most):
            count = min(most, work.threads - first)
            self.unsent.append(
                Dispatch(run, work, program, buffers, given, first, count, count * cost)
            )

    def fail(self, tape: Tape, task: Task, failure: Failure) -> None:
        """Marks the results that the failure names, or else all that the task stores."""
        slots = task.general.slots
        named = [
            slot.number for slot, renamed in slots.items() if renamed.number in failure.results
        ]
        self.fail_at(tape, named or task.outputs, Failure(failure.error, failure.message))

    def fail_at(self, tape: Tape, places: list[int], failure: Failure) -> None:
        tape.fail(places, failure)
        self.failures[failure] = None

    def is_full(self) -> bool:
        return (
            len(self.in_flight) >= self.window
            or self.next_fault_word > status.BITMAP_START - 64
            or self.cost_in_flight > self.rate * MOST_SECONDS_IN_FLIGHT
        )

    def retry_seconds(self, dispatch: Dispatch, threads: int) -> float:
        return RETRY_COST * threads * dispatch.cost / dispatch.threads / self.rate

    def threads_to_retry(self, dispatch: Dispatch) -> int:
        """Returns how many of its threads one retry may take, or 0 if they would take too long."""
        affordable = int(SUBMISSION_SECONDS / self.retry_seconds(dispatch, GROUP)) * GROUP
        threads = min(dispatch.threads, max(LEAST_THREADS, affordable))
        return threads if self.retry_seconds(dispatch, threads) <= MOST_RETRY_SECONDS else 0

    def cut(self, dispatch: Dispatch, threads: int) -> Dispatch:
        """Returns a dispatch of the first threads, and puts the rest back to be sent next."""
        if rest := dispatch.threads - threads:
            cost, first = dispatch.cost // dispatch.threads, dispatch.first_thread + threads
            self.unsent.appendleft(
                replace(dispatch, first_thread=first, threads=rest, cost=rest * cost)
            )
            return replace(dispatch, threads=threads, cost=threads * cost)
        return dispatch

    def call(self, one: Dispatch, program: object, rank: int, cost: int) -> KernelCall:
        header = status.HEADER.pack(rank, one.first_thread, one.threads, self.next_fault_word)
        return KernelCall(
            program, one.buffers, header + one.parameters, one.threads, cost / self.rate
        )

    def send_some(self) -> None:
        calls = []
        if not self.in_flight:
            self.first_sent = time.perf_counter()
        while self.unsent and not self.is_full():
            one, rank = self.unsent.popleft(), MOST_IN_FLIGHT - len(self.in_flight)
            retry = self.driver.retry_for(one.program)
            if retry and (threads := self.threads_to_retry(one)):
                one = self.cut(one, threads)
                calls.append(self.call(one, one.program, status.FIRST_TRY, one.cost))
                calls.append(self.call(one, retry, rank, RETRY_COST * one.cost))
            else:
                calls.append(self.call(one, one.program, rank, one.cost))
            self.in_flight.append((one, self.next_fault_word))
            self.next_fault_word += -(-len(one.work.launch.faults) // status.FAULTS_PER_WORD)
            self.cost_in_flight += one.cost
        if calls:
            self.driver.launch(calls)

    def send(self, allow_interrupt: Callable[[], None]) -> None:
        """Sends all unsent dispatches. It waits only to keep the work in flight bounded."""
        while self.unsent:
            with self.abandoning_on_failure():
                self.send_some()
                if self.unsent:
                    self.wait()
            allow_interrupt()

    def finish(self, allow_interrupt: Callable[[], None], reads: Sequence[Transfer] = ()) -> None:
        """Waits for all work. `reads` are downloaded with the status, in the same wait."""
        while self.unsent or self.in_flight or self.redone or reads:
            self.send(allow_interrupt)
            with self.abandoning_on_failure():
                if self.wait(reads):
                    break
        self.pool.settle()

    @contextlib.contextmanager
    def abandoning_on_failure(self) -> Iterator[None]:
        """Marks every result in flight as failed if the driver fails, since none can be trusted.

        The error is raised when those results are read. If there are none, it is raised here.
        """
        try:
            yield
        except (RuntimeError, MemoryError) as error:
            runs = {*self.redone, *(dispatch.run for dispatch, _ in self.in_flight)}
            for run in runs:
                self.fail(run.tape, run.task, Failure.of(error))
            self.redone, self.in_flight, self.cost_in_flight = [], [], 0
            self.next_fault_word = status.FAULTS_START
            self.clear_status(0, status.STATUS_WORDS)
            if not runs:
                self.failures.pop(Failure.of(error), None)
                raise

    def wait(self, reads: Sequence[Transfer] = ()) -> bool:
        """Waits for the work in flight, and returns True if none of it was in doubt."""
        words, started = np.empty(self.next_fault_word, np.int32), time.perf_counter()
        self.driver.download([Transfer(self.status, 0, words.view(np.uint8)), *reads])
        rank, self.redone = int(words[0]), []
        if words.any():
            self.clear_status(0, len(words))
            self.note_faults(words.tolist())
        ran = [dispatch for dispatch, _ in self.in_flight]
        if rank:
            place = MOST_IN_FLIGHT - rank
            self.unsent.extendleft(reversed(ran[place + 1 :]))
            del ran[place + 1 :], self.in_flight[place + 1 :]
        self.measure_rate(sum(dispatch.cost for dispatch in ran), started)
        may_last = bool(rank) and self.settle_doubt(ran[-1])
        self.window = 1 if may_last else min(MOST_IN_FLIGHT, 2 * self.window)
        self.in_flight, self.cost_in_flight, self.next_fault_word = [], 0, status.FAULTS_START
        return not rank

    def measure_rate(self, cost: int, wait_started: float) -> None:
        """Updates the estimate of the device's speed.

        The device may have been idle for part of the time, so only a long wait for much work can
        lower the estimate.
        """
        now = time.perf_counter()
        rate = cost / max(now - self.first_sent, 1e-6)
        was_long = min(now - wait_started, cost / LEAST_RATE) > 1.2 * SUBMISSION_SECONDS
        if rate > self.rate or was_long:
            self.rate = max(rate, self.rate / 4, LEAST_RATE)

    def note_faults(self, words: list[int]) -> None:
        for dispatch, first in self.in_flight:
            for number, fault in enumerate(dispatch.work.launch.faults):
                word, bit = divmod(number, status.FAULTS_PER_WORD)
                if not words[first + word] >> bit & 1:
                    continue
                if isinstance(fault, Failure):
                    self.fail(dispatch.run.tape, dispatch.run.task, fault)
                else:
                    self.faults[fault] = None

    def doubtful_threads(self, dispatch: Dispatch) -> Places:
        words = -(-dispatch.threads // 32)
        bitmap = np.empty(4 * words, np.uint8)
        self.driver.download([Transfer(self.status, 4 * status.BITMAP_START, bitmap)])
        self.clear_status(status.BITMAP_START, status.BITMAP_START + words)
        marked = np.flatnonzero(bitmap != 0)  # few bytes are set, and unpacking them all is slow
        rows, bits = np.unpackbits(bitmap[marked, None], axis=1, bitorder="little").nonzero()
        return dispatch.first_thread + 8 * marked[rows] + bits

    def settle_doubt(self, dispatch: Dispatch) -> bool:
        """Redoes or retries the threads in doubt, and returns whether the doubt is likely to recur.

        It is not likely to if the kernel has just been given a retry. That retry is sent next, for
        the marked threads. If the dispatch is too long for it, the host does the work this last
        time.
        """
        driver, program = self.driver, dispatch.program
        has_new_retry = self.threads_to_retry(dispatch) > 0 and driver.build_retry(program)
        if has_new_retry and self.retry_seconds(dispatch, dispatch.threads) <= MOST_RETRY_SECONDS:
            self.unsent.appendleft(replace(dispatch, program=driver.retry_for(program)))
        else:
            waits = driver.counts.waits
            self.redo(dispatch)
            self.since_report.waits += 1 + driver.counts.waits - waits
        return not has_new_retry

    def redo(self, dispatch: Dispatch) -> None:
        run, work, threads = dispatch.run, dispatch.work, self.doubtful_threads(dispatch)
        if len(threads) > dispatch.threads / 50 and self.driver.improve(dispatch.program):
            self.unsent.appendleft(dispatch)
            return
        host = Redo(self.pool, self.status, run.task, run.arrays, list(run.tape.starts))
        self.redone.append(run)
        redone = len(threads) * work.terms
        try:
            try:
                if work.redo is None:
                    raise CannotRedoInPart
                host.threads(work, threads)
            except CannotRedoInPart:
                self.unsent = deque(later for later in self.unsent if later.run is not run)
                host.whole(run.homes)
                redone = run.work
        except (IndexError, ValueError) as error:  # as for a bad index, which NumPy has now met
            self.fail(run.tape, run.task, Failure(type(error), str(error)))
        self.faults.update(dict.fromkeys(host.faults))
        if not host.has_met_nonfinite:
            self.driver.note_tiny_values(dispatch.program)
        run.tally.redone += redone
        self.since_report.redone += redone
