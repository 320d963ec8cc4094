"""Passes that are built once and then fitted to other lengths.

Building and printing a kernel takes about a millisecond. A loop whose arrays grow or shrink would
spend that on every launch, only to arrive at a text that is already compiled.
"""

import functools
from collections import deque
from collections.abc import Callable

from ..kernel.language import Kernel
from ..kernel.launch import Launch, Target, check_size
from ..ops.faults import BadIndex
from ..ops.op import Host, Pass, Renumber
from ..ops.view import Places
from .form import Form, Outline
from .trace import Trace

MOST_OUTLINES = 256
MOST_TEMPLATES = 8  # for one outline, each for lengths that meet other conditions

Compile = Callable[[Kernel], object]
Launches = list[tuple[Pass, object]]  # each pass, with its compiled program
Template = tuple[Trace, Launches]  # whose numbers are the trace's


class Templates:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.of_outline = functools.lru_cache(MOST_OUTLINES)(self.first_sight)

    def first_sight(self, outline: Outline) -> deque[Template]:
        return deque(maxlen=MOST_TEMPLATES)

    def launches(self, form: Form, compile: Compile) -> Launches:
        launches, value_of = self.find(form, compile)
        plain: list[Pass] = []

        def redo(number: int, host: Host, threads: Places) -> None:
            """The host's code needs plain ints, so the first doubt builds the passes again."""
            plain[:] = plain or form.passes(self.target)
            work = plain[number]
            assert work.redo
            assert work.threads == value_of(launches[number][0].threads)
            work.redo(host, threads)

        return [
            (fitted(work, value_of, functools.partial(redo, number)), program)
            for number, (work, program) in enumerate(launches)
        ]

    def find(self, form: Form, compile: Compile) -> tuple[Launches, Renumber]:
        templates = self.of_outline(form.outline)
        for trace, launches in templates:
            if value_of := trace.replay(form.lengths):
                return launches, value_of
        trace = Trace(form.lengths)
        passes = form.outline.passes(trace.lengths, self.target)
        for work in passes:
            check_size(work.threads)
        launches = [(work, compile(work.launch.kernel)) for work in passes]
        templates.appendleft((trace, launches))
        value_of = trace.replay(form.lengths)
        assert value_of
        return launches, value_of


def fitted(work: Pass, value_of: Renumber, redo: Callable[[Host, Places], None]) -> Pass:
    kernel, buffers, parameters, scalars, offsets, faults = work.launch
    launch = Launch(
        kernel,
        [(x.with_lengths(value_of), piece) for x, piece in buffers],
        [*map(value_of, parameters)],
        scalars,
        offsets,
        [x.failure(value_of(x.length)) if isinstance(x, BadIndex) else x for x in faults],
    )
    threads, terms, cost = map(value_of, (work.threads, work.terms, work.cost))
    return Pass(launch, threads, terms, cost, redo if work.redo else None)
