"""An elementwise function as source text, for a kernel that someone else writes."""

from collections.abc import Callable, Sequence
from typing import NoReturn

import numpy as np

from . import library
from ._recorder import place_of
from .array import Array
from .kernel.dialects import DIALECTS
from .kernel.language import DeviceFunction, Name, Value, as_value
from .kernel.launch import PAIR, TYPES, KernelBuilder, Target
from .kernel.printer import Printer
from .kernel.status import Fault
from .lower import elementwise
from .lower.joining import as_array
from .lower.strided import held_as
from .ops.faults import IGNORED
from .ops.nonfinite import NonfiniteCases
from .ops.op import Instruction, Pointwise
from .ops.pointwise import Part, Several
from .ops.sums import ShortSum
from .ops.ufuncs import REMAINDERS, Ufunc
from .ops.view import HostArray, Shape, dense
from .runtime.queue import Cell, Node, Owner
from .runtime.recording import RecordingQueue


def refuse(what: str) -> NoReturn:
    raise TypeError(f"there is no source for a function with {what}")


class StandIns(RecordingQueue, Owner):
    """Records, and never runs. It is its own device."""

    name = "stand-ins"

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self.queue, self.owner, self.is_held = self, self, True

    def pickled(self, *_: object) -> NoReturn:
        refuse("a pickle in it")

    def longest_loop(self, cost: int) -> int:
        return 2**31 - 1

    def read(self, cell: Cell, start: int, stop: int) -> HostArray:
        if cell.node.host is None:
            refuse("a step that needs a value, as `if` does, or that is not elementwise")
        return super().read(cell, start, stop)


class FunctionBuilder(KernelBuilder):
    """It has no launch, so its numbers are constants, and nobody hears of doubts and faults."""

    def parameter(self, number: int) -> Value:
        return as_value(number)

    def doubt_if(self, condition: Value) -> None: ...

    def fault_if(self, condition: Value, fault: Fault) -> None: ...


def elementwise_op(instruction: Instruction, shapes: dict[int, Shape]) -> Pointwise:
    step, operands, _ = instruction
    op = step.op
    if isinstance(op, Ufunc) and op.ufunc in REMAINDERS and op.types[0] == PAIR:
        refuse("a remainder, whose hardest cases need the host")
    if isinstance(op, Part) and isinstance(op.whole, NonfiniteCases):
        refuse(f"a complex {op.name}, whose infinities and NaN need the host")
    is_broadcast = all(
        view == dense(shapes[place]).broadcast(step.shape)
        and len(shapes[place]) <= len(step.shape)
        and all(n in (1, m) for n, m in zip(shapes[place][::-1], step.shape[::-1], strict=False))
        for place, view in zip(operands, step.views, strict=True)
    )
    if (
        not (isinstance(op, Pointwise) and is_broadcast)
        or op.address_operands
        or isinstance(op, ShortSum)
    ):
        refuse("a step that is not elementwise")
    return op


def function_source(
    target: str, function: Callable[..., object], arguments: Sequence[object]
) -> str:
    if target not in DIALECTS:
        library.device_source(target)  # raises, with the choices
    queue = StandIns(Target(DIALECTS[target], 2**20, 2**20, 2**31))
    k, stand_ins = FunctionBuilder(queue.target), []
    values: dict[int, Value] = {}
    shapes: dict[int, Shape] = {}
    for i, x in enumerate(arguments):
        example = np.asarray(x, PAIR if type(x) in (int, float) else None)
        node = Node(held_as(example.dtype), example.size)
        if node.dtype not in TYPES:
            refuse(f"an argument of type {node.dtype}")
        place = place_of(queue, node)
        values[place], shapes[place] = Name(TYPES[node.dtype], f"x{i}"), example.shape
        stand_ins.append(Array(Cell(queue, node), dense(example.shape), node.dtype))
    names = [x for x in values.values() if isinstance(x, Name)]

    with np.errstate(all="ignore"):
        returned = function(*stand_ins)
    outputs = returned if isinstance(returned, tuple) else [returned]
    results = [elementwise.copy(as_array(queue, x)) for x in outputs]
    if any(x.held not in TYPES for x in results):
        refuse("a result of a type that kernels lack: return a complex number as its two parts")
    tape = queue.tape
    wanted = [place_of(queue, x.cell.node) for x in results]
    needed = set(wanted)
    for place, entry in reversed(list(enumerate(tape.entries))):
        if place in needed and isinstance(entry, Instruction):
            needed.update(entry.operands)

    wholes: dict[tuple[Several, tuple[int, ...]], list[Value]] = {}
    for place in sorted(needed - set(values)):
        entry = tape.entries[place]
        if not isinstance(entry, Instruction):
            constant = tape.uploaded(place)
            if constant is None or constant.size != 1:
                refuse("an array that it closes over: pass that as an argument")
            values[place], shapes[place] = k.constant(constant[0], constant.dtype), ()
            continue
        op, operands = elementwise_op(entry, shapes), [values[i] for i in entry.operands]
        if isinstance(op, Part):
            if (op.whole, entry.operands) not in wholes:
                wholes[op.whole, entry.operands] = op.whole.values(k, IGNORED, *operands)
            values[place] = wholes[op.whole, entry.operands][op.place]
        else:
            values[place] = op.value(k, IGNORED, *operands)
        shapes[place] = entry.step.shape

    printer = Printer(queue.target.dialect)
    struct, text = printer.function(
        DeviceFunction(names, k.block, [values[i] for i in wanted], isinstance(returned, tuple))
    )
    return library.source(target, printer.needs, False, text, struct=struct)
