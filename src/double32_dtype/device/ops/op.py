"""What every operation has, and the record of one use of it."""

import functools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ..kernel.language import Value
from ..kernel.launch import DType, KernelBuilder, Launch, Slot
from .faults import ErrorState
from .view import HostArray, Places, Shape, View, dense

# Costs, of about three instructions each. Only from ELEMENTARY up has an operation a loop in it.
MOVE, ARITHMETIC, QUOTIENT, ELEMENTARY, POWER = 1, 8, 24, 224, 320


def turns_per_launch(cost: int) -> int:
    """Of a loop in one thread. A driver's watchdog, or its limit of 2^16 turns, would cut more."""
    return 2048 if cost < ELEMENTARY else max(1, 2**16 // cost)


@dataclass(frozen=True)
class Op:
    @property
    def name(self) -> str:
        """As NumPy's warnings have it."""
        return type(self).__name__.lower()

    @property
    def cost(self) -> int:
        return MOVE

    @property
    def windows(self) -> int:
        """How many of the first operands are stored, and given as addresses in place of values."""
        return 0

    @property
    def overwrites(self) -> int | None:
        """The operand whose memory the result takes. Nothing recorded later reads that operand."""
        return None

    @property
    def is_steep(self) -> bool:
        """Whether operands near 1 can take it out of range, as they can `exp`."""
        return False

    def run_on_host(self, step: "Step", operands: Sequence[HostArray]) -> HostArray:
        """The definition. The operands and the result are flat."""
        raise NotImplementedError


@dataclass(frozen=True)
class Pointwise(Op):
    """Each element depends on one element of each operand, so any kernel can work it out."""

    @property
    def can_fault(self) -> bool:
        return False

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        raise NotImplementedError

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        raise NotImplementedError

    def run_on_host(self, step: "Step", operands: Sequence[HostArray]) -> HostArray:
        result = np.empty(step.size, step.dtype)
        self.on_host(*map(View.of, step.views, operands), out=result.reshape(step.shape))
        return result


class Step:
    """An operation, its result, and the view that it takes of each operand.

    The result lies in C order. The views have one shape, which is what the kernel runs over. Equal
    steps are one object, so that a tape of them is quick to hash and to compare.
    """

    __slots__ = ("dtype", "is_steep", "kind", "op", "shape", "size", "starts", "views", "work")

    op: Op
    shape: Shape
    dtype: DType
    views: tuple[View, ...]
    starts: Shape
    """For each operand, which of the program's offsets is added to its view. The first is zero."""
    size: int
    is_steep: bool
    work: int
    """How many elements it runs over. Pointwise work on scalars counts as none."""
    kind: int
    """A hash of the operation alone."""

    def __new__(
        cls, op: Op, shape: Shape, dtype: DType, views: tuple[View, ...], starts: Shape = ()
    ) -> "Step":
        return interned_step(op, shape, dtype, views, starts or (0,) * len(views))

    def run_on_host(self, flats: Sequence[HostArray], offsets: Sequence[int] = ()) -> HostArray:
        """Each operand's view counts its addresses from that operand's offset."""
        operands = [x[i:] for x, i in zip(flats, offsets, strict=True)] if offsets else flats
        values, target = self.op.run_on_host(self, operands), self.op.overwrites
        return flats[target] if target is not None and values is operands[target] else values


@functools.lru_cache(2**14)
def interned_step(
    op: Op, shape: Shape, dtype: DType, views: tuple[View, ...], starts: Shape
) -> Step:
    step = object.__new__(Step)
    step.op, step.shape, step.dtype, step.views, step.starts = op, shape, dtype, views, starts
    step.size, step.kind, step.is_steep = dense(shape).size, hash(op), op.is_steep
    made = step.size if op.overwrites is None else 0
    is_scalar = isinstance(op, Pointwise) and not shape
    step.work = 0 if is_scalar else max([made, *(view.size for view in views)])
    return step


class Instruction(NamedTuple):
    """A step on the results of earlier ones, by their places in a program."""

    step: Step
    operands: tuple[int, ...]
    errors: ErrorState


class Host(Protocol):
    """How doubtful work reaches the arrays of a launch."""

    offsets: Sequence[int]

    def take(self, slot: Slot, addresses: Places) -> HostArray: ...

    def take_all(self, wanted: Sequence[tuple[Slot, Places]]) -> list[HostArray]:
        """The same, in one wait."""

    def put(self, slot: Slot, addresses: Places, values: HostArray) -> None: ...

    def as_recorded(self, operation: str, errors: ErrorState) -> AbstractContextManager[None]:
        """Keeps the floating-point errors that NumPy meets, to be reported under that state."""


class CannotRedoInPart(Exception):
    """The host must do the whole operation."""


class Pass(NamedTuple):
    """One launch of an operation, and how NumPy does the work of some of its threads."""

    launch: Launch
    threads: int
    terms: int  # that each thread works out
    cost: int  # of each
    redo: Callable[[Host, Places], None] | None = None


def filled(out: HostArray | None, result: HostArray) -> HostArray:
    if out is None:
        return result
    out[...] = result
    return out
