"""Pieces that are put end to end along one axis."""

import itertools
import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..kernel.language import Value
from ..kernel.launch import KernelBuilder, Slot
from .formula import Job, Stored
from .op import MOVE, Op, Pass, Step
from .view import HostArray, Shape, View, compose, unravel

MOST_PIECES = 32  # each piece of a Join has its own code in a kernel


@dataclass(frozen=True)
class Join(Op):
    """The concatenation of a few pieces.

    It has no kernel of its own. The scheduler computes each piece as a pointwise result, and
    redirects a read that stays within one piece to that piece. Unlike the views of other steps, its
    views differ in their lengths along the axis.
    """

    axis: int

    @property
    def cost(self) -> int:
        return 0

    @property
    def is_fusible(self) -> bool:
        return True

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        return np.concatenate([*map(View.of, step.views, operands)], self.axis).ravel()

    def edges(self, step: Step) -> Shape:
        """Where each piece starts along the axis, and where the last one ends."""
        # Counting down from the total keeps the edges traced, even if every piece has length 1.
        lengths = [view.shape[self.axis] for view in reversed(step.views)]
        return (*itertools.accumulate(lengths, operator.sub, initial=step.shape[self.axis]),)[::-1]

    def locate(self, step: Step, outer: View) -> tuple[int, View] | None:
        """Returns the number of the piece that a view of the result reads, and the view of that
        piece.

        Returns None if the view does not stay within one piece.
        """
        edges, first = self.edges(step), unravel(outer.offset, step.shape)[self.axis]
        number = sum(edge <= first for edge in edges) - 1
        _, strides, offset = step.views[number]
        piece = View(step.shape, strides, offset - edges[number] * strides[self.axis])
        along = View(step.shape, tuple([int(axis == self.axis) for axis in range(len(strides))]))
        if (views := compose(outer, step.shape, [piece, along])) is None:
            return None
        low, high = views[1].bounds
        return (number, views[0]) if edges[number] <= low and high <= edges[number + 1] else None


# The columns of a table of pieces. The piece's strides follow them.
FIRST, SOURCE, SOURCE_START, TARGET_START, STRIDES = range(5)


@dataclass(frozen=True)
class CopyPieces(Stored):
    """Copies any number of pieces, from a few arrays, into the first operand.

    The second operand is a table with a row for each piece, and the others are those arrays. The
    step's shape has these pieces end to end, and FIRST says where each starts in that.
    """

    axis: int
    sources: int

    @property
    def address_operands(self) -> int:
        return 2 + self.sources

    @property
    def overwrites(self) -> int:
        return 0

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        (shape, strides, _), (target, table, *sources) = step.views[0], operands
        rows = np.asarray(table, int).reshape(-1, STRIDES + len(shape)).tolist()
        ends = [*(row[FIRST] for row in rows[1:]), shape[self.axis]]
        for row, end in zip(rows, ends, strict=True):
            own = (*shape[: self.axis], end - row[FIRST], *shape[self.axis + 1 :])
            piece = View(own, tuple(row[STRIDES:]), row[SOURCE_START]).of(sources[row[SOURCE]])
            View(own, strides, row[TARGET_START]).of(target)[...] = piece
        return target

    def passes(self, job: Job) -> list[Pass]:
        k, (target, table, *sources) = KernelBuilder(job.target), job.formula.results
        shape, strides, _ = target.view
        place, index = k.thread, list[Value]()
        for length in map(k.parameter, shape[:0:-1]):
            rest = k.let(place // length)
            index.insert(0, k.let(place - rest * length))
            place = rest
        index.insert(0, place)

        width = STRIDES + len(shape)
        count = table.slot.size // width
        row = last_row_up_to(k, table.slot, count, width, index[self.axis])
        first, source, source_address, target_address, *source_strides = (
            k.load(table.slot, row * width + column) for column in range(width)
        )
        index[self.axis] = k.let(index[self.axis] - first)
        for i, source_stride, target_stride in zip(index, source_strides, strides, strict=True):
            source_address = k.let(source_address + i * source_stride)
            target_address = k.let(target_address + i * k.parameter(target_stride))

        def copy_from_one_of(low: int, high: int) -> None:
            if high - low == 1:
                k.store(target.slot, target_address, k.load(sources[low].slot, source_address))
                return
            middle = (low + high) // 2
            with k.when(source < middle):
                copy_from_one_of(low, middle)
            with k.otherwise():
                copy_from_one_of(middle, high)

        copy_from_one_of(0, len(sources))
        return [Pass(k.finish(), target.view.size, 1, MOVE * (width + 2 * count.bit_length()))]


def last_row_up_to(k: KernelBuilder, table: Slot, count: int, width: int, place: Value) -> Value:
    """A binary search for the piece in which a place lies."""
    turns = (count - 1).bit_length()
    row, last, jump = k.variable(0), k.parameter(count - 1), k.parameter(2**turns // 2)
    with k.range(0, k.parameter(turns)) as turn:
        trial = k.least(row + (jump >> turn), last)
        k.assign(row, k.select(k.load(table, trial * width + FIRST) <= place, trial, row))
    return row
