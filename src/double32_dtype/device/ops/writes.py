"""Storing pointwise results: as new arrays, or through a view of an old one."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..kernel.launch import KernelBuilder, Target
from .formula import Formula, Job, Read, Rows, Stored, Term
from .op import ARITHMETIC, ELEMENTARY, Host, Pass, Pointwise, Step
from .view import HostArray, Places, View

LEAST_INTERLEAVED = 2**16  # elements, that are worth another kernel of twice the length


def store_each(formula: Formula, target: Target, turns: int = 1) -> Pass:
    """The results are an address and then its value, for each output."""
    is_large = math.prod(formula.shape) >= LEAST_INTERLEAVED and formula.shape[0] % 2 == 0
    if target.interleaves and is_large and 2 * ARITHMETIC < turns * formula.cost < ELEMENTARY:
        with contextlib.suppress(MemoryError):  # for want of parameters
            return by_threads(formula.in_halves(), target, turns)
    return by_threads(formula, target, turns)


def by_threads(formula: Formula, target: Target, turns: int) -> Pass:
    """One for each element of the formula."""
    rows, slots = Rows(formula), [read.slot for read in formula.results[::2]]
    k = KernelBuilder(target)
    results = rows.element(k, k.thread)
    with k.unless_in_doubt():
        for slot, address, value in zip(slots, results[::2], results[1::2], strict=True):
            k.store(slot, address, value)

    def redo(host: Host, threads: Places) -> None:
        results = rows.on_host(host, threads)
        for slot, addresses, values in zip(slots, results[::2], results[1::2], strict=True):
            host.put(slot, addresses.astype(np.intp), values)

    is_in_place = any(read.slot in slots and not read.is_address for read in formula.loads)
    return Pass(k.finish(can_run_twice=not is_in_place), rows.count, 1, turns * rows.cost, redo)


@dataclass(frozen=True)
class Write(Stored):
    """The first operand, with what `inner` makes of the others put through its view.

    Requires: no other operand reads an element that a different place of that view writes.
    """

    inner: Pointwise

    @property
    def name(self) -> str:
        return self.inner.name

    @property
    def cost(self) -> int:
        return self.inner.cost

    @property
    def windows(self) -> int:
        return 1

    @property
    def overwrites(self) -> int:
        return 0

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        out, *others = map(View.of, step.views, operands)
        self.inner.on_host(*others, out=out)
        return operands[0]

    def passes(self, job: Job) -> list[Pass]:
        address, *operands = job.formula.results
        value = Read(job.scratch(job.output.dtype, 0), address.view)
        terms = job.formula.terms | {value: Term(self.inner, tuple(operands), job.errors)}
        return [store_each(Formula(job.formula.shape, [address, value], terms), job.target)]


@dataclass(frozen=True)
class Empty(Stored):
    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        return np.empty(step.size, step.dtype)

    def passes(self, job: Job) -> list[Pass]:
        return []
