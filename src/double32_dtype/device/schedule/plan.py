"""Decides which kernel computes each value.

It goes from the last value to the first, so all the readers of a value are placed before it is.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..kernel.launch import Slot, Target
from ..ops.faults import IGNORED
from ..ops.formula import FormulaTerm, Read, StoredPart
from ..ops.joins import MOST_PIECES, Join
from ..ops.loop import LoopState
from ..ops.op import ARITHMETIC, ELEMENTARY, MOVE, Instruction, Pointwise, Step
from ..ops.pointwise import Cast
from ..ops.products import Dots
from ..ops.view import Shape, View, compose, dense
from ..ops.writes import Surroundings, Write
from .hazards import Apart, Hazards, Overlaps
from .program import Facts, Program, is_large_table, loop_shape
from .task import Draft, Task

# Fusing may compute a value more than once. These limit the number of copies, and the extra cost
# for each element.
MOST_COPIES, MOST_WASTE = 8, 4 * ARITHMETIC
FREE_WEIGHT = 4 * MOVE  # about the cost of a load
LAUNCH_COST = 2**24  # the work that a GPU does in about the time of a launch
MOST_SCALAR_WEIGHT = 2 * ELEMENTARY
# Writes share a kernel only while it is small, since each different number of writes is another
# kernel to compile.
MOST_WRITES, MOST_WRITES_COST = 16, ELEMENTARY
# From this cost up, a kernel's arithmetic hides the time of its loads and stores.
LEAST_TURN_COST = 2 * ELEMENTARY
MOST_TRIED = 3  # how many kernels of the right shape are tried for a value that must be stored
MOST_FORESEEN = 256  # how many values `reads_in_time` may search

RESERVED_PARAMETERS = 48  # for the lengths that an operation's own kernel takes


@dataclass(eq=False)
class Plan:
    tasks: list[Task]
    homes: list[Slot]
    conditions: list[Apart]  # a batch can use the plan only if its offsets meet these


class Use(NamedTuple):
    task: Draft
    view: View


class Derivation(NamedTuple):
    """How a thread works out its element of some view of a value."""

    op: Pointwise
    operands: Sequence[int]
    reads: Sequence[Read]
    target: Read  # where it goes, if it is stored


class Scheduler:
    def __init__(
        self, program: Program, target: Target, overlaps: Overlaps, moved: Set[int] = frozenset()
    ) -> None:
        self.program, self.target, self.facts = program, target, Facts(program, target, moved)
        self.moved = moved  # the writes whose results get new memory
        self.hazards = Hazards(self.facts.overwriters, overlaps)
        self.tasks: list[Draft] = []
        # For each value, its uses and the depth of each.
        self.uses: dict[int, dict[Use, int]] = defaultdict(dict)
        # The elementwise tasks, by shape.
        self.of_shape: dict[Shape, list[Draft]] = defaultdict(list)
        self.in_time: set[tuple[int, Use]] = set()  # what `reads_in_time` has found
        for place, entry in reversed(list(enumerate(program.entries))):
            if isinstance(entry, Instruction):
                self.place(place, entry)

    def place(self, place: int, instruction: Instruction) -> None:
        op = instruction.step.op
        if not self.uses[place] and not self.program.is_kept[place]:
            # An unused value is dropped, unless computing it could give one of NumPy's warnings.
            is_harmless = isinstance(op, Join) or (isinstance(op, Pointwise) and not op.can_fault)
            if instruction.errors is IGNORED or is_harmless:
                return
        elif place not in self.facts.must_store and self.fuse(place):
            return
        if isinstance(op, LoopState):
            self.store_loop_state(place, instruction)
        elif isinstance(op, Pointwise | Join | Write):
            self.store_elementwise(place)
            if place in self.moved:
                self.copy_surroundings(place, instruction)
        elif self.tasks and is_earlier_part(place, instruction, task := self.tasks[-1]):
            address = Read(self.facts.homes[place], dense(()), True)
            task.outputs.append(place)
            task.instructions[place] = instruction
            task.results.append(address)
            task.loads[address] = None
        else:
            views = instruction.step.views
            if isinstance(op, Dots) and (shape := self.unflattened_terms(instruction)):
                op, views = replace(op, term_axes=len(shape)), tuple(x.split(shape) for x in views)
            task = self.new_task(place, views[0].shape if views else (), is_elementwise=False)
            task.op = op
            task.outputs.append(place)
            task.results += (reads := self.reads(instruction, views))
            self.add_reads(task, place, instruction.operands, reads, op.cost)
            task.loads[Read(self.facts.homes[place], dense(()), True)] = None

    def unflattened_terms(self, product: Instruction) -> Shape:
        """Returns the shape of a fusible factor that was flattened, as by `vdot`, or else ().

        Only in that shape can strides express the factor's reads of slices and broadcasts.
        """
        entries = (self.program.entries[operand] for operand in product.operands)
        terms = product.step.views[0].shape[-1]
        for step in (entry.step for entry in entries if isinstance(entry, Instruction)):
            if step.is_fusible and len(step.shape) > 1 and step.size == terms:
                return step.shape
        return ()

    def new_task(self, time: int, shape: Shape, is_elementwise: bool) -> Draft:
        op = self.program.instruction(time).step.op
        self.tasks.append(Draft(time, op, self.facts.homes[time], shape, is_elementwise))
        return self.tasks[-1]

    def reads(self, instruction: Instruction, views: Iterable[View]) -> list[Read]:
        homes, step = self.facts.homes, instruction.step
        return [
            Read(homes[operand], view, i < step.op.address_operands, step.starts[i])
            for i, (operand, view) in enumerate(zip(instruction.operands, views, strict=True))
        ]

    def derivation(self, place: int, view: View) -> Derivation | None:
        """Returns how to compute that view of a value, or None if strides cannot express its reads.

        For a write, the view is of the elements that are written.
        """
        step, operands, _ = instruction = self.program.instruction(place)
        op, target = step.op, Read(self.facts.homes[place], view, True)
        if isinstance(op, Join):
            if (found := op.locate(step, view)) is None:
                return None
            i, piece = found
            read = Read(self.facts.homes[operands[i]], piece, False, step.starts[i])
            return Derivation(Cast(step.dtype, step.dtype), [operands[i]], [read], target)
        if (views := compose(view, loop_shape(step), step.views)) is None:
            return None
        reads = self.reads(instruction, views)
        if isinstance(op, Write):
            return Derivation(
                op.inner, operands[1:], reads[1:], reads[0]._replace(slot=target.slot)
            )
        assert isinstance(op, Pointwise)
        return Derivation(op, operands, reads, target)

    def add_reads(
        self, task: Draft, place: int, operands: Sequence[int], reads: Sequence[Read], depth: int
    ) -> None:
        for operand, read in zip(operands, reads, strict=True):
            uses, use = self.uses[operand], Use(task, read.view)
            uses[use] = max(depth, uses.get(use, 0))
        task.instructions[place] = instruction = self.program.instruction(place)
        task.loads |= dict.fromkeys(reads)
        task.cost += instruction.step.op.cost

    def add_term(self, use: Use, place: int, derivation: Derivation) -> Read:
        step, _, errors = self.program.instruction(place)
        read = Read(Slot(place, step.dtype, step.size), use.view)
        depth = self.uses[place].get(use, 0) + step.op.cost
        self.add_reads(use.task, place, derivation.operands, derivation.reads, depth)
        use.task.terms[read] = FormulaTerm(derivation.op, tuple(derivation.reads), errors)
        use.task.loads.pop(read, None)
        return read

    def add_output(self, use: Use, place: int, derivation: Derivation) -> None:
        task, target, (step, operands, _) = (
            use.task,
            derivation.target,
            self.program.instruction(place),
        )
        task.outputs.append(place)
        if task.is_elementwise or isinstance(step.op, LoopState):
            task.results += target, self.add_term(use, place, derivation)
        else:
            task.stores.append((target, self.add_term(use, place, derivation)))
        task.loads[target] = None
        task.targets.add(target)
        if isinstance(step.op, Write):
            self.uses[operands[0]].setdefault(Use(task, target.view), 0)
            self.hazards.writes[place].append((task, target))
            self.in_time.clear()

    # What a kernel can take

    def fits(self, task: Draft, place: int, derivations: list[Derivation], is_stored: bool) -> bool:
        """Whether the task can work out those views of a value, in place of loading them."""
        loads = task.loads.keys() - {
            Read(self.facts.homes[place], x.target.view) for x in derivations
        }
        for derivation in derivations:
            loads.update(derivation.reads, [derivation.target] * is_stored)
        slots = {x.slot for x in loads if not x.slot.is_parameter}
        strides = {x.view.strides for x in loads}
        words = sum(3 if x.slot.is_parameter or x.is_address else 1 for x in loads)
        cost = len(derivations) * self.program.instruction(place).step.op.cost
        return (
            task.cost + cost <= self.target.most_cost
            and sum(self.target.pieces(slot.size) for slot in slots) <= self.target.buffers
            and words + len(task.shape) * len(strides)
            <= self.target.parameters - RESERVED_PARAMETERS
        )

    def is_in_reach(self, use: Use, place: int, derivation: Derivation) -> bool:
        depth = self.uses[place].get(use, 0) + self.program.instruction(place).step.op.cost
        return (
            depth <= self.target.most_depth
            and not self.is_between_turns(use.task, place)
            and self.reads_in_time(use.task, place, derivation)
        )

    def is_between_turns(self, task: Draft, place: int) -> bool:
        """Whether the value looks like the state between two turns of a Runge-Kutta loop.

        Such a value is made of joins, and is the only operand that a long kernel still lacks.
        Ending the kernel here gives every turn the same kernel.
        """
        facts, op = self.facts, self.program.instruction(place).step.op
        if place not in facts.cuts or isinstance(op, Join) or task.cost < LEAST_TURN_COST:
            return False
        numbers = {read.slot.number for read in task.loads}
        others = {number for number in numbers if number < place} - facts.must_store
        return place in numbers and not others and place not in task.instructions

    def reads_in_time(self, task: Draft, place: int, derivation: Derivation) -> bool:
        """Whether the derivation's operands are still unchanged by writes when the task runs.

        The search continues through operands that may be fused too. If a write would spoil one of
        their reads, it is better to store this one value than each of those.
        """
        facts, waiting, seen = self.facts, [derivation], set()
        if not task.is_elementwise and task.time >= facts.deadlines[place]:
            return False
        while waiting:
            derivation = waiting.pop()
            for operand, read in zip(derivation.operands, derivation.reads, strict=True):
                if not self.hazards.can_read(task, operand, read):
                    return False
                is_at_risk = place <= facts.deadlines[operand] <= task.time
                key = operand, Use(task, read.view)
                is_known = operand in facts.must_store or key in seen or key in self.in_time
                if is_at_risk and not is_known:
                    seen.add(key)
                    waiting += filter(None, [self.derivation(operand, read.view)])
            if len(seen) > MOST_FORESEEN:
                return False
        self.in_time |= seen
        return True

    # Fusing

    def is_cheap_scalar(self, place: int, task: Draft) -> bool:
        """Whether a scalar is cheap enough for every thread of the task to compute it.

        It is if that takes less time than a launch, or if the thread's loads hide the time.
        """
        weight = self.facts.weights[place]
        if self.facts.homes[place].size > 1 or weight > MOST_SCALAR_WEIGHT:
            return False
        arrays = sum(any(read.view.strides) for read in task.loads) * task.is_elementwise
        slowdown = 2 if self.target.has_doubt else 1  # a shader's arithmetic is that much longer
        is_hidden = (weight - FREE_WEIGHT) * slowdown <= arrays * ARITHMETIC
        return is_hidden or weight * dense(task.shape).size <= LAUNCH_COST

    def is_worth_storing(self, place: int) -> bool:
        uses, size = self.uses[place], self.facts.homes[place].size
        copies = sum(use.view.size for use in uses) / size
        if len(uses) > (MOST_COPIES if copies > 1 else MOST_PIECES):
            return True
        if is_large_table(size, self.facts.sources[place]) and copies <= MOST_COPIES:
            return False
        waste = (copies - 1) * max(0, self.facts.weights[place] - FREE_WEIGHT)
        return waste > MOST_WASTE and not all(self.is_cheap_scalar(place, x.task) for x in uses)

    def fuse(self, place: int) -> bool:
        """Fuses a value into all the kernels that read it, or none, and returns whether it did."""
        if self.is_worth_storing(place):
            return False
        is_join = isinstance(self.program.instruction(place).step.op, Join)
        found: dict[Draft, list[Derivation]] = defaultdict(list)
        for use in self.uses[place]:
            # The host may redo a task that is not elementwise step by step, and would then need
            # every piece of the join.
            if is_join and not use.task.is_elementwise:
                return False
            derivation = self.derivation(place, use.view)
            if derivation is None or not self.is_in_reach(use, place, derivation):
                return False
            found[use.task].append(derivation)
        if not all(self.fits(task, place, more, is_stored=False) for task, more in found.items()):
            return False
        for task, derivations in found.items():
            for derivation in derivations:
                self.add_term(Use(task, derivation.target.view), place, derivation)
        return True

    # Storing

    def store_loop_state(self, place: int, instruction: Instruction) -> None:
        """All the arrays of one loop's state are stored by one kernel."""
        step = instruction.step
        if not (self.tasks and is_same_loop(instruction, (task := self.tasks[-1]).root)):
            task = self.new_task(place, step.shape, is_elementwise=False)
        derivation = self.derivation(place, dense(step.shape))
        assert derivation
        self.add_output(Use(task, dense(step.shape)), place, derivation)

    def store_elementwise(self, place: int) -> None:
        """Stores an elementwise value.

        Each part joins a kernel that stores other values of its shape, if it can wait for that
        kernel.
        """
        step = self.program.instruction(place).step
        shape, cuts = loop_shape(step), self.facts.cuts.get(place)
        parts = cuts.parts(shape) if cuts else [dense(shape)]
        if isinstance(step.op, Write):
            self.hazards.writes[place] = []
            next_parts = self.hazards.writes.get(self.facts.overwriters.get(place, -1))
            first_choice = next_parts[0][0] if next_parts else None
        else:
            readers = (use.task for use in self.uses[place])
            first_choice = min(readers, key=lambda task: task.time, default=None)
            if first_choice and self.store_scalar_in(first_choice, place):
                return
            if first_choice and not cuts and self.store_while_reducing(first_choice, place):
                return
        for part in parts:
            derivation = self.derivation(place, part)
            assert derivation
            # The latest kernel is tried first, so that matching stages of independent chains share
            # one.
            others = self.of_shape[part.shape][-(MOST_TRIED if first_choice else 1) :]
            for task in (first_choice, *others):
                if task and self.can_store(Use(task, part), place, derivation, parts):
                    break
            else:
                task = self.new_task(place, part.shape, is_elementwise=True)
                self.of_shape[part.shape].append(task)
            self.add_output(Use(task, part), place, derivation)

    def store_scalar_in(self, task: Draft, place: int) -> bool:
        """Tries to store a scalar from a task of any shape, and returns whether it could.

        Every thread computes the scalar, and the first one stores it.
        """
        use = Use(task, dense(()).broadcast(task.shape))
        derivation = self.derivation(place, use.view) if self.is_cheap_scalar(place, task) else None
        if derivation is None or not self.can_store(use, place, derivation, [use.view]):
            return False
        self.add_output(use, place, derivation)
        return True

    def store_while_reducing(self, task: Draft, place: int) -> bool:
        """Tries to store a value from the reduction that reads it, and returns whether it could.

        That pays only if memory limits the speed, which it does not on a CPU or for a costly value.
        """
        is_limited = not self.target.interleaves and self.facts.weights[place] < ELEMENTARY
        if not (is_limited and task.op.can_store_operands):
            return False
        use = next(use for use in self.uses[place] if use.task is task)
        whole = dense(self.program.instruction(place).step.shape)
        if use.view.long_axes != whole.long_axes:
            return False
        derivation = self.derivation(place, use.view)
        if derivation is None or not self.has_room(use, place, derivation, [use.view]):
            return False
        self.add_output(use, place, derivation)
        return True

    def copy_surroundings(self, place: int, instruction: Instruction) -> None:
        """Fills the rest of a moved write's new memory."""
        old = self.reads(instruction, instruction.step.views)[:1]
        task = self.new_task(place, old[0].view.shape, is_elementwise=False)
        task.op, task.outputs, task.results = Surroundings(), [place], old
        self.add_reads(task, place, instruction.operands[:1], old, MOVE)
        task.loads[Read(self.facts.homes[place], dense(()), True)] = None

    def can_store(self, use: Use, place: int, derivation: Derivation, parts: list[View]) -> bool:
        is_alike = use.task.is_elementwise and use.task.shape == use.view.shape
        return is_alike and self.has_room(use, place, derivation, parts)

    def has_room(self, use: Use, place: int, derivation: Derivation, parts: list[View]) -> bool:
        task = use.task
        if task.time > place and not self.can_wait(task, place, derivation, parts):
            return False
        is_in_reach = task.time == place or self.is_in_reach(use, place, derivation)
        return is_in_reach and self.fits(task, place, [derivation], is_stored=True)

    def can_wait(self, task: Draft, place: int, derivation: Derivation, parts: list[View]) -> bool:
        """Whether nothing needs the stored value before that task has run."""
        op = self.program.instruction(place).step.op
        if isinstance(op, Write):
            return (
                len(task.targets) < MOST_WRITES
                and task.cost + self.facts.weights[place] <= MOST_WRITES_COST
                and self.hazards.can_write(task, derivation.target, reversed(self.tasks))
            )
        # Only short kernels are interleaved. On a CPU, that gains more than moving past a write
        # would.
        is_long = task.cost + self.facts.weights[place] >= ELEMENTARY
        if self.target.interleaves and is_long and task.time > self.facts.deadlines[place]:
            return False
        return (
            task.time < self.facts.overwriters.get(place, task.time + 1)
            and not task.may_read_any_of(place)
            and all(
                use.task.time > task.time or (use.task is task and use.view in parts)
                for use in self.uses[place]
            )
        )


def is_earlier_part(place: int, instruction: Instruction, task: Draft) -> bool:
    """Whether this is a `StoredPart` whose next part is the next entry, and is in that task."""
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


def is_same_loop(a: Instruction, b: Instruction) -> bool:
    first, second = a.step.op, b.step.op
    if not (isinstance(first, LoopState) and isinstance(second, LoopState)):
        return False
    return (first.whole, a.operands) == (second.whole, b.operands)


def is_worth_moving(write: Step) -> bool:
    """Whether to copy the rest of a write's array is less work than to store what it writes."""
    view = write.views[0]
    return 2 * view.size > write.size and Surroundings.can_skip(view, write.size)


def schedule(program: Program, target: Target, overlaps: Overlaps | None = None) -> Plan:
    """Plans a program. If `overlaps` is not given, the plan is valid for any offsets."""
    overlaps = overlaps or Overlaps(None)
    scheduler = Scheduler(program, target, overlaps)
    # A stencil reads around the elements that it writes. In place, its values must be stored first
    # and then copied, so we try again with new memory for such writes.
    stencils = sorted(scheduler.hazards.in_own_way)
    if moved := {x for x in stencils if is_worth_moving(program.instruction(x).step)}:
        other = Scheduler(program, target, overlaps, moved)
        scheduler = other if len(other.tasks) <= len(scheduler.tasks) else scheduler
    tasks = [draft.finished() for draft in reversed(scheduler.tasks)]
    return Plan(tasks, scheduler.facts.homes, overlaps.conditions())
