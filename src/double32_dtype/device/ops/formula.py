"""Fusion: the pointwise steps that a kernel works out for itself, and where it reads the rest."""

import functools
import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..kernel.language import Value, as_value
from ..kernel.launch import DType, KernelBuilder, Slot, Target
from .faults import ErrorState
from .op import ELEMENTARY, Host, Op, Pass, Pointwise, Step
from .pointwise import Gather, Part, Several
from .random import Random
from .view import HostArray, Places, Shape, View, dense, merged


class Read(NamedTuple):
    slot: Slot
    view: View
    is_address: bool = False  # the address is wanted, and not what lies there
    # The number of the task's offset that is added to the view; offset 0 is always zero.
    start: int = 0


AddressOf = Callable[[Read], Value]


class FormulaTerm(NamedTuple):
    op: Pointwise
    operands: tuple[Read, ...]
    errors: ErrorState


@dataclass
class Formula:
    """The pointwise terms and the loads that give a kernel's results. All views have one shape."""

    shape: Shape
    results: Sequence[Read]
    terms: dict[Read, FormulaTerm]  # each after its operands. Any other read is a load.
    # The address and the value of each term that is also stored, whenever it is worked out.
    stores: Sequence[tuple[Read, Read]] = ()

    @classmethod
    def of(cls, slot: Slot, shape: Shape) -> "Formula":
        return cls(shape, [Read(slot, dense(shape))], {})

    @functools.cached_property
    def loads(self) -> list[Read]:
        reads = [*(x for term in self.terms.values() for x in term.operands), *self.results]
        reads += [target for target, _ in self.stores]
        return [read for read in dict.fromkeys(reads) if read not in self.terms]

    @functools.cached_property
    def cost(self) -> int:
        return len(self.loads) + sum(term.op.cost for term in self.terms.values())

    def in_parts(self, axis: int, count: int) -> "Formula":
        """Returns a formula that computes `count` equal parts of an axis, alternating their steps.

        A term that does not vary along that axis is computed only once. Requires: it has no
        `stores`.
        """
        shape = (*self.shape[:axis], self.shape[axis] // count, *self.shape[axis + 1 :])

        def part(read: Read, i: int) -> Read:
            _, strides, offset = read.view
            return read._replace(
                view=View(shape, strides, offset + i * shape[axis] * strides[axis])
            )

        terms: dict[Read, FormulaTerm] = {}
        for (read, term), i in itertools.product(self.terms.items(), range(count)):
            operands = tuple(part(x, i) for x in term.operands)
            terms.setdefault(part(read, i), term._replace(operands=operands))
        return Formula(shape, [part(x, i) for i in range(count) for x in self.results], terms)

    def in_tiles(self, axis: int, height: int) -> "Formula":
        """Returns a formula whose new last axis runs over `height` adjacent places of that axis.

        Requires: it has no `stores`.
        """
        shape = (*self.shape[:axis], self.shape[axis] // height, *self.shape[axis + 1 :], height)

        def tiled(read: Read) -> Read:
            _, old, offset = read.view
            strides = (*old[:axis], old[axis] * height, *old[axis + 1 :], old[axis])
            return read._replace(view=View(shape, strides, offset))

        terms = {
            tiled(read): term._replace(operands=tuple(map(tiled, term.operands)))
            for read, term in self.terms.items()
        }
        return Formula(shape, [*map(tiled, self.results)], terms)

    def batches(self) -> Iterator[list[Read]]:
        """Yields the terms in order, in batches.

        Independent calls of one costly function share one.
        """
        depths: dict[Read, int] = {}
        batches: dict[tuple[int, bool], dict[Hashable, list[Read]]] = {}
        for read, (op, operands, errors) in self.terms.items():
            is_long = op.cost >= ELEMENTARY and not isinstance(op, Part)
            depths[read] = is_long + max((depths.get(x, 0) for x in operands), default=0)
            kind = (op, errors, *(x.slot.dtype for x in operands)) if is_long else read
            batches.setdefault((depths[read], not is_long), {}).setdefault(kind, []).append(read)
        for place in sorted(batches):
            yield from batches[place].values()

    def values(
        self, k: KernelBuilder, address: AddressOf, loaded: dict[Read, Value] | None = None
    ) -> list[Value]:
        """Emits the code for the results.

        `loaded` has the values of any loads made ahead of time.
        """
        known = dict(loaded or {})
        for read in self.loads:
            if read not in known:
                known[read] = address(read) if read.is_address else k.load(read.slot, address(read))
        wholes: dict[tuple[Several, tuple[Read, ...]], list[Value]] = {}
        for batch in self.batches():
            is_long = len(batch) * self.terms[batch[0]].op.cost > 2 * ELEMENTARY
            k.working_on = tuple(read.slot.number for read in batch)
            if len(batch) > 1 and is_long and k.target.shares_long_calls:
                known.update(zip(batch, self.in_one_loop(k, batch, known), strict=True))
                continue
            for read in batch:
                op, reads, errors = self.terms[read]
                operands = [known[x] for x in reads]
                k.working_on = () if isinstance(op, Part) else (read.slot.number,)
                if isinstance(op, Part):
                    if (op.whole, reads) not in wholes:
                        wholes[op.whole, reads] = op.whole.values(k, errors, *operands)
                    known[read] = wholes[op.whole, reads][op.place]
                elif isinstance(op, Gather):
                    known[read] = k.load(reads[0].slot, op.value(k, errors, *operands))
                elif isinstance(op, Random):
                    known[read] = op.value_from(k, reads[0].slot, *operands)
                else:
                    known[read] = op.value(k, errors, *operands)
        k.working_on = ()
        for target, read in self.stores:
            k.store(target.slot, known[target], known[read])
        return [known[read] for read in self.results]

    def in_one_loop(
        self, k: KernelBuilder, batch: list[Read], known: dict[Read, Value]
    ) -> list[Value]:
        """Emits a batch of calls as a loop around one call.

        Shader compilers inline every call, and their time grows much faster than the kernel's
        length. The loop runs a fifth slower, so a batch of only two calls gets no loop unless they
        are powers.
        """
        op, _, errors = self.terms[batch[0]]
        results = [k.variable(k.constant(0, read.slot.dtype)) for read in batch]
        with k.range(0, k.parameter(len(batch))) as turn:  # a constant would be unrolled
            operands = []
            for first, *others in zip(*(self.terms[x].operands for x in batch), strict=True):
                chosen = known[first]
                for i, other in enumerate(others, 1):
                    chosen = k.select(turn.equals(i), known[other], chosen)
                operands.append(chosen)
            value = op.value(k, errors, *operands)
            for i, result in enumerate(results):
                k.assign(result, k.select(turn.equals(i), value, result))
        return results

    def on_host(self, host: Host, address: Callable[[Read], Places]) -> list[HostArray]:
        known: dict[Read, HostArray] = {x: address(x) for x in self.loads if x.is_address}
        loads = [read for read in self.loads if not read.is_address]
        known.update(zip(loads, host.take_all([(x.slot, address(x)) for x in loads]), strict=True))
        wholes: dict[tuple[Several, tuple[Read, ...]], Sequence[HostArray]] = {}
        for read, (op, reads, errors) in self.terms.items():
            operands = [known[x] for x in reads]
            with host.as_recorded(op.name, errors):
                if isinstance(op, Part):
                    if (op.whole, reads) not in wholes:
                        wholes[op.whole, reads] = op.whole.on_host(*operands)
                    known[read] = wholes[op.whole, reads][op.place]
                elif isinstance(op, Gather):
                    known[read] = host.take(reads[0].slot, op.addresses(*operands))
                else:
                    known[read] = op.on_host(*operands)
        for target, read in self.stores:
            addresses, values = np.broadcast_arrays(address(target), known[read])
            addresses, firsts = np.unique(addresses, return_index=True)
            host.put(target.slot, addresses, values.flat[firsts])
        return [known[read] for read in self.results]


class Axes:
    """Some axes of a formula, flattened into one in C order."""

    def __init__(self, formula: Formula, axes: Sequence[int]) -> None:
        every = list(dict.fromkeys(read.view.strides for read in formula.loads))
        shape = tuple(formula.shape[axis] for axis in axes)
        self.size = math.prod(shape)
        self.shape, strides = merged(shape, [tuple(x[axis] for axis in axes) for x in every])
        self.strides = dict(zip(every, strides, strict=True))

    def offsets(self, k: KernelBuilder) -> Callable[[Value], dict[Shape, Value | None]]:
        """Returns a function that gives a place's offset, for each distinct set of strides.

        Only strides of 0 and 1 appear in the kernel's text. The others are parameters, which are
        made once, however many places the kernel asks for.
        """
        lengths = [k.parameter(length) for length in self.shape[:0:-1]]
        factors = {
            strides: [None if stride in (0, 1) else k.parameter(stride) for stride in strides]
            for strides in dict.fromkeys(self.strides.values())
        }

        def at(place: Value) -> dict[Shape, Value | None]:
            index = []
            for length in lengths:
                rest = k.let(place // length)
                index.append(k.let(place - rest * length))
                place = rest
            index = [place, *reversed(index)]
            found: dict[Shape, Value | None] = {}
            for strides, parameters in factors.items():
                steps = [
                    i * factor if factor else i
                    for i, stride, factor in zip(index, strides, parameters, strict=False)
                    if stride
                ]
                found[strides] = k.let(sum(steps[1:], steps[0])) if steps else None
            return {key: found[strides] for key, strides in self.strides.items()}

        return at

    def offsets_on_host(self, places: Places) -> dict[Shape, Places]:
        index = np.unravel_index(places.ravel(), self.shape or (1,))
        zero = np.zeros((), np.intp)
        return {
            key: sum(
                (i.reshape(places.shape) * n for i, n in zip(index, strides, strict=False) if n),
                zero,
            )
            for key, strides in self.strides.items()
        }


class Rows:
    """A formula as `count` rows of `length` terms. By default each element is a row."""

    def __init__(
        self, formula: Formula, outer: Sequence[int] | None = None, inner: Sequence[int] = ()
    ) -> None:
        self.formula = formula
        self.outer = Axes(formula, range(len(formula.shape)) if outer is None else outer)
        self.inner = Axes(formula, inner)
        self.count, self.length, self.cost = self.outer.size, self.inner.size, formula.cost
        # Most operands are whole arrays, with no offset. A variant without offsets is another
        # kernel to compile, so only the simplest kernels get one.
        is_simple = not inner and len(self.outer.shape) <= 1
        self.has_offsets = not is_simple or any(x.start or x.view.offset for x in formula.loads)

    @classmethod
    def of(cls, slot: Slot, length: int) -> "Rows":
        return cls(Formula.of(slot, (slot.size // length, length)), [0], [1])

    def addresses(self, k: KernelBuilder, number: Value) -> Callable[[Value], AddressOf]:
        """Returns a function that gives the address of each load, at a place in that row."""
        starts, steps_at = self.outer.offsets(k)(number), self.inner.offsets(k)

        @functools.cache
        def offset(read: Read) -> Value:
            return k.offset(read.view.offset, read.start) if self.has_offsets else as_value(0)

        def at(place: Value) -> AddressOf:
            steps = steps_at(place)

            def address(read: Read) -> Value:
                parts = (starts[read.view.strides], steps[read.view.strides])
                return sum((x for x in parts if x is not None), offset(read))

            return address

        return at

    def row(self, k: KernelBuilder, number: Value) -> Callable[[Value], list[Value]]:
        """Returns a function that computes the results at a place in that row."""
        addresses = self.addresses(k, number)
        return lambda place: self.formula.values(k, addresses(place))

    def element(self, k: KernelBuilder, number: Value) -> list[Value]:
        return self.row(k, number)(as_value(0))

    def on_host(self, host: Host, rows: Places, places: Places | None = None) -> list[HostArray]:
        """Computes the results on the host, at `rows` and `places`, which broadcast together.

        Past the end of a row, its last term repeats.
        """
        places = np.minimum(np.zeros((), np.intp) if places is None else places, self.length - 1)
        starts, steps = self.outer.offsets_on_host(rows), self.inner.offsets_on_host(places)

        def address(read: Read) -> Places:
            _, strides, offset = read.view
            return starts[strides] + steps[strides] + (offset + host.offsets[read.start])

        results = self.formula.on_host(host, address)
        shape = np.broadcast_shapes(rows.shape, places.shape)
        return [np.ascontiguousarray(np.broadcast_to(x, shape)) for x in results]


@dataclass
class Job:
    """An operation that is to be stored. Its formula has a result for each operand."""

    errors: ErrorState
    formula: Formula
    output: Slot
    target: Target
    scratches: int = 0

    def scratch(self, dtype: DType, size: int) -> Slot:
        self.scratches += 1
        return Slot(-self.scratches, dtype, size)


@dataclass(frozen=True)
class Stored(Op):
    """An operation with kernels of its own, into which its operands may be fused."""

    def passes(self, job: Job) -> list[Pass]:
        raise NotImplementedError


@dataclass(frozen=True)
class SeveralStored:
    """An operation whose kernels store several results of one size. No operand is fused."""

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def address_operands(self) -> int:
        raise NotImplementedError

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> list[HostArray]:
        raise NotImplementedError

    def passes(self, job: Job, outputs: dict[int, Slot]) -> list[Pass]:
        """Builds the passes. `outputs` maps the number of each wanted result to its slot."""
        raise NotImplementedError


@dataclass(frozen=True)
class StoredPart(Stored):
    """One result of a `SeveralStored`.

    Parts that are recorded one after another share a task. Its formula then ends with the addresses
    of the earlier parts, the latest first.
    """

    whole: SeveralStored
    place: int

    @property
    def name(self) -> str:
        return self.whole.name

    @property
    def address_operands(self) -> int:
        return self.whole.address_operands

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> HostArray:
        return self.whole.run_on_host(step, operands)[self.place]

    def passes(self, job: Job) -> list[Pass]:
        slots = [job.output, *(read.slot for read in job.formula.results[self.address_operands :])]
        return self.whole.passes(job, {self.place - i: slot for i, slot in enumerate(slots)})
