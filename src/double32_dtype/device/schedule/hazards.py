"""Whether a read or a write may run later than it was recorded, if writes are in place."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..ops.formula import Read
from ..ops.op import Renumber
from ..ops.view import View, share_elements
from .task import Draft

MOST_PASSED = 32  # the most writes that a read may be moved past, or tasks that a write may


class Apart(NamedTuple):
    """The condition that two views of one array share no element.

    Each view comes with the number of the program's offset that is added to it.
    """

    a: View
    a_start: int
    b: View
    b_start: int

    def holds(self, starts: Sequence[int]) -> bool:
        a, a_start, b, b_start = self
        return not share_elements(a, b, starts[b_start] - starts[a_start])

    def with_lengths(self, new: Renumber) -> "Apart":
        return Apart(self.a.with_lengths(new), self.a_start, self.b.with_lengths(new), self.b_start)


class Overlaps:
    """Finds out which views overlap, and keeps the answers, since the plan depends on them.

    A program refers to its offsets by number. `starts` has their values in this batch, or is None
    if the plan must be valid for any values. If the program's lengths are traced, `peek` gives
    their values.
    """

    def __init__(self, starts: Sequence[int] | None, peek: Renumber | None = None) -> None:
        self.starts, self.peek = starts, peek
        self.answers: dict[Apart, bool] = {}

    def holds(self, question: Apart) -> bool:
        if self.starts is None:
            a, a_start, b, b_start = question
            return a_start == b_start and not share_elements(a, b)
        plain = question.with_lengths(self.peek) if self.peek else question
        self.answers[question] = answer = plain.holds(self.starts)
        return answer

    def conditions(self) -> list[Apart]:
        """Returns what the plan assumes of the offsets."""
        return [x for x, holds in self.answers.items() if holds and x.a_start != x.b_start]


class Hazards:
    """Checks reads and writes for overlap."""

    def __init__(self, overwriters: dict[int, int], overlaps: Overlaps) -> None:
        self.overwriters, self.overlaps = overwriters, overlaps
        # For each write that has been placed, the task and the target of each of its parts.
        self.writes: dict[int, list[tuple[Draft, Read]]] = {}
        # The writes whose kernels could not take some value, which reads what they overwrite.
        self.in_own_way: set[int] = set()

    def are_apart(self, a: Read, b: Read) -> bool:
        return self.overlaps.holds(Apart(a.view, a.start, b.view, b.start))

    def can_read(self, task: Draft, operand: int, read: Read) -> bool:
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
                    if other is task:
                        self.in_own_way.add(writer)
                    return False
            operand = writer
        return False

    def can_write(self, task: Draft, target: Read, tasks: Iterable[Draft]) -> bool:
        """Whether a write can be delayed until that task runs.

        `tasks` has all the tasks that come after the write, the earliest first.
        """
        number = target.slot.number
        for count, other in enumerate(tasks):
            if other.time > task.time:
                break
            reads = [read for read in other.loads if read.slot.number == number]
            if count == MOST_PASSED or other.may_read_any_of(number):
                return False
            if reads and not other.is_elementwise:  # the host may have to redo that whole task
                return False
            if not all(self.are_apart(read, target) for read in reads):
                return False
        return True
