"""Which plan a program gets: one that is kept, a fused one, or one that needs no new kernel."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..kernel.launch import Target
from ..ops.op import Instruction, Step
from .plan import Plan, schedule
from .program import Program

MOST_PLANS, MOST_STEPS = 64, 1024
MOST_REORDERINGS = 12  # that are fused at first sight
RUNS_TO_FUSE = 8  # for any later one
LARGEST_UNFUSED = 2**20  # elements


@dataclass
class Kept:
    """What is known of one program. Each plan is made when it is first needed."""

    runs_to_fuse: int  # until then it has the unfused plan
    unfused: Plan | None = None
    fused: Plan | None = None  # for offsets that meet the conditions of its first batch
    for_any_offsets: Plan | None = None


class Plans:
    """A loop with random branches has new batches for ever, and each would compile a kernel.

    So once the same steps keep coming in other orders, each step gets a kernel to itself.
    """

    def __init__(self, target: Target) -> None:
        self.target = target
        self.kept = functools.lru_cache(MOST_PLANS)(self.first_sight)
        self.steps: set[Step] = set()  # of recent programs
        self.reorderings = 0  # new programs in a row that had no other step

    def find(self, program: Program, starts: Sequence[int]) -> Plan:
        kept = self.kept(program)
        if kept.runs_to_fuse:
            kept.runs_to_fuse -= 1
            kept.unfused = kept.unfused or schedule(program, replace(self.target, most_cost=0))
            return kept.unfused
        kept.fused = kept.fused or schedule(program, self.target, starts)
        if all(condition.holds(starts) for condition in kept.fused.conditions):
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
