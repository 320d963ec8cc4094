"""What is scheduled, and what can be known of each value before any is placed."""

import math
from typing import NamedTuple

from ..kernel.launch import DType, Slot
from ..ops.op import Instruction, Pointwise
from ..ops.pointwise import Address

LEAST_TABLE = 2**20  # elements


class Input(NamedTuple):
    dtype: DType
    size: int
    is_given: bool


class Program(NamedTuple):
    """It holds no values, so equal programs have one plan."""

    entries: tuple[Input | Instruction, ...]
    kept: frozenset[int]  # the results that some array still holds


def is_large_table(size: int, source_size: int) -> bool:
    """Such as one of all pairs. It is better worked out several times than given memory."""
    return size > LEAST_TABLE and size >= 16 * source_size > 16


class Facts:
    """Each list has an item for each entry of a program."""

    def __init__(self, program: Program) -> None:
        self.must_store = set(program.kept)
        overwritten: dict[int, int] = {}
        for place, entry in enumerate(program.entries):
            if isinstance(entry, Input):
                self.must_store.add(place)
                continue
            op = entry.step.op
            self.must_store.update(entry.operands[: op.windows])
            if op.overwrites is not None:
                overwritten[entry.operands[op.overwrites]] = place
            if op.overwrites is not None or not isinstance(op, Pointwise):
                self.must_store.add(place)
        self.must_store.update(overwritten)

        self.homes: list[Slot] = []
        """The array that a value lies in, if it is stored."""
        self.weights: list[int] = []
        """The cost of working one element out, if nothing more is stored than must be."""
        self.sources: list[int] = []
        """The size of the largest stored array that it is made from."""
        self.deadlines: list[float] = []
        """The first entry that overwrites one of those arrays."""

        for place, entry in enumerate(program.entries):
            weight, source, deadline = 0, 0, math.inf
            if isinstance(entry, Input):
                is_given = entry.is_given and place not in overwritten
                home = Slot(place, entry.dtype, entry.size, is_given)
            else:
                step, operands, _ = entry
                home = Slot(place, step.dtype, step.size)
                if step.op.overwrites is not None:
                    home = self.homes[operands[step.op.overwrites]]
                weight, source = step.op.cost, step.size if isinstance(step.op, Address) else 0
                for operand in set(operands):
                    # Its own operands have been overwritten by now, so it cannot be fused here.
                    if self.deadlines[operand] < place:
                        self.must_store.add(operand)
                    if operand in self.must_store:
                        source = max(source, self.homes[operand].size)
                        deadline = min(deadline, overwritten.get(operand, math.inf))
                    else:
                        weight += self.weights[operand]
                        source = max(source, self.sources[operand])
                        deadline = min(deadline, self.deadlines[operand])
            self.homes.append(home)
            self.weights.append(min(weight, 2**20))
            self.sources.append(source)
            self.deadlines.append(deadline)
