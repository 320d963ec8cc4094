"""The parameters of a plan's launches, as fragments that each launch picks out and joins.

A batch has one list of fragments: its scalars, and then the stretches of constants and the offsets
that lie between the scalars.
"""

import struct
from collections.abc import Iterable, Mapping, Sequence

from ..kernel.launch import Launch, Slot
from ..schedule import Task

WORD = struct.Struct("i")

Offset = tuple[int, int]  # the number of one of a batch's offsets, and a constant to add to it


class Fragments:
    """Where each fragment lies in the list, which is the same for all batches of a plan."""

    def __init__(self, scalars: Iterable[int]) -> None:
        self.scalars = {number: place for place, number in enumerate(scalars)}
        self.template = [b""] * len(self.scalars)  # with only the constants filled in
        self.constants: dict[bytes, int] = {}
        self.offsets: dict[Offset, int] = {}

    def cut_up(self, launch: Launch, task: Task, slots: Mapping[int, Slot]) -> tuple[int, ...]:
        """Cuts a launch's parameters after the header into fragments, and returns their places."""
        offsets = task.general.offsets
        parameters = bytes(launch.parameters_at([constant for _, constant in offsets]))
        # A launch may read a scalar as a wider type, so the length is that of the task's own slot.
        own = [(start, slots[slot.number]) for slot, start in launch.scalars]
        gaps = [(start, slot.dtype.itemsize, self.scalars[slot.number]) for start, slot in own]
        for i, word in launch.offsets:
            if number := offsets[i][0]:
                (constant,) = WORD.unpack_from(parameters, word * WORD.size)
                gaps.append((word * WORD.size, WORD.size, self.add_offset((number, constant))))
        places, done = [], 0
        for start, length, place in sorted(gaps):
            places += [self.add_constant(parameters[done:start]), place]
            done = start + length
        return *places, self.add_constant(parameters[done:])

    def add_constant(self, constant: bytes) -> int:
        if constant not in self.constants:
            self.constants[constant] = len(self.template)
            self.template.append(constant)
        return self.constants[constant]

    def add_offset(self, offset: Offset) -> int:
        if offset not in self.offsets:
            self.offsets[offset] = len(self.template)
            self.template.append(b"")
        return self.offsets[offset]

    def filled_in(self, scalars: list[bytes], starts: Sequence[int]) -> list[bytes]:
        fragments = self.template.copy()
        fragments[: len(scalars)] = scalars
        for (number, constant), place in self.offsets.items():
            fragments[place] = WORD.pack(starts[number] + constant)
        return fragments
