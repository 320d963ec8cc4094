"""Reductions and scans whose order is one term after another."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..kernel.language import Value
from ..kernel.launch import DType, KernelBuilder, Slot
from .formula import Job, Rows, Stored
from .op import Host, Pass, Renumber, Step, turns_per_launch
from .pointwise import cast
from .ufuncs import Ufunc
from .view import HostArray, Places, Shape
from .walks import Walk, each_term

MOST_COMPONENTS = 4  # the most results that one thread takes together
MOST_SHARED_LOADS = 32  # each takes some of a kernel's parameters


def parts(count: int, size: int) -> int:
    return -(-count // size)


@dataclass(frozen=True)
class Reduction(Stored):
    """A reduction. Its kept axes and its reduced axes are each in memory order, outermost first."""

    ufunc: np.ufunc
    dtype: DType
    kept: Shape
    reduced: Shape

    @property
    def name(self) -> str:
        return "reduce"

    @property
    def is_steep(self) -> bool:
        return self.ufunc is np.multiply

    @property
    def join(self) -> Ufunc:
        return Ufunc(self.ufunc, (self.dtype,) * 3, self.name)

    def rows(self, job: Job) -> Rows:
        return Rows(job.formula, self.kept, self.reduced)

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        x = step.views[0].of(operands[0])
        result: HostArray = self.ufunc.reduce(x, self.reduced, self.dtype, keepdims=True)
        return result.transpose(self.kept + self.reduced).ravel()


@dataclass(frozen=True)
class Blocks:
    """Rows that are cut into blocks of `length` terms, of which the last may have fewer.

    Each block has a thread. The threads for the first blocks of all rows come first.
    """

    rows: Rows
    length: int
    output: Slot

    def threads(self, start: int) -> int:
        """How many blocks have more than `start` terms."""
        return self.rows.count * parts(self.rows.length - start, self.length)


@dataclass(frozen=True)
class InTurn(Reduction):
    """A thread for each result, which takes its terms one after another."""

    @property
    def identity(self) -> float | None:
        identity: float | None = self.ufunc.identity
        return identity

    @property
    def keeps_every_total(self) -> bool:
        return False

    def address(self, k: KernelBuilder, rows: Rows, number: Value) -> Callable[[Value], Value]:
        """Returns a function that gives where this thread's total goes, after the term at a
        place."""
        return lambda place: k.thread

    def addresses_on_host(self, rows: Rows, threads: Places, places: Places) -> Places:
        return threads

    def passes(self, job: Job) -> list[Pass]:
        rows = self.rows(job)
        return self.in_turn(job, Blocks(rows, rows.length, job.output))

    def in_turn(self, job: Job, blocks: Blocks) -> list[Pass]:
        length = min(blocks.length, blocks.rows.length)
        most = turns_per_launch(blocks.rows.cost + self.join.cost)
        starts = [i * most for i in range(parts(length, most))]
        return [self.some_terms(job, blocks, at, min(most, length - at)) for at in starts]

    def rows_by_thread(self, job: Job, rows: Rows) -> Rows:
        """Returns the rows with one for each thread.

        A thread takes all of a short last axis if its results share most of their work, as the
        components of a force do.
        """
        formula = rows.formula
        if self.keeps_every_total or formula is not job.formula or not self.kept:
            return rows
        if formula.terms and 1 < (length := formula.shape[self.kept[-1]]) <= MOST_COMPONENTS:
            together = formula.in_parts(self.kept[-1], operator.index(length))
            if 2 * together.cost <= 3 * formula.cost and len(together.loads) <= MOST_SHARED_LOADS:
                return Rows(together, self.kept, self.reduced)
        return rows

    def some_terms(self, job: Job, blocks: Blocks, start: int, count: int) -> Pass:
        """Builds a pass that takes up to `count` terms of each block, from `start` on."""
        k, rows, output = (
            KernelBuilder(job.target),
            self.rows_by_thread(job, blocks.rows),
            blocks.output,
        )
        width = len(rows.formula.results)
        block = k.let(k.thread // (row_count := k.parameter(rows.count)))
        number, done = k.let(k.thread - block * row_count), k.parameter(start)
        first = k.let(block * k.parameter(blocks.length) + done)
        walk = Walk(number, first, k.least(k.parameter(count), k.parameter(rows.length) - first))
        address = self.address(k, rows, number)
        totals = [k.variable(k.constant(self.identity or 0, self.dtype)) for _ in range(width)]

        def store(place: Value) -> None:
            for i, total in enumerate(totals):
                k.store(output, address(place) * width + i, total)

        with k.when(done.differs(0)):
            for i, total in enumerate(totals):
                k.assign(total, k.load(output, address(first - 1) * width + i))
        with each_term(k, rows, walk, count) as (turn, values):
            for total, value in zip(totals, values, strict=True):
                term = cast(k, value, self.dtype)
                if self.identity is None:
                    with k.when((done + turn).equals(0)):
                        k.assign(total, term)
                    with k.otherwise():
                        k.assign(total, self.join.value(k, job.errors, total, term))
                else:
                    k.assign(total, self.join.value(k, job.errors, total, term))
            if self.keeps_every_total:
                store(first + turn)
        with k.unless_in_doubt():
            store(first + walk.count - 1)

        def redo(host: Host, threads: Places) -> None:
            results = (threads[:, None] * width + np.arange(width)).ravel()
            firsts = results // blocks.rows.count * blocks.length + start
            counts = np.minimum(count, rows.length - firsts)
            for length in np.unique(counts).tolist():
                is_chosen = counts == length
                places = firsts[is_chosen, None] + np.arange(length)
                self.redo_terms(host, job, blocks, results[is_chosen, None], places, start > 0)

        cost = rows.cost + width * self.join.cost
        return Pass(k.finish(), blocks.threads(start) // width, count, cost, redo)

    def redo_terms(
        self, host: Host, job: Job, blocks: Blocks, threads: Places, places: Places, goes_on: bool
    ) -> None:
        """Redoes those terms on the host.

        `threads` is a column, and `places` has a row for each.
        """
        rows, output = blocks.rows, blocks.output
        columns = [rows.on_host(host, threads % rows.count, places)[0].astype(self.dtype)]
        if goes_on:
            before = self.addresses_on_host(rows, threads, places[:, :1] - 1)
            columns.insert(0, host.take(output, before))
        elif self.identity is not None:
            columns.insert(0, np.full(threads.shape, self.identity, self.dtype))
        with host.as_recorded(self.name, job.errors):
            totals = self.ufunc.accumulate(np.hstack(columns), 1, self.dtype)
        addresses = self.addresses_on_host(rows, threads, places)
        host.put(output, addresses, totals[:, -addresses.shape[1] :])


@dataclass(frozen=True)
class Scan(InTurn):
    """ufunc.accumulate. In the result, `inner` elements lie between one total and the next."""

    inner: int

    def with_lengths(self, new: Renumber) -> Self:
        return replace(self, inner=new(self.inner))

    @property
    def name(self) -> str:
        return "accumulate"

    @property
    def identity(self) -> None:
        return None

    @property
    def keeps_every_total(self) -> bool:
        return True

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        result = np.empty(step.size, step.dtype)
        x = step.views[0].of(operands[0])
        self.ufunc.accumulate(x, self.reduced[0], self.dtype, result.reshape(step.shape))
        return result

    def address(self, k: KernelBuilder, rows: Rows, number: Value) -> Callable[[Value], Value]:
        inner = k.parameter(self.inner)
        first = k.let(number + number // inner * k.parameter((rows.length - 1) * self.inner))
        return lambda place: first + place * inner

    def addresses_on_host(self, rows: Rows, threads: Places, places: Places) -> Places:
        numbers = threads % rows.count
        return numbers + (numbers // self.inner * (rows.length - 1) + places) * self.inner
