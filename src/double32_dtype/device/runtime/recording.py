"""A queue that keeps steps on a tape: when small ones stay on the host, and when a batch starts.

The recorder adds each step to the tape, as csrc/recorder/tape.h describes.
"""

import contextlib
from collections.abc import Iterator, Sequence

from .._recorder import append, place_of
from ..kernel.launch import Target
from ..ops.faults import ErrorState, error_state
from ..ops.op import Step, turns_per_launch
from . import interrupts
from .queue import Cell, Node, Queue
from .tape import Tape

ENOUGH = 1024  # a batch may start once the tape has this many entries
KEPT = 4096  # the host keeps its copy of an array of up to this many elements
FEW_SMALL_USES = 32
RECENT_ENTRIES = 2**13


class RecordingQueue(Queue):
    def __init__(self, target: Target, small: float = 0) -> None:
        super().__init__(small)
        self.target = target
        self.last_tape, self.tape = self.new_tape(), self.new_tape()
        self.changes = 0  # counts the steps recorded and the tapes replaced
        self.recent_entries: list[object] = [None] * RECENT_ENTRIES  # see csrc/recorder/tape.c
        self.is_held = False
        self.last_ending: list[int] = []

    def new_tape(self) -> Tape:
        return Tape(ENOUGH)

    def record_parts(
        self,
        steps: Sequence[Step],
        operands: Sequence[Cell],
        offsets: Sequence[int],
        errors: ErrorState,
    ) -> list[Cell]:
        """Records the parts, or runs them on the host if they are small.

        Only the first operand's location counts. The others may be tables that larger work has
        already sent to the device.
        """
        with self.lock:
            is_small = steps[0].work <= self.small and operands[0].node.host is not None
            if is_small and all(map(self.keep_on_host, operands)):
                return super().record_parts(steps, operands, offsets, errors)
            self.submit_if_due()
            cells = [append(self, step, operands, offsets, errors, None) for step in steps]
            if errors.raises:
                self.read(cells[0], 0, 0)
        return cells

    def count_small_use(self, step: Step, operands: Sequence[Cell]) -> int:
        """A loop of small steps on a device's arrays would pay for a launch at each.

        Once those have cost as much as a fetch would, the operands are fetched, and the loop goes
        on on the host.
        """
        # A device may still need the old values, so the host can write only to a copy of them.
        target = None if step.overwrites is None else operands[step.overwrites]
        absent, uses, is_due = [], [], not self.is_held
        for cell in operands:
            node = cell.node
            is_too_large = cell is target and node.tape >= 0 and node.size > max(KEPT, self.small)
            if node.host is None or is_too_large:
                node.small_uses += 1
                is_due &= node.small_uses > FEW_SMALL_USES + node.size // KEPT
                absent.append(cell)
                uses.append(node.small_uses)
        if absent and not (is_due and all(map(self.keep_on_host, absent))):
            return min(uses)
        if target and (old := target.node).tape >= 0 and old.host is not None:
            copy = Node(old.dtype, old.size, old.host.copy(), old.scale)
            if target.node is old:  # unless a signal handler has written to it meanwhile
                target.node = copy
        return 0

    def keep_on_host(self, cell: Cell) -> bool:
        """Gives its node a copy on the host, and returns whether that could be done."""
        return cell.node.host is not None

    def record_together(self, steps: Sequence[Step], operands: Sequence[Cell]) -> list[Cell]:
        """Records steps in one batch, with the same operand entries, on the device even if
        small."""
        with self.lock:
            self.submit_if_due()
            with interrupts.Deferred():
                for node in (cell.node for cell in operands):
                    node.place, node.tape = place_of(self, node), self.tape.number
                return [append(self, step, operands, (), error_state(), None) for step in steps]

    def submit_if_due(self) -> None:
        if self.is_due():
            self.last_ending = self.tape.ending()
            self.submit()

    def is_due(self) -> bool:
        """Whether to start a batch now.

        A loop is cut at the same step each time, so that its batches share a plan.
        """
        tape, length = self.tape, len(self.tape.entries)
        if length >= 4 * ENOUGH or tape.bytes_left < 0:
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
        if len(self.tape.entries) >= ENOUGH // 8 and not self.is_held:
            self.submit()
