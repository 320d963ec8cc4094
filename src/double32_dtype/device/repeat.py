"""A loop that runs inside one kernel, if its step allows that."""

import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np

from .array import Array, Scalar, published
from .lower import elementwise, layout
from .lower.foresight import passed_on
from .lower.operands import is_resident, is_small, queue_of, with_scale
from .lower.strided import Strided, each_part, snapshot
from .ops.loop import CountedLoop, LoopState
from .ops.op import Instruction, Pointwise, Step
from .ops.view import View, dense
from .randomness import can_draw
from .runtime.queue import Cell
from .runtime.recording import RecordingQueue
from .runtime.tape import Tape
from .schedule import Input
from .schedule.plan import RESERVED_PARAMETERS

State = tuple[object, ...]
StepFunction = Callable[..., Sequence[object]]


def repeat(n: int, step: StepFunction, state: Sequence[object]) -> State:
    """Return the state, a tuple, after `state = step(*state)` n times.

    On a device, an elementwise step that draws no random numbers becomes one loop in one kernel.
    It is then called only twice, so it must be a pure function of its state. It always sees
    C-contiguous arrays.
    """
    if not isinstance(state, tuple | list):
        raise TypeError("the state of device.repeat must be a tuple, such as (x,)")
    turns, now, may_fuse = operator.index(n), tuple(state), True
    while turns > 0:
        arrays = [x for x in now if isinstance(x, Array)]
        queue = arrays[0].queue if arrays else None
        if may_fuse and turns > 2 and len(arrays) == len(now) and isinstance(queue, RecordingQueue):
            may_fuse = False
            has_kernels = all(x.size and is_resident(x.dtype) and not x.is_wide for x in arrays)
            is_alike = len({x.shape for x in arrays}) == 1
            if has_kernels and is_alike and not is_small(arrays) and not can_draw(step):
                now, done = in_one_kernel(queue, turns, step, arrays)
                turns -= done
                continue
        now, turns = turn(step, now), turns - 1
        if queue:
            queue.end_turn()
    return now


def contiguous(x: object) -> object:
    if isinstance(x, Array):
        return x if layout.is_contiguous(x.layout) else x.copy()
    return np.asarray(x, order="C") if isinstance(x, np.ndarray) else x


def turn(step: StepFunction, state: State) -> State:
    return tuple(step(*map(contiguous, state)))


class Turn(NamedTuple):
    """The entries of a tape that one call made, and the places of the state before and after."""

    entries: range
    before: list[int]
    after: list[int]


def places_of(tape: Tape, state: State, like: list[Array]) -> list[int]:
    """Empty unless each is a whole new array on that tape, with the shape and type that it had."""
    places = [
        part.cell.node.place
        for x, old in zip(state, like, strict=False)
        if isinstance(x, Array)
        and (x.layout, x.dtype, x.cell.node.size) == (dense(old.shape), old.dtype, old.size)
        for part in x.parts
        if part.cell.node.tape == tape.number
    ]
    return places if (len(places), len(state)) == (len(parts_of(like)), len(like)) else []


def parts_of(state: list[Array]) -> list[Strided]:
    return [part for x in state for part in x.parts]


def private_copies(queue: RecordingQueue, state: list[Array]) -> list[Array]:
    """They are recorded even if the host knows them, so that they have a place on the tape."""

    def copy(x: Strided) -> Strided:
        op, order = elementwise.cast_between(x.dtype, x.dtype), tuple(range(x.ndim))
        step, view = elementwise.pointwise_step(op, x.held, (x.layout,), order)
        result = Strided(queue.record_together([step], [x.cell])[0], view, x.dtype)
        return with_scale(result, passed_on(x))

    copies = [(each_part(copy, x), isinstance(x, Scalar)) for x in state]
    return [published(snapshot(x) if is_scalar else x) for x, is_scalar in copies]


def in_one_kernel(
    queue: RecordingQueue, turns: int, step: StepFunction, state: list[Array]
) -> tuple[State, int]:
    """Takes two turns and, if they record the same, replaces them by a loop of all. Returns the
    state, and how many turns it has had."""
    queue_of(state)
    queue.end_turn()
    with queue.lock, queue.holding():
        now: State = tuple(private_copies(queue, state))
        tape, trials = queue.tape, []
        for _ in range(2):
            start, before = len(tape.entries), places_of(tape, now, state)
            now = turn(step, now)
            trials.append(
                Turn(range(start, len(tape.entries)), before, places_of(tape, now, state))
            )
        found = (
            queue.tape is tape
            and repeats(tape, *trials)
            and body_of(tape, trials[0], state[0].shape)
        )
        if not found or not fits(queue, found, parts_of(state)):
            return now, 2
        estimates = [part.cell.node.scale for part in parts_of(cast(list[Array], now))]
        del now
        results = record_loop(queue, found, trials[0], turns, parts_of(state))
        parts = map(with_scale, results, estimates)
        return tuple(published(each_part(lambda _: next(parts), x)) for x in state), turns


def repeats(tape: Tape, first: Turn, second: Turn) -> bool:
    """Whether both turns did the same to their states, and neither did anything else."""
    if not (first.before and first.after and second.after):
        return False
    same = dict(zip(first.before, second.before, strict=True))

    def instructions(turn: Turn) -> list[tuple[int, Instruction]]:
        entries = ((place, tape.entries[place]) for place in turn.entries)
        return [(place, entry) for place, entry in entries if isinstance(entry, Instruction)]

    def corresponds(a: int, b: int) -> bool:
        if a in same or a == b:
            return same.get(a, a) == b
        x, y = (tape.uploaded(place) for place in (a, b))
        return x is not None and y is not None and (x.dtype, x.tobytes()) == (y.dtype, y.tobytes())

    if len(instructions(first)) != len(instructions(second)):
        return False
    for (a, one), (b, other) in zip(instructions(first), instructions(second), strict=True):
        is_held = any(tape.nodes[place]() and place not in second.after for place in (a, b))
        if (
            is_held
            or one.step.op.overwrites is not None
            or (one.step, one.errors) != (other.step, other.errors)
        ):
            return False
        if not all(map(corresponds, one.operands, other.operands)):
            return False
        same[a] = b
    return [same.get(place) for place in first.after] == second.after


class Body(NamedTuple):
    instructions: tuple[Instruction, ...]
    results: tuple[int, ...]
    outside: list[tuple[int, View]]


def body_of(tape: Tape, turn: Turn, shape: tuple[int, ...]) -> Body | None:
    """The steps that depend on the state, if each is elementwise. The others are done once."""
    changing, steps = set(turn.before), []
    outside: dict[tuple[int, View], None] = {}
    for place in turn.entries:
        entry = tape.entries[place]
        if isinstance(entry, Input) or changing.isdisjoint(entry.operands):
            continue
        step = entry.step
        if not isinstance(step.op, Pointwise) or step.op.address_operands or step.shape != shape:
            return None
        reads = list(zip(entry.operands, step.views, strict=True))
        if isinstance(step.op, LoopState) or any(
            x in changing and view != dense(shape) for x, view in reads
        ):
            return None
        outside.update(dict.fromkeys(read for read in reads if read[0] not in changing))
        changing.add(place)
        steps.append((place, entry, reads))
    if not changing.issuperset(turn.after):
        return None
    inside = [*turn.before, *(place for place, _, _ in steps)]
    order = [(place, dense(shape)) for place in inside]
    order[len(turn.before) : len(turn.before)] = outside
    numbers = {read: i for i, read in enumerate(order)}
    instructions = tuple(
        entry._replace(operands=tuple(map(numbers.__getitem__, reads))) for _, entry, reads in steps
    )
    return Body(
        instructions, tuple(numbers[place, dense(shape)] for place in turn.after), list(outside)
    )


def fits(queue: RecordingQueue, body: Body, state: list[Strided]) -> bool:
    target, entries = queue.target, [queue.tape.entries[place] for place, _ in body.outside]
    sizes = [x.size for x in state]
    sizes += [
        x.step.size if isinstance(x, Instruction) else x.size * (not x.is_parameter)
        for x in entries
    ]
    words = (len(state) + len(entries)) * max(3, 1 + state[0].ndim)
    return (
        sum(map(target.pieces, sizes)) <= target.buffers
        and words <= target.parameters - RESERVED_PARAMETERS
        and CountedLoop(body.instructions, body.results, 1).cost <= target.most_cost
    )


def record_loop(
    queue: RecordingQueue, body: Body, first: Turn, turns: int, state: list[Strided]
) -> list[Strided]:
    tape, shape = queue.tape, state[0].shape
    outside = [Cell(queue, tape.node_at(place)) for place, _ in body.outside]
    cells = [Cell(queue, tape.node_at(place)) for place in first.before]
    tape.disown(first.entries.start)
    views = (dense(shape),) * len(state) + tuple(view for _, view in body.outside)
    most = queue.longest_loop(CountedLoop(body.instructions, body.results, 1).cost)
    for done in range(0, turns, most):
        loop = CountedLoop(body.instructions, body.results, min(most, turns - done))
        steps = [Step(LoopState(loop, i), shape, x.held, views) for i, x in enumerate(state)]
        cells = queue.record_together(steps, [*cells, *outside])
    pairs = zip(cells, state, strict=True)
    return [snapshot(Strided(cell, dense(shape), x.dtype)) for cell, x in pairs]
