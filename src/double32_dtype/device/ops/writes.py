"""Storing pointwise results: as new arrays, or through a view of an old one."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..kernel.launch import KernelBuilder, Target
from .formula import Formula, Job, Rows, Stored
from .op import ARITHMETIC, ELEMENTARY, Host, Op, Pass, Pointwise, Renumber, Step
from .view import HostArray, Places

# From this many elements, interleaving is worth a second kernel of twice the length.
LEAST_INTERLEAVED = 2**16


def store_each(formula: Formula, target: Target, turns: int = 1) -> Pass:
    """Builds the pass that stores a formula, whose results are an address and a value for each
    output."""
    is_large = math.prod(formula.shape) >= LEAST_INTERLEAVED and formula.shape[0] % 2 == 0
    if target.interleaves and is_large and 2 * ARITHMETIC < turns * formula.cost < ELEMENTARY:
        with contextlib.suppress(MemoryError):  # the longer kernel may need too many parameters
            return by_threads(formula.in_parts(0, 2), target, turns)
    return by_threads(formula, target, turns)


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
class Empty(Stored):
    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        return np.empty(step.size, step.dtype)

    def passes(self, job: Job) -> list[Pass]:
        return []
