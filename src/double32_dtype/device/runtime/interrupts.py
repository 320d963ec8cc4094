"""Ctrl-C, put off until the queue is in a state from which it can go on."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType


@contextlib.contextmanager
def deferred() -> Iterator[Callable[[], None]]:
    """Yields what to call wherever an interrupt is safe. The end is such a place."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return
    frames: list[FrameType | None] = []

    def allow() -> None:
        if frames:
            handler(signal.SIGINT, frames.pop())

    signal.signal(signal.SIGINT, lambda _, frame: frames.append(frame))
    try:
        yield allow
    finally:
        signal.signal(signal.SIGINT, handler)
        allow()
