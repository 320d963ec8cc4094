"""A plan that is ready to send: all that does not change from batch to batch is worked out once."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .._recorder import bind
from ..kernel.launch import Slot
from ..kernel.status import FAULTS_PER_WORD
from ..ops.faults import Failure
from ..ops.op import Pass
from ..schedule import Launches, Plan, Task
from .memory import capacities
from .parameters import Fragments

# A buffer is known by its array's number if it is the first piece, and else by (number, piece).
Binding = int | tuple[int, int]
Handles = dict[Binding, object]  # the driver's buffers
STATUS = -1  # the number of the status buffer, which every kernel binds first

# The most bytes that one array hands on to the next. More go back to the pool, which can free them.
MOST_HANDED_ON = 2**24
NEGLIGIBLE = 2**14  # so few bytes may be taken early, or given up late
# A segment ends once it has this many dispatches or new arrays, so that the queue can send or wait.
MOST_DISPATCHES, MOST_TAKEN = 64, 32


@bind
@dataclass(eq=False, slots=True)
class Dispatch:
    """Some or all of the threads of a pass."""

    task: "ReadyTask"
    work: Pass
    program: object
    bindings: tuple[Binding, ...]
    fragments: tuple[int, ...]  # the places of its parameters in a batch's list
    fault_words: int
    threads: int
    cost: int
    first_thread: int = 0


@dataclass(eq=False, slots=True)
class ReadyTask:
    """It names arrays by their numbers in a batch. Arrays that share buffers share a number."""

    task: Task
    stored: dict[int, list[int]]  # the capacities of the buffers of each array that it uses
    slots: dict[int, Slot] = field(default_factory=dict)  # scratch too, by number in its form
    last_used: list[int] = field(default_factory=list)  # the arrays that no later task needs
    dispatches: list[Dispatch] = field(default_factory=list)
    terms: int = 0


class Segment(NamedTuple):
    """Tasks that are queued as one: all their buffers are found first, and given up last."""

    tasks: Sequence[ReadyTask]
    stored: dict[int, list[int]]
    last_used: list[int]
    dispatches: list[Dispatch]
    terms: int


def joined(*tasks: ReadyTask) -> Segment:
    stored = {number: sizes for task in tasks for number, sizes in task.stored.items()}
    last_used = [number for task in tasks for number in task.last_used]
    dispatches = [dispatch for task in tasks for dispatch in task.dispatches]
    return Segment(tasks, stored, last_used, dispatches, sum([task.terms for task in tasks]))


def segments_of(tasks: Sequence[ReadyTask]) -> list[Segment]:
    """Joins the tasks wherever that needs no more memory than to queue them one by one."""
    groups: list[list[ReadyTask]] = []
    known: set[int] = set()
    has_given_up, dispatches, taken = False, MOST_DISPATCHES, 0
    for task in tasks:
        large = {number for number, sizes in task.stored.items() if sizes[0] > NEGLIGIBLE}
        if dispatches >= MOST_DISPATCHES or taken >= MOST_TAKEN or (has_given_up and large - known):
            groups.append([])
            has_given_up, dispatches, taken = False, 0, 0
        groups[-1].append(task)
        has_given_up |= not large.isdisjoint(task.last_used)
        dispatches += len(task.dispatches)
        taken += len(task.stored.keys() - known)
        known.update(task.stored)
    return [joined(*group) for group in groups]


class ReadyPlan:
    """Its tasks are compiled one by one, and it has its segments after the last."""

    def __init__(self, plan: Plan, is_kept: bytes, piece: int) -> None:
        self.homes, self.slot_count, self.piece = plan.homes, len(plan.homes), piece
        slots = {slot.number: slot for task in plan.tasks for slot in task.arrays.values()}
        self.fragments = Fragments(number for number, x in slots.items() if x.is_parameter)
        outputs = [place for task in plan.tasks for place in task.outputs if is_kept[place]]
        self.outputs = [(place, plan.homes[place].number) for place in outputs]
        # The arrays that outlive a batch. The others borrow their buffers only while it needs them.
        lasting = {n for n in slots if is_kept[n]} | {home for _, home in self.outputs}
        self.lasting = {n: x for n, x in slots.items() if n in lasting and not x.is_parameter}

        self.uncompiled = deque(plan.tasks)
        self.failures: list[tuple[Task, Failure]] = []  # of the tasks that could not be compiled
        self.tasks: list[ReadyTask] = []
        self.segments: list[Segment] = []

        self.last_user = {x.number: task for task in plan.tasks for x in task.arrays.values()}
        self.numbers: dict[int, int] = {}  # maps each array's own number to its number in a batch
        # By their capacities, the arrays that are done with, each with the last task to use it.
        self.idle = defaultdict[tuple[int, ...], list[tuple[int, ReadyTask]]](list)

    def compile_next(self, build: Callable[[Task], Launches]) -> None:
        task = self.uncompiled[0]
        try:
            launches = build(task)
            self.add(task, self.with_scratch(task, launches), launches)
        except Exception as error:  # each driver has its own class for a compiler's errors
            self.failures.append((task, Failure.of(error)))
            # It may still be the one that gives up some earlier arrays.
            self.add(task, {n: x for n, x in task.arrays.items() if x.number in self.numbers}, [])
        self.uncompiled.popleft()
        if not self.uncompiled:
            self.segments = segments_of(self.tasks)

    def with_scratch(self, task: Task, launches: Launches) -> dict[int, Slot]:
        """Returns the task's arrays. Its scratch arrays are numbered after all others."""
        slots = {**task.arrays}
        for work, _ in launches:
            for slot, _ in work.launch.buffers:
                if slot.number not in slots:
                    slots[slot.number] = slot._replace(number=self.slot_count)
                    self.slot_count += 1
        return slots

    def add(self, task: Task, slots: dict[int, Slot], launches: Launches) -> None:
        stored = [slot for slot in slots.values() if not slot.is_parameter]
        needs = {slot.number: capacities(slot.dtype, slot.size, self.piece) for slot in stored}
        ready = ReadyTask(task, {self.number_for(*need): need[1] for need in needs.items()})
        for key, (number, dtype, size, is_parameter) in slots.items():
            ready.slots[key] = Slot(self.numbers.get(number, number), dtype, size, is_parameter)
        for number, sizes in needs.items():
            if self.last_user.get(number, task) is task:
                ready.last_used.append(self.numbers[number])
                if number not in self.lasting and sum(sizes) <= MOST_HANDED_ON:
                    self.idle[*sizes].append((self.numbers[number], ready))
        ready.dispatches = [self.dispatch(ready, *x) for x in launches if x[0].threads]
        ready.terms = sum([x.threads * x.work.terms for x in ready.dispatches])
        self.tasks.append(ready)

    def number_for(self, number: int, sizes: list[int]) -> int:
        """A new array takes over the buffers of one that is done with, and so takes its number.

        So a loop goes to the pool only in its first turn. A lasting array must own its buffers, so
        it lets those go back to the pool, where it will find them.
        """
        if number not in self.numbers:
            self.numbers[number] = number
            if idle := self.idle[*sizes]:
                earlier, last_task = idle.pop()
                if number not in self.lasting:
                    last_task.last_used.remove(earlier)
                    self.numbers[number] = earlier
        return self.numbers[number]

    def dispatch(self, ready: ReadyTask, work: Pass, program: object) -> Dispatch:
        launch, slots = work.launch, ready.slots
        pieces = [(slots[slot.number].number, piece) for slot, piece in launch.buffers]
        return Dispatch(
            ready,
            work,
            program,
            bindings=(STATUS, *[(number, piece) if piece else number for number, piece in pieces]),
            fragments=self.fragments.cut_up(launch, ready.task, slots),
            fault_words=-(-len(launch.faults) // FAULTS_PER_WORD),
            threads=work.threads,
            cost=work.threads * work.terms * work.cost,
        )
