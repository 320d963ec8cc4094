"""Defers signal handlers, Ctrl-C's too, until the queue is in a state from which it can go on."""

import importlib
import signal
import threading
from collections.abc import Callable
from types import FrameType

Handler = Callable[[int, FrameType | None], object]

SIGNALS = sorted(map(int, signal.valid_signals()))
MAIN_THREAD = threading.main_thread().ident  # the only one that runs handlers
# The public module converts each result to an enum, which would make every wait 30 µs longer.
_signal = importlib.import_module("_signal")


last_seen: tuple[list[object], dict[int, Handler]] = [], {}


def python_handlers() -> dict[int, Handler]:
    """They seldom change, and to pick them out takes longer than to see that they have not."""
    global last_seen
    found = [*map(_signal.getsignal, SIGNALS)]
    if found != last_seen[0]:
        last_seen = found, {n: x for n, x in zip(SIGNALS, found, strict=True) if callable(x)}
    return last_seen[1]


class Deferred:
    """Defers signal handlers until the block ends.

    Entering it gives a function that runs the pending handlers, to be called wherever that is safe.
    """

    __slots__ = ("handlers", "is_deferring", "pending")

    def __enter__(self) -> Callable[[], None]:
        self.pending: dict[int, FrameType | None] = {}
        self.is_deferring = True
        self.handlers = python_handlers() if threading.get_ident() == MAIN_THREAD else {}
        try:
            for number in self.handlers:
                _signal.signal(number, self)
        except BaseException:  # from a handler that had yet to be replaced
            self.__exit__()
            raise
        return self.run_pending

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self.pending[number] = frame
        if not self.is_deferring:  # another handler raised before this one was put back
            self.run_pending()

    def run_pending(self) -> None:
        while self.pending:
            number, frame = self.pending.popitem()
            self.handlers[number](number, frame)

    def __exit__(self, *_: object) -> None:
        self.is_deferring = False
        for number, handler in self.handlers.items():
            if _signal.getsignal(number) is self:  # unless a handler has set another
                _signal.signal(number, handler)
        self.run_pending()
