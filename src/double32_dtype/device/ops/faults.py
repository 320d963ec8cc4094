"""NumPy's errors and warnings, kept until the host next hears from the device."""

import functools
import sys
import warnings
from collections.abc import Callable
from contextvars import Context, ContextVar, copy_context
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import NoReturn, ParamSpec, TypeVar

import numpy as np
from numpy._core import umath

from ..._patches import SKIPPED_FILE
from .._recorder import bind

PACKAGE = str(Path(__file__).parents[2])
WORDS = {
    "divide": "divide by zero",
    "over": "overflow",
    "under": "underflow",
    "invalid": "invalid value",
}
FLAGS = {"divide": 1, "over": 2, "under": 4, "invalid": 8}

# It has a new object after each change of np.errstate. np.geterr is too slow to call for every
# operation.
NUMPYS_STATE: ContextVar[object] = vars(umath)["_extobj_contextvar"]

P = ParamSpec("P")
Result = TypeVar("Result")


class FallbackWarning(RuntimeWarning):
    """A GPU left this work to the host."""


class NotTraceable(BaseException):
    """The call that is being traced does more than record steps: see lower/recipes.py."""


is_tracing = ContextVar("is_tracing", default=False)


def refuse_tracing() -> None:
    if is_tracing.get():
        raise NotTraceable


def warn(message: str, category: type[Warning]) -> None:
    """Warns at the user's line, however deep in this package or in NumPy the cause was found."""
    refuse_tracing()
    frame: FrameType | None = sys._getframe()
    level, libraries = 1, (PACKAGE, np.__path__[0], SKIPPED_FILE)
    while frame and frame.f_code.co_filename.startswith(libraries):
        level += frame.f_code.co_filename != SKIPPED_FILE
        frame = frame.f_back
    warnings.warn(message, category, stacklevel=level)


class WarningLog:
    """Reissues NumPy's floating-point warnings, which would otherwise point at a line of ours."""

    def write(self, message: str) -> None:
        warn(message.removeprefix("Warning: ").rstrip(), RuntimeWarning)


@dataclass(frozen=True, eq=False)
class ErrorState:
    """What np.errstate and np.setbufsize said when an operation was recorded.

    Equal states are one object, so that a tape of them is quick to hash and to compare.
    """

    divide: str
    over: str
    under: str
    invalid: str
    buffer_size: int = 8192
    handler: object = None  # of the modes "call" and "log"

    def heeds(self, kind: str) -> bool:
        return bool(getattr(self, kind) != "ignore")

    @functools.cached_property
    def modes(self) -> dict[str, str]:
        return {kind: getattr(self, kind) for kind in WORDS}

    @functools.cached_property
    def raises(self) -> bool:
        return "raise" in self.modes.values()

    @functools.cached_property
    def for_numpy(self) -> object:
        """This state as NumPy keeps it, but with warnings that point at the user's line."""
        modes, handler, context = self.modes, self.handler, Context()
        if handler is None and {"call", "log"}.isdisjoint(modes.values()):
            modes = {kind: "log" if mode == "warn" else mode for kind, mode in modes.items()}
            handler = WarningLog()
        context.run(np.errstate(call=handler, **modes).__enter__)  # type: ignore[arg-type]
        context.run(np.setbufsize, self.buffer_size)
        return context[NUMPYS_STATE]

    def run(self, function: Callable[P, Result], /, *args: P.args, **kwargs: P.kwargs) -> Result:
        context = copy_context()  # which may hold the user's filters of warnings
        context.run(NUMPYS_STATE.set, self.for_numpy)
        return context.run(function, *args, **kwargs)


IGNORED = ErrorState("ignore", "ignore", "ignore", "ignore")


@functools.lru_cache(256)
def state_with(modes: tuple[str, ...], buffer_size: int, handler_id: int) -> ErrorState:
    """Returns the one object for this state.

    The cache knows the handler by its id, since it may not be hashable. The state keeps it alive.
    """
    if not handler_id and set(modes) == {"ignore"} and buffer_size == IGNORED.buffer_size:
        return IGNORED
    divide, over, under, invalid = modes
    handler = np.geterrcall() if handler_id else None
    return ErrorState(divide, over, under, invalid, buffer_size, handler)


@bind
@functools.lru_cache(64)
def state_for(_numpys_state: object) -> ErrorState:
    modes = tuple(map(np.geterr().get, WORDS))
    has_handler = "call" in modes or "log" in modes
    return state_with(modes, np.getbufsize(), id(np.geterrcall()) if has_handler else 0)


def error_state() -> ErrorState:
    return state_for(NUMPYS_STATE.get())


@dataclass(frozen=True)
class FloatingPointFault:
    kind: str
    operation: str
    state: ErrorState

    def report(self) -> None:
        message = f"{WORDS[self.kind]} encountered in {self.operation}"
        mode, handler = getattr(self.state, self.kind), self.state.handler
        if mode == "warn":
            warn(message, RuntimeWarning)
        elif mode == "raise":
            raise FloatingPointError(message)
        elif mode == "call" and callable(handler):
            handler(WORDS[self.kind], FLAGS[self.kind])
        elif mode in ("print", "log"):
            stream = sys.stderr if mode == "print" else handler
            write: Callable[[str], object] = getattr(stream, "write")  # noqa: B009 (it has no type)
            write(f"Warning: {message}\n")


@dataclass(frozen=True)
class Failure:
    """An error that leaves some results without values."""

    error: type[Exception]
    message: str
    # The slots of the spoiled results; if empty, all that the kernel stores.
    results: tuple[int, ...] = ()

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        """Makes a failure from an exception, without keeping it: its traceback would hold
        arrays."""
        return cls(MemoryError if isinstance(error, MemoryError) else RuntimeError, str(error))

    def report(self) -> NoReturn:
        raise self.error(self.message)


@dataclass(frozen=True)
class BadIndex:
    """A failure whose message is not made yet, since one kernel serves every length."""

    axis: int
    length: int
    results: tuple[int, ...]

    def failure(self, length: int) -> Failure:
        message = f"an index is out of bounds for axis {self.axis} with size {length}"
        return Failure(IndexError, message, self.results)

    def report(self) -> NoReturn:
        self.failure(self.length).report()
