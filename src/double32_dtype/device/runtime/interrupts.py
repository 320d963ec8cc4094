"""Defers signal handlers, Ctrl-C's too, until the queue is in a state from which it can go on."""

import contextlib
import importlib
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType

Handler = Callable[[int, FrameType | None], object]

SIGNALS = sorted(map(int, signal.valid_signals()))
# The public module converts each result to an enum, which would make every wait 30 µs longer.
_signal = importlib.import_module("_signal")


@contextlib.contextmanager
def deferred() -> Iterator[Callable[[], None]]:
    """Defers signal handlers until the block ends.

    It yields a function that runs the pending handlers, to be called wherever that is safe.
    """
    if threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return
    found = zip(SIGNALS, map(_signal.getsignal, SIGNALS), strict=True)
    handlers: dict[int, Handler] = {number: x for number, x in found if callable(x)}
    pending: dict[int, FrameType | None] = {}
    is_deferring = True

    def defer(number: int, frame: FrameType | None) -> None:
        pending[number] = frame
        if not is_deferring:  # another handler raised before this one was put back
            run_pending()

    def run_pending() -> None:
        while pending:
            number, frame = pending.popitem()
            handlers[number](number, frame)

    try:
        for number in handlers:
            _signal.signal(number, defer)
        yield run_pending
    finally:
        is_deferring = False
        for number, handler in handlers.items():
            if _signal.getsignal(number) is defer:  # unless a handler has set another
                _signal.signal(number, handler)
        run_pending()
