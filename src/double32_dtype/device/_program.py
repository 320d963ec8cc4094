"""Fusion: the straight-line program that works out some nodes at one index.

Each instruction has its source text and its NumPy function. So the host can run the very program
that a thread ran, on just the indices that were in doubt.
"""

import functools
import math
import operator
from collections.abc import Callable, Container
from typing import Any

import numpy as np

from .._operations import OPERATIONS
from ._graph import (
    INT,
    PAIR,
    TYPE_NAMES,
    WORD,
    Call,
    DType,
    Node,
    Reshape,
    Roll,
    Scalar,
    Shape,
    View,
)

Index = tuple[str, ...]
ZERO = "0"
LONG_FUNCTIONS = {
    ufunc: row.function
    for ufunc, row in OPERATIONS.items()
    if "ELEMENTARY" in row.properties and ufunc.nin == 1
}
INDEX_STEPS = {"+": operator.add, "*": operator.mul, "/": operator.floordiv, "%": operator.mod}


def check_size(count: int) -> None:
    if count > 2**31 - 2**22:  # an index is an int32, and the last dispatch may overshoot
        raise MemoryError(f"{count:,} elements are too many for one step on a device")


def admitted(text: str, dtype: DType) -> str:
    return {PAIR: "d32_admit({})", WORD: "d32w_admit({})"}.get(dtype, "{}").format(text)


class Inputs:
    """What the programs of one kernel read: stored arrays and scalars, in order of first use."""

    def __init__(self, stored: Container[Node]) -> None:
        self.stored = stored
        self.arrays: dict[Node, int] = {}
        self.scalars: dict[Scalar, int] = {}
        self.variables = 0

    def read(self, node: Node, flat: str) -> str:
        return f"read_{self.arrays.setdefault(node, len(self.arrays))}({flat})"

    def scalar(self, node: Scalar) -> str:
        place = 4 + 2 * self.scalars.setdefault(node, len(self.scalars))
        return from_bits(node.dtype, f"given[{place}]", f"given[{place + 1}]")


def from_bits(dtype: DType, first: str, second: str) -> str:
    if dtype == PAIR:
        return f"d32_pair(d32w_from_bits({first}), d32w_from_bits({second}))"
    return {WORD: "d32w_from_bits({})", INT: "{}"}.get(dtype, "{} != 0").format(first)


class Program:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.lines: dict[str, str] = {}  # by the variable that they set
        self.steps: dict[str, tuple[Callable[..., Any] | Node, tuple[str, ...]]] = {}
        self.names: dict[str, str] = {}  # by their text, so that nothing is worked out twice
        self.values: dict[tuple[Node, Index], str] = {}
        self.flats: dict[tuple[Index, Shape], str] = {}

    def __str__(self) -> str:
        """Calls of one long function that do not need each other share a loop, and so one copy
        of its code: compilers inline them all, and take time out of proportion to the whole."""
        depths: dict[str, int] = {}
        rounds: dict[tuple[int, str], list[str]] = {}
        for name, (step, operands) in self.steps.items():
            function = LONG_FUNCTIONS.get(step, "") if isinstance(step, np.ufunc) else ""
            depths[name] = max((depths.get(x, 0) for x in operands), default=0) + bool(function)
            rounds.setdefault((depths[name], function or "~"), []).append(name)
        return "\n".join(
            self.in_one_loop(function, names)
            if function != "~" and len(names) > 1
            else "\n".join(self.lines[x] for x in names)
            for (_, function), names in sorted(rounds.items())
        )

    def in_one_loop(self, function: str, names: list[str]) -> str:
        operands = [self.steps[name][1][0] for name in names]
        chosen = operands[0]
        for i, operand in enumerate(operands[1:], 1):
            chosen = f"d32_select(which == {i}, {operand}, {chosen})"
        return "\n".join(
            [
                *(f"var {name}: d32;" for name in names),
                f"for (var which: i32 = 0; which < {len(names)}; which++) {{",
                f"let result: d32 = {function}({chosen});",
                *(f"if (which == {i}) {{ {name} = result; }}" for i, name in enumerate(names)),
                "}",
            ]
        )

    def let(self, dtype: DType, text: str, step: Callable[..., Any] | Node, *operands: str) -> str:
        if text not in self.names:
            name = self.names[text] = f"v{self.inputs.variables}"
            self.inputs.variables += 1
            self.lines[name] = f"let {name}: {TYPE_NAMES[dtype]} = {text};"
            self.steps[name] = step, operands
        return self.names[text]

    def index(self, a: str, sign: str, b: str | int) -> str:
        """a + b, a * b, a / b or a % b. An index is a variable or a whole number."""
        step = INDEX_STEPS[sign]
        if a.isdigit() and isinstance(b, int):
            return str(step(int(a), b))
        if sign == "+" and ZERO in (a, str(b)):
            return a if a != ZERO else str(b)
        if b == 1 and sign != "+":
            return ZERO if sign == "%" else a
        return self.let(INT, f"{a} {sign} {b}", step, a, str(b))

    def unravel(self, flat: str, shape: Shape) -> Index:
        index, rest = [], flat
        for length in shape[:0:-1]:
            index.append(self.index(rest, "%", length))
            rest = self.index(rest, "/", length)
        whole = (ZERO if shape[0] == 1 else rest, *reversed(index)) if shape else ()
        self.flats[whole, shape] = flat
        return whole

    def ravel(self, index: Index, shape: Shape) -> str:
        if (index, shape) in self.flats:
            return self.flats[index, shape]
        check_size(math.prod(shape))
        flat = ZERO
        for place, length in zip(index, shape, strict=True):
            flat = self.index(self.index(flat, "*", length), "+", place)
        return flat

    def value(self, node: Node, index: Index) -> str:
        if (node, index) not in self.values:
            stored = node in self.inputs.stored
            self.values[node, index] = (self.load if stored else self.work_out)(node, index)
        return self.values[node, index]

    def load(self, node: Node, index: Index) -> str:
        flat = self.ravel(index, node.shape)
        return self.let(node.dtype, admitted(self.inputs.read(node, flat), node.dtype), node, flat)

    def work_out(self, node: Node, index: Index) -> str:
        if isinstance(node, Scalar):
            return self.let(node.dtype, admitted(self.inputs.scalar(node), node.dtype), node)
        if isinstance(node, Call):
            operands = [self.value(operand, index) for operand in node.operands]
            name = self.let(node.dtype, node.text.format(*operands), node.on_host, *operands)
            if node.may_overflow:
                self.lines[name] += f"\ndoubt = d32m_or(doubt, d32_isnonfinite({name}));"
            return name
        return self.value(node.operands[0], self.moved(node, index))

    def moved(self, node: Node, index: Index) -> Index:
        """Where the operand of a view has this element."""
        if isinstance(node, Reshape):
            return self.unravel(self.ravel(index, node.shape), node.operands[0].shape)
        if isinstance(node, Roll):
            length = node.shape[node.axis]
            place = self.index(self.index(index[node.axis], "+", -node.shift % length), "%", length)
            return (*index[: node.axis], place, *index[node.axis + 1 :])
        assert isinstance(node, View)
        return tuple(
            self.index(ZERO if axis is None else self.index(index[axis], "*", step), "+", start)
            for axis, start, step in node.axes
        )

    def on_host(self, fetch: Callable[[Node], Any], results: list[str], **given: Any) -> list[Any]:
        """The named results for arrays of the given variables, which broadcast."""
        values = dict(given)
        for name, (step, operands) in self.steps.items():
            arguments = [values[x] if x in values else int(x) for x in operands]
            if isinstance(step, Node):
                values[name] = fetch(step)[arguments[0] if arguments else 0]
            else:
                values[name] = step(*arguments)
        shape = functools.reduce(np.broadcast_shapes, map(np.shape, given.values()))
        return [np.broadcast_to(values[name], shape) for name in results]
