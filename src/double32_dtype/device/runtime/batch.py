"""One batch that follows a plan, with the buffers and the parameters that are its own."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._recorder import bind
from ..ops.view import HostArray
from ..schedule import Task
from .memory import Buffer, Memory, Pool, Storage
from .queue import Tally
from .ready import Handles, ReadyPlan, ReadyTask, Segment
from .tape import Tape


@bind
@dataclass(eq=False, slots=True)
class Batch:
    """A tape that has been scheduled, with its arrays by their numbers."""

    tape: Tape
    plan: ReadyPlan
    starts: Sequence[int]
    tally: Tally
    fragments: list[bytes]  # of its parameters. Until it has begun, these are only its scalars.
    # Those of the lasting arrays. Each is dropped once the last task that needs it is queued.
    memories: dict[int, Memory]
    buffers: dict[int, list[Buffer]]  # which stay here, in case a doubt needs them
    handles: Handles
    unqueued: deque[Segment]  # empty until it has begun

    def begin(self) -> None:
        """Requires: its plan is compiled."""
        self.fragments = self.plan.fragments.filled_in(self.fragments, self.starts)
        self.unqueued += self.plan.segments

    def has_failed(self, task: Task) -> bool:
        return all(place in self.tape.failures for place in task.outputs)

    def find_buffers(self, segment: Segment, pool: Pool) -> None:
        buffers, handles = self.buffers, self.handles
        for number, sizes in segment.stored.items():
            if number not in buffers:
                memory = self.memories.get(number)
                pieces = buffers[number] = memory.place() if memory else pool.take(sizes)
                handles[number] = pieces[0].handle
                if len(pieces) > 1:
                    handles |= {(number, i): x.handle for i, x in enumerate(pieces)}

    def give_up_buffers(self, segment: Segment, pool: Pool) -> None:
        for number in segment.last_used:
            if not self.memories.pop(number, None) and number in self.buffers:
                pool.take_back(self.buffers[number])

    def arrays_of(self, ready: ReadyTask) -> dict[int, Storage | HostArray]:
        """By their numbers in the task's form."""
        scalars = self.plan.fragments.scalars
        return {
            number: np.frombuffer(self.fragments[scalars[slot.number]], slot.dtype)
            if slot.is_parameter
            else Storage(slot.dtype, slot.size, self.plan.piece, self.buffers[slot.number])
            for number, slot in ready.slots.items()
        }
