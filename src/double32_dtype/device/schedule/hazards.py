"""Whether a read or a write may run later than it was recorded, though writes are in place."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..ops.formula import Read
from ..ops.view import View, share_elements
from .task import Task

MOST_PASSED = 32  # writes that a read may pass, or tasks that a write may


class Apart(NamedTuple):
    """That two views of one array have no element in common. Each has the number of an offset."""

    a: View
    a_start: int
    b: View
    b_start: int

    def holds(self, starts: Sequence[int]) -> bool:
        a, a_start, b, b_start = self
        return not share_elements(a, b, starts[b_start] - starts[a_start])


class Hazards:
    """A program has only the numbers of its offsets. `starts` has their values in this batch, or is
    None if the plan is to hold for any. What the plan takes from them is kept in `conditions`."""

    def __init__(self, overwriters: dict[int, int], starts: Sequence[int] | None) -> None:
        self.overwriters, self.starts = overwriters, starts
        self.conditions: set[Apart] = set()
        self.writes: dict[int, list[tuple[Task, Read]]] = {}  # the parts of each that is placed

    def are_apart(self, a: Read, b: Read) -> bool:
        condition = Apart(a.view, a.start, b.view, b.start)
        if a.start == b.start:
            return not share_elements(a.view, b.view)
        if self.starts is None or not condition.holds(self.starts):
            return False
        self.conditions.add(condition)
        return True

    def can_read(self, task: Task, operand: int, read: Read) -> bool:
        """Whether those elements of a stored value are still there when the task runs.

        A thread may read the very element that it goes on to write.
        """
        for _ in range(MOST_PASSED):
            writer = self.overwriters.get(operand)
            if writer is None or writer > task.time:
                return True
            if writer not in self.writes:
                return False
            for other, target in self.writes[writer]:
                if other.time > task.time:
                    continue
                is_own = other is task and (read.view, read.start) == (target.view, target.start)
                if read.is_address or not (is_own or self.are_apart(read, target)):
                    return False
            operand = writer
        return False

    def can_write(self, task: Task, target: Read, tasks: Iterable[Task]) -> bool:
        """Whether a write can wait for that task. `tasks` has all later ones, the first first."""
        number = target.slot.number
        for count, other in enumerate(tasks):
            if other.time > task.time:
                break
            reads = [read for read in other.loads if read.slot.number == number]
            if count == MOST_PASSED or other.has_window_on(number):
                return False
            if reads and not other.is_elementwise:  # the host may have to do it again, whole
                return False
            if not all(self.are_apart(read, target) for read in reads):
                return False
        return True
