"""A kernel: its text, the threads that it needs, and how the host redoes what it had in doubt.

The text is WGSL, kept to what _dialects can also write as C. It sees `thread`, its number among
all; `local`, that within its group; `start` and `count`, those of its round; and `doubt`, which it
may set. `write_0(place, value)` stores a result, and `report(place)` hands one to the host if
anything was in doubt.
"""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._graph import TYPE_NAMES, Loop, Node, Shape
from ._program import Inputs, Program, check_size

Fetch = Callable[[Node], Any]

# A round ends a loop that a driver's watchdog or its limit on iterations might cut short.
ROUND = 2048


@dataclass(eq=False)
class Kernel:
    inputs: Inputs
    outputs: Sequence[Node]
    text: str
    redo: Callable[[Fetch, Any, int, int], list[Any]]  # of (fetch, places, start, count)
    threads: int
    terms: int = 1  # the work behind each result
    group: int = 64
    shared: dict[str, int] = field(default_factory=dict)  # arrays of pairs in workgroup memory

    # With a state, it runs in rounds over `length` steps, and reads its last outputs as that state.
    state: Sequence[Node] = ()
    length: Callable[[Sequence[Any]], int] = lambda _: 1
    program: Any = None  # once it is compiled

    def __post_init__(self) -> None:
        check_size(self.threads)

    @functools.cached_property
    def sets_doubt(self) -> bool:
        return "doubt = " in self.text


@dataclass(eq=False)
class Stage(Node):
    """A node that has a kernel of its own."""

    def kernel(self, inputs: Inputs) -> Kernel:
        raise NotImplementedError


def for_each_result(size: int, body: str) -> str:
    return f"if (thread < {size}) {{\n{body}\nreport(thread);\n}}"


def writes(values: Sequence[str]) -> str:
    return "\n".join(f"write_{i}(thread, {value});" for i, value in enumerate(values))


def elementwise(inputs: Inputs, nodes: Sequence[Node]) -> Kernel:
    """Stores nodes of one shape."""
    program = Program(inputs)
    index = program.unravel("thread", nodes[0].shape)
    values = [program.value(node, index) for node in nodes]
    return Kernel(
        inputs,
        nodes,
        for_each_result(nodes[0].size, f"{program}\n{writes(values)}"),
        lambda fetch, places, *_: program.on_host(fetch, values, thread=places),
        nodes[0].size,
    )


class LoopBody:
    """The step of an elementwise loop, whose state is in variables."""

    def __init__(self, inputs: Inputs, loop: Loop) -> None:
        self.types = [TYPE_NAMES[node.dtype] for node in loop.state]
        self.state = [f"state{inputs.variables}_{i}" for i in range(len(loop.state))]
        inputs.variables += 1

    def text(self, first: Sequence[str], count: str, step: Program, results: Sequence[str]) -> str:
        def lines(form: str, values: Sequence[str]) -> str:
            rows = zip(self.state, self.types, values, strict=True)
            return "\n".join(form.format(*row) for row in rows)

        return f"""{lines("var {}: {} = {};", first)}
            for (var turn: i32 = 0; turn < {count}; turn++) {{
                {step}
                {lines("let next_{}: {} = {};", results)}
                {lines("{0} = next_{0};", results)}
            }}"""


def looping(inputs: Inputs, loop: Loop, outputs: Sequence[Node]) -> Kernel:
    shape: Shape = loop.state[0].shape
    before = Program(inputs)
    first = [before.load(node, before.unravel("thread", shape)) for node in loop.state]
    body, step = LoopBody(inputs, loop), Program(inputs)
    here = step.unravel("thread", shape)
    step.values |= {(x, here): name for x, name in zip(loop.state, body.state, strict=True)}
    results = [step.value(node, here) for node in loop.results]

    def redo(fetch: Fetch, places: Any, _: int, count: int) -> list[Any]:
        state = [np.asarray(fetch(node))[places] for node in loop.state]
        for _ in range(count):
            named = dict(zip(body.state, state, strict=True))
            state = step.on_host(fetch, results, thread=places, **named)
        return state

    text = f"{before}\n{body.text(first, 'count', step, results)}\n{writes(body.state)}"
    size = math.prod(shape)
    return Kernel(
        inputs,
        outputs,
        for_each_result(size, text),
        redo,
        size,
        state=loop.state,
        length=loop.count,
    )
