"""What every operation has, and the record of one use of it."""

import functools
import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from .._recorder import bind
from ..kernel.language import Value
from ..kernel.launch import DType, KernelBuilder, Launch, Slot
from .faults import ErrorState
from .view import HostArray, Places, Shape, View

# The costs of operations, in units of about three instructions. Only an operation that costs
# ELEMENTARY or more has a loop in it.
MOVE = 1
ARITHMETIC = 8
QUOTIENT = 24
ELEMENTARY = 224
POWER = 320

Renumber = Callable[[int], int]


def turns_per_launch(cost: int) -> int:
    """Returns how many turns of a loop of this cost one thread may take in one launch.

    A driver's watchdog, or its limit of 2^16 turns, would cut a longer loop short.
    """
    return 2048 if cost < ELEMENTARY else max(1, 2**16 // cost)


@dataclass(frozen=True)
class Op:
    @property
    def name(self) -> str:
        """The operation's name in NumPy's warnings."""
        return type(self).__name__.lower()

    @property
    def cost(self) -> int:
        return MOVE

    @property
    def address_operands(self) -> int:
        """How many leading operands must be stored, and are passed as addresses instead of
        values."""
        return 0

    @property
    def overwrites(self) -> int | None:
        """The operand whose memory the result takes. Nothing recorded later reads that operand."""
        return None

    @property
    def is_steep(self) -> bool:
        """Whether it can go out of range even for operands near 1, as `exp` can."""
        return False

    @property
    def is_fusible(self) -> bool:
        """Whether a later kernel may work its elements out, so that they need not be stored."""
        return False

    @property
    def can_store_operands(self) -> bool:
        """Whether its first pass may also store the values that are fused into it.

        One thread alone must work each term out, and a doubt must make the host do that again.
        """
        return False

    @property
    def elementwise(self) -> "Pointwise | None":
        """The operation whose `on_host` defines this one. If there is none, `run_on_host` does."""
        return None

    def with_lengths(self, new: Renumber) -> Self:
        """Returns the operation with `new(n)` in place of each length or stride n in its fields.

        A field that this leaves out is still safe, but each value of it has its kernels built anew.
        """
        return self

    def run_on_host(self, step: "Step", operands: Sequence[HostArray]) -> HostArray:
        """Defines the operation, by running it in NumPy. The operands and the result are flat."""
        raise NotImplementedError


@dataclass(frozen=True)
class Pointwise(Op):
    """Each element depends on one element of each operand, so any kernel can work it out."""

    @property
    def can_fault(self) -> bool:
        return False

    @property
    def is_fusible(self) -> bool:
        return True

    @property
    def elementwise(self) -> "Pointwise | None":
        return None if self.address_operands else self

    @property
    def loop(self) -> tuple[np.ufunc | DType, ...]:
        """A ufunc that is all that `on_host` calls, if its operands have the types that follow."""
        return ()

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        raise NotImplementedError

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        raise NotImplementedError


@bind
class Step:
    """An operation, its result, and the view that it takes of each operand.

    The result lies in C order. The views have one shape, which is what the kernel runs over. Equal
    steps are one object, so that a tape of them is quick to hash and to compare.
    """

    __slots__ = (
        *("dtype", "elementwise", "is_fusible", "is_steep", "kind", "loop", "op", "overwrites"),
        *("shape", "size", "starts", "views", "work"),
    )

    op: Op
    shape: Shape
    dtype: DType
    views: tuple[View, ...]
    starts: Shape
    """For each operand, which of the program's offsets is added to its view. The first is zero."""
    size: int
    work: int
    """How many elements it runs over. Pointwise work on scalars counts as none."""
    kind: int
    """A hash of the operation alone."""
    # These are the operation's own, kept here for the recorder.
    elementwise: Pointwise | None
    is_fusible: bool
    is_steep: bool
    loop: tuple[np.ufunc | DType, ...]
    overwrites: int | None

    def __new__(
        cls, op: Op, shape: Shape, dtype: DType, views: tuple[View, ...], starts: Shape = ()
    ) -> "Step":
        return interned_step(op, shape, dtype, views, starts or (0,) * len(views))


@functools.lru_cache(2**14)
def interned_step(
    op: Op, shape: Shape, dtype: DType, views: tuple[View, ...], starts: Shape
) -> Step:
    step = object.__new__(Step)
    step.op, step.shape, step.dtype, step.views, step.starts = op, shape, dtype, views, starts
    step.size, step.kind, step.is_steep = math.prod(shape), hash(op), op.is_steep
    step.elementwise, step.is_fusible = op.elementwise, op.is_fusible
    step.overwrites = op.overwrites
    step.loop = step.elementwise.loop if step.elementwise else ()
    made = step.size if op.overwrites is None else 0
    is_scalar = isinstance(op, Pointwise) and not shape
    step.work = 0 if is_scalar else max([made, *(view.size for view in views)])
    return step


@bind
class Instruction(NamedTuple):
    """A step, with the places in the program of the entries that are its operands."""

    step: Step
    operands: tuple[int, ...]
    errors: ErrorState


class Host(Protocol):
    """The host's access to the arrays of a launch, for redoing the threads in doubt."""

    offsets: Sequence[int]

    def take(self, slot: Slot, addresses: Places) -> HostArray: ...

    def take_all(self, wanted: Sequence[tuple[Slot, Places]]) -> list[HostArray]:
        """Like `take`, for several arrays in one wait."""

    def put(self, slot: Slot, addresses: Places, values: HostArray) -> None: ...

    def as_recorded(self, operation: str, errors: ErrorState) -> AbstractContextManager[None]:
        """Keeps the floating-point errors that NumPy meets, to be reported under that state."""


class CannotRedoInPart(Exception):
    """The host must do the whole operation."""


class Pass(NamedTuple):
    """One launch of an operation, and how NumPy does the work of some of its threads."""

    launch: Launch
    threads: int
    terms: int  # how many terms each thread computes
    cost: int  # the cost of each term
    redo: Callable[[Host, Places], None] | None = None


def filled(out: HostArray | None, result: HostArray) -> HostArray:
    if out is None:
        return result
    out[...] = result
    return out
