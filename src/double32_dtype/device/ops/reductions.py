"""Reductions and scans whose order is one term after another, or does not matter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..kernel.language import Value
from ..kernel.launch import DType, KernelBuilder, Slot
from .formula import Job, Rows, Stored
from .op import Host, Pass, Step, turns_per_launch
from .pointwise import cast
from .ufuncs import Ufunc
from .view import HostArray, Places, Shape

TERMS_PER_THREAD = 32


@dataclass(frozen=True)
class Reduction(Stored):
    """Both groups of axes are in the order of memory, outermost first."""

    ufunc: np.ufunc
    dtype: DType
    kept: Shape
    reduced: Shape

    @property
    def name(self) -> str:
        return "reduce"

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
class InTurn(Reduction):
    """A thread for each result, which takes its terms one after another."""

    @property
    def identity(self) -> object:
        return self.ufunc.identity

    def place(self, k: KernelBuilder, rows: Rows, term: Value) -> Value:
        """Where this thread's total lies once it has taken that term."""
        return k.thread

    def keep(self, host: Host, job: Job, threads: Places, start: int, totals: HostArray) -> None:
        host.put(job.output, threads, totals[:, -1])

    def before(self, host: Host, job: Job, threads: Places, start: int) -> HostArray:
        return host.take(job.output, threads)

    def passes(self, job: Job) -> list[Pass]:
        rows = self.rows(job)
        most = turns_per_launch(rows.cost + self.join.cost)
        starts = range(0, rows.length, most)
        return [self.some_terms(job, rows, at, min(at + most, rows.length)) for at in starts]

    def some_terms(self, job: Job, rows: Rows, start: int, stop: int) -> Pass:
        k = KernelBuilder(job.target)
        first, row = k.parameter(start), rows.row(k, k.thread)
        total = k.variable(k.constant(self.identity or 0, self.dtype))
        with k.when(first.differs(0)):
            k.assign(total, k.load(job.output, self.place(k, rows, first - 1)))
        with k.range(first, k.parameter(stop)) as i:
            term = cast(k, row(i)[0], self.dtype)
            if self.identity is None:
                with k.when(i.equals(0)):
                    k.assign(total, term)
                with k.otherwise():
                    k.assign(total, self.join.value(k, job.errors, total, term))
            else:
                k.assign(total, self.join.value(k, job.errors, total, term))
            if isinstance(self, Scan):
                k.store(job.output, self.place(k, rows, i), total)
        with k.unless_in_doubt():
            k.store(job.output, self.place(k, rows, k.parameter(stop - 1)), total)

        def redo(host: Host, threads: Places) -> None:
            (terms,) = rows.on_host(host, threads[:, None], np.arange(start, stop))
            columns = [terms.astype(self.dtype)]
            if start:
                columns.insert(0, self.before(host, job, threads, start))
            elif self.identity is not None:
                columns.insert(0, np.full(len(threads), self.identity, self.dtype))
            with host.as_recorded(self.name, job.errors):
                totals = self.ufunc.accumulate(np.column_stack(columns), 1, self.dtype)
            self.keep(host, job, threads, start, totals[:, start - stop :])

        return Pass(k.finish(), rows.count, stop - start, rows.cost + self.join.cost, redo)


@dataclass(frozen=True)
class Scan(InTurn):
    """ufunc.accumulate. In the result, `inner` elements lie between one total and the next."""

    inner: int

    @property
    def name(self) -> str:
        return "accumulate"

    @property
    def identity(self) -> None:
        return None

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        result = np.empty(step.size, step.dtype)
        x = step.views[0].of(operands[0])
        self.ufunc.accumulate(x, self.reduced[0], self.dtype, result.reshape(step.shape))
        return result

    def place(self, k: KernelBuilder, rows: Rows, term: Value) -> Value:
        inner = k.parameter(self.inner)
        return k.thread + (k.thread // inner * k.parameter(rows.length - 1) + term) * inner

    def addresses(self, job: Job, threads: Places, terms: Places) -> Places:
        length = job.formula.shape[self.reduced[0]]
        return (
            threads[:, None] + (threads[:, None] // self.inner * (length - 1) + terms) * self.inner
        )

    def keep(self, host: Host, job: Job, threads: Places, start: int, totals: HostArray) -> None:
        terms = start + np.arange(totals.shape[1])
        host.put(job.output, self.addresses(job, threads, terms), totals)

    def before(self, host: Host, job: Job, threads: Places, start: int) -> HostArray:
        return host.take(job.output, self.addresses(job, threads, np.array([start - 1])))


@dataclass(frozen=True)
class InAnyOrder(Reduction):
    """Extremes, and whatever is done to integers. Each pass leaves a 32nd of the terms."""

    terms_are_adjacent: bool

    def passes(self, job: Job) -> list[Pass]:
        rows, passes = self.rows(job), []
        while rows.length > TERMS_PER_THREAD:
            width = -(-rows.length // TERMS_PER_THREAD)
            partial = job.scratch(self.dtype, rows.count * width)
            passes.append(self.narrow(job, rows, partial, width))
            rows = Rows.of(partial, width)
        return [*passes, self.narrow(job, rows, job.output, 1)]

    def narrow(self, job: Job, rows: Rows, output: Slot, width: int) -> Pass:
        """Result j of a row joins every term whose place is j, modulo the width."""
        k = KernelBuilder(job.target)
        step, inner = k.parameter(width), width if self.terms_are_adjacent else rows.count
        major = k.let(k.thread // (divisor := k.parameter(inner)))
        minor = k.let(k.thread - major * divisor)
        number, first = (major, minor) if self.terms_are_adjacent else (minor, major)
        row, total = rows.row(k, number), k.variable(k.constant(0, self.dtype))
        with k.range(first, k.parameter(rows.length), step) as i:
            term = cast(k, row(i)[0], self.dtype)
            joined = self.join.value(k, job.errors, total, term)
            k.assign(total, k.select(i.equals(first), term, joined))
        with k.unless_in_doubt():
            k.store(output, number * step + first, total)

        def redo(host: Host, threads: Places) -> None:
            numbers, firsts = np.divmod(threads, inner)[:: 1 if self.terms_are_adjacent else -1]
            places = firsts[:, None] + np.arange(0, rows.length, width)
            (terms,) = rows.on_host(host, numbers[:, None], places)
            totals = self.ufunc.accumulate(terms, 1, self.dtype)
            last = (places < rows.length).sum(axis=1) - 1
            host.put(output, numbers * width + firsts, totals[np.arange(len(last)), last])

        terms = -(-rows.length // width)
        return Pass(k.finish(), output.size, terms, rows.cost + self.join.cost, redo)
