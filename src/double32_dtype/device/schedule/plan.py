"""Places each value, from the last to the first, when all that read it have been placed."""

import functools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..kernel.launch import Slot, Target
from ..ops.faults import IGNORED
from ..ops.formula import Read, StoredPart, Term
from ..ops.loop import LoopState
from ..ops.op import ARITHMETIC, MOVE, Instruction, Pointwise
from ..ops.view import Shape, View, compose, dense
from .form import Form, General, Renaming
from .program import Facts, Program, is_large_table

# A value may be worked out more than once, at this many places and for this much more per element.
MOST_COPIES, MOST_WASTE = 8, 4 * ARITHMETIC
FREE_WEIGHT = 4 * MOVE  # about that of a load

RESERVED_PARAMETERS = 48  # for the lengths that an operation's own kernel takes


@dataclass(eq=False)
class Task:
    """The work of one kernel, or of the passes of one operation. It runs at its last entry."""

    time: int
    home: Slot  # of that entry's result
    shape: Shape
    outputs: list[int] = field(default_factory=list)
    instructions: dict[int, Instruction] = field(default_factory=dict)  # latest first
    terms: dict[Read, Term] = field(default_factory=dict)  # likewise
    results: list[Read] = field(default_factory=list)
    loads: set[Read] = field(default_factory=set)  # unless they come to be fused
    cost: int = 0

    @property
    def root(self) -> Instruction:
        return self.instructions[self.time]

    @functools.cached_property
    def general(self) -> General:
        """Requires: the task is complete."""
        (step, _, errors), names = self.root, Renaming()
        terms = tuple([names.term(*item) for item in reversed(self.terms.items())])
        results = tuple(map(names.read, self.results))
        form = Form(step.op, errors, self.shape, names.slot(self.home), results, terms)
        return General(form, names.slots, list(names.offsets))

    @functools.cached_property
    def arrays(self) -> dict[int, Slot]:
        """The stored arrays that it reads or writes, by their numbers in its form."""
        return {self.general.slots[read.slot].number: read.slot for read in self.loads}


class Plan(NamedTuple):
    tasks: list[Task]
    homes: list[Slot]


class Use(NamedTuple):
    task: Task
    view: View


def is_earlier_part(place: int, instruction: Instruction, task: Task) -> bool:
    """Whether the next entry is that task's, and is the next result of the same operation."""
    step, later = instruction.step, task.instructions.get(place + 1)
    if later is None or not isinstance(step.op, StoredPart):
        return False
    next_part = replace(step.op, place=step.op.place + 1)
    return (next_part, step.views, step.starts, *instruction[1:]) == (
        later.step.op,
        later.step.views,
        later.step.starts,
        *later[1:],
    )


class Scheduler:
    def __init__(self, program: Program, target: Target) -> None:
        self.program, self.target, self.facts = program, target, Facts(program)
        self.tasks: list[Task] = []
        self.uses: dict[int, dict[Use, int]] = defaultdict(dict)  # each with its depth
        self.latest_of_shape: dict[Shape, Task] = {}

    def place(self, place: int, instruction: Instruction) -> None:
        op = instruction.step.op
        if not self.uses[place] and place not in self.program.kept:
            # Nothing wants its value, but NumPy would have warned.
            if instruction.errors is IGNORED or (isinstance(op, Pointwise) and not op.can_fault):
                return
        elif place not in self.facts.must_store and self.fuse(place, instruction):
            return
        if isinstance(op, Pointwise):
            self.store_pointwise(place, instruction)
        elif self.tasks and is_earlier_part(place, instruction, task := self.tasks[-1]):
            address = Read(self.facts.homes[place], dense(()), True)
            task.outputs.append(place)
            task.instructions[place] = instruction
            task.results.append(address)
            task.loads.add(address)
        else:
            views = instruction.step.views
            task = self.new_task(place, views[0].shape if views else ())
            task.outputs.append(place)
            task.results += self.read_operands(task, place, instruction, views, op.cost)
            task.loads.add(Read(self.facts.homes[place], dense(()), True))

    def new_task(self, time: int, shape: Shape) -> Task:
        self.tasks.append(Task(time, self.facts.homes[time], shape))
        return self.tasks[-1]

    def reads(self, instruction: Instruction, views: Iterable[View]) -> list[Read]:
        homes, step = self.facts.homes, instruction.step
        return [
            Read(homes[operand], view, i < step.op.windows, step.starts[i])
            for i, (operand, view) in enumerate(zip(instruction.operands, views, strict=True))
        ]

    def read_operands(
        self, task: Task, place: int, instruction: Instruction, views: Iterable[View], depth: int
    ) -> tuple[Read, ...]:
        reads = self.reads(instruction, views)
        for operand, read in zip(instruction.operands, reads, strict=True):
            uses, use = self.uses[operand], Use(task, read.view)
            uses[use] = max(depth, uses.get(use, 0))
        task.instructions[place] = instruction
        task.loads.update(reads)
        task.cost += instruction.step.op.cost
        return tuple(reads)

    def add_term(
        self, use: Use, place: int, instruction: Instruction, views: Iterable[View]
    ) -> Read:
        step, _, errors = instruction
        assert isinstance(step.op, Pointwise)
        read = Read(Slot(place, step.dtype, step.size), use.view)
        depth = self.uses[place].get(use, 0) + step.op.cost
        operands = self.read_operands(use.task, place, instruction, views, depth)
        use.task.terms[read] = Term(step.op, operands, errors)
        use.task.loads.discard(read)
        return read

    def fits(self, task: Task, place: int, reads: list[Read], cost: int) -> bool:
        """Whether the task can make those reads in place of any of that value."""
        loads = {x for x in task.loads if x.slot.number != place}.union(reads)
        slots = {x.slot for x in loads if not x.slot.is_given}
        strides = {x.view.strides for x in loads}
        words = sum(3 if x.slot.is_given or x.is_address else 1 for x in loads)
        return (
            task.cost + cost <= self.target.most_cost
            and sum(self.target.pieces(slot.size) for slot in slots) <= self.target.buffers
            and words + len(task.shape) * len(strides)
            <= self.target.parameters - RESERVED_PARAMETERS
        )

    def is_worth_storing(self, place: int, size: int) -> bool:
        uses = self.uses[place]
        copies = sum(use.view.size for use in uses) / size
        if is_large_table(size, self.facts.sources[place]) and copies <= MOST_COPIES:
            return len(uses) > MOST_COPIES
        waste = (copies - 1) * max(0, self.facts.weights[place] - FREE_WEIGHT)
        return len(uses) > MOST_COPIES or waste > MOST_WASTE

    def is_in_reach(self, use: Use, place: int, cost: int) -> bool:
        depth = self.uses[place].get(use, 0)
        return (
            use.task.time < self.facts.deadlines[place] and depth + cost <= self.target.most_depth
        )

    def fuse(self, place: int, instruction: Instruction) -> bool:
        """Into every kernel that reads it, or into none."""
        step = instruction.step
        if self.is_worth_storing(place, step.size):
            return False
        found: dict[Use, list[View]] = {}
        reads: dict[Task, list[Read]] = defaultdict(list)
        for use in self.uses[place]:
            views = compose(use.view, step.shape, step.views)
            if views is None or not self.is_in_reach(use, place, step.op.cost):
                return False
            found[use] = views
            reads[use.task] += self.reads(instruction, views)
        cost = len(found) * step.op.cost
        if not all(self.fits(task, place, more, cost) for task, more in reads.items()):
            return False
        for use, views in found.items():
            self.add_term(use, place, instruction, views)
        return True

    def can_join(self, task: Task, place: int, instruction: Instruction, address: Read) -> bool:
        """Whether a kernel that stores other values of this shape can store this one too."""
        step, root = instruction.step, task.root
        if isinstance(step.op, LoopState) and isinstance(root.step.op, LoopState):
            return (step.op.whole, instruction.operands) == (root.step.op.whole, root.operands)
        own = Use(task, address.view)
        return (
            task.shape == step.shape
            and isinstance(root.step.op, Pointwise)
            and root.step.op.overwrites is step.op.overwrites is None
            and all(use == own or use.task.time > task.time for use in self.uses[place])
            and (own not in self.uses[place] or not self.is_window(task, place))
            and self.is_in_reach(own, place, step.op.cost)
            and self.fits(
                task, place, [address, *self.reads(instruction, step.views)], step.op.cost
            )
        )

    def is_window(self, task: Task, place: int) -> bool:
        return any(read.is_address and read.slot.number == place for read in task.loads)

    def store_pointwise(self, place: int, instruction: Instruction) -> None:
        step = instruction.step
        address = Read(self.facts.homes[place], dense(step.shape), True)
        first_reader = min((x.task for x in self.uses[place]), key=lambda x: x.time, default=None)
        for task in (first_reader, self.latest_of_shape.get(step.shape)):
            if task and self.can_join(task, place, instruction, address):
                break
        else:
            task = self.latest_of_shape[step.shape] = self.new_task(place, step.shape)
        task.outputs.append(place)
        task.results += (
            address,
            self.add_term(Use(task, address.view), place, instruction, step.views),
        )
        task.loads.add(address)


def schedule(program: Program, target: Target) -> Plan:
    scheduler = Scheduler(program, target)
    for place, entry in reversed(list(enumerate(program.entries))):
        if isinstance(entry, Instruction):
            scheduler.place(place, entry)
    return Plan(scheduler.tasks[::-1], scheduler.facts.homes)
