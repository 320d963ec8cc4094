"""The FFT of a smooth length, as the Stockham stages of docs/complex.md.

The host runs one stage at a time. A device's thread takes its points through several stages in
registers, which changes no bit and saves trips through memory.
"""

import collections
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

# For each result that the host has worked out: its thread, its place in the target, and its parts.
HostResults = tuple[Places, Places, Sequence[HostArray]]


class Stage(NamedTuple):
    """One stage of a transform.

    Its table has `period` twiddles for each point but the first: all the real parts, and then all
    the imaginary ones.

    A real signal of an odd length takes halved stages. Each of its partial spectra is symmetric, so
    they keep only the first half of each, and a result in the other half is stored as the conjugate
    at its mirror image.
    """

    kind: int
    period: int
    is_halved: bool = False

    @property
    def is_real(self) -> bool:
        return self.kind < 0

    @property
    def has_real_source(self) -> bool:
        """Whether the stage takes zeros in place of its operand's imaginary parts."""
        return self.is_halved and self.period == 1

    @property
    def phases(self) -> int:
        """The whole length of each partial spectrum in the source, of which `period` are kept."""
        return 2 * self.period - 1 if self.is_halved else self.period

    @property
    def next_period(self) -> int:
        return self.kind * self.period - (self.kind // 2 if self.is_halved else 0)

    def length_after(self, length: int) -> int:
        if self.is_real:
            return length + 1 if self.kind == UNTANGLE else length - 1
        return length // (self.kind * self.period) * self.next_period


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
        results = spare = [outputs.get(i) or job.scratch(PAIR, size) for i in range(2)]
        if self.interleaves:
            results = [outputs[0]] * 2
        if self.interleaves or self.stages[0].is_halved:  # the results have no room for a pass
            spare = [job.scratch(PAIR, size) for _ in PARTS]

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
        """How many terms a thread takes through its butterflies."""
        return math.prod(max(1, stage.kind) for stage in self.stages)

    @functools.cached_property
    def threads(self) -> Shape:
        return self.target[0].view.shape

    def source_places(self, k: KernelBuilder, place: Value) -> list[Value]:
        raise NotImplementedError

    def work_out(self, k: KernelBuilder, place: Value, points: list[Value]) -> dict[Value, Value]:
        """Returns the results, by their places in the target."""
        raise NotImplementedError

    def work_out_on_host(self, host: Host, threads: Places) -> HostResults:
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

        zeros = [k.constant(0, PAIR)] if self.stages[0].has_real_source else []
        source = self.source[: 2 - len(zeros)]
        loaded = [
            [k.load(x.slot, at) for x, at in zip(source, both, strict=True)] + zeros
            for both in addresses(source, self.source_places(k, place))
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
            threads, places, parts = self.work_out_on_host(host, threads)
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


def conjugate(k: KernelBuilder, z: Value) -> Value:
    real, imag = (z.field(name, Type.PAIR) for name in PARTS)
    return k.call("d32c_of", Type.COMPLEX, real, k.call("d32_neg", Type.PAIR, imag))


class Phase(NamedTuple):
    """A phase that a thread works on: `sign` times its first phase, plus `multiple` times the
    number of phases that its pass starts with."""

    multiple: int
    sign: int


class ButterflyPass(TransformPass):
    """A pass of several butterfly stages.

    Each thread treats its points as a short signal. It applies the stages of the whole transform,
    with only the twiddles that its phase selects.
    """

    @functools.cached_property
    def threads(self) -> Shape:
        outer, length, inner = self.source[0].view.shape
        return outer, length // self.points, inner

    def source_places(self, k: KernelBuilder, place: Value) -> list[Value]:
        distance = k.parameter(self.threads[1])
        return [place + distance * m for m in range(self.points)]

    def work_out(self, k: KernelBuilder, place: Value, points: list[Value]) -> dict[Value, Value]:
        first, last = self.stages[0], self.stages[-1]
        period, phases = k.parameter(first.period), k.parameter(first.phases)
        group = k.let(place // period)
        first_phase = k.let(place - group * period)

        def number(phase: Phase) -> Value:
            return phases * phase.multiple + first_phase * phase.sign

        terms, done = {Phase(0, 0 if first.has_real_source else 1): points}, 1
        for stage, table in zip(self.stages, self.tables, strict=True):
            radix, row = stage.kind, k.parameter(stage.period)
            half, joined = k.let(row * (radix - 1)), collections.defaultdict(list)
            for phase, x in terms.items():
                at, count = k.let(number(phase)), len(x) // radix
                twiddles = [self.twiddle(k, table, at + row * m, half) for m in range(radix - 1)]
                for i in range(count):
                    others = zip(x[i + count :: count], twiddles, strict=True)
                    turned = [k.call("d32c_mul", Type.COMPLEX, *factors) for factors in others]
                    y = k.call(f"d32_butterfly{radix}", Type.SPECTRUM, x[i], *turned)
                    for m in range(radix):
                        z = y.field(f"y{m}", Type.COMPLEX)
                        if not stage.is_halved or 2 * m < radix:
                            joined[Phase(phase.multiple + m * done, phase.sign)].append(z)
                        elif any(phase):  # at phase 0, the conjugates only repeat the others
                            mirror = Phase((radix - m) * done - phase.multiple, -phase.sign)
                            joined[mirror].append(conjugate(k, z))
            terms, done = joined, done * radix
        corner = k.let(group * k.parameter(last.next_period))
        return {corner + number(phase): z for phase, (z,) in terms.items()}

    def work_out_on_host(self, host: Host, threads: Places) -> HostResults:
        """Treats the threads as the phases of one signal, so that the host's stages can run them.

        The first thread is repeated as phase 0, where a halved stage would mix up two results.
        """
        first, threads = self.stages[0], np.concatenate([threads[:1], threads])
        place = np.unravel_index(threads, self.threads)[1]
        groups, first_phases = np.divmod(place, first.period)
        period = len(threads)
        phases = first._replace(period=period).phases

        def origins(count: int) -> tuple[Places, Places]:
            """For each phase of this signal, its thread, and the phase that it stands for."""
            multiples, rest = np.divmod(np.arange(count), phases)
            is_mirrored = rest >= len(threads)
            thread = np.where(is_mirrored, phases - rest, rest)
            within = first_phases[thread]
            return thread, multiples * first.phases + np.where(
                is_mirrored, first.phases - within, within
            )

        parts = self.take(host, threads, place + self.threads[1] * np.arange(self.points)[:, None])
        if first.has_real_source:
            parts[1] = np.zeros_like(parts[0])
        for stage, slot in zip(self.stages, self.tables, strict=True):
            rows = np.arange(0, slot.size, stage.period)[:, None]
            table = host.take(slot, rows + origins(period)[1])
            scale = self.scale if stage == self.stages[-1] else None
            own = stage._replace(period=period)
            parts = stage_on_host(stage.kind, table, parts, own.length_after(parts[0].size), scale)
            period = own.next_period
        thread, phase = origins(period)
        threads, places = threads[thread], groups[thread] * self.stages[-1].next_period + phase
        # A thread at phase 0 makes some results twice, and each may be stored only once.
        wanted = np.flatnonzero(thread)
        wanted = wanted[np.unique([threads[wanted], places[wanted]], True, axis=1)[1]]
        return threads[wanted], places[wanted], [x[wanted] for x in parts]


class RealPass(TransformPass):
    """A pass that tangles or untangles.

    Each thread makes one term, from the source's term at that place and from its mirror image.
    """

    def source_places(self, k: KernelBuilder, place: Value) -> list[Value]:
        mirror = k.parameter(self.stages[0].period - 1) - place
        length = k.parameter(self.source[0].view.shape[1])
        return [k.select(x < length, x, 0) for x in (place, mirror)]

    def work_out(self, k: KernelBuilder, place: Value, points: list[Value]) -> dict[Value, Value]:
        kind, period, _ = self.stages[0]
        twiddle = self.twiddle(k, self.tables[0], place, k.parameter(period))
        function = "d32_tangle" if kind == TANGLE else "d32_untangle"
        return {place: k.call(function, Type.COMPLEX, *points, twiddle)}

    def work_out_on_host(self, host: Host, threads: Places) -> HostResults:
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
        return threads, place, [x[1 : count + 1] for x in results]
