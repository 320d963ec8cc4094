"""Which plan a program gets: one that is kept, a fused one, or one that needs no new kernel."""

import functools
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
    plan: Plan
    runs_to_fuse: int = 0  # or 0, if it is fused


class Plans:
    """A loop with random branches has new batches for ever, and each would compile a kernel.

    So once the same steps keep coming in other orders, each step gets a kernel to itself.
    """

    def __init__(self, target: Target) -> None:
        self.target = target
        self.kept = functools.lru_cache(MOST_PLANS)(self.first_plan)
        self.steps: set[Step] = set()  # of recent programs
        self.reorderings = 0  # new programs in a row that had no other step

    def find(self, program: Program) -> Plan:
        kept = self.kept(program)
        if kept.runs_to_fuse == 1:
            kept.plan = schedule(program, self.target)
        kept.runs_to_fuse = max(0, kept.runs_to_fuse - 1)
        return kept.plan

    def first_plan(self, program: Program) -> Kept:
        steps = {x.step for x in program.entries if isinstance(x, Instruction)}
        self.reorderings = self.reorderings + 1 if steps <= self.steps else 0
        if len(self.steps) > MOST_STEPS:
            self.steps.clear()
        self.steps |= steps
        if self.reorderings > MOST_REORDERINGS and all(x.size <= LARGEST_UNFUSED for x in steps):
            return Kept(schedule(program, replace(self.target, most_cost=0)), RUNS_TO_FUSE)
        return Kept(schedule(program, self.target))
