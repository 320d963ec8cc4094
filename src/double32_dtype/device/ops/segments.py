"""ufunc.reduceat, which works on runs of different lengths.

The host has worked the runs out, and has checked them. A thread takes one run, in NumPy's order.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..kernel.language import Type, Value
from ..kernel.launch import PAIR, DType, KernelBuilder
from .formula import Job, Rows, Stored
from .op import ARITHMETIC, Host, Pass, Renumber, Step
from .pointwise import cast
from .sums import (
    LEAF,
    ROW,
    TermAt,
    add_chunk,
    add_in_turn,
    by_halves,
    first_two_words,
    fold,
    padded,
    zero_triple,
)
from .ufuncs import Ufunc
from .view import HostArray, Places, View

LONGEST_RUN = 16 * LEAF


def spread(counts: Places) -> tuple[Places, Places]:
    """For each term of runs that lie end to end: the number of its run, and its place there."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return runs, np.arange(len(runs)) - (np.cumsum(counts) - counts)[runs]


def as_places(arrays: Sequence[HostArray]) -> list[Places]:
    return [x.astype(np.intp) for x in arrays]


@dataclass(frozen=True)
class ReduceAt(Stored):
    """ufunc.reduceat. The operands are the terms, the start of each run, and its length."""

    ufunc: np.ufunc
    dtype: DType
    stride: int
    longest: int

    def with_lengths(self, new: Renumber) -> Self:
        return replace(self, stride=new(self.stride), longest=new(self.longest))

    @property
    def name(self) -> str:
        return "reduceat"

    @property
    def address_operands(self) -> int:
        return 1

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        corners = np.broadcast_to(step.views[0].addresses(), step.shape).ravel()
        starts, counts = (x.ravel() for x in map(View.of, step.views[1:], operands[1:]))
        return self.reduce_runs(operands[0].take, *as_places([corners, starts, counts]))

    def reduce_runs(
        self, take: Callable[[Places], HostArray], corners: Places, starts: Places, counts: Places
    ) -> HostArray:
        runs, places = spread(counts)
        terms = take(corners[runs] + (starts[runs] + places) * self.stride)
        return self.ufunc.reduceat(terms, np.cumsum(counts) - counts, dtype=self.dtype)

    def passes(self, job: Job) -> list[Pass]:
        rows, source, k = Rows(job.formula), job.formula.results[0].slot, KernelBuilder(job.target)
        corner, start, count = rows.element(k, k.thread)
        stride = k.parameter(self.stride)

        def term(place: Value) -> Value:
            return cast(k, k.load(source, corner + (start + place) * stride), self.dtype)

        total = k.variable(term(k.constant(0, np.dtype(np.int32))))
        if self.ufunc is np.add and self.dtype == PAIR:
            with k.when(count.differs(1)):
                rest = self.add(k, lambda i: term(i + 1), k.let(count - 1))
                both = add_chunk(k, k.call("d32t_of", Type.TRIPLE, total), rest)
                result = first_two_words(k, both)
                # If the first term is -0, the sign of a zero sum depends on every other term, so
                # the host works that out.
                is_minus_zero = k.call("d32_iszero", Type.BOOL, total) & k.call(
                    "d32_signbit", Type.BOOL, total
                )
                k.doubt_if(k.call("d32_isnonfinite", Type.BOOL, result) | is_minus_zero)
                k.assign(total, result)
        else:
            join = Ufunc(self.ufunc, (self.dtype,) * 3, self.name)
            with k.range(1, count) as i:
                k.assign(total, join.value(k, job.errors, total, term(i)))
        with k.unless_in_doubt():
            k.store(job.output, k.thread, total)

        def redo(host: Host, threads: Places) -> None:
            runs = as_places(rows.on_host(host, threads))
            with host.as_recorded(self.name, job.errors):
                totals = self.reduce_runs(functools.partial(host.take, source), *runs)
            host.put(job.output, threads, totals)

        return [Pass(k.finish(), rows.count, self.longest, ARITHMETIC, redo)]

    def add(self, k: KernelBuilder, term: TermAt, length: Value) -> Value:
        if self.longest <= ROW + 1:
            return add_in_turn(k, term, length)
        total, term_or_zero = k.variable(k.constant(0, PAIR)), padded(k, term, length)

        def lane(number: Value) -> Value:
            def leaf(i: Value) -> list[Value]:
                return [
                    k.call(
                        "d32t_of",
                        Type.TRIPLE,
                        fold(k, term_or_zero, k.let(i * LEAF + number), length),
                    )
                ]

            leaves = k.select(length <= LEAF, 1, LONGEST_RUN // LEAF)
            (both,) = k.by_neighbours([zero_triple(k)], "d32_continue_sum", 4, leaf, leaves)
            return k.call("d32_finish_sum", Type.PAIR, both)

        with k.when(length <= ROW):
            k.assign(total, add_in_turn(k, term, length))
        with k.otherwise():
            k.assign(total, by_halves(k, "d32_add_dd", lane))
        return total
