"""The work of one kernel, as the scheduler gathers it."""

import functools
from dataclasses import dataclass, field

from ..kernel.launch import Slot
from ..ops.formula import Read, Term
from ..ops.op import Instruction
from ..ops.view import Shape
from .form import Form, General, Renaming


@dataclass(eq=False)
class Task:
    """The work of one kernel, or of the passes of one operation. It runs at its last entry."""

    time: int
    home: Slot  # of that entry's result
    shape: Shape
    is_elementwise: bool  # each thread only works out one element of each output, and stores it
    outputs: list[int] = field(default_factory=list)
    instructions: dict[int, Instruction] = field(default_factory=dict)  # latest first
    terms: dict[Read, Term] = field(default_factory=dict)  # likewise
    results: list[Read] = field(default_factory=list)
    loads: set[Read] = field(default_factory=set)  # unless they come to be fused
    targets: set[Read] = field(default_factory=set)  # those loads that are addresses to store at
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

    def has_window_on(self, number: int) -> bool:
        """Whether it may read any element of that array, whatever its view says."""
        windows = (x for x in self.loads if x.is_address and x not in self.targets)
        return any(read.slot.number == number for read in windows)
