"""A plan that is ready to send, and one batch that follows it.

All that does not change from batch to batch is worked out once. A launch then has only to look up
its buffers, and to fill in its scalars and offsets.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..kernel.launch import Slot
from ..kernel.status import FAULTS_PER_WORD
from ..ops.op import Instruction, Pass
from ..ops.view import HostArray
from ..schedule import Input, Launches, Plan, Task
from .memory import Buffer, Memory, Storage
from .queue import Tally
from .tape import Tape


@dataclass(eq=False, slots=True)
class Dispatch:
    """Some or all of the threads of a pass. Arrays are named by their slots' numbers in a batch."""

    task: "ReadyTask"
    work: Pass
    program: object
    bindings: list[tuple[int, int]]  # the array and the piece of each
    # The parameters after the header: their constant stretches, and a gap between each two.
    stretches: list[bytes]
    scalars: list[int]  # which fill the gaps
    moving: list[tuple[int, int]]  # the number of one of the batch's offsets, and its parameter
    fault_words: int
    threads: int
    cost: int
    first_thread: int = 0

    def parameters_in(self, batch: "Batch") -> bytearray:
        stretches = self.stretches.copy()
        stretches[1::2] = map(batch.scalars.__getitem__, self.scalars)
        parameters = bytearray().join(stretches)
        for number, word in self.moving:
            memoryview(parameters).cast("i")[word] += batch.starts[number]
        return parameters


@dataclass(eq=False, slots=True)
class ReadyTask:
    task: Task
    stored: list[int]  # the arrays that it needs buffers for, apart from its scratch
    last_used: list[int]  # those that no later task needs
    # The rest is known once its kernels are compiled.
    dispatches: list[Dispatch] | None = None
    scratch: dict[int, Slot] = field(default_factory=dict)  # by their numbers in its form
    terms: int = 0


class ReadyPlan:
    def __init__(self, plan: Plan, entries: list[Input | Instruction]) -> None:
        self.entries = entries  # of the first tape that followed it
        self.homes, self.slot_count = plan.homes, len(plan.homes)
        slots = {slot.number: slot for task in plan.tasks for slot in task.arrays.values()}
        self.stored = [slot for slot in slots.values() if not slot.is_parameter]
        self.scalars = [slot.number for slot in slots.values() if slot.is_parameter]
        self.outputs = [(i, plan.homes[i].number) for task in plan.tasks for i in task.outputs]
        self.tasks: list[ReadyTask] = []
        for task in reversed(plan.tasks):
            stored = [slot.number for slot in task.arrays.values() if not slot.is_parameter]
            last_used = [number for number in stored if slots.pop(number, None)]
            self.tasks.append(ReadyTask(task, stored, last_used))
        self.tasks.reverse()

    def prepare(self, ready: ReadyTask, launches: Launches) -> list[Dispatch]:
        """Numbers the task's scratch arrays after all others, and returns its dispatches."""
        slots, offsets, dispatches = {**ready.task.arrays}, ready.task.general.offsets, []
        for work, program in launches:
            launch = work.launch
            for slot, _ in launch.buffers:
                if slot.number not in slots:
                    scratch = slot._replace(number=self.slot_count)
                    slots[slot.number] = ready.scratch[slot.number] = scratch
                    self.slot_count += 1
            parameters = bytes(launch.parameters_at([constant for _, constant in offsets]))
            stretches, done = [], 0
            for slot, start in launch.scalars:
                stretches += [parameters[done:start], b""]
                done = start + slots[slot.number].dtype.itemsize
            ready.terms += work.threads * work.terms
            dispatch = Dispatch(
                ready,
                work,
                program,
                bindings=[(slots[slot.number].number, piece) for slot, piece in launch.buffers],
                stretches=[*stretches, parameters[done:]],
                scalars=[slots[slot.number].number for slot, _ in launch.scalars],
                moving=[(offsets[i][0], word) for i, word in launch.offsets if offsets[i][0]],
                fault_words=-(-len(launch.faults) // FAULTS_PER_WORD),
                threads=work.threads,
                cost=work.threads * work.terms * work.cost,
            )
            dispatches.append(dispatch)
        return [dispatch for dispatch in dispatches if dispatch.threads]


@dataclass(eq=False, slots=True)
class Batch:
    """A tape that has been scheduled, with its arrays by their slots' numbers."""

    tape: Tape
    plan: ReadyPlan
    starts: Sequence[int]
    tally: Tally
    scalars: dict[int, bytes]
    memories: dict[int, Memory]  # each is dropped once the last task that needs it is queued
    buffers: dict[int, list[Buffer]]  # which stay here, in case a doubt needs them

    def arrays_of(self, ready: ReadyTask, piece: int) -> dict[int, Storage | HostArray]:
        """By their numbers in the task's form."""
        return {
            number: np.frombuffer(self.scalars[slot.number], slot.dtype)
            if slot.is_parameter
            else Storage(slot.dtype, slot.size, piece, self.buffers[slot.number])
            for number, slot in (ready.task.arrays | ready.scratch).items()
        }
