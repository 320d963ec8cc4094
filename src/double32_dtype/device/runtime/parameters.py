"""The parameters of a plan's launches, as fragments that each launch picks out and joins.

A batch has one list of fragments: a header, which each launch replaces; its scalars; and the
stretches of constants and the offsets that lie between the scalars.
"""

import operator
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence

from ..kernel.launch import Launch, Slot
from ..schedule import Task

HEADER = 0  # its place in the list
WORD = struct.Struct("i")

Offset = tuple[int, int]  # the number of one of a batch's offsets, and a constant to add to it
Picker = Callable[[list[bytes]], Sequence[bytes]]


class Fragments:
    """Where each fragment lies in the list, which is the same for all batches of a plan."""

    def __init__(self, scalars: Iterable[int]) -> None:
        self.scalars = {number: place for place, number in enumerate(scalars, HEADER + 1)}
        self.template = [b""] * (1 + len(self.scalars))  # with only the constants filled in
        self.constants: dict[bytes, int] = {}
        self.offsets: dict[Offset, int] = {}

    def picker(self, launch: Launch, task: Task, slots: Mapping[int, Slot]) -> Picker:
        """Cuts up a launch's parameters, and returns a function that finds them in a list."""
        offsets = task.general.offsets
        parameters = bytes(launch.parameters_at([constant for _, constant in offsets]))
        # A launch may read a scalar as a wider type, so the length is that of the task's own slot.
        own = [(start, slots[slot.number]) for slot, start in launch.scalars]
        gaps = [(start, slot.dtype.itemsize, self.scalars[slot.number]) for start, slot in own]
        for i, word in launch.offsets:
            if number := offsets[i][0]:
                (constant,) = WORD.unpack_from(parameters, word * WORD.size)
                gaps.append((word * WORD.size, WORD.size, self.add_offset((number, constant))))
        places, done = [HEADER], 0
        for start, length, place in sorted(gaps):
            places += [self.add_constant(parameters[done:start]), place]
            done = start + length
        return operator.itemgetter(*places, self.add_constant(parameters[done:]))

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
        fragments[HEADER + 1 : HEADER + 1 + len(scalars)] = scalars
        for (number, constant), place in self.offsets.items():
            fragments[place] = WORD.pack(starts[number] + constant)
        return fragments
