"""What an array needs of its device, and the device that is NumPy itself."""

import math
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from .._recorder import bind, record
from ..kernel.launch import PAIR, DType
from ..ops.faults import ErrorState, Failure, error_state
from ..ops.formula import StoredPart
from ..ops.op import Step
from ..ops.pointwise import Part
from ..ops.scale import Scale
from ..ops.view import HostArray, View
from .memory import Memory

OUT_OF_RANGE = Failure(ValueError, "these values are outside the range of double32")


@bind
class Node:
    """A flat array of values that never change: on the host, on a device, or yet to be made."""

    __slots__ = (
        "__weakref__",
        "derived",
        "dtype",
        "failure",
        "host",
        "memory",
        "place",
        "scale",
        "size",
        "small_uses",
        "tape",
    )

    def __init__(
        self, dtype: DType, size: int, host: HostArray | None = None, scale: Scale | None = None
    ) -> None:
        # csrc/recorder/tape.c makes nodes and cells too, with the same defaults.
        self.dtype, self.size, self.host = dtype, size, host
        self.memory: Memory | None = None
        self.failure: Failure | None = None  # why it has no values
        # The number of the last tape that had it, and its place there. The number is -1 if none
        # has, and 0 for a scalar on the host, which is a new input at each use.
        self.tape = self.place = -1
        # For an index array, cached results such as its sorted keys.
        self.derived: tuple[tuple[object, object], ...] = ()
        self.small_uses = 0  # how many small steps on the device have read it or led to it
        self.scale = scale  # for float64, the estimated range; None if its elements are near 1

    def recall(self, key: object) -> object:
        return next((made for known, made in self.derived if known == key), None)

    def remember(self, key: object, made: object) -> None:
        """Caches something derived from this index.

        The last four are kept, since a loop may read, write and add through one index.
        """
        self.derived = ((key, made), *self.derived[:3])


class WideNode(Node):
    """float64 values that pairs cannot hold. They stay on the host, and no step can read them."""

    __slots__ = ("values",)

    def __init__(self, values: HostArray, scale: Scale) -> None:
        super().__init__(PAIR, values.size, None, scale)
        self.values, self.failure = values, OUT_OF_RANGE


@bind
class Cell:
    """What an array and its views share.

    A write gives the cell a new node. No other cell has the old node or the new one.
    """

    __slots__ = ("__weakref__", "copies", "loan", "node", "queue")

    def __init__(self, queue: "Queue", node: Node) -> None:
        self.queue, self.node = queue, node
        self.loan: Loan | None = None
        # What must be told of a write: the cells that stand in for its views as other dtypes, and
        # the lazy copies of it.
        self.copies: dict[weakref.ref[Cell | Reader], None] | None = None

    def add_copy(self, copy: "Cell | Reader") -> None:
        """It is forgotten once it is collected. A WeakSet would do that in Python, and slowly."""
        copies = self.copies = self.copies or {}
        copies[weakref.ref(copy, copies.pop)] = None

    def living_copies(self) -> "list[Cell | Reader]":
        return [copy for find in [*(self.copies or ())] if (copy := find())]


Span = tuple[Cell, int, int]  # with the start and the stop of some of its elements


class Reader(Protocol):
    """A lazy copy of a cell, which reads the cell itself until that is written to."""

    def detach(self, cell: Cell) -> None:
        """Makes the copy, unless it has done so already."""


class Loan(Protocol):
    """Ties a cell to the array on the host that it is a copy of, so that no write is lost."""

    def writing(self, cell: Cell, view: View, writes_all: bool) -> AbstractContextManager[None]:
        """Surrounds a write to some or all of the elements of that view."""


@dataclass
class Tally:
    """Counts the terms computed, those that the host had to redo, and the waits that this took."""

    work: int = 0
    redone: int = 0
    waits: int = 0


class Owner(ABC):
    """The `Device` that owns a queue. Entering it makes that queue the current one."""

    queue: "Queue"

    def __enter__(self) -> Self:
        entered.set((*entered.get(), self))
        return self

    def __exit__(self, *_: object) -> None:
        entered.set(entered.get()[:-1])

    @abstractmethod
    def synchronize(self) -> None: ...

    @abstractmethod
    def pickled(self, parts: list[HostArray], dtype: DType, is_scalar: bool) -> tuple[object, ...]:
        """Returns the value of `__reduce__` for an array on this device, given its held parts."""


entered: ContextVar[tuple[Owner, ...]] = ContextVar("devices", default=())


@bind
class Queue:
    """This base class is the host, which makes each operation's NumPy call at once."""

    # The recorder reads these slots. Only a RecordingQueue fills those of the second line.
    __slots__ = (
        *("__dict__", "__weakref__", "lock", "recipes", "small"),
        *("changes", "is_held", "recent_entries", "tape"),
    )

    name = "NumPy, on the host"
    owner: Owner

    def __init__(self, small: float = math.inf) -> None:
        self.small = small  # a step of no more elements runs on the host, if its operands are there
        self.real = self  # for a tracer, the queue that it stands in for
        self.tally = Tally()
        self.findings: dict[object, object] = {}  # what `foresight` has measured
        self.lazy_cells: dict[weakref.ref[Cell], None] = {}  # see lower/selected.py
        self.recipes: dict[object, object] | None = {}  # see lower/recipes.py
        self.lock: AbstractContextManager[object] = threading.RLock()

    def constant(self, values: HostArray, scale: Scale | None = None) -> Cell:
        """Returns a cell that takes ownership of a flat array."""
        return Cell(self, Node(values.dtype, values.size, values, scale))

    def record(
        self,
        step: Step,
        operands: Sequence[Cell],
        offsets: Sequence[int] = (),
        into: Cell | None = None,
    ) -> Cell:
        """Returns a cell with the step's result, which is `into` if that is given.

        Each operand's offset, if there are any, is added to the view that the step takes of it.
        """
        if not step.size:
            return into or self.constant(np.empty(0, step.dtype))
        return record(self, step, operands, offsets, error_state(), into)

    def count_small_use(self, step: Step, operands: Sequence[Cell]) -> int:
        """Is told of a small step that cannot run on the host as its operands are.

        It may change that. If it does not, it returns the `small_uses` of the step's result.
        """
        for cell in operands:
            values_in(cell)
        return 0

    def record_parts(
        self,
        steps: Sequence[Step],
        operands: Sequence[Cell],
        offsets: Sequence[int],
        errors: ErrorState,
    ) -> list[Cell]:
        """Like `record`, for all the parts of an operation with several results."""
        step, flats = steps[0], [*map(values_in, operands)]
        assert isinstance(step.op, Part | StoredPart)
        flats = [x[i:] for x, i in zip(flats, offsets, strict=True)] if offsets else flats
        results = errors.run(step.op.whole.run_on_host, step, flats)
        return [Cell(self, Node(x.dtype, x.size, x)) for x in results]

    def read(self, cell: Cell, start: int, stop: int) -> HostArray:
        """Returns those elements, read-only unless they are a copy that the caller may keep."""
        return read_only(values_in(cell)[start:stop])

    def peek(self, *spans: Span) -> list[HostArray | None]:
        """Reads several spans in one wait. One that has failed gives None, and raises nothing."""
        return [None if x.node.failure else self.read(x, start, stop) for x, start, stop in spans]

    def submit(self) -> None:
        """Starts all that was recorded."""

    def end_turn(self) -> None:
        """Says that a loop is between turns, which is a good place to start a batch."""

    def synchronize(self) -> None:
        """Waits for all that was recorded, and reports the errors that no read has raised."""


def values_in(cell: Cell) -> HostArray:
    """Returns the cell's values, or raises its failure. Requires: any values are on the host."""
    if (node := cell.node).host is None:
        assert node.failure
        node.failure.report()
    return node.host


def read_only(values: HostArray) -> HostArray:
    view = values.view()
    view.setflags(write=False)
    return view
