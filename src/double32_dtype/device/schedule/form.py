"""A task's form: the task with numbers in place of its arrays and of its offsets into them.

The turns of a loop such as `y[i + 1] = f(y[i])` have one form, so their kernel is built once.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.launch import Slot, Target
from ..ops.faults import ErrorState
from ..ops.formula import Formula, FormulaTerm, Job, Read, Stored
from ..ops.loop import LoopState
from ..ops.op import Op, Pass
from ..ops.view import Shape, View
from ..ops.writes import store_each


class Form(NamedTuple):
    op: Op
    errors: ErrorState
    shape: Shape
    output: Slot
    results: tuple[Read, ...]
    terms: tuple[tuple[Read, FormulaTerm], ...]

    def passes(self, target: Target) -> list[Pass]:
        formula = Formula(self.shape, self.results, dict(self.terms))
        if isinstance(self.op, Stored):
            return self.op.passes(Job(self.errors, formula, self.output, target))
        turns = self.op.whole.turns if isinstance(self.op, LoopState) else 1
        return [store_each(formula, target, turns)]


class General(NamedTuple):
    """A task's form, with the arrays and offsets that turn it back into that task."""

    form: Form
    slots: dict[Slot, Slot]  # maps the task's slots to the form's
    # For each offset, the number of one of the program's offsets, and a constant to add.
    offsets: list[tuple[int, int]]

    def offsets_at(self, starts: Sequence[int]) -> list[int]:
        """Returns the task's offsets, given the values of the program's offsets in this batch."""
        return [starts[number] + constant for number, constant in self.offsets]


class Renaming:
    """Numbers a task's arrays, and its offsets, in the order in which they are met."""

    def __init__(self) -> None:
        self.slots: dict[Slot, Slot] = {}
        self.offsets = {(0, 0): 0}

    def slot(self, slot: Slot) -> Slot:
        if slot not in self.slots:
            self.slots[slot] = Slot(len(self.slots), *slot[1:])
        return self.slots[slot]

    def read(self, read: Read) -> Read:
        shape, strides, offset = read.view
        start = self.offsets.setdefault((read.start, offset), len(self.offsets))
        return Read(self.slot(read.slot), View(shape, strides), read.is_address, start)

    def term(self, read: Read, term: FormulaTerm) -> tuple[Read, FormulaTerm]:
        return self.read(read), FormulaTerm(
            term.op, tuple(map(self.read, term.operands)), term.errors
        )
