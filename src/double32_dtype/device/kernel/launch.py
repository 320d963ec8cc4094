"""Builds one launch: a kernel, and the numbers and arrays that it is to be given."""

import array
import contextlib
import functools
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._core import double32
from . import status
from .builder import ADMISSIONS, Builder
from .dialects import Dialect
from .guards import GuardMerger, guarded_call
from .language import (
    Assign,
    Binding,
    Call,
    Declare,
    Do,
    Element,
    Intrinsic,
    Kernel,
    Parameter,
    Statement,
    Type,
    Value,
    as_value,
)
from .status import Fault

DType = np.dtype[np.generic]

PAIR: DType = np.dtype(double32)
WORD: DType = np.dtype(np.float32)
LONG: DType = np.dtype(np.int64)
INT: DType = np.dtype(np.int32)
BOOL: DType = np.dtype(np.bool_)
ULONG: DType = np.dtype(np.uint64)  # the type of a sum of unsigned integers
NARROW: list[DType] = [np.dtype(x) for x in (np.int8, np.uint8, np.int16, np.uint16)]
TYPES = {
    PAIR: Type.PAIR,
    WORD: Type.WORD,
    LONG: Type.LONG,
    ULONG: Type.ULONG,
    BOOL: Type.BOOL,
    **dict.fromkeys([INT, *NARROW], Type.INT),
}
TWO_WORDS = (Type.LONG, Type.ULONG)

MOST_ELEMENTS = 2**31 - 2**22  # an index is an int32, and the last dispatch may overshoot
MOST_DEFERRED = 16  # each deferred test keeps its operands in registers


@dataclass(frozen=True)
class Target:
    """All that kernels and their scheduling need to know of a device."""

    dialect: Dialect
    buffers: int  # how many one kernel may bind, besides the status buffer
    parameters: int  # how many words of parameters a kernel may take
    piece: int  # the most elements in one buffer; a larger array is split into pieces
    has_doubt: bool = False  # its primitives may raise the doubt of docs/shaders.md
    # True if it lacks that doubt, but still cannot be trusted with infinities and NaN.
    doubts_nonfinite: bool = False
    merges_guards: bool = False  # whether to apply guards.py, which needs a strict, fused fma
    # Limits on a kernel's total cost, and on that of its longest chain of steps. The time that a
    # shader compiler takes grows much faster than either, and most of all with the second.
    most_cost: int = 1536
    most_depth: int = 600
    shares_long_calls: bool = True
    # Whether each thread takes two elements, to hide latency on a device with few threads. On an
    # H100 that gains at most 7%, for a kernel of twice the length.
    interleaves: bool = False
    tile: tuple[int, int] = (4, 4)  # the elements of a large matrix product that one thread makes
    most_fft_points: int = 16  # the most points that one thread takes through several stages

    def pieces(self, size: int) -> int:
        return -(-size // self.piece)


class Slot(NamedTuple):
    """An array, by its number in a program."""

    number: int
    dtype: DType
    size: int
    # True for a single element that is on the host, and so is passed as a parameter.
    is_parameter: bool = False

    def with_lengths(self, new: Callable[[int], int]) -> "Slot":
        return Slot(self.number, self.dtype, new(self.size), self.is_parameter)


class Launch(NamedTuple):
    kernel: Kernel
    buffers: list[tuple[Slot, int]]  # the array and the piece of each binding
    parameters: list[int]  # the words after the header, with gaps for the scalars
    scalars: list[tuple[Slot, int]]  # each scalar, and its byte offset after the header
    # The number of one of the task's offsets, and the parameter that it is added to.
    offsets: list[tuple[int, int]]
    faults: list[Fault]

    def parameters_at(self, offsets: Sequence[int]) -> bytearray:
        """Returns the parameters after the header, with the task's offsets added in.

        The places of the scalars are left as zeros.
        """
        words = self.parameters.copy()
        for start, place in self.offsets:
            words[place] += offsets[start]
        return bytearray(array.array("i", words))


def check_size(count: int) -> None:
    if abs(count) > MOST_ELEMENTS:
        raise MemoryError(f"{abs(count):,} elements are too many for one step on a device")


@functools.lru_cache(256)
def stored_type(dtype: DType) -> DType:
    """Returns the type in a buffer, since a shader's buffers hold nothing narrower than a word."""
    return INT if dtype == BOOL or dtype in NARROW else dtype


def wrapped(word: Value, dtype: DType) -> Value:
    """The value that the word's low bits have in a narrow integer type."""
    size = 1 << 8 * dtype.itemsize
    low = word & size - 1
    return low if dtype.kind == "u" else (low ^ size // 2) - size // 2


def from_words(type: Type, first: Value, second: Value) -> Value:
    if type is Type.PAIR:
        words = (from_words(Type.WORD, word, word) for word in (first, second))
        return Call(type, "d32_pair", tuple(words))
    if type in TWO_WORDS:
        return Call(type, "d32l_words", (first, second))
    if type is Type.WORD:
        return Call(type, "d32w_from_bits", (first,))
    return first.differs(0) if type is Type.BOOL else first


def as_stored(value: Value) -> Value:
    if value.type is Type.PAIR:
        words = (as_stored(value.field(name, Type.WORD)) for name in ("hi", "lo"))
        return Intrinsic(Type.TWO_INTS, "two ints", tuple(words))
    if value.type in TWO_WORDS:
        words = (value.field(name, Type.INT) for name in ("low", "high"))
        return Intrinsic(Type.TWO_INTS, "two ints", tuple(words))
    if value.type is Type.WORD:
        return Call(Type.INT, "d32w_bits", (value,))
    if value.type is Type.BOOL:
        return Call(Type.INT, "d32i_select", (value, as_value(1), as_value(0)))
    return value


class KernelBuilder(Builder):
    """Builds a kernel and its launch.

    Lengths, strides and scalars become parameters, so that the kernel's text does not depend on
    them.
    """

    def __init__(self, target: Target) -> None:
        super().__init__()
        self.target = target
        self.words: list[int] = []
        self.scalars: dict[Slot, Value] = {}
        self.scalar_places: list[tuple[Slot, int]] = []
        self.offset_places: list[tuple[int, int]] = []
        self.bindings: dict[tuple[Slot, int], int] = {}
        self.written: set[Slot] = set()
        self.atomics: set[Slot] = set()
        self.read_in_twos: set[Slot] = set()
        self.faults: dict[Fault, int] = {}
        self.fault_words: list[Value] = []
        self.doubt: Value | None = None
        self.working_on: tuple[int, ...] = ()  # the slots that an error here would spoil
        self.deferred: list[tuple[Value | None, Callable[[], None]]] = []
        # For each result, the condition that it is not finite.
        self.nonfinite: dict[Value, Value] = {}
        # For each result of a guarded call, the statements that note its faults.
        self.reports: dict[Value, list[Statement]] = {}

        self.outermost: list[Statement] = []
        self.top: list[Statement] = []  # declarations that every block may use
        with self.inside(self.outermost):
            self.rank_in_doubt = self.let(Intrinsic(Type.INT, "status"))
            if "init" in target.dialect.intrinsics:
                # The barriers need a zero of which the compiler knows no bit. A parameter will not
                # do, since a driver may compile its value in. The upper half of a rank is zero, so
                # we copy that into both halves of a word.
                half = self.rank_in_doubt // status.RANK_LIMIT
                zero = half * (status.RANK_LIMIT + 1)
                self.block.append(Do(Intrinsic(Type.INT, "init", (zero,))))
            self.local = self.let(Intrinsic(Type.INT, "thread"))
        with self.inside(self.top):
            self.thread = self.let(self.header(status.FIRST_THREAD) + self.local)

    def header(self, place: int) -> Value:
        return Parameter(Type.INT, place)

    def parameter(self, number: int) -> Value:
        check_size(number)
        self.words.append(number)
        return Parameter(Type.INT, status.HEADER.size // 4 + len(self.words) - 1)

    def offset(self, number: int, start: int) -> Value:
        self.offset_places.append((start, len(self.words)))
        return self.parameter(number)

    def constant(self, value: float | np.generic, dtype: DType) -> Value:
        stored = np.array([value], dtype).astype(stored_type(dtype))
        words = [as_value(word) for word in stored.view(np.int32).tolist()]
        return self.let(from_words(TYPES[dtype], words[0], words[-1]))

    def from_outside(self, value: Value) -> Value:
        value = self.let(value)
        if self.target.has_doubt and value.type in ADMISSIONS:
            self.foreign.add(value)
        return value

    def scalar(self, slot: Slot) -> Value:
        if slot not in self.scalars:
            self.scalar_places.append((slot, 4 * len(self.words)))
            words = from_words(TYPES[slot.dtype], self.parameter(0), self.parameter(0))
            words = wrapped(words, slot.dtype) if slot.dtype in NARROW else words
            with self.inside(self.top):
                self.scalars[slot] = self.from_outside(words)
        return self.scalars[slot]

    def element_type(self, slot: Slot) -> Type:
        if slot in self.read_in_twos:
            return Type.FOUR_INTS
        return Type.TWO_INTS if slot.dtype.itemsize == 8 else Type.INT

    def elements(self, slot: Slot, address: Value) -> Iterator[Value]:
        """Yields the element at an address, once for each buffer that the array is split into.

        The caller's statements go inside the branch that is taken if the address is in that buffer.
        """
        type, pieces = self.element_type(slot), self.target.pieces(slot.size)
        for piece in range(pieces):
            binding = self.bindings.setdefault((slot, piece), len(self.bindings))
            if pieces == 1:
                yield Element(type, binding, address)
                return
            with self.when((address // self.target.piece).equals(piece)):
                yield Element(type, binding, address - piece * self.target.piece)

    def load(self, slot: Slot, address: Value) -> Value:
        if slot.is_parameter:
            return self.scalar(slot)
        is_wide, zero = slot.dtype.itemsize == 8, as_value(0)
        if self.target.pieces(slot.size) == 1:
            (element,) = self.elements(slot, address)
            words = self.let(element)
        else:
            words = self.variable(
                Intrinsic(Type.TWO_INTS, "two ints", (zero, zero)) if is_wide else 0
            )
            for element in self.elements(slot, address):
                self.assign(words, element)
        first, second = (words.field(x, Type.INT) if is_wide else words for x in "xy")
        return self.from_outside(from_words(TYPES[slot.dtype], first, second))

    def load_adjacent(self, slot: Slot, first: Value, count: int) -> list[Value]:
        """Loads the elements from `first` on, two at a time. Those past the end mean nothing.

        Requires: they have two words, and the kernel uses the array in no other way. It is shorter
        than a piece and is in our own memory, so its buffer has room for an even number of them.
        """
        self.read_in_twos.add(slot)
        binding = self.bindings.setdefault((slot, 0), len(self.bindings))
        last, is_odd = self.parameter((slot.size - 1) // 2), self.let((first & 1).differs(0))
        words: list[Value] = []
        for i in range(count // 2 + 1):
            both = self.let(Element(Type.FOUR_INTS, binding, self.least((first >> 1) + i, last)))
            words += (both.field(name, Type.INT) for name in "xyzw")
        words = [self.select(is_odd, words[i + 2], words[i]) for i in range(2 * count)]
        elements = zip(words[::2], words[1::2], strict=True)
        return [self.from_outside(from_words(TYPES[slot.dtype], *x)) for x in elements]

    def store(self, slot: Slot, address: Value, value: Value) -> None:
        self.written.add(slot)
        address = Intrinsic(Type.INT, "unsigned", (address,))  # which saves extending its sign
        for element in self.elements(slot, address):
            self.block.append(Assign(element, as_stored(value)))

    def atomic(self, operation: str, slot: Slot, address: Value, value: Value | int) -> Value:
        """Applies "add", "max" or "exchange" to an int32 element, and returns what it held before.

        Requires: the kernel neither loads from that array nor stores to it, which WGSL forbids.
        """
        self.written.add(slot)
        self.atomics.add(slot)
        before = self.variable(0)
        for element in self.elements(slot, address):
            call = Intrinsic(Type.INT, f"atomic {operation}", (element, as_value(value)))
            self.assign(before, call)
        return before

    def everywhere(self, first: int) -> Value:
        """A variable that every block may use."""
        name = self.name(as_value(first).type)
        self.top.append(Declare(name, as_value(first), False))
        return name

    def doubt_if(self, condition: Value) -> None:
        """Puts the thread in doubt if the condition holds, so that the host redoes its work."""
        if self.doubt is None:
            self.doubt = self.everywhere(False)
        self.assign(self.doubt, self.doubt | condition)

    def fault_if(self, condition: Value, fault: Fault) -> None:
        number = self.faults.setdefault(fault, len(self.faults))
        word, bit = divmod(number, status.FAULTS_PER_WORD)
        if word == len(self.fault_words):
            self.fault_words.append(self.everywhere(0))
        with self.when(condition):
            self.assign(self.fault_words[word], self.fault_words[word] | 1 << bit)

    def rarely(
        self, condition: Value, action: Callable[[], None], implied_by: Sequence[Value] = ()
    ) -> None:
        """Defers an action that is rarely needed, so that many such actions share one branch.

        The action runs if its condition holds, and may run if another one's does. `implied_by`
        lists earlier conditions that imply this one, and so need no test of their own. Requires:
        the action only notes faults, and uses no variable.
        """
        self.deferred = [(None if x in implied_by else x, earlier) for x, earlier in self.deferred]
        self.deferred.append((condition, action))
        if len(self.deferred) == MOST_DEFERRED:
            self.emit_deferred()

    def reporting_on(self, result: Value) -> contextlib.AbstractContextManager[None]:
        """Opens the block for the statements that note the faults of the call just made.

        They matter only if its result is not finite. So on a target that merges guards, they go in
        the cold path of the call's chain.
        """
        if self.target.merges_guards and guarded_call(self.block[-1]):
            return self.inside(self.reports.setdefault(result, []))
        return contextlib.nullcontext()

    def emit_deferred(self) -> None:
        waiting, self.deferred = self.deferred, []
        if waiting:
            with self.when(functools.reduce(operator.or_, (x for x, _ in waiting if x))):
                for _, action in waiting:
                    action()

    @contextlib.contextmanager
    def inside(self, block: list[Statement]) -> Iterator[None]:
        outer, self.deferred = self.deferred, []
        with super().inside(block):
            yield
            self.emit_deferred()
        self.deferred = outer

    def set_status(self, place: Value | int, bits: Value) -> None:
        self.block.append(Do(Intrinsic(Type.INT, "set status", (as_value(place), bits))))

    def in_doubt(self) -> Value:
        doubt = as_value(False) if self.doubt is None else self.doubt
        return doubt | Call(Type.BOOL, "d32_in_doubt", ()) if self.target.has_doubt else doubt

    def report_faults(self) -> None:
        """Writes the thread's faults to the status buffer, as its last act.

        A thread in doubt reports none, since its values mean nothing.
        """

        def report() -> None:
            for i, word in enumerate(self.fault_words):
                with self.when(word.differs(0) & ~self.in_doubt()):
                    self.set_status(self.header(status.FIRST_FAULT_WORD) + i, word)

        if self.deferred:  # the usual path then skips the tests and the report in one branch
            self.deferred += [(word.differs(0), lambda: None) for word in self.fault_words]
            self.deferred.append((as_value(False), report))
            self.emit_deferred()
        else:
            report()

    @contextlib.contextmanager
    def unless_in_doubt(self) -> Iterator[None]:
        """Opens the block for a thread's stores, which runs only if the thread is not in doubt.

        A thread in doubt marks itself in the status buffer instead, and leaves its operands
        unchanged.
        """
        with contextlib.ExitStack() as branch:
            if self.doubt is not None or self.target.has_doubt:
                with self.when(self.in_doubt()):
                    with self.when(self.header(status.RANK).differs(status.FIRST_TRY)):
                        self.set_status(0, self.header(status.RANK))
                    bit = as_value(1) << (self.local & 31)
                    self.set_status(self.local // 32 + status.BITMAP_START, bit)
                branch.enter_context(self.otherwise())
            yield

    def finish(self, can_run_twice: bool = False, caps_registers: bool = False) -> Launch:
        self.report_faults()
        if len(self.bindings) > self.target.buffers or len(self.words) > self.target.parameters:
            raise MemoryError("one step needs more arrays or numbers than this device can bind")
        body = self.top + self.block
        if self.target.merges_guards:
            body = GuardMerger(body, self.reports, self.name).rewritten(body)
        no_earlier_doubt = self.rank_in_doubt <= self.header(status.RANK)
        is_needed = self.local < self.header(status.THREAD_COUNT)
        with self.inside(self.outermost), self.when(is_needed & no_earlier_doubt):
            self.block.extend(body)
        bindings = [
            Binding(self.element_type(slot), slot in self.written, slot in self.atomics)
            for slot, _ in self.bindings
        ]
        return Launch(
            Kernel(
                bindings,
                status.HEADER.size // 4 + len(self.words),
                self.outermost,
                can_run_twice,
                caps_registers,
            ),
            list(self.bindings),
            self.words,
            self.scalar_places,
            self.offset_places,
            list(self.faults),
        )
