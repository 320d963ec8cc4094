"""The pointwise operations that are not ufuncs."""

import functools
import itertools
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from .._recorder import sliced
from ..kernel.language import Type, Value, as_value
from ..kernel.launch import (
    BOOL,
    INT,
    LONG,
    NARROW,
    PAIR,
    TWO_WORDS,
    TYPES,
    ULONG,
    DType,
    KernelBuilder,
    wrapped,
)
from .faults import BadIndex, ErrorState
from .op import ARITHMETIC, MOVE, Pointwise, Renumber, Step, filled
from .view import HostArray, Places, Shape, View, dense

# The casts that are one exact call.
CASTS = {
    (Type.WORD, Type.PAIR): "d32_widen",
    (Type.INT, Type.PAIR): "d32_from_int",
    (Type.INT, Type.LONG): "d32l_of",
    (Type.PAIR, Type.WORD): "d32_to_float",
    (Type.WORD, Type.BOOL): "d32w_isnonzero",
    (Type.INT, Type.ULONG): "d32l_of",
    (Type.LONG, Type.ULONG): "d32l_positive",
    (Type.ULONG, Type.LONG): "d32l_positive",
    **{(wide, Type.INT): "d32l_to_int" for wide in TWO_WORDS},
    **{(wide, Type.BOOL): "d32l_to_bool" for wide in TWO_WORDS},
}


def high_word(k: KernelBuilder, x: Value) -> Value:
    return x if x.type is Type.WORD else k.move("d32_to_float", Type.WORD, x)


def as_signed(k: KernelBuilder, x: Value) -> Value:
    """Returns an integer as an int64. The host deals with a uint64 that is too large for that."""
    if x.type is Type.ULONG:
        k.doubt_if(x.field("high", Type.INT) < 0)
    return cast(k, x, LONG)


def cast(k: KernelBuilder, x: Value, dtype: DType) -> Value:
    type = TYPES[dtype]
    if dtype in NARROW:
        word = cast(k, x, INT)
        result = k.let(wrapped(word, dtype))
        if x.type in (Type.PAIR, Type.WORD):  # out of range, the result may depend on the processor
            k.doubt_if(result.differs(word))
        return result
    if x.type is type:
        return x
    if (x.type, type) in CASTS:
        return k.move(CASTS[x.type, type], type, x)
    if x.type is Type.BOOL:
        return k.select(x, k.constant(1, dtype), k.constant(0, dtype))
    if dtype == BOOL:
        return k.let(x.differs(0)) if x.type is Type.INT else cast(k, high_word(k, x), BOOL)
    if x.type in TWO_WORDS and dtype == PAIR:
        pair = k.call("d32_from_long", type, as_signed(k, x))
        k.doubt_if(k.call("d32_isnan", Type.BOOL, pair))
        return pair
    if x.type is Type.PAIR:
        limit = k.let(as_value(2.0 ** (8 * dtype.itemsize - 1)))
        k.doubt_if(~k.move("d32w_below", Type.BOOL, high_word(k, x), limit))
        whole = k.call("d32_to_long", Type.LONG, x)
        if dtype == ULONG:
            k.doubt_if(whole.field("high", Type.INT) < 0)
        return cast(k, whole, dtype)
    return cast(k, cast(k, x, PAIR), dtype)


@dataclass(frozen=True)
class Cast(Pointwise):
    """A cast, or a copy if the operand already has the type."""

    source: DType
    dtype: DType

    @property
    def cost(self) -> int:
        types = {self.source, self.dtype} - {BOOL}
        return 2 * ARITHMETIC if len({x.kind in "iu" for x in types}) == 2 else MOVE

    @property
    def can_fault(self) -> bool:
        return self.cost > MOVE

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        return operands[0].astype(self.dtype) if out is None else filled(out, operands[0])

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        return cast(k, operands[0], self.dtype)


@dataclass(frozen=True)
class Where(Pointwise):
    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        return filled(out, np.where(operands[0], operands[1], operands[2]))

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        return k.select(*operands)


@dataclass(frozen=True)
class Address(Pointwise):
    """Gives each element's address in the view, in int32. The operand is only a placeholder."""

    @property
    def address_operands(self) -> int:
        return 1

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        return operands[0].astype(INT)

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        return np.broadcast_to(step.views[0].addresses(), step.shape).astype(INT).ravel()

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        return k.let(operands[0])


@dataclass(frozen=True)
class Offset(Pointwise):
    """Adds index times stride to an address, for each of some axes. Each index is checked."""

    axes: Shape  # the axes' numbers in the user's array, for error messages
    lengths: Shape
    strides: Shape

    def with_lengths(self, new: Renumber) -> Self:
        return type(self)(self.axes, tuple(map(new, self.lengths)), tuple(map(new, self.strides)))

    @property
    def cost(self) -> int:
        return 2 * MOVE * len(self.axes)

    @property
    def can_fault(self) -> bool:
        return True

    def addresses(self, start: HostArray, *indices: HostArray) -> Places:
        addresses = start.astype(np.intp)
        for axis, length, stride, index in zip(
            self.axes, self.lengths, self.strides, indices, strict=True
        ):
            addresses = addresses + checked_index(index, axis, length) * stride
        return addresses

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        return filled(out, self.addresses(*operands).astype(INT))

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        address, *indices = operands
        for axis, length, stride, index in zip(
            self.axes, self.lengths, self.strides, indices, strict=True
        ):
            if index.type in TWO_WORDS:
                index = k.call("d32l_saturate", Type.INT, index)
            end = k.parameter(length)
            place = k.select(index < 0, index + end, index)
            is_inside = k.call("d32i_is_below", Type.BOOL, place, end)
            k.fault_if(~is_inside, BadIndex(axis, length, k.working_on))
            address = address + k.select(is_inside, place, 0) * k.parameter(stride)
        return address


@dataclass(frozen=True)
class Gather(Offset):
    """Indexes its first operand by the others. Its value is the address to be read."""

    @property
    def address_operands(self) -> int:
        return 1

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        indices = map(View.of, step.views[1:], operands[1:])
        addresses = self.addresses(step.views[0].addresses(), *indices)
        return operands[0][np.broadcast_to(addresses, step.shape).ravel()]


@dataclass(frozen=True)
class Roll(Gather):
    """np.roll, as a gather.

    Each index is computed as an address, which counts up from minus the shift, so it cannot be out
    of bounds. The axes are numbered in the step's own order.
    """

    @property
    def address_operands(self) -> int:
        return 1 + len(self.axes)

    @property
    def can_fault(self) -> bool:
        return False

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        result = np.empty(step.size, step.dtype)
        for target, source in blocks_of_roll(step):
            target.of(result)[...] = source.of(operands[0])
        return result

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        address, *indices = map(k.let, operands)
        for length, stride, index in zip(self.lengths, self.strides, indices, strict=True):
            place = k.select(index < 0, index + k.parameter(length), index)
            address = address + place * k.parameter(stride)
        return address


@functools.lru_cache(256)
def blocks_of_roll(step: Step) -> list[tuple[View, View]]:
    """For each block of the result: where it goes, and where it comes from.

    np.roll copies the same blocks, but spends microseconds on finding them.
    """
    op, ((shape, rest, offset), *indices) = step.op, step.views
    assert isinstance(op, Roll)
    strides, by_axis = [*rest], [[(slice(None), slice(None))] for _ in shape]
    for axis, stride, index in zip(op.axes, op.strides, indices, strict=True):
        strides[axis], shift = stride, -index.offset
        if shift:
            kept, wrapped = (slice(shift, None), slice(-shift)), (slice(shift), slice(-shift, None))
            by_axis[axis] = [kept, wrapped]
    whole = dense(shape), View(shape, tuple(strides), offset)
    keys = (zip(*block, strict=True) for block in itertools.product(*by_axis))
    return [typing.cast(tuple[View, View], tuple(map(sliced, whole, key))) for key in keys]


def checked_index(index: HostArray, axis: int, length: int) -> Places:
    """Returns the index with negative places wrapped around. Raises if one is out of bounds."""
    places = index.astype(np.intp)
    for extreme in (places.max(), places.min()) if places.size else ():
        if not -length <= extreme < length:
            raise IndexError(f"index {extreme} is out of bounds for axis {axis} with size {length}")
    return np.where(places < 0, places + length, places)


@dataclass(frozen=True)
class Several:
    """A pointwise operation with several results."""

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def cost(self) -> int:
        raise NotImplementedError

    def on_host(self, *operands: HostArray) -> Sequence[HostArray]:
        raise NotImplementedError

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> list[HostArray]:
        results = map(np.asarray, self.on_host(*map(View.of, step.views, operands)))
        return [x.ravel() if x.base is None else x.flatten() for x in results]  # never an operand

    def values(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> list[Value]:
        raise NotImplementedError


@dataclass(frozen=True)
class Part(Pointwise):
    """One result of a `Several`. The parts that are in one kernel share the work."""

    whole: Several
    place: int

    @property
    def name(self) -> str:
        return self.whole.name

    @property
    def cost(self) -> int:
        return self.whole.cost

    def on_host(self, *operands: HostArray, out: HostArray | None = None) -> HostArray:
        return filled(out, self.whole.on_host(*operands)[self.place])

    def value(self, k: KernelBuilder, errors: ErrorState, *operands: Value) -> Value:
        return self.whole.values(k, errors, *operands)[self.place]
