"""Recording a step, which is atomic against other threads and against signal handlers.

A lock keeps other threads out. A signal handler runs in the thread that holds the lock, at any call
or loop, and may read or raise. So an entry is first built aside. If no handler has changed the
queue meanwhile, plain assignments then add it, with no call or loop between them.
"""

import contextlib
import functools
import weakref
from collections.abc import Iterator, Sequence

import numpy as np

from ..kernel.launch import Target
from ..ops.faults import ErrorState, error_state, numpys_state, state_for
from ..ops.op import Instruction, Step, turns_per_launch
from ..schedule import Input
from ..schedule.program import LEAST_TABLE
from . import interrupts
from .queue import Cell, Node, Queue
from .tape import NO_TAPE, Tape

ENOUGH = 512  # a batch may start once the tape has this many entries
MOST_WAITING_BYTES = 2**28
KEPT = 4096  # the host keeps its copy of an array of up to this many elements
FEW_SMALL_USES = 32

# A named tuple's own constructor is Python code, and would take a tenth of the time to record.
input_entry = functools.lru_cache(1024)(Input)
instruction = functools.partial(tuple.__new__, Instruction)


class RecordingQueue(Queue):
    def __init__(self, target: Target, small: float = 0) -> None:
        super().__init__()
        self.target, self.small = target, small
        self.last_tape, self.tape = Tape(), Tape()
        self.changes = 0  # counts the steps recorded and the tapes replaced
        self.is_held = False
        self.last_ending: list[int] = []

    def record(
        self,
        step: Step,
        operands: Sequence[Cell],
        offsets: Sequence[int] = (),
        into: Cell | None = None,
    ) -> Cell:
        if not step.size:
            return into or self.constant(np.empty(0, step.dtype))
        with self.lock:
            small_uses = 0
            if step.work <= self.small:
                placed = self.run_if_on_host(step, operands, offsets, into)
                if isinstance(placed, Cell):
                    return placed
                small_uses = placed
            if len(self.tape.entries) >= ENOUGH or self.tape.waiting_bytes > MOST_WAITING_BYTES:
                self.submit_if_due()
            errors = state_for(numpys_state())
            cell = self.append(step, operands, offsets, errors, into)
            if small_uses:
                cell.node.small_uses = small_uses
            if errors.raises:
                self.read(cell, 0, 0)
        return cell

    def record_parts(
        self, steps: Sequence[Step], operands: Sequence[Cell], offsets: Sequence[int] = ()
    ) -> list[Cell]:
        """Records the parts, or runs them on the host if they are small.

        Only the first operand's location counts. The others may be tables that larger work has
        already sent to the device.
        """
        with self.lock:
            is_small = steps[0].work <= self.small and operands[0].node.host is not None
            if is_small and all(map(self.keep_on_host, operands)):
                return super().record_parts(steps, operands, offsets)
            self.submit_if_due()
            errors = error_state()
            cells = [self.append(step, operands, offsets, errors, None) for step in steps]
            if errors.raises:
                self.read(cells[0], 0, 0)
        return cells

    def run_if_on_host(
        self, step: Step, operands: Sequence[Cell], offsets: Sequence[int], into: Cell | None
    ) -> Cell | int:
        """Runs a small step on the host, or else returns the `small_uses` of its result.

        A loop of small steps on a device's arrays would pay for a launch at each. Once those have
        cost as much as a fetch would, the operands are fetched, and the loop goes on on the host.
        """
        absent = [cell for cell in operands if cell.node.host is None]
        target = step.op.overwrites
        # A device may still need the old values, so the host can write only to a copy of them.
        if target is not None and (node := operands[target].node).tape >= 0:
            is_large = node.size > max(KEPT, self.small) and node.host is not None
            absent += [operands[target]] * is_large
        if absent:
            nodes = [cell.node for cell in absent]
            for node in nodes:
                node.small_uses += 1
            is_due = all(x.small_uses > FEW_SMALL_USES + x.size // KEPT for x in nodes)
            if not is_due or self.is_held or not all(map(self.keep_on_host, absent)):
                return min(node.small_uses for node in nodes)
        flats = [x for cell in operands if (x := cell.node.host) is not None]
        if len(flats) < len(operands):  # a signal handler has sent one to the device
            return 0
        if target is not None and operands[target].node.tape >= 0:
            flats[target] = flats[target].copy()
        return self.run_on_host(step, flats, offsets, into)

    def keep_on_host(self, cell: Cell) -> bool:
        """Gives its node a copy on the host, and returns whether that could be done."""
        return cell.node.host is not None

    def record_together(self, steps: Sequence[Step], operands: Sequence[Cell]) -> list[Cell]:
        """Records steps in one batch, with the same operand entries, on the device even if
        small."""
        with self.lock:
            self.submit_if_due()
            with interrupts.deferred():
                for node in (cell.node for cell in operands):
                    if node.tape != self.tape.number:
                        node.place = self.add_input(node, self.changes)
                        node.tape = self.tape.number
                return [self.append(step, operands, (), error_state(), None) for step in steps]

    def append(
        self,
        step: Step,
        operands: Sequence[Cell],
        offsets: Sequence[int],
        errors: ErrorState,
        into: Cell | None,
    ) -> Cell:
        node = Node(step.dtype, step.size)
        cell = into or Cell(self, node)
        while True:
            changes, tape = self.changes, self.tape
            number, places = tape.number, []
            for operand in operands:
                x = operand.node
                places.append(x.place if x.tape == number else self.add_input(x, changes))
            if self.changes != changes:
                continue
            placed = tape.step_at(step, places, offsets, self.is_held) if offsets else step
            entry, found = (instruction((placed, tuple(places), errors)),), (weakref.ref(node),)
            place = len(tape.entries)
            if self.changes == changes:
                tape.entries += entry
                tape.nodes += found
                node.tape, node.place = number, place
                cell.node = node
                self.changes += 1
                break
        if step.size > LEAST_TABLE:
            tape.tables.append(place)
        return cell

    def add_input(self, node: Node, changes: int) -> int:
        """Adds a node to the tape as an input, and returns its place.

        It adds no entry if `self.changes` is no longer `changes`, and the caller must then try
        again.
        """
        tape = self.tape
        is_parameter = node.size == 1 and node.host is not None
        entry, found = (input_entry(node.dtype, node.size, is_parameter),), (weakref.ref(node),)
        tape.inputs.append(node)
        if node.memory is None:
            tape.waiting_bytes += node.size * node.dtype.itemsize
        place, origin = len(tape.entries), (node.tape, node.place)
        if self.changes == changes:
            tape.entries += entry
            tape.nodes += found
            if node.failure:
                tape.failures[place] = node.failure
            # Each use of a scalar is a new input, so that no plan depends on which scalars are
            # equal.
            if is_parameter:
                node.tape = NO_TAPE
            else:
                tape.origins[place] = origin
                node.tape, node.place = tape.number, place
        return place

    def submit_if_due(self) -> None:
        if self.is_due():
            self.last_ending = self.tape.ending()
            self.submit()

    def is_due(self) -> bool:
        """Whether to start a batch now.

        A loop is cut at the same step each time, so that its batches share a plan.
        """
        tape, length = self.tape, len(self.tape.entries)
        if length >= 4 * ENOUGH or tape.waiting_bytes > MOST_WAITING_BYTES:
            return True
        if self.is_held or length < ENOUGH:
            return False
        is_in_step = length >= 2 * ENOUGH or not self.last_ending or tape.ends_as(self.last_ending)
        return is_in_step and not tape.holds_a_table()

    @contextlib.contextmanager
    def holding(self) -> Iterator[None]:
        """Keeps steps on the tape, for a caller that wants to read them.

        The tape may grow longer than usual, and each step has its offsets in its views.
        """
        was_held, self.is_held = self.is_held, True
        try:
            yield
        finally:
            self.is_held = was_held

    def longest_loop(self, cost: int) -> int:
        return turns_per_launch(cost)

    def end_turn(self) -> None:
        if len(self.tape.entries) >= ENOUGH // 4 and not self.is_held:
            self.submit()
