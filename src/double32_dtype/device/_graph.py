"""What tracing records: a graph of arrays, each made from those before it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._core import double32

Shape = tuple[int, ...]
DType = np.dtype[Any]

PAIR, WORD, INT, BOOL = map(np.dtype, (double32, np.float32, np.int32, np.bool_))
TYPE_NAMES: dict[DType, str] = {PAIR: "d32", WORD: "f32", INT: "i32", BOOL: "bool"}


@dataclass(eq=False)
class Node:
    shape: Shape
    dtype: DType
    operands: tuple["Node", ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape)


class Parameter(Node):
    """An argument of the traced function, or the state of a loop."""


@dataclass(eq=False)
class Constant(Node):
    buffer: Any


@dataclass(eq=False)
class Scalar(Node):
    """A number that the host works out from each call's arguments."""

    value: Callable[[Sequence[Any]], Any]
    is_constant: bool


@dataclass(eq=False)
class Call(Node):
    """An elementwise step on operands of its own shape: its source text, and the same in NumPy."""

    text: str
    on_host: Callable[..., Any]
    may_overflow: bool = False  # an unguarded step, so that the host must redo what is not finite


@dataclass(eq=False)
class View(Node):
    """For each axis of the operand: the axis here that moves along it, or None; start; step."""

    axes: tuple[tuple[int | None, int, int], ...]


class Reshape(Node):
    """The same elements, in C order."""


@dataclass(eq=False)
class Roll(Node):
    axis: int
    shift: int


@dataclass(eq=False)
class Loop(Node):
    """`results` become `state`, `count` times over. The operands are the first state, and then
    what the step reads from outside. A loop has no value; its LoopResults have."""

    count: Callable[[Sequence[Any]], Any]
    has_constant_count: bool
    state: tuple[Node, ...]
    results: tuple[Node, ...]
    is_elementwise: bool = field(init=False)

    def __post_init__(self) -> None:
        inside = in_order(self.results, self.operands[len(self.state) :])
        self.is_elementwise = len({node.shape for node in self.state}) == 1 and all(
            isinstance(node, Call | Parameter)
            or not any(x in self.state for x in in_order([node], self.operands))
            for node in inside
        )


@dataclass(eq=False)
class LoopResult(Node):
    place: int


MOVES = View | Reshape | Roll


def parts(count: int, size: int) -> int:
    return -(-count // size)


def in_order(roots: Sequence[Node], ends: Any = ()) -> list[Node]:
    """The roots and all that they are made from, operands first. It stops at those in `ends`."""
    ordered: dict[Node, None] = {}
    path: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while path:
        operand = next((node for node in path[-1][1] if node not in ordered), None)
        if operand is not None:
            path.append((operand, iter(() if operand in ends else operand.operands)))
        elif (done := path.pop()[0]) is not None:
            ordered[done] = None
    return list(ordered)


def behind_views(node: Node) -> Node:
    while isinstance(node, MOVES):
        node = node.operands[0]
    return node


def constant(value: Any, dtype: DType) -> Node:
    return Scalar((), dtype, (), lambda _: value, True)


def transposed(node: Node, order: Sequence[int]) -> Node:
    if list(order) == sorted(order):
        return node
    axes = tuple((list(order).index(axis), 0, 1) for axis in range(len(order)))
    return View(tuple(node.shape[axis] for axis in order), node.dtype, (node,), axes)


def broadcast(node: Node, shape: Shape) -> Node:
    if node.shape == shape:
        return node
    added = len(shape) - len(node.shape)
    axes = tuple((None if n == 1 else added + axis, 0, 1) for axis, n in enumerate(node.shape))
    return View(shape, node.dtype, (node,), axes)


def reshaped(node: Node, shape: Shape) -> Node:
    if node.shape == shape:
        return node
    long_axes = [axis for axis, n in enumerate(shape) if n != 1]
    if [n for n in node.shape if n != 1] != [shape[axis] for axis in long_axes]:
        return Reshape(shape, node.dtype, (node,))
    axes = tuple((None if n == 1 else long_axes.pop(0), 0, 1) for n in node.shape)
    return View(shape, node.dtype, (node,), axes)


def call(dtype: DType, text: str, on_host: Callable[..., Any], *operands: Node) -> Call:
    shape = np.broadcast_shapes(*(node.shape for node in operands))
    return Call(shape, dtype, tuple(broadcast(node, shape) for node in operands), text, on_host)
