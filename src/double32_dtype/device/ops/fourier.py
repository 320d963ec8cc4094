"""The FFT of a smooth length, as the Stockham stages of docs/complex.md.

The host runs one stage at a time. A device's thread takes its points through several stages in
registers, which changes no bit and saves trips through memory.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._core import double32, fft_stage
from ..kernel.language import Type, Value
from ..kernel.launch import PAIR, KernelBuilder, Slot, from_words
from .faults import FloatingPointFault
from .formula import Job, SeveralStored
from .op import ARITHMETIC, Host, Pass, Step
from .ufuncs import any_of
from .view import HostArray, Places, Shape, View, dense

# A stage's kind is its radix, or one of these two, which csrc/paths/path.h also defines. UNTANGLE
# turns the spectrum of a real signal's even and odd terms into the signal's own spectrum, and
# TANGLE does the reverse.
UNTANGLE, TANGLE = -1, -2
PARTS = "real", "imag"


class Stage(NamedTuple):
    """One stage of a transform.

    Its table has `period` twiddles for each point but the first: all the real parts, and then all
    the imaginary ones.
    """

    kind: int
    period: int

    @property
    def is_real(self) -> bool:
        return self.kind < 0

    def length_after(self, length: int) -> int:
        return {UNTANGLE: length + 1, TANGLE: length - 1}.get(self.kind, length)


class Signals(NamedTuple):
    """The real or imaginary part of some signals, which run along the middle one of three axes."""

    slot: Slot
    view: View
    start: int = 0  # the number of the task's offset that is added to the view


def in_passes(stages: Sequence[Stage], most_points: int) -> Iterator[slice]:
    """Groups the stages into passes.

    Only stages whose radices are powers of one prime share a pass, so that a few kernels serve
    every length.
    """
    first = 0
    for i, stage in enumerate(stages[1:], 1):
        points = math.prod(x.kind for x in stages[first : i + 1])
        has_same_prime = math.gcd(stage.kind, stages[first].kind) > 1
        if stage.is_real or stages[first].is_real or not has_same_prime or points > most_points:
            yield slice(first, i)
            first = i
    yield slice(first, len(stages))


@dataclass(frozen=True)
class Transform(SeveralStored):
    """A transform of a smooth length.

    The operands are the real parts, the imaginary parts, and a table for each stage. The results
    are the two parts or, with `interleaves`, one real signal whose even terms are the imaginary
    parts.
    """

    stages: tuple[Stage, ...]
    scale: double32
    interleaves: bool

    @property
    def name(self) -> str:
        return "fft"

    @property
    def address_operands(self) -> int:
        return 2 + len(self.stages)

    def shapes(self, source: Shape) -> list[Shape]:
        """The shape that each stage leaves."""
        outer, length, inner = source
        return [(outer, length := x.length_after(length), inner) for x in self.stages]

    def result_views(self, shape: Shape) -> list[View]:
        if not self.interleaves:
            return [dense(shape)] * 2
        outer, length, inner = shape
        strides = dense((outer, 2 * length, inner)).strides
        return [View(shape, (strides[0], 2 * inner, strides[2]), first) for first in (inner, 0)]

    def run_on_host(self, step: Step, operands: Sequence[HostArray]) -> list[HostArray]:
        real, imag = map(View.of, step.views[:2], operands)
        *shapes, last_shape = self.shapes(real.shape)
        for stage, table, shape in zip(self.stages, operands[2:], shapes, strict=False):
            parts = np.empty(shape, PAIR), np.empty(shape, PAIR)
            fft_stage(stage.kind, table, real, imag, *parts, None)
            real, imag = parts
        results = [np.empty(step.size, PAIR) for _ in range(1 if self.interleaves else 2)]
        out_real, out_imag = map(View.of, self.result_views(last_shape), results * 2)
        fft_stage(self.stages[-1].kind, operands[-1], real, imag, out_real, out_imag, self.scale)
        return results

    def passes(self, job: Job, outputs: dict[int, Slot]) -> list[Pass]:
        """Builds the passes.

        They write alternately to the results and to scratch, never to operands.
        """
        reads = job.formula.results
        source = [Signals(x.slot, x.view, x.start) for x in reads[:2]]
        tables, shapes = [x.slot for x in reads[2:]], self.shapes(reads[0].view.shape)
        size = max(map(math.prod, shapes))
        scratch = [job.scratch(PAIR, size) for _ in PARTS]
        spare = [outputs.get(i) or job.scratch(PAIR, size) for i in range(2)]
        results = spare
        if self.interleaves:
            results, spare = [outputs[0]] * 2, [job.scratch(PAIR, size) for _ in PARTS]

        passes, groups = [], list(in_passes(self.stages, job.target.most_fft_points))
        for later, group in zip(range(len(groups) - 1, -1, -1), groups, strict=True):
            shape = shapes[group][-1]
            slots = results if not later else scratch if later % 2 else spare
            views = [dense(shape)] * 2 if later else self.result_views(shape)
            target = list(map(Signals, slots, views))
            kind = RealPass if self.stages[group][0].is_real else ButterflyPass
            scale = None if later else self.scale
            passes.append(
                kind(job, self.stages[group], tables[group], source, target, scale).build()
            )
            source = target
        return passes


@dataclass
class TransformPass:
    """One launch.

    Each thread has one place in one signal, and adjacent threads have adjacent ones.
    """

    job: Job
    stages: Sequence[Stage]
    tables: Sequence[Slot]
    source: Sequence[Signals]
    target: Sequence[Signals]
    scale: double32 | None  # None except in the last pass

    @functools.cached_property
    def points(self) -> int:
        """How many terms a thread stores."""
        return math.prod(max(1, stage.kind) for stage in self.stages)

    @functools.cached_property
    def threads(self) -> Shape:
        outer, length, inner = self.target[0].view.shape
        return outer, length // self.points, inner

    def source_places(self, k: KernelBuilder, place: Value) -> list[Value]:
        raise NotImplementedError

    def work_out(self, k: KernelBuilder, place: Value, points: list[Value]) -> dict[Value, Value]:
        """Returns the results, by their places in the target."""
        raise NotImplementedError

    def work_out_on_host(self, host: Host, threads: Places) -> tuple[Places, Sequence[HostArray]]:
        """Returns the places in the target, with the threads on the last axis, and both parts."""
        raise NotImplementedError

    def build(self) -> Pass:
        k = KernelBuilder(self.job.target)
        places, inners = map(k.parameter, self.threads[1:])
        line = k.let(k.thread // inners)
        outer, inner = k.let(line // places), k.let(k.thread - line * inners)
        place = k.let(line - outer * places)

        def addresses(both: Sequence[Signals], places: Sequence[Value]) -> list[list[Value]]:
            """For each place, the address of each part."""
            across, along, within = map(k.parameter, both[0].view.strides)
            corner = k.let(outer * across + inner * within)
            firsts = [k.let(corner + k.offset(x.view.offset, x.start)) for x in both]
            return [[first + at * along for first in firsts] for at in places]

        loaded = [
            [k.load(x.slot, at) for x, at in zip(self.source, both, strict=True)]
            for both in addresses(self.source, self.source_places(k, place))
        ]
        has_nonfinite = k.let(any_of(k, "d32w_isnonfinite", [x for both in loaded for x in both]))
        results = self.work_out(k, place, [k.call("d32c_of", Type.COMPLEX, *x) for x in loaded])
        parts = [k.variable(z.field(name, Type.PAIR)) for z in results.values() for name in PARTS]
        self.watch_for_overflow(k, has_nonfinite, any_of(k, "d32w_isnonfinite", parts))
        self.finish(k, parts)
        stores = [x for both in addresses(self.target, list(results)) for x in both]
        with k.unless_in_doubt():
            for i, (address, part) in enumerate(zip(stores, parts, strict=True)):
                k.store(self.target[i % 2].slot, address, part)
        cost = 3 * ARITHMETIC * len(self.stages)
        launch = k.finish(can_run_twice=True)
        return Pass(launch, math.prod(self.threads), self.points, cost, self.redo)

    def watch_for_overflow(self, k: KernelBuilder, before: Value, after: Value) -> None:
        """Reports an overflow.

        `before` holds if an operand is not finite, and `after` if a result is.
        """
        if k.target.has_doubt or k.target.doubts_nonfinite:
            k.doubt_if(before | after)
        elif self.job.errors.heeds("over"):
            k.fault_if(after & ~before, FloatingPointFault("over", "fft", self.job.errors))

    def finish(self, k: KernelBuilder, parts: list[Value]) -> None:
        """Scales the results if this is the last pass.

        A parameter says whether it is, so the last pass needs no kernel of its own.
        """
        words = np.array([self.scale or 0], PAIR).view(np.int32).tolist()
        high, low = map(k.parameter, words)
        with k.when(high.differs(0)):
            scale = k.let(from_words(Type.PAIR, high, low))
            for part in parts:
                k.assign(part, k.call("d32_finish_term", Type.PAIR, part, scale))

    def twiddle(self, k: KernelBuilder, table: Slot, address: Value, half: Value) -> Value:
        """Loads a twiddle.

        `half` is the distance from the table's real parts to its imaginary ones.
        """
        parts = k.load(table, address), k.load(table, address + half)
        k.foreign -= set(parts)  # no twiddle has a word that a shader could doubt
        return k.call("d32c_of", Type.COMPLEX, *parts)

    def addresses_on_host(self, host: Host, x: Signals, threads: Places, places: Places) -> Places:
        (outer, _, inner), strides = np.unravel_index(threads, self.threads), x.view.strides
        first = x.view.offset + host.offsets[x.start]
        return first + outer * strides[0] + places * strides[1] + inner * strides[2]

    def take(self, host: Host, threads: Places, places: Places) -> list[HostArray]:
        wanted = [(x.slot, self.addresses_on_host(host, x, threads, places)) for x in self.source]
        return host.take_all(wanted)

    def redo(self, host: Host, threads: Places) -> None:
        with host.as_recorded("fft", self.job.errors):
            places, parts = self.work_out_on_host(host, threads)
        for x, part in zip(self.target, parts, strict=True):
            host.put(x.slot, self.addresses_on_host(host, x, threads, places), part)


def stage_on_host(
    kind: int, table: HostArray, parts: Sequence[HostArray], length: int, scale: double32 | None
) -> list[HostArray]:
    """Runs one stage on one signal, whose parts are flattened. `length` is that of the result."""
    real, imag = (np.ascontiguousarray(x).reshape(1, -1, 1) for x in parts)
    results = np.empty((2, 1, length, 1), PAIR)
    fft_stage(kind, np.ascontiguousarray(table), real, imag, results[0], results[1], scale)
    return list(results.reshape(2, length))


class ButterflyPass(TransformPass):
    """A pass of several butterfly stages.

    Each thread treats its points as a short signal. It applies the stages of the whole transform,
    with only the twiddles that its phase selects.
    """

    def source_places(self, k: KernelBuilder, place: Value) -> list[Value]:
        distance = k.parameter(self.threads[1])
        return [place + distance * m for m in range(self.points)]

    def work_out(self, k: KernelBuilder, place: Value, points: list[Value]) -> dict[Value, Value]:
        period = k.parameter(self.stages[0].period)
        phase, done = k.let(place - place // period * period), 1
        for (radix, _), table in zip(self.stages, self.tables, strict=True):
            joined: dict[int, Value] = {}
            half, count = k.let(period * ((radix - 1) * done)), len(points) // radix
            for own_phase in range(done):
                twiddles = [
                    self.twiddle(k, table, phase + period * (m * done + own_phase), half)
                    for m in range(radix - 1)
                ]
                for first in range(own_phase, count, done):
                    others = zip(points[first + count :: count], twiddles, strict=True)
                    turned = [k.call("d32c_mul", Type.COMPLEX, *factors) for factors in others]
                    y = k.call(f"d32_butterfly{radix}", Type.SPECTRUM, points[first], *turned)
                    start = (first - own_phase) * radix + own_phase
                    joined |= {
                        start + m * done: y.field(f"y{m}", Type.COMPLEX) for m in range(radix)
                    }
            points, done = [joined[i] for i in range(len(points))], done * radix
        corner = k.let((place - phase) * len(points) + phase)
        return {corner + period * m: point for m, point in enumerate(points)}

    def work_out_on_host(self, host: Host, threads: Places) -> tuple[Places, Sequence[HostArray]]:
        """Treats the threads as the phases of one signal, so that the host's stages can run
        them."""
        place, period = np.unravel_index(threads, self.threads)[1], self.stages[0].period
        phase, points = place % period, np.arange(self.points)[:, None]
        parts = self.take(host, threads, place + self.threads[1] * points)
        for stage, slot in zip(self.stages, self.tables, strict=True):
            table = host.take(slot, np.arange(0, slot.size, period)[:, None] + phase)
            scale = self.scale if stage == self.stages[-1] else None
            parts = stage_on_host(stage.kind, table, parts, parts[0].size, scale)
        return (place - phase) * self.points + phase + period * points, parts


class RealPass(TransformPass):
    """A pass that tangles or untangles.

    Each thread makes one term, from the source's term at that place and from its mirror image.
    """

    def source_places(self, k: KernelBuilder, place: Value) -> list[Value]:
        mirror = k.parameter(self.stages[0].period - 1) - place
        length = k.parameter(self.source[0].view.shape[1])
        return [k.select(x < length, x, 0) for x in (place, mirror)]

    def work_out(self, k: KernelBuilder, place: Value, points: list[Value]) -> dict[Value, Value]:
        kind, period = self.stages[0]
        twiddle = self.twiddle(k, self.tables[0], place, k.parameter(period))
        function = "d32_tangle" if kind == TANGLE else "d32_untangle"
        return {place: k.call(function, Type.COMPLEX, *points, twiddle)}

    def work_out_on_host(self, host: Host, threads: Places) -> tuple[Places, Sequence[HostArray]]:
        """Lays the threads' operands out as one signal, with each term opposite its mirror
        image."""
        stage, count = self.stages[0], len(threads)
        place, length = np.unravel_index(threads, self.threads)[1], self.source[0].view.shape[1]
        signals, table = np.zeros((2, 2, 2 * count + 2), PAIR)
        both = self.take(host, threads, np.stack([place, stage.period - 1 - place]) % length)
        for signal, (terms, mirrors) in zip(signals, both, strict=True):
            signal[1:-1] = np.concatenate([terms, mirrors[::-1]])
        table[:, 1 : count + 1] = host.take(self.tables[0], np.stack([place, place + stage.period]))
        source = signals[:, :-1] if stage.kind == UNTANGLE else signals
        length = stage.length_after(source.shape[1])
        results = stage_on_host(stage.kind, table, list(source), length, self.scale)
        return place, [x[1 : count + 1] for x in results]
