"""Dot and matrix products, as stages that follow docs/order.md."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import kernels
from ._graph import PAIR, Node, broadcast, constant, parts, reshaped, transposed
from ._kernel import Fetch, Kernel, Stage, for_each_result
from ._program import Inputs
from ._terms import LEAF, ROW, Reader, Terms, by_neighbours, mended, rows_of

SIDE = 16  # of a tile, which holds one run for each of its rows or columns
NO_RUN = "d32_start_run(d32_of(0.0f), d32_of(0.0f))"


def power_of_two_from(count: int) -> int:
    return 1 << (count - 1).bit_length()


@dataclass(eq=False)
class Spans(Stage):
    """For each element of a product, the sum of each span of its terms. The operands are a and
    the transpose of b, with the same stack."""

    span: int

    def factors(self, inputs: Inputs) -> list[Reader]:
        """x and y, with a series for each element."""
        a, b = self.operands
        shape = (*a.shape[:-1], *b.shape[-2:])
        rows = reshaped(a, (*a.shape[:-1], 1, shape[-1]))
        columns = reshaped(b, (*b.shape[:-2], 1, *b.shape[-2:]))
        return [
            Reader(inputs, Terms(broadcast(x, shape), len(shape) - 1, shape[-1]))
            for x in (rows, columns)
        ]

    def redo(self, readers: list[Reader], fetch: Fetch, places: Any) -> list[Any]:
        series, span = np.divmod(places, self.shape[1])
        k = span[:, None] * self.span + np.arange(min(self.span, readers[0].length))
        x, y = (reader.terms(fetch, series, k) for reader in readers)
        if self.shape[1] == 1:
            return [np.vecdot(x, y)]
        # The host would mend a span that overflows, but must mend the whole product.
        return [np.where(np.vecdot(abs(x), abs(y)) < 2.0**126, np.vecdot(x, y), np.nan)]


class Leaves(Spans):
    """A thread for each run. They meet in workgroup memory."""

    def kernel(self, inputs: Inputs) -> Kernel:
        x, y = readers = self.factors(inputs)
        lanes = min(ROW, power_of_two_from(x.length))
        joins = "\n".join(
            f"""workgroupBarrier();
            if ((lane % {2 * gap}) == 0) {{
                runs[local] = d32_join_runs(runs[local], runs[local + {gap}]);
            }}"""
            for gap in (1, 2, 4, 8, 16)
            if gap < lanes
        )
        text = f"""let lane: i32 = thread % {lanes};
            let place: i32 = d32i_min(thread / {lanes}, {self.size - 1});
            let series: i32 = place / {self.shape[1]};
            var run: d32_run = {NO_RUN};
            let first: i32 = (place % {self.shape[1]}) * 512;
            for (var k: i32 = first + lane; k < d32i_min(first + 512, {x.length}); k = k + 32) {{
                {x}
                {y}
                run = d32_continue_run(run, {x.result}, {y.result});
            }}
            runs[local] = d32_finish_run(run);
            {joins}
            if (thread == place * {lanes}) {{
                let sum: d32 = d32_finish_leaf(runs[local]);
                doubt = d32m_or(doubt, d32_isnonfinite(sum));
                write_0(place, sum);
            }}
            report(place);"""
        return Kernel(
            inputs,
            [self],
            text,
            lambda fetch, places, *_: self.redo(readers, fetch, places),
            self.size * lanes,
            min(LEAF, x.length),
            shared={"runs": 64},
        )


class Tiles(Spans):
    """A thread for each element. A group shares the factors of each run in workgroup memory."""

    def kernel(self, inputs: Inputs) -> Kernel:
        a, b = (Reader(inputs, Terms(x, len(x.shape) - 1, x.shape[-1])) for x in self.operands)
        readers = self.factors(Inputs(inputs.stored))
        *stack, rows, inner = self.operands[0].shape
        columns, spans = self.operands[1].shape[-2], self.shape[1]
        down, across = parts(rows, SIDE), parts(columns, SIDE)
        run = f"""let first: i32 = span * {self.span} + leaf * 512 + lane;
            workgroupBarrier();
            {{
                let series: i32 = matrix * {rows} + d32i_min(row, {rows - 1});
                let k: i32 = first + (local % 16) * 32;
                {a.text()}
                of_a[local] = term;
            }}
            {{
                let series: i32 = matrix * {columns} + d32i_min(column, {columns - 1});
                let k: i32 = first + (local / 16) * 32;
                {b.text()}
                of_b[local] = term;
            }}
            workgroupBarrier();
            var run: d32_run = {NO_RUN};
            for (var j: i32 = 0; j < d32i_min(16, ({inner + 31} - first) / 32); j++) {{
                let x: d32 = d32_admit(of_a[(local / 16) * 16 + j]);
                run = d32_continue_run(run, x, d32_admit(of_b[j * 16 + (local % 16)]));
            }}
            runs = d32_finish_run(run);"""
        lanes = min(ROW, power_of_two_from(inner))
        leaf = by_neighbours("d32", "d32_join_runs", lanes, "lane", run, "runs")
        leaf += "\nsum = d32_finish_leaf(runs);"
        leaves = power_of_two_from(parts(min(inner, self.span), LEAF))
        text = f"""let tile: i32 = thread / 256;
            let column: i32 = (tile % {across}) * 16 + (local % 16);
            let row: i32 = ((tile / {across}) % {down}) * 16 + (local / 16);
            let span: i32 = (tile / {across * down}) % {spans};
            let matrix: i32 = tile / {across * down * spans};
            {by_neighbours("d32", "d32_add_dd", leaves, "leaf", leaf, "sum")}
            if (d32m_and(row < {rows}, column < {columns})) {{
                let place: i32 = ((matrix * {rows} + row) * {columns} + column) * {spans} + span;
                doubt = d32_isnonfinite(sum);
                write_0(place, sum);
                report(place);
            }}"""
        return Kernel(
            inputs,
            [self],
            text,
            lambda fetch, places, *_: self.redo(readers, fetch, places),
            math.prod(stack) * spans * down * across * SIDE**2,
            min(self.span, inner),
            SIDE**2,
            {"of_a": SIDE**2, "of_b": SIDE**2},
        )


@dataclass(eq=False)
class AddSpans(Stage):
    """Up to 32 sums by neighbours. The last such stage mends what is not finite."""

    spans: Spans

    def kernel(self, inputs: Inputs) -> Kernel:
        reader, width = Reader(inputs, rows_of(self.operands[0])), self.shape[1]
        factors = self.spans.factors(Inputs(inputs.stored))
        count = min(32, power_of_two_from(reader.length))
        step = f"let k: i32 = (thread % {width}) * 32 + j;\n{reader.text()}\nsum = term;"
        text = f"""let series: i32 = thread / {width};
            {by_neighbours("d32", "d32_add_dd", count, "j", step, "sum")}
            doubt = d32_isnonfinite(sum);
            write_0(thread, sum);"""

        def redo(fetch: Fetch, places: Any, *_: int) -> list[Any]:
            def whole(series: int, k: Any) -> Any:
                x, y = (factor.terms(fetch, np.array([series]), k)[0] for factor in factors)
                return x @ y, not np.isfinite([x, y]).all()

            series, place = np.divmod(places, width)
            sums = reader.terms(fetch, series, place[:, None] * 32 + np.arange(count))
            while sums.shape[1] > 1:
                sums = kernels.add_dd(sums[:, ::2], sums[:, 1::2])
            for i in np.flatnonzero(~np.isfinite(sums) & (width == 1)):
                partial = fetch(self.spans).reshape(self.spans.shape)[series[i]]
                sums[i] = mended(whole, partial, self.spans.span, factors[0].length, series[i])
            return [sums[:, 0]]

        return Kernel(inputs, [self], for_each_result(self.size, text), redo, self.size, count)


def matmul(a: Node, b: Node) -> Node:
    """Of matrices, or stacks of them."""
    stack = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    (rows, inner), columns = a.shape[-2:], b.shape[-1]
    shape = (*stack, rows, columns)
    if inner == 0:
        return broadcast(constant(0, PAIR), shape)
    b = transposed(b, [*range(len(b.shape) - 2), len(b.shape) - 1, len(b.shape) - 2])
    operands = tuple(broadcast(x, stack + x.shape[-2:]) for x in (a, b))
    kind, span = (Tiles, 16 * LEAF) if min(rows, columns) >= SIDE // 2 else (Leaves, LEAF)
    spans = kind((math.prod(shape), parts(inner, span)), PAIR, operands, span)
    sums: Node = spans
    while sums.shape[1] > 1:
        sums = AddSpans(
            (sums.shape[0], parts(sums.shape[1], 32)), PAIR, (sums, spans, *operands), spans
        )
    return reshaped(sums, shape)
