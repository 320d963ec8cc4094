"""Whether two nodes are sure to have the same values, judged without a wait for either."""

from ..ops.op import Instruction
from ..ops.view import HostArray
from .queue import Node, Queue
from .recording import RecordingQueue
from .tape import Origin, Tape


def have_same_bytes(a: HostArray | None, b: HostArray | None) -> bool:
    return a is not None and b is not None and (a.dtype, a.tobytes()) == (b.dtype, b.tobytes())


def operation(tape: Tape, instruction: Instruction) -> object:
    """Describes an instruction, apart from its operands, so that tapes can be compared."""
    step, offsets = instruction.step, list(tape.starts)
    views = [view.shifted(offsets[i]) for view, i in zip(step.views, step.starts, strict=True)]
    return step.op, step.shape, step.dtype, views, instruction.errors


def are_equal(queue: Queue, a: Node, b: Node) -> bool:
    """True if they are one node, or the same operations on the same nodes and numbers.

    A batch may end in the middle of a line, so the last tape is searched as well as the open one.
    """
    if a is b or have_same_bytes(a.host, b.host):
        return True
    if not isinstance(queue, RecordingQueue):
        return False
    tapes = {tape.number: tape for tape in (queue.last_tape, queue.tape)}

    def first_recorded(number: int, place: int) -> tuple[Tape, int]:
        origin = tapes[number].origins.get(place)
        return first_recorded(*origin) if origin and origin[0] in tapes else (tapes[number], place)

    if a.tape not in tapes or b.tape not in tapes:
        return False
    waiting: list[tuple[Origin, Origin]] = [((a.tape, a.place), (b.tape, b.place))]
    seen = set(waiting)
    for left, right in waiting:
        (one, i), (other, j) = first_recorded(*left), first_recorded(*right)
        if one.nodes[i] is other.nodes[j] or have_same_bytes(one.uploaded(i), other.uploaded(j)):
            continue
        x, y = one.entries[i], other.entries[j]
        if not (isinstance(x, Instruction) and isinstance(y, Instruction) and x.operands):
            return False
        if x.step.overwrites is not None:  # a write: the two are versions of an array
            return False
        is_same_step = one is other and (x.step, x.errors) == (y.step, y.errors)
        if not is_same_step and operation(one, x) != operation(other, y):
            return False
        for m, n in zip(x.operands, y.operands, strict=True):
            if (pair := ((one.number, m), (other.number, n))) not in seen:
                seen.add(pair)
                waiting.append(pair)
    return True
