"""Operations that have been recorded, and not yet scheduled."""

import contextlib
import itertools
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager

import numpy as np

from ..kernel.launch import Target
from ..ops.faults import IGNORED, ErrorState, error_state
from ..ops.op import Instruction, Pointwise, Step, turns_per_launch
from ..ops.view import HostArray
from ..schedule import Input, Program
from ..schedule.program import is_large_table
from .queue import Cell, Node, Queue

ENOUGH = 512  # entries
SAME_ENDING = 12
MOST_WAITING_BYTES = 2**28


class Tape:
    """It holds results only weakly, so one that no array holds need never be stored."""

    numbers = itertools.count()

    def __init__(self) -> None:
        self.number = next(self.numbers)
        self.entries: list[tuple[Input | Instruction, Callable[[], Node | None]]] = []
        self.waiting_bytes = 0  # that are still to be uploaded

    def add(self, entry: Input | Instruction, node: Node, find: Callable[[], Node | None]) -> int:
        node.place = len(self.entries)
        self.entries.append((entry, find))
        node.tape = self.number
        return node.place

    def add_input(self, node: Node) -> int:
        if node.memory is None:
            self.waiting_bytes += node.size * node.dtype.itemsize
        is_given = node.size == 1 and node.host is not None
        return self.add(Input(node.dtype, node.size, is_given), node, lambda: node)

    def program(self) -> tuple[Program, list[Node | None]]:
        entries, finds = zip(*self.entries, strict=True)
        nodes = [find() for find in finds]
        return Program(entries, frozenset([i for i, node in enumerate(nodes) if node])), nodes

    def ending(self) -> list[object]:
        last = self.entries[-SAME_ENDING:]
        return [entry.step.op if isinstance(entry, Instruction) else None for entry, _ in last]

    def holds_a_table(self) -> bool:
        """Whether some array holds a result that is far larger than every input."""
        largest = max((x.size for x, _ in self.entries if isinstance(x, Input)), default=0)
        nodes = (find() for _, find in self.entries)
        return any(node and is_large_table(node.size, largest) for node in nodes)

    def uploaded(self, place: int) -> HostArray | None:
        """The values of an input, if they have not left the host."""
        entry, find = self.entries[place]
        node = find() if isinstance(entry, Input) else None
        if node is None:
            return None
        return node.memory.initial if node.memory and node.host is None else node.host

    def node_at(self, place: int) -> Node:
        """Even if no array holds it any more."""
        entry, find = self.entries[place]
        if node := find():
            return node
        assert isinstance(entry, Instruction)
        node = Node(entry.step.dtype, entry.step.size)
        node.tape, node.place = self.number, place
        self.entries[place] = entry, weakref.ref(node)
        return node

    def disown(self, start: int) -> None:
        """The results from there on were only a trial, so nobody is to hear of their errors."""
        for place, (entry, find) in enumerate(self.entries[start:], start):
            if isinstance(entry, Instruction) and find() is None:
                self.entries[place] = entry._replace(errors=IGNORED), find


class RecordingQueue(Queue):
    def __init__(self, target: Target) -> None:
        super().__init__()
        self.target = target
        self.tape = Tape()
        self.lock: AbstractContextManager[object] = threading.RLock()
        self.is_held = False
        self.last_ending: list[object] = []

    def record(self, step: Step, operands: Sequence[Node], into: Cell | None = None) -> Cell:
        if not step.size:
            return into or self.constant(np.empty(0, step.dtype))
        if not step.shape and into is None and isinstance(step.op, Pointwise):
            known = [node.host for node in operands if node.host is not None]
            if len(known) == len(operands):  # a scalar, from what the host has anyway
                return self.constant(step.op.run_on_host(step, known))
        errors = error_state()
        with self.lock:
            self.submit_if_due()
            cell = self.append(step, operands, errors, into)
        if "raise" in errors:
            self.synchronize()
        return cell

    def record_together(self, steps: Sequence[Step], operands: Sequence[Node]) -> list[Cell]:
        """No batch ends between these."""
        with self.lock:
            self.submit_if_due()
            return [self.append(step, operands, error_state()) for step in steps]

    def append(
        self, step: Step, operands: Sequence[Node], errors: ErrorState, into: Cell | None = None
    ) -> Cell:
        tape, node = self.tape, Node(step.dtype, step.size)
        places = [x.place if x.tape == tape.number else tape.add_input(x) for x in operands]
        tape.add(Instruction(step, tuple(places), errors), node, weakref.ref(node))
        if into is None:
            return Cell(self, node)
        into.node = node
        return into

    def submit_if_due(self) -> None:
        tape = self.tape
        if (
            len(tape.entries) >= ENOUGH or tape.waiting_bytes > MOST_WAITING_BYTES
        ) and self.is_due():
            self.last_ending = tape.ending()
            self.submit()

    @contextlib.contextmanager
    def holding(self) -> Iterator[None]:
        """Lets the tape grow longer than usual, for someone who wants to read it."""
        was_held, self.is_held = self.is_held, True
        try:
            yield
        finally:
            self.is_held = was_held

    def longest_loop(self, cost: int) -> int:
        return turns_per_launch(cost)

    def is_due(self) -> bool:
        """A loop is cut at the same step each time, so that its batches have one plan."""
        tape = self.tape
        if len(tape.entries) >= 4 * ENOUGH or tape.waiting_bytes > MOST_WAITING_BYTES:
            return True
        if self.is_held:
            return False
        is_in_step = len(tape.entries) >= 2 * ENOUGH or self.last_ending in ([], tape.ending())
        return is_in_step and not tape.holds_a_table()

    def end_turn(self) -> None:
        if len(self.tape.entries) >= ENOUGH // 4 and not self.is_held:
            self.submit()
