"""Sums and extremes, as stages that follow docs/order.md. A thread makes one partial result."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import kernels
from .._core import from_words, to_words
from .._operations import OPERATIONS
from ._graph import PAIR, Node, Parameter, View, broadcast, call, constant, parts, reshaped
from ._kernel import Fetch, Kernel, Stage, for_each_result
from ._program import Inputs
from ._terms import LEAF, ROW, Reader, Terms, by_neighbours, mended, rows_of

FEW_TERMS = 8  # up to here, a reduction is an elementwise step, and so is fused with what follows


@dataclass(eq=False)
class Fold(Stage):
    """One tier: a row for each leaf."""

    terms: Terms

    def kernel(self, inputs: Inputs) -> Kernel:
        reader, width = Reader(inputs, self.terms), self.shape[1]
        left = self.terms.length % LEAF
        # A last leaf of up to two rows is halved, and its terms without a partner are copied.
        folded = width - min(left, ROW) if left <= 2 * ROW else width
        halved = folded + max(0, left - ROW)
        step = f"""let k: i32 = (place / 32) * 512 + (place % 32) + row * 32;
            {reader.text()}
            if (row == 0) {{ first = term; }}
            if (row == 1) {{ second = term; }}
            sum = d32t_of(term);"""
        text = f"""let series: i32 = thread / {width};
            let place: i32 = thread % {width};
            var first: d32;
            var second: d32;
            {by_neighbours("d32_triple", "d32_continue_sum", 16, "row", step, "sum")}
            let short_sum: d32 = d32_select(place < {halved}, d32_add_dd(first, second), first);
            write_0(thread, d32_select(place < {folded}, d32_finish_sum(sum), short_sum));"""

        def redo(fetch: Fetch, places: Any, *_: int) -> list[Any]:
            series, place = np.divmod(places, width)
            k = (place // ROW * LEAF + place % ROW)[:, None] + np.arange(0, LEAF, ROW)
            terms = reader.terms(fetch, series, k)
            short_sum = np.where(place < halved, kernels.add_dd(*terms.T[:2]), terms[:, 0])
            return [np.where(place < folded, fold_on_host(terms), short_sum)]

        return Kernel(inputs, [self], for_each_result(self.size, text), redo, self.size, 16)


def fold_on_host(terms: Any) -> Any:
    """d32_continue_sum by neighbours, and d32_finish_sum."""
    first, second = to_words(terms)
    third = np.zeros_like(first)
    while first.shape[1] > 1:
        high, low = (kernels.two_sum(x[:, ::2], x[:, 1::2]) for x in (first, second))
        first, second, third = high[0], high[1] + low[0], third[:, ::2] + third[:, 1::2] + low[1]
    head = kernels.two_sum(first, second)
    return from_words(*kernels.two_sum(head[0], head[1] + third))[:, 0]


@dataclass(eq=False)
class AddLanes(Stage):
    """The last row by halves, which is by neighbours with the bits of each lane reversed."""

    terms: Terms
    first_tier: Node

    def kernel(self, inputs: Inputs) -> Kernel:
        reader = Reader(inputs, rows_of(self.operands[0]))
        every_term = Reader(Inputs(inputs.stored), self.terms)
        step = f"""let k: i32 = (j & 1) * 16 + (j & 2) * 4 + (j & 4) + (j & 8) / 4 + j / 16;
            {reader.text()}
            sum = term;"""
        text = f"""let series: i32 = thread;
            {by_neighbours("d32", "d32_add_dd", ROW, "j", step, "sum")}
            doubt = d32_isnonfinite(sum);
            write_0(thread, d32_select(d32_iszero(sum), d32_of(0.0f), sum));"""

        def redo(fetch: Fetch, places: Any, *_: int) -> list[Any]:
            def whole(series: int, k: Any) -> Any:
                terms = every_term.terms(fetch, np.array([series]), k)
                return terms.sum(), not np.isfinite(terms).all()

            lanes = reader.terms(fetch, places, np.arange(ROW))
            while lanes.shape[1] > 1:
                lanes = kernels.add_dd(*np.split(lanes, 2, axis=1))
            totals, rows = (
                np.where(lanes == 0, 0, lanes)[:, 0],
                fetch(self.first_tier).reshape(self.first_tier.shape),
            )
            for i in np.flatnonzero(~np.isfinite(totals)):
                leaves = np.add.reduceat(rows[places[i]] * 0, np.arange(0, rows.shape[1], ROW))
                totals[i] = mended(whole, leaves, LEAF, self.terms.length, places[i])
            return [totals]

        return Kernel(inputs, [self], for_each_result(self.size, text), redo, self.size, ROW)


@dataclass(eq=False)
class ShortSum(Stage):
    """Up to a row of terms, in turn, as a triple."""

    terms: Terms

    def kernel(self, inputs: Inputs) -> Kernel:
        reader, length = Reader(inputs, self.terms), self.terms.length
        text = f"""let series: i32 = thread;
            var sum: d32_triple = d32t_of(d32_of(0.0f));
            for (var k: i32 = 0; k < {length}; k++) {{
                {reader}
                sum = d32t_add(sum, d32t_of({reader.result}));
            }}
            let total: d32 = d32_finish_sum(sum);
            doubt = d32m_or(doubt, d32_isnonfinite(total));
            write_0(thread, total);"""

        def redo(fetch: Fetch, places: Any, *_: int) -> list[Any]:
            return [reader.terms(fetch, places, np.arange(length)).sum(axis=1)]

        return Kernel(inputs, [self], for_each_result(self.size, text), redo, self.size, length)


@dataclass(eq=False)
class InTurn(Stage):
    """One term after another, as NumPy sums an outer axis."""

    terms: Terms

    def kernel(self, inputs: Inputs) -> Kernel:
        reader, before = Reader(inputs, self.terms), Parameter(self.shape, PAIR, ())
        text = f"""let series: i32 = thread;
            var sum: d32 = d32_admit({inputs.read(before, "thread")});
            for (var k: i32 = start; k < start + count; k++) {{
                {reader}
                sum = d32_add(sum, {reader.result});
            }}
            write_0(thread, sum);"""

        def redo(fetch: Fetch, places: Any, start: int, count: int) -> list[Any]:
            terms = reader.terms(fetch, places, np.arange(start, start + count))
            return [np.column_stack([fetch(before)[places], terms]).cumsum(axis=1)[:, -1]]

        text = for_each_result(self.size, text)
        return Kernel(
            inputs,
            [self],
            text,
            redo,
            self.size,
            state=[before],
            length=lambda _: self.terms.length,
        )


@dataclass(eq=False)
class AddChunks(Stage):
    """The sums of chunks, with a third word carried along, as add_with_carry does in C."""

    def kernel(self, inputs: Inputs) -> Kernel:
        readers = [Reader(inputs, rows_of(node)) for node in self.operands]
        loops = "\n".join(
            f"""for (var k: i32 = 0; k < {reader.length}; k++) {{
                {reader}
                let before: d32_triple = d32_terms(sum.first, sum.second, d32w_zero());
                let pair: d32 = {reader.result};
                let chunk: d32_triple = d32_terms(pair.hi, pair.lo, sum.third);
                let next: d32_triple = d32t_tighten(d32t_tighten(d32t_add(before, chunk)));
                sum = d32t_select(d32w_iszero(sum.first), chunk, next);
                sum = d32t_select(d32w_iszero(sum.first), d32t_of(d32_of(0.0f)), sum);
            }}"""
            for reader in readers
        )
        text = f"""let series: i32 = thread;
            var sum: d32_triple = d32t_of(d32_of(0.0f));
            {loops}
            doubt = d32w_isnonfinite(sum.first);
            write_0(thread, d32_pair(sum.first, sum.second));"""

        def redo(fetch: Fetch, places: Any, *_: int) -> list[Any]:
            chunks = np.hstack([x.terms(fetch, places, np.arange(x.length)) for x in readers])
            apart = np.arange(2 * chunks.shape[1]) % 2 == 0  # so that NumPy hands them over singly
            return [np.array([row.repeat(2).sum(where=apart) for row in chunks])]

        return Kernel(inputs, [self], for_each_result(self.size, text), redo, self.size)


@dataclass(eq=False)
class Extremes(Stage):
    """Result j is the extreme of every term whose place is j, modulo the results' number."""

    terms: Terms
    ufunc: np.ufunc

    def kernel(self, inputs: Inputs) -> Kernel:
        reader, width, length = Reader(inputs, self.terms), self.shape[1], self.terms.length
        text = f"""let series: i32 = thread / {width};
            var best: d32 = d32_of(0.0f);
            for (var k: i32 = thread % {width}; k < {length}; k = k + {width}) {{
                {reader}
                let better: d32 = {OPERATIONS[self.ufunc].function}(best, {reader.result});
                best = d32_select(k < {width}, {reader.result}, better);
            }}
            write_0(thread, best);"""

        def redo(fetch: Fetch, places: Any, *_: int) -> list[Any]:
            series, place = np.divmod(places, width)
            k = place[:, None] + np.arange(0, length, width)
            terms = reader.terms(fetch, series, np.where(k < length, k, place[:, None]))
            return [self.ufunc.reduce(terms, axis=1)]

        return Kernel(
            inputs, [self], for_each_result(self.size, text), redo, self.size, length // width
        )


def each_term(terms: Terms) -> list[Node]:
    node, kept = terms.node, terms.kept
    same = tuple((axis, 0, 1) for axis in range(kept))
    return [
        View(node.shape[:kept], PAIR, (node,), same + tuple((None, i, 1) for i in place))
        for place in np.ndindex(node.shape[kept:])
    ]


def sum_in_turn(terms: Terms) -> Node:
    zero = broadcast(constant(0, PAIR), terms.node.shape[: terms.kept])
    if terms.length > FEW_TERMS:
        return InTurn((terms.series,), PAIR, (terms.node,), terms)
    for term in each_term(terms):
        zero = call(PAIR, "d32_add({}, {})", np.add, zero, term)
    return zero


def sum_as_tree(terms: Terms) -> Node:
    shape = (terms.series,)
    if terms.length <= FEW_TERMS and terms.length == math.prod(terms.node.shape[terms.kept :]):
        text = (
            "d32t_add(" * terms.length + "d32t_of(d32_of(0.0f))" + ", d32t_of({}))" * terms.length
        )
        total = call(PAIR, f"d32_finish_sum({text})", sum_on_host, *each_term(terms))
        return replace(total, may_overflow=True)
    if terms.length <= ROW:
        return ShortSum(shape, PAIR, (terms.node,), terms)
    tiers, rest = [], terms
    while rest.length > ROW:
        width = rest.length // LEAF * ROW + min(ROW, rest.length % LEAF)
        tiers.append(Fold((terms.series, width), PAIR, (rest.node,), rest))
        rest = rows_of(tiers[-1])
    return AddLanes(shape, PAIR, (tiers[-1], tiers[0], terms.node), terms, tiers[0])


def sum_on_host(*terms: Any) -> Any:
    return np.ascontiguousarray(np.stack(np.broadcast_arrays(*terms), axis=-1)).sum(axis=-1)


def sum_in_chunks(terms: Terms, chunks: list[tuple[int, int]]) -> Node:
    if len(chunks) == chunks[0][1] == 1:
        return sum_as_tree(terms)
    sums, start = [], 0
    for length, count in chunks:
        total = sum_as_tree(replace(terms, length=length, start=start, chunks=count))
        sums.append(reshaped(total, (terms.series, count)))
        start += length * count
    return AddChunks((terms.series,), PAIR, tuple(sums))


def extreme(ufunc: np.ufunc, terms: Terms) -> Node:
    if terms.length <= FEW_TERMS:
        best, *others = each_term(terms)
        for term in others:
            best = call(PAIR, OPERATIONS[ufunc].function + "({}, {})", ufunc, best, term)
        return best
    while terms.length > 1:
        shape = (terms.series, parts(terms.length, 64))
        terms = rows_of(Extremes(shape, PAIR, (terms.node,), terms, ufunc))
    return terms.node
