"""A plan that is ready to send, and one batch that follows it.

All that does not change from batch to batch is worked out once. A launch then has only to look up
its buffers, and to fill in its scalars and offsets.
"""

import operator
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

import numpy as np

from ..kernel.launch import Slot
from ..kernel.status import FAULTS_PER_WORD
from ..ops.op import Instruction, Pass
from ..ops.view import HostArray
from ..schedule import Input, Launches, Plan, Task
from .memory import Buffer, Memory, Storage, capacities
from .queue import Tally
from .tape import Tape

# A driver's buffers, by the array's number for a first piece, and otherwise by (number, piece).
Handles = dict[int | tuple[int, int], object]
STATUS = -1  # the number of the status buffer, which every kernel binds first


def picker(bindings: Sequence[tuple[int, int]]) -> Callable[[Handles], Sequence[object]]:
    keys = [(number, piece) if piece else number for number, piece in bindings]
    return operator.itemgetter(STATUS, *keys) if keys else lambda handles: [handles[STATUS]]


@dataclass(eq=False, slots=True)
class Dispatch:
    """Some or all of the threads of a pass. Arrays are named by their slots' numbers in a batch."""

    task: "ReadyTask"
    work: Pass
    program: object
    handles_in: Callable[[Handles], Sequence[object]]  # picks those of its bindings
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
    last_used: list[int]  # the arrays that no later task needs
    # The rest is known once its kernels are compiled.
    slots: dict[int, Slot] = field(default_factory=dict)  # scratch too, by number in its form
    stored: list[tuple[int, list[int]]] = field(default_factory=list)  # each with its capacities
    dispatches: list[Dispatch] | None = None
    terms: int = 0


class ReadyPlan:
    def __init__(self, plan: Plan, entries: list[Input | Instruction], kept: Set[int]) -> None:
        self.entries = entries  # of the first tape that followed it
        self.homes, self.slot_count = plan.homes, len(plan.homes)
        slots = {slot.number: slot for task in plan.tasks for slot in task.arrays.values()}
        self.scalars = [slot.number for slot in slots.values() if slot.is_parameter]
        outputs = [place for task in plan.tasks for place in task.outputs if place in kept]
        self.outputs = [(place, plan.homes[place].number) for place in outputs]
        # The arrays that outlive a batch. The others borrow their buffers only while it needs them.
        lasting = kept | {home for _, home in self.outputs}
        self.lasting = [x for x in slots.values() if x.number in lasting and not x.is_parameter]
        self.tasks: list[ReadyTask] = []
        for task in reversed(plan.tasks):
            stored = [slot.number for slot in task.arrays.values() if not slot.is_parameter]
            self.tasks.append(ReadyTask(task, [x for x in stored if slots.pop(x, None)]))
        self.tasks.reverse()

    def prepare(self, ready: ReadyTask, launches: Launches, piece: int) -> list[Dispatch]:
        """Numbers the task's scratch arrays after all others, and returns its dispatches."""
        slots, offsets, dispatches = {**ready.task.arrays}, ready.task.general.offsets, []
        for work, program in launches:
            launch = work.launch
            for slot, _ in launch.buffers:
                if slot.number not in slots:
                    slots[slot.number] = slot._replace(number=self.slot_count)
                    self.slot_count += 1
            parameters = bytes(launch.parameters_at([constant for _, constant in offsets]))
            stretches, done = [], 0
            for slot, start in launch.scalars:
                stretches += [parameters[done:start], b""]
                done = start + slots[slot.number].dtype.itemsize
            dispatch = Dispatch(
                ready,
                work,
                program,
                handles_in=picker([(slots[slot.number].number, i) for slot, i in launch.buffers]),
                stretches=[*stretches, parameters[done:]],
                scalars=[slots[slot.number].number for slot, _ in launch.scalars],
                moving=[(offsets[i][0], word) for i, word in launch.offsets if offsets[i][0]],
                fault_words=-(-len(launch.faults) // FAULTS_PER_WORD),
                threads=work.threads,
                cost=work.threads * work.terms * work.cost,
            )
            dispatches.append(dispatch)
        stored = [slot for slot in slots.values() if not slot.is_parameter]
        ready.stored = [(x.number, capacities(x.dtype, x.size, piece)) for x in stored]
        ready.last_used += [x.number for x in stored if x.number >= len(self.homes)]
        ready.slots, ready.terms = slots, sum([x.threads * x.work.terms for x in dispatches])
        return [dispatch for dispatch in dispatches if dispatch.threads]


@dataclass(eq=False, slots=True)
class Batch:
    """A tape that has been scheduled, with its arrays by their slots' numbers."""

    tape: Tape
    plan: ReadyPlan
    starts: Sequence[int]
    tally: Tally
    scalars: dict[int, bytes]
    # Those of the lasting arrays. Each is dropped once the last task that needs it is queued.
    memories: dict[int, Memory]
    buffers: dict[int, list[Buffer]]  # which stay here, in case a doubt needs them
    handles: Handles

    def arrays_of(self, ready: ReadyTask, piece: int) -> dict[int, Storage | HostArray]:
        """By their numbers in the task's form."""
        return {
            number: np.frombuffer(self.scalars[slot.number], slot.dtype)
            if slot.is_parameter
            else Storage(slot.dtype, slot.size, piece, self.buffers[slot.number])
            for number, slot in ready.slots.items()
        }
