"""The work of one kernel, as the scheduler gathers it."""

import functools
from dataclasses import dataclass, field

from ..kernel.launch import Slot
from ..ops.formula import FormulaTerm, Read
from ..ops.op import Instruction
from ..ops.view import Shape
from .form import Form, General, Outline, Renaming


@dataclass(eq=False)
class Task:
    """The work of one kernel, or of the passes of one operation.

    It runs at `time`, which is the place of its last entry in the program.
    """

    time: int
    home: Slot  # where that entry's result is stored
    shape: Shape
    is_elementwise: bool  # true if each thread only computes and stores one element of each output
    outputs: list[int] = field(default_factory=list)
    instructions: dict[int, Instruction] = field(default_factory=dict)  # latest first
    terms: dict[Read, FormulaTerm] = field(default_factory=dict)  # likewise
    results: list[Read] = field(default_factory=list)
    loads: set[Read] = field(default_factory=set)  # a load is removed again if its value is fused
    targets: set[Read] = field(default_factory=set)  # those loads that are addresses to store at
    cost: int = 0

    @property
    def root(self) -> Instruction:
        return self.instructions[self.time]

    @functools.cached_property
    def general(self) -> General:
        """The task's form, with its arrays and offsets. Requires: the task is complete."""
        (step, _, errors), names = self.root, Renaming()
        terms = tuple([names.term(*item) for item in reversed(self.terms.items())])
        results = tuple(map(names.read, self.results))
        op, shape = step.op.with_lengths(names.length), tuple(map(names.length, self.shape))
        outline = Outline(op, errors, shape, names.slot(self.home), results, terms)
        return General(Form(outline, tuple(names.lengths)[2:]), names.slots, list(names.offsets))

    @functools.cached_property
    def arrays(self) -> dict[int, Slot]:
        """The stored arrays that it reads or writes, by their numbers in its form."""
        return {self.general.slots[read.slot].number: read.slot for read in self.loads}

    def may_read_any_of(self, number: int) -> bool:
        """Whether it may read any element of that array, whatever its view says."""
        addresses = (x for x in self.loads if x.is_address and x not in self.targets)
        return any(read.slot.number == number for read in addresses)
