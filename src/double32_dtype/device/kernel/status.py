"""The header of a launch's parameters, and the status buffer in which it reports.

The status buffer holds int32 words: first the rank of the launch that is in doubt, or zero; then
the faults that each launch has met; and then a bit for each thread of the launch in doubt.

A rank is a number that identifies a launch, and each launch has a lower one than the last. So a
launch that finds a higher rank in the buffer knows that an earlier one is in doubt, and does
nothing.
"""

import struct
from typing import Protocol

# The most threads in one dispatch. At 2^22, the gaps between dispatches slow an H100 by a tenth.
MOST_THREADS = 2**24
RANK_LIMIT = 2**16  # every rank is below it
# The rank of a launch that is followed by a retry. It marks its threads in doubt, but does not stop
# later launches.
FIRST_TRY = 0
FAULTS_START, FAULT_WORDS = 1, 1023
BITMAP_START = FAULTS_START + FAULT_WORDS
STATUS_WORDS = BITMAP_START + MOST_THREADS // 32
FAULTS_PER_WORD = 31

# The first parameters of every launch, which csrc/recorder/batch.h also lists.
RANK, FIRST_THREAD, THREAD_COUNT, FIRST_FAULT_WORD = range(4)
HEADER = struct.Struct("4i")


class Fault(Protocol):
    """Something that NumPy would have raised, or warned of."""

    def report(self) -> None: ...
