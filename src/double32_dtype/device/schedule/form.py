"""A task apart from its arrays and its offsets into them, so that the steps of a loop such as
`y[i + 1] = f(y[i])` have their kernels built once."""

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.launch import Slot, Target
from ..ops.faults import ErrorState
from ..ops.formula import Formula, Job, Read, Stored, Term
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
    terms: tuple[tuple[Read, Term], ...]

    def passes(self, target: Target) -> list[Pass]:
        formula = Formula(self.shape, self.results, dict(self.terms))
        if isinstance(self.op, Stored):
            return self.op.passes(Job(self.errors, formula, self.output, target))
        turns = self.op.whole.turns if isinstance(self.op, LoopState) else 1
        return [store_each(formula, target, turns)]


class General(NamedTuple):
    """A task's form, and what makes it that task."""

    form: Form
    slots: dict[Slot, Slot]  # the form's, by the task's
    offsets: list[tuple[int, int]]  # each is one of the program's, by its number, plus a constant

    def offsets_at(self, starts: Sequence[int]) -> list[int]:
        """For the offsets that the program has this time."""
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

    def term(self, read: Read, term: Term) -> tuple[Read, Term]:
        return self.read(read), Term(term.op, tuple(map(self.read, term.operands)), term.errors)
