"""A device that takes a GPU's routes through the front end, and compiles nothing."""

import functools

from double32_dtype import device
from double32_dtype.device.runtime.queue import HostQueue


class ReplayingQueue(HostQueue):
    """It has NumPy run each step that a GPU would be given, and warns of every fallback."""

    is_host = False

    def record(self, step, operands, into=None):
        if not step.size:
            return into or super().record(step, operands)
        return super().record(step, operands, into)


@functools.cache
def replaying_device():
    replaying = object.__new__(device.Device)
    replaying.backend, replaying.index, replaying.flush_to_zero = "replaying", 0, False
    replaying.queue = ReplayingQueue()
    replaying.queue.owner = replaying
    return replaying
