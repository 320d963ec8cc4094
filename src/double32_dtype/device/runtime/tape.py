"""A batch of recorded operations, and which of its results an error has spoiled."""

import functools
import itertools
import operator
import weakref
from collections.abc import Iterable

from .._recorder import bind, survivors
from ..ops.faults import IGNORED, Failure
from ..ops.op import Instruction, Step
from ..ops.view import HostArray, Shape
from ..schedule import Input, Program
from ..schedule.program import LEAST_TABLE, is_large_table
from .queue import Node

Origin = tuple[int, int]  # the number of a tape, and a place on it

SAME_ENDING = 12
MOST_WAITING_BYTES = 2**28


@bind
@functools.lru_cache(2**14)
def with_offsets(step: Step, constants: Shape, starts: Shape) -> Step:
    views = tuple([view.shifted(x) for view, x in zip(step.views, constants, strict=True)])
    return Step(step.op, step.shape, step.dtype, views, starts)


@bind
class Tape:
    """The steps of one batch.

    It holds results only weakly, so one that no array holds need never be stored.
    """

    __slots__ = (
        *("bytes_left", "enough", "entries", "failures", "inputs", "next", "nodes", "number"),
        *("origins", "searched", "starts", "tables"),
    )

    numbers = itertools.count(1)

    def __init__(self, enough: int) -> None:
        self.number = next(self.numbers)
        # Its queue is asked whether to start it, once it has so many entries or has so many bytes
        # of inputs to upload.
        self.enough, self.bytes_left = enough, MOST_WAITING_BYTES
        self.entries: list[Input | Instruction] = []
        self.nodes: list[weakref.ref[Node]] = []  # the node of each entry
        self.inputs: list[Node] = []  # which it keeps alive until it is scheduled
        self.origins: dict[int, Origin] = {}  # for each input, where it was last recorded
        self.starts = {0: 0}  # maps each offset into a stored array to its number
        self.tables: list[weakref.ref[Node]] = []  # the nodes that may be large tables
        self.searched = 0  # how many entries have been searched for those
        self.failures: dict[int, Failure] = {}
        self.next: Tape | None = None  # once it is scheduled

    def program(self) -> tuple[Program, list[Node | None]]:
        nodes, is_kept = survivors(self.nodes)
        return Program(tuple(self.entries), is_kept), nodes

    def ending(self) -> list[int]:
        last = self.entries[-SAME_ENDING:]
        return [entry.step.kind if type(entry) is Instruction else 0 for entry in last]

    def ends_as(self, ending: list[int]) -> bool:
        last = self.entries[-1]
        is_alike = type(last) is not Instruction or last.step.kind == ending[-1]
        return is_alike and self.ending() == ending

    def holds_a_table(self) -> bool:
        """Whether some array holds a result that is far larger than every input."""
        nodes = filter(None, map(operator.call, self.nodes[self.searched :]))
        self.tables += [weakref.ref(node) for node in nodes if node.size > LEAST_TABLE]
        self.searched = len(self.nodes)
        held = [node.size for find in self.tables if (node := find())]
        largest = max((node.size for node in self.inputs), default=0) if held else 0
        return any(is_large_table(size, largest) for size in held)

    def uploaded(self, place: int) -> HostArray | None:
        """The values of an input, if they have not left the host."""
        node = self.nodes[place]() if isinstance(self.entries[place], Input) else None
        return node.host if node else None

    def node_at(self, place: int) -> Node:
        """Returns the node of an entry, and makes a new one if no array holds it any more."""
        if node := self.nodes[place]():
            return node
        entry = self.entries[place]
        assert isinstance(entry, Instruction)
        node = Node(entry.step.dtype, entry.step.size)
        node.tape, node.place = self.number, place
        self.nodes[place] = weakref.ref(node)
        return node

    def disown(self, start: int) -> None:
        """Silences the errors of the unused results from `start` on, which were only a trial."""
        for place, entry in enumerate(self.entries[start:], start):
            if isinstance(entry, Instruction) and self.nodes[place]() is None:
                self.entries[place] = entry._replace(errors=IGNORED)

    def fail(self, places: Iterable[int], failure: Failure) -> None:
        """Marks those results, and all that has been recorded since and depends on them."""
        self.failures.update({x: failure for x in places if x not in self.failures})
        failed: dict[Origin, Failure] = {}
        tape: Tape | None = self
        while tape:
            tape.failures |= {
                x: failed[origin] for x, origin in tape.origins.items() if origin in failed
            }
            tape.spread_failures()
            failed |= {(tape.number, place): x for place, x in tape.failures.items()}
            tape = tape.next

    def spread_failures(self) -> None:
        failures = self.failures
        for place, entry in enumerate(self.entries if failures else ()):
            for operand in entry.operands if isinstance(entry, Instruction) else ():
                if operand in failures:
                    failures.setdefault(place, failures[operand])
            if place in failures and (node := self.nodes[place]()):
                node.failure, node.host = failures[place], None
