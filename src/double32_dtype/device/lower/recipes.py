"""Recipes, which let a call that a loop repeats skip all of lowering.

The steps of most calls depend only on the operands' layouts, types and estimates. The recorder's
`recall` counts calls by a key of those. Once a call has recurred, it is traced here: it runs on
stand-ins, and its steps are noted. From then on, the recorder replays those steps in C.

A stand-in has only what is in the key. So a call that asks for anything else, such as a value,
cannot be traced by mistake. It gets no recipe, and is lowered anew each time.
"""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NoReturn, ParamSpec, TypeAlias, TypeVar, cast

import numpy as np

from .._recorder import bind, recall
from ..ops.faults import ErrorState, NotTraceable, error_state, is_tracing
from ..ops.op import Step
from ..ops.scale import Scale
from ..ops.view import HostArray
from ..runtime import interrupts
from ..runtime.queue import Cell, Node, Owner, Queue
from .operands import mapped
from .strided import Strided

P = ParamSpec("P")
Result = TypeVar("Result")

LARGEST_CONSTANT = 2**14  # elements. A recipe keeps its constants alive.
UNKNOWN_VALUES = cast(HostArray, object())  # of a stand-in for an array on the host


def memoized(function: Callable[P, Result]) -> Callable[P, Result]:
    """Gives recipes to a function. Requires: all that it does to its arrays is to record steps."""
    return functools.update_wrapper(functools.partial(recall, function), function)


@bind
@dataclass(slots=True)
class Line:
    """One use of a step, or of a function that gives new cells. Cells are named by register."""

    step: Step | Callable[[Sequence[Cell], Sequence[int], ErrorState], list[Cell]]
    operands: tuple[int, ...]
    offsets: tuple[int, ...]
    errors: ErrorState
    target: int  # the first of the results. If the register has a cell, the step writes to that.
    scales: tuple[Scale | None, ...] = ()  # the results' estimates
    dead: tuple[int, ...] = ()  # the registers that no later line needs


@bind
@dataclass(frozen=True, slots=True)
class Made:
    """An array that a call returns, which is like the model but for its cells and its owner."""

    model: Strided
    registers: tuple[int, ...]
    owner: "Outcome"


Outcome: TypeAlias = Made | int | tuple["Outcome", ...] | None  # an int is an operand's number


@bind
@dataclass(frozen=True, slots=True)
class Recipe:
    # The registers at the start, which have only the constants. The operands' cells go into the
    # first ones, two for each operand, of which the second is for an imaginary part.
    registers: tuple[Cell | None, ...]
    lines: tuple[Line, ...]
    written: int  # the register of the operand that it writes to, or -1
    result: Outcome


def refuse_unless(condition: object) -> None:
    if not condition:
        raise NotTraceable


def copy_of_constant(cells: Sequence[Cell], *_: object) -> list[Cell]:
    return [cell.queue.constant(cell.queue.read(cell, 0, cell.node.size).copy()) for cell in cells]


class StandInNode(Node):
    """A node with no values, which knows only whether the real one would be on the host."""

    __slots__ = ()

    def __init__(self, like: Node | Step, is_on_host: bool, scale: Scale | None = None) -> None:
        self.dtype, self.size, self.scale, self.failure = like.dtype, like.size, scale, None
        self.host = UNKNOWN_VALUES if is_on_host else None

    def __getattr__(self, name: str) -> NoReturn:
        raise NotTraceable


class Tracer(Queue, Owner):
    """Notes the steps of one call. It is its own device."""

    def __init__(self, real: Queue) -> None:
        super().__init__(real.small)
        self.queue, self.owner, self.real, self.recipes = self, self, real, None
        self.operands: list[Strided] = []
        self.cells: list[Cell | None] = []  # by register
        self.nodes: dict[Cell, Node] = {}  # the last that each cell was given here
        self.lines: list[tuple[Line, list[Node]]] = []  # each with its results

    def submit(self, *_: object, **__: object) -> NoReturn:
        raise NotTraceable

    peek = pickled = submit

    def read(self, cell: Cell, start: int, stop: int) -> HostArray:
        refuse_unless(isinstance(cell.node.host, np.ndarray))
        return super().read(cell, start, stop)

    def new_cell(self, node: Node) -> Cell:
        self.cells.append(cell := Cell(self, node))
        self.nodes[cell] = node
        return cell

    def stand_in_for(self, x: Strided) -> Strided:
        def cell_like(node: Node) -> Cell:
            # The estimate is copied, since the key cannot tell UNSET from ZERO.
            scale = node.scale and Scale(*node.scale)
            return self.new_cell(StandInNode(node, node.host is not None, scale))

        stand_in = type(x).of(x)
        stand_in.start, stand_in.owner, stand_in.cell = 0, None, cell_like(x.cell.node)
        if x.imag_cell:
            stand_in.imag_cell = cell_like(x.imag_cell.node)
        else:
            self.cells.append(None)
        self.operands.append(stand_in)
        return stand_in

    def register_of(self, cell: Cell) -> int:
        if cell not in self.nodes:  # a constant
            refuse_unless(type(cell.node) is Node and cell.node.size <= LARGEST_CONSTANT)
            self.cells.append(cell)
            self.nodes[cell] = cell.node
        refuse_unless(cell.node is self.nodes[cell])
        return self.cells.index(cell)

    def own_register_of(self, cell: Cell) -> int:
        """For a cell that is written to or returned. A constant is first copied, in each call."""
        constant, node = self.register_of(cell), cell.node
        if isinstance(node, StandInNode):
            return constant
        refuse_unless(cell.queue is self)
        self.cells[constant] = Cell(self, node)
        cell.node = self.nodes[cell] = StandInNode(node, True, node.scale)
        line = Line(copy_of_constant, (constant,), (), error_state(), len(self.cells))
        self.lines.append((line, [cell.node]))
        self.cells.append(cell)
        return line.target

    def result_of(self, step: Step, operands: Sequence[Cell]) -> Node:
        is_on_host = all(cell.node.host is not None for cell in operands)
        return StandInNode(step, is_on_host and step.work <= self.small)

    def record(
        self,
        step: Step,
        operands: Sequence[Cell],
        offsets: Sequence[int] = (),
        into: Cell | None = None,
    ) -> Cell:
        refuse_unless(step.size)
        node = self.result_of(step, operands)
        cell = into or self.new_cell(node)
        target, registers = self.own_register_of(cell), tuple(map(self.register_of, operands))
        line = Line(step, registers, tuple(offsets), error_state(), target)
        cell.node = self.nodes[cell] = node
        self.lines.append((line, [node]))
        return cell

    def record_parts(
        self,
        steps: Sequence[Step],
        operands: Sequence[Cell],
        offsets: Sequence[int],
        errors: ErrorState,
    ) -> list[Cell]:
        registers = tuple(map(self.register_of, operands))
        record = functools.partial(self.real.record_parts, steps)
        line = Line(record, registers, tuple(offsets), errors, len(self.cells))
        nodes = [self.result_of(step, operands[:1]) for step in steps]
        self.lines.append((line, nodes))
        return [*map(self.new_cell, nodes)]

    def outcome_of(self, x: object, needed: set[int]) -> Outcome:
        """Adds the registers of the result to those needed."""
        if type(x) is tuple:
            return tuple([self.outcome_of(item, needed) for item in x])
        numbers = [number for number, operand in enumerate(self.operands) if x is operand]
        if x is None or numbers:
            return numbers[0] if numbers else None
        if not isinstance(x, Strided) or type(x.cell) is not Cell:
            raise NotTraceable
        registers = tuple([self.own_register_of(cell) for cell in (x.cell, x.imag_cell) if cell])
        needed.update(registers)
        return Made(x, registers, self.outcome_of(x.owner, needed))

    def recipe_for(self, result: object) -> Recipe:
        needed: set[int] = set()
        outcome = self.outcome_of(result, needed)
        for cell, node in self.nodes.items():
            refuse_unless(cell.node is node and cell.copies is None and cell.loan is None)
        # A signal might come between two writes, where lowering would have deferred it.
        written = [line.target for line, _ in self.lines if line.target < 2 * len(self.operands)]
        refuse_unless(len(written) <= 1 and (written or result is not None))

        # A result's estimate is set after it is recorded, so the estimates are read only now.
        for line, nodes in reversed(self.lines):
            used = {*line.operands, *range(line.target, line.target + len(nodes))}
            line.scales, line.dead = tuple([x.scale for x in nodes]), tuple(used - needed)
            needed |= used
        constants = [
            Cell(self.real, x.node) if x and type(x.node) is Node else None for x in self.cells
        ]
        lines = tuple([line for line, _ in self.lines])
        return Recipe(tuple(constants), lines, max(written, default=-1), outcome)


@bind
def trace(
    function: Callable[..., object],
    arguments: tuple[object, ...],
    keywords: tuple[str, ...],
    queue: Queue,
    operands: tuple[Strided, ...],
) -> Recipe | None:
    """The last arguments are named by `keywords`. `operands` are the arrays among them all."""
    tracer = Tracer(queue)
    # A signal's handler must not find the tracer to be the current device. Any error that is the
    # caller's will recur when the call is made in earnest.
    with interrupts.Deferred(), contextlib.suppress(NotTraceable, Exception):
        token = is_tracing.set(True)
        try:
            stand_ins = [*map(tracer.stand_in_for, operands)]
            by_id = dict(zip(map(id, operands), stand_ins, strict=True))
            replaced = [mapped(lambda x: by_id.get(id(x), x), x) for x in arguments]
            count = len(replaced) - len(keywords)
            kwargs = dict(zip(keywords, replaced[count:], strict=True))
            with contextlib.nullcontext() if operands else tracer:
                return tracer.recipe_for(function(*replaced[:count], **kwargs))
        finally:
            is_tracing.reset(token)
    return None
