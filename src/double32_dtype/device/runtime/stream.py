"""Dispatches on their way through a driver, and what is done when one is in doubt.

A thread in doubt stores nothing, and every later dispatch does nothing. So at the next wait all
operands are as they were: the host does those threads' work, and sends the rest again.

A kernel that keeps meeting tiny values gets a retry: a slower program that follows each of its
dispatches, and works out the threads in doubt with no wait.
"""

import array
import functools
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from .._recorder import kernel_call
from ..kernel import status
from ..kernel.dialects import GROUP
from ..ops.faults import Failure
from ..ops.op import CannotRedoInPart
from ..ops.view import Places
from ..schedule import Task
from .batch import Batch
from .driver import SUBMISSION_SECONDS, Transfer
from .memory import Pool
from .queue import Tally
from .ready import Dispatch
from .redo import Redo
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
LONG_WAIT = 1.2 * SUBMISSION_SECONDS
LAST_FAULT_WORD = status.BITMAP_START - 64  # which leaves room for the faults of any one kernel

Queued = tuple[Batch, Dispatch]


class Stream:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.driver = pool, pool.driver
        self.status = self.driver.allocate(4 * status.STATUS_WORDS)
        self.clear_status(0, status.STATUS_WORDS)
        self.status_read = functools.lru_cache(64)(self.new_status_read)
        self.unsent: deque[Queued] = deque()
        self.in_flight: list[tuple[Batch, Dispatch, int]] = []  # each with its first fault word
        # How many dispatches may be in flight. After a doubt it is 1, or a lasting NaN would take
        # quadratic time.
        self.window = MOST_IN_FLIGHT
        self.next_fault_word = status.FAULTS_START
        self.rate, self.cost_in_flight, self.first_sent = FIRST_RATE, 0, 0.0
        self.redone: list[Queued] = []  # what the host has redone since the last wait
        self.faults: dict[status.Fault, None] = {}  # floating-point errors, for the next read
        self.failures: dict[Failure, None] = {}  # errors that have not been raised yet
        self.since_report = Tally()

    def new_status_read(self, length: int) -> tuple[Transfer, Sequence[int]]:
        """Returns the download of the status's first words, and the words that it fills in."""
        words = array.array("i", [0] * length)
        return Transfer(self.status, 0, np.frombuffer(words, np.uint8)), words

    def clear_status(self, start: int, stop: int) -> None:
        self.driver.upload(Transfer(self.status, 4 * start, np.zeros(4 * (stop - start), np.uint8)))

    def fail(self, tape: Tape, task: Task, failure: Failure) -> None:
        """Marks the results that the failure names, or else all that the task stores."""
        slots = task.general.slots
        spoiled = [
            slot.number for slot, renamed in slots.items() if renamed.number in failure.results
        ]
        self.fail_at(tape, spoiled or task.outputs, Failure(failure.error, failure.message))

    def fail_at(self, tape: Tape, places: list[int], failure: Failure) -> None:
        tape.fail(places, failure)
        self.failures[failure] = None

    def retry_seconds(self, dispatch: Dispatch, threads: int) -> float:
        return RETRY_COST * threads * dispatch.cost / dispatch.threads / self.rate

    def threads_to_retry(self, dispatch: Dispatch) -> int:
        """Returns how many of its threads one retry may take, or 0 if they would take too long."""
        affordable = int(SUBMISSION_SECONDS / self.retry_seconds(dispatch, GROUP)) * GROUP
        threads = min(dispatch.threads, max(LEAST_THREADS, affordable))
        return threads if self.retry_seconds(dispatch, threads) <= MOST_RETRY_SECONDS else 0

    def cut(self, batch: Batch, dispatch: Dispatch, threads: int) -> Dispatch:
        """Returns a dispatch of the first threads, and puts the rest back to be sent next."""
        if (rest := dispatch.threads - threads) <= 0:
            return dispatch
        cost, first = dispatch.cost // dispatch.threads, dispatch.first_thread + threads
        later = replace(dispatch, first_thread=first, threads=rest, cost=rest * cost)
        self.unsent.appendleft((batch, later))
        return replace(dispatch, threads=threads, cost=threads * cost)

    def threads_in_time(self, dispatch: Dispatch) -> int:
        """Returns how many of its threads one launch may take."""
        affordable = int(self.rate * SUBMISSION_SECONDS * dispatch.threads / dispatch.cost)
        return min(status.MOST_THREADS, max(LEAST_THREADS, affordable // GROUP * GROUP))

    def send_some(self) -> None:
        calls, unsent, in_flight, driver = [], self.unsent, self.in_flight, self.driver
        if not in_flight:
            self.first_sent = time.perf_counter()
        rate, word, may_retry = self.rate, self.next_fault_word, driver.target.has_doubt
        most_at_once, most_in_flight = rate * SUBMISSION_SECONDS, rate * MOST_SECONDS_IN_FLIGHT
        for rank in range(MOST_IN_FLIGHT - len(in_flight), MOST_IN_FLIGHT - self.window, -1):
            if not unsent or word > LAST_FAULT_WORD or self.cost_in_flight > most_in_flight:
                break
            batch, one = unsent.popleft()
            if one.cost > most_at_once or one.threads > status.MOST_THREADS:
                one = self.cut(batch, one, self.threads_in_time(one))
            retry = may_retry and driver.retry_for(one.program)
            if retry and (threads := self.threads_to_retry(one)):
                one = self.cut(batch, one, threads)
                seconds = one.cost / rate
                calls.append(kernel_call(batch, one, one.program, status.FIRST_TRY, word, seconds))
                calls.append(kernel_call(batch, one, retry, rank, word, RETRY_COST * seconds))
            else:
                calls.append(kernel_call(batch, one, one.program, rank, word, one.cost / rate))
            in_flight.append((batch, one, word))
            self.next_fault_word = word = word + one.fault_words
            self.cost_in_flight += one.cost
        if calls:
            driver.launch(calls)

    def send(self, allow_interrupt: Callable[[], None]) -> None:
        """Sends all unsent dispatches. It waits only to keep the work in flight bounded."""
        while self.unsent:
            try:
                self.send_some()
                if self.unsent:
                    self.wait()
            except (RuntimeError, MemoryError) as error:
                self.abandon(error)
            allow_interrupt()

    def finish(self, allow_interrupt: Callable[[], None], reads: Sequence[Transfer] = ()) -> None:
        """Waits for all work. `reads` are downloaded with the status, in the same wait."""
        while self.unsent or self.in_flight or self.redone or reads:
            self.send(allow_interrupt)
            try:
                if self.wait(reads):
                    break
            except (RuntimeError, MemoryError) as error:
                self.abandon(error)
        self.pool.settle()

    def abandon(self, error: Exception) -> None:
        """Marks every result in flight as failed, since none can be trusted once the driver fails.

        The error is raised when those results are read. If there are none, it is raised here.
        """
        sent = [*self.redone, *((batch, one) for batch, one, _ in self.in_flight)]
        runs = {(batch, one.task) for batch, one in sent}
        for batch, ready in runs:
            self.fail(batch.tape, ready.task, Failure.of(error))
        self.redone, self.in_flight, self.cost_in_flight = [], [], 0
        self.next_fault_word = status.FAULTS_START
        self.clear_status(0, status.STATUS_WORDS)
        if not runs:
            self.failures.pop(Failure.of(error), None)
            raise error

    def wait(self, reads: Sequence[Transfer] = ()) -> bool:
        """Waits for the work in flight, and returns True if none of it was in doubt."""
        (transfer, words), started = self.status_read(self.next_fault_word), time.perf_counter()
        self.driver.download([transfer, *reads])
        ran, cost = self.in_flight, self.cost_in_flight
        rank, self.redone = words[0], []
        if any(words):
            self.clear_status(0, len(words))
            self.note_faults(words)
        if rank:
            place = MOST_IN_FLIGHT - rank
            self.unsent.extendleft((batch, one) for batch, one, _ in reversed(ran[place + 1 :]))
            del ran[place + 1 :]
            cost = sum(one.cost for _, one, _ in ran)
        self.measure_rate(cost, started)
        may_last = bool(rank) and self.settle_doubt(*ran[-1][:2])
        self.window = 1 if may_last else min(MOST_IN_FLIGHT, 2 * self.window)
        self.in_flight, self.cost_in_flight, self.next_fault_word = [], 0, status.FAULTS_START
        return not rank

    def measure_rate(self, cost: int, wait_started: float) -> None:
        """Updates the estimate of the device's speed.

        The device may have been idle for part of the time, so only a long wait for much work can
        lower the estimate.
        """
        now = time.perf_counter()
        rate = cost / (now - self.first_sent + 1e-6)
        was_long = now - wait_started > LONG_WAIT and cost > LONG_WAIT * LEAST_RATE
        if rate > self.rate or was_long:
            self.rate = max(rate, self.rate / 4, LEAST_RATE)

    def note_faults(self, words: Sequence[int]) -> None:
        for batch, dispatch, first in self.in_flight:
            for number, fault in enumerate(dispatch.work.launch.faults):
                word, bit = divmod(number, status.FAULTS_PER_WORD)
                if not words[first + word] >> bit & 1:
                    continue
                if isinstance(fault, Failure):
                    self.fail(batch.tape, dispatch.task.task, fault)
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

    def settle_doubt(self, batch: Batch, dispatch: Dispatch) -> bool:
        """Redoes or retries the threads in doubt, and returns whether the doubt is likely to recur.

        It is not likely to if the kernel has just been given a retry. That retry is sent next, for
        the marked threads. If the dispatch is too long for it, the host does the work this last
        time.
        """
        driver, program = self.driver, dispatch.program
        has_new_retry = self.threads_to_retry(dispatch) > 0 and driver.build_retry(program)
        if has_new_retry and self.retry_seconds(dispatch, dispatch.threads) <= MOST_RETRY_SECONDS:
            self.unsent.appendleft((batch, replace(dispatch, program=driver.retry_for(program))))
        else:
            waits = driver.counts.waits
            self.redo(batch, dispatch)
            self.since_report.waits += 1 + driver.counts.waits - waits
        return not has_new_retry

    def redo(self, batch: Batch, dispatch: Dispatch) -> None:
        ready, work, threads = dispatch.task, dispatch.work, self.doubtful_threads(dispatch)
        if len(threads) > dispatch.threads / 50 and self.driver.improve(dispatch.program):
            self.unsent.appendleft((batch, dispatch))
            return
        arrays = batch.arrays_of(ready)
        host = Redo(self.pool, self.status, ready.task, arrays, batch.starts)
        self.redone.append((batch, dispatch))
        redone = len(threads) * work.terms
        try:
            try:
                if work.redo is None:
                    raise CannotRedoInPart
                host.threads(work, threads)
            except CannotRedoInPart:
                self.unsent = deque(x for x in self.unsent if (x[0], x[1].task) != (batch, ready))
                host.whole(batch.plan.homes)
                redone = ready.terms
        except (IndexError, ValueError) as error:  # as for a bad index, which NumPy has now met
            self.fail(batch.tape, ready.task, Failure(type(error), str(error)))
        self.faults.update(dict.fromkeys(host.faults))
        if not host.has_met_nonfinite:
            self.driver.note_tiny_values(dispatch.program)
        batch.tally.redone += redone
        self.since_report.redone += redone
