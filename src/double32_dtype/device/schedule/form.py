"""A task's form: the task with numbers in place of its arrays and of its offsets into them.

The turns of a loop such as `y[i + 1] = f(y[i])` have one form. Those of `x = x[x > 0]` have forms
that differ only in their lengths, and so have one outline.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.launch import Slot, Target
from ..ops.faults import ErrorState
from ..ops.formula import Formula, FormulaTerm, Job, Read, Stored
from ..ops.loop import LoopState
from ..ops.op import Op, Pass
from ..ops.view import Shape, View
from ..ops.writes import store_each
from .trace import Numbering


class Outline(NamedTuple):
    """A task in which each size, length and stride is replaced by its number in a list."""

    op: Op
    errors: ErrorState
    shape: Shape
    output: Slot
    results: tuple[Read, ...]
    terms: tuple[tuple[Read, FormulaTerm], ...]
    stores: tuple[tuple[Read, Read], ...]

    def passes(self, lengths: Sequence[int], target: Target) -> list[Pass]:
        length = lengths.__getitem__

        @functools.cache
        def read(x: Read) -> Read:
            return x._replace(slot=x.slot.with_lengths(length), view=x.view.with_lengths(length))

        terms = {
            read(x): FormulaTerm(op.with_lengths(length), tuple(map(read, operands)), errors)
            for x, (op, operands, errors) in self.terms
        }
        stores = [(read(target), read(x)) for target, x in self.stores]
        formula = Formula(tuple(map(length, self.shape)), [*map(read, self.results)], terms, stores)
        if isinstance(op := self.op.with_lengths(length), Stored):
            return op.passes(Job(self.errors, formula, self.output.with_lengths(length), target))
        return [store_each(formula, target, op.whole.turns if isinstance(op, LoopState) else 1)]


class Form(NamedTuple):
    outline: Outline
    lengths: tuple[int, ...]

    @property
    def output(self) -> Slot:
        return self.outline.output

    def passes(self, target: Target) -> list[Pass]:
        return self.outline.passes(self.lengths, target)


class General(NamedTuple):
    """A task's form, with the arrays and offsets that turn it back into that task."""

    form: Form
    slots: dict[Slot, Slot]  # maps the task's slots to the outline's
    # For each offset, the number of one of the program's offsets, and a constant to add.
    offsets: list[tuple[int, int]]

    def offsets_at(self, starts: Sequence[int]) -> list[int]:
        """Returns the task's offsets, given the values of the program's offsets in this batch."""
        return [starts[number] + constant for number, constant in self.offsets]


class Renaming:
    """Numbers a task's arrays, offsets and lengths, each in the order in which they are met."""

    def __init__(self) -> None:
        self.slots: dict[Slot, Slot] = {}
        self.offsets = {(0, 0): 0}
        self.lengths = Numbering()
        self.length = self.lengths.__getitem__
        self.views: dict[tuple[Shape, Shape], View] = {}
        self.reads: dict[Read, Read] = {}

    def slot(self, slot: Slot) -> Slot:
        if (found := self.slots.get(slot)) is None:
            _, dtype, size, is_parameter = slot
            found = self.slots[slot] = Slot(len(self.slots), dtype, self.length(size), is_parameter)
        return found

    def read(self, read: Read) -> Read:
        if (found := self.reads.get(read)) is None:
            slot, (shape, strides, offset), is_address, start = read
            if (view := self.views.get((shape, strides))) is None:
                view = View(tuple(map(self.length, shape)), tuple(map(self.length, strides)))
                self.views[shape, strides] = view
            start = self.offsets.setdefault((start, offset), len(self.offsets))
            found = self.reads[read] = Read(self.slot(slot), view, is_address, start)
        return found

    def term(self, read: Read, term: FormulaTerm) -> tuple[Read, FormulaTerm]:
        op, operands = term.op.with_lengths(self.length), tuple(map(self.read, term.operands))
        return self.read(read), FormulaTerm(op, operands, term.errors)
