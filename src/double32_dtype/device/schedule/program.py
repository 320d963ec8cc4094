"""What is scheduled, and what can be known of each value before any is placed."""

import itertools
import math
from collections.abc import Set
from typing import NamedTuple, cast

from .._recorder import bind
from ..kernel.launch import DType, Slot, Target
from ..ops.joins import Join
from ..ops.loop import LoopState
from ..ops.op import ELEMENTARY, Instruction, Pointwise, Renumber, Step
from ..ops.pointwise import Address
from ..ops.view import Shape, View, dense
from ..ops.writes import Write

LEAST_TABLE = 2**20  # elements
# The most code, by cost, that is repeated for the parts of one result.
MOST_CUT_COST = 2 * ELEMENTARY


@bind
class Input(NamedTuple):
    dtype: DType
    size: int
    is_parameter: bool


class Program(NamedTuple):
    """The entries of a batch, without their values, so that equal batches share a plan."""

    entries: tuple[Input | Instruction, ...]
    is_kept: bytes  # for each entry, whether some array still holds its result

    def __hash__(self) -> int:
        """A cache compares all the entries anyway, so a sample of them will do here."""
        return hash((len(self.entries), self.entries[:: 1 + len(self.entries) // 16]))

    def instruction(self, place: int) -> Instruction:
        return cast(Instruction, self.entries[place])

    def with_lengths(self, new: Renumber) -> "Program":
        """Returns the program with `new(n)` in place of each size, length, stride and offset."""
        entries: list[Input | Instruction] = []
        for entry in self.entries:
            if isinstance(entry, Input):
                entries.append(Input(entry.dtype, new(entry.size), entry.is_parameter))
                continue
            x, operands, errors = entry
            shape, views = tuple(map(new, x.shape)), tuple([v.with_lengths(new) for v in x.views])
            step = Step(x.op.with_lengths(new), shape, x.dtype, views, x.starts)
            entries.append(Instruction(step, operands, errors))
        return Program(tuple(entries), self.is_kept)


def is_large_table(size: int, source_size: int) -> bool:
    """Whether a result is far larger than its source, as a table of all pairs is.

    It is better to compute such a result several times than to store it.
    """
    return size > LEAST_TABLE and size >= 16 * source_size > 16


class Cuts(NamedTuple):
    """Where a result is cut along one axis, so that each part reads only one piece of a join."""

    axis: int
    edges: Shape
    cost: int  # the cost of the longest chain of steps since the join, whose code each part repeats

    def parts(self, shape: Shape) -> list[View]:
        """Returns a view of each part.

        A part of length 1 loses the axis, and so has the shape of the arrays that were stacked.
        """
        axis, strides, parts = self.axis, dense(shape).strides, []
        for start, stop in itertools.pairwise(self.edges):
            lengths = (*shape[:axis], stop - start, *shape[axis + 1 :])
            kept = [i for i in range(len(shape)) if i != axis or stop - start > 1]
            parts.append(View(lengths, strides, start * strides[axis]).permuted(kept))
        return parts


def loop_shape(step: Step) -> Shape:
    """Returns the shape that an elementwise step runs over."""
    return step.views[0].shape if isinstance(step.op, Write) else step.shape


class Facts:
    """What is known of a program before it is scheduled. Each list has an item for each entry."""

    def __init__(self, program: Program, target: Target, moved: Set[int]) -> None:
        """`moved` has the writes whose results get new memory."""
        self.must_store = {place for place, is_kept in enumerate(program.is_kept) if is_kept}
        self.overwriters: dict[int, int] = {}
        """The entry that takes each value's memory, if any does."""
        for place, entry in enumerate(program.entries):
            if isinstance(entry, Input):
                self.must_store.add(place)
                continue
            op = entry.step.op
            self.must_store.update(entry.operands[: op.address_operands])
            if op.overwrites is not None and place not in moved:
                self.overwriters[entry.operands[op.overwrites]] = place
            if op.overwrites is not None or not op.is_fusible:
                self.must_store.add(place)
        self.must_store.update(self.overwriters)

        self.homes: list[Slot] = []
        """The array that a value lies in, if it is stored."""
        self.weights: list[int] = []
        """The cost of working one element out, if nothing more is stored than must be."""
        self.sources: list[int] = []
        """The size of the largest stored array that it is made from."""
        self.deadlines: list[float] = []
        """The first later entry that overwrites one of those arrays."""
        self.cuts: dict[int, Cuts] = {}

        for place, entry in enumerate(program.entries):
            if isinstance(entry, Input):
                is_parameter = entry.is_parameter and place not in self.overwriters
                self.add(Slot(place, entry.dtype, entry.size, is_parameter), 0, 0, math.inf)
            else:
                self.add_instruction(place, entry)
                self.add_cuts(place, program, min(MOST_CUT_COST, target.most_cost))

    def add(self, home: Slot, weight: int, source: int, deadline: float) -> None:
        self.homes.append(home)
        self.weights.append(min(weight, 2**20))
        self.sources.append(source)
        self.deadlines.append(deadline)

    def add_instruction(self, place: int, instruction: Instruction) -> None:
        (step, operands, _), op = instruction, instruction.step.op
        weights, deadlines = [0], [math.inf]
        sources = [step.size if isinstance(op, Address | Join) else 0]
        for operand in set(operands):
            # An operand whose own operands have been overwritten by now is likely to be stored.
            if operand in self.must_store or self.deadlines[operand] < place:
                sources.append(self.homes[operand].size)
                deadlines.append(self.overwriters.get(operand, math.inf))
            else:
                weights.append(self.weights[operand])
                sources.append(self.sources[operand])
                deadlines.append(self.deadlines[operand])
        home = Slot(place, step.dtype, step.size)
        if op.overwrites is not None and operands[op.overwrites] in self.overwriters:
            home = self.homes[operands[op.overwrites]]
        weight = max(weights) if isinstance(op, Join) else op.cost + sum(weights)
        self.add(home, weight, max(sources), min(deadlines))

    def add_cuts(self, place: int, program: Program, most_cost: int) -> None:
        """Finds a step's cuts.

        A step inherits the cuts of an operand if it reads that operand along the whole of the cut
        axis.
        """
        step, operands, _ = program.instruction(place)
        if isinstance(step.op, Join):
            self.cuts[place] = Cuts(step.op.axis, step.op.edges(step), 0)
        elif isinstance(step.op, Pointwise | Write) and not isinstance(step.op, LoopState):
            found = []
            for operand, view in zip(operands, step.views, strict=True):
                if operand in self.cuts and operand not in self.must_store:
                    axis, edges, cost = self.cuts[operand]
                    stride = dense(program.instruction(operand).step.shape).strides[axis]
                    axes = list(zip(view.shape, view.strides, strict=True))
                    if (edges[-1], stride) in axes:
                        found.append(Cuts(axes.index((edges[-1], stride)), edges, cost))
            if found:
                axis, edges, cost = max(found, key=lambda cuts: cuts.cost)
                if (cost + step.op.cost) * (len(edges) - 1) <= most_cost:
                    self.cuts[place] = Cuts(axis, edges, cost + step.op.cost)
