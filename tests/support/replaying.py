"""A device that takes a GPU's routes through the front end, and compiles nothing."""

import functools

from double32_dtype import device
from double32_dtype.device.runtime.queue import Queue


@functools.cache
def replaying_device():
    """It has NumPy run each step that a GPU would be given, and warns of every fallback."""
    replaying = object.__new__(device.Device)
    replaying.backend, replaying.index, replaying.flush_to_zero = "replaying", 0, False
    replaying.queue = Queue()
    replaying.queue.owner, replaying.queue.small = replaying, 0
    return replaying
