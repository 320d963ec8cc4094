"""Storing pointwise results: as new arrays, or through a view of an old one."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..kernel.launch import KernelBuilder, Target
from .formula import Formula, Job, Read, Rows, Stored
from .op import ARITHMETIC, ELEMENTARY, Host, Op, Pass, Pointwise, Renumber, Step
from .view import HostArray, Places, View, merged

# From this many elements, interleaving is worth a second kernel of twice the length.
LEAST_INTERLEAVED = 2**16
LEAST_REARRANGED = 2**20  # likewise, on a GPU
# Adjacent threads take this many adjacent elements of a transposed operand, and so share its cache
# lines. That pays if its rows are at least LEAST_TRANSPOSED apart.
TILE_HEIGHT, LEAST_TRANSPOSED = 4, 32


def store_each(formula: Formula, target: Target, turns: int = 1) -> Pass:
    """Builds the pass that stores a formula, whose results are an address and a value for each
    output."""
    with contextlib.suppress(MemoryError):  # the rearranged kernel may need too many parameters
        return by_threads(rearranged(formula, target, turns), target, turns)
    return by_threads(formula, target, turns)


def rearranged(formula: Formula, target: Target, turns: int) -> Formula:
    """Returns the formula with its elements shared among the threads in the quickest way."""
    size, cost = math.prod(formula.shape), turns * formula.cost
    if size < (LEAST_INTERLEAVED if target.interleaves else LEAST_REARRANGED):
        return formula
    if not target.interleaves and (axis := transposed_axis(formula)) is not None:
        return formula.in_tiles(axis, TILE_HEIGHT)
    # A CPU overlaps the steps of two elements. A shader is short of instructions, and two elements
    # share the divisions that find their places along several axes.
    gains = target.interleaves or (target.has_doubt and len(Rows(formula).outer.shape) > 1)
    if gains and formula.shape[0] % 2 == 0 and 2 * ARITHMETIC < cost < ELEMENTARY:
        return formula.in_parts(0, 2)
    return formula


def transposed_axis(formula: Formula) -> int | None:
    """Finds an axis along which some operand is adjacent, though it is far apart along the last."""
    for shape, strides, _ in (read.view for read in formula.loads):
        is_transposed = 1 in strides and min(shape[-1], abs(strides[-1])) >= LEAST_TRANSPOSED
        if is_transposed and shape[strides.index(1)] % TILE_HEIGHT == 0:
            return strides.index(1)
    return None


def by_threads(formula: Formula, target: Target, turns: int) -> Pass:
    """Builds a pass with a thread for each element.

    Only the first thread stores a scalar output.
    """
    rows, outputs = Rows(formula), formula.results[::2]
    is_scalar = {read: rows.count > 1 and not any(read.view.strides) for read in outputs}
    k = KernelBuilder(target)
    results = rows.element(k, k.thread)
    with k.unless_in_doubt():
        for output, address, value in zip(outputs, results[::2], results[1::2], strict=True):
            with k.when(k.thread.equals(0)) if is_scalar[output] else contextlib.nullcontext():
                k.store(output.slot, address, value)

    def redo(host: Host, threads: Places) -> None:
        results = rows.on_host(host, threads)
        for output, addresses, values in zip(outputs, results[::2], results[1::2], strict=True):
            wanted = slice(1 if is_scalar[output] else None)
            host.put(output.slot, addresses[wanted].astype(np.intp), values[wanted])

    slots = {output.slot for output in outputs}
    is_in_place = any(read.slot in slots and not read.is_address for read in formula.loads)
    return Pass(k.finish(can_run_twice=not is_in_place), rows.count, 1, turns * rows.cost, redo)


@dataclass(frozen=True)
class Write(Op):
    """Applies `inner` to the other operands, and writes the result through the view of the first.

    Requires: no other operand reads an element that a different place of that view writes.
    """

    inner: Pointwise

    def with_lengths(self, new: Renumber) -> Self:
        inner = self.inner.with_lengths(new)
        return self if inner is self.inner else type(self)(inner)

    @property
    def name(self) -> str:
        return self.inner.name

    @property
    def cost(self) -> int:
        return self.inner.cost

    @property
    def is_steep(self) -> bool:
        return self.inner.is_steep

    @property
    def address_operands(self) -> int:
        return 1

    @property
    def overwrites(self) -> int:
        return 0

    @property
    def elementwise(self) -> Pointwise:
        return self.inner


@dataclass(frozen=True)
class Surroundings(Stored):
    """A copy of an array, except for the elements of one view. Requires: `can_skip` that view.

    Along each axis, a gap follows the view's last element. The outermost gap wraps around from the
    end of the array to its start, so the view's offset changes no gap's length.
    """

    @staticmethod
    def gaps(view: View, size: int) -> list[View]:
        """Returns the gap of each axis, with addresses that count from the view's first."""
        shape, (strides,) = merged(view.shape, [view.strides])
        return [
            View((*shape[:axis], room - length * stride), (*strides[:axis], 1), length * stride)
            for axis, (length, stride, room) in enumerate(
                zip((*shape, 1), (*strides, 1), (size, *strides), strict=True)
            )
        ]

    @classmethod
    def can_skip(cls, view: View, size: int) -> bool:
        is_forward = all(x > 0 for x in merged(view.shape, [view.strides])[1][0])
        return is_forward and all(gap.shape[-1] >= 0 for gap in cls.gaps(view, size))

    def passes(self, job: Job) -> list[Pass]:
        k, (read,), size = KernelBuilder(job.target), job.formula.results, job.output.size
        first, threads = k.offset(read.view.offset, read.start), 0
        for gap in self.gaps(read.view, size):
            if gap.size:
                rows = Rows(Formula(gap.shape, [Read(read.slot, gap, True)], {}))
                with k.when(k.thread < k.parameter(rows.count)):
                    past_end = k.let(first - k.parameter(size) + rows.element(k, k.thread)[0])
                    address = k.select(past_end < 0, past_end + k.parameter(size), past_end)
                    k.store(job.output, address, k.load(read.slot, address))
                threads = max(threads, rows.count)
        return [Pass(k.finish(), threads, 1, ARITHMETIC)]


@dataclass(frozen=True)
class Empty(Stored):
    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        return np.empty(step.size, step.dtype)

    def passes(self, job: Job) -> list[Pass]:
        return []
