"""The cache of plans, which also decides when fusing is worth compiling new kernels."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..kernel.launch import Target
from ..ops.op import Instruction, Step
from .plan import Plan, schedule
from .plan_templates import PlanTemplates
from .program import Program

MOST_PLANS, MOST_STEPS = 64, 1024
MOST_REORDERINGS = 12  # how many reorderings of known steps in a row are fused at once
RUNS_TO_FUSE = 8  # after that, how often a reordering must run before it is fused
LARGEST_UNFUSED = 2**20  # elements


@dataclass
class Kept:
    """The cached plans of one program. Each is made when it is first needed."""

    runs_to_fuse: int  # until this many more runs, it uses the unfused plan
    unfused: Plan | None = None
    # Valid for any offsets that meet the conditions found for its first batch.
    fused: Plan | None = None
    good_starts: Sequence[int] = ()  # the last that did so
    for_any_offsets: Plan | None = None


class Plans:
    """Finds or makes the plan for each program.

    A loop with random branches never stops making new batches, and each would compile a kernel. So
    once the same steps keep coming in new orders, each step gets a kernel to itself.
    """

    def __init__(self, target: Target) -> None:
        self.target = target
        self.kept = functools.lru_cache(MOST_PLANS)(self.first_sight)
        self.templates = PlanTemplates(target)
        self.steps: set[Step] = set()  # the steps of recent programs
        self.reorderings = 0  # how many new programs in a row have had only those steps

    def find(self, program: Program, starts: Sequence[int]) -> Plan:
        kept = self.kept(program)
        if kept.runs_to_fuse:
            kept.runs_to_fuse -= 1
            kept.unfused = kept.unfused or schedule(program, replace(self.target, most_cost=0))
            return kept.unfused
        kept.fused = kept.fused or self.templates.plan(program, starts)
        if starts == kept.good_starts or all(x.holds(starts) for x in kept.fused.conditions):
            kept.good_starts = starts
            return kept.fused
        kept.for_any_offsets = kept.for_any_offsets or schedule(program, self.target)
        return kept.for_any_offsets

    def first_sight(self, program: Program) -> Kept:
        steps = {x.step for x in program.entries if isinstance(x, Instruction)}
        self.reorderings = self.reorderings + 1 if steps <= self.steps else 0
        if len(self.steps) > MOST_STEPS:
            self.steps.clear()
        self.steps |= steps
        if self.reorderings > MOST_REORDERINGS and all(x.size <= LARGEST_UNFUSED for x in steps):
            return Kept(RUNS_TO_FUSE - 1)
        return Kept(0)
