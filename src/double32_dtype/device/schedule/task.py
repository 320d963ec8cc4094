"""The work of one kernel: a draft while the scheduler gathers it, and then a task."""

from dataclasses import dataclass, field

from ..kernel.launch import Slot
from ..ops.formula import FormulaTerm, Read
from ..ops.op import Instruction, Op, Renumber
from ..ops.view import Shape
from .form import Form, General, Outline, Renaming
from .program import Program


@dataclass(eq=False)
class Task:
    """The work of one kernel, or of the passes of one operation."""

    time: int  # the place of its last entry in the program, which is when it runs
    outputs: list[int]
    instructions: dict[int, Instruction]  # latest first
    general: General
    arrays: dict[int, Slot]  # those that it reads or writes, by their numbers in its form

    def fitted(self, program: Program, value_of: Renumber) -> "Task":
        """Returns the task for a program that differs only in its lengths."""
        (outline, lengths), slots, offsets = self.general
        general = General(
            Form(outline, tuple(map(value_of, lengths))),
            {slot.with_lengths(value_of): renamed for slot, renamed in slots.items()},
            [(start, value_of(constant)) for start, constant in offsets],
        )
        instructions = {place: program.instruction(place) for place in self.instructions}
        arrays = {number: slot.with_lengths(value_of) for number, slot in self.arrays.items()}
        return Task(self.time, self.outputs, instructions, general, arrays)


@dataclass(eq=False)
class Draft:
    """A task that the scheduler is still adding to."""

    time: int
    op: Op  # which builds its passes, unless it is elementwise
    home: Slot  # where that entry's result is stored
    shape: Shape
    is_elementwise: bool  # true if each thread only computes and stores one element of each output
    outputs: list[int] = field(default_factory=list)
    instructions: dict[int, Instruction] = field(default_factory=dict)  # latest first
    terms: dict[Read, FormulaTerm] = field(default_factory=dict)  # likewise
    results: list[Read] = field(default_factory=list)
    stores: list[tuple[Read, Read]] = field(default_factory=list)  # as a `Formula` has them
    # In order, so that no plan depends on hashes. A load is removed again if its value is fused.
    loads: dict[Read, None] = field(default_factory=dict)
    targets: set[Read] = field(default_factory=set)  # those loads that are addresses to store at
    cost: int = 0

    @property
    def root(self) -> Instruction:
        return self.instructions[self.time]

    def finished(self) -> Task:
        errors, names = self.root.errors, Renaming()
        terms = tuple([names.term(*item) for item in reversed(self.terms.items())])
        results = tuple(map(names.read, self.results))
        stores = tuple([(names.read(target), names.read(x)) for target, x in self.stores])
        op, shape = self.op.with_lengths(names.length), tuple(map(names.length, self.shape))
        outline = Outline(op, errors, shape, names.slot(self.home), results, terms, stores)
        general = General(Form(outline, tuple(names.lengths)), names.slots, list(names.offsets))
        arrays = {names.slots[read.slot].number: read.slot for read in self.loads}
        return Task(self.time, self.outputs, self.instructions, general, arrays)

    def may_read_any_of(self, number: int) -> bool:
        """Whether it may read any element of that array, whatever its view says."""
        addresses = (x for x in self.loads if x.is_address and x not in self.targets)
        return any(read.slot.number == number for read in addresses)
