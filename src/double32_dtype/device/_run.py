"""Runs a plan, and has the host do again what the device had in doubt."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._graph import Constant, Node, Scalar
from ._kernel import ROUND, Kernel
from ._memory import Buffer, stored_type
from ._plan import Plan, Repetition

REDO_TERMS = 2**18  # at a time, so that the host's memory stays small

Values = dict[Node, Buffer]


class Run:
    """One call. Without a back end, the host does everything."""

    def __init__(self, backend: Any, arguments: Sequence[Any]) -> None:
        self.backend, self.arguments = backend, arguments
        self.work = self.redone = 0

    def plan(self, plan: Plan, values: Values) -> list[Buffer]:
        for step, dropped in zip(plan.steps, plan.dropped, strict=True):
            if isinstance(step, Repetition):
                values.update(zip(step.results, self.repetition(step, values), strict=True))
            else:
                zeros = [Buffer.of(np.zeros(node.size, node.dtype)) for node in step.state]
                values.update(zip(step.outputs, self.rounds(step, values, zeros), strict=True))
            for node in dropped:
                values.pop(node, None)
        return [self.buffer(node, values) for node in plan.outputs]

    def buffer(self, node: Node, values: Values) -> Any:
        if isinstance(node, Constant):
            return node.buffer
        return values[node] if node.size else Buffer(node.dtype, 0)

    def repetition(self, step: Repetition, values: Values) -> list[Buffer]:
        loop = step.loop
        state = [self.buffer(node, values) for node in loop.operands[: len(loop.state)]]
        if isinstance(step.step, Kernel):
            return self.rounds(step.step, values, state) if step.step.threads else state
        for _ in range(loop.count(self.arguments)):
            state = self.plan(step.step, values | dict(zip(loop.state, state, strict=True)))
        return state

    def rounds(self, kernel: Kernel, values: Values, state: list[Buffer]) -> list[Buffer]:
        length = operator.index(kernel.length(self.arguments))
        for start in range(0, length, ROUND):
            known = values | dict(zip(kernel.state, state, strict=False))
            state = self.kernel(kernel, known, start, min(ROUND, length - start))
        return state

    def scalar(self, node: Scalar) -> Any:
        return np.array([node.value(self.arguments)], node.dtype)

    def kernel(self, kernel: Kernel, values: Values, start: int, count: int) -> list[Buffer]:
        size, terms = kernel.outputs[0].size, kernel.terms * count
        outputs = [Buffer(node.dtype, size, self.backend) for node in kernel.outputs]
        self.work += size * terms
        if not self.backend:
            places = np.arange(size)
            return self.redo(
                kernel, values, [np.empty(size, x.dtype) for x in outputs], places, start, count
            )

        given = np.zeros(4 + 2 * len(kernel.inputs.scalars), np.int32)
        given[2:4] = start, count
        for node, i in kernel.inputs.scalars.items():
            words = self.scalar(node).astype(stored_type(node.dtype)).view(np.int32)
            given[4 + 2 * i :][: len(words)] = words
        kernel.program = kernel.program or self.backend.compile(kernel)
        inputs = [self.buffer(node, values) for node in kernel.inputs.arrays]
        places = self.backend.launch(kernel, kernel.program, inputs + outputs, given)
        if not len(places):
            return outputs
        self.redone += len(places) * terms
        return self.redo(kernel, values, [x.on_host() for x in outputs], places, start, count)

    def redo(
        self,
        kernel: Kernel,
        values: Values,
        results: list[Any],
        places: Any,
        start: int,
        count: int,
    ) -> list[Buffer]:
        @functools.cache
        def fetch(node: Node) -> Any:
            if isinstance(node, Scalar) and node not in values:
                return self.scalar(node)
            return self.buffer(node, values).on_host()

        batch = max(1, REDO_TERMS // (kernel.terms * count))
        for some in np.split(places, range(batch, len(places), batch)):
            with np.errstate(all="ignore"):
                for result, mended in zip(
                    results, kernel.redo(fetch, some, start, count), strict=True
                ):
                    result[some] = mended
        return [Buffer.of(result) for result in results]
