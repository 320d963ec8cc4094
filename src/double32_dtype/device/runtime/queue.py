"""What an array needs of its device, and the device that is NumPy itself."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..kernel.launch import DType
from ..ops.op import Step
from ..ops.view import HostArray, View
from .memory import Memory


class Node:
    """A flat array of values that never change: on the host, on a device, or yet to be made."""

    __slots__ = (
        "__weakref__",
        "derived",
        "dtype",
        "host",
        "memory",
        "picks",
        "place",
        "size",
        "tape",
    )

    def __init__(self, dtype: DType, size: int, host: HostArray | None = None) -> None:
        self.dtype, self.size, self.host = dtype, size, host
        self.memory: Memory | None = None
        self.tape = self.place = -1  # the last tape that had it, by number, and where
        self.derived: tuple[object, object] | None = None  # what the host last made of an index
        self.picks = 0  # how many single elements have been taken from it


class Cell:
    """What an array and its views share. A write gives it a new node; no other cell has either."""

    __slots__ = ("node", "queue", "written")

    def __init__(self, queue: "Queue", node: Node) -> None:
        self.queue, self.node = queue, node
        self.written: set[View] | None = None  # kept only for an argument of jit


@dataclass
class Tally:
    """Terms worked out, and those of them that the host did again."""

    work: int = 0
    redone: int = 0


class Owner(AbstractContextManager[object], Protocol):
    """The public face of a queue. As a context, it makes that the current one."""

    queue: "Queue"

    def pickled(self, values: HostArray | np.generic) -> tuple[object, ...]: ...


class Queue:
    name: str
    owner: Owner
    is_host = False

    def __init__(self) -> None:
        self.tally = Tally()

    def constant(self, values: HostArray) -> Cell:
        """Takes over a flat array."""
        return Cell(self, Node(values.dtype, values.size, values))

    def record(self, step: Step, operands: Sequence[Node], into: Cell | None = None) -> Cell:
        raise NotImplementedError

    def read(self, node: Node, start: int, stop: int) -> HostArray:
        """Those elements, which the caller may change only if they are not the node's `host`."""
        raise NotImplementedError

    def submit(self) -> None:
        """Starts all that was recorded."""

    def end_turn(self) -> None:
        """Says that a loop is between turns, which is a good place to start a batch."""

    def note_pick(self, node: Node) -> None:
        """Says that one element is being taken from it."""

    def synchronize(self) -> None:
        """Waits for all that was recorded, and reports its errors."""


class HostQueue(Queue):
    """Makes each operation's NumPy call at once."""

    name = "NumPy, on the host"
    is_host = True

    def record(self, step: Step, operands: Sequence[Node], into: Cell | None = None) -> Cell:
        if not step.size:
            return into or self.constant(np.empty(0, step.dtype))
        values = step.op.run_on_host(step, [self.read(node, 0, node.size) for node in operands])
        if into is None:
            return self.constant(values)
        into.node = Node(values.dtype, values.size, values)
        return into

    def read(self, node: Node, start: int, stop: int) -> HostArray:
        assert node.host is not None
        return node.host[start:stop]
