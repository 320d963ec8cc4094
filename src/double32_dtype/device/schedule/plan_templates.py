"""Plans that are made once and then fitted to other lengths.

A program's outline is the program with each length replaced by its number in a list.
"""

import functools
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..kernel.launch import Target
from .hazards import Apart, Overlaps
from .plan import Plan, schedule
from .program import Program
from .trace import Numbering, Trace

MOST_OUTLINES = 64
MOST_TEMPLATES = 4  # for one outline, each for lengths that meet other conditions


class PlanTemplate(NamedTuple):
    trace: Trace
    plan: Plan  # whose numbers are the trace's
    answers: dict[Apart, bool]  # NumPy decides these, which a trace cannot follow

    def fitted(
        self, program: Program, lengths: Sequence[int], starts: Sequence[int]
    ) -> Plan | None:
        if not (value_of := self.trace.replay(lengths)):
            return None
        if any(x.with_lengths(value_of).holds(starts) != was for x, was in self.answers.items()):
            return None
        return Plan(
            [task.fitted(program, value_of) for task in self.plan.tasks],
            [home.with_lengths(value_of) for home in self.plan.homes],
            [condition.with_lengths(value_of) for condition in self.plan.conditions],
        )


@dataclass
class Family:
    """What is known of the programs that differ only in their lengths."""

    templates: deque[PlanTemplate] = field(default_factory=lambda: deque(maxlen=MOST_TEMPLATES))
    misses: int = 0  # how many in a row have fitted no template


class PlanTemplates:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.family = functools.lru_cache(MOST_OUTLINES)(lambda _outline: Family())

    def plan(self, program: Program, starts: Sequence[int]) -> Plan:
        numbering = Numbering()
        outline = program.with_lengths(numbering.__getitem__)
        family, lengths = self.family(outline), [*numbering]
        for template in family.templates:
            if plan := template.fitted(program, lengths, starts):
                family.misses = 0
                return plan
        plan = schedule(program, self.target, Overlaps(starts))
        # Tracing takes several times as long as planning, so it is done ever more rarely in a loop
        # that it does not help.
        family.misses += 1
        if family.misses > 1 and family.misses.bit_count() == 1:
            trace = Trace(lengths)
            overlaps = Overlaps(starts, trace.peek)
            traced = schedule(
                outline.with_lengths(trace.lengths.__getitem__), self.target, overlaps
            )
            template = PlanTemplate(trace, traced, overlaps.answers)
            # The scheduler can make a plain 2 out of two ones. As a key, that does not match a
            # traced 2, and the plans may then differ.
            if (fitted := template.fitted(program, lengths, starts)) and are_same(fitted, plan):
                family.templates.appendleft(template)
        return plan


def are_same(a: Plan, b: Plan) -> bool:
    have_same_tasks = [*map(vars, a.tasks)] == [*map(vars, b.tasks)]
    return have_same_tasks and (a.homes, a.conditions) == (b.homes, b.conditions)
