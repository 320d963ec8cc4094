"""What a launch is told, and what it reports.

The status buffer holds int32 words: the rank of the launch that is in doubt, or zero; the faults
that each launch has met; and a bit for each thread of the launch in doubt. Ranks fall from one
launch to the next, so a launch that finds a higher one there comes after a doubt, and does nothing.
"""

import struct
from typing import Protocol

MOST_THREADS = 2**24  # in one dispatch. At 2^22, the gaps between them cost an H100 a tenth.
RANK_LIMIT = 2**16  # every rank is below it
# The rank of a launch that a retry follows. It marks its threads in doubt, and stops nothing.
FIRST_TRY = 0
FAULTS_START, FAULT_WORDS = 1, 1023
BITMAP_START = FAULTS_START + FAULT_WORDS
STATUS_WORDS = BITMAP_START + MOST_THREADS // 32
FAULTS_PER_WORD = 31

# The first parameters of every launch.
RANK, FIRST_THREAD, THREAD_COUNT, FIRST_FAULT_WORD = range(4)
HEADER = struct.Struct("4i")


class Fault(Protocol):
    """Something that NumPy would have raised, or warned of."""

    def report(self) -> None: ...
